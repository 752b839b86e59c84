"""A confusion matrix, drawn: truth in the rows, and each cell tinted by its share of the row."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import ceil, sqrt

from parity.report.document import Text
from parity.report.figures.drawing import (
    COLOURS,
    GUIDE,
    INK,
    QUIET,
    RED,
    SIZE,
    Area,
    Drawing,
    Label,
    Line,
    Style,
    box,
    shortened,
    text_width,
)

SMALLEST_TEXT, DARKEST, MOST_SQUARES_ACROSS, TALLEST = 4.5, 0.55, 100, 300
LONGEST_COLUMN_NAME = 62
Place = tuple[int, int]


def _tint(share: float) -> float:
    """The root keeps a few errors among many rows visible."""
    return round(DARKEST * sqrt(share), 2)


def name_room(width: float) -> float:
    """For the name of a row. A longer one is cut."""
    return width / 2.8


def matrix(
    rows: Sequence[str],
    columns: Sequence[str],
    counts: Mapping[Place, Text],
    shares: Mapping[Place, float],
    titles: tuple[str, str, str],
    width: float,
) -> Drawing:
    """`titles` name the rows, the columns and the tint. A count without a share is a total.

    Counts are written where they fit, and of very many classes only every few are named.
    """
    names = [shortened(name, name_room(width)) for name in rows]
    left = 16 + max(map(text_width, names))
    side = (width - left - 1) / len(columns)
    tall = min(side * 0.62 if len(rows) < 6 else side, TALLEST / len(rows), 110 / len(rows) + 6)
    size = min(SIZE, max(SMALLEST_TEXT + 1, 0.8 * tall))
    longest = max(text_width(name, size) for name in columns)
    turned = longest > side - 2
    top = 15 + (min(longest, LONGEST_COLUMN_NAME) if turned else 9)
    bottom = top + tall * len(rows)
    drawing = Drawing(width, bottom + 2)
    drawing.add(
        Label(7, (top + bottom) / 2, titles[0], "middle", strong=True, turned=True),
        Label((left + width) / 2, 8, titles[1], "middle", strong=True),
    )
    for at in range(0, len(rows), ceil(size / tall)):
        drawing.add(
            Label(left - 4, top + tall * (at + 0.5) + size / 3, names[at], "end", INK, size)
        )
    for at in range(0, len(columns), ceil(size / side)):
        x, name = left + side * (at + 0.5), columns[at]
        if turned:
            name = shortened(name, LONGEST_COLUMN_NAME, size)
            drawing.add(Label(x + size / 3, top - 3, name, size=size, turned=True))
        else:
            drawing.add(Label(x, top - 4, name, "middle", size=size))
    join, squares = ceil(len(rows) / MOST_SQUARES_ACROSS), defaultdict[Place, float](float)
    for (row, column), share in shares.items():
        squares[row - row % join, column - column % join] += share / join
    tints, gap = defaultdict[float, str](str), 0.8 if side > 10 else 0
    for (row, column), share in squares.items():
        square = box(left + side * column, top + tall * row, side * join - gap, tall * join - gap)
        tints[max(_tint(share), 0.03)] += square
    drawing.add(*(Area(path, COLOURS[0], tint) for tint, path in sorted(tints.items())))
    widest = max((text_width(span.text, 1) for cell in counts.values() for span in cell), default=1)
    size = min(11, 0.66 * tall, (side - 2) / widest)
    for (row, column), cell in counts.items() if size >= SMALLEST_TEXT else ():
        inner = (row, column) in shares
        own = min(size if inner else SIZE, size, tall / len(cell))
        for number, span in enumerate(cell):
            colour = RED if span.look == "mismatch" else INK if shares.get((row, column)) else QUIET
            y = top + tall * (row + 0.5) + own * (number + 0.8 - len(cell) / 2)
            drawing.add(Label(left + side * (column + 0.5), y, span.text, "middle", colour, own))
    if len(rows) > 3:
        _key(drawing, titles[2])
    return drawing


def _key(drawing: Drawing, title: str) -> None:
    shares, y = (0.01, 0.1, 0.25, 0.5, 1), drawing.height + 4
    start = drawing.width - 24 * len(shares) - 1
    drawing.add(Label(start - 4, y + 7, title, "end", QUIET, 6.6))
    for at, share in enumerate(shares):
        drawing.add(Area(box(start + 24 * at, y, 24, 9.5), COLOURS[0], _tint(share)))
        drawing.add(Label(start + 24 * at + 12, y + 7, f"{share:.0%}", "middle", size=6.6))
    drawing.add(Line(box(start, y, 24 * len(shares), 9.5), Style(GUIDE), 0.3))
    drawing.height = y + 11
