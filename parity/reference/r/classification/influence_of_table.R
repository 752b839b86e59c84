# ---- The measures of a table as formulas, for their variances --------------------------------
#
# A formula takes `n`: the vectors tp, fn, fp and tn, with an entry for each class. Given complex
# numbers it yields its derivative, and given symbols the call that survey differentiates.

f_score <- function(beta) function(n) {
  precision <- of_one_class$precision(n)
  recall <- of_one_class$sensitivity(n)
  (1 + beta^2) * precision * recall / (beta^2 * precision + recall)
}

all_rows <- function(n) n$tp + n$fn + n$fp + n$tn

of_one_class <- list(
  sensitivity = function(n) n$tp / (n$tp + n$fn),
  specificity = function(n) n$tn / (n$tn + n$fp),
  precision = function(n) n$tp / (n$tp + n$fp),
  npv = function(n) n$tn / (n$tn + n$fn),
  f1 = f_score(1), f2 = f_score(2), f_half = f_score(0.5),
  event_rate = function(n) (n$tp + n$fn) / all_rows(n),
  detection_rate = function(n) n$tp / all_rows(n),
  selection_rate = function(n) (n$tp + n$fp) / all_rows(n),
  youden_index = function(n) n$tp / (n$tp + n$fn) + n$tn / (n$tn + n$fp) - 1,
  balanced_accuracy = function(n) (n$tp / (n$tp + n$fn) + n$tn / (n$tn + n$fp)) / 2,
  lr_positive = function(n) n$tp / (n$tp + n$fn) / (n$fp / (n$tn + n$fp)),
  lr_negative = function(n) n$fn / (n$tp + n$fn) / (n$tn / (n$tn + n$fp)))

same_share <- c(recall = "sensitivity", ppv = "precision", prevalence = "event_rate",
                detection_prevalence = "selection_rate")

usual_name <- function(measure) {
  if (measure %in% names(same_share)) same_share[[measure]] else measure
}

rate_formula <- function(v, measure) {
  prevalence <- stated_prevalence(v)
  if (is.null(prevalence) || !measure %in% c("ppv", "npv")) {
    return(of_one_class[[usual_name(measure)]])
  }
  function(n) {
    ill <- prevalence / (n$tp + n$fn)
    well <- (1 - prevalence) / (n$tn + n$fp)
    of_one_class[[usual_name(measure)]](list(tp = n$tp * ill, fn = n$fn * ill, fp = n$fp * well,
                                             tn = n$tn * well))
  }
}

of_all_classes <- list(
  accuracy = function(n) sum(n$tp) / sum(n$tp + n$fn),
  mcc = function(n) {
    true <- n$tp + n$fn
    called <- n$tp + n$fp
    (sum(n$tp) * sum(true) - sum(true * called)) /
      sqrt(sum(true * (n$tn + n$fp)) * sum(called * (n$tn + n$fn)))
  })

of_averages <- c(macro_f1_of_averages = "macro", macro_f1_of_averages_left_out = "left_out",
                 macro_f1_of_averages_as_zero = "as_zero")

is_of_table <- function(measure) {
  usual_name(measure) %in%
    c(names(of_one_class), names(of_all_classes), names(of_averages), "no_information_rate")
}

class_counts <- function(v) once(v, "counts of the classes", {
  each <- lapply(seq_along(v$classes), function(k) counts_of(of_class(v, k)))
  lapply(c(tp = "true_positives", fn = "false_negatives", fp = "false_positives",
           tn = "true_negatives"), function(name) vapply(each, `[[`, 0, name))
})

table_formula <- function(v, measure, average) {
  counts <- class_counts(v)
  some <- function(n, classes) lapply(n, `[`, classes)
  if (measure %in% names(of_all_classes)) return(of_all_classes[[measure]])
  if (measure %in% names(of_averages)) {
    parts <- lapply(c("precision", "recall"), table_formula, v = v,
                    average = of_averages[[measure]])
    return(function(n) harmonic_mean(parts[[1]](n), parts[[2]](n)))
  }
  sizes <- counts$tp + counts$fn
  if (measure == "no_information_rate") {
    largest <- which(sizes / sum(sizes) >= max(sizes) / sum(sizes) - 1e-9)[1]
    return(function(n) of_one_class$event_rate(some(n, largest)))
  }
  of <- rate_formula(v, measure)
  if (average %in% c("", "negative")) {
    return(function(n) of(some(n, if (nzchar(average)) 2L else v$event)))
  }
  covered <- averaged_classes(v)
  if (average == "micro") return(function(n) of(lapply(some(n, covered), sum)))
  defined <- covered & !is.na(of(counts))
  used <- switch(average, macro = covered, weighted = covered & sizes > 0, defined)
  function(n) {
    n <- some(n, used)
    if (average == "weighted") return(sum(of(n) * (n$tp + n$fn)) / sum(n$tp + n$fn))
    sum(of(n)) / sum(if (average == "as_zero") covered else used)
  }
}

# Arithmetic on a list of calls builds calls.
symbolic <- function(calls) structure(as.list(calls), class = "symbolic")
registerS3method("[", "symbolic", function(x, i) symbolic(unclass(x)[i]))
Ops.symbolic <- function(e1, e2) {
  operator <- .Generic
  symbolic(Map(function(a, b) call(operator, a, b), unclass(e1), unclass(e2)))
}
Math.symbolic <- function(x, ...) symbolic(list(call(.Generic, x[[1]])))
Summary.symbolic <- function(x, ...) {
  symbolic(list(Reduce(function(a, b) call("+", a, b), unclass(x), 0)))
}
for (group in c("Ops", "Math", "Summary")) {
  registerS3method(group, "symbolic", get(paste0(group, ".symbolic")))
}

most_classes_for_survey <- 10

# For survey: the formula in each cluster's counts of every class.
table_form <- function(v, formula) if (length(v$classes) <= most_classes_for_survey) function(prefix) {
  counted <- list(tp = c(TRUE, TRUE), fn = c(TRUE, FALSE), fp = c(FALSE, TRUE),
                  tn = c(FALSE, FALSE))  # whether a row is of the class, and is called so
  classes <- seq_along(v$classes)
  columns <- once(v, "counts of the clusters", do.call(c, lapply(unname(counted), function(is) {
    lapply(classes, function(k) {
      cells_by_cluster(v, outer((classes == k) == is[1], (classes == k) == is[2]))
    })
  })))
  kinds <- rep(names(counted), each = length(v$classes))
  names(columns) <- paste(prefix, kinds, seq_along(v$classes), sep = "_")
  symbols <- lapply(split(lapply(names(columns), as.name), kinds), symbolic)
  list(call = formula(symbols)[[1]], columns = columns)
}

# `cells` holds the derivative by each cell's count, with truth in its rows.
influence_of_cells <- function(v, value, cells, limits, form) {
  list(value = value, possible = cells, counts = t(table_of(v)), counted = TRUE, limits = limits,
       each = function() cells[cell_of(v)], summed = function() cells_by_cluster(v, cells),
       form = form)
}

# Each cluster's sum of what the cells of its rows hold.
cells_by_cluster <- function(v, cells) {
  if (is.null(v$audit$clusters)) return(by_cluster(v, cells[cell_of(v)]))
  kinds <- once(v, "cells of the clusters", clusters_by_kind(v, cell_of(v), length(cells)))
  as.numeric(kinds %*% as.numeric(cells))
}

# The derivative of a formula by each count, exact to the last digit through an imaginary step.
derivatives <- function(formula, n) {
  sapply(names(n), simplify = FALSE, function(name) vapply(seq_along(n[[name]]), function(k) {
    n[[name]][k] <- n[[name]][k] + 1e-30i
    Im(formula(n)) / 1e-30
  }, 0))
}

influence_on_table <- function(v, measure, average) {
  formula <- table_formula(v, measure, average)
  value <- formula(class_counts(v))
  if (!is.finite(value)) return(NULL)
  by <- derivatives(formula, class_counts(v))
  # A row is a true negative of every class but its own and the one that it is called.
  cells <- outer(by$fn - by$tn, by$fp - by$tn, "+")
  diag(cells) <- by$tp - by$tn
  limits <- switch(measure, mcc = , youden_index = c(-1, 1),
                   lr_positive = , lr_negative = c(0, Inf),
                   c(0, 1))
  influence_of_cells(v, value, cells + sum(by$tn), limits, table_form(v, formula))
}
