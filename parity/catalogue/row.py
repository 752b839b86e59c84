"""The shape of a catalogue row."""

from dataclasses import dataclass, field, replace
from enum import Flag, auto
from math import inf
from typing import Any, Literal

from parity.model.message import Message
from parity.model.task import Average, Modifier, Part

Kind = Literal["exact", "real", "variance", "test_statistic", "p_value", "fit", "root"]

Scope = Literal[
    "model",
    "class",  # each class; of two, the positive one
    "cell",
    "curve",  # each class against the rest; of two classes, the one curve
    "cut",  # each operating point that is a threshold
    "given_cut",  # each threshold that the user gave
    "at_specificity",
    "at_sensitivity",
    "grade",
]

Range = tuple[float, float]
SHARE, SIGNED, POSITIVE, ANY = (0.0, 1.0), (-1.0, 1.0), (0.0, inf), (-inf, inf)


class Need(Flag):
    """What must hold of the audit and the model. `features.py` says when each does."""

    NOTHING = 0
    BINARY = auto()
    MULTICLASS = auto()
    DETAILED = auto()
    MANY_CLASSES = auto()
    CLASS_PAIRS = auto()
    SCORES = auto()
    CURVES = auto()
    PROBABILITIES = auto()
    THRESHOLDED = auto()
    REFERENCE_STANDARD = auto()
    SAMPLE_PREVALENCE = auto()
    STATED_PREVALENCE = auto()
    PARTIAL = auto()
    BOOTSTRAP = auto()
    VENKATRAMAN = auto()
    SMOOTH = auto()
    POWER = auto()
    DESIGN = auto()
    CLUSTERS = auto()
    WEIGHTS = auto()
    EXACT = auto()
    STRATIFIED = auto()
    LABELS_ONLY = auto()
    ORDERED = auto()
    EQUIVOCAL = auto()
    BASELINE = auto()
    FOLDS = auto()
    GRADES = auto()
    SUBGROUP = auto()
    DECISION = auto()
    CHOSEN_THRESHOLD = auto()
    LACKING = auto()
    SITES = auto()
    READERS = auto()
    COMPETING = auto()
    WIDTH = auto()
    MARGIN = auto()
    ONE_OUTCOME = auto()
    ALL_ROWS = auto()
    TRADE_OFF = auto()
    ONE_TRADE_OFF = auto()
    DECISION_CURVE = auto()
    EARLIER_SCORES = auto()
    EARLIER_GRADES = auto()
    OVER_3_CLASSES = auto()
    OVER_5_CLASSES = auto()


class Valid(Flag):
    """The outcomes and designs that a row's method holds for. It runs under no other."""

    CLASSES = auto()
    """One true class a row."""
    EACH_LABEL = auto()
    ALL_LABELS = auto()
    """Where a row can have several labels: each as an outcome of its own, and all together."""
    FOLLOW_UP = auto()
    CLUSTERS = auto()
    WEIGHTS = auto()
    READERS = auto()


DESIGNS: Valid = Valid.CLUSTERS | Valid.WEIGHTS
TWO_OR_MORE_CLASSES = Valid.CLASSES | Valid.EACH_LABEL
ONE_OUTCOME = Valid.CLASSES | DESIGNS
GENERAL = TWO_OR_MORE_CLASSES | DESIGNS
ANYWHERE: Valid = ~Valid(0)
"""For a method that holds wherever the estimate that it is applied to does."""
STORED_ONLY: Valid = Valid(0)
"""For a row that the plan never places, such as one that only stored results hold."""
ALWAYS, ON_REQUEST = (Need.NOTHING,), ()


Cases = dict[Need, dict[str, Any]]


@dataclass(frozen=True)
class Statistic:
    id: str
    label: str
    definition: str
    r_function: str
    kind: Kind = "real"
    scope: Scope = "model"
    needs: Need = Need.NOTHING
    valid: Valid = Valid.CLASSES
    oracle: str = ""
    """What holds it to the truth, if `r_function` does not compute this very statistic."""
    why_not: Message | None = field(default=None, compare=False)
    """Why it is left out under the other designs, if more is known than that it has no method."""
    between: Literal["models", "groups"] | None = None
    """What it compares. Two models can also be compared within each subgroup, if it is grouped."""
    shown: tuple[Need, ...] = ALWAYS
    """When it is computed unasked: if any of these holds. Else it must be asked for."""
    measure: str = ""
    """What is measured: a name in both sides' tables of measures. By default, the id."""
    average: Average | None = None
    """How the measure's values for the classes become one."""
    modifier: Modifier = "value"
    """What is then done to it. Rows that differ in `part` alone come from one computation."""
    part: Part = "value"
    estimate: str | None = None
    """Of a bound, the id of its estimate. Of an adjusted p-value, that of the raw one."""
    method: str = ""
    """Of an interval, in a word. 'chosen' stands for the one that --interval names."""
    range: Range = SHARE
    grouped: bool = False
    """Whether each subgroup gets it too."""
    derived: bool = False
    """Whether our R code as a rule works it out. A check's `evidence` says what happened."""
    counts: tuple[str, str] | None = None
    """The statistics that are its numerator and denominator."""
    drawn: bool = False
    """Whether results.json keeps a curve's points for a chart."""
    printout: Need | None = None
    """When R's own printout of the object behind it is kept."""
    cases: Cases = field(default_factory=dict, compare=False)
    """The fields that differ when something holds, such as a study design. Later ones win."""
    unsound: tuple[Need, Message] | None = field(default=None, compare=False)
    """When it is left out, and why."""
    each_way: bool = False
    """Whether it also comes with equivocal results counted each way."""
    at_prevalence: bool = False
    """Whether it also comes for the rows reweighted to the stated prevalence."""
    folded: bool = False
    """Whether each fold gets it too."""
    by_site: bool = False
    by_reader: bool = False
    contrast: Literal["difference", "ratio", "symmetric"] | None = None
    """Of a comparison: how it changes when its sides are exchanged. None if it cannot be had."""
    belongs_to: str | None = None
    """The id of the estimate that it comes with, if that is not `estimate`."""
    textbook: bool = False
    """Whether it is a bound as published, beside the one that we stand behind."""
    generic: bool = False
    """Whether it was made by a rule from its measure's row. Its label then has parts, which ', '
    divides and which are translated one by one."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "measure", self.measure or self.id)

    def given(self, holds: Need) -> "Statistic":
        changes = [changed for need, changed in self.cases.items() if need in holds]
        if not changes:
            return self
        return replace(self, **{name: value for each in changes for name, value in each.items()})

    @property
    def is_measure(self) -> bool:
        """Whether it is one number that describes a model, and is no count or test."""
        return self.modifier == "value" and self.kind in ("real", "fit") and not self.drawn

    @property
    def stem(self) -> str:
        """The id of the estimate that it is, bounds or tests."""
        return self.belongs_to or self.estimate or self.id

    @property
    def bound(self) -> Literal["lower", "upper"] | None:
        return "lower" if self.part == "lower" else "upper" if self.part == "upper" else None

    @property
    def resampled(self) -> bool:
        return self.bound is not None and self.method == "bootstrap"


@dataclass(frozen=True)
class Family:
    id: str
    title: str
    statistics: tuple[Statistic, ...]


def bounds(
    of: Statistic,
    modifier: Modifier,
    method: str,
    definition: str,
    valid: Valid = Valid.CLASSES,
    **changes: Any,
) -> tuple[Statistic, Statistic]:
    """The two ends of an interval around `of`, where both it and the method are valid."""
    stem = of.id
    if method == "bootstrap":
        stem, changes = f"{stem}_boot", {"label": f"{of.label}, bootstrap"} | changes
    own: dict[str, Any] = {"modifier": modifier, "method": method, "definition": definition}
    own |= {"estimate": of.id, "printout": None, "counts": None, "cases": {}, "folded": False}
    own |= changes | {"valid": of.valid & valid}
    return (
        replace(of, **own, id=f"{stem}_lower", part="lower"),
        replace(of, **own, id=f"{stem}_upper", part="upper"),
    )
