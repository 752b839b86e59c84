# ---- The calibration line: glm ---------------------------------------------------------------
#
# A problem holds each row's logit, its `side` (1 for an event, else -1) and its weight, and says
# whether the line is fitted `with_slope`.

# The warnings are about fitted values near 0 and 1, and about weights that are not whole.
# Whether the first did harm is checked afterwards.
glm_fit <- function(problem, start = NULL, passes = 25) with(problem, {
  # From the line through rounded logits, one pass over the rows is enough.
  if (is.null(start) && length(side) > many_rows) {
    start <- glm_fit(at_rounded_logits(problem))$coefficients
  }
  if (length(side) > most_rows_at_once) return(list(coefficients = pass_in_parts(problem, start)))
  family <- replace(stats::binomial(), "aic", list(function(...) NA))  # slow, and not read
  suppressWarnings(stats::glm.fit(
    if (with_slope) cbind(1, logit) else matrix(1, length(side)), side > 0, weights / mean(weights),
    offset = if (!with_slope) logit, start = if (!anyNA(start)) start, family = family,
    intercept = FALSE, control = list(epsilon = 1e-12, maxit = passes)))
})

# glm takes hundreds of bytes a row. Its pass over all rows is the mean of its passes over parts of
# them, each weighted by its information.
pass_in_parts <- function(problem, start) {
  size <- length(problem$side)
  count <- ceiling(size / rows_in_a_part)
  sums <- Reduce(`+`, lapply(seq_len(count), function(first) {
    by_row <- c("logit", "side", "weights")
    part <- replace(problem, by_row, lapply(problem[by_row], `[`, seq(first, size, by = count)))
    fit <- glm_fit(part, start, passes = 1)
    information <- crossprod(fit$R) * mean(part$weights)
    cbind(information %*% fit$coefficients, information)
  }))
  tryCatch(solve(sums[, -1], sums[, 1]), error = function(singular) start)
}

at_rounded_logits <- function(problem, count = 8000L) with(problem, {
  lowest <- min(logit)
  step <- max(max(logit) - lowest, 1e-300) / (count - 1)
  cell <- as.integer((logit - lowest) / step + 1.5) + count * (side > 0)
  sums <- if (all(weights == 1)) tabulate(cell, 2 * count) else {
    vapply(split(weights, as_classes(cell, as.character(1:(2 * count)))), sum, 0)
  }
  filled <- which(sums > 0) - 1
  list(logit = lowest + filled %% count * step, side = 2 * (filled >= count) - 1,
       weights = unname(sums[filled + 1]), with_slope = with_slope)
})

# The log odds of each row's own outcome on the line `b`.
margins_at <- function(b, problem, offset = TRUE) with(problem, {
  side * (b[1] + logit * if (with_slope) b[2] else offset)
})

# At the coefficients `b`: Newton's step, whether this is the maximum, and for the last coefficient
# each row's score and the information. Written for a row's own outcome, 1 - p loses no digits.
newton_step <- function(b, problem) with(problem, {
  margin <- margins_at(b, problem)
  residual <- side / (1 + exp(margin))
  curvature <- weights * stats::dlogis(margin)
  information <- sum(curvature)
  scores <- list(residual)
  if (with_slope) {  # about its weighted mean, the slope's column is orthogonal to the intercept's
    centre <- sum(curvature * logit) / max(information, 1e-300)
    centred <- logit - centre
    information <- c(information, sum(curvature * centred * centred))
    scores[[2]] <- centred * residual
  }
  totals <- vapply(scores, function(each) sum(weights * each), 0)
  step <- totals / pmax(information, 1e-200)
  if (with_slope) step[1] <- step[1] - step[2] * centre
  list(coefficients = b, step = step, information = information[length(b)],
       scores = scores[[length(b)]],
       arrived = all(abs(step) <= 1e-9 * pmax(1, abs(b))) ||
         all(abs(totals) <= 1e-14 * vapply(scores, function(each) sum(weights * abs(each)), 0)))
})

# Near 0 and 1 glm overshoots, or stops short and calls that converged. Then each of Newton's
# steps is given the length at which the likelihood stops rising.
own_fit <- function(problem) with(problem, {
  b <- numeric(1 + with_slope)
  for (iteration in 1:200) {
    at <- newton_step(b, problem)
    if (at$arrived) break
    change <- margins_at(at$step, problem, offset = FALSE)
    reach <- max(abs(change))
    if (reach > 0.5) {
      margin <- margins_at(b, problem)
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
# if it is wrong, no line fits, and this is NULL. The weights are scaled to a mean of 1, so that
# their unit does not decide what counts as determined.
logits_of <- function(v) for_event(v, "logits", (function() {
  p <- event_scores(v)
  outcome <- is_event(v)
  inner <- p > 0 & p < 1
  weights <- weights_of(v) / mean(weights_of(v))
  if (!all(inner)) {
    if (any(p[!inner] != outcome[!inner])) return(NULL)
    p <- p[inner]
    outcome <- outcome[inner]
    weights <- weights[inner]
  }
  if (all(outcome) || !any(outcome)) return(NULL)
  events <- extremes(p[outcome])
  others <- extremes(p[!outcome])
  list(logit = stats::qlogis(p), side = 2L * outcome - 1L, weights = weights, inner = inner,
       overlap = others[2] > events[1] && events[2] > others[1])
})())

line_of <- function(v, with_slope) for_event(v, paste("line", with_slope), (function() {
  source <- "stats::glm.fit"
  if (is.null(logits_of(v))) return(list(reading = derived(source, NA_real_)))
  problem <- c(logits_of(v), with_slope = with_slope)
  last <- 1 + with_slope
  if (with_slope && !(problem$overlap && diff(extremes(problem$logit)) >= 1e-4)) {
    return(list(reading = withheld(source, if (!v$resampled) glm_fit(problem)$coefficients[last])))
  }
  b <- glm_fit(problem)$coefficients
  fit <- if (all(is.finite(b))) newton_step(b, problem)
  own <- !isTRUE(fit$arrived)
  if (own) fit <- own_fit(problem)
  if (fit$information < 100^-2) return(list(reading = withheld(source, b[last])))
  kind <- if (length(problem$side) > most_rows_at_once) derived else from
  list(reading = if (own) derived("stats::uniroot", fit$coefficients[[last]]) else
         kind(source, b[[last]]),
       information = fit$information, inner = problem$inner, start = if (!own) b,
       # A difference of two coefficients needs more digits than glm's own tolerance leaves.
       polished = function() {
         b <- fit$coefficients + fit$step
         if (all(abs(fit$step) < 1e-13)) replace(fit, "coefficients", list(b)) else {
           newton_step(b, problem)
         }
       },
       # glm's own standard errors are those of its last step but one, so it takes one more.
       refit = if (!own && length(problem$side) <= 1e5) function() glm_fit(problem, start = b))
})())

for (with_slope in c(FALSE, TRUE)) local({
  slope <- with_slope
  name <- if (slope) "calibration_slope" else "calibration_intercept"
  measures[[name]] <<- function(v) line_of(v, slope)$reading
  influences[[name]] <<- function(v) with(line_of(v, slope), if (!is.na(reading$value)) {
    fit <- polished()
    unit <- fit$information * mean(weights_of(v))
    list(value = fit$coefficients[[1 + slope]], limits = c(-Inf, Inf),
         each = function() replace(numeric(length(inner)), inner, fit$scores / unit),
         strata = function() 1L + is_event(v),
         possible = if (!slope) rbind(c(0, -1), c(0, 1)) / unit)
  })
})

# On many rows svyglm takes seconds, and the same sandwich comes from the scores instead.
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
      length(v$truth) <= many_rows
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
