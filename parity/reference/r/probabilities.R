# ---- Probabilities: yardstick and glm --------------------------------------------------------

scoring_rules <- function(audit, model, group = NULL) {
  truth <- in_group(audit, audit$truth, group)
  given <- audit$models[[model]]
  estimate <- in_group(audit, if (audit$binary) given$score else given$proba, group)
  readings(audit, model, group = group, list(
    brier = yardstick::brier_class_vec(truth, estimate),
    log_loss = yardstick::mn_log_loss_vec(truth, estimate, event_level = "first")))
}

over_probabilities <- function(audit, model, group, each) {
  collect(events(audit), function(event) {
    values <- each(is_event(audit, event, group), event_scores(audit, model, event, group))
    readings(audit, model, values, curve_class(audit, event), group)
  })
}

precision_recall <- function(audit, model, group = NULL) {
  over_probabilities(audit, model, group, function(outcome, probability) {
    if (!any(outcome)) return(undefined("average_precision", "pr_curve"))
    truth <- as_classes(2L - outcome, c("event", "other"))
    values <- list(average_precision =
                     yardstick::average_precision_vec(truth, probability, event_level = "first"))
    if (is.null(group)) {
      curve <- yardstick::pr_curve(data.frame(truth, probability), truth, probability,
                                   event_level = "first")
      # yardstick starts with a point that no threshold gives.
      values$pr_curve <- cbind(curve$recall, curve$precision)[-1, , drop = FALSE]
    }
    values
  })
}

# The last coefficient of a logistic fit, or NA if its standard error is above 100.
logistic_coefficient <- function(design, outcome, offset = numeric(length(outcome))) {
  # The warnings are about fitted values near 0 and 1, which are dealt with next.
  glm_fit <- function(design, outcome, offset, start = NULL) {
    suppressWarnings(stats::glm.fit(
      design, outcome, offset = offset, start = start, family = stats::binomial(),
      intercept = FALSE, control = list(epsilon = 1e-12, maxit = 25)))
  }
  start <- NULL
  if (length(outcome) > 2e5) {  # a start from some rows saves passes over them all
    some <- seq(1, length(outcome), by = 17)
    start <- glm_fit(design[some, , drop = FALSE], outcome[some], offset[some])$coefficients
  }
  fit <- glm_fit(design, outcome, offset, if (!anyNA(start)) start)
  if (!fit$converged || max(abs(fit$linear.predictors)) > 15) {
    fit <- extreme_logistic_fit(design, outcome, offset)
  }
  last <- ncol(design)
  if (is.null(fit) || abs(fit$R[last, last]) < 1 / 100) NA_real_ else fit$coefficients[[last]]
}

# Near 0 and 1 glm overshoots, and loses digits in 1 - p. There optim maximises the likelihood,
# and Newton steps add the last digits. NULL if the likelihood is flat.
extreme_logistic_fit <- function(design, outcome, offset) {
  side <- 2 * outcome - 1
  margin <- function(b) side * (drop(design %*% b) + offset)
  loss <- function(b) -sum(stats::plogis(margin(b), log.p = TRUE))
  gradient <- function(b) -drop(crossprod(design, side * stats::plogis(-margin(b))))
  b <- stats::optim(numeric(ncol(design)), loss, gradient, method = "BFGS",
                    control = list(maxit = 1000, reltol = 1e-14))$par
  for (iteration in 1:50) {
    root <- tryCatch(chol(crossprod(design, design * stats::dlogis(margin(b)))),
                     error = function(singular) NULL)
    if (is.null(root) || abs(root[length(root)]) < 1e-4) return(NULL)
    step <- drop(chol2inv(root) %*% gradient(b))
    b <- b - step
    if (all(abs(step) < 1e-8 * pmax(1, abs(b)))) return(list(coefficients = b, R = root))
  }
  stop("the logistic fit did not converge on these probabilities")
}

# A probability of exactly 0 or 1 has no logit, so its row is left out.
calibration_line <- function(audit, model, group = NULL) {
  over_probabilities(audit, model, group, function(outcome, probability) {
    inner <- probability > 0 & probability < 1
    outcome <- outcome[inner]
    probability <- probability[inner]
    values <- undefined("calibration_intercept", "calibration_slope")
    if (all(outcome) || !any(outcome)) return(values)
    logit <- stats::qlogis(probability)
    values$calibration_intercept <- logistic_coefficient(matrix(1, length(logit)), outcome, logit)
    overlap <- max(probability[!outcome]) > min(probability[outcome]) &&
      max(probability[outcome]) > min(probability[!outcome])
    if (overlap && diff(range(logit)) >= 1e-4) {
      values$calibration_slope <- logistic_coefficient(cbind(1, logit), outcome)
    }
    values
  })
}

calibration_plot <- function(audit, model) {
  over_probabilities(audit, model, NULL, function(outcome, probability) {
    edges <- unique(sort(probability)[ceiling(length(probability) * as.numeric(1:10) / 10)])
    tenth <- findInterval(probability, edges, left.open = TRUE)
    bins <- vapply(split(seq_along(tenth), tenth), function(rows) {
      c(mean(probability[rows]), mean(outcome[rows]),
        proportion_interval(sum(outcome[rows]), length(rows), audit$settings$level,
                            audit$settings$interval))
    }, numeric(4))
    list(calibration_curve = t(bins))
  })
}

net_benefit <- function(audit, model) {
  over_probabilities(audit, model, NULL, function(outcome, probability) {
    thresholds <- (1:99) / 100
    treated <- function(rows) {
      rev(cumsum(rev(tabulate(findInterval(probability[rows], thresholds), 99)))) / length(outcome)
    }
    harm <- thresholds / (1 - thresholds)
    list(net_benefit = cbind(thresholds, treated(outcome) - harm * treated(!outcome),
                             mean(outcome) - harm * mean(!outcome)))
  })
}
