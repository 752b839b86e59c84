"""Writing data.csv, and the list of the rows that it leaves out."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from parity.handoff import csv_text
from parity.handoff.columns import ROW, Column, cluster_column, columns, labels_in, weight_column
from parity.model.layout import Layout
from parity.model.results import Results
from parity.model.sample import Codes, Flags, Floats, Integers, Sample, Target

ROWS_AT_ONCE = 100_000
LACKING = "Missing value in "
MATRIX_CORNER = "truth"
Cells = Iterator[tuple[Column, list[str]]]


def data_csv(sample: Sample) -> bytes:
    if sample.counts is not None:
        rows = zip(sample.classes, sample.counts.tolist(), strict=True)
        return csv_text.table(
            (MATRIX_CORNER, *sample.classes), ((label, *counts) for label, counts in rows)
        )
    assert sample.row_numbers is not None
    # A row that a frequency weight repeated is written once, with that weight.
    firsts = np.flatnonzero(np.diff(sample.row_numbers, prepend=-1))
    repeats = np.diff(firsts, append=sample.size)
    layout = Layout.of(sample)
    headings = columns(layout)
    parts = [(",".join(map(csv_text.quoted, headings.values())) + "\n").encode()]
    for start in range(0, len(firsts), ROWS_AT_ONCE):
        some = slice(start, start + ROWS_AT_ONCE)
        cells = dict(_cells(sample, layout, firsts[some], repeats[some]))
        lines = map(",".join, zip(*(cells[column] for column in headings), strict=True))
        parts.append(("\n".join(lines) + "\n").encode())
    return b"".join(parts)


def _cells(sample: Sample, layout: Layout, rows: Integers, repeats: Integers) -> Cells:
    """A cell is empty where a model has no value, or the row's subgroup is not known."""
    known = labels_in(layout, sample.classes)

    def with_gaps(cells: list[str], present: Flags | None) -> list[str]:
        return (
            cells
            if present is None
            else np.where(present[rows], np.array(cells, object), "").tolist()
        )

    def labels(column: Column, codes: Codes, present: Flags | None = None) -> Cells:
        texts = np.array([csv_text.quoted(name) for name in known[column]], object)
        yield column, with_gaps(texts[codes[rows]].tolist(), present)

    def numbers(name: str, values: Floats, present: Flags | None = None) -> Cells:
        listed = values[rows].tolist()
        yield Column("number", name), with_gaps(list(map(repr, listed)), present)
        yield Column("exact", name), with_gaps(list(map(float.hex, listed)), present)

    assert sample.row_numbers is not None
    yield Column("row", ROW), list(map(str, sample.row_numbers[rows].tolist()))
    for target in sample.targets:
        yield from labels(Column("class", target.truth_column or ""), target.truth, _known(target))
        for model in target.models:
            if model.pred_column is not None and model.predicted is not None:
                yield from labels(
                    Column("class", model.pred_column), model.predicted, model.present
                )
            scores: list[Floats] = [] if model.score is None else [model.score]
            scores = scores if model.proba is None else list(model.proba.T)
            for name, values in zip(model.score_columns, scores, strict=True):
                yield from numbers(name, values, model.present)
        if layout.follow_up and target.times is not None:
            yield from numbers(layout.follow_up.time_column, target.times)
    for by in sample.partitions:
        yield from labels(
            Column("group", by.column),
            by.codes,
            None if by.unknown is None else by.codes != by.unknown,
        )
    if (cluster := cluster_column(layout)) and sample.clusters is not None:
        yield cluster, list(map(str, (sample.clusters[rows] + 1).tolist()))
    if (weight := weight_column(layout)) and sample.weights is not None:
        yield from numbers(weight.source, sample.weights)
    elif weight:
        yield weight, list(map(str, repeats.tolist()))
    for name, texts in sample.carried.items():
        yield Column("carried", name), list(map(csv_text.quoted, texts[rows]))


def _known(target: Target) -> Flags | None:
    """One label of several that was not assessed is coded as absent, and no model has its row."""
    present = [model.present for model in target.models if model.present is not None]
    if len(present) < len(target.models):
        return None
    return np.asarray(np.any(present, axis=0) | (target.truth == 0))


def needs_guard(results: Results) -> bool:
    """Whether the audit reads text in data.csv that a spreadsheet would run."""
    layout = results.layout
    known = labels_in(layout, results.classes).values()
    texts = (*(label for labels in known for label in labels), *columns(layout).values())
    return any(map(csv_text.is_guarded, texts))


def excluded_csv(sample: Sample) -> bytes:
    lacking: dict[int, list[str]] = defaultdict(list)
    for column, rows in sample.excluded.items():
        for row in rows.tolist():
            lacking[row].append(repr(column))
    reasons = {row: LACKING + ", ".join(names) for row, names in lacking.items()}
    reasons |= dict.fromkeys(sample.weightless.tolist(), "Weight of 0")
    reasons |= dict.fromkeys(sample.unselected.tolist(), "Not selected by --where")
    reasons |= dict.fromkeys(sample.no_cases.tolist(), "A note or a total, not a case")
    if sample.unmatched is not None:
        reasons |= dict.fromkeys(sample.unmatched.tolist(), "Its id is not in the joined table")
    return csv_text.table(("row", "reason"), sorted(reasons.items()))


@lru_cache
def lacking_in(reason: str) -> tuple[str, ...]:
    """The columns that a reason of excluded.csv names. Raises ValueError if it is garbled."""
    if not reason.startswith(LACKING):
        return ()
    try:
        return tuple(map(str, ast.literal_eval(f"[{reason.removeprefix(LACKING)}]")))
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"{reason[:60]!r} names no columns") from None
