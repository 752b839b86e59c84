# ---- Several labels a row: all labels together -----------------------------------------------
#
# A "grid" is one model on some rows:
#   views     one for each label that has a row there
#   cells     matrices tp, fn, fp and tn, with a line for each row of the audit and a column a view
#   averaged  for each view, whether averages cover it; weights, one for each row of the audit
# label_measures[[name]](grid) gives a reading, with these beside it for its interval:
#   each      a function that gives its derivative by each row's weight (`rows`), and by that of
#             each result that could occur (`possible`)
#   covered   of an average over the labels, their names; ratio, if it is one of two totals

label_rows <- function(v) v$own(seq_along(v$audit$truth))

label_grid <- function(audit, task) once(list(kept = task$kept), paste(
    "grid", task$model, task$group, task$versus_model, task$variant), {
  views <- lapply(seq_along(audit$labels), function(k) view_of(audit, replace(task, "target", k)))
  names(views) <- seq_along(views)
  views <- Filter(Negate(is_empty), views)
  size <- length(audit$truth)
  kind <- function(true, called) matrix(nrow = size, vapply(views, function(v) {
    is_called <- as.integer(predictions(v)) == 1L
    replace(numeric(size), label_rows(v), is_event(v) == true & is_called == called)
  }, numeric(size)))
  cells <- list(tp = kind(TRUE, TRUE), fn = kind(TRUE, FALSE), fp = kind(FALSE, TRUE),
                tn = kind(FALSE, FALSE))
  list(audit = audit, views = views, cells = cells, member = rowSums(Reduce(`+`, cells)) > 0,
       averaged = as.logical(audit$settings$averaged_labels)[as.integer(names(views))],
       kept = new.env(),
       weights = if (is.null(audit$weights)) rep(1, size) else audit$weights)
})

# `rows` may repeat.
drawn_grid <- function(grid, rows) {
  grid$drawn <- rows
  grid$weights <- grid$weights * tabulate(rows, length(grid$weights))
  replace(grid, "kept", list(new.env()))
}

label_counts <- function(grid) once(grid, "counts", {
  lapply(grid$cells, function(cells) as.numeric(crossprod(cells, grid$weights)))
})

# Each takes counts of any shape. F1 is 0, not undefined, where nothing true is found.
label_ratios <- list(
  precision = function(n) list(over = n$tp, under = n$tp + n$fp),
  recall = function(n) list(over = n$tp, under = n$tp + n$fn),
  f1 = function(n) list(over = 2 * n$tp, under = 2 * n$tp + n$fp + n$fn),
  wrong = function(n) list(over = n$fp + n$fn, under = n$tp + n$fn + n$fp + n$tn))

one_of_each_kind <- list(tp = c(1, 0, 0, 0), fn = c(0, 1, 0, 0), fp = c(0, 0, 1, 0),
                         tn = c(0, 0, 0, 1))

# caret's value for one table of counts. It has no F1 without a true positive.
ratio_by_caret <- function(n, name, grid) {
  sums <- label_ratios[[name]](n)
  if (!is.null(grid$drawn) || sums$over == 0) return(derived("base::table", sums$over / sums$under))
  counts <- matrix(c(n$tp, n$fn, n$fp, n$tn), 2, dimnames = rep(list(c("present", "absent")), 2))
  shares <- prop.table(as.table(counts))
  found <- once(grid, paste(n, collapse = " "), caret::confusionMatrix(shares, mode = "everything"))
  if (name == "wrong") return(derived("caret::confusionMatrix", 1 - found$overall[["Accuracy"]]))
  from_caret(found$byClass[[c(precision = "Precision", recall = "Recall", f1 = "F1")[[name]]]])
}

# `possible` is for one more result; each row's own derivative follows from the two totals.
ratio_of_rows <- function(reading, grid, over, under, possible) {
  total <- sum(under * grid$weights)
  c(reading, list(ratio = list(over, under), each = function() {
    list(rows = (over - reading$value * under) / total,
         possible = (possible$over - reading$value * possible$under) / total)
  }))
}

pooled_labels <- function(name, every_label = FALSE) function(grid) {
  counted <- grid$averaged | every_label
  by_row <- label_ratios[[name]](lapply(grid$cells, function(cells) as.numeric(cells %*% counted)))
  reading <- ratio_by_caret(lapply(label_counts(grid), function(n) sum(n[counted])), name, grid)
  ratio_of_rows(reading, grid, by_row$over, by_row$under, label_ratios[[name]](one_of_each_kind))
}

mean_over_rows <- function(grid, values, among) {
  values[!among] <- 0
  value <- sum(values * grid$weights) / sum(among * grid$weights)
  ratio_of_rows(derived("base::rowSums", value), grid, values, among, list(over = 0:1, under = 1))
}

over_rows <- function(name, as_zero) function(grid) {
  sums <- label_ratios[[name]](lapply(grid$cells, function(x) as.numeric(x %*% grid$averaged)))
  among <- if (as_zero) grid$member else sums$under > 0
  mean_over_rows(grid, sums$over / pmax(sums$under, 1), among)
}

over_labels <- function(name, weighted, as_zero) function(grid) {
  n <- label_counts(grid)
  under <- label_ratios[[name]](n)$under
  covered <- which(grid$averaged & (as_zero | (n$tp + n$fn > 0 & under > 0)))
  values <- vapply(covered, function(k) {
    if (under[k] > 0) ratio_by_caret(lapply(n, `[`, k), name, grid)$value else 0
  }, 0)
  shares <- if (weighted) (n$tp + n$fn)[covered] else rep(1, length(covered))
  value <- stats::weighted.mean(values, shares)
  moved <- function(at, cells) {
    own <- label_ratios[[name]](cells)
    total <- under[covered[at]]
    within <- if (total > 0) (own$over - values[at] * own$under) / total else 0
    (shares[at] * within + weighted * (values[at] - value) * (cells$tp + cells$fn)) / sum(shares)
  }
  each <- function() list(
    rows = Reduce(function(total, at) {
      total + moved(at, lapply(grid$cells, function(cells) cells[, covered[at]]))
    }, seq_along(covered), 0),
    possible = unlist(lapply(seq_along(covered), moved, one_of_each_kind)))
  c(derived("caret::confusionMatrix", value),
    list(each = each, covered = names(grid$views)[covered]))
}

label_curve_views <- function(grid) lapply(grid$views[grid$averaged], function(v) {
  v$positions <- label_rows(v)
  if (is.null(grid$drawn)) return(v)
  rows <- grid$drawn[grid$drawn %in% v$positions]
  c(new_view(v$audit, v$model, rows, resampled = TRUE), list(positions = rows))
})

# Every pair of a row and a label, as a case of its own.
stacked_labels <- function(grid) {
  views <- label_curve_views(grid)
  if (!length(views)) return(list())
  stacked <- function(part) unlist(lapply(views, part), use.names = FALSE)
  first <- views[[1]]
  models <- replace(first$audit$models, first$model, list(list(score = stacked(event_scores))))
  audit <- new_audit(first$classes, as_classes(2L - stacked(is_event), first$classes), models,
                     grid$audit$settings, weights = stacked(function(v) v$weights))
  list(c(new_view(audit, first$model, resampled = TRUE),
         list(positions = stacked(function(v) v$positions))))
}

over_curves <- function(measure, views_of, is_average = TRUE) function(grid) {
  views <- views_of(grid)
  readings <- lapply(views, reading_of, measure)
  defined <- !vapply(readings, function(reading) is.na(reading$value), NA)
  if (!any(defined)) return(derived("pROC::roc", NA_real_))
  readings <- readings[defined]
  each <- function() {
    rows <- numeric(length(grid$weights))
    possible <- NULL
    for (v in views[defined]) {
      own <- influences[[measure]](v)
      rows <- rows + sums_by(own$each(), v$positions, length(rows))
      possible <- range(possible, own$possible)
    }
    list(rows = rows / sum(defined), possible = possible / sum(defined))
  }
  kind <- if (is_average) derived else from
  c(kind(readings[[1]]$source, mean(vapply(readings, `[[`, 0, "value"))),
    list(each = each, covered = names(readings), of_curves = TRUE))
}

label_measures <- list(
  hamming_loss = pooled_labels("wrong", every_label = TRUE),
  exact_match = function(grid) {
    mean_over_rows(grid, as.numeric(rowSums(grid$cells$fp + grid$cells$fn) == 0), grid$member)
  },
  macro_auc = over_curves("auc", label_curve_views),
  micro_auc = over_curves("auc", stacked_labels, is_average = FALSE),
  macro_average_precision = over_curves("average_precision", label_curve_views))

invisible(lapply(c("precision", "recall", "f1"), function(name) {
  label_measures[[paste0("micro_", name)]] <<- pooled_labels(name)
  ids <- paste0(c("macro_", "weighted_", "samples_"), name, rep(c("", "_as_zero"), each = 3))
  label_measures[ids] <<-
    list(over_labels(name, FALSE, FALSE), over_labels(name, TRUE, FALSE), over_rows(name, FALSE),
         over_labels(name, FALSE, TRUE), over_labels(name, TRUE, TRUE), over_rows(name, TRUE))
}))

# ---- Their intervals and comparisons. The unit is the whole row, or its cluster ---------------

measure_of_labels <- function(audit, task) {
  grid <- label_grid(audit, task)
  if (!length(grid$views)) return(derived("base::table", NA_real_))
  once(grid, task$measure, label_measures[[task$measure]](grid))
}

reading_alone <- function(found) {
  c(list(value = if (is.na(found$value)) NA_real_ else found$value), found[c("evidence", "source")])
}

# NULL where the measure is undefined.
estimate_of_labels <- function(audit, task) {
  found <- measure_of_labels(audit, task)
  if (is.na(found$value)) return(NULL)
  grid <- label_grid(audit, task)
  v <- new_view(audit, task$model, which(grid$member))
  moves <- found$each()
  form <- if (!is.null(found$ratio)) do.call(ratio_form, c(list(v), lapply(found$ratio, v$own)))
  estimate <- linearised(v, list(value = found$value, each = function() v$own(moves$rows),
                                 counted = is.null(found$of_curves), form = form))
  usual_weight <- sum(weights_of(v)^2) / sum(weights_of(v))
  replace(estimate, "one_more", list(range(estimate$one_more, moves$possible * usual_weight)))
}

tasks_of_sides <- function(task) {
  sides <- if (task$versus_model) c("model", "versus_model") else c("group", "versus_group")
  list(first = task, second = replace(task, sides, task[rev(sides)]))
}

cover_alike <- function(sides) identical(sides$first$covered, sides$second$covered)

modifiers$value_of_labels <- function(audit, task) {
  list(value = reading_alone(measure_of_labels(audit, task)))
}

modifiers$coverage_of_labels <- function(audit, task) {
  found <- measure_of_labels(audit, task)
  list(value = derived("base::length", if (is.na(found$value)) NA_real_ else length(found$covered)))
}

# A label's value is biased by up to this over its number of positives. Averaging does not cure it.
label_bias <- c(macro_precision = -0.2, macro_f1 = -0.2, weighted_precision = 0.2,
                weighted_f1 = 0.2, macro_average_precision = 0.5)

# Where errors are few it also holds the logit interval; and itself less a bias that matters.
modifiers$interval_of_labels <- function(audit, task) {
  estimate <- estimate_of_labels(audit, task)
  answer <- guarded(estimate, audit$settings$level)
  if (is.null(estimate)) return(answer)
  value <- estimate$value
  if (isTRUE(value * (1 - value) > 1e-6 && value * (1 - value) < sqrt(25.5 * estimate$variance))) {
    margin <- t_quantile(audit$settings$level, estimate$degrees) * sqrt(estimate$variance)
    on_logit <- stats::qlogis(value) + c(-1, 1) * margin / (value * (1 - value))
    answer <- holding(answer, stats::plogis(on_logit))
  }
  if (!task$measure %in% names(label_bias)) return(answer)
  covered <- label_grid(audit, task)$views[measure_of_labels(audit, task)$covered]
  positives <- vapply(covered, function(v) sum(is_event(v)), 0)
  usual <- if (startsWith(task$measure, "weighted")) 1 / mean(positives) else mean(1 / positives)
  bias <- label_bias[[task$measure]] * usual
  if (!isTRUE(abs(bias) > 0.1 * sqrt(estimate$variance))) return(answer)
  holding(answer, within_limits(estimate, c(answer$lower$value, answer$upper$value) - bias))
}

modifiers$difference_of_labels <- function(audit, task) {
  sides <- lapply(tasks_of_sides(task), measure_of_labels, audit = audit)
  gap <- sides$first$value - sides$second$value
  if (is.na(gap)) return(undefined(sides$first$source))
  c(lapply(sides, reading_alone),
    list(value = derived(sides$first$source, if (cover_alike(sides)) gap else NA_real_)))
}

modifiers$contrast_of_labels <- function(audit, task) {
  sides <- lapply(tasks_of_sides(task), estimate_of_labels, audit = audit)
  alike <- cover_alike(lapply(tasks_of_sides(task), measure_of_labels, audit = audit))
  if (!alike || !all(lengths(sides))) return(undefined("stats::qt"))
  tested(gap_between(sides[[1]], sides[[2]], task$versus_model > 0), audit$settings$level)
}

modifiers$folds_of_labels <- function(audit, task) {
  values <- vapply(audit$settings$folds, function(fold) {
    reading_alone(measure_of_labels(audit, replace(task, "group", fold)))$value
  }, 0)
  lapply(list(value = mean(values), spread = stats::sd(values)), derived, source = "base::mean")
}

# One run of boot serves all the tasks of a batch.
modifiers$bootstrap_of_labels <- function(audit, task) {
  grid <- label_grid(audit, task)
  rows <- which(grid$member)
  units <- if (is.null(audit$clusters)) rows else unname(split(rows, audit$clusters[rows]))
  defined <- !is.na(measure_of_labels(audit, task)$value)
  if (length(units) < 2 || !defined) return(undefined("boot::boot"))
  statistic <- function(all, drawn) {
    kept <- list(kept = new.env())
    vapply(task$together, function(one) {
      own <- label_grid(audit, c(one, task["kept"]))
      again <- once(kept, paste("variant", one$variant), drawn_grid(own, unlist(units[drawn])))
      as.numeric(label_measures[[one$measure]](again)$value)
    }, 0)
  }
  values <- once(task, "boot", seeded(audit, suppressWarnings(boot::boot(
    seq_along(units), statistic, audit$settings$bootstrap, simple = TRUE, parallel = "no"
  ))))$t[, task$position]
  tail <- (1 - audit$settings$level) / 2
  if (sum(is.na(values)) > round(length(values) * tail, 9) || sum(!is.na(values)) < 2) {
    return(undefined("boot::boot"))
  }
  ends(derived, "boot::boot", stats::quantile(values, c(tail, 1 - tail), na.rm = TRUE, type = 7))
}
