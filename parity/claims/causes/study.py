"""Numbers that are right for another study: other weights, another prevalence, other parts."""

from dataclasses import replace
from typing import Any

import numpy as np

from parity.claims.altered import fixed_readers, unclustered, unweighted
from parity.claims.causes.what_if import Alternatives, OwnRows, Variants, alternatives
from parity.claims.judge.checks import Quantity
from parity.load.journal import quoted
from parity.model.message import Message, message
from parity.model.sample import MOST_CLASSES_IN_DETAIL

BATCH_SIZES = (8, 16, 32, 64, 100, 128, 256, 512, 1000, 1024, 2048, 4096)
MOST_BATCHES = 32


@alternatives(lambda _, base: base.settings.weight)
def ignored_weights(base: OwnRows) -> Alternatives:
    yield base.right.on(*unweighted(base.sample, base.settings)), None


@alternatives(lambda _, base: base.settings.cluster)
def ignored_clusters(base: OwnRows) -> Alternatives:
    yield base.right.on(*unclustered(base.sample, base.settings)), None


@alternatives(lambda _, base: base.settings.weight and base.settings.cluster)
def ignored_weights_and_ignored_clusters(base: OwnRows) -> Alternatives:
    yield base.right.on(*unweighted(*unclustered(base.sample, base.settings))), None


@alternatives(lambda _, base: base.settings.reader)
def readers_as_fixed(base: OwnRows) -> Alternatives:
    yield base.right.on(*fixed_readers(base.sample, base.settings)), None


def sample_prevalence(quantity: Quantity, base: OwnRows) -> Variants:
    if base.sample.prevalence is not None:
        plain = replace(base.sample, prevalence=None), replace(base.settings, prevalence=None)
        own = base.kept("own prevalence", lambda: base.right.on(*plain))
        stated = quantity.at and quantity.at.kind == "prevalence"
        yield quantity.value(lambda key: own(key._replace(at=None) if stated else key)), None


@alternatives(lambda q, base: base.model.equivocal and q.from_labels and not q.at)
def equivocal_results(base: OwnRows) -> Alternatives:
    right, calls = base.right, base.predicted
    clear = calls < len(base.classes)
    if clear.any():
        left_out = right.within(clear).labelled(calls[clear])
        yield left_out, message("With equivocal results left out.")
    yield right.labelled(np.where(clear, calls, 0)), message("With equivocal results as positive.")
    yield right.labelled(np.where(clear, calls, 1)), message("With equivocal results as negative.")


@alternatives(lambda quantity, base: quantity.row.average and not base.binary)
def background_class(base: OwnRows) -> Alternatives:
    """Tagging leaves out the commonest class, or the one called O, 0 or the like."""
    commonest = base.classes[base.table.sum(axis=1).argmax()]
    usual = [c for c in base.classes if c.casefold() in ("o", "0", "none", "other", "background")]
    for label in dict.fromkeys((commonest, *usual, None)):
        if label != base.sample.background:
            other = replace(base.sample, background=label), replace(base.settings, background=label)
            without = message("Averaged without the class {label}.", label=quoted(label or ""))
            yield base.right.on(*other), without if label else message("Averaged over all classes.")


def fold_mean(quantity: Quantity, base: OwnRows) -> Variants:
    for by in filter(None, (base.sample.folds, base.sample.sites, *base.sample.unused_groupings)):
        detail = message("As the mean over the column {column}.", column=quoted(by.column))
        yield from _means(quantity, base, by.codes, detail)


def batch_mean(quantity: Quantity, base: OwnRows) -> Variants:
    rows = len(base.truth) if len(base.classes) <= MOST_CLASSES_IN_DETAIL else 0
    for size in (size for size in BATCH_SIZES if size < rows <= size * MOST_BATCHES):
        detail = message("As the mean over batches of {size} rows.", size=size)
        yield from _means(quantity, base, np.arange(rows) // size, detail)


def _means(quantity: Quantity, base: OwnRows, codes: Any, detail: Message) -> Variants:
    """The plain mean, and that weighted by size. Training loops count an undefined value as 0."""
    if quantity.kind == "real" and not quantity.row.bound and not quantity.at:
        made = (base.right.within(codes == code) for code in np.unique(codes))
        parts = base.kept(str(detail), lambda: list(made))
        values = np.nan_to_num([quantity.value(part) for part in parts], posinf=np.inf)
        yield values.mean(), detail
        yield np.average(values, weights=[part.sample.size for part in parts]), detail
