"""An empty Word file with the report's page and styles. An author can restyle it in one place."""

from datetime import datetime

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from parity.model.results import Results
from parity.report.document import Document
from parity.report.figures.drawing import INK, QUIET, RED
from parity.report.word.markup import element, rules

PAGES = {"A4": (210, 297), "Letter": (215.9, 279.4), "Legal": (215.9, 355.6), "A3": (297, 420)}
MARGIN = Mm(17)
FONT, CHINESE_FONT, FIXED_WIDTH = "Arial", "Microsoft YaHei", "Courier New"
GREEN, AMBER = "#1b6e3c", "#8a5a00"
COLOURS = {
    **dict.fromkeys(("match", "pass"), GREEN),
    **dict.fromkeys(("mismatch", "fail"), RED),
    **dict.fromkeys(("unchecked", "incomplete"), AMBER),
    **dict.fromkeys(("quiet", "both_undefined"), QUIET),
}
TABLE = "Findings"
# Size, space before and space after, in points; and whether it is bold.
PARAGRAPHS = {
    "Normal": (9.5, 0, 5, False),
    "Title": (18, 2, 4, True),
    "Heading 1": (13, 14, 4, True),
    "Heading 2": (10.5, 10, 3, True),
    "Heading 3": (9.5, 8, 2, True),
    "Caption": (9, 7, 2, True),
    "List Bullet": (9, 0, 1, False),
    "Footer": (7.5, 0, 0, False),
    "Note": (7.5, 2, 6, False),
    "Table Text": (8, 1.5, 1.5, False),
    "Printout": (7, 0, 6, False),
}


def colour(code: str) -> RGBColor:
    return RGBColor.from_string(code.removeprefix("#").upper())


def blank(document: Document, results: Results) -> WordFile:
    file = docx.Document()
    page, settings = file.sections[0], results.settings
    page.page_width, page.page_height = map(Mm, PAGES.get(settings.page_size, PAGES["A4"]))
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = MARGIN
    page.footer_distance = Mm(8)
    for name in PARAGRAPHS:
        _style(file, name, document.lang)
    table = file.styles.add_style(TABLE, WD_STYLE_TYPE.TABLE)
    padding = (element(side, w=75, type="dxa") for side in ("left", "right"))
    lines = rules("tblBorders", top=6, bottom=6, insideH=2)
    table.element.append(element("tblPr", lines, element("tblCellMar", *padding)))
    about = file.core_properties
    about.created = about.modified = datetime.fromisoformat(results.created)
    about.identifier, about.language, about.last_modified_by = results.id, document.lang, "parity"
    about.author, about.comments = "parity", ""
    return file


def _style(file: WordFile, name: str, lang: str) -> None:
    if name not in file.styles:
        file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
    style, (size, before, after, bold) = file.styles[name], PARAGRAPHS[name]
    # The template's theme fonts and rules would win over ours.
    for unwanted in style.element.xpath(".//w:rFonts | .//w:pBdr | .//w:lang"):
        unwanted.getparent().remove(unwanted)
    font, spacing = style.font, style.paragraph_format
    font.name, font.size, font.bold = FIXED_WIDTH if name == "Printout" else FONT, Pt(size), bold
    font.color.rgb = colour(QUIET if name in ("Note", "Footer") else INK)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), CHINESE_FONT)
    style.element.rPr.append(element("lang", val=lang, eastAsia="zh-CN"))
    spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    spacing.keep_with_next = bold
