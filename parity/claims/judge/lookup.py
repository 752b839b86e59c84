"""What a claim's name can mean in this audit: also over folds, or at another threshold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import nan, sqrt
from typing import Any

import numpy as np

from parity.catalogue.row import Need
from parity.claims import recompute
from parity.claims.altered import of_table, unclustered, unweighted
from parity.claims.judge.checks import ROWS, Checks
from parity.claims.judge.quantity import Quantity, combined
from parity.claims.read.naming import Subject
from parity.model.message import Message, message
from parity.model.place import At, Key
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.model.values import THRESHOLD_RULES

CELLS = ("true_positives", "false_negatives", "false_positives", "true_negatives")
FLAG_FOR_NEED = {
    Need.PARTIAL: "--partial-auc LO,HI",
    Need.BOOTSTRAP: "--bootstrap N",
    Need.VENKATRAMAN: "--venkatraman N",
    Need.SMOOTH: "--smooth",
    Need.POWER: "--power P",
}


class Lookup:
    def __init__(self, sample: Sample, settings: Settings) -> None:
        self._sample, self._settings = sample, settings
        self._checks = Checks(sample, settings)
        self._total = "rows" if sample.weights is None else "total_weight"
        self._folds = sample.folds.names if sample.folds else ()

    def readings(self, subject: Subject) -> list[Quantity]:
        """What the name can mean in this audit, the usual first. `subject` names its model."""
        found = filter(None, self._readings(self._in_catalogue_terms(subject)))
        return [replace(each, of_named_class=subject.class_ is not None) for each in found]

    def _in_catalogue_terms(self, subject: Subject) -> Subject:
        name, averaging, row = subject.statistic, subject.averaging, ROWS.get(subject.statistic)
        if name == "count" and subject.group and self._sample.binary:  # a group has no cells
            classes = self._sample.classes
            cells = [(truth, f"predicted={called}") for truth in classes for called in classes]
            if cell := dict(zip(cells, CELLS, strict=True)).get(
                (subject.class_ or "", subject.at or "")
            ):
                return subject._replace(statistic=cell, class_=None, at=None)
        if name == "support" or (name == "rows" and subject.class_ is not None):
            whole = subject.class_ is None
            return subject._replace(statistic=self._total if whole else "positives", averaging=None)
        if row and row.bound and row.estimate and not subject.bound:
            method = "bootstrap" if row.resampled else "own"
            return subject._replace(statistic=row.estimate, bound=row.bound, method=method)
        if name == "ovr_auc" or (name == "macro_auc" and averaging):
            macro = None if subject.class_ is not None else "macro"
            return subject._replace(statistic="auc", averaging=averaging or macro)
        if name == "hand_till_auc" and (averaging == "macro" or self._sample.binary):
            return subject._replace(
                statistic="auc" if self._sample.binary else name, averaging=None
            )
        if name == "auc" and not (self._sample.binary or averaging or subject.class_ is not None):
            return subject._replace(statistic="hand_till_auc")
        return subject

    def _readings(self, subject: Subject) -> Iterator[Quantity | None]:
        plain, row = subject._replace(part=None, mean=None), ROWS.get(subject.statistic)
        if subject.statistic in ("direction", "positive", "classes"):
            yield self._setting(plain)
        elif subject.part in ("numerator", "denominator", "n"):
            count = row.counts[subject.part != "numerator"] if row and row.counts else None
            if count:
                yield self._at_cut(
                    plain._replace(statistic=self._total if count == "rows" else count)
                )
            if subject.part == "n":
                rows = self._checks.one(Subject("rows", subject.model, group=subject.group))
                yield rows
                if rows and self._folds:
                    yield combined([rows], lambda _: len(self._folds), label=message("Folds"))
        elif subject.part:
            yield from self._spreads(plain, subject.part)
        elif subject.mean and self._folds and not subject.group:
            yield self._over_folds(plain, "fold_mean", np.mean)
            if not self._sample.binary:
                yield self._at_cut(plain)
        else:
            yield self._at_cut(plain)

    def _setting(self, subject: Subject) -> Quantity | None:
        """A setting that both sides were given. It is as well checked as their count of rows."""
        rows, classes = self._checks.one(Subject("rows", subject.model)), self._sample.classes
        direction = self._settings.direction_of(subject.model)
        label, value, in_words = {
            "direction": (
                message("Scores that mean positive"),
                1 - 2 * (direction == "lower"),
                direction,
            ),
            "positive": (message("Positive class"), 1, classes[0]),
            "classes": (message("Classes"), len(classes), None),
        }[subject.statistic]
        key = Key(subject.statistic, subject.model or "")
        return rows and combined([rows], lambda _: value, key=key, label=label, in_words=in_words)

    def _spreads(self, subject: Subject, part: str) -> Iterator[Quantity | None]:
        count = len(self._folds)
        if (
            count
            and not subject.group
            and (sd := self._over_folds(subject, "fold_sd", partial(np.std, ddof=1)))
        ):
            if part == "se":
                yield combined([sd], lambda sd: sd / sqrt(count), form="se")
                return
            yield sd
            note = message("The SD was read as NumPy's, which divides by n and not by n − 1.")
            yield combined([sd], lambda sd: sd * sqrt(1 - 1 / count), note=note)
        elif part == "se" and subject.statistic == "auc":
            variance = self._checks.one(subject._replace(statistic="auc_variance"))
            label = Message(ROWS["auc"].label)
            yield variance and combined([variance], np.sqrt, kind="real", label=label, form="se")

    def _over_folds(self, subject: Subject, what: str, of: Callable[[Any], Any]) -> Quantity | None:
        found = [self._at_cut(subject._replace(group=fold)) for fold in self._folds]
        parts = [part for part in found if part]
        if len(parts) < len(found):
            return None
        key = parts[0].key._replace(statistic=f"{parts[0].key.statistic}_{what}", group=None)
        own = self._checks.one(Subject(key.statistic, key.model, key.class_))
        return own or combined(parts, lambda *values: of(values), key=key, form=what, kind="real")

    def _at_cut(self, subject: Subject) -> Quantity | None:
        """At a threshold that is not the audit's, the four counts there give the rest."""
        plain = self._checks.find(subject._replace(cut=None))
        if plain is None and subject.at and subject.statistic not in ("threshold", "count"):
            anywhere = self._checks.find(subject._replace(cut=None, at=None))
            if subject.at in THRESHOLD_RULES and anywhere and not anywhere.moves_with_threshold:
                return anywhere
        if subject.cut is None or not (plain and plain.moves_with_threshold):
            return plain
        at = str(At("threshold", subject.cut))
        there = subject._replace(cut=None, at=at)
        if not subject.at and not subject.averaging and (own := self._checks.of_one_place(there)):
            return replace(own, cut=subject.cut)
        model = next(each for each in self._sample.models if each.name == subject.model)
        if model.threshold == subject.cut:
            return plain
        counts = [
            self._checks.one(Subject(cell, model.name, group=subject.group, at=at))
            for cell in CELLS
        ]
        parts = [count for count in counts if count]
        inferred = plain.row.modifier != "value" or plain.kind == "p_value"
        elsewhere = plain.key.versus or (subject.at and subject.statistic != "count")
        needs_rows = not plain.from_labels or plain.row.resampled or plain.row.modifier == "folds"
        if (
            len(parts) < len(CELLS)
            or elsewhere
            or needs_rows
            or (inferred and self._settings.designed)
        ):
            return None

        def of_counts(*cells: float) -> float:
            table = np.reshape(cells, (2, 2))
            if np.isnan(table).any():
                return nan
            return float(
                plain.value(
                    recompute.reader(*of_table(self._sample, self._settings, model.name, table))
                )
            )

        note = message(
            "At a threshold other than the audit's, both sides compute the four counts, and the "
            "other statistics are worked out from those."
        )
        key = plain.key if plain.key.at else plain.key._replace(at=At.read(at))
        same = {name: getattr(plain, name) for name in ("label", "kind", "form")}
        return combined(parts, of_counts, key=key, cut=subject.cut, note=note, **same)

    def why_absent(self, subject: Subject) -> Message:
        subject = self._in_catalogue_terms(subject)
        row = ROWS.get(subject.statistic)
        needs = row.needs if row else Need.NOTHING
        needs |= Need.SCORES if subject.statistic == "threshold" or subject.cut else Need.NOTHING
        model = next(each for each in self._sample.models if each.name == subject.model)
        if (Need.SCORES in needs and not model.has_scores) or (
            Need.PROBABILITIES in needs and not model.probabilities
        ):
            return message("This statistic needs the model's scores or probabilities.")
        if row and row.scope.endswith("pair") and not subject.versus:
            return message("Name the other model too, as in: a / delong_p_value vs b.")
        plain = subject._replace(cut=None, bound=None, part=None)
        if subject.cut is not None and self.readings(subject._replace(cut=None)):
            flags = [f"--threshold {subject.cut:g}"]
        elif subject.part in ("sd", "se") and not self._folds:
            flags = ["--fold COL"]
        elif self._settings.designed and Lookup(
            *unweighted(*unclustered(self._sample, self._settings))
        ).readings(subject):
            return message(
                "The audit leaves this out, since it takes the rows as independent and equal."
            )
        elif subject.bound and not self._settings.bootstrap and self.readings(plain):
            flags = [FLAG_FOR_NEED[Need.BOOTSTRAP]]
        else:
            flags = [
                flag
                for need, flag in FLAG_FOR_NEED.items()
                if need in needs and not self._checks.has(need)
            ]
        if flags:
            return message("The audit has this statistic only with {flags}.", flags=" ".join(flags))
        return message("The audit does not compute this statistic for this model, class or group.")
