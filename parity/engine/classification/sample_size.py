"""Power, and the rows that a further study needs if the observed values are the true ones."""

from collections.abc import Callable
from math import ceil, exp, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from parity.engine.classification.tallies import Tallies
from parity.engine.inference.auc import auc_estimate, paired_variance
from parity.engine.inference.binomial import normal_quantile
from parity.engine.inference.shares import flags_of, share_of
from parity.engine.registry import of_tallies
from parity.engine.study import Answer, Study, modifier
from parity.engine.undefined import NO_ROWS, Numbers, Undefined, only_if
from parity.model.message import Message, message
from parity.model.task import Work

NO_POWER = message("The formula needs an AUC above 0.5 and below 1.")
NO_SPREAD = message("These rows show no variance to plan with.")
NO_GAP = message("The observed difference is so small that no feasible study would show it.")
BEYOND_MARGIN = message("The observed difference does not lie clearly inside the margin.")
LEAST_DISTANCE = 1e-4
"""A smaller one needs many millions of rows, and their last digit would be rounding."""
SLACK = 1e-6
"""So that the last bit cannot turn exactly 100 rows into 101."""


class _Power(NamedTuple):
    """Obuchowski, Lieber and Wians (2004), equations 2 and 3, with their rounded constants."""

    gain: float
    spread: float
    null_margin: float

    @classmethod
    def of(cls, tallies: Tallies) -> "_Power":
        curve = tallies.curve
        only_if(0.5 < curve.auc < 1, NO_POWER)
        odds, a_squared = curve.negatives / curve.positives, float(1.414 * ndtri(curve.auc)) ** 2
        variance = 0.0099 * exp(-a_squared / 2) * (5 * a_squared + 8 + (a_squared + 8) / odds)
        margin = ndtri((1 + tallies.settings.level) / 2) * sqrt(0.0792 * (1 + 1 / odds))
        return cls(curve.auc - 0.5, sqrt(variance), margin)


@of_tallies
def power(tallies: Tallies) -> Numbers:
    gain, spread, null_margin = _Power.of(tallies)
    return ndtr((sqrt(tallies.curve.positives) * gain - null_margin) / spread)


@of_tallies
def power_cases(tallies: Tallies) -> Numbers:
    gain, spread, null_margin = _Power.of(tallies)
    return ((null_margin + ndtri(tallies.settings.power) * spread) / gain) ** 2


@of_tallies
def power_controls(tallies: Tallies) -> Numbers:
    return power_cases(tallies) * (tallies.curve.negatives / tallies.curve.positives)


def _round_up(rows: float) -> int:
    return max(1, ceil(rows - SLACK))


@modifier
def rows_for_width(study: Study, work: Work) -> Answer:
    tallies, z, width = (
        study.tallies(work),
        normal_quantile(study.settings.level),
        study.settings.width,
    )
    assert width
    if work.measure == "auc":
        variance = auc_estimate(tallies).variance
        only_if(variance > 1e-20, NO_SPREAD)
        return {"value": _round_up(len(tallies.rows.truth) * variance * (2 * z / width) ** 2)}
    share = share_of(work.measure, tallies)
    only_if(share.total > 0, NO_ROWS)
    # Wilson's width is 2z sqrt(n p q + z² / 4) / (n + z²). Set to `width`, it is a quadratic in n.
    twice = 2 * share.value * (1 - share.value)
    root = sqrt((twice - width**2) ** 2 + width**2 * (1 - width**2))
    among = _round_up(z * z * (twice - width**2 + root) / width**2)
    return {"value": _round_up(among * tallies.rows.table.sum() / share.total)}


class _Pair(NamedTuple):
    """Two models on the same rows. The variances are those of a study with one row."""

    gap: float
    variance: float
    variance_if: Callable[[float], float]
    """What the test takes for the variance, under the hypothesis of that difference."""


def _paired_aucs(one: Tallies, other: Tallies) -> _Pair:
    variance = paired_variance(one.ranking, other.ranking) * len(one.rows.truth)
    only_if(variance > 1e-20, NO_SPREAD)
    return _Pair(one.curve.auc - other.curve.auc, variance, lambda _: variance)


def _paired_shares(measure: str, one: Tallies, other: Tallies) -> _Pair:
    """Nam (1997). Against a difference of 0 it is the formula of Connor (1987)."""
    (first, among), (second, _) = flags_of(measure, one), flags_of(measure, other)
    only_if(among.any(), NO_ROWS)
    gained, lost = (
        float(np.mean(a[among] & ~b[among])) for a, b in ((first, second), (second, first))
    )
    gap, share = gained - lost, float(among.mean())

    def variance_if(delta: float) -> float:
        # The share of pairs lost that is most likely if the difference is delta (Tango 1998).
        linear = (2 - gap) * delta - gained - lost
        likely = (sqrt(max(linear**2 + 8 * lost * delta * (1 - delta), 0)) - linear) / 4
        return max(2 * likely + delta * (1 - delta), 0) / share

    return _Pair(gap, max(gained + lost - gap * gap, 0) / share, variance_if)


@modifier
def rows_for_test(study: Study, work: Work) -> Answer:
    settings, sides = study.settings, study.pair(work)
    pair = _paired_aucs(*sides) if work.measure == "auc" else _paired_shares(work.measure, *sides)

    def rows(null: float, distance: float, otherwise: Message) -> int | Undefined:
        if distance < LEAST_DISTANCE:
            return Undefined(otherwise)
        under_null = normal_quantile(settings.level) * sqrt(pair.variance_if(null))
        needed = max(under_null + float(ndtri(settings.power)) * sqrt(pair.variance), 0)
        return _round_up((needed / distance) ** 2)

    margin = settings.margin or 0.0
    return {
        "value": rows(0, abs(pair.gap), NO_GAP),
        "first": rows(-margin, margin + pair.gap, BEYOND_MARGIN),
        "second": rows(margin, margin - pair.gap, BEYOND_MARGIN),
    }
