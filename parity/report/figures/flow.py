"""The flow of rows: a tree of boxes, from left to right."""

from collections.abc import Sequence
from typing import NamedTuple

from parity.report.figures.drawing import (
    FULL,
    INK,
    LINE,
    QUIET,
    Drawing,
    Label,
    Line,
    Style,
    box,
    text_width,
    wrapped,
)

GAP, PAD = 20, 4


class Box(NamedTuple):
    label: str
    size: str
    details: Sequence[str] = ()
    branches: Sequence["Box"] = ()
    aside: bool = False
    """Whether its rows leave the analysis."""


def _depth(node: Box) -> int:
    return 1 + max(map(_depth, node.branches), default=0)


def flow(root: Box) -> Drawing:
    """Each box stands level with the middle of its branches, and under the boxes before it."""
    depth = _depth(root)
    width = min(150, (FULL - 1 + GAP) / depth - GAP)
    drawing, free = Drawing(FULL, 0), [1.0] * depth

    def place(node: Box, level: int) -> float:
        count, room = f"n = {node.size}", width - 2 * PAD
        names = wrapped(node.label, room)
        if text_width(f"{names[-1]}  {count}") > room:
            names.append("")
        details = [line for each in node.details for line in wrapped(each, room)]
        height = LINE * (len(names) + len(details)) + 6
        before = len(drawing.shapes)
        ends = [place(branch, level + 1) for branch in node.branches]
        later, drawing.shapes[before:] = (
            drawing.shapes[before:],
            [],
        )  # a box is read before its branches
        x = 0.5 + level * (width + GAP)
        y = max(free[level], (ends[0] + ends[-1] - height) / 2 if ends else 0)
        free[level], middle = y + height + 4, y + height / 2
        drawing.add(Line(box(x, y, width, height), Style(QUIET, "2 1.5" if node.aside else "")))
        for number, line in enumerate(names + details, 1):
            colour = INK if number <= len(names) else QUIET
            drawing.add(Label(x + PAD, y + 1 + LINE * number, line, colour=colour))
            if number == len(names):
                drawing.add(
                    Label(x + width - PAD, y + 1 + LINE * number, count, "end", strong=True)
                )
        for end in ends:
            way = f"M{x + width:.1f} {middle:.1f}h{GAP / 2 - 2}V{end:.1f}h{GAP / 2 + 2}"
            drawing.add(Line(f"{way}m-4-2.2l4 2.2l-4 2.2"))
        drawing.add(*later)
        return middle

    place(root, 0)
    drawing.height = max(free) - 3
    return drawing
