"""How much the rows are worth under the design, and the tests of a rating grade."""

import numpy as np
from scipy.special import betainc, betaincc

from parity.engine.classification.probabilities import mean_probability
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.rows import Rows
from parity.engine.inference.binomial import normal_quantile
from parity.engine.inference.estimates import LEAST_ERROR, cluster_sums, kish_size, quantile
from parity.engine.inference.shares import Share, share_of
from parity.engine.registry import of_rows, of_tallies
from parity.engine.study import Answer, Study, modifier
from parity.engine.undefined import Numbers
from parity.model.sample import Floats
from parity.model.task import Work


@of_rows
def clusters(rows: Rows) -> Numbers:
    return np.count_nonzero(np.bincount(rows.clusters))


@of_rows
def effective_size(rows: Rows) -> float:
    return kish_size(cluster_sums(rows, np.ones(len(rows.truth))))


@of_tallies
def clustered_size(tallies: Tallies) -> float:
    share = share_of("accuracy", tallies)
    return share.size or share.least_size


def _correlation(study: Study, work: Work) -> float:
    """Of two rows of one cluster, from all grades: a grade with few events cannot show it."""
    rows, grades = study.rows(work._replace(group=None, within=None)), study.sample.grades
    assert grades
    codes, size, is_event = rows.own(grades.codes), len(grades.labels), rows.truth == 0
    rates = (rows.reweighted(1.0 * is_event).sums(codes, size) / rows.sums(codes, size))[codes]
    weights = 1 if rows.weights is None else rows.weights

    def between_rows(values: Floats) -> float:
        own = np.square(values * weights).sum()
        return float(np.square(cluster_sums(rows, values)).sum() - own) / max(own, LEAST_ERROR)

    observed, most = between_rows(is_event - rates), between_rows(np.sqrt(rates * (1 - rates)))
    return min(max(observed / most, 0), 1) if most > 1e-9 else 1


def _size_of_grade(study: Study, work: Work, share: Share) -> float:
    """Rao and Scott (1992): the rows over a design effect. That is the larger of the grade's own
    and the one that all grades' correlation implies, and is raised for its degrees of freedom."""
    rows = study.rows(work)
    assert share.estimate
    weights = np.ones(len(rows.truth)) if rows.weights is None else rows.weights
    if share.size is None:
        alone = kish_size(weights)
    else:
        spread = np.square(weights * ((rows.truth == 0) - share.value) / share.total).sum()
        alone = share.value * (1 - share.value) / spread
    if study.sample.clusters is None:
        return min(alone, share.size or alone)
    if share.estimate.degrees_of_freedom < 1:
        return share.least_size
    correlation = study.once(("correlation", work.model), lambda: _correlation(study, work))
    implied = alone / (1 + correlation * (kish_size(weights) / share.least_size - 1))
    size = min(implied, share.size or implied)
    return size * (normal_quantile(0.98) / quantile(share.estimate, 0.98)) ** 2


@modifier
def grade_test(study: Study, work: Work) -> Answer:
    """Exact binomial tests of a grade's events against its mean probability."""
    tallies = study.tallies(work)
    share, predicted = share_of("event_rate", tallies), mean_probability(tallies)
    scale = _size_of_grade(study, work, share) / share.total if share.estimate else 1
    events, others = share.hits * scale, (share.total - share.hits) * scale
    return {
        "more": betainc(events, others + 1, predicted) if events else 1,
        "fewer": betaincc(events + 1, others, predicted) if others else 1,
    }
