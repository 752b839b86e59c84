"""A value with what is known of its uncertainty. Intervals, tests and pooling start from it."""

from dataclasses import dataclass
from math import inf
from typing import Literal

from parity.model.sample import Flags, Floats

Scale = Literal["identity", "log", "logit"]
Limits = tuple[float, float]
UNBOUNDED = (-inf, inf)


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    variance: float
    """Of the value itself, whatever the scale."""
    degrees_of_freedom: float = inf
    scale: Scale = "identity"
    """The scale on which the estimate is nearest to normal."""
    limits: Limits = UNBOUNDED
    """The values that the measure can take."""
    influence: Floats | None = None
    """How far each cluster of the sample moves the value. Without clusters, each row is one."""
    clusters: Flags | None = None
    """Which of those clusters hold the rows that it was made from."""
    times: Floats | None = None
    """If set, `influence` has one entry for each kind of row, and so many rows are of that kind."""
    one_more: Limits = (0.0, 0.0)
    """How far down and up one more row could move the value, if it were of the worst kind."""
    counted: bool = False
    """Whether it is made of counts, so that one row's label moves it by a whole step."""
