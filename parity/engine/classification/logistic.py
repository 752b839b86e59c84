"""Logistic regression on one variable, by maximum likelihood."""

from dataclasses import dataclass

import numpy as np

from parity.engine.classification.tallies.curve import SCORES_AT_ONCE
from parity.engine.undefined import Numbers, Unsolved, only_if
from parity.model.message import message
from parity.model.sample import Floats

MOST_NEWTON_STEPS = 200
LARGEST_STANDARD_ERROR = 100
QUICK_NEWTON_STEPS = 6
UNDETERMINED = message("The data do not determine it: its standard error is above 100.")
NOT_CONVERGED = message("Python's fit did not converge.")


@dataclass(frozen=True)
class Likelihood:
    """Of a logistic model with an intercept, and a slope that is either fitted or fixed at 1."""

    logits: Floats
    cases: Numbers
    controls: Numbers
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


def maximise(likelihood: Likelihood) -> Floats:
    """The coefficients, by Newton's method. A step that overshoots is halved."""
    derivatives = likelihood.derivatives
    extremes = np.vstack([np.ones(2), likelihood.logits[[0, -1]]])[: 1 + likelihood.with_slope]
    coefficients = np.zeros(len(extremes))
    score, information = derivatives(coefficients)
    reach = 8.0
    for _ in range(MOST_NEWTON_STEPS):
        step = np.linalg.lstsq(information, score, rcond=0)[0]
        if not np.isfinite(step).all() or (score.any() and not step.any()):
            step = score * 1e6
        size = float(np.abs(step @ extremes).max())
        if (np.abs(step) <= 1e-10 * np.maximum(1, np.abs(coefficients))).all():
            only_if(_determined(information), UNDETERMINED)
            return np.asarray(coefficients + step)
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
    only_if(_determined(information), UNDETERMINED)  # on a flat likelihood there is no end
    raise Unsolved(NOT_CONVERGED)


def _determined(information: Floats) -> bool:
    precision = np.linalg.det(information) / np.linalg.det(information[:-1, :-1])
    return bool(precision >= LARGEST_STANDARD_ERROR**-2)


def refit(
    x: Floats, outcome: Numbers, weights: Floats, start: tuple[float, float], with_slope: bool
) -> Floats:
    """The last coefficient under many weightings at once, by Newton's method from `start`. It is
    NaN where that does not settle on a well determined line."""
    intercept, slope = (np.full(len(weights), each, dtype=float) for each in start)
    powers = np.vander(x, 3, increasing=True)
    for step in range(QUICK_NEWTON_STEPS):
        lines = np.column_stack([intercept, slope])[: None if step else 1]  # all start alike
        fitted = -lines @ powers[:, :2].T
        np.reciprocal(np.add(np.exp(fitted, out=fitted), 1, out=fitted), out=fitted)
        total, moment = _sums(weights, outcome - fitted, powers[:, :2])
        aa, ab, bb = _sums(weights, np.multiply(fitted, 1 - fitted, out=fitted), powers)
        precision = bb - ab * ab / aa if with_slope else aa
        of_slope = (moment - ab / aa * total) / precision if with_slope else 0 * total
        of_intercept = (total - ab * of_slope) / aa
        intercept, slope = intercept + of_intercept, slope + of_slope
        # Each step squares the error, so that after so small a one it is far below the tolerance.
        settled = (np.abs(of_intercept) + np.abs(of_slope) < 1e-5) & (precision > 1)
        if settled.all():
            break
    return np.where(settled, slope if with_slope else intercept, np.nan)


def _sums(weights: Floats, terms: Floats, powers: Floats) -> Floats:
    """Of weight times term times each power. `terms` has one line, or one for each weighting."""
    if len(terms) == 1:
        return (weights @ (terms.T * powers)).T
    return (np.multiply(terms, weights, out=terms) @ powers).T
