"""The same measures under other tools' conventions. They explain a claim, and are never a check."""

from math import nan

import numpy as np

from parity.engine.survival.concordance import sums_below
from parity.engine.survival.follow_up import FollowUp
from parity.model.outcome import COMPETING, EVENT
from parity.model.sample import Codes, Flags, Floats, Integers


def estimate(
    measure: str,
    times: Floats,
    status: Codes,
    risk: Floats,
    horizon: float,
    *,
    censoring: tuple[Floats, Codes] | None = None,
    weight_at: str = "before",
    case_at_horizon: bool = True,
    tied_risks: float | None = 0.5,
) -> float:
    """Of auc, brier, scaled_brier, harrell_c or uno_c; NaN if it is undefined.

    `censoring` is other rows' times and statuses, from which the censoring weights then come.
    With `weight_at` "at", an event's weight counts the censorings at its own time too.
    `tied_risks` is what a pair with equal risks counts; None leaves those pairs out.
    """
    own = FollowUp.of(times, status, horizon)
    source = FollowUp.of(*censoring, horizon) if censoring else own
    early = ~own.beyond if case_at_horizon else times < horizon
    cases, competing = early & (status == EVENT), early & (status == COMPETING)
    steps = source.step_times.searchsorted(times, "right" if weight_at == "at" else "left")
    steps[own.beyond] = -1
    known = cases | competing | own.beyond
    if not cases.any():
        return nan
    with np.errstate(all="ignore"):
        weights = np.where(known, 1 / source.still_followed[steps], 0)
        if measure in ("brier", "scaled_brier"):
            brier = np.mean(weights * (cases - risk) ** 2)
            null = np.mean(weights * (cases - np.mean(weights * cases)) ** 2)
            found = brier if measure == "brier" else 1 - brier / null
        else:
            order, ones = 2 * own.steps + ~cases, np.ones(len(times))
            kinds = {
                "auc": [(np.where(cases, 0, 1), weights, weights)],
                "harrell_c": [(np.where(competing, order.max() + 1, order), ones, ones)],
                "uno_c": [(order, weights**2, ones), (-order, weights, weights * competing)],
            }[measure]
            ranks = np.unique(risk, return_inverse=True)[1]
            lower, tied, pairs = np.sum([_pairs(ranks, cases, *kind) for kind in kinds], axis=0)
            found = (lower + (tied_risks or 0) * tied) / (pairs - tied * (tied_risks is None))
    return float(found) if np.isfinite(found) else nan


def _pairs(
    ranks: Integers, cases: Flags, order: Integers, of_case: Floats, of_other: Floats
) -> Floats:
    """The weight of the concordant pairs, of the tied ones, and of all."""
    latest_first = np.argsort(-order)
    later = np.searchsorted(-order[latest_first], -order[cases])
    others = 2 * ranks[latest_first] + 1, of_other[latest_first], later
    lower, every = sums_below(*others, 2 * ranks[cases])
    up_to, _ = sums_below(*others, 2 * ranks[cases] + 2)
    return np.array([lower, up_to - lower, every]) @ of_case[cases]
