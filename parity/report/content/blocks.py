"""From grids of estimates to the tables and forest plots of a Document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from parity.report.content.measured import Measured
from parity.report.content.tables import Grid, Row
from parity.report.document import (
    Block,
    FigureBlock,
    Gallery,
    Span,
    TableBlock,
    TableColumn,
    TableRow,
    Text,
    text,
)
from parity.report.figures.drawing import FULL, HALF
from parity.report.figures.forest import Strip, Whisker, forest
from parity.report.figures.scale import Scale

# In millimetres of an A4 page: all the columns after the first, and each kind of column.
ROOM, NUMBER, STACKED, IN_LINE = 150, 14, 23, 33
LONG_LABEL = 25
LINES_BESIDE_A_CHART = 17
MOST_ROWS_IN_A_FOREST = 24


def table(grid: Grid, *, stacked: bool = False) -> TableBlock:
    """If `stacked`, intervals stand under their estimates."""

    def printed(cell: Measured | str | None, row: Row) -> Text:
        if not isinstance(cell, Measured):
            return text(cell)
        if row.glyph == "range":
            return text(cell.bracketed, cell.doubt)
        return cell.printed(stacked=stacked, counted=grid.counted)

    columns = [
        TableColumn(each.label, "estimate" if wide and not stacked else "number", each.over)
        for each, wide in zip(grid.columns, grid.wide, strict=True)
    ]
    rows = [_row(row, [printed(cell, row) for cell in row.cells]) for row in grid.rows]
    return TableBlock(grid.title, [TableColumn(grid.corner), *columns], rows, grid.note())


def _row(row: Row, cells: Sequence[Text]) -> TableRow:
    failed = any(cell.status == "mismatch" for cell in row.estimates)
    return TableRow([text(row.label), *cells], row.strong, failed)


def _in_full(grid: Grid) -> TableBlock:
    """With one column of estimates, there is room to give each of their parts a column."""
    words, level = grid.lookup.words, grid.lookup.level

    def parts(cell: Measured | str | None) -> list[Text]:
        if not isinstance(cell, Measured):
            return [(), text(cell), (), (), ()]
        interval, resampled = (cell.interval, cell.bootstrap) if cell.defined else (None, None)
        return [
            text(Span(cell.counts, "quiet") if grid.counted else None),
            text(cell.estimate.python, cell.doubt),
            text(interval.python + cell.mark if interval else None),
            text(interval.method if interval and not interval.other_method else None),
            text(resampled.python if resampled else None),
        ]

    columns = [
        TableColumn(grid.corner),
        TableColumn(words("Counts"), "number"),
        TableColumn(grid.columns[0].label, "number"),
        TableColumn(words("{level} interval", level=level), "number"),
        TableColumn(words("Method"), "remark"),
        TableColumn(words("{level} bootstrap interval", level=level), "number"),
    ]
    rows = [_row(row, parts(row.cells[0])) for row in grid.rows]
    return filled(TableBlock(grid.title, columns, rows, grid.note(with_methods=False)))


def filled(block: TableBlock) -> TableBlock:
    """Without its empty columns."""
    kept = [at for at in range(len(block.columns)) if any(row.cells[at] for row in block.rows)]
    rows = [row._replace(cells=[row.cells[at] for at in kept]) for row in block.rows]
    return replace(block, columns=[block.columns[at] for at in kept], rows=rows)


def fitted(*grids: Grid) -> list[TableBlock]:
    """For each grid that has rows, as many tables as the page's width needs."""
    return [part for grid in grids if grid.rows for part in _parts(grid)]


def _parts(grid: Grid) -> Iterator[TableBlock]:
    """Columns under one heading stay together."""
    if len(grid.columns) == 1:
        yield _in_full(grid)
        return
    long_labels = max(len(row.label) for row in grid.rows) > LONG_LABEL
    stacked = sum(IN_LINE if each else NUMBER for each in grid.wide) > ROOM - 25 * long_labels
    widths = [(STACKED if stacked else IN_LINE) if each else NUMBER for each in grid.wide]
    even = sum(widths) / -(-sum(widths) // ROOM)
    parts: list[list[int]] = [[]]
    for _, some in groupby(range(len(widths)), lambda at: grid.columns[at].over or at):
        together = list(some)
        fits = sum(widths[at] for at in together) <= ROOM
        for block in [together] if fits else [[at] for at in together]:
            used = sum(widths[at] for at in parts[-1])
            if parts[-1] and (used >= even or used + sum(widths[at] for at in block) > ROOM):
                parts.append([])
            parts[-1] += block
    yield from (table(grid.only(part), stacked=stacked) for part in parts)


def fits_beside(grid: Grid) -> bool:
    """Whether it is no larger than a chart."""
    lines = sum(max(map(len, row.cells)) for row in table(grid, stacked=len(grid.columns) > 1).rows)
    return len(grid.columns) <= 2 and lines <= LINES_BESIDE_A_CHART


def gallery(figures: Sequence[FigureBlock | None], *grids: Grid) -> list[Block]:
    """Figures side by side, and then tables. A narrow table fills the place beside an odd one."""
    blocks: list[Block] = [figure for figure in figures if figure]
    rest = [grid for grid in grids if grid.rows]
    halves = sum(figure.drawing.width <= HALF for figure in figures if figure)
    if halves % 2 and rest and fits_beside(rest[0]):
        first = rest.pop(0)
        blocks.append(table(first, stacked=len(first.columns) > 1))
    return [Gallery(blocks), *fitted(*rest)] if blocks else [*fitted(*rest)]


def forests(
    grid: Grid, name: str, guide: float | None = None, *, log: bool = False
) -> list[FigureBlock]:
    """The columns that have a style are drawn, three to a figure, with a line at `guide`."""
    drawn = [at for at, column in enumerate(grid.columns) if column.style]
    others = [at for at in range(len(grid.columns)) if at not in drawn]
    shown = [cell for row in grid.only(drawn).rows for cell in row.estimates]
    values = [value for cell in shown for value in (cell.check.python, *cell.ends)]
    scale, figures = Scale.around([*values, guide], log=log), list[FigureBlock]()
    for start in range(0, len(drawn), 3):
        part = grid.only(sorted(others + drawn[start : start + 3]))
        pieces = -(-len(part.rows) // MOST_ROWS_IN_A_FOREST)
        for piece in range(pieces):
            first, last = (len(part.rows) * each // pieces for each in (piece, piece + 1))
            rows = [r if guide is None else replace(r, guide=guide) for r in part.rows[first:last]]
            numbered = f"{name}_{len(figures) + 1}" if figures else name
            figures.append(_forest(replace(part, rows=rows), numbered, scale))
    return figures


def _forest(grid: Grid, name: str, scale: Scale) -> FigureBlock:
    key = {at: column.style.colour for at, column in enumerate(grid.columns) if column.style}

    def whisker(row: Row, at: int) -> Whisker | None:
        cell = row.cells[at]
        if not isinstance(cell, Measured) or cell.check.python is None:
            return None
        drawn = Whisker(cell.value, cell.bounds, key[at], row.glyph)
        return drawn if cell.bounds or row.glyph != "range" else None

    strips = [Strip([whisker(row, at) for at in key], row.guide) for row in grid.rows]
    for stacked in (False, True):
        printed = table(grid, stacked=stacked)
        drawing = forest(printed, strips, scale, {at + 1: colour for at, colour in key.items()})
        if drawing.width <= FULL:
            break
    first, *rest = {
        None if cell.estimate.row.between == "models" else cell.check.model for cell in grid.cells
    }
    model = first if grid.lookup.several and not rest else None
    return FigureBlock(name, grid.title, drawing, printed.note, model, printed)
