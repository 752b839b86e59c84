"""The empirical ROC curve, built from the one sort of a score column."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from parity.engine.by_class import Counts
from parity.engine.undefined import NO_NEGATIVES, NO_POSITIVES, Undefined
from parity.model.sample import Floats, Integers

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Curve:
    """Point i predicts positive from the i-th distinct score upwards; the last, for no row."""

    scores: Floats
    """Distinct and ascending, after multiplying by `sign` so that higher means positive."""
    true_positives: Integers
    true_negatives: Integers
    sign: int = 1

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
        return int(self.cases @ self.outscored) / (2 * self.positives * self.negatives)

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
    def _edges(self) -> Integers:
        """Where each run of tied scores starts, and where the last ends."""
        starts = np.ones(len(self.scores) + 1, dtype=bool)
        np.not_equal(self.scores[1:], self.scores[:-1], out=starts[1:-1])
        return np.flatnonzero(starts)

    @cached_property
    def curve(self) -> Curve:
        cases_below = np.zeros(len(self.scores) + 1, dtype=np.int64)
        np.cumsum(self.is_case, out=cases_below[1:])
        edges, scores = self._edges, self.scores
        if len(edges) < len(cases_below):
            cases_below, scores = cases_below[edges], scores[edges[:-1]]
        return Curve(scores, cases_below[-1] - cases_below, edges - cases_below, self.sign)

    @cached_property
    def row_ranks(self) -> Integers:
        """For each row in input order, its index among the curve's distinct scores."""
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.repeat(np.arange(len(self._edges) - 1), np.diff(self._edges))
        return ranks

    @cached_property
    def row_is_case(self) -> Flags:
        flags = np.empty_like(self.is_case)
        flags[self.order] = self.is_case
        return flags
