"""Mistakes in what is handed to a metric. Each changes the rows, and the engine recomputes."""

from itertools import permutations
from typing import Any

import numpy as np

from parity.catalogue.row import Need
from parity.claims.causes.what_if import Alternatives, Evaluation, OwnRows, Variants, alternatives
from parity.claims.judge.checks import Quantity
from parity.engine.inference.conventions import auc_of_class_numbers, direction_by_medians
from parity.load.journal import listed
from parity.load.spelling import natural_order
from parity.model.message import message
from parity.model.sample import MOST_CLASSES_IN_DETAIL

OTHER = (1, 0)
MOST_CLASSES_PERMUTED = 4
BINS = (200, 100, 1000)


@alternatives(lambda quantity, base: not base.needs_scores(quantity))
def swapped_arguments(base: OwnRows) -> Alternatives:
    yield base.relabelled(swapped=True), None


@alternatives(lambda quantity, base: base.binary and not base.needs_scores(quantity))
def swapped_arguments_and_other_positive_class(base: OwnRows) -> Alternatives:
    yield base.relabelled(OTHER, OTHER, swapped=True), None


@alternatives(lambda quantity, base: base.binary and base.needs_scores(quantity))
def swapped_arguments_and_auc_from_labels(base: OwnRows) -> Alternatives:
    yield base.relabelled(swapped=True), None


def other_positive_class(quantity: Quantity, base: OwnRows) -> Variants:
    if not base.binary:
        return
    detail = message("With {label} as positive.", label=base.classes[1])
    if quantity.key.statistic == "positive":
        yield -1, detail
    elif not base.needs_scores(quantity):
        yield quantity.value(base.kept("other", lambda: base.relabelled(OTHER, OTHER))), detail
    else:
        other = base.kept("other, same scores", lambda: base.right.changed(truth=1 - base.truth))
        yield quantity.value(other), detail
        yield quantity.value(base.kept("other, own scores", lambda: _turned(other))), detail


def _turned(evaluation: Evaluation) -> Evaluation:
    """The other class's probability; or the same scores, read from the other end."""
    model = evaluation.model
    if model.probabilities and model.score is not None:
        return evaluation.changed(score=1 - model.score)
    return _opposite_direction(evaluation)


def _opposite_direction(evaluation: Evaluation) -> Evaluation:
    direction = "lower" if evaluation.settings.direction_of(None) == "higher" else "higher"
    return evaluation.changed(probabilities=False).under(direction=direction)


def reversed_direction(quantity: Quantity, base: OwnRows) -> Variants:
    automatic = message("Left to choose, pROC takes this direction on these rows.")
    chosen = base.kept("pROC", lambda: direction_by_medians(base.model.score, base.truth == 0))
    detail = None if chosen in (None, base.direction) else automatic
    if quantity.key.statistic == "direction":
        yield -quantity.value(base.right), detail
    elif not base.model.has_scores:
        if quantity.row.measure == "auc" and base.binary:
            yield quantity.value(base.relabelled(None, OTHER)), None
    elif Need.PROBABILITIES in quantity.row.needs or base.model.horizon is not None:
        if base.binary:
            yield quantity.value(base.kept("turned", lambda: _turned(base.right))), None
    elif base.needs_scores(quantity) or base.rule is not None:
        uncut = base.right.changed(predicted=None, pred_column=None, threshold=base.rule)
        scored = base.right if base.rule is None else uncut
        yield quantity.value(base.kept("reversed", lambda: _opposite_direction(scored))), detail


def auc_from_labels(quantity: Quantity, base: OwnRows) -> Variants:
    def labels_as_scores() -> Evaluation:
        chosen = (base.predicted[:, None] == np.arange(len(base.classes))).astype(float)
        scores = {"score": chosen[:, 0].copy()} if base.binary else {"proba": chosen}
        return base.right.changed(None, **scores).under(direction="higher")

    if base.needs_scores(quantity) and quantity.kind != "exact" and not quantity.at:
        yield quantity.value(base.kept("labels as scores", labels_as_scores)), None
    if base.needs_scores(quantity) and quantity.key.statistic == "hand_till_auc":
        detail = message("With the predicted class's number as the score.")
        yield auc_of_class_numbers(base.table), detail


def _is_area(quantity: Quantity, _: OwnRows) -> bool:
    return quantity.key.statistic in ("auc", "gini", "average_precision")


@alternatives(_is_area)
def binned_auc(base: OwnRows) -> Alternatives:
    scores: Any = base.model.score
    for count in BINS if scores is not None and base.model.probabilities else ():
        # Keras counts a score as positive only above a threshold, and 0 is above its first.
        binned = np.ceil(scores * (count - 1)).clip(1) / (count - 1)
        detail = message("With {count} even thresholds.", count=count)
        yield base.right.changed(score=binned), detail


@alternatives(_is_area)
def saturated_scores(base: OwnRows) -> Alternatives:
    if (scores := base.model.score) is None:
        return
    for kind in (np.float32, np.float16, np.float64):
        with np.errstate(over="ignore"):
            kept = (
                scores.astype(kind)
                if base.model.probabilities
                else 1 / (1 + np.exp((-scores).astype(kind)))
            )
        if len(np.unique(kept)) < len(np.unique(scores)):
            detail = message("With the probabilities as {type}.", type=kind.__name__)
            yield base.right.changed(score=kept.astype(float)), detail


@alternatives(lambda quantity, base: not base.binary and base.needs_scores(quantity))
def column_order(base: OwnRows) -> Alternatives:
    """The columns of probabilities stand in one order, and are taken to be in another."""
    for order, moved in _other_orders(base):
        detail = message("With the columns of {theirs} taken as those of {ours}.", **moved)
        yield base.right.changed(proba=np.asarray(base.model.proba)[:, order]), detail


@alternatives(lambda q, base: not base.binary and q.of_named_class and not base.needs_scores(q))
def name_order(base: OwnRows) -> Alternatives:
    """Each class's numbers are right, and stand under another's name."""
    for order, moved in _other_orders(base):
        detail = message("With the numbers of {theirs} under the names {ours}.", **moved)
        yield base.relabelled(np.argsort(order), np.argsort(order)), detail


def _other_orders(base: OwnRows) -> list[tuple[tuple[int, ...], dict[str, str]]]:
    """For each class, the class that is in its place. Of many, only where usual orders meet."""
    classes, codes = base.classes, tuple(range(len(base.classes)))
    usual = [list(map(classes.index, order(classes))) for order in (sorted, natural_order)]
    first_seen = base.truth[np.sort(np.unique(base.truth, return_index=True)[1])].tolist()
    others = [
        each
        for each in (*usual, base.model.file_order, first_seen, codes)
        if len(each) == len(codes)
    ]
    met = (
        tuple(np.array(theirs)[np.argsort(ours)].tolist())
        for one in usual
        for other in others
        for theirs, ours in ((one, other), (other, one))
    )
    orders = dict.fromkeys(permutations(codes) if len(codes) <= MOST_CLASSES_PERMUTED else met)
    return [
        (order, {"theirs": listed(classes[code] for code in order), "ours": listed(classes)})
        for order in orders
        if order != codes and len(codes) <= MOST_CLASSES_IN_DETAIL
    ]
