"""A table of findings. Its rows and columns each name a part of a check's key."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from math import inf
from typing import Any

from parity.catalogue.row import Statistic
from parity.model.check import Check, Status
from parity.report.content.entries import Lookup, listed, worst
from parity.report.content.measured import Measured, remarks
from parity.report.figures.forest import Forest
from parity.report.figures.plot import Plot, Style

# Widths in millimetres of an A4 page: all the columns, and each kind of column.
ROOM, NUMBER, STACKED, IN_LINE, PLOT = 150, 14, 23, 33, 42
LONG_LABEL = 25
MOST_ROWS_IN_PDF = 10
"""Of classes or pairs. The HTML goes on, but each cell costs WeasyPrint a millisecond."""


@dataclass(frozen=True)
class Heading:
    """Of a row or a column. Without a label, it takes that of its first estimate."""

    label: str
    place: Mapping[str, Any] = field(default_factory=dict)
    over: str = ""
    """What several columns have in common."""
    style: Style | None = None
    """In a forest plot, of a column that is drawn."""
    strong: bool = False


@dataclass(frozen=True)
class Row:
    label: str
    cells: Sequence[Measured | None]
    strong: bool = False
    guide: float | None = None
    """In a forest plot, the value to compare this row with."""


@dataclass(frozen=True)
class Table:
    lookup: Lookup
    title: str
    corner: str
    columns: Sequence[Heading]
    rows: Sequence[Row]
    said: Sequence[str] = ()
    """Sentences for its note."""
    stacked: bool = False
    """Whether intervals stand under their estimates."""
    counted: bool = True
    half: bool = False
    """Whether it shares the page's width with the next table."""
    yields_at: float = inf
    """The crowding at which it moves to the appendix."""
    forest: Forest | None = None
    name: str = ""
    """Of a forest plot, as a figure."""

    @cached_property
    def cells(self) -> list[Measured]:
        return [cell for row in self.rows for cell in row.cells if cell]

    @property
    def status(self) -> Status:
        return worst(check for cell in self.cells for check in cell.checks)

    @property
    def overs(self) -> list[tuple[str, int]]:
        """The upper row of headings, each with the number of its columns."""
        spans = [(over, len(list(some))) for over, some in groupby(c.over for c in self.columns)]
        return spans if any(over for over, _ in spans) else []

    @property
    def single(self) -> bool:
        """With one column of estimates, there is room to give each of their parts a column."""
        return len(self.columns) == 1 and not self.half

    def has(self, part: str) -> bool:
        return any(getattr(cell, part) for cell in self.cells)

    @property
    def model(self) -> str | None:
        """If all of it is about one."""
        first, *others = {None if c.check.family == "models" else c.check.model for c in self.cells}
        return None if others else first

    @property
    def notes(self) -> list[str]:
        if self.single:  # the methods have columns of their own
            return [*self.said, *remarks(self.lookup, self.cells)]
        return self.notes_with_methods

    @property
    def notes_with_methods(self) -> list[str]:
        words, level, methods = self.lookup.words, self.lookup.level, defaultdict(list)
        for cell in self.cells:
            if cell.interval:
                methods[cell.interval.method].append(cell.name)
        named = [m if len(methods) == 1 else f"{m} ({listed(n)})" for m, n in methods.items()]
        notes = list(self.said)
        if named:
            notes.append(words("{level} intervals: {names}.", level=level, names="; ".join(named)))
        if any(cell.bootstrap and (self.counted or not cell.interval) for cell in self.cells):
            notes.append(words("In square brackets: {level} bootstrap intervals.", level=level))
        return [*notes, *remarks(self.lookup, self.cells)]

    @cached_property
    def _wide(self) -> list[bool]:
        """For each column, whether it has intervals."""
        columns = zip(*(row.cells for row in self.rows), strict=True)
        return [any(cell and cell.intervals for cell in column) for column in columns]

    def _width(self, of_wide: int) -> int:
        return sum(of_wide if each else NUMBER for each in self._wide)

    def in_line(self, column: int) -> bool:
        """Whether a column is set from the left. Those of models are, in every table alike."""
        return (self._wide[column] or column in self._drawn) and not self.stacked

    def fitted(self) -> Iterator["Table"]:
        """As many tables as the page's width needs. Columns under one heading stay together."""
        long_labels = max(len(row.label) for row in self.rows) > LONG_LABEL
        stacked = self._width(IN_LINE) > ROOM - 25 * long_labels
        widths = [(STACKED if stacked else IN_LINE) if each else NUMBER for each in self._wide]
        even = sum(widths) / -(-sum(widths) // ROOM)
        parts: list[list[int]] = [[]]
        for _, some in groupby(range(len(widths)), lambda at: self.columns[at].over or at):
            together = list(some)
            fits = sum(widths[at] for at in together) <= ROOM
            for block in [together] if fits else [[at] for at in together]:
                used = sum(widths[at] for at in parts[-1])
                if parts[-1] and (used >= even or used + sum(widths[at] for at in block) > ROOM):
                    parts.append([])
                parts[-1] += block
        for part in parts:
            yield replace(self._only(part), stacked=stacked)

    def _only(self, kept: Sequence[int]) -> "Table":
        rows = [replace(row, cells=[row.cells[at] for at in kept]) for row in self.rows]
        columns = [self.columns[at] for at in kept]
        return replace(self, columns=columns, rows=[row for row in rows if any(row.cells)])

    def tidied(self) -> "Table":
        """Without empty rows and columns, and with a label on each of the others."""
        filled = [at for at in range(len(self.columns)) if any(r.cells[at] for r in self.rows)]
        table = self._only(filled)
        columns = [
            replace(column, label=column.label or _name(row.cells[at] for row in table.rows))
            for at, column in enumerate(table.columns)
        ]
        rows = [replace(row, label=row.label or _name(row.cells)) for row in table.rows]
        return replace(table, columns=columns, rows=rows)

    def drawn(self, name: str, guide: float | None = None) -> "Table":
        """As a forest plot of the columns that have a style, with a line at `guide`."""
        cells = [row.cells[at] for row in self.rows for at in self._drawn]
        values = [value for cell in cells if cell for value in (cell.check.python, *cell.ends)]
        rows = [row if guide is None else replace(row, guide=guide) for row in self.rows]
        table = replace(self, name=name, rows=rows, forest=Forest.around([*values, guide]))
        return replace(table, stacked=table._width(IN_LINE) > ROOM - PLOT)

    @property
    def _drawn(self) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.style]

    @property
    def plot_at(self) -> int | None:
        """The column that the plot stands before."""
        return self._drawn[0] if self.forest else None

    @property
    def keyed(self) -> bool:
        """Whether the headings must show the colours."""
        return self.forest is not None and len(self._drawn) > 1

    def whiskers(self, row: Row) -> Iterator[tuple[Style, str]]:
        for line, at in enumerate(self._drawn):
            cell, style = row.cells[at], self.columns[at].style
            if self.forest and style and cell and (value := cell.check.python) is not None:
                yield style, self.forest.whisker(value, cell.ends, line, len(self._drawn))


def _name(cells: Iterable[Measured | None]) -> str:
    return next(cell.name for cell in cells if cell)


def crossed(
    lookup: Lookup,
    title: str,
    corner: str,
    rows: Sequence[Heading],
    columns: Sequence[Heading],
    *said: str,
    counted: bool = True,
) -> Table:
    def cell(place: Mapping[str, Any]) -> Measured | None:
        check = lookup.find(**place)
        return Measured.of(lookup, check) if check and not check.curve else None

    lines = [
        Row(row.label, [cell({**row.place, **column.place}) for column in columns], row.strong)
        for row in rows
    ]
    return Table(lookup, title, corner, columns, lines, said, counted=counted).tidied()


def statistics(names: Iterable[str | Statistic], **place: Any) -> list[Heading]:
    ids = dict.fromkeys(name if isinstance(name, str) else name.id for name in names)
    return [Heading("", {"statistic": name, **place}) for name in ids]


def models(lookup: Lookup) -> list[Heading]:
    return [
        Heading(name, {"model": name}, style=Style.numbered(number))
        for number, name in enumerate(lookup.facts)
    ]


def under_models(lookup: Lookup, columns: Sequence[Heading]) -> list[Heading]:
    """The columns again for each model. One model needs no heading."""
    return [
        replace(each, place={**each.place, "model": name}, over=name * (len(lookup.facts) > 1))
        for name in lookup.facts
        for each in columns
    ]


def lowest(lookup: Lookup, table: Table, statistic: str, most: int = MOST_ROWS_IN_PDF) -> Table:
    """For the PDF, only the rows in which `statistic` is lowest, in their order."""
    if not lookup.for_pdf or len(table.rows) <= most:
        return table

    def checks(row: Row) -> list[Check]:
        return [cell.check for cell in row.cells if cell and cell.check.statistic == statistic]

    def value(at: int) -> float:
        if table.rows[at].strong:
            return -inf
        defined = (c.python for c in checks(table.rows[at]) if c.python is not None)
        return min(defined, default=inf)

    kept = sorted(sorted(range(len(table.rows)), key=value)[:most])
    names = [lookup.words(lookup.row(c).label) for row in table.rows for c in checks(row)]
    note = lookup.words(
        "Shown: the {count} of {total} rows that are lowest in “{name}”. report.html has them all.",
        count=len(kept),
        total=f"{len(table.rows):,}",
        name=names[0] if names else table.columns[0].label,
    )
    return replace(table, rows=[table.rows[at] for at in kept], said=[*table.said, note])


@dataclass(frozen=True)
class Section:
    """One question: its figures, then its tables."""

    id: str
    title: str
    lede: str
    charts: Sequence[Plot] = ()
    tables: Sequence[Table] = ()

    def __bool__(self) -> bool:
        return bool(self.charts or self.tables)

    @property
    def beside(self) -> Table | None:
        """Charts stand in pairs. A narrow first table fills the place beside an odd one."""
        if len(self.charts) % 2 and self.tables and len(self.tables[0].columns) <= 2:
            first = self.tables[0]
            return replace(first, half=True, stacked=len(first.columns) > 1)
        return None


def fitted(*tables: Table) -> list[Table]:
    return [part for table in tables if table.rows for part in table.fitted()]


def joined(title: str, tables: Iterable[Table]) -> Table:
    """One below the other. A column that only some of them have is empty in the rest."""
    some = list(tables)
    columns = {(c.label, c.style): c for table in some for c in table.columns if table.rows}
    rows = []
    for table in some:
        for row in table.rows:
            cells = {
                (c.label, c.style): cell for c, cell in zip(table.columns, row.cells, strict=True)
            }
            rows.append(replace(row, cells=[cells.get(each) for each in columns]))
    said = list(dict.fromkeys(text for table in some if table.rows for text in table.said))
    return replace(some[0], title=title, columns=list(columns.values()), rows=rows, said=said)


def forests(table: Table, name: str, guide: float | None = None) -> list[Table]:
    """Three drawn columns leave room for the plot. Those that are not drawn stay in each part."""
    drawn = table._drawn
    others = [at for at in range(len(table.columns)) if at not in drawn]
    parts = [sorted(others + drawn[start : start + 3]) for start in range(0, len(drawn), 3)]
    return [
        table._only(part).drawn(f"{name}_{number + 1}" if number else name, guide)
        for number, part in enumerate(parts)
    ]
