"""Logistic regression on one variable, by maximum likelihood."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.polynomial import Polynomial
from scipy.special import expit

from parity.engine.classification.tallies.curve import SCORES_AT_ONCE
from parity.engine.undefined import Numbers, Unsolved, only_if
from parity.model.message import message
from parity.model.sample import Floats

MOST_NEWTON_STEPS = 200
LARGEST_STANDARD_ERROR = 100
TAYLOR_ORDER = 8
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
    x: Floats, used: Numbers, outcome: Numbers, line: tuple[float, float], with_slope: bool
) -> Callable[[Floats, Floats], Floats]:
    """Fits under many weightings at once, for those whose line lies near `line`; else NaN.

    The score is expanded about that line. Its coefficients are sums over the rows, which one
    matrix product gives for all weightings, and Newton's method then touches no row.
    """
    fitted = expit(line[0] + line[1] * x)
    terms, derivative = [(fitted - outcome) * used], Polynomial([0, 1])
    for order in range(1, TAYLOR_ORDER + 1):  # each derivative of expit is a polynomial in it
        derivative = derivative.deriv() * Polynomial([0, 1, -1]) / order
        terms.append(derivative(fitted) * used)
    powers = [(j, m) for j in range(TAYLOR_ORDER + 1) for m in range(j + 2 if with_slope else 1)]
    columns = np.column_stack([terms[j] * x**m for j, m in powers])
    # The term of order j is (a + b x)^j. For the two scores it is multiplied by 1 and by x.
    orders = [(j, k) for j in range(TAYLOR_ORDER + 1) for k in range(j + 1 if with_slope else 1)]
    of_a, of_b = np.array([(j - k, k) for j, k in orders]).T
    factors = np.array([comb(j, k) for j, k in orders])
    picks = [[powers.index((j, k + by_x)) for j, k in orders] for by_x in range(1 + with_slope)]
    last, spread = of_a + of_b >= TAYLOR_ORDER - 1, np.abs(x).max()

    def solve(weights: Floats, unit: Floats) -> Floats:
        moments = (weights @ columns)[:, picks] * factors
        shift = np.zeros((len(weights), 2))
        for _ in range(5):
            a, b = (np.vander(each, TAYLOR_ORDER + 1, increasing=True) for each in shift.T)
            slopes = [of_a * a[:, of_a - 1] * b[:, of_b], of_b * a[:, of_a] * b[:, of_b - 1]]
            score = moments * (a[:, of_a] * b[:, of_b])[:, None]
            information = moments @ np.stack(slopes[: 1 + with_slope], axis=-1)
            step, precision = _solve(information, score.sum(axis=-1))
            shift[:, : 1 + with_slope] -= step
        left_out = np.abs(_solve(information, score[..., last].sum(axis=-1))[0]).max(axis=-1)
        settled = (np.maximum(np.abs(step).max(axis=-1), left_out) < 1e-8) & (precision > unit)
        settled &= np.abs(shift) @ [1, spread] < 3  # the expansion holds within π
        return np.where(settled, line[with_slope] + shift[:, int(with_slope)], np.nan)

    return solve


def _solve(information: Floats, score: Floats) -> tuple[Floats, Floats]:
    """Newton's step for each replicate, and the information on its last coefficient."""
    if score.shape[-1] == 1:
        return score / information[:, 0], information[:, 0, 0]
    (aa, ab), (_, bb) = information.T
    precision = bb - ab * ab / aa
    second = (score[:, 1] - ab / aa * score[:, 0]) / precision
    return np.column_stack([(score[:, 0] - ab * second) / aa, second]), precision
