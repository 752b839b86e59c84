"""Averages over the classes, for any measure."""

from functools import partial

import numpy as np

from parity.engine.classification.by_class import harmonic_mean
from parity.engine.classification.registry import MEASURES
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.rows import POOLED
from parity.engine.undefined import Numbers, Undefined, ratio
from parity.model.lists import first_few
from parity.model.message import message
from parity.model.task import Average

NO_CLASS = message("It is undefined for every class.")
MOST_CLASSES_NAMED = 5


def measure(name: str, tallies: Tallies, average: Average | None = None) -> Numbers:
    rows = tallies.rows
    if average is None:
        return MEASURES[name](tallies)
    if average in ("micro", "negative"):
        return MEASURES[name](Tallies(rows, POOLED if average == "micro" else 1))
    values = rows.once(("by class", name), lambda: _by_class(name, tallies))
    defined = ~np.isnan(values)
    if average == "left_out":
        return ratio(np.nansum(values, axis=-1), defined.sum(axis=-1), NO_CLASS)
    if average == "as_zero":
        return np.nansum(values, axis=-1) / values.shape[-1]
    weights = rows.table.sum(axis=-1) if average == "weighted" else np.ones_like(values)
    if values.ndim == 1 and len(lacking := np.flatnonzero(~defined & (weights > 0))):
        named = first_few([rows.sample.classes[each] for each in lacking], MOST_CLASSES_NAMED)
        raise Undefined(message("It averages over an undefined class: {names}.", names=named))
    return np.where(weights > 0, values * weights, 0).sum(axis=-1) / weights.sum(axis=-1)


def _by_class(name: str, tallies: Tallies) -> Numbers:
    values = []
    for event in range(len(tallies.rows.sample.classes)):
        try:
            values.append(MEASURES[name](Tallies(tallies.rows, event)))
        except Undefined:
            values.append(np.nan)
    return np.stack(values, axis=-1)


def _f1_of_averages(average: Average, tallies: Tallies) -> Numbers:
    recall = measure("recall", tallies, average)
    return harmonic_mean(measure("precision", tallies, average), recall)


MEASURES["macro_f1_of_averages"] = partial(_f1_of_averages, "macro")
MEASURES["macro_f1_of_averages_left_out"] = partial(_f1_of_averages, "left_out")
MEASURES["macro_f1_of_averages_as_zero"] = partial(_f1_of_averages, "as_zero")
