"""Warnings that need the rows, and so cannot come from the checks."""

from collections.abc import Iterator

import numpy as np

from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.rows import Rows
from parity.engine.study import Study
from parity.model.message import Message, message


def cautions(study: Study) -> Iterator[Message]:
    for work in {(work.target, work.model): work for work in study.works if work.is_plain}.values():
        yield from _tied_thresholds(study.rows(work))
        yield from _unrelated_labels(study.rows(work))
    yield from study.cautions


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
    if rows.model.pred_column and rows.model.predicted is not None and rows.model.score is not None:
        scores, labels = rows.scores * rows.sign, rows.own(rows.model.predicted)
        if scores[labels == 0].min(initial=np.inf) < scores[labels == 1].max(initial=-np.inf):
            yield message(
                "{model}: no threshold on its scores gives the labels in column '{column}'.",
                model=rows.model.name,
                column=rows.model.pred_column,
            )
