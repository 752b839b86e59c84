"""Scores on which Python and R are known to part, or on which pROC misleads.

docs/r-traps.md describes the traps. Each known value was measured in R.
"""

import sys
from typing import Any

from parity.qualify.case import Case
from parity.qualify.shorthand import case, scores

STEPS = [1, 2, 3, 6], [4, 5, 7, 8]
SMALL = [1, 2, 4], [3, 5, 6]
PERFECT = [1, 2, 3], [4, 5, 6]
TWELVE = {
    "truth": [1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0],
    "a": [0.81, 0.12, 0.55, 0.43, 0.31, 0.92, 0.47, 0.05, 0.38, 0.66, 0.72, 0.24],
}
SEVEN: dict[str, list[Any]] = {
    "truth": list("aaabbcc"),
    "p_a": [0.6, 0.4, 0.2, 0.3, 0.5, 0.1, 0.3],
    "p_b": [0.3, 0.2, 0.5, 0.5, 0.3, 0.2, 0.4],
    "p_c": [0.1, 0.4, 0.3, 0.2, 0.2, 0.7, 0.3],
}
ONE_SCORE: dict[str, Any] = {"truth": "truth", "score": "a"}
PROBA: dict[str, Any] = {"truth": "truth", "proba": "p_"}


def _four(truth: list[str]) -> dict[str, list[Any]]:
    return {"truth": truth, "a": [0.1, 0.5, 0.4, 0.9]}


def _two_groups(
    first: tuple[list[int], ...], second: tuple[list[int], ...]
) -> dict[str, list[Any]]:
    rows = [
        (group, truth, score)
        for group, sides in (("x", first), ("y", second))
        for truth, side in enumerate(sides)
        for score in side
    ]
    return dict(zip(("g", "truth", "a"), map(list, zip(*rows, strict=True)), strict=True))


# fmt: off
CASES: tuple[Case, ...] = (
    case("labels that sort by locale", _four(["no", "no", "Yes", "Yes"]), "auc=0.75",
        **ONE_SCORE),
    case("the event is never guessed", _four(["ctrl", "ctrl", "case", "case"]),
        refusal="--positive", **ONE_SCORE),
    case("the event as named", _four(["ctrl", "ctrl", "case", "case"]), "auc=0.75",
        positive="case", **ONE_SCORE),
    scores("log loss at probability 0", [0.3, 0.1], [0, 0.8], "log_loss=9.182208"),
    scores("average precision", [0.9, 0.4, 0.2], [0.7, 0.7], "average_precision=0.6667"),
    scores("the direction is never guessed", [0.9, 0.7, 0.4], [0.6, 0.3, 0.1], "auc=0.1111"),
    scores("the direction as given", [0.9, 0.7, 0.4], [0.6, 0.3, 0.1], "auc=0.8889",
        direction="lower"),
    scores("medians that mislead", [1, 2, 6, 7, 8], [3, 4, 5, 10, 11], "auc=0.64"),
    case("one score for three classes",
        {"truth": list("aabbcc"), "a": [2, 2, 3, 3, 1, 1]}, refusal="--proba", **ONE_SCORE),
    scores("scores", [0.1, 0.2, 0.6], [0.4, 0.7, 0.9], "auc=0.8889 balanced_accuracy=0.6667"),
    scores("true and false as scores", [False, False, True], [False, True, True], "auc=0.6667"),
    scores("thresholds are midpoints", *STEPS,
        "youden_threshold=3.5 ks=0.75 "
        "sensitivity@specificity=0.75=1 threshold@specificity=0.75=3.5 "
        "sensitivity@specificity=0.9=0.5 threshold@specificity=0.9=undefined "
        "ppv@threshold=9.0=undefined", at_specificity=[0.75, 0.9], at_threshold=9),
    scores("a score at the threshold is positive", *STEPS, "true_positives=4", threshold=4),
    scores("also when lower is positive", *STEPS, "true_positives=1", threshold=4,
        direction="lower"),
    scores("1 - 0.7 meets the curve where 0.3 does", range(1, 11), [3.5, 7.5, 11],
        "sensitivity@specificity=0.3=1", at_specificity=1 - 0.7, bootstrap=30),
    scores("ties", [1, 2, 2], [2, 2, 3], "auc=0.7778"),
    scores("one score for all", [0.5] * 3, [0.5] * 3,
        "auc=0.5 auc_delong_lower=0.5 auc_variance=0 youden_ties=2 youden_threshold=-Inf"),
    scores("an infinite score", [1, 2], [3, "Inf"], refusal="finite"),
    scores("missing scores stop the audit", [1, None, 3], [2, 4, None],
        refusal="--missing drop"),
    scores("a row that one model lacks stays with the other", [1, None, 3], [2, 4, 5],
        "rows<b>=6 auc<a>=0.8333 auc<b>=0.6667 auc_shared_versus=1",
        b=[1, 9, 2, 3, 4, 5], missing="drop"),
    scores("adjacent doubles", [1, 1], [1 + 2**-52] * 2, "auc=1 accuracy=1", probabilities="no"),
    scores("subnormal", [0, 0], [5e-324] * 2, "auc=1 accuracy=1", threshold="youden"),
    scores("adjacent, lower", [0.1 + 0.2] * 2, [0.3] * 2, "auc=1 accuracy=1",
        direction="lower", threshold="youden"),
    scores("no tolerance", [0], [1e-10], "auc=1"),
    scores("sums that overflow", [1e308, 1.5e308], [1.2e308, 1.7e308],
        "auc=0.75 youden_threshold=1.1e308"),
    scores("the largest doubles", [-sys.float_info.max], [sys.float_info.max], "auc=1"),
    scores("integers that doubles merge", [2**53], [2**53 + 1], refusal="2^53"),
    scores("a perfect curve", *PERFECT, "auc_delong_lower=1 auc_variance=0 auc_boot_lower=1",
        bootstrap=20),
    scores("the interval is clipped", *SMALL,
        "auc_variance=0.02469136 auc_delong_lower=0.5809103 auc_upper=1"),
    scores("a curve against itself", *SMALL,
        "delong_z=0 delong_p_value=1 bootstrap_p_value=1 auc_difference_delong_upper=0",
        b=[1.0, 2.0, 4.0, 3.0, 5.0, 6.0], bootstrap=20),
    scores("a difference without variance", *PERFECT,
        "auc_difference=0.5 delong_p_value=undefined bootstrap_p_value=undefined",
        b=[7] * 6, bootstrap=20),
    case("two perfect curves, unpaired", _two_groups(PERFECT, PERFECT),
        "delong_p_value{g=x}=undefined", by="g", **ONE_SCORE),
    case("the unpaired test is a t test", _two_groups(SMALL, ([1, 3, 5, 7], [2, 6, 8])),
        "delong_t{g=x}=0.7333588 delong_df{g=x}=9.657642 delong_p_value{g=x}=0.4807621",
        by="g", **ONE_SCORE),
    scores("opposite curves keep one direction", *SMALL, "auc<b>=0.1111 auc_difference=0.7778",
        b=[-1, -2, -4, -3, -5, -6]),
    scores("one class", [1, 2, 3], [], refusal="one class"),
    case("one class in a subgroup", _two_groups(SMALL, ([1, 2], [])),
        "auc{g=y}=undefined specificity{g=y}=1 delong_p_value{g=x}=undefined", by="g", **ONE_SCORE),
    scores("one case", [1, 2, 3, 9], [7],
        "auc<a>=0.75 auc_lower<a>=undefined auc_variance<a>=undefined delong_p_value=undefined",
        b=[1, 2, 3, 4, 5]),
    scores("one case, bootstrapped", [*range(61, 69), 71, 72], [70],
        "auc=0.8 auc_boot_lower=undefined sensitivity_boot_lower=undefined", bootstrap=20),
    scores("one case with a score of billions, bootstrapped", [1, 2, 3e9], [2e9],
        "auc<a>=0.6667 auc_boot_lower<a>=undefined bootstrap_p_value=undefined",
        b=[1, 3, 2, 4e9], bootstrap=20),
    scores("tied thresholds, fixed before resampling", [11, 13, 15], [12, 14, 16],
        "youden_ties=3 youden_threshold=11.5 closest_topleft_threshold=13.5 "
        "sensitivity_boot_upper@apparent=1", bootstrap=50),
    scores("a tie lost to rounding", range(1, 7), [2.5, 5.5],
        "youden_threshold=5.25 youden_ties=1"),
    scores("partial AUC is in specificity", *STEPS,
        "partial_auc=0.275 partial_auc_corrected=0.8046875", partial_auc=[0.6, 1]),
    scores("the other end", *STEPS, "partial_auc=0.4", partial_auc=[0, 0.4]),
    scores("corrected, below the diagonal", [3, 6, 7, 8], [1, 2, 4, 5],
        "partial_auc_corrected=0.375", partial_auc=[0.6, 1], bootstrap=20),
    scores("corrected, on the diagonal", [1, 2, 3], [1, 2, 3], "partial_auc_corrected=0.5",
        partial_auc=[0.8, 1]),
    scores("a partial AUC leaves the rest alone", *STEPS,
        "youden_threshold=3.5 auc_upper=1", partial_auc=[0.9, 1]),
    scores("50,000 of each class", range(50_000), range(25_000, 75_000), "auc=0.875"),
    scores("a score that R misreads from text", [0.1, 0.2], [0.550586532362976, 0.9],
        "true_positives=2", threshold=0.550586532362976),
    case("R's bootstrap, stratified", TWELVE, "auc_boot_lower=0.5414286 auc_boot_upper=1",
        bootstrap=200, seed=42, **ONE_SCORE),
    case("R's bootstrap, unstratified", TWELVE, "auc_boot_lower=0.53125 auc_boot_upper=1",
        bootstrap=200, seed=42, stratified=False, **ONE_SCORE),
    scores("A resample without negatives", [3, 9], [1, 2, 4, 5], "auc_boot_lower=undefined",
        bootstrap=100, stratified=False),
    scores("A resample without positives", range(12), [4.5, 20],
        "auc_boot_upper=1 sensitivity_boot_lower=undefined", bootstrap=100, stratified=False),
    scores("One resample is no interval", *SMALL,
        "auc_boot_lower<a>=undefined bootstrap_p_value=undefined", b=[2, 1, 6, 3, 4, 5],
        bootstrap=1),
    case("Hand-Till, and intervals for each class", SEVEN,
        "hand_till_auc=0.75 macro_auc=0.7389 auc_upper[a]=1", **PROBA),
    case("columns in another order", dict(reversed(SEVEN.items())), "hand_till_auc=0.75",
        **PROBA),
    case("a missing column", {name: SEVEN[name] for name in ("truth", "p_a", "p_b")},
        refusal="p_c", **PROBA),
    case("rows that do not sum to 1", SEVEN | {"p_a": [6, 4, 2, 3, 5, 1, 3]},
        "hand_till_auc=0.75", **PROBA),
    case("a class absent from the truth", {name: rows[:5] for name, rows in SEVEN.items()},
        "hand_till_auc=0.5833 macro_auc=undefined", **PROBA),
)
# fmt: on
