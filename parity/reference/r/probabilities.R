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

# The last coefficient of a logistic fit. glm.fit does not shorten a step that overshoots, so from
# a poor start it can run away; optim then finds it a better one.
logistic_coefficient <- function(design, outcome, offset = NULL) {
  fit <- function(start) {
    suppressWarnings(stats::glm.fit(design, outcome, offset = offset, start = start,
                                    family = stats::binomial(), intercept = FALSE,
                                    control = list(epsilon = 1e-13, maxit = 100)))
  }
  linear <- function(coefficients) drop(design %*% coefficients) + if (is.null(offset)) 0 else offset
  score <- function(coefficients) {
    drop(crossprod(design, outcome - stats::plogis(linear(coefficients))))
  }
  solved <- function(result) {
    !anyNA(result$coefficients) && max(abs(result$coefficients)) < 1e12 &&
      max(abs(score(result$coefficients))) < 1e-7 * length(outcome)
  }
  result <- fit(NULL)
  if (!solved(result)) {
    loss <- function(b) -sum(stats::plogis((2 * outcome - 1) * linear(b), log.p = TRUE))
    start <- stats::optim(numeric(ncol(design)), loss, function(b) -score(b), method = "BFGS",
                          control = list(maxit = 1000, reltol = 1e-14))$par
    result <- fit(start)
  }
  if (!solved(result)) stop("glm did not converge on these probabilities")
  result$coefficients[[ncol(design)]]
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
