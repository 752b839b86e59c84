# ---- Calibration in numbers: lowess, loess and chisq.test ------------------------------------
#
# Forecasts are probabilities `p`, outcomes `y` of 0 and 1, weights `w` of mean 1, and clusters.

forecasts_of <- function(v, p = event_scores(v), y = is_event(v)) {
  list(p = p, y = as.numeric(y), w = weights_of(v) / mean(weights_of(v)),
       clusters = if (!is.null(v$audit$clusters)) clusters_of(v))
}

sorted_forecasts <- function(v) for_event(v, "forecasts", {
  rows <- forecasts_of(v)
  if (is.unsorted(rows$p)) lapply(rows, `[`, order(rows$p)) else rows
})

forecast_quantile <- function(rows, level) {
  freedom <- if (is.null(rows$clusters)) Inf else sum(tabulate(rows$clusters) > 0) - 1
  if (freedom > 0) stats::qt((1 + level) / 2, freedom) else NA_real_
}

# Of the cells' weighted sums of residuals, with the rows of a cluster as dependent.
cell_covariances <- function(rows, cell, residual, count) {
  if (is.null(rows$clusters)) return(diag(sums_by((rows$w * residual)^2, cell, count), count))
  sums <- Matrix::sparseMatrix(rows$clusters, cell, x = rows$w * residual,
                               dims = c(max(rows$clusters), count))
  as.matrix(Matrix::crossprod(sums))
}

# Where lowess fits its lines, and how far the nearest two thirds of the rows reach from there.
lowess_windows <- function(p) {
  n <- length(p)
  first_true <- function(holds, low, high) {
    while (low < high) {
      middle <- (low + high) %/% 2
      if (holds(middle)) high <- middle else low <- middle + 1
    }
    low
  }
  at <- last <- p[1]
  while (last < p[n]) {
    within <- first_true(function(row) p[row] > last + 0.01 * (p[n] - p[1]), 1, n + 1) - 1
    last <- if (p[within] > last) p[within] else p[within + 1]
    at <- c(at, last)
  }
  size <- min(n, max(2, floor(2 / 3 * n + 1e-7)))
  radius <- vapply(at, function(x) {
    first <- first_true(function(row) x - p[row] <= p[row + size] - x, 1, n - size + 1)
    max(x - p[first], p[first + size - 1] - x)
  }, 0)
  list(at = at, radius = radius, extent = p[n] - p[1])
}

tricube_weights <- function(distance, radius) {
  if (radius > 0) (1 - pmin(distance / radius, 1)^3)^3 else as.numeric(distance == 0)
}

# lowess has no weights. loess would first fit at every row, which takes hours on a large file, so
# the rows are put into a small fit afterwards and only the anchors are predicted. Where a window
# holds one probability, loess has no line, and the mean stands in.
weighted_smooth <- function(rows, windows) {
  last <- findInterval(windows$at + 0.999 * windows$radius, rows$p)
  first <- findInterval(windows$at - 0.999 * windows$radius, rows$p, left.open = TRUE) + 1
  sloped <- rows$p[last] - rows$p[first] > 0.001 * windows$extent
  fit <- numeric(length(sloped))
  for (k in which(!sloped)) {
    near <- tricube_weights(abs(rows$p - windows$at[k]), windows$radius[k])
    fit[k] <- stats::weighted.mean(rows$y, rows$w * near)
  }
  if (any(sloped)) {
    model <- stats::loess(y ~ p, data.frame(p = 1:9, y = 1:9), span = 2 / 3, degree = 1,
                          surface = "direct", statistics = "none")
    model[c("x", "y", "weights", "robust")] <- with(rows, list(cbind(p), y, w, rep(1, length(p))))
    fit[sloped] <- stats::predict(model, cbind(p = windows$at[sloped]))
  }
  fit
}

# The curve's standard error at each anchor, with the probabilities rounded up to 200 quantiles:
# the larger of those from the residuals and from the binomial variance, and one outcome more.
lowess_errors <- function(rows, windows, curve, weighted) {
  knots <- sort(unique(c(rows$p[((length(rows$p) - 1) * 0:199) %/% 200 + 1], windows$at)))
  cell <- findInterval(rows$p, knots, left.open = TRUE) + 1L
  mass <- squares <- tabulate(cell, length(knots))
  if (weighted) {
    mass <- sums_by(rows$w, cell, length(knots))
    squares <- sums_by(rows$w^2, cell, length(knots))
  }
  fitted <- pmin(pmax(curve(knots), 0), 1)
  covariances <- cell_covariances(rows, cell, rows$y - fitted[cell], length(knots))
  lines <- matrix(nrow = length(knots), mapply(windows$at, windows$radius, FUN = function(x, far) {
    distance <- abs(knots - x)
    near <- ifelse(distance <= 0.001 * far, 1,
                   tricube_weights(distance, far) * (distance <= 0.999 * far))
    near <- near / sum(near * mass)
    scaled <- (knots - x) / max(windows$extent, 5e-324)
    centre <- sum(near * mass * scaled)
    spread <- sum(near * mass * (scaled - centre)^2)
    if (spread > 0.001^2) near * (1 - centre * (scaled - centre) / spread) else near
  }))
  binomial <- colSums(lines^2 * squares * pmax(knots * (1 - knots), fitted * (1 - fitted)))
  sqrt(pmax(colSums(lines * covariances %*% lines), binomial) + colSums(lines^2 * squares)^2)
}

line_through <- function(x, y) {
  if (length(x) > 1) stats::approxfun(x, y, ties = "ordered") else function(at) rep(y, length(at))
}

gap_summaries <- function(v, gap, w) {
  middle <- if (!weighted(v)) stats::quantile(gap, c(0.5, 0.9), names = FALSE) else {
    order <- order(gap)
    gap[order[findInterval(c(0.5, 0.9) - 1e-9, cumsum(w[order]) / sum(w), left.open = TRUE) + 1]]
  }
  c(ici = sum(gap * w) / sum(w), e50 = middle[1], e90 = middle[2], emax = max(gap))
}

lowess_of <- function(v) for_event(v, "smooth calibration", (function() {
  rows <- sorted_forecasts(v)
  windows <- lowess_windows(rows$p)
  if (weighted(v)) {
    fit <- weighted_smooth(rows, windows)
    of_rows <- line_through(windows$at, fit)(rows$p)
  } else {
    of_rows <- stats::lowess(rows$p, rows$y, f = 2 / 3, iter = 0, delta = 0.01 * windows$extent)$y
    fit <- of_rows[findInterval(windows$at, rows$p)]
  }
  gap <- abs(of_rows - rows$p)
  found <- list(source = if (weighted(v)) "stats::loess" else "stats::lowess",
                errors = gap_summaries(v, gap, rows$w), curve = cbind(windows$at, fit, NA, NA))
  pointwise <- forecast_quantile(rows, v$settings$level)
  if (is.na(pointwise)) return(found)
  everywhere <- forecast_quantile(rows, 1 - (1 - v$settings$level) / 12)
  error <- lowess_errors(rows, windows, line_through(windows$at, fit), weighted(v))
  found$curve[, 3:4] <- pmin(pmax(fit + outer(error, c(-1, 1) * pointwise), 0), 1)
  error <- line_through(windows$at, error)(rows$p)
  c(found, list(lower = gap_summaries(v, pmax(gap - everywhere * error, 0), rows$w),
                upper = gap_summaries(v, pmin(gap + pointwise * error, 1), rows$w)))
})())

# A measure that is undefined without rows, or without both classes at a stated prevalence.
of_forecasts <- function(each) function(v, ...) {
  if (length(v$truth) && !anyNA(v$weights)) each(v, ...) else derived("base::sum", NA_real_)
}

# At evenly spaced points, since the anchors are rows' scores. The band is ours, so the whole counts
# as derived.
measures$calibration_lowess <- of_forecasts(function(v) with(lowess_of(v), {
  extent <- diff(range(curve[, 1]))
  along <- (1:100 - 0.5) / 100
  derived(source, if (!extent) curve else {
    cbind(curve[1, 1] + along * extent, apply(curve[, -1], 2, function(line) {
      if (anyNA(line)) return(along * NA)
      line_through((curve[, 1] - curve[1, 1]) / extent, line)(along)
    }))
  })
}))

add_measures(sapply(c("ici", "e50", "e90", "emax"), function(name) {
  of_forecasts(function(v) with(lowess_of(v), derived(source, errors[[name]])))
}))

# Of two classes, the positive one's probability. Of more, that of the top label.
binned_forecasts <- function(v) for_event(v, "binned forecasts", {
  rows <- if (v$audit$binary) forecasts_of(of_class(v, 1L)) else {
    top <- max.col(v$scores, ties.method = "first")
    forecasts_of(v, v$scores[cbind(seq_along(top), top)], top == as.integer(v$truth))
  }
  c(rows, list(bin = findInterval(rows$p, (1:9) / 10, left.open = TRUE) + 1L))
})

measures$ece <- of_forecasts(function(v) with(binned_forecasts(v), {
  derived("base::rowsum", once(v, "ECE", sum(abs(rowsum(w * (y - p), bin))) / length(p)))
}))

measures$reliability_curve <- of_forecasts(function(v) with(binned_forecasts(v), {
  sums <- rowsum(cbind(w * p, w * y, w), bin)
  derived("base::rowsum", cbind(sums[, 1:2, drop = FALSE] / sums[, 3], sums[, 3] / length(p)))
}))

# The margin holds for any signs of the bins' true gaps; the lower bound also gives up what noise
# alone adds to the estimate.
ece_bounds <- function(v) {
  rows <- binned_forecasts(v)
  n <- length(rows$p)
  covariances <- abs(cell_covariances(rows, rows$bin, rows$y - rows$p, 10))
  diag(covariances) <- pmax(diag(covariances), with(rows, sums_by(w^2 * p * (1 - p), bin, 10)))
  margin <- forecast_quantile(rows, v$settings$level) * sqrt(sum(covariances) + 1) / n
  noise <- sum(sqrt(2 / pi * diag(covariances))) / n
  pmin(pmax(value_of(v, "ece") + c(-noise - margin, margin), 0), 1)
}

modifiers$calibration_bounds <- function(v, task) {
  found <- reading_of(v, task$measure)
  if (is.na(found$value)) return(undefined(found$source))
  if (task$measure == "ece") return(ends(derived, found$source, ece_bounds(v)))
  if (is.null(lowess_of(v)$lower)) return(undefined(found$source))
  ends(derived, found$source, with(lowess_of(v), c(lower[[task$measure]], upper[[task$measure]])))
}

measures$spiegelhalter_z <- function(v) for_event(v, "Spiegelhalter", {
  p <- event_scores(v)
  variance <- sum((1 - 2 * p)^2 * p * (1 - p))
  derived("base::sum",
          if (variance > 1e-100) sum((is_event(v) - p) * (1 - 2 * p)) / sqrt(variance) else NA)
})

measures$spiegelhalter_p_value <- function(v) {
  derived("stats::pnorm", 2 * stats::pnorm(-abs(value_of(v, "spiegelhalter_z"))))
}

# Pearson's statistic over both outcomes of each tenth. A tenth that is certain and right adds
# nothing, and has no degree of freedom. There is no p-value if the tenths expect less than one of
# their rarer outcome, by the harmonic mean.
hosmer_lemeshow_of <- function(v) for_event(v, "Hosmer-Lemeshow", with(sorted_forecasts(v), {
  tenth <- findInterval(p, p[((length(p) - 1) * 1:9) %/% 10 + 1], left.open = TRUE)
  sums <- rowsum(cbind(y, 1 - y, p, 1 - p), tenth)
  observed <- sums[, 1:2, drop = FALSE]
  expected <- sums[, 3:4, drop = FALSE]
  open <- apply(expected, 1, min) > 1e-100
  if (!any(open) || any(abs(observed - expected)[!open, ] >= 0.5)) NA else {
    # The warning is about small expected counts.
    test <- suppressWarnings(stats::chisq.test(c(observed[open, ]), p = c(expected[open, ]),
                                               rescale.p = TRUE))
    enough <- mean(1 / apply(expected, 1, min)[open]) <= 1 + 1e-9
    c(test$statistic[[1]], if (enough) sum(open) else NA)
  }
}))

measures$hosmer_lemeshow <- of_forecasts(function(v) {
  statistic <- hosmer_lemeshow_of(v)[1]
  (if (is.na(statistic)) derived else from)("stats::chisq.test", statistic)
})

measures$hosmer_lemeshow_p_value <- of_forecasts(function(v) {
  test <- hosmer_lemeshow_of(v)
  derived("stats::pchisq", stats::pchisq(test[1], test[2], lower.tail = FALSE))
})

# ---- The scaled Brier score, and ratios of predictive values ---------------------------------

class_shares <- function(v) {
  weight_by(v, as.integer(v$truth), length(v$classes)) / total_weight(v)
}

# For a row of each class, the squared error of predicting the classes' shares.
null_errors <- function(shares) (sum(shares^2) - shares^2 + (1 - shares)^2) / 2

measures$scaled_brier <- function(v) {
  shares <- class_shares(v)
  if (!isTRUE(sum(shares > 0) > 1)) return(derived("yardstick::brier_class", NA_real_))
  brier <- reading_of(v, "brier")
  derived(brier$source, 1 - brier$value / sum(shares * null_errors(shares)))
}

influences$scaled_brier <- function(v) {
  shares <- class_shares(v)
  if (!isTRUE(sum(shares > 0) > 1)) return(NULL)
  errors <- squared_errors(v)
  null <- null_errors(shares)
  ratio <- mean_of(v, errors) / sum(shares * null)
  unit <- sum(shares * null) * total_weight(v)
  list(value = 1 - ratio, limits = c(-Inf, 1), possible = outer(ratio * null, 0:1, "-") / unit,
       each = function() (ratio * null[v$truth] - errors) / unit)
}

# In a small sample the interval also allows for one more row on which the two tests disagree.
modifiers$paired_ratio <- function(v, task) {
  views <- list(v, other_view(v, task))
  values <- vapply(views, function(v) as.numeric(value_of(v, task$measure)), 0)
  found <- list(value = derived(reading_of(v, task$measure)$source, values[1] / values[2]))
  if (!isTRUE(all(values > 0))) return(c(found, ends(derived, "stats::qt", c(NA, NA))))
  sides <- lapply(views, estimate_of, task$measure)
  logged <- lapply(sides, function(side) with(side, utils::modifyList(side, list(
    value = log(value), sums = sums / value, one_more = one_more / value, limits = c(-Inf, Inf),
    form = NULL))))
  bounds <- guarded(gap_between(logged[[1]], logged[[2]], paired = TRUE), v$settings$level)
  c(found, ends(derived, "stats::qt", exp(as.numeric(c(bounds$lower$value, bounds$upper$value)))))
}
