"""The column of --cluster. It may hold millions of ids, so none of them passes through Python."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parity.load.column import (
    Column,
    Mask,
    Rows,
    from_arrow,
    is_nested,
    not_one_value,
    text_array,
    to_arrow,
    to_mask,
    to_numpy,
)
from parity.load.journal import Journal, listed, quoted
from parity.load.spelling import LOOKS_MISSING, missing_words
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.sample import Codes
from parity.model.settings import Settings

FEW_CLUSTERS = 30
NO_ID = LOOKS_MISSING | {"-", "unknown", "none"}


@dataclass(frozen=True)
class Ids:
    column: str
    codes: Codes
    """-1 where the id is missing."""

    @property
    def missing(self) -> Mask:
        return self.codes < 0

    def keep(self, rows: Rows) -> "Ids":
        return replace(self, codes=self.codes[rows])


def read_ids(column: Column, name: str, settings: Settings, journal: Journal) -> Ids:
    if is_nested(column):
        raise not_one_value(name)
    try:
        spelled, codes = distinct_texts(column)
    except pa.ArrowNotImplementedError:
        raise InputError(f"Column {name!r} holds a type that cannot be ids. Give text.") from None
    texts = tidy_ids(spelled)
    absent = to_mask(pc.is_in(texts, tidy_ids(text_array(missing_words(settings)))))
    lowered = pc.utf8_lower(texts)
    if settings.label_case == "fold":
        texts = lowered
    elif settings.label_case is None and not lowered.equals(texts):
        _refuse_two_cases(texts.filter(to_arrow(~absent)).unique(), name)
    # Rows whose ids are all 'unknown' are no cluster.
    if not settings.missing_value:
        absent = absent | to_mask(pc.is_in(lowered, text_array(sorted(NO_ID))))
    merged = np.arange(len(texts)) if texts.equals(spelled) else distinct_texts(texts)[1]
    lookup = np.append(np.where(absent, -1, merged), -1).astype(np.int32)
    ids = Ids(name, lookup[codes])
    journal.fingerprint(name, ids.codes)
    return ids


def distinct_texts(column: Column) -> tuple[pa.Array, Codes]:
    """The values in the order of their first rows, and each row's among them, or -1 for null."""
    array = to_arrow(column) if isinstance(column, np.ndarray) else column
    if pa.types.is_floating(array.type):
        array = array.cast(pa.float64())
        array = to_arrow(to_numpy(array, np.float64), ~to_mask(pc.is_finite(array)))
    encoded = array.dictionary_encode()
    codes = to_numpy(encoded.indices, np.int32)
    if encoded.null_count:
        codes = np.where(to_mask(encoded.is_null()), -1, codes)
    return from_arrow(encoded.dictionary.cast(pa.large_string()), ""), codes


def number_clusters(ids: Ids, journal: Journal) -> tuple[Codes, int]:
    """Each row's cluster, numbered in the order of their first rows, and how many there are."""
    encoded = to_arrow(ids.codes).dictionary_encode()
    count = len(encoded.dictionary)
    if count < 2:
        raise InputError(
            f"--cluster {ids.column!r} has one value in every row, and no interval can come of a "
            "single cluster. Name the column that tells the patients or customers apart."
        )
    if count < FEW_CLUSTERS:
        journal.warn(
            message(
                "Column {column} has only {count} clusters: intervals and tests are approximate.",
                column=quoted(ids.column),
                count=count,
            )
        )
    return to_numpy(encoded.indices, np.int32).copy(), count


def tidy_ids(texts: pa.Array) -> pa.Array:
    """As labels are tidied: 7, ' 7' and 7.0 are one id, and 007 is another."""
    if not to_mask(pc.string_is_ascii(texts)).all():
        invisible = "[\ufeff\u200b\u200e\u200f\u2060]"
        texts = pc.utf8_normalize(pc.replace_substring_regex(texts, invisible, ""), "NFC")
    texts = pc.utf8_trim_whitespace(texts)
    if to_mask(pc.ends_with(texts, "0")).any() and to_mask(pc.match_substring(texts, ".")).any():
        texts = pc.replace_substring_regex(texts, r"^(-?[0-9]+)\.0+$", r"\1")
    return texts


def _refuse_two_cases(texts: pa.Array, name: str) -> None:
    lowered, codes = distinct_texts(pc.utf8_lower(texts))
    if len(lowered) < len(texts):
        alike = texts.filter(to_arrow(codes == np.bincount(codes).argmax())).to_pylist()
        raise InputError(
            f"Column {name!r} has ids that differ only in letter case: {listed(alike)}. "
            "Give --label-case fold if they are one cluster, or --label-case keep if they are not."
        )
