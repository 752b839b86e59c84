"""Clusters, weights and the other designs at their edges. Each known value can be had on paper."""

from typing import Any

from parity.qualify.case import Case
from parity.qualify.shorthand import case

EYES: dict[str, list[Any]] = {
    "patient": [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6],
    "truth": [1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1],
    "a": [0.9, 0.8, 0.7, 0.4, 0.6, 0.55, 0.3, 0.2, 0.1, 0.45, 0.35, 0.65],
    "w": [1.5, 1.5, 1.5, 1.5, 1.5, 4.5, 4.5, 4.5, 4.5, 4.5, 4.5, 1.5],
    "times": [3, 1, 1, 2, 1, 1, 1, 1, 4, 1, 1, 1],
    "split": [1, 2] * 6,
}
SCORED: dict[str, Any] = {"truth": "truth", "score": "a"}
CLUSTERED = SCORED | {"cluster": "patient"}


def _with(**columns: list[Any]) -> dict[str, list[Any]]:
    return EYES | columns


# fmt: off
CASES: tuple[Case, ...] = (
    case("clusters change no estimate", EYES,
        "sensitivity=0.8333 auc=0.9444 clusters=6", **CLUSTERED),
    case("weights by class change the PPV, and not the sensitivity", EYES,
        "sensitivity=0.8333 auc=0.9444 ppv=0.625 prevalence=0.25 total_weight=36 "
        "effective_size=9.6", **SCORED, weight="w"),
    case("frequency weights", EYES,
        "rows=18 sensitivity=0.7778", **SCORED, weight="times", weight_type="frequency"),
    case("a sensitivity of 1 in clusters of 2, 2, 1 and 1", EYES,
        "sensitivity=1 sensitivity_lower=0.3589 sensitivity_upper=1 npv_upper=1",
        **CLUSTERED, threshold=0.4, prevalence=0.1),
    case("every positive in one cluster", _with(patient=[0] * 5 + [1, 2, 3, 4, 5, 6, 0]),
        "sensitivity_lower=undefined auc_lower=undefined auc_variance=undefined", **CLUSTERED),
    case("a perfect model in clusters", _with(a=[0.1 + 0.8 * truth for truth in EYES["truth"]]),
        "auc=1 auc_variance=0 auc_delong_lower=undefined kappa_wald_lower=undefined",
        **CLUSTERED, bootstrap=5),
    case("an AUC a hair below 1, on two positives",
        {"truth": [1, 1, 0, 0, 0], "a": [0.9, 0.4, 0.5, 0.2, 0.1], "w": [90.5, 0.3, 0.1, 70, 50]},
        "auc=1.0000 auc_delong_lower=undefined gini_delong_upper=undefined", **SCORED, weight="w"),
    case("each cluster is a subgroup", EYES, "", **CLUSTERED, by="patient", baseline="patient=3"),
    case("folds", EYES, "auc=0.9444 auc_fold_mean=0.8889 auc_fold_sd=0.1571",
        **SCORED, fold="split"),
    case("every result is equivocal but two", _with(call=[1, *["?"] * 10, 0]),
        "equivocal_rate=0.8333 accuracy=0.0833", truth="truth", pred="call", equivocal="?"),
    case("a single cluster", _with(patient=[1] * 12), refusal="patient", **CLUSTERED),
    case("a negative weight", _with(w=[-1.5] + [1.5] * 11), refusal="negative",
        **SCORED, weight="w"),
    case("whole weights of no stated type", EYES, refusal="frequency", **SCORED, weight="times"),
)
# fmt: on
