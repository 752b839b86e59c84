"""The empirical ROC curve, built from the one sort of a score column."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from parity.engine.by_class import Counts
from parity.engine.undefined import NO_NEGATIVES, NO_POSITIVES, Undefined
from parity.model.sample import Floats, Integers

Flags = NDArray[np.bool_]

SCORES_AT_ONCE = 1 << 14


@dataclass(frozen=True, eq=False)
class Curve:
    """Point i predicts positive from the i-th distinct score upwards; the last, for no row."""

    scores: Floats
    """Distinct and ascending, after multiplying by `sign` so that higher means positive."""
    true_positives: Integers
    true_negatives: Integers
    sign: int = 1

    @classmethod
    def of_sorted(cls, scores: Floats, is_case: Flags, sign: int) -> Self:
        starts = np.ones(len(scores) + 1, dtype=bool)
        np.not_equal(scores[1:], scores[:-1], out=starts[1:-1])
        rows_below = np.flatnonzero(starts)
        cases_below = np.zeros(len(starts), dtype=np.int64)
        np.cumsum(is_case, out=cases_below[1:])
        if len(rows_below) < len(starts):
            cases_below, scores = cases_below[rows_below], scores[rows_below[:-1]]
        rows_below -= cases_below
        return cls(
            scores, np.subtract(cases_below[-1], cases_below, out=cases_below), rows_below, sign
        )

    @classmethod
    def of_scores(cls, scores: Floats, is_case: Flags, sign: int) -> Self:
        """Without the rows' order, which makes the sort four times faster.

        The bits of doubles of one sign sort as their sizes do. Shifting out the sign leaves
        room for the class to ride along in the last bit.
        """
        keys = scores.view(np.uint64) << np.uint64(1)
        keys |= is_case
        negative = scores < 0 if sign > 0 else scores > 0
        below_zero = int(np.count_nonzero(negative))
        if below_zero:
            keys = np.concatenate([np.sort(keys[negative])[::-1], np.sort(keys[~negative])])
        else:
            keys = np.sort(keys)
        sorted_is_case = (keys.astype(np.uint8) & 1).view(bool)
        keys >>= np.uint64(1)
        oriented = keys.view(np.float64)
        oriented[:below_zero] *= -1
        return cls.of_sorted(oriented, sorted_is_case, sign)

    @classmethod
    def of_labels(cls, counts: Counts) -> Self:
        """Predicted labels as scores of 0 and 1."""
        scores = [0.0] * bool(counts.predicted_negatives) + [1.0] * bool(counts.predicted_positives)
        inner = len(scores) - 1
        return cls(
            np.array(scores),
            np.array([counts.positives, *[counts.true_positives] * inner, 0]),
            np.array([0, *[counts.true_negatives] * inner, counts.negatives]),
        )

    @property
    def positives(self) -> int:
        return int(self.true_positives[0])

    @property
    def negatives(self) -> int:
        return int(self.true_negatives[-1])

    @property
    def missing_side(self) -> Undefined | None:
        return NO_POSITIVES if not self.positives else NO_NEGATIVES if not self.negatives else None

    @cached_property
    def cases(self) -> Integers:
        """Positives at each distinct score."""
        return self.true_positives[:-1] - self.true_positives[1:]

    @cached_property
    def controls(self) -> Integers:
        return self.true_negatives[1:] - self.true_negatives[:-1]

    @cached_property
    def outscored(self) -> Integers:
        """Twice the negatives below each score, those tied with it counting half."""
        return self.true_negatives[:-1] + self.true_negatives[1:]

    @cached_property
    def outscoring(self) -> Integers:
        """Twice the positives above each score, those tied with it counting half."""
        return self.true_positives[:-1] + self.true_positives[1:]

    @cached_property
    def auc(self) -> float:
        doubled = sum(int(part.cases @ part.outscored) for part in self.stretches())
        return doubled / (2 * self.positives * self.negatives)

    def stretches(self) -> Iterator["Curve"]:
        """For sums over the scores: pieces that stay in the processor's cache are far quicker."""
        for start in range(0, len(self.scores), SCORES_AT_ONCE):
            end = start + SCORES_AT_ONCE
            points = slice(start, end + 1)
            yield Curve(
                self.scores[start:end], self.true_positives[points], self.true_negatives[points]
            )

    @cached_property
    def points(self) -> Floats:
        """Specificity and sensitivity, a row for each point."""
        columns = np.empty((2, len(self.true_positives)))
        np.divide(self.true_negatives, self.negatives, out=columns[0])
        np.divide(self.true_positives, self.positives, out=columns[1])
        return columns.T

    @cached_property
    def thresholds(self) -> Floats:
        """In the user's scale: halfway between scores, or the upper if no double lies between."""
        lower, upper = self.scores[:-1], self.scores[1:]
        cuts = np.empty(len(self.scores) + 1)
        cuts[0], cuts[-1] = -np.inf, np.inf
        middle = cuts[1:-1]
        with np.errstate(over="ignore"):
            np.add(lower, upper, out=middle)
        middle /= 2
        overflowed = np.isinf(middle)
        middle[overflowed] = lower[overflowed] / 2 + upper[overflowed] / 2
        np.copyto(middle, upper, where=middle == lower)
        return cuts if self.sign > 0 else 0.0 - cuts

    def point_at(self, threshold: float) -> int:
        return int(np.searchsorted(self.scores, self.sign * threshold))

    def counts(self, point: int) -> Counts:
        found, cleared = int(self.true_positives[point]), int(self.true_negatives[point])
        return Counts(found, self.positives - found, self.negatives - cleared, cleared)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Rows in score order. Subgroups and resamples reuse it and never sort again."""

    order: Integers
    """Row numbers, from the least positive score to the most."""
    scores: Floats
    is_case: Flags
    """This and `scores` are in that order too."""
    sign: int

    @classmethod
    def of(cls, scores: Floats, is_case: Flags, sign: int) -> Self:
        oriented = scores if sign > 0 else -scores
        order = np.argsort(oriented)
        return cls(order, oriented.take(order), is_case.take(order), sign)

    def within(self, member: Flags) -> Self:
        """The ranking of a subgroup, its rows numbered from 0 in their input order."""
        kept = member[self.order]
        numbers = np.cumsum(member) - 1
        return type(self)(
            numbers[self.order[kept]], self.scores[kept], self.is_case[kept], self.sign
        )

    @cached_property
    def curve(self) -> Curve:
        return Curve.of_sorted(self.scores, self.is_case, self.sign)

    @cached_property
    def row_ranks(self) -> Integers:
        """For each row in input order, its index among the curve's distinct scores."""
        ranks = np.empty_like(self.order)
        tied = self.curve.cases + self.curve.controls
        ranks[self.order] = np.repeat(np.arange(len(tied)), tied)
        return ranks

    @cached_property
    def row_is_case(self) -> Flags:
        flags = np.empty_like(self.is_case)
        flags[self.order] = self.is_case
        return flags
