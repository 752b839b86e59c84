"""One model's rows, and the engine's values for them after each mistake."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from parity.claims import altered, recompute
from parity.claims.judge.quantity import Quantity
from parity.model.check import Check
from parity.model.message import Message
from parity.model.outcome import Classes
from parity.model.place import Key
from parity.model.sample import Floats, Model, Sample
from parity.model.settings import Settings

Variants = Iterator[tuple[float, Message | None] | tuple[float, Message, float]]
"""The values that a mistake can give, each with the form of the mistake, and any leeway."""


class Evaluation:
    """A sample of one model, computed when first asked."""

    def __init__(self, sample: Sample, settings: Settings, group: str | None = None) -> None:
        self.sample, self.settings, self.model = sample, settings, sample.models[0]
        self._group, self._read = group, recompute.reader(sample, settings)

    def reading(self, key: Key) -> Any:
        """Raises KeyError for a statistic that these rows do not have."""
        return self._read(key._replace(group=None) if key.group == self._group else key)

    def __call__(self, key: Key) -> float:
        return float(self.reading(key))

    def of(self, statistic: str, class_: str | None = None) -> float:
        return self(Key(statistic, self.model.name, class_))

    def on(self, sample: Sample, settings: Settings | None = None) -> "Evaluation":
        return Evaluation(sample, settings or self.settings, self._group)

    def changed(self, truth: Any = None, **model: Any) -> "Evaluation":
        sample = self.sample.with_target(models=(replace(self.model, **model),))
        return self.on(
            sample if truth is None else sample.with_target(truth=truth.astype(np.int32))
        )

    def under(self, **settings: Any) -> "Evaluation":
        return self.on(self.sample, replace(self.settings, **settings))

    def labelled(self, predicted: Any, truth: Any = None) -> "Evaluation":
        """With these labels, and no scores."""
        name, equivocal = self.model.name, self.model.equivocal and bool(predicted.max() > 1)
        bare = Model(
            name=name, predicted=predicted.astype(np.int32), pred_column=name, equivocal=equivocal
        )
        return self.changed(truth, **vars(bare))


class Original:
    """The rows that a claim is about. Evaluations are kept, since many claims ask for the same."""

    def __init__(
        self,
        sample: Sample,
        settings: Settings,
        model: str,
        group: str | None,
        checks: Mapping[Key, Check] | None = None,
    ) -> None:
        self.direction, self.checks = settings.direction_of(model), checks or {}
        self.resamples = settings.bootstrap
        self.settings = replace(settings, bootstrap=0, venkatraman=0, direction=self.direction)
        self.binary, self.classes = sample.binary, sample.classes
        given = next(each for each in sample.models if each.name == model)
        self.threshold, self.rule = None, given.threshold
        if sample.counts is None:
            predicted, self.threshold = recompute.decisions(sample, settings, given)
            predicted = predicted if given.predicted is None else given.predicted
            given = replace(given, predicted=predicted, threshold=None, pred_column=model)
        sample = (
            replace(sample.with_target(models=(given,)), groupings=())
            if group is None
            else sample.with_target(models=(given,))
        )
        if group is not None:  # a subgroup never chooses a threshold of its own
            sample, self.rule = (
                altered.some_rows(sample, altered.members(sample, group)),
                self.threshold,
            )
        self.right = Evaluation(sample, self.settings, group)
        self.sample, self.model, self.truth = sample, sample.models[0], sample.truth
        self.searched: float | None = None
        """A threshold at which all the claims on the table hold, if one was found."""
        self._kept: dict[object, Any] = {}

    def kept(self, name: object, make: Callable[..., Any]) -> Any:
        if name not in self._kept:
            self._kept[name] = make()
        return self._kept[name]

    def value(self, quantity: Quantity, name: object, make: Callable[..., Evaluation]) -> float:
        return float(quantity.value(self.kept(name, make)))

    def needs_scores(self, quantity: Quantity) -> bool:
        return self.model.has_scores and not quantity.from_labels

    @cached_property
    def table(self) -> Floats:
        """Truth in rows, and a further column for equivocal results."""
        if self.sample.counts is not None:
            return self.sample.counts.astype(float)
        rows, columns = len(self.classes), len(self.classes) + self.model.equivocal
        cells = np.bincount(
            np.asarray(self.model.predicted) + self.truth * columns,
            self.sample.weights,
            rows * columns,
        )
        return cells.reshape(rows, columns).astype(float)

    def relabelled(
        self, truth: Any = None, predicted: Any = None, swapped: bool = False
    ) -> Evaluation:
        """Only the labels. `truth` and `predicted` give the new code for each old one."""
        same = np.arange(len(self.classes))
        truth, predicted = (same if each is None else np.array(each) for each in (truth, predicted))
        if self.sample.counts is not None:
            counts = self.sample.counts[np.argsort(truth)][:, np.argsort(predicted)]
            return self.right.on(self.sample.with_target(counts=counts.T if swapped else counts))
        if swapped and self.model.equivocal:
            raise KeyError("A truth cannot be equivocal.")
        sides = np.append(predicted, len(same))[self.model.predicted], truth[self.truth]
        return self.right.labelled(*(sides[::-1] if swapped else sides))

    def ranking(self, scores: Floats, is_case: Any, rows: Any) -> Evaluation:
        """Of two classes, made from some of the rows and columns of many."""
        sample = altered.some_rows(self.sample, rows)
        model = Model(
            name=self.model.name,
            score=scores,
            threshold=0.5,
            probabilities=True,
            score_columns=("score",),
        )
        two = sample.with_target(
            outcome=Classes(("1", "0")), truth=(~is_case).astype(np.int32), models=(model,)
        )
        two = replace(two, prevalence=None)
        return Evaluation(two, self.settings)

    def by_class(self, statistic: str) -> Floats:
        """NaN where undefined."""
        if self.binary:
            return np.array(
                [self.right.of(statistic, self.classes[0]), self.right.of(f"negative_{statistic}")]
            )
        return np.array([self.right.of(statistic, label) for label in self.classes])
