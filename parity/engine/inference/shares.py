"""A proportion with what its interval needs, under any design."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.counts import Counts
from parity.engine.classification.tallies.rows import Rows
from parity.engine.inference.binomial import clopper_pearson, normal_quantile, t_quantile, wilson
from parity.engine.inference.linearisation import LEAST_ERROR, Influence, cluster_sums, kish_size
from parity.engine.undefined import NO_ROWS, Numbers, ratio
from parity.model.message import Message, message
from parity.model.sample import Flags
from parity.model.settings import Settings

FALLBACK = message("exact, each cluster counted as one case")


class Bounds(NamedTuple):
    lower: float
    upper: float
    method: Message | None = None
    """If the usual one gives no interval."""


def effective_size(spread: float, influence: Influence) -> float | None:
    """As many independent rows, each with the variance `spread`, would be as precise."""
    clusters = len(influence.of_clusters)
    variance = influence.squares * clusters / (clusters - 1)
    return spread / variance if variance > LEAST_ERROR**2 else None


@dataclass(frozen=True)
class Share:
    hits: float
    total: float
    influence: Influence | None = None
    """None for independent rows of equal weight, and then the rest is not needed."""
    rows: int = 0
    least_size: float = 0
    """The size if every cluster were one case."""

    @classmethod
    def of(cls, rows: Rows, hit: Flags, among: Flags) -> Self:
        _, misses, hits = rows.sums(among * (1 + hit.astype(np.intp)), 3)
        share = ratio(hits, hits + misses, NO_ROWS)
        if rows.weights is None and rows.sample.clusters is None:
            return cls(hits, hits + misses)
        influence = Influence.of(rows, among * (hit - share) / (hits + misses), among)
        least_size = kish_size(cluster_sums(rows, among))
        return cls(hits, hits + misses, influence, int(np.count_nonzero(among)), least_size)

    @property
    def value(self) -> float:
        return self.hits / self.total

    @property
    def size(self) -> float | None:
        """None if the clusters do not vary, as at 0 and at 1."""
        if self.influence is None:
            return self.total
        if self.hits in (0, self.total):
            return None
        return effective_size(self.value * (1 - self.value), self.influence)

    def bounds(self, settings: Settings) -> Bounds:
        """Under a design, as Korn and Graubard (1998): the usual interval on the effective size."""
        level, exact, share = settings.level, settings.interval == "exact", self.value
        if self.influence is None:
            if exact:
                return Bounds(*clopper_pearson(self.hits, self.total, level))
            return Bounds(*wilson(self.hits, self.total, normal_quantile(level)))
        t, size = t_quantile(level, self.influence.freedom), self.size
        if size is None:
            return Bounds(
                *clopper_pearson(share * self.least_size, self.least_size, level), FALLBACK
            )
        if not exact:
            return Bounds(*wilson(share * size, size, t))
        size *= (t_quantile(level, self.rows - 1) / t) ** 2
        return Bounds(*clopper_pearson(share * size, size, level))


SAME_AS = {"recall": "sensitivity", "ppv": "precision", "prevalence": "event_rate"}


def _fraction(measure: str, counts: Counts) -> tuple[Numbers, Numbers]:
    return {
        "sensitivity": (counts.true_positives, counts.positives),
        "miss_rate": (counts.false_negatives, counts.positives),
        "specificity": (counts.true_negatives, counts.negatives),
        "alarm_rate": (counts.false_positives, counts.negatives),
        "precision": (counts.true_positives, counts.predicted_positives),
        "npv": (counts.true_negatives, counts.predicted_negatives),
        "event_rate": (counts.positives, counts.total),
        "selection_rate": (counts.predicted_positives, counts.total),
    }[SAME_AS.get(measure, measure)]


def flags_of(measure: str, tallies: Tallies) -> tuple[Flags, Flags]:
    """Of a proportion: the rows that count towards it, and those that it is taken among."""
    rows = tallies.rows
    if measure in ("accuracy", "equivocal_rate"):
        hit = rows.truth == rows.predicted if measure == "accuracy" else rows.equivocal
        return hit, np.ones_like(hit)
    actual, called = rows.truth == tallies.event, rows.predicted == tallies.event
    each_row = Counts(actual & called, actual & ~called, ~actual & called, ~actual & ~called)
    return _fraction(measure, each_row)


def share_of(measure: str, tallies: Tallies) -> Share:
    rows = tallies.rows

    def make() -> Share:
        if rows.settings.designed or measure == "equivocal_rate":
            return Share.of(rows, *flags_of(measure, tallies))
        if measure == "accuracy":
            return Share(rows.table.trace(), rows.table.sum())
        return Share(*_fraction(measure, tallies.counts))

    return rows.once(("share", SAME_AS.get(measure, measure), tallies.event), make)
