"""What a reader saw that may give the file a second reading. `doubts/reading.py` judges each."""

from collections.abc import Sequence
from typing import NamedTuple

VISIBLE_ROWS, PLAIN_QUOTES, UNNAMED_LAST = "visible-rows", "quotes", "unnamed-last"
"""The words of --assume that make a reader take the second reading."""


class Header(NamedTuple):
    """The row that was taken for the column names, where --header-row did not say."""

    file: str
    row: int
    names: Sequence[str]
    below: Sequence[Sequence[str]]
    """The first rows under it."""


class HiddenRows(NamedTuple):
    file: str
    rows: Sequence[int]
    total: int


class JoinedLines(NamedTuple):
    """Quotes join lines into one row, although each line has a row's number of cells."""

    file: str
    first_row: int
    rows: int
    lines: int


class ShortHeader(NamedTuple):
    """Every row has one cell more than the header, and the first cells are unquoted and unique."""

    file: str
    first_name: str
    first_cells: Sequence[str]


class BareMatrix(NamedTuple):
    """A matrix without labels, whose classes were numbered from 1."""

    file: str
    classes: int


Ambiguity = Header | HiddenRows | JoinedLines | ShortHeader | BareMatrix
