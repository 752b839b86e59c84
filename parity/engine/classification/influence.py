"""Any measure as an Estimate, averages over the classes included."""

import numpy as np

from parity.engine.classification import influence_of_table
from parity.engine.classification.averages import by_class, class_weights, measure
from parity.engine.classification.tallies import Tallies
from parity.engine.inference.estimates import linearised
from parity.engine.registry import INFLUENCES, Influence
from parity.model.estimate import Estimate
from parity.model.task import Average


def estimate(
    name: str, tallies: Tallies, average: Average | None = None, *, by_row: bool = True
) -> Estimate:
    """Raises Undefined where the measure is."""
    value = float(measure(name, tallies, average))
    if influence_of_table.is_of_counts(name):
        influence = influence_of_table.of_counts(name, tallies, average)
    elif average:
        influence = _of_average(name, tallies, average, value)
    else:
        influence = INFLUENCES[name](tallies)
    return linearised(tallies.rows, value, influence, by_row=by_row)


def _of_average(name: str, tallies: Tallies, average: Average, value: float) -> Influence:
    """Of a measure of the classes' curves."""
    rows, values = tallies.rows, by_class(name, tallies)
    weights = class_weights(rows, average, values)
    each, possible = np.zeros(len(rows.truth)), np.zeros((len(values), 2))
    for event in np.flatnonzero(weights):
        own, share = INFLUENCES[name](Tallies(rows, int(event))), weights[event] / weights.sum()
        assert own.possible is not None
        each += share * own.of_rows()
        possible[event] = share * own.possible.min(), share * own.possible.max()
    if average == "weighted":  # a row adds to its class's weight too
        each += np.where(weights > 0, values - value, 0)[rows.truth] / weights.sum()
    return Influence(lambda: each, possible=possible)
