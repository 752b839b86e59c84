"""The empirical ROC curve, built from the one sort of a score column."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from parity.engine.classification.tallies.counts import Counts
from parity.engine.undefined import Numbers, both_classes
from parity.model.sample import Flags, Floats, Integers

SCORES_AT_ONCE = 1 << 14


@dataclass(frozen=True, eq=False)
class Curve:
    """Point i predicts positive from the i-th distinct score upwards; the last, for no row.

    The counts may be sums of weights, and may have a leading axis for replicates.
    """

    scores: Floats
    """Distinct and ascending, after multiplying by `sign` so that higher means positive."""
    true_positives: Numbers
    true_negatives: Numbers
    sign: int = 1
    slack: float = 0.0
    """Rates this close count as equal: sums of weights round differently on the two sides."""
    _best: dict[str, Integers] = field(default_factory=dict, init=False)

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

    @classmethod
    def of_weights(
        cls, scores: Floats, controls: Floats, cases: Floats, sign: int, slack: float
    ) -> Self:
        found, cleared = np.zeros((2, *cases.shape[:-1], cases.shape[-1] + 1))
        np.cumsum(cases[..., ::-1], axis=-1, out=found[..., -2::-1])
        np.cumsum(controls, axis=-1, out=cleared[..., 1:])
        curve = cls(scores, found, cleared, sign, slack)
        vars(curve).update(cases=cases, controls=controls)  # as differences they would lose digits
        return curve

    @property
    def positives(self) -> Numbers:
        return self.true_positives.T[0]

    @property
    def negatives(self) -> Numbers:
        return self.true_negatives.T[-1]

    def exists(self) -> Numbers:
        return both_classes(self.positives, self.negatives)

    @cached_property
    def cases(self) -> Numbers:
        """Positives at each distinct score."""
        return self.true_positives[..., :-1] - self.true_positives[..., 1:]

    @cached_property
    def controls(self) -> Numbers:
        return self.true_negatives[..., 1:] - self.true_negatives[..., :-1]

    @cached_property
    def outscored(self) -> Numbers:
        """Twice the negatives below each score, those tied with it counting half."""
        return self.true_negatives[..., :-1] + self.true_negatives[..., 1:]

    @cached_property
    def outscoring(self) -> Numbers:
        """Twice the positives above each score, those tied with it counting half."""
        return self.true_positives[..., :-1] + self.true_positives[..., 1:]

    @cached_property
    def precisions(self) -> Numbers:
        """From the highest threshold down. Where a replicate has no row yet, it is 1."""
        found = self.true_positives[..., -2::-1]
        called = np.cumsum(self.controls[..., ::-1], axis=-1, dtype=float)
        called += found
        return np.fmin(np.divide(found, called, out=called), 1, out=called)

    @cached_property
    def auc(self) -> Numbers:
        whole = self.exists() * 2 * self.positives * self.negatives
        return sum(np.vecdot(part.cases, part.outscored) for part in self.stretches()) / whole

    def stretches(self) -> Iterator["Curve"]:
        """For sums over the scores: pieces that stay in the processor's cache are far quicker."""
        if len(self.scores) <= SCORES_AT_ONCE:
            yield self
            return
        for start in range(0, len(self.scores), SCORES_AT_ONCE):
            end = start + SCORES_AT_ONCE
            points = np.s_[..., start : end + 1]
            yield Curve(
                self.scores[start:end], self.true_positives[points], self.true_negatives[points]
            )

    @cached_property
    def points(self) -> Floats:
        """Specificity and sensitivity, a row for each point."""
        self.exists()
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
        found, cleared = self.true_positives.T[point], self.true_negatives.T[point]
        if self.slack:
            missed, alarms = self.cases[..., :point], self.controls[..., point:]
            return Counts(found, missed.sum(axis=-1), alarms.sum(axis=-1), cleared)
        return Counts(found, self.positives - found, self.negatives - cleared, cleared)

    def best(self, rule: str) -> Integers:
        """The points that tie for best, the most sensitive first.

        The criterion is taken in double precision, as pROC's is, so that rounding breaks the same
        ties on both sides.
        """

        def cost(start: int) -> Numbers:
            specificity, sensitivity = self.points[start : start + SCORES_AT_ONCE].T
            if rule == "youden":
                return -(sensitivity + specificity)
            return np.square(1 - sensitivity) + np.square(1 - specificity)

        if rule not in self._best:
            lowest = {at: cost(at).min() for at in range(0, len(self.points), SCORES_AT_ONCE)}
            best = min(lowest.values()) + self.slack
            self._best[rule] = np.concatenate(
                [at + np.flatnonzero(cost(at) <= best) for at in lowest if lowest[at] <= best]
            )
        return self._best[rule]
