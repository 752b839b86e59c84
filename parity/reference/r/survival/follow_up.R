# ---- Follow-up times: censoring and the observed risk ----------------------------------------
#
# A cohort is a data frame with the status that these packages expect: 0 censored, 1 the event,
# 2 a competing event. Every measure depends only on the order of the times, so `step` stands for
# them: 1, 2, ... up to the horizon, and one more for all rows that are followed beyond it. No
# package can then merge times that are nearly equal. If no row is followed beyond the horizon,
# those censored at it count as if they were.

new_cohort <- function(time, status, horizon, weight, cluster) {
  beyond <- time > horizon
  if (!any(beyond)) beyond <- time == horizon & status == 0
  times <- sort(unique(time[!beyond]))
  step <- match(time, times)
  step[beyond] <- length(times) + 1L
  structure(list2DF(list(time = time, final = status, step = step, status = status * !beyond,
                         beyond = beyond, case = status == 1 & !beyond, weight = weight,
                         cluster = cluster)),
            horizon = horizon, times = times, last = length(times) + 0.5)
}

cohort_of <- function(v) once(v, "cohort", {
  units <- if (is.null(v$audit$clusters)) seq_along(v$audit$truth) else v$audit$clusters
  new_cohort(v$own(v$audit$times), c(1L, 0L, 2L)[as.integer(v$truth)],
             v$audit$models[[v$model]]$horizon, weights_of(v), v$own(units))
})

part_of <- function(cohort, rows, factors = 1) {
  new_cohort(cohort$time[rows], cohort$final[rows], attr(cohort, "horizon"),
             cohort$weight[rows] * factors, cohort$cluster[rows])
}

is_censored <- function(cohort) cohort$status == 0 & !cohort$beyond

ends_in_censoring <- function(cohort) any(is_censored(cohort) & cohort$step == max(cohort$step))

# prodlim's answers with fractional weights are off from the fifth digit, so survfit takes those.
product_limit <- function(v) if (weighted(v)) "survival::survfit" else "prodlim::prodlim"

by_survfit <- function(time, status, weight) {
  survival::survfit(survival::Surv(time, status) ~ 1, weights = weight, se.fit = FALSE,
                    timefix = FALSE)
}

# prodlim's reverse Kaplan-Meier lets the events of one time come before its censorings.
still_followed <- function(step, ended, weight) {
  if (all(ended)) return(rep(1, max(step)))
  if (any(weight != 1)) {
    fit <- by_survfit(step - ended / 2, !ended, weight)
    return(fit$surv[findInterval(seq_len(max(step)), fit$time)])
  }
  prodlim::prodlim(prodlim::Hist(step, as.integer(ended)) ~ 1, data.frame(step, ended),
                   reverse = TRUE, conf.int = FALSE)$surv
}

censoring_weights <- function(cohort) {
  before <- c(1, still_followed(cohort$step, cohort$status > 0, cohort$weight))[cohort$step]
  ifelse(is_censored(cohort), 0, 1 / before)
}

known_weights <- function(v) once(v, "censoring weights", censoring_weights(cohort_of(v)))

# Each row's influence on sum(weight * terms), where the terms hold censoring weights: its own
# term, and its censoring martingale. Score's form divides by all rows at risk; the exact
# derivative by those that are left after the step.
through_censoring <- function(cohort, terms, exact = FALSE) {
  by_step <- function(x) as.vector(rowsum(cohort$weight * x, cohort$step))
  after <- function(x) c(rev(cumsum(rev(by_step(x))))[-1], 0)
  censored <- is_censored(cohort)
  left <- after(1)
  lost <- by_step(censored)
  exposed <- left + if (exact) lost else by_step(1)
  gain <- ifelse(left > 0, after(terms) / if (exact) left else exposed, 0)
  expected <- ifelse(lost > 0, gain * lost / exposed, 0)
  last_exposed <- cohort$step - (exact & !censored)
  terms + censored * gain[cohort$step] - c(0, cumsum(expected))[last_exposed + 1]
}

# Aalen and Johansen's risk at each step. With one kind of event it is 1 - Kaplan-Meier.
incidence_of <- function(cohort) {
  if (!any(cohort$case)) return(numeric(max(cohort$step)))
  if (any(cohort$weight != 1)) {
    if (!any(cohort$status == 2)) return(1 - with(cohort, by_survfit(step, case, weight))$surv)
    return(with(cohort, by_survfit(step, factor(status, 0:2), weight))$pstate[, 2])
  }
  fit <- incidence_fit(cohort)
  pmin(if (fit$model == "survival") 1 - fit$surv else fit$cuminc[["1"]], 1)
}

incidence_fit <- function(cohort) {
  prodlim::prodlim(prodlim::Hist(step, status) ~ 1, cohort, conf.int = FALSE)
}

observed_risk <- function(cohort) {
  if (ends_in_censoring(cohort)) return(NA_real_)
  if (all(cohort$case | is_censored(cohort))) 1 else utils::tail(incidence_of(cohort), 1)
}

# Its sum of squares is Greenwood's variance.
risk_influence <- function(cohort, risk) {
  if (risk %in% 0:1) return(numeric(nrow(cohort)))
  terms <- censoring_weights(cohort) * cohort$case
  (through_censoring(cohort, terms, exact = TRUE) - risk) / sum(cohort$weight)
}

median_follow_up <- function(cohort) {
  whole <- new_cohort(cohort$time, cohort$final, Inf, cohort$weight, cohort$cluster)
  followed <- still_followed(whole$step, whole$status > 0, whole$weight)
  attr(whole, "times")[which(followed <= 0.5 + 1e-9)[1]]
}
