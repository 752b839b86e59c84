"""A column of numbers as exact doubles, with NaN where a value is missing."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parity.load.column import (
    LIST_START,
    Column,
    Mask,
    Rows,
    from_arrow,
    is_nested,
    is_text,
    not_one_value,
    text_array,
    to_arrow,
    to_mask,
    to_numpy,
)
from parity.load.journal import Journal, as_argument, quoted
from parity.load.spelling import OTHER_DIGITS, as_number, ascii_digits, missing_words
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.sample import Floats, Integers
from parity.model.settings import Settings

EXACT_INTEGERS = 2.0**53
ROWS_IN_FIRST_LOOK = 100
GROUPING_SPACES = " \u00a0\u202f\u2009'’"
WRAPPED = r"(?:(?:tensor|array|np\.float\d+)\(\[*|\[+) *([-+.0-9eE]+) *\]*(?:, *[a-z_]+=.*)?\)?"
"""One number as Python prints it inside a list, an array or a tensor."""
PLAIN = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
MARKS = {"point": (".", ","), "comma": (",", ".")}


@dataclass(frozen=True)
class Numbers:
    column: str
    values: Floats
    stored_as: str | None = None
    """The narrower type that the values were widened from."""
    position: int = 0
    """Of the column in the table."""

    @property
    def missing(self) -> Mask:
        return np.isnan(self.values)

    def keep(self, rows: Rows) -> "Numbers":
        return replace(self, values=self.values[rows])


@dataclass(frozen=True)
class NumberReader:
    name: str
    row_numbers: Integers
    settings: Settings
    journal: Journal
    points_may_group: bool = False

    def read(self, column: Column) -> Numbers:
        if is_nested(column):
            column = self._only_values(column)
        values, stored_as = (self._parse(column), None) if is_text(column) else self._widen(column)
        for word in self.settings.missing_value:
            if (code := as_number(word.strip())) is not None:
                values[values == np.array(float(code), stored_as)] = np.nan
        if max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= EXACT_INTEGERS:
            self.refuse_infinite(values)
            self._refuse_merged_integers(column, values)
        if stored_as is not None:
            self.journal.step(
                message(
                    "Column {column} was widened exactly from {kind} to float64.",
                    column=quoted(self.name),
                    kind=stored_as,
                )
            )
        return Numbers(self.name, values, stored_as)

    def where(self, position: int) -> str:
        return f"Column {self.name!r}, row {self.row_numbers[position]}"

    def not_a_number(self, position: int, text: str) -> InputError:
        if re.match(LIST_START, text):
            return InputError(
                f"{self.where(position)}: {quoted(text)} is a list, not one number. If the cells "
                f"hold a probability for each class, give --proba {as_argument(self.name)}."
            )
        return InputError(
            f"{self.where(position)}: {quoted(text)} is not a number. If it means missing, give "
            f"--missing-value {as_argument(text)}. If the column holds labels, give it as --pred."
        )

    def _only_values(self, lists: pa.Array) -> pa.Array:
        """A network with one output gives each score as a list of one."""
        is_list = "list" in str(lists.type).partition("<")[0]
        if not is_list or pc.list_value_length(lists).drop_null().unique().to_pylist() != [1]:
            raise not_one_value(self.name)
        return from_arrow(pc.list_element(lists, 0), self.name)

    def _widen(self, column: Column) -> tuple[Floats, str | None]:
        nulls = None
        if isinstance(column, pa.Array):
            nulls = to_mask(column.is_null()) if column.null_count else None
            if pa.types.is_boolean(column.type):
                column = to_mask(column)
            elif pa.types.is_integer(column.type):
                column = to_numpy(column, str(column.type))
            elif pa.types.is_floating(column.type):
                column = to_numpy(column, f"float{column.type.bit_width}")
            else:
                raise InputError(
                    f"Column {self.name!r} holds values of type {column.type}. Give numbers."
                )
        if column.dtype == bool:
            self._note_booleans()
        # Adding zero copies, so that the caller's array is never shared, and turns -0.0 into 0.0.
        with np.errstate(invalid="ignore"):
            values = np.add(column, 0.0, dtype=np.float64)
        if nulls is not None:
            values[nulls] = np.nan
        return values, column.dtype.name if column.dtype in (np.float16, np.float32) else None

    def _parse(self, texts: pa.Array) -> Floats:
        if (plain := self._parse_plain(texts)) is not None:
            return plain
        texts = pc.utf8_trim_whitespace(texts)
        if _matching(texts[:ROWS_IN_FIRST_LOOK], WRAPPED).any():
            texts = pc.replace_substring_regex(texts, f"^{WRAPPED}$", r"\1")
        if not to_mask(pc.string_is_ascii(texts)).all() and _containing(texts, OTHER_DIGITS).any():
            texts = text_array([ascii_digits(text or "") for text in texts.to_pylist()])
        words = text_array(missing_words(self.settings))
        present = np.flatnonzero(to_mask(texts.is_valid()) & ~to_mask(pc.is_in(texts, words)))
        values = np.full(len(texts), np.nan)
        if len(present):
            texts = texts.take(to_arrow(present))
            plain = self._parse_plain(texts)
            values[present] = self._parse_written(texts, present) + 0.0 if plain is None else plain
        return values

    def _parse_plain(self, texts: pa.Array) -> Floats | None:
        """Numbers as programs write them, or None."""
        if self.settings.decimal == "comma" or self.points_may_group:
            return None
        try:
            texts[:ROWS_IN_FIRST_LOOK].cast(pa.float64())  # Arrow is slow to fail on every row.
            return self._widen(texts.cast(pa.float64()))[0]
        except pa.ArrowInvalid:
            return None

    def _parse_written(self, texts: pa.Array, positions: Integers) -> Floats:
        """Numbers as people and spreadsheets write them."""
        if _matching(texts[:1], "(?i)true|false")[0] and _matching(texts, "(?i)true|false").all():
            self._note_booleans()
            return _matching(texts, "(?i)true").astype(np.float64)
        mark = self._decimal_mark(texts, positions)
        decimal, grouping = MARKS[mark]
        plain = texts
        if _containing(plain, f"[{grouping}{GROUPING_SPACES}]").any():
            plain = pc.replace_substring_regex(plain, f"[{grouping}{GROUPING_SPACES}]", "")
            self.journal.step(
                message(
                    "In column {column}, marks that group digits were removed.",
                    column=quoted(self.name),
                )
            )
        if mark == "comma" and _containing(plain, ",").any():
            plain = pc.replace_substring(plain, decimal, ".")
            self.journal.step(
                message("Column {column} was read with a decimal comma.", column=quoted(self.name))
            )
        if not to_mask(pc.string_is_ascii(plain)).all():
            plain = pc.replace_substring(plain, "−", "-")
        percent = to_mask(pc.ends_with(plain, "%"))
        if percent.any():
            # Moving the exponent rounds once, where dividing by 100 would round twice.
            plain = pc.replace_substring(plain, "%", "e-2")
        values = to_numpy(plain.cast(pa.float64()), np.float64)
        if percent.any():
            self._check_percentages(texts, positions, bare=~percent & (np.abs(values) > 0))
        return values

    def _decimal_mark(self, texts: pa.Array, positions: Integers) -> str:
        stated = self.settings.decimal
        fits = {mark: _matching(texts, _grammar(mark)) for mark in MARKS}
        possible = [mark for mark in MARKS if fits[mark].all() and stated in (None, mark)]
        if len(possible) == 1:
            return possible[0]
        if possible:
            unclear = _containing(texts, "[.,]" if self.points_may_group else ",")
            if not unclear.any():
                return "point"
            at = int(unclear.argmax())
            raise InputError(
                f"{self.where(positions[at])}: in {quoted(texts[at].as_py())}, the mark may start "
                "the decimals or group the thousands. Give --decimal point or --decimal comma."
            )
        neither = ~(fits["point"] | fits["comma"])
        if neither.any():
            at = int(neither.argmax())
            raise self.not_a_number(positions[at], texts[at].as_py())
        mark = stated or max(MARKS, key=lambda mark: int(fits[mark].sum()))
        at = int(fits[mark].argmin())
        raise InputError(
            f"{self.where(positions[at])}: {quoted(texts[at].as_py())} is not written with the "
            f"decimal {mark} that {'--decimal names' if stated else 'other rows have'}. "
            "Keep to one decimal mark."
        )

    def _check_percentages(self, texts: pa.Array, positions: Integers, bare: Mask) -> None:
        if bare.any():
            at = int(bare.argmax())
            raise InputError(
                f"{self.where(positions[at])}: {quoted(texts[at].as_py())} has no percent sign, "
                "but other rows do. Write all of them in one way."
            )
        self.journal.step(
            message(
                "The percentages in column {column} were read as shares: 50% is 0.5.",
                column=quoted(self.name),
            )
        )

    def _note_booleans(self) -> None:
        self.journal.step(
            message(
                "In column {column}, true was read as 1 and false as 0.", column=quoted(self.name)
            )
        )

    def refuse_infinite(self, values: Floats) -> None:
        infinite = np.isinf(values)
        if infinite.any():
            raise InputError(
                f"{self.where(int(infinite.argmax()))}: the value is infinite, and pROC takes only "
                f"finite scores ({infinite.sum():,} in all). Replace each with a finite number "
                "beyond all the others, which keeps the ranking."
            )

    def _refuse_merged_integers(self, column: Column, values: Floats) -> None:
        large = np.abs(values) >= EXACT_INTEGERS
        if is_text(column):
            column = pc.utf8_trim_whitespace(column)
            large &= _matching(column, "-?[1-9][0-9]*")
        positions = np.flatnonzero(large)
        array = to_arrow(column) if isinstance(column, np.ndarray) else column
        if len(array.take(to_arrow(positions)).unique()) > len(np.unique(values[positions])):
            raise InputError(
                f"{self.where(positions[0])}: whole numbers beyond 2^53 that differ would become "
                "equal in R, which holds scores as doubles. Subtract an offset, or give ranks."
            )


def _grammar(mark: str) -> str:
    decimal, grouping = MARKS[mark]
    fraction = f"[{decimal}][0-9]"
    plain = f"([0-9]+({fraction}*)?|{fraction}+)"
    grouped = f"[1-9][0-9]{{0,2}}([{grouping}{GROUPING_SPACES}][0-9]{{3}})+({fraction}*)?"
    percent = "[ \u00a0\u202f]?%"
    return f"[+−-]?({plain}[eE][+−-]?[0-9]+|({plain}|{grouped})({percent})?|(?i:inf|infinity|nan))"


def plain_numbers(column: Column) -> Floats:
    """A quick reading that never fails: NaN for whatever is no plain number."""
    array = to_arrow(column) if isinstance(column, np.ndarray) else column
    try:
        try:
            array[:ROWS_IN_FIRST_LOOK].cast(pa.float64(), safe=False)
            array = array.cast(pa.float64(), safe=False)
        except pa.ArrowInvalid:
            array = pc.replace_substring(pc.utf8_trim_whitespace(array), ",", ".")
            array = array.take(to_arrow(np.arange(len(array)), ~_matching(array, PLAIN)))
            array = array.cast(pa.float64())
    except pa.ArrowException:
        return np.full(len(array), np.nan)
    return np.where(to_mask(pc.is_finite(array)), to_numpy(array, np.float64), np.nan)


def has_decimal_commas(column: Column) -> bool:
    """Judged by the first rows. 1,234 proves nothing."""
    if not is_text(column):
        return False
    first = pc.utf8_trim_whitespace(column[:ROWS_IN_FIRST_LOOK])
    return bool((_matching(first, _grammar("comma")) & ~_matching(first, _grammar("point"))).any())


def _matching(texts: pa.Array, pattern: str) -> Mask:
    return _containing(texts, f"^(?:{pattern})$")


def _containing(texts: pa.Array, pattern: str) -> Mask:
    return to_mask(pc.match_substring_regex(texts, pattern))
