"""The checked rows that both sides receive. It holds no result of any computation."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from parity.model.design import INDEPENDENT, Design
from parity.model.outcome import Classes, Outcome
from parity.model.place import Group
from parity.model.previous import Distribution
from parity.model.source import Source

Codes = NDArray[np.int32]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

EQUIVOCAL = 2
"""The code of a prediction that is neither of two classes."""

MOST_CLASSES_IN_DETAIL = 30


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    """Its labels are `predicted`; else `score` cut at `threshold`; else the largest of `proba`.

    Under --threshold none it has no labels, and `decides` is false.
    """

    name: str
    predicted: Codes | None = None
    """May hold EQUIVOCAL, if `equivocal` is set."""
    equivocal: bool = False
    score: Floats | None = None
    """Two classes only. With --proba, the positive class's column."""
    proba: Floats | None = None
    """A row for each case and a column for each class, in the order of `Sample.classes`."""
    threshold: float | str | None = None
    """A number, 'youden' or 'closest-topleft'. None unless the labels come from `score`."""
    probabilities: bool = False
    """Whether `score` or `proba` can be read as probabilities."""
    pred_column: str | None = None
    score_columns: tuple[str, ...] = ()
    """The column of `score`, or those of `proba` in class order."""
    decides: bool = True
    present: Flags | None = None
    """The rows that it has a value for, if it lacks some. Its arrays hold 0 in the others."""
    horizon: float | None = None
    """With follow-up times: `score` is the risk of the event by this time."""
    earlier_scores: Distribution | None = None
    earlier_grades: Distribution | None = None
    """How the earlier audit's rows were spread over its scores and grades."""
    file_order: tuple[int, ...] = ()
    """The classes' codes, in the order in which the columns of `proba` stand in the input."""

    @property
    def has_scores(self) -> bool:
        return self.score is not None or self.proba is not None


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    labels: tuple[str, ...]
    codes: Codes
    baseline: int | None = None
    """The code of the group that --baseline names."""
    unknown: int | None = None
    """The code of the group that --missing-group made. It is described, and not tested."""

    @property
    def groups(self) -> tuple[Group, ...]:
        return tuple(Group(self.column, label) for label in self.labels)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(group.name for group in self.groups)


@dataclass(frozen=True, kw_only=True, eq=False)
class Target:
    """One outcome with its models' predictions."""

    outcome: Outcome
    truth: Codes
    """Into the outcome's labels. Empty when there are only `counts`."""
    models: tuple[Model, ...]
    truth_column: str | None = None
    counts: Integers | None = None
    """A bare confusion matrix, truth in rows. Its one model has a name and no arrays."""
    times: Floats | None = None
    """Each row's follow-up time."""
    label: str | None = None
    """Which label this is, where a row can have several."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Sample:
    targets: tuple[Target, ...]
    """One; or, where a row can have several labels, one for each, with the same model names."""
    source: Source
    groupings: tuple[Grouping, ...] = ()
    prevalence: tuple[float, ...] | None = None
    """The stated prevalence of each class."""
    design: Design = INDEPENDENT
    clusters: Codes | None = None
    """Numbered from 0 in the order of their first rows."""
    weights: Floats | None = None
    """Sampling weights, all above 0. Frequency weights have become repeated rows."""
    folds: Grouping | None = None
    grades: Grouping | None = None
    sites: Grouping | None = None
    readers: Grouping | None = None
    unused_groupings: tuple[Grouping, ...] = ()
    """Columns of folds or batches that no option names. They may explain a claim."""
    equivocal: tuple[str, ...] = ()
    """The labels that EQUIVOCAL stands for."""
    class_names: dict[str, str] = field(default_factory=dict)
    """What --name calls a class for readers, by its label."""
    background: str | None = None
    """The class that the averages leave out."""
    row_numbers: Integers | None = None
    """Each analysed row's number in the input, as error messages count them."""
    excluded: dict[str, Integers] = field(default_factory=dict)
    """For each column, the numbers of the rows dropped because it was missing there."""
    unmatched: Integers | None = None
    """The numbers of the rows whose id the joined table lacks."""
    weightless: Integers = field(default_factory=lambda: np.empty(0, np.int64))
    """The numbers of the rows left out for a weight of 0."""
    unselected: Integers = field(default_factory=lambda: np.empty(0, np.int64))
    """The numbers of the rows that --where leaves out."""
    no_cases: Integers = field(default_factory=lambda: np.empty(0, np.int64))
    """The numbers of the rows that are notes or totals at the edge of the table."""
    carried: dict[str, NDArray[np.object_]] = field(default_factory=dict)
    """The text of each column of --carry. It goes to data.csv, and to neither side."""

    def only(self, target: int) -> Self:
        """The same rows with one of the targets."""
        return self if len(self.targets) == 1 else replace(self, targets=(self.targets[target],))

    def with_target(self, **changes: Any) -> Self:
        return replace(self, targets=(replace(self.target, **changes),))

    @property
    def target(self) -> Target:
        """The first. The properties below read it, for code that has one target at a time."""
        return self.targets[0]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.outcome.labels

    @property
    def truth(self) -> Codes:
        return self.target.truth

    @property
    def models(self) -> tuple[Model, ...]:
        return self.target.models

    @property
    def counts(self) -> Integers | None:
        return self.target.counts

    @property
    def truth_column(self) -> str | None:
        return self.target.truth_column

    @property
    def ordered(self) -> bool:
        return isinstance(self.target.outcome, Classes) and self.target.outcome.ordered

    @property
    def binary(self) -> bool:
        return len(self.classes) == 2

    @property
    def size(self) -> int:
        return len(self.truth) if self.counts is None else int(self.counts.sum())

    @property
    def partitions(self) -> list[Grouping]:
        further = self.folds, self.grades, self.sites, self.readers
        return [*self.groupings, *(each for each in further if each)]

    def members(self, group: Group) -> Flags:
        by = next(each for each in self.partitions if group in each.groups)
        return np.asarray(by.codes == by.labels.index(group.label))
