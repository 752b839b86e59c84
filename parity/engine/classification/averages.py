"""Averages over the classes, for any measure."""

from functools import partial

import numpy as np

from parity.engine.classification.by_class import harmonic_mean
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.rows import POOLED, Rows
from parity.engine.registry import MEASURES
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
    values = by_class(name, tallies)
    weights, defined = class_weights(rows, average, values), ~np.isnan(values)
    if average == "as_zero":
        values = np.where(defined, values, 0)
    elif values.ndim == 1 and len(lacking := np.flatnonzero(~defined & (weights > 0))):
        named = first_few([rows.sample.classes[each] for each in lacking], MOST_CLASSES_NAMED)
        raise Undefined(message("It averages over an undefined class: {names}.", names=named))
    return ratio(np.where(weights > 0, values * weights, 0).sum(-1), weights.sum(-1), NO_CLASS)


def class_weights(rows: Rows, average: Average, values: Numbers) -> Numbers:
    if average == "weighted":
        return rows.table.sum(axis=-1) * rows.averaged
    return rows.averaged * (~np.isnan(values) if average == "left_out" else np.ones_like(values))


def by_class(name: str, tallies: Tallies) -> Numbers:
    """NaN for a class that lacks the measure."""

    def of_class(event: int) -> Numbers:
        try:
            return MEASURES[name](Tallies(tallies.rows, event))
        except Undefined:
            return np.nan

    events = range(len(tallies.rows.sample.classes))
    return tallies.rows.once(("by class", name), lambda: np.stack([*map(of_class, events)], -1))


def _f1_of_averages(average: Average, tallies: Tallies) -> Numbers:
    recall = measure("recall", tallies, average)
    return harmonic_mean(measure("precision", tallies, average), recall)


MEASURES["macro_f1_of_averages"] = partial(_f1_of_averages, "macro")
MEASURES["macro_f1_of_averages_left_out"] = partial(_f1_of_averages, "left_out")
MEASURES["macro_f1_of_averages_as_zero"] = partial(_f1_of_averages, "as_zero")
