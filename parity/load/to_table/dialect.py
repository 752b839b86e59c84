"""How a text file is laid out: its separator, its header and its quoting."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from parity.load.journal import Journal
from parity.load.table import Grid, is_numeric
from parity.load.to_table.header import (
    accept_header,
    best_header,
    is_blank,
    rows_needed,
    usual_width,
)
from parity.load.to_table.matrix_layout import MOST_LINES
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings

DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
SEP_LINE = re.compile(rb'"?sep=([\t -~])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
ONE_COLUMN = "\x1f"
"""A separator that no text holds."""
HEAD_BYTES = 2**22
LONGEST_CELL = 2**27


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    padded: bool
    """Whether spaces pad the cells in a way that Arrow's reader would take for content."""
    header: int
    head: Grid
    """The first rows, from the top of the file."""

    @property
    def first_row(self) -> int:
        """The number of the first case. `header` counts from 0, and is -1 if there is none."""
        return self.header + 2


def records(
    text: bytes, delimiter: str, *, padded: bool, strict: bool = False
) -> Iterator[list[str]]:
    if csv.field_size_limit() < LONGEST_CELL:
        csv.field_size_limit(LONGEST_CELL)
    lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(text), "utf-8", "replace", newline="")
    if delimiter == " " and padded:
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=strict)


def find_dialect(text: bytes, settings: Settings, journal: Journal) -> Dialect:
    count = rows_needed(settings)
    start = text if settings.header_row else text[:HEAD_BYTES]
    heads = {mark: _head(start, mark, count, padded=True) for mark in _candidates(text, settings)}
    if settings.header:
        fits = {mark: best_header(head, settings) for mark, head in heads.items()}
        delimiter = max(fits, key=lambda mark: fits[mark][0])
        dialect = Dialect(delimiter, True, fits[delimiter][1], heads[delimiter])
        accept_header(dialect.head, dialect.header, settings, journal)
    else:
        stated = settings.delimiter is not None or SEP_LINE.match(text)
        parting = (mark for mark in heads if stated or _parts_columns(mark, heads[mark], settings))
        delimiter = next(parting, ONE_COLUMN)
        head = _head(start, delimiter, count, padded=True)
        dialect = Dialect(delimiter, True, 0 if SEP_LINE.match(text) else -1, head)
    _note_delimiter(delimiter, settings, journal)
    plain = _head(start, dialect.delimiter, count, padded=False)
    if _needs_padding_removed(plain, dialect):
        return dialect
    return Dialect(dialect.delimiter, False, dialect.header, plain)


def _parts_columns(mark: str, head: Grid, settings: Settings) -> bool:
    """With no header to go by. A file of one label a line may hold 'grade 2', 'a;c' or 0,25."""
    rows = [row for row in head if not is_blank(row)]
    is_spoken_for = mark == settings.separator or (mark, settings.decimal) == (",", "comma")
    if usual_width(rows) < 2 or is_spoken_for:
        return False
    if not settings.by_line or mark == "\t":
        return True
    if len(set(map(len, rows))) > 1 or len({row[0] for row in rows}) == 1 < len(rows):
        return False
    return mark != " " or all(is_numeric(row[-1]) for row in rows)


def text_grid(text: bytes, settings: Settings, journal: Journal) -> Grid:
    """The cells of a confusion matrix, by the separator that yields the most numbers."""
    count = (settings.header_row or 1) + 2 * MOST_LINES

    def numbers(delimiter: str) -> int:
        rows = _head(text[: HEAD_BYTES // 16], delimiter, count, padded=True)
        return sum(is_numeric(cell) for row in rows if len(row) > 1 for cell in row)

    delimiter = max(_candidates(text, settings), key=numbers)
    _note_delimiter(delimiter, settings, journal)
    grid = _head(text, delimiter, count + 1, padded=True)
    if len(grid) > count and not all(map(is_blank, grid[MOST_LINES:])):
        return grid  # Too long for a matrix, which is refused by its size.
    return _head(text, delimiter, None, padded=True)


def _head(text: bytes, delimiter: str, count: int | None, *, padded: bool) -> Grid:
    try:
        rows = list(islice(records(text, delimiter, padded=padded), count))
    except csv.Error:
        raise InputError("A cell is too long to read. Look for a quote left open.") from None
    if SEP_LINE.match(text):
        rows[0] = []
    return rows


def _candidates(text: bytes, settings: Settings) -> list[str]:
    if settings.delimiter is not None:
        delimiter = {**DELIMITERS, "\\t": "\t"}.get(settings.delimiter.lower(), settings.delimiter)
        if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
            raise InputError(
                "--delimiter takes one ASCII character other than a quote, or tab or space; "
                f"got {settings.delimiter!r}."
            )
        return [delimiter]
    if stated := SEP_LINE.match(text):
        return [stated[1].decode()]
    start = text[:HEAD_BYTES]
    return [mark for mark in DELIMITERS.values() if mark.encode() in start] or [","]


def _needs_padding_removed(plain: Grid, padded: Dialect) -> bool:
    rows = plain[max(padded.header, 0) :]
    if padded.delimiter != " ":
        return any(cell.startswith(" ") and cell.lstrip()[:1] == '"' for r in rows for cell in r)
    if all(all(row) for row in rows):
        return False
    # pandas writes a missing value as nothing between two single spaces.
    width = usual_width(rows[1:])
    return not (rows and all(rows[0][1:]) and all(len(row) in (0, width) for row in rows))


def _note_delimiter(delimiter: str, settings: Settings, journal: Journal) -> None:
    if settings.delimiter is None and delimiter != ONE_COLUMN:
        journal.step(
            message("The columns were found to be separated by {mark}.", mark=repr(delimiter))
        )
