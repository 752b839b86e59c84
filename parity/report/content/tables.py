"""A grid of estimates, whose rows and columns each name a part of a check's key."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any

from parity.catalogue.row import Statistic
from parity.model.check import Check
from parity.report.content.entries import Lookup, listed
from parity.report.content.measured import Measured, measured, remarks
from parity.report.document import Text, text
from parity.report.figures.drawing import Style
from parity.report.figures.forest import Glyph

MOST_ROWS_IN_PDF = 10
"""Of classes or pairs. The HTML goes on, but each cell costs WeasyPrint a millisecond."""


@dataclass(frozen=True)
class Heading:
    """Of a row or a column. Without a label, it takes that of its first estimate."""

    label: str
    place: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of `Lookup.find`. A cell's are those of its row and its column together."""
    over: str = ""
    """What several columns have in common."""
    style: Style | None = None
    """In a forest plot, of a column that is drawn."""
    strong: bool = False


@dataclass(frozen=True)
class Row:
    label: str
    cells: Sequence[Measured | str | None]
    """Text is printed as it is."""
    strong: bool = False
    guide: float | None = None
    """In a forest plot, the value to compare this row with."""
    glyph: Glyph = "square"

    @property
    def estimates(self) -> list[Measured]:
        return [cell for cell in self.cells if isinstance(cell, Measured)]


@dataclass(frozen=True)
class Grid:
    lookup: Lookup
    title: str
    corner: str
    columns: Sequence[Heading]
    rows: Sequence[Row]
    said: Sequence[str] = ()
    """Sentences for its note."""
    counted: bool = True
    """Whether a share shows its counts, and an estimate its bootstrap interval too."""

    @cached_property
    def cells(self) -> list[Measured]:
        return [cell for row in self.rows for cell in row.estimates]

    @cached_property
    def wide(self) -> list[bool]:
        """For each column, whether it has intervals."""
        columns = zip(*(row.cells for row in self.rows), strict=True)
        return [any(isinstance(c, Measured) and c.intervals for c in column) for column in columns]

    def note(self, *, with_methods: bool = True) -> Text:
        lookup, words, methods = self.lookup, self.lookup.words, defaultdict(list)
        for cell in self.cells if with_methods else ():
            if cell.interval:
                methods[cell.interval.method].append(cell.measure)
        *few, most = sorted(methods, key=lambda method: len(set(methods[method]))) or [""]
        named = [f"{method} ({listed(methods[method])})" for method in few]
        if most:
            named.append(words("otherwise {method}", method=most) if few else most)
        notes, level = list(self.said), lookup.level
        if named:
            notes.append(words("{level} intervals: {names}.", level=level, names="; ".join(named)))
        if with_methods and any(
            c.bootstrap and (self.counted or not c.interval) for c in self.cells
        ):
            notes.append(words("In square brackets: {level} bootstrap intervals.", level=level))
        checks = [check for cell in self.cells for check in cell.checks]
        said = words.paragraph([*notes, *remarks(lookup, self.cells)])
        return text(lookup.agreement(checks) if checks else None, said)

    def only(self, kept: Sequence[int]) -> "Grid":
        """These columns, and the rows that have anything in them."""
        rows = [replace(row, cells=[row.cells[at] for at in kept]) for row in self.rows]
        columns = [self.columns[at] for at in kept]
        return replace(self, columns=columns, rows=[row for row in rows if any(row.cells)])

    def tidied(self) -> "Grid":
        """Without empty rows and columns, and with a label on each of the others."""
        filled = [at for at in range(len(self.columns)) if any(r.cells[at] for r in self.rows)]
        grid = self.only(filled)
        columns = [
            replace(column, label=column.label or _name(row.cells[at] for row in grid.rows))
            for at, column in enumerate(grid.columns)
        ]
        rows = [replace(row, label=row.label or _name(row.cells)) for row in grid.rows]
        return replace(grid, columns=columns, rows=rows)


def _name(cells: Iterable[Measured | str | None]) -> str:
    return next((cell.name for cell in cells if isinstance(cell, Measured)), "")


def crossed(
    lookup: Lookup,
    title: str,
    corner: str,
    rows: Sequence[Heading],
    columns: Sequence[Heading],
    *said: str,
    counted: bool = True,
) -> Grid:
    """It holds the checks that exist, and so may be empty."""
    lines = [
        Row(row.label, [measured(lookup, **{**row.place, **c.place}) for c in columns], row.strong)
        for row in rows
    ]
    return Grid(lookup, title, corner, columns, lines, said, counted).tidied()


def statistics(names: Iterable[str | Statistic], **place: Any) -> list[Heading]:
    ids = dict.fromkeys(name if isinstance(name, str) else name.id for name in names)
    return [Heading("", {"statistic": name, **place}) for name in ids]


def models(lookup: Lookup, **place: Any) -> list[Heading]:
    return [
        Heading(name, {"model": name, **place}, style=Style.numbered(number))
        for number, name in enumerate(lookup.facts)
    ]


def classes(lookup: Lookup) -> list[Heading]:
    return [Heading(lookup.named(label), {"class_": label}) for label in lookup.results.classes]


def under_models(lookup: Lookup, columns: Sequence[Heading]) -> list[Heading]:
    """The columns again for each model. One model needs no heading."""
    return [
        replace(each, place={**each.place, "model": name}, over=name if lookup.several else "")
        for name in lookup.facts
        for each in columns
    ]


def lowest(
    grid: Grid, statistic: str | set[str], most: int = MOST_ROWS_IN_PDF, name: str = ""
) -> Grid:
    """On paper, only the rows in which `statistic` is lowest, in their order."""
    lookup, ids = grid.lookup, {statistic} if isinstance(statistic, str) else statistic
    if not lookup.for_pdf or len(grid.rows) <= most:
        return grid

    def checks(row: Row) -> list[Check]:
        return [cell.check for cell in row.estimates if cell.check.statistic in ids]

    def value(at: int) -> float:
        if grid.rows[at].strong:
            return -inf
        return min((c.python for c in checks(grid.rows[at]) if c.python is not None), default=inf)

    kept = sorted(sorted(range(len(grid.rows)), key=value)[:most])
    names = [lookup.words(lookup.row(c).label) for row in grid.rows for c in checks(row)]
    note = lookup.words(
        "Shown: the {count} of {total} rows that are lowest in “{name}”. report.html has them all.",
        count=len(kept),
        total=f"{len(grid.rows):,}",
        name=name or (names[0] if names else grid.columns[0].label),
    )
    return replace(grid, rows=[grid.rows[at] for at in kept], said=[*grid.said, note])


def joined(title: str, grids: Iterable[Grid]) -> Grid:
    """One below the other. A column that only some of them have is empty in the rest."""
    some = list(grids)
    columns = {(c.label, c.style): c for grid in some for c in grid.columns if grid.rows}
    rows = []
    for grid in some:
        for row in grid.rows:
            cells = dict(zip(((c.label, c.style) for c in grid.columns), row.cells, strict=True))
            rows.append(replace(row, cells=[cells.get(each) for each in columns]))
    said = list(dict.fromkeys(line for grid in some if grid.rows for line in grid.said))
    return replace(some[0], title=title, columns=list(columns.values()), rows=rows, said=said)
