"""What the plan asks of both sides."""

from typing import Literal, NamedTuple

from parity.model.place import Group, Key

Average = Literal["macro", "weighted", "micro", "negative", "left_out", "as_zero"]
Modifier = str
"""A name in both sides' tables of modifiers: an interval, a test, a way to resample or pool."""
Part = str
"""Of a modifier's answer: 'value', 'lower', 'upper', 'variance', 'p_value' and so on. The part
'adjusted' is the p-value after Holm's adjustment."""
Variant = Literal["positive", "negative", "excluded", "prevalence", "apparent"]
"""What equivocal results count as; the rows reweighted to the stated prevalence; or the labels at
a chosen threshold without cross-validation."""


class Work(NamedTuple):
    """One computation. Targets, models, classes and points are numbered from 0."""

    measure: str
    average: Average | None
    modifier: Modifier
    model: int
    event: int | None = None
    """The class that is held against the rest."""
    group: Group | None = None
    """None is all rows."""
    point: int | None = None
    """Which operating point; for a cell of the table, which prediction."""
    versus_model: int | None = None
    versus_group: Group | None = None
    tests: int | None = None
    """Comparisons with the same number, measure and modifier share Holm's adjustment."""
    variant: Variant | None = None
    target: int | None = None
    """Which label of several. None is the only target, or all labels together."""
    within: Group | None = None
    """A second group that the rows must be in too, as a grade within a segment."""

    @property
    def family_of_tests(self) -> tuple[object, ...]:
        return self.measure, self.average, self.modifier, self.variant, self.tests

    @property
    def is_plain(self) -> bool:
        """Whether it is the measure's own value on all rows."""
        return self.modifier == "value" and self.group is None and self.variant is None

    @property
    def other_side(self) -> "Work":
        """Of a comparison."""
        if self.versus_model is None:
            return self._replace(group=self.versus_group, versus_group=self.group)
        return self._replace(model=self.versus_model, versus_model=self.model)


class Task(NamedTuple):
    """One check: a part of a computation's answer, and the key that it is filed under."""

    key: Key
    family: str
    work: Work
    part: Part
    r_function: str
    """The function that is expected to answer, so that the work can be shared out."""
    printout: bool = False
