"""The order of the rows by score."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from parity.engine.classification.tallies.curve import Curve
from parity.model.sample import Flags, Floats, Integers

Sums = Callable[[Integers, int], Floats]
"""Given each row's slot and the number of slots, the weight in each."""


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

    def weighted(self, sums: Sums, slack: float) -> Curve:
        return self._gathered(sums, slack, *self._every_score)

    def corners(self, sums: Sums, slack: float, every_case: bool) -> Curve:
        return self._gathered(
            sums, slack, *(self._precision_steps if every_case else self._straight_pieces)
        )

    def _gathered(self, sums: Sums, slack: float, scores: Floats, slots: Integers) -> Curve:
        found = sums(slots, 2 * len(scores))
        return Curve.of_weights(
            scores, found[..., : len(scores)], found[..., len(scores) :], self.sign, slack
        )

    @cached_property
    def _every_score(self) -> tuple[Floats, Integers]:
        return self.curve.scores, self.row_ranks + len(self.curve.scores) * self.row_is_case

    @cached_property
    def _straight_pieces(self) -> tuple[Floats, Integers]:
        """Neighbouring scores of one class alone lie on one straight piece of the curve."""
        kind = (self.curve.cases > 0) + 2 * (self.curve.controls > 0)
        return self._merged((kind[1:] != kind[:-1]) | (kind[1:] == 3))

    @cached_property
    def _precision_steps(self) -> tuple[Floats, Integers]:
        """Precision is read at each positive, so there only the negatives can be merged."""
        return self._merged(self.curve.cases[1:] + self.curve.cases[:-1] > 0)

    def _merged(self, apart: Flags) -> tuple[Floats, Integers]:
        starts = np.r_[True, apart]
        scores = self.curve.scores[starts]
        return scores, (np.cumsum(starts) - 1)[self.row_ranks] + len(scores) * self.row_is_case
