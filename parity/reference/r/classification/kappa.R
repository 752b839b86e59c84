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
  list(value = value, cells = cells, cost = cost, by_vcd = by_vcd)
})

add_measures(sapply(c("kappa_linear", "kappa_quadratic"), function(measure) function(v) {
  parts <- kappa_parts(v, measure)
  if (is.null(parts$by_vcd)) derived("base::table", parts$value) else {
    from("vcd::Kappa", parts$by_vcd[["value"]])
  }
}))

for (name in names(kappa_powers)) local({
  measure <- name
  influences[[measure]] <<- function(v) with(kappa_parts(v, measure), {
    influence_of_cells(v, value, t(unclass(cells)), c(-1, 1), kappa_form(v, measure))
  })
})

# For survey: the weighted disagreement over that which the margins lead one to expect.
kappa_form <- function(v, measure) if (length(v$classes) <= most_classes_for_survey) {
  function(prefix) {
    cost <- kappa_parts(v, measure)$cost
    off <- paste0(prefix, "_disagreement")
    form <- table_form(v, function(n) {
      expected <- sum((n$tp + n$fn)[col(cost)] * (n$tp + n$fp)[row(cost)] * as.numeric(cost))
      1 - symbolic(list(as.name(off))) * sum(n$tp + n$fn) / expected
    })(prefix)
    form$columns[[off]] <- cells_by_cluster(v, t(cost))
    form
  }
}

kappa_bounds <- function(v, measure, kappa) {
  if (!is_plain(v)) return(wald(kappa, v$settings$level))
  kappa[c("variance", "degrees")] <- list(moment(kappa, 2), Inf)
  by_vcd <- kappa_parts(v, measure)$by_vcd
  if (is.null(by_vcd) || kappa$variance * sum(table_of(v)) < 0.01) {
    return(wald(kappa, v$settings$level))
  }
  fit <- structure(list(Unweighted = by_vcd, Weighted = by_vcd), class = "Kappa")
  ends(from, "vcd::Kappa", within_limits(kappa, stats::confint(fit, level = v$settings$level)[1, ]))
}

modifiers$kappa_interval <- function(v, task) {
  kappa <- estimate_of(v, task$measure, by_row = FALSE)
  if (is.null(kappa)) undefined("base::table") else kappa_bounds(v, task$measure, kappa)
}

modifiers$widened_kappa <- function(v, task) {
  kappa <- estimate_of(v, task$measure, by_row = FALSE)
  guarded(kappa, v$settings$level, kappa_bounds(v, task$measure, kappa))
}
