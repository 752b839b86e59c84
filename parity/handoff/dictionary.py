"""dictionary.csv: what each column of data.csv means."""

from collections import defaultdict
from collections.abc import Iterator

from parity.handoff import csv_text
from parity.handoff.columns import Column, Kind, columns, labels_in, targets, weight_column
from parity.handoff.rows_file import MATRIX_CORNER
from parity.model.layout import LabelLayout
from parity.model.results import Results

HEADING = ("column", "type", "meaning", "values")
TYPES: dict[Kind, str] = {
    "row": "integer",
    "class": "label",
    "group": "label",
    "number": "number",
    "exact": "hexadecimal number",
    "cluster": "integer",
    "count": "count",
    "carried": "text",
}
MEANINGS: dict[Kind, str] = {
    "row": "Number of this row in the input.",
    "cluster": "Rows with one number are dependent. The numbers stand in for the input's ids.",
    "count": "Frequency weight: how often this row was observed.",
    "carried": "Copied from the input, to trace the row. No statistic uses it.",
}


def dictionary_csv(results: Results) -> bytes:
    if results.layout.truth_column is None:
        counts = (
            (label, "count", "Cases of the row's true class that were predicted as this class.", "")
            for label in results.classes
        )
        corner = MATRIX_CORNER, "label", "True class.", _listed(results.classes)
        return csv_text.table(HEADING, [corner, *counts])
    known, meanings = labels_in(results.layout, results.classes), defaultdict(list)
    for target in targets(results.layout, results.classes):
        for column, meaning in _of_target(target, results):
            meanings[column].append(meaning)
    lines = (
        (
            name,
            TYPES[column.kind],
            " ".join([*_of_design(column, results), *meanings[column]]),
            _listed(known.get(column, ())),
        )
        for column, name in columns(results.layout).items()
    )
    return csv_text.table(HEADING, lines)


def _of_target(target: LabelLayout, results: Results) -> Iterator[tuple[Column, str]]:
    layout, classes = results.layout, target.classes
    truth = Column("class", target.truth_column or "")
    of_label = f" for the label {target.label!r}" if layout.labels else ""
    if follow_up := layout.follow_up:
        yield truth, f"Status at the end of follow-up. Event: {follow_up.event!r}."
        yield truth, f"Censored: {follow_up.censored!r}. Any other is a competing event."
        yield Column("number", follow_up.time_column), "Time of that status."
    else:
        yield truth, f"True class{of_label}."
        if len(classes) == 2:
            yield truth, f"Positive: {classes[0]!r}."
    if layout.ordered:
        yield truth, "The classes are grades, in the order listed."
    for model in target.models:
        whose = f"the model {model.name!r}{of_label}"
        gaps = " Empty where the model has no value." if model.lacking else ""
        if model.pred_column is not None:
            predicted = Column("class", model.pred_column)
            yield predicted, f"Class predicted by {whose}.{gaps}"
            if model.equivocal:
                yield predicted, f"{layout.equivocal_name!r} is neither positive nor negative."
        kind = "Probability" if model.probabilities else "Score"
        by_time = "" if model.horizon is None else f" by the time {model.horizon:g}"
        direction = results.settings.direction_of(model.name)
        for name, label in zip(model.score_columns, classes, strict=False):
            meaning = f"{kind} of {whose}; {direction} means {label!r}{by_time}.{gaps}"
            yield Column("number", name), meaning


def _of_design(column: Column, results: Results) -> Iterator[str]:
    if column.kind in MEANINGS:
        yield MEANINGS[column.kind]
    elif column.kind == "exact":
        yield f"The column {column.source!r}, bit for bit. reproduce.R reads this form."
    elif column.kind == "group":
        yield from _group_meanings(column.source, results)
    elif column == weight_column(results.layout):
        yield "Sampling weight: how many cases of the population this row stands for."


def _group_meanings(name: str, results: Results) -> Iterator[str]:
    layout = results.layout
    for grouping in layout.groupings:
        if grouping.column == name:
            yield "Subgroup."
            if grouping.baseline is not None:
                yield f"The others are compared with {grouping.labels[grouping.baseline]!r}."
    for each in layout.partitions:
        if each.column == name and each.unknown is not None:
            yield f"An empty cell is of the group {each.labels[each.unknown]!r}."
    for by, meaning in (
        (layout.folds, "Fold of the cross-validation."),
        (layout.grades, "Rating grade or risk band."),
        (layout.sites, "Site. The sites' values are pooled by random effects."),
        (layout.readers, "Reader. Readers are taken as random."),
    ):
        if by and by.column == name:
            yield meaning


def _listed(labels: tuple[str, ...]) -> str:
    return "; ".join('"' + label.replace('"', '""') + '"' for label in labels)
