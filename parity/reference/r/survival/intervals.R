# ---- Follow-up times: the names in the catalogue, intervals and comparisons -------------------

timed_limits <- list(
  gini = c(-1, 1), youden_index = c(-1, 1), scaled_brier = c(-Inf, 1),
  net_benefit_at_threshold = c(-Inf, 1), observed_expected = c(0, Inf),
  observed_expected_in_full = c(0, Inf), lr_positive = c(0, Inf), lr_negative = c(0, Inf),
  calibration_slope = c(-Inf, Inf), calibration_intercept = c(-Inf, Inf))

of_decisions <- c("sensitivity", "fnr", "specificity", "fpr", "ppv", "npv", "accuracy", "f1",
                  "selection_rate", "youden_index", "balanced_accuracy", "lr_positive",
                  "lr_negative", "net_benefit_at_threshold")

for (each in names(timed)) local({
  name <- each
  measures[[paste0("timed_", name)]] <<- function(v) {
    reading <- timed_reading(v, name)
    if (is.null(reading)) derived(product_limit(v), NA_real_) else
      reading[c("value", "evidence", "source")]
  }
  measures[[paste0("timed_cut_", name)]] <<- function(v) {
    measures[[paste0("timed_", name)]](at_cut(v))
  }
  influences[[paste0("timed_", name)]] <<- function(v) {
    reading <- timed_reading(v, name)
    if (!isTRUE(is.finite(reading$value))) return(NULL)
    rows <- once(v, paste("influence on", name), as.numeric(reading$influence()))
    list(value = reading$value, each = function() rows, strata = function() rep(1L, length(rows)),
         possible = rbind(c(reading$reach, range(rows))),
         limits = if (name %in% names(timed_limits)) timed_limits[[name]] else c(0, 1),
         scale = if (name == "observed_expected") "log" else "identity",
         counted = name %in% of_decisions)
  }
})

timed_count <- function(rows) function(v) derived("base::sum", sum(rows(cohort_of(v))))

add_measures(list(
  timed_rows = timed_count(nrow),
  timed_events = timed_count(function(cohort) cohort$case),
  timed_competing_events = timed_count(function(cohort) cohort$status == 2),
  timed_censored = timed_count(function(cohort) is_censored(cohort)),
  timed_at_risk = timed_count(function(cohort) cohort$beyond),
  timed_predicted_positives = function(v) derived("base::sum", sum(is_positive(v))),
  timed_median_follow_up = function(v) from(product_limit(v), median_follow_up(cohort_of(v)))))

rankings <- c("auc", "gini", "harrell_c", "uno_c")

timed_name <- function(task) sub("^timed_", "", task$measure)

# With 100 cases and 100 controls the packages' own intervals hold their level; for an AUC or a C,
# only if the classes overlap enough too.
is_ample <- function(v, name, overlap) {
  cohort <- cohort_of(v)
  fewer <- min(sum(cohort$case), sum(!cohort$case & !is_censored(cohort)))
  if (!is_plain(v) || fewer < 100) return(FALSE)
  if (name %in% c("brier", "observed_expected", "calibration_slope")) return(TRUE)
  name %in% rankings && (!overlap || {
    area <- timed_reading(v, sub("gini", "auc", name))$value
    fewer * area * (1 - area) >= 20 - 1e-9
  })
}

# Score's variances have the factor n / (n - 1), and the other packages' do not.
as_published <- function(v, name, estimate) {
  if (!is_plain(v)) return(estimate)
  if (!name %in% c("auc", "gini", "brier")) estimate$variance <- moment(estimate, 2)
  replace(estimate, "degrees", Inf)
}

made_from <- function(source, answer) lapply(answer, function(reading) {
  if (reading$evidence == "derived") derived(source, reading$value) else reading
})

modifiers$timed_wald <- function(v, task) {
  if (is.null(estimate <- estimate_of(v, task$measure))) return(undefined(product_limit(v)))
  reading <- timed_reading(v, timed_name(task))
  if (is_plain(v) && !is.null(reading$bounds) && varies(estimate)) {
    return(ends(from, reading$source, reading$bounds))
  }
  made_from(reading$source, wald(as_published(v, timed_name(task), estimate), v$settings$level))
}

modifiers$timed_variance <- function(v, task) {
  estimate <- estimate_of(v, task$measure)
  if (is.null(estimate) || estimate$degrees < 1) return(undefined("riskRegression::Score"))
  reading <- timed_reading(v, timed_name(task))
  if (!varies(estimate)) return(list(variance = derived(reading$source, 0)))
  list(variance = if (is_plain(v) && !is.null(reading$error)) from(reading$source, reading$error^2)
       else derived(reading$source, estimate$variance))
}

modifiers$timed_interval <- function(v, task) {
  if (is.null(estimate <- estimate_of(v, task$measure))) return(undefined(product_limit(v)))
  textbook <- modifiers$timed_wald(v, task)
  if (is_ample(v, timed_name(task), overlap = TRUE) && varies(estimate)) return(textbook)
  made_from(textbook$lower$source, guarded(estimate, v$settings$level, textbook))
}

modifiers$timed_contrast <- function(v, task) {
  name <- timed_name(task)
  views <- list(v, other_view(v, task))
  # Two models' expected risks differ by chance too, so here they are not taken as given.
  measure <- paste0(task$measure, if (name == "observed_expected") "_in_full")
  sides <- lapply(views, estimate_of, measure)
  if (!all(lengths(sides))) return(undefined(product_limit(v)))
  paired <- task$versus_model > 0
  gap <- gap_between(sides[[1]], sides[[2]], paired)
  if (paired && name %in% rankings) {
    # Two very good models may differ most on the rare hard case, which a small sample lacks.
    own <- abs(c(sides[[1]]$one_more, sides[[2]]$one_more))
    gap$one_more <- c(-1, 1) * max(gap$one_more, own / 4)
  }
  answer <- if (all(vapply(views, is_ample, TRUE, name, !paired)) && varies(gap)) {
    gap <- as_published(v, name, gap)
    c(wald(gap, v$settings$level),
      list(p_value = derived("", 2 * stats::pnorm(-abs(gap$value) / sqrt(gap$variance)))))
  } else {
    tested(gap, v$settings$level)
  }
  made_from(timed_reading(v, name)$source, answer)
}

# A share, and as many uncensored, independent rows as would give it as precisely. At 0 and 1,
# Kish's size of its denominator's clusters stands in. NULL where it is undefined.
sized_share <- function(v, name) {
  estimate <- estimate_of(v, paste0("timed_", name))
  if (is.null(estimate) || (!is_plain(v) && estimate$degrees < 1)) return(NULL)
  estimate <- as_published(v, name, estimate)
  reading <- timed_reading(v, name)
  share <- min(estimate$value, 1)
  size <- if (varies(estimate)) share * (1 - share) / estimate$variance else
    kish_size(by_cluster(v, reading$among))
  level <- v$settings$level
  size <- size * (t_quantile(level, Inf) / t_quantile(level, estimate$degrees))^2
  guard <- clopper_pearson(share, size, guard_level(level, exact = TRUE))
  # The effective size does not see the heavy rows that a small sample lacks.
  if (weighted(v) && varies(estimate)) guard <- range(guard, cautious(estimate, guard_level(level)))
  list(value = share, size = size, source = reading$source, guard = guard)
}

modifiers$timed_proportion <- function(v, task) {
  if (is.null(share <- sized_share(v, timed_name(task)))) return(undefined(product_limit(v)))
  if (v$settings$interval == "exact") {
    return(ends(derived, share$source, clopper_pearson(share$value, share$size, v$settings$level)))
  }
  holding(ends(derived, share$source, wilson(share$value, share$size, either_side(v)[2])),
          share$guard)
}

modifiers$timed_ratio <- function(v, task) {
  rates <- if (timed_name(task) == "lr_positive") c("sensitivity", "fpr") else
    c("fnr", "specificity")
  one <- sized_share(v, rates[1])
  other <- sized_share(v, rates[2])
  if (!isTRUE(one$value > 0) || !isTRUE(other$value > 0)) return(undefined(product_limit(v)))
  ratio <- one$value / other$value
  error <- sqrt((1 / one$value - 1) / one$size + (1 / other$value - 1) / other$size)
  reach <- sqrt(log(one$guard / one$value)^2 + rev(log(other$guard / other$value))^2)
  holding(ends(derived, one$source, ratio * exp(either_side(v) * error)),
          ratio * exp(c(-1, 1) * reach))
}

modifiers[c("timed_interval", "timed_proportion")] <- lapply(
  modifiers[c("timed_interval", "timed_proportion")], function(modifier) function(v, task) {
    if (startsWith(task$measure, "timed_cut_")) v <- at_cut(v)
    modifier(v, replace(task, "measure", sub("timed_cut_", "timed_", task$measure)))
  })
