"""The shape of a catalogue row."""

from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["exact", "real", "variance", "test_statistic", "p_value", "fit"]

Scope = Literal[
    "model",
    "class",  # each class; of two, the positive one
    "cell",
    "curve",  # each class against the rest; of two classes, the one curve
    "cut",  # each operating point that is a threshold
    "at_specificity",
    "at_sensitivity",
    "model_pair",
    "curve_pair",
    "group_pair",
]


@dataclass(frozen=True)
class Statistic:
    id: str
    label: str
    definition: str
    r_function: str
    kind: Kind = "real"
    scope: Scope = "model"
    needs: str = ""
    """Words that must all hold for the model; `plan.features` defines them."""
    grouped: bool = False
    """Whether each subgroup gets it too."""
    derived: bool = False
    """Whether our R code works it out from the outputs of `r_function`."""
    counts: tuple[str, str] | None = None
    """The statistics that are its numerator and denominator."""
    bound: Literal["lower", "upper"] | None = None
    method: str = ""
    """Of an interval, in a word. 'chosen' stands for the one that --interval names."""
    drawn: bool = False
    """Whether results.json keeps a curve's points for a chart."""


@dataclass(frozen=True)
class Family:
    id: str
    title: str
    statistics: tuple[Statistic, ...]


def bounds(method: str, interval: Statistic) -> tuple[Statistic, Statistic]:
    return (
        replace(interval, id=f"{interval.id}_lower", bound="lower", method=method),
        replace(interval, id=f"{interval.id}_upper", bound="upper", method=method),
    )
