# ---- Follow-up times: the measures at the horizon --------------------------------------------
#
# Each function of `timed` gives a reading, or NULL where the measure is undefined. A reading's
# `influence()` is its derivative by each row's weight, and `reach` is how far down and up one more
# row could move it.

timed <- list()

moving <- function(reading, influence, reach = c(0, 0)) {
  c(reading, list(influence = influence, reach = reach))
}

share_reach <- function(share, rows) c(-share, 1 - share) / rows

# Half that of a share, since hardly any row loses all its pairs. Under sampling weights it is
# whole: the rows that do lose them tend to be those that were sampled least, and so weigh most.
ranking_reach <- function(v, index, rows) share_reach(index, rows * if (weighted(v)) 1 else 2)

size_of <- function(cohort, rows) sum(cohort$weight * rows)

timed_reading <- function(v, name) once(v, paste("timed", name), timed[[name]](v))

# A function of several readings, from its derivative by each.
joined <- function(value, factors, ..., kind = derived) {
  parts <- list(...)
  moving(kind(parts[[1]]$source, value),
         function() Reduce(`+`, Map(function(by, part) by * part$influence(), factors, parts)),
         range(unlist(Map(function(by, part) by * part$reach, factors, parts))))
}

over <- function(above, below) {
  ratio <- above$value / below$value
  joined(ratio, c(1, -ratio) / below$value, above, below)
}

is_followed <- function(v) any(cohort_of(v)$beyond)

has_both <- function(v) is_followed(v) && any(cohort_of(v)$case)

# Score takes no weights, needs a case, and is too slow for every replicate of a bootstrap.
can_score <- function(v) has_both(v) && !weighted(v) && !v$resampled

# Score sorts the rows by time, events first, and numbers them in that order.
score <- function(v, risk, ..., null.model = FALSE) {
  cohort <- cohort_of(v)
  sorted <- order(cohort$step, cohort$status == 0)
  Hist <- prodlim::Hist  # Score looks both up from its formula
  Surv <- survival::Surv
  found <- riskRegression::Score(
    list(model = risk[sorted]), Hist(step, status) ~ 1,
    data.frame(step = cohort$step, status = cohort$status)[sorted, ], times = attr(cohort, "last"),
    cause = 1, cens.model = "km", null.model = null.model, contrasts = FALSE, keep = "iid",
    conf.int = v$settings$level, verbose = 0, progress.bar = NULL, ...)
  c(found, list(influence = function(table, column, model = "model") {
    own <- as.data.frame(table$iid.decomp)[table$iid.decomp$model == model, ]
    replace(risk, sorted[own$riskRegression_ID], own[[column]] / length(risk))
  }))
}

scored <- function(row, value) {
  c(from("riskRegression::Score", value), list(error = row$se, bounds = c(row$lower, row$upper)))
}

# Above this, the square of the rows overflows an integer in Score, and the AUC's standard error is
# wrong without a warning.
most_rows_for_score <- 46340

scored_auc <- function(v) once(v, "Score's AUC", {
  score(v, rank(oriented_scores(v)) / length(v$truth), metrics = "auc", plots = "roc",
        breaks = NULL, se.fit = length(v$truth) <= most_rows_for_score)
})

timed$auc <- function(v) {
  if (!has_both(v)) return(NULL)
  cohort <- cohort_of(v)
  control <- !cohort$case & !is_censored(cohort)
  fewer <- min(size_of(cohort, cohort$case), size_of(cohort, control))
  reach <- function(auc) ranking_reach(v, auc, fewer)
  if (can_score(v) && nrow(cohort) <= most_rows_for_score) {
    found <- scored_auc(v)
    own <- found$AUC$score
    return(moving(scored(own, own$AUC), function() found$influence(found$AUC, "IF.AUC"),
                  reach(own$AUC)))
  }
  known <- !is_censored(cohort)
  fit <- survival::concordancefit(as.numeric(cohort$case[known]), oriented_scores(v)[known],
                                  weights = (cohort$weight * known_weights(v))[known],
                                  influence = 1)
  reading <- if (can_score(v)) from("riskRegression::Score", scored_auc(v)$AUC$score$AUC) else
    derived("survival::concordance", fit$concordance)
  moving(reading, function() {
    through_censoring(cohort, replace(numeric(length(known)), known, fit$dfbeta) / cohort$weight)
  }, reach(fit$concordance))
}

measures$timed_roc_curve <- function(v) {
  if (!has_both(v)) return(derived("riskRegression::Score", NA_real_))
  if (can_score(v)) {
    points <- scored_auc(v)$ROC$plotframe
    points <- points[order(points$risk), ]
    return(from("riskRegression::Score", cbind(c(1 - points$FPR, 1), c(points$TPR, 0))))
  }
  case <- cohort_of(v)$case
  sums <- rowsum(v$weights * known_weights(v) * cbind(!case, case), rank(oriented_scores(v)))
  below <- rbind(0, apply(prop.table(sums, 2), 2, cumsum))
  derived(product_limit(v), unname(cbind(below[, 1], 1 - below[, 2])))
}

measures$timed_other_rate <- function(v) {
  curve <- measures$timed_roc_curve(v)
  if (anyNA(points <- curve$value)) return(curve)
  point <- v$settings$operating_points[[v$point]]
  if (point$kind == "sensitivity") points <- points[rev(seq_len(nrow(points))), 2:1]
  derived(curve$source, rate_at(points[, 1], points[, 2], point$value, slack)$rate)
}

timed$gini <- function(v) {
  if (is.null(auc <- timed_reading(v, "auc"))) NULL else joined(2 * auc$value - 1, 2, auc)
}

# Of the model, or of the null model, which gives every row the observed risk.
brier_of <- function(v, model) {
  cohort <- cohort_of(v)
  reach <- function(brier) share_reach(brier, size_of(cohort, !is_censored(cohort)))
  if (can_score(v)) {
    found <- once(v, "Score's Brier",
                  score(v, v$scores, metrics = "brier", summary = "ipa", null.model = TRUE))
    own <- as.data.frame(found$Brier$score)[found$Brier$score$model == model, ]
    return(moving(c(scored(own, own$Brier), list(scaled = own$IPA)),
                  function() found$influence(found$Brier, "IF.Brier", model), reach(own$Brier)))
  }
  risk <- if (model == "model") v$scores else observed_risk(cohort)
  terms <- known_weights(v) * (cohort$case - risk)^2
  brier <- stats::weighted.mean(terms, cohort$weight)
  moving(derived(product_limit(v), brier),
         function() (through_censoring(cohort, terms) - brier) / sum(cohort$weight), reach(brier))
}

timed$brier <- function(v) if (is_followed(v)) brier_of(v, "model")

timed$scaled_brier <- function(v) {
  if (!has_both(v)) return(NULL)
  model <- timed_reading(v, "brier")
  ratio <- over(model, brier_of(v, "Null model"))
  ratio$reach <- c(0, 0)  # an unlikely row would move both scores alike
  if (can_score(v)) joined(model$scaled, -1, ratio, kind = from) else
    joined(1 - ratio$value, -1, ratio)
}

# ---- Follow-up times: the decision -----------------------------------------------------------

is_positive <- function(v) {
  if (is.null(v[["cut"]])) as.integer(predictions(v)) == 1L else is_positive_at(v, v$cut)
}

# The same rows at a further threshold, such as that of --at-threshold.
at_cut <- function(v) {
  replace(v, c("cut", "kept"), list(v$settings$operating_points[[v$point]]$value,
                                    once(v, paste("cut", v$point), new.env())))
}

# Score calls a row positive only above a cut, so it gets the decisions as risks of 0 and 1.
scored_table <- function(v) once(v, "Score's table", {
  if (can_score(v) && length(unique(is_positive(v)[!is_censored(cohort_of(v))])) == 2) {
    score(v, as.numeric(is_positive(v)), metrics = "auc", cutpoints = 0.5, se.fit = FALSE)$
      AUC$cutpoints
  }
})

# `hits` and `among` give what a row adds to the numerator and the denominator. `column` is Score's.
timed_share <- function(hits, among, column = NULL) function(v) {
  cohort <- cohort_of(v)
  if (!is_followed(v)) return(NULL)
  hits <- hits(cohort$case, is_positive(v))
  among <- among(cohort$case, is_positive(v))
  total <- size_of(cohort, known_weights(v) * among)
  if (total == 0) return(NULL)
  share <- size_of(cohort, known_weights(v) * hits) / total
  reading <- derived(product_limit(v), share)
  if (!is.null(column) && !is.null(scored_table(v)) && share > 0 && share < 1) {
    reading <- from("riskRegression::Score", column(scored_table(v)))
  }
  moving(c(reading, list(among = known_weights(v) * among)),
         function() through_censoring(cohort, known_weights(v) * (hits - share * among)) / total,
         share_reach(share, size_of(cohort, among * !is_censored(cohort))))
}

timed$sensitivity <- timed_share(function(y, p) y & p, function(y, p) y, function(s) s$TPR)
timed$fnr <- timed_share(function(y, p) y & !p, function(y, p) y, function(s) 1 - s$TPR)
timed$specificity <- timed_share(function(y, p) !y & !p, function(y, p) !y, function(s) 1 - s$FPR)
timed$fpr <- timed_share(function(y, p) !y & p, function(y, p) !y, function(s) s$FPR)
timed$ppv <- timed_share(function(y, p) y & p, function(y, p) p, function(s) s$PPV)
timed$npv <- timed_share(function(y, p) !y & !p, function(y, p) !p, function(s) s$NPV)
timed$accuracy <- timed_share(function(y, p) y == p, function(y, p) y | !y)
timed$f1 <- timed_share(function(y, p) 2 * (y & p), function(y, p) y + p)

timed$selection_rate <- function(v) {
  rate <- mean_of(v, is_positive(v))
  moving(c(derived("base::mean", rate), list(among = 1)),
         function() (is_positive(v) - rate) / sum(weights_of(v)),
         share_reach(rate, sum(weights_of(v))))
}

of_two <- function(first, second, join) function(v) {
  one <- timed_reading(v, first)
  other <- timed_reading(v, second)
  if (!is.null(one) && !is.null(other)) join(one, other)
}

timed$youden_index <- of_two("sensitivity", "specificity", function(one, other) {
  joined(one$value + other$value - 1, c(1, 1), one, other)
})
timed$balanced_accuracy <- of_two("sensitivity", "specificity", function(one, other) {
  joined((one$value + other$value) / 2, c(0.5, 0.5), one, other)
})
timed$lr_positive <- of_two("sensitivity", "fpr", over)
timed$lr_negative <- of_two("fnr", "specificity", over)

timed$net_benefit_at_threshold <- function(v) {
  cohort <- cohort_of(v)
  positive <- is_positive(v)
  threshold <- if (is.null(v[["cut"]])) threshold_of(v) else v$cut
  if (threshold < 0 || threshold >= 1 || all(is_censored(cohort))) return(NULL)
  odds <- threshold / (1 - threshold)
  reach <- c(-odds, 1) / size_of(cohort, !is_censored(cohort))
  if (!any(positive)) return(moving(derived(product_limit(v), 0), function() 0 * positive, reach))
  positives <- part_of(cohort, positive)
  if (is.na(risk <- observed_risk(positives))) return(NULL)
  benefit <- benefit_of(cohort, positive, threshold, risk)
  moving(derived(product_limit(v), benefit), function() {
    own <- risk - (1 - risk) * odds +
      (1 + odds) * sum(positives$weight) * risk_influence(positives, risk)
    (replace(0 * positive, positive, own) - benefit) / sum(cohort$weight)
  }, reach)
}
