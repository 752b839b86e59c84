"""An audit's rows as the measures of this folder take them."""

from functools import cached_property
from typing import Any

import numpy as np

from parity.engine.classification.tallies.rows import Rows
from parity.engine.survival.follow_up import FollowUp
from parity.model.sample import Flags, Floats, Integers


class Cohort:
    """One model on some rows. In a bootstrap replicate, `drawn` are the rows that it holds.
    A `cut` takes the place of the model's own threshold."""

    def __init__(
        self, rows: Rows, drawn: Integers | slice = slice(None), cut: float | None = None
    ) -> None:
        self.rows, self.drawn, self.cut = rows, drawn, cut
        self.kept: dict[str, Any] = {}

    @cached_property
    def follow_up(self) -> FollowUp:
        if self.cut is not None or not isinstance(self.drawn, slice):
            return cohort_of(self.rows).follow_up.among(self.drawn)
        rows = self.rows
        times, horizon = rows.sample.target.times, rows.model.horizon
        assert times is not None and horizon is not None
        return FollowUp.of(rows.own(times), rows.truth, horizon, rows.weights)

    @cached_property
    def risk(self) -> Floats:
        return self.rows.scores[self.drawn]

    @cached_property
    def ranks(self) -> Integers:
        """From 0 for the lowest risk. Tied rows share one."""
        return np.unique(self.rows.sign * self.risk, return_inverse=True)[1]

    @cached_property
    def positive(self) -> Flags:
        if self.cut is not None:
            return self.rows.sign * self.risk >= self.rows.sign * self.cut
        return np.asarray(self.rows.predicted[self.drawn] == 0)


def cohort_of(rows: Rows, cut: float | None = None) -> Cohort:
    return rows.once(("cohort", cut), lambda: Cohort(rows, cut=cut))
