"""Statistics of one class held against the rest."""

from math import inf
from typing import NamedTuple

from parity.engine.proportions import PROPORTION_INTERVALS, ratio_interval
from parity.engine.undefined import (
    ALWAYS_PREDICTED,
    NEVER_PREDICTED,
    NO_NEGATIVES,
    NO_POSITIVES,
    Interval,
    Number,
    Undefined,
    Values,
    bounds,
    ratio,
)
from parity.model.message import message
from parity.model.sample import Integers
from parity.model.settings import Settings

BOTH_ZERO = Undefined(message("Precision and recall are both 0."))


class Counts(NamedTuple):
    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int

    @property
    def positives(self) -> int:
        return self.true_positives + self.false_negatives

    @property
    def negatives(self) -> int:
        return self.true_negatives + self.false_positives

    @property
    def predicted_positives(self) -> int:
        return self.true_positives + self.false_positives

    @property
    def predicted_negatives(self) -> int:
        return self.true_negatives + self.false_negatives

    @property
    def recall(self) -> Number:
        return ratio(self.true_positives, self.positives, NO_POSITIVES)

    @property
    def specificity(self) -> Number:
        return ratio(self.true_negatives, self.negatives, NO_NEGATIVES)

    @property
    def precision(self) -> Number:
        return ratio(self.true_positives, self.predicted_positives, NEVER_PREDICTED)

    @property
    def f1(self) -> Number:
        return harmonic_mean(self.precision, self.recall)

    @property
    def missing_side(self) -> Undefined | None:
        return NO_POSITIVES if not self.positives else NO_NEGATIVES if not self.negatives else None


def class_counts(table: Integers) -> list[Counts]:
    hits = table.diagonal()
    missed, false_alarms = table.sum(axis=1) - hits, table.sum(axis=0) - hits
    rest = table.sum() - hits - missed - false_alarms
    return [Counts(*map(int, row)) for row in zip(hits, missed, false_alarms, rest, strict=True)]


def harmonic_mean(precision: Number, recall: Number) -> Number:
    if isinstance(recall, Undefined):
        return recall
    if isinstance(precision, Undefined):
        return precision
    return ratio(2 * precision * recall, precision + recall, BOTH_ZERO)


def class_statistics(counts: Counts, stated_prevalence: float | None, settings: Settings) -> Values:
    rows = sum(counts)
    prevalence = counts.positives / rows if stated_prevalence is None else stated_prevalence
    interval = PROPORTION_INTERVALS[settings.interval]

    def proportion(hits: int, total: int, estimate: Number) -> Interval:
        return (
            estimate if isinstance(estimate, Undefined) else interval(hits, total, settings.level)
        )

    tp, fn, fp, tn = counts
    ppv, npv, balanced_accuracy = from_both_rates(counts, prevalence)
    lr_positive, positive_interval = _likelihood_ratio(
        counts, tp, fp, NEVER_PREDICTED, settings.level
    )
    lr_negative, negative_interval = _likelihood_ratio(
        counts, fn, tn, ALWAYS_PREDICTED, settings.level
    )
    if stated_prevalence is None:
        ppv_interval = proportion(tp, counts.predicted_positives, ppv)
        npv_interval = proportion(tn, counts.predicted_negatives, npv)
    else:
        ppv_interval = _posterior(positive_interval, prevalence, of_positive=True)
        npv_interval = _posterior(negative_interval, prevalence, of_positive=False)
    return {
        **counts._asdict(),
        "positives": counts.positives,
        "negatives": counts.negatives,
        "predicted_positives": counts.predicted_positives,
        "predicted_negatives": counts.predicted_negatives,
        "sensitivity": counts.recall,
        "specificity": counts.specificity,
        "ppv": ppv,
        "npv": npv,
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
        "prevalence": prevalence,
        "detection_rate": tp / rows,
        "detection_prevalence": counts.predicted_positives / rows,
        "balanced_accuracy": balanced_accuracy,
        "lr_positive": lr_positive,
        "lr_negative": lr_negative,
        **bounds("sensitivity", proportion(tp, counts.positives, counts.recall)),
        **bounds("specificity", proportion(tn, counts.negatives, counts.specificity)),
        **bounds("ppv", ppv_interval),
        **bounds("npv", npv_interval),
        **bounds("lr_positive", positive_interval),
        **bounds("lr_negative", negative_interval),
    }


def from_both_rates(counts: Counts, prevalence: float) -> tuple[Number, Number, Number]:
    """PPV and NPV by Bayes' rule (Altman and Bland, 1994), and balanced accuracy."""
    if why := counts.missing_side:
        return why, why, why
    sensitivity = counts.true_positives / counts.positives
    specificity = counts.true_negatives / counts.negatives
    found, missed = sensitivity * prevalence, (1 - sensitivity) * prevalence
    cleared, alarmed = specificity * (1 - prevalence), (1 - specificity) * (1 - prevalence)
    return (
        ratio(found, found + alarmed, NEVER_PREDICTED),
        ratio(cleared, cleared + missed, ALWAYS_PREDICTED),
        (sensitivity + specificity) / 2,
    )


def _likelihood_ratio(
    counts: Counts, among_positives: int, among_negatives: int, never: Undefined, level: float
) -> tuple[Number, Interval]:
    if why := counts.missing_side:
        return why, why
    if not among_positives and not among_negatives:
        return never, never
    denominator = counts.positives * among_negatives
    return (
        among_positives * counts.negatives / denominator if denominator else inf,
        ratio_interval(among_positives, counts.positives, among_negatives, counts.negatives, level),
    )


def _posterior(likelihood_ratios: Interval, prevalence: float, *, of_positive: bool) -> Interval:
    """Mercaldo, Lau and Zhou's (2007) logit interval, written as prior odds times the ratio."""
    if isinstance(likelihood_ratios, Undefined):
        return likelihood_ratios
    low, high = (bound * prevalence / (1 - prevalence) for bound in likelihood_ratios)
    return (low / (1 + low), high / (1 + high)) if of_positive else (1 / (1 + high), 1 / (1 + low))
