"""Numbers that are right for another study: other weights, another prevalence, other parts."""

from dataclasses import replace
from typing import Any

import numpy as np

from parity.claims import altered
from parity.claims.causes.what_if import Evaluation, Original, Variants
from parity.claims.judge.quantity import Quantity
from parity.load.journal import quoted
from parity.model.message import message
from parity.model.place import At
from parity.model.sample import MOST_CLASSES_IN_DETAIL

BATCH_SIZES = (8, 16, 32, 64, 100, 128, 256, 512, 1000, 1024, 2048, 4096)
MOST_BATCHES = 32


def ignored_weights(quantity: Quantity, base: Original) -> Variants:
    if base.settings.weight is not None:
        yield base.value(quantity, "unweighted", lambda: _unweighted(base)), None


def _unweighted(base: Original) -> Evaluation:
    return base.right.on(*altered.unweighted(base.sample, base.settings))


def ignored_clusters(quantity: Quantity, base: Original) -> Variants:
    if base.sample.clusters is not None:
        case = base.sample, base.settings
        yield (
            base.value(quantity, "unclustered", lambda: base.right.on(*altered.unclustered(*case))),
            None,
        )


def ignored_design(quantity: Quantity, base: Original) -> Variants:
    if base.sample.clusters is not None and base.settings.weight is not None:
        case = altered.unclustered(base.sample, base.settings)
        yield (
            base.value(quantity, "independent", lambda: base.right.on(*altered.unweighted(*case))),
            None,
        )


def sample_prevalence(quantity: Quantity, base: Original) -> Variants:
    if base.sample.prevalence is None:
        return
    plain = replace(base.sample, prevalence=None), replace(base.settings, prevalence=None)
    if quantity.key.at == At("prevalence", base.sample.prevalence[0]):
        quantity = replace(quantity, keys=tuple(key._replace(at=None) for key in quantity.keys))
    yield base.value(quantity, "own prevalence", lambda: base.right.on(*plain)), None


def equivocal_results(quantity: Quantity, base: Original) -> Variants:
    predicted: Any = base.model.predicted
    if not base.model.equivocal or not quantity.from_labels or quantity.key.at:
        return
    unclear = predicted >= len(base.classes)

    def without() -> Evaluation:
        rest = base.right.on(altered.some_rows(base.sample, ~unclear))
        return rest.labelled(predicted[~unclear])

    if not unclear.all():
        yield base.value(quantity, "clear", without), message("With equivocal results left out.")
    details = (
        message("With equivocal results as positive."),
        message("With equivocal results as negative."),
    )
    for code, detail in enumerate(details):
        labels = np.where(unclear, code, predicted)
        yield (
            base.value(quantity, ("unclear", code), lambda c=labels: base.right.labelled(c)),
            detail,
        )


def fold_mean(quantity: Quantity, base: Original) -> Variants:
    for folds in filter(None, (base.sample.folds, *base.sample.unused_groupings)):
        detail = message("As the mean over the column {column}.", column=quoted(folds.column))
        yield from (
            (mean, detail) for mean in _means(quantity, base, folds.column, lambda f=folds: f.codes)
        )


def batch_mean(quantity: Quantity, base: Original) -> Variants:
    rows = len(base.truth) if len(base.classes) <= MOST_CLASSES_IN_DETAIL else 0
    for size in (size for size in BATCH_SIZES if size < rows <= size * MOST_BATCHES):
        detail = message("As the mean over batches of {size} rows.", size=size)
        yield from (
            (mean, detail)
            for mean in _means(quantity, base, size, lambda s=size: np.arange(rows) // s)
        )


def _means(quantity: Quantity, base: Original, name: object, codes: Any) -> list[float]:
    """The plain mean, and that weighted by size. Training loops count an undefined value as 0."""
    if quantity.kind != "real" or quantity.form in ("lower", "upper") or quantity.key.at:
        return []

    def parts() -> list[Evaluation]:
        each = codes()
        return [
            base.right.on(altered.some_rows(base.sample, each == code)) for code in np.unique(each)
        ]

    found = base.kept(("parts", name), parts)
    values = np.nan_to_num([quantity.value(part) for part in found], posinf=np.inf)
    return [values.mean(), np.average(values, weights=[part.sample.size for part in found])]
