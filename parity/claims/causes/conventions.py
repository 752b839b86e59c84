"""Other averages and definitions that go by the same name."""

from itertools import combinations
from math import isnan, nan

import numpy as np

from parity.claims.altered import class_sizes
from parity.claims.causes.what_if import Original, Variants
from parity.claims.judge.quantity import Quantity
from parity.load.journal import listed
from parity.load.spelling import natural_order
from parity.model.message import message
from parity.model.sample import MOST_CLASSES_IN_DETAIL, Floats

AVERAGINGS = ("macro", "micro", "weighted", "samples")
AVERAGED = {"precision": "precision", "recall": "recall", "sensitivity": "recall", "f1": "f1"}
MOST_ABSENT_LABELS = 5
AVERAGING_DETAILS = {
    "macro": message("As the macro average."),
    "micro": message("As the micro average."),
    "weighted": message("As the average weighted by class size."),
    "binary": message("For the positive class alone."),
}
ZERO_WHEN_UNDEFINED = {*AVERAGED, "specificity", "ppv", "npv", "mcc", "kappa", "average_precision"}


def _split(quantity: Quantity) -> tuple[str | None, str]:
    """The averaging, if any, and the statistic that is averaged."""
    row = quantity.row
    if row.id == "macro_f1_of_averages":
        return "macro", "f1_of_averages"
    derived = quantity.label.text != row.label and quantity.form not in AVERAGINGS
    if row.modifier != "value" or derived:
        return None, quantity.key.statistic
    averaging = next((each for each in (quantity.form, row.average) if each in AVERAGINGS), None)
    return averaging, row.measure


def _each_class(base: Original, statistic: str) -> Floats:
    return base.by_class(AVERAGED.get(statistic, statistic))


def _mean(values: Floats, base: Original, averaging: str, *, left_out: bool = False) -> float:
    """An undefined class counts as 0 unless it is left out."""
    weights = class_sizes(base.sample) if averaging == "weighted" else np.ones(len(values))
    weights = weights * ~np.isnan(values) if left_out else weights
    counted = np.where(np.isnan(values) | (weights == 0), 0, values)
    return float(counted @ weights / weights.sum()) if weights.any() else nan


def other_averaging(quantity: Quantity, base: Original) -> Variants:
    own, statistic = _split(quantity)
    if quantity.of_named_class or quantity.at:
        return
    if statistic == "hand_till_auc":
        yield _weighted_pairs(base), AVERAGING_DETAILS["weighted"]
        return
    if statistic not in AVERAGED and (base.binary or own is None):
        return
    values = _each_class(base, statistic)
    for averaging in ("macro", "weighted"):
        if averaging != own:
            yield _mean(values, base, averaging), AVERAGING_DETAILS[averaging]
    if own and base.binary and base.sample.target.label is None:
        yield float(values[0]), AVERAGING_DETAILS["binary"]
    if own != "micro" and statistic in AVERAGED:
        yield base.right.of(f"micro_{AVERAGED[statistic]}"), AVERAGING_DETAILS["micro"]
    elif statistic in ("auc", "average_precision") and (proba := base.model.proba) is not None:
        is_case = base.truth[:, None] == np.arange(len(base.classes))
        rows = np.repeat(np.arange(len(proba)), len(base.classes))
        pooled = base.kept("pooled", lambda: base.ranking(proba.ravel(), is_case.ravel(), rows))
        yield pooled.of(statistic), AVERAGING_DETAILS["micro"]


def _weighted_pairs(base: Original) -> float:
    """Hand and Till's mean, with each pair of classes weighted by its rows."""
    proba, sizes = base.model.proba, class_sizes(base.sample)
    pairs = list(combinations(np.flatnonzero(sizes), 2))
    if proba is None or not pairs or len(sizes) > MOST_CLASSES_IN_DETAIL:
        raise KeyError("hand_till_auc")
    areas = []
    for pair in pairs:
        rows = np.isin(base.truth, pair)
        both = [base.ranking(proba[rows, c], base.truth[rows] == c, rows).of("auc") for c in pair]
        areas.append(sum(both) / 2)
    return float(np.average(areas, weights=[sizes[a] + sizes[b] for a, b in pairs]))


def macro_f1_definition(quantity: Quantity, base: Original) -> Variants:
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


def undefined_as_zero(quantity: Quantity, base: Original) -> Variants:
    averaging, statistic = _split(quantity)
    evaluation = base.right
    if not isnan(quantity.value(evaluation)):
        return
    if statistic == "f1_of_averages":
        yield np.nan_to_num(evaluation.of("macro_f1_of_averages_as_zero")), None
    elif averaging in ("macro", "weighted") and statistic in AVERAGED:
        yield _mean(_each_class(base, statistic), base, averaging), None
    elif statistic in ZERO_WHEN_UNDEFINED or averaging:
        yield quantity.value(lambda key: 0.0 if isnan(evaluation(key)) else evaluation(key)), None


def undefined_left_out(quantity: Quantity, base: Original) -> Variants:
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


def balanced_accuracy_definition(quantity: Quantity, base: Original) -> Variants:
    if _split(quantity)[1] != "balanced_accuracy" or quantity.of_named_class:
        return
    recalls = base.by_class("recall")
    mean, chance = _mean(recalls, base, "macro", left_out=True), 1 / np.isfinite(recalls).sum()
    yield mean, message("As the mean recall.")
    if chance < 1:
        yield (mean - chance) / (1 - chance), message("As the mean recall, adjusted for chance.")


def ovr_not_ovo(quantity: Quantity, base: Original) -> Variants:
    if quantity.key.statistic == "hand_till_auc":
        yield base.right.of("macro_auc"), message("Each class against the rest.")
        weighted = _mean(_each_class(base, "auc"), base, "weighted")
        yield weighted, message("Each class against the rest, weighted by class size.")
    elif quantity.key.statistic == "macro_auc":
        yield base.right.of("hand_till_auc"), message("Each class against each other.")
    elif quantity.key.statistic == "weighted_auc":
        yield _weighted_pairs(base), message("Each class against each other.")


def macro_accuracy(quantity: Quantity, base: Original) -> Variants:
    if quantity.key.statistic == "accuracy" and not quantity.at:
        yield _mean(base.by_class("recall"), base, "macro", left_out=True), None


def absent_labels(quantity: Quantity, base: Original) -> Variants:
    averaging, statistic = _split(quantity)
    if averaging == "macro" and statistic in AVERAGED:
        total, present = np.nansum(_each_class(base, statistic)), len(base.classes)
        for labels in range(present + 1, present + MOST_ABSENT_LABELS + 1):
            yield total / labels, message("As the mean over {labels} labels.", labels=labels)


def kappa_weights(quantity: Quantity, base: Original) -> Variants:
    if _split(quantity)[1] not in ("kappa", "kappa_linear", "kappa_quadratic") or base.binary:
        return
    yield base.right.of("kappa"), message("Without weights.")
    orders = natural_order(base.classes), sorted(base.classes), base.classes
    for order in dict.fromkeys(map(tuple, orders)):
        ranks = np.array([order.index(label) for label in base.classes])
        distance, table = abs(ranks[:, None] - ranks), base.table
        by_chance = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
        details = (
            message("With linear weights on the order {classes}.", classes=listed(order)),
            message("With quadratic weights on the order {classes}.", classes=listed(order)),
        )
        for power, detail in enumerate(details, 1):
            if expected := (distance**power * by_chance).sum():
                yield 1 - (distance**power * table).sum() / expected, detail
