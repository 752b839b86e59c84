"""Observed against predicted, in tenths of the rows."""

from itertools import pairwise

import numpy as np

from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.curve import Curve
from parity.engine.inference.shares import Share
from parity.engine.registry import of_tallies
from parity.engine.undefined import Numbers, Undefined
from parity.model.sample import Floats

BINS = 10


def rows_below(curve: Curve) -> Numbers:
    return curve.true_negatives + (curve.positives - curve.true_positives)


def tenths(below: Numbers) -> Numbers:
    """The points of a curve that part its rows into tenths. Tied rows stay together."""
    return np.unique(np.searchsorted(below, -(-int(below[-1]) * np.arange(BINS + 1) // BINS)))


def _by_rows(tallies: Tallies) -> Curve:
    return tallies.curve if tallies.rows.weights is None else tallies.ranking.curve


@of_tallies
def calibration_curve(tallies: Tallies) -> Floats:
    """For each tenth of the rows: mean probability, observed share, and its interval."""
    curve, rows, bins = tallies.curve, tallies.rows, []
    sizes = curve.cases + curve.controls
    for start, end in pairwise(tenths(rows_below(_by_rows(tallies)))):
        if rows.plain:
            share = Share(curve.cases[start:end].sum(), sizes[start:end].sum())
        else:
            ranks, is_case = tallies.ranking.row_ranks, tallies.ranking.row_is_case
            share = Share.of(rows, is_case, (ranks >= start) & (ranks < end), guarded=False)
        try:
            lower, upper, _ = share.bounds(tallies.settings)
        except Undefined:
            lower = upper = np.nan
        mean = (curve.scores[start:end] * sizes[start:end]).sum() / share.total
        bins.append((mean, share.value, lower, upper))
    return np.array(bins)
