"""What a claim's name can mean in this audit: also over folds, or at another threshold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from math import nan, sqrt
from typing import Any

import numpy as np

from parity.catalogue.row import Need
from parity.claims.altered import of_table
from parity.claims.judge.checks import ROWS, Checks, Quantity, combined
from parity.claims.read.naming import Subject
from parity.claims.recompute import Engine
from parity.model.message import Message, message
from parity.model.place import APPARENT, At, Key
from parity.model.sample import Model
from parity.model.values import THRESHOLD_RULES

CELLS = ("true_positives", "false_negatives", "false_positives", "true_negatives")
SETTINGS = ("direction", "positive", "classes", "horizon")
OPTIONS = {
    Need.PARTIAL: "--partial-auc LO,HI",
    Need.BOOTSTRAP: "--bootstrap N",
    Need.VENKATRAMAN: "--venkatraman N",
    Need.SMOOTH: "--smooth",
    Need.POWER: "--power P",
    Need.SITES: "--site COL",
    Need.READERS: "--reader COL",
}
# The method that a bound's id names, such as 'delong' in auc_delong_lower.
METHOD_IN_ID = {
    id: id.removeprefix(row.estimate).removesuffix(row.part).strip("_")
    for id, row in ROWS.items()
    if row.estimate and (row.textbook or row.resampled or id == f"{row.estimate}_{row.bound}")
}
# A bound that names no method may be that of any interval that both sides compute.
METHODS = (*dict.fromkeys(("delong", "", *sorted({*METHOD_IN_ID.values()} - {"boot"}))), "boot")


class Meanings:
    def __init__(self, engine: Engine) -> None:
        self._sample, self._settings, self._checks = engine.sample, engine.settings, Checks(engine)
        self._shape, self._offer = self._checks.shape, engine.catalogued.offer
        self._total = "rows" if self._sample.weights is None else "total_weight"
        self._folds = self._sample.folds.names if self._sample.folds else ()

    def of(self, subject: Subject) -> list[Quantity]:
        """What the name can mean in this audit, the usual first."""
        subject = self._in_catalogue_terms(subject)
        if subject.horizon not in (None, self._model(subject).horizon):
            return []
        methods = METHODS if subject.bound and subject.method is None else (subject.method,)
        found = (
            quantity
            for sided in self._checks.with_sides(subject)
            for method in methods
            for quantity in self._readings(sided._replace(method=method))
        )
        return [replace(each, of_named_class=subject.class_ is not None) for each in found if each]

    def _model(self, subject: Subject) -> Model:
        """The first, for a comparison that names neither."""
        return next(each for each in self._sample.models if subject.model in (each.name, None))

    def _in_catalogue_terms(self, subject: Subject) -> Subject:
        name, averaging, shape = subject.statistic, subject.averaging, self._shape
        row, chosen = ROWS.get(name), isinstance(self._model(subject).threshold, str)
        if name == "count" and shape.binary and (subject.group or chosen):  # which have no cells
            for cell, (truth, call) in zip(CELLS, product(shape.classes, repeat=2), strict=True):
                if (subject.class_, subject.at) == (truth, At("predicted", call)):
                    return subject._replace(statistic=cell, class_=None, at=None)
        if name in ("support", "rows") and subject.class_ is not None:
            return subject._replace(statistic="positives", averaging=None)
        if name == "support" and not shape.layout.labels:
            return subject._replace(statistic=self._total, averaging=None)
        if row and row.estimate and name in METHOD_IN_ID and not subject.bound:
            method = METHOD_IN_ID[name] or subject.method
            subject = subject._replace(statistic=row.estimate, bound=row.bound, method=method)
        if (pooling := subject.pooling) and (self._sample.sites or pooling != "pooled"):
            return subject._replace(statistic=f"{subject.statistic}_{pooling}", pooling=None)
        if name == "ovr_auc" or (name == "macro_auc" and averaging):
            macro = None if subject.class_ is not None else "macro"
            return subject._replace(statistic="auc", averaging=averaging or macro)
        if name == "hand_till_auc" and (averaging == "macro" or shape.binary):
            return subject._replace(statistic="auc" if shape.binary else name, averaging=None)
        of_all = not (shape.binary or shape.layout.labels or averaging or subject.class_)
        return subject._replace(statistic="hand_till_auc") if name == "auc" and of_all else subject

    def _readings(self, subject: Subject) -> Iterator[Quantity | None]:
        plain, row = subject._replace(part=None, mean=None), ROWS.get(subject.statistic)
        if subject.statistic in SETTINGS:
            yield self._setting(plain)
        elif subject.statistic == "support":  # of an average over labels: all their rows
            each = plain._replace(statistic="positives", averaging=None)
            found = [self._checks.one(each._replace(class_=label)) for label in self._shape.classes]
            parts, key = [part for part in found if part], Key("support", *plain.place)
            yield combined(parts, lambda *counts: sum(counts), key=key) if all(found) else None
        elif subject.part in ("numerator", "denominator", "n"):
            if count := row and row.counts and row.counts[subject.part != "numerator"]:
                count = self._total if count == "rows" else count
                yield from self._at(plain._replace(statistic=count))
            if subject.part == "n" and (rows := self._rows(subject)):
                yield rows
                if self._folds:
                    yield combined([rows], lambda _: len(self._folds), label=message("Folds"))
        elif subject.part:
            yield from self._spreads(plain, subject.part)
        elif subject.mean and self._folds and not subject.group:
            yield self._over_folds(plain, "fold_mean", np.mean)
            yield from () if self._shape.binary else self._at(plain)
        else:
            yield from self._at(plain)
            if subject.averaging == "samples" or subject.statistic.startswith("samples_"):
                # The name is scikit-learn's, which counts a row without labels as 0.
                yield from self._at(plain._replace(statistic=f"{subject.statistic}_as_zero"))

    def _rows(self, subject: Subject) -> Quantity | None:
        return self._checks.one(Subject("rows", subject.model, group=subject.group))

    def _setting(self, subject: Subject) -> Quantity | None:
        """A setting that both sides were given. It is as well checked as their count of rows."""
        rows, classes = self._rows(subject), self._shape.classes
        way = self._settings.direction_of(subject.model)
        label, value, in_words = {
            "direction": (message("Scores that mean positive"), -1 if way == "lower" else 1, way),
            "positive": (message("Positive class"), 1, classes[0]),
            "classes": (message("Classes"), len(classes), None),
            "horizon": (message("Horizon"), self._model(subject).horizon, None),
        }[subject.statistic]
        key = Key(subject.statistic, subject.model or "")
        return rows and combined([rows], lambda _: value, key=key, label=label, in_words=in_words)

    def _spreads(self, subject: Subject, part: str) -> Iterator[Quantity | None]:
        count, sample_sd = len(self._folds), partial(np.std, ddof=1)
        sd = count and not subject.group and self._over_folds(subject, "fold_sd", sample_sd)
        if sd and part == "se":
            yield combined([sd], lambda sd: sd / sqrt(count), form="se")
        elif sd:
            yield sd
            note = message("The SD was read as NumPy's, which divides by n and not by n − 1.")
            yield combined([sd], lambda sd: sd * sqrt(1 - 1 / count), note=note)
        elif part == "se" and (own := self._checks.one(subject)):
            ids = (f"{subject.statistic}_{name}" for name in ("standard_error", "variance"))
            error, variance = (self._checks.one(subject._replace(statistic=id)) for id in ids)
            root = variance and combined([variance], np.sqrt, kind="real", label=own.label)
            yield error or (root and replace(root, form="se"))

    def _over_folds(self, subject: Subject, what: str, of: Callable[[Any], Any]) -> Quantity | None:
        found = [next(filter(None, self._at(subject._replace(group=f))), None) for f in self._folds]
        parts = [part for part in found if part]
        if len(parts) < len(found):
            return None
        key = parts[0].key._replace(statistic=f"{parts[0].key.statistic}_{what}", group=None)
        own = self._checks.one(Subject(key.statistic, *key.place))
        return own or combined(parts, lambda *values: of(values), key=key, form=what, kind="real")

    def _at(self, subject: Subject) -> Iterator[Quantity | None]:
        """At the threshold that the claim states, or else at the audit's."""
        model, uncut = self._model(subject), subject._replace(cut=None)
        plain = self._checks.find(uncut)
        if plain is None and subject.at and subject.at.kind in THRESHOLD_RULES:
            anywhere = self._checks.find(uncut._replace(at=None))
            if anywhere and subject.statistic not in ("threshold", "count"):
                moves = anywhere.moves_with_threshold
                yield self._of_counts(anywhere, subject, subject.at) if moves else anywhere
        elif plain and not plain.moves_with_threshold:
            yield plain
        elif subject.cut is None:
            # Users cut their rows where they chose the threshold. The audit also cross-validates.
            if plain and isinstance(model.threshold, str) and not subject.at:
                yield self._checks.find(uncut._replace(at=APPARENT))
            yield plain
        else:
            at = At("threshold", subject.cut)
            own = None if subject.at else self._checks.find(uncut._replace(at=at))
            if own is None and model.threshold == subject.cut:
                yield plain
            elif found := own or (plain and self._of_counts(plain, subject, at)):
                yield replace(found, cut=subject.cut)

    def _of_counts(self, plain: Quantity, subject: Subject, at: At) -> Quantity | None:
        """At a threshold that is not the audit's, the four counts there give the rest."""
        model, row = self._model(subject).name, plain.row
        counts = [self._checks.one(Subject(n, model, group=subject.group, at=at)) for n in CELLS]
        inferred = row.modifier != "value" or plain.kind == "p_value"
        benefit = plain.key.statistic == "net_benefit_at_threshold" and 0 <= (at.number or 1) < 1
        elsewhere = plain.key.versus or (plain.key.at and subject.statistic != "count")
        of_rows = row.resampled or row.modifier == "folds" or (inferred and self._settings.designed)
        if elsewhere or of_rows or not all(counts) or not (plain.from_labels or benefit):
            return None

        def formula(*cells: float) -> float:
            table = np.reshape(cells, (2, 2))
            if benefit and (cut := at.number):  # Vickers and Elkin (2006)
                return float((table[0, 0] - table[1, 0] * cut / (1 - cut)) / table.sum())
            if np.isnan(table).any():
                return nan
            engine = Engine(*of_table(self._sample, self._settings, model, table))
            return float(plain.value(lambda key: engine.or_nan(key._replace(group=None))))

        note = message(
            "At a threshold other than the audit's, both sides compute the four counts, and the "
            "other statistics are worked out from those."
        )
        key = plain.key._replace(at=plain.key.at or at)
        same = {name: getattr(plain, name) for name in ("label", "kind", "form")}
        return combined([each for each in counts if each], formula, key=key, note=note, **same)

    def why_absent(self, subject: Subject) -> Message:
        subject = self._in_catalogue_terms(subject)
        row, model = ROWS.get(subject.statistic), self._model(subject)
        needs = row.needs if row else Need.NOTHING
        scored = Need.SCORES in needs or subject.statistic == "threshold" or subject.cut
        lacking = Need.PROBABILITIES in needs and not model.probabilities
        if lacking or (scored and not model.has_scores):
            return message("This statistic needs the model's scores or probabilities.")
        if row and row.between and not subject.versus and self._checks.rows(row.id):
            return message("Name the other model too, as in: a / delong_p_value vs b.")
        left_out = [({id for _, id in e.statistics}, e.reason) for e in self._offer.left_out]
        flags = [flag for need, flag in OPTIONS.items() if need in needs]
        if subject.horizon not in (None, model.horizon):
            flags = [f"--horizon {subject.horizon:g}"]
        elif subject.cut is not None and (not model.decides or self.of(subject._replace(cut=None))):
            flags = [f"--threshold {subject.cut:g}"]
        elif not model.decides and Need.DECISION in needs:
            flags = ["--threshold T"]
        elif subject.part in ("sd", "se") and not self._folds:
            flags = ["--fold COL"]
        elif reasons := [why for ids, why in left_out if subject.statistic in ids]:
            return reasons[0]
        elif subject.method == "boot" and not self._settings.bootstrap:
            flags = [OPTIONS[Need.BOOTSTRAP]]
        elif self._checks.rows(subject.statistic):
            flags = []
        if flags:
            return message("The audit has this statistic only with {flags}.", flags=" ".join(flags))
        return message("The audit does not compute this statistic for this model, class or group.")
