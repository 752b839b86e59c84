"""A column of 0 and 1 for each class becomes one column of labels."""

from collections.abc import Mapping

import numpy as np

from parity.load.column import Column, cell_text, text_array, to_arrow
from parity.load.journal import listed, quoted
from parity.load.several_labels.columns import ZERO_OR_ONE
from parity.load.spelling import missing_words, plain_spelling
from parity.load.table import tidy
from parity.model.errors import InputError
from parity.model.sample import Integers
from parity.model.settings import Settings

MISSING = -1


def labels_of(
    columns: Mapping[str, Column], name: str, rows: Integers, settings: Settings
) -> Column:
    """`columns` are by class. A row with a gap in any of them has no label."""
    classes = list(columns)
    marks = np.array([_marks(columns[each], name, each, rows, settings) for each in classes])
    ones, missing = (marks == 1).sum(axis=0), (marks == MISSING).any(axis=0)
    if (odd := (ones > 1) | ((ones == 0) & ~missing)).any():
        at = odd.argmax()
        marked = [each for each, mark in zip(classes, marks[:, at], strict=True) if mark == 1]
        raise InputError(
            f"Row {rows[at]} has a 1 for {listed(marked) or 'no class'} in {quoted(name)}, where "
            f"one-hot columns need exactly one. Rows like it: {odd.sum():,}. Mend them. If a "
            "row can have several labels or none, give the scores as --score, with a star such as "
            "'p_*' or as an array."
        )
    return text_array(classes).take(to_arrow(marks.argmax(axis=0), missing))


def _marks(column: Column, name: str, label: str, rows: Integers, settings: Settings) -> list[int]:
    values = column.tolist()
    meaning = dict.fromkeys(map(str.casefold, missing_words(settings)), MISSING) | ZERO_OR_ONE
    mark_of = {}
    for value in dict.fromkeys(values):
        text = plain_spelling(tidy(cell_text(value))).casefold()
        if text not in meaning:
            raise InputError(
                f"Row {rows[values.index(value)]} holds {quoted(text)} for {quoted(label)} in "
                f"{quoted(name)}. One-hot columns hold only 0 and 1."
            )
        mark_of[value] = meaning[text]
    return [mark_of[value] for value in values]
