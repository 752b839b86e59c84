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

# Of a predictive value, only rows `of_class` can be hits and only the others misses. `hits` and
# `misses` are each cluster's.
influence_on_share <- function(v, hit, among, of_class = NULL) {
  hits <- by_cluster(v, hit & among)
  misses <- by_cluster(v, among > hit)
  total <- sum(hits) + sum(misses)
  share <- sum(hits) / total
  steps <- c(1 - share, -share) / total
  list(value = share, each = function() among * (hit - share) / total, counted = TRUE,
       summed = function() hits * steps[1] + misses * steps[2], hits = hits, misses = misses,
       possible = if (is.null(of_class)) rbind(steps, 0) else diag(steps),
       strata = function() 2L - if (is.null(of_class)) among else of_class,
       form = function(prefix) ratio_of_columns(prefix, list(hits, hits + misses)))
}

for (name in c("equivocal_rate", names(top_k))) local({
  measure <- name
  influences[[measure]] <<- function(v) {
    influence_on_share(v, counted_rows(v, fractions[[measure]][1]), counted_rows(v, "total_weight"))
  }
})

# As many independent rows, each with the variance `spread`, would be as precise. As in a survey's
# domain, all clusters of the audit count.
effective_size <- function(spread, estimate) {
  variance <- moment(estimate, 2) * length(estimate$sums) / max(length(estimate$sums) - 1, 1)
  if (variance > least_error^2) spread / variance else NA_real_
}

# A share is a proportion with what its interval needs. `hit` and `among` flag the rows. Its
# `least_size` is the size if each cluster's rows were copies of one. One that is not `guarded` is
# spared the search for the worst further row.
new_share <- function(v, hit, among, of_class = NULL, guarded = TRUE) {
  influence <- influence_on_share(v, hit, among, of_class)
  hits <- sum(influence$hits)
  misses <- sum(influence$misses)
  share <- list(hits = hits, total = hits + misses, value = influence$value)
  if (is_plain(v) || share$total == 0) return(share)
  if (!guarded) influence$possible <- NULL
  of_clusters <- influence$hits + influence$misses
  estimate <- linearised(v, influence, of_clusters > 0)
  spread <- share$value * (1 - share$value)
  c(share, list(
    hit = hit, among = among, estimate = estimate,
    size = if (hits > 0 && misses > 0) effective_size(spread, estimate) else NA,
    least_size = function() kish_size(of_clusters)))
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
  detection_rate = c("true_positives", "total_weight"),
  selection_rate = c("predicted_positives", "total_weight"))
fractions[names(top_k)] <- lapply(names(top_k), c, "total_weight")

# The rows that each count is a sum over.
counted_rows <- function(v, count) {
  called <- function() as.integer(predictions(v)) == v$event
  if (count %in% names(top_k)) return(is_in_top(v, top_k[[count]]))
  switch(count,
    total_weight = rep(TRUE, length(v$truth)), equivocal = is_equivocal(v),
    correct = as.integer(predictions(v)) == as.integer(v$truth),
    positives = is_event(v), negatives = !is_event(v),
    predicted_positives = called(), predicted_negatives = !called(),
    true_positives = is_event(v) & called(), false_negatives = is_event(v) & !called(),
    false_positives = !is_event(v) & called(), true_negatives = !is_event(v) & !called())
}

share_of <- function(v, measure) {
  measure <- usual_name(measure)
  counts <- fractions[[measure]]
  for_event(v, paste("share", measure), if (!is_plain(v) || measure %in% names(top_k)) {
    new_share(v, counted_rows(v, counts[1]), counted_rows(v, counts[2]),
              switch(measure, precision = is_event(v), npv = !is_event(v)))
  } else {
    n <- unname(vapply(counts, value_of, 0, v = v))
    list(hits = n[1], total = n[2], value = n[1] / n[2])
  })
}

# Wilson's method came with survey 4.5, which few distributions have yet.
survey_has_method <- function(v) {
  v$settings$interval == "exact" ||
    once(v$audit, "survey 4.5", utils::packageVersion("survey") >= "4.5")
}

# svyciprop on a subset of the whole design. A cluster can go in as one row that holds its share,
# which gives the same and is far quicker; but the "beta" method counts the rows.
survey_interval <- function(v, share) {
  exact <- v$settings$interval == "exact"
  if (exact) {
    design <- once(v$audit, "design", {
      rows <- data.frame(weight = weights_of(v$audit))
      rows$cluster <- v$audit$clusters
      ids <- if (is.null(v$audit$clusters)) ~1 else ~cluster
      survey::svydesign(ids, weights = ~weight, data = rows)
    })
    own <- v$own(seq_len(nrow(design)))
    everywhere <- function(flags) replace(logical(nrow(design)), own, flags)
    design <- stats::update(design, hit = everywhere(share$hit))[everywhere(share$among), ]
  } else {
    hits <- share$estimate$hits
    total <- hits + share$estimate$misses
    design <- design_of_clusters(v, length(total))
    design$prob <- 1 / total
    design <- stats::update(design, hit = hits / total)
    if (!all(total > 0)) design <- design[total > 0, ]
  }
  attr(survey::svyciprop(~hit, design, if (exact) "beta" else "wilson", v$settings$level), "ci")
}

share_interval <- function(v, share, by_survey = suits_survey(v)) {
  level <- v$settings$level
  if (share$total == 0) return(ends(derived, "base::table", c(NA_real_, NA_real_)))
  if (is.null(share$estimate)) {
    return(binomial_interval(share$hits, share$total, level, v$settings$interval))
  }
  t <- t_quantile(level, share$estimate$degrees)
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
    size <- share$size * (t_quantile(level, sum(share$among) - 1) / t)^2
    clopper_pearson(share$value, size, level)
  })
}

interval_of <- function(v, measure) for_event(v, paste("interval of", usual_name(measure)), {
  share_interval(v, share_of(v, measure))
})

plain <- function(interval) c(interval$lower$value, interval$upper$value)

# What every interval of a proportion must hold, so that neither side misses twice too often.
share_guard <- function(v, measure) {
  share <- share_of(v, measure)
  level <- guard_level(v$settings$level, exact = TRUE)
  if (share$total == 0) return(c(NA_real_, NA_real_))
  if (is.null(share$estimate)) return(clopper_pearson(share$value, share$total, level))
  if (is.na(share$size) || share$estimate$degrees < 1) {  # the missing row could be a heavy one
    return(range(plain(interval_of(v, measure)), if (weighted(v)) cautious(share$estimate, level)))
  }
  # The fixed shares of the classes give it a skew of their own.
  if (v$variant == "prevalence") return(cautious(share$estimate, guard_level(v$settings$level)))
  size <- share$size * (t_quantile(level, Inf) / t_quantile(level, share$estimate$degrees))^2
  # Towards 0.5 a small sample hides its variance; towards the nearer end the skew is known.
  ifelse(c(-1, 1) * (share$value - 0.5) > least_error, clopper_pearson(share$value, size, level),
         cautious(share$estimate, level))
}

modifiers$proportion <- function(v, task) interval_of(v, task$measure)

modifiers$`widened proportion` <- function(v, task) {
  holding(interval_of(v, task$measure), share_guard(v, task$measure))
}

modifiers$exact_proportion <- function(v, task) {
  if (!is_plain(v)) return(modifiers$`widened proportion`(v, task))
  share <- share_of(v, task$measure)
  if (share$total == 0) return(undefined("base::table"))
  if (task$measure == "accuracy" && v$settings$level == 0.95) {  # caret's is always 95%
    return(ends(from, "caret::confusionMatrix",
                caret_of(v)$overall[c("AccuracyLower", "AccuracyUpper")]))
  }
  binomial_interval(share$hits, share$total, v$settings$level, "exact")
}

either_side <- function(v) c(-1, 1) * stats::qnorm((1 + v$settings$level) / 2)

# A ratio of two proportions has two sides, each a view and the name of a proportion.
shares_of <- function(sides) lapply(sides, function(side) share_of(side$v, side$measure))

ratio_bounds <- function(sides) {
  shares <- shares_of(sides)
  one <- shares[[1]]
  other <- shares[[2]]
  if (one$hits == 0 || other$hits == 0) return(ends(derived, "base::table", c(NA_real_, NA_real_)))
  v <- sides[[1]]$v
  if (!is_plain(v)) return(wald(ratio_between(one$estimate, other$estimate), v$settings$level))
  error <- sqrt(1 / one$hits - 1 / one$total + (1 / other$hits - 1 / other$total))
  ends(derived, "base::table", one$value / other$value * exp(either_side(v) * error))
}

# Of a difference, down and up: from each share's own `reach` to its bounds, with the correlation
# that shared clusters give.
joint_margins <- function(shares, reach) {
  correlation <- 0
  sums <- cbind(shares[[1]]$estimate$sums, shares[[2]]$estimate$sums)
  if (identical(ncol(sums), 2L) && min(colSums(sums^2)) > least_error^2) {
    clusters <- 1 + min(sapply(shares, function(share) share$estimate$degrees))
    # Shrunk, so that groups that agree in every cluster get no interval of no width.
    correlation <- stats::cov2cor(crossprod(sums))[1, 2] * (1 - 2 / clusters)
  }
  a <- abs(reach[[1]])
  b <- abs(rev(reach[[2]]))
  ifelse(is.infinite(a + b), Inf, sqrt(a^2 + b^2 - 2 * correlation * a * b))
}

# Zou and Donner (2008): each proportion's own bounds, combined on the logarithm.
ratio_guard <- function(sides) {
  values <- vapply(shares_of(sides), `[[`, 0, "value")
  reach <- Map(sides, values, f = function(side, value) {
    bounds <- share_guard(side$v, side$measure) / value
    log(bounds * (bounds > 1e-3))  # under a thousandth of its value, a bound has lost its digits
  })
  values[1] / values[2] * exp(c(-1, 1) * joint_margins(shares_of(sides), reach))
}

rates_behind <- function(v, task) {
  positive <- task$measure %in% c("lr_positive", "ppv")
  lapply(if (positive) c("sensitivity", "alarm_rate") else c("miss_rate", "specificity"),
         function(measure) list(v = v, measure = measure))
}

modifiers$ratio_interval <- function(v, task) ratio_bounds(rates_behind(v, task))

modifiers$`widened ratio_interval` <- function(v, task) {
  holding(ratio_bounds(rates_behind(v, task)), ratio_guard(rates_behind(v, task)))
}

by_bayes <- function(v, task, ratios) {
  log_odds <- stats::qlogis(stated_prevalence(v)) + log(ratios)
  stats::plogis(if (task$measure == "ppv") log_odds else -rev(log_odds))
}

# With an empty cell the ratio has no interval, and the bounds of the two rates stand in.
modifiers$posterior_interval <- function(v, task) {
  rates <- rates_behind(v, task)
  shares <- shares_of(rates)
  hits <- vapply(shares, `[[`, 0, "hits")
  if (any(vapply(shares, `[[`, 0, "total") == 0) || all(hits == 0)) return(undefined("base::table"))
  ratios <- if (all(hits > 0)) plain(ratio_bounds(rates)) else {
    plain(interval_of(v, rates[[1]]$measure)) / rev(plain(interval_of(v, rates[[2]]$measure)))
  }
  ends(derived, "base::table", by_bayes(v, task, ratios))
}

modifiers$`widened posterior_interval` <- function(v, task) {
  holding(modifiers$posterior_interval(v, task),
          by_bayes(v, task, ratio_guard(rates_behind(v, task))))
}
