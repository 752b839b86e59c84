# ---- The confusion matrix: caret and yardstick -----------------------------------------------

# Each row's place in a matrix with truth in its rows.
cell_of <- function(v) once(v, "cells", {
  as.integer(v$truth) + length(v$classes) * (as.integer(predictions(v)) - 1L)
})

# caret wants predictions in the rows.
table_of <- function(v) once(v, "table", {
  if (weighted(v)) {
    as.table(tapply(v$weights, list(Prediction = predictions(v), Reference = v$truth), sum,
                    default = 0))
  } else if (is.null(v$audit$counts)) {
    table(Prediction = predictions(v), Reference = v$truth)
  } else {
    as.table(structure(t(v$audit$counts),
                       dimnames = list(Prediction = v$classes, Reference = v$classes)))
  }
})

# Sums of weights go to caret as shares, or it might test them as if they were counts.
for_caret <- function(v) {
  if (weighted(v) && length(v$truth)) prop.table(table_of(v)) else table_of(v)
}

caret_of <- function(v) once(v, "caret", {
  stated <- v$settings[["prevalence"]]
  if (v$audit$binary) {
    caret::confusionMatrix(for_caret(v), positive = v$classes[1], prevalence = stated[1],
                           mode = "everything")
  } else {
    if (!is.null(stated)) names(stated) <- v$classes
    caret::confusionMatrix(for_caret(v), prevalence = stated, mode = "everything")
  }
})

from_caret <- function(value, ...) from("caret::confusionMatrix", value, ...)

caret_overall <- function(name) function(v) {
  from_caret(caret_of(v)$overall[[name]], function() caret_of(by_rows(v)))
}

caret_by_class <- function(name) function(v) {
  if (!v$audit$binary) return(from_caret(caret_of(v)$byClass[v$event, name]))
  result <- if (v$event == 1) caret_of(v) else {
    once(v, "caret, other class", caret::confusionMatrix(for_caret(v), positive = v$classes[2]))
  }
  from_caret(result$byClass[[name]])
}

add_measures(lapply(FUN = caret_overall, c(
  accuracy = "Accuracy", kappa = "Kappa", accuracy_p_value = "AccuracyPValue",
  mcnemar_p_value = "McnemarPValue")))

add_measures(lapply(FUN = caret_by_class, c(
  sensitivity = "Sensitivity", specificity = "Specificity",
  precision = "Precision", recall = "Recall", f1 = "F1",
  prevalence = "Prevalence", detection_rate = "Detection Rate",
  detection_prevalence = "Detection Prevalence", selection_rate = "Detection Prevalence",
  balanced_accuracy = "Balanced Accuracy")))

# caret goes through Bayes' rule. So it has no predictive value unless both classes occur, and keeps
# few digits if errors of one kind are very rare.
add_measures(Map(function(measure, name) function(v) {
  found <- caret_by_class(name)(v)
  n <- lapply(class_counts(v), `[`, v$event)
  counted <- of_one_class[[usual_name(measure)]](n)
  errors <- if (measure == "ppv") n$fp / (n$fp + n$tn) else n$fn / (n$fn + n$tp)
  if ((is.na(found$value) || (errors > 0 && errors < 1e-3)) &&
        is.null(stated_prevalence(v)) && !is.na(counted)) {
    derived("base::table", counted)
  } else found
}, c(ppv = "ppv", npv = "npv"), c("Pos Pred Value", "Neg Pred Value")))

# Whether the true class is among the first k. Tied classes stand in the order of the classes.
is_in_top <- function(v, k) once(v, "rank of the truth", {
  truth <- as.integer(v$truth)
  own <- v$scores[cbind(seq_along(truth), truth)]
  rowSums(v$scores > own | (v$scores == own & col(v$scores) < truth))
}) < k

top_k <- c(top_2_accuracy = 2, top_3_accuracy = 3, top_5_accuracy = 5)

add_measures(lapply(top_k, function(k) function(v) {
  derived("base::mean", mean_of(v, is_in_top(v, k)))
}))

measures$no_information_rate <- function(v) {
  if (weighted(v)) return(derived("base::table", max(colSums(prop.table(table_of(v))))))
  from_caret(caret_of(v)$overall[["AccuracyNull"]])
}

# yardstick warns of what is undefined, which the reading says by itself.
yardstick_on <- function(v, metric, ..., tab = table_of(v)) {
  storage.mode(tab) <- "double"
  result <- suppressWarnings(getExportedValue("yardstick", metric)(tab, ...))
  from(paste0("yardstick::", metric), result$.estimate)
}

# With a constant margin and sums of weights, yardstick can divide rounding by rounding.
measures$mcc <- function(v) {
  found <- yardstick_on(v, "mcc")
  constant <- min(sum(rowSums(table_of(v)) > 0), sum(colSums(table_of(v)) > 0)) < 2
  if (constant && !is.na(found$value)) withheld(found$source, found$value) else found
}

# The table of one class against the rest.
two_by_two <- function(v) {
  n <- counts_of(v)
  as.table(matrix(c(n$true_positives, n$false_negatives, n$false_positives, n$true_negatives), 2))
}

f_beta <- function(beta) function(v) {
  from("caret::F_meas", caret::F_meas(two_by_two(v), relevant = "A", beta = beta))
}

measures$youden_index <- function(v) {
  if (!v$resampled) return(yardstick_on(v, "j_index", tab = two_by_two(v)))
  derived("caret::confusionMatrix", value_of(v, "sensitivity") + value_of(v, "specificity") - 1)
}
measures$f2 <- f_beta(2)
measures$f_half <- f_beta(0.5)

counts_of <- function(v) once(v, paste("counts", v$event), {
  tab <- table_of(v)
  k <- v$event
  n <- lapply(FUN = function(cells) sum(as.numeric(cells)), list(
    true_positives = tab[k, k], false_negatives = tab[-k, k], false_positives = tab[k, -k],
    positives = tab[, k], predicted_positives = tab[k, ]))
  n$negatives <- sum(once(v, "truths", colSums(tab))[-k])
  n$predicted_negatives <- sum(once(v, "calls", rowSums(tab))[-k])
  c(n, true_negatives = sum((v$kept$truths - tab[k, ])[-k]))
})

from_table <- function(pick) function(v) derived("base::table", pick(v))

add_measures(sapply(
  c("true_positives", "false_negatives", "false_positives", "true_negatives", "positives",
    "negatives", "predicted_positives", "predicted_negatives"),
  function(name) from_table(function(v) counts_of(v)[[name]])))

measures$rows <- from_table(function(v) if (weighted(v)) length(v$truth) else sum(table_of(v)))
measures$total_weight <- from_table(function(v) sum(table_of(v)))
measures$correct <- from_table(function(v) sum(diag(table_of(v))))
measures$equivocal <- from_table(function(v) total_of(v, is_equivocal(v)))
measures$equivocal_rate <- from_table(function(v) mean_of(v, is_equivocal(v)))
measures$event_rate <- from_table(function(v) mean_of(v, is_event(v)))

measures$count <- function(v) {
  unclear <- is_equivocal(v)
  if (!any(unclear) && v$point <= length(v$classes)) {
    return(if (weighted(v)) derived("base::table", table_of(v)[v$point, v$event]) else {
      from_caret(caret_of(v)$table[v$point, v$event])
    })
  }
  called <- ifelse(unclear, 3L, as.integer(predictions(v)))
  derived("base::table", total_of(v, is_event(v) & called == v$point))
}

measures$confusion_cells <- function(v) {
  tab <- if (weighted(v)) table_of(v) else caret_of(v)$table
  filled <- which(tab > 0, arr.ind = TRUE)
  cells <- cbind(filled[, 2], filled[, 1], tab[filled])
  if (weighted(v)) derived("base::table", cells) else from_caret(cells)
}

measures$threshold <- function(v) {
  chosen <- is.character(v$audit$models[[v$model]]$threshold)
  if (chosen) from_points(v, threshold_of(v)) else derived("the settings", threshold_of(v))
}

# Some functions subtract a rate from 1, which on many rows keeps too few digits. In resamples
# they would take too long.
is_small <- function(v) !v$resampled && sum(table_of(by_rows(v))) <= 2000

# pROC has them from 1.19.
likelihood_ratio <- function(column, of_positives, of_negatives) function(v) {
  n <- counts_of(v)
  offered <- once(v$audit, "pROC 1.19", utils::packageVersion("pROC") >= "1.19")
  if (offered && is_small(v) && !weighted(v) && n$positives > 0 && n$negatives > 0) {
    return(from("pROC::coords", pROC::coords(label_curve(v), 0.5, ret = column)[[1]]))
  }
  derived("base::table", (n[[of_positives]] / n$positives) / (n[[of_negatives]] / n$negatives))
}

measures$lr_positive <- likelihood_ratio("lr_pos", "true_positives", "false_positives")
measures$lr_negative <- likelihood_ratio("lr_neg", "false_negatives", "true_negatives")
