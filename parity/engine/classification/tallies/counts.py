"""The confusion matrix, with truth in its rows, and each class held against the rest."""

from typing import NamedTuple, Self

import numpy as np

from parity.engine.undefined import Numbers
from parity.model.sample import Codes, Floats


class Counts(NamedTuple):
    true_positives: Numbers
    false_negatives: Numbers
    false_positives: Numbers
    true_negatives: Numbers

    @classmethod
    def of_classes(cls, table: Floats) -> Self:
        """The last axis is the class. Nothing is left over from a subtraction, so 0 is exact."""
        others = 1 - np.eye(table.shape[-1])
        errors, elsewhere = table * others, (table.sum(-1, keepdims=True) - table) * others
        return cls(table.diagonal(0, -2, -1), errors.sum(-1), errors.sum(-2), elsewhere.sum(-2))

    @property
    def positives(self) -> Numbers:
        return self.true_positives + self.false_negatives

    @property
    def negatives(self) -> Numbers:
        return self.true_negatives + self.false_positives

    @property
    def predicted_positives(self) -> Numbers:
        return self.true_positives + self.false_positives

    @property
    def predicted_negatives(self) -> Numbers:
        return self.true_negatives + self.false_negatives

    @property
    def total(self) -> Numbers:
        return self.positives + self.negatives


def count_two_classes(truth: Codes, predicted: Codes) -> Floats:
    """Far quicker than binning."""
    second, called, both = map(np.count_nonzero, (truth, predicted, truth & predicted))
    cells = [[len(truth) - second - called + both, called - both], [second - both, both]]
    return np.array(cells, dtype=float)
