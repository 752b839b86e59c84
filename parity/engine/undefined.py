"""Undefined is a value, and it carries its reason."""

from dataclasses import dataclass

from parity.model.message import Message, message
from parity.model.sample import Floats


@dataclass(frozen=True)
class Undefined:
    reason: Message


Number = float | Undefined
Values = dict[str, Number | Floats]
Interval = tuple[float, float] | Undefined

NO_POSITIVES = Undefined(message("No row is truly of this class."))
NO_NEGATIVES = Undefined(message("Every row is truly of this class."))
NEVER_PREDICTED = Undefined(message("This class is never predicted."))
ALWAYS_PREDICTED = Undefined(message("This class is predicted for every row."))


def ratio(numerator: float, denominator: float, otherwise: Undefined) -> Number:
    return numerator / denominator if denominator else otherwise


def bounds(statistic: str, interval: Interval) -> Values:
    lower, upper = (interval, interval) if isinstance(interval, Undefined) else interval
    return {f"{statistic}_lower": lower, f"{statistic}_upper": upper}


def all_of(statistics: str, why: Undefined) -> Values:
    return dict.fromkeys(statistics.split(), why)
