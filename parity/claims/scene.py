"""One model's rows, and the engine's values for them after each mistake."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from parity import engine
from parity.claims.quantity import members
from parity.engine.classifier import Classifier
from parity.model.progress import Progress
from parity.model.readings import Key, Readings
from parity.model.sample import Codes, Floats, Integers, Model, Sample
from parity.model.settings import Settings


class World:
    """A sample of one model, computed when first asked."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self.settings, self.model = sample, settings, sample.models[0]

    @cached_property
    def readings(self) -> Readings:
        return engine.compute(self.sample, self.settings, Progress())

    def __call__(self, key: Key) -> float:
        """Raises KeyError for a statistic that this world does not have."""
        return float(self.readings.values[key._replace(group=None)])

    def of(self, statistic: str, class_: str | None = None) -> float:
        return self(Key(statistic, self.model.name, class_))

    def changed(self, truth: Codes | None = None, **model: Any) -> "World":
        sample = replace(self.sample, models=(replace(self.model, **model),))
        return World(sample if truth is None else replace(sample, truth=truth), self.settings)

    def under(self, **settings: Any) -> "World":
        return World(self.sample, replace(self.settings, **settings))


class Scene:
    """Worlds are kept, since many claims ask for the same mistake."""

    def __init__(self, sample: Sample, settings: Settings, model: str, group: str | None) -> None:
        self.settings = replace(settings, bootstrap=0, venkatraman=0)
        self.binary, self.classes = sample.binary, sample.classes
        given = next(each for each in sample.models if each.name == model)
        whole = Classifier(sample, settings, given)
        self.threshold = whole.threshold
        # A subgroup never chooses a threshold of its own.
        self.rule = given.threshold if group is None else whole.threshold
        if sample.counts is None:
            rows = members(sample, group)
            given = replace(
                given,
                predicted=whole.predicted[rows],
                threshold=None,
                score=None if given.score is None else given.score[rows],
                proba=None if given.proba is None else given.proba[rows],
            )
            sample = replace(sample, truth=sample.truth[rows])
        self.right = World(replace(sample, models=(given,), groupings=()), self.settings)
        self.model, self.truth = given, sample.truth
        self._worlds: dict[str, World] = {}

    def world(self, name: str, make: Callable[[], World]) -> World:
        if name not in self._worlds:
            self._worlds[name] = make()
        return self._worlds[name]

    @cached_property
    def table(self) -> Integers:
        return Classifier(self.right.sample, self.settings, self.model).table

    @cached_property
    def labels(self) -> World:
        """The right values of all that the table alone decides. No score is sorted for them."""
        return self.of_table(self.table)

    def of_table(self, table: Integers) -> World:
        models = (Model(name=self.model.name),)
        bare = replace(self.right.sample, truth=np.empty(0, np.int32), models=models, counts=table)
        return World(bare, self.settings)

    def by_class(self, statistic: str) -> Floats:
        """Precision, recall or F1 of every class; NaN where undefined."""
        if self.binary:
            first = self.labels.of(statistic, self.classes[0])
            return np.array([first, self.labels.of(f"negative_{statistic}")])
        return np.array([self.labels.of(statistic, label) for label in self.classes])
