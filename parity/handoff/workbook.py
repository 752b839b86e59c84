"""checks.xlsx: every check, for a reviewer who filters and sorts."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from math import isinf
from typing import Any

import xlsxwriter
from msgspec.structs import replace

from parity.model.results import Results
from parity.store import checks_table
from parity.store.checks_table import Cell

MOST_ROWS_IN_A_SHEET = 1_048_575
WIDEST_COLUMN = 60
FAILING = {"mismatch", "fail", "missed", "undefined", "disputed", "unrecognised"}
UNSURE = {"unchecked", "incomplete"}


Tables = Mapping[str, tuple[Sequence[str], Iterable[Sequence[Cell]]]]


def workbook(results: Results) -> bytes:
    return of_tables(results, tables_of(results))


def tables_of(results: Results) -> Tables:
    watched = replace(results, criteria=results.watched)
    return {
        "Checks": (checks_table.COLUMNS, checks_table.rows(results)),
        "Criteria": (checks_table.CRITERIA_COLUMNS, checks_table.criteria_rows(results)),
        "Watched": (checks_table.CRITERIA_COLUMNS, checks_table.criteria_rows(watched)),
        "Claims": (checks_table.CLAIMS_COLUMNS, checks_table.claims_rows(results)),
    }


def of_tables(results: Results, tables: Tables) -> bytes:
    """A sheet for each table, and one that says which audit they are from."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.fromisoformat(results.created)})
        sheets = _Sheets(book)
        for name, (heading, rows) in tables.items():
            sheets.add(name, heading, rows)
        sheets.add("About", ("item", "value"), (row for row in _about(results) if row[1]))
    return content.getvalue()


def _about(results: Results) -> Iterator[tuple[str, Cell]]:
    settings = results.settings
    yield "Report", results.id
    yield "Created", results.created
    yield "Title", settings.title
    yield "Model", settings.model_name
    yield "Model version", settings.model_version
    yield "Python against R", results.verdict
    yield "Claimed numbers", results.claims_verdict
    yield "Acceptance criteria", results.criteria_verdict
    yield from (("The author assumes", str(each.statement)) for each in results.assumed)
    yield "Data", results.source.name
    yield "SHA-256", results.source.sha256
    yield "Rows analysed", results.rows_analysed
    yield from (results.provenance.python | results.provenance.r).items()
    yield "Empty values", "Undefined; or, where the status is unchecked, not computed."
    yield "Precision", "A workbook keeps 16 digits. checks.csv has them all."


class _Sheets:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._heading = book.add_format({"bold": True, "bottom": 1})
        # Both settings keep a cell as text even after someone edits it.
        self._text = book.add_format({"num_format": "@", "quote_prefix": True})
        self._failing = book.add_format({"bold": True, "font_color": "#B3261E"})
        self._unsure = book.add_format({"bold": True, "font_color": "#8A5A00"})

    def add(self, name: str, heading: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
        remaining, part = iter(rows), 1
        while some := list(islice(remaining, MOST_ROWS_IN_A_SHEET)):
            sheet = self._book.add_worksheet(name if part == 1 else f"{name} {part}")
            sheet.write_row(0, 0, heading, self._heading)
            for row, cells in enumerate(some, 1):
                for column, cell in enumerate(cells):
                    self._write(sheet, row, column, cell, is_status=heading[column] == "status")
            for column, title in enumerate(heading):
                longest = max(len(str(cells[column] or "")) for cells in some)
                sheet.set_column(column, column, min(max(longest, len(title)) + 3, WIDEST_COLUMN))
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(some), len(heading) - 1)
            part += 1

    def _write(self, sheet: Any, row: int, column: int, cell: Cell, *, is_status: bool) -> None:
        if isinstance(cell, float) and isinf(cell):
            cell = "Inf" if cell > 0 else "-Inf"
        if not isinstance(cell, str):
            if cell is not None:
                sheet.write_number(row, column, cell)
        elif is_status and cell in FAILING | UNSURE:
            sheet.write_string(row, column, cell, self._unsure if cell in UNSURE else self._failing)
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # xlsxwriter would take this for its own markup, and write it unescaped.
            sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:], self._text)
        else:
            sheet.write_string(row, column, cell, self._text)
