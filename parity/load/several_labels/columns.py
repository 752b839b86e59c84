"""A column for each label: those that a star names, or those made from one column's cells."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from parity.load.column import Column, text_array, to_arrow
from parity.load.journal import listed, quoted
from parity.load.several_labels.cells import Cell
from parity.load.spelling import Matcher, plain_spelling
from parity.load.table import Cells, Table, encoding_hint, folded, star_pattern, tidy
from parity.model.errors import InputError
from parity.model.sample import Integers
from parity.model.settings import Settings

ZERO_OR_ONE = {"0": 0, "1": 1, "false": 0, "true": 1, "no": 0, "yes": 1}


@dataclass
class Widened:
    """A table, and the columns that are made from its own."""

    table: Table
    made: dict[str, Column] = field(default_factory=dict)
    spent: set[int] = field(default_factory=set)
    """The columns that others were made from."""
    row_numbers: Integers = field(default_factory=lambda: np.empty(0, np.int64))

    def read(self, positions: Sequence[int]) -> list[Column]:
        cells = self.table.fetch(sorted(positions))
        if not len(cells.row_numbers):
            raise InputError("The data have column names but no rows. Give a row for each case.")
        self.row_numbers = cells.row_numbers
        return [cells.columns[at] for at in positions]

    def add(self, name: str, column: Column) -> str:
        while name in self.made or name in self.table.names:
            name += "'"
        self.made[name] = column
        return name

    def whole(self) -> Table:
        table, made, width = self.table, list(self.made.values()), len(self.table.names)

        def fetch(positions: Sequence[int]) -> Cells:
            own = [at for at in positions if at < width]
            cells = table.fetch(own) if own else Cells({}, self.row_numbers)
            added = {at: made[at - width] for at in positions if at >= width}
            return replace(cells, columns={**cells.columns, **added})

        names, bulky = [*table.names, *self.made], {*table.bulky, *self.spent}
        return replace(table, names=names, fetch=fetch, bulky=bulky)


def is_starred(name: str, table: Table) -> bool:
    return "*" in name and folded(name) not in map(folded, table.names)


def starred_columns(table: Table, flag: str, star: str, settings: Settings) -> dict[str, int]:
    """By what the star stands for. A column that several options fit goes to the most exact."""
    if star.count("*") > 1:
        raise InputError(f"{flag} {quoted(star)} has several stars. Give one, for the label.")
    named = [name for names in settings.columns.values() for name in names]
    named += [*(f"{prefix}*" for prefix in settings.proba), *settings.on]
    named += [pair.partition("=")[0] for pair in settings.where]
    taken = {folded(name) for name in named}
    longer = [star_pattern(name) for name in named if "*" in name and len(name) > len(star)]
    pattern, found = star_pattern(star), dict[str, int]()
    for at, name in enumerate(map(tidy, table.names)):
        match = pattern.fullmatch(name)
        if match and folded(name) not in taken and not any(p.fullmatch(name) for p in longer):
            if match[1] in found:
                raise InputError(f"Two columns are named {name!r}. Give each a name of its own.")
            found[match[1]] = at
    if len(found) < 2:
        raise InputError(
            f"{flag} {quoted(star)} needs a column for each of two or more labels, and fits "
            f"{listed(table.names[at] for at in found.values()) or 'none'}. The columns are: "
            f"{listed(table.names, 20)}.{encoding_hint(star, *table.names)}"
        )
    return found


def paired(
    own: Mapping[str, str], labels: Sequence[str], asked: str, settings: Settings
) -> dict[str, str]:
    """The names of an option's columns, by the labels of the audit. None may be left over."""
    matcher = Matcher(labels, settings)
    found: dict[str, str] = {}
    for spelling, column in own.items():
        label = matcher.find(spelling)
        if label is None or label in found:
            raise InputError(
                f"{asked}: column {column!r} has no partner in the truth, whose labels are "
                f"{listed(labels, 20)}. Rename it or remove it, or add the truth for it."
            )
        found[label] = column
    if lacking := [label for label in labels if label not in found]:
        example = next(iter(own.items()))
        expected = [example[1].replace(example[0], label, 1) for label in lacking]
        raise InputError(
            f"{asked} has no column for the label {listed(lacking)}. Add {listed(expected)}, or "
            "leave the label out of the truth."
        )
    return found


def are_indicators(cells: Sequence[Cell]) -> bool:
    """Whether each list has a 0 or 1 for every label, and is not a set of the labels 0 and 1."""
    lists = {tuple(cell) for cell in cells if cell is not None}
    items = {plain_spelling(item).casefold() for cell in lists for item in cell}
    widths = set(map(len, lists))
    return len(widths) == 1 and widths.pop() > 1 and items <= {"", "nan", *ZERO_OR_ONE}


def of_records(cells: Sequence[Cell], name: str, rows: Integers) -> dict[str, Column]:
    """A list is a record whose keys are its positions, from 0."""
    records = [
        {str(at): value for at, value in enumerate(cell)} if isinstance(cell, list) else cell or {}
        for cell in cells
    ]
    keys = dict.fromkeys(key for record in records for key in record)
    for row, cell in zip(rows, cells, strict=True):
        if isinstance(cell, list) and len(cell) != len(keys):
            raise InputError(
                f"Column {name!r}, row {row}: the list has {len(cell)} values, and other rows have "
                f"{len(keys)}. Give one for each label."
            )
    return {key: text_array([record.get(key, "") for record in records]) for key in keys}


def of_sets(
    cells: Sequence[Cell], label_of: Mapping[str, str], labels: Collection[str]
) -> dict[str, Column]:
    """1 in the rows whose set holds the label, and 0 in the others."""
    rows_of = defaultdict(list)
    for row, cell in enumerate(cells):
        for item in cell or ():
            rows_of[label_of[item]].append(row)
    missing = np.array([cell is None for cell in cells])
    columns: dict[str, Column] = {}
    for label in labels:
        column = np.zeros(len(cells), np.int8)
        column[rows_of[label]] = 1
        columns[label] = to_arrow(column, missing) if missing.any() else column
    return columns


def check_separator(items: Collection[str], sizes: Collection[int], settings: Settings) -> None:
    others = [item for item in items if any(mark in item for mark in ";|,")]
    if settings.separator is not None and max(sizes, default=0) < 2 and others:
        raise InputError(
            f"No cell holds two labels with {settings.separator!r} between them, but some hold "
            f"{listed(others, 3)}. Give --separator the mark that the file uses."
        )
