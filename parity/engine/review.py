"""Every statistic of one model, on all rows or on one subgroup."""

from functools import partial

import numpy as np

from parity.engine import calibration, points, probabilities, roc
from parity.engine.averages import average_statistics, weighted_mean
from parity.engine.bootstrap import bootstrap_curve
from parity.engine.by_class import class_statistics
from parity.engine.classifier import Classifier
from parity.engine.overall import overall_statistics
from parity.engine.record import record
from parity.engine.undefined import Undefined, Values
from parity.model.message import message
from parity.model.progress import Progress
from parity.model.readings import Readings


class Review:
    def __init__(self, subject: Classifier, readings: Readings, progress: Progress) -> None:
        self.subject, self.sample, self.settings = subject, subject.sample, subject.settings
        self.model, self.readings, self.progress = subject.model, readings, progress
        self.whole = subject.group is None
        self.events = self.sample.events if self.whole or self.sample.detailed else range(0)
        self.record = partial(record, readings, model=self.model.name, group=subject.group)

    def run(self) -> None:
        self.table()
        for event in self.events:
            if self.sample.has_curves(self.model):
                self.curve(event)
            if self.model.has_scores and self.whole:
                self.operating_points(event)
            if self.model.has_scores and self.settings.bootstrap:
                self.bootstrap(event)
            if self.model.probabilities and self.sample.detailed:
                self.probability_curves(event)
        if self.whole and self.model.pred_column and self.model.score is not None:
            self.pairing(self.model.pred_column)
        if self.model.has_scores and not self.sample.binary:
            self.multiclass()
        if self.model.probabilities:
            self.record(probabilities.scoring_rules(self.subject.scores, self.subject.truth))

    def table(self) -> None:
        table, counts, classes = self.subject.table, self.subject.counts, self.sample.classes
        self.record(overall_statistics(table, self.settings.level))
        self.record(average_statistics(counts, classes))
        for event in self.events:
            stated = self._stated_prevalence(event)
            self.record(
                class_statistics(counts[event], stated, self.settings), class_=classes[event]
            )
        if not self.whole:
            return
        if self.subject.threshold is not None:
            self.record({"threshold": self.subject.threshold})
        if self.sample.detailed:
            for (truth, predicted), count in np.ndenumerate(table):
                at = f"predicted={classes[predicted]}"
                self.record({"count": int(count)}, class_=classes[truth], at=at)
        else:
            cells = np.column_stack([np.argwhere(table) + 1, table[table > 0]])
            self.record({"confusion_cells": cells.astype(float)})

    def curve(self, event: int) -> None:
        curve, settings = self.subject.curves[event], self.settings
        values = roc.area_statistics(curve, settings.level)
        if self.whole:
            values["roc_curve"] = curve.missing_side or curve.points
        if self.model.has_scores:
            values |= roc.score_statistics(curve, settings.partial_auc)
        if self.model.has_scores and self.whole:
            values["roc_thresholds"] = curve.missing_side or curve.thresholds[:, None]
            if settings.smooth:
                values |= roc.binormal(curve)
            if settings.power is not None:
                values |= roc.power(curve, settings.level, settings.power)
        self.record(values, class_=self.sample.curve_class(event))

    def operating_points(self, event: int) -> None:
        curve, stated = self.subject.curves[event], self._stated_prevalence(event)
        for point in self.settings.operating_points:
            of_curve: Values = {}
            if why := curve.missing_side:
                of_curve, of_point = points.undefined_point(point, why)
            elif point.value is None:
                best = self.subject.best(event, point.by)
                of_curve = points.best_threshold(curve, point.by, best)
                of_point = points.cut_statistics(curve, best[0], stated)
            else:
                of_point = points.given_point(curve, point.by, point.value, stated)
            self.record(of_curve, class_=self.sample.curve_class(event))
            self.record(of_point, class_=self.sample.classes[event], at=point.name)
        rule = self.model.threshold
        if isinstance(rule, str):
            best = self.subject.best(event, rule)
            ties = points.exact_youden_ties(curve) if rule == "youden" else len(best)
            if ties > 1:
                self.readings.cautions.append(
                    message(
                        "{model}: {ties} thresholds are equally good. The audit uses the most "
                        "sensitive of those that pROC returns.",
                        model=self.model.name,
                        ties=ties,
                    )
                )

    def bootstrap(self, event: int) -> None:
        ranking, settings = self.subject.rankings[event], self.settings
        predicted = self.subject.predicted == event if self.whole and self.sample.binary else None
        with self.progress.step(f"Bootstrap of {self.model.name}", settings.bootstrap) as advance:
            values, at_threshold, aucs = bootstrap_curve(ranking, predicted, settings, advance)
        self.record(at_threshold, class_=self.sample.classes[event])
        self.record(values, class_=self.sample.curve_class(event))
        self.subject.auc_replicates[event] = aucs
        if not isinstance(aucs, Undefined) and (lacking := int(np.isnan(aucs).sum())):
            self.readings.cautions.append(
                message(
                    "{model}: {lacking} of {replicates} resamples lacked a class and were dropped.",
                    model=self._name(event),
                    lacking=lacking,
                    replicates=settings.bootstrap,
                )
            )

    def probability_curves(self, event: int) -> None:
        curve = self.subject.curves[event]
        values = probabilities.precision_recall(curve) | calibration.calibration_line(curve)
        if self.whole:
            values["calibration_curve"] = calibration.calibration_curve(curve, self.settings)
            values["net_benefit"] = probabilities.net_benefit(curve)
            if certain := calibration.certain_rows(curve):
                self.readings.cautions.append(
                    message(
                        "{model}: the calibration intercept and slope leave out {rows} of the "
                        "rows, whose probability is exactly 0 or 1.",
                        model=self._name(event),
                        rows=certain,
                    )
                )
        self.record(values, class_=self.sample.curve_class(event))

    def pairing(self, column: str) -> None:
        scores, positive = self.subject.scores * self.subject.sign, self.subject.predicted == 0
        if scores[positive].min(initial=np.inf) < scores[~positive].max(initial=-np.inf):
            self.readings.cautions.append(
                message(
                    "{model}: no threshold on its scores gives the labels in column '{column}'. "
                    "Check that the two belong to one model.",
                    model=self.model.name,
                    column=column,
                )
            )

    def multiclass(self) -> None:
        aucs = [curve.missing_side or curve.auc for curve in self.subject.curves]
        self.record({"macro_auc": weighted_mean(aucs, [1] * len(aucs), self.sample.classes)})
        if self.sample.has_class_pairs:
            self.record({"hand_till_auc": roc.hand_till(self.subject.rankings, self.subject.truth)})

    def _stated_prevalence(self, event: int) -> float | None:
        return self.sample.prevalence[event] if self.sample.prevalence else None

    def _name(self, event: int) -> str:
        parts = self.model.name, self.sample.curve_class(event), self.subject.group
        return ", ".join(part for part in parts if part is not None)
