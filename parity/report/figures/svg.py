"""A drawing as a self-contained SVG. Every output shows its figures this way."""

from collections.abc import Callable, Iterator
from html import escape

from parity.report.figures.drawing import INK, SIZE, Area, Drawing, Inset, Label, Line

FONTS = "Inter, Helvetica, Arial, 'Noto Sans CJK SC', sans-serif"


def as_svg(
    drawing: Drawing,
    title: str,
    clean: Callable[[str], str],
    *,
    with_r: bool = True,
    fonts: str = FONTS,
) -> str:
    """`clean` prepares each text, which may be a user's."""

    def elements(drawing: Drawing) -> Iterator[str]:
        for shape in drawing.shapes:
            match shape:
                case Inset(x, y, inner):
                    yield f'<g transform="translate({x:.1f} {y:.1f})">'
                    yield from elements(inner)
                    yield "</g>"
                case Area(path, colour, opacity) if path:
                    faint = f' fill-opacity="{opacity:.2g}"' if opacity < 1 else ""
                    yield f'<path d="{path}" fill="{colour}"{faint}/>'
                case Line(path, style, width, of_r) if path and (with_r or not of_r):
                    dash = f' stroke-dasharray="{style.dash}"' if style.dash else ""
                    pen = f'stroke="{style.colour}" stroke-width="{width}"{dash}'
                    yield f'<path d="{path}" fill="none" {pen} stroke-linejoin="round"/>'
                case Label() if shape.text and (with_r or not shape.of_r):
                    yield f"<text {_attributes(shape)}>{escape(clean(shape.text))}</text>"

    width, height = round(drawing.width, 1), round(drawing.height, 1)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" font-family="{fonts}" font-size="{SIZE}" fill="{INK}">'
        f"<title>{escape(clean(title))}</title>{''.join(elements(drawing))}</svg>"
    )


def _attributes(label: Label) -> str:
    found = [f'x="{label.x:.1f}" y="{label.y:.1f}"']
    if label.turned:
        found = [f'transform="translate({label.x:.1f} {label.y:.1f}) rotate(-90)"']
    if label.anchor != "start":
        found.append(f'text-anchor="{label.anchor}"')
    if label.colour != INK:
        found.append(f'fill="{label.colour}"')
    if label.size != SIZE:
        found.append(f'font-size="{label.size:.1f}"')
    if label.strong:
        found.append('font-weight="600"')
    return " ".join(found)
