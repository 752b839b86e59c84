"""Laying out a Document's blocks in Word. The wording is the sections'."""

import base64
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import groupby
from typing import Any

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Length, Pt
from docx.text.paragraph import Paragraph as WordParagraph

from parity.model.results import Results
from parity.report import document as blocks
from parity.report.branding.files import STANDARD, Branding
from parity.report.document import Block, FigureBlock, Span, TableBlock, Text, text
from parity.report.export.figures import as_png
from parity.report.figures.svg import as_svg
from parity.report.pdf.runtime_needs import Supplies
from parity.report.sections import document
from parity.report.text.isolation import for_figures, spelled_out
from parity.report.text.language import Words
from parity.report.word import markup, styles

LONGEST_PROPERTY = 255
ROWS_KEPT_TOGETHER = 12
LOGO_HEIGHT, SMALL, SIGNATURE_HEIGHT = Pt(34), Pt(7), Pt(36)
LONGEST_UNBROKEN = 34
MOST_LEVEL_HEADINGS = 12
"""With more columns, as in a large matrix, their headings are turned upright."""


def report_docx(results: Results, supplies: Supplies, branding: Branding = STANDARD) -> bytes:
    writer = _Writer(results, supplies)
    if branding.logo:
        writer.logo(branding.logo)
    writer.lay_out(writer.document.sections)
    saved = BytesIO()
    writer.file.save(saved)
    return _sealed(saved, results.id)


def _sealed(saved: BytesIO, report: str) -> bytes:
    """The same bytes for the same results, with the mark by which a rerun knows its own file. Word
    drops that mark on saving, so an edited file is never replaced."""
    sealed = BytesIO()
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(sealed, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
        target.comment = f"parity-report-{report}".encode()
    return sealed.getvalue()


class _Writer:
    def __init__(self, results: Results, supplies: Supplies) -> None:
        self.document, self._supplies = document(results, "paper"), supplies
        self.file = styles.blank(self.document, results)
        self.file.core_properties.title = spelled_out(self.document.title)[:LONGEST_PROPERTY]
        self._clean, self._numbers = for_figures(results), Counter[str]()
        words = Words(results.settings)
        self._names = {"Table": words("Table"), "Figure": words("Figure")}
        page: Any = self.file.sections[0]
        self._width = Length(page.page_width - 2 * styles.MARGIN).pt
        self._footer(page.footer.paragraphs[0])

    def logo(self, url: str) -> None:
        content = base64.b64decode(url.partition(",")[2])
        if url.startswith("data:image/svg"):
            content = as_png(content.decode(), self._supplies)
        self.file.add_picture(BytesIO(content), height=LOGO_HEIGHT)

    def lay_out(self, found: Iterable[Block], title: str = "", level: int = 1) -> None:
        """A caption that only repeats its section's title is left out."""
        for block in found:
            match block:
                case blocks.Section():
                    self._section(block, level)
                case blocks.Title():
                    self._paragraph(text(" · ".join(filter(None, block.above))), "Note")
                    self._paragraph(text(block.title), "Title")
                    for line in block.lines:
                        self._paragraph(line)
                case blocks.Paragraph():
                    paragraph = self._paragraph(
                        block.text, "Note" if block.role == "note" else None
                    )
                    paragraph.paragraph_format.keep_with_next = block.role == "lede"
                case blocks.Banner():
                    paragraph = self._paragraph(text(Span(block.word, "strong"), *block.text))
                    paragraph.runs[0].font.color.rgb = styles.colour(styles.COLOURS[block.verdict])
                    paragraph.runs[0].font.size = Pt(12)
                case blocks.Facts():
                    pairs = (
                        (Span(f"{name}:", "quiet"), Span(f"{value} "))
                        for name, value in block.items
                    )
                    self._paragraph(tuple(span for pair in pairs for span in pair))
                case blocks.Bullets():
                    self._paragraph((block.caption,), "Caption")
                    for item in block.items:
                        self._paragraph(text(item), "List Bullet")
                case blocks.Printout():
                    self._paragraph(text(block.caption), "Caption")
                    self._paragraph(text(block.text), "Printout")
                case TableBlock():
                    self._table(block, captioned=block.caption != title)
                case FigureBlock():
                    self._figures([block])
                case blocks.Gallery():
                    self._gallery(block.blocks, level)

    def _section(self, section: blocks.Section, level: int) -> None:
        if section.title:
            heading = self._paragraph(
                text(section.title, section.status), f"Heading {min(level, 3)}"
            )
        elif section is self.document.sections[0]:
            heading = self.file.add_paragraph(style="Note")
        else:
            return self.lay_out(section.blocks, level=level)
        self._numbers["bookmark"] += 1
        markup.bookmark(heading, section.id, self._numbers["bookmark"])
        return self.lay_out(section.blocks, section.title, level + 1)

    def _gallery(self, found: Sequence[Block], level: int) -> None:
        """Figures stay side by side. A table gets the whole width, where it is easier to edit."""
        figures = [block for block in found if isinstance(block, FigureBlock)]
        for row in blocks.side_by_side(figures):
            self._figures([block for block in row if isinstance(block, FigureBlock)])
        self.lay_out((block for block in found if not isinstance(block, FigureBlock)), level=level)

    def _figures(self, figures: Sequence[FigureBlock]) -> None:
        holders: Sequence[Any] = [self.file]
        if len(figures) > 1:
            row = self.file.add_table(1, len(figures)).rows[0]
            row._tr.get_or_add_trPr().append(markup.element("cantSplit"))
            holders = row.cells
        for figure, holder in zip(figures, holders, strict=True):
            first = holder.paragraphs[0] if len(figures) > 1 else holder.add_paragraph()
            self._caption(first, "Figure", figure.caption)
            png = as_png(as_svg(figure.drawing, figure.caption, self._clean), self._supplies)
            width = Pt(min(figure.drawing.width, self._width / len(figures) - 8))
            paragraph = holder.add_paragraph()
            picture = paragraph.add_run().add_picture(BytesIO(png), width=width)
            picture._inline.docPr.set("descr", spelled_out(figure.caption))
            picture._inline.attrib.update({f"dist{side}": "0" for side in "TBLR"})
            if figure.note and not (figure.table and figure.table.note == figure.note):
                paragraph.paragraph_format.keep_with_next = True
                self._spans(holder.add_paragraph(style="Note"), figure.note)
        # The numbers in a picture can be neither searched nor copied.
        for table in filter(None, (figure.table for figure in figures)):
            self._table(table, captioned=True)

    def _caption(self, paragraph: WordParagraph, kind: str, caption: str) -> None:
        self._numbers[kind] += 1
        paragraph.style = "Caption"
        paragraph.add_run(f"{self._names[kind]} ")
        markup.field(paragraph, f"SEQ {kind} \\* ARABIC", str(self._numbers[kind]))
        paragraph.add_run(spelled_out(f". {caption}"))

    def _table(self, block: TableBlock, *, captioned: bool) -> None:
        if captioned:
            self._caption(self.file.add_paragraph(), "Table", block.caption)
        columns, table = block.columns, self.file.add_table(0, len(block.columns), styles.TABLE)
        table.autofit = False
        for column, width in zip(table.columns, self._widths(block), strict=True):
            column.width = Pt(width)
        overs = [(over, len(list(some))) for over, some in groupby(each.over for each in columns)]
        if any(over for over, _ in overs):
            cells, start = self._row(table, heading=True).cells, 0
            for over, span in overs:
                paragraph = cells[start].merge(cells[start + span - 1]).paragraphs[0]
                self._cell(paragraph, text(Span(over, "strong")), stays_with_next=True)
                start += span
        heads = [text(Span(column.label, "strong")) for column in columns]
        lines = [blocks.TableRow(heads), *block.rows] if any(heads) else list(block.rows)
        for number, line in enumerate(lines):
            row = self._row(table, heading=line.cells is heads)
            row.height = SIGNATURE_HEIGHT if block.kind == "signatures" and number else None
            if line.cells is heads and len(columns) > MOST_LEVEL_HEADINGS:
                longest = min(max(len(column.label) for column in columns), LONGEST_UNBROKEN)
                row.height = Pt(5 * longest + 8)
                for cell in row.cells[1:]:
                    cell._tc.get_or_add_tcPr().append(markup.element("textDirection", val="btLr"))
            is_last = number == len(lines) - 1
            stays = bool(block.note) if is_last else not number or len(lines) <= ROWS_KEPT_TOGETHER
            for cell, column, spans in zip(row.cells, columns, line.cells, strict=False):
                paragraph = self._cell(cell.paragraphs[0], spans, stays_with_next=stays)
                if column.kind == "number":
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                for run in paragraph.runs if line.strong else ():
                    run.bold = True
        self._paragraph(block.note, "Note")  # even if empty, or Word would join two tables

    def _widths(self, block: TableBlock) -> list[float]:
        """As stated; else in proportion to each column's longest line, which wraps if very long."""

        def needed(at: int) -> float:
            words = [len(word) for word in block.columns[at].label.split()]
            cells = [row.cells[at] for row in block.rows if at < len(row.cells)]
            lines = [sum(len(span.text) + 1 for span in cell if not span.below) for cell in cells]
            lines += [len(span.text) for cell in cells for span in cell if span.below]
            upright = len(block.columns) > MOST_LEVEL_HEADINGS
            longest = max(1, *lines) if upright else max(4, *words, *lines)
            return 4 + min(longest, LONGEST_UNBROKEN + longest / 8)

        stated = [column.width / 100 * self._width for column in block.columns]
        free = [0 if width else needed(at) for at, width in enumerate(stated)]
        left = self._width - sum(stated)
        return [
            width or left * share / sum(free) for width, share in zip(stated, free, strict=True)
        ]

    def _row(self, table: Any, *, heading: bool) -> Any:
        row = table.add_row()
        marks = ("cantSplit", "tblHeader") if heading else ("cantSplit",)
        row._tr.get_or_add_trPr().extend(map(markup.element, marks))
        return row

    def _cell(
        self, paragraph: WordParagraph, spans: Text, *, stays_with_next: bool
    ) -> WordParagraph:
        paragraph._p.style = "TableText"  # by id: looking up its name is most of a table's time
        if stays_with_next:
            paragraph.paragraph_format.keep_with_next = True
        return self._spans(paragraph, spans)

    def _paragraph(self, spans: Text, style: str | None = None) -> WordParagraph:
        return self._spans(self.file.add_paragraph(style=style), spans)

    def _spans(self, paragraph: WordParagraph, spans: Text) -> WordParagraph:
        for number, span in enumerate(spans):
            before = "" if not number else "\n" if span.below else " "
            run = paragraph.add_run(before + spelled_out(span.text))
            if span.look == "strong":
                run.bold = True
            elif span.look == "code":
                run.font.name = styles.FIXED_WIDTH
            elif span.look or span.below:
                run.font.color.rgb = styles.colour(styles.COLOURS[span.look or "quiet"])
            if span.below:
                run.font.size = SMALL
            if span.link:
                run.underline = True
                markup.link(paragraph, run, span.link)
        return paragraph

    def _footer(self, paragraph: WordParagraph) -> None:
        before, between, after = self.document.page_of_pages
        self._spans(paragraph, text(*self.document.foot, f"· {before}"))
        markup.field(paragraph, "PAGE", "1")
        paragraph.add_run(between)
        markup.field(paragraph, "NUMPAGES", "1")
        paragraph.add_run(after)
