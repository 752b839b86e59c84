"""Calibration in one number, as functions of probabilities `p` and outcomes `y` of 0 and 1."""

import numpy as np
from scipy.special import chdtrc, ndtr

from parity.engine.classification.lowess import SPAN, Windows, quadratic_loess
from parity.engine.undefined import Numbers, only_if
from parity.model.message import message
from parity.model.sample import Codes, Floats, Integers

BINS = 10
LEAST_EXPECTED = 1e-100
NO_VARIANCE = message("Every probability is 0, 0.5 or 1, so the statistic has no variance.")
CERTAIN_AND_WRONG = message("In one group an outcome occurred whose probability is 0.")
ALL_CERTAIN = message("Every probability is 0 or 1.")


def equal_width_bins(p: Floats, bins: int = BINS, right: bool = True) -> Integers:
    """With `right`, a probability on an edge belongs to the bin below it."""
    return (np.arange(1, bins) / bins).searchsorted(p, "left" if right else "right")


def equal_count_bins(p: Floats, bins: int = BINS) -> Integers:
    """Each bin ends at a quantile (Hyndman and Fan's type 7), so tied rows stay together."""
    ordered = np.sort(p, kind="stable")  # quick if they are in order already
    return ordered[(len(p) - 1) * np.arange(1, bins) // bins].searchsorted(p)


def top_label(proba: Floats, truth: Codes) -> tuple[Floats, Floats]:
    """Each row's largest probability, and whether that class is the true one."""
    return proba.max(axis=1), (proba.argmax(axis=1) == truth).astype(float)


def binned_error(
    p: Floats, y: Floats, bins: int = BINS, equal_count: bool = False, right: bool = True
) -> float:
    """The expected calibration error (Naeini, Cooper and Hauskrecht, 2015)."""
    each = equal_count_bins(p, bins) if equal_count else equal_width_bins(p, bins, right)
    return float(np.abs(np.bincount(each, y - p)).sum() / len(p))


def enough_expected(p: Floats) -> bool:
    """Whether the groups expect at least one of their rarer outcome, by the harmonic mean. With
    fewer, the test rejects a calibrated model about twice as often as it says."""
    each = equal_count_bins(p)
    rarer = np.minimum(np.bincount(each, p), np.bincount(each, 1 - p))
    return bool(np.mean(1 / rarer[rarer > LEAST_EXPECTED]) <= 1 + 1e-9)


def hosmer_lemeshow_test(
    p: Floats, y: Floats, groups: int = BINS, equal_count: bool = True, fitted: int = 0
) -> tuple[float, float]:
    """The statistic and its p-value. Each coefficient `fitted` to these rows costs a degree."""
    each = equal_count_bins(p, groups) if equal_count else equal_width_bins(p, groups)
    gaps, events, others = (np.bincount(each, values) for values in (y - p, p, 1 - p))
    uncertain = np.minimum(events, others) > LEAST_EXPECTED
    only_if((np.abs(gaps[~uncertain]) < 0.5).all(), CERTAIN_AND_WRONG)
    only_if(uncertain.any(), ALL_CERTAIN)
    # Counted for the rarer outcome, the gap of a group near 0 or 1 keeps its digits.
    gaps = np.where(events < others, gaps, others - np.bincount(each, 1 - y))[uncertain]
    statistic = float((gaps**2 * (1 / events[uncertain] + 1 / others[uncertain])).sum())
    return statistic, float(chdtrc(uncertain.sum() - fitted, statistic))


def spiegelhalter_test(p: Floats, y: Floats) -> tuple[float, float]:
    """Spiegelhalter (1986): the Brier score against the one that the probabilities promise."""
    leverage = 1 - 2 * p
    variance = (leverage * leverage * p * (1 - p)).sum()
    only_if(variance > LEAST_EXPECTED, NO_VARIANCE)
    z = float(((y - p) * leverage).sum() / np.sqrt(variance))
    return z, float(2 * ndtr(-abs(z)))


def summaries(gaps: Floats, weights: Floats | None = None) -> dict[str, Numbers]:
    """Austin and Steyerberg (2019): of each row's distance from the curve to the diagonal."""
    if weights is None:
        median, ninetieth = np.quantile(gaps, [0.5, 0.9])
    else:
        order = np.argsort(gaps)
        shares = np.cumsum(weights[order]) / weights.sum()
        median, ninetieth = gaps[order[shares.searchsorted(np.array([0.5, 0.9]) - 1e-9)]]
    mean = np.average(gaps, weights=weights)
    return {"ici": mean, "e50": median, "e90": ninetieth, "emax": gaps.max()}


def smooth_errors(p: Floats, y: Floats, span: float = SPAN, degree: int = 1) -> dict[str, Numbers]:
    """By lowess; with `degree` 2, by R's loess."""
    order = np.argsort(p)
    p, y = p[order], y[order]
    if degree == 2:
        return summaries(np.abs(quadratic_loess(p, y, span) - p))
    windows = Windows.of(p, span)
    return summaries(np.abs(np.interp(p, windows.anchors, windows.fit(p, y)) - p))
