"""The rows that a claim is about, and the same rows under other settings of the engine."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, wraps
from typing import Any

import numpy as np

from parity.catalogue.causes import causes_for
from parity.claims import altered
from parity.claims.judge.checks import Quantity
from parity.claims.recompute import Engine
from parity.model.check import Check
from parity.model.message import Message
from parity.model.outcome import Classes
from parity.model.place import APPARENT, Key, Place
from parity.model.sample import Floats, Model, Sample
from parity.model.settings import Settings

Variants = Iterable[tuple[float, Message | None] | tuple[float, Message, float]]
"""The values that a mistake can give, each with the form of the mistake, and any leeway."""
Mistake = Callable[[Quantity, "OwnRows"], Variants]
Alternatives = Iterable[tuple["Evaluation", Message | None]]
Maker = Callable[["OwnRows"], Alternatives]


def alternatives(applies: Callable[[Quantity, "OwnRows"], object]) -> Callable[[Maker], Mistake]:
    """Most mistakes are other rows or settings. Each is made once, and serves every claim."""

    def decorate(make: Maker) -> Mistake:
        @wraps(make)
        def mistake(quantity: Quantity, base: OwnRows) -> Variants:
            found = base.kept(make, lambda: list(make(base))) if applies(quantity, base) else ()
            return ((quantity.value(evaluation), detail) for evaluation, detail in found)

        return mistake

    return decorate


class Evaluation:
    """A sample of one model. It answers for the place that it was cut from."""

    def __init__(self, sample: Sample, settings: Settings, place: Place) -> None:
        self.sample, self.settings, self.model = sample, settings, sample.models[0]
        self._place, self.engine = place, Engine(sample, settings)

    def __call__(self, key: Key) -> Any:
        """Raises KeyError for a statistic that these rows do not have."""
        key = key._replace(group=None) if key.group == self._place.group else key
        labels = [key.class_] if self._place.class_ is None else [None, self.sample.classes[0]]
        points = [key.at, None] if key.at == APPARENT else [key.at]
        keys = [key._replace(class_=label, at=at) for label in labels for at in points]
        return self.engine(next(filter(self.engine.catalogued.task, keys), key))

    def of(self, statistic: str, class_: str | None = None) -> float:
        return float(self(Key(statistic, self.model.name, class_)))

    def on(self, sample: Sample, settings: Settings | None = None) -> "Evaluation":
        return Evaluation(sample, settings or self.settings, self._place)

    def changed(self, truth: Any = None, **model: Any) -> "Evaluation":
        truth = self.sample.truth if truth is None else truth.astype(np.int32)
        return self.on(self.sample.with_target(truth=truth, models=(replace(self.model, **model),)))

    def under(self, **settings: Any) -> "Evaluation":
        return self.on(self.sample, replace(self.settings, **settings))

    def within(self, rows: Any) -> "Evaluation":
        return self.on(altered.some_rows(self.sample, rows))

    def labelled(self, predicted: Any, truth: Any = None) -> "Evaluation":
        """With these labels, and no scores."""
        name, equivocal = self.model.name, self.model.equivocal and bool(predicted.max() > 1)
        bare = Model(name=name, predicted=predicted.astype(np.int32), pred_column=name)
        return self.changed(truth, **vars(bare) | {"equivocal": equivocal})


class OwnRows:
    """The rows of one model, group and label, with the labels that the model gave them."""

    def __init__(
        self, sample: Sample, settings: Settings, place: Place, checks: Mapping[Key, Check] = {}
    ) -> None:
        self.checks, self.resamples = checks, settings.bootstrap
        self.direction = settings.direction_of(place.model)
        self.settings = replace(settings, bootstrap=0, venkatraman=0, direction=self.direction)
        targets = tuple(
            replace(target, models=tuple(m for m in target.models if m.name == place.model))
            for target in sample.targets
            if place.class_ in (None, target.label)
        )
        if place.class_ is not None:  # one label of several is an outcome with two classes
            targets = (replace(targets[0], label=None),)
        self.whole = sample = replace(sample, targets=targets)
        self.binary, self.classes, given = sample.binary, sample.classes, sample.models[0]
        engine = Engine(sample, self.settings)
        self.causes = causes_for(engine.catalogued.offer.shape.layout)
        self.rule = self.threshold = given.threshold
        if isinstance(given.threshold, str):
            self.threshold = engine.or_nan(Key("threshold", place.model))
        if given.decides and given.predicted is None and "swapped_arguments" in self.causes:
            if given.score is not None:
                given = replace(given, predicted=self.cut_at(self.threshold, given.score))
            elif given.proba is not None:
                given = replace(given, predicted=given.proba.argmax(axis=1).astype(np.int32))
            if given.has_scores:
                given = replace(given, threshold=None, pred_column=place.model)
            sample = sample.with_target(models=(given,))
        if place.group is not None or given.present is not None:
            rows = np.zeros(sample.size, bool)
            rows[altered.members(sample, place.group)] = True
            rows &= True if given.present is None else given.present
            sample = altered.some_rows(sample, rows)
            self.rule = self.threshold  # a subgroup never chooses a threshold of its own
        self.sample = sample = replace(sample, groupings=())
        self.model, self.truth = sample.models[0], sample.truth
        self.right = Evaluation(sample, self.settings, place)
        self.searched: float | None = None
        """A threshold at which all the claims on the table hold, if one was found."""
        self._kept: dict[object, Any] = {}

    @staticmethod
    def place_of(key: Key, sample: Sample) -> Place:
        return Place(key.model, None if sample.target.label is None else key.class_, key.group)

    def kept(self, name: object, make: Callable[..., Any]) -> Any:
        if name not in self._kept:
            self._kept[name] = make()
        return self._kept[name]

    def cut_at(self, cut: Any, scores: Any, strict: bool = False) -> Any:
        """The code of each row's label. The positive class is 0."""
        low, high = (scores, cut) if self.direction == "higher" else (cut, scores)
        return (low <= high if strict else low < high).astype(np.int32)

    def needs_scores(self, quantity: Quantity) -> bool:
        return self.model.has_scores and not quantity.from_labels

    @cached_property
    def table(self) -> Floats:
        """Truth in rows, and a further column for equivocal results."""
        if self.sample.counts is not None:
            return self.sample.counts.astype(float)
        rows, columns = len(self.classes), len(self.classes) + self.model.equivocal
        cells = self.truth * columns + self.predicted
        sums = np.bincount(cells, self.sample.weights, rows * columns)
        return sums.reshape(rows, columns).astype(float)

    @property
    def predicted(self) -> Any:
        if self.model.predicted is None:
            raise KeyError("The model gives no labels.")
        return self.model.predicted

    def relabelled(self, truth: Any = None, calls: Any = None, swapped: bool = False) -> Evaluation:
        """Only the labels. `truth` and `calls` give the new code for each old one."""
        same = np.arange(len(self.classes))
        truth, calls = (same if each is None else np.array(each) for each in (truth, calls))
        if self.sample.counts is not None:
            counts = self.sample.counts[np.argsort(truth)][:, np.argsort(calls)]
            return self.right.on(self.sample.with_target(counts=counts.T if swapped else counts))
        if swapped and self.model.equivocal:
            raise KeyError("A truth cannot be equivocal.")
        sides = np.append(calls, len(same))[self.predicted], truth[self.truth]
        return self.right.labelled(*(sides[::-1] if swapped else sides))

    def ranking(self, scores: Floats, is_case: Any, rows: Any) -> Evaluation:
        """Of two classes, made from some of the rows and columns of many."""
        two = replace(altered.some_rows(self.sample, rows), prevalence=None, background=None)
        ranked = self.right.on(two.with_target(outcome=Classes(("1", "0"))))
        return ranked.changed(~is_case, score=scores, proba=None, score_columns=("score",))

    def by_class(self, statistic: str) -> Floats:
        """NaN where undefined. With several labels a row, for each of those."""
        right, labels = self.right, [each.label for each in self.sample.targets if each.label]
        if self.binary and not labels:
            own = right.of(statistic, self.classes[0])
            return np.array([own, right.of(f"negative_{statistic}")])
        return np.array([right.of(statistic, label) for label in labels or self.classes])
