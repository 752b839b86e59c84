"""Where the templates are, and how Jinja is set up for them."""

import base64
import re
from collections.abc import Mapping
from functools import cache
from itertools import groupby
from pathlib import Path

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    FunctionLoader,
    PrefixLoader,
    StrictUndefined,
)
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup, escape

from parity.report.document import Document, Section, Text, side_by_side, walk
from parity.report.findings import findings
from parity.report.text import numbers

_PACKAGE = Path(__file__).parents[2]
# A wheel holds the templates inside the package; a clone has them beside it.
TEMPLATES = next(
    folder for folder in (_PACKAGE / "templates", _PACKAGE.parent / "templates") if folder.is_dir()
)
FONTS = {path.stem: path for path in sorted((TEMPLATES / "fonts").glob("*.woff"))}
FONT_SCHEME = "parity-font:"
ORIGINALS = "parity"
FIXED_SECTIONS = """summary heading statements verdicts claims_verdict criteria_verdict notices
conclusion facts notes headlines lead all_models
disagreements claims criteria rows methods signatures appendix
claims_held checks r_output definitions provenance"""
# Sections whose template has another name than their id.
SHOWN_BY = {
    "unchecked": "disagreements",
    "discrimination": "models",
    "decision": "models",
    "calibration": "curves",
    "tolerances": "definitions",
}


def template_of(id: str) -> str:
    """The template that shows a section. One of ours is a single line, and has no file."""
    return f"sections/{SHOWN_BY.get(id, id)}.html.j2"


def by_template(report: Document) -> dict[str, list[Section]]:
    found: dict[str, list[Section]] = {}
    for block in walk(report.sections):
        if isinstance(block, Section):
            found.setdefault(template_of(block.id), []).append(block)
    return found


def files() -> list[str]:
    return [
        name
        for name in FileSystemLoader(TEMPLATES).list_templates()
        if name.endswith((".j2", ".css"))
    ]


@cache
def section_templates() -> frozenset[str]:
    return frozenset(template_of(id) for id in (*FIXED_SECTIONS.split(), *findings()))


def _section(name: str) -> str | None:
    if name not in section_templates():
        return None
    start = '{% import "blocks.html.j2" as blocks with context %}'
    return f"{start}{{{{ blocks.sections(parts.get({name!r}, [])) }}}}"


def _ours() -> BaseLoader:
    return ChoiceLoader([FileSystemLoader(TEMPLATES), FunctionLoader(_section)])


def standard() -> Environment:
    return _configured(Environment, _ours())


def overridden(overrides: Mapping[str, str]) -> Environment:
    """In a sandbox. An override reaches the template that it replaces as parity/NAME."""
    ours = _ours()
    # With its name as its file's, which is what a traceback shows.
    theirs = FunctionLoader(
        lambda name: (overrides[name], name, None) if name in overrides else None
    )
    loader = ChoiceLoader([theirs, ours, PrefixLoader({ORIGINALS: ours})])
    return _configured(ImmutableSandboxedEnvironment, loader)


def _configured(kind: type[Environment], loader: BaseLoader) -> Environment:
    templates = kind(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals["font_url"] = _font_url
    templates.globals["template_of"] = template_of
    templates.globals["section_templates"] = section_templates
    templates.filters["rows"] = side_by_side
    templates.filters["kind"] = lambda block: type(block).__name__
    templates.filters["spans"] = _spans
    templates.filters["overs"] = lambda columns: [
        (over, len(list(some))) for over, some in groupby(column.over for column in columns)
    ]
    templates.filters["thousands"] = "{:,}".format
    templates.filters["difference"] = numbers.difference
    templates.filters["headings"] = _headings
    return templates


def _spans(spans: Text) -> Markup:
    """Not a macro, because the list of all checks has tens of thousands."""
    parts = []
    for span in spans:
        html = str(escape(span.text))
        if span.link:
            html = f'<a href="#{escape(span.link)}">{html}</a>'
        if span.look or span.below:
            tag = "small" if span.below else {"strong": "b", "code": "code"}.get(span.look, "span")
            html = (
                f'<{tag} class="{span.look}">{html}</{tag}>'
                if span.look
                else f"<{tag}>{html}</{tag}>"
            )
        parts.append(html)
    return Markup(" ".join(parts))


def _headings(html: str) -> list[tuple[str, Markup]]:
    """Id and text of each section's heading, so that a user's own sections are listed too."""
    found = re.findall(r'(?s)<section[^>]* id="([\w-]+)"[^>]*>\s*<h2[^>]*>(.*?)</h2>', html)
    return [(id, Markup(text) if isinstance(html, Markup) else escape(text)) for id, text in found]


@cache
def _font_url(name: str, for_pdf: bool) -> str:
    """WeasyPrint is slow to parse a data URL, so the printer hands it the fonts by name."""
    if for_pdf:
        return FONT_SCHEME + name
    return "data:font/woff;base64," + base64.b64encode(FONTS[name].read_bytes()).decode()
