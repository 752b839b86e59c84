# ---- Estimates, and their intervals, differences and tests: survey ---------------------------
#
# influences[[measure]](v) gives a list, or NULL where the measure is undefined:
#   value     the measure
#   each      a function that gives its derivative by each row's weight
#   limits    the values that it can take; scale, "log" if its interval is made on the logarithm
#   possible  the derivative for the kinds of row that could occur, with one line a stratum
#   strata    a function that gives each row's line; by default its true class
#   counts    the rows of each of those kinds; counted, whether the measure is made of counts
#   summed    a function that gives each cluster's sum of `each`, if there is a quicker way to it
#   form      a function of a prefix, for survey: the measure as a `call` in the names of `columns`
# An estimate adds `sums`, each cluster's influence, and `variance`, `degrees` of freedom and
# `one_more`: how far down and up one more row of the worst kind could move the value.

least_error <- 1e-12
lenience <- 1.6
few_clusters <- 12

is_plain <- function(v) !weighted(v) && is.null(v$audit$clusters)

# Without clusters, every row of the audit is one.
clusters_of <- function(v) once(v, "clusters", {
  v$own(if (is.null(v$audit$clusters)) seq_along(v$audit$truth) else v$audit$clusters)
})

cluster_count <- function(v) once(v$audit, "count of clusters", {
  if (is.null(v$audit$clusters)) length(v$audit$truth) else max(v$audit$clusters)
})

# Of weight times value, for every cluster of the audit, so that two views' sums line up.
by_cluster <- function(v, values) {
  count <- cluster_count(v)
  if (length(values) == 1) values <- rep(values, length(v$truth))
  if (is.null(v$audit$clusters)) {
    sums <- as.numeric(times_weights(v, values))
    return(if (is.null(v$rows)) sums else replace(numeric(count), v$rows, sums))
  }
  members <- once(v, "members", Matrix::sparseMatrix(
    clusters_of(v), p = 0:length(v$truth), x = weights_of(v), dims = c(count, length(v$truth))))
  as.numeric(members %*% as.numeric(values))
}

# The weight of each cluster's rows of each of so many kinds.
clusters_by_kind <- function(v, kind, count) {
  Matrix::sparseMatrix(clusters_of(v), kind, x = weights_of(v), dims = c(cluster_count(v), count))
}

clusters_with <- function(v, among = TRUE) {
  flags <- function(clusters) tabulate(clusters, cluster_count(v)) > 0
  if (!isTRUE(among)) return(flags(clusters_of(v)[among]))
  once(v, "present", flags(clusters_of(v)))
}

kish_size <- function(weights) sum(weights)^2 / sum(weights^2)

moment <- function(estimate, power) with(estimate, {
  counted <- if (is.null(estimate$times)) sums else sums * estimate$times
  if (power == 2) sum(counted * sums) else sum(counted * sums * sums)
})

with_variance <- function(estimate, clusters) {
  estimate$variance <- if (clusters > 1) moment(estimate, 2) * clusters / (clusters - 1) else NA
  estimate
}

varies <- function(estimate) isTRUE(estimate$variance > least_error^2)

# `clusters` flags those that it rests on. A comparison needs it `by_row`.
linearised <- function(v, influence, clusters = clusters_with(v), by_row = TRUE) {
  estimate <- utils::modifyList(list(limits = c(0, 1), scale = "identity", counted = FALSE),
                                influence)
  if (is_plain(v) && !by_row && !is.null(influence[["counts"]])) {
    estimate$sums <- as.numeric(influence$possible)
    estimate$times <- as.numeric(influence$counts)
    count <- sum(estimate$times)
  } else {
    if (v$variant == "prevalence" && !v$in_group) {  # given shares of the classes add no variance
      each <- influence$each()
      w <- v$weights
      if (!is.null(estimate$possible)) {
        sums <- lapply(list(each * w, w), sums_by, strata_of(v, estimate), nrow(estimate$possible))
        estimate$possible <- estimate$possible - ifelse(sums[[2]] > 0, sums[[1]] / sums[[2]], 0)
      }
      means <- as.numeric(tapply(each * w, v$truth, sum) / tapply(w, v$truth, sum))
      estimate$sums <- by_cluster(v, each - means[v$truth])
    } else {
      estimate$sums <- if (is.null(influence[["summed"]])) by_cluster(v, influence$each()) else {
        influence$summed()
      }
    }
    estimate$clusters <- clusters
    count <- sum(clusters)
  }
  estimate <- with_variance(c(estimate, list(degrees = count - 1, views = list(v))), count)
  # Of clusters, half of the most extreme one that was seen; of few, the whole.
  seen <- extremes(estimate$sums) * if (is.null(estimate$possible)) 1 else {
    if (is.null(v$audit$clusters)) 0 else if (cluster_count(v) <= few_clusters) 1 else 0.5
  }
  unseen <- if (!is.null(estimate$possible)) {
    extremes(estimate$possible * if (is_plain(v)) 1 else weight_of_one_more(v, estimate))
  }
  c(estimate, list(one_more = range(0, seen, unseen)))
}

strata_of <- function(v, estimate) {
  if (is.null(estimate$strata)) as.integer(v$truth) else estimate$strata()
}

# In each stratum: the geometric mean of the weight of a row and that of a cluster. If no cluster
# varies, that of a cluster.
weight_of_one_more <- function(v, estimate) {
  size <- nrow(estimate$possible)
  strata <- strata_of(v, estimate)
  known <- list(kept = for_event(v, "weights of strata", new.env()))
  sums <- latest(known, paste(size, mean(strata)), strata, {
    of_rows <- sums_by(weights_of(v)^2, strata, size)
    list(weights = weight_by(v, strata, size), of_rows = of_rows,
         of_clusters = if (is.null(v$audit$clusters)) of_rows else {
      Matrix::colSums(clusters_by_kind(v, strata, size)^2)
    })
  })
  squares <- with(sums, if (varies(estimate)) sqrt(of_rows * of_clusters) else of_clusters)
  found <- squares / sums$weights
  replace(found, is.na(found), max(found, na.rm = TRUE))  # a stratum with no rows could have any
}

# NULL where the measure is undefined.
estimate_of <- function(v, measure, average = "", by_row = TRUE) {
  influence <- if (is_of_table(measure)) influence_on_table(v, measure, average) else {
    if (nzchar(average)) influence_on_average(v, measure, average) else influences[[measure]](v)
  }
  if (isTRUE(is.finite(influence$value))) linearised(v, influence, by_row = by_row)
}

# Clusters that the two share count as dependent. `paired` estimates share all their rows.
gap_between <- function(one, other, paired = FALSE, operator = "-") {
  sums <- one$sums - other$sums
  one_more <- range(one$one_more, -other$one_more)
  if (paired) {  # one more row on which the two disagree
    step <- max(diff(one$one_more), diff(other$one_more))
    if (!one$counted) {  # scores that move together can disagree only a little
      both <- moment(one, 2) + moment(other, 2)
      if (both > least_error^2) step <- step * sqrt(min(sum(sums^2) / both, 1))
      step <- max(0.75 * step, abs(sums))
    }
    one_more <- c(-step, step)
  }
  form <- if (!is.null(one$form) && !is.null(other$form)) function(prefix) {
    sides <- list(one$form("a"), other$form("b"))
    list(call = call(operator, sides[[1]]$call, sides[[2]]$call),
         columns = c(sides[[1]]$columns, sides[[2]]$columns))
  }
  gap <- list(value = one$value - other$value, sums = sums, one_more = one_more, form = form,
              clusters = one$clusters | other$clusters, scale = "identity",
              limits = c(-1, 1) * diff(one$limits), degrees = min(one$degrees, other$degrees),
              views = c(one$views, other$views))
  with_variance(gap, sum(gap$clusters))
}

ratio_between <- function(one, other) {
  value <- one$value / other$value
  relative <- function(each) replace(each, "sums", list(each$sums * (value / each$value)))
  utils::modifyList(gap_between(relative(one), relative(other), operator = "/"),
                    list(value = value, scale = "log", limits = c(0, Inf)))
}

t_quantile <- function(level, degrees) {
  if (degrees > 0) stats::qt((1 + level) / 2, degrees) else NA_real_
}

within_limits <- function(estimate, bounds) {
  pmin(pmax(as.numeric(bounds), estimate$limits[1]), estimate$limits[2])
}

# A ratio of two totals, as a form for survey.
ratio_form <- function(v, numerator, denominator) function(prefix) {
  ratio_of_columns(prefix, lapply(list(numerator, denominator), by_cluster, v = v))
}

ratio_of_columns <- function(prefix, columns) {
  names(columns) <- paste0(prefix, c("_over", "_under"))
  list(call = call("/", as.name(names(columns)[1]), as.name(names(columns)[2])), columns = columns)
}

# Each cluster goes in as one row that holds its totals. Making a design takes far longer than
# using it, so the latest is kept.
design_of_clusters <- function(v, count) latest(v$audit, "design of clusters", count, {
  design <- survey::svydesign(~1, probs = rep(1, count), data = data.frame(row = seq_len(count)),
                              check.strata = FALSE)
  design$fpc$pps <- FALSE  # survey uses its compiled variance only where this is spelt out
  design
})

# survey takes weights as known, which those of a stated prevalence are not.
suits_survey <- function(v) v$audit$designed && v$variant != "prevalence" && !v$resampled

# The estimate with its variance by survey's delta method, on the estimate's scale; else NULL.
# Below this variance survey's quadratic form is mostly rounding.
by_survey <- function(estimate) {
  v <- estimate$views[[1]]
  if (is.null(estimate$form) || !suits_survey(v) || estimate$variance < 1e-10) return(NULL)
  form <- estimate$form("a")
  # The measures of one table share their totals.
  totals <- latest(v$audit, "totals", list(form$columns, estimate$clusters), {
    columns <- do.call(cbind, form$columns)[estimate$clusters, , drop = FALSE]
    survey::svytotal(columns, design_of_clusters(v, nrow(columns)))
  })
  # It also loses digits if the totals' own variances nearly cancel, and Student's t magnifies that.
  used <- all.vars(form$call)
  cancelling <- max(0, (diag(stats::vcov(totals)) / stats::coef(totals)^2)[used], na.rm = TRUE)
  magnified <- 5e-4 * t_quantile(v$settings$level, estimate$degrees) * min(cancelling, 1)
  if (!isTRUE(sqrt(estimate$variance) > magnified)) return(NULL)
  survey::svycontrast(totals, if (estimate$scale == "log") call("log", form$call) else form$call)
}

wald <- function(estimate, level, fit = by_survey(estimate)) {
  source <- "stats::qt"
  logged <- estimate$scale == "log"
  if (!varies(estimate) || estimate$degrees < 1 || (logged && estimate$value <= 0)) {
    return(ends(derived, source, c(NA_real_, NA_real_)))
  }
  if (!is.null(fit)) {
    bounds <- as.numeric(stats::confint(fit, level = level, df = estimate$degrees))
    inside <- within_limits(estimate, if (logged) exp(bounds) else bounds)
    return(list(lower = (if (inside[1] == bounds[1]) from else derived)("survey::svycontrast",
                                                                        inside[1]),
                upper = (if (inside[2] == bounds[2]) from else derived)("survey::svycontrast",
                                                                        inside[2])))
  }
  margins <- c(-1, 1) * t_quantile(level, estimate$degrees) * sqrt(estimate$variance)
  ends(derived, source, within_limits(estimate, with(estimate, {
    if (logged) value * exp(margins / value) else value + margins
  })))
}

# The shift, the standard error and a sixth of the skewness towards one side, with one more row.
with_one_more <- function(estimate, side, cubes = moment(estimate, 3)) {
  step <- abs(estimate$one_more[(side + 3) / 2])
  error <- sqrt(estimate$variance + step^2)
  skewness <- 2 * max(side * cubes + step^3, 0) / error^3
  list(step = step, error = error, skew = if (error > least_error) skewness / 6 else 0)
}

cautious <- function(estimate, level) {
  if (estimate$degrees < 1) return(c(NA_real_, NA_real_))
  q <- t_quantile(level, estimate$degrees)
  cubes <- moment(estimate, 3)
  margins <- vapply(c(-1, 1), function(side) {
    with(with_one_more(estimate, side, cubes), side * max(step + error * (q + skew * (q^2 - 1)), 0))
  }, 0)
  within_limits(estimate, if (diff(margins) > least_error) estimate$value + margins else c(NA, NA))
}

# The one-sided p-value at which a cautious bound reaches 0.
cautious_tail <- function(estimate) {
  if (abs(estimate$value) <= least_error) return(1)
  with(with_one_more(estimate, -sign(estimate$value)), {
    distance <- (abs(estimate$value) - step) / error + skew
    stats::pt(-2 * distance / (1 + sqrt(max(1 + 4 * skew * distance, 0))), estimate$degrees)
  })
}

# No bound may miss more than twice as often as it says: a 95% interval holds the exact 90% one.
# A cautious interval is approximate, and is held at 92%.
guard_level <- function(level, exact = FALSE) {
  max(1 - (1 - level) * if (exact) 2 else lenience, level / 2)
}

# A bound that has to move is no longer the package's.
holding <- function(answer, guard) {
  for (side in 1:2) {
    bound <- answer[[c("lower", "upper")[side]]]
    if (isTRUE(c(-1, 1)[side] * (guard[side] - bound$value) > 0)) {
      answer[[c("lower", "upper")[side]]] <- derived(bound$source, guard[side])
    }
  }
  answer
}

guarded <- function(estimate, level, textbook = wald(estimate, level)) {
  if (is.null(estimate)) return(undefined("stats::qt"))
  if (!varies(estimate)) return(ends(derived, "stats::qt", cautious(estimate, level)))
  holding(textbook, cautious(estimate, guard_level(level)))
}

# The interval of a difference, and the p-value at which that interval reaches 0.
tested <- function(gap, level) {
  if (is.null(gap) || anyNA(cautious(gap, level))) return(undefined("stats::qt"))
  fit <- if (varies(gap)) by_survey(gap)
  tail <- cautious_tail(gap)
  error <- if (is.null(fit)) sqrt(gap$variance) else as.numeric(survey::SE(fit))
  p_value <- if (!varies(gap)) min(2 * tail, 1) else {
    max(2 * stats::pt(-abs(gap$value) / error, gap$degrees), min(2 * tail / lenience, 1))
  }
  c(guarded(gap, level, wald(gap, level, fit)),
    list(p_value = derived(if (is.null(fit)) "stats::pt" else "survey::svycontrast", p_value)))
}

modifiers$interval <- function(v, task) {
  guarded(estimate_of(v, task$measure, task$average, by_row = FALSE), v$settings$level)
}

modifiers$linearised <- function(v, task) {
  estimate <- estimate_of(v, task$measure, task$average, by_row = FALSE)
  if (is.null(estimate)) undefined("stats::qt") else wald(estimate, v$settings$level)
}

modifiers$contrast <- function(v, task) {
  sides <- lapply(list(v, other_view(v, task)), estimate_of, task$measure, task$average)
  gap <- if (all(lengths(sides))) gap_between(sides[[1]], sides[[2]], task$versus_model > 0)
  tested(gap, v$settings$level)
}
