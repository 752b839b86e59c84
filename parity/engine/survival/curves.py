"""What the figures draw: the ROC curve, calibration, risk groups and the decision curve."""

from math import nan

import numpy as np

from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.rows import SLACK_OF_WEIGHTS, Rows
from parity.engine.inference.binomial import normal_quantile, t_quantile, wilson
from parity.engine.inference.estimates import LEAST_ERROR, kish_size
from parity.engine.registry import of_tallies
from parity.engine.survival import at_horizon
from parity.engine.survival.follow_up import NOT_FOLLOWED, FollowUp
from parity.engine.survival.rows import cohort_of
from parity.engine.undefined import Numbers, only_if
from parity.model.sample import Floats, Integers

BINS, RISK_GROUPS, WINDOWS = 10, 4, 21
TIME_STEPS = 120
"""So that halves, thirds, quarters, fifths and sixths of the horizon all lie on the grid."""


def _equal_groups(ranks: Integers, count: int) -> list[Integers]:
    """From the lowest risk up. Tied rows stay together."""
    sizes = np.bincount(ranks)
    group = ((np.cumsum(sizes) - sizes) * count // len(ranks))[ranks]
    return [rows for number in range(count) if len(rows := np.flatnonzero(group == number))]


def _calibration_point(rows: Rows, members: Integers, factors: Numbers = 1) -> list[float]:
    """The mean risk, the observed risk, and Wilson's interval on its effective size."""
    part = cohort_of(rows).follow_up.among(members, factors)
    mean = float((part.weights * rows.scores[members]).sum() / part.total)
    if part.ends_in_censoring:
        return [mean, nan, nan, nan]
    risk, level = part.observed_risk.value, rows.settings.level
    moves, known = (
        part.weights * part.observed_risk.influence,
        part.weights * part.censoring_weights,
    )
    quantile = normal_quantile(level)
    if rows.sample.clusters is not None:
        distinct, clusters = np.unique(rows.clusters[members], return_inverse=True)
        if len(distinct) < 2:
            return [mean, risk, nan, nan]
        moves, known = (np.bincount(clusters, each).astype(float) for each in (moves, known))
        quantile = t_quantile(level, len(distinct) - 1)
    variance = np.square(moves).sum()
    size = risk * (1 - risk) / variance if variance > LEAST_ERROR**2 else kish_size(known)
    return [mean, risk, *wilson(risk * size, size, quantile)]


def _where_known(points: list[list[float]]) -> Floats:
    known = [point for point in points if not np.isnan(point[1])]
    only_if(bool(known), NOT_FOLLOWED)
    return np.array(known)


@of_tallies
def timed_roc_curve(tallies: Tallies) -> Floats:
    cohort = cohort_of(tallies.rows)
    return at_horizon.roc_curve(cohort.follow_up, cohort.ranks)


@of_tallies
def timed_other_rate(tallies: Tallies) -> float:
    """The highest sensitivity at a given specificity, or the reverse; else interpolated."""
    points, wanted = timed_roc_curve(tallies), tallies.point.number
    given, other = points.T if tallies.point.kind == "specificity" else points[::-1, ::-1].T
    assert wanted is not None
    if (hit := np.abs(given - wanted) <= SLACK_OF_WEIGHTS).any():
        return float(other[hit].max())
    after = int(np.argmax(given > wanted))
    return float(np.interp(wanted, given[after - 1 : after + 1], other[after - 1 : after + 1]))


@of_tallies
def timed_calibration_curve(tallies: Tallies) -> Floats:
    rows = tallies.rows
    return _where_known(
        [_calibration_point(rows, each) for each in _equal_groups(cohort_of(rows).ranks, BINS)]
    )


@of_tallies
def timed_calibration_smooth(tallies: Tallies) -> Floats:
    """Beran's (1981) estimate, in the moving window that a binary outcome's curve has."""
    rows = tallies.rows
    ranks, count = cohort_of(rows).ranks, len(rows.truth)
    sizes, order = np.bincount(ranks), np.argsort(ranks)
    places = (2 * np.cumsum(sizes) - sizes)[ranks[order]]  # twice the middle rank of each score
    reach, points = round(2 * count * max(0.1, 0.7 * count**-0.2)), []
    for centre in np.unique(places[(count - 1) * np.arange(WINDOWS) // (WINDOWS - 1)]):
        inside = slice(*places.searchsorted([centre - reach + 1, centre + reach]))
        distance = np.abs(places[inside] - centre) / reach
        kernel = 1 - distance * distance * distance
        points.append(_calibration_point(rows, order[inside], kernel * kernel * kernel))
    return _where_known(points)


@of_tallies
def risk_groups(tallies: Tallies) -> Floats:
    """For each quarter: rows, events, least and greatest score, then as in the calibration plot."""
    rows, cases = tallies.rows, cohort_of(tallies.rows).follow_up.cases
    groups = []
    for each in _equal_groups(cohort_of(rows).ranks, RISK_GROUPS):
        counts, scores = (len(each), cases[each].sum()), rows.scores[each]
        groups.append([*counts, scores.min(), scores.max(), *_calibration_point(rows, each)])
    return np.array(groups)


@of_tallies
def incidence_curves(tallies: Tallies) -> Floats:
    """The time, and then for each risk group its observed risk and its number at risk."""
    whole = cohort_of(tallies.rows).follow_up
    grid = np.append(whole.horizon * np.arange(TIME_STEPS) / TIME_STEPS, whole.horizon)
    columns = [grid]
    for members in _equal_groups(cohort_of(tallies.rows).ranks, RISK_GROUPS):
        part = whole.among(members)
        at_risk = len(members) - np.sort(part.times).searchsorted(grid)
        risk = part.incidence[part.step_times.searchsorted(grid, "right")]
        columns += [np.where((at_risk == 0) & part.ends_in_censoring, nan, risk), at_risk]
    return np.column_stack(columns)


@of_tallies
def timed_net_benefit(tallies: Tallies) -> Floats:
    """The threshold, the model's net benefit, and that of treating all."""
    whole, risk = cohort_of(tallies.rows).follow_up, tallies.rows.scores

    def benefit(treated: FollowUp, threshold: float) -> float:
        if not len(treated.times):
            return 0
        if treated.ends_in_censoring:
            return nan
        risk = float(treated.incidence[-1])
        return treated.total / whole.total * (risk - threshold) / (1 - threshold)

    positives, points = whole, []
    for threshold in np.arange(1, 100) / 100:
        if not (stay := risk >= threshold).all():
            positives, risk = positives.among(stay), risk[stay]
        points.append((threshold, benefit(positives, threshold), benefit(whole, threshold)))
    return np.array(points)
