"""Notes, units and totals above and below the cases of a table."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile

import numpy as np

from parity.load.column import Column, cell_text, is_nested
from parity.load.spelling import LOOKS_MISSING, as_number, missing_words
from parity.load.synonyms import look_alike
from parity.load.table import TOTAL_WORDS, tidy
from parity.load.to_sample.numbers import plain_numbers
from parity.model.settings import Settings

MOST_NOTES = 12
FEWEST_CASES = 3
ROWS_COMPARED = 200
REMARK = re.compile(r".*[:：].*|\S+\s+\S+\s+\S.*|[\W_]{3,}")
"""A colon, three words or more, or a ruled line."""


def note_rows(labels: Sequence[Column], beside: Sequence[Column], settings: Settings) -> list[int]:
    """The first and last rows in which every filled cell is unlike the cases of its column.

    `labels` holds the truth first.
    """
    blank = {word.casefold() for word in (*missing_words(settings), *LOOKS_MISSING)}
    sheet, size = Sheet(labels, beside, blank), len(labels[0])
    spread = np.linspace(0, size - 1, min(size, ROWS_COMPARED)).astype(int).tolist()
    truths = [sheet.text(labels[0], row) for row in spread]
    # A truth that several rows have is a class, however odd it looks.
    classes = {truth for truth in truths if truth and truths.count(truth) > 1}
    edges = [
        list(takewhile(lambda row: sheet.text(labels[0], row) not in classes, rows[:MOST_NOTES]))
        for rows in (range(size), range(size)[::-1])
    ]
    body = [row for row in spread if row not in edges[0] + edges[1]]
    found: list[int] = []
    for odd in edges if len(body) >= FEWEST_CASES else ():
        # A total is that of the cases alone, so the longest run of notes is tried first.
        runs = (odd[:count] for count in range(len(odd), 0, -1))
        found += next(
            (run for run in runs if all(sheet.is_note(r, body, found + run) for r in run)), []
        )
    return sorted(set(found))


@dataclass(frozen=True)
class Sheet:
    labels: Sequence[Column]
    beside: Sequence[Column]
    blank: Collection[str]

    def text(self, column: Column, row: int) -> str:
        if is_nested(column):
            return "[]"
        found = tidy(cell_text(column[row : row + 1].tolist()[0]))
        return "" if found.casefold() in self.blank else found

    def is_note(self, row: int, body: Sequence[int], notes: Sequence[int]) -> bool:
        truth, *predicted = (self.text(column, row) for column in self.labels)
        if truth and truth in predicted and not _is_remark(truth):
            return False  # a rare class, predicted right
        filled = [(c, cell) for c in (*self.labels, *self.beside) if (cell := self.text(c, row))]
        return bool(filled) and all(
            _is_foreign(cell, {self.text(column, other) for other in body} - {""}, column, notes)
            for column, cell in filled
        )


def _is_foreign(cell: str, others: Collection[str], column: Column, notes: Sequence[int]) -> bool:
    if (
        not others
        or any(look_alike(cell, other) for other in others if len(others) == 2)
        or cell in others
    ):
        return False
    if len(others) == 2 and all(
        as_number(other) is None for other in others
    ):  # neither of two classes
        return True
    if (number := as_number(cell.removesuffix("%"), "comma")) is not None:
        return _sums_up(number / 100 if cell.endswith("%") else number, column, notes)
    if all(as_number(other.removesuffix("%"), "comma") is not None for other in others):
        return True
    if not re.search(r"\d", cell) and all(re.search(r"\d", other) for other in others):
        return True
    return _is_remark(cell) and not any(map(_is_remark, others))


def _is_remark(text: str) -> bool:
    return bool(REMARK.fullmatch(text)) or text.casefold() in TOTAL_WORDS - {"all"}


def _sums_up(number: Decimal, column: Column, notes: Sequence[int]) -> bool:
    """Whether it is the sum, the count or the mean of the cases, to the digits written."""
    values = np.delete(plain_numbers(column), notes)
    values = values[np.isfinite(values)]
    if not len(values) or (values == float(number)).any():
        return False
    unit = 10.0 ** int(number.as_tuple().exponent)
    summaries = [values.sum(), len(values), *([values.mean()] if unit < 1 else [])]
    return bool(np.isclose(summaries, float(number), rtol=1e-9, atol=unit / 2).any())
