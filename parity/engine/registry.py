"""Decorators that file a measure under its name, and say which tally it takes."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.counts import Counts
from parity.engine.undefined import Numbers
from parity.model.estimate import Limits, Scale
from parity.model.sample import Floats

Tally = TypeVar("Tally")
Measure = Callable[[Tally], Numbers]


class Influence(NamedTuple):
    """A measure's derivative by the weight of each row. Its Estimate is made from this."""

    of_rows: Callable[[], Floats]
    limits: Limits = (0, 1)
    possible: Floats | None = None
    """The derivative for every kind of row that could occur, with one line for each stratum."""
    strata: Callable[[], Numbers] | None = None
    """Each row's line of `possible`. By default, its true class."""
    counts: Floats | None = None
    """The rows of each of those kinds, if every row is of one. Then `of_rows` is seldom needed."""
    counted: bool = False
    scale: Scale = "identity"


MEASURES: dict[str, Measure[Tallies]] = {}
OF_COUNTS: dict[str, Measure[Counts]] = {}
INFLUENCES: dict[str, Callable[[Tallies], Influence]] = {}


def _taking(pick: Callable[[Tallies], Tally]) -> Callable[[Measure[Tally]], Measure[Tally]]:
    def register(function: Measure[Tally]) -> Measure[Tally]:
        MEASURES[function.__name__] = lambda tallies: function(pick(tallies))
        return function

    return register


def of_counts(function: Measure[Counts]) -> Measure[Counts]:
    """A smooth function of one class's four counts. That is all that its interval needs."""
    OF_COUNTS[function.__name__] = function
    return _taking(lambda tallies: tallies.counts)(function)


of_table = _taking(lambda tallies: tallies.rows.table)
of_curve = _taking(lambda tallies: tallies.curve)
of_corners = _taking(lambda tallies: tallies.corners)
of_precision_steps = _taking(lambda tallies: tallies.rows.corners(tallies.event, every_case=True))
of_rows = _taking(lambda tallies: tallies.rows)
of_tallies = _taking(lambda tallies: tallies)

Linearise = Callable[[Tallies], Influence]


def influence_on(*measures: str) -> Callable[[Linearise], Linearise]:
    def register(function: Linearise) -> Linearise:
        INFLUENCES.update(dict.fromkeys(measures, function))
        return function

    return register
