# ---- Operating points: pROC::coords ----------------------------------------------------------

point_columns <- c("threshold", "sensitivity", "specificity", "ppv", "npv", "tp", "fn", "fp", "tn")

# A row for each tied threshold, the most sensitive first.
best_points <- function(v, rule) for_event(v, rule, if (weighted(v)) weighted_best(v, rule) else {
  pROC::coords(curve_of(v), "best", best.method = sub("-", ".", rule), best.weights = c(1, 0.5),
               ret = point_columns, transpose = FALSE)
})

point_of <- function(v) for_event(v, paste("point", v$point), {
  point <- v$settings$operating_points[[v$point]]
  if (is.null(point[["value"]])) {
    best_points(v, point$kind)[1, ]
  } else if (weighted(v)) {
    weighted_point(v, point$kind, point$value)
  } else {
    pROC::coords(curve_of(v), point$value, input = point$kind, ret = point_columns,
                 transpose = FALSE)
  }
})

from_points <- function(v, value) {
  if (weighted(v)) derived(rates_source(v), value) else from("pROC::coords", value)
}

of_points <- function(pick) of_curve(function(curve, v) from_points(v, pick(v)))

measures$youden_threshold <- of_points(function(v) best_points(v, "youden")$threshold[1])
measures$youden_ties <- of_points(function(v) nrow(best_points(v, "youden")))
measures$closest_topleft_threshold <-
  of_points(function(v) best_points(v, "closest-topleft")$threshold[1])
measures$closest_topleft_ties <- of_points(function(v) nrow(best_points(v, "closest-topleft")))

measures$point_threshold <- of_points(function(v) point_of(v)$threshold)
measures$point_sensitivity <- of_points(function(v) point_of(v)$sensitivity)
measures$point_specificity <- of_points(function(v) point_of(v)$specificity)
measures$other_rate <- of_points(function(v) {
  given <- v$settings$operating_points[[v$point]]$kind
  point_of(v)[[setdiff(c("sensitivity", "specificity"), given)]]
})

# pROC multiplies shares back into counts, which leaves rounding in the last bit.
add_measures(lapply(
  c(point_true_positives = "tp", point_false_negatives = "fn", point_false_positives = "fp",
    point_true_negatives = "tn"),
  function(column) of_points(function(v) {
    if (weighted(v)) point_of(v)[[column]] else round(point_of(v)[[column]])
  })))

predictive_value <- function(column) of_curve(function(curve, v) {
  point <- point_of(v)
  prevalence <- stated_prevalence(v)
  if (is.null(prevalence)) return(from_points(v, point[[column]]))
  shares <- switch(column,
    ppv = c(point$sensitivity * prevalence, (1 - point$specificity) * (1 - prevalence)),
    npv = c(point$specificity * (1 - prevalence), (1 - point$sensitivity) * prevalence))
  derived(from_points(v, NA)$source, shares[1] / sum(shares))
})

measures$point_ppv <- predictive_value("ppv")
measures$point_npv <- predictive_value("npv")

# Divided, not stepped: pROC tests for an exact hit, and 0.1 * 3 is not 3 / 10.
band_specificities <- (0:50) / 50

measures$roc_band <- of_points(function(v) {
  if (weighted(v)) {
    return(rate_at(rates_of(v)[, 1], rates_of(v)[, 2], band_specificities, slack)$rate)
  }
  pROC::coords(curve_of(v), band_specificities, input = "specificity", ret = "sensitivity",
               transpose = FALSE)$sensitivity
})
