"""One model on some rows, with the intermediate results that its statistics share."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from parity.engine.by_class import Counts, class_counts
from parity.engine.curve import Curve, Flags, Ranking
from parity.engine.overall import tabulate
from parity.engine.points import best_points
from parity.engine.undefined import Undefined
from parity.model.sample import Codes, Floats, Integers, Model, Sample
from parity.model.settings import Settings


@dataclass(eq=False)
class Classifier:
    sample: Sample
    settings: Settings
    model: Model
    auc_replicates: dict[int, Floats | Undefined] = field(default_factory=dict)
    _best: dict[tuple[int, str], Integers] = field(default_factory=dict)

    @property
    def group(self) -> str | None:
        return None

    @property
    def sign(self) -> int:
        return 1 if self.settings.direction == "higher" else -1

    @cached_property
    def truth(self) -> Codes:
        return self.sample.truth

    @cached_property
    def scores(self) -> Floats:
        """One column for two classes, else a column for each."""
        scores = self.model.score if self.sample.binary else self.model.proba
        assert scores is not None
        return scores

    @cached_property
    def rankings(self) -> list[Ranking]:
        columns = self.scores.reshape(len(self.scores), -1).T
        return [
            Ranking.of(column, self.truth == event, self.sign)
            for event, column in enumerate(columns)
        ]

    @cached_property
    def curves(self) -> list[Curve]:
        sample = self.sample
        if not self.model.has_scores:
            return [Curve.of_labels(self.counts[event]) for event in sample.events]
        alone = sample.binary and len(sample.models) == 1 and not sample.groupings
        if alone and not self.settings.bootstrap:  # nothing will ask which row went where
            return [Curve.of_scores(self.scores, self.truth == 0, self.sign)]
        return [ranking.curve for ranking in self.rankings]

    def best(self, event: int, rule: str) -> Integers:
        if (event, rule) not in self._best:
            self._best[event, rule] = best_points(self.curves[event], rule)
        return self._best[event, rule]

    @cached_property
    def threshold(self) -> float | None:
        rule = self.model.threshold
        if isinstance(rule, str):
            return float(self.curves[0].thresholds[self.best(0, rule)[0]])
        return rule

    @cached_property
    def predicted(self) -> Codes:
        if self.model.predicted is not None:
            return self.model.predicted
        if self.threshold is not None:
            scores, cut = self.scores, self.threshold
            return (scores < cut if self.sign > 0 else scores > cut).astype(np.int32)
        assert self.model.proba is not None
        largest: Codes = self.model.proba.argmax(axis=1).astype(np.int32)
        return largest

    @cached_property
    def table(self) -> Integers:
        if self.sample.counts is not None:
            return self.sample.counts
        return tabulate(self.truth, self.predicted, len(self.sample.classes))

    @cached_property
    def counts(self) -> list[Counts]:
        return class_counts(self.table)


class Subgroup(Classifier):
    """It takes the whole sample's labels and ranking, so all groups share one threshold."""

    def __init__(self, whole: Classifier, name: str, member: Flags) -> None:
        super().__init__(whole.sample, whole.settings, whole.model)
        self._name = name
        self.truth, self.predicted = whole.truth[member], whole.predicted[member]
        if whole.model.has_scores:
            self.scores = whole.scores[member]
            self.rankings = [ranking.within(member) for ranking in whole.rankings]

    @property
    def group(self) -> str:
        return self._name
