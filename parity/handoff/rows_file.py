"""Writing data.csv, its dictionary, and the list of excluded rows."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from parity.handoff import csv_text
from parity.handoff.columns import Column, columns
from parity.model.layout import Layout
from parity.model.results import Results
from parity.model.sample import Codes, Floats, Sample

ROWS_AT_ONCE = 100_000
MATRIX_CORNER = "truth"


def data_csv(sample: Sample) -> bytes:
    if sample.counts is not None:
        rows = zip(sample.classes, sample.counts.tolist(), strict=True)
        return csv_text.table(
            (MATRIX_CORNER, *sample.classes), ((label, *counts) for label, counts in rows)
        )
    headings = columns(Layout.of(sample))
    parts = [(",".join(map(csv_text.quoted, headings.values())) + "\n").encode()]
    for start in range(0, sample.size, ROWS_AT_ONCE):
        cells = dict(_cells(sample, slice(start, start + ROWS_AT_ONCE)))
        lines = map(",".join, zip(*(cells[column] for column in headings), strict=True))
        parts.append(("\n".join(lines) + "\n").encode())
    return b"".join(parts)


def _cells(sample: Sample, rows: slice) -> Iterator[tuple[Column, list[str]]]:
    def labels(names: tuple[str, ...], codes: Codes) -> list[str]:
        return list(np.array([csv_text.quoted(name) for name in names], object)[codes[rows]])

    assert sample.row_numbers is not None
    yield Column("row", "row"), list(map(str, sample.row_numbers[rows].tolist()))
    yield Column("class", sample.truth_column or ""), labels(sample.classes, sample.truth)
    for grouping in sample.groupings:
        yield Column("group", grouping.column), labels(grouping.labels, grouping.codes)
    for model in sample.models:
        if model.pred_column is not None and model.predicted is not None:
            yield Column("class", model.pred_column), labels(sample.classes, model.predicted)
        scores: list[Floats] = [] if model.score is None else [model.score]
        scores = scores if model.proba is None else list(model.proba.T)
        for name, values in zip(model.score_columns, scores, strict=True):
            numbers = values[rows].tolist()
            yield Column("number", name), list(map(repr, numbers))
            yield Column("exact", name), list(map(float.hex, numbers))


def needs_guard(results: Results) -> bool:
    """Whether data.csv holds text that a spreadsheet would run, and so an added apostrophe."""
    groups = (label for grouping in results.groupings for label in grouping.labels)
    texts = (*results.classes, *groups, *columns(results.layout).values())
    return any(map(csv_text.is_guarded, texts))


def dictionary_csv(results: Results) -> bytes:
    heading = ("column", "type", "meaning", "values")
    classes = _listed(results.classes)
    if results.layout.truth_column is None:
        counts = (
            (label, "count", "Cases of the row's true class that were predicted as this class.", "")
            for label in results.classes
        )
        return csv_text.table(heading, [(MATRIX_CORNER, "label", "True class.", classes), *counts])
    groups = {grouping.column: _listed(grouping.labels) for grouping in results.groupings}
    types = {"row": "integer", "class": "label", "group": "label", "exact": "hexadecimal number"}
    lines = []
    for column, name in columns(results.layout).items():
        values = {"class": classes, "group": groups.get(column.source)}.get(column.kind)
        meaning = " ".join(_meanings(column, results))
        lines.append((name, types.get(column.kind, "number"), meaning, values))
    return csv_text.table(heading, lines)


def _meanings(column: Column, results: Results) -> Iterator[str]:
    positive = results.classes[0]
    if column.kind == "row":
        yield "Number of this row in the input."
    elif column.kind == "group":
        yield "Subgroup."
    elif column.kind == "exact":
        yield f"The column {column.source!r}, bit for bit. reproduce.R reads this form."
    elif column == Column("class", results.layout.truth_column or ""):
        yield "True class." + (f" Positive: {positive!r}." if len(results.classes) == 2 else "")
    for model in results.layout.models:
        if column.kind == "class" and column.source == model.pred_column:
            yield f"Class predicted by the model {model.name!r}."
        if column.kind == "number" and column.source in model.score_columns:
            label = results.classes[model.score_columns.index(column.source)]
            yield (
                f"{'Probability' if model.probabilities else 'Score'} of the model {model.name!r}; "
                f"{results.settings.direction} means {label!r}."
            )


def _listed(labels: tuple[str, ...]) -> str:
    return "; ".join('"' + label.replace('"', '""') + '"' for label in labels)


def excluded_csv(sample: Sample) -> bytes:
    lacking: dict[int, list[str]] = defaultdict(list)
    for column, rows in sample.excluded.items():
        for row in rows.tolist():
            lacking[row].append(repr(column))
    reasons = ((row, f"Missing value in {', '.join(lacking[row])}") for row in sorted(lacking))
    return csv_text.table(("row", "reason"), reasons)
