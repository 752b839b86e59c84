"""The lines of analysis.R that read the rows, state the design and make the predictions."""

from collections.abc import Iterator
from itertools import groupby

from parity.handoff.analysis.study import Study, as_read, wrapped
from parity.handoff.columns import Kind, cluster_column, weight_column
from parity.model.layout import ModelLayout
from parity.model.place import Key

READ_AS: dict[Kind, str] = {
    **dict.fromkeys(("row", "cluster", "count"), "integer"),
    **dict.fromkeys(("class", "group", "carried"), "character"),
    "number": "numeric",
    "exact": "NULL",
}
WILSON_BEFORE_SURVEY_HAD_IT = (
    "  p <- coef(fit <- survey::svymean(~as.numeric(right), part <- subset(design, rows)))",
    "  k <- qt((1 + level) / 2, survey::degf(part))^2 * c(vcov(fit)) / (p * (1 - p))",
    "  c(p, (p + k / 2 + c(-1, 1) * sqrt(k * p * (1 - p) + k^2 / 4)) / (1 + k))  # Wilson",
)


def reading(study: Study) -> Iterator[str]:
    labels = [as_read(label) for label in study.results.classes]
    order = "  # the first is positive" if study.binary else "  # in order" * study.layout.ordered
    classes = wrapped("classes <- c(", labels, most_lines=3) + order
    level = f"level <- {study.settings.level!r}"
    if not study.has_rows:
        yield 'cases <- read.csv("data.csv", na.strings = "")  # counts, with the truth in rows'
        yield from (classes, level)
    else:
        yield 'cases <- read.csv("data.csv", na.strings = "", encoding = "UTF-8",'
        yield wrapped("  colClasses = c(", list(_column_types(study)), most_lines=2) + ")"
        weight = weight_column(study.layout)
        if weight and not study.weighted:
            yield f"cases <- cases[rep(seq_len(nrow(cases)), {study.column(*weight)}), ]"
        yield classes
        yield f"truth <- factor({study.column('class', study.layout.truth_column or '')}, classes)"
        if study.binary:
            yield "event <- truth == classes[1]"
        yield level
    yield from _proportion(study)


def _column_types(study: Study) -> Iterator[str]:
    for name, same in groupby(READ_AS[column.kind] for column in study.headings):
        count = len(list(same))
        yield from [f'rep("{name}", {count})'] if count > 2 else [f'"{name}"'] * count


def _proportion(study: Study) -> Iterator[str]:
    exact = study.settings.interval == "exact"
    if study.designed:
        cluster, weight = cluster_column(study.layout), weight_column(study.layout)
        yield f"cluster <- {study.column(*cluster) if cluster else 'seq_along(truth)'}"
        if weight and study.weighted:
            yield f"weight <- {study.column(*weight)} / mean({study.column(*weight)})"
        else:
            yield "weight <- rep(1, length(truth))"
        yield from _share_under_design(study, "beta" if exact else "wilson")
    elif study.binary and exact:
        yield "exact <- function(x, n) c(x / n, binom.test(x, n, conf.level = level)$conf.int)"
    elif study.binary:
        test = "prop.test(x, n, conf.level = level, correct = FALSE)"
        yield f"wilson <- function(x, n) c(x / n, {test}$conf.int)"


def _share_under_design(study: Study, method: str) -> Iterator[str]:
    survey = study.results.provenance.r.get("survey", "4.5")
    if method == "wilson" and [int(part) for part in survey.split(".")] < [4, 5]:
        yield from ("right_in <- function(rows) {", *WILSON_BEFORE_SURVEY_HAD_IT, "}")
        return
    yield "right_in <- function(rows) {" + "  # needs survey 4.5" * (method == "wilson")
    arguments = f'~right, subset(design, rows), method = "{method}", level = level'
    yield from (f"  fit <- survey::svyciprop({arguments})", "  c(coef(fit), confint(fit))", "}")


def predictions(study: Study, model: ModelLayout) -> Iterator[str]:
    if not study.has_rows:
        yield "counts <- as.table(t(cases[-1]))"
        yield "dimnames(counts) <- list(predicted = classes, truth = classes)"
    else:
        yield from _scores(study, model)
        yield from _labels(study, model)
        if study.designed or _parts(study) or len(study.layout.models) > 1:
            yield "right <- predicted == truth"
        if study.designed:
            rows = "data.frame(right, cluster, weight)"
            yield f"design <- survey::svydesign(~cluster, weights = ~weight, data = {rows})"
        weighted = "prop.table(xtabs(weight ~ predicted + truth))"
        yield f"counts <- {weighted if study.weighted else 'table(predicted, truth)'}"
    arguments = ["counts", *["positive = classes[1]"] * study.binary, 'mode = "everything"']
    if study.binary and study.layout.prevalence:
        arguments.append(f"prevalence = {study.layout.prevalence[0]!r}")
    call = wrapped("confusion <- caret::confusionMatrix(", arguments)
    # caret's own intervals and tests take the rows as independent, and the truth as a standard.
    yield call if study.designed or study.settings.agreement else f"({call})"


def _scores(study: Study, model: ModelLayout) -> Iterator[str]:
    if not model.score_columns:
        return
    names = [study.column("number", name) for name in model.score_columns]
    if study.binary:
        yield f"score <- {names[0]}"
    if len(names) > 1 and (not study.binary or model.threshold is None):
        yield wrapped("proba <- cbind(", names, most_lines=3)
        yield "colnames(proba) <- classes"
    is_used = not study.designed or isinstance(model.threshold, str)
    if study.has_curve(model) and not study.weighted and is_used:
        sign = ">" if study.is_lower(model) else "<"
        yield f'curve <- pROC::roc(truth, score, levels = rev(classes), direction = "{sign}")'


def _labels(study: Study, model: ModelLayout) -> Iterator[str]:
    if model.pred_column is not None:
        yield f"predicted <- factor({study.column('class', model.pred_column)}, classes)"
        if model.equivocal:
            other = "classes[1 + event[is.na(predicted)]]"
            yield f"predicted[is.na(predicted)] <- {other}  # equivocal counts as wrong"
        return
    if model.threshold is None:
        yield 'predicted <- factor(classes[max.col(proba, "first")], classes)'
        return
    cut = repr(study.value(Key("threshold", model.name))).replace("inf", "Inf")
    if isinstance(model.threshold, str) and study.has_curve(model) and not study.weighted:
        method = "youden" if model.threshold == "youden" else "closest.topleft"
        yield f'threshold <- pROC::coords(curve, "best", best.method = "{method}")$threshold[1]'
        cut = "threshold"
    elif isinstance(model.threshold, str):
        yield f"threshold <- {cut}  # chosen on these rows; reproduce.R finds it again"
        cut = "threshold"
    side = "<=" if study.is_lower(model) else ">="
    yield f"predicted <- factor(ifelse(score {side} {cut}, classes[1], classes[2]), classes)"


def _parts(study: Study) -> bool:
    return bool(study.layout.groupings or study.layout.folds)


def parts_of_the_rows(study: Study, model: ModelLayout) -> Iterator[str]:
    layout = study.layout
    if _parts(study):
        yield wrapped("describe <- function(i) c(", list(_description(study, model)))
    groups = [study.column("group", each.column) for each in layout.groupings]
    by_group = "sapply(split(seq_along(truth), {}), describe)".format
    if len(groups) > 2:
        yield f"for (group in list({', '.join(groups)}))\n  print(t({by_group('group')}))"
    else:
        yield from (f"print(t({by_group(group)}))" for group in groups)
    if layout.folds:
        yield f"(folds <- t({by_group(study.column('group', layout.folds.column))}))"
    if layout.grades and study.binary and model.probabilities:
        grade = study.column("group", layout.grades.column)
        if study.weighted:
            sums = f"rowsum(weight * cbind(observed = event, predicted = score), {grade})"
            yield f"print({sums} /\n  rowsum(weight, {grade})[, 1])"
        else:
            yield f"print(rowsum(cbind(rows = 1, events = event, expected = score), {grade}))"


def _description(study: Study, model: ModelLayout) -> Iterator[str]:
    def share(among: str) -> str:
        if study.weighted:
            return f"weighted.mean(right[{among}], weight[{among}])"
        return f"mean(right[{among}])"

    yield from ("rows = length(i)", f"accuracy = {share('i')}")
    if study.binary:
        yield f"sensitivity = {share('i[event[i]]')}"
        yield f"specificity = {share('i[!event[i]]')}"
    if study.has_curve(model):
        yield "auc = survival::concordancefit(+event[i], score[i]"
        yield from ["weights = weight[i]"] * study.weighted
        yield from ["reverse = TRUE"] * study.is_lower(model)
        yield "std.err = FALSE)$concordance"  # it fails on a group of one row
