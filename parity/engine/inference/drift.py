"""The population stability index: of a group against the baseline, and since an earlier audit."""

from math import sqrt

import numpy as np
from scipy.special import chndtr

from parity.engine.classification.tallies import Tallies
from parity.engine.inference.binomial import bisect, normal_quantile
from parity.engine.inference.intervals import ends
from parity.engine.registry import of_tallies
from parity.engine.study import Answer, Study, modifier
from parity.engine.undefined import Numbers
from parity.model.sample import Flags, Floats
from parity.model.task import Work

NEARLY_NORMAL = 1000


def _bins(tallies: Tallies) -> tuple[Floats, Flags]:
    """The edges of the tenths of the rows, and whether each edge is a bin of its own."""
    curve = tallies.curve if tallies.rows.weights is None else tallies.ranking.curve
    counts, size = curve.cases + curve.controls, len(tallies.rows.truth)
    tenths = np.cumsum(counts).searchsorted(-(-size * np.arange(1, 10) // 10))
    # Within a tenth, a grade would hide every move between it and its neighbour.
    apart = (counts > 1) & ((counts >= size / 10) | (len(counts) <= 10))
    edges = np.union1d(tenths, np.flatnonzero(apart))
    return curve.scores[edges], apart[edges]


def _amounts(tallies: Tallies, edges: Floats, apart: Flags) -> Floats:
    """The weight up to each edge and then at it, and last that beyond all edges."""
    curve = tallies.curve
    after = curve.scores.searchsorted(edges, "right")
    cuts = np.column_stack([np.where(apart, curve.scores.searchsorted(edges), after), after])
    return np.array([part.sum() for part in np.split(curve.cases + curve.controls, cuts.ravel())])


@of_tallies
def score_distribution(tallies: Tallies) -> Floats:
    """A line for each edge. The last line repeats the last edge, and has what lies beyond it."""
    edges, apart = _bins(tallies)
    # Halfway to the next score, so that results do not give a row's own away.
    scores = tallies.curve.scores
    following = scores[np.minimum(scores.searchsorted(edges, "right"), len(scores) - 1)]
    halfway = edges / 2 + following / 2
    edges = np.where(apart | (halfway <= edges) | (halfway >= following), edges, halfway)
    amounts = np.append(_amounts(tallies, edges, apart), 0).reshape(-1, 2)
    return np.column_stack([np.append(edges, edges[-1]), np.append(apart, 0), amounts])


@modifier
def psi(study: Study, work: Work) -> Answer:
    sides = study.pair(work)
    bins = _bins(sides[1])
    amounts = [_amounts(side, *bins) for side in sides]
    return _index(amounts, [len(side.rows.truth) for side in sides], study.settings.level)


@modifier
def psi_scores(study: Study, work: Work) -> Answer:
    now = study.tallies(work)
    then = now.rows.model.earlier_scores
    assert then
    amounts = _amounts(now, np.array(then.edges), np.array(then.apart))
    return _index([amounts, then.amounts], [len(now.rows.truth), then.size], study.settings.level)


@modifier
def psi_grades(study: Study, work: Work) -> Answer:
    then, grades = study.sample.models[work.model].earlier_grades, study.sample.grades
    assert then and grades
    amounts = np.bincount(grades.codes, minlength=len(then.amounts))
    return _index([amounts, then.amounts], [len(grades.codes), then.size], study.settings.level)


def _index(amounts: Numbers, rows: list[int], level: float) -> Answer:
    """`amounts` has a line for each side, and a column for each bin."""
    sums, sizes = np.array(amounts, float), np.array(rows, float)[:, None]
    sums = sums[:, sums.any(axis=0)]
    one, other = np.where(sums > 0, sums / sums.sum(axis=1, keepdims=True), 0.5 / sizes)
    index = float(((one - other) * np.log(one / other)).sum())
    # Yurdakul (2018): times this, it is a chi-square on one less than the bins.
    scale = float(sizes.prod() / sizes.sum())
    lower, upper = _noncentralities(index * scale, max(len(one) - 1, 1), level)
    answer: Answer = {"value": index}
    return answer | ends(min(lower / scale, index), max(upper / scale, index))


def _noncentralities(observed: float, degrees: int, level: float) -> tuple[float, float]:
    if observed > NEARLY_NORMAL:
        centre, z = sqrt(observed - degrees + 1), normal_quantile(level)
        return (centre - z) ** 2, (centre + z) ** 2

    def where(below: float) -> float:
        return bisect(lambda shift: chndtr(observed, degrees, shift) - below, 0, 2 * NEARLY_NORMAL)

    return where((1 + level) / 2), where((1 - level) / 2)
