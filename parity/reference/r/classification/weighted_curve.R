# ---- The ROC curve with weights: yardstick ---------------------------------------------------

# Sums of weights round, so rates this close count as equal.
slack <- 1e-9

# yardstick gives the first point twice. It gets ranks, since it takes differences of scores.
weighted_rates <- function(v) for_event(v, "weighted rates", {
  rows <- data.frame(truth = event_first(v), rank = as.numeric(score_ranks(v)$rank),
                     weight = v$weights)
  curve <- yardstick::roc_curve(rows, truth, rank, case_weights = weight, event_level = "first",
                                na_rm = FALSE)
  cbind(curve$specificity, curve$sensitivity)[-1, , drop = FALSE]
})

# `x` rises and `y` falls. The highest y at a point that has this x; else a straight line.
rate_at <- function(x, y, wanted, slack) {
  after <- pmin(findInterval(wanted - slack, cummax(x), left.open = TRUE) + 1, length(x))
  before <- pmax(after - 1, 1)
  short <- ifelse(x[after] > wanted + slack, (x[after] - wanted) / (x[after] - x[before]), 0)
  list(rate = y[after] + short * (y[before] - y[after]), point = ifelse(short == 0, after, NA))
}

weighted_partial_area <- function(v, corrected) {
  x <- weighted_rates(v)[, 1]
  y <- weighted_rates(v)[, 2]
  limits <- v$settings$partial_auc
  left <- pmax(x[-length(x)], limits[1])
  right <- pmin(x[-1], limits[2])
  inside <- which(right > left)
  along <- ((left + right)[inside] / 2 - x[inside]) / diff(x)[inside]
  area <- sum((right - left)[inside] * (y[inside] + along * diff(y)[inside]))
  if (!corrected) return(area)
  diagonal <- diff(limits) * (1 - mean(limits))
  (1 + (area - diagonal) / (diff(limits) - diagonal)) / 2
}

weighted_hand_till <- function(v, present) {
  truth <- as.integer(v$truth)
  pairs <- expand.grid(event = present, other = present)
  pairs <- pairs[pairs$event != pairs$other, ]
  mean(mapply(pairs$event, pairs$other, FUN = function(event, other) {
    rows <- truth == event | truth == other
    survival::concordancefit(survival::Surv(as.numeric(truth[rows] == event)),
                             v$scores[rows, event],
                             weights = v$weights[rows], timefix = FALSE,
                             std.err = FALSE)$concordance
  }))
}

# These three give what pROC::coords would. The thresholds lie between the scores, whatever the
# weights, and so are pROC's.
weighted_cut <- function(v, threshold) {
  sign <- if (v$settings$direction == "higher") 1 else -1
  called <- oriented_scores(v) >= sign * threshold
  n <- lapply(FUN = total_of, v = v, list(tp = is_event(v) & called, fn = is_event(v) & !called,
                                          fp = !is_event(v) & called, tn = !is_event(v) & !called))
  with(n, data.frame(threshold, sensitivity = tp / (tp + fn), specificity = tn / (tn + fp),
                     ppv = tp / (tp + fp), npv = tn / (tn + fn), tp, fn, fp, tn))
}

weighted_best <- function(v, rule) {
  rates <- weighted_rates(v)
  cost <- if (rule == "youden") -rowSums(rates) else rowSums((1 - rates)^2)
  tied <- curve_of(v)$thresholds[cost <= min(cost) + slack]
  weighted_cut(v, tied[1])[rep(1, length(tied)), ]
}

weighted_point <- function(v, by, value) {
  if (by == "threshold") return(weighted_cut(v, value))
  rates <- weighted_rates(v)
  order <- if (by == "specificity") seq_len(nrow(rates)) else rev(seq_len(nrow(rates)))
  given <- if (by == "specificity") 1 else 2
  found <- rate_at(rates[order, given], rates[order, 3 - given], value, slack)
  list(threshold = if (!v$resampled) curve_of(v)$thresholds[order[as.integer(found$point)]],
       sensitivity = found$rate, specificity = found$rate)
}
