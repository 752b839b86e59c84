"""Mistakes in what is handed to a metric. Each changes the rows, and the engine recomputes."""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from parity.catalogue import STATISTICS, table
from parity.claims.quantity import Quantity
from parity.claims.scene import Scene, World
from parity.engine.overall import tabulate
from parity.model.message import Message, message
from parity.model.sample import Integers

Variants = Iterator[tuple[float, Message | None]]
"""The values that a mistake can give, each with the form of the mistake that gives it."""

OF_THE_TABLE = {row.id for family in table.FAMILIES for row in family.statistics} - {"threshold"}
OF_PROBABILITIES = {id for family, id in STATISTICS if family == "probabilities"}


def needs_scores(quantity: Quantity, scene: Scene) -> bool:
    key = quantity.terms[0][1]
    from_table = key.statistic in OF_THE_TABLE and (key.at is None or key.statistic == "count")
    return scene.model.has_scores and not from_table


def _from_table(quantity: Quantity, scene: Scene, name: str, make: Callable[[], Integers]) -> float:
    return quantity.value(scene.world(name, lambda: scene.of_table(make())))


def swapped_arguments(quantity: Quantity, scene: Scene) -> Variants:
    if not needs_scores(quantity, scene):
        yield _from_table(quantity, scene, "swapped", lambda: scene.table.T), None


def swapped_and_other_positive(quantity: Quantity, scene: Scene) -> Variants:
    if scene.binary and not needs_scores(quantity, scene):
        yield _from_table(quantity, scene, "both", lambda: scene.table.T[::-1, ::-1]), None


def swapped_labels_for_scores(quantity: Quantity, scene: Scene) -> Variants:
    if scene.binary and needs_scores(quantity, scene):
        yield _from_table(quantity, scene, "swapped", lambda: scene.table.T), None


def other_positive_class(quantity: Quantity, scene: Scene) -> Variants:
    if not scene.binary:
        return
    detail = message("With {label} as positive.", label=scene.classes[1])
    if not needs_scores(quantity, scene):
        yield _from_table(quantity, scene, "other", lambda: scene.table[::-1, ::-1]), detail
        return
    other = scene.world("other, same scores", lambda: scene.right.changed(truth=1 - scene.truth))
    yield quantity.value(other), detail
    yield quantity.value(scene.world("other, own scores", lambda: _turned(other))), detail


def _turned(world: World) -> World:
    """The other class's probability; or the same scores, read from the other end."""
    model = world.model
    if model.probabilities and model.score is not None:
        return world.changed(score=1 - model.score)
    return _opposite_direction(world)


def _opposite_direction(world: World) -> World:
    direction = "lower" if world.settings.direction == "higher" else "higher"
    return world.changed(probabilities=False).under(direction=direction)


def reversed_direction(quantity: Quantity, scene: Scene) -> Variants:
    statistic = quantity.terms[0][1].statistic
    if not scene.model.has_scores:
        if statistic in ("auc", "auc_lower", "auc_upper") and scene.binary:
            yield _from_table(quantity, scene, "inverted", lambda: scene.table[:, ::-1]), None
    elif statistic in OF_PROBABILITIES:
        if scene.binary:
            yield quantity.value(scene.world("turned", lambda: _turned(scene.right))), None
    elif needs_scores(quantity, scene) or scene.rule is not None:

        def make() -> World:
            cut = scene.right.changed(predicted=None, threshold=scene.rule)
            return _opposite_direction(scene.right if scene.rule is None else cut)

        automatic = message("Left to choose, pROC takes this direction on these rows.")
        detail = automatic if scene.binary and _proc_would_reverse(scene) else None
        yield quantity.value(scene.world("reversed", make)), detail


def _proc_would_reverse(scene: Scene) -> bool:
    scores, is_case = scene.model.score, scene.truth == 0
    if scores is None or is_case.all() or not is_case.any():
        return False
    with np.errstate(over="ignore"):
        takes_higher = np.median(scores[~is_case]) <= np.median(scores[is_case])
    return bool(takes_higher) != (scene.settings.direction == "higher")


def auc_from_labels(quantity: Quantity, scene: Scene) -> Variants:
    if not needs_scores(quantity, scene) or quantity.kind == "exact" or quantity.key.at:
        return

    def make() -> World:
        assert scene.model.predicted is not None
        chosen = np.eye(len(scene.classes))[scene.model.predicted]
        scores = {"score": chosen[:, 0].copy()} if scene.binary else {"proba": chosen}
        return scene.right.changed(None, **scores).under(direction="higher")

    yield quantity.value(scene.world("labels as scores", make)), None
    if quantity.key.statistic == "hand_till_auc":
        detail = message("With the predicted class's number as the score.")
        yield _auc_of_class_numbers(scene.table), detail


def _auc_of_class_numbers(counts: Integers) -> float:
    """The mean over pairs of classes, each read in the direction of its medians."""

    def median(row: Integers) -> float:
        middle = (row.sum() + 1) // 2, row.sum() // 2 + 1
        return float(np.searchsorted(row.cumsum(), middle).mean())

    areas = []
    for first, second in combinations([row for row in counts if row.any()], 2):
        area = float(second @ (first.cumsum() - first / 2)) / (first.sum() * second.sum())
        areas.append(area if median(first) <= median(second) else 1 - area)
    return float(np.mean(areas)) if areas else np.nan


def strict_threshold(quantity: Quantity, scene: Scene) -> Variants:
    scores, at = scene.model.score, quantity.key.at or ""
    higher = scene.settings.direction == "higher"
    cut = float(at.partition("=")[2]) if at.startswith("threshold=") else scene.threshold
    if scores is None or cut is None:
        return
    if at.startswith("threshold="):
        terms = tuple((weight, key._replace(at=None)) for weight, key in quantity.terms)
        quantity = Quantity(quantity.key, terms, quantity.label, quantity.kind, quantity.offset)
    if needs_scores(quantity, scene):
        return

    def make() -> Integers:
        negative = scores <= cut if higher else scores >= cut
        return tabulate(scene.truth, negative.astype(np.int32), 2)

    yield _from_table(quantity, scene, f"strict at {cut!r}", make), None
