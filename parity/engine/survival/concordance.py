"""Harrell's and Uno's C: of two rows, does the one with the earlier event have the higher risk?"""

from typing import NamedTuple

import numpy as np

from parity.engine.survival.follow_up import NO_CASES, FollowUp, Linearised, reach_of_a_share
from parity.engine.undefined import Numbers, only_if
from parity.model.message import message
from parity.model.sample import Floats, Integers

NO_PAIRS = message("No row is known to outlast a row that has the event.")


class Side(NamedTuple):
    """The rows that can stand on one side of a pair. Their factors multiply the pair's weight."""

    rows: Numbers
    order: Integers
    factors: Floats


def harrell_c(follow_up: FollowUp, ranks: Integers) -> Linearised:
    """A row with a competing event outlasts every case (Wolbers et al. 2009)."""
    order = _order(follow_up)
    order[follow_up.competing] = order.max() + 1
    ones = np.ones(len(order))
    cases = _side(follow_up.cases, order, ones)
    return _concordance(follow_up, ranks, [(cases, _side(ones > 0, order, ones))])


def uno_c(follow_up: FollowUp, ranks: Integers) -> Linearised:
    """Each pair is weighted by the inverse of its chance to be seen (Uno et al. 2011).

    A row whose competing event came first had to be followed only until then (Wolbers et al. 2014).
    The censoring weights count as known, as in R's survival package.
    """
    order, weights, ones = _order(follow_up), follow_up.censoring_weights, np.ones(len(ranks))
    kinds = [(_side(follow_up.cases, order, weights**2), _side(ones > 0, order, ones))]
    if follow_up.competing.any():
        kinds.append(
            (_side(follow_up.cases, -order, weights), _side(follow_up.competing, -order, weights))
        )
    return _concordance(follow_up, ranks, kinds)


def _order(follow_up: FollowUp) -> Integers:
    """Cases come first among the rows of one time, so only two tied cases make no pair."""
    return 2 * follow_up.steps + ~follow_up.cases


def _side(members: Numbers, order: Integers, factors: Floats) -> Side:
    rows = np.flatnonzero(members)
    rows = rows[np.argsort(order[rows])]
    return Side(rows, order[rows], factors[rows])


def _concordance(
    follow_up: FollowUp, ranks: Integers, kinds: list[tuple[Side, Side]]
) -> Linearised:
    """A case makes a pair with each row of the other side that comes later in the order."""
    only_if(follow_up.cases.any(), NO_CASES)
    weights = follow_up.weights
    concordant, pairs = np.zeros(len(ranks)), np.zeros(len(ranks))
    for cases, others in kinds:
        later = len(others.rows) - np.searchsorted(others.order, cases.order, "right")
        weight_of_others = (weights[others.rows] * others.factors)[::-1]
        lower, every = sums_below(
            ranks[others.rows][::-1], weight_of_others, later, ranks[cases.rows]
        )
        concordant[cases.rows] += cases.factors * lower
        pairs[cases.rows] += cases.factors * every

        earlier = np.searchsorted(cases.order, others.order)
        weight_of_cases = weights[cases.rows] * cases.factors
        lower, every = sums_below(ranks[cases.rows], weight_of_cases, earlier, ranks[others.rows])
        concordant[others.rows] += others.factors * (every - lower)
        pairs[others.rows] += others.factors * every
    twice = (weights * pairs).sum()  # each pair was counted from both of its rows
    only_if(twice > 0, NO_PAIRS)
    index = float(np.clip((weights * concordant).sum() / twice, 0, 1))
    reach = reach_of_a_share(index, follow_up.size(follow_up.cases))
    return Linearised(index, 2 * (concordant - index * pairs) / twice, reach)


def sums_below(
    ranks: Integers, weights: Floats, counts: Numbers, limits: Integers
) -> tuple[Floats, Floats]:
    """For each limit, among the first `counts` items: the weight of those that rank below it,
    ties counting half, and the weight of them all.

    The items are parted by one bit of their rank at a time, highest first, keeping their order (a
    wavelet matrix). Those that still agree with a limit then stand together, from `start` to `end`.
    """

    def sums_before(values: Numbers) -> Numbers:
        sums = np.zeros(len(values) + 1, np.result_type(values, np.intp))
        np.cumsum(values, out=sums[1:])
        return sums

    every, below = sums_before(weights)[counts], np.zeros(len(limits))
    start, end = np.zeros_like(counts), counts
    for bit in reversed(range(int(max(ranks.max(), limits.max())).bit_length())):
        low, limit_is_high = ranks & (1 << bit) == 0, limits & (1 << bit) != 0
        lows, weight_of_lows = sums_before(low), sums_before(weights * low)
        below += limit_is_high * (weight_of_lows[end] - weight_of_lows[start])
        start, end = (
            np.where(limit_is_high, lows[-1] + place - (before := lows[place]), before)
            for place in (start, end)
        )
        parted = np.argsort(~low, kind="stable")
        ranks, weights = ranks[parted], weights[parted]
    tied = sums_before(weights)
    return below + (tied[end] - tied[start]) / 2, every
