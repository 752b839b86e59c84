# ---- Tasks, and how results are written down -------------------------------------------------
#
# A task names a measure, perhaps an average over the classes, and a modifier. A measure takes a
# view and gives a reading. A modifier takes a view and the task, and gives readings by part.

measures <- list()
influences <- list()
add_measures <- function(more) measures[names(more)] <<- more
modifiers <- list(value = function(v, task) list(value = reading_of(v, task$measure, task$average)))

# A reading is a number, NA or a matrix with a row for each point, and says where it came from.
# `shown` makes the object whose printout may be asked for.
from <- function(source, value, shown = NULL) {
  list(value = value, evidence = "package", source = source, shown = shown)
}

derived <- function(source, value) list(value = value, evidence = "derived", source = source)

# For when a package is known to answer wrongly. What it does answer is kept.
withheld <- function(source, call) {
  raw <- tryCatch(as.numeric(suppressWarnings(call))[1], error = function(error) NA_real_)
  if (is.na(raw)) return(derived(source, NA_real_))
  list(value = NA_real_, evidence = "withheld", source = source, raw = raw)
}

ends <- function(kind, source, interval) {
  list(lower = kind(source, interval[[1]]), upper = kind(source, interval[[2]]))
}

# Gives every part of a modifier's answer the same reading.
all_parts <- function(reading) list(any = reading)

# For a package that an audit can do without.
at_hand <- function(v, package) once(v$audit, package, requireNamespace(package, quietly = TRUE))

undefined <- function(source) all_parts(derived(source, NA_real_))

reading_of <- function(v, measure, average = "") {
  if (nzchar(average)) averaged(v, measure, average) else measures[[measure]](v)
}

value_of <- function(v, measure, average = "") reading_of(v, measure, average)$value

printed <- function(object) {
  old <- options(width = 100, digits = 7, OutDec = ".", scipen = 0)
  on.exit(options(old))
  paste(utils::capture.output(print(object)), collapse = "\n")
}

# An error costs only the tasks that needed this answer: they get no value, so nothing can pass.
attempt <- function(call) {
  warnings <- NULL
  answer <- tryCatch(
    withCallingHandlers(call, warning = function(warning) {
      warnings <<- union(warnings, conditionMessage(warning))
      invokeRestart("muffleWarning")
    }),
    error = function(error) all_parts(list(error = conditionMessage(error))))
  lapply(answer, c, warning = if (length(warnings)) paste(warnings, collapse = "\n\n"))
}

# `tasks` has a column for each field; a field that does not apply is 0. Gives a reading for each.
run_tasks <- function(audit, tasks) {
  tasks$variant[is.na(tasks$variant)] <- ""
  tasks$average[is.na(tasks$average)] <- ""
  needed <- view_name(c(tasks, beside = 0L))
  rm(list = setdiff(ls(audit$views), needed), envir = audit$views)
  work <- do.call(paste, unname(tasks[setdiff(names(tasks), c("check", "part", "printout"))]))
  first <- match(work, work)
  together <- lapply(unique(first), function(row) lapply(tasks, `[[`, row))
  kept <- new.env()
  answers <- lapply(seq_along(together), function(position) {
    task <- c(together[[position]], list(together = together, position = position, kept = kept))
    tidily(audit, attempt(if (!task$target && length(audit$labels)) {
      modifiers[[paste0(task$modifier, "_of_labels")]](audit, task)
    } else {
      v <- view_of(audit, task)
      empty <- is_empty(v) || (task$versus_group && is_empty(other_view(v, task)))
      if (empty) undefined("base::table") else modifiers[[task$modifier]](v, task)
    }))
  })
  found <- Map(function(answer, part, printout) {
    reading <- c(answer[[sub("adjusted", "p_value", part)]], answer[["any"]])
    if (printout && !is.null(reading[["shown"]])) reading$printout <- printed(reading$shown())
    reading[names(reading) != "shown"]
  }, answers[match(first, unique(first))], tasks$part, tasks$printout)
  with_holm(found, tasks, work)
}

# Two checks that read the same test count as one.
with_holm <- function(found, tasks, work) {
  rows <- which(tasks$part == "adjusted")
  families <- with(tasks, paste(measure, average, modifier, variant, tests))
  for (family in split(rows, families[rows])) {
    raw <- lapply(found[family], `[[`, "value")
    if (any(lengths(raw) == 0)) {
      found[family] <- list(list())
      next
    }
    raw <- unlist(raw)[!duplicated(work[family])]
    adjusted <- stats::p.adjust(raw, method = "holm", n = sum(!is.na(raw)))
    found[family] <- lapply(adjusted[match(work[family], unique(work[family]))],
                            from, source = "stats::p.adjust")
  }
  found
}
