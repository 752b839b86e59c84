# ---- Population stability --------------------------------------------------------------------

# The edges of the tenths of the rows. A common score is a bin of its own: it is `apart`.
score_bins <- function(v) {
  scores <- oriented_scores(v)[score_ranks(v)$order]
  # A score that a tenth of the rows have is among the edges of the twentieths.
  few <- length(score_ranks(v)$scores) <= 10
  values <- if (few) unique(scores) else unique(scores[ceiling(length(scores) * (1:20) / 20)])
  counts <- findInterval(values, scores) - findInterval(values, scores, left.open = TRUE)
  grades <- values[(few | counts * 10 >= length(scores)) & counts > 1]
  edges <- sort(union(tenth_edges(scores, 1:9), grades))
  list(edges = edges, apart = edges %in% grades)
}

# The weight up to each edge and then at it, and last that beyond all edges.
score_amounts <- function(v, bins) {
  scores <- oriented_scores(v)
  below <- findInterval(scores, bins$edges, left.open = TRUE)
  apart <- if (any(bins$apart)) scores %in% bins$edges[bins$apart] else 0L
  weight_by(v, 2L * below + 1L + apart, 2 * length(bins$edges) + 1)
}

measures$score_distribution <- function(v) {
  bins <- score_bins(v)
  # Halfway to the next score, so that results do not give a row's own away.
  scores <- score_ranks(v)$scores
  following <- pmin(scores[findInterval(bins$edges, scores) + 1], Inf, na.rm = TRUE)
  halfway <- bins$edges / 2 + following / 2
  fits <- !bins$apart & halfway > bins$edges & halfway < following
  bins$edges <- ifelse(fits, halfway, bins$edges)
  amounts <- matrix(c(score_amounts(v, bins), 0), ncol = 2, byrow = TRUE)
  derived("base::findInterval",
          cbind(c(bins$edges, max(bins$edges)), c(bins$apart, FALSE), amounts))
}

# `sums` has a column for each side, and a row for each bin.
stability_index <- function(v, source, sums, sizes) {
  sizes <- as.numeric(sizes)
  sums <- sums[rowSums(sums) > 0, , drop = FALSE]
  shares <- ifelse(sums > 0, prop.table(sums, 2), 0.5 / sizes[col(sums)])
  index <- sum((shares[, 1] - shares[, 2]) * log(shares[, 1] / shares[, 2]))
  scale <- prod(sizes) / sum(sizes)
  degrees <- max(nrow(sums) - 1, 1)
  shifts <- if (index * scale > 1000) (sqrt(index * scale - degrees + 1) + either_side(v))^2 else {
    vapply((1 + c(1, -1) * v$settings$level) / 2, function(below) {
      excess <- function(shift) stats::pchisq(index * scale, degrees, shift) - below
      if (excess(0) <= 0) 0 else stats::uniroot(excess, c(0, 2000), tol = 1e-11)$root
    }, 0)
  }
  c(list(value = derived(source, index)),
    ends(derived, "stats::pchisq", c(min(shifts[1] / scale, index), max(shifts[2] / scale, index))))
}

modifiers$psi <- function(v, task) {
  sides <- list(v, other_view(v, task))
  sums <- sapply(sides, score_amounts, score_bins(sides[[2]]))
  stability_index(v, "base::findInterval", sums, sapply(sides, function(v) length(v$truth)))
}

modifiers$psi_scores <- function(v, task) {
  then <- v$settings$earlier_scores
  stability_index(v, "base::findInterval", cbind(score_amounts(v, then), then$amounts),
                  c(length(v$truth), then$size))
}

modifiers$psi_grades <- function(v, task) {
  then <- v$settings$earlier_grades
  now <- vapply(v$audit$groups[v$settings$grades], function(grade) length(grade$rows), 0)
  now <- c(now, numeric(length(then$amounts) - length(now)))
  stability_index(v, "base::sum", cbind(now, then$amounts), c(sum(now), then$size))
}
