"""Warnings that need the rows, and so cannot come from the checks."""

from collections.abc import Iterator

import numpy as np

from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.rows import Rows
from parity.engine.study import Study
from parity.model.message import Message, message


def cautions(study: Study) -> Iterator[Message]:
    for work in {work.model: work for work in study.works if work.is_plain}.values():
        yield from _tied_thresholds(study.rows(work))
        yield from _unrelated_labels(study.rows(work))
    yield from study.cautions
    for work in study.works:
        if work.measure == "calibration_slope" and work.is_plain:
            tallies = study.tallies(work)
            ends = tallies.rows.column(tallies.event)
            if certain := int(np.count_nonzero((ends == 0) | (ends == 1))):
                yield message(
                    "{model}: the calibration intercept and slope leave out {rows} of the "
                    "rows, whose probability is exactly 0 or 1.",
                    model=tallies.name,
                    rows=certain,
                )


def _tied_thresholds(rows: Rows) -> Iterator[Message]:
    rule = rows.model.threshold
    if isinstance(rule, str):
        curve = rows.curve(0)
        ties = (
            _exact_youden_ties(curve)
            if rule == "youden" and not curve.slack
            else len(curve.best(rule))
        )
        if ties > 1:
            yield message(
                "{model}: {ties} thresholds are equally good. The audit uses the most "
                "sensitive of those that pROC returns.",
                model=rows.model.name,
                ties=ties,
            )


def _exact_youden_ties(curve: Curve) -> int:
    merit = curve.true_positives * curve.negatives
    merit += curve.true_negatives * curve.positives
    return int(np.count_nonzero(merit == merit.max()))


def _unrelated_labels(rows: Rows) -> Iterator[Message]:
    if rows.model.pred_column and rows.model.score is not None:
        scores, labels = rows.scores * rows.sign, rows.model.predicted
        if scores[labels == 0].min(initial=np.inf) < scores[labels == 1].max(initial=-np.inf):
            yield message(
                "{model}: no threshold on its scores gives the labels in column '{column}'. "
                "Check that the two belong to one model.",
                model=rows.model.name,
                column=rows.model.pred_column,
            )
