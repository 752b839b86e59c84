"""Whether probabilities can be taken at face value (Cox, 1958)."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import logit

from parity.engine.curve import SCORES_AT_ONCE, Curve
from parity.engine.proportions import PROPORTION_INTERVALS
from parity.engine.undefined import Number, Undefined, Values, all_of
from parity.model.message import message
from parity.model.sample import Floats, Integers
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
    cases, controls = curve.cases[inner], curve.controls[inner]
    if not cases.any() or not controls.any():
        return all_of("calibration_intercept calibration_slope", ONE_OUTCOME)
    logits = logit(curve.scores[inner])
    (first_case, last_case), (first_control, last_control) = map(_span, (cases, controls))
    slope: Number
    if logits[-1] - logits[0] < LEAST_LOGIT_RANGE:
        slope = CONSTANT
    elif last_control <= first_case or last_case <= first_control:
        slope = SEPARATED
    else:
        slope = _maximise(_Likelihood(logits - logits.mean(), cases, controls, with_slope=True))
    return {
        "calibration_intercept": _maximise(_Likelihood(logits, cases, controls, with_slope=False)),
        "calibration_slope": slope,
    }


def _span(counts: Integers) -> tuple[int, int]:
    present = counts > 0
    return int(present.argmax()), len(counts) - 1 - int(present[::-1].argmax())


@dataclass(frozen=True)
class _Likelihood:
    """Of a logistic model with an intercept, and a slope that is either fitted or fixed at 1."""

    logits: Floats
    cases: Integers
    controls: Integers
    with_slope: bool

    def derivatives(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """The score and the information."""
        size = len(coefficients)
        slope = coefficients[1] if self.with_slope else 1
        score, information = np.zeros(2), np.zeros((2, 2))
        for start in range(0, len(self.logits), SCORES_AT_ONCE):
            part = slice(start, start + SCORES_AT_ONCE)
            x, cases = self.logits[part], self.cases[part]
            rows, linear = cases + self.controls[part], coefficients[0] + slope * x
            odds = np.exp(-np.abs(linear))
            rarer = odds / (1 + odds)
            expected = rows * rarer
            # Whole and tiny parts are summed apart, so that neither swallows the other.
            whole, tiny = cases - rows * ~np.signbit(linear), np.copysign(expected, linear)
            score += whole.sum() + tiny.sum(), (whole * x).sum() + (tiny * x).sum()
            weights = expected * (1 - rarer)
            moments = weights.sum(), (weights * x).sum(), (weights * x * x).sum()
            information += moments[:2], moments[1:]
        return score[:size], information[:size, :size]


def _maximise(likelihood: _Likelihood) -> Number:
    """The last coefficient, by Newton's method. A step that overshoots is halved."""
    derivatives = likelihood.derivatives
    extremes = np.vstack([np.ones(2), likelihood.logits[[0, -1]]])[: 1 + likelihood.with_slope]
    coefficients = np.zeros(len(extremes))
    score, information = derivatives(coefficients)
    reach = 8.0
    for _ in range(MOST_NEWTON_STEPS):
        with np.errstate(all="ignore"):
            step = np.linalg.lstsq(information, score, rcond=0)[0]
        if not np.isfinite(step).all() or (score.any() and not step.any()):
            step = score * 1e6
        size = float(np.abs(step @ extremes).max())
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
