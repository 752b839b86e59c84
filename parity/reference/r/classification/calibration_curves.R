# ---- Observed against predicted --------------------------------------------------------------

# The upper edges of the tenths of the rows. Tied rows stay together.
tenth_edges <- function(values, tenths = 1:10) {
  if (is.unsorted(values)) values <- sort(values)
  unique(values[ceiling(length(values) * as.numeric(tenths) / 10)])
}

measures$calibration_curve <- function(v) {
  outcome <- is_event(v)
  probability <- event_scores(v)
  tenth <- findInterval(probability, tenth_edges(probability), left.open = TRUE) + 1L
  source <- NULL
  members <- split(seq_along(tenth), as_classes(tenth, as.character(1:max(tenth))))
  bins <- vapply(members, function(rows) {
    part <- list(truth = v$truth[rows], weights = v$weights[rows])
    share <- if (!is_plain(v)) {
      new_share(v, outcome, tenth == tenth[rows[1]], guarded = FALSE)
    } else {
      list(hits = sum(outcome[rows]), total = length(rows), value = mean(outcome[rows]))
    }
    # survey takes weights as known, which those of a stated prevalence are not; and it is slow.
    interval <- share_interval(v, share, by_survey = FALSE)
    source <<- interval$lower$source
    c(mean_of(part, probability[rows]), share$value, plain(interval))
  }, numeric(4))
  derived(source, t(bins))
}
