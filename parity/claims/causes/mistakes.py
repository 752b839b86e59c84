"""Every known mistake, and the values that it gives."""

from contextlib import suppress
from typing import NamedTuple

from parity.claims.causes import (
    calibration,
    conventions,
    follow_up,
    intervals,
    scales,
    study,
    thresholds,
    wrong_inputs,
)
from parity.claims.causes.what_if import Mistake, Original
from parity.claims.judge.quantity import Quantity
from parity.engine.undefined import Undefined, Unsolved
from parity.model.message import Message

Causes = tuple[str, ...]

# Of two that fit equally well, the earlier is named first. A function's name is its cause's id.
_IN_ORDER: list[Mistake] = [
    *(conventions.undefined_as_zero, conventions.undefined_left_out),
    *(study.ignored_weights, study.readers_as_fixed, study.ignored_clusters),
    *(study.sample_prevalence, study.equivocal_results),
    *(wrong_inputs.swapped_arguments, wrong_inputs.reversed_direction),
    *(wrong_inputs.other_positive_class, wrong_inputs.auc_from_labels),
    *(thresholds.strict_threshold, *follow_up.ALONE),
    *(conventions.macro_f1_definition, conventions.balanced_accuracy_definition),
    *(conventions.ovr_not_ovo, conventions.other_averaging, study.background_class),
    *(scales.partial_auc_scaling, scales.pr_trapezoid, scales.brier_scaling),
    *(calibration.joint_intercept, calibration.fitted_degrees_of_freedom),
    *(calibration.calibration_bins, calibration.other_smoother),
    *(intervals.interval_method, intervals.mcnemar_method, scales.percent_scale),
    *(conventions.macro_accuracy, conventions.kappa_weights, thresholds.observed_threshold),
    *(scales.clipped_probabilities, study.fold_mean, thresholds.other_threshold),
    *(wrong_inputs.saturated_scores, wrong_inputs.binned_auc),
    *(wrong_inputs.column_order, wrong_inputs.name_order, conventions.absent_labels),
    *(study.batch_mean, intervals.other_seed, follow_up.censoring_weights, *follow_up.PAIRED),
    study.ignored_weights_and_ignored_clusters,
    wrong_inputs.swapped_arguments_and_other_positive_class,
    wrong_inputs.swapped_arguments_and_auc_from_labels,
]
MISTAKES = {tuple(mistake.__name__.split("_and_")): mistake for mistake in _IN_ORDER}
# These have many forms, of which one run can have had only one.
OF_ONE_FORM = {"other_threshold", "column_order", "name_order", "absent_labels", "batch_mean"}


class Mistaken(NamedTuple):
    """What a statistic becomes under one form of a mistake."""

    causes: Causes
    value: float
    detail: Message | None
    leeway: float = 0


def mistaken_values(quantity: Quantity, base: Original) -> list[Mistaken]:
    found = []
    for causes, mistake in MISTAKES.items():
        # A statistic that the changed rows do not have cannot come from that mistake.
        with suppress(KeyError, Undefined, Unsolved):
            for value, detail, *leeway in (
                mistake(quantity, base) if {*causes} <= base.causes else ()
            ):
                found.append(Mistaken(causes, float(value), detail, *leeway))
    return found
