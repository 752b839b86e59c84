"""Whether rows that share a value are more alike than independent rows would be.

A coarse covariate makes its ties alike too, but then rows with neighbouring values are just as
alike. An id, or the score of a copied row, says nothing of its neighbours.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from parity.doubts.evidence import ROWS_TESTED, ranks
from parity.model.sample import Codes, Floats, Integers

FEWEST_VALUES = 10
FEWEST_SCORES = 16
NEIGHBOURS = 11
LEAST_CORRELATION = 0.2
LEAST_Z = 4.0


def depend(key: Floats, truth: Codes, output: Floats) -> bool:
    """In their truth, or in what the model says of them given their truth."""
    rows = _sorted_sample(key)
    key, truth, output = key[rows], truth[rows], output[rows]
    starts = _starts(key)
    if (np.diff(starts, append=len(key)) > 1).sum() < FEWEST_VALUES:
        return False
    rank = ranks(output)
    residual = rank - (np.bincount(truth, rank) / np.maximum(np.bincount(truth), 1))[truth]
    return _share_their_truth(starts, truth, 3.7) or any(
        _correlate(starts, values) for values in (residual, (truth % 2).astype(float))
    )


def are_copies(score: Floats, truth: Codes) -> bool:
    rows = _sorted_sample(score)
    starts = _starts(score[rows])
    if not FEWEST_SCORES <= len(starts) < len(rows):
        return False
    value = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(rows)))
    counts = np.unique(value * (int(truth.max()) + 1) + truth[rows], return_counts=True)[1]
    # Scores with many digits, most of them unique, hardly tie by chance.
    is_fine = (score[rows].round(5) != score[rows]).mean() > 0.9 and len(starts) > 0.8 * len(rows)
    least = 2.7 if is_fine else 3.7
    if np.gcd.reduce(counts) > 1 or _share_their_truth(starts, truth[rows], least):
        return True
    # A block that was appended twice repeats in its order.
    first = first_rows(score)
    again = (first != np.arange(len(first))) & (truth == truth[first])
    in_step = int((again[1:] & again[:-1] & (np.diff(first) == 1)).sum())
    return in_step >= 8 and 2 * in_step > again.sum()


def first_rows(key: NDArray[Any]) -> Integers:
    """For each row, the first that has its value. A NaN is its own first."""
    _, first, inverse = np.unique(key, return_index=True, return_inverse=True, equal_nan=False)
    return np.asarray(first[inverse])


def _sorted_sample(key: Floats) -> Integers:
    """Of a long table, some of the values with all the rows of each."""
    chosen = ~np.isnan(key)
    if len(key) > ROWS_TESTED:
        bits = np.ascontiguousarray(key).view(np.uint64)
        scrambled = (bits ^ (bits >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
        sampled = scrambled < np.uint64(2**64 * ROWS_TESTED // len(key))
        if len(np.unique(key[sampled])) < 15 * FEWEST_VALUES:  # few values, with many rows each
            sampled = np.arange(len(key)) % (len(key) // ROWS_TESTED) == 0
        chosen &= sampled
    rows = np.flatnonzero(chosen)
    return rows[np.argsort(key[rows], kind="stable")]


def _starts(ascending: Floats) -> Integers:
    return np.flatnonzero(np.diff(ascending, prepend=-np.inf))


def _share_their_truth(starts: Integers, truth: Codes, least_z: float) -> bool:
    """Whether two rows with one value differ in truth far less often than neighbours do."""
    sizes = np.diff(starts, append=len(truth))
    share = np.add.reduceat(truth % 2, starts) / sizes
    within = 2 * share * (1 - share) * sizes / np.maximum(sizes - 1, 1)
    between = share[:-1] + share[1:] - 2 * share[:-1] * share[1:]
    around = np.pad(between, (NEIGHBOURS // 2, NEIGHBOURS // 2 + 1), "symmetric")
    nearby = np.convolve(around, np.ones(NEIGHBOURS) / NEIGHBOURS, "valid")
    pairs = np.minimum(sizes - 1, 3)  # One crowded value must not decide.
    observed, expected = pairs @ within, pairs @ nearby
    # Neighbours that never differ show a covariate that decides the truth.
    by_chance = 2 * (mean := (truth % 2).mean()) * (1 - mean)
    if between.mean() < 0.3 * by_chance or observed > 0.35 * expected:
        return False
    variance = 1.3 * pairs @ (nearby * (1 - np.minimum(nearby, 0.5)))
    return bool(expected - observed > least_z * variance**0.5)


def _correlate(starts: Integers, values: Floats) -> bool:
    """Whether the mean product of two rows with one value exceeds that of two neighbours."""
    if values.std() < 1e-9:
        return False
    values = (values - values.mean()) / values.std()
    sizes = np.diff(starts, append=len(values)).astype(float)
    sums, squares = np.add.reduceat(values, starts), np.add.reduceat(values**2, starts)
    means, tied = sums / sizes, sizes > 1
    pairs = (sizes * (sizes - 1))[tied]
    beside = np.pad(means, 1, "reflect")
    excess = (sums**2 - squares)[tied] / pairs - (means * (beside[:-2] + beside[2:]) / 2)[tied]
    # Its variance if all rows are independent, or as observed where skewed values make that more.
    variance = max(np.mean(2 / pairs + 1 / sizes[tied] ** 2), 0.4 * excess.var())
    return bool(excess.mean() > max(LEAST_CORRELATION, LEAST_Z * (variance / len(excess)) ** 0.5))
