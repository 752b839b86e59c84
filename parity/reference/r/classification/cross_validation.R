# ---- Labels at a threshold that is chosen on the audited rows themselves ---------------------

# Ten folds. Clusters stay whole, and each class is dealt evenly. Rows are sorted before the draw,
# and a cluster takes the place and the class of its first row in that order.
folds_for_threshold <- function(v) {
  order <- order(as.integer(v$truth), oriented_scores(v), weights_of(v))
  unit <- clusters_of(v)
  first <- order[!duplicated(unit[order])]
  dealt <- first[order(as.integer(v$truth)[first], seeded(v, stats::runif(length(first))))]
  (match(unit, unit[dealt]) - 1L) %% 10L
}

is_positive_at <- function(v, threshold, scores = v$scores) {
  if (v$settings$direction == "higher") scores >= threshold else scores <= threshold
}

# For every row of the audit: its label at the threshold that the rule chooses without its fold.
# If the other folds lack a class there is none, and the row counts as an error.
cross_validated <- function(v, rule) once(v$audit, paste("cross-validated", v$model), {
  whole <- new_view(v$audit, v$model, rows_of_model(v$audit, v$model))
  rows <- whole$own(seq_along(v$audit$truth))
  fold <- folds_for_threshold(whole)
  codes <- 3L - as.integer(v$audit$truth)
  for (held_out in split(seq_along(rows), fold)) {
    others <- new_view(v$audit, v$model, rows[-held_out])
    if (both_classes(others)) {
      threshold <- best_points(others, rule)$threshold[1]
      codes[rows[held_out]] <- 2L - is_positive_at(v, threshold, whole$scores[held_out])
    }
  }
  codes
})
