"""Variances under a design: each row's influence on an estimate, summed within its cluster."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Self

import numpy as np

from parity.engine.classification.tallies.rows import Rows
from parity.engine.inference.binomial import t_quantile
from parity.engine.undefined import Numbers, only_if
from parity.model.message import message
from parity.model.sample import Flags, Floats

LEAST_ERROR = 1e-12
ONE_CLUSTER = message("The rows that it rests on all belong to one cluster.")
NO_SPREAD = message("Its estimated variance is 0, and an interval of no width would mislead.")


def cluster_sums(rows: Rows, values: Numbers) -> Floats:
    """Of weight times value, for every cluster of the whole sample."""
    weighted = values if rows.weights is None else values * rows.weights
    count = rows.sample.design.clusters or len(rows.sample.truth)
    return np.bincount(rows.clusters, weighted, count).astype(float, copy=False)


def kish_size(weights: Floats) -> float:
    return float(weights.sum() ** 2 / np.square(weights).sum())


@dataclass(frozen=True)
class Influence:
    of_clusters: Floats
    clusters: int
    """How many the estimate rests on."""

    @classmethod
    def of(cls, rows: Rows, per_weight: Floats, among: Flags | None = None) -> Self:
        """`per_weight` is the estimate's derivative by each row's weight."""
        if rows.variant == "prevalence":  # the classes' shares are given, and add no variance
            means = rows.reweighted(per_weight).sums(rows.truth, 2) / rows.sums(rows.truth, 2)
            per_weight = per_weight - means[rows.truth]
        present = cluster_sums(rows, np.ones(len(per_weight)) if among is None else among)
        return cls(cluster_sums(rows, per_weight), int(np.count_nonzero(present)))

    def less(self, other: Self, scales: tuple[float, float] = (1, 1)) -> Self:
        """Of a difference. Clusters that the two share count as dependent."""
        sums = self.of_clusters * scales[0] - other.of_clusters * scales[1]
        return type(self)(sums, min(self.clusters, other.clusters))

    @cached_property
    def squares(self) -> float:
        return float(np.square(self.of_clusters).sum())

    @property
    def freedom(self) -> int:
        only_if(self.clusters > 1, ONE_CLUSTER)
        return self.clusters - 1

    @property
    def error(self) -> float:
        """The standard error."""
        error = sqrt(self.squares * self.clusters / self.freedom)
        only_if(error > LEAST_ERROR, NO_SPREAD)
        return error

    def margin(self, level: float) -> float:
        return self.error * t_quantile(level, self.freedom)
