"""Printing HTML with WeasyPrint."""

import gc
import threading
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from types import ModuleType
from typing import Any

from parity.model.errors import OutputError
from parity.model.results import Results
from parity.report.branding.files import STANDARD, Branding
from parity.report.html.document import report_html
from parity.report.html.templates import FONT_SCHEME, FONTS
from parity.report.pdf import fonts
from parity.report.pdf.pango import import_weasyprint
from parity.report.pdf.pdfa import write_pdfa
from parity.report.pdf.runtime_needs import Supplies
from parity.report.text.isolation import spelled_out

MOST_CHARACTERS_NAMED = 5
_one_at_a_time = threading.Lock()


def report_pdf(
    results: Results,
    attachments: Mapping[str, bytes],
    supplies: Supplies,
    branding: Branding = STANDARD,
) -> bytes:
    html = report_html(results, for_pdf=True, branding=branding)
    return print_pdf(html, results.id, supplies, attachments, results.created)


def print_pdf(
    html: str,
    report_id: str,
    supplies: Supplies,
    attachments: Mapping[str, bytes] | None = None,
    created: str | None = None,
) -> bytes:
    """A PDF/A-3u in which every character has a glyph, or OutputError. `created` is ISO 8601."""
    html = spelled_out(html)
    with _one_at_a_time, _collector_paused():
        printer = _Printer(import_weasyprint(supplies.runtime_prefix))

        def attempt() -> tuple[bytes, frozenset[str]]:
            document = printer.lay_out(html)
            pdf = write_pdfa(
                printer.weasyprint, document, report_id, attachments or {}, _moment(created)
            )
            return pdf, _without_glyph(document)

        wanted = fonts.cjk_among(html)
        if wanted and printer.lacking(wanted, html):
            printer.added = fonts.cjk_fonts(supplies.cjk_font(), wanted)
        pdf, missing = attempt()
        # Text in an SVG logo or in CSS escapes shows itself only in print.
        if unforeseen := fonts.cjk_among(missing) - (wanted if printer.added else frozenset()):
            printer.added = fonts.cjk_fonts(supplies.cjk_font(), wanted | unforeseen)
            pdf, missing = attempt()
    if missing:
        raise OutputError(
            f"The PDF was not written, because no installed font has {_named(missing)}. Install "
            "a font that does (Noto has one for each script), change that text, or pass --no-pdf."
        )
    return pdf


def warm_up(supplies: Supplies) -> None:
    """WeasyPrint's first page costs imports, the font list and the unpacking of our fonts."""
    with _one_at_a_time:
        printer = _Printer(import_weasyprint(supplies.runtime_prefix))
        printer.lay_out("<svg><text>a</text></svg>").write_pdf(pdf_variant="pdf/a-3u")
    for name in FONTS:
        fonts.own_font(name)


def added_fonts(characters: frozenset[str], supplies: Supplies) -> list[bytes]:
    """What a picture of these characters needs beside the installed fonts."""
    with _one_at_a_time:
        printer = _Printer(import_weasyprint(supplies.runtime_prefix))
        missing = printer.lacking(characters, "")
    if unknown := missing - fonts.cjk_among(missing):
        raise OutputError(
            f"A PNG was not written, because no installed font has {_named(unknown)}. Install a "
            "font that does (Noto has one for each script), or use the SVG."
        )
    return list(fonts.cjk_fonts(supplies.cjk_font(), missing).values()) if missing else []


class _Printer:
    """Gives WeasyPrint our fonts and data URLs, and nothing from a file or the network."""

    _fail_on_errors = False  # WeasyPrint asks this of a fetcher

    def __init__(self, weasyprint: ModuleType) -> None:
        self.weasyprint = weasyprint
        self.added: Mapping[int, bytes] = {}
        self._refused: list[str] = []

    def __call__(self, url: str) -> Any:
        if url.startswith(FONT_SCHEME):
            name = url.removeprefix(FONT_SCHEME)
            font = self.added[int(name)] if name.isdigit() else fonts.own_font(name)
            return self.weasyprint.urls.URLFetcherResponse(url, font)
        if url[:5].lower() != "data:":
            self._refused.append(url)
        return self.weasyprint.URLFetcher(allowed_protocols=("data",)).fetch(url)

    def lay_out(self, html: str) -> Any:
        configuration = self.weasyprint.text.fonts.FontConfiguration()
        faces = "".join(
            f'@font-face {{ font-family: "{fonts.CJK_FAMILY}"; font-weight: {weight}; '
            f"src: url({FONT_SCHEME}{weight}) }}"
            for weight in self.added
        )
        self.weasyprint.CSS(string=faces, url_fetcher=self, font_config=configuration)
        # With a base, a relative address comes to us too, and is not dropped in silence.
        page = self.weasyprint.HTML(string=html, url_fetcher=self, base_url="file:///")
        document = page.render(configuration, pdf_variant="pdf/a-3u")
        if self._refused:
            raise OutputError(
                f"The PDF was not written: a template asks for {self._refused[0]}, and a report "
                "fetches nothing. Put the file's content in a data: URL."
            )
        return document

    def lacking(self, characters: frozenset[str], html: str) -> frozenset[str]:
        """Prints them alone, under the page's own styles, which may bring a font."""
        document = self.lay_out(f"{html.partition('<body')[0]}<body>{''.join(sorted(characters))}")
        document.write_pdf()
        return _without_glyph(document)


def _without_glyph(document: Any) -> frozenset[str]:
    """These print as boxes. WeasyPrint only logs that, and a caller may have silenced its log."""
    return frozenset(chr(code) for font in document.fonts.values() for code in font.missing)


def _named(characters: frozenset[str]) -> str:
    shown = sorted(characters)[:MOST_CHARACTERS_NAMED]
    names = ", ".join(f"U+{ord(each):04X} {unicodedata.name(each, '')}".strip() for each in shown)
    more = len(characters) - len(shown)
    return f"{names} and {more} more" if more else names


def _moment(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text or "")
        return moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Layout makes millions of objects that all stay in use, and the collector rescans them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
