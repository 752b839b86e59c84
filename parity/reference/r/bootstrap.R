# ---- Bootstrap intervals: pROC ---------------------------------------------------------------

# Seeds just before the call, so that any single result can be repeated on its own.
seeded <- function(audit, call) {
  set.seed(audit$settings$seed, kind = "Mersenne-Twister", normal.kind = "Inversion",
           sample.kind = "Rejection")
  call
}

resampled <- function(audit, run, ...) {
  seeded(audit, run(..., conf.level = audit$settings$level, boot.n = audit$settings$bootstrap,
                    boot.stratified = audit$settings$stratified))
}

# Whether pROC can give an interval. For a class of one row it draws from 1:score, not from the
# scores. Unstratified, it drops a resample without positives but stops at one without negatives.
# It also stops unless two resamples are left.
can_resample <- function(audit, curve, fewest_positives = 0) {
  if (!has_variance(curve) || audit$settings$bootstrap < 2) return(FALSE)
  if (audit$settings$stratified) return(TRUE)
  positive <- curve$response == curve$levels[2]
  drawn <- seeded(audit, replicate(audit$settings$bootstrap, sum(sample(positive, replace = TRUE))))
  all(drawn >= fewest_positives & drawn < length(positive)) && sum(drawn > 0) >= 2
}

resampled_area <- function(audit, model, group, statistic, area) {
  over_curves(audit, model, group, names(bounds(statistic, no_interval)), function(curve) {
    if (!can_resample(audit, curve)) return(bounds(statistic, no_interval))
    curve$auc <- area(curve)
    bounds(statistic, resampled(audit, pROC::ci.auc, curve, method = "bootstrap")[c(1, 3)])
  })
}

bootstrap_auc <- function(audit, model, group = NULL) {
  resampled_area(audit, model, group, "auc_boot", function(curve) curve$auc)
}

bootstrap_partial_auc <- function(audit, model, corrected) {
  statistic <- if (corrected) "partial_auc_corrected_boot" else "partial_auc_boot"
  resampled_area(audit, model, NULL, statistic, function(curve) {
    partial_area(audit, curve, corrected)
  })
}

bootstrap_band <- function(audit, model) {
  # Divided, not stepped: pROC tests for an exact hit, and 0.1 * 3 is not 3 / 10.
  specificities <- (0:50) / 50
  over_curves(audit, model, NULL, "roc_band", function(curve) {
    if (!can_resample(audit, curve)) return(undefined("roc_band"))
    band <- resampled(audit, pROC::ci.se, curve, specificities = specificities)
    list(roc_band = cbind(specificities, band[, 1], band[, 3]))
  })
}

# The threshold is fixed, so the predicted labels say all that a resample needs.
bootstrap_at_threshold <- function(audit, model) {
  curve <- label_curve(audit, model)
  intervals <- if (can_resample(audit, curve, fewest_positives = 1)) {
    resampled(audit, pROC::ci.thresholds, curve, thresholds = 0.5)
  }
  side <- function(name) if (is.null(intervals)) no_interval else intervals[[name]][1, c(1, 3)]
  readings(audit, model, c(bounds("sensitivity_boot", side("sensitivity")),
                           bounds("specificity_boot", side("specificity"))), audit$classes[1])
}
