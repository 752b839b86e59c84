"""Comparisons of any measure between models, subgroups or folds, and those of proportions."""

from math import isfinite, sqrt

import numpy as np
from scipy.special import chdtrc, ndtr

from parity.engine.classification.table import mcnemar as mcnemar_p_value
from parity.engine.inference import estimates
from parity.engine.inference.binomial import Interval, bisect, normal_quantile
from parity.engine.inference.intervals import (
    ends,
    estimate_of,
    guarded,
    holding,
    ratio_bounds,
    ratio_guard,
    widen,
)
from parity.engine.inference.shares import Share, effective_size, flags_of, joint_margin, share_of
from parity.engine.study import Answer, Study, modifier
from parity.engine.undefined import NO_ROWS, Undefined, only_if
from parity.model.estimate import Estimate
from parity.model.message import message
from parity.model.task import Work

SAME_ERRORS = message("The two models are right on exactly the same rows.")
ONE_SIDED_GROUP = message("One of the two groups lacks positives or negatives.")
BOTH_ZERO = message("It is 0 in both groups.")
INFINITE = message("One of the two values is infinite.")
NO_CONTRAST = message("It is 0 in both groups, or 1 in both.")


@modifier
def difference(study: Study, work: Work) -> Answer:
    sides: Answer = {}
    for part, side in (("first", work), ("second", work.other_side)):
        try:
            sides[part] = study.value(side)
        except Undefined as why:
            of_groups = work.versus_group is not None and work.measure == "auc"
            sides[part] = sides["value"] = Undefined(ONE_SIDED_GROUP) if of_groups else why
    if "value" not in sides:
        finite = isfinite(sides["first"]) and isfinite(sides["second"])
        sides["value"] = sides["first"] - sides["second"] if finite else Undefined(INFINITE)
    return sides


def gap_of(study: Study, work: Work) -> float:
    return float(study.reading(work._replace(modifier="difference"), "value"))


def estimated_gap(study: Study, work: Work) -> Estimate:
    gap_of(study, work)
    sides = (estimate_of(study, side, by_row=True) for side in (work, work.other_side))
    return estimates.difference(*sides, paired=work.versus_model is not None)


def tested(gap: Estimate, level: float) -> Answer:
    """The interval of a difference, and the p-value at which that interval reaches 0."""
    answer, tail = guarded(gap, level), estimates.cautious_tail(gap)
    varies = gap.variance > estimates.LEAST_ERROR**2
    p_value = (
        max(estimates.wald_p_value(gap), 2 * tail / estimates.LENIENCE) if varies else 2 * tail
    )
    return answer | {"p_value": min(p_value, 1)}


@modifier
def contrast(study: Study, work: Work) -> Answer:
    """For any measure that has an influence function."""
    return tested(estimated_gap(study, work), study.settings.level)


@modifier
def quotient(study: Study, work: Work) -> Answer:
    one, other = study.value(work), study.value(work.other_side)
    only_if(one or other, BOTH_ZERO)
    return {"value": one / other}


@modifier
def folds(study: Study, work: Work) -> Answer:
    assert study.sample.folds
    values = []
    for fold in study.sample.folds.groups:
        try:
            values.append(study.value(work._replace(group=fold)))
        except Undefined:
            raise Undefined(message("It is undefined in {name}.", name=fold.name)) from None
    return {"value": np.mean(values), "spread": np.std(values, ddof=1)}


def _discordant(study: Study, work: Work) -> tuple[float, float]:
    """The weight of the rows that count for the first model alone, and for the second alone."""
    only_if(len(study.rows(work).truth), NO_ROWS)
    (one, among), (other, _) = (flags_of(work.measure, side) for side in study.pair(work))
    sums = study.rows(work).sums(among * ((one > other) + 2 * (other > one)), 3)
    return sums[1], sums[2]


@modifier
def mcnemar(study: Study, work: Work) -> Answer:
    only = _discordant(study, work)
    p_value = mcnemar_p_value(*only) if sum(only) else Undefined(SAME_ERRORS)
    return {"only_first": only[0], "only_second": only[1], "p_value": p_value}


def _shares(study: Study, work: Work) -> tuple[Share, Share]:
    gap_of(study, work)  # what is undefined has no interval
    one, other = (share_of(work.measure, side) for side in study.pair(work))
    return one, other


@modifier
def tango(study: Study, work: Work) -> Answer:
    """Tango (1998): the differences of two paired proportions that a score test does not reject."""
    (one, other), level = _shares(study, work), study.settings.level
    gained, lost = (each / one.total for each in _discordant(study, work))
    gap, size, z, designed = gained - lost, one.total, normal_quantile(level), None
    if one.estimate and other.estimate:
        designed = estimates.difference(one.estimate, other.estimate)
        z = estimates.quantile(designed, level)
        size = effective_size(gained + lost - gap * gap, designed) or one.least_size

    def score(delta: float) -> float:
        # The share of pairs lost that is most likely if the difference is delta.
        linear = (2 - gap) * delta - gained - lost
        likely = (sqrt(max(linear**2 + 8 * lost * delta * (1 - delta), 0)) - linear) / 4
        return float((gap - delta) / np.sqrt(max(2 * likely + delta * (1 - delta), 0) / size))

    answer = ends(bisect(lambda d: score(d) - z, -1, gap), bisect(lambda d: score(d) + z, gap, 1))
    if not gained + lost:
        return answer | {"p_value": Undefined(SAME_ERRORS)}
    statistic = abs(gap) * sqrt(size / (gained + lost))
    tail = estimates.upper_tail(designed, statistic) if designed else ndtr(-statistic)
    return answer | {"p_value": 2 * tail}


def _newcombe(one: Share, other: Share, first: Interval, second: Interval) -> Interval:
    """Newcombe (1998), with the correlation that shared clusters give."""
    margin = joint_margin(one, other)
    gap = one.value - other.value
    return (
        gap - margin(one.value - first[0], second[1] - other.value),
        gap + margin(first[1] - one.value, other.value - second[0]),
    )


@modifier
def newcombe(study: Study, work: Work) -> Answer:
    one, other = _shares(study, work)
    first, second = (each.bounds(study.settings)[:2] for each in (one, other))
    return ends(*_newcombe(one, other, first, second))


@modifier
def widened_newcombe(study: Study, work: Work) -> Answer:
    one, other = _shares(study, work)
    guard = _newcombe(one, other, one.guard(study.settings), other.guard(study.settings))
    return holding(newcombe(study, work), guard)


@modifier
def two_proportions(study: Study, work: Work) -> Answer:
    """Pearson's test without continuity correction, which needs plain rows."""
    if not study.rows(work).plain:
        return contrast(study, work)
    one, other = _shares(study, work)
    hits, total = one.hits + other.hits, one.total + other.total
    only_if(0 < hits < total, NO_CONTRAST)
    cross = one.hits * other.total - other.hits * one.total
    return {
        "p_value": chdtrc(1, total * cross**2 / (one.total * other.total * hits * (total - hits)))
    }


@modifier
def quotient_interval(study: Study, work: Work) -> Answer:
    return ends(*ratio_bounds(*_shares(study, work), study.settings.level))


widen(quotient_interval, lambda study, work: ratio_guard(*_shares(study, work), study.settings))
