# ---- Kappa: vcd ------------------------------------------------------------------------------

kappa_powers <- c(kappa = 0, kappa_linear = 1, kappa_quadratic = 2)

# Kappa is 1 - observed / expected disagreement. `cells` is its derivative by each cell's count.
kappa_parts <- function(v, measure) once(v, paste("parts of", measure), {
  p <- prop.table(table_of(v))
  apart <- abs(row(p) - col(p)) / (nrow(p) - 1)
  cost <- (apart > 0) * apart^kappa_powers[[measure]]
  expected <- sum(cost * outer(rowSums(p), colSums(p)))
  value <- 1 - sum(cost * p) / expected
  margins <- outer(drop(cost %*% colSums(p)), drop(rowSums(p) %*% cost), "+")
  cells <- ((1 - value) * (margins - expected) - cost) / (expected * sum(table_of(v)))
  # vcd subtracts agreements from 1, and so loses digits when nearly all rows are of one class.
  by_vcd <- if (!v$resampled && isTRUE(expected > 0.05) && at_hand(v, "vcd")) {
    scheme <- if (measure == "kappa_quadratic") "Fleiss-Cohen" else "Equal-Spacing"
    suppressWarnings(vcd::Kappa(table_of(v), scheme))[[if (measure == "kappa") 1 else 2]]
  }
  list(value = value, cells = cells, by_vcd = by_vcd)
})

add_measures(sapply(c("kappa_linear", "kappa_quadratic"), function(measure) function(v) {
  parts <- kappa_parts(v, measure)
  if (is.null(parts$by_vcd)) derived("base::table", parts$value) else {
    from("vcd::Kappa", parts$by_vcd[["value"]])
  }
}))

modifiers$kappa_interval <- function(v, task) {
  parts <- kappa_parts(v, task$measure)
  if (is.na(parts$value)) return(undefined("base::table"))
  clipped <- function(interval) pmin(pmax(interval, -1), 1)
  if (v$audit$designed) {
    each <- parts$cells[cbind(as.integer(predictions(v)), as.integer(v$truth))]
    return(ends(derived, "base::table", clipped(parts$value + margins(v, influence_of(v, each)))))
  }
  error <- sqrt(sum(table_of(v) * parts$cells^2))
  if (error <= least_error) return(undefined("base::table"))
  if (is.null(parts$by_vcd) || error^2 * sum(table_of(v)) < 0.01) {
    return(ends(derived, "base::table", clipped(parts$value + either_side(v) * error)))
  }
  fit <- structure(list(Unweighted = parts$by_vcd, Weighted = parts$by_vcd), class = "Kappa")
  ends(from, "vcd::Kappa", clipped(stats::confint(fit, level = v$settings$level)[1, ]))
}
