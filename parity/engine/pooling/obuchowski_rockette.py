"""Readers and cases both random: Obuchowski and Rockette (1995), with Hillis' (2007) degrees of
freedom. Every mean and difference is a sum with one term for each reader."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from parity.engine.undefined import Numbers, both_classes, only_if
from parity.model.message import message
from parity.model.sample import Flags, Floats, Integers

ONE_CASE = message("A reader has only one case of a class, and the jackknife needs two.")


class Jackknifed(NamedTuple):
    value: float
    shifts: Floats
    """For each case of the study, how the value changes when that case is left out."""


def jackknifed_share(hit: Flags, cases: Integers, count: int) -> Jackknifed:
    hits, rows = np.bincount(cases, hit, count), np.bincount(cases, minlength=count)
    return _ratio(hits.sum(), len(hit), hits, rows)


def jackknifed_auc(scores: Floats, is_case: Flags, cases: Integers, count: int) -> Jackknifed:
    """A case takes its rows' pairs with it. Those among its own rows must count only once."""
    positives, negatives = (np.bincount(cases, side, count) for side in (is_case, ~is_case))
    m, n = positives.sum(), negatives.sum()
    both_classes(m, n)
    ranks = np.unique(scores, return_inverse=True)[1]
    wins = _below(ranks[is_case], ranks[~is_case])
    losses = m - _below(ranks[~is_case], ranks[is_case])
    lost = np.bincount(cases[is_case], wins, count) + np.bincount(cases[~is_case], losses, count)
    if (positives * negatives).any():
        keys, earlier = cases * len(ranks) + ranks, np.cumsum(negatives) - negatives
        own = _below(keys[is_case], keys[~is_case]) - earlier[cases[is_case]]
        lost -= np.bincount(cases[is_case], own, count)
    return _ratio(wins.sum(), m * n, lost, m * n - (m - positives) * (n - negatives))


def _below(values: Integers, others: Integers) -> Floats:
    """How many of the others lie below each value, a tie counting half."""
    others = np.sort(others)
    return (others.searchsorted(values) + others.searchsorted(values, "right")) / 2


def _ratio(top: float, bottom: float, off_top: Numbers, off_bottom: Numbers) -> Jackknifed:
    """The shifts are NaN if some case holds the whole denominator."""
    left = np.where(off_bottom < bottom, bottom - off_bottom, np.nan)
    return Jackknifed(top / bottom, (top * off_bottom - bottom * off_top) / (bottom * left))


class Panel(NamedTuple):
    """Readers who read under the same modalities, and each one's term of the sum."""

    values: Floats
    shifts: Floats
    """A row for each reader, a column for each case."""

    @classmethod
    def of(cls, terms: Sequence[Jackknifed]) -> "Panel":
        return cls(np.array([each.value for each in terms]), np.array([e.shifts for e in terms]))

    def covariances(self) -> Floats:
        """Between the readers' terms, from the sampling of cases."""
        only_if(not np.isnan(self.shifts).any(), ONE_CASE)
        centred, cases = self.shifts - self.shifts.mean(1, keepdims=True), self.shifts.shape[1]
        return np.asarray(centred @ centred.T * (cases - 1) / cases)


def variance_of_sum(panels: Sequence[Panel], covariances: Floats) -> tuple[float, float]:
    """With its degrees of freedom. `covariances` has the panels' readers in their order.

    The spread within a panel holds the readers' own variance and the part of the cases' variance
    that they do not share. What they share is added: for one panel that is Hillis' max(Cov2, 0),
    and for a difference 2 max(Cov2 - Cov3, 0). A panel of one, such as a model, is fixed.
    """
    shared, spreads, uncertainty, start = covariances.sum(), 0.0, 0.0, 0
    for panel in panels:
        size = len(panel.values)
        own, start = covariances[start : start + size, start : start + size], start + size
        if size > 1:
            spread = size * float(np.var(panel.values, ddof=1))
            shared -= (size * own.trace() - own.sum()) / (size - 1)
            spreads, uncertainty = spreads + spread, uncertainty + spread**2 / (size - 1)
    variance = spreads + max(float(shared), 0)
    return variance, variance**2 / uncertainty if uncertainty else inf
