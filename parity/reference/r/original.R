# R's own reading of the user's file, from which it takes counts and sums. It is told the file's
# form, the names of columns and classes, and the rules for rows, but no value that Python parsed.
# Where R cannot repeat the reading it declines with a code: its messages may quote the rows.

decline <- function(code, column = "") {
  stop(structure(class = c("declined", "condition"), list(code = code, column = column)))
}

tidy_text <- function(text) {
  if (!all(validUTF8(text))) decline("layout")
  visible <- stringi::stri_replace_all_regex(text, "[\\ufeff\\u200b\\u200e\\u200f\\u2060]", "")
  spaced <- stringi::stri_replace_all_fixed(visible, "\u00a0", " ")
  stringi::stri_trans_nfc(stringi::stri_trim_both(spaced))
}

column_positions <- function(wanted, names) {
  folded <- function(text) {
    gsub("[-[:space:]]+", "_", stringi::stri_trans_casefold(sub("^# ", "", text)))
  }
  names <- tidy_text(names)
  vapply(wanted, function(name) {
    found <- which(names == tidy_text(name))
    if (!length(found)) found <- which(folded(names) == folded(tidy_text(name)))
    if (length(found) != 1) decline("column", name)
    found
  }, 0L, USE.NAMES = FALSE)
}

# The path of the file as plain UTF-8 text, which is all that fread takes.
plain_copy <- function(file, scratch) {
  connection <- file(file$path)  # It looks through gzip, bzip2 and xz.
  packed <- summary(connection)$class != "file"
  close(connection)
  encoding <- if (is.null(file[["encoding"]])) "utf-8" else gsub("_", "-", tolower(file$encoding))
  recoded <- !encoding %in% c("ascii", "utf8", "utf-8", "utf-8-sig")
  if (!packed && !recoded) return(file$path)
  connection <- gzfile(file$path, "rb")
  on.exit(close(connection))
  parts <- list()
  while (length(part <- readBin(connection, "raw", 2^24))) parts <- c(parts, list(part))
  bytes <- unlist(parts)
  if (recoded) {
    encoding <- sub("-(le|be)$", "\\1", sub("^latin-1$", "latin1", encoding))
    bytes <- iconv(list(bytes), encoding, "UTF-8", toRaw = TRUE)[[1]]
  }
  writeBin(bytes, scratch)
  scratch
}

header_names <- function(path, file, first_rows) {
  names <- scan(path, "", sep = sub(" ", "", file$delimiter), quote = '"', nlines = 1,
                skip = file$header_row - 1, na.strings = character(), encoding = "UTF-8",
                quiet = TRUE)
  if (any(grepl("\n", names, fixed = TRUE, useBytes = TRUE)) || names[1] == "#") decline("layout")
  # write.table gives the column of row names no name.
  beyond <- unlist(first_rows[-seq_along(names)])
  if (any(nzchar(beyond)) && !file$unnamed_last) c("", names) else names
}

# The columns `labels` as text, and `numbers` as whatever fread takes them for.
read_delimited <- function(file, labels, numbers, rules) {
  scratch <- tempfile()
  on.exit(unlink(scratch))
  path <- plain_copy(file, scratch)
  # Unless it may fill short rows, fread skips lines at the top that it takes for a title.
  read <- function(...) withCallingHandlers(
    data.table::fread(
      file = path, sep = file$delimiter, skip = file$header_row, header = FALSE, fill = TRUE,
      dec = if (identical(rules[["decimal"]], "comma") && file$delimiter != ",") "," else ".",
      na.strings = NULL, blank.lines.skip = TRUE, integer64 = "double", encoding = "UTF-8",
      data.table = FALSE, showProgress = FALSE, ...),
    warning = function(warning) decline("layout"))
  first <- read(nrows = 100, colClasses = "character")
  names <- if (file$header) header_names(path, file, first) else as.character(seq_along(first))
  # Between spaces, fread cannot see an empty cell.
  if (file$delimiter == " " && !all(nzchar(read(colClasses = "character")[[length(names)]]))) {
    decline("layout")
  }
  unquoted <- function(text) gsub('""', '"', text, fixed = TRUE)  # fread leaves them doubled
  as_text <- unique(column_positions(labels, names))
  positions <- column_positions(c(labels, numbers), names)
  table <- read(select = unique(positions), colClasses = list(character = as_text))
  lapply(table[match(positions, unique(positions))], function(cells) {
    if (!is.character(cells)) return(cells)
    distinct <- unique(cells)
    structure(data.table::chmatch(cells, distinct), levels = unquoted(distinct), class = "factor")
  })
}

read_rds <- function(file, labels, numbers, rules) {
  if (getRversion() < "4.4.0") decline("layout")  # Until then, reading a file could run code in it.
  table <- readRDS(file$path)
  if (!inherits(table, "data.frame")) decline("layout")
  wanted <- c(labels, numbers)
  Map(function(cells, name) {
    # Dates, 64-bit integers and codes with value labels mean something else than their numbers.
    own <- setdiff(names(attributes(cells)), c("names", "label", "comment"))
    if (!is.factor(cells) && (is.list(cells) || length(own))) decline("cells", name)
    cells
  }, unclass(table)[column_positions(wanted, attr(table, "names"))], wanted)
}

as_number <- function(text) suppressWarnings(as.numeric(chartr(",\u2212", ".-", text)))

# One text for all the spellings of a label: 1 and 1.0, but not 01, which is a code.
spelling_key <- function(text, fold) {
  number <- as_number(text)
  is_number <- is.finite(number) & !grepl("^[+-]?0[0-9xX]", text)
  if (fold) text <- stringi::stri_trans_casefold(text)
  ifelse(is_number, sprintf("%.17g", number + 0), text)
}

is_missing_word <- function(text, rules) {
  is.na(text) | spelling_key(text, FALSE) %in% spelling_key(rules$missing, FALSE)
}

# Each row's position among the `known` labels: 0 for any other label, and NA for none.
label_codes <- function(cells, known, rules) {
  distinct <- if (is.factor(cells)) levels(cells) else unique(cells[!is.na(cells)])
  text <- tidy_text(enc2utf8(as.character(distinct)))
  known <- tidy_text(as.character(unlist(known)))
  loosely <- function(text) {
    key <- spelling_key(text, !rules$keep_case)
    digit <- match(tolower(key), c("false", "true")) - 1
    ifelse(is.na(digit), key, digit)
  }
  codes <- match(text, known)
  other <- is.na(codes)
  codes[other] <- ifelse(is_missing_word(text[other], rules), NA,
                         match(loosely(text[other]), loosely(known), nomatch = 0))
  codes[if (is.factor(cells)) as.integer(cells) else match(cells, distinct)]
}

number_values <- function(cells, column, rules) {
  if (is.character(cells)) cells <- factor(cells)
  if (is.factor(cells)) {
    text <- tidy_text(levels(cells))
    text[text %in% rules$missing] <- NA
    marks <- c("point", "comma")[c(any(grepl(".", text, fixed = TRUE)), any(grepl(",", text)))]
    values <- as_number(text)
    # A second mark groups digits, and R has no reader for that.
    if (anyNA(values[!is.na(text)]) || length(union(marks, rules[["decimal"]])) > 1) {
      decline("cells", column)
    }
    cells <- values[cells]
  }
  values <- as.numeric(cells)
  replace(values, values %in% as_number(rules$missing), NA)
}

original_figures <- function(file, rules, columns, tasks) {
  of_each <- function(items, name) unlist(lapply(items, `[[`, name))
  models <- do.call(c, lapply(columns$targets, `[[`, "models"))
  labels <- unique(c(of_each(columns$targets, "truth"), of_each(models, "predicted"),
                     of_each(columns$partitions, "column"), of_each(rules$where, "column"),
                     columns[["cluster"]]))
  numbers <- unique(c(of_each(models, "scores"), columns[["weight"]], columns[["time"]]))
  read <- if (file$format == "rds") read_rds else read_delimited
  cells <- read(file, labels, numbers, rules)

  chosen <- TRUE
  coded <- function(name, known) label_codes(cells[[match(name, labels)]][chosen], known, rules)
  number <- function(name) {
    if (is.null(name)) return(NULL)
    values <- cells[[length(labels) + match(name, numbers)]][chosen]
    number_values(if (is.factor(values)) droplevels(values) else values, name, rules)
  }
  if (length(rules$where)) {
    # Several values of one column are alternatives. An empty value stands for the rows with none.
    holds <- function(rule) {
      codes <- coded(rule$column, rule$value[nzchar(rule$value)])
      if (nzchar(rule$value)) codes %in% 1 else is.na(codes)
    }
    negated <- of_each(rules$where, "negated")
    wanted <- split(rules$where[!negated], tolower(of_each(rules$where, "column"))[!negated])
    met <- c(lapply(wanted, function(rules) Reduce(`|`, lapply(rules, holds))),
             lapply(rules$where[negated], Negate(holds)))
    chosen <- which(Reduce(`&`, met))
  }

  groups <- lapply(columns$partitions, function(by) {
    codes <- coded(by$column, by$labels)
    if (!is.null(by[["if_missing"]])) codes[is.na(codes)] <- match(by$if_missing, by$labels, 0)
    codes
  })
  targets <- lapply(columns$targets, function(target) {
    truth <- coded(target$truth, target$classes)
    list(truth = truth, models = lapply(target$models, function(of) {
      scores <- do.call(cbind, lapply(of$scores, number))
      if (rules$softmax && length(of$scores) > 1) {
        scores <- proportions(exp(scores - do.call(pmax, as.data.frame(scores))), 1)
      }
      predicted <- if (!is.null(of[["predicted"]])) {
        coded(of$predicted, c(target$classes, rules$equivocal))
      }
      list(scores = scores, predicted = predicted,
           present = stats::complete.cases(truth, scores, predicted))
    }))
  })

  # A row is analysed if it has its design, and some model has a value and a truth in it.
  weight <- number(columns[["weight"]])
  time <- number(columns[["time"]])
  cluster <- if (!is.null(columns[["cluster"]])) coded(columns$cluster, rules$no_id)
  if (!is.null(cluster)) cluster[cluster > 0] <- NA
  needed <- c(groups, list(weight, time, cluster, seq_along(targets[[1]]$truth)))
  present <- lapply(do.call(c, lapply(targets, `[[`, "models")), `[[`, "present")
  analysed <- do.call(stats::complete.cases, needed) & Reduce(`|`, present)
  if (!is.null(weight)) analysed <- analysed & weight != 0
  total <- function(rows, values = NULL) {
    rows <- analysed & rows
    if (columns$weights_are_counts) values <- if (is.null(values)) weight else weight * values
    sum(if (is.null(values)) rows else values[rows])
  }

  vapply(tasks, function(task) {
    model <- targets[[task$target]]$models[[task$model]]
    truth <- targets[[task$target]]$truth
    of_class <- !is.na(truth) & truth == task$event
    predicted <- model$present & model$predicted == task$event
    switch(
      task$figure,
      file_rows = total(if (is.null(task[["partition"]])) TRUE else groups[[task$partition]] ==
                          match(task$label, columns$partitions[[task$partition]]$labels)),
      file_class_rows = total(of_class),
      file_weight_sum = total(of_class, weight),
      file_time_sum = total(of_class, time),
      file_predicted_rows = total(predicted),
      file_correct_rows = total(predicted & of_class),
      file_score_sum = total(model$present, model$scores[, task$event]),
      file_class_score_sum = total(model$present & of_class, model$scores[, task$event]))
  }, 0)
}

read_original <- function(...) {
  tryCatch(list(values = original_figures(...)),
           declined = function(why) list(declined = why$code, column = why$column),
           error = function(error) list(declined = "layout", column = ""))
}
