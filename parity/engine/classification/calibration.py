"""The calibration line: whether probabilities can be taken at face value (Cox, 1958)."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.special import logit

from parity.engine.classification.logistic import Likelihood, maximise, refit
from parity.engine.classification.registry import of_tallies
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.rows import Rows
from parity.engine.undefined import Numbers, Undefined, only_if
from parity.model.message import message
from parity.model.sample import Floats

LEAST_LOGIT_RANGE = 1e-4
ONE_OUTCOME = message("The rows with a probability above 0 and below 1 do not hold both outcomes.")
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
    """A probability of 0 or 1 has no logit, and its rows are left out."""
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
    # Replicates lie near the fit to all rows. Only those that do not settle are fitted afresh.
    whole, found = rows.unweighted, np.full(len(rows.weights), np.nan)
    with suppress(Undefined):
        start = whole.at_stated_prevalence() if rows.variant == "prevalence" else whole
        near = whole.once(
            ("near", event, with_slope, rows.variant),
            lambda: refit(
                *logits_of(whole, event),
                whole.truth == event,
                line(Tallies(start, event), with_slope),
                with_slope,
            ),
        )
        found = near(rows.weights, rows.total / rows.times.sum(axis=-1))
    for replicate in np.flatnonzero(np.isnan(found) & ~np.isnan(rows.total)):
        with suppress(Undefined):
            one = replace(rows, weights=rows.weights[replicate], times=rows.times[replicate])
            found[replicate] = line(Tallies(one, event), with_slope)[with_slope]
    return found
