# ---- The calibration line: glm ---------------------------------------------------------------
#
# A problem holds the design matrix, the outcome, its `side` (1 or -1), the offset and the weights.

# The warnings are about fitted values near 0 and 1, and about weights that are not whole.
# Whether the first did harm is checked afterwards.
glm_fit <- function(problem, start = NULL) {
  if (is.null(start) && length(problem$side) > 2e5) {  # a start from some rows saves passes
    some <- seq(1, length(problem$side), by = 17)
    part <- lapply(problem, function(x) if (is.matrix(x)) x[some, , drop = FALSE] else x[some])
    start <- glm_fit(part)$coefficients
    for (pass in 1:2) if (all(is.finite(start))) {  # each is half as slow as one of glm's
      step <- newton_step(start, problem)$step
      if (isTRUE(all(abs(step) < 0.5))) start <- start + step
    }
  }
  family <- replace(stats::binomial(), "aic", list(function(...) NA))  # slow, and not read
  suppressWarnings(with(problem, stats::glm.fit(
    design, outcome, weights / mean(weights), offset = offset, start = if (!anyNA(start)) start,
    family = family, intercept = FALSE, control = list(epsilon = 1e-12, maxit = 25))))
}

# At the coefficients `b`: Newton's step, whether this is the maximum, and for the last coefficient
# each row's score and the information. Written for a row's own outcome, 1 - p loses no digits.
newton_step <- function(b, problem) with(problem, {
  margin <- side * (drop(design %*% b) + offset)
  residual <- side * stats::plogis(-margin)
  curvature <- weights * stats::dlogis(margin)
  # About its weighted mean, the slope's column is orthogonal to the intercept's.
  centre <- c(0, colSums(curvature * design[, -1, drop = FALSE]) / max(sum(curvature), 1e-300))
  centred <- design - rep(centre, each = nrow(design))
  terms <- centred * (weights * residual)
  information <- colSums(centred^2 * curvature)
  step <- colSums(terms) / pmax(information, 1e-200)
  step[1] <- step[1] - sum(step * centre)
  list(coefficients = b, step = step, information = information[length(b)],
       scores = centred[, length(b)] * residual,
       arrived = all(abs(step) <= 1e-9 * pmax(1, abs(b))) ||
         all(abs(colSums(terms)) <= 1e-14 * colSums(abs(terms))))
})

# Near 0 and 1 glm overshoots, or stops short and calls that converged. Then each of Newton's
# steps is given the length at which the likelihood stops rising.
own_fit <- function(problem) with(problem, {
  b <- numeric(ncol(design))
  for (iteration in 1:200) {
    at <- newton_step(b, problem)
    if (at$arrived) break
    change <- side * drop(design %*% at$step)
    reach <- max(abs(change))
    if (reach > 0.5) {
      margin <- side * (drop(design %*% b) + offset)
      along <- change / reach
      rise <- function(far) sum(weights * along * stats::plogis(-margin - far * along))
      far <- stats::uniroot(rise, c(0, min(reach, 8)), extendInt = "downX", tol = 1e-3)$root
      at$step <- at$step * max(far, 1e-3) / reach
    }
    b <- b + at$step
  }
  if (at$arrived) at else stop("the logistic fit did not converge on these probabilities")
})

# A probability of exactly 0 or 1 has no logit. If it is right, it adds nothing to the likelihood;
# if it is wrong, no line fits. The weights are scaled to a mean of 1, so that their unit does not
# decide what counts as determined.
line_of <- function(v, with_slope) for_event(v, paste("line", with_slope), (function() {
  source <- "stats::glm.fit"
  p <- event_scores(v)
  inner <- p > 0 & p < 1
  weights <- if (weighted(v)) v$weights[inner] / mean(v$weights) else rep(1, sum(inner))
  outcome <- is_event(v)[inner]
  wrong <- any(p[!inner] != is_event(v)[!inner])
  if (wrong || all(outcome) || !any(outcome)) return(list(reading = derived(source, NA_real_)))
  p <- p[inner]
  logit <- stats::qlogis(p)
  problem <- list(design = if (with_slope) cbind(1, logit) else matrix(1, length(p)),
                  outcome = outcome,
                  side = 2 * outcome - 1, offset = logit * !with_slope, weights = weights)
  last <- 1 + with_slope
  overlap <- max(p[!outcome]) > min(p[outcome]) && max(p[outcome]) > min(p[!outcome])
  spread <- diff(range(logit))
  rm(p, logit)
  if (length(outcome) > 2e6) gc()  # glm is the peak of a large audit's memory
  if (with_slope && !(overlap && spread >= 1e-4)) {
    return(list(reading = withheld(source, if (!v$resampled) glm_fit(problem)$coefficients[last])))
  }
  b <- glm_fit(problem)$coefficients
  fit <- if (all(is.finite(b))) newton_step(b, problem)
  own <- !isTRUE(fit$arrived)
  if (own) fit <- own_fit(problem)
  if (fit$information < 100^-2) return(list(reading = withheld(source, b[last])))
  list(reading = if (own) derived("stats::uniroot", fit$coefficients[[last]]) else
         from(source, b[[last]]),
       information = fit$information, inner = inner, start = if (!own) b,
       # A difference of two coefficients needs more digits than glm's own tolerance leaves.
       polished = function() newton_step(fit$coefficients + fit$step, problem),
       # glm's own standard errors are those of its last step but one, so it takes one more.
       refit = if (!own && length(outcome) <= 1e5) function() glm_fit(problem, start = b))
})())

for (with_slope in c(FALSE, TRUE)) local({
  slope <- with_slope
  name <- if (slope) "calibration_slope" else "calibration_intercept"
  measures[[name]] <<- function(v) line_of(v, slope)$reading
  influences[[name]] <<- function(v) with(line_of(v, slope), if (!is.na(reading$value)) {
    fit <- polished()
    each <- replace(numeric(length(inner)), inner, fit$scores) / fit$information
    list(value = fit$coefficients[[1 + slope]], limits = c(-Inf, Inf),
         each = function() each / mean(weights_of(v)), strata = function() 1L + is_event(v),
         possible = if (!slope) rbind(c(0, -1), c(0, 1)) / fit$information / mean(weights_of(v)))
  })
})

# On more rows svyglm takes seconds, and the same sandwich comes from the scores.
most_rows_for_svyglm <- 5e4

svyglm_bounds <- function(v, line, with_slope) {
  rows <- data.frame(event = as.numeric(is_event(v)), cluster = clusters_of(v),
                     logit = ifelse(line$inner, stats::qlogis(event_scores(v)), 0),
                     weight = weights_of(v))
  design <- survey::svydesign(~cluster, weights = ~weight, data = rows)[line$inner, ]
  # The warnings are about fitted values near 0 and 1.
  fit <- suppressWarnings(do.call(survey::svyglm, list(
    if (with_slope) event ~ logit else event ~ offset(logit), design = quote(design),
    family = stats::quasibinomial(), start = unname(line$start), epsilon = 1e-12)))
  last <- survey::svycontrast(fit, c(if (with_slope) 0, 1))
  ends(from, "survey::svyglm",
       stats::confint(last, level = v$settings$level, df = sum(clusters_with(v)) - 1))
}

modifiers$wald <- function(v, task) {
  with_slope <- task$measure == "calibration_slope"
  line <- line_of(v, with_slope)
  if (is.na(line$reading$value)) return(undefined(line$reading$source))
  if (!is_plain(v)) {
    estimate <- estimate_of(v, task$measure)
    by_svyglm <- suits_survey(v) && !is.null(line$start) && isTRUE(estimate$variance > 1e-10) &&
      length(v$truth) <= most_rows_for_svyglm
    return(if (by_svyglm) svyglm_bounds(v, line, with_slope) else wald(estimate, v$settings$level))
  }
  if (is.null(line$refit)) {
    interval <- line$reading$value + either_side(v) / sqrt(line$information)
    return(ends(derived, line$reading$source, interval))
  }
  fit <- structure(line$refit(), class = c("glm", "lm"))
  names(fit$coefficients) <- letters[seq_along(fit$coefficients)]
  ends(from, "stats::confint.default",
       stats::confint.default(fit, level = v$settings$level)[length(fit$coefficients), ])
}

modifiers$widened_wald <- function(v, task) {
  textbook <- modifiers$wald(v, task)
  if (is_plain(v) || is.null(textbook$lower)) return(textbook)
  estimate <- estimate_of(v, task$measure)
  # With so many clusters a slope needs no widening, and its long tails would widen it for ever.
  if (task$measure == "calibration_slope" && estimate$degrees >= 50) return(textbook)
  guarded(estimate, v$settings$level, textbook)
}
