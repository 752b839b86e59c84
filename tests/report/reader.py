"""A report as its reader sees it: text, with the headings above it and the labels beside it.

It knows HTML, and nothing of our layout: no class, id or data attribute is read.
"""

import re
from dataclasses import dataclass, replace
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import drawn

VOID = {"br", "meta", "img", "col"}
HEADINGS = ("h1", "h2", "h3", "h4", "figcaption")
BLOCKS = {"p", "li", "dd", "dt", "nav", *HEADINGS}


@dataclass(frozen=True)
class Cell:
    lines: list[str]
    above: tuple[str, ...]
    """Its column's headings, the nearest first."""
    colour: str | None = None
    """Of its column's heading in a forest plot."""

    @property
    def text(self):
        return " ".join(self.lines)


@dataclass(frozen=True)
class Table:
    headings: tuple[str, ...]
    """The nearest first."""
    rows: list[list[Cell]]
    after: str = ""
    """The paragraphs that follow it."""
    plot: tuple | None = None
    """Of a forest plot: each row's whiskers, the ticks, and the column that follows the plot."""


@dataclass(frozen=True)
class Figure:
    headings: tuple[str, ...]
    picture: drawn.Picture


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        if tag in VOID:
            self.tree.end(tag)

    def handle_endtag(self, tag):
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)


def _text(element):
    inner = "".join(_text(child) + (child.tail or "") for child in element)
    text = "" if element.tag == "svg" else (element.text or "") + inner
    return f"\0{text}\0" if element.tag in ("br", "small") else text


def lines_of(element):
    found = (" ".join(line.split()) for line in _text(element).split("\0"))
    return [line for line in found if line]


def text_of(element):
    return " ".join(lines_of(element))


def _spread(row):
    return [cell for cell in row for _ in range(int(cell.get("colspan", 1)))]


class Reading:
    def __init__(self, html):
        parser = _Parser()
        parser.feed(re.search(r"(?s)<main>.*</main>", html)[0])
        self.tables, self.figures, self.prose, self.printouts = [], [], [], []
        self._walk(parser.tree.close(), {})

    def _walk(self, parent, outer):
        """A heading holds until the next of its rank, or to the end of its section or figure."""
        seen = dict(outer) if parent.tag in ("section", "figure", "details") else outer
        children = list(parent)
        for at, element in enumerate(children):
            if element.tag in HEADINGS:
                for lower in HEADINGS[HEADINGS.index(element.tag) :]:
                    seen.pop(lower, None)
                seen[element.tag] = text_of(element)
            headings = tuple(seen[tag] for tag in reversed(HEADINGS) if tag in seen)
            if element.tag == "table":
                self._table(element, headings)
            elif element.tag == "pre":
                self.printouts.append("".join(element.itertext()).strip())
            elif element.tag == "svg":
                self._figure(drawn.Picture(element), headings)
            elif element.tag == "dd":
                self.prose.append((f"{text_of(children[at - 1])}: {text_of(element)}", headings))
            elif element.tag == "summary" and element.find("h3") is None:
                self.prose.append((text_of(element), headings))
            elif element.tag in BLOCKS:
                self.prose.append((text_of(element), headings))
                if element.tag == "p" and self.tables and self.tables[-1].headings == headings:
                    last = self.tables.pop()
                    self.tables.append(replace(last, after=f"{last.after} {text_of(element)}"))
            else:
                self._walk(element, seen)

    def _table(self, table, headings):
        head = [[text_of(cell) for cell in _spread(row)] for row in table.iterfind("thead/tr")]

        def cell(element, at):
            return Cell(lines_of(element), tuple(line[at] for line in head[::-1]))

        rows = [
            [cell(each, at) for at, each in enumerate(row)] for row in table.iterfind("tbody/tr")
        ]
        self.tables.append(Table(headings, rows))
        if head and head[-1][0] != "Tenth":
            self.prose += [(text, headings) for line in head for text in line]

    def _figure(self, picture, headings):
        """A forest plot and a matrix are read as tables, and a flow as prose."""
        if picture.rules:
            heads, rows, *plot = drawn.forest(picture)
            cells = [
                [
                    Cell(lines, (head,), colour)
                    for lines, (head, colour) in zip(row, heads, strict=True)
                ]
                for row in rows
            ]
            self.tables.append(Table(headings, cells, plot=plot))
        elif headings[0].startswith("Confusion matrix"):
            down, across, rows, columns, cells = drawn.matrix(picture)
            table = [
                [
                    Cell([name], (down,)),
                    *(Cell(x, (c, across)) for x, c in zip(row, columns, strict=True)),
                ]
                for name, row in zip(rows, cells, strict=True)
            ]
            self.tables.append(Table(headings, table))
        elif headings[0].startswith("Flow of rows"):
            self.prose += [(f"{parent}: {text}", headings) for text, parent in drawn.boxes(picture)]
        else:
            self.figures.append(Figure(headings, picture))
