"""Comparisons of any measure between models, subgroups or folds, and those of proportions."""

from math import sqrt

import numpy as np
from scipy.special import ndtr, stdtr

from parity.engine.classification.table import mcnemar
from parity.engine.inference.binomial import bisect, normal_quantile, t_quantile
from parity.engine.inference.intervals import ends, ratio_bounds
from parity.engine.inference.linearisation import LEAST_ERROR
from parity.engine.inference.shares import Share, effective_size, flags_of, share_of
from parity.engine.study import Answer, Study
from parity.engine.undefined import Undefined, only_if
from parity.model.message import message
from parity.model.task import Work

SAME_ERRORS = message("The two models are right on exactly the same rows.")
ONE_SIDED_GROUP = message("One of the two groups lacks positives or negatives.")
BOTH_ZERO = message("It is 0 in both groups.")


def difference(study: Study, work: Work) -> Answer:
    try:
        return {"value": study.value(work) - study.value(work.other_side)}
    except Undefined:
        if work.versus_group is None or work.measure != "auc":
            raise
        raise Undefined(ONE_SIDED_GROUP) from None


def quotient(study: Study, work: Work) -> Answer:
    one, other = study.value(work), study.value(work.other_side)
    only_if(one or other, BOTH_ZERO)
    return {"value": one / other}


def folds(study: Study, work: Work) -> Answer:
    sample, values = study.sample, []
    assert sample.folds
    for fold in sample.folds.groups:
        try:
            values.append(study.value(work._replace(group=fold)))
        except Undefined:
            raise Undefined(message("It is undefined in {name}.", name=fold.name)) from None
    return {"value": np.mean(values), "spread": np.std(values, ddof=1)}


def _discordant(study: Study, work: Work) -> tuple[float, float]:
    """The weight of the rows that count for the first model alone, and for the second alone."""
    (one, among), (other, _) = (flags_of(work.measure, side) for side in study.pair(work))
    sums = study.tallies(work).rows.sums(among * ((one > other) + 2 * (other > one)), 3)
    return sums[1], sums[2]


def errors(study: Study, work: Work) -> Answer:
    only_one, only_other = _discordant(study, work)
    p_value = mcnemar(only_one, only_other) if only_one + only_other else Undefined(SAME_ERRORS)
    return {"only_first": only_one, "only_second": only_other, "p_value": p_value}


def _shares(study: Study, work: Work) -> tuple[Share, Share]:
    difference(study, work)  # what is undefined has no interval
    one, other = (share_of(work.measure, side) for side in study.pair(work))
    return one, other


def tango(study: Study, work: Work) -> Answer:
    """Tango (1998): the differences of two paired proportions that a score test does not reject."""
    (one, other), level = _shares(study, work), study.settings.level
    gained, lost = (each / one.total for each in _discordant(study, work))
    gap, size, z, freedom = gained - lost, one.total, normal_quantile(level), None
    if one.influence and other.influence:
        influence = one.influence.less(other.influence)
        size = effective_size(gained + lost - gap * gap, influence) or one.least_size
        z, freedom = t_quantile(level, influence.freedom), influence.freedom

    def score(delta: float) -> float:
        # The share of pairs lost that is most likely if the difference is delta.
        linear = (2 - gap) * delta - gained - lost
        likely = (sqrt(max(linear**2 + 8 * lost * delta * (1 - delta), 0)) - linear) / 4
        return float((gap - delta) / np.sqrt(max(2 * likely + delta * (1 - delta), 0) / size))

    answer = ends(bisect(lambda d: score(d) - z, -1, gap), bisect(lambda d: score(d) + z, gap, 1))
    if not gained + lost:
        return answer | {"p_value": Undefined(SAME_ERRORS)}
    tail = -abs(gap) * sqrt(size / (gained + lost))
    return answer | {"p_value": 2 * (ndtr(tail) if freedom is None else stdtr(freedom, tail))}


def newcombe(study: Study, work: Work) -> Answer:
    """Newcombe (1998), with the correlation that shared clusters give."""
    one, other = _shares(study, work)
    first, second, correlation = one.bounds(study.settings), other.bounds(study.settings), 0.0
    a, b = one.influence, other.influence
    if a and b and min(a.squares, b.squares) > LEAST_ERROR**2:
        correlation = (a.of_clusters * b.of_clusters).sum() / sqrt(a.squares * b.squares)
        # Groups that happen to agree in every cluster must not get an interval of no width.
        correlation *= 1 - 2 / min(a.clusters, b.clusters)

    def margin(x: float, y: float) -> float:
        return sqrt(x * x + y * y - 2 * correlation * x * y)

    gap = one.value - other.value
    return ends(
        gap - margin(one.value - first.lower, second.upper - other.value),
        gap + margin(first.upper - one.value, other.value - second.lower),
    )


def quotient_interval(study: Study, work: Work) -> Answer:
    return ends(*ratio_bounds(*_shares(study, work), study.settings.level))
