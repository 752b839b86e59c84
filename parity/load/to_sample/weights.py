"""The column of --weight: what kind its weights are, and which cannot be used."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from parity.load.column import Mask
from parity.load.journal import Journal, as_argument, listed, quoted
from parity.load.limits import MOST_REPEATED_ROWS
from parity.load.to_sample.numbers import NumberReader, Numbers
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.sample import Floats, Integers
from parity.model.settings import Settings

SAFE_MAGNITUDE = 1e30
"""Variances multiply several sums of weights, which must neither overflow nor vanish."""


@dataclass(frozen=True)
class WeightReader(NumberReader):
    def not_a_number(self, position: int, text: str) -> InputError:
        return InputError(
            f"{self.where(position)}: the weight {quoted(text)} is not a number. "
            f"Mend it or, if it means missing, give --missing-value {as_argument(text)}."
        )

    def refuse_infinite(self, values: Floats) -> None:
        if (infinite := np.isinf(values)).any():
            raise InputError(
                f"{self.where(int(infinite.argmax()))}: the weight is infinite, as 1 over a "
                "probability of 0 is. Give every row a finite weight."
            )


def rows_with_weight(weight: Numbers | None, row_numbers: Integers, journal: Journal) -> Mask:
    """All but the rows of weight 0, which count for nothing and so need no other value."""
    if weight is None:
        return np.ones(len(row_numbers), bool)
    values = weight.values
    if (negative := values < 0).any():
        raise InputError(
            f"Column {weight.column!r} has a negative weight, {values[negative.argmax()]:g}, in "
            f"row {row_numbers[negative.argmax()]} ({negative.sum():,} in all). Weights are 0 or "
            "more: mend it or, if it is a code for missing, give --missing-value."
        )
    zero: Mask = values == 0
    if zero.any() and not (values > 0).any():
        raise InputError(
            f"Every weight in column {weight.column!r} is 0, so nothing is left to audit. "
            "Check that --weight names the right column."
        )
    if zero.any():
        journal.step(
            message(
                "Rows left out for a weight of 0 in column {column}: {count} (rows {rows}).",
                column=quoted(weight.column),
                count=f"{zero.sum():,}",
                rows=listed(row_numbers[zero]),
            )
        )
    journal.left_out["weightless"] = row_numbers[zero]
    return ~zero


def weight_type(
    weight: Numbers | None,
    usable: Mask,
    row_numbers: Integers,
    settings: Settings,
    journal: Journal,
) -> Literal["sampling", "frequency"] | None:
    if weight is None:
        return None
    weight, row_numbers = weight.keep(usable), row_numbers[usable]
    fractional = weight.values != np.floor(weight.values)
    if settings.weight_type == "frequency":
        if fractional.any():
            raise InputError(
                f"--weight-type frequency, but column {weight.column!r}, row "
                f"{row_numbers[fractional.argmax()]} holds {weight.values[fractional.argmax()]}, "
                "and a row is observed a whole number of times. Give --weight-type sampling."
            )
        return "frequency"
    if settings.weight_type is None:
        if not fractional.any():
            raise InputError(
                f"The weights in column {weight.column!r} are whole numbers, which can mean two "
                "things. Give --weight-type frequency if a weight of 3 is three cases that were "
                "each observed. Give --weight-type sampling if it is one observed case that "
                "stands for three. The estimates are the same, but the intervals are not."
            )
        journal.step(
            message(
                "The weights in column {column} have fractions, so they are sampling weights.",
                column=quoted(weight.column),
            )
        )
    _check_sampling_weights(weight, row_numbers, journal)
    return "sampling"


def repeated_rows(weight: Numbers | None, usable: Mask, journal: Journal) -> Integers:
    """The position of each usable row, as often as its frequency weight says."""
    assert weight is not None
    weight = weight.keep(usable)
    total = np.minimum(weight.values, SAFE_MAGNITUDE).sum()
    if total > MOST_REPEATED_ROWS:
        raise InputError(
            f"The frequency weights in column {weight.column!r} sum to {total:,.0f}, and the limit "
            f"is {MOST_REPEATED_ROWS:,}, since each row is repeated that often. Audit a table of "
            "counts with --matrix. If not each case was observed, give --weight-type sampling."
        )
    journal.step(
        message(
            "Each row was repeated as often as column {column} says: {rows} rows became {total}.",
            column=quoted(weight.column),
            rows=f"{len(weight.values):,}",
            total=f"{total:,.0f}",
        )
    )
    return np.repeat(np.flatnonzero(usable), weight.values.astype(np.intp))


def _check_sampling_weights(weight: Numbers, row_numbers: Integers, journal: Journal) -> None:
    values, heaviest = weight.values, weight.values.argmax()
    if not 1 / SAFE_MAGNITUDE <= values[heaviest] <= SAFE_MAGNITUDE:
        raise InputError(
            f"The largest weight in column {weight.column!r} is {values[heaviest]:g}, in row "
            f"{row_numbers[heaviest]}, too far from 1 to compute with. Divide all by their mean."
        )
    relative = values / values[heaviest]
    share = 1 / relative.sum()
    # A tenth of every estimate, or more of every variance than all the other rows together.
    weighs_much = share >= 0.1 or np.square(relative).sum() < 2
    if weighs_much and len(values) > 2 and np.median(relative) <= 0.1:
        journal.warn(
            message(
                "One weight dominates: row {row} has {share} of the total in column {column}. "
                "The results lean on that row, and their intervals are unsteady.",
                row=int(row_numbers[heaviest]),
                share=f"{share:.1%}",
                column=quoted(weight.column),
            )
        )
