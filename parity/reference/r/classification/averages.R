# ---- Averages over the classes ---------------------------------------------------------------

yardstick_metrics <- c(precision = "precision", recall = "recall", f1 = "f_meas")
yardstick_averages <- c(macro = "macro", left_out = "macro", as_zero = "macro", micro = "micro",
                        weighted = "macro_weighted")

averaged_classes <- function(v) !v$classes %in% v$settings[["background"]]

# yardstick has rules of its own for an undefined class, so it is asked only if there is none.
averaged <- function(v, measure, average) {
  if (average == "negative") return(reading_of(of_class(v, 2L), measure))
  each <- once(v, paste("by class", measure),
               lapply(seq_along(v$classes), function(k) reading_of(of_class(v, k), measure)))
  values <- vapply(each, function(reading) as.numeric(reading$value), 0)
  covered <- averaged_classes(v)
  if (measure %in% names(yardstick_metrics) && !anyNA(values) && all(covered) && !v$resampled) {
    estimator <- yardstick_averages[[average]]
    return(once(v, paste(estimator, measure),
                yardstick_on(v, yardstick_metrics[[measure]], estimator = estimator)))
  }
  values <- values[covered]
  derived(each[[1]]$source, switch(average,
    macro = mean(values),
    left_out = mean(values, na.rm = TRUE),
    as_zero = mean(replace(values, is.na(values), 0)),
    weighted = stats::weighted.mean(values, colSums(table_of(v))[covered]),
    micro = table_formula(v, measure, average)(class_counts(v))))
}

harmonic_mean <- function(precision, recall) 2 * precision * recall / (precision + recall)

f1_of_averages <- function(average) function(v) {
  precision <- reading_of(v, "precision", average)
  derived(precision$source, harmonic_mean(precision$value, value_of(v, "recall", average)))
}

measures$macro_f1_of_averages <- f1_of_averages("macro")
measures$macro_f1_of_averages_left_out <- f1_of_averages("left_out")
measures$macro_f1_of_averages_as_zero <- f1_of_averages("as_zero")
