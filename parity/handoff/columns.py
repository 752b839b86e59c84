"""The columns of data.csv. Their names and order are part of the bundle's format."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from parity.model.layout import Layout

Kind = Literal["row", "class", "group", "number", "exact"]


class Column(NamedTuple):
    kind: Kind
    source: str
    """Its name in the input."""


def columns(layout: Layout) -> dict[Column, str]:
    """Each with its heading. An input column that serves in two ways appears twice."""
    wanted = list(dict.fromkeys(_used(layout)))
    exact = [Column("exact", column.source) for column in wanted if column.kind == "number"]
    row = Column("row", "row")
    headings: dict[Column, str] = {}
    for column in (*wanted, *exact, row):
        heading = stem = f"hex:{column.source}" if column.kind == "exact" else column.source
        number = 1
        while heading in headings.values():
            number += 1
            heading = f"{stem} ({number})"
        headings[column] = heading
    return {row: headings[row], **headings}


def _used(layout: Layout) -> Iterator[Column]:
    yield Column("class", layout.truth_column or "")
    for model in layout.models:
        if model.pred_column is not None:
            yield Column("class", model.pred_column)
        yield from (Column("number", name) for name in model.score_columns)
    yield from (Column("group", grouping.column) for grouping in layout.groupings)
