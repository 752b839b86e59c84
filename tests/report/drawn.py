"""A figure as its reader sees it: texts and marks by where they stand, and by nothing else."""

import re
from itertools import pairwise
from typing import NamedTuple

POINT = r"[ML](-?[\d.]+) (-?[\d.]+)"


class Word(NamedTuple):
    text: str
    x: float
    y: float
    anchor: str
    turned: bool
    strong: bool
    colour: str | None


class Picture:
    def __init__(self, svg):
        self.words, self.paths = [], []
        self._read(svg, 0, 0)

    def _read(self, parent, left, top):
        for each in parent:
            moved = re.match(r"translate\((\S+) (\S+)\)", each.get("transform", ""))
            x, y = map(float, moved.groups() if moved else (each.get("x", 0), each.get("y", 0)))
            tag = each.tag.rpartition("}")[2]
            if tag == "g":
                self._read(each, left + x, top + y)
            elif tag == "path":
                self.paths.append((each, left, top))
            elif tag == "text":
                look = each.get("text-anchor", "start"), bool(moved), "font-weight" in each.attrib
                self.words.append(Word(each.text, left + x, top + y, *look, each.get("fill")))

    def points(self, colour):
        """The vertices of lines and areas, and the centres of dots. Rings are R's."""
        return [
            (left + float(x), top + float(y))
            for path, left, top in self.paths
            if colour == path.get("fill")
            or (colour == path.get("stroke") and "c" not in path.get("d"))
            for x, y in re.findall(POINT, path.get("d"))
        ]

    @property
    def key(self):
        """The colour of each short line, and the text after it."""
        return [
            (path.get("stroke"), word.text)
            for path, _, _ in self.paths
            if (at := re.fullmatch(r"M(\S+) (\S+)h13", path.get("d")))
            for word in self.words
            if abs(word.x - float(at[1]) - 16) < 1 and abs(word.y - float(at[2])) < 4
        ]

    @property
    def rules(self):
        """Of a forest plot: above and under its headings, and under its rows."""
        found = (re.findall(r"M0 (\S+?)H", path.get("d")) for path, _, _ in self.paths)
        return next(([*map(float, ys)] for ys in found if len(ys) == 3), None)


def forest(picture):
    """Its headings, the lines of each row's cells, each row's whiskers, and its scale's ticks."""
    _, top, foot = picture.rules
    columns = {}
    for word in (word for word in picture.words if word.y < top):
        columns.setdefault(word.x, []).append(word)
    columns = dict(sorted(columns.items()))
    body = [word for word in picture.words if top < word.y < foot]
    labels = [word.y for word in body if word.x == 0]
    breaks = [0, *(at + 1 for at, (a, b) in enumerate(pairwise(labels)) if b - a > 11), len(labels)]
    rows, whiskers = [], []
    for first, last in pairwise(breaks):
        bottom = top + 2 * ((labels[first] + labels[last - 1]) / 2 - 2.65 - top)
        cells = [[w.text for w in body if w.x == x and top < w.y - 2.65 < bottom] for x in columns]
        rows.append([[" ".join(cells[0])], *cells[1:]])
        whiskers.append([each[1:] for each in _whiskers(picture) if top < each[0] < bottom])
        top = bottom
    heads = [(" ".join(word.text for word in some), some[0].colour) for some in columns.values()]
    ticks = [(word.text, word.x) for word in picture.words if word.y > foot]
    after = min(at for at, x in enumerate(columns) if x > ticks[-1][1])
    return heads, rows, whiskers, ticks, after


def _whiskers(picture):
    """The height, colour and places of each square with its bar."""
    for path, _, _ in picture.paths:
        if path.get("fill") != "none":
            boxes = [
                tuple(map(float, each))
                for each in re.findall(r"M(\S+) (\S+?)h([\d.]+)v", path.get("d"))
            ]
            (x, y, side), *bar = boxes
            ends = [end for left, _, width in bar for end in (left, left + width)]
            yield y + side / 2, path.get("fill"), [x + side / 2, *ends]


def matrix(picture):
    """The titles of its rows and columns, their names, and the lines of each cell."""
    down, across = (word for word in picture.words if word.strong)
    rest = [word for word in picture.words if not word.strong]
    rows = [word for word in rest if word.anchor == "end" and word.colour is None]
    columns = [word for word in rest if word.y < rows[0].y - 7]
    end = rows[-1].y + (rows[1].y - rows[0].y) / 2
    cells = [[[] for _ in columns] for _ in rows]
    for word in (word for word in rest if word not in rows + columns and word.y < end):
        row = min(range(len(rows)), key=lambda at: abs(rows[at].y - word.y))
        column = min(range(len(columns)), key=lambda at: abs(columns[at].x - word.x))
        cells[row][column].append(word.text)
    assert down.turned
    return down.text, across.text, [w.text for w in rows], [w.text for w in columns], cells


def boxes(picture):
    """The text of each box of a flow, after the names of the boxes that lead to it."""
    frames = [
        tuple(map(float, found.groups()))
        for path, _, _ in picture.paths
        if (found := re.match(r"M(\S+) (\S+)h([\d.]+)v([\d.]+)h", path.get("d")))
    ]

    def at(x, y):
        return next(
            f for f in frames if f[0] - 1 <= x <= f[0] + f[2] + 1 and f[1] <= y <= f[1] + f[3]
        )

    parents = {}
    for path, _, _ in picture.paths:
        if way := re.match(r"M(\S+) (\S+)h([\d.]+)V([\d.]+)h([\d.]+)m", path.get("d")):
            x, y, first, end, second = map(float, way.groups())
            parents[at(x + first + second, end)] = at(x, y)
    _, left, top = picture.paths[0]
    texts = {
        f: " ".join(w.text for w in picture.words if at(w.x - left, w.y - top) == f) for f in frames
    }
    return [
        (texts[frame], texts[parents[frame]].partition(" n =")[0] if frame in parents else "")
        for frame in frames
    ]
