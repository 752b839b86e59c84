# ---- Bootstrap intervals: pROC ---------------------------------------------------------------

# Seeds just before the call, so that any single result can be repeated on its own.
seeded <- function(v, call) {
  set.seed(v$settings$seed, kind = "Mersenne-Twister", normal.kind = "Inversion",
           sample.kind = "Rejection")
  call
}

# For a class of one row pROC makes as many draws as its score is large, which can exhaust memory.
# What it then gives is withheld in any case.
resampled <- function(v, run, ...) {
  classes <- do.call(c, lapply(Filter(is.list, list(...)), `[`, c("cases", "controls")))
  if (v$settings$stratified && any(unlist(classes[lengths(classes) == 1]) > 1000)) {
    stop("pROC cannot resample a class of one row")
  }
  seeded(v, run(..., conf.level = v$settings$level, boot.n = v$settings$bootstrap,
                boot.stratified = v$settings$stratified))
}

# Whether pROC can give an interval. For a class of one row it draws from 1:score, not from the
# scores. Unstratified, it drops a resample without positives but stops at one without negatives.
# It also stops unless two resamples are left.
can_resample <- function(v, curve, fewest_positives) {
  if (!has_variance(curve) || v$settings$bootstrap < 2) return(FALSE)
  if (v$settings$stratified) return(TRUE)
  positive <- curve$response == curve$levels[2]
  drawn <- seeded(v, replicate(v$settings$bootstrap, sum(sample(positive, replace = TRUE))))
  all(drawn >= fewest_positives & drawn < length(positive)) && sum(drawn > 0) >= 2
}

modifiers$roc_bootstrap <- function(v, task) {
  measure <- task$measure
  # The threshold is fixed, so the predicted labels say all that a resample of a rate needs.
  of_labels <- measure %in% c("sensitivity", "specificity")
  curve <- if (of_labels) label_curve(v) else curve_of(v)
  if (is.null(curve)) return(undefined("pROC::roc"))
  kind <- if (can_resample(v, curve, fewest_positives = of_labels)) from else withheld
  if (of_labels) {
    return(ends(kind, "pROC::ci.thresholds", for_event(v, "resampled rates", {
      resampled(v, pROC::ci.thresholds, curve, thresholds = 0.5)
    })[[measure]][1, c(1, 3)]))
  }
  if (measure == "roc_band") {
    return(list(value = kind("pROC::ci.se", {
      band <- resampled(v, pROC::ci.se, curve, specificities = band_specificities)
      cbind(band_specificities, band[, 1], band[, 3])
    })))
  }
  if (measure != "auc") curve$auc <- partial_area(curve, v, measure == "partial_auc_corrected")
  ends(kind, "pROC::ci.auc", resampled(v, pROC::ci.auc, curve, method = "bootstrap")[c(1, 3)])
}

# ---- Bootstrap intervals: boot ---------------------------------------------------------------

# One run of boot for all the tasks of a batch. It draws clusters, or else rows; in strata, the
# negatives first. Gives each task's reading on all rows, and its replicates in a matrix.
run_boot <- function(v, tasks, stratified) {
  rows <- v$own(seq_along(v$audit$truth))
  units <- if (is.null(v$audit$clusters)) rows else unname(split(rows, clusters_of(v)))
  strata <- if (stratified) 1L + is_event(v) else rep(1L, length(units))
  if (min(table(strata)) < 2) return(NULL)
  readings <- function(drawn) {
    views <- list(kept = new.env())
    lapply(tasks, function(task) {
      one <- once(views, paste("variant", task$variant),
                  new_view(v$audit, v$model, unlist(units[drawn]), task$variant, resampled = TRUE))
      if (isTRUE(one$lacks_class)) return(derived("", NA_real_))
      suppressWarnings(reading_of(asked(one, task), task$measure, task$average))
    })
  }
  whole <- readings(seq_along(units))
  widths <- lengths(lapply(whole, `[[`, "value"))
  count <- 0
  statistic <- function(all, drawn) {
    if ((count <<- count + 1) %% ceiling(v$settings$bootstrap / 20) == 0) v$audit$tick()
    unlist(Map(function(one, width) rep_len(as.numeric(one$value), width), readings(drawn), widths))
  }
  found <- seeded(v, boot::boot(seq_along(units), statistic, v$settings$bootstrap, strata = strata,
                                simple = TRUE, parallel = "no"))
  owner <- rep(seq_along(tasks), widths)
  lapply(seq_along(tasks),
         function(at) c(whole[[at]], list(t = found$t[, owner == at, drop = FALSE])))
}

# The quantiles are of type 7, as pROC's are. boot.ci interpolates in another way.
modifiers$bootstrap <- modifiers$stratified_bootstrap <- function(v, task) {
  found <- once(task, "boot", tryCatch(
    run_boot(v, task$together, task$modifier == "stratified_bootstrap"), error = identity))
  if (inherits(found, "error")) stop(found)
  found <- found[[task$position]]
  if (is.null(found) || anyNA(found$value)) return(undefined("boot::boot"))
  source <- paste("boot::boot,", found$source)
  defined <- found$t[stats::complete.cases(found$t), , drop = FALSE]
  tail <- (1 - v$settings$level) / 2
  few <- nrow(found$t) - nrow(defined) <= round(nrow(found$t) * tail, 9) && nrow(defined) > 1
  kind <- if (!few) withheld else if (found$evidence == "package") from else derived
  bounds <- apply(defined, 2, stats::quantile, c(tail, 1 - tail), names = FALSE, type = 7)
  if (ncol(defined) == 1) ends(kind, source, bounds) else {
    list(value = kind(source, cbind(band_specificities, t(bounds))))
  }
}
