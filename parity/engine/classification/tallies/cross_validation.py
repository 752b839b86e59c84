"""Folds for a threshold that is chosen on the audited rows themselves."""

import numpy as np

from parity.engine.inference.r_stream import RStream
from parity.model.sample import Codes, Floats, Integers

FOLDS = 10


def folds(
    truth: Codes, scores: Floats, weights: Floats | None, clusters: Codes | None, seed: int
) -> Integers:
    """Each row's fold. Clusters stay whole, and each class is dealt evenly over the folds.

    Rows are sorted before the draw, so that their order in the file changes nothing. A cluster
    takes the place, and the class, of its first row in that order.
    """
    order = np.lexsort((truth if weights is None else weights, scores, truth))
    unit_of_row, first = np.argsort(order), order
    if clusters is not None:
        _, firsts, cluster = np.unique(clusters[order], return_index=True, return_inverse=True)
        unit_of_row = np.argsort(np.argsort(firsts))[cluster][unit_of_row]
        first = order[np.sort(firsts)]
    dealt = np.lexsort((RStream(seed).uniforms(len(first)), truth[first]))
    return np.asarray(np.argsort(dealt)[unit_of_row] % FOLDS)
