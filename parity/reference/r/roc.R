# ---- The ROC curve: pROC ---------------------------------------------------------------------

# pROC takes the second level as the event, and would guess the direction if not told.
roc_of <- function(audit, is_event, score, event, direction = audit$settings$direction) {
  if (all(is_event) || !any(is_event)) return(NULL)
  levels <- if (audit$binary) audit$classes[2:1] else paste0(c("not ", ""), audit$classes[event])
  truth <- as_classes(1L + is_event, levels)
  sign <- if (direction == "higher") "<" else ">"
  # Through bquote, so that pROC's printout shows the values.
  eval(bquote(pROC::roc(truth, score, levels = .(levels), direction = .(sign))))
}

is_event <- function(audit, event, group = NULL) {
  as.integer(in_group(audit, audit$truth, group)) == event
}

event_scores <- function(audit, model, event, group = NULL) {
  given <- audit$models[[model]]
  in_group(audit, if (audit$binary) given$score else given$proba[, event], group)
}

# Predicted labels as scores of 0 and 1.
label_curve <- function(audit, model, event = 1L, group = NULL) {
  if (is.null(audit$counts)) {
    truth <- is_event(audit, event, group)
    predicted <- as.integer(predictions(audit, model, group)) == event
  } else {
    truth <- rep(row(audit$counts) == event, audit$counts)
    predicted <- rep(col(audit$counts) == event, audit$counts)
  }
  roc_of(audit, truth, as.numeric(predicted), event, "higher")
}

# NULL if the rows hold only one class. The latest curve is kept, since several steps need it.
roc_curve <- function(audit, model, event = 1L, group = NULL) {
  key <- paste(model, event, group)
  if (!identical(audit$cache$curve_key, key)) {
    audit$cache$curve <- audit$cache$curve_key <- NULL
    audit$cache$curve <- if (has_scores(audit$models[[model]])) {
      roc_of(audit, is_event(audit, event, group), event_scores(audit, model, event, group), event)
    } else {
      label_curve(audit, model, event, group)
    }
    audit$cache$curve_key <- key
  }
  audit$cache[["curve"]]
}

# Applies `each` to the model's curves. A curve that does not exist leaves `statistics` undefined.
over_curves <- function(audit, model, group, statistics, each) {
  collect(events(audit), function(event) {
    curve <- roc_curve(audit, model, event, group)
    values <- if (is.null(curve)) undefined(statistics) else each(curve)
    readings(audit, model, values, curve_class(audit, event), group)
  })
}

has_variance <- function(curve) !is.null(curve) && min(lengths(curve[c("cases", "controls")])) > 1

roc_statistics <- function(audit, model, group = NULL) {
  statistics <- c("auc", "auc_lower", "auc_upper", "auc_variance", "gini", "roc_curve",
                  "roc_thresholds")
  shown <- NULL
  out <- over_curves(audit, model, group, statistics, function(curve) {
    auc <- as.numeric(curve$auc)
    curve$ci <- pROC::ci.auc(curve, conf.level = audit$settings$level, method = "delong")
    values <- c(list(auc = auc, gini = 2 * auc - 1,
                     auc_variance = pROC::var(curve, method = "delong")),
                bounds("auc", curve$ci[c(1, 3)]))
    if (!is.null(group)) return(values)
    if (audit$binary) shown <<- printout("pROC::roc", curve)
    c(values, list(roc_curve = cbind(curve$specificities, curve$sensitivities),
                   roc_thresholds = cbind(curve$thresholds)))
  })
  c(out, shown)
}

kolmogorov_smirnov <- function(audit, model, group = NULL) {
  collect(events(audit), function(event) {
    score <- event_scores(audit, model, event, group)
    positive <- is_event(audit, event, group)
    # The warning about ties concerns the p-value, which is not used.
    ks <- if (all(positive) || !any(positive)) NA_real_ else suppressWarnings(
      stats::ks.test(score[positive], score[!positive], exact = FALSE)$statistic[[1]])
    readings(audit, model, list(ks = ks), curve_class(audit, event), group)
  })
}

# Without the last argument pROC gives NA below the diagonal, and by rounding also on it.
partial_area <- function(audit, curve, corrected) {
  pROC::auc(curve, partial.auc = rev(audit$settings$partial_auc),
            partial.auc.focus = "specificity", partial.auc.correct = corrected,
            allow.invalid.partial.auc.correct = TRUE)
}

partial_auc <- function(audit, model, group = NULL) {
  over_curves(audit, model, group, c("partial_auc", "partial_auc_corrected"), function(curve) {
    list(partial_auc = as.numeric(partial_area(audit, curve, FALSE)),
         partial_auc_corrected = as.numeric(partial_area(audit, curve, TRUE)))
  })
}

multiclass_auc <- function(audit, model, group = NULL) {
  against_rest <- vapply(events(audit), function(event) {
    curve <- roc_curve(audit, model, event, group)
    if (is.null(curve)) NA_real_ else as.numeric(curve$auc)
  }, 0)
  values <- list(macro_auc = mean(against_rest), hand_till_auc = NA_real_)
  truth <- as.integer(in_group(audit, audit$truth, group))
  present <- sort(unique(truth))
  if (audit$settings$class_pairs && length(present) > 1) {
    proba <- in_group(audit, audit$models[[model]]$proba, group)[, present, drop = FALSE]
    colnames(proba) <- present
    # For a matrix, ">" is the direction in which a higher probability means the class.
    result <- pROC::multiclass.roc(factor(truth, present), proba, direction = ">")
    values$hand_till_auc <- as.numeric(result$auc)
  }
  readings(audit, model, values, group = group)
}

smoothing <- function(audit, model) {
  statistics <- c("smooth_auc", "binormal_intercept", "binormal_slope", "smooth_roc_curve")
  over_curves(audit, model, NULL, statistics, function(curve) {
    points <- cbind(curve$specificities, curve$sensitivities)
    inner <- points[rowSums(points > 0 & points < 1) == 2, , drop = FALSE]
    if (length(unique(inner[, 1])) < 2 || length(unique(inner[, 2])) < 2) {
      return(undefined(statistics))
    }
    smoothed <- pROC::smooth(curve, method = "binormal", n = 512)
    line <- stats::coef(smoothed$model)
    # pROC adds both corners once more.
    list(smooth_auc = as.numeric(smoothed$auc), binormal_intercept = line[[1]],
         binormal_slope = line[[2]],
         smooth_roc_curve = cbind(smoothed$specificities, smoothed$sensitivities)[2:513, ])
  })
}

power_analysis <- function(audit, model) {
  statistics <- c("power", "power_cases", "power_controls")
  over_curves(audit, model, NULL, statistics, function(curve) {
    auc <- as.numeric(curve$auc)
    if (auc < 0.5 + 1e-15 || auc > 1 - 1e-15) return(undefined(statistics))
    alpha <- 1 - audit$settings$level
    needed <- pROC::power.roc.test(auc = auc, power = audit$settings$power, sig.level = alpha,
                                   kappa = length(curve$controls) / length(curve$cases),
                                   alternative = "two.sided")
    list(power = pROC::power.roc.test(curve, sig.level = alpha, alternative = "two.sided")$power,
         power_cases = needed$ncases, power_controls = needed$ncontrols)
  })
}
