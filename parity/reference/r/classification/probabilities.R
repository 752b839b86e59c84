# ---- Probabilities: yardstick ----------------------------------------------------------------

# yardstick exponentiates the weights of a Brier score.
measures$brier <- function(v) {
  if (!weighted(v)) {
    return(from("yardstick::brier_class", yardstick::brier_class_vec(v$truth, v$scores)))
  }
  errors <- if (v$audit$binary) (v$scores - is_event(v))^2 else {
    rowSums((v$scores - (col(v$scores) == as.integer(v$truth)))^2) / 2
  }
  derived("stats::weighted.mean", mean_of(v, errors))
}

measures$log_loss <- function(v) {
  from("yardstick::mn_log_loss",
       yardstick::mn_log_loss_vec(v$truth, v$scores, event_level = "first",
                                  case_weights = v$weights))
}

of_precision_recall <- function(name, each = getExportedValue("yardstick", paste0(name, "_vec"))) {
  function(v) {
    source <- paste0("yardstick::", name)
    if (!any(is_event(v))) return(derived(source, NA_real_))
    from(source, each(event_first(v), event_scores(v), case_weights = v$weights))
  }
}

measures$average_precision <- of_precision_recall("average_precision")
measures$pr_auc_trapezoid <- of_precision_recall("pr_auc")

measures$pr_curve <- of_precision_recall("pr_curve", function(truth, p, case_weights) {
  rows <- data.frame(truth, p)
  rows$weight <- case_weights
  column <- if (!is.null(case_weights)) "weight"
  curve <- yardstick::pr_curve(rows, truth, p, case_weights = !!column, event_level = "first")
  # yardstick starts with a point that no threshold gives.
  cbind(curve$recall, curve$precision)[-1, , drop = FALSE]
})

measures$mean_probability <- function(v) derived("base::mean", mean_of(v, event_scores(v)))

measures$observed_expected <- function(v) {
  expected <- total_of(v, event_scores(v))
  observed <- total_of(v, is_event(v))
  if (!isTRUE(mean_of(v, event_scores(v)) > 1e-100)) return(derived("base::sum", NA_real_))
  if (weighted(v)) return(derived("base::sum", observed / expected))
  from("stats::poisson.test",
       stats::poisson.test(observed, expected, alternative = "less")$estimate[[1]])
}

# The weight of the positives and of the negatives in each of the bins 1 to `count`.
binned <- function(v, bin, count) {
  slot <- (bin + count * !is_event(v)) * (bin > 0)
  if (!weighted(v)) return(matrix(tabulate(slot, 2 * count), count))
  matrix(tapply(v$weights, as_classes(replace(as.integer(slot), slot == 0, NA),
                                      as.character(seq_len(2 * count))), sum, default = 0), count)
}

measures$probability_histogram <- function(v) {
  edges <- (0:19) / 20
  derived("base::findInterval", cbind(edges, binned(v, findInterval(event_scores(v), edges), 20)))
}

measures$net_benefit <- function(v) {
  thresholds <- (1:99) / 100
  bins <- binned(v, findInterval(v$scores, thresholds), 99)
  treated <- apply(bins, 2, function(each) rev(cumsum(rev(each)))) / sum(weights_of(v))
  harm <- thresholds / (1 - thresholds)
  derived("base::findInterval", cbind(thresholds, treated[, 1] - harm * treated[, 2],
                                      mean_of(v, is_event(v)) - harm * mean_of(v, !is_event(v))))
}

benefits <- function(v) {
  cut <- threshold_of(v)
  if (cut <= 0 || cut >= 1) return(rep(NA_real_, length(v$truth)))
  (as.integer(predictions(v)) == 1L) * c(1, -cut / (1 - cut))[v$truth]
}

measures$net_benefit_at_threshold <- function(v) derived("base::mean", mean_of(v, benefits(v)))

# Each takes a view and the estimate, and gives the estimate's derivative by each row's weight.
influences$observed_expected <- function(v, ratio) {
  (is_event(v) - ratio * event_scores(v)) / total_of(v, event_scores(v))
}
influences$net_benefit_at_threshold <- function(v, mean) (benefits(v) - mean) / sum(weights_of(v))

modifiers$linearised <- function(v, task) {
  found <- reading_of(v, task$measure)
  if (is.na(found$value)) return(undefined(found$source))
  margin <- margins(v, influence_of(v, influences[[task$measure]](v, found$value)))
  if (task$modifier == "linearised_log") {
    interval <- if (found$value > 0) found$value * exp(margin / found$value) else NA * margin
    return(ends(derived, found$source, interval))
  }
  if (task$measure == "net_benefit_at_threshold" &&
        !(weighted(v) || v$audit$designed || anyNA(margin))) {
    return(ends(from, "stats::t.test",
                stats::t.test(benefits(v), conf.level = v$settings$level)$conf.int))
  }
  ends(derived, found$source, found$value + margin)
}

modifiers$linearised_log <- modifiers$linearised
