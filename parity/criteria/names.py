"""What the name in a criterion means: a statistic's id, and how its value is converted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parity.catalogue import STATISTICS
from parity.catalogue.names import BY_LETTERS, DERIVED, letters, statistic_named
from parity.model.criteria import AS_IT_IS, Conversion
from parity.model.layout import Layout
from parity.model.message import Message, message

IDS = {id for _, id in STATISTICS}
# What a name means in an audit that has no statistic of that id.
OTHERWISE = {
    "support": "positives",
    "ovr_auc": "macro_auc",
    "hamming_loss": "error_rate",
    "psi": "psi_scores",
}
OF_A_DERIVED = re.compile(
    r"(?P<difference>_difference)?(?:(?:_boot)?_(?:lower|upper)|(?P<test>_p_value|_p_holm))?"
)
DIFFERENCES = {
    "error_rate": message("Error rate difference"),
    "false_positive_rate": message("False-positive rate difference"),
    "false_negative_rate": message("False-negative rate difference"),
    "false_discovery_rate": message("False-discovery rate difference"),
    "false_omission_rate": message("False-omission rate difference"),
    "neg_log_loss": message("Log loss difference, negated"),
    "neg_brier": message("Brier score difference, negated"),
}


class Meaning(NamedTuple):
    statistic: str
    conversion: Conversion = AS_IT_IS
    label: Message | None = None
    """Both are set for a name such as fpr, which is 1 − specificity."""


def meanings(name: str, layout: Layout | None = None) -> Iterator[Meaning]:
    """The likeliest first. Any name of a measure takes any ending, as in fpr_difference_upper."""
    if name.lower() in IDS:
        yield Meaning(name.lower())
    for cut in (len(name), *(at for at in reversed(range(len(name))) if name[at] == "_")):
        start, ending = name[:cut], name[cut:].lower()
        first = statistic_named(start, layout) or BY_LETTERS.get(letters(start), "")
        for measure in filter(None, (first, OTHERWISE.get(first))):
            if measure + ending in IDS:
                yield Meaning(measure + ending)
            elif measure in DERIVED:
                yield from _derived(measure, ending)


def _derived(measure: str, ending: str) -> Iterator[Meaning]:
    label, offset, weights = DERIVED[measure]
    (base, scale), *others = weights.items()
    parts = OF_A_DERIVED.fullmatch(ending)
    if others or not parts or base + ending not in IDS:
        return
    if not parts["difference"]:
        if not parts["test"]:
            yield Meaning(base + ending, Conversion(float(offset), float(scale)), label)
    elif parts["test"]:
        yield Meaning(base + ending)
    else:  # the offset cancels in a difference
        yield Meaning(base + ending, Conversion(0.0, float(scale)), DIFFERENCES.get(measure, label))
