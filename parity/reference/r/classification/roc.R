# ---- The ROC curve: pROC ---------------------------------------------------------------------

# NULL if the rows hold only one class. pROC takes the second level as the event, and would guess
# the direction if not told.
roc_of <- function(v, is_event, score, direction = v$settings$direction) {
  if (all(is_event) || !any(is_event)) return(NULL)
  levels <- if (v$audit$binary) v$classes[2:1] else paste0(c("not ", ""), v$classes[v$event])
  truth <- as_classes(1L + is_event, levels)
  sign <- if (direction == "higher") "<" else ">"
  # Through bquote, so that pROC's printout shows the values.
  eval(bquote(pROC::roc(truth, score, levels = .(levels), direction = .(sign))))
}

# Predicted labels as scores of 0 and 1.
label_curve <- function(v) for_event(v, "label curve", {
  counts <- v$audit$counts
  if (is.null(counts)) {
    roc_of(v, is_event(v), as.numeric(as.integer(predictions(v)) == v$event), "higher")
  } else {
    roc_of(v, rep(row(counts) == v$event, counts),
           as.numeric(rep(col(counts) == v$event, counts)), "higher")
  }
})

# Like once(), but only the latest class's value is kept: curves are large.
for_event <- function(v, key, value) {
  if (!identical(v$kept$latest$event, v$event)) {
    v$kept$latest <- list(event = v$event, kept = new.env())
  }
  once(v$kept$latest, key, value)
}

curve_of <- function(v) {
  if (is.null(v$scores)) return(label_curve(v))
  for_event(v, "curve", roc_of(v, is_event(v), event_scores(v)))
}

both_classes <- function(v) {
  if (is.null(v$audit$counts)) any(is_event(v)) && !all(is_event(v)) else !is.null(curve_of(v))
}

# A measure of pROC's curve, or with weights, which pROC lacks, `by_weights` of the view.
of_curve <- function(each, by_weights = NULL) function(v) {
  if (!both_classes(v)) return(derived("pROC::roc", NA_real_))
  if (weighted(v) && !is.null(by_weights)) by_weights(v) else each(curve_of(v), v)
}

has_variance <- function(curve) !is.null(curve) && min(lengths(curve[c("cases", "controls")])) > 1

delong_interval <- function(v) for_event(v, "interval", {
  pROC::ci.auc(curve_of(v), conf.level = v$settings$level, method = "delong")
})

measures$auc <- of_curve(function(curve, v) from("pROC::auc", as.numeric(curve$auc)), function(v) {
  from("survival::concordance", concordance_of(v)$concordance[[1]])
})

measures$gini <- function(v) {
  auc <- reading_of(v, "auc")
  if (is.na(auc$value) || weighted(v) || !is_small(v)) {
    return(derived(auc$source, 2 * auc$value - 1))
  }
  ranks <- rank(oriented_scores(v))  # yardstick takes differences of scores, which can overflow
  from("yardstick::gain_capture", yardstick::gain_capture_vec(event_first(v), ranks))
}

measures$roc_thresholds <- of_curve(function(curve, v) from("pROC::roc", cbind(curve$thresholds)))

# Specificity and sensitivity, a row for each threshold.
rates_of <- function(v) {
  if (weighted(v)) weighted_rates(v) else
    cbind(curve_of(v)$specificities, curve_of(v)$sensitivities)
}

rates_source <- function(v) if (weighted(v)) "yardstick::roc_curve" else "pROC::roc"

measures$roc_curve <- of_curve(function(curve, v) {
  from(rates_source(v), rates_of(v), function() replace(curve, "ci", list(delong_interval(v))))
})

measures$gains <- of_curve(function(curve, v) {
  rates <- rates_of(v)
  prevalence <- mean_of(v, is_event(v))
  called <- prevalence * rates[, 2] + (1 - prevalence) * (1 - rates[, 1])
  tenths <- (1:10) / 10
  found <- stats::approx(cummax(rev(called)), rev(rates[, 2]), tenths, rule = 2, ties = "ordered")$y
  derived(rates_source(v), cbind(tenths, found, found / tenths, diff(c(0, found)) * 10))
})

measures$ks <- function(v) {
  if (!both_classes(v)) return(derived("stats::ks.test", NA_real_))
  if (weighted(v)) return(derived(rates_source(v), max(abs(rowSums(rates_of(v)) - 1))))
  score <- event_scores(v)
  # The warning about ties concerns the p-value, which is not used.
  test <- suppressWarnings(stats::ks.test(score[is_event(v)], score[!is_event(v)], exact = FALSE))
  from("stats::ks.test", test$statistic[[1]])
}

# Without the last argument pROC gives NA below the diagonal, and by rounding also on it.
partial_area <- function(curve, v, corrected) {
  pROC::auc(curve, partial.auc = rev(v$settings$partial_auc), partial.auc.focus = "specificity",
            partial.auc.correct = corrected, allow.invalid.partial.auc.correct = TRUE)
}

add_measures(lapply(c(partial_auc = FALSE, partial_auc_corrected = TRUE), function(flag) {
  of_curve(function(curve, v) from("pROC::auc", as.numeric(partial_area(curve, v, flag))),
           function(v) derived(rates_source(v), weighted_partial_area(v, flag)))
}))

measures$hand_till_auc <- function(v) {
  truth <- as.integer(v$truth)
  present <- sort(unique(truth))
  if (length(present) < 2) return(derived("pROC::multiclass.roc", NA_real_))
  if (weighted(v)) return(derived("survival::concordance", weighted_hand_till(v, present)))
  proba <- structure(v$scores[, present, drop = FALSE], dimnames = list(NULL, present))
  # For a matrix, ">" is the direction in which a higher probability means the class.
  result <- pROC::multiclass.roc(factor(truth, present), proba, direction = ">")
  from("pROC::multiclass.roc", as.numeric(result$auc))
}

# A line needs two inner points that differ both ways.
smoothed <- function(pick) of_curve(function(curve, v) {
  points <- cbind(curve$specificities, curve$sensitivities)
  inner <- points[rowSums(points > 0 & points < 1) == 2, , drop = FALSE]
  fit <- function() for_event(v, "smooth", pROC::smooth(curve, method = "binormal", n = 512))
  sound <- length(unique(inner[, 1])) > 1 && length(unique(inner[, 2])) > 1
  (if (sound) from else withheld)("pROC::smooth", pick(fit()))
})

measures$smooth_auc <- smoothed(function(fit) as.numeric(fit$auc))
measures$binormal_intercept <- smoothed(function(fit) stats::coef(fit$model)[[1]])
measures$binormal_slope <- smoothed(function(fit) stats::coef(fit$model)[[2]])
# pROC adds both corners once more.
measures$smooth_roc_curve <-
  smoothed(function(fit) cbind(fit$specificities, fit$sensitivities)[2:513, ])
