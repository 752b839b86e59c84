# ---- The AUC's variance and intervals: pROC, and under a design survival ----------------------

# Concordance takes longer with each distinct score, and ignores the order within a class. So on
# many rows, neighbouring scores that only one class holds become one.
scores_for_concordance <- function(v) {
  if (length(v$truth) <= many_rows) return(oriented_scores(v))
  with(tally_of(v), {
    held_by <- (cases > 0) + 2L * (controls > 0)
    cumsum(held_by == 3L | held_by != c(0L, held_by[-length(held_by)]))[rank]
  })
}

concordance_of <- function(v) for_event(v, "concordance", {
  arguments <- list(survival::Surv(as.numeric(is_event(v))), scores_for_concordance(v),
                    weights = weights_of(v), timefix = FALSE, std.err = !v$resampled)
  if (!v$resampled) arguments <- c(arguments, list(cluster = clusters_of(v), influence = 1))
  do.call(survival::concordancefit, arguments)
})

# DeLong's for plain rows. Under a design it rests on the clusters of the class that has fewer.
auc_estimate <- function(v) for_event(v, "AUC", if (is_plain(v)) {
  if (has_variance(curve_of(v))) {
    list(value = as.numeric(curve_of(v)$auc), degrees = Inf, limits = c(0, 1),
         variance = pROC::var(curve_of(v), method = "delong"))
  }
} else if (both_classes(v)) {
  fit <- concordance_of(v)
  count <- min(sum(clusters_with(v, is_event(v))), sum(clusters_with(v, !is_event(v))))
  clusters <- clusters_with(v)
  with_variance(list(value = fit$concordance[[1]], degrees = count - 1, limits = c(0, 1),
                     sums = replace(numeric(length(clusters)), clusters, fit$dfbeta),
                     clusters = clusters, one_more = c(0, 0), views = list(v)), count)
})

# The positives and the negatives; under a design, Kish's effective numbers of their clusters.
units_of <- function(v) {
  if (is_plain(v)) return(as.numeric(lengths(curve_of(v)[c("cases", "controls")])))
  c(kish_size(by_cluster(v, is_event(v))), kish_size(by_cluster(v, !is_event(v))))
}

overlap_of <- function(v) with(auc_estimate(v), min(units_of(v)) * value * (1 - value) + 1e-9)

as_measure <- function(task, answer) {
  if (task$measure == "auc") return(answer)
  lapply(answer[c("lower", "upper")], function(bound) derived(bound$source, 2 * bound$value - 1))
}

delong_bounds <- function(v) ends(from, "pROC::ci.auc", delong_interval(v)[c(1, 3)])

# A wide interval around extreme odds would magnify the last bit of the AUC.
logit_bounds <- function(auc, level) {
  if (!varies(auc)) return(c(NA_real_, NA_real_))
  odds <- stats::qlogis(auc$value)
  margin <- t_quantile(level, auc$degrees) * sqrt(auc$variance) / (auc$value * (1 - auc$value))
  if (abs(odds) > 7 && margin > 5) return(c(NA_real_, NA_real_))
  stats::plogis(odds + c(-1, 1) * margin)
}

modifiers$delong <- function(v, task) {
  if (is.null(curve_of(v))) return(undefined("pROC::roc"))
  c(as_measure(task, delong_bounds(v)),
    list(variance = from("pROC::var",
                         if (is.null(auc_estimate(v))) NA else auc_estimate(v)$variance)))
}

# With one cluster in a class, the variance leaves out how that class's clusters differ. Next
# to an AUC of 1, it is made of differences that rounding has spoiled.
modifiers$concordance <- function(v, task) {
  source <- "survival::concordance"
  auc <- auc_estimate(v)
  if (is.null(auc)) return(undefined(source))
  given <- concordance_of(v)$var[[1]]
  variance <- if (auc$degrees < 1 || (varies(auc) && given <= 1e-10)) withheld(source, given) else {
    if (!varies(auc) && given != 0) derived(source, 0) else from(source, given)
  }
  c(as_measure(task, ends(derived, source, logit_bounds(auc, v$settings$level))),
    list(variance = variance))
}

# The AUCs that a test with Hanley and McNeil's variance does not reject (Newcombe, 2006). That
# variance is scaled up to the `least` that the data show.
score_bounds <- function(auc, sizes, quantile, least) {
  modelled <- function(area) {
    area * (1 - area) * (1 + (mean(sizes) - 1) * ((1 - area) / (2 - area) + area / (1 + area))) /
      prod(sizes)
  }
  scale <- if (least > least_error^2) max(1, least / modelled(auc)) else 1
  vapply(0:1, function(limit) {
    beyond <- function(area) abs(auc - area) - quantile * sqrt(scale * modelled(area))
    inner <- auc + (limit - auc) * 1e-15  # at 0 and 1 the estimate is itself a root
    if (abs(limit - auc) < 1e-14 || beyond(inner) >= 0) return(auc)
    stats::uniroot(beyond, sort(c(inner, limit)), tol = 1e-16)$root
  }, 0)
}

modifiers$auc_interval <- function(v, task) {
  auc <- auc_estimate(v)
  source <- if (is_plain(v)) "pROC::ci.auc" else "survival::concordance"
  if (is.null(auc) || auc$degrees < 1) return(undefined(source))
  on_logit <- logit_bounds(auc, v$settings$level)
  on_logit[is.na(on_logit)] <- auc$value
  answer <- if (is_plain(v)) delong_bounds(v) else ends(derived, source, on_logit)
  if (overlap_of(v) < 25 || !varies(auc)) {
    sizes <- units_of(v)
    if (varies(auc) && !is_plain(v)) {
      sizes <- sqrt(sizes * rev(tapply(weights_of(v), is_event(v), kish_size)))
    }
    score <- score_bounds(auc$value, sizes, t_quantile(v$settings$level, auc$degrees),
                          if (is_plain(v)) 0 else auc$variance)
    answer <- holding(holding(answer, on_logit), score)
  }
  as_measure(task, answer)
}

modifiers$concordance_test <- function(v, task) {
  source <- "survival::concordance"
  sides <- lapply(list(v, other_view(v, task)), auc_estimate)
  if (!all(lengths(sides))) return(undefined(source))
  gap <- gap_between(sides[[1]], sides[[2]])
  gap <- with_variance(replace(gap, "limits", list(c(-Inf, Inf))), gap$degrees + 1)
  if (!varies(gap)) return(undefined(source))
  t <- gap$value / sqrt(gap$variance)
  parts <- list(statistic = t, degrees_of_freedom = gap$degrees,
                p_value = 2 * stats::pt(-abs(t), gap$degrees))
  c(lapply(parts, derived, source = source),
    ends(derived, source, plain(wald(gap, v$settings$level))))
}

# That of the test, widened like any other difference where both curves are nearly perfect or rest
# on few rows.
modifiers$auc_difference_interval <- function(v, task) {
  sides <- list(v, other_view(v, task))
  estimates <- lapply(sides, auc_estimate)
  if (!all(lengths(estimates)) || min(sapply(estimates, `[[`, "degrees")) < 1) {
    return(undefined("pROC::roc"))
  }
  task$modifier <- if (!is_plain(v)) "concordance_test" else {
    if (task$versus_model) "paired_delong" else "unpaired_delong"
  }
  textbook <- modifiers[[task$modifier]](v, task)
  if (max(vapply(sides, overlap_of, 0)) >= 5) return(textbook)
  gap <- gap_between(estimate_of(v, "auc"), estimate_of(sides[[2]], "auc"), task$versus_model > 0)
  if (is.null(textbook$lower) || anyNA(c(textbook$lower$value, cautious(gap, v$settings$level)))) {
    return(ends(derived, "stats::qt", cautious(gap, v$settings$level)))
  }
  holding(textbook, cautious(gap, guard_level(v$settings$level)))
}
