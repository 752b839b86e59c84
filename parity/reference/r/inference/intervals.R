# ---- Intervals for proportions and their ratios ----------------------------------------------

binomial_interval <- function(hits, total, level, method) {
  if (method == "wilson") {
    # The warning is about the test's p-value, which is not used.
    test <- suppressWarnings(stats::prop.test(hits, total, conf.level = level, correct = FALSE))
    return(ends(from, "stats::prop.test", test$conf.int))
  }
  # Two one-sided calls give the two-sided interval, without the costly two-sided p-value.
  side <- function(alternative) {
    stats::binom.test(hits, total, alternative = alternative, conf.level = (1 + level) / 2)$conf.int
  }
  ends(from, "stats::binom.test", c(side("greater")[1], side("less")[2]))
}

wilson <- function(share, size, z) {
  if (is.na(z)) return(c(NA_real_, NA_real_))
  half <- z * sqrt(share * (1 - share) / size + z^2 / (4 * size^2))
  pmin(pmax((share + z^2 / (2 * size) + c(-1, 1) * half) / (1 + z^2 / size), 0), 1)
}

clopper_pearson <- function(share, size, level) {
  hits <- share * size
  stats::qbeta(c(1 - level, 1 + level) / 2, hits + 0:1, size - hits + 1:0)
}

# A share is a proportion with what its interval needs. `hit` and `among` flag the rows.
new_share <- function(v, hit, among) {
  hits <- total_of(v, hit & among)
  misses <- total_of(v, !hit & among)
  share <- list(hits = hits, total = hits + misses, value = hits / (hits + misses))
  if (!(weighted(v) || v$audit$designed) || share$total == 0) return(share)
  influence <- influence_of(v, among * (hit - share$value) / share$total, among)
  spread <- share$value * (1 - share$value)
  c(share, list(
    hit = hit, among = among, influence = influence,
    size = if (hits > 0 && misses > 0) effective_size(spread, influence) else NA,
    least_size = function() kish_size(by_cluster(v, among * weights_of(v)))))
}

# The size if every cluster were one case stands in where the clusters do not vary.
any_size <- function(share) {
  if (is.null(share$influence)) return(share$total)
  if (is.na(share$size) || share$influence$clusters < 2) share$least_size() else share$size
}

fractions <- list(
  accuracy = c("correct", "total_weight"),
  equivocal_rate = c("equivocal", "total_weight"),
  sensitivity = c("true_positives", "positives"),
  miss_rate = c("false_negatives", "positives"),
  specificity = c("true_negatives", "negatives"),
  alarm_rate = c("false_positives", "negatives"),
  precision = c("true_positives", "predicted_positives"),
  npv = c("true_negatives", "predicted_negatives"),
  event_rate = c("positives", "total_weight"),
  selection_rate = c("predicted_positives", "total_weight"))

same_share <- c(recall = "sensitivity", ppv = "precision", prevalence = "event_rate")

# The rows that each count is a sum over.
counted_rows <- function(v, count) {
  called <- function() as.integer(predictions(v)) == v$event
  switch(count,
    total_weight = rep(TRUE, length(v$truth)), equivocal = is_equivocal(v),
    correct = as.integer(predictions(v)) == as.integer(v$truth),
    positives = is_event(v), negatives = !is_event(v),
    predicted_positives = called(), predicted_negatives = !called(),
    true_positives = is_event(v) & called(), false_negatives = is_event(v) & !called(),
    false_positives = !is_event(v) & called(), true_negatives = !is_event(v) & !called())
}

share_of <- function(v, measure) {
  if (measure %in% names(same_share)) measure <- same_share[[measure]]
  counts <- fractions[[measure]]
  for_event(v, paste("share", measure), if (v$audit$designed) {
    new_share(v, counted_rows(v, counts[1]), counted_rows(v, counts[2]))
  } else {
    n <- unname(vapply(counts, value_of, 0, v = v))
    list(hits = n[1], total = n[2], value = n[1] / n[2])
  })
}

share_interval <- function(v, share, by_survey = TRUE) {
  level <- v$settings$level
  if (share$total == 0) return(ends(derived, "base::table", c(NA_real_, NA_real_)))
  if (is.null(share$influence)) {
    return(binomial_interval(share$hits, share$total, level, v$settings$interval))
  }
  t <- t_quantile(v, share$influence$clusters - 1)
  if (is.na(t)) return(ends(derived, "survey::svyciprop", c(t, t)))
  # At 0 and 1 svyciprop gives NaN.
  if (is.na(share$size)) {
    return(ends(derived, "stats::qbeta", clopper_pearson(share$value, share$least_size(), level)))
  }
  if (by_survey && survey_has_method(v)) {
    return(ends(from, "survey::svyciprop", survey_interval(v, share)))
  }
  ends(derived, "base::sum",
       if (v$settings$interval == "wilson") wilson(share$value, share$size, t) else {
    clopper_pearson(share$value, share$size * (t_quantile(v, sum(share$among) - 1) / t)^2, level)
  })
}

interval_of <- function(v, measure) for_event(v, paste("interval of", measure), {
  share_interval(v, share_of(v, measure))
})

plain <- function(interval) c(interval$lower$value, interval$upper$value)

# By Bayes' rule, as caret has them, predictive values need both classes.
has_estimate <- function(v, measure) {
  n <- counts_of(v)
  share_of(v, measure)$total > 0 &&
    (!measure %in% c("ppv", "npv") || n$positives > 0 && n$negatives > 0)
}

modifiers$proportion <- function(v, task) {
  if (!has_estimate(v, task$measure)) return(undefined("base::table"))
  same <- same_share[task$measure]
  interval_of(v, if (is.na(same)) task$measure else same[[1]])
}

modifiers$exact_proportion <- function(v, task) {
  share <- share_of(v, task$measure)
  if (share$total == 0) return(undefined("base::table"))
  if (v$settings$level == 0.95) {  # caret's interval is always 95%
    return(ends(from, "caret::confusionMatrix",
                caret_of(v)$overall[c("AccuracyLower", "AccuracyUpper")]))
  }
  binomial_interval(share$hits, share$total, v$settings$level, "exact")
}

either_side <- function(v) c(-1, 1) * stats::qnorm((1 + v$settings$level) / 2)

log_ratio_interval <- function(v, one, other) {
  if (one$hits == 0 || other$hits == 0) return(c(NA_real_, NA_real_))
  log(one$value / other$value) + if (is.null(one$influence)) {
    either_side(v) * sqrt(1 / one$hits - 1 / one$total + (1 / other$hits - 1 / other$total))
  } else {
    margins(v, influence_on_gap(one$influence, other$influence, 1 / c(one$value, other$value)))
  }
}

ratio_parts <- list(lr_positive = c("sensitivity", "alarm_rate"),
                    ppv = c("sensitivity", "alarm_rate"),
                    lr_negative = c("miss_rate", "specificity"),
                    npv = c("miss_rate", "specificity"))

modifiers$ratio_interval <- function(v, task) {
  shares <- lapply(ratio_parts[[task$measure]], share_of, v = v)
  ends(derived, "base::table", exp(log_ratio_interval(v, shares[[1]], shares[[2]])))
}

# With an empty cell the ratio has no interval, and the bounds of the two rates stand in.
modifiers$posterior_interval <- function(v, task) {
  if (!has_estimate(v, task$measure)) return(undefined("base::table"))
  rates <- ratio_parts[[task$measure]]
  shares <- lapply(rates, share_of, v = v)
  log_ratio <- if (shares[[1]]$hits > 0 && shares[[2]]$hits > 0) {
    log_ratio_interval(v, shares[[1]], shares[[2]])
  } else {
    log(plain(interval_of(v, rates[1]))) - rev(log(plain(interval_of(v, rates[2]))))
  }
  log_odds <- stats::qlogis(stated_prevalence(v)) + log_ratio
  ends(derived, "base::table",
       stats::plogis(if (task$measure == "ppv") log_odds else -rev(log_odds)))
}

# ---- Rating grades ---------------------------------------------------------------------------

grade_test <- function(alternative) function(v) {
  share <- share_of(v, "event_rate")
  predicted <- value_of(v, "mean_probability")
  if (is.null(share$influence)) {
    test <- stats::binom.test(share$hits, share$total, predicted, alternative)
    return(from("stats::binom.test", as.numeric(test$p.value)))
  }
  n <- c(share$hits, share$total - share$hits) * any_size(share) / share$total
  derived("stats::pbeta", if (alternative == "greater") {
    if (n[1] > 0) stats::pbeta(predicted, n[1], n[2] + 1) else 1
  } else {
    if (n[2] > 0) stats::pbeta(predicted, n[1] + 1, n[2], lower.tail = FALSE) else 1
  })
}

measures$excess_p_value <- grade_test("greater")
measures$shortfall_p_value <- grade_test("less")
