"""Undefined is a value, and it carries its reason."""

from typing import Any

import numpy as np

from parity.model.message import Message, message

Numbers = Any
"""One number, or an array with one for each replicate. Among replicates, undefined is NaN."""

NO_ROWS = message("No row is left.")
NO_POSITIVES = message("No row is truly of this class.")
NO_NEGATIVES = message("Every row is truly of this class.")
NEVER_PREDICTED = message("This class is never predicted.")
ALWAYS_PREDICTED = message("This class is predicted for every row.")


class Undefined(Exception):
    def __init__(self, reason: Message) -> None:
        self.reason = reason


class Unsolved(Exception):
    """The value exists, but was not found. It can neither match nor differ."""

    def __init__(self, reason: Message) -> None:
        self.reason = reason


def only_if(holds: Numbers, otherwise: Message) -> Numbers:
    """A factor: 1 where the condition holds, else NaN. One number raises Undefined instead."""
    if isinstance(holds, np.ndarray) and holds.ndim:
        return np.where(holds, 1.0, np.nan)
    if not holds:
        raise Undefined(otherwise)
    return 1.0


def ratio(numerator: Numbers, denominator: Numbers, otherwise: Message) -> Numbers:
    return only_if(denominator.real != 0, otherwise) * numerator / denominator


def both_classes(positives: Numbers, negatives: Numbers) -> Numbers:
    return only_if(positives.real > 0, NO_POSITIVES) * only_if(negatives.real > 0, NO_NEGATIVES)
