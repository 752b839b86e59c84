"""How the measures of a curve move with a positive or a negative at each distinct score."""

from functools import partial

import numpy as np

from parity.engine.classification import by_class, points, probabilities, roc
from parity.engine.classification.areas import first_reaching, sensitivity_at
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.counts import Counts
from parity.engine.registry import INFLUENCES, Influence, influence_on
from parity.engine.undefined import Numbers, only_if
from parity.model.estimate import Limits
from parity.model.message import message
from parity.model.sample import Floats

SLACK = 1e-9
FEWEST_BEYOND = 4
TOO_FEW_BEYOND = message(
    "Fewer than 4 rows lie beyond the threshold that gives this rate, too few to say where it is."
)


def _by_score(tallies: Tallies, possible: Floats, limits: Limits = (0, 1)) -> Influence:
    """`possible` has the derivatives for a case and for a control, at each distinct score."""
    curve = tallies.curve

    def strata() -> Numbers:
        return (~tallies.ranking.row_is_case).astype(np.intp)

    def of_rows() -> Floats:
        return possible[strata(), tallies.ranking.row_ranks]

    return Influence(of_rows, limits, possible, strata, np.stack([curve.cases, curve.controls]))


def _scaled(influence: Influence, factor: float, limits: Limits) -> Influence:
    assert influence.possible is not None
    return influence._replace(
        of_rows=lambda: influence.of_rows() * factor,
        possible=influence.possible * factor,
        limits=limits,
    )


@influence_on("auc")
def of_auc(tallies: Tallies) -> Influence:
    """DeLong and others (1988): how far each row's share of its pairs lies from the AUC."""
    curve = tallies.curve
    wins = (curve.outscored / (2 * curve.negatives) - curve.auc) / curve.positives
    losses = (curve.outscoring / (2 * curve.positives) - curve.auc) / curve.negatives
    return _by_score(tallies, np.stack([wins, losses]))


@influence_on("gini")
def _of_gini(tallies: Tallies) -> Influence:
    return _scaled(of_auc(tallies), 2, (-1, 1))


def _by_call(
    tallies: Tallies, point: int, cells: Floats, further: Floats | None = None
) -> Influence:
    """`cells` has the derivatives for a case and for a control, below the point and from it up.
    `further` are kinds of row that could occur beside those."""
    curve, n = tallies.curve, tallies.curve.counts(point)
    sides = [point > 0, point < len(curve.scores)]
    counts = np.array(
        [[n.false_negatives, n.true_positives], [n.true_negatives, n.false_positives]]
    )[:, sides]
    more = np.empty((2, 0)) if further is None else further

    def strata() -> Numbers:
        return (~tallies.ranking.row_is_case).astype(np.intp)

    return Influence(
        lambda: cells[strata(), (tallies.ranking.row_ranks >= point).astype(np.intp)],
        possible=np.hstack([cells[:, sides], more]),
        strata=strata,
        counts=np.hstack([counts, np.zeros_like(more)]),
    )


def _at_point(
    tallies: Tallies, point: int, by_rates: tuple[float, float], further: Floats | None = None
) -> Influence:
    """Of a function of the sensitivity and specificity there, whose derivatives are given."""
    curve, called = tallies.curve, np.array([0, 1])
    specificity, sensitivity = curve.points[point]
    of_cases = by_rates[0] * (called - sensitivity) / curve.positives
    of_controls = by_rates[1] * (1 - called - specificity) / curve.negatives
    return _by_call(tallies, point, np.stack([of_cases, of_controls]), further)


@influence_on("ks")
def _of_ks(tallies: Tallies) -> Influence:
    """That of Youden's index at the widest gap. Looking for that gap flatters it by about the cube
    root of the rarer class's rows, so the lower bound allows for as many more rows."""
    curve = tallies.curve
    gaps = curve.points[:, 0] + curve.points[:, 1] - 1
    widths = np.abs(gaps)
    point = int(np.argmax(widths >= widths.max() - SLACK))
    sign = 1 if gaps[point] >= -SLACK else -1
    cases, rows = np.count_nonzero(tallies.rows.truth == tallies.event), len(tallies.rows.truth)
    rarer = min(cases, rows - cases) if rows else 1
    further = np.outer(1 / np.array([curve.positives, curve.negatives]), [-np.cbrt(rarer), 1])
    return _at_point(tallies, point, (sign, sign), further)


@influence_on("other_rate")
def _of_other_rate(tallies: Tallies) -> Influence:
    """Linnet (1987): the threshold is estimated too, and counts by the curve's slope there. That is
    read over two standard errors of the given rate to each side."""
    curve, by, given = tallies.curve, tallies.point.kind, tallies.point.number
    assert given is not None
    found, cleared = points.facing(curve, by)
    rows = np.count_nonzero((tallies.rows.truth == tallies.event) == (by == "sensitivity"))
    only_if(rows * min(given, 1 - given) > FEWEST_BEYOND - SLACK, TOO_FEW_BEYOND)
    reach = 2 * np.sqrt((given * (1 - given) + 1 / rows) / rows)
    window = np.clip([given - reach, given + reach], 0, 1)
    slope = float(-np.diff(sensitivity_at(found, cleared, window, SLACK))[0] / np.diff(window)[0])
    point = first_reaching(cleared, np.array([given]), SLACK).item()
    if by == "sensitivity":
        return _at_point(tallies, len(cleared) - 1 - point, (slope, 1))
    return _at_point(tallies, point, (1, slope))


def _at_cut(name: str, tallies: Tallies) -> Influence:
    """Of a rate or predictive value at a given threshold."""
    curve, stated, threshold = tallies.curve, tallies.stated_prevalence, tallies.point.number
    assert threshold is not None
    point = curve.point_at(threshold)
    steps = np.eye(4) * 1e-30j  # the derivative by an imaginary step, as for the table
    counts = Counts(*(n + step for n, step in zip(curve.counts(point), steps, strict=True)))
    found, missed, alarm, cleared = by_class.rate(name, counts, stated).imag / 1e-30
    cells = np.array([[missed, found], [cleared, alarm]])
    return _by_call(tallies, point, cells, further=cells)._replace(counted=True)


INFLUENCES.update({f"point_{name}": partial(_at_cut, name) for name in points.RATES})


@influence_on("partial_auc")
def _of_partial_auc(tallies: Tallies) -> Influence:
    """Dodd and Pepe (2003). Tied rows are spread evenly over their stretch of the curve."""
    curve, limits = tallies.curve, tallies.settings.partial_auc
    assert limits
    (low, high), start, end = limits, curve.points[:-1, 0], curve.points[1:, 0]
    left, right, width = start.clip(low, high), end.clip(low, high), end - start
    at_a_point = (start > low + SLACK) & (start <= high + SLACK)
    inside = np.where(width > SLACK, (right - left) / width, at_a_point)
    beyond = np.where(width > SLACK, (end - right).clip(0, width) / width, 0)
    covered = inside * (left + right) / 2 + beyond * right + (1 - inside - beyond) * left - low
    moved = curve.cases * inside / curve.positives
    above = np.cumsum(moved[::-1])[::-1] - moved / 2
    of_cases = (covered - roc.partial_auc(tallies)) / curve.positives
    of_controls = (above - moved @ (start + end) / 2) / curve.negatives
    return _by_score(tallies, np.stack([of_cases, of_controls]), (0, high - low))


@influence_on("partial_auc_corrected")
def _of_corrected(tallies: Tallies) -> Influence:
    assert tallies.settings.partial_auc
    low, high = tallies.settings.partial_auc
    return _scaled(_of_partial_auc(tallies), 1 / ((high - low) * (low + high)), (-np.inf, 1))


def _of_precision_area(trapezoid: bool, tallies: Tallies) -> Influence:
    """A row counts in the precision at its own threshold and at every lower one."""
    curve = tallies.curve
    precisions, cases = curve.precisions[::-1], curve.cases  # both from the lowest score up
    each = cases + np.r_[0, cases[:-1]] if trapezoid else 2 * cases
    each = each / np.cumsum((cases + curve.controls)[::-1])[::-1] / 2
    area = (probabilities.pr_auc_trapezoid if trapezoid else probabilities.average_precision)(curve)
    possible = np.empty((2, len(cases)))
    np.cumsum(each * (1 - precisions), out=possible[0])
    possible[0] += ((precisions + np.r_[precisions[1:], 1]) / 2 if trapezoid else precisions) - area
    np.cumsum(each * -precisions, out=possible[1])
    possible /= curve.positives
    return _by_score(tallies, possible)


INFLUENCES["average_precision"] = partial(_of_precision_area, False)
INFLUENCES["pr_auc_trapezoid"] = partial(_of_precision_area, True)


@influence_on("hand_till_auc")
def _of_hand_till(tallies: Tallies) -> Influence:
    """With the classes weighted alike, a class's AUC against the rest is its mean over pairs."""
    rows, size = tallies.rows, len(tallies.rows.sample.classes)
    sizes = rows.sums(rows.truth, size)
    present, balanced = np.flatnonzero(sizes), rows.reweighted(1 / sizes[rows.truth])
    won = np.zeros(len(rows.truth))
    for event in present:
        ranking = rows.ranking(int(event))
        curve = ranking.weighted(balanced.sums, 0)
        both = curve.outscored[ranking.row_ranks], curve.outscoring[ranking.row_ranks]
        won += np.where(ranking.row_is_case, *both) / 2
    won /= len(present) * (len(present) - 1)
    means = rows.reweighted(won).sums(rows.truth, size) / sizes
    # At worst a row loses every pair on its own class's probability.
    worst = np.nan_to_num(np.outer(1 / sizes, [-1 / len(present), 0]), posinf=0, neginf=0)
    each = (won - means[rows.truth]) / sizes[rows.truth]
    return Influence(lambda: each, possible=worst + np.array([0, each.max()]))
