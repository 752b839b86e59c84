"""Intervals around one measure.

The interval that criteria use is the textbook one, widened on each side where a small sample makes
that side miss too often. A modifier 'widened X' does that to the modifier X.
"""

from collections.abc import Callable
from dataclasses import replace
from math import exp, inf, log, sqrt

import numpy as np

from parity.engine.classification import calibration
from parity.engine.classification.influence import estimate
from parity.engine.inference import estimates
from parity.engine.inference.binomial import Interval, clopper_pearson, normal_quantile
from parity.engine.inference.shares import Share, joint_margin, share_of
from parity.engine.study import MODIFIERS, Answer, Modify, Study, modifier
from parity.engine.undefined import only_if
from parity.model.estimate import Estimate
from parity.model.message import Message, message
from parity.model.settings import Settings
from parity.model.task import Work

EMPTY_CELL = message("A count in the ratio is 0, so its logarithm has no interval.")
BY_BOUNDS = message("Bayes' rule at the bounds of sensitivity and specificity")
WIDENED = message("widened for a small sample")
MANY_CLUSTERS = 50
"""With so many, a slope needs no widening, and its long tails would widen it for ever."""
RATIOS = {
    **dict.fromkeys(("lr_positive", "ppv"), ("sensitivity", "alarm_rate")),
    **dict.fromkeys(("lr_negative", "npv"), ("miss_rate", "specificity")),
}


def ends(lower: float, upper: float, method: Message | None = None) -> Answer:
    return {"lower": lower, "upper": upper, "method": method}


def holding(answer: Answer, guard: Interval) -> Answer:
    lower, upper = min(answer["lower"], guard[0]), max(answer["upper"], guard[1])
    moved = answer["lower"] - lower + upper - answer["upper"] > estimates.LEAST_ERROR
    return answer | ends(lower, upper, WIDENED if moved else answer.get("method"))


def widen(textbook: Modify, guard: Callable[[Study, Work], Interval]) -> None:
    def widened(study: Study, work: Work) -> Answer:
        return holding(textbook(study, work), guard(study, work))

    MODIFIERS[f"widened {textbook.__name__}"] = widened


def estimate_of(study: Study, work: Work, *, by_row: bool = False) -> Estimate:
    return estimate(work.measure, study.tallies(work), work.average, by_row=by_row)


def guarded(of: Estimate, level: float, textbook: Callable[[], Interval] | None = None) -> Answer:
    """The textbook interval, by default Wald's, widened to hold a cautious one of a lower level.
    With no variance there is only the cautious interval."""
    if not of.variance > estimates.LEAST_ERROR**2:
        return ends(*estimates.cautious(of, level), WIDENED)
    plain = ends(*(textbook() if textbook else estimates.wald(of, level)))
    return holding(plain, estimates.cautious(of, estimates.guard_level(level)))


@modifier
def linearised(study: Study, work: Work) -> Answer:
    return ends(*estimates.wald(estimate_of(study, work), study.settings.level))


@modifier
def interval(study: Study, work: Work) -> Answer:
    """For any measure that has an influence function."""
    return guarded(estimate_of(study, work), study.settings.level)


@modifier
def proportion(study: Study, work: Work) -> Answer:
    study.value(work)  # what is undefined has no interval
    return ends(*share_of(work.measure, study.tallies(work)).bounds(study.settings))


widen(proportion, lambda study, work: _share(study, work).guard(study.settings))


def _share(study: Study, work: Work) -> Share:
    return share_of(work.measure, study.tallies(work))


@modifier
def exact_proportion(study: Study, work: Work) -> Answer:
    if not study.rows(work).plain:
        return MODIFIERS["widened proportion"](study, work)
    study.value(work)
    share = _share(study, work)
    return ends(*clopper_pearson(share.hits, share.total, study.settings.level))


def ratio_bounds(one: Share, other: Share, level: float) -> Interval:
    """On the logarithm (Katz and others, 1978; Simel, Samsa and Matchar, 1991)."""
    only_if(one.hits and other.hits, EMPTY_CELL)
    if one.estimate and other.estimate:
        return estimates.wald(estimates.ratio_of(one.estimate, other.estimate), level)
    variance = sum((each.total - each.hits) / (each.hits * each.total) for each in (one, other))
    spread = exp(normal_quantile(level) * sqrt(variance))
    value = one.hits * other.total / (one.total * other.hits)
    return value / spread, value * spread


def ratio_guard(one: Share, other: Share, settings: Settings) -> Interval:
    """Zou and Donner (2008): each proportion's own bounds, combined on the logarithm."""
    (down, up), (other_down, other_up) = (
        # A bound under a thousandth of its value has lost its digits, and counts as 0.
        [abs(log(x)) if x > 1e-3 else inf for x in np.divide(each.guard(settings), each.value)]
        for each in (one, other)
    )
    value, margin = one.value / other.value, joint_margin(one, other)
    return value * exp(-margin(down, other_up)), value * exp(margin(up, other_down))


def _rates(study: Study, work: Work) -> tuple[Share, Share]:
    study.value(work)
    among_ill, among_well = (share_of(name, study.tallies(work)) for name in RATIOS[work.measure])
    return among_ill, among_well


@modifier
def ratio_interval(study: Study, work: Work) -> Answer:
    return ends(*ratio_bounds(*_rates(study, work), study.settings.level))


widen(ratio_interval, lambda study, work: ratio_guard(*_rates(study, work), study.settings))


def _by_bayes(study: Study, work: Work, ratios: Interval) -> Interval:
    prevalence = study.tallies(work).stated_prevalence
    assert prevalence
    low, high = ((1 - prevalence) / (1 - prevalence + prevalence * ratio) for ratio in ratios)
    return (1 - low, 1 - high) if work.measure == "ppv" else (high, low)


@modifier
def posterior_interval(study: Study, work: Work) -> Answer:
    """Mercaldo, Lau and Zhou's (2007) logit interval, written as prior odds times the ratio."""
    ill, well = _rates(study, work)
    if ill.hits and well.hits:
        return ends(*_by_bayes(study, work, ratio_bounds(ill, well, study.settings.level)))
    (least, most, _), (fewest, highest, _) = (each.bounds(study.settings) for each in (ill, well))
    return ends(
        *_by_bayes(study, work, (least / highest, most / fewest if fewest else inf)), BY_BOUNDS
    )


def _posterior_guard(study: Study, work: Work) -> Interval:
    ill, well = _rates(study, work)
    if not (ill.hits and well.hits):
        return inf, -inf
    return _by_bayes(study, work, ratio_guard(ill, well, study.settings))


widen(posterior_interval, _posterior_guard)


def _kappa_bounds(study: Study, work: Work, kappa: Estimate) -> Interval:
    if study.rows(work).plain:  # as vcd has it: no factor n / (n - 1), and a normal quantile
        kappa = replace(kappa, variance=estimates.moment(kappa, 2), degrees_of_freedom=inf)
    return estimates.wald(kappa, study.settings.level)


@modifier
def kappa_interval(study: Study, work: Work) -> Answer:
    return ends(*_kappa_bounds(study, work, estimate_of(study, work)))


@modifier
def widened_kappa(study: Study, work: Work) -> Answer:
    kappa = estimate_of(study, work)
    return guarded(kappa, study.settings.level, lambda: _kappa_bounds(study, work, kappa))


@modifier
def wald(study: Study, work: Work) -> Answer:
    """Of a fitted coefficient. The information gives its variance only for plain rows."""
    if not study.rows(work).plain:
        return linearised(study, work)
    value = study.value(work)
    _, information = calibration.scores(study.tallies(work), work.measure == "calibration_slope")
    return ends(*estimates.wald(Estimate(value, 1 / information), study.settings.level))


@modifier
def widened_wald(study: Study, work: Work) -> Answer:
    """The sandwich variance needs widening in a small sample, and the information does not."""
    if study.rows(work).plain:
        return wald(study, work)
    found, level = estimate_of(study, work), study.settings.level
    if work.measure == "calibration_slope" and found.degrees_of_freedom >= MANY_CLUSTERS:
        return ends(*estimates.wald(found, level))
    return guarded(found, level)
