"""A figure as paths and labels, in points on the printed page."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

FULL, HALF, THIRD = 498, 240, 156
"""Widths: of the text on an A4 page, and of a figure that shares it."""
SIZE, LINE = 7.5, 9.5
"""Of text, and of a line of it."""
INK, QUIET, GUIDE, GRID, RED = "#1b2026", "#59626c", "#9aa1a9", "#e9ebee", "#b3261e"
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0067a5", "#d55e00", "#00876a", "#b8609a", "#c98a00", "#56b4e9", "#444444")
DASHES = ("", "5 2", "1.5 1.5")


class Style(NamedTuple):
    colour: str
    dash: str = ""

    @classmethod
    def numbered(cls, number: int) -> "Style":
        return cls(COLOURS[number % len(COLOURS)], DASHES[number // len(COLOURS) % len(DASHES)])


class Line(NamedTuple):
    path: str
    style: Style = Style(QUIET)
    width: float = 0.6
    of_r: bool = False
    """Whether it shows R's values, which a figure for a manuscript leaves out."""


class Area(NamedTuple):
    path: str
    colour: str
    opacity: float = 1


class Label(NamedTuple):
    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    colour: str = INK
    size: float = SIZE
    strong: bool = False
    turned: bool = False
    of_r: bool = False


class Inset(NamedTuple):
    x: float
    y: float
    drawing: "Drawing"


@dataclass
class Drawing:
    width: float
    height: float
    shapes: list[Line | Area | Label | Inset] = field(default_factory=list)

    def add(self, *shapes: Line | Area | Label | Inset) -> None:
        self.shapes += shapes


def box(x: float, y: float, width: float, height: float) -> str:
    return f"M{x:.1f} {y:.1f}h{width:.1f}v{height:.1f}h{-width:.1f}z"


def circle(x: float, y: float, r: float) -> str:
    """As a path: many in one path print far faster than an element for each."""
    k = round(4 * r / 3, 2)
    return f"M{x:.1f} {y:.1f}m-{r} 0c0 {k} {2 * r} {k} {2 * r} 0c0-{k}-{2 * r}-{k}-{2 * r} 0z"


@cache
def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW%…—":
        return 1
    if character in "iljtfrI1.,:;()[]/' ":
        return 0.3 if character in "ilj.,:; " else 0.42
    return 0.7 if character.isupper() else 0.62


def text_width(text: str, size: float = SIZE) -> float:
    """An estimate for the report's font, and rather too much than too little."""
    return size * sum(map(_ems, text))


def shortened(text: str, room: float, size: float = SIZE) -> str:
    """Cut in the middle, because names often differ only at one end."""
    if (needed := text_width(text, size)) <= room:
        return text
    kept = max(1, int(len(text) * (room - size) / needed) // 2)
    return f"{text[:kept]}…{text[-kept:]}"


def wrapped(text: str, room: float, size: float = SIZE) -> list[str]:
    """Broken at spaces, and between Chinese characters."""
    lines = [""]
    for word in re.findall(r"[\u2e80-\u9fff][，。；：）、]?\s*|[^\s\u2e80-\u9fff]+\s*", text):
        if lines[-1] and text_width((lines[-1] + word).rstrip(), size) > room:
            lines.append("")
        lines[-1] += word
    return [shortened(line.rstrip(), room, size) for line in lines]
