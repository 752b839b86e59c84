# ---- How the measures of a curve move with a row at each distinct score ----------------------

# The positives and negatives at each distinct score, from the least positive up, and the rates at
# each threshold. NULL without positives.
tally_of <- function(v) for_event(v, "tally", if (any(is_event(v))) {
  ranks <- score_ranks(v)
  weights <- list(cases = times_weights(v, is_event(v)), controls = times_weights(v, !is_event(v)))
  counts <- lapply(weights, function(each) {
    if (length(ranks$scores) == length(each)) return(as.numeric(each[ranks$order]))  # no ties
    sums_by(each, ranks$rank, length(ranks$scores))
  })
  above <- c(rev(cumsum(rev(counts$cases))), 0)
  below <- c(0, cumsum(counts$controls))
  c(ranks, counts, list(positives = above[1], negatives = below[length(below)], found = above,
                        sensitivity = above / above[1], specificity = below / below[length(below)]))
})

# The distinct scores from the least positive up, and each row's position among them.
score_ranks <- function(v) for_event(v, "ranks", {
  score <- oriented_scores(v)
  order <- order(score)
  sorted <- score[order]
  if (!is.unsorted(sorted, strictly = TRUE)) {
    list(scores = sorted, order = order, rank = replace(order, order, seq_along(order)))
  } else {
    starts <- c(TRUE, sorted[-1] != sorted[-length(sorted)])
    list(scores = sorted[starts], order = order, rank = replace(order, order, cumsum(starts)))
  }
})

# From the derivatives for a row at each score. `further` are kinds of row that could occur beside
# those.
by_score <- function(v, value, of_cases, of_controls, limits = c(0, 1), further = NULL) {
  tally <- tally_of(v)
  list(value = value, limits = limits, strata = function() 2L - is_event(v),
       possible = cbind(rbind(extremes(of_cases), extremes(of_controls)), further),
       each = function() {
         cases <- which(is_event(v))
         replace(of_controls[tally$rank], cases, of_cases[tally$rank[cases]])
       })
}

of_tally <- function(each) function(v) if (both_classes(v)) each(v, tally_of(v))

between <- function(rates) (rates[-1] + rates[-length(rates)]) / 2

rescaled <- function(influence, origin, factor, limits) {
  if (is.null(influence)) return(NULL)
  utils::modifyList(influence, list(
    value = origin + factor * influence$value, possible = factor * influence$possible,
    each = function() factor * influence$each(), limits = limits))
}

influences$auc <- of_tally(function(v, tally) with(tally, {
  auc <- sum(cases * between(specificity)) / positives
  by_score(v, auc, (between(specificity) - auc) / positives,
           (between(sensitivity) - auc) / negatives)
}))

influences$gini <- function(v) rescaled(influences$auc(v), -1, 2, c(-1, 1))

# Of a function of the two rates at one threshold, whose derivatives by them are `slopes`.
at_threshold <- function(v, value, point, slopes, further = NULL) with(tally_of(v), {
  called <- seq_along(scores) >= point
  by_score(v, value, slopes[1] * (called - sensitivity[point]) / positives,
           slopes[2] * (1 - called - specificity[point]) / negatives, further = further)
})

# Looking for the widest gap flatters it by about the cube root of the rarer class's rows.
influences$ks <- of_tally(function(v, tally) with(tally, {
  gaps <- sensitivity + specificity - 1
  point <- which(abs(gaps) >= max(abs(gaps)) - slack)[1]
  rarer <- min(sum(is_event(v)), sum(!is_event(v)))
  at_threshold(v, max(abs(gaps)), point, rep(if (gaps[point] >= -slack) 1 else -1, 2),
               outer(1 / c(positives, negatives), c(-rarer^(1 / 3), 1)))
}))

# The threshold is estimated too, and counts by the curve's slope there.
influences$other_rate <- of_tally(function(v, tally) {
  point <- v$settings$operating_points[[v$point]]
  turned <- point$kind == "sensitivity"
  x <- if (turned) rev(tally$sensitivity) else tally$specificity
  y <- if (turned) rev(tally$specificity) else tally$sensitivity
  rows <- sum(is_event(v) == turned)
  if (rows * min(point$value, 1 - point$value) <= 4 - slack) return(NULL)  # too few lie beyond it
  reach <- 2 * sqrt((point$value * (1 - point$value) + 1 / rows) / rows)
  window <- pmin(pmax(point$value + c(-1, 1) * reach, 0), 1)
  slope <- -diff(rate_at(x, y, window, slack)$rate) / diff(window)
  first <- which(x >= point$value - slack)[1]
  at_threshold(v, rate_at(x, y, point$value, if (weighted(v)) slack else 0)$rate,
               if (turned) length(x) + 1 - first else first,
               if (turned) c(slope, 1) else c(1, slope))
})

for (rate in c("sensitivity", "specificity", "ppv", "npv")) local({
  name <- rate
  influences[[paste0("point_", name)]] <<- of_tally(function(v, tally) {
    sign <- if (v$settings$direction == "higher") 1 else -1
    called <- tally$scores >= sign * v$settings$operating_points[[v$point]]$value
    n <- with(tally, list(tp = sum(cases[called]), fn = sum(cases[!called]),
                          fp = sum(controls[called]), tn = sum(controls[!called])))
    formula <- rate_formula(v, name)
    by <- derivatives(formula, n)
    c(by_score(v, formula(n), ifelse(called, by$tp, by$fn), ifelse(called, by$fp, by$tn),
               further = matrix(unlist(by), 2, byrow = TRUE)), counted = TRUE)
  })
})

# Tied rows are spread evenly over their stretch of the curve.
influences$partial_auc <- of_tally(function(v, tally) with(tally, {
  limits <- v$settings$partial_auc
  start <- specificity[-length(specificity)]
  end <- specificity[-1]
  # The integral, up to x, of the length of the range that lies below.
  integral <- function(x) {
    (pmin(pmax(x, limits[1]), limits[2]) - limits[1])^2 / 2 + diff(limits) * pmax(x - limits[2], 0)
  }
  clamped <- function(x) pmin(pmax(x, limits[1]), limits[2])
  wide <- end - start > slack
  inside <- ifelse(wide, (clamped(end) - clamped(start)) / (end - start),
                   start > limits[1] + slack & start <= limits[2] + slack)
  whole <- !wide | end <= limits[1] | start >= limits[2] | (start >= limits[1] & end <= limits[2])
  covered <- ifelse(whole, clamped((start + end) / 2) - limits[1],
                    (integral(end) - integral(start)) / (end - start))
  area <- sum(cases * covered) / positives
  moved <- cases * inside / positives
  above <- rev(cumsum(rev(moved))) - moved / 2
  by_score(v, area, (covered - area) / positives,
           (above - sum(moved * between(specificity))) / negatives, c(0, diff(limits)))
}))

influences$partial_auc_corrected <- function(v) {
  limits <- v$settings$partial_auc
  diagonal <- diff(limits) * (1 - mean(limits))
  factor <- 1 / (2 * (diff(limits) - diagonal))
  rescaled(influences$partial_auc(v), 0.5 - diagonal * factor, factor, c(-Inf, 1))
}

# A row counts in the precision at its own threshold and at every lower one.
of_precision_area <- function(trapezoid) function(v) if (any(is_event(v))) with(tally_of(v), {
  called <- rev(cumsum(rev(cases + controls)))
  precision <- found[-length(found)] / called
  height <- if (trapezoid) (precision + c(precision[-1], 1)) / 2 else precision
  width <- if (trapezoid) (cases + c(0, cases[-length(cases)])) / 2 else cases
  area <- sum(cases * height) / positives
  by_score(v, area, (height - area + cumsum(width * (1 - precision) / called)) / positives,
           cumsum(width * precision / called) / -positives)
})

influences$average_precision <- of_precision_area(FALSE)
influences$pr_auc_trapezoid <- of_precision_area(TRUE)

# With the classes weighted alike, a class's AUC against the rest is its mean over the pairs.
influences$hand_till_auc <- function(v) {
  truth <- as.integer(v$truth)
  sizes <- sums_by(weights_of(v), truth, length(v$classes))
  present <- which(sizes > 0)
  if (length(present) < 2) return(NULL)
  balanced <- replace(v, c("weights", "kept"), list(weights_of(v) / sizes[truth], new.env()))
  won <- numeric(length(truth))
  for (event in present) won <- won + with(tally_of(of_class(balanced, event)), {
    ifelse(truth == event, between(specificity)[rank], between(sensitivity)[rank] / negatives)
  }) / length(present)
  means <- sums_by(won * weights_of(v), truth, length(sizes)) / sizes
  each <- (won - means[truth]) / sizes[truth]
  # At worst a row loses every pair on its own class's probability.
  list(value = sum(means[present]) / 2, each = function() each,
       possible = cbind(ifelse(sizes > 0, -1 / sizes / length(present), 0), max(each)))
}

influence_on_average <- function(v, measure, average) {
  truth <- as.integer(v$truth)
  weights <- averaged_classes(v) *
    if (average == "weighted") sums_by(weights_of(v), truth, length(v$classes)) else 1
  values <- numeric(length(weights))
  each <- numeric(length(truth))
  possible <- matrix(0, length(weights), 2)
  for (event in which(weights > 0)) {
    own <- influences[[measure]](of_class(v, event))
    if (is.null(own)) return(NULL)
    values[event] <- own$value
    each <- each + weights[event] / sum(weights) * own$each()
    possible[event, ] <- weights[event] / sum(weights) * range(own$possible)
  }
  value <- stats::weighted.mean(values, weights)
  if (average == "weighted") each <- each + ((weights > 0) * (values - value))[truth] / sum(weights)
  list(value = value, each = function() each, possible = possible)
}
