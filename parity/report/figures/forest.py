"""A forest plot: a table as it is printed, with its estimates and intervals drawn beside it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from parity.report.document import TableBlock, Text
from parity.report.figures.drawing import (
    FULL,
    GRID,
    GUIDE,
    INK,
    LINE,
    QUIET,
    RED,
    SIZE,
    Area,
    Drawing,
    Label,
    Line,
    Style,
    box,
    text_width,
    wrapped,
)
from parity.report.figures.scale import Scale

Glyph = Literal["square", "diamond", "range"]
"""An estimate on its interval; a pooled one, as wide as its interval; an interval alone."""
GAP, WIDEST_LABEL, NARROWEST_PLOT, WIDEST_PLOT, SMALL = 9, 150, 135, 250, 6.6


class Whisker(NamedTuple):
    value: float
    ends: Sequence[float]
    colour: str
    glyph: Glyph = "square"


class Strip(NamedTuple):
    """What is drawn in one row. A missing whisker keeps its line empty."""

    whiskers: Sequence[Whisker | None]
    guide: float | None = None


def forest(
    table: TableBlock, strips: Sequence[Strip], scale: Scale, key: dict[int, str]
) -> Drawing:
    """The plot stands before the first column of `key`, which has each drawn column's colour."""
    body = [[_lines(cell, row.strong) for cell in row.cells] for row in table.rows]
    widths = [
        max((text_width(each.text, each.size) for cell in cells for each in cell), default=0)
        for cells in zip(*body, strict=True)
    ]
    head = []
    for at, column in enumerate(table.columns):
        colour = key.get(at, INK) if len(key) > 1 else INK
        longest = max(map(text_width, column.label.split()), default=0)
        lines = wrapped(column.label, max(widths[at], 46, min(longest, 90)))
        head.append([Label(0, 0, line, colour=colour, strong=True) for line in lines])
        widths[at] = max(widths[at], *(1.04 * text_width(line) for line in lines))
    needed = sum(widths) + GAP * len(widths)
    plot = min(WIDEST_PLOT, max(NARROWEST_PLOT, FULL - needed))
    drawing = Drawing(max(FULL, needed + plot), 0)
    gap = (drawing.width - plot - sum(widths)) / len(widths)
    lefts = [sum(widths[:at]) + gap * at for at in range(len(widths))]
    start = lefts[min(key)] + 6
    lefts[min(key) :] = [left + plot + gap for left in lefts[min(key) :]]

    def x_of(value: float) -> float:
        return round(start + (plot - 12) * scale.share(value), 1)

    def write(cells: list[list[Label]], least: float = 0) -> float:
        """Adds a row, and returns its height."""
        height = max(LINE * max(map(len, cells)), least) + 3.5
        for cell, column, left, width in zip(cells, table.columns, lefts, widths, strict=True):
            top = drawing.height + (height - LINE * len(cell)) / 2 + 7.4
            for number, label in enumerate(cell):
                placed = label._replace(x=left, y=top + LINE * number)
                right = column.kind == "number"
                drawing.add(placed._replace(x=left + width, anchor="end") if right else placed)
        drawing.height += height
        return height

    top = write(head, 12)
    for row, cells, strip in zip(table.rows, body, strips, strict=True):
        y = drawing.height
        height = write(cells, 5.5 * len(strip.whiskers))
        if row.strong and y > top:
            drawing.add(Line(f"M0 {y:.1f}H{drawing.width:.1f}", Style(GUIDE), 0.4))
        if strip.guide is not None:
            drawing.add(Line(f"M{x_of(strip.guide)} {y:.1f}v{height:.1f}", Style(QUIET), 0.5))
        for number, each in enumerate(strip.whiskers):
            middle = y + height / 2 + 5 * (number - (len(strip.whiskers) - 1) / 2)
            if each:
                path = _outline(each.glyph, x_of(each.value), [*map(x_of, each.ends)], middle)
                drawing.add(Area(path, each.colour))
    foot, ticks = round(drawing.height + 1, 1), scale.ticks(6 if plot > 200 else 5)
    grid = "".join(f"M{x_of(value)} {top}V{foot}" for value, _ in ticks)
    drawing.shapes.insert(0, Line(grid, Style(GRID)))
    drawing.add(
        Line("".join(f"M0 {y}H{drawing.width:.1f}" for y in (0.4, top, foot)), Style(INK), 0.55),
        *(Label(x_of(value), foot + 9, label, "middle", QUIET, SMALL) for value, label in ticks),
    )
    drawing.height = foot + 11
    return drawing


def _lines(cell: Text, strong: bool) -> list[Label]:
    lines = []
    for span in cell:
        size = SMALL if span.below else SIZE
        quiet = span.below or span.look == "quiet"
        colour = RED if span.look == "mismatch" else QUIET if quiet else INK
        for line in wrapped(span.text, WIDEST_LABEL, size):
            lines.append(Label(0, 0, line, "start", colour, size, strong and not quiet))
    return lines


def _outline(glyph: Glyph, x: float, ends: list[float], y: float) -> str:
    low, high = ends or (x - 2, x + 2)
    if glyph == "diamond":
        return f"M{x} {y - 4:.1f}L{high} {y:.1f}L{x} {y + 4:.1f}L{low} {y:.1f}z"
    if glyph == "range":
        return box(low, y - 1.2, high - low, 2.4)
    return box(x - 2, y - 2, 4, 4) + (box(low, y - 0.45, high - low, 0.9) if ends else "")
