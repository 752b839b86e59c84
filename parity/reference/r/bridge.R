# What the worker process calls. Nothing here computes a statistic.

library(methods)
library(stats)

bridge <- new.env()

bridge_versions <- function(packages) {
  installed <- function(package) {
    if (nzchar(system.file(package = package))) as.character(utils::packageVersion(package)) else ""
  }
  c(list(R = as.character(getRversion())), sapply(packages, installed, simplify = FALSE))
}

# A package that does not load fails the steps that need it, each with R's own message.
bridge_load <- function(packages) {
  list(failed = packages[!vapply(packages, requireNamespace, TRUE, quietly = TRUE)])
}

# Without the libraries' paths, which say nothing to a reviewer and name this machine's folders.
bridge_session_info <- function(packages) {
  bridge_load(packages)
  info <- utils::sessionInfo()
  info[c("BLAS", "LAPACK")] <- lapply(info[c("BLAS", "LAPACK")], basename)
  info$loadedOnly <- info$loadedOnly[sort(names(info$loadedOnly))]
  list(text = paste(utils::capture.output(print(info)), collapse = "\n"))
}

# Labels arrive as codes that count from 0.
bridge_begin <- function(classes, truth, models, settings, groupings, counts = NULL) {
  labels <- function(codes) as_classes(codes + 1L, classes)
  models <- lapply(models, function(model) {
    if (!is.null(model[["predicted"]])) model$predicted <- labels(model$predicted)
    model
  })
  groups <- collect(groupings, function(grouping) {
    rows <- split(seq_along(grouping$codes), as_classes(grouping$codes + 1L, grouping$names))
    unname(Map(function(name, rows) list(name = name, rows = rows), grouping$names, rows))
  })
  bridge$audit <- new_audit(classes, labels(truth), models, settings, counts, groups)
  list()
}

bridge_end <- function() {
  bridge$audit <- NULL
  list()
}

# Values leave as one vector of doubles: a logical NA would reach Python as a huge integer.
bridge_step <- function(step, arguments) {
  warnings <- character()
  if (length(bridge$audit$truth) > 2e6) {
    # The last step's leavings would add to this one's peak.
    if (step == "calibration_line") bridge$audit$cache$curve <- bridge$audit$cache$curve_key <- NULL
    gc()
  }
  items <- withCallingHandlers(
    do.call(step, c(list(quote(bridge$audit)), arguments)),
    warning = function(warning) {
      warnings <<- union(warnings, conditionMessage(warning))
      invokeRestart("muffleWarning")
    })
  found <- Filter(function(item) !is.null(item[["statistic"]]), items)
  printouts <- Filter(function(item) is.null(item[["statistic"]]), items)
  texts <- function(items, field) {
    vapply(items, function(item) if (is.null(item[[field]])) NA_character_ else item[[field]], "")
  }
  values <- lapply(found, `[[`, "value")
  key <- c("statistic", "model", "class", "group", "versus", "at")
  list(keys = lapply(key, texts, items = found),
       values = as.numeric(unlist(values, use.names = FALSE)),
       lengths = as.numeric(lengths(values)),
       columns = vapply(values, function(value) if (is.matrix(value)) ncol(value) else 0, 0),
       sources = texts(printouts, "source"), printouts = texts(printouts, "text"),
       warnings = warnings)
}

bridge_call <- function(name, arguments) {
  tryCatch(list(result = do.call(name, arguments)),
           error = function(error) list(error = conditionMessage(error)))
}

# pROC's example data, for qualification. It is GPL, so it is read here and never shipped.
bridge_asah <- function() {
  lapply(pROC::aSAH, function(x) if (is.factor(x) && !is.ordered(x)) as.character(x) else as.numeric(x))
}
