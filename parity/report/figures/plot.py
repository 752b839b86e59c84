"""A chart of lines, steps, areas and dots, alone or as one of several small panels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from math import inf
from typing import Literal

from parity.report.document import FigureBlock, text
from parity.report.figures.drawing import (
    FULL,
    GRID,
    GUIDE,
    HALF,
    LINE,
    QUIET,
    Area,
    Drawing,
    Inset,
    Label,
    Line,
    Style,
    circle,
    shortened,
    text_width,
)
from parity.report.figures.scale import Scale

Point = tuple[float, float]
Mark = Literal["line", "steps", "area", "bars", "dots", "rings"]
"""Steps keep each y until the next x. Areas and bars are outlines. Rings are R's values."""
SHARES = Scale(0, 1)
RING = 2.1


@dataclass
class Plot:
    name: str
    title: str
    x_label: str
    y_label: str
    x: Scale = SHARES
    y: Scale = SHARES
    legend: list[tuple[Style, str]] = field(default_factory=list)
    note: str = ""
    model: str | None = None
    """If it is about one model of several."""
    corner: str = ""
    """Text for the lower right corner, as a panel has no key of its own."""
    lowest_tick: float = -inf
    """Of y. What stands under it, such as a histogram, has a scale of its own."""
    marks: list[tuple[Mark, list[Point], Style, float]] = field(default_factory=list)

    def add(self, mark: Mark, points: Iterable[Point], style: Style, width: float = 1.3) -> None:
        """The width of a dot is its radius."""
        some = list(points)
        if mark == "steps":
            some[1:] = [each for (_, y), to in pairwise(some) for each in ((to[0], y), to)]
        if some:
            self.marks.append((mark, some, style, width))

    def guide(self, points: Iterable[Point]) -> None:
        self.add("line", points, Style(GUIDE, "3 2"), 0.7)

    def figure(self, width: float = HALF) -> FigureBlock:
        return _figure(self, self.title, self.panel(width - 12, 146), self.note)

    def panel(self, width: float, height: float, most_ticks: int = 6) -> Drawing:
        """The axes with their ticks and marks."""
        x_ticks = self.x.ticks(most_ticks)
        y_ticks = [tick for tick in self.y.ticks(most_ticks) if tick[0] >= self.lowest_tick]
        left = 5 + max(text_width(label) for _, label in y_ticks)
        right, top, bottom = width - 8, 4, height - 13

        def place(x: float, y: float) -> Point:
            across, up = self.x.share(x) * (right - left), self.y.share(y) * (bottom - top)
            return round(left + across, 1), round(bottom - up, 1)

        xs = [(place(x, 1)[0], label) for x, label in x_ticks]
        ys = [(place(1, y)[1], label) for y, label in y_ticks]
        base = place(1, self.lowest_tick)[1]
        grid = [f"M{x} {top}V{base}" for x, _ in xs] + [f"M{left:.1f} {y}H{right}" for y, _ in ys]
        drawing = Drawing(width, height)
        drawing.add(
            Line("".join(grid), Style(GRID)),
            Line(f"M{left:.1f} {top}V{base}H{right}"),
            *(Label(x, bottom + 10, label, "middle", QUIET) for x, label in xs),
            *(Label(left - 3, y + 2.5, label, "end", QUIET) for y, label in ys),
        )
        for mark, points, style, size in self.marks:
            # Of points that fall on one spot, the first is enough.
            placed = [point for point, _ in groupby(place(x, y) for x, y in points)]
            drawing.add(_shape(mark, placed, style, size))
        drawing.add(Label(right - 2, base - 3, self.corner, "end", size=6.6))
        return drawing


def _shape(mark: Mark, points: list[Point], style: Style, size: float) -> Line | Area:
    if mark == "dots":
        return Area("".join(circle(x, y, size) for x, y in points), style.colour)
    if mark == "rings":
        return Line("".join(circle(x, y, RING) for x, y in points), Style(style.colour), 0.5, True)
    path = "M" + "L".join(f"{x} {y}" for x, y in points)
    if mark in ("line", "steps"):
        return Line(path, style, size)
    return Area(f"{path}z", style.colour, 0.14 if mark == "area" else 0.8)


def _figure(like: Plot, title: str, panels: Drawing, note: str) -> FigureBlock:
    """The panels, with the names of the axes and the key around them."""
    drawing = Drawing(panels.width + 12, panels.height + 13, [Inset(12, 0, panels)])
    drawing.add(
        Label(18 + panels.width / 2, panels.height + 8, like.x_label, "middle"),
        Label(7, (panels.height - 9) / 2, like.y_label, "middle", turned=True),
    )
    rings = any(mark == "rings" for mark, *_ in like.marks)
    x = drawing.width
    for style, name in [*like.legend, *([(None, "R")] if rings else [])]:
        name = shortened(name, drawing.width - 20)
        if x + 17 + text_width(name) > drawing.width:
            x, drawing.height = 0, drawing.height + LINE
        y = drawing.height - 5
        ring = Line(circle(x + 9, y, RING), width=0.5, of_r=True)
        drawing.add(Line(f"M{x:.1f} {y}h13", style, 1.5) if style else ring)
        drawing.add(Label(x + 16, y + 2.5, name, of_r=not style))
        x += 21 + text_width(name)
    return FigureBlock(like.name, title, drawing, text(note), like.model)


def small_multiples(title: str, plots: Sequence[Plot], note: str = "") -> FigureBlock:
    """A panel for each plot, under its title. The first gives the name, the axes and the key."""
    across = min(5, max(3, len(plots))) if len(plots) not in (6, 7, 8) else (len(plots) + 1) // 2
    width = (FULL - 12) / across
    height = min(0.75 * width, 96) + 13
    panels = Drawing(FULL - 12, height * -(-len(plots) // across))
    for number, plot in enumerate(plots):
        x, y = number % across * width, number // across * height
        panels.add(
            Label(x + 4 + width / 2, y + 8, shortened(plot.title, width - 8), "middle"),
            Inset(x, y + 9, plot.panel(width, height - 12, 2 if across > 3 else 4)),
        )
    return _figure(plots[0], title, panels, note)


def spaced(points: Sequence[Point], gap: float) -> list[Point]:
    """Points at least `gap` apart, so that rings do not hide the line beneath them."""
    kept = list(points[:1])
    for x, y in points[1:]:
        if abs(x - kept[-1][0]) + abs(y - kept[-1][1]) >= gap:
            kept.append((x, y))
    return kept


def above(points: Sequence[Point], edge: float) -> list[list[Point]]:
    """The stretches of a line that lie above the chart's lower edge, cut where they cross it."""
    stretches: list[list[Point]] = [[point for point in points[:1] if point[1] >= edge]]
    for (x0, y0), (x1, y1) in pairwise(points):
        if (y0 >= edge) != (y1 >= edge):
            if y1 >= edge:
                stretches.append([])
            stretches[-1].append((x0 + (x1 - x0) * (edge - y0) / (y1 - y0), edge))
        if y1 >= edge:
            stretches[-1].append((x1, y1))
    return stretches
