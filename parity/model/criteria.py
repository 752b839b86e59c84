"""An acceptance criterion, and how it fared."""

import re
from collections.abc import Iterable
from math import inf, isfinite
from typing import Literal

from msgspec import Struct, field, structs

from parity.model.check import Check
from parity.model.message import Message, message
from parity.model.place import At, Key

Operator = Literal[">=", ">", "<=", "<", "=="]
Standing = Literal["missed", "undefined", "disputed", "unchecked", "met"]
"""'disputed': R disagrees with the value. 'unchecked': it holds, but in Python alone."""
WORST_FIRST: tuple[Standing, ...] = ("missed", "undefined", "disputed", "unchecked", "met")
FEWEST_DIGITS, MOST_DIGITS = 4, 16


class Limit(Struct, frozen=True):
    operator: Operator
    value: float

    def admits(self, value: float) -> bool:
        if value == self.value:
            return "=" in self.operator
        return self.operator[0] == (">" if value > self.value else "<")


class Conversion(Struct, frozen=True, omit_defaults=True):
    """From a check's value x to the one that a criterion means: offset + scale × x, or 1 / x."""

    offset: float = 0.0
    scale: float = 1.0
    inverted: bool = False

    def __call__(self, value: float) -> float:
        if self.inverted:
            return 1 / value if value else inf
        return self.offset + self.scale * value


AS_IT_IS = Conversion()


class Judgement(Struct, frozen=True, omit_defaults=True):
    """Of one check that a criterion covers. The check holds the values."""

    model: str
    class_: str | None = field(name="class")
    group: str | None
    versus: str | None
    at: str | None
    status: Standing
    statistic: str | None = None
    """The check's, if not the criterion's: with the sign turned, a lower bound is the upper."""
    turned: bool = False
    """Whether the criterion names the two sides of a comparison in the other order."""
    conversion: Conversion = AS_IT_IS
    within_group: bool = False
    """Whether two models are compared on the rows of `group`, which is then no side."""


class Criterion(Struct, frozen=True, kw_only=True, omit_defaults=True):
    text: str
    statistic: str
    limits: tuple[Limit, ...]
    status: Standing
    outcomes: tuple[Judgement, ...]
    label: Message | None = None
    """Of a measure that has no check of its own, such as 1 − specificity."""
    change: bool = False
    """Whether the limits are on the change since the earlier audit."""
    absolute: bool = False

    def key(self, outcome: Judgement) -> Key:
        return Key(
            outcome.statistic or self.statistic,
            *(outcome.model, outcome.class_, outcome.group, outcome.versus, At.read(outcome.at)),
        )

    def value(self, outcome: Judgement, of_check: float | None) -> float | None:
        """What is held against the limits."""
        if of_check is None:
            return None
        return abs(outcome.conversion(of_check)) if self.absolute else outcome.conversion(of_check)

    def as_judged(self, outcome: Judgement, check: Check) -> Check:
        """The check with the criterion's statistic, order of sides and values, for printing."""
        if outcome.turned:
            first = "group" if check.group and not outcome.within_group else "model"
            check = structs.replace(check, **{first: check.versus, "versus": getattr(check, first)})
        python, r = (self.value(outcome, each) for each in (check.python, check.r))
        return structs.replace(check, statistic=self.statistic_of(outcome), python=python, r=r)

    def statistic_of(self, outcome: Judgement) -> str:
        """Its own; but a bound that misses too often may have a firmer one judged beside it."""
        is_firmer = outcome.statistic and outcome.statistic == firmer(outcome.statistic)
        return firmer(self.statistic) if is_firmer else self.statistic

    @property
    def worst_first(self) -> list[Judgement]:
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


def firmer(statistic: str) -> str:
    """For a bootstrap's bound, the default one. For a new site's, the cautious one."""
    return re.sub("(?<=_new_site)(?!_cautious)", "_cautious", statistic.replace("_boot_", "_"))


def firmer_name(statistic: str) -> Message:
    """What the interval that `firmer` gives is called."""
    return message("cautious interval") if "_new_site" in statistic else message("default interval")


def worst(found: Iterable[Standing]) -> Standing:
    """Nothing at all is not a success."""
    return min(found, key=WORST_FIRST.index, default="undefined")
