"""Values that stand in print, so that the two sides cannot be wrong together unnoticed."""

from typing import Any

import numpy as np

from parity.qualify.case import Case
from parity.qualify.shorthand import case, scores, table
from parity.reference.bridge import pool
from parity.reference.install import choice
from parity.reference.runtime import Runtime


def _ratings(*counts: int) -> list[int]:
    return [rating for rating, count in enumerate(counts, 1) for _ in range(count)]


# fmt: off
CASES: tuple[Case, ...] = (
    scores("Hanley and McNeil (1982): CT ratings",
        _ratings(33, 6, 6, 11, 2), _ratings(3, 2, 2, 11, 33), "auc=0.893"),
    table("Altman and Bland (1994): liver scans", [[231, 27], [32, 54]],
        "sensitivity=0.90 specificity=0.63 ppv=0.88 npv=0.67 prevalence=0.75"),
    table("Newcombe (1998): Wilson interval", [[81, 182], [133, 15]],
        "sensitivity_lower=0.2553 sensitivity_upper=0.3662 "
        "specificity_lower=0.0624 specificity_upper=0.1605"),
    table("Newcombe (1998): exact interval", [[81, 182], [133, 15]],
        "sensitivity_lower=0.2527 sensitivity_upper=0.3676 "
        "specificity_lower=0.0578 specificity_upper=0.1617", interval="exact"),
    table("Cohen (1960): kappa", [[88, 14, 18], [10, 40, 10], [2, 6, 12]], "kappa=0.492"),
)
# fmt: on


def asah_case(runtime: Runtime) -> Case:
    """The outcome of subarachnoid haemorrhage, which pROC ships and its manual works through."""
    worker = pool.take(runtime)
    try:
        columns: dict[str, Any] = worker.call("bridge_asah", choice.START_TIMEOUT)
    finally:
        pool.give_back(worker)
    data = {
        name: np.frombuffer(column).tolist() if isinstance(column, bytes) else column
        for name, column in columns.items()
    }
    return case(
        "pROC's aSAH data",
        data,
        "auc<s100b>=0.7314 auc_delong_lower<s100b>=0.6301 auc_delong_upper<s100b>=0.8326 "
        "auc<wfns>=0.8237 "
        "youden_threshold<s100b>=0.205 delong_p_value=0.02718",
        truth="outcome",
        positive="Poor",
        score=["s100b", "wfns"],
    )
