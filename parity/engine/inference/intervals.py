"""Intervals for proportions, their ratios, and kappa."""

from math import exp, sqrt

import numpy as np

from parity.engine.classification.table import disagreement
from parity.engine.inference.binomial import clopper_pearson, normal_quantile
from parity.engine.inference.linearisation import LEAST_ERROR, NO_SPREAD, Influence
from parity.engine.inference.shares import Share, share_of
from parity.engine.study import Answer, Study
from parity.engine.undefined import only_if
from parity.model.message import Message, message
from parity.model.task import Work

EMPTY_CELL = message("A count in the ratio is 0, so its logarithm has no interval.")
BY_BOUNDS = message("Bayes' rule at the bounds of sensitivity and specificity")
RATIOS = {"lr_positive": ("sensitivity", "alarm_rate"), "lr_negative": ("miss_rate", "specificity")}
KAPPA_POWERS = {"kappa": 0, "kappa_linear": 1, "kappa_quadratic": 2}


def ends(lower: float, upper: float, method: Message | None = None) -> Answer:
    return {"lower": lower, "upper": upper, "method": method}


def proportion(study: Study, work: Work) -> Answer:
    study.value(work)  # what is undefined has no interval
    return ends(*share_of(work.measure, study.tallies(work)).bounds(study.settings))


def exact_proportion(study: Study, work: Work) -> Answer:
    study.value(work)
    share = share_of(work.measure, study.tallies(work))
    return ends(*clopper_pearson(share.hits, share.total, study.settings.level))


def ratio_bounds(one: Share, other: Share, level: float) -> tuple[float, float]:
    """On the logarithm (Katz and others, 1978; Simel, Samsa and Matchar, 1991)."""
    only_if(one.hits and other.hits, EMPTY_CELL)
    if one.influence and other.influence:
        of_log = one.influence.less(other.influence, (1 / one.value, 1 / other.value))
        spread = exp(of_log.margin(level))
    else:
        variance = sum((each.total - each.hits) / (each.hits * each.total) for each in (one, other))
        spread = exp(normal_quantile(level) * sqrt(variance))
    estimate = one.hits * other.total / (one.total * other.hits)
    return estimate / spread, estimate * spread


def ratio_interval(study: Study, work: Work) -> Answer:
    study.value(work)
    one, other = (share_of(name, study.tallies(work)) for name in RATIOS[work.measure])
    return ends(*ratio_bounds(one, other, study.settings.level))


def posterior_interval(study: Study, work: Work) -> Answer:
    """Mercaldo, Lau and Zhou's (2007) logit interval, written as prior odds times the ratio."""
    study.value(work)
    tallies, settings = study.tallies(work), study.settings
    prevalence, of_positive = tallies.stated_prevalence, work.measure == "ppv"
    assert prevalence
    ill, well = (
        share_of(name, tallies) for name in RATIOS["lr_positive" if of_positive else "lr_negative"]
    )
    if ill.hits and well.hits:
        ratios, method = ratio_bounds(ill, well, settings.level), None
        pairs = [(ratio, 1.0) for ratio in ratios]
    else:
        (least, most, _), (fewest, highest, _) = ill.bounds(settings), well.bounds(settings)
        pairs, method = [(least, highest), (most, fewest)], BY_BOUNDS
    low, high = ((a * prevalence, b * (1 - prevalence)) for a, b in pairs)
    if of_positive:
        return ends(low[0] / sum(low), high[0] / sum(high), method)
    return ends(high[1] / sum(high), low[1] / sum(low), method)


def kappa_interval(study: Study, work: Work) -> Answer:
    """Fleiss, Cohen and Everitt's (1969) variance, written as each cell's influence."""
    kappa, rows, level = study.value(work), study.tallies(work).rows, study.settings.level
    total = rows.table.sum()
    shares, costs = rows.table / total, disagreement(len(rows.table), KAPPA_POWERS[work.measure])
    of_truth, of_call = costs @ shares.sum(axis=0), shares.sum(axis=1) @ costs
    observed, chance = (shares * costs).sum(), shares.sum(axis=1) @ of_truth
    cells = observed / chance * (np.add.outer(of_truth, of_call) - chance) - costs
    cells /= chance * total
    if study.settings.designed:
        margin = Influence.of(rows, cells[rows.truth, rows.predicted]).margin(level)
    else:
        error = sqrt((rows.table * np.square(cells)).sum())
        only_if(error > LEAST_ERROR, NO_SPREAD)
        margin = normal_quantile(level) * error
    return ends(max(kappa - margin, -1), min(kappa + margin, 1))
