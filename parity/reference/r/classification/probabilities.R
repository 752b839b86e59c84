# ---- Probabilities: yardstick ----------------------------------------------------------------

# A ratio of two totals. Under a design survey gives it.
ratio_of_totals <- function(v, numerator, denominator) {
  if (!suits_survey(v) || sum(clusters_with(v)) < 2 || anyNA(numerator)) {
    denominator <- rep_len(denominator, length(numerator))
    return(derived("base::sum", total_of(v, numerator) / total_of(v, denominator)))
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

# yardstick's mean of a loss. It takes hundreds of bytes a row, so a huge audit goes to it in parts.
mean_loss <- function(v, name, ...) {
  source <- paste0("yardstick::", name)
  of <- function(v) {
    getExportedValue("yardstick", paste0(name, "_vec"))(v$truth, v$scores, na_rm = FALSE,
                                                        case_weights = v$weights, ...)
  }
  if (!is_huge(v)) return(from(source, of(v)))
  size <- length(v$truth)
  totals <- vapply(seq(1, size, by = rows_in_a_part), function(first) {
    rows <- first:min(first + rows_in_a_part - 1, size)
    part <- lapply(v[c("truth", "scores", "weights")], some_rows, rows)
    of(part) * total_weight(part)
  }, 0)
  derived(source, sum(totals) / total_weight(v))
}

# yardstick exponentiates the weights of a Brier score.
measures$brier <- function(v) once(v, "Brier", {
  if (weighted(v)) ratio_of_totals(v, squared_errors(v), 1) else mean_loss(v, "brier_class")
})

# `possible` are the least and the most that a row of each class could add.
influence_on_mean <- function(v, values, possible, limits) {
  mean <- mean_of(v, values)
  total <- total_weight(v)
  list(value = mean, each = function() (values - mean) / total, limits = limits,
       possible = matrix((possible - mean) / total, length(v$classes), 2, byrow = TRUE),
       form = ratio_form(v, values, 1))
}

influences$brier <- function(v) influence_on_mean(v, squared_errors(v), c(0, 1), c(0, 1))

# The loss has no limit. Among n rows, one to which the model gave 1 / n is to be expected.
influences$log_loss <- function(v) {
  given <- if (v$audit$binary) abs((!is_event(v)) - v$scores) else {
    v$scores[cbind(seq_along(v$truth), as.integer(v$truth))]
  }
  losses <- -log(pmin(pmax(given, .Machine$double.eps), 1 - .Machine$double.eps))
  influence_on_mean(v, losses, c(0, max(losses, log(length(losses)))), c(0, Inf))
}

measures$log_loss <- function(v) mean_loss(v, "mn_log_loss", event_level = "first")

of_precision_recall <- function(name, each = getExportedValue("yardstick", paste0(name, "_vec"))) {
  function(v) {
    source <- paste0("yardstick::", name)
    if (!any(is_event(v))) return(derived(source, NA_real_))
    from(source, each(event_first(v), event_scores(v), case_weights = v$weights, na_rm = FALSE))
  }
}

measures$average_precision <- of_precision_recall("average_precision")
measures$pr_auc_trapezoid <- of_precision_recall("pr_auc")

measures$pr_curve <- of_precision_recall("pr_curve", function(truth, p, case_weights, ...) {
  rows <- data.frame(truth, p)
  rows$weight <- case_weights
  column <- if (!is.null(case_weights)) "weight"
  curve <- yardstick::pr_curve(rows, truth, p, case_weights = !!column, event_level = "first", ...)
  # yardstick starts with a point that no threshold gives.
  cbind(curve$recall, curve$precision)[-1, , drop = FALSE]
})

measures$mean_probability <- function(v) derived("base::mean", mean_of(v, event_scores(v)))

has_expected <- function(v) isTRUE(mean_of(v, event_scores(v)) > 1e-100)

measures$observed_expected <- function(v) {
  if (!has_expected(v)) return(derived("base::sum", NA))
  ratio_of_totals(v, is_event(v), event_scores(v))
}

influences$observed_expected <- function(v) if (has_expected(v)) {
  expected <- total_of(v, event_scores(v))
  ratio <- total_of(v, is_event(v)) / expected
  list(value = ratio, each = function() (is_event(v) - ratio * event_scores(v)) / expected,
       limits = c(0, Inf), scale = "log", form = ratio_form(v, is_event(v), event_scores(v)))
}

# The weight of the positives and of the negatives in each of the bins 1 to `count`.
binned <- function(v, bin, count) {
  size <- as.integer(count) + 1L  # with one for the rows below all bins
  matrix(weight_by(v, bin + 1L + size * !is_event(v), 2 * size), size)[-1, , drop = FALSE]
}

measures$probability_histogram <- function(v) {
  edges <- (0:19) / 20
  derived("base::findInterval", cbind(edges, binned(v, findInterval(event_scores(v), edges), 20)))
}

measures$net_benefit <- function(v) {
  thresholds <- (1:99) / 100
  bins <- binned(v, findInterval(oriented_scores(v), thresholds), 99)
  treated <- apply(bins, 2, function(each) rev(cumsum(rev(each)))) / total_weight(v)
  harm <- thresholds / (1 - thresholds)
  derived("base::findInterval", cbind(thresholds, treated[, 1] - harm * treated[, 2],
                                      mean_of(v, is_event(v)) - harm * mean_of(v, !is_event(v))))
}

benefits <- function(v) {
  cut <- c(v$settings[["trade_off"]], threshold_of(v))[1]
  if (cut <= 0 || cut >= 1) return(rep(NA_real_, length(v$truth)))
  c(1, -cut / (1 - cut), 0, 0)[cell_of(v)]
}

measures$net_benefit_at_threshold <- function(v) ratio_of_totals(v, benefits(v), 1)

influences$net_benefit_at_threshold <- function(v) {
  each <- benefits(v)
  c(influence_on_mean(v, each, c(0, 1, min(each, 0), 0), c(-Inf, Inf)), counted = TRUE)
}
