"""Files the measures under the names that the catalogue gives them: 'timed_' and their id."""

from collections.abc import Callable
from math import inf, nan

import numpy as np

from parity.engine.classification.tallies import Tallies
from parity.engine.registry import INFLUENCES, MEASURES, Influence
from parity.engine.survival import at_horizon, calibration, concordance
from parity.engine.survival.follow_up import NO_CASES, Linearised, combined, reach_of_a_share
from parity.engine.survival.rows import Cohort, cohort_of
from parity.engine.undefined import NO_ROWS, Numbers, Undefined, only_if
from parity.model.estimate import UNBOUNDED, Limits, Scale
from parity.model.message import Message, message
from parity.model.outcome import COMPETING
from parity.model.sample import Flags

NO_POSITIVES = message("No row with a known outcome is at or above the threshold.")
NO_NEGATIVES = message("No row with a known outcome is below the threshold.")
BOTH_ZERO = message("Both rates in the ratio are 0.")

Measure = Callable[[Cohort], Linearised]
Counted = Callable[[Flags, Flags], Numbers]
"""What a row adds to a sum, from whether it is a case and whether it is called positive."""

AT_CUT = "timed_cut_"
"""Before the name of a measure at a further threshold, such as that of --at-threshold."""
TIMED: dict[str, Measure] = {}
SHARES: dict[str, tuple[Counted, Counted, Message]] = {
    "sensitivity": (lambda case, called: case & called, lambda case, _: case, NO_CASES),
    "fnr": (lambda case, called: case & ~called, lambda case, _: case, NO_CASES),
    "specificity": (lambda case, called: ~case & ~called, lambda case, _: ~case, NO_ROWS),
    "fpr": (lambda case, called: ~case & called, lambda case, _: ~case, NO_ROWS),
    "ppv": (lambda case, called: case & called, lambda _, called: called, NO_POSITIVES),
    "npv": (lambda case, called: ~case & ~called, lambda _, called: ~called, NO_NEGATIVES),
    "accuracy": (lambda case, called: case == called, lambda case, _: case | ~case, NO_ROWS),
    "f1": (
        lambda case, called: 2 * (case & called),
        lambda case, called: 1 * case + called,
        NO_CASES,
    ),
}
RATIOS = {"lr_positive": ("sensitivity", "fpr"), "lr_negative": ("fnr", "specificity")}
RANKING = ("auc", "gini", "harrell_c", "uno_c")
OF_DECISIONS = {
    *(*SHARES, *RATIOS, "selection_rate", "youden_index", "balanced_accuracy"),
    "net_benefit_at_threshold",
}


def found(cohort: Cohort, name: str) -> Linearised:
    if name not in cohort.kept:
        cohort.kept[name] = TIMED[name](cohort)
    known: Linearised = cohort.kept[name]
    return known


def _value(name: str, tallies: Tallies) -> Numbers:
    rows = tallies.rows
    if rows.times is None:
        return found(cohort_of(rows), name).value
    assert rows.source
    values = np.full(len(rows.times), nan)
    for number, times in enumerate(rows.times):
        drawn = np.repeat(np.arange(len(times)), times.astype(np.intp))
        try:
            values[number] = TIMED[name](Cohort(rows.source, drawn)).value
        except Undefined:
            continue
    return values


def _file(name: str, measure: Measure, limits: Limits = (0, 1), scale: Scale = "identity") -> None:
    def influence(tallies: Tallies, cut: float | None = None) -> Influence:
        _, each, reach = found(cohort_of(tallies.rows, cut), name)
        if name in RANKING and tallies.rows.weights is None:
            # Hardly any row loses all its pairs. Under sampling weights those that do tend to be
            # the rows that were sampled least, and so weigh most.
            reach = reach[0] / 2, reach[1] / 2
        possible = np.array([[*reach, each.min(), each.max()]])
        strata = np.zeros(len(each), np.intp)
        counted = name in OF_DECISIONS
        return Influence(lambda: each, limits, possible, lambda: strata, None, counted, scale)

    TIMED[name] = measure
    MEASURES[f"timed_{name}"] = lambda tallies: _value(name, tallies)
    INFLUENCES[f"timed_{name}"] = influence
    MEASURES[AT_CUT + name] = lambda of: found(cohort_of(of.rows, of.point.number), name).value
    INFLUENCES[AT_CUT + name] = lambda of: influence(of, of.point.number)


def _share(hits: Counted, among: Counted, why: Message) -> Measure:
    def measure(cohort: Cohort) -> Linearised:
        flags = cohort.follow_up.cases, cohort.positive
        return at_horizon.share(cohort.follow_up, hits(*flags), among(*flags), why)

    return measure


def _ratio(above: str, below: str) -> Measure:
    def measure(cohort: Cohort) -> Linearised:
        one, other = found(cohort, above), found(cohort, below)
        only_if(one.value > 0 or other.value > 0, BOTH_ZERO)
        return at_horizon.over(one, other) if other.value else one._replace(value=inf)

    return measure


def _sum_of_rates(factor: float, constant: float) -> Measure:
    def measure(cohort: Cohort) -> Linearised:
        one, other = found(cohort, "sensitivity"), found(cohort, "specificity")
        return combined(
            factor * (one.value + other.value) + constant, (factor, one), (factor, other)
        )

    return measure


def _selection_rate(cohort: Cohort) -> Linearised:
    rate = calibration.expected_risk(cohort.follow_up, cohort.positive.astype(float))
    return rate._replace(reach=reach_of_a_share(rate.value, cohort.follow_up.total))


def _gini(cohort: Cohort) -> Linearised:
    auc = found(cohort, "auc")
    return combined(2 * auc.value - 1, (2, auc))


def _observed_expected(cohort: Cohort) -> Linearised:
    """Its usual interval takes the predicted risks as given."""
    expected = found(cohort, "expected_risk").value
    ratio = found(cohort, "observed_expected_in_full").value
    return combined(ratio, (1 / expected, cohort.follow_up.observed_risk))


def _calibration_slope(cohort: Cohort) -> Linearised:
    if (cohort.rows.sample.truth == COMPETING).any():
        return calibration.pseudo_fit(cohort.follow_up, cohort.risk, slope=True)
    slope, cohort.kept["Cox's variance"] = calibration.cox_slope(cohort.follow_up, cohort.risk)
    return slope


def _net_benefit(cohort: Cohort) -> Linearised:
    threshold = cohort.rows.threshold if cohort.cut is None else cohort.cut
    assert threshold is not None
    return at_horizon.net_benefit(cohort.follow_up, cohort.positive, threshold)


def _count(name: str, rows: Callable[[Cohort], Numbers]) -> None:
    MEASURES[f"timed_{name}"] = lambda tallies: np.count_nonzero(rows(cohort_of(tallies.rows)))


_file("auc", lambda of: at_horizon.auc(of.follow_up, of.ranks))
_file("gini", _gini, (-1, 1))
_file("harrell_c", lambda of: concordance.harrell_c(of.follow_up, of.ranks))
_file("uno_c", lambda of: concordance.uno_c(of.follow_up, of.ranks))
_file("brier", lambda of: at_horizon.brier(of.follow_up, of.risk))
_file("scaled_brier", lambda of: at_horizon.scaled_brier(of.follow_up, of.risk), (-inf, 1))
_file("observed_risk", lambda of: of.follow_up.observed_risk)
_file("expected_risk", lambda of: calibration.expected_risk(of.follow_up, of.risk))
_file("observed_expected", _observed_expected, (0, inf), "log")
_file(
    "observed_expected_in_full",
    lambda of: calibration.observed_expected(of.follow_up, of.risk),
    (0, inf),
)
_file("calibration_slope", _calibration_slope, UNBOUNDED)
_file(
    "calibration_intercept",
    lambda of: calibration.pseudo_fit(of.follow_up, of.risk, slope=False),
    UNBOUNDED,
)
_file("net_benefit_at_threshold", _net_benefit, (-inf, 1))
_file("selection_rate", _selection_rate)
_file("youden_index", _sum_of_rates(1, -1), (-1, 1))
_file("balanced_accuracy", _sum_of_rates(0.5, 0))
for _name, _parts in SHARES.items():
    _file(_name, _share(*_parts))
for _name, _rates in RATIOS.items():
    _file(_name, _ratio(*_rates), (0, inf))

_count("rows", lambda of: of.follow_up.weights)
_count("events", lambda of: of.follow_up.cases)
_count("competing_events", lambda of: of.follow_up.competing)
_count("censored", lambda of: of.follow_up.censored)
_count("at_risk", lambda of: of.follow_up.beyond)
_count("predicted_positives", lambda of: of.positive)
MEASURES["timed_median_follow_up"] = lambda tallies: cohort_of(tallies.rows).follow_up.median()
