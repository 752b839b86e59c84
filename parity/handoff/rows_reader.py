"""Reading data.csv back. Nothing is guessed or cleaned: the results say what each column is."""

import io
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from parity.handoff.columns import (
    ROW,
    Column,
    Kind,
    cluster_column,
    columns,
    labels_in,
    targets,
    weight_column,
)
from parity.handoff.csv_text import unguarded
from parity.handoff.rows_file import MATRIX_CORNER
from parity.load.limits import MOST_MATRIX_TOTAL
from parity.model.layout import GroupingLayout, LabelLayout, ModelLayout
from parity.model.outcome import Classes
from parity.model.results import Results
from parity.model.sample import Codes, Floats, Grouping, Integers, Model, Sample, Target


def text_frame(content: bytes) -> pd.DataFrame:
    """Every cell as text, under its heading. Raises ValueError if this is no table."""
    cells = pd.read_csv(io.BytesIO(content), dtype=object, na_filter=False, header=None)
    return cells[1:].set_axis([unguarded(name) for name in cells.iloc[0]], axis="columns")


def read_sample(frame: pd.DataFrame, results: Results) -> Sample:
    """From the `text_frame` of data.csv. Raises ValueError, saying what does not fit."""
    layout, classes = results.layout, results.classes
    shared: dict[str, Any] = {
        "source": results.source,
        "prevalence": layout.prevalence,
        "equivocal": layout.equivocal,
        "class_names": layout.class_names,
        "background": layout.background,
    }
    if layout.truth_column is None:
        models: tuple[Model, ...] = (Model(name=layout.models[0].name),)
        outcome, counts = Classes(classes, layout.ordered), _counts(frame, classes)
        table = Target(outcome=outcome, truth=np.empty(0, np.int32), models=models, counts=counts)
        return Sample(targets=(table,), **shared)
    headings, known = columns(layout), labels_in(layout, classes)
    if list(frame.columns) != list(headings.values()) or frame.empty:
        raise ValueError("its columns are not those of the audit, or it has no rows")
    weight, cluster = weight_column(layout), cluster_column(layout)
    rows: Integers | slice = slice(None)
    if weight and weight.kind == "count":
        rows = _repeated(frame[headings[weight]], results.rows_analysed)

    def cells(kind: Kind, source: str) -> "pd.Series[Any]":
        return frame[headings[Column(kind, source)]]

    def numbers(source: str, may_lack: bool = False) -> Floats:
        return _numbers(cells("number", source), cells("exact", source), may_lack)[rows]

    def codes(kind: Kind, source: str, if_empty: int | None = None) -> Codes:
        return _codes(cells(kind, source), known[Column(kind, source)], if_empty)[rows]

    def model(shape: ModelLayout, binary: bool) -> Model:
        stated, pred = msgspec.structs.asdict(shape), shape.pred_column
        may_lack = bool(stated.pop("lacking"))
        scores = [numbers(name, may_lack) for name in shape.score_columns]
        own = [cells("number", name) for name in shape.score_columns]
        own += [] if pred is None else [cells("class", pred)]
        return Model(
            **stated,
            predicted=None if pred is None else codes("class", pred, 0 if may_lack else None),
            score=scores[0] if scores and binary else None,
            proba=np.column_stack(scores) if len(scores) > 1 else None,
            present=np.all([each != "" for each in own], axis=0)[rows] if may_lack else None,
        )

    def target(shape: LabelLayout) -> Target:
        return Target(
            outcome=layout.follow_up or Classes(shape.classes, layout.ordered),
            truth=codes("class", shape.truth_column or "", 1 if layout.labels else None),
            truth_column=shape.truth_column,
            models=tuple(model(each, len(shape.classes) == 2) for each in shape.models),
            times=numbers(layout.follow_up.time_column) if layout.follow_up else None,
            label=shape.label if layout.labels else None,
        )

    def grouping(shape: GroupingLayout) -> Grouping:
        stated = msgspec.structs.asdict(shape)
        del stated["sizes"]
        return Grouping(**stated, codes=codes("group", shape.column, shape.unknown))

    weights = numbers(weight.source) if weight and weight.kind == "number" else None
    if weights is not None and weights.min() <= 0:
        raise ValueError("a weight is not above 0")
    for name in ("folds", "grades", "sites", "readers"):
        shared[name] = (shape := getattr(layout, name)) and grouping(shape)
    return Sample(
        targets=tuple(map(target, targets(layout, classes))),
        groupings=tuple(map(grouping, layout.groupings)),
        design=layout.design,
        clusters=cluster and _clusters(cells(*cluster), layout.design.clusters)[rows],
        weights=weights,
        row_numbers=cells("row", ROW).to_numpy(np.int64)[rows],
        carried={
            name: cells("carried", name).map(unguarded).to_numpy(object)[rows]
            for name in layout.carried
        },
        **shared,
    )


def _repeated(cells: "pd.Series[Any]", total: int) -> Integers:
    counts = cells.to_numpy(np.int64)
    if counts.min() < 1 or not counts.sum(dtype=float) == total <= MOST_MATRIX_TOTAL:
        raise ValueError(f"the weights in {cells.name!r} do not count the report's {total:,} rows")
    return np.arange(len(counts)).repeat(counts)


def _clusters(cells: "pd.Series[Any]", count: int | None) -> Codes:
    codes, found = cells.factorize()
    if len(found) != count:
        raise ValueError(f"it has {len(found):,} clusters, and the report has {count}")
    return codes.astype(np.int32)


def _codes(cells: "pd.Series[Any]", labels: Sequence[str], if_empty: int | None) -> Codes:
    code_of = {label: code for code, label in enumerate(labels)}
    if if_empty is not None:
        code_of[""] = if_empty
    try:
        return np.fromiter((code_of[unguarded(cell)] for cell in cells), np.int32)
    except KeyError as label:
        raise ValueError(f"column {cells.name!r} holds the unknown label {label}") from None


def _numbers(decimal: "pd.Series[Any]", exact: "pd.Series[Any]", may_lack: bool) -> Floats:
    if may_lack:
        gaps = (decimal == "") & (exact == "")
        decimal, exact = decimal.mask(gaps, "0"), exact.mask(gaps, "0")
    values = np.fromiter(map(float.fromhex, exact), np.float64)
    wrong = (values != np.fromiter(map(float, decimal), np.float64)) | ~np.isfinite(values)
    if wrong.any():
        raise ValueError(
            f"in line {wrong.argmax() + 2}, {decimal.name!r} and {exact.name!r} are not the same "
            "finite number"
        )
    return values


def _counts(frame: pd.DataFrame, classes: tuple[str, ...]) -> Integers:
    rows = tuple(map(unguarded, frame.iloc[:, 0]))
    if tuple(frame.columns) != (MATRIX_CORNER, *classes) or rows != classes:
        raise ValueError("its rows and columns are not the audit's classes")
    counts = np.ascontiguousarray(frame.iloc[:, 1:].to_numpy(np.int64))
    if counts.min() < 0 or not 0 < counts.sum(dtype=float) <= MOST_MATRIX_TOTAL:
        raise ValueError("its counts are out of range")
    return counts
