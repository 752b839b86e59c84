script_folder <- function() {
  file <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  if (length(file)) dirname(gsub("~+~", " ", file[1], fixed = TRUE)) else "."
}

bundled <- function(name) {
  path <- file.path(folder, name)
  if (!file.exists(path)) {
    stop(name, " is not beside this script. Unpack the whole of handoff.zip and run it there. ",
         "A bundle that was made without row-level data cannot be rerun.", call. = FALSE)
  }
  path
}

check_packages <- function(packages, audited_with) {
  absent <- packages[!vapply(packages, requireNamespace, TRUE, quietly = TRUE)]
  if (length(absent)) stop("First run: install.packages(", deparse(absent), ")", call. = FALSE)
  for (name in c("R", packages)) {
    here <- as.character(if (name == "R") getRversion() else utils::packageVersion(name))
    then <- audited_with[[name]]
    cat(name, " ", here, if (!is.null(then) && then != here) c(" (the audit had ", then, ")"), "\n",
        sep = "")
  }
}

# A changed row need not change any statistic, so the files are held against their checksums too.
# cli comes with caret and yardstick.
changed_files <- function(names) {
  lines <- paste0(cli::hash_file_sha256(vapply(names, bundled, "")), "  ", names)
  names[!lines %in% readLines(bundled("SHA256SUMS"))]
}

# Every cell as text, so that the labels "NA", "01" and "T" stay what they are. Text that a
# spreadsheet would run as a formula was given a leading apostrophe, which is taken off here.
read_text_table <- function(name) {
  file <- file(bundled(name), "r")
  on.exit(close(file))
  read <- function(what, ...) {
    scan(file, what, sep = ",", quote = "\"", na.strings = character(), encoding = "UTF-8",
         quiet = TRUE, ...)
  }
  unguarded <- function(text) sub("^'", "", text)
  heading <- unguarded(read("", nlines = 1))
  columns <- read(as.list(heading), multi.line = FALSE)
  stats::setNames(lapply(columns, unguarded), heading)
}

# R reads every kind of line end as \n, even inside quotes.
as_read <- function(text) gsub("\r\n?", "\n", text)

cells_in <- function(column) {
  position <- match(as_read(column), names(cells))
  if (is.na(position)) stop("data.csv lacks the column ", column, call. = FALSE)
  cells[[position]]
}

labels_in <- function(column, levels) {
  codes <- match(cells_in(column), as_read(levels))
  if (anyNA(codes[nzchar(cells_in(column))])) {
    stop("data.csv has an unknown label in the column ", column, call. = FALSE)
  }
  as_classes(codes, levels)
}

# R misreads a few decimal numbers in the last bit, which can break a tie between scores. So each
# number comes in hexadecimal too. That form is used, and the decimal one must bear it out.
exactly <- function(hexadecimal, about) {
  value <- as.numeric(hexadecimal)
  near <- value == about | abs(value - about) <= pmax(1e-14 * abs(value), 1e-300)
  if (!isTRUE(all(near))) {
    stop("The decimal and hexadecimal forms of a number differ: ", about[!near %in% TRUE][1],
         call. = FALSE)
  }
  value
}

numbers_in <- function(decimal, hexadecimal) {
  given <- nzchar(cells_in(decimal)) | nzchar(cells_in(hexadecimal))
  replace(rep(NA_real_, length(given)), given,
          exactly(cells_in(hexadecimal)[given], about = as.numeric(cells_in(decimal)[given])))
}

filled <- function(values, with) replace(values, is.na(values), with)

# A model whose cells are empty in some rows is judged on the others.
with_gaps <- function(model) {
  given <- intersect(c("predicted", "score", "proba"), names(model))
  model$present <- do.call(stats::complete.cases, unname(model[given]))
  model[given] <- lapply(model[given], function(x) filled(x, if (is.factor(x)) levels(x)[1] else 0))
  model
}

# The columns come in the order of data.csv, which has the hexadecimal ones after all the numbers.
as_cases <- function(...) {
  columns <- list(...)
  last <- length(columns) - sum(vapply(columns, is.character, TRUE))
  hexadecimal <- last + seq_len(length(cells) - length(columns))
  list2DF(stats::setNames(columns, names(cells)[setdiff(seq_along(cells), hexadecimal)]))
}

column <- function(name) cases[[match(as_read(name), names(cases))]]

groups_of <- function(labels, name, if_empty = NA) {
  labels <- filled(labels, if_empty)
  lapply(seq_len(nlevels(labels)), function(code) {
    list(name = paste0(name, "=", levels(labels)[code]), rows = which(as.integer(labels) == code))
  })
}

# R's reading for each check, by its number; and R's printouts, warnings and errors on the way.
run_plan <- function(audit, tasks) {
  tasks$average[is.na(tasks$average)] <- ""
  tasks$printout <- as.logical(tasks$printout)
  found <- list()
  for (batch in split(tasks, tasks$batch)) {
    readings <- run_tasks(audit, batch)
    found[as.character(batch$check)] <- readings
    for (kind in c("printout", "warning", "error")) {
      for (text in unique(unlist(lapply(readings, `[[`, kind)))) {
        cat("\n> Model ", encodeString(audit$models[[batch$model[1]]]$name), ", ", kind, "\n",
            text, "\n", sep = "")
      }
    }
  }
  found
}

# Of two numbers or two curves: the status, and the values where they differ most.
hold_against <- function(python, r, tolerance) {
  if (!length(python) || !length(r)) return(list("MISSING", python[1], r[1], NA))
  if (length(python) != length(r)) return(list("DIFFERENT", length(python), length(r), NA))
  undefined <- is.na(python) & is.na(r)
  gap <- ifelse(undefined | (python == r) %in% TRUE, 0, abs(python - r))
  gap[is.na(gap)] <- Inf
  allowed <- pmax(tolerance[["absolute"]], tolerance[["relative"]] * pmax(abs(python), abs(r)))
  beyond <- gap > 0 & (is.infinite(gap) | gap > allowed)
  worst <- which.max(if (any(beyond)) ifelse(beyond, gap, -1) else gap)
  status <- if (any(beyond)) "DIFFERENT" else if (all(undefined)) "both undefined" else "match"
  list(status, python[worst], r[worst], gap[worst])
}

# A row for each check of the report. A curve is compared at every point.
compare_with_python <- function(found, tolerances) {
  expected <- read_text_table("expected.csv")
  curves <- read_text_table("expected_curves.csv")
  defined <- function(text) replace(text, text == "NA", NA)
  points <- split(as.numeric(defined(curves[["hex:python"]])), curves$check)
  fields <- c("statistic", "model", "class", "group", "versus", "at")
  in_r <- match(expected$check, names(found))
  in_r[duplicated(in_r)] <- NA

  outcomes <- lapply(seq_along(in_r), function(row) {
    exact <- expected[["hex:python"]][row]
    python <- if (nzchar(expected$points[row])) {
      points[[expected$check[row]]]
    } else if (exact == "NA" && expected$python[row] == "NA") {
      NA
    } else if (nzchar(exact)) {
      exactly(exact, about = as.numeric(expected$python[row]))
    }
    r <- if (!is.na(in_r[row])) found[[in_r[row]]]$value
    hold_against(as.numeric(python), as.numeric(r), tolerances[expected$tolerance[row], ])
  })
  part <- function(position, type) vapply(outcomes, `[[`, type, position)
  data.frame(expected[fields], points = as.integer(expected$points), python = part(2, 0),
             r = part(3, 0), difference = part(4, 0), status = part(1, ""),
             tolerance = expected$tolerance, stringsAsFactors = FALSE)
}

print_comparison <- function(comparison) {
  labelled <- function(before, text) ifelse(nzchar(text), paste0(before, encodeString(text)), "")
  heading <- paste0(labelled("Model ", comparison$model), labelled(", ", comparison$group),
                    labelled(", against ", comparison$versus))
  name <- paste0(comparison$statistic, labelled(", ", comparison$class),
                 labelled(", at ", comparison$at))
  whole_curve <- !is.na(comparison$points) & comparison$status == "match"
  shown <- function(value) {
    digits <- ifelse(comparison$status == "DIFFERENT", 17L, 12L)
    ifelse(whole_curve, paste(comparison$points, "points"), sprintf("%.*g", digits, value))
  }
  column <- function(...) format(c(...), justify = "right")
  lines <- paste(format(c("", name)), column("Python", shown(comparison$python)),
                 column("R", shown(comparison$r)),
                 column("difference", sprintf("%.1g", comparison$difference)),
                 c("status", comparison$status), sep = "  ")
  for (each in unique(heading)) {
    cat("", each, lines[c(TRUE, heading == each)], sep = "\n")
  }
}

# A row for each check that a criterion covers. `of` gives the value that the limits are on.
# Rounding decides nothing: a value within the tolerance of a limit is at that limit.
judge <- function(results, tolerances, text, checks, operators, limits, reported, of = identity) {
  covered <- results[checks, ]
  value <- as.numeric(of(covered$r))
  within <- mapply(function(value, kind) {
    at_limit <- vapply(limits, function(limit) {
      hold_against(value, limit, tolerances[kind, ])[[1]] == "match"
    }, TRUE)
    all(mapply(function(operator, x, limit) match.fun(operator)(x, limit),
               operators, ifelse(at_limit, limits, value), limits))
  }, value, covered$tolerance)
  status <- ifelse(is.na(within), "undefined", ifelse(within, "met", "missed"))
  status[covered$status == "DIFFERENT"] <- "disputed"
  data.frame(criterion = text, covered[c("statistic", "model", "class", "group", "versus", "at")],
             value, status, reported, row.names = NULL, stringsAsFactors = FALSE)
}

print_criteria <- function(criteria, title) {
  place <- apply(criteria[c("model", "class", "group", "versus", "at")], 1, function(parts) {
    paste(parts[nzchar(parts)], collapse = ", ")
  })
  cat("\n", title, "\n", sep = "")
  cat(sprintf("%s [%s]: %.12g, %s\n", encodeString(criteria$criterion), encodeString(place),
              criteria$value, criteria$status), sep = "")
}

conclude <- function(results, criteria, checks_in_report, changed, watched = NULL) {
  failed <- sum(!results$status %in% c("match", "both undefined"))
  limits <- rbind(criteria, watched)
  # The report may have withheld "met" for want of R's confirmation.
  confirmed <- limits$status == "met" & limits$reported %in% c("unchecked", "disputed")
  otherwise <- unique(limits$criterion[limits$status != limits$reported & !confirmed])
  faults <- c(
    if (failed) sprintf("%d of %d values differ or are missing.", failed, nrow(results)),
    if (nrow(results) != checks_in_report || checks_in_report == 0) {
      sprintf("The report has %d checks, but expected.csv has %d.", checks_in_report, nrow(results))
    },
    sprintf("The criterion %s does not fare as the report says.", otherwise),
    sprintf("%s has changed since the audit.", changed))
  cat("\n")
  if (length(faults)) stop("FAIL. ", paste(faults, collapse = " "), call. = FALSE)
  cat(sprintf("PASS. R agrees with Python on all %d checks. The largest difference is %.2g.\n",
              nrow(results), max(results$difference)))
  if (nrow(criteria)) {
    met <- tapply(criteria$status == "met", criteria$criterion, all)
    cat(sprintf("%s. Acceptance criteria met in R: %d of %d.\n",
                if (all(met)) "MET" else "NOT MET", sum(met), length(met)))
  }
}
