# ---- The confusion matrix: caret -------------------------------------------------------------

caret_overall <- c(
  accuracy = "Accuracy", accuracy_lower = "AccuracyLower", accuracy_upper = "AccuracyUpper",
  kappa = "Kappa", no_information_rate = "AccuracyNull", accuracy_p_value = "AccuracyPValue",
  mcnemar_p_value = "McnemarPValue")

caret_by_class <- c(
  sensitivity = "Sensitivity", specificity = "Specificity", ppv = "Pos Pred Value",
  npv = "Neg Pred Value", precision = "Precision", recall = "Recall", f1 = "F1",
  prevalence = "Prevalence", detection_rate = "Detection Rate",
  detection_prevalence = "Detection Prevalence", balanced_accuracy = "Balanced Accuracy")

pick <- function(values, names) lapply(names, function(name) values[[name]])

# Chosen once on all rows, and shared by every subgroup.
model_threshold <- function(audit, model) {
  rule <- audit$models[[model]][["threshold"]]
  if (!is.character(rule)) return(rule)
  key <- paste("threshold", model)
  if (is.null(audit$cache[[key]])) {
    audit$cache[[key]] <- best_points(roc_curve(audit, model), rule)$threshold[1]
  }
  audit$cache[[key]]
}

predictions <- function(audit, model, group = NULL) {
  given <- audit$models[[model]]
  if (!is.null(given[["predicted"]])) return(in_group(audit, given$predicted, group))
  threshold <- model_threshold(audit, model)
  if (is.null(threshold)) {
    codes <- max.col(in_group(audit, given$proba, group), ties.method = "first")
  } else {
    score <- in_group(audit, given$score, group)
    positive <- if (audit$settings$direction == "higher") score >= threshold else score <= threshold
    codes <- 2L - positive
  }
  as_classes(codes, audit$classes)
}

# caret wants predictions in the rows.
confusion_table <- function(audit, model, group = NULL) {
  if (is.null(audit$counts)) {
    return(table(Prediction = predictions(audit, model, group),
                 Reference = in_group(audit, audit$truth, group)))
  }
  counts <- t(audit$counts)
  dimnames(counts) <- list(Prediction = audit$classes, Reference = audit$classes)
  as.table(counts)
}

table_statistics <- function(audit, model, group = NULL) {
  tab <- confusion_table(audit, model, group)
  classes <- audit$classes
  stated <- audit$settings[["prevalence"]]
  if (audit$binary) {
    result <- caret::confusionMatrix(tab, positive = classes[1], prevalence = stated[1],
                                     mode = "everything")
    by_class <- rbind(result$byClass, caret::confusionMatrix(tab, positive = classes[2])$byClass)
  } else {
    if (!is.null(stated)) names(stated) <- classes
    result <- caret::confusionMatrix(tab, prevalence = stated, mode = "everything")
    by_class <- result$byClass
  }
  rows <- sum(tab)
  correct <- sum(diag(tab))
  overall <- c(pick(result$overall, caret_overall), rows = rows, correct = correct)
  if (audit$settings$level != 0.95) {  # caret's interval is always 95%
    interval <- proportion_interval(correct, rows, audit$settings$level, "exact")
    overall[c("accuracy_lower", "accuracy_upper")] <- interval
  }
  counts <- data.frame(true_positives = as.numeric(diag(tab)), positives = unname(colSums(tab)),
                       predicted_positives = unname(rowSums(tab)))
  out <- readings(audit, model, c(overall, averages(by_class, counts)), group = group)
  if (is.null(group) || audit$settings$detailed) {
    out <- c(out, collect(events(audit), function(event) {
      values <- pick(by_class[event, ], caret_by_class)
      values <- c(values, class_intervals(audit, values, as.list(counts[event, ]), rows))
      readings(audit, model, values, classes[event], group)
    }))
  }
  if (!is.null(group)) return(out)
  shown <- audit$settings$detailed && !audit$settings$agreement
  c(out, table_cells(audit, model, result$table),
    if (shown) printout("caret::confusionMatrix", result))
}

table_cells <- function(audit, model, tab) {
  threshold <- model_threshold(audit, model)
  out <- if (!is.null(threshold)) readings(audit, model, list(threshold = threshold))
  if (!audit$settings$detailed) {
    filled <- which(tab > 0, arr.ind = TRUE)
    cells <- cbind(filled[, 2], filled[, 1], tab[filled])
    return(c(out, readings(audit, model, list(confusion_cells = cells))))
  }
  c(out, collect(seq_along(tab), function(cell) {
    readings(audit, model, list(count = tab[cell]), audit$classes[col(tab)[cell]],
             at = paste0("predicted=", audit$classes[row(tab)[cell]]))
  }))
}

class_intervals <- function(audit, estimates, counts, rows) {
  level <- audit$settings$level
  n <- within(counts, {
    negatives <- rows - positives
    predicted_negatives <- rows - predicted_positives
    false_negatives <- positives - true_positives
    false_positives <- predicted_positives - true_positives
    true_negatives <- negatives - false_positives
  })
  proportion <- function(statistic, hits, total) {
    if (is.na(estimates[[statistic]])) return(bounds(statistic, no_interval))
    bounds(statistic, proportion_interval(hits, total, level, audit$settings$interval))
  }
  positive <- likelihood_ratio(n$true_positives, n$positives, n$false_positives, n$negatives, level)
  negative <- likelihood_ratio(n$false_negatives, n$positives, n$true_negatives, n$negatives, level)
  if (is.null(audit$settings[["prevalence"]])) {
    predictive <- c(proportion("ppv", n$true_positives, n$predicted_positives),
                    proportion("npv", n$true_negatives, n$predicted_negatives))
  } else {
    prior <- stats::qlogis(estimates$prevalence)
    predictive <- c(bounds("ppv", stats::plogis(prior + log(positive$interval))),
                    bounds("npv", stats::plogis(-prior - log(rev(negative$interval)))))
  }
  c(n, predictive,
    proportion("sensitivity", n$true_positives, n$positives),
    proportion("specificity", n$true_negatives, n$negatives),
    lr_positive = positive$estimate, bounds("lr_positive", positive$interval),
    lr_negative = negative$estimate, bounds("lr_negative", negative$interval))
}

likelihood_ratio <- function(a, positives, b, negatives, level) {
  estimate <- (a / positives) / (b / negatives)
  if (a == 0 || b == 0) return(list(estimate = estimate, interval = no_interval))
  error <- sqrt(1 / a - 1 / positives + (1 / b - 1 / negatives))
  list(estimate = estimate,
       interval = exp(log(estimate) + c(-1, 1) * stats::qnorm((1 + level) / 2) * error))
}

averages <- function(by_class, counts) {
  f1 <- function(precision, recall) 2 * precision * recall / (precision + recall)
  out <- list(micro_precision = sum(counts$true_positives) / sum(counts$predicted_positives),
              micro_recall = sum(counts$true_positives) / sum(counts$positives))
  out$micro_f1 <- f1(out$micro_precision, out$micro_recall)
  for (name in c("precision", "recall", "f1")) {
    values <- by_class[, caret_by_class[[name]]]
    if (length(values) == 2) out[[paste0("negative_", name)]] <- values[[2]]
    out[[paste0("macro_", name)]] <- mean(values)
    out[[paste0("macro_", name, "_left_out")]] <- mean(values, na.rm = TRUE)
    out[[paste0("macro_", name, "_as_zero")]] <- mean(replace(values, is.na(values), 0))
    out[[paste0("weighted_", name)]] <- stats::weighted.mean(values, counts$positives)
  }
  for (variant in c("", "_left_out", "_as_zero")) {
    out[[paste0("macro_f1_of_averages", variant)]] <-
      f1(out[[paste0("macro_precision", variant)]], out[[paste0("macro_recall", variant)]])
  }
  out
}

matthews_correlation <- function(audit, model, group = NULL) {
  tab <- confusion_table(audit, model, group)
  storage.mode(tab) <- "double"
  readings(audit, model, list(mcc = yardstick::mcc(tab)$.estimate), group = group)
}
