"""Reading data.csv back. Nothing is guessed or cleaned: the results say what each column is."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from parity.handoff.columns import Column, columns
from parity.handoff.csv_text import unguarded
from parity.handoff.rows_file import MATRIX_CORNER
from parity.load.limits import MOST_MATRIX_TOTAL
from parity.model.layout import ModelLayout
from parity.model.results import Results
from parity.model.sample import Codes, Floats, Grouping, Integers, Model, Sample


def text_frame(content: bytes) -> pd.DataFrame:
    """Every cell as text, under its heading. Raises ValueError if this is no table."""
    cells = pd.read_csv(io.BytesIO(content), dtype=object, na_filter=False, header=None)
    return cells[1:].set_axis([unguarded(name) for name in cells.iloc[0]], axis="columns")


def read_sample(content: bytes, results: Results) -> Sample:
    """Raises ValueError, saying what does not fit."""
    frame, layout, classes = text_frame(content), results.layout, results.classes
    shared: dict[str, Any] = {
        "classes": classes,
        "source": results.source,
        "prevalence": layout.prevalence,
    }
    if layout.truth_column is None:
        models: tuple[Model, ...] = (Model(name=layout.models[0].name),)
        counts = _counts(frame, classes)
        return Sample(truth=np.empty(0, np.int32), models=models, counts=counts, **shared)
    headings = columns(layout)
    if list(frame.columns) != list(headings.values()) or frame.empty:
        raise ValueError("its columns are not those of the audit, or it has no rows")

    def cells(kind: Any, source: str) -> "pd.Series[Any]":
        return frame[headings[Column(kind, source)]]

    def model(shape: ModelLayout) -> Model:
        scores = [_numbers(cells("number", n), cells("exact", n)) for n in shape.score_columns]
        pred = shape.pred_column
        return Model(
            **{name: getattr(shape, name) for name in shape.__struct_fields__},
            predicted=None if pred is None else _codes(cells("class", pred), classes),
            score=scores[0] if scores and len(classes) == 2 else None,
            proba=np.column_stack(scores) if len(scores) > 1 else None,
        )

    return Sample(
        truth=_codes(cells("class", layout.truth_column), classes),
        truth_column=layout.truth_column,
        models=tuple(map(model, layout.models)),
        groupings=tuple(
            Grouping(each.column, each.labels, _codes(cells("group", each.column), each.labels))
            for each in layout.groupings
        ),
        row_numbers=cells("row", "row").to_numpy(np.int64),
        **shared,
    )


def _codes(cells: "pd.Series[Any]", labels: Sequence[str]) -> Codes:
    code_of = {label: code for code, label in enumerate(labels)}
    try:
        return np.fromiter((code_of[unguarded(cell)] for cell in cells), np.int32)
    except KeyError as label:
        raise ValueError(f"column {cells.name!r} holds the unknown label {label}") from None


def _numbers(decimal: "pd.Series[Any]", exact: "pd.Series[Any]") -> Floats:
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
