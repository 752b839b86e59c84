"""CSV and its kin, read by Arrow. Every cell arrives as text, so nothing is guessed there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
from msgspec import structs

from parity.load.ambiguities import UNNAMED_LAST, ShortHeader
from parity.load.column import Mask, to_arrow, to_mask, to_numpy
from parity.load.journal import Journal, quoted
from parity.load.limits import MOST_ROWS, check_row_count
from parity.load.table import Cells, Table
from parity.load.to_table import quotes
from parity.load.to_table.dialect import Dialect, find_dialect
from parity.load.to_table.header import (
    blank_rows_are_cases,
    is_blank,
    note_blank_rows,
    numbered,
    usual_width,
)
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.sample import Integers
from parity.model.settings import Settings

BLOCK_BYTES = 2**22
LINE_END = re.compile(rb"\r\n|\r|\n")
GLANCE_BYTES = 2**16


def text_table(text: bytes, settings: Settings, journal: Journal) -> Table:
    if len(text) > MOST_ROWS:
        check_row_count(max(text.count(b"\n"), text.count(b"\r")) - 1)
    dialect = find_dialect(text, settings, journal)
    if journal.form:
        row = dialect.header + 1
        journal.form = structs.replace(journal.form, delimiter=dialect.delimiter, header_row=row)
    cells = _below_header(text, dialect)
    first = bytes(cells[:GLANCE_BYTES])
    names, unnamed = _names(first, dialect, settings, journal)
    has_quotes = b'"' in text
    if dialect.padded or (has_quotes and not quotes.are_closed(cells, dialect.delimiter)):
        cells = memoryview(quotes.rewritten(bytes(cells), dialect, len(names), settings, journal))
    keeps_blanks = blank_rows_are_cases(names, settings)
    body = Body(cells, dialect, len(names), has_quotes, keeps_blanks, journal)

    def fetch(positions: Sequence[int]) -> Cells:
        cells = body.cells(sorted({*positions, *unnamed}))
        for position in unnamed if cells.columns else ():
            _check_unnamed(cells, position, len(names))
        return cells

    rows = len(first.splitlines()) * len(cells) // max(len(first), 1)
    may_group = dialect.delimiter == ";"
    glance = [row for row in dialect.head[dialect.header + 1 :] if len(row) == len(names)]
    return Table(names, fetch, may_group, has_header_row=settings.header, rows=rows, glance=glance)


@dataclass(frozen=True)
class Body:
    """The rows below the header."""

    text: memoryview
    dialect: Dialect
    width: int
    has_quotes: bool
    keeps_blanks: bool
    journal: Journal

    def cells(self, positions: Sequence[int]) -> Cells:
        if not self.text:
            return Cells({}, np.empty(0, np.int64))
        columns, row_numbers, skipped = self._read(positions)
        blank = _all_blank(columns)
        if blank.any():
            # A row with values in unused columns only is a case with missing values.
            blank &= _all_blank(self._read(range(self.width))[0])
        if blank.any() and self.keeps_blanks:
            # Among several columns, a line without so much as a separator is still no case.
            lines = bytes(self.text).splitlines() if self.width > 1 else []
            empty = [at for at, line in enumerate(lines, self.dialect.first_row) if not line]
            blank &= np.isin(row_numbers, empty)
        if blank.any():
            columns = [column.filter(to_arrow(~blank)) for column in columns]
            row_numbers = row_numbers[~blank]
        note_blank_rows(skipped + int(blank.sum()), self.journal)
        return Cells(dict(zip(positions, columns, strict=True)), row_numbers)

    def _read(self, positions: Sequence[int]) -> tuple[list[pa.Array], Integers, int]:
        skipped: list[int] = []
        try:
            table = self._parse(positions)
        except pa.ArrowInvalid:
            table = self._parse_carefully(positions, skipped)
        first = self.dialect.first_row
        row_numbers = np.arange(first, first + len(table) + len(skipped))
        if skipped:
            row_numbers = np.delete(row_numbers, skipped)
        return [column.combine_chunks() for column in table.columns], row_numbers, len(skipped)

    def _parse_carefully(self, positions: Sequence[int], skipped: list[int]) -> pa.Table:
        """On one thread, where Arrow knows the number of each row that does not fit."""
        ragged = []

        def on_misfit(row: arrow_csv.InvalidRow) -> str:
            if row.text.strip(' \t"' + self.dialect.delimiter):
                ragged.append(row)
                return "error"
            skipped.append(row.number - 1)
            return "skip"

        try:
            return self._parse(positions, on_misfit)
        except pa.ArrowInvalid:
            if not ragged:
                raise InputError(f"{self.journal.name} has a row too long to read.") from None
            row = ragged[0]
            raise InputError(
                f"Row {self.dialect.first_row + row.number - 1} has {row.actual_columns} cells "
                f"where {self.width} are expected: {quoted(row.text)}. Put quotes around any cell "
                f"that holds {self.dialect.delimiter!r}, and remove notes below the header. "
                "If the file is misread, set --delimiter or --header-row."
            ) from None

    def _parse(self, positions: Sequence[int], on_misfit: object = None) -> pa.Table:
        wanted = [str(position) for position in positions]
        return arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(self.text)),
            arrow_csv.ReadOptions(
                column_names=[str(position) for position in range(self.width)],
                use_threads=on_misfit is None,
                block_size=BLOCK_BYTES * (1 if on_misfit is None else 16),
            ),
            arrow_csv.ParseOptions(
                delimiter=self.dialect.delimiter,
                newlines_in_values=self.has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=on_misfit,
            ),
            arrow_csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, pa.large_string()),
                check_utf8=False,
            ),
        )


def _below_header(text: bytes, dialect: Dialect) -> memoryview:
    above = dialect.head[: dialect.header + 1]
    lines = len(above) + sum(len(LINE_END.findall(" ".join(row).encode())) for row in above)
    ends = [0, *(found.end() for found in islice(LINE_END.finditer(text), lines))]
    # Empty lines at the end are no rows.
    tail = text[-GLANCE_BYTES:]
    end = len(text) - len(tail) + len(tail.rstrip(b"\r\n"))
    return memoryview(text)[ends[lines] if lines < len(ends) else end : end]


def _names(
    start: bytes, dialect: Dialect, settings: Settings, journal: Journal
) -> tuple[list[str], list[int]]:
    """A name for each cell of a row, and the position of a column that must stay empty."""
    rows = [row for row in dialect.head[dialect.header + 1 :] if not is_blank(row)]
    if not settings.header:
        return numbered(usual_width(rows)), []
    names = list(dialect.head[dialect.header])
    width = usual_width(rows) or len(names)
    # NumPy's savetxt writes the header as a comment.
    if names[:1] == ["#"] and len(names) == width + 1 and dialect.delimiter == " ":
        del names[0]
    names[:1] = [name.removeprefix("# ") for name in names[:1]]
    while len(names) > width and not names[-1].strip():
        names.pop()
    if width != len(names) + 1 or any(len(row) != width for row in rows):
        return names, []
    if not any(row[-1].strip() for row in rows):
        journal.step(message("The separator at the end of each row was ignored."))
        return [*names, ""], [len(names)]
    # R quotes its row names, unless told not to. 0,25 without quotes also adds a cell to a row.
    are_quoted, first_cells = start.startswith(b'"'), [row[0] for row in rows]
    split_number = dialect.delimiter == "," and all(row[-1].isdigit() for row in rows)
    if len(set(first_cells)) < len(rows) or (split_number and not are_quoted):
        return names, []
    if not are_quoted:
        journal.ambiguities.append(ShortHeader(journal.name, names[0], first_cells))
        if UNNAMED_LAST in settings.assume:
            return [*names, ""], []
    journal.step(
        message(
            "The header is one name short, so the first column was taken to be row names, "
            "as R writes them."
        )
    )
    return ["", *names], []


def _check_unnamed(cells: Cells, position: int, width: int) -> None:
    filled = ~_all_blank([cells.columns[position]])
    if filled.any():
        raise InputError(
            f"Row {cells.row_numbers[filled.argmax()]} has {width} cells, but the header has "
            f"{width - 1} names. Name every column."
        )


def _all_blank(columns: Sequence[pa.Array]) -> Mask:
    blank = np.ones(len(columns[0]), bool)
    for column in columns:
        empty = to_numpy(pc.binary_length(column), np.int64) == 0
        blank &= empty | to_mask(pc.ascii_is_space(column))
        if not blank.any():
            break
    return blank
