"""Measures of one class held against the rest."""

from operator import attrgetter

from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.counts import Counts
from parity.engine.registry import MEASURES, OF_COUNTS, of_counts, of_tallies
from parity.engine.undefined import (
    ALWAYS_PREDICTED,
    NEVER_PREDICTED,
    NO_NEGATIVES,
    NO_POSITIVES,
    NO_ROWS,
    Numbers,
    both_classes,
    only_if,
    ratio,
)
from parity.model.message import Message, message

BOTH_ZERO = message("Precision and recall are both 0.")
SAME_AS = {
    "recall": "sensitivity",
    "ppv": "precision",
    "npv": "negative_share",
    "prevalence": "event_rate",
    "selection_rate": "detection_prevalence",
}
"""As functions of the counts, unless a prevalence is stated."""
MARGINS = "positives", "negatives", "predicted_positives", "predicted_negatives"

MEASURES.update({name: attrgetter(f"counts.{name}") for name in (*Counts._fields, *MARGINS)})


@of_counts
def sensitivity(counts: Counts) -> Numbers:
    return ratio(counts.true_positives, counts.positives, NO_POSITIVES)


@of_counts
def specificity(counts: Counts) -> Numbers:
    return ratio(counts.true_negatives, counts.negatives, NO_NEGATIVES)


@of_counts
def precision(counts: Counts) -> Numbers:
    return ratio(counts.true_positives, counts.predicted_positives, NEVER_PREDICTED)


@of_counts
def negative_share(counts: Counts) -> Numbers:
    """Of the rows predicted negative, those that are."""
    return ratio(counts.true_negatives, counts.predicted_negatives, ALWAYS_PREDICTED)


MEASURES["recall"] = MEASURES["sensitivity"]


def harmonic_mean(precision: Numbers, recall: Numbers, beta: float = 1) -> Numbers:
    """van Rijsbergen (1979): recall counts `beta` times as much as precision."""
    return ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall, BOTH_ZERO)


@of_counts
def f1(counts: Counts) -> Numbers:
    return harmonic_mean(recall=sensitivity(counts), precision=precision(counts))


@of_counts
def detection_rate(counts: Counts) -> Numbers:
    return counts.true_positives / counts.total


@of_counts
def detection_prevalence(counts: Counts) -> Numbers:
    return counts.predicted_positives / counts.total


MEASURES["selection_rate"] = MEASURES["detection_prevalence"]


@of_counts
def event_rate(counts: Counts) -> Numbers:
    return ratio(counts.positives, counts.total, NO_ROWS)


@of_counts
def balanced_accuracy(counts: Counts) -> Numbers:
    return (sensitivity(counts) + specificity(counts)) / 2


@of_counts
def youden_index(counts: Counts) -> Numbers:
    return sensitivity(counts) + specificity(counts) - 1


@of_counts
def f2(counts: Counts) -> Numbers:
    return harmonic_mean(recall=sensitivity(counts), precision=precision(counts), beta=2)


@of_counts
def f_half(counts: Counts) -> Numbers:
    return harmonic_mean(recall=sensitivity(counts), precision=precision(counts), beta=0.5)


@of_tallies
def prevalence(tallies: Tallies) -> Numbers:
    return tallies.stated_prevalence or event_rate(tallies.counts)


def ppv_at(counts: Counts, prevalence: Numbers) -> Numbers:
    """By Bayes' rule (Altman and Bland, 1994)."""
    found = sensitivity(counts) * prevalence
    return ratio(found, found + (1 - specificity(counts)) * (1 - prevalence), NEVER_PREDICTED)


def npv_at(counts: Counts, prevalence: Numbers) -> Numbers:
    missed = (1 - sensitivity(counts)) * prevalence
    cleared = specificity(counts) * (1 - prevalence)
    return ratio(cleared, cleared + missed, ALWAYS_PREDICTED)


def rate(name: str, counts: Counts, stated_prevalence: float | None) -> Numbers:
    """Sensitivity, specificity or a predictive value."""
    if name in ("ppv", "npv") and stated_prevalence:
        return (ppv_at if name == "ppv" else npv_at)(counts, stated_prevalence)
    return OF_COUNTS[SAME_AS.get(name, name)](counts)


@of_tallies
def ppv(tallies: Tallies) -> Numbers:
    return rate("ppv", tallies.counts, tallies.stated_prevalence)


@of_tallies
def npv(tallies: Tallies) -> Numbers:
    return rate("npv", tallies.counts, tallies.stated_prevalence)


@of_counts
def lr_positive(counts: Counts) -> Numbers:
    return _ratio(counts, counts.true_positives, counts.false_positives, NEVER_PREDICTED)


@of_counts
def lr_negative(counts: Counts) -> Numbers:
    return _ratio(counts, counts.false_negatives, counts.true_negatives, ALWAYS_PREDICTED)


def _ratio(counts: Counts, of_positives: Numbers, of_negatives: Numbers, never: Message) -> Numbers:
    defined = both_classes(counts.positives, counts.negatives)
    defined *= only_if(of_positives + of_negatives > 0, never)
    return defined * of_positives * counts.negatives / (counts.positives * of_negatives)
