"""All that the plan may know of the data."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

from msgspec import structs

from parity.model.layout import GroupingLayout, Layout, ModelLayout
from parity.model.place import Group
from parity.model.sample import MOST_CLASSES_IN_DETAIL, Sample

MOST_GROUPS_COMPARED_PAIRWISE = 8
MOST_CLASSES_IN_PAIRS = 100
MOST_ROWS_FOR_LABEL_CURVES = 5_000_000


@dataclass(frozen=True)
class Shape:
    classes: tuple[str, ...]
    """With several labels a row, those labels."""
    size: int
    layout: Layout

    @classmethod
    def of(cls, sample: Sample) -> Self:
        layout = Layout.of(sample)
        labels = tuple(each.label for each in layout.labels)
        return cls(labels or sample.classes, sample.size, layout)

    def of_label(self, number: int) -> Self:
        """One label of several, as an outcome with two classes."""
        one = self.layout.labels[number]
        own = {"truth_column": one.truth_column, "models": one.models, "labels": ()}
        return type(self)(one.classes, self.size, structs.replace(self.layout, **own))

    @property
    def binary(self) -> bool:
        return len(self.classes) == 2 and not self.layout.labels

    @property
    def detailed(self) -> bool:
        """Whether there are few enough classes for a check on each cell of the table."""
        return len(self.classes) <= MOST_CLASSES_IN_DETAIL

    @property
    def has_class_pairs(self) -> bool:
        """For the Hand-Till AUC pROC builds two curves for every pair of classes."""
        return len(self.classes) <= MOST_CLASSES_IN_PAIRS

    @property
    def events(self) -> range:
        """The classes that are each held against the rest."""
        return range(1 if self.binary else len(self.classes))

    def has_curves(self, model: ModelLayout) -> bool:
        """pROC needs every row for every curve: too dear for curves that labels alone give."""
        if model.score_columns or (self.binary and self.layout.truth_column is not None):
            return True
        return self.detailed and self.size * len(self.events) <= MOST_ROWS_FOR_LABEL_CURVES

    @property
    def subgroups(self) -> list[Group]:
        return [group for each in self.layout.groupings for group in each.groups]


def groups_of(grouping: GroupingLayout | None) -> tuple[Group, ...]:
    return grouping.groups if grouping else ()


def compared_groups(grouping: GroupingLayout) -> list[tuple[int, int]]:
    """Each against the baseline. Without one: all pairs of a few, or each against the largest."""
    groups = tested_groups(grouping)
    other = stand_in_baseline(grouping) if grouping.baseline is None else grouping.baseline
    if other is None:
        return list(combinations(groups, 2))
    return [(group, other) for group in groups if group != other]


def tested_groups(grouping: GroupingLayout) -> list[int]:
    """Rows that lack a value are no population that a test could speak of."""
    return [group for group in range(len(grouping.labels)) if group != grouping.unknown]


def stand_in_baseline(grouping: GroupingLayout) -> int | None:
    """The largest group, where none is the baseline and all pairs would be too many."""
    groups = tested_groups(grouping)
    if grouping.baseline is None and len(groups) > MOST_GROUPS_COMPARED_PAIRWISE:
        return max(groups, key=grouping.sizes.__getitem__)
    return None
