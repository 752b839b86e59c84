# ---- Operating points: pROC::coords ----------------------------------------------------------

point_columns <- c(
  threshold = "threshold", sensitivity = "sensitivity", specificity = "specificity", ppv = "ppv",
  npv = "npv", true_positives = "tp", false_negatives = "fn", false_positives = "fp",
  true_negatives = "tn")

# A row for each tied threshold, the most sensitive first.
best_points <- function(curve, rule, columns = "threshold") {
  pROC::coords(curve, "best", best.method = sub("-", ".", rule), best.weights = c(1, 0.5),
               ret = unname(columns), transpose = FALSE)
}

point_values <- function(found) {
  values <- pick(found[1, ], point_columns)
  # pROC multiplies shares back into counts, which leaves rounding in the last bit.
  counts <- c("true_positives", "false_negatives", "false_positives", "true_negatives")
  values[counts] <- lapply(values[counts], round)
  values
}

by_bayes_rule <- function(point, prevalence) {
  positive <- c(point$sensitivity * prevalence, (1 - point$specificity) * (1 - prevalence))
  negative <- c(point$specificity * (1 - prevalence), (1 - point$sensitivity) * prevalence)
  list(positive[1] / sum(positive), negative[1] / sum(negative))
}

operating_points <- function(audit, model) {
  collect(events(audit), function(event) {
    curve <- roc_curve(audit, model, event)
    collect(audit$settings$operating_points, function(point) {
      rule <- is.null(point[["value"]])
      best <- undefined(paste0(sub("-", "_", point$by), c("_threshold", "_ties")))
      if (is.null(curve)) {
        values <- undefined(names(point_columns))
      } else if (rule) {
        tied <- best_points(curve, point$by, point_columns)
        best[] <- list(tied$threshold[1], nrow(tied))
        values <- point_values(tied)
      } else {
        values <- point_values(pROC::coords(curve, point$value, input = point$by,
                                            ret = unname(point_columns), transpose = FALSE))
      }
      stated <- audit$settings[["prevalence"]][event]
      if (!is.null(stated)) values[c("ppv", "npv")] <- by_bayes_rule(values, stated)
      c(if (rule) readings(audit, model, best, curve_class(audit, event)),
        readings(audit, model, values, audit$classes[event], at = point$name))
    })
  })
}
