"""Every known mistake, and the values that it gives."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from parity.claims import conventions, intervals, slips
from parity.claims.quantity import Quantity
from parity.claims.scene import Scene
from parity.model.message import Message

Causes = tuple[str, ...]

# Of two that fit equally well, the earlier is named first.
MISTAKES: dict[Causes, Callable[[Quantity, Scene], slips.Variants]] = {
    ("undefined_as_zero",): conventions.undefined_as_zero,
    ("undefined_left_out",): conventions.undefined_left_out,
    ("swapped_arguments",): slips.swapped_arguments,
    ("reversed_direction",): slips.reversed_direction,
    ("other_positive_class",): slips.other_positive_class,
    ("auc_from_labels",): slips.auc_from_labels,
    ("strict_threshold",): slips.strict_threshold,
    ("macro_f1_definition",): conventions.macro_f1_definition,
    ("balanced_accuracy_definition",): conventions.balanced_accuracy_definition,
    ("ovr_not_ovo",): conventions.ovr_not_ovo,
    ("other_averaging",): conventions.other_averaging,
    ("partial_auc_scaling",): conventions.partial_auc_scaling,
    ("pr_trapezoid",): conventions.pr_trapezoid,
    ("brier_scaling",): conventions.brier_scaling,
    ("interval_method",): intervals.interval_method,
    ("percent_scale",): conventions.percent_scale,
    ("swapped_arguments", "other_positive_class"): slips.swapped_and_other_positive,
    ("swapped_arguments", "auc_from_labels"): slips.swapped_labels_for_scores,
}


class Outcome(NamedTuple):
    causes: Causes
    value: float
    detail: Message | None


def outcomes(quantity: Quantity, scene: Scene) -> list[Outcome]:
    found = []
    for causes, variants in MISTAKES.items():
        # A statistic that the changed rows do not have cannot come from that mistake.
        with suppress(KeyError):
            for value, detail in variants(quantity, scene):
                found.append(Outcome(causes, float(value), detail))
    return found
