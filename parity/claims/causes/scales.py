"""Areas and scores that are scaled, binned or clipped another way."""

from math import nan

import numpy as np

from parity.claims.causes.what_if import Original, Variants
from parity.claims.judge.quantity import Quantity
from parity.model.message import message
from parity.model.place import Key

BINS = (200, 100, 1000)
CLIPS = (1e-15, 1e-7, float(np.finfo(np.float32).eps), 1e-12, 1e-10, 1e-9, 1e-8, 1e-6, 1e-16, 0.0)


def binned_auc(quantity: Quantity, base: Original) -> Variants:
    scores = base.model.score
    is_area = quantity.key.statistic in ("auc", "average_precision")
    if is_area and scores is not None and base.model.probabilities:
        for count in BINS:
            # Keras counts a score as positive only above a threshold, and 0 is above its first.
            binned = np.ceil(scores * (count - 1)).clip(1) / (count - 1)
            value = base.value(
                quantity, ("bins", count), lambda b=binned: base.right.changed(score=b)
            )
            yield value, message("With {count} even thresholds.", count=count)


def clipped_probabilities(quantity: Quantity, base: Original) -> Variants:
    if quantity.keys[0].statistic != "log_loss" or quantity.key.at:
        return
    scores, proba = base.model.score, base.model.proba
    if scores is not None:
        of_truth = np.where(base.truth == 0, scores, 1 - scores)
    else:
        assert proba is not None
        of_truth = proba[np.arange(len(proba)), base.truth]
    for clip in (clip for clip in CLIPS if of_truth.min() <= clip):
        # Of two classes the positive one's probability is clipped, and 1 − clip is rounded.
        floor = np.where(base.binary & (base.truth == 1), 1 - (1 - clip), clip)
        with np.errstate(divide="ignore"):
            losses = -np.log(np.maximum(of_truth, floor))
        detail = (
            message("Clipped at {clip}.", clip=f"{clip:.3g}") if clip else message("Not clipped.")
        )
        yield quantity.formula(np.average(losses, weights=base.sample.weights)), detail
        if not clip:
            capped = np.average(losses.clip(max=100), weights=base.sample.weights)
            yield quantity.formula(capped), message("With no loss above 100, as in PyTorch.")


def partial_auc_scaling(quantity: Quantity, base: Original) -> Variants:
    limits = base.settings.partial_auc
    if limits is None or quantity.key.statistic not in ("partial_auc", "partial_auc_corrected"):
        return
    low, high = limits
    raw = base.right.of("partial_auc")
    yield raw, message("As the raw area.")
    yield base.right.of("partial_auc_corrected"), message("With McClish's rescaling.")
    yield raw / (high - low), message("Divided by the width of the range.")
    mirrored = base.kept("other end", lambda: base.right.under(partial_auc=(1 - high, 1 - low)))
    yield quantity.value(mirrored), message("With false-positive rates given as specificities.")


def pr_trapezoid(quantity: Quantity, base: Original) -> Variants:
    if quantity.row.measure != "average_precision" or quantity.row.bound:
        return

    def area(key: Key, start: list[list[float]]) -> float:
        labels = base.classes if quantity.row.average else (key.class_,)
        curves = [base.right.reading(Key("pr_curve", key.model, label)) for label in labels]
        if not all(isinstance(points, np.ndarray) for points in curves):
            return nan
        return float(np.mean([np.trapezoid(*np.vstack([*start, each]).T[::-1]) for each in curves]))

    yield quantity.value(lambda key: area(key, [[0, 1]])), None
    yield quantity.value(lambda key: area(key, [])), message("From the first threshold on.")


def brier_scaling(quantity: Quantity, base: Original) -> Variants:
    if quantity.key.statistic in ("brier", "neg_brier"):
        yield 2 * quantity.value(base.right), None


def percent_scale(quantity: Quantity, base: Original) -> Variants:
    if quantity.kind in ("real", "variance"):
        value = quantity.value(base.right)
        factor = 100 if quantity.kind == "real" else 100**2
        yield value * factor, message("As a percentage without its sign.")
        yield value / factor, message("As a proportion with a percent sign.")
