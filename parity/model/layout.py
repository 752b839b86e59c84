"""The shape of a Sample without its rows: what it takes to read data.csv and to plan R's calls."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from msgspec import Struct

from parity.model.design import INDEPENDENT, Design
from parity.model.outcome import TimeToEvent
from parity.model.place import At, Group
from parity.model.previous import Distribution
from parity.model.sample import Grouping, Model, Sample, Target


class ModelLayout(Struct, frozen=True, kw_only=True):
    name: str
    pred_column: str | None
    score_columns: tuple[str, ...]
    """One, or one for each class."""
    threshold: float | str | None
    probabilities: bool
    equivocal: bool = False
    decides: bool = True
    horizon: float | None = None
    earlier_scores: Distribution | None = None
    earlier_grades: Distribution | None = None
    lacking: int = 0
    """How many of the analysed rows it has no value for."""

    @classmethod
    def of(cls, model: Model) -> Self:
        shared = {name: getattr(model, name) for name in cls.__annotations__ if name != "lacking"}
        lacking = 0 if model.present is None else int(np.count_nonzero(~model.present))
        return cls(**shared, lacking=lacking)


def trade_off(models: Iterable[Model | ModelLayout]) -> float | None:
    """The probability at which a model with labels alone is given a net benefit: the first
    threshold that was set on another model's probabilities."""
    cuts = (model.threshold for model in models if model.probabilities)
    return next((cut for cut in cuts if isinstance(cut, float)), None)


class LabelLayout(Struct, frozen=True, kw_only=True):
    """One label, where a row can have several."""

    label: str
    classes: tuple[str, ...]
    """How the truth says that a row has it, and has it not."""
    truth_column: str | None
    models: tuple[ModelLayout, ...]

    @classmethod
    def of(cls, target: Target) -> Self:
        return cls(
            label=target.label or "",
            classes=target.outcome.labels,
            truth_column=target.truth_column,
            models=tuple(map(ModelLayout.of, target.models)),
        )


class GroupingLayout(Struct, frozen=True):
    column: str
    labels: tuple[str, ...]
    sizes: tuple[int, ...]
    baseline: int | None = None
    unknown: int | None = None

    @classmethod
    def of(cls, grouping: Grouping) -> Self:
        sizes = tuple(np.bincount(grouping.codes).tolist())
        return cls(grouping.column, grouping.labels, sizes, grouping.baseline, grouping.unknown)

    @property
    def groups(self) -> tuple[Group, ...]:
        return tuple(Group(self.column, label) for label in self.labels)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(group.name for group in self.groups)


class Layout(Struct, frozen=True, kw_only=True):
    truth_column: str | None
    """None for a bare confusion matrix."""
    models: tuple[ModelLayout, ...]
    """With several labels a row, those of the first label."""
    groupings: tuple[GroupingLayout, ...]
    prevalence: tuple[float, ...] | None
    design: Design = INDEPENDENT
    folds: GroupingLayout | None = None
    grades: GroupingLayout | None = None
    sites: GroupingLayout | None = None
    readers: GroupingLayout | None = None
    ordered: bool = False
    equivocal: tuple[str, ...] = ()
    carried: tuple[str, ...] = ()
    follow_up: TimeToEvent | None = None
    labels: tuple[LabelLayout, ...] = ()
    class_names: dict[str, str] = {}
    background: str | None = None

    @property
    def equivocal_name(self) -> str:
        """The heading of the table's third column."""
        return " / ".join(self.equivocal)

    @property
    def at_prevalence(self) -> At | None:
        """Where the values stand that are reweighted to the stated prevalence."""
        if not self.prevalence:
            return None
        return At("prevalence", self.prevalence[0] if len(self.prevalence) == 2 else "stated")

    @property
    def partitions(self) -> list[GroupingLayout]:
        further = self.folds, self.grades, self.sites, self.readers
        return [*self.groupings, *(each for each in further if each)]

    @classmethod
    def of(cls, sample: Sample) -> Self:
        def of(grouping: Grouping | None) -> GroupingLayout | None:
            return GroupingLayout.of(grouping) if grouping else None

        outcome = sample.target.outcome
        return cls(
            truth_column=sample.truth_column,
            models=tuple(map(ModelLayout.of, sample.models)),
            groupings=tuple(map(GroupingLayout.of, sample.groupings)),
            prevalence=sample.prevalence,
            design=sample.design,
            folds=of(sample.folds),
            grades=of(sample.grades),
            sites=of(sample.sites),
            readers=of(sample.readers),
            ordered=sample.ordered,
            equivocal=sample.equivocal,
            carried=tuple(sample.carried),
            follow_up=outcome if isinstance(outcome, TimeToEvent) else None,
            labels=tuple(LabelLayout.of(each) for each in sample.targets if each.label is not None),
            class_names=sample.class_names,
            background=sample.background,
        )
