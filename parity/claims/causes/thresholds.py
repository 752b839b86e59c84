"""Numbers that are right at another threshold."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import numpy as np

from parity.claims.altered import some_rows
from parity.claims.causes.what_if import OwnRows, Variants
from parity.claims.judge.checks import Quantity
from parity.claims.judge.meanings import CELLS
from parity.claims.read.values import Written
from parity.model.message import Message, message
from parity.model.place import At, Key


class EveryThreshold:
    """The table at each distinct score. The engine takes the tables as weightings of four rows."""

    def __init__(self, base: OwnRows) -> None:
        assert base.model.score is not None
        self.sign = 1 if base.direction == "higher" else -1
        scores, places = np.unique(self.sign * base.model.score, return_inverse=True)
        self.cuts = self.sign * scores
        weights = 1.0 if base.sample.weights is None else base.sample.weights
        at_each = (np.bincount(places, weights * (base.truth == code)) for code in (0, 1))
        tp, fp = (each[::-1].cumsum()[::-1] for each in at_each)
        cells = np.column_stack([tp, tp[0] - tp, fp, fp[0] - fp])
        four = some_rows(base.sample, np.zeros(4, int))
        rows = base.right.on(replace(four, weights=cells))
        self._tables = rows.labelled(np.array([0, 1, 0, 1]), truth=np.array([0, 0, 1, 1]))

    def __call__(self, key: Key) -> Any:
        if key.statistic == "count":
            positive = self._tables.sample.classes[0]
            cell = CELLS[2 * (key.class_ != positive) + (key.at != At("predicted", positive))]
            key = Key(cell, key.model, positive)
        return self._tables(key)

    def roundest(self, place: int) -> float:
        """The threshold with the fewest digits among those that give this table."""
        high = self.sign * self.cuts[place]
        low = self.sign * self.cuts[place - 1] if place else high - 1
        with np.errstate(all="ignore"):
            rounded = (np.floor(high * 10.0**digits) / 10.0**digits for digits in range(16))
            return float(self.sign * next((cut for cut in rounded if low < cut <= high), high))


def moves(quantity: Quantity, base: OwnRows) -> bool:
    scored = "other_threshold" in base.causes and base.model.score is not None and len(base.truth)
    return bool(scored) and quantity.from_labels and quantity.moves_with_threshold


def _every(base: OwnRows) -> EveryThreshold:
    return cast(EveryThreshold, base.kept("every threshold", lambda: EveryThreshold(base)))


def _cut_at(base: OwnRows, cut: Any, strict: bool = False) -> Any:
    right, scores = base.right, base.model.score
    return base.kept((cut, strict), lambda: right.labelled(base.cut_at(cut, scores, strict)))


def other_threshold(quantity: Quantity, base: OwnRows) -> Variants:
    if moves(quantity, base):
        for cut, detail in base.kept("named thresholds", lambda: _named(base)):
            yield quantity.value(_cut_at(base, cut)), detail
        if (cut := base.searched) is not None:
            detail = message("At the threshold {cut}.", cut=f"{cut:.7g}")
            yield quantity.value(_cut_at(base, cut)), detail


def _named(base: OwnRows) -> list[tuple[float, Message]]:
    every = _every(base)
    youden, corner = (base.right.of(f"{rule}_threshold") for rule in ("youden", "closest_topleft"))
    f1 = every(Key("f1", base.model.name, base.classes[0]))
    best_f1 = every.roundest(int(np.nan_to_num(f1).argmax()))
    usual = 0.5 if base.model.probabilities else 0
    found = [
        (usual, message("At the threshold {cut}.", cut=f"{usual:g}")),
        (youden, message("At Youden's threshold, {cut}.", cut=f"{youden:.7g}")),
        (corner, message("At the threshold closest to the top left, {cut}.", cut=f"{corner:.7g}")),
        (best_f1, message("At the threshold with the best F1, {cut}.", cut=f"{best_f1:.7g}")),
    ]
    return [(cut, detail) for cut, detail in found if np.isfinite(cut)]


def search(claims: Sequence[tuple[Written, Quantity]], base: OwnRows, most: float) -> float | None:
    """A threshold at which every claim on the table holds, if there are at `most` so many."""
    every, close = _every(base), []
    for written, quantity in claims:
        with suppress(KeyError), np.errstate(all="ignore"):
            if moves(quantity, base) and (quantity.row.is_measure or quantity.is_count):
                gaps = abs(quantity.value(every) - written.value)
                close += [gaps <= written.unit / 2 + 1e-9] if np.ndim(gaps) else []
    places = np.flatnonzero(np.all(close, axis=0) if close and len(every.cuts) <= most else [])
    return min(map(every.roundest, places[:1000]), key=lambda cut: len(f"{cut:.7g}"), default=None)


def strict_threshold(quantity: Quantity, base: OwnRows) -> Variants:
    cut = base.threshold if quantity.cut is None else quantity.cut
    if base.model.score is None or cut is None:
        return
    strict = _cut_at(base, cut, strict=True)
    if quantity.cut is not None:
        yield quantity.value(lambda key: strict(key._replace(at=None))), None
    elif quantity.from_labels:
        yield quantity.value(strict), None


def observed_threshold(quantity: Quantity, base: OwnRows) -> Variants:
    """The first score that is called positive, where pROC gives the midpoint before it."""
    if quantity.kind == "exact" and not quantity.is_count and base.model.score is not None:
        every, audited = _every(base), quantity.key == Key("threshold", base.model.name)
        own: Any = base.threshold if audited else quantity.value(base.right)
        beyond = every.cuts[every.sign * every.cuts >= every.sign * own]
        if len(beyond) and (isinstance(base.rule, str) or not audited):
            yield beyond[0], None
