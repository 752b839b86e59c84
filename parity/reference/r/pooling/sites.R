# ---- Sites, pooled by random effects: metafor ------------------------------------------------

pooling_scales <- list(
  auc = list(to = stats::qlogis, back = stats::plogis, slope = function(x) 1 / (x * (1 - x))),
  observed_expected = list(to = log, back = exp, slope = function(x) 1 / x),
  calibration_slope = list(to = identity, back = identity, slope = function(x) 1))

# The value, and the variance behind the site's own textbook interval.
site_estimate <- function(v, measure) {
  if (!length(v$truth)) return(c(NA_real_, NA_real_))
  found <- if (measure == "auc") auc_estimate(v) else estimate_of(v, measure, by_row = FALSE)
  if (is.null(found)) return(c(NA_real_, NA_real_))
  by_information <- measure == "calibration_slope" && is_plain(v)
  c(found$value, if (by_information) 1 / line_of(v, TRUE)$information else found$variance)
}

# Fisher scoring climbs the nearest peak of the likelihood, so it also starts from further out.
reml_fit <- function(values, variances, level) {
  starts <- c(0, min(variances), stats::var(values), diff(range(values))^2)
  fits <- lapply(starts, function(start) tryCatch(suppressWarnings(metafor::rma(
    values, variances, method = "REML", test = "knha", level = 100 * level,
    control = list(tau2.init = start, threshold = 1e-13 * max(1, starts), stepadj = 0.5,
                   maxiter = 5000))), error = function(error) NULL))
  fits <- Filter(Negate(is.null), fits)
  if (!length(fits)) stop("metafor::rma did not converge")
  fits[[which.max(vapply(fits, stats::logLik, 0))]]
}

# A site is pooled if it has a finite value and a variance on the scale of pooling that is more
# than rounding.
pool_of <- function(v, task) {
  once(v$audit, paste("pool", task$model, task$event, task$measure), (function() {
    scale <- pooling_scales[[sub("^timed_", "", task$measure)]]
    sites <- unlist(v$settings$sites)
    each <- vapply(sites, function(site) {
      found <- site_estimate(view_of(v$audit, replace(task, "group", site)), task$measure)
      c(scale$to(found[1]), found[2] * scale$slope(found[1])^2, found[2])
    }, numeric(3))
    pooled <- colSums(is.finite(each)) == 3 & each[3, ] > least_error^2 & each[2, ] > 1e-10
    if (sum(pooled) < 2) return(NULL)
    list(sites = sites[pooled], back = scale$back,
         fit = reml_fit(each[1, pooled], each[2, pooled], v$settings$level))
  })())
}

of_pool <- function(each, least = 2) function(v, task) {
  pool <- pool_of(v, task)
  if (length(pool$sites) < least) undefined("metafor::rma") else each(pool, v, task)
}

modifiers$knapp_hartung <- of_pool(function(pool, v, task) with(pool, {
  parts <- list(value = back(fit$beta[[1]]), lower = back(fit$ci.lb), upper = back(fit$ci.ub),
                tau2 = fit$tau2, i2 = fit$I2 / 100)
  lapply(parts, from, source = "metafor::rma")
}))

# A site's weight moves with its value. That biases the pooled value by about so many times a
# typical site's variance, which outgrows the standard error if the sites are many and small.
pooling_bias <- c(auc = 0, observed_expected = 1.25, calibration_slope = -0.6)

modifiers$pooled <- of_pool(function(pool, v, task) with(pool, {
  weights <- 1 / (fit$vi + fit$tau2)
  bias <- pooling_bias[[sub("^timed_", "", task$measure)]] * stats::weighted.mean(fit$vi, weights)
  errors <- c(-1, 1) * t_quantile(guard_level(v$settings$level), fit$k - 1) -
    bias * sqrt(sum(weights))
  holding(modifiers$knapp_hartung(v, task), back(fit$beta[[1]] + errors * fit$se))
}))

modifiers$site_weight <- of_pool(function(pool, v, task) {
  shares <- unname(stats::weights(pool$fit)) / 100
  share <- if (task$group) shares[match(task$group, pool$sites)] else sum(shares)
  list(value = (if (is.na(share)) derived else from)("metafor::rma", share))
})

modifiers$new_site <- of_pool(least = 3, function(pool, v, task) {
  ends(from, "metafor::rma", pool$back(with(stats::predict(pool$fit), c(pi.lb, pi.ub))))
})

modifiers$new_site_cautious <- of_pool(least = 3, function(pool, v, task) with(pool, {
  far <- 10 * fit$k * diff(range(fit$yi))^2 + 2 * fit$tau2 + 1
  profile <- suppressWarnings(stats::confint(fit, level = 60,
                                             control = list(tol = 1e-14, tau2.max = far)))
  tau2 <- max(fit$tau2, profile$random["tau^2", "ci.ub"], na.rm = TRUE)
  margin <- t_quantile(v$settings$level, fit$k - 1) * sqrt(tau2 + fit$se^2)
  ends(derived, "metafor::rma", back(fit$beta[[1]] + c(-1, 1) * margin))
}))
