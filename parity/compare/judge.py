"""Holding one Python value against one R value."""

from math import isinf, isnan

import numpy as np

from parity.model.check import Status
from parity.model.results import Tolerance
from parity.model.sample import Floats


def judge(python: float, r: float, tolerance: Tolerance) -> tuple[Status, float | None]:
    """The status, and the difference if there is one. NaN is undefined."""
    if isnan(python) or isnan(r):
        return ("both_undefined" if isnan(python) and isnan(r) else "mismatch"), None
    if python == r:
        return "match", 0.0
    difference = abs(python - r)
    allowed = max(tolerance.absolute, tolerance.relative * max(abs(python), abs(r)))
    return ("mismatch" if isinf(difference) or difference > allowed else "match"), difference


def worst_point(python: Floats, r: Floats, tolerance: Tolerance) -> tuple[float, float]:
    """Of two curves of one shape, the values that fail by most, or else differ by most."""
    unequal = python != r
    unequal &= ~(np.isnan(python) & np.isnan(r))
    if not unequal.any():
        return float(python[-1, -1]), float(r[-1, -1])
    python, r = python[unequal], r[unequal]
    with np.errstate(over="ignore", invalid="ignore"):
        difference = np.nan_to_num(np.abs(python - r), nan=np.inf, posinf=np.inf)
        scaled = tolerance.relative * np.maximum(np.abs(python), np.abs(r))
    failing = np.isinf(difference) | (difference > np.maximum(tolerance.absolute, scaled))
    worst = np.argmax(np.where(failing, difference, -1) if failing.any() else difference)
    return float(python[worst]), float(r[worst])
