"""How much the rows are worth under the design, and the tests of a rating grade."""

import numpy as np
from scipy.special import betainc, betaincc

from parity.engine.classification.probabilities import mean_probability
from parity.engine.classification.registry import of_rows, of_tallies
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.rows import Rows
from parity.engine.inference.linearisation import cluster_sums, kish_size
from parity.engine.inference.shares import share_of
from parity.engine.undefined import Numbers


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


def _events_and_others(tallies: Tallies) -> tuple[float, float]:
    share = share_of("event_rate", tallies)
    one_cluster = share.influence is not None and share.influence.clusters < 2
    size = (not one_cluster and share.size) or share.least_size
    return share.hits * (size / share.total), (share.total - share.hits) * (size / share.total)


@of_tallies
def excess_p_value(tallies: Tallies) -> Numbers:
    events, others = _events_and_others(tallies)
    return betainc(events, others + 1, mean_probability(tallies)) if events else 1


@of_tallies
def shortfall_p_value(tallies: Tallies) -> Numbers:
    events, others = _events_and_others(tallies)
    return betaincc(events + 1, others, mean_probability(tallies)) if others else 1
