"""Which row of the second table has the id of each row of the first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parity.load.column import Column, is_nested, not_one_value, to_arrow, to_numpy
from parity.load.journal import Journal, listed
from parity.load.table import Table, find_column
from parity.load.to_sample.clusters import distinct_texts, read_ids
from parity.model.errors import InputError
from parity.model.sample import Integers
from parity.model.settings import Settings

LARGEST_EXACT_FLOAT = 2**53


@dataclass(frozen=True)
class Side:
    name: str
    table: Table
    positions: Sequence[int]
    """Of the columns that make up the id."""
    ids: Sequence[pa.Array]
    row_numbers: Integers

    @classmethod
    def read(cls, table: Table, columns: Sequence[str], journal: Journal) -> "Side":
        positions = [
            find_column(table.names, c, f"--on, in {journal.name}", journal) for c in columns
        ]
        cells = table.fetch(sorted(set(positions)) or [0])
        if not len(cells.row_numbers):
            raise InputError(f"{journal.name} has column names but no rows.")
        ids = [_as_text(cells.columns[at], table.names[at]) for at in positions]
        return cls(journal.name, table, positions, ids, cells.row_numbers)

    def examples(self, rows: Integers) -> str:
        """For errors alone: a report names no id."""
        ids = [", ".join(each[row].as_py() or "" for each in self.ids) for row in rows[:4].tolist()]
        return f"{listed(ids, 3)} (row{'s' * (len(rows) > 1)} {listed(self.row_numbers[rows], 3)})"


def _as_text(column: Column, name: str) -> pa.Array:
    if is_nested(column):
        raise not_one_value(name)
    array = to_arrow(column) if isinstance(column, np.ndarray) else column
    if pa.types.is_floating(array.type):
        # Spreadsheets, and frames with a gap, hold whole numbers as floats.
        values = array.cast(pa.float64()).to_numpy(zero_copy_only=False)
        missing = np.isnan(values)
        if (np.abs(values[~missing]) >= LARGEST_EXACT_FLOAT).any():
            raise InputError(
                f"The ids in column {name!r} are stored as numbers too long to keep every digit. "
                "Save them as text."
            )
        if (values[~missing] % 1 == 0).all():
            array = to_arrow(np.where(missing, 0, values).astype(np.int64), missing)
    texts, codes = distinct_texts(array)
    texts = pc.replace_substring_regex(texts, r"^(-?[0-9]+),0$", r"\1")  # 7.0 with a decimal comma
    return texts.take(to_arrow(codes, codes < 0))


def partners(first: Side, second: Side, settings: Settings) -> Integers:
    """For each row of the first, the position of its row in the second, or -1."""
    codes = _codes(first, second, settings)
    own, other = codes[: len(first.row_numbers)], codes[len(first.row_numbers) :]
    if len(repeats := _repeats(other)):
        raise InputError(
            f"An id stands more than once in {second.name}: {second.examples(repeats)}. Remove the "
            "repeats, or add the column that tells them apart with a further --on. For several "
            "rows of one case, give that file as the data, with --cluster."
        )
    if not (settings.cluster or settings.where) and len(repeats := _repeats(own)):
        raise InputError(
            f"An id stands more than once in {first.name}: {first.examples(repeats)}. Remove the "
            "repeats, or add the column that tells them apart with a further --on. If they are "
            "readings of one case, name its id with --cluster too."
        )
    position = np.full(codes.max() + 2, -1)
    position[other] = np.arange(len(other))
    position[-1] = -1  # a missing id matches nothing, not even another
    return position[own]


def _codes(first: Side, second: Side, settings: Settings) -> Integers:
    """Equal for equal ids, and -1 where a part of the id is missing."""
    exact = replace(settings, label_case=settings.label_case or "keep")
    codes = np.zeros(len(first.row_numbers) + len(second.row_numbers), np.int64)
    missing = np.zeros(len(codes), bool)
    for both in zip(first.ids, second.ids, strict=True):
        part = read_ids(pa.concat_arrays(both), "", exact, Journal("")).codes
        missing |= part < 0
        codes = _renumbered(codes * (int(part.max()) + 2) + part)
    return np.where(missing, -1, codes)


def _renumbered(codes: Integers) -> Integers:
    return to_numpy(to_arrow(codes).dictionary_encode().indices, np.int32).astype(np.int64)


def _repeats(codes: Integers) -> Integers:
    """The rows whose id another row has too, those of one id together."""
    rows = np.flatnonzero((np.bincount(codes + 1)[codes + 1] > 1) & (codes >= 0))
    return rows[np.argsort(codes[rows], kind="stable")]
