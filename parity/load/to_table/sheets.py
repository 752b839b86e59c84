"""Excel and OpenDocument workbooks, read by calamine."""

import io
import re
import zipfile
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from parity.load.ambiguities import VISIBLE_ROWS, HiddenRows
from parity.load.column import cell_text, from_objects
from parity.load.journal import Journal, listed, quoted
from parity.load.limits import MOST_SHEET_CELLS
from parity.load.table import Cells, Grid, Table, named_sheet
from parity.load.to_table.compression import ZIP_MAGIC
from parity.load.to_table.damaged_files import refusing_damage
from parity.load.to_table.header import (
    accept_header,
    best_header,
    blank_rows_are_cases,
    note_blank_rows,
    numbered,
    rows_needed,
)
from parity.load.to_table.sheet_state import SheetState, column_number, sheet_state
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings

Rows = list[list[Any]]
FAR_COLUMN = re.compile(rb'c r="([A-Z]{2,3})[0-9]+"[^>/]*>')
CELL_ROW = re.compile(rb'c r="[A-Z]+([0-9]{1,9})"')


class Sheet(NamedTuple):
    position: int
    rows: Rows


def sheet_table(data: bytes, settings: Settings, journal: Journal) -> Table:
    def head(rows: Rows) -> Grid:
        return _texts(rows[: rows_needed(settings)], settings)

    def has_the_columns(rows: Rows) -> bool:
        return settings.header and best_header(head(rows), settings)[0].has_every_name

    rows, state = _only_sheet(data, has_the_columns, settings, journal)
    header, names = -1, numbered(len(rows[0]))
    if settings.header:
        header = best_header(head(rows), settings)[1]
        accept_header(head(rows), header, settings, journal)
        names = head(rows)[header]
    with_errors = {row for row, _ in state.errors}
    below = range(header + 1, len(rows))
    cases = [at for at in below if at in with_errors or not _is_blank(rows[at])]
    if cases and blank_rows_are_cases(names, settings):
        cases = list(range(header + 1, cases[-1] + 1))
    elif cases:
        note_blank_rows(cases[-1] - header - len(cases), journal)
    cases = _shown(cases, state, settings, journal)

    def fetch(positions: Sequence[int]) -> Cells:
        for at in positions:
            if empty := [row for row in state.uncalculated(at) if row > header]:
                raise _uncalculated(f"Column {names[at]!r}, row {empty[0] + 1}")
        columns = {
            at: from_objects([rows[row][at] for row in cases], names[at], settings.decimal)
            for at in positions
        }
        return Cells(columns, np.array(cases, np.int64) + 1)

    return Table(names, fetch, has_header_row=settings.header, rows=len(cases))


def sheet_grid(data: bytes, settings: Settings, journal: Journal) -> Grid:
    def has_counts(rows: Rows) -> bool:
        return sum(isinstance(cell, int | float) for row in rows for cell in row) >= 4

    rows, state = _only_sheet(data, has_counts, settings, journal)
    for column in range(len(rows[0])):
        if empty := state.uncalculated(column):
            raise _uncalculated(f"Row {empty[0] + 1}, column {column + 1}")
    filled = [at for at, row in enumerate(rows) if not _is_blank(row)]
    shown = set(_shown(filled, state, settings, journal))
    return _texts([row if at in shown else [] for at, row in enumerate(rows)], settings)


def _only_sheet(
    data: bytes, fits: Callable[[Rows], bool], settings: Settings, journal: Journal
) -> tuple[Rows, SheetState]:
    sheets = _candidate_sheets(data, settings, journal)
    names = [name for name, sheet in sheets.items() if len(sheets) == 1 or fits(sheet.rows)]
    if len(names) != 1:
        raise InputError(
            f"{journal.name} has several sheets that could hold the data: "
            f"{listed(names or sheets, 20)}. Name one with --sheet."
        )
    journal.step(message("The sheet {sheet} was read.", sheet=quoted(names[0])))
    position, rows = sheets[names[0]]
    with refusing_damage("a workbook", journal):
        state = sheet_state(data, position)
        # An error value is missing, and no empty set of labels.
        for row, column in state.errors:
            rows[row][column] = "" if settings.missing_value else "#N/A"
    return rows, state


def _uncalculated(where: str) -> InputError:
    return InputError(
        f"{where}: the formula was never calculated, so the cell holds no result. Open the "
        "workbook in a spreadsheet program, recalculate and save it, or write values in it."
    )


def _shown(rows: list[int], state: SheetState, settings: Settings, journal: Journal) -> list[int]:
    """All of `rows`, unless the author has said that the hidden ones are no part of the study."""
    end = max(rows, default=0) + 1
    hidden = {row for span in state.hidden for row in range(span.start, min(span.stop, end))}
    numbers = [row + 1 for row in rows if row in hidden]
    if numbers:
        journal.ambiguities.append(HiddenRows(journal.name, numbers, len(rows)))
    return [row for row in rows if row not in hidden or VISIBLE_ROWS not in settings.assume]


def _texts(rows: Rows, settings: Settings) -> Grid:
    return [[cell_text(cell, settings.decimal) for cell in row] for row in rows]


def _is_blank(row: Sequence[Any]) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in row)


def _candidate_sheets(data: bytes, settings: Settings, journal: Journal) -> dict[str, Sheet]:
    """The sheet that was named, or else every visible one that is not empty."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with refusing_damage("a workbook", journal):
        _refuse_vast_sheets(data, journal)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if settings.sheet is not None:
            names = [named_sheet(workbook.sheet_names, settings.sheet)]
        else:
            names = [
                sheet.name
                for sheet in workbook.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
                and sheet.typ == SheetTypeEnum.WorkSheet
            ]
        sheets = {}
        for name in names:
            sheet = workbook.get_sheet_by_name(name)
            if sheet.end is not None:
                _check_extent(sheet.end[0] + 1, sheet.end[1] + 1, journal)
                rows = sheet.to_python(skip_empty_area=False)
                sheets[name] = Sheet(workbook.sheet_names.index(name), rows)
    if not sheets:
        where = "every visible sheet" if settings.sheet is None else f"sheet {quoted(names[0])}"
        raise InputError(f"In {journal.name}, {where} is empty. Name another with --sheet.")
    return sheets


def _refuse_vast_sheets(data: bytes, journal: Journal) -> None:
    """calamine allocates the rectangle around all values, and aborts the process if it cannot."""
    if not data.startswith(ZIP_MAGIC):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            xml = archive.read(name)
            if far := set(FAR_COLUMN.findall(xml)):
                last_cell = xml.rfind(b'c r="', 0, max(xml.rfind(b"</c>"), xml.rfind(b":c>")))
                if last := CELL_ROW.match(xml, max(last_cell, 0)):
                    _check_extent(int(last[1]), max(map(column_number, far)), journal)


def _check_extent(rows: int, columns: int, journal: Journal) -> None:
    if rows * columns > MOST_SHEET_CELLS:
        raise InputError(
            f"A sheet of {journal.name} spans {rows:,} rows and {columns:,} columns, and the limit "
            f"is {MOST_SHEET_CELLS:,} cells. Delete stray cells far from the data, or save as CSV."
        )
