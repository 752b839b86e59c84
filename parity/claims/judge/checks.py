"""A statistic among the audit's checks: of the other class, averaged, or with its sides turned."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from parity.catalogue import STATISTICS
from parity.catalogue.names import DERIVED
from parity.catalogue.row import Need, Statistic
from parity.catalogue.sides import contrast
from parity.claims import recompute
from parity.claims.altered import class_sizes
from parity.claims.judge.quantity import Quantity, combined
from parity.claims.read.naming import Subject
from parity.model.message import Message, message
from parity.model.place import At, Key
from parity.model.sample import Sample
from parity.model.settings import Settings

ROWS: dict[str, Statistic] = {id: row for (_, id), row in reversed(STATISTICS.items())}
_MIRRORED = (
    ("sensitivity", "specificity"),
    ("ppv", "npv"),
    ("true_positives", "true_negatives"),
    ("false_positives", "false_negatives"),
    ("positives", "negatives"),
    ("predicted_positives", "predicted_negatives"),
    ("false_positive_rate", "false_negative_rate"),
    ("false_discovery_rate", "false_omission_rate"),
)
# Of two classes only the positive one has checks. These are the other's statistics among them.
OF_THE_NEGATIVE_CLASS = {
    **dict(_MIRRORED),
    **{second: first for first, second in _MIRRORED},
    **{row.measure: id for id, row in ROWS.items() if row.average == "negative" and not row.bound},
    **{name: name for name in ("balanced_accuracy", "youden_index")},
}
OTHER_END = {"lower": "upper", "upper": "lower"}
TURNED: dict[str | None, Callable[[float], float]] = {
    "difference": lambda value: -value,
    "ratio": lambda value: 1 / value if value else np.inf,
    "symmetric": lambda value: value,
}


class Checks:
    def __init__(self, sample: Sample, settings: Settings) -> None:
        self._sample, self._rows = sample, recompute.expected_rows(sample, settings)
        # A stated prevalence changes the PPV, and not the precision.
        self._same = {"recall": "sensitivity"} | ({} if sample.prevalence else {"precision": "ppv"})

    def has(self, need: Need) -> bool:
        return any(need in row.needs for row in self._rows.values())

    def find(self, subject: Subject) -> Quantity | None:
        if subject.averaging:
            return None if subject.class_ is not None else self._average(subject)
        if found := self.of_one_place(subject):
            return found
        if subject.class_ is None and not self._sample.binary:
            note = message("A name without a class or an average was read as the macro average.")
            macro = self._average(subject._replace(averaging="macro"))
            return macro and replace(macro, note=note)
        return None

    def of_one_place(self, subject: Subject) -> Quantity | None:
        sample, name = self._sample, subject.statistic
        if sample.binary and subject.class_ == sample.classes[1] and name != "count":
            mirrored = (
                subject._replace(statistic=OF_THE_NEGATIVE_CLASS[each], class_=None)
                for each in (name, self._same.get(name))
                if each in OF_THE_NEGATIVE_CLASS
            )
            return next(filter(None, map(self.of_one_place, mirrored)), None)
        if (own := self.one(subject)) or name not in DERIVED:
            return own
        label, offset, weights = DERIVED[name]
        end = OTHER_END.get(subject.bound or "")
        found = [self.one(subject._replace(statistic=part, bound=end)) for part in weights]
        parts = [part for part in found if part]
        if len(parts) < len(found) or (end and list(weights.values()) != [-1]):
            return None
        key = parts[0].key._replace(statistic=name + (f"_{subject.bound}" if end else ""))
        return _weighted(
            parts, list(weights.values()), offset, key=key, label=label, form=subject.bound
        )

    def one(self, subject: Subject) -> Quantity | None:
        if found := self._as_ordered(subject):
            return found
        if subject.versus is None:
            return None
        first = "model" if subject.group is None else "group"
        sides: dict[str, Any] = {first: subject.versus, "versus": getattr(subject, first)}
        turned = self._as_ordered(
            subject._replace(bound=OTHER_END.get(subject.bound or ""), **sides)
        )
        # A PSI has its bins from one side, and each of McNemar's counts names its side.
        if turned is None or not contrast(turned.row) or turned.row.part.startswith("only"):
            return None
        name = subject.statistic + (f"_{subject.bound}" if subject.bound else "")
        key = Key(name, subject.model or "", turned.key.class_, subject.group, subject.versus)
        formula = TURNED[contrast(turned.row)]
        return combined([turned], formula, key=key, form=subject.bound)

    def _as_ordered(self, subject: Subject) -> Quantity | None:
        ids = [subject.statistic, self._same.get(subject.statistic, subject.statistic)]
        if subject.bound:  # an interval that only the bootstrap gives need not say so
            ways = {None: ("", "_boot"), "own": ("",), "bootstrap": ("_boot",)}[subject.method]
            ids = [f"{id}{way}_{subject.bound}" for way in ways for id in ids]
        either = self._sample.binary and subject.statistic != "count"
        for id in ids:
            for label in (None, self._sample.classes[0]) if either else (subject.class_,):
                key = Key(
                    id,
                    subject.model or "",
                    label,
                    subject.group,
                    subject.versus,
                    At.read(subject.at),
                )
                if (row := self._rows.get(key)) and not row.drawn and id != "roc_thresholds":
                    return Quantity(key, (key,), row, Message(row.label), row.kind, form=row.bound)
        return None

    def _average(self, subject: Subject) -> Quantity | None:
        name, averaging = subject.statistic, subject.averaging
        plain, measure = (
            subject._replace(averaging=None),
            "recall" if name == "sensitivity" else name,
        )
        own = self.one(plain._replace(statistic=f"{averaging}_{measure}"))
        if name == "accuracy" and averaging == "micro":  # as torchmetrics calls the plain one
            return self.one(plain)
        if own or averaging == "micro" or subject.bound:
            return own
        if self._sample.binary and name == "auc":  # both classes have the same curve
            return self.one(plain)
        classes = self._sample.classes
        sizes = (
            class_sizes(self._sample, subject.group)
            if averaging == "weighted"
            else np.ones(len(classes))
        )
        shares = {
            label: size / sizes.sum() for label, size in zip(classes, sizes, strict=True) if size
        }
        found = [self.of_one_place(plain._replace(class_=label)) for label in shares]
        parts = [part for part in found if part and part.kind == "real" and not part.form]
        if len(parts) < len(found):
            return None
        key = parts[0].key._replace(statistic=f"{averaging}_{name}", class_=None)
        return _weighted(parts, list(shares.values()), 0, key=key, form=averaging)


def _weighted(
    parts: Sequence[Quantity], weights: Sequence[float], offset: float, **changes: Any
) -> Quantity:
    def formula(*values: Any) -> Any:
        return offset + sum(weight * value for weight, value in zip(weights, values, strict=True))

    return combined(parts, formula, kind="real", **changes)
