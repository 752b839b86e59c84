"""Numbers that are right at another threshold."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from parity.claims.causes.what_if import Evaluation, Original, Variants
from parity.claims.judge.quantity import Quantity
from parity.claims.read.digits import Written
from parity.model.message import Message, message
from parity.model.place import At, Key
from parity.model.sample import Floats


class EveryThreshold:
    """The table at each distinct score. It only finds a threshold; the engine then confirms it."""

    def __init__(self, base: Original) -> None:
        assert base.model.score is not None
        self._classes, self.sign = base.classes, 1 if base.direction == "higher" else -1
        scores, places = np.unique(self.sign * base.model.score, return_inverse=True)
        self.cuts = self.sign * scores
        weights = 1.0 if base.sample.weights is None else base.sample.weights
        self.tp, self.fp = (
            np.bincount(places, weights * (base.truth == code))[::-1].cumsum()[::-1]
            for code in (0, 1)
        )

    @cached_property
    def values(self) -> dict[str, Floats]:
        tp, fp = self.tp, self.fp
        fn, tn = tp[0] - tp, fp[0] - fp
        with np.errstate(all="ignore"):
            recall, specificity = tp / (tp + fn), tn / (tn + fp)
            ppv, npv, agreement = tp / (tp + fp), tn / (tn + fn), tp * tn - fp * fn
            return {
                **dict.fromkeys(("sensitivity", "recall"), recall),
                **dict.fromkeys(("specificity", "negative_recall"), specificity),
                **dict.fromkeys(("ppv", "precision"), ppv),
                **dict.fromkeys(("npv", "negative_precision"), npv),
                **{
                    "true_positives": tp,
                    "false_negatives": fn,
                    "false_positives": fp,
                    "true_negatives": tn,
                },
                "accuracy": (tp + tn) / (tp[0] + fp[0]),
                "f1": 2 * tp / (2 * tp + fp + fn),
                "balanced_accuracy": (recall + specificity) / 2,
                "youden_index": recall + specificity - 1,
                "mcc": agreement / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
                "kappa": 2 * agreement / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
            }

    def __call__(self, key: Key) -> Floats:
        if key.statistic != "count":
            return self.values[key.statistic]
        called = key.at == At("predicted", self._classes[0])
        cells = (
            ("true_positives", "false_negatives")
            if key.class_ == self._classes[0]
            else ("false_positives", "true_negatives")
        )
        return self.values[cells[not called]]

    def roundest(self, place: int) -> float:
        """The threshold with the fewest digits among those that give this table."""
        high = self.sign * self.cuts[place]
        low = self.sign * self.cuts[place - 1] if place else high - 1
        with np.errstate(all="ignore"):
            rounded = (np.floor(high * 10.0**digits) / 10.0**digits for digits in range(16))
            return float(self.sign * next((cut for cut in rounded if low < cut <= high), high))


def _moves(quantity: Quantity, base: Original) -> bool:
    at_own = quantity.from_labels and quantity.moves_with_threshold
    return at_own and base.binary and base.model.score is not None and len(base.truth) > 0


def _every(base: Original) -> EveryThreshold:
    found: EveryThreshold = base.kept("every threshold", lambda: EveryThreshold(base))
    return found


def _cut_at(base: Original, cut: float, *, strict: bool = False) -> Evaluation:
    sign = 1 if base.direction == "higher" else -1
    scores: Any = base.model.score
    return base.right.labelled(
        sign * scores <= sign * cut if strict else sign * scores < sign * cut
    )


def other_threshold(quantity: Quantity, base: Original) -> Variants:
    if _moves(quantity, base):
        named = base.kept("named thresholds", lambda: _named(base))
        found = (
            []
            if base.searched is None
            else [(base.searched, message("At the threshold {cut}.", cut=f"{base.searched:.7g}"))]
        )
        for cut, detail in named + found:
            yield base.value(quantity, ("cut", cut), lambda cut=cut: _cut_at(base, cut)), detail


def _named(base: Original) -> list[tuple[float, Message]]:
    every = _every(base)
    youden, corner = (base.right.of(f"{rule}_threshold") for rule in ("youden", "closest_topleft"))
    best_f1 = every.roundest(int(np.nan_to_num(every.values["f1"]).argmax()))
    found = [
        (youden, message("At Youden's threshold, {cut}.", cut=f"{youden:.7g}")),
        (corner, message("At the threshold closest to the top left, {cut}.", cut=f"{corner:.7g}")),
        (best_f1, message("At the threshold with the best F1, {cut}.", cut=f"{best_f1:.7g}")),
    ]
    usual = 0.5 if base.model.probabilities else 0
    found.insert(0, (usual, message("At the threshold {cut}.", cut=f"{usual:g}")))
    return [(cut, detail) for cut, detail in found if np.isfinite(cut)]


def search(
    claims: Sequence[tuple[Written, Quantity, float]], base: Original
) -> tuple[float, int] | None:
    """A threshold at which every claim on the table holds, and how many were as near to it.

    Each claim comes with its right value.
    """
    fits: Any = None
    near: Any = True
    for written, quantity, right in claims:
        if _moves(quantity, base):
            with suppress(KeyError), np.errstate(all="ignore"):
                values = quantity.value(_every(base))
                close = abs(values - written.value) <= written.unit / 2 + 1e-9
                fits = close if fits is None else fits & close
                reach = max(0.1 * max(1, abs(right)), abs(written.value - right) + written.unit)
                near &= abs(values - right) <= reach
    if fits is None or not fits.any():
        return None
    every, named = _every(base), base.kept("named thresholds", lambda: _named(base))
    places = np.searchsorted(every.sign * every.cuts, [every.sign * cut for cut, _ in named])
    if fits[places[places < len(fits)]].any():  # one that has a name needs no search
        return None
    cuts = [every.roundest(place) for place in np.flatnonzero(fits)[:1000]]
    return min(cuts, key=lambda cut: len(f"{cut:.7g}")), int(np.count_nonzero(near))


def strict_threshold(quantity: Quantity, base: Original) -> Variants:
    scores, cut = base.model.score, base.threshold if quantity.cut is None else quantity.cut
    if scores is None or cut is None or (quantity.cut is None and not quantity.from_labels):
        return
    strict = base.kept(("strict", cut), lambda: _cut_at(base, cut, strict=True))
    at_point = replace(quantity, keys=tuple(key._replace(at=None) for key in quantity.keys))
    yield (quantity if quantity.cut is None else at_point).value(strict), None


def observed_threshold(quantity: Quantity, base: Original) -> Variants:
    """The first score that is called positive, where pROC gives the midpoint before it."""
    if quantity.kind == "exact" and not quantity.is_count and base.model.score is not None:
        every = _every(base)
        own = (
            base.threshold
            if quantity.key == Key("threshold", base.model.name)
            else quantity.value(base.right)
        )
        beyond = every.cuts[
            every.sign * every.cuts >= every.sign * (np.nan if own is None else own)
        ]
        if len(beyond) and (
            quantity.key.statistic != "threshold" or not isinstance(base.rule, float)
        ):
            yield beyond[0], None
