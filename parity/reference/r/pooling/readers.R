# ---- Readers and cases both random: Obuchowski and Rockette ----------------------------------
#
# No R package of the runtime has this analysis. pROC gives each reader's AUC, and the rest is
# ours. A result is a value, and its shift when each case of the study is left out.

group_codes <- function(audit, numbers) {
  codes <- integer(length(audit$truth))
  for (k in seq_along(numbers)) codes[audit$groups[[numbers[k]]]$rows] <- k
  codes
}

readers_of <- function(v) {
  v$own(once(v$audit, "readers", group_codes(v$audit, unlist(v$settings$readers))))
}

# A --by column holds modalities if some case occurs under two of its values.
modalities_of <- function(v) v$own(once(v$audit, "modalities", {
  sizes <- vapply(v$audit$groups, function(group) as.numeric(length(group$rows)), 0)
  column <- (cumsum(sizes) - 1) %/% length(v$audit$truth)  # the groups of each hold every row
  own <- setdiff(seq_along(sizes), unlist(v$settings[c("folds", "grades", "readers")]))
  columns <- lapply(split(own, column[own]), group_codes, audit = v$audit)
  case <- v$audit$clusters
  varying <- Filter(function(codes) any(codes != codes[match(case, case)]), columns)
  as.integer(interaction(c(list(rep(1, length(case))), varying), drop = TRUE))
}))

counted_among <- function(v, measure) {
  switch(measure, sensitivity = is_event(v), specificity = !is_event(v), rep(TRUE, length(v$truth)))
}

# The shifts of top / bottom, when each case takes its part of both with it.
without_each_case <- function(top, bottom, off_top, off_bottom) {
  ifelse(off_bottom < bottom, (top * off_bottom - bottom * off_top) / (bottom - off_bottom), NA) /
    bottom
}

# For each row, the rows of the other class below it; a tie counts half.
others_below <- function(score, ill) rank(score) - stats::ave(score, ill, FUN = rank)

reader_auc <- function(v, score, ill, case) {
  count <- cluster_count(v)
  curve <- roc_of(v, ill, score, "higher")
  if (is.null(curve)) return(NULL)
  below <- others_below(score, ill)
  won <- ifelse(ill, below, sum(ill) - below)
  own <- cbind(tabulate(case[ill], count), tabulate(case[!ill], count))
  lost <- sums_by(won, case, count)
  for (k in which(own[, 1] > 0 & own[, 2] > 0)) {  # its own pairs were counted twice
    lost[k] <- lost[k] - sum(others_below(score[case == k], ill[case == k])[ill[case == k]])
  }
  pairs <- as.numeric(sum(ill)) * sum(!ill)
  left <- as.numeric(sum(ill) - own[, 1]) * (sum(!ill) - own[, 2])
  c(as.numeric(curve$auc), without_each_case(sum(won[ill]), pairs, lost, pairs - left))
}

reader_share <- function(hit, case, count) {
  if (!length(hit)) return(NULL)
  c(mean(hit), without_each_case(as.numeric(sum(hit)), as.numeric(length(hit)),
                                 tabulate(case[hit], count), tabulate(case, count)))
}

# A row for each reader: the value, then the shifts. NULL if one of them has no value.
readings_of <- function(v, measure) once(v, paste("readings", measure, v$event), (function() {
  if (!length(v$truth)) return(NULL)
  ill <- is_event(v)
  case <- clusters_of(v)
  among <- counted_among(v, measure)
  said <- if (measure == "auc") oriented_scores(v) else as.integer(predictions(v))
  hit <- if (measure == "accuracy") said == as.integer(v$truth) else (said == v$event) == ill
  way <- factor(modalities_of(v))
  found <- lapply(split(seq_along(ill), readers_of(v)), function(rows) {
    cells <- lapply(split(rows, way[rows]), function(cell) {
      if (measure == "auc") return(reader_auc(v, said[cell], ill[cell], case[cell]))
      reader_share(hit[cell][among[cell]], case[cell][among[cell]], cluster_count(v))
    })
    if (all(lengths(cells))) Reduce(`+`, cells) / length(cells)
  })
  if (all(lengths(found))) do.call(rbind, found)
})())

# Between the rows of `readings`.
jackknife_covariances <- function(readings, cases) {
  stats::cov(t(readings[, 1 + cases, drop = FALSE])) * (length(cases) - 1)^2 / length(cases)
}

off_diagonal <- function(square) mean(square[row(square) != col(square)])

# Of the sum of all terms. The spread within a panel of readers holds their own variance, and
# that of the cases which they do not share. A panel of one, such as a model, is fixed.
variance_over_readers <- function(terms, panel, cases) {
  covariances <- jackknife_covariances(terms, cases)
  panels <- Filter(function(rows) length(rows) > 1, split(seq_along(panel), panel))
  spread <- vapply(panels, function(rows) length(rows) * stats::var(terms[rows, 1]), 0)
  unshared <- vapply(panels, function(rows) {
    length(rows) * (mean(diag(covariances)[rows]) - off_diagonal(covariances[rows, rows]))
  }, 0)
  variance <- sum(spread) + max(sum(covariances) - sum(unshared), 0)
  hillis <- if (!isTRUE(variance > 1e-15)) Inf else {
    variance^2 / sum(spread^2 / (lengths(panels) - 1))
  }
  list(variance = variance, of_cases = sum(covariances), freedom = min(hillis, length(cases) - 1))
}

reader_parts <- function(measure, parts) {
  all <- c("value", "lower", "upper", "error", "freedom", "p_value", "var_reader",
           "var_interaction", "var_error", "cov1", "cov2", "cov3")
  sapply(all, simplify = FALSE, function(part) {
    value <- if (is.null(parts[[part]])) NA_real_ else unname(parts[[part]])
    rounding <- grepl("^(var|cov)", part) && isTRUE(abs(value) <= 1e-15)  # of terms that cancel
    derived(if (measure == "auc") "pROC::auc" else "base::mean", if (rounding) 0 else value)
  })
}

# The mean over the readers, with the published interval.
hillis_parts <- function(v, measure) {
  readings <- readings_of(v, measure)
  if (is.null(readings)) return(list())
  parts <- list(value = mean(readings[, 1]))
  if (anyNA(readings)) return(parts)
  cases <- unique(clusters_of(v))
  if (nrow(readings) > 1) {
    covariances <- jackknife_covariances(readings, cases)
    parts$var_error <- mean(diag(covariances))
    parts$cov2 <- off_diagonal(covariances)
    parts$var_reader <- stats::var(readings[, 1]) - parts$var_error + parts$cov2
  }
  found <- variance_over_readers(readings / nrow(readings), rep(1, nrow(readings)), cases)
  error <- if (found$variance > 1e-15) sqrt(found$variance) else 0
  margin <- t_quantile(v$settings$level, found$freedom) * error
  c(parts, found, error = error,
    lower = max(parts$value - margin, 0), upper = min(parts$value + margin, 1))
}

modifiers$hillis <- function(v, task) reader_parts(task$measure, hillis_parts(v, task$measure))

# Never narrower than Wilson's interval for these very readers, which a single reader gets.
modifiers$readers <- function(v, task) {
  parts <- hillis_parts(v, task$measure)
  if (is.null(parts$lower)) return(reader_parts(task$measure, parts))
  readers <- nrow(readings_of(v, task$measure))
  fewest <- if (task$measure != "auc") sum(clusters_with(v, counted_among(v, task$measure))) else
    min(sum(clusters_with(v, is_event(v))), sum(clusters_with(v, !is_event(v))))
  size <- if (parts$of_cases <= 1e-15) fewest else
    min(parts$value * (1 - parts$value) / parts$of_cases, 4 * fewest * readers^(1 / 3))
  bounds <- wilson(parts$value, size, t_quantile(v$settings$level, fewest - 1))
  parts[c("lower", "upper")] <- range(bounds, if (readers > 1) c(parts$lower, parts$upper))
  reader_parts(task$measure, parts)
}

# Of the two-way model of modality and reader, from its mean squares.
reader_components <- function(one, other, cases) {
  covariances <- jackknife_covariances(rbind(one, other), cases)
  table <- data.frame(value = c(one[, 1], other[, 1]), side = gl(2, nrow(one)),
                      reader = gl(nrow(one), 1, 2 * nrow(one)))
  # The warning is about a perfect fit.
  squares <- suppressWarnings(stats::anova(stats::lm(value ~ side + reader, table)))[["Mean Sq"]]
  same_side <- outer(table$side, table$side, "==")
  same_reader <- outer(table$reader, table$reader, "==")
  var <- mean(diag(covariances))
  cov1 <- mean(covariances[same_reader & !same_side])
  cov2 <- mean(covariances[!same_reader & same_side])
  cov3 <- mean(covariances[!same_reader & !same_side])
  list(var_reader = (squares[2] - squares[3]) / 2 - cov1 + cov3, var_error = var, cov1 = cov1,
       var_interaction = squares[3] - var + cov1 + cov2 - cov3, cov2 = cov2, cov3 = cov3)
}

modifiers$readers_difference <- function(v, task) {
  views <- list(v, other_view(v, task))
  one <- readings_of(views[[1]], task$measure)
  other <- readings_of(views[[2]], task$measure)
  if (is.null(one) || is.null(other)) return(reader_parts(task$measure, list()))
  parts <- list(value = mean(one[, 1]) - mean(other[, 1]))
  if (anyNA(one) || anyNA(other)) return(reader_parts(task$measure, parts))
  cases <- unique(unlist(lapply(views, clusters_of)))
  terms <- rowsum(rbind(one / nrow(one), -other / nrow(other)), c(rownames(one), rownames(other)))
  panel <- (rownames(terms) %in% rownames(one)) + 2 * (rownames(terms) %in% rownames(other))
  # A panel of one shows no spread between readers, which is right only if it is a whole side.
  sizes <- c(nrow(one), nrow(other), max(nrow(one), nrow(other)))
  if (any(tabulate(panel, 3) == 1 & sizes > 1)) return(reader_parts(task$measure, parts))
  if (all(panel == 3) && nrow(one) > 1) parts <- c(parts, reader_components(one, other, cases))
  found <- variance_over_readers(terms, panel, cases)
  if (found$variance <= 1e-15) return(reader_parts(task$measure, parts))
  error <- sqrt(found$variance)
  margin <- t_quantile(v$settings$level, found$freedom) * error
  reader_parts(task$measure, c(
    parts, lower = max(parts$value - margin, -1), upper = min(parts$value + margin, 1),
    error = error, freedom = found$freedom,
    p_value = 2 * stats::pt(-abs(parts$value) / error, found$freedom)))
}

modifiers$reader_counts <- function(v, task) {
  columns <- list(readers_of(v), modalities_of(v), clusters_of(v))
  sizes <- as.numeric(lengths(lapply(columns, unique)))
  cells <- (columns[[1]] * max(columns[[2]], 0) + columns[[2]]) * cluster_count(v) + columns[[3]]
  lapply(list(readers = sizes[1], cases = sizes[3], unread = prod(sizes) - length(unique(cells))),
         derived, source = "base::unique")
}
