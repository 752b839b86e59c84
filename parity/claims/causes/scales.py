"""Areas and scores that are scaled or clipped another way."""

from math import nan

import numpy as np

from parity.claims.causes.what_if import Original, Variants
from parity.claims.judge.quantity import Quantity
from parity.model.message import message
from parity.model.place import Key

CLIPS = (1e-15, 1e-7, float(np.finfo(np.float32).eps), 1e-12, 1e-10, 1e-9, 1e-8, 1e-6, 1e-16, 0.0)


def clipped_probabilities(quantity: Quantity, base: Original) -> Variants:
    if quantity.keys[0].statistic != "log_loss" or quantity.at:
        return
    scores, rows = base.model.score, np.arange(len(base.truth))
    proba = base.model.proba if scores is None else np.column_stack([scores, 1 - scores])
    of_truth = np.asarray(proba)[rows, base.truth]
    for clip in (clip for clip in CLIPS if of_truth.min() <= clip):
        # Of two classes the positive one's probability is clipped, and 1 − clip is rounded.
        floor = np.where(base.binary & (base.truth == 1), 1 - (1 - clip), clip)
        with np.errstate(divide="ignore"):
            losses = -np.log(np.maximum(of_truth, floor))
        clipped = message("Clipped at {clip}.", clip=f"{clip:.3g}")
        mean = np.average(losses, weights=base.sample.weights)
        yield quantity.formula(mean), clipped if clip else message("Not clipped.")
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
        curves = [base.right(Key("pr_curve", key.model, label)) for label in labels]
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
