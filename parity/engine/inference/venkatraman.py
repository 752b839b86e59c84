"""Venkatraman and Begg (1996): a permutation test of whether two paired ROC curves differ."""

import numpy as np

from parity.engine.classification.tallies.ranking import Ranking
from parity.engine.inference.r_stream import RStream
from parity.engine.study import Answer, Study, modifier
from parity.model.sample import Flags, Floats, Integers
from parity.model.task import Work


@modifier
def venkatraman(study: Study, work: Work) -> Answer:
    first, second = (side.ranking for side in study.pair(work))
    first.curve.exists()
    is_case, sign = first.row_is_case, max(first.sign, second.sign)
    one, other = _untied_ranks(first, sign), _untied_ranks(second, sign)
    observed, permutations = _distance(one, other, is_case), study.settings.venkatraman
    stream, as_large = RStream(study.settings.seed), 0
    with study.progress.step("Venkatraman's test", permutations) as advance:
        for _ in range(permutations):
            # Exchanging ranks makes ties; the rows that keep their own are jittered to break them.
            jitter_one, jitter_other, coin = stream.uniforms(3 * len(is_case)).reshape(3, -1)
            exchanged = coin > 0.5
            mixed_one = np.where(exchanged, other, one + jitter_one - 0.5)
            mixed_other = np.where(exchanged, one, other + jitter_other - 0.5)
            as_large += _distance(mixed_one, mixed_other, is_case) >= observed
            advance(1)
    return {"statistic": observed, "p_value": as_large / permutations}


def _untied_ranks(ranking: Ranking, sign: int) -> Integers:
    """From 1, in the user's scale if both models share it, with tied scores in row order."""
    ranks = np.empty_like(ranking.order)
    ranks[np.argsort(sign * ranking.row_ranks, kind="stable")] = np.arange(len(ranks)) + 1
    return ranks


def _distance(one: Integers | Floats, other: Integers | Floats, is_case: Flags) -> int:
    """Each positive more below a cut-off is one more miss and one more false alarm."""
    below = [np.cumsum(is_case[np.argsort(ranks, kind="stable")]) for ranks in (one, other)]
    return 2 * int(np.abs(below[0] - below[1]).sum())
