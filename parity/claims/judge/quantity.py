"""A number that a claim is held against: one check, or a formula of several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from parity.catalogue import table
from parity.catalogue.row import Statistic
from parity.model.message import Message
from parity.model.place import APPARENT, At, Key

_OF_THE_TABLE = {row.measure for family in table.FAMILIES for row in family.statistics}
OF_THE_TRUTH = {"rows", "positives", "negatives", "prevalence", "no_information_rate"}


@dataclass(frozen=True)
class Quantity:
    key: Key
    keys: tuple[Key, ...]
    """The checks that `formula` takes."""
    row: Statistic
    """That of the first check."""
    label: Message
    kind: str
    formula: Callable[..., Any] = lambda value: value
    form: Any = None
    of_named_class: bool = False
    cut: float | None = None
    """A threshold that the audit must have among its points."""
    note: Message | None = None
    in_words: str | None = None
    """What the audit has, where that is no number."""

    def value(self, of_check: Callable[[Key], Any]) -> Any:
        return self.formula(*map(of_check, self.keys))

    @property
    def at(self) -> At | None:
        """None on the audit's own labels, also where those are not the cross-validated ones."""
        return None if self.key.at == APPARENT else self.key.at

    @property
    def is_count(self) -> bool:
        return self.kind == "exact" and not self.row.measure.endswith("threshold")

    @property
    def from_labels(self) -> bool:
        """Whether the confusion matrix alone decides it."""
        on_curve = self.row.scope in ("cut", "given_cut", "at_specificity", "at_sensitivity")
        return self.row.measure in _OF_THE_TABLE - {"threshold"} and not on_curve

    @property
    def moves_with_threshold(self) -> bool:
        of_labels = self.from_labels and self.row.measure not in OF_THE_TRUTH
        return of_labels or self.row.measure == "net_benefit_at_threshold"


def combined(parts: Sequence[Quantity], formula: Callable[..., Any], **changes: Any) -> Quantity:
    """`formula` takes the value of each part."""
    keys = tuple(dict.fromkeys(key for part in parts for key in part.keys))

    def of_checks(*values: Any) -> Any:
        known = dict(zip(keys, values, strict=True))
        return formula(*(part.value(known.__getitem__) for part in parts))

    return replace(parts[0], keys=keys, formula=of_checks, **changes)
