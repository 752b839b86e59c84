"""The report as one HTML file. The PDF is printed from the same templates."""

import base64
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from parity.model.results import Results
from parity.report import numbers
from parity.report.language import Words
from parity.report.page import Page

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the templates inside the package; a clone has them beside it.
TEMPLATES = next(
    folder for folder in (_PACKAGE / "templates", _PACKAGE.parent / "templates") if folder.is_dir()
)


@cache
def environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals["font_data"] = _font_data
    templates.filters["thousands"] = "{:,}".format
    templates.filters["difference"] = numbers.difference
    return templates


@cache
def _font_data(name: str) -> str:
    return base64.b64encode((TEMPLATES / "fonts" / name).read_bytes()).decode()


def report_html(results: Results, *, for_pdf: bool = False) -> str:
    page = Page(results, Words(results.settings))
    page.for_pdf = for_pdf
    template = environment().get_template("report.html.j2")
    return template.render(page=page, results=results, _=page.words, for_pdf=for_pdf)
