# ---- What the rows are worth under a design, and the tests of a rating grade -----------------

measures$clusters <- function(v) derived("base::unique", length(unique(clusters_of(v))))
measures$effective_size <- function(v) derived("base::sum", kish_size(weights_of(v)))

measures$clustered_size <- function(v) {
  share <- share_of(v, "accuracy")
  derived("base::sum", if (is.na(share$size)) share$least_size() else share$size)
}

# Of two rows of one cluster, from all grades: a grade with few events cannot show it.
correlation_in_clusters <- function(v, task) once(v$audit, paste("correlation", v$model), {
  whole <- view_of(v$audit, replace(task, c("group", "within"), 0L))
  grade <- integer(length(v$audit$truth))
  for (number in v$settings$grades) grade[v$audit$groups[[number]]$rows] <- number
  w <- weights_of(whole)
  total <- function(x) stats::ave(x, whole$own(grade), FUN = sum)
  rate <- total(w * is_event(whole)) / total(w)
  between_rows <- function(x) {
    squares <- sum((w * x)^2)
    (sum(by_cluster(whole, x)^2) - squares) / max(squares, least_error)
  }
  most <- between_rows(sqrt(rate * (1 - rate)))
  if (most > 1e-9) min(max(between_rows(is_event(whole) - rate) / most, 0), 1) else 1
})

# Rao and Scott (1992): the rows over a design effect. That is the larger of the grade's own and the
# one that all grades' correlation implies, and is raised for its degrees of freedom.
size_of_grade <- function(v, task, share) {
  w <- weights_of(v)
  alone <- if (is.na(share$size)) kish_size(w) else {
    share$value * (1 - share$value) / sum((w * (is_event(v) - share$value) / share$total)^2)
  }
  if (is.null(v$audit$clusters)) return(min(alone, share$size, na.rm = TRUE))
  if (share$estimate$degrees < 1) return(share$least_size())
  effect <- 1 + correlation_in_clusters(v, task) * (kish_size(w) / share$least_size() - 1)
  min(alone / effect, share$size, na.rm = TRUE) *
    (stats::qnorm(0.99) / stats::qt(0.99, share$estimate$degrees))^2
}

modifiers$grade_test <- function(v, task) {
  share <- share_of(v, "event_rate")
  predicted <- value_of(v, "mean_probability")
  if (is.null(share$estimate)) {
    return(lapply(c(more = "greater", fewer = "less"), function(alternative) {
      test <- stats::binom.test(share$hits, share$total, predicted, alternative)
      from("stats::binom.test", as.numeric(test$p.value))
    }))
  }
  n <- c(share$hits, share$total - share$hits) * size_of_grade(v, task, share) / share$total
  lapply(FUN = derived, source = "stats::pbeta", list(
    more = if (n[1] > 0) stats::pbeta(predicted, n[1], n[2] + 1) else 1,
    fewer = if (n[2] > 0) stats::pbeta(predicted, n[1] + 1, n[2], lower.tail = FALSE) else 1))
}
