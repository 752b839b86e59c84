# What the worker process calls. Nothing here computes a statistic.

library(methods)
library(stats)

bridge <- new.env()

bridge_versions <- function(packages) {
  installed <- function(package) {
    if (nzchar(system.file(package = package))) as.character(utils::packageVersion(package)) else ""
  }
  sums <- if (sum(c(1, 2^-60, -1)) == 0) "double" else "long double"
  c(list(R = as.character(getRversion()), sums = sums),
    sapply(packages, installed, simplify = FALSE))
}

# caret imports ggplot2, recipes and much else for training and plots, which takes seconds to load.
# Its functions for a table call only base R, stats, utils and e1071. So R's own loader is shown a
# namespace without the other imports. No function of caret's is changed.
load_caret_alone <- function() {
  without_imports <- function(file) {
    info <- base::readRDS(file)
    if (basename(file) != "nsInfo.rds") return(info)
    info$imports <- Filter(function(entry) entry[[1]] %in% c("stats", "utils"), info$imports)
    generics <- setdiff(c("print", "as.table", "as.matrix", info$exports), "ggplot")
    info$S3methods <- info$S3methods[info$S3methods[, 1] %in% generics, ]
    info
  }
  load <- loadNamespace
  environment(load) <- list2env(list(readRDS = without_imports), parent = .BaseNamespaceEnv)
  load("caret")
}

# A package that does not load fails the tasks that need it, each with R's own message.
bridge_load <- function(packages) {
  if ("caret" %in% packages) try(load_caret_alone(), silent = TRUE)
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

# Nearly every call on a score begins by sorting it, which costs nothing if the rows are in that
# order. But what is drawn at random from the rows depends on the order of the file.
row_order <- function(models, settings) {
  draws <- settings$bootstrap > 0 || settings$venkatraman > 0 ||
    any(vapply(models, function(model) is.character(model[["threshold"]]), TRUE))
  score <- models[[1]][["score"]]
  if (draws || is.null(score)) return(identity)
  order <- order(score)
  function(x) if (length(x)) some_rows(x, order)
}

# Labels arrive as codes that count from 0.
bridge_begin <- function(targets, several, settings, groupings, counts = NULL, clusters = NULL,
                         weights = NULL, times = NULL) {
  bridge_load("caret")
  in_order <- if (several) identity else row_order(targets[[1]]$models, settings)
  targets <- lapply(targets, function(target) {
    labels <- function(codes) {
      as_classes(codes + 1L, c(target$classes, if (any(codes == length(target$classes))) "?"))
    }
    list(classes = target$classes, truth = labels(in_order(target$truth)),
         models = lapply(target$models, function(model) {
      by_row <- intersect(names(model), c("predicted", "score", "proba", "present"))
      model[by_row] <- lapply(model[by_row], in_order)
      if (!is.null(model[["predicted"]])) model$predicted <- labels(model$predicted)
      if (!is.null(model[["present"]])) model$present <- as.logical(model$present)
      model
    }))
  })
  groups <- lapply(groupings, function(grouping) {
    codes <- in_order(grouping$codes)
    rows <- split(seq_along(codes), as_classes(codes + 1L, grouping$names))
    unname(Map(function(name, rows) list(name = name, rows = rows), grouping$names, rows))
  })
  bridge$audit <- with(targets[[1]], {
    new_audit(classes, truth, models, settings, counts, do.call(c, groups),
              if (!is.null(clusters)) in_order(clusters) + 1L, in_order(weights), in_order(times),
              if (several) targets)
  })
  bridge$audit$tick <- function() cat(".", file = "ticks", append = TRUE)
  list()
}

bridge_end <- function() {
  bridge$audit <- NULL
  list()
}

# Values leave as one vector of doubles: a logical NA would reach Python as a huge integer.
bridge_run <- function(tasks) {
  found <- tidily(bridge$audit, {
    found <- run_tasks(bridge$audit, tasks)
    # The curves that one batch leaves would add to the next one's peak.
    if (is_huge(bridge$audit)) for (v in as.list(bridge$audit$views)) v$kept$latest <- NULL
    found
  })
  field <- function(name, none) {
    vapply(found, function(one) if (is.null(one[[name]])) none else one[[name]][[1]], none)
  }
  values <- lapply(found, `[[`, "value")
  texts <- c("evidence", "source", "printout", "warning", "error")
  c(sapply(texts, field, none = "", simplify = FALSE),
    list(values = as.numeric(unlist(values, use.names = FALSE)), raw = field("raw", NA_real_),
         lengths = as.numeric(lengths(values)),
         columns = vapply(values, function(value) if (is.matrix(value)) ncol(value) else 0, 0)))
}

bridge_call <- function(name, arguments) {
  tryCatch(list(result = do.call(name, arguments)),
           error = function(error) list(error = conditionMessage(error)))
}

# pROC's example data, for qualification. It is GPL, so it is read here and never shipped.
bridge_asah <- function() {
  lapply(pROC::aSAH, function(x) if (is.factor(x) && !is.ordered(x)) as.character(x) else
           as.numeric(x))
}
