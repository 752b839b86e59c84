# ---- The rows --------------------------------------------------------------------------------
#
# An audit is a list:
#   truth     a factor; of two levels, the first is the positive class
#   counts    or a bare table, truth in rows
#   models    each with a name and some of: predicted (a factor, whose third level of two
#             classes is an equivocal result), score, proba (a column for
#             each class), threshold (a number, "youden" or "closest-topleft"), decides (FALSE if it
#             has no labels), present (the rows that it has, if it lacks some), horizon
#   times     each row's follow-up; the truth's levels are then event, censored and competing
#   labels    where a row can have several: for each, its own classes, truth and models
#   groups    each with a name and its rows
#   clusters  each row's cluster, counted from 1; weights, its sampling weight
#   settings  level, seed and so on; and by_model, each model's direction and operating points
# Packages are named at every call, since yardstick masks several of caret's functions.

new_audit <- function(classes, truth, models, settings, counts = NULL, groups = list(),
                      clusters = NULL, weights = NULL, times = NULL, labels = list()) {
  list(classes = classes, truth = truth, counts = counts, models = models, groups = groups,
       clusters = clusters, weights = weights, designed = !is.null(clusters) || !is.null(weights),
       settings = settings, binary = length(classes) == 2, views = new.env(), kept = new.env(),
       times = times, labels = labels, tick = function() NULL)
}

# One label of several, as an audit of its own on the same rows. Target 0 is the audit itself.
audit_of_target <- function(audit, target) {
  if (!target) return(audit)
  whole <- if (is.null(audit$whole)) audit else audit$whole
  once(whole, paste("label", target), {
    own <- c(whole$labels[[target]], list(whole = whole, kept = new.env()))
    replace(whole, names(own), own)
  })
}

# The rows that all these models have, among `rows`. NULL stands for all rows.
rows_of_model <- function(audit, models, rows = NULL) {
  for (model in audit$models[models]) {
    present <- model[["present"]]
    if (!is.null(present)) rows <- if (is.null(rows)) which(present) else rows[present[rows]]
  }
  rows
}

# On more rows than these, a package's time is worth saving.
many_rows <- 5e4

# On more rows than these, memory is the limit, and what can be done in parts is.
most_rows_at_once <- 2e6
rows_in_a_part <- 5e4

is_huge <- function(v) length(v$truth) > most_rows_at_once

# Left to itself, R would let the garbage of a huge audit's long steps grow to gigabytes.
tidily <- function(audit, step) {
  started <- proc.time()[["elapsed"]]
  force(step)
  if (is_huge(audit) && proc.time()[["elapsed"]] - started > 0.3) gc()
  step
}

some_rows <- function(x, rows) if (is.matrix(x)) x[rows, , drop = FALSE] else x[rows]

as_classes <- function(codes, classes) structure(codes, levels = classes, class = "factor")

# `value` is evaluated only the first time.
once <- function(holder, key, value) {
  if (!exists(key, holder$kept, inherits = FALSE)) assign(key, value, holder$kept)
  holder$kept[[key]]
}

# Like once(), for a value that depends on a `basis`. Only the latest is kept.
latest <- function(holder, key, basis, value) {
  if (!identical(holder$kept[[key]]$basis, basis)) {
    holder$kept[[key]] <- list(basis = basis, value = value)
  }
  holder$kept[[key]]$value
}

# A view, `v` throughout, is one model on some rows. `event` is the class that is held against
# the rest, and `point` the number of an operating point. The variant says what equivocal results
# count as, that the rows are reweighted to the stated prevalence, or that a chosen threshold is
# applied without cross-validation. Beside another model, the rows that both have are reweighted.
new_view <- function(audit, model, rows = NULL, variant = "", resampled = FALSE, in_group = FALSE,
                     beside = 0L) {
  given <- audit$models[[model]]
  if (variant == "excluded") {
    rows <- rows_of_model(audit, model, which(as.integer(given$predicted) < 3L))
  }
  own <- function(x) if (is.null(rows)) x else some_rows(x, rows)
  v <- list(audit = audit, model = model, classes = audit$classes, rows = rows, own = own,
            settings = c(audit$settings, audit$settings$by_model[[model]]),
            variant = variant, resampled = resampled, event = 1L, kept = new.env(),
            in_group = in_group, truth = own(audit$truth), weights = own(audit$weights),
            scores = own(if (audit$binary) given[["score"]] else given[["proba"]]))
  if (variant == "prevalence") {
    basis <- if (resampled) v else new_view(audit, model, rows_of_model(audit, c(model, beside)))
    sizes <- tapply(weights_of(basis), basis$truth, sum)
    v$lacks_class <- anyNA(sizes)
    v$weights <- weights_of(v) * as.numeric(audit$settings$prevalence / sizes)[v$truth]
  }
  v
}

weights_of <- function(v) if (is.null(v$weights)) rep(1, length(v$truth)) else v$weights

weighted <- function(v) !is.null(v$weights)

times_weights <- function(v, values) if (weighted(v)) values * v$weights else values

total_of <- function(v, values) sum(times_weights(v, values))

total_weight <- function(v) if (weighted(v)) sum(v$weights) else length(v$truth)

mean_of <- function(v, values) total_of(v, values) / total_weight(v)

# range() would first copy the values.
extremes <- function(...) c(min(...), max(...))

# The sum of the values in each of the slots 1 to `size`. rowsum hashes the slots, which is the
# quicker way only if there are many.
sums_by <- function(values, slot, size) {
  if (size > 1000) {
    return(replace(numeric(size), unique(slot), rowsum(as.numeric(values), slot, reorder = FALSE)))
  }
  slots <- as_classes(as.integer(slot), as.character(seq_len(size)))
  vapply(split(as.numeric(values), slots), sum, 0, USE.NAMES = FALSE)
}

# The weight of the rows in each slot.
weight_by <- function(v, slot, size) {
  if (weighted(v)) sums_by(v$weights, slot, size) else as.numeric(tabulate(slot, size))
}

# The same rows, each counted once.
by_rows <- function(v) {
  if (!weighted(v)) return(v)
  replace(v, c("weights", "kept"), list(NULL, once(v, "by rows", new.env())))
}

view_name <- function(task) {
  paste(task$target, task$model, task$group, task$within, task$variant, task$beside)
}

# The view that a task is about. Group 0 is all rows. Two models are compared on the rows that
# both have.
view_of <- function(audit, task) {
  audit <- audit_of_target(audit, task$target)
  lacks_rows <- task$versus_model && !is.null(audit$models[[task$versus_model]][["present"]])
  task$beside <- if (lacks_rows) task$versus_model else 0L
  v <- once(list(kept = audit$views), view_name(task), {
    groups <- lapply(audit$groups[c(task$group, task$within)], `[[`, "rows")
    rows <- rows_of_model(audit, c(task$model, task$beside), Reduce(intersect, groups))
    new_view(audit, task$model, rows, task$variant, in_group = task$group > 0, beside = task$beside)
  })
  asked(v, task)
}

# A model that lacks rows, or a grade within a segment, can leave none to measure.
is_empty <- function(v) {
  isTRUE(v$lacks_class) || (!is.null(v$rows) && !length(v$rows) && v$variant != "excluded")
}

asked <- function(v, task) replace(v, c("event", "point"), list(max(task$event, 1L), task$point))

of_class <- function(v, event) replace(v, "event", event)

is_event <- function(v) latest(v, "is event", v$event, as.integer(v$truth) == v$event)

event_first <- function(v) as_classes(2L - is_event(v), c("event", "other"))

event_scores <- function(v) if (v$audit$binary) v$scores else v$scores[, v$event]

# Higher means positive. Predicted labels count as scores of 0 and 1.
oriented_scores <- function(v) {
  if (is.null(v$scores)) return(as.numeric(as.integer(predictions(v)) == v$event))
  if (v$settings$direction == "higher") event_scores(v) else -event_scores(v)
}

stated_prevalence <- function(v) v$settings[["prevalence"]][v$event]

# Chosen once on all rows, and shared by every subgroup.
threshold_of <- function(v) {
  rule <- v$audit$models[[v$model]][["threshold"]]
  if (!is.character(rule)) return(rule)
  once(v$audit, paste("threshold", v$model), {
    whole <- if (is.null(v$rows) && v$variant == "") v else {
      new_view(v$audit, v$model, rows_of_model(v$audit, v$model))
    }
    best_points(whole, rule)$threshold[1]
  })
}

is_equivocal <- function(v) {
  predicted <- v$audit$models[[v$model]][["predicted"]]
  if (is.null(predicted) || !v$audit$binary) FALSE else as.integer(v$own(predicted)) == 3L
}

predictions <- function(v) once(v, "predictions", {
  given <- v$audit$models[[v$model]]
  threshold <- threshold_of(v)
  if (isFALSE(given[["decides"]])) {  # only the truth's margin of the table will be read
    as_classes(rep(1L, length(v$truth)), v$classes)
  } else if (!is.null(given[["predicted"]])) {
    codes <- as.integer(v$own(given$predicted))
    unclear <- which(is_equivocal(v))
    codes[unclear] <- switch(v$variant, positive = 1L, negative = 2L,
                             3L - as.integer(v$truth)[unclear])
    as_classes(codes, v$classes)
  } else if (is.null(threshold)) {
    as_classes(max.col(v$own(given$proba), ties.method = "first"), v$classes)
  } else if (is.character(given$threshold) && v$variant != "apparent") {
    as_classes(v$own(cross_validated(v, given$threshold)), v$classes)
  } else {
    as_classes(2L - is_positive_at(v, threshold), v$classes)
  }
})
