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
FEWEST_OF_TWO_CLASSES = 15
ROWS_COMPARED = 200
REMARK = re.compile(r".*[:：].*|\S+\s+\S+\s+\S.*|[\W_]{3,}")
"""A colon, three words or more, or a ruled line."""


def note_rows(labels: Sequence[Column], beside: Sequence[Column], settings: Settings) -> list[int]:
    """The first and last rows in which every filled cell is unlike the cases of its column.

    `labels` holds the truth first.
    """
    missing = {word.casefold() for word in missing_words(settings)}
    sheet, size = Sheet(labels, beside, missing), len(labels[0])
    spread = np.linspace(0, size - 1, min(size, ROWS_COMPARED)).astype(int).tolist()
    ends = range(size)[:MOST_NOTES], range(size)[::-1][:MOST_NOTES]
    truths = [sheet.text(labels[0], row) for row in {*spread, *ends[0], *ends[1]}]
    # A truth that several rows have is a class, however odd it looks.
    classes = {truth for truth in truths if truth and truths.count(truth) > 1}
    edges = [
        list(takewhile(lambda row: sheet.text(labels[0], row) not in classes, rows))
        for rows in ends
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
    missing: Collection[str]

    def cell(self, column: Column, row: int) -> str:
        return "[]" if is_nested(column) else tidy(cell_text(column[row : row + 1].tolist()[0]))

    def text(self, column: Column, row: int) -> str:
        """Empty for whatever may mean missing."""
        word = (found := self.cell(column, row)).casefold()
        return "" if word in self.missing or word in LOOKS_MISSING else found

    def is_note(self, row: int, body: Sequence[int], notes: Sequence[int]) -> bool:
        truth, *predicted = (self.text(column, row) for column in self.labels)
        if not truth and self.cell(self.labels[0], row).casefold() not in self.missing:
            return False  # such as N/A, which a doubt asks about
        usual = {self.text(column, other) for column in self.labels for other in body} - {""}
        is_word = any(map(str.isalnum, truth)) and truth.casefold() not in TOTAL_WORDS
        if truth in usual or (is_word and truth in predicted):
            return False  # a rare class, that is predicted too
        # Among many rows of two classes, a case has one of them as its truth or its prediction.
        is_alien = len(usual) == 2 and len(body) >= FEWEST_OF_TWO_CLASSES and bool(predicted)
        is_alien &= all(
            cell and not any(look_alike(cell, c) for c in usual) for cell in (truth, *predicted)
        )
        columns = self.beside if is_alien else (*self.labels, *self.beside)
        filled = [(c, cell) for c in columns if (cell := self.text(c, row))]
        return (is_alien or bool(filled)) and all(
            _is_foreign(cell, {self.text(column, other) for other in body} - {""}, column, notes)
            for column, cell in filled
        )


def _is_foreign(cell: str, others: Collection[str], column: Column, notes: Sequence[int]) -> bool:
    if not others or cell in others:
        return False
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
