"""Decorators that file a function under its name, and say which tally it takes."""

from collections.abc import Callable
from typing import TypeVar

from parity.engine.classification.tallies import Tallies
from parity.engine.undefined import Numbers

Tally = TypeVar("Tally")
Measure = Callable[[Tally], Numbers]

MEASURES: dict[str, Measure[Tallies]] = {}


def _taking(pick: Callable[[Tallies], Tally]) -> Callable[[Measure[Tally]], Measure[Tally]]:
    def register(function: Measure[Tally]) -> Measure[Tally]:
        MEASURES[function.__name__] = lambda tallies: function(pick(tallies))
        return function

    return register


of_table = _taking(lambda tallies: tallies.rows.table)
of_counts = _taking(lambda tallies: tallies.counts)
of_curve = _taking(lambda tallies: tallies.curve)
of_outline = _taking(lambda tallies: tallies.outline)
of_rungs = _taking(lambda tallies: tallies.rows.outline(tallies.event, every_case=True))
of_rows = _taking(lambda tallies: tallies.rows)
of_tallies = _taking(lambda tallies: tallies)
