# ---- Clusters and weights: survey and survival -----------------------------------------------

least_error <- 1e-12

# Without clusters, every row of the audit is one.
clusters_of <- function(v) once(v, "clusters", {
  v$own(if (is.null(v$audit$clusters)) seq_along(v$audit$truth) else v$audit$clusters)
})

cluster_count <- function(v) {
  if (is.null(v$audit$clusters)) length(v$audit$truth) else max(v$audit$clusters)
}

# For every cluster of the audit, so that two views' sums line up.
by_cluster <- function(v, values) {
  sums <- numeric(cluster_count(v))
  if (is.null(v$audit$clusters)) return(replace(sums, clusters_of(v), values))
  present <- once(v, "present", unique(clusters_of(v)))
  replace(sums, present, rowsum(as.numeric(values), clusters_of(v), reorder = FALSE))
}

clusters_among <- function(v, among) sum(tabulate(clusters_of(v)[among]) > 0)

kish_size <- function(weights) sum(weights)^2 / sum(weights^2)

# `each` is an estimate's derivative by each row's weight.
influence_of <- function(v, each, among = TRUE) {
  w <- weights_of(v)
  if (v$variant == "prevalence") {  # the classes' shares are given, and add no variance
    each <- each - as.numeric(tapply(each * w, v$truth, sum) / tapply(w, v$truth, sum))[v$truth]
  }
  list(sums = by_cluster(v, each * w), clusters = clusters_among(v, among))
}

# Clusters that the two share count as dependent.
influence_on_gap <- function(one, other, scales = c(1, 1)) {
  list(sums = one$sums * scales[1] - other$sums * scales[2],
       clusters = min(one$clusters, other$clusters))
}

standard_error <- function(influence) {
  if (influence$clusters < 2) return(NA_real_)
  error <- sqrt(sum(influence$sums^2) * influence$clusters / (influence$clusters - 1))
  if (error > least_error) error else NA_real_
}

t_quantile <- function(v, freedom) {
  if (freedom > 0) stats::qt((1 + v$settings$level) / 2, freedom) else NA_real_
}

margins <- function(v, influence) {
  c(-1, 1) * t_quantile(v, influence$clusters - 1) * standard_error(influence)
}

# As many independent rows, each with the variance `spread`, would be as precise.
effective_size <- function(spread, influence) {
  variance <- sum(influence$sums^2) * length(influence$sums) / (length(influence$sums) - 1)
  if (variance > least_error^2) spread / variance else NA_real_
}

# Wilson's method came with survey 4.5, which few distributions have yet.
survey_has_method <- function(v) {
  v$settings$interval == "exact" ||
    once(v$audit, "survey 4.5", utils::packageVersion("survey") >= "4.5")
}

# svyciprop on a subset of the whole design. A cluster can go in as one row that holds its share,
# which gives the same and is far quicker; but the "beta" method counts the rows.
survey_interval <- function(v, share) {
  exact <- v$settings$interval == "exact"
  if (is.null(v$audit$clusters) || exact) {
    design <- once(v$audit, "design", {
      rows <- data.frame(weight = weights_of(v$audit))
      rows$cluster <- v$audit$clusters
      ids <- if (is.null(v$audit$clusters)) ~1 else ~cluster
      survey::svydesign(ids, weights = ~weight, data = rows)
    })
    own <- v$own(seq_len(nrow(design)))
    everywhere <- function(flags) replace(logical(nrow(design)), own, flags)
    design <- stats::update(design, hit = everywhere(share$hit))[everywhere(share$among), ]
  } else {
    total <- by_cluster(v, share$among * weights_of(v))
    hits <- by_cluster(v, (share$among & share$hit) * weights_of(v))
    # Making a design takes far longer than using it, so one serves all, with new weights.
    design <- once(v$audit, "design", {
      survey::svydesign(~1, probs = ~chance, data = data.frame(chance = rep(1, length(total))))
    })
    design$prob[] <- 1 / total
    design <- stats::update(design, hit = hits / total)[total > 0, ]
  }
  attr(survey::svyciprop(~hit, design, if (exact) "beta" else "wilson", v$settings$level), "ci")
}

measures$clusters <- function(v) derived("base::unique", length(unique(clusters_of(v))))
measures$effective_size <- function(v) derived("base::sum", kish_size(weights_of(v)))
measures$clustered_size <- function(v) derived("base::sum", any_size(share_of(v, "accuracy")))

concordance_of <- function(v) for_event(v, "concordance", {
  arguments <- list(survival::Surv(as.numeric(is_event(v))), oriented_scores(v),
                    weights = weights_of(v), timefix = FALSE, std.err = !v$resampled)
  if (!v$resampled) arguments <- c(arguments, list(cluster = clusters_of(v), influence = 1))
  do.call(survival::concordancefit, arguments)
})

influence_on_auc <- function(v) {
  sums <- numeric(cluster_count(v))
  sums[sort(unique(clusters_of(v)))] <- concordance_of(v)$dfbeta
  list(sums = sums, clusters = min(clusters_among(v, is_event(v)), clusters_among(v, !is_event(v))))
}

# With one cluster in a class, the variance leaves out how that class's clusters differ. Next
# to an AUC of 1, it is made of differences that rounding has spoiled.
modifiers$concordance <- function(v, task) {
  source <- "survival::concordance"
  if (!both_classes(v)) return(undefined(source))
  fit <- concordance_of(v)
  influence <- influence_on_auc(v)
  auc <- fit$concordance[[1]]
  interval <- if (!is.na(standard_error(influence))) {
    stats::plogis(stats::qlogis(auc) + margins(v, influence) / (auc * (1 - auc)))
  } else c(NA_real_, NA_real_)
  lost <- !anyNA(interval) && fit$var <= 1e-10
  variance <- if (influence$clusters < 2 || lost) withheld(source, fit$var) else {
    if (anyNA(interval) && fit$var != 0) derived(source, 0) else from(source, fit$var[[1]])
  }
  # A wide interval around extreme odds magnifies the last bit of the AUC.
  if (!anyNA(interval) && abs(stats::qlogis(auc)) > 7 &&
        margins(v, influence)[2] > 5 * auc * (1 - auc)) interval[] <- NA_real_
  if (task$measure == "gini") interval <- 2 * interval - 1
  c(ends(derived, source, interval), list(variance = variance))
}

modifiers$concordance_test <- function(v, task) {
  source <- "survival::concordance"
  other <- other_view(v, task)
  if (!both_classes(v) || !both_classes(other)) return(undefined(source))
  gap <- concordance_of(v)$concordance[[1]] - concordance_of(other)$concordance[[1]]
  influence <- influence_on_gap(influence_on_auc(v), influence_on_auc(other))
  t <- gap / standard_error(influence)
  if (is.na(t)) return(undefined(source))
  freedom <- influence$clusters - 1
  parts <- list(statistic = t, freedom = freedom, p_value = 2 * stats::pt(-abs(t), freedom))
  c(lapply(parts, derived, source = source), ends(derived, source, gap + margins(v, influence)))
}
