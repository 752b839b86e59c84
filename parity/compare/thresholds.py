"""How many digits of a threshold that was chosen on the data matter."""

from collections.abc import Iterable
from math import isfinite

import numpy as np
from msgspec import structs

from parity.model.check import Check
from parity.model.sample import Floats, Sample

THRESHOLDS = ("threshold", "youden_threshold", "closest_topleft_threshold")
FEWEST_DIGITS, MOST_DIGITS = 3, 17


def with_digits(checks: Iterable[Check], sample: Sample) -> tuple[Check, ...]:
    models = {model.name: model for model in sample.models}

    def marked(check: Check) -> Check:
        model, cut = models[check.model], check.python
        given = check.family == "counts" and not isinstance(model.threshold, str)
        if cut is None or not isfinite(cut) or given:
            return check
        scores = model.score
        if model.proba is not None and not sample.binary and check.class_ is not None:
            scores = model.proba[:, sample.classes.index(check.class_)]
        return check if scores is None else structs.replace(check, digits=_digits(cut, scores))

    return tuple(marked(check) if check.statistic in THRESHOLDS else check for check in checks)


def _digits(cut: float, scores: Floats) -> int:
    """The fewest that leave it between the same two scores, so that it gives the same table."""
    reach = abs(cut) / 100  # rounding to the fewest digits moves it less
    scores = scores.compress((scores >= cut - reach) & (scores <= cut + reach))
    below = scores.max(where=scores <= cut, initial=-np.inf)
    above = scores.min(where=scores >= cut, initial=np.inf)
    for digits in range(FEWEST_DIGITS, MOST_DIGITS):
        if below < (short := float(f"{cut:.{digits}g}")) < above or short == cut:
            return digits
    return MOST_DIGITS
