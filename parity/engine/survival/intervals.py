"""Intervals and comparisons under censoring.

With many cases and controls they are those of R's packages. With fewer, and under a design, a bound
is widened where it would miss too often.
"""

from dataclasses import replace
from math import exp, hypot, inf, log

import numpy as np

from parity.engine.classification.tallies.rows import Rows
from parity.engine.inference import estimates
from parity.engine.inference.binomial import Interval, clopper_pearson, normal_quantile, wilson
from parity.engine.inference.comparisons import estimated_gap, tested
from parity.engine.inference.intervals import EMPTY_CELL, ends, estimate_of, guarded, holding
from parity.engine.study import Answer, Study, modifier
from parity.engine.survival.measures import AT_CUT, RANKING, RATIOS, SHARES
from parity.engine.survival.rows import cohort_of
from parity.engine.undefined import only_if
from parity.model.estimate import Estimate
from parity.model.task import Work

AMPLE = 100
"""Cases, and as many controls."""
ENOUGH_OVERLAP = 20
"""Of the fewer of those times C (1 - C), for an AUC or a C."""
STEADY_WHEN_AMPLE = (*RANKING, "brier", "observed_expected", "calibration_slope")
AS_SCORE = ("auc", "gini", "brier")
"""riskRegression's variances have the factor n / (n - 1), and the other packages' do not."""


def _name(work: Work) -> str:
    return work.measure.removeprefix(AT_CUT).removeprefix("timed_")


def _is_ample(study: Study, work: Work, *, overlap: bool) -> bool:
    rows, name = study.rows(work), _name(work)
    follow_up = cohort_of(rows).follow_up
    fewer = min(np.count_nonzero(follow_up.cases), np.count_nonzero(follow_up.controls))
    if not rows.plain or fewer < AMPLE or name not in STEADY_WHEN_AMPLE:
        return False
    if not overlap or name not in RANKING:
        return True
    area = study.value(work._replace(measure="timed_auc") if name == "gini" else work)
    return bool(fewer * area * (1 - area) >= ENOUGH_OVERLAP - 1e-9)


def _as_published(rows: Rows, name: str, estimate: Estimate) -> Estimate:
    if not rows.plain:
        return estimate
    variance = estimate.variance if name in AS_SCORE else estimates.moment(estimate, 2)
    return replace(estimate, variance=variance, degrees_of_freedom=inf)


def _textbook(study: Study, work: Work) -> Estimate:
    rows = study.rows(work)
    estimate = _as_published(rows, _name(work), estimate_of(study, work))
    cox = cohort_of(rows).kept.get("Cox's variance")
    by_information = cox and rows.plain and _name(work) == "calibration_slope"
    return replace(estimate, variance=cox) if cox and by_information else estimate


@modifier
def timed_wald(study: Study, work: Work) -> Answer:
    return ends(*estimates.wald(_textbook(study, work), study.settings.level))


@modifier
def timed_variance(study: Study, work: Work) -> Answer:
    estimate = estimate_of(study, work)
    only_if(estimate.degrees_of_freedom > 0, estimates.ONE_CLUSTER)
    return {"variance": estimate.variance if estimate.variance > estimates.LEAST_ERROR**2 else 0}


@modifier
def timed_interval(study: Study, work: Work) -> Answer:
    estimate, textbook, level = (
        estimate_of(study, work),
        _textbook(study, work),
        study.settings.level,
    )
    if _is_ample(study, work, overlap=True) and estimate.variance > estimates.LEAST_ERROR**2:
        return ends(*estimates.wald(textbook, level))
    return guarded(estimate, level, lambda: estimates.wald(textbook, level))


@modifier
def timed_contrast(study: Study, work: Work) -> Answer:
    rows, name, level = study.rows(work), _name(work), study.settings.level
    # Two models' expected risks differ by chance too, so here they are not taken as given.
    in_full = work._replace(measure=f"{work.measure}_in_full")
    gap = estimated_gap(study, in_full if name == "observed_expected" else work)
    paired = work.versus_model is not None
    if paired and name in RANKING:
        # Two very good models may differ most on the rare hard case, which a small sample lacks.
        sides = (estimate_of(study, side).one_more for side in (work, work.other_side))
        step = max(gap.one_more[1], np.abs(list(sides)).max() / 4)
        gap = replace(gap, one_more=(-step, step))
    ample = all(_is_ample(study, side, overlap=not paired) for side in (work, work.other_side))
    if not (ample and gap.variance > estimates.LEAST_ERROR**2):
        return tested(gap, level)
    gap = _as_published(rows, name, gap)
    return ends(*estimates.wald(gap, level)) | {"p_value": estimates.wald_p_value(gap)}


def _effective_size(study: Study, work: Work) -> tuple[float, float]:
    """A share, and as many uncensored, independent rows as would give it as precisely.

    A share of 0 or 1 has no variance. Kish's size of its denominator's clusters then stands in.
    """
    rows, name, estimate = study.rows(work), _name(work), estimate_of(study, work)
    cut = study.tallies(work).point.number if work.measure.startswith(AT_CUT) else None
    share, cohort = min(estimate.value, 1), cohort_of(rows, cut)
    variance = _as_published(rows, name, estimate).variance
    if variance > estimates.LEAST_ERROR**2:
        size = share * (1 - share) / variance
    else:
        weights = cohort.follow_up.censoring_weights
        if name in SHARES:
            weights = weights * SHARES[name][1](cohort.follow_up.cases, cohort.positive)
        elif name == "selection_rate":
            weights = np.ones(len(weights))
        size = estimates.kish_size(estimates.cluster_sums(rows, weights))
    if not rows.plain:  # Korn and Graubard's (1998) allowance for few clusters
        level = study.settings.level
        size *= (normal_quantile(level) / estimates.quantile(estimate, level)) ** 2
    return share, size


def _share_guard(study: Study, work: Work) -> Interval:
    share, size = _effective_size(study, work)
    level, estimate = study.settings.level, estimate_of(study, work)
    lower, upper = clopper_pearson(share * size, size, estimates.guard_level(level, exact=True))
    if study.rows(work).weights is None or not estimate.variance > estimates.LEAST_ERROR**2:
        return lower, upper
    # The effective size does not see the heavy rows that a small sample lacks.
    least, most = estimates.cautious(estimate, estimates.guard_level(level))
    return min(lower, least), max(upper, most)


@modifier
def timed_proportion(study: Study, work: Work) -> Answer:
    (share, size), level = _effective_size(study, work), study.settings.level
    if study.settings.interval == "exact":
        return ends(*clopper_pearson(share * size, size, level))
    usual = ends(*wilson(share * size, size, normal_quantile(level)))
    return holding(usual, _share_guard(study, work))


@modifier
def timed_ratio(study: Study, work: Work) -> Answer:
    """Simel's interval on the logarithm, holding Zou and Donner's from the two rates' bounds."""
    value, variance, reaches = study.value(work), 0.0, []
    for name in RATIOS[_name(work)]:
        rate = work._replace(measure=f"timed_{name}")
        share, size = _effective_size(study, rate)
        only_if(share > 0, EMPTY_CELL)
        variance += (1 - share) / (share * size)
        reaches.append([abs(log(end / share)) if end else inf for end in _share_guard(study, rate)])
    spread = exp(normal_quantile(study.settings.level) * variance**0.5)
    (down, up), (other_down, other_up) = reaches
    guard = value * np.exp(-hypot(down, other_up)), value * np.exp(hypot(up, other_down))
    return holding(ends(value / spread, value * spread), guard)
