"""The report as one HTML file. The PDF is printed from the same templates."""

import re
import traceback
from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from parity.model.errors import OutputError
from parity.model.results import Results
from parity.report.branding.files import STANDARD, Branding
from parity.report.document import FigureBlock
from parity.report.figures.svg import as_svg
from parity.report.html import templates
from parity.report.sections import document
from parity.report.text.isolation import RIGHT_TO_LEFT, isolator, spelled_out
from parity.report.text.language import Words

SVG_FONTS = "Parity Sans, Noto Sans CJK SC, sans-serif"
PRINTOUT = re.compile(r"(?s)(?<=<pre>).*?(?=</pre>)")
MARKUP_OR_TEXT = re.compile(r"(?si)<(head|style|title|svg)\b.*?</\1>|<[^>]*>|([^<]+)")
# R lines up its tables with these counted as two columns each.
WIDE = re.compile("[\u3000-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]+")


@cache
def environment() -> Environment:
    return templates.standard()


def report_html(results: Results, *, for_pdf: bool = False, branding: Branding = STANDARD) -> str:
    """Reads no file that `results` names, because they may have come from someone else."""
    report = document(results, "paper" if for_pdf else "screen")
    context = {
        "document": report,
        "parts": templates.by_template(report),
        "_": Words(results.settings),
        "svg": _svg_writer(results),
        "results": results,
        "for_pdf": for_pdf,
        "branding": branding,
        "page_size": results.settings.page_size,
    }
    if branding.overrides:
        html = _with_our_head(_overridden(branding, context))
    else:
        html = environment().get_template("report.html.j2").render(context)
    html = PRINTOUT.sub(lambda pre: WIDE.sub(r'<span class="wide">\g<0></span>', pre[0]), html)
    # Added from outside the templates, so that no override can leave it out.
    note = environment().get_template("layout_note.html.j2").render(context)
    ends = (html.rfind(tag) for tag in ("</main>", "</body>"))
    end = next((at for at in ends if at >= 0), len(html))
    return spelled_out(_isolated(html[:end] + note + html[end:], results))


def _svg_writer(results: Results) -> Callable[[FigureBlock], Markup]:
    """An SVG has no <bdi>, so marks of direction enclose each right-to-left label."""
    isolate = isolator(results, "\u200e\u200f", "\u200f\u200e")
    return lambda figure: Markup(as_svg(figure.drawing, figure.caption, isolate, fonts=SVG_FONTS))


def _isolated(html: str, results: Results) -> str:
    if html.isascii() or not RIGHT_TO_LEFT.search(html):
        return html
    isolate = isolator(results, "<bdi>", "</bdi>", lambda label: str(escape(label)))
    return MARKUP_OR_TEXT.sub(lambda found: isolate(found[0]) if found[2] else found[0], html)


def _overridden(branding: Branding, context: dict[str, Any]) -> str:
    try:
        report = templates.overridden(branding.overrides).get_template("report.html.j2")
        return report.render(context)
    except Exception as error:  # a user's template can raise anything
        lines = [
            f", line {line} of {frame.f_code.co_filename}"
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename in branding.overrides
        ]
        raise OutputError(
            f"The templates of --templates failed{lines[-1] if lines else ''}: {error}. Mend them, "
            "then run `parity render` on results.json with --templates."
        ) from None


def _with_our_head(html: str) -> str:
    """Any base template gets the mark of our files, and the rule that nothing is fetched."""
    required = environment().get_template("head.html.j2").render()
    if required in html:
        return html
    head = re.search(r"<head\b[^>]*>", html, re.I) or re.search(r"<!doctype[^>]*>", html, re.I)
    start = head.end() if head else 0
    return html[:start] + required + html[start:]
