"""Other averages, definitions and scales that go by the same name."""

from math import isnan, nan

import numpy as np

from parity.claims.altered import class_sizes
from parity.claims.causes.what_if import OwnRows, Variants
from parity.claims.judge.checks import Quantity
from parity.load.journal import listed
from parity.load.spelling import natural_order
from parity.model.message import message
from parity.model.outcome import Classes
from parity.model.place import Key
from parity.model.sample import Floats

AVERAGINGS = ("macro", "micro", "weighted", "samples")
AVERAGED = {"precision": "precision", "recall": "recall", "sensitivity": "recall", "f1": "f1"}
MOST_ABSENT_LABELS = 5
AVERAGING_DETAILS = {
    "macro": message("As the macro average."),
    "micro": message("As the micro average."),
    "weighted": message("As the average weighted by class size."),
    "samples": message("As the mean over the rows."),
    "binary": message("For the positive class alone."),
}
ZERO_WHEN_UNDEFINED = {*AVERAGED, "specificity", "ppv", "npv", "mcc", "kappa", "average_precision"}
CLIPS = (1e-15, 1e-7, float(np.finfo(np.float32).eps), 1e-12, 1e-10, 1e-9, 1e-8, 1e-6, 1e-16, 0.0)


def _split(quantity: Quantity) -> tuple[str | None, str]:
    """The averaging, if any, and the statistic that is averaged."""
    averaging, _, statistic = quantity.key.statistic.partition("_")
    if averaging in AVERAGINGS:
        return averaging, statistic
    return None, statistic if averaging == "negative" else quantity.key.statistic


def _each_class(base: OwnRows, statistic: str) -> Floats:
    return base.by_class(AVERAGED.get(statistic, statistic))


def _mean(values: Floats, base: OwnRows, averaging: str, *, left_out: bool = False) -> float:
    """An undefined class counts as 0 unless it is left out."""
    weights = class_sizes(base.sample) if averaging == "weighted" else np.ones(len(values))
    weights = weights * ~np.isnan(values) if left_out else weights
    counted = np.where(np.isnan(values) | (weights == 0), 0, values)
    return float(counted @ weights / weights.sum()) if weights.any() else nan


def other_averaging(quantity: Quantity, base: OwnRows) -> Variants:
    own, statistic = _split(quantity)
    if quantity.of_named_class or quantity.at:
        return
    if statistic not in AVERAGED and (own is None or len(class_sizes(base.sample)) == 2):
        return
    values = _each_class(base, statistic)
    for averaging in ("macro", "weighted"):
        if averaging != own:
            yield _mean(values, base, averaging), AVERAGING_DETAILS[averaging]
    if own and base.binary and base.sample.target.label is None:
        yield float(values[0]), AVERAGING_DETAILS["binary"]
    if statistic in AVERAGED or base.sample.target.label:
        for averaging in (each for each in ("micro", "samples") if each != own):
            id = f"{averaging}_{AVERAGED.get(statistic, statistic)}"
            yield base.right.of(id), AVERAGING_DETAILS[averaging]
    elif statistic in ("auc", "average_precision") and (proba := base.model.proba) is not None:
        is_case = base.truth[:, None] == np.arange(len(base.classes))
        rows = np.repeat(np.arange(len(proba)), len(base.classes))
        pooled = base.kept("pooled", lambda: base.ranking(proba.ravel(), is_case.ravel(), rows))
        yield pooled.of(statistic), AVERAGING_DETAILS["micro"]


def macro_f1_definition(quantity: Quantity, base: OwnRows) -> Variants:
    averaging, statistic = _split(quantity)
    if statistic == "f1_of_averages":
        mean = _mean(base.by_class("f1"), base, "macro")
        yield mean, message("As the mean of the classes' F1.")
    elif statistic == "f1" and averaging in ("macro", "weighted"):
        for left_out in (False, True):
            rates = (base.by_class(name) for name in ("precision", "recall"))
            p, r = (_mean(each, base, averaging, left_out=left_out) for each in rates)
            detail = message("As the F1 of mean precision and recall.")
            yield 2 * p * r / (p + r) if p + r else nan, detail


def undefined_as_zero(quantity: Quantity, base: OwnRows) -> Variants:
    averaging, statistic = _split(quantity)
    evaluation, of_labels = base.right, base.sample.target.label is not None
    if not (of_labels or isnan(quantity.value(evaluation))):
        return
    if of_labels or statistic == "f1_of_averages":
        yield np.nan_to_num(evaluation.of(f"{quantity.key.statistic}_as_zero")), None
    elif averaging in ("macro", "weighted") and statistic in AVERAGED:
        yield _mean(_each_class(base, statistic), base, averaging), None
    elif statistic in ZERO_WHEN_UNDEFINED or averaging:
        yield quantity.value(lambda key: 0.0 if isnan(evaluation(key)) else evaluation(key)), None


def undefined_left_out(quantity: Quantity, base: OwnRows) -> Variants:
    averaging, statistic = _split(quantity)
    if averaging not in ("macro", "weighted") or not isnan(quantity.value(base.right)):
        return
    if statistic == "f1_of_averages":
        yield base.right.of("macro_f1_of_averages_left_out"), None
        return
    values = _each_class(base, statistic)
    yield _mean(values, base, averaging, left_out=True), None
    if statistic == "f1":
        # yardstick gives an F1 of 0 where precision and recall are both 0, and leaves out the rest.
        never_found = base.by_class("precision") + base.by_class("recall") == 0
        yield _mean(np.where(never_found, 0, values), base, averaging, left_out=True), None


def balanced_accuracy_definition(quantity: Quantity, base: OwnRows) -> Variants:
    if _split(quantity)[1] != "balanced_accuracy" or quantity.of_named_class:
        return
    recalls = base.by_class("recall")
    mean, chance = _mean(recalls, base, "macro", left_out=True), 1 / np.isfinite(recalls).sum()
    yield mean, message("As the mean recall.")
    if chance < 1:
        yield (mean - chance) / (1 - chance), message("As the mean recall, adjusted for chance.")


def ovr_not_ovo(quantity: Quantity, base: OwnRows) -> Variants:
    if quantity.key.statistic == "hand_till_auc":
        yield base.right.of("macro_auc"), message("Each class against the rest.")
        weighted = _mean(_each_class(base, "auc"), base, "weighted")
        yield weighted, message("Each class against the rest, weighted by class size.")
    elif quantity.key.statistic == "macro_auc":
        yield base.right.of("hand_till_auc"), message("Each class against each other.")


def macro_accuracy(quantity: Quantity, base: OwnRows) -> Variants:
    if quantity.key.statistic == "accuracy" and not quantity.at:
        yield _mean(base.by_class("recall"), base, "macro", left_out=True), None


def absent_labels(quantity: Quantity, base: OwnRows) -> Variants:
    averaging, statistic = _split(quantity)
    if averaging == "macro" and statistic in AVERAGED:
        total, present = np.nansum(_each_class(base, statistic)), len(base.classes)
        for labels in range(present + 1, present + MOST_ABSENT_LABELS + 1):
            yield total / labels, message("As the mean over {labels} labels.", labels=labels)


def kappa_weights(quantity: Quantity, base: OwnRows) -> Variants:
    if _split(quantity)[1] not in ("kappa", "kappa_linear", "kappa_quadratic") or base.binary:
        return
    yield base.right.of("kappa"), message("Without weights.")
    orders = natural_order(base.classes), sorted(base.classes), base.classes
    for order in dict.fromkeys(map(tuple, orders)):
        ranks, classes = [order.index(label) for label in base.classes], listed(order)
        relabelled = base.relabelled(ranks, ranks).sample
        graded = base.right.on(relabelled.with_target(outcome=Classes(order, ordered=True)))
        linear = message("With linear weights on the order {classes}.", classes=classes)
        quadratic = message("With quadratic weights on the order {classes}.", classes=classes)
        yield from ((graded.of("kappa_linear"), linear), (graded.of("kappa_quadratic"), quadratic))


def clipped_probabilities(quantity: Quantity, base: OwnRows) -> Variants:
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


def partial_auc_scaling(quantity: Quantity, base: OwnRows) -> Variants:
    limits = base.settings.partial_auc
    if limits is None or quantity.key.statistic not in ("partial_auc", "partial_auc_corrected"):
        return
    (low, high), raw = limits, base.right.of("partial_auc")
    yield raw, message("As the raw area.")
    yield base.right.of("partial_auc_corrected"), message("With McClish's rescaling.")
    yield raw / (high - low), message("Divided by the width of the range.")
    mirrored = base.kept("other end", lambda: base.right.under(partial_auc=(1 - high, 1 - low)))
    yield quantity.value(mirrored), message("With false-positive rates given as specificities.")


def pr_trapezoid(quantity: Quantity, base: OwnRows) -> Variants:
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


def brier_scaling(quantity: Quantity, base: OwnRows) -> Variants:
    if quantity.key.statistic in ("brier", "neg_brier"):
        yield 2 * quantity.value(base.right), None


def percent_scale(quantity: Quantity, base: OwnRows) -> Variants:
    if quantity.kind in ("real", "variance"):
        value = quantity.value(base.right)
        factor = 100 if quantity.kind == "real" else 100**2
        yield value * factor, message("As a percentage without its sign.")
        yield value / factor, message("As a proportion with a percent sign.")
