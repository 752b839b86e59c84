"""Values, intervals and comparisons of all labels together.

A row's labels are dependent, so the unit is always the whole row, or its cluster.
"""

from dataclasses import replace
from itertools import compress
from math import sqrt

import numpy as np

from parity.engine.inference import estimates
from parity.engine.inference.bootstrap import NOTHING_TO_DRAW, OFTEN_UNDEFINED, percentiles
from parity.engine.inference.comparisons import tested
from parity.engine.inference.intervals import guarded, holding
from parity.engine.inference.r_stream import RStream
from parity.engine.inference.resampling import WEIGHTS_AT_ONCE
from parity.engine.labels.measures import LABEL_MEASURES, Measured
from parity.engine.labels.tallies import Labels
from parity.engine.study import Answer, Study, modifier
from parity.engine.undefined import Undefined, only_if
from parity.model.estimate import Estimate
from parity.model.message import message
from parity.model.sample import Floats
from parity.model.task import Work

OTHER_LABELS = message("The two averages cover different labels.")
ENDS, EDGE = ("lower", "upper"), 1e-6
FEW = 25.5
"""Of n p (1 - p), where n independent rows would give a proportion p the same variance."""
NEGLIGIBLE_BIAS = 0.1
"""In standard errors."""
BIAS = {
    **dict.fromkeys(("macro_precision", "macro_f1"), -0.2),
    **dict.fromkeys(("weighted_precision", "weighted_f1"), 0.2),
    "macro_average_precision": 0.5,
}
"""A label's value is biased by up to this over its number of positives, by simulation. More labels
shrink the variance of their average but not its bias, so the interval allows for it."""


def _place(work: Work) -> Work:
    rows = Work("", None, "value", work.model, group=work.group, variant=work.variant)
    return rows._replace(versus_model=work.versus_model)


def _labels(study: Study, work: Work) -> Labels:
    return study.once(("labels", _place(work)), lambda: Labels.of(study, _place(work)))


def _measured(study: Study, work: Work) -> Measured:
    key = "of labels", work.measure, _place(work)
    return study.once(key, lambda: LABEL_MEASURES[work.measure](_labels(study, work)))


def _covered(study: Study, work: Work) -> list[str] | None:
    names, covered = _labels(study, work).names, _measured(study, work).covered
    return None if covered is None else list(compress(names, covered))


def _estimate(study: Study, work: Work) -> Estimate:
    """The worst further unit is one like those seen, or one result of a kind that was not."""
    labels, measured = _labels(study, work), _measured(study, work)
    moves, weights, member = measured.moves(), labels.weights, labels.member
    units = np.arange(len(member)) if study.sample.clusters is None else study.sample.clusters
    influence = np.bincount(units, moves.of_rows * weights).astype(float, copy=False)
    present = np.bincount(units, member) > 0
    usual_weight = np.square(weights[member]).sum() / weights[member].sum()
    steps = np.concatenate([[0], influence, moves.possible.ravel() * usual_weight])
    count = int(np.count_nonzero(present))
    found = Estimate(
        float(measured.value), np.nan, count - 1, "identity", (0, 1), influence, present
    )
    found = replace(found, one_more=(steps.min(), steps.max()), counted=measured.counted)
    return estimates.with_variance(found, count)


@modifier
def value_of_labels(study: Study, work: Work) -> Answer:
    return {"value": _measured(study, work).value}


@modifier
def coverage_of_labels(study: Study, work: Work) -> Answer:
    return {"value": len(_covered(study, work) or ())}


@modifier
def interval_of_labels(study: Study, work: Work) -> Answer:
    """Where errors are few they come in bursts, so there it also holds the logit interval."""
    estimate, level = _estimate(study, work), study.settings.level
    answer, spread = guarded(estimate, level), estimate.value * (1 - estimate.value)
    if EDGE < spread < sqrt(FEW * estimate.variance):
        answer = holding(answer, estimates.wald(replace(estimate, scale="logit"), level))
    if (bias := _bias(study, work)) ** 2 > NEGLIGIBLE_BIAS**2 * estimate.variance:
        answer = holding(answer, estimates.clipped(estimate, [answer[end] - bias for end in ENDS]))
    return answer


def _bias(study: Study, work: Work) -> float:
    covered = _measured(study, work).covered
    if work.measure not in BIAS or covered is None:
        return 0.0
    parts = compress(_labels(study, work).parts, covered)
    positives = np.array([np.count_nonzero(part.rows.truth == 0) for part in parts])
    shares = positives if work.measure.startswith("weighted") else None
    return BIAS[work.measure] * float(np.average(1 / positives, weights=shares))


@modifier
def difference_of_labels(study: Study, work: Work) -> Answer:
    one, other = (_measured(study, side).value for side in (work, work.other_side))
    alike = _covered(study, work) == _covered(study, work.other_side)
    gap = one - other if alike else Undefined(OTHER_LABELS)
    return {"value": gap, "first": one, "second": other}


@modifier
def contrast_of_labels(study: Study, work: Work) -> Answer:
    only_if(_covered(study, work) == _covered(study, work.other_side), OTHER_LABELS)
    sides = (_estimate(study, side) for side in (work, work.other_side))
    gap = estimates.difference(*sides, paired=work.versus_model is not None)
    return tested(gap, study.settings.level)


@modifier
def folds_of_labels(study: Study, work: Work) -> Answer:
    assert study.sample.folds
    values = [_measured(study, work._replace(group=f)).value for f in study.sample.folds.groups]
    return {"value": np.mean(values), "spread": np.std(values, ddof=1)}


@modifier
def bootstrap_of_labels(study: Study, work: Work) -> Answer:
    _measured(study, work)  # what is undefined has no interval
    found = study.once(("replicates", _place(work)), lambda: _replicates(study, _place(work)))
    values, level = found[work.measure], study.settings.level
    defined = values[~np.isnan(values)]
    few = len(values) - len(defined) <= round(len(values) * (1 - level) / 2, 9)
    only_if(few and len(defined) > 1, OFTEN_UNDEFINED)
    return percentiles(defined, level)


def _replicates(study: Study, place: Work) -> dict[str, Floats]:
    """Of every measure that is resampled there, from R's own draws."""
    labels, count = _labels(study, place), study.settings.bootstrap
    member, clusters = labels.member, study.sample.clusters
    owners = np.flatnonzero(member) if clusters is None else clusters[member]
    units, unit_of_row = np.unique(owners, return_inverse=True)
    only_if(len(units) > 1, NOTHING_TO_DRAW)
    works = (work for work in study.works if work.modifier == "bootstrap" and work.target is None)
    found: dict[str, list[Floats]] = {w.measure: [] for w in works if _place(w) == place}
    stream, step = RStream(study.settings.seed), max(1, WEIGHTS_AT_ONCE // labels.cells.size)
    name = study.sample.models[place.model].name
    with study.progress.step(f"Bootstrap of {name}", count) as advance:
        for start in range(0, count, step):
            times = np.zeros((min(step, count - start), len(member)))
            times[:, member] = [stream.times_drawn(len(units))[unit_of_row] for _ in times]
            drawn = labels.resampled(times)
            for measure, values in found.items():
                try:
                    values.append(LABEL_MEASURES[measure](drawn).value)
                except Undefined:
                    values.append(np.full(len(times), np.nan))
            advance(len(times))
    return {measure: np.concatenate(values) for measure, values in found.items()}
