"""Whether probabilities can be taken at face value (Cox, 1958)."""

from itertools import pairwise

import numpy as np
from scipy.special import logit

from parity.engine.curve import Curve
from parity.engine.proportions import PROPORTION_INTERVALS
from parity.engine.undefined import Number, Undefined, Values, all_of
from parity.model.message import message
from parity.model.sample import Floats
from parity.model.settings import Settings

BINS = 10
MOST_NEWTON_STEPS = 200
LEAST_LOGIT_RANGE = 1e-4
LARGEST_STANDARD_ERROR = 100
ONE_OUTCOME = Undefined(
    message("The rows with a probability above 0 and below 1 do not hold both outcomes.")
)
SEPARATED = Undefined(message("The probabilities separate the classes, so no finite slope fits."))
CONSTANT = Undefined(message("The probabilities hardly vary, so no slope can be fitted."))
UNDETERMINED = Undefined(message("The data do not determine it: its standard error is above 100."))


def certain_rows(curve: Curve) -> int:
    """Rows with a probability of 0 or 1: they have no logit, and the fits leave them out."""
    ends = [end for end in {0, len(curve.scores) - 1} if curve.scores[end] in (0, 1)]
    return int((curve.cases[ends] + curve.controls[ends]).sum())


def calibration_line(curve: Curve) -> Values:
    inner = slice(curve.scores.searchsorted(0, "right"), curve.scores.searchsorted(1))
    cases, controls = curve.cases[inner].astype(float), curve.controls[inner].astype(float)
    if not cases.any() or not controls.any():
        return all_of("calibration_intercept calibration_slope", ONE_OUTCOME)
    logits = logit(curve.scores[inner])
    ones = np.ones((1, len(logits)))
    with_cases, with_controls = np.flatnonzero(cases), np.flatnonzero(controls)
    slope: Number
    if logits[-1] - logits[0] < LEAST_LOGIT_RANGE:
        slope = CONSTANT
    elif with_controls[-1] <= with_cases[0] or with_cases[-1] <= with_controls[0]:
        slope = SEPARATED
    else:
        slope = _last_coefficient(np.vstack([ones, logits - logits.mean()]), 0.0, cases, controls)
    return {
        "calibration_intercept": _last_coefficient(ones, logits, cases, controls),
        "calibration_slope": slope,
    }


def _last_coefficient(
    design: Floats, offset: Floats | float, cases: Floats, controls: Floats
) -> Number:
    """Logistic maximum likelihood by Newton's method, halving any step that overshoots."""
    rows = cases + controls

    def derivatives(coefficients: Floats) -> tuple[Floats, Floats]:
        linear = coefficients @ design + offset
        odds = np.exp(-np.abs(linear))
        rarer = odds / (1 + odds)
        # Whole and tiny parts are summed apart, so that neither swallows the other.
        likely = linear > 0
        whole, tiny = cases - rows * likely, np.copysign(rows * rarer, likely - 0.5)
        return design @ whole + design @ tiny, (design * (rows * rarer * (1 - rarer))) @ design.T

    coefficients = np.zeros(len(design))
    score, information = derivatives(coefficients)
    reach = 8.0
    for _ in range(MOST_NEWTON_STEPS):
        with np.errstate(all="ignore"):
            step = np.linalg.lstsq(information, score, rcond=0)[0]
        if not np.isfinite(step).all() or (score.any() and not step.any()):
            step = score * 1e6
        size = float(np.abs(step @ design).max())
        if (np.abs(step) <= 1e-10 * np.maximum(1, np.abs(coefficients))).all():
            precision = np.linalg.det(information) / np.linalg.det(information[:-1, :-1])
            determined = precision >= LARGEST_STANDARD_ERROR**-2
            return float((coefficients + step)[-1]) if determined else UNDETERMINED
        if size > reach:
            step *= reach / size
            reach *= 2
        ascent = float(score @ step)
        while True:
            score, information = derivatives(coefficients + step)
            if score @ step >= -ascent / 2 or np.abs(step).max() < 1e-14:
                break
            step /= 2
            ascent /= 2
        coefficients += step
    return UNDETERMINED


def calibration_curve(curve: Curve, settings: Settings) -> Floats:
    """For each tenth of the rows: mean probability, observed share, and its interval."""
    rows_below = curve.true_negatives + (curve.positives - curve.true_positives)
    last_rows = -(-int(rows_below[-1]) * np.arange(BINS + 1) // BINS)
    edges = np.unique(np.searchsorted(rows_below, last_rows))
    weighted = curve.scores * (curve.cases + curve.controls)
    interval = PROPORTION_INTERVALS[settings.interval]
    bins = []
    for start, end in pairwise(edges):
        rows = int(rows_below[end] - rows_below[start])
        events = int(curve.true_positives[start] - curve.true_positives[end])
        mean = weighted[start:end].sum() / rows
        bins.append((mean, events / rows, *interval(events, rows, settings.level)))
    return np.array(bins)
