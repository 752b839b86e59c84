"""One model on some rows, with the tallies that its measures share."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from parity.engine.classification.tallies import cross_validation
from parity.engine.classification.tallies.counts import Counts, count_two_classes
from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.ranking import Ranking
from parity.engine.undefined import Numbers, Undefined, only_if
from parity.model.message import message
from parity.model.sample import EQUIVOCAL, Codes, Flags, Floats, Model, Sample
from parity.model.settings import Settings
from parity.model.task import Variant

Kept = TypeVar("Kept")
POOLED = -1
"""In place of a class: the counts of all averaged classes, added up."""
CLASS_ABSENT = message("A class has no rows to stand for its stated prevalence.")
MOST_CELLS_BY_PRODUCT = 9
SLACK_OF_WEIGHTS = 1e-9


@dataclass(frozen=True, eq=False)
class Rows:
    sample: Sample
    settings: Settings
    model: Model
    truth: Codes
    weights: Floats | None = None
    """None is 1 for each row. A leading axis holds replicates."""
    source: Self | None = None
    """The rows that these are some of, or a reweighting of. They lend labels and ranking."""
    member: Flags | None = None
    """Which of the source's rows these are; with no source, which of the sample's."""
    group: str | None = None
    variant: Variant | None = None
    times: Numbers = None
    """In replicates: how often each row was drawn."""
    _kept: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls, sample: Sample, settings: Settings, model: Model, variant: Variant | None = None
    ) -> Self:
        has = slice(None) if model.present is None else model.present
        weights = None if sample.weights is None else sample.weights[has]
        rows = cls(sample, settings, model, sample.truth[has], weights, None, model.present)
        rows = replace(rows, variant=variant)
        return rows.within(~rows.equivocal, None) if variant == "excluded" else rows

    def within(self, member: Flags, group: str | None) -> Self:
        """A subgroup keeps the whole sample's labels, so all groups share one threshold."""
        weights = None if self.weights is None else self.weights[member]
        truth = self.truth[member]
        return replace(self, truth=truth, weights=weights, source=self, member=member, group=group)

    def reweighted(self, factors: Floats) -> Self:
        weights = factors if self.weights is None else factors * self.weights
        return replace(self, weights=weights, source=self, member=None)

    def resampled(self, times: Floats) -> Self:
        return replace(self.reweighted(times), times=times)

    def at_stated_prevalence(self) -> Self:
        assert self.sample.prevalence
        sizes = self.sums(self.truth, len(self.sample.classes))
        factors = (
            only_if((sizes > 0).all(axis=-1), CLASS_ABSENT)
            * (np.array(self.sample.prevalence) / sizes).T
        )
        return replace(self.reweighted(factors.T.take(self.truth, -1)), variant="prevalence")

    def once(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        if key not in self._kept:
            self._kept[key] = make()
        found: Kept = self._kept[key]
        return found

    @property
    def unweighted(self) -> "Rows":
        """Where to keep what depends on the rows alone, so that all replicates share it."""
        return self.source.unweighted if self.source and self.member is None else self

    @property
    def plain(self) -> bool:
        """Whether the rows are independent and of equal weight."""
        return self.weights is None and self.sample.clusters is None

    @property
    def sign(self) -> int:
        return 1 if self.settings.direction_of(self.model.name) == "higher" else -1

    @cached_property
    def scores(self) -> Floats:
        """One column for two classes, else a column for each."""
        if self.source:
            return self._own(self.source.scores)
        scores = self.model.score if self.sample.binary else self.model.proba
        assert scores is not None
        return self._own(scores)

    def column(self, event: int) -> Floats:
        return self.scores if self.sample.binary else self.scores[:, event]

    @cached_property
    def threshold(self) -> float | None:
        rule = self.model.threshold
        if self.source:
            return self.source.threshold
        return self._best_threshold(rule) if isinstance(rule, str) else rule

    def _best_threshold(self, rule: str) -> float:
        return float(self.curve(0).thresholds[self.curve(0).best(rule)[0]])

    @cached_property
    def predicted(self) -> Codes:
        if self.source:
            return self._own(self.source.predicted)
        if not self.model.decides:  # only the truth's margin of the table will be read
            return np.zeros_like(self.truth)
        if self.model.predicted is not None:
            if not self.model.equivocal:
                return self._own(self.model.predicted)
            called = {"positive": 0, "negative": 1, "excluded": 1}.get(self.variant or "")
            unclear = 1 - self.truth if called is None else called
            given = self._own(self.model.predicted)
            return np.where(self.equivocal, unclear, given).astype(np.int32)
        if self.threshold is None:
            assert self.model.proba is not None
            largest: Codes = self._own(self.model.proba).argmax(axis=1).astype(np.int32)
            return largest
        if isinstance(self.model.threshold, str) and self.variant != "apparent":
            return self._cross_validated(self.model.threshold)
        return self._cut_at(self.threshold, self.scores)

    def _cut_at(self, threshold: float, scores: Floats) -> Codes:
        return (scores < threshold if self.sign > 0 else scores > threshold).astype(np.int32)

    def _cross_validated(self, rule: str) -> Codes:
        """Each row's label at the threshold that the rule chooses without that row's fold. If the
        other folds lack a class there is none, and the row counts as an error."""
        clusters = None if self.sample.clusters is None else self.clusters
        scores, seed = self.scores * self.sign, self.settings.seed
        fold_of_row = cross_validation.folds(self.truth, scores, self.weights, clusters, seed)
        labels = 1 - self.truth
        for fold in range(cross_validation.FOLDS):
            held_out = fold_of_row == fold
            with suppress(Undefined):
                if held_out.any() and not held_out.all():
                    threshold = self.within(~held_out, None)._best_threshold(rule)
                    labels[held_out] = self._cut_at(threshold, self.scores[held_out])
        return labels

    @cached_property
    def equivocal(self) -> Flags:
        assert self.model.predicted is not None
        return np.asarray(self.own(self.model.predicted) == EQUIVOCAL)

    @cached_property
    def clusters(self) -> Numbers:
        """Each row's cluster. Without clusters, every row of the sample is one."""
        if self.source:
            return self._own(self.source.clusters)
        clusters = self.sample.clusters
        return self._own(np.arange(len(self.sample.truth)) if clusters is None else clusters)

    def own(self, of_all_rows: Kept) -> Kept:
        """These rows' part of what is given for every row of the sample."""
        return self._own(self.source.own(of_all_rows) if self.source else of_all_rows)

    def _own(self, values: Kept) -> Kept:
        return values if self.member is None else values[self.member]  # type: ignore[index]

    def sums(self, slots: Numbers, size: int) -> Floats:
        """The weight of the rows in each slot."""
        if self.weights is None or self.weights.ndim == 1:
            return np.bincount(slots, self.weights, size).astype(float, copy=False)
        sums = np.empty((len(self.weights), size))
        for each, weights in zip(sums, self.weights, strict=True):
            each[:] = np.bincount(slots, weights, size)
        return sums

    def mean(self, of_each_row: Callable[..., Numbers], *arguments: int) -> Numbers:
        if self.weights is None:
            return of_each_row(self, *arguments).mean()
        key = of_each_row, arguments
        values = self.unweighted.once(key, lambda: of_each_row(self, *arguments).astype(float))
        return self.weights @ values / self.total

    @cached_property
    def total(self) -> Numbers:
        return len(self.truth) if self.weights is None else self.weights.sum(axis=-1)

    @property
    def cells(self) -> Numbers:
        """Each row's place in the table."""
        size = len(self.sample.classes)
        return self.unweighted.once(
            "cells", lambda: self.truth.astype(np.intp) * size + self.predicted
        )

    @cached_property
    def table(self) -> Floats:
        size = len(self.sample.classes)
        if self.sample.counts is not None:
            return self.sample.counts.astype(float)
        if self.weights is None and size == 2:
            return count_two_classes(self.truth, self.predicted)
        once, cells = self.unweighted.once, self.cells
        if self.weights is not None and self.weights.ndim > 1 and size**2 <= MOST_CELLS_BY_PRODUCT:
            sums = self.weights @ once("flags", lambda: np.eye(size**2)[cells])
        else:
            sums = self.sums(cells, size**2)
        table: Floats = sums.reshape(*sums.shape[:-1], size, size)
        return table

    @cached_property
    def counts_by_class(self) -> Counts:
        return Counts.of_classes(self.table)

    @cached_property
    def averaged(self) -> Flags:
        """The classes that averages cover: all but the background."""
        return np.array([label != self.sample.background for label in self.sample.classes])

    @property
    def pooled_counts(self) -> Counts:
        return Counts(*((n * self.averaged).sum(-1) for n in self.counts_by_class))

    def counts(self, event: int) -> Counts:
        if event == POOLED:
            return self.pooled_counts
        return Counts(*(n.T[event] for n in self.counts_by_class))

    def ranking(self, event: int) -> Ranking:
        def make() -> Ranking:
            if not self.model.has_scores:
                return Ranking.of((self.predicted == event).astype(float), self.truth == event, 1)
            if self.source and self.member is not None:
                return self.source.ranking(event).within(self.member)
            return Ranking.of(self.column(event), self.truth == event, self.sign)

        return self.unweighted.once(("ranking", event), make)

    def curve(self, event: int) -> Curve:
        return self.once(("curve", event), lambda: self._curve(event))

    def _curve(self, event: int) -> Curve:
        sample = self.sample
        if self.weights is not None:
            return self.ranking(event).weighted(self.sums, self._slack)
        if not self.model.has_scores:
            return Curve.of_labels(self.counts(event))
        alone = sample.binary and len(sample.models) == 1 and not sample.partitions
        ranked = self.settings.bootstrap or self.settings.designed or sample.prevalence
        if (
            alone and not ranked and not isinstance(self.model.threshold, str)
        ):  # nothing will ask which row went where
            return Curve.of_scores(self.scores, self.truth == 0, self.sign)
        return self.ranking(event).curve

    @property
    def _slack(self) -> float:
        return (
            0.0
            if self.sample.weights is None and self.variant != "prevalence"
            else SLACK_OF_WEIGHTS
        )

    def corners(self, event: int, every_case: bool = False) -> Curve:
        """The same line through fewer points, which saves time over many replicates."""
        if self.weights is None or self.weights.ndim == 1:
            return self.curve(event)
        return self.once(
            ("corners", event, every_case),
            lambda: self.ranking(event).corners(self.sums, self._slack, every_case),
        )
