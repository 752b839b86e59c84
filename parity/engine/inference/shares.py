"""A proportion with what its interval needs, under any design."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf, sqrt
from typing import NamedTuple, Self

import numpy as np

from parity.engine.classification import table
from parity.engine.classification.by_class import SAME_AS
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.counts import Counts
from parity.engine.classification.tallies.rows import Rows
from parity.engine.inference.binomial import (
    Interval,
    clopper_pearson,
    normal_quantile,
    t_quantile,
    wilson,
)
from parity.engine.inference.estimates import (
    LEAST_ERROR,
    cautious,
    cluster_sums,
    guard_level,
    kish_size,
    linearised,
    moment,
    quantile,
)
from parity.engine.registry import INFLUENCES, Influence
from parity.engine.undefined import NO_ROWS, Numbers, ratio
from parity.model.estimate import Estimate
from parity.model.message import Message, message
from parity.model.sample import Flags
from parity.model.settings import Settings

FALLBACK = message("exact, each cluster counted as one case")
OF_ALL_ROWS = ("equivocal_rate", *table.TOP_K)


class Bounds(NamedTuple):
    lower: float
    upper: float
    method: Message | None = None
    """If the usual one gives no interval."""


def effective_size(spread: float, estimate: Estimate) -> float | None:
    """As many independent rows, each with the variance `spread`, would be as precise. As in a
    survey's domain, all clusters of the sample count, also those with none of these rows."""
    assert estimate.influence is not None
    clusters = len(estimate.influence)
    variance = moment(estimate, 2) * clusters / max(clusters - 1, 1)
    return spread / variance if variance > LEAST_ERROR**2 else None


def _hits_and_misses(rows: Rows, hit: Flags, among: Flags) -> tuple[float, float]:
    if rows.weights is None:
        return float(np.count_nonzero(hit & among)), float(np.count_nonzero(~hit & among))
    return (rows.weights * (hit & among)).sum(), (rows.weights * (~hit & among)).sum()


def _influence(
    hit: Flags, among: Flags, hits: float, misses: float, of_class: Flags | None = None
) -> Influence:
    """Of a predictive value, only rows `of_class` can be hits and only the others misses. That
    matters where the classes differ in weight."""
    share, total = hits / (hits + misses), hits + misses
    steps = [[0, 0], [-share, 1 - share]] if of_class is None else [[-share, 0], [0, 1 - share]]
    return Influence(
        lambda: among * (hit - share) / total,
        possible=np.array(steps) / total,
        strata=lambda: among if of_class is None else of_class,
        counted=True,
    )


@dataclass(frozen=True)
class Share:
    hits: float
    total: float
    estimate: Estimate | None = None
    """None for independent rows of equal weight, and then the rest is not needed."""
    rows: int = 0
    least_size: float = 0
    """Kish's effective number of clusters: the size if each cluster's rows were copies of one."""
    weighted: bool = False
    reweighted: bool = False
    """To a stated prevalence."""

    @classmethod
    def of(
        cls,
        rows: Rows,
        hit: Flags,
        among: Flags,
        of_class: Flags | None = None,
        *,
        guarded: bool = True,
    ) -> Self:
        """One that is not `guarded` is spared the search for the worst further row."""
        hits, misses = _hits_and_misses(rows, hit, among)
        share = ratio(hits, hits + misses, NO_ROWS)
        if rows.plain:
            return cls(hits, hits + misses)
        of, weights = _influence(hit, among, hits, misses, of_class), cluster_sums(rows, among)
        of = of if guarded else of._replace(possible=None)
        estimate = linearised(rows, share, of, weights > 0)
        sizes = int(np.count_nonzero(among)), kish_size(weights)
        weighted = rows.weights is not None, rows.variant == "prevalence"
        return cls(hits, hits + misses, estimate, *sizes, *weighted)

    @property
    def value(self) -> float:
        return self.hits / self.total

    @property
    def size(self) -> float | None:
        """The effective size. None if the clusters do not vary, as at 0 and at 1."""
        if self.estimate is None:
            return self.total
        if self.hits in (0, self.total):
            return None
        return effective_size(self.value * (1 - self.value), self.estimate)

    def bounds(self, settings: Settings) -> Bounds:
        """Under a design, as Korn and Graubard (1998): the usual interval on the effective size."""
        level, exact, share = settings.level, settings.interval == "exact", self.value
        if self.estimate is None:
            if exact:
                return Bounds(*clopper_pearson(self.hits, self.total, level))
            return Bounds(*wilson(self.hits, self.total, normal_quantile(level)))
        t, size = quantile(self.estimate, level), self.size
        if size is None:
            return Bounds(
                *clopper_pearson(share * self.least_size, self.least_size, level), FALLBACK
            )
        if not exact:
            return Bounds(*wilson(share * size, size, t))
        size *= (t_quantile(level, self.rows - 1) / t) ** 2
        return Bounds(*clopper_pearson(share * size, size, level))

    def guard(self, settings: Settings) -> Interval:
        """What every interval of it must hold, so that neither side misses twice too often."""
        level, share = guard_level(settings.level, exact=True), self.value
        if self.estimate is None:
            return clopper_pearson(self.hits, self.total, level)
        if self.size is None:
            lower, upper, _ = self.bounds(settings)
            if self.weighted:  # the row that is missing could be a heavy one
                least, most = cautious(self.estimate, level)
                return min(lower, least), max(upper, most)
            return lower, upper
        if self.reweighted:  # the fixed shares of the classes give it a skew of their own
            return cautious(self.estimate, guard_level(settings.level))
        # Towards 0.5 a small sample hides its variance; towards the nearer end the skew is known.
        lower, upper = cautious(self.estimate, level)
        size = self.size * (normal_quantile(level) / quantile(self.estimate, level)) ** 2
        exact = clopper_pearson(share * size, size, level)
        if share > 0.5 + LEAST_ERROR:
            return lower, exact[1]
        return (exact[0] if share < 0.5 - LEAST_ERROR else lower), upper


def _fraction(measure: str, counts: Counts) -> tuple[Numbers, Numbers]:
    return {
        "sensitivity": (counts.true_positives, counts.positives),
        "miss_rate": (counts.false_negatives, counts.positives),
        "specificity": (counts.true_negatives, counts.negatives),
        "alarm_rate": (counts.false_positives, counts.negatives),
        "precision": (counts.true_positives, counts.predicted_positives),
        "negative_share": (counts.true_negatives, counts.predicted_negatives),
        "event_rate": (counts.positives, counts.total),
        "detection_rate": (counts.true_positives, counts.total),
        "detection_prevalence": (counts.predicted_positives, counts.total),
    }[SAME_AS.get(measure, measure)]


def flags_of(measure: str, tallies: Tallies) -> tuple[Flags, Flags]:
    """Of a proportion: the rows that count towards it, and those that it is taken among."""
    rows, everyone = tallies.rows, np.ones(len(tallies.rows.truth), bool)
    if measure in table.TOP_K:
        return table.rank_of_truth(rows) < table.TOP_K[measure], everyone
    if measure in ("accuracy", "equivocal_rate"):
        return rows.truth == rows.predicted if measure == "accuracy" else rows.equivocal, everyone
    actual, called = rows.truth == tallies.event, rows.predicted == tallies.event
    each_row = Counts(actual & called, actual & ~called, ~actual & called, ~actual & ~called)
    return _fraction(measure, each_row)


def share_of(measure: str, tallies: Tallies) -> Share:
    rows, name = tallies.rows, SAME_AS.get(measure, measure)

    def make() -> Share:
        if not rows.plain or measure in OF_ALL_ROWS:
            actual = rows.truth == tallies.event
            of_class = {"precision": actual, "negative_share": ~actual}.get(name)
            return Share.of(rows, *flags_of(measure, tallies), of_class)
        if measure == "accuracy":
            return Share(rows.table.trace(), rows.table.sum())
        return Share(*_fraction(measure, tallies.counts))

    return rows.once(("share", name, tallies.event), make)


def _of_flags(measure: str, tallies: Tallies) -> Influence:
    flags = flags_of(measure, tallies)
    return _influence(*flags, *_hits_and_misses(tallies.rows, *flags))


INFLUENCES.update({name: partial(_of_flags, name) for name in OF_ALL_ROWS})


def joint_margin(one: Share, other: Share) -> Callable[[float, float], float]:
    """Makes one margin of the two shares' own, with the correlation that shared clusters give."""
    a, b, correlation = one.estimate, other.estimate, 0.0
    if a and b and min(squares := [moment(a, 2), moment(b, 2)]) > LEAST_ERROR**2:
        assert a.influence is not None and b.influence is not None
        correlation = (a.influence * b.influence).sum() / sqrt(squares[0] * squares[1])
        # Groups that happen to agree in every cluster must not get an interval of no width.
        correlation *= 1 - 2 / (1 + min(a.degrees_of_freedom, b.degrees_of_freedom))
    return lambda x, y: inf if inf in (x, y) else sqrt(x * x + y * y - 2 * correlation * x * y)
