"""Where a number belongs."""

from functools import cache
from typing import Any, Literal, NamedTuple, Self, cast, get_args

NumberKind = Literal["threshold", "sensitivity", "specificity", "prevalence"]
Kind = Literal[
    NumberKind, "youden", "closest-topleft", "predicted", "equivocal", "apparent", "grade", "reader"
]


class Group(NamedTuple):
    """The rows that have one value in a column: a subgroup, fold, grade, site or reader."""

    column: str
    label: str

    @property
    def name(self) -> str:
        return f"{self.column}={self.label}"


class At(NamedTuple):
    """The condition under which a number holds.

    It is a point on the ROC curve (a threshold, a rule that chooses one, or a given sensitivity or
    specificity), a column of the confusion matrix (`predicted`), a way to count equivocal results,
    a stated prevalence, one grade or reader within a subgroup, or `apparent`: at a threshold that
    was chosen on the same rows.
    """

    kind: Kind
    value: float | str | None = None

    def __str__(self) -> str:
        return self.kind if self.value is None else f"{self.kind}={self.value}"

    @property
    def number(self) -> float | None:
        return None if isinstance(self.value, str) else self.value

    @classmethod
    @cache
    def read(cls, text: str | None) -> Self | None:
        """From the spelling in results.json and in what users type, such as 'threshold=0.5'."""
        if text is None:
            return None
        kind, equals, value = text.partition("=")
        try:
            typed = float(value) if kind in get_args(NumberKind) else value
        except ValueError:
            typed = value
        return cls(cast(Kind, kind), typed if equals else None)


APPARENT = At("apparent")


def spelt(at: At | None) -> str | None:
    return None if at is None else str(at)


class Place(NamedTuple):
    """A model's horizon belongs to the model, and so needs no field here."""

    model: str
    class_: str | None = None
    """A class, or one label of several."""
    group: str | None = None
    versus: str | None = None
    """The other side of a comparison: a model or a group, as the catalogue row says."""
    at: At | None = None


class Key(NamedTuple):
    """A statistic at a place. It names one check."""

    statistic: str
    model: str
    class_: str | None = None
    group: str | None = None
    versus: str | None = None
    at: At | None = None

    @property
    def place(self) -> Place:
        return Place(*self[1:])

    @property
    def cells(self) -> tuple[str, str, str | None, str | None, str | None, str | None]:
        """As files and tables spell it."""
        return self.statistic, self.model, self.class_, self.group, self.versus, spelt(self.at)

    @property
    def fields(self) -> dict[str, Any]:
        """The same by name, for the stored records that hold a key."""
        return dict(zip(self._fields, self.cells, strict=True))

    def exchanged(self, between_groups: bool) -> Self:
        """Of a comparison, with its two sides in the other order."""
        if between_groups:
            return self._replace(group=self.versus, versus=self.group)
        return self._replace(model=self.versus or "", versus=self.model)
