# ---- Tests between models and between subgroups ----------------------------------------------

# `tests` has for each comparison its place and its values, with the p-value under `name`.
with_holm <- function(audit, tests, name) {
  raw <- vapply(tests, function(test) as.numeric(test$values[[paste0(name, "_p_value")]]), 0)
  adjusted <- stats::p.adjust(raw, method = "holm", n = sum(!is.na(raw)))
  collect(seq_along(tests), function(index) {
    test <- tests[[index]]
    test$values[[paste0(name, "_p_holm")]] <- adjusted[index]
    readings(audit, test$model, test$values, test[["class"]], test[["group"]], test$versus)
  })
}

pairs_of <- function(items) utils::combn(items, 2, simplify = FALSE)

compare_errors <- function(audit) {
  right <- lapply(seq_along(audit$models), function(model) {
    as_classes(2L - (as.integer(predictions(audit, model)) == as.integer(audit$truth)),
               c("right", "wrong"))
  })
  with_holm(audit, name = "model_mcnemar", lapply(pairs_of(seq_along(right)), function(pair) {
    both <- table(right[[pair[1]]], right[[pair[2]]])
    list(model = pair[1], versus = audit$models[[pair[2]]]$name, values = list(
      only_model_right = both["right", "wrong"], only_versus_right = both["wrong", "right"],
      model_mcnemar_p_value = stats::mcnemar.test(both, correct = TRUE)$p.value))
  }))
}

# With no variance pROC prints an infinite statistic and p = 0, on however few rows.
testable <- function(test) is.finite(test$statistic) && abs(test$statistic) < 1e7

# pROC takes a paired difference's variance as var + var - 2 cov. Of two curves that are nearly
# but not quite the same, few digits are left.
comparable <- function(one, other, paired) {
  if (!has_variance(one) || !has_variance(other)) return(FALSE)
  if (!paired) return(TRUE)
  both <- pROC::var(one, method = "delong") + pROC::var(other, method = "delong")
  left <- both - 2 * pROC::cov(one, other, method = "delong")
  left == 0 || left >= 1e-5 * both
}

auc_difference <- function(one, other) {
  if (is.null(one) || is.null(other)) NA_real_ else as.numeric(one$auc) - as.numeric(other$auc)
}

delong_test <- function(audit, one, other, paired) {
  statistics <- if (paired) {
    c("delong_z", "delong_p_value", "auc_difference_lower", "auc_difference_upper")
  } else {
    c("delong_t", "delong_p_value", "delong_df")
  }
  values <- undefined(statistics)
  if (comparable(one, other, paired)) {
    test <- pROC::roc.test(one, other, method = "delong", paired = paired,
                           alternative = "two.sided", conf.level = audit$settings$level)
    if (testable(test)) {
      values[] <- c(test$statistic, test$p.value, if (paired) test$conf.int else test$parameter)
    }
  }
  c(values, auc_difference = auc_difference(one, other))
}

bootstrap_test <- function(audit, one, other, paired) {
  values <- undefined("bootstrap_z", "bootstrap_p_value")
  # One resample has no standard deviation, and pROC 1.18 stops at it.
  if (audit$settings$bootstrap >= 2 && comparable(one, other, paired)) {
    test <- resampled(audit, pROC::roc.test, one, other, method = "bootstrap", paired = paired,
                      alternative = "two.sided")
    if (testable(test)) values[] <- c(test$statistic, test$p.value)
  }
  values
}

venkatraman_test <- function(audit, one, other, paired) {
  if (is.null(one)) return(undefined("venkatraman_e", "venkatraman_p_value"))
  test <- seeded(audit, pROC::roc.test(one, other, method = "venkatraman", paired = paired,
                                       boot.n = audit$settings$venkatraman, ties.method = "first"))
  list(venkatraman_e = test$statistic[[1]], venkatraman_p_value = test$p.value)
}

curve_test <- function(method) {
  switch(method, delong = delong_test, bootstrap = bootstrap_test, venkatraman = venkatraman_test)
}

compare_models <- function(audit, method) {
  scored <- which(vapply(audit$models, has_scores, TRUE))
  with_holm(audit, name = method, collect(events(audit), function(event) {
    curves <- lapply(scored, function(model) roc_curve(audit, model, event))
    lapply(pairs_of(seq_along(scored)), function(pair) {
      list(model = scored[pair[1]], class = curve_class(audit, event),
           versus = audit$models[[scored[pair[2]]]]$name,
           values = curve_test(method)(audit, curves[[pair[1]]], curves[[pair[2]]], TRUE))
    })
  }))
}

# Compares each group in `groups` with the one at the same position in `versus`.
compare_groups <- function(audit, model, groups, versus, method) {
  involved <- unique(c(groups, versus))
  with_holm(audit, name = method, collect(events(audit), function(event) {
    curves <- lapply(involved, function(group) roc_curve(audit, model, event, group))
    curve_of <- function(group) curves[[match(group, involved)]]
    Map(function(one, other) {
      list(model = model, class = curve_class(audit, event), group = one,
           versus = group_name(audit, other),
           values = curve_test(method)(audit, curve_of(one), curve_of(other), FALSE))
    }, groups, versus)
  }))
}
