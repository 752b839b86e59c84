# ---- Between models and between subgroups ----------------------------------------------------

other_view <- function(v, task) {
  sides <- if (task$versus_model) c("model", "versus_model") else c("group", "versus_group")
  view_of(v$audit, replace(task, sides, task[rev(sides)]))
}

# The two values are the package's, on the rows that are compared.
modifiers$difference <- function(v, task) {
  sides <- lapply(list(first = v, second = other_view(v, task)), function(v) {
    once(v, paste("value of", task$measure, task$average, v$event, v$point),
         reading_of(v, task$measure, task$average)[c("value", "evidence", "source")])
  })
  gap <- sides$first$value - sides$second$value
  c(sides, list(value = derived(sides$first$source, if (is.finite(gap)) gap else NA_real_)))
}

modifiers$quotient <- function(v, task) {
  shares <- lapply(list(v, other_view(v, task)), share_of, task$measure)
  list(value = derived("base::table", shares[[1]]$value / shares[[2]]$value))
}

modifiers$folds <- function(v, task) {
  found <- lapply(v$settings$folds, function(fold) {
    one <- view_of(v$audit, replace(task, "group", fold))
    if (is_empty(one)) derived("base::table", NA) else reading_of(one, task$measure, task$average)
  })
  values <- vapply(found, function(reading) as.numeric(reading$value), 0)
  lapply(list(value = mean(values), spread = stats::sd(values)), derived,
         source = found[[1]]$source)
}

# pROC takes a paired difference's variance as var + var - 2 cov. Of two curves that are nearly
# but not quite the same, few digits are left.
comparable <- function(one, other, paired) {
  if (!has_variance(one) || !has_variance(other)) return(FALSE)
  if (!paired) return(TRUE)
  both <- pROC::var(one, method = "delong") + pROC::var(other, method = "delong")
  left <- both - 2 * pROC::cov(one, other, method = "delong")
  left == 0 || left >= 1e-5 * both
}

# `run` calls pROC::roc.test. With no variance that gives an infinite statistic and p = 0, on
# however few rows.
curve_test <- function(run, sound = comparable) function(v, task) {
  sides <- list(v, other_view(v, task))
  # pROC compares only curves of one direction.
  turned <- sides[[1]]$settings$direction != sides[[2]]$settings$direction
  curves <- lapply(sides, function(v) {
    if (turned) roc_of(v, is_event(v), oriented_scores(v), "higher") else curve_of(v)
  })
  one <- curves[[1]]
  other <- curves[[2]]
  if (is.null(one) || is.null(other)) return(undefined("pROC::roc"))
  paired <- task$versus_model > 0
  # One resample has no standard deviation, and pROC 1.18 stops at it.
  sound <- sound(one, other, paired) &&
    (task$modifier != "bootstrap_test" || v$settings$bootstrap > 1)
  test <- if (sound) run(v, one, other, paired = paired) else {
    tryCatch(suppressWarnings(run(v, one, other, paired = paired)), error = function(error) NULL)
  }
  sound <- sound && is.finite(test$statistic) &&
    (abs(test$statistic) < 1e7 || task$modifier == "venkatraman")
  parts <- list(statistic = test$statistic, p_value = test$p.value,
                degrees_of_freedom = test$parameter, lower = test$conf.int[1],
                upper = test$conf.int[2])
  found <- lapply(parts, function(part) (if (sound) from else withheld)("pROC::roc.test",
                                                                        part[[1]]))
  if (sound && task$modifier == "unpaired_delong") {  # pROC gives that test no interval
    error <- sqrt(pROC::var(one, method = "delong") + pROC::var(other, method = "delong"))
    margin <- t_quantile(v$settings$level, test$parameter) * error
    interval <- diff(rev(test$estimate)) + c(-1, 1) * margin
    found[c("lower", "upper")] <- ends(derived, "pROC::roc.test", unname(interval))
  }
  found
}

modifiers$paired_delong <- modifiers$unpaired_delong <- curve_test(function(v, ...) {
  pROC::roc.test(..., method = "delong", alternative = "two.sided", conf.level = v$settings$level)
})

modifiers$bootstrap_test <- curve_test(function(v, ...) {
  resampled(v, pROC::roc.test, ..., method = "bootstrap", alternative = "two.sided")
})

modifiers$venkatraman <- curve_test(sound = function(...) TRUE, function(v, ...) {
  seeded(v, pROC::roc.test(..., method = "venkatraman", boot.n = v$settings$venkatraman,
                           ties.method = "first"))
})
