"""The calibration line: whether probabilities can be taken at face value (Cox, 1958)."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import expit, logit

from parity.engine.classification.logistic import Likelihood, maximise, refit
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.rows import Rows
from parity.engine.registry import INFLUENCES, Influence, of_tallies
from parity.engine.undefined import Numbers, Undefined, only_if
from parity.model.estimate import UNBOUNDED
from parity.model.message import message
from parity.model.sample import Floats

LEAST_LOGIT_RANGE = 1e-4
ONE_OUTCOME = message("The rows with a probability above 0 and below 1 do not hold both outcomes.")
CERTAIN_AND_WRONG = message(
    "Some rows have a probability of exactly 0 or 1 and the other outcome. No line fits those, and "
    "leaving them out would flatter the model."
)
SEPARATED = message("The probabilities separate the classes, so no finite slope fits.")
CONSTANT = message("The probabilities hardly vary, so no slope can be fitted.")


@of_tallies
def calibration_intercept(tallies: Tallies) -> Numbers:
    return _coefficient(tallies, with_slope=False)


@of_tallies
def calibration_slope(tallies: Tallies) -> Numbers:
    return _coefficient(tallies, with_slope=True)


def line(tallies: Tallies, with_slope: bool) -> tuple[float, float]:
    """The intercept and the slope, which is 1 unless it is fitted."""
    return tallies.rows.once(
        ("line", tallies.event, with_slope),
        lambda: _fit(tallies.curve, with_slope, _mean_weight(tallies.rows)),
    )


def _mean_weight(rows: Rows) -> float:
    """The fits count in rows, so that the weights' unit does not decide what is determined."""
    return float(rows.total / (len(rows.truth) if rows.times is None else rows.times.sum()))


def _fit(curve: Curve, with_slope: bool, unit: float) -> tuple[float, float]:
    """A probability of 0 or 1 has no logit. If it is right, it adds nothing to the likelihood of
    any rising line. If it is wrong, that likelihood is 0."""
    wrong = curve.cases[curve.scores == 0].sum() + curve.controls[curve.scores == 1].sum()
    only_if(not wrong, CERTAIN_AND_WRONG)
    inner = slice(curve.scores.searchsorted(0, "right"), curve.scores.searchsorted(1))
    scores, cases, controls = curve.scores[inner], curve.cases[inner], curve.controls[inner]
    if not (present := cases + controls > 0).all():
        scores, cases, controls = scores[present], cases[present], controls[present]
    only_if(cases.any() and controls.any(), ONE_OUTCOME)
    logits = logit(scores)
    if unit != 1:
        cases, controls = cases / unit, controls / unit
    if not with_slope:
        return maximise(Likelihood(logits, cases, controls, with_slope))[0], 1
    (first_case, last_case), (first_control, last_control) = map(_span, (cases, controls))
    only_if(logits[-1] - logits[0] >= LEAST_LOGIT_RANGE, CONSTANT)
    only_if(last_control > first_case and last_case > first_control, SEPARATED)
    centre = logits.mean()
    height, slope = maximise(Likelihood(logits - centre, cases, controls, with_slope))
    return height - slope * centre, slope


def _span(counts: Numbers) -> tuple[int, int]:
    present = counts > 0
    return int(present.argmax()), len(counts) - 1 - int(present[::-1].argmax())


def logits_of(rows: Rows, event: int) -> tuple[Floats, Numbers]:
    """Each row's logit, and whether it has one."""

    def make() -> tuple[Floats, Numbers]:
        inner = (rows.column(event) > 0) & (rows.column(event) < 1)
        return np.where(inner, logit(rows.column(event)), 0), inner

    return rows.unweighted.once(("logits", event), make)


def _coefficient(tallies: Tallies, with_slope: bool) -> Numbers:
    rows, event = tallies.rows, tallies.event
    if rows.weights is None or rows.weights.ndim == 1:
        return line(tallies, with_slope)[with_slope]
    found = np.full(len(rows.weights), np.nan)
    with suppress(Undefined):
        start = line(Tallies(rows.unweighted, event), with_slope)
        logits, used = logits_of(rows, event)
        weights = rows.weights * used * (rows.times.sum(axis=-1) / rows.total)[:, None]
        found = refit(logits, rows.truth == event, weights, start, with_slope)
    # Those that do not settle near the fit to all rows are fitted with every safeguard.
    for replicate in np.flatnonzero(np.isnan(found) & ~np.isnan(rows.total)):
        with suppress(Undefined):
            one = replace(rows, weights=rows.weights[replicate], times=rows.times[replicate])
            found[replicate] = line(Tallies(one, event), with_slope)[with_slope]
    return found


def scores(tallies: Tallies, with_slope: bool) -> tuple[Floats, float]:
    """Each row's score for the last coefficient, and the information on that coefficient."""
    rows, (intercept, slope) = tallies.rows, line(tallies, with_slope)
    logits, used = logits_of(rows, tallies.event)
    side = np.where(rows.truth == tallies.event, 1, -1)
    margins = side * (intercept + slope * logits)
    missed = used * expit(-margins)
    curvature = missed * expit(margins)
    curvature *= 1 if rows.weights is None else rows.weights
    x = logits - (curvature * logits).sum() / curvature.sum() if with_slope else 1
    return side * missed * x, float((curvature * x * x).sum())


def _of_coefficient(with_slope: bool, tallies: Tallies) -> Influence:
    each, information = scores(tallies, with_slope)
    if with_slope:
        return Influence(lambda: each / information, UNBOUNDED)
    possible, rows = np.array([[0, -1], [0, 1]]) / information, tallies.rows
    return Influence(
        lambda: each / information, UNBOUNDED, possible, lambda: rows.truth == tallies.event
    )


INFLUENCES["calibration_intercept"] = partial(_of_coefficient, False)
INFLUENCES["calibration_slope"] = partial(_of_coefficient, True)
