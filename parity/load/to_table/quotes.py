"""Quotes that do not close on their line: line breaks inside a cell, or text that was not quoted.

Arrow lets an open quote swallow the rows that follow it, without a word. So it is given only text
in which every quote is known to close.
"""

import csv
import io
from collections.abc import Iterable

import pyarrow.compute as pc

from parity.load.ambiguities import PLAIN_QUOTES, JoinedLines
from parity.load.column import binary_value
from parity.load.journal import Journal
from parity.load.table import Grid
from parity.load.to_table.dialect import Dialect, records
from parity.load.to_table.header import is_blank
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings


def are_closed(body: memoryview, delimiter: str) -> bool:
    """Whether each cell is wholly in quotes on one line, or starts with none."""
    mark = f"\\x{ord(delimiter):02x}"
    cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"{mark}\r\n][^{mark}\r\n]*)?'
    found = pc.match_substring_regex(binary_value(body), rf"\A{cell}(?:[{mark}\r\n]{cell})*\z")
    return bool(found[0].as_py())


def rewritten(
    body: bytes, dialect: Dialect, width: int, settings: Settings, journal: Journal
) -> bytes:
    """The same rows without padding, and with the quotes that the standard asks for."""
    rows: Grid = []
    try:
        rows.extend(_records(body, dialect))
        broken = False
    except csv.Error:
        broken = True
    joined = next((at for at, row in enumerate(rows) if {"\r", "\n"} & set("".join(row))), None)
    if joined is None and not broken:
        return _written(rows, dialect)
    first = dialect.first_row + (len(rows) if joined is None else joined)
    lines = _line_by_line(body, dialect, width)
    # Padding defeats the strict check of quotes, so there a line break in a cell is not trusted.
    if broken or dialect.padded:
        if lines is None:
            raise InputError(
                f"Row {first} has a quote that is not closed at the end of its cell, so rows could "
                'run together. Close it, and write a quote inside a cell as "".'
            )
    elif lines is None:
        journal.step(message("Quoted cells hold line breaks, first in row {row}.", row=first))
        return _written(rows, dialect)
    elif dialect.delimiter != "\t":  # Prose holds commas, but not the tabs of a row in each line.
        journal.ambiguities.append(JoinedLines(journal.name, first, len(rows), len(lines)))
        if PLAIN_QUOTES not in settings.assume:
            return _written(rows, dialect)
    journal.repair(
        message(
            "Each line was read as a row, and a quote left open as text, first in row {row}.",
            row=first,
        )
    )
    return _written(lines, dialect)


def _line_by_line(body: bytes, dialect: Dialect, width: int) -> Grid | None:
    """None unless every line has the cells of a whole row."""
    rows = []
    for line in body.splitlines():
        try:
            row = next(iter(_records(line, dialect)), [])
        except csv.Error:
            row = []
        if len(row) != width:
            row = line.decode().split(dialect.delimiter)
        if len(row) != width and not is_blank(row):
            return None
        rows.append(row)
    return rows


def _records(text: bytes, dialect: Dialect) -> Iterable[list[str]]:
    return records(text, dialect.delimiter, padded=dialect.padded, strict=not dialect.padded)


def _written(rows: Grid, dialect: Dialect) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=dialect.delimiter).writerows(rows)
    return text.getvalue().encode()
