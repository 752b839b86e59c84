"""Each figure of the report by its name, as SVG and PNG."""

import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from parity.model.errors import suggestion
from parity.model.results import Results
from parity.report.document import FigureBlock, plain, walk
from parity.report.figures.drawing import QUIET, Area, Drawing, Inset, Label, box, wrapped
from parity.report.figures.svg import as_svg
from parity.report.pdf import fonts
from parity.report.pdf.printer import added_fonts
from parity.report.pdf.runtime_needs import Supplies
from parity.report.sections import document
from parity.report.text.isolation import END_OF_ISOLATE, FIRST_STRONG_ISOLATE, for_figures
from parity.report.text.language import Words

FACES = ("inter-regular", "inter-semibold")
PIXELS_PER_POINT = 6
"""About 430 dots an inch, at the size that the report prints."""
LONGEST_NAME = 60
MARGIN = 8


def _figures(results: Results) -> list[FigureBlock]:
    """Each once, although page 1 repeats some."""
    first, *rest = document(results, "export").sections
    found: dict[tuple[str, str | None, str], FigureBlock] = {}
    for block in walk([*rest, first]):
        if isinstance(block, FigureBlock):
            found.setdefault((block.name, block.model, block.caption), block)
    return list(found.values())


def _svg(results: Results, figure: FigureBlock) -> str:
    """With its caption and its note. It must not look better confirmed than its report."""
    words, inner = Words(results.settings), figure.drawing
    doubt = {
        "pass": "",
        "fail": words("Python and R differ in this audit."),
        "incomplete": words("Not all checked by R."),
    }[results.verdict]
    said = words.paragraph([plain(tuple(span for span in figure.note if not span.look)), doubt])
    drawing = Drawing(inner.width + 2 * MARGIN, MARGIN)
    for line in wrapped(figure.caption, inner.width, 9.5):
        drawing.add(Label(MARGIN, drawing.height + 8, line, size=9, strong=True))
        drawing.height += 12
    drawing.add(Inset(MARGIN, drawing.height + 3, inner))
    drawing.height += inner.height + 5
    for line in wrapped(said, inner.width, 6.5) if said else ():
        drawing.add(Label(MARGIN, drawing.height + 6, line, colour=QUIET, size=6.5))
        drawing.height += 8.5
    height = drawing.height + MARGIN
    paper = Area(box(0, 0, drawing.width, height), "#fff")
    whole = replace(drawing, height=height, shapes=[paper, *drawing.shapes])
    return as_svg(whole, figure.caption, for_figures(results), with_r=False)


def names(results: Results) -> list[str]:
    return list(dict.fromkeys(figure.name for figure in _figures(results)))


def figure_svg(results: Results, name: str, model: str | None = None) -> str:
    """Without `model`: all models together, where they can share a figure."""
    known = [each.name for each in results.models]
    if model is not None and model not in known:
        raise KeyError(f"There is no model {model!r}.{suggestion(model, known)}")
    found = {figure.model: figure for figure in reversed(_figures(results)) if figure.name == name}
    if not found:
        raise KeyError(f"This audit has no figure {name!r}. It has: {', '.join(names(results))}.")
    if model is None and len(found) == 1:
        return _svg(results, *found.values())
    if (wanted := model if len(known) > 1 else None) not in found:
        models = ", ".join(repr(each) for each in known if each in found)
        mend = f"Give model= one of {models}." if models else "Leave out model=."
        raise KeyError(f"The figure {name!r} cannot be drawn for that choice of models. {mend}")
    return _svg(results, found[wanted])


def all_figures(results: Results) -> dict[str, str]:
    """The SVG of each, by a name that is safe for a file on any system."""
    found: dict[str, str] = {}
    for figure in _figures(results):
        name = f"{figure.name} {figure.model or ''}".casefold()
        stem = re.sub(r"\W+", "_", name).strip("_")[:LONGEST_NAME]
        free = (stem if number == 1 else f"{stem}_{number}" for number in range(1, len(found) + 2))
        found[next(each for each in free if each not in found)] = _svg(results, figure)
    return found


def as_png(svg: str, supplies: Supplies) -> bytes:
    """In the report's fonts. As in the PDF, a character that no font has is an OutputError."""
    from resvg_py import svg_to_bytes

    faces = [fonts.own_font(name) for name in FACES]
    foreign = (
        frozenset(svg) - fonts.characters(FACES[0]) - {*"\n", FIRST_STRONG_ISOLATE, END_OF_ISOLATE}
    )
    if foreign:
        faces += added_fonts(foreign, supplies)
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.ttf") for number in range(len(faces))]
        for path, face in zip(paths, faces, strict=True):
            path.write_bytes(face)
        files, zoom = list(map(str, paths)), PIXELS_PER_POINT * 72 / 96
        return svg_to_bytes(svg, font_files=files, skip_system_fonts=not foreign, zoom=zoom, dpi=96)
