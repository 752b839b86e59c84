"""A column of labels, as its distinct texts and a code for each row."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from parity.load.column import (
    Column,
    Mask,
    Rows,
    cell_text,
    is_nested,
    not_one_value,
    to_arrow,
    to_mask,
    to_numpy,
)
from parity.load.journal import Journal, listed, quoted
from parity.load.spelling import label_key, missing_words
from parity.load.table import tidy
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.sample import Codes, Integers
from parity.model.settings import Settings

MISSING = -1
MOST_SPELLINGS = 20_000
"""Far above every limit on labels, which are checked once the spellings are unified."""
ROWS_IN_FIRST_LOOK = 50_000


class TooManyLabelsError(Exception):
    """Holds the first few of them."""


@dataclass(frozen=True)
class Labels:
    column: str
    texts: tuple[str, ...]
    """Sorted, and each in at least one row."""
    codes: NDArray[np.int16]
    missing_words: tuple[str, ...] = ()
    """The words for a missing value that the column holds."""
    order: tuple[str, ...] = ()
    """The levels of an ordered categorical."""
    unknown: str | None = None
    """The text that was put in its gaps."""

    @property
    def missing(self) -> Mask:
        return self.codes < 0

    def keep(self, rows: Rows) -> "Labels":
        codes = self.codes[rows]
        present = np.bincount(codes + 1, minlength=len(self.texts) + 1)[1:]
        kept = [text for text, count in zip(self.texts, present, strict=True) if count]
        return replace(self, codes=codes)._recoded(kept)

    def filled(self, text: str) -> "Labels":
        """With this in every gap."""
        return replace(
            self._recoded(sorted({*self.texts, text}), text), missing_words=(), unknown=text
        )

    def encode(
        self, label_of: Mapping[str, str], order: Sequence[str], other: int = MISSING
    ) -> Codes:
        """`other` is the code of whatever is not in `order`."""
        position = {label: at for at, label in enumerate(order)}
        codes = [position.get(label_of.get(text, ""), other) for text in self.texts]
        return np.array([*codes, other], np.int32).take(self.codes)

    def _recoded(self, texts: Sequence[str], gap: str | None = None) -> "Labels":
        position: dict[str | None, int] = {text: at for at, text in enumerate(texts)}
        lookup = np.array([position.get(text, MISSING) for text in (*self.texts, gap)], np.int16)
        return replace(self, texts=tuple(texts), codes=lookup.take(self.codes))

    def rows_of(self, texts: Collection[str]) -> Mask:
        return np.array([*(text in texts for text in self.texts), False]).take(self.codes)


def read_labels(
    column: Column,
    name: str,
    row_numbers: Integers,
    settings: Settings,
    journal: Journal,
    value_labels: Mapping[object, str] | None = None,
    never_missing: Collection[str] = (),
) -> Labels:
    if is_nested(column):
        raise not_one_value(name)
    if len(column) > ROWS_IN_FIRST_LOOK:
        _distinct(column[:ROWS_IN_FIRST_LOOK])  # Refuses an id column before hashing all of it.
    values, codes = _distinct(column)
    spelled = [cell_text((value_labels or {}).get(value, value)) for value in values]
    texts = [tidy(text) for text in spelled]
    for code, text in enumerate(texts):
        if "\0" in text:
            raise InputError(
                f"Column {name!r}, row {row_numbers[np.argmax(codes == code)]}: the label "
                f"{quoted(text)} holds a NUL character, where R would cut it short. Remove it."
            )
    if untidy := [raw for raw, text in zip(spelled, texts, strict=True) if text and raw != text]:
        journal.step(
            message(
                "In column {column}, spaces were trimmed or Unicode was normalised in {labels}.",
                column=quoted(name),
                labels=listed(untidy),
            )
        )

    missing_keys = {label_key(word, settings) for word in missing_words(settings)}
    missing_keys -= {label_key(tidy(word), settings) for word in never_missing}
    absent = {text for text in texts if label_key(text, settings) in missing_keys}
    kept = sorted(set(texts) - absent)
    position = {text: at for at, text in enumerate(kept)}
    lookup = np.array([position.get(text, MISSING) for text in texts], np.int16)
    labels = Labels(name, tuple(kept), lookup.take(codes), tuple(sorted(absent - {""})))
    journal.fingerprint((name, labels.texts), labels.codes)
    return labels


def row_texts(column: Column, name: str) -> NDArray[np.object_]:
    """Each cell as a text file would hold it, with nothing cleaned."""
    if is_nested(column):
        raise not_one_value(name)
    return np.array([cell_text(value) for value in column.tolist()], object)


def _distinct(column: Column) -> tuple[list[Any], NDArray[Any]]:
    """The values that occur, and each row's position among them. A gap holds None."""
    if isinstance(column, np.ndarray):
        if column.dtype.kind in "biu" and (counted := _distinct_small_integers(column)):
            return counted
        column = to_arrow(column)
    if pa.types.is_float16(column.type):
        column = column.cast(pa.float32())
    try:
        encoded = column.dictionary_encode()
    except pa.ArrowNotImplementedError:
        raise InputError(f"Values of type {column.type} cannot be labels. Give text.") from None
    if len(encoded.dictionary) > MOST_SPELLINGS:
        raise TooManyLabelsError([cell_text(value) for value in encoded.dictionary[:9].to_pylist()])
    values = encoded.dictionary.to_pylist()
    if pa.types.is_float32(column.type):
        values = [float(str(np.float32(value))) for value in values]
    codes = to_numpy(encoded.indices, np.int32)
    if encoded.null_count:
        return [*values, None], np.where(to_mask(encoded.is_null()), len(values), codes)
    return values, codes


def _distinct_small_integers(column: NDArray[Any]) -> tuple[list[Any], NDArray[Any]] | None:
    """Counting is several times faster than hashing."""
    low, high = int(column.min()), int(column.max())
    if high - low >= MOST_SPELLINGS or high > np.iinfo(np.intp).max:
        return None
    codes = column.astype(np.intp, copy=False)
    if low:
        codes = codes - low
    counts = np.bincount(codes) if high - low > 1 else np.ones(high - low + 1)
    kind = bool if column.dtype == bool else int
    return [kind(low + at) if count else None for at, count in enumerate(counts)], codes
