# ---- Follow-up times: curves and risk groups -------------------------------------------------

# Groups of about equal size, from the lowest risk up. Tied rows stay together.
equal_groups <- function(risk, count) {
  edges <- unique(sort(risk)[ceiling(length(risk) * as.numeric(seq_len(count)) / count)])
  unname(split(seq_along(risk), findInterval(risk, edges, left.open = TRUE)))
}

# The observed risk, and Wilson's interval on the number of rows that would be as precise.
observed_with_bounds <- function(v, cohort) {
  risk <- observed_risk(cohort)
  if (is.na(risk)) return(rep(NA_real_, 3))
  sums <- rowsum(cohort$weight * cbind(risk_influence(cohort, risk), censoring_weights(cohort)),
                 cohort$cluster)
  variance <- sum(sums[, 1]^2)
  size <- if (variance > least_error^2) risk * (1 - risk) / variance else kish_size(sums[, 2])
  degrees <- if (is.null(v$audit$clusters)) Inf else nrow(sums) - 1
  c(risk, wilson(risk, size, t_quantile(v$settings$level, degrees)))
}

calibration_point <- function(v, rows, factors = 1) {
  part <- part_of(cohort_of(v), rows, factors)
  c(stats::weighted.mean(v$scores[rows], part$weight), observed_with_bounds(v, part))
}

known_points <- function(points, source) {
  known <- t(points[, !is.na(points[2, ]), drop = FALSE])
  derived(source, if (nrow(known)) known else NA_real_)
}

measures$timed_calibration_curve <- function(v) {
  known_points(vapply(equal_groups(v$scores, 10), calibration_point, numeric(4), v = v),
               product_limit(v))
}

# Windows of tricube weights over the ranks, as without follow-up times.
measures$timed_calibration_smooth <- function(v) {
  n <- length(v$scores)
  doubled <- 2 * rank(v$scores) - 1
  reach <- round(2 * n * max(0.1, 0.7 * n^-0.2))
  known_points(vapply(unique(sort(doubled)[((n - 1) * 0:20) %/% 20 + 1]), function(centre) {
    rows <- which(abs(doubled - centre) < reach)
    calibration_point(v, rows, (1 - (abs(doubled[rows] - centre) / reach)^3)^3)
  }, numeric(4)), "survival::survfit")
}

measures$risk_groups <- function(v) {
  derived(product_limit(v), t(vapply(equal_groups(oriented_scores(v), 4), function(rows) {
    c(length(rows), sum(cohort_of(v)$case[rows]), range(v$scores[rows]), calibration_point(v, rows))
  }, numeric(8))))
}

measures$incidence_curves <- function(v) {
  horizon <- attr(cohort_of(v), "horizon")
  grid <- c(horizon * 0:119 / 120, horizon)
  columns <- lapply(equal_groups(oriented_scores(v), 4), function(rows) {
    part <- part_of(cohort_of(v), rows)
    risk <- c(0, incidence_of(part))[findInterval(grid, attr(part, "times")) + 1]
    at_risk <- length(rows) - findInterval(grid, sort(part$time), left.open = TRUE)
    cbind(replace(risk, at_risk == 0 & ends_in_censoring(part), NA), at_risk)
  })
  from(product_limit(v), do.call(cbind, c(list(grid), columns)))
}

benefit_of <- function(cohort, positive, threshold,
                       risk = observed_risk(part_of(cohort, positive))) {
  if (!any(positive)) return(0)
  stats::weighted.mean(positive, cohort$weight) * (risk - (1 - risk) * threshold / (1 - threshold))
}

measures$timed_net_benefit <- function(v) {
  cohort <- cohort_of(v)
  everyone <- observed_risk(cohort)
  derived(product_limit(v), t(vapply(1:99 / 100, function(threshold) {
    positive <- v$scores >= threshold
    risk <- function() once(v, paste("risk of", sum(positive)),
                            observed_risk(part_of(cohort, positive)))
    c(threshold, benefit_of(cohort, positive, threshold, risk()),
      benefit_of(cohort, cohort$step > 0, threshold, everyone))
  }, numeric(3))))
}
