"""What a claim is held against: a check, or a formula of the checks of classes or sides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from parity.catalogue import STATISTICS, table
from parity.catalogue.names import DERIVED
from parity.catalogue.row import Statistic
from parity.catalogue.sides import contrast
from parity.claims.altered import class_sizes
from parity.claims.read.naming import SAME_NUMBER, Subject
from parity.claims.recompute import Engine
from parity.model.message import Message, message
from parity.model.place import APPARENT, At, Key

_OF_THE_TABLE = {row.measure for family in table.FAMILIES for row in family.statistics}
OF_THE_TRUTH = {"rows", "positives", "negatives", "prevalence", "no_information_rate"}
ROWS: dict[str, Statistic] = {id: row for (_, id), row in reversed(STATISTICS.items())}
_MIRRORED = {
    "sensitivity": "specificity",
    "ppv": "npv",
    "true_positives": "true_negatives",
    "false_positives": "false_negatives",
    "positives": "negatives",
    "predicted_positives": "predicted_negatives",
    "false_positive_rate": "false_negative_rate",
    "false_discovery_rate": "false_omission_rate",
    **{name: name for name in ("balanced_accuracy", "youden_index")},
    **{name: f"negative_{name}" for name in ("precision", "recall", "f1")},
}
# Of two classes only the positive one has checks. These are the other's statistics among them.
OF_THE_NEGATIVE_CLASS = _MIRRORED | {second: first for first, second in _MIRRORED.items()}
OTHER_END: dict[str | None, str] = {"lower": "upper", "upper": "lower"}
TURNED: dict[str | None, Callable[[float], float]] = {
    "difference": lambda value: -value,
    "ratio": lambda value: 1 / value if value else np.inf,
    "symmetric": lambda value: value,
}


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


class Checks:
    def __init__(self, engine: Engine) -> None:
        self._sample, self.rows = engine.sample, engine.catalogued.rows
        self.shape = engine.catalogued.offer.shape
        # A stated prevalence changes the PPV, and not the precision.
        self._same = {"recall": "sensitivity"} if engine.sample.prevalence else SAME_NUMBER

    def find(self, subject: Subject) -> Quantity | None:
        if subject.averaging:
            return None if subject.class_ is not None else self._average(subject)
        found = self.of_one_place(subject)
        if found or subject.class_ is not None or self.shape.binary:
            return found
        note = message("A name without a class or an average was read as the macro average.")
        macro = self._average(subject._replace(averaging="macro"))
        return macro and replace(macro, note=note)

    def with_sides(self, subject: Subject) -> list[Subject]:
        """A comparison that names one side, or none, is of the only pair that it can be of.

        A group stands before its baseline. Other sides may be meant in either order.
        """
        groupings = self._sample.groupings
        baselines = {by.names[by.baseline] for by in groupings if by.baseline is not None}
        pairs: dict[frozenset[str | None], list[Subject]] = {}
        for key, row in self.rows(subject.statistic).items() if subject.versus is None else ():
            of_groups = row.between == "groups"
            for order in (key,) if key.versus in baselines else (key, key.exchanged(of_groups)):
                in_group = subject.group == order.group or (of_groups and subject.group is None)
                if row.between and in_group and subject.model in (None, order.model):
                    sides = order.model, order.group, order.versus
                    sided = subject._replace(model=sides[0], group=sides[1], versus=sides[2])
                    pairs.setdefault(frozenset(sides), []).append(sided)
        found = [each for sides, each in pairs.items() if sides & baselines] or [*pairs.values()]
        return list(dict.fromkeys(found[0])) if len(found) == 1 else [subject]

    def of_one_place(self, subject: Subject) -> Quantity | None:
        name = subject.statistic
        if self.shape.binary and subject.class_ == self.shape.classes[1] and name != "count":
            ids = (OF_THE_NEGATIVE_CLASS.get(each or "") for each in (name, self._same.get(name)))
            mirrored = (subject._replace(statistic=id, class_=None) for id in ids if id)
            return next(filter(None, map(self.of_one_place, mirrored)), None)
        if (own := self.one(subject)) or name not in DERIVED:
            return own
        label, offset, weights = DERIVED[name]
        end = OTHER_END.get(subject.bound)
        found = [self.one(subject._replace(statistic=part, bound=end)) for part in weights]
        parts = [part for part in found if part]
        if len(parts) < len(found) or (end and list(weights.values()) != [-1]):
            return None
        key = parts[0].key._replace(statistic=_with_end(name, subject))
        return _sum(parts, list(weights.values()), offset, key=key, label=label, form=subject.bound)

    def one(self, subject: Subject) -> Quantity | None:
        if (found := self._as_ordered(subject)) or subject.versus is None:
            return found
        of_models = any(subject.versus == model.name for model in self._sample.models)
        own = Key(_with_end(subject.statistic, subject), *subject.place)
        sides = own.exchanged(not of_models).place._asdict()
        turned = self._as_ordered(subject._replace(bound=OTHER_END.get(subject.bound), **sides))
        # A PSI has its bins from one side, and each of McNemar's counts names its side.
        if turned is None or not contrast(turned.row) or turned.row.part.startswith("only"):
            return None
        key = own._replace(class_=turned.key.class_)
        return combined([turned], TURNED[contrast(turned.row)], key=key, form=subject.bound)

    def _as_ordered(self, subject: Subject) -> Quantity | None:
        either = self.shape.binary and subject.statistic != "count"
        for name in (subject.statistic, self._same.get(subject.statistic, subject.statistic)):
            id = _with_end(name, subject)
            for label in (None, self.shape.classes[0]) if either else (subject.class_,):
                key = Key(id, *subject.place._replace(class_=label))
                if (row := self.rows(id).get(key)) and id != "roc_thresholds":
                    return Quantity(key, (key,), row, Message(row.label), row.kind, form=row.bound)
        return None

    def _average(self, subject: Subject) -> Quantity | None:
        name, averaging = subject.statistic, subject.averaging
        plain = subject._replace(averaging=None)
        measure = "recall" if name == "sensitivity" else name
        own = self.one(plain._replace(statistic=f"{averaging}_{measure}"))
        if name == "accuracy" and averaging == "micro" and not self.shape.layout.labels:
            return self.one(plain)  # as torchmetrics calls the plain one
        if own or averaging not in ("macro", "weighted") or subject.bound:
            return own
        if self.shape.binary and name == "auc":  # both classes have the same curve
            return self.one(plain)
        sizes, background = class_sizes(self._sample, subject.group), self._sample.background
        weights = dict(zip(self.shape.classes, sizes ** (averaging == "weighted"), strict=True))
        weights = {c: weight for c, weight in weights.items() if weight and c != background}
        found = [self.of_one_place(plain._replace(class_=label)) for label in weights]
        parts = [part for part in found if part and part.kind == "real" and not part.form]
        if len(parts) < len(found) or not parts:
            return None
        key = parts[0].key._replace(statistic=f"{averaging}_{name}", class_=None)
        shares = [weight / sum(weights.values()) for weight in weights.values()]
        return _sum(parts, shares, 0, key=key, form=averaging)


def _with_end(name: str, subject: Subject) -> str:
    """The id of the subject's bound, such as auc_delong_lower."""
    return "_".join(filter(None, (name, subject.method, subject.bound))) if subject.bound else name


def _sum(parts: list[Quantity], weights: list[float], offset: float, **changes: Any) -> Quantity:
    def formula(*values: Any) -> Any:
        return offset + sum(weight * value for weight, value in zip(weights, values, strict=True))

    return combined(parts, formula, kind="real", **changes)
