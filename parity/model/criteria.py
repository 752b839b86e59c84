"""An acceptance criterion, and how it fared."""

from collections.abc import Iterable
from math import isfinite
from typing import Literal

from msgspec import Struct, field

from parity.model.readings import Key

Operator = Literal[">=", ">", "<=", "<", "=="]
Standing = Literal["missed", "undefined", "disputed", "unchecked", "met"]
"""'disputed': R disagrees with the value. 'unchecked': it holds, but in Python alone."""
WORST_FIRST: tuple[Standing, ...] = ("missed", "undefined", "disputed", "unchecked", "met")
FEWEST_DIGITS, MOST_DIGITS = 4, 16


class Limit(Struct, frozen=True):
    operator: Operator
    value: float


class Outcome(Struct, frozen=True):
    """Of one check that a criterion covers. The check holds the values."""

    model: str
    class_: str | None = field(name="class")
    group: str | None
    versus: str | None
    at: str | None
    status: Standing


class Criterion(Struct, frozen=True, kw_only=True):
    text: str
    statistic: str
    limits: tuple[Limit, ...]
    status: Standing
    outcomes: tuple[Outcome, ...]

    def key(self, outcome: Outcome) -> Key:
        return Key(
            self.statistic, outcome.model, outcome.class_, outcome.group, outcome.versus, outcome.at
        )

    @property
    def worst_first(self) -> list[Outcome]:
        return sorted(self.outcomes, key=lambda outcome: WORST_FIRST.index(outcome.status))

    def digits_for(self, value: float | None) -> int:
        """Enough that 0.79996 does not print as the limit 0.8 that it misses."""
        if value is None or not isfinite(value):
            return FEWEST_DIGITS
        others = [limit.value for limit in self.limits if abs(limit.value - value) > 1e-14]
        for digits in range(FEWEST_DIGITS, MOST_DIGITS):
            forms = (f".{digits}f", f".{digits}g")
            if all(format(value, form) != format(x, form) for x in others for form in forms):
                return digits
        return MOST_DIGITS


def worst(found: Iterable[Standing]) -> Standing:
    """Nothing at all is not a success."""
    return min(found, key=WORST_FIRST.index, default="undefined")
