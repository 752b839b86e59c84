# ---- The rows, and how results are written down ----------------------------------------------
#
# An audit is a list:
#   truth     a factor; of two levels, the first is the positive class
#   counts    or a bare table, truth in rows
#   models    each with a name and some of: predicted (a factor), score, proba (a column for
#             each class), threshold (a number, "youden" or "closest-topleft")
#   groups    each with a name and its rows
#   settings  direction, level, seed and so on
# Functions take the numbers of a model and of a group; no group means all rows.
# Packages are named at every call, since yardstick masks several of caret's functions.

new_audit <- function(classes, truth, models, settings, counts = NULL, groups = list()) {
  list(classes = classes, truth = truth, counts = counts, models = models, groups = groups,
       settings = settings, binary = length(classes) == 2, cache = new.env())
}

as_classes <- function(codes, classes) structure(codes, levels = classes, class = "factor")

in_group <- function(audit, values, group) {
  if (is.null(group)) return(values)
  rows <- audit$groups[[group]]$rows
  if (is.matrix(values)) values[rows, , drop = FALSE] else values[rows]
}

group_name <- function(audit, group) if (!is.null(group)) audit$groups[[group]]$name

# The classes that are each held against the rest.
events <- function(audit) if (audit$binary) 1L else seq_along(audit$classes)

curve_class <- function(audit, event) if (!audit$binary) audit$classes[event]

has_scores <- function(model) !is.null(model[["score"]]) || !is.null(model[["proba"]])

# One reading for each element of `values`: a number, NA, or a matrix with a row for each point.
readings <- function(audit, model, values, class = NULL, group = NULL, versus = NULL, at = NULL) {
  place <- list(model = audit$models[[model]]$name, class = class,
                group = group_name(audit, group), versus = versus, at = at)
  unname(Map(function(statistic, value) c(list(statistic = statistic, value = value), place),
             names(values), values))
}

printout <- function(source, object) {
  old <- options(width = 100, digits = 7, OutDec = ".", scipen = 0)
  on.exit(options(old))
  list(list(source = source, text = paste(utils::capture.output(print(object)), collapse = "\n")))
}

collect <- function(items, each) do.call(c, unname(lapply(items, each)))

undefined <- function(...) sapply(c(...), function(name) NA_real_, simplify = FALSE)

bounds <- function(statistic, interval) {
  stats::setNames(as.list(as.numeric(interval)), paste0(statistic, c("_lower", "_upper")))
}

no_interval <- c(NA_real_, NA_real_)

proportion_interval <- function(hits, total, level, method) {
  if (method == "wilson") {
    # The warning is about the test's p-value, which is not used.
    test <- suppressWarnings(stats::prop.test(hits, total, conf.level = level, correct = FALSE))
    return(test$conf.int)
  }
  # Two one-sided calls give the two-sided interval, without the costly two-sided p-value.
  side <- function(alternative) {
    stats::binom.test(hits, total, alternative = alternative, conf.level = (1 + level) / 2)$conf.int
  }
  c(side("greater")[1], side("less")[2])
}
