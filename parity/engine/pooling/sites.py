"""Each site's estimate, and what they say together of the next site."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from parity.engine.classification import calibration
from parity.engine.inference.auc import auc_estimate
from parity.engine.inference.estimates import NO_SPREAD, guard_level, standard_error
from parity.engine.inference.intervals import estimate_of, holding
from parity.engine.pooling.random_effects import Pool, cautious_tau2, pool
from parity.engine.study import Answer, Study, modifier
from parity.engine.undefined import Numbers, Undefined, only_if
from parity.model.estimate import Estimate
from parity.model.message import Message, message
from parity.model.place import Group
from parity.model.sample import Floats
from parity.model.task import Work

LEAST_ERROR_OF_A_SITE = 1e-5
"""A smaller standard error is what rounding left of 0, as where one cluster has all the events."""
ONE_SITE = message("Fewer than two sites have a value that can be pooled.")
TWO_SITES = message(
    "With fewer than three sites, too little is known of how they differ to predict a new one."
)
AT_THE_END = message("Its value is at the end of its scale, where it has no logit or logarithm.")


class Scale(NamedTuple):
    to: Callable[[Numbers], Numbers]
    back: Callable[[Numbers], Numbers]
    derivative: Callable[[float], float]
    bias: float
    """Of the pooled value, in units of a typical site's variance. It arises because a site's
    weight moves with its value, and was found by simulation."""


SCALES = {
    "auc": Scale(logit, expit, lambda auc: 1 / (auc * (1 - auc)), 0),
    "observed_expected": Scale(np.log, np.exp, lambda ratio: 1 / ratio, 1.25),
    "calibration_slope": Scale(float, np.asarray, lambda _: 1, -0.6),
}


class Sites(NamedTuple):
    pooled: list[Group]
    values: Floats
    variances: Floats
    """These two are on the scale of pooling."""
    left_out: dict[Group, Message]


def scale_of(work: Work) -> Scale:
    return SCALES[work.measure.removeprefix("timed_")]


def site_estimate(study: Study, work: Work) -> Estimate:
    """With the variance behind the site's own textbook interval."""
    tallies, value = study.tallies(work), study.value(work)
    if work.measure == "auc":
        return auc_estimate(tallies)
    if work.measure == "calibration_slope" and tallies.rows.plain:
        return Estimate(value, 1 / calibration.scores(tallies, with_slope=True)[1])
    return estimate_of(study, work)


def sites_of(study: Study, work: Work) -> Sites:
    def make() -> Sites:
        assert study.sample.sites
        scale, found, left_out = scale_of(work), {}, {}
        for site in study.sample.sites.groups:
            try:
                own = site_estimate(study, work._replace(group=site))
                only_if(abs(scale.to(own.value)) < inf, AT_THE_END)
                error = standard_error(own) * scale.derivative(own.value)
                only_if(error > LEAST_ERROR_OF_A_SITE, NO_SPREAD)
                found[site] = scale.to(own.value), error * error
            except Undefined as why:
                left_out[site] = why.reason
        values, variances = np.reshape(list(found.values()), (-1, 2)).T
        return Sites(list(found), values, variances, left_out)

    return study.once(("sites", work.measure, work.model, work.event), make)


def _pool(study: Study, work: Work) -> Pool:
    sites = sites_of(study, work)
    only_if(len(sites.pooled) >= 2, ONE_SITE)
    key = "pool", work.measure, work.model, work.event
    return study.once(key, lambda: pool(sites.values, sites.variances))


def _around(found: Pool, margin: float, work: Work) -> Answer:
    ends = scale_of(work).back(found.mean + np.array([-margin, 0, margin]))
    return dict(zip(("lower", "value", "upper"), ends, strict=True))


@modifier
def knapp_hartung(study: Study, work: Work) -> Answer:
    found = _pool(study, work)
    return _around(found, found.margin(study.settings.level), work)


@modifier
def pooled(study: Study, work: Work) -> Answer:
    """Over many small sites the bias outgrows the standard error. A bound then moves to allow for
    it, so that it misses at most twice as often as it says."""
    for site in sites_of(study, work).left_out:
        note = message(
            "{site} is missing from a pooled value, so no criterion on that value is met. "
            "--where {column}!={label} leaves it out on the record.",
            site=site.name,
            column=site.column,
            label=site.label,
        )
        if note not in study.cautions:
            study.cautions.append(note)
    found, variances = _pool(study, work), sites_of(study, work).variances
    in_errors = found.weights @ variances * np.sqrt((1 / (variances + found.tau2)).sum())
    unbiased = found.mean - scale_of(work).bias * in_errors * np.sqrt(found.variance)
    guard = _around(
        found._replace(mean=unbiased), found.margin(guard_level(study.settings.level)), work
    )
    answer = holding(knapp_hartung(study, work), (guard["lower"], guard["upper"]))
    return answer | {"tau2": found.tau2, "i2": found.i2}


@modifier
def site_weight(study: Study, work: Work) -> Answer:
    sites = sites_of(study, work)
    if work.group in sites.left_out:
        raise Undefined(sites.left_out[work.group])
    weights = _pool(study, work).weights
    return {"value": weights[sites.pooled.index(work.group)] if work.group else weights.sum()}


@modifier
def new_site(study: Study, work: Work) -> Answer:
    only_if(len(sites_of(study, work).pooled) >= 3, TWO_SITES)
    found = _pool(study, work)
    return _around(found, found.new_site_margin(study.settings.level), work)


@modifier
def new_site_cautious(study: Study, work: Work) -> Answer:
    """REML often finds no heterogeneity where there is some. This allows for that."""
    sites = sites_of(study, work)
    only_if(len(sites.pooled) >= 3, TWO_SITES)
    found = _pool(study, work)
    found = found._replace(tau2=max(found.tau2, cautious_tau2(sites.values, sites.variances)))
    return _around(found, found.new_site_margin(study.settings.level), work)
