"""Macro, micro and weighted averages over the classes."""

from collections.abc import Sequence
from math import fsum

from parity.engine.by_class import Counts, harmonic_mean
from parity.engine.undefined import Number, Undefined, Values
from parity.model.lists import first_few
from parity.model.message import message

NO_CLASS = Undefined(message("It is undefined for every class."))
MOST_CLASSES_NAMED = 5


def average_statistics(counts: Sequence[Counts], classes: Sequence[str]) -> Values:
    pooled = Counts(*map(sum, zip(*counts, strict=True)))
    sizes = [each.positives for each in counts]
    averages: dict[str, Number] = {}
    for name in ("precision", "recall", "f1"):
        values: list[Number] = [getattr(each, name) for each in counts]
        defined = [value for value in values if not isinstance(value, Undefined)]
        averages |= {
            f"macro_{name}": weighted_mean(values, [1] * len(values), classes),
            f"macro_{name}_left_out": fsum(defined) / len(defined) if defined else NO_CLASS,
            f"macro_{name}_as_zero": fsum(defined) / len(values),
            f"micro_{name}": getattr(pooled, name),
            f"weighted_{name}": weighted_mean(values, sizes, classes),
        }
        if len(counts) == 2:
            averages[f"negative_{name}"] = values[1]
    for variant in ("", "_left_out", "_as_zero"):
        averages[f"macro_f1_of_averages{variant}"] = harmonic_mean(
            averages[f"macro_precision{variant}"], averages[f"macro_recall{variant}"]
        )
    return {**averages}


def weighted_mean(
    values: Sequence[Number], weights: Sequence[int], classes: Sequence[str]
) -> Number:
    """Undefined if it is for any class that has weight."""
    terms, lacking = [], []
    for value, weight, label in zip(values, weights, classes, strict=True):
        if not isinstance(value, Undefined):
            terms.append(value * weight)
        elif weight:
            lacking.append(label)
    if lacking:
        named = first_few(lacking, MOST_CLASSES_NAMED)
        return Undefined(message("It averages over an undefined class: {names}.", names=named))
    return fsum(terms) / sum(weights)
