"""The population stability index of a group's scores against the baseline's."""

from math import sqrt

import numpy as np
from scipy.special import chndtr

from parity.engine.inference.binomial import bisect, normal_quantile
from parity.engine.inference.intervals import ends
from parity.engine.study import Answer, Study, modifier
from parity.model.task import Work

NEARLY_NORMAL = 1000


@modifier
def psi(study: Study, work: Work) -> Answer:
    sides = [
        (side.rows, side.rows.column(side.event) * side.rows.sign) for side in study.pair(work)
    ]
    baseline = study.pair(work)[1].ranking.scores
    edges = np.unique(baseline[-(-len(baseline) * np.arange(1, 10) // 10) - 1])
    # Within a tenth, a grade would hide every move between it and its neighbour.
    values, counts = np.unique(baseline, return_counts=True)
    grades = values[(counts > 1) & ((10 * counts >= len(baseline)) | (len(values) <= 10))]
    edges = np.union1d(edges, grades)
    sums = np.array(
        [
            rows.sums(2 * edges.searchsorted(scores) + np.isin(scores, grades), 2 * len(edges) + 2)
            for rows, scores in sides
        ]
    )
    sums, sizes = sums[:, sums.any(axis=0)], np.array([[len(scores)] for _, scores in sides])
    one, other = np.where(sums > 0, sums / sums.sum(axis=1, keepdims=True), 0.5 / sizes)
    index = float(((one - other) * np.log(one / other)).sum())
    # Yurdakul (2018): times this, it is a chi-square on one less than the bins.
    scale = float(sizes.prod() / sizes.sum())
    lower, upper = _noncentralities(index * scale, max(len(one) - 1, 1), study.settings.level)
    answer: Answer = {"value": index}
    return answer | ends(min(lower / scale, index), max(upper / scale, index))


def _noncentralities(observed: float, freedom: int, level: float) -> tuple[float, float]:
    if observed > NEARLY_NORMAL:
        centre, z = sqrt(observed - freedom + 1), normal_quantile(level)
        return (centre - z) ** 2, (centre + z) ** 2

    def where(below: float) -> float:
        return bisect(lambda shift: chndtr(observed, freedom, shift) - below, 0, 2 * NEARLY_NORMAL)

    return where((1 + level) / 2), where((1 - level) / 2)
