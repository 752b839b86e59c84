# ---- Follow-up times: calibration ------------------------------------------------------------

timed$observed_risk <- function(v) {
  cohort <- cohort_of(v)
  if (is.na(risk <- observed_risk(cohort))) return(NULL)
  moving(c(from(product_limit(v), risk), list(among = known_weights(v))),
         function() risk_influence(cohort, risk),
         share_reach(risk, size_of(cohort, !is_censored(cohort))))
}

timed$expected_risk <- function(v) {
  expected <- mean_of(v, v$scores)
  moving(derived("base::mean", expected), function() (v$scores - expected) / sum(weights_of(v)))
}

# Its usual interval takes the predicted risks as given.
timed$observed_expected <- of_two("observed_risk", "expected_risk", function(risk, expected) {
  if (expected$value > 0) joined(risk$value / expected$value, 1 / expected$value, risk)
})

timed$observed_expected_in_full <- of_two("observed_risk", "expected_risk", function(risk, mean) {
  if (mean$value > 0) over(risk, mean)
})

# The complementary log-log of the risks. A risk of 0 with no event adds nothing, and is left out.
log_hazards <- function(v) {
  if (has_both(v) && all(v$scores < 1) && all(v$scores[cohort_of(v)$case] > 0)) {
    log(-log1p(-v$scores[v$scores > 0]))
  }
}

for_all_rows <- function(v, influence) {
  replace(numeric(length(v$scores)), v$scores > 0, influence) / weights_of(v)
}

# Cox's likelihood has no maximum if every case has the highest, or the lowest, of the risks left.
is_separated <- function(x, cohort) {
  leads <- function(x) {
    highest <- rev(cummax(rev(tapply(x, cohort$step, max))))
    all((x >= highest[cohort$step])[cohort$case])
  }
  leads(x) || leads(-x)
}

cox_slope <- function(v) {
  if (is.null(x <- log_hazards(v))) return(NULL)
  cohort <- part_of(cohort_of(v), v$scores > 0)
  if (is_separated(x, cohort)) return(NULL)
  fit <- survival::coxph(survival::Surv(step, case) ~ x, cbind(cohort, x), weights = weight,
                         ties = "efron", robust = FALSE, x = TRUE, eps = 1e-13, toler.chol = 1e-15,
                         iter.max = 200)
  moving(c(from("survival::coxph", unname(stats::coef(fit))),
           list(bounds = stats::confint(fit, level = v$settings$level))),
         function() for_all_rows(v, stats::residuals(fit, "dfbeta", weighted = TRUE)))
}

# prodlim leaves each row out in turn, which takes a time of rows times distinct times.
most_jackknife_work <- 2e9

pseudo_observations <- function(v) once(v, "pseudo-observations", {
  cohort <- cohort_of(v)
  if (!any(is_censored(cohort))) {
    as.numeric(cohort$case)
  } else if (as.numeric(nrow(cohort)) * max(cohort$step) > most_jackknife_work || v$resampled ||
             sum(cohort$beyond) < 2 || !any(cohort$status == 2)) {
    jackknife_by_steps(cohort)
  } else {
    sorted <- order(cohort$step, cohort$status == 0)
    fit <- incidence_fit(cohort[sorted, ])
    replace(cohort$weight, sorted, prodlim::jackknife(fit, attr(cohort, "last"), cause = 1))
  }
})

# The same in one pass. The risk is the sum of the cases' censoring weights over the rows, and
# leaving a row out changes those weights only through the steps that it was at risk of censoring.
jackknife_by_steps <- function(cohort) {
  count <- function(rows) tabulate(cohort$step[rows], max(cohort$step))
  censored <- is_censored(cohort)
  left <- nrow(cohort) - cumsum(count(TRUE))
  lost <- count(censored)
  growth <- function(lost, left) ifelse(lost > 0 & left > 0, 1 + lost / left, 1)
  before <- function(factors) cumprod(c(1, utils::head(factors, -1)))
  usual <- before(growth(lost, left))
  fewer <- before(growth(lost, left - 1))
  cases <- count(cohort$case)
  later <- c(rev(cumsum(rev(cases * usual)))[-1], 0) / (usual * growth(lost, left))
  at <- cohort$step
  without <- cumsum(cases * fewer)[at] - cohort$case * fewer[at] +
    fewer[at] * growth(lost[at] - censored, left[at]) * later[at]
  sum(cases * usual) - without
}

# The log-hazard is an offset, so the fit starts from a calibrated model.
pseudo_fit <- function(v, slope) {
  if (is.null(x <- log_hazards(v)) || (slope && all(x == x[1]))) return(NULL)
  terms <- if (slope) cbind(intercept = 1, x) else cbind(intercept = rep(1, length(x)))
  fitted <- function(start, ...) geepack::geese.fit(
    terms, pseudo_observations(v)[v$scores > 0], seq_along(x), offset = x, b = start, gm = 1,
    family = stats::gaussian("cloglog"), scale.fix = TRUE, control = geepack::geese.control(...))
  fit <- fitted(numeric(ncol(terms)), epsilon = 1e-10, maxit = 2000)
  if (fit$error != 0 || !isTRUE(all(abs(fit$beta) < 10))) return(NULL)
  # A tiny p-value needs more digits than every fit can reach, so it takes what a few steps give.
  fit <- fitted(unname(fit$beta), epsilon = 1e-13, maxit = 10)
  moving(from("geepack::geese", unname(fit$beta[ncol(terms)]) + slope),
         function() for_all_rows(v, fit$infls[ncol(terms), ]))
}

timed$calibration_slope <- function(v) {
  has_competing <- once(v$audit, "competing", any(as.integer(v$audit$truth) == 3L))
  if (has_competing) pseudo_fit(v, slope = TRUE) else cox_slope(v)
}

timed$calibration_intercept <- function(v) pseudo_fit(v, slope = FALSE)
