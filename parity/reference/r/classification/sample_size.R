# ---- Power and sample size -------------------------------------------------------------------

powered <- function(part) of_curve(function(curve, v) {
  auc <- as.numeric(curve$auc)
  test <- function(...) {
    pROC::power.roc.test(..., sig.level = 1 - v$settings$level, alternative = "two.sided")[[part]]
  }
  sound <- auc >= 0.5 + 1e-15 && auc <= 1 - 1e-15
  (if (sound) from else withheld)("pROC::power.roc.test", if (part == "power") test(curve) else {
    test(auc = auc, power = v$settings$power, kappa = length(curve$controls) / length(curve$cases))
  })
})

add_measures(lapply(FUN = powered, c(
  power = "power", power_cases = "ncases", power_controls = "ncontrols")))

# The slack keeps the last bit from turning exactly 100 rows into 101.
round_up <- function(rows) max(1, ceiling(rows - 1e-6))

# The fewest rows that are `enough`, by doubling and then halving.
fewest <- function(enough) {
  high <- 1
  while (!enough(high)) high <- 2 * high
  low <- high %/% 2
  while (high - low > 1) {
    middle <- (low + high) %/% 2
    if (enough(middle)) high <- middle else low <- middle
  }
  high
}

modifiers$rows_for_width <- function(v, task) {
  width <- v$settings$width
  if (task$measure == "auc") {
    variance <- if (has_variance(curve_of(v))) pROC::var(curve_of(v), method = "delong") else 0
    if (variance <= 1e-20) return(undefined("pROC::var"))
    rows <- length(v$truth) * variance * (diff(either_side(v)) / width)^2
    return(list(value = derived("pROC::var", round_up(rows))))
  }
  share <- share_of(v, task$measure)
  if (share$total == 0) return(undefined("stats::prop.test"))
  among <- fewest(function(size) {
    interval <- binomial_interval(size * share$value, size, v$settings$level, "wilson")
    interval$upper$value - interval$lower$value <= width * (1 + 1e-12)
  })
  list(value = derived("stats::prop.test", round_up(among * value_of(v, "rows") / share$total)))
}

# Of two models: their difference, its variance in a study of one row, and the variance that the
# test assumes under a hypothesis. NULL if the rows cannot say.
paired_aucs <- function(v, other) {
  curves <- lapply(list(v, other), function(v) roc_of(v, is_event(v), oriented_scores(v), "higher"))
  if (!comparable(curves[[1]], curves[[2]], paired = TRUE)) return(NULL)
  variance <- length(v$truth) * (sum(sapply(curves, pROC::var, method = "delong")) -
                                   2 * pROC::cov(curves[[1]], curves[[2]], method = "delong"))
  if (variance <= 1e-20) return(NULL)
  list(gap = as.numeric(curves[[1]]$auc - curves[[2]]$auc), variance = variance,
       variance_if = function(null) variance)
}

paired_shares <- function(v, task) {
  among <- share_of(v, task$measure)$total
  if (among == 0) return(NULL)
  only <- discordant(v, task) / among
  gap <- only[1] - only[2]
  rows_each <- length(v$truth) / among
  list(gap = gap, variance = max(sum(only) - gap^2, 0) * rows_each, variance_if = function(null) {
    lost <- Re(polyroot(c(-only[2] * null * (1 - null), (2 - gap) * null - sum(only), 2)))
    max(2 * max(lost) + null * (1 - null), 0) * rows_each
  })
}

modifiers$rows_for_test <- function(v, task) {
  of_auc <- task$measure == "auc"
  source <- if (of_auc) "pROC::cov" else "base::table"
  pair <- if (of_auc) paired_aucs(v, other_view(v, task)) else paired_shares(v, task)
  if (is.null(pair)) return(undefined(source))
  rows <- function(null, distance) {
    needed <- either_side(v)[2] * sqrt(pair$variance_if(null)) +
      stats::qnorm(v$settings$power) * sqrt(pair$variance)
    derived(source, if (distance < 1e-4) NA_real_ else round_up((max(needed, 0) / distance)^2))
  }
  margin <- max(v$settings[["margin"]], 0)
  list(value = rows(0, abs(pair$gap)), first = rows(-margin, margin + pair$gap),
       second = rows(margin, margin - pair$gap))
}
