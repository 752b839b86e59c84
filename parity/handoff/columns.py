"""The columns of data.csv. Their names and order are part of the bundle's format."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from parity.model.layout import LabelLayout, Layout

Kind = Literal["row", "class", "group", "number", "exact", "cluster", "count", "carried"]
ROW = "row"


class Column(NamedTuple):
    kind: Kind
    source: str
    """Its name in the input."""


def columns(layout: Layout) -> dict[Column, str]:
    """Each with its heading. An input column that serves in two ways appears twice."""
    used = list(dict.fromkeys(_used(layout)))
    exact = [Column("exact", column.source) for column in used if column.kind == "number"]
    carried = [Column("carried", name) for name in layout.carried]
    row = Column("row", ROW)
    # The values of a list in a cell were loaded as NAME[0], NAME[1]; here they have their labels.
    by_label = {
        name: f"{place[1]}[{target.label}]"
        for target in layout.labels
        for model in target.models
        for name in filter(None, (model.pred_column, *model.score_columns))
        if (place := re.fullmatch(r"(.*)\[\d+]", name))
    }
    headings: dict[Column, str] = {}
    taken: set[str] = set()
    # Real ids, where they are carried, have more right to their name than the clusters' numbers.
    for column in sorted((*used, *carried, *exact, row), key=lambda each: each.kind == "cluster"):
        name = by_label.get(column.source, column.source)
        heading = stem = f"hex:{name}" if column.kind == "exact" else name
        number = 1
        while heading in taken:
            number += 1
            heading = f"{stem} ({number})"
        headings[column] = heading
        taken.add(heading)
    return {column: headings[column] for column in (row, *used, *exact, *carried)}


def targets(layout: Layout, classes: Sequence[str] = ()) -> tuple[LabelLayout, ...]:
    """The audit's one outcome, or each of its labels."""
    only = LabelLayout(
        label="", classes=tuple(classes), truth_column=layout.truth_column, models=layout.models
    )
    return layout.labels or (only,)


def labels_in(layout: Layout, classes: Sequence[str]) -> dict[Column, tuple[str, ...]]:
    """What each column of labels may hold, in the order of the codes."""
    found = {Column("group", by.column): by.labels for by in layout.partitions}
    competing = layout.follow_up.competing if layout.follow_up else ()
    for target in targets(layout, classes):
        statuses = (*target.classes, " / ".join(competing)) if competing else target.classes
        found[Column("class", target.truth_column or "")] = statuses
        for model in target.models:
            if model.pred_column is not None:
                own = (
                    (*target.classes, layout.equivocal_name) if model.equivocal else target.classes
                )
                found[Column("class", model.pred_column)] = own
    return found


def weight_column(layout: Layout) -> Column | None:
    design = layout.design
    kind: Kind = "count" if design.weight_type == "frequency" else "number"
    return None if design.weight_column is None else Column(kind, design.weight_column)


def cluster_column(layout: Layout) -> Column | None:
    name = layout.design.cluster_column
    return None if name is None else Column("cluster", name)


def _used(layout: Layout) -> Iterator[Column]:
    for target in targets(layout):
        yield Column("class", target.truth_column or "")
        for model in target.models:
            if model.pred_column is not None:
                yield Column("class", model.pred_column)
            yield from (Column("number", name) for name in model.score_columns)
    if layout.follow_up:
        yield Column("number", layout.follow_up.time_column)
    yield from (Column("group", by.column) for by in layout.partitions)
    yield from filter(None, (cluster_column(layout), weight_column(layout)))
