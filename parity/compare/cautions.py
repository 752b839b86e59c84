"""The warnings of page 1: whatever changes how the numbers must be read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from parity.catalogue import STATISTICS
from parity.model.check import Check
from parity.model.lists import first_few, how_many_fit
from parity.model.message import Message, message
from parity.model.place import Key
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.model.shape import MOST_CLASSES_IN_PAIRS, Shape

FEW_ROWS = 30
MOST_NAMED = 6
LONGEST_LIST = 110


def cautions(sample: Sample, settings: Settings, checks: Sequence[Check]) -> Iterator[Message]:
    values = {check.key: check.python for check in checks if check.python is not None}

    def where(statistic: str, below: float) -> list[Key]:
        return [
            key
            for key, value in values.items()
            if key.statistic == statistic and key.at is None and value < below
        ]

    if settings.agreement:
        yield message(
            "The truth here is a comparator, not a reference standard. The figures show how often "
            "the two agree, not which is right, and no predictive values are given."
        )
    first = sample.models[0].name
    if few := _small_classes(sample):
        yield message(
            "Few rows of a class: {names}. With under {few}, intervals are wide and approximate.",
            names=_listed(few),
            few=FEW_ROWS,
        )
    if short := where("events", FEW_ROWS) + where("at_risk", FEW_ROWS):
        yield message(
            "Under {few} events by the horizon, or rows followed beyond it: {names}. Intervals are "
            "wide and approximate.",
            few=FEW_ROWS,
            names=_places(short),
        )
    # One small fold of many falls below by chance, and has the direction of all the others.
    folds = set(sample.folds.names if sample.folds else ())
    folds -= {name for grouping in sample.groupings for name in grouping.names}
    if reversed_ := [key for key in where("auc", 0.5) if key.group not in folds]:
        yield message(
            "AUC is below 0.5 ({names}). The positive class and the direction are never changed "
            "to improve a result.",
            names=_places(reversed_),
        )
    if settings.bootstrap and (flat := _without_width(checks)):
        yield message(
            "Some bootstrap intervals have zero width ({names}), since every resample gives the "
            "same value. That is no sign of certainty.",
            names=_places(flat),
        )
    if below := where("partial_auc_corrected", 0.5 - 1e-12):
        yield message(
            "The curve lies below the diagonal in the range of the partial AUC ({names}), where "
            "McClish's correction has no meaning.",
            names=_places(below),
        )
    subgroups = {name for grouping in sample.groupings for name in grouping.names}
    few_rows = (key for key in where("rows", FEW_ROWS) if key.model == first)
    if small := [key.group for key in few_rows if key.group and key.group in subgroups]:
        yield message("Subgroups of under {few} rows: {names}.", few=FEW_ROWS, names=_listed(small))
    yield from _left_out(sample, checks)


def _small_classes(sample: Sample) -> list[str]:
    """Of several labels, the positives of each. With follow-up times, events are counted apart."""
    if sample.target.times is not None:
        return []
    if sample.target.label is not None:
        sizes = {each.label: np.count_nonzero(each.truth == 0) for each in sample.targets}
    else:
        rows = np.bincount(sample.truth, minlength=len(sample.classes))
        counts = rows if sample.counts is None else sample.counts.sum(axis=1)
        sizes = dict(zip(sample.classes, counts, strict=True))
    return [f"{label} ({size:.0f})" for label, size in sizes.items() if size < FEW_ROWS]


def _without_width(checks: Sequence[Check]) -> list[Key]:
    ends = defaultdict(list)
    for check in checks:
        row = STATISTICS[check.family, check.statistic]
        if row.resampled and check.python is not None:
            ends[check.key._replace(statistic=row.estimate or "")].append(check.python)
    return [key for key, (lower, *upper) in ends.items() if [lower] == upper]


def _left_out(sample: Sample, checks: Sequence[Check]) -> Iterator[Message]:
    shape = Shape.of(sample)
    if shape.layout.labels:
        return
    if not all(map(shape.has_curves, shape.layout.models)):
        yield message(
            "At this size the AUC from labels is left out. It equals the balanced accuracy."
        )
    if not shape.has_class_pairs and any(model.has_scores for model in sample.models):
        yield message(
            "The Hand–Till AUC is left out above {most} classes.", most=MOST_CLASSES_IN_PAIRS
        )
    overall = (c for c in checks if c.family == "averages" and c.key == Key("macro_f1", c.model))
    if gaps := [check.model for check in overall if check.python is None]:
        yield message(
            "Macro F1 is undefined because it is for some class ({names}). The section on averages "
            "also gives it with that class left out, and counted as 0.",
            names=_listed(gaps),
        )


def _places(keys: Sequence[Key]) -> str:
    parts = [(key.model, key.class_, key.group) for key in keys]
    return _listed([" / ".join(filter(None, each)) for each in dict.fromkeys(parts)])


def _listed(names: Sequence[str]) -> str:
    return first_few(names, how_many_fit(map(len, names[:MOST_NAMED]), LONGEST_LIST))
