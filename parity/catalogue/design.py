"""What changes under --cluster and sampling weights."""

from typing import Any

from parity.catalogue.oracles import BY_HAND
from parity.catalogue.row import GENERAL, POSITIVE, Cases, Family, Need, Statistic, Valid

SURVEY = "survey::svyciprop"
LINEARISED = (
    "From the linearised variance, summed within each cluster, and Student's t on one less than "
    "the clusters."
)
PROPORTION: Cases = {
    Need.EXACT: {"r_function": "stats::binom.test"},
    Need.DESIGN: {
        "modifier": "widened proportion",
        "r_function": SURVEY,
        "method": "design-based Wilson",
        "definition": "Wilson's interval on the effective size p(1 − p) / variance, with Student's "
        "t on one less than the clusters in the denominator. It is widened in a small sample.",
    },
    Need.DESIGN | Need.EXACT: {
        "method": "Korn–Graubard",
        "definition": "The Clopper–Pearson interval on the effective size (Korn and Graubard).",
    },
}
SUMS_OF_WEIGHTS: Cases = {Need.WEIGHTS: {"kind": "real"}}


def linearised(method: str, definition: str = LINEARISED, **changes: Any) -> Cases:
    return {Need.DESIGN: {"method": method, "definition": definition, **changes}}


# fmt: off
DESIGN = Family("design", "Study design", (
    Statistic("clusters", "Clusters", "Distinct values of the cluster column.", "base::unique",
        "exact", needs=Need.CLUSTERS, range=POSITIVE, grouped=True, derived=True,
        oracle=BY_HAND, valid=GENERAL | Valid.READERS | Valid.FOLLOW_UP),
    Statistic("total_weight", "Total weight", "Sum of the sampling weights.", "base::sum",
        needs=Need.WEIGHTS, range=POSITIVE, grouped=True, derived=True, oracle=BY_HAND,
        valid=GENERAL | Valid.FOLLOW_UP),
    Statistic("effective_size", "Effective size",
        "Kish's (Σw)² / Σw²: as many unweighted rows would be as precise.", "base::sum",
        "variance", needs=Need.DESIGN | Need.DECISION, range=POSITIVE, derived=True,
        oracle=BY_HAND, valid=GENERAL, cases={Need.CLUSTERS: {
            "measure": "clustered_size",
            "definition": "As many independent rows would give the accuracy as precisely."}}),
))
# fmt: on

FAMILIES = (DESIGN,)
