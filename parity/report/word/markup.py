"""The pieces of WordprocessingML that python-docx has no call for."""

from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run

RULE = "9AA1A9"


def element(tag: str, *children: Any, **attributes: object) -> Any:
    made = OxmlElement(
        f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()}
    )
    made.extend(children)
    return made


def field(paragraph: Paragraph, instruction: str, shown: str) -> None:
    """A value that Word keeps up to date, such as a page's or a table's number."""
    paragraph._p.append(element("fldSimple", paragraph.add_run(shown)._r, instr=instruction))


def bookmark(paragraph: Paragraph, name: str, number: int) -> None:
    paragraph._p.append(element("bookmarkStart", id=number, name=name))
    paragraph._p.append(element("bookmarkEnd", id=number))


def link(paragraph: Paragraph, run: Run, to: str) -> None:
    paragraph._p.append(element("hyperlink", run._r, anchor=to))


def rules(tag: str, **sizes: int) -> Any:
    """Thin lines on the named sides. Sizes are in eighths of a point."""
    sides = (element(side, val="single", sz=size, color=RULE) for side, size in sizes.items())
    return element(tag, *sides)
