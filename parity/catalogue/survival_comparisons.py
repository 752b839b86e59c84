"""Differences, bootstrap intervals and summaries of folds, under follow-up times."""

from dataclasses import replace
from typing import Any

from parity.catalogue.inference import INVERTED, gap, on_shared_rows, p_values
from parity.catalogue.oracles import SIMULATION
from parity.catalogue.resampling import PERCENTILE, of_folds
from parity.catalogue.row import ALWAYS, ANYWHERE, ON_REQUEST, Family, Need, Statistic, bounds
from parity.catalogue.survival import (
    CALIBRATION,
    DECISION,
    DISCRIMINATION,
    FOLLOW_UP,
    PRODLIM,
    SCORE,
)

CONTRAST = "From each row's influence on both values, and widened as their own intervals are."
IN_SUBGROUPS_TOO = {"auc", "harrell_c", "observed_expected", "brier", "sensitivity", "specificity"}
COMPARED_UNASKED = {*IN_SUBGROUPS_TOO, "uno_c", "scaled_brier"}
RESAMPLED_UNASKED = {*COMPARED_UNASKED, "ppv", "npv", "net_benefit_at_threshold"}


def differences(of: Statistic, between: str) -> list[Statistic]:
    unasked = COMPARED_UNASKED if between == "models" else IN_SUBGROUPS_TOO
    difference = gap(of, between, ALWAYS if of.id in unasked else ON_REQUEST)
    if of.id == "auc":  # as without follow-up times, subgroups are compared without a baseline
        difference = replace(difference, needs=of.needs)
    ends = bounds(difference, "timed_contrast", "Wald", CONTRAST, ANYWHERE, oracle=SIMULATION)
    test = p_values(ends[0], difference.id, f"{difference.label}, p", INVERTED, derived=True)
    shared = on_shared_rows(difference, of) if between == "models" else ()
    return [difference, *ends, *test, *shared]


def resampled(of: Statistic) -> tuple[Statistic, ...]:
    own: dict[str, Any] = {
        "r_function": f"boot::boot, {PRODLIM if of.r_function == SCORE else of.r_function}",
        "needs": of.needs | Need.BOOTSTRAP,
        "shown": (Need.ALL_ROWS,) if of.id in RESAMPLED_UNASKED else ON_REQUEST,
        "by_site": False,
        "derived": True,
        "generic": True,
    }
    return bounds(of, "bootstrap", "bootstrap", PERCENTILE, ANYWHERE, **own)


MEASURES = [
    row
    for family in (FOLLOW_UP, DISCRIMINATION, CALIBRATION, DECISION)
    for row in family.statistics
    if row.is_measure and row.id != "median_follow_up"
]
BOOTSTRAP = Family(
    "timed_bootstrap",
    "Bootstrap intervals by the horizon",
    tuple(row for of in MEASURES for row in resampled(of)),
)
MODELS, GROUPS = (
    Family(
        f"timed_{between}", title, tuple(row for of in MEASURES for row in differences(of, between))
    )
    for between, title in (
        ("models", "Between models, by the horizon"),
        ("groups", "Between subgroups, by the horizon"),
    )
)

FOLDS = Family(
    "timed_folds",
    "Folds",
    tuple(row for of in MEASURES if of.folded for row in of_folds(of)),
)

FAMILIES = (BOOTSTRAP, FOLDS, MODELS, GROUPS)
