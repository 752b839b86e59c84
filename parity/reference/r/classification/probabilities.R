# ---- Probabilities: yardstick ----------------------------------------------------------------

# A ratio of two totals. Under a design survey gives it.
ratio_of_totals <- function(v, numerator, denominator) {
  if (!suits_survey(v) || sum(clusters_with(v)) < 2 || anyNA(numerator)) {
    return(derived("base::sum", total_of(v, numerator) / sum(denominator * weights_of(v))))
  }
  totals <- lapply(ratio_form(v, numerator, denominator)("")$columns, `[`, clusters_with(v))
  design <- design_of_clusters(v, length(totals[[1]]))
  fit <- survey::svyratio(data.frame(totals[[1]]), data.frame(totals[[2]]), design, se = FALSE)
  from("survey::svyratio", fit$ratio[[1]])
}

squared_errors <- function(v) {
  if (v$audit$binary) return((v$scores - is_event(v))^2)
  rowSums((v$scores - (col(v$scores) == as.integer(v$truth)))^2) / 2
}

# yardstick exponentiates the weights of a Brier score.
measures$brier <- function(v) once(v, "Brier", {
  if (weighted(v)) ratio_of_totals(v, squared_errors(v), 1) else {
    from("yardstick::brier_class", yardstick::brier_class_vec(v$truth, v$scores))
  }
})

# `possible` are the least and the most that a row of each class could add.
influence_on_mean <- function(v, values, possible, limits) {
  mean <- mean_of(v, values)
  total <- sum(weights_of(v))
  list(value = mean, each = function() (values - mean) / total, limits = limits,
       possible = matrix((possible - mean) / total, length(v$classes), 2, byrow = TRUE),
       form = ratio_form(v, values, 1))
}

influences$brier <- function(v) influence_on_mean(v, squared_errors(v), c(0, 1), c(0, 1))

# The loss has no limit. Among n rows, one to which the model gave 1 / n is to be expected.
influences$log_loss <- function(v) {
  given <- if (v$audit$binary) ifelse(is_event(v), v$scores, 1 - v$scores) else {
    v$scores[cbind(seq_along(v$truth), as.integer(v$truth))]
  }
  losses <- -log(pmin(pmax(given, .Machine$double.eps), 1 - .Machine$double.eps))
  influence_on_mean(v, losses, c(0, max(losses, log(length(losses)))), c(0, Inf))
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

has_expected <- function(v) isTRUE(mean_of(v, event_scores(v)) > 1e-100)

measures$observed_expected <- function(v) {
  if (has_expected(v)) ratio_of_totals(v, is_event(v), event_scores(v)) else derived("base::sum", NA)
}

influences$observed_expected <- function(v) if (has_expected(v)) {
  expected <- total_of(v, event_scores(v))
  ratio <- total_of(v, is_event(v)) / expected
  list(value = ratio, each = function() (is_event(v) - ratio * event_scores(v)) / expected,
       limits = c(0, Inf), scale = "log", form = ratio_form(v, is_event(v), event_scores(v)))
}

# The weight of the positives and of the negatives in each of the bins 1 to `count`.
binned <- function(v, bin, count) {
  slot <- (bin + count * !is_event(v)) * (bin > 0)
  if (!weighted(v)) return(matrix(tabulate(slot, 2 * count), count))
  matrix(sums_by(v$weights, slot + 1, 2 * count + 1)[-1], count)
}

measures$probability_histogram <- function(v) {
  edges <- (0:19) / 20
  derived("base::findInterval", cbind(edges, binned(v, findInterval(event_scores(v), edges), 20)))
}

measures$net_benefit <- function(v) {
  thresholds <- (1:99) / 100
  bins <- binned(v, findInterval(oriented_scores(v), thresholds), 99)
  treated <- apply(bins, 2, function(each) rev(cumsum(rev(each)))) / sum(weights_of(v))
  harm <- thresholds / (1 - thresholds)
  derived("base::findInterval", cbind(thresholds, treated[, 1] - harm * treated[, 2],
                                      mean_of(v, is_event(v)) - harm * mean_of(v, !is_event(v))))
}

benefits <- function(v) {
  cut <- c(v$settings[["trade_off"]], threshold_of(v))[1]
  if (cut <= 0 || cut >= 1) return(rep(NA_real_, length(v$truth)))
  (as.integer(predictions(v)) == 1L) * c(1, -cut / (1 - cut))[v$truth]
}

measures$net_benefit_at_threshold <- function(v) ratio_of_totals(v, benefits(v), 1)

influences$net_benefit_at_threshold <- function(v) {
  each <- benefits(v)
  c(influence_on_mean(v, each, c(0, 1, min(each, 0), 0), c(-Inf, Inf)), counted = TRUE)
}
