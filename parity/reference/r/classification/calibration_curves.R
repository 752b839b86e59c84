# ---- Observed against predicted --------------------------------------------------------------

# The upper edges of the tenths of the rows. Tied rows stay together.
tenth_edges <- function(values, tenths = 1:10) {
  unique(sort(values)[ceiling(length(values) * as.numeric(tenths) / 10)])
}

measures$calibration_curve <- function(v) {
  outcome <- is_event(v)
  probability <- event_scores(v)
  tenth <- findInterval(probability, tenth_edges(probability), left.open = TRUE)
  source <- NULL
  bins <- vapply(split(seq_along(tenth), tenth), function(rows) {
    share <- if (!is_plain(v)) {
      new_share(v, outcome, tenth == tenth[rows[1]])
    } else {
      list(hits = sum(outcome[rows]), total = length(rows), value = mean(outcome[rows]))
    }
    # survey takes weights as known, which those of a stated prevalence are not; and it is slow.
    interval <- share_interval(v, share, by_survey = FALSE)
    source <<- interval$lower$source
    c(mean_of(list(weights = v$weights[rows]), probability[rows]), share$value, plain(interval))
  }, numeric(4))
  derived(source, t(bins))
}

# Windows of tricube weights over the ranks. Twice a rank is a whole number, so their edges are
# exact.
measures$calibration_smooth <- function(v) {
  order <- order(event_scores(v))
  probability <- event_scores(v)[order]
  outcome <- is_event(v)[order]
  n <- length(order)
  rank <- findInterval(probability, probability, left.open = TRUE) +
    findInterval(probability, probability)
  reach <- round(2 * n * max(0.1, 0.7 * n^-0.2))
  centres <- unique(rank[((n - 1) * 0:20) %/% 20 + 1])
  firsts <- findInterval(centres - reach, rank) + 1
  lasts <- findInterval(centres + reach - 1, rank)
  plain_rows <- is_plain(v)
  derived("base::findInterval",
          t(mapply(centres, firsts, lasts, FUN = function(centre, first, last) {
    rows <- first:last
    distance <- abs(rank[rows] - centre) / reach
    weight <- 1 - distance * distance * distance
    weight <- weight * weight * weight
    if (weighted(v)) weight <- weight * v$weights[order[rows]]
    share <- sum(weight[outcome[rows]]) / sum(weight)
    window <- list(size = kish_size(weight), z = either_side(v)[2])
    if (!plain_rows) {
      rare <- outcome[rows] == (share <= 0.5)  # its share has all its digits
      residual <- weight * (rare - stats::weighted.mean(rare, weight))
      window <- designed_window(v, order[rows], weight, residual)
    }
    c(sum(weight * probability[rows]) / sum(weight), share, wilson(share, window$size, window$z))
  })))
}

# Kish's size, less what the window's clusters share.
designed_window <- function(v, rows, weight, residual) {
  sums <- cbind(weight, residual)
  if (!is.null(v$audit$clusters)) sums <- rowsum(sums, clusters_of(v)[rows], reorder = FALSE)
  spread <- sum(residual^2) > (least_error * sum(weight))^2
  size <- if (spread) kish_size(weight) / max(1, sum(sums[, 2]^2) / sum(residual^2)) else
    kish_size(sums[, 1])
  list(size = size, z = t_quantile(v$settings$level, nrow(sums) - 1))
}
