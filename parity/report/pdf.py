"""Printing HTML with WeasyPrint."""

import logging
import threading
from collections.abc import Mapping

from parity.model.errors import OutputError
from parity.model.results import Results
from parity.report.html import report_html
from parity.report.pango import import_weasyprint
from parity.report.supplies import Supplies

IDENTIFIER = b"parity-report-"
_one_at_a_time = threading.Lock()


class _MissingGlyphs(logging.Handler):
    """A character that no font has prints as a box, and only the log tells."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if ".notdef" in record.getMessage():
            self.lines.append(record.getMessage())


def report_pdf(results: Results, attachments: Mapping[str, bytes], supplies: Supplies) -> bytes:
    return print_pdf(report_html(results, for_pdf=True), results.id, supplies)


def print_pdf(html: str, report_id: str, supplies: Supplies) -> bytes:
    with _one_at_a_time:
        weasyprint = import_weasyprint(supplies.runtime_prefix)
        missing, log = _MissingGlyphs(), logging.getLogger("weasyprint")
        log.addHandler(missing)
        try:
            # Our fonts come as data; nothing may be read from a file or the network.
            fetcher = weasyprint.URLFetcher(allowed_protocols=("data",))
            document = weasyprint.HTML(string=html, url_fetcher=fetcher)
            pdf: bytes = document.write_pdf(pdf_identifier=IDENTIFIER + report_id.encode())
        finally:
            log.removeHandler(missing)
    if missing.lines:
        raise OutputError(
            "The PDF was not written, because no installed font has some of its characters. "
            f"Install a font that does, such as Noto Sans CJK, or pass --no-pdf. {missing.lines[0]}"
        )
    return pdf
