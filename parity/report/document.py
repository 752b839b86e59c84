"""A report as plain data. Sections fill it with finished text, and renderers only lay it out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from parity.model.check import Status, Verdict
from parity.report.figures.drawing import FULL, HALF, Drawing

Look = Literal["", "strong", "quiet", "code"] | Status
"""A status is a colour: green, grey, red for a mismatch, and amber for what is unchecked."""


class Span(NamedTuple):
    text: str
    look: Look = ""
    below: bool = False
    """Whether it is a smaller line of its own. Other spans follow each other after a space."""
    link: str = ""
    """The id of a section."""


Text = tuple[Span, ...]


def text(*parts: str | Span | None) -> Text:
    """Without the parts that are empty."""
    spans = (Span(part) if isinstance(part, str) else part for part in parts)
    return tuple(span for span in spans if span and span.text)


def below(line: str, look: Look = "") -> Span:
    return Span(line, look, below=True)


def plain(spans: Text) -> str:
    return " ".join(span.text for span in spans)


@dataclass(frozen=True)
class Paragraph:
    text: Text
    role: Literal["body", "lede", "note", "prose"] = "body"
    """A lede opens a section, a note is small print, and prose is meant for a paper."""


def lede(*parts: str | Span | None) -> Paragraph:
    return Paragraph(text(*parts), "lede")


def note(*parts: str | Span | None) -> Paragraph:
    return Paragraph(text(*parts), "note")


@dataclass(frozen=True)
class Title:
    title: str
    above: tuple[str, str]
    """At the left and the right of the line over it."""
    lines: Sequence[Text]


@dataclass(frozen=True)
class Banner:
    """A verdict: one word in its colour, and what it rests on."""

    id: str
    verdict: Verdict
    word: str
    text: Text


@dataclass(frozen=True)
class Facts:
    items: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Bullets:
    caption: Span
    items: Sequence[str]


@dataclass(frozen=True)
class Printout:
    """Text of fixed width, whose lines are kept."""

    caption: str
    text: str


class TableColumn(NamedTuple):
    label: str
    kind: Literal["label", "number", "estimate", "remark"] = "label"
    """Numbers are set from the right. An estimate has its interval after it, so from the left."""
    over: str = ""
    """A heading that neighbouring columns share."""
    width: int = 0
    """In percent, where the content must not decide."""


class TableRow(NamedTuple):
    cells: Sequence[Text]
    strong: bool = False
    failed: bool = False


@dataclass(frozen=True)
class TableBlock:
    caption: str
    columns: Sequence[TableColumn]
    """If none has a label, the table has no heading row."""
    rows: Sequence[TableRow]
    note: Text = ()
    kind: Literal["findings", "headlines", "listing", "record", "signatures"] = "findings"


@dataclass(frozen=True)
class FigureBlock:
    name: str
    """Of its exported file."""
    caption: str
    drawing: Drawing
    note: Text = ()
    model: str | None = None
    """If it is about one model of several."""
    table: TableBlock | None = None
    """The numbers that are written in it, as in a forest plot or a confusion matrix."""


@dataclass(frozen=True)
class Gallery:
    """Side by side. A figure is as wide as its drawing, and any other block half a page."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Section:
    title: str
    """A part of page 1 has none."""
    blocks: Sequence["Block"]
    id: str = ""
    """The same in every language and format. That of a finding is the name of its module."""
    folded: bool = False
    """Whether a screen shows only its title at first."""
    status: Span | None = None


Block = (
    Paragraph
    | Title
    | Banner
    | Facts
    | Bullets
    | Printout
    | TableBlock
    | FigureBlock
    | Gallery
    | Section
)


@dataclass(frozen=True)
class Document:
    title: str
    lang: str
    foot: Text
    """Of every page."""
    page_of_pages: tuple[str, str, str]
    """The words before, between and after a page's number and the number of pages."""
    contents: str
    summary: str
    """What a table of contents calls itself, and page 1."""
    sections: Sequence[Section]
    """The first is page 1, and the last the appendix."""


def width_of(block: Block) -> float:
    """In a gallery, in points."""
    return min(FULL, block.drawing.width) if isinstance(block, FigureBlock) else HALF


def side_by_side(blocks: Iterable[Block]) -> list[list[Block]]:
    """The rows of a gallery."""
    rows: list[list[Block]] = []
    for block in blocks:
        if not rows or sum(map(width_of, [*rows[-1], block])) > FULL:
            rows.append([])
        rows[-1].append(block)
    return rows


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Each block, and then those within it."""
    for block in blocks:
        yield block
        if isinstance(block, Section | Gallery):
            yield from walk(block.blocks)
