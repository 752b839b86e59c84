"""Both sides' readings, joined to the list of expected checks."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import isnan, nan

import numpy as np

from parity.catalogue.plan import Expected
from parity.compare.judge import judge, worst_point
from parity.compare.tolerances import TOLERANCES
from parity.model.check import Check, DrawnCurve, Points, Status, Verdict
from parity.model.message import message
from parity.model.readings import Reading, Readings
from parity.model.results import Tally, Tolerance
from parity.model.sample import Floats

MOST_POINTS_DRAWN = 400
NOT_FROM_PYTHON = message("Python did not give this value.")
NOT_FROM_R = message("R did not give this value.")
OTHER_SIZE = message("The curves differ in size; the values are their numbers of points.")


def compare(
    expected: Iterable[Expected],
    python: Readings,
    r: Readings,
    tolerances: Mapping[str, Tolerance] = TOLERANCES,
) -> tuple[Check, ...]:
    return tuple(_check(each, python, r, tolerances[each.row.kind]) for each in expected)


def _check(expected: Expected, ours: Readings, theirs: Readings, tolerance: Tolerance) -> Check:
    key, family, _ = expected
    python, r, reason = ours.values.get(key), theirs.values.get(key), ours.reasons.get(key)
    evidence, r_function, raw = theirs.origins.get(key, (None, None, nan))
    curve = _curve(python, r, expected)
    status: Status
    difference = None
    shown = _size_or_value(python), _size_or_value(r)
    if python is None or r is None:
        status = "unchecked"
        reason = NOT_FROM_PYTHON if python is None else reason or NOT_FROM_R
    elif curve is None:
        status, difference = judge(float(python), float(r), tolerance)
    elif isinstance(python, np.ndarray) and isinstance(r, np.ndarray) and python.shape == r.shape:
        worst = worst_point(python, r, tolerance)
        status, difference = judge(*worst, tolerance)
        shown = worst if status == "mismatch" else shown
    else:
        status, reason = "mismatch", OTHER_SIZE
    python, r = shown
    return Check(
        **key.fields,
        python=None if python is None or isnan(python) else python,
        r=None if r is None or isnan(r) else r,
        status=status,
        difference=difference,
        family=family,
        evidence=evidence,
        r_raw=None if isnan(raw) else raw,
        r_function=r_function,
        reason=reason,
        curve=curve,
        method=ours.methods.get(key),
    )


def _size_or_value(reading: Reading | None) -> float | None:
    return float(len(reading)) if isinstance(reading, np.ndarray) else reading


def _curve(python: Reading | None, r: Reading | None, expected: Expected) -> DrawnCurve | None:
    sizes = [len(side) for side in (python, r) if isinstance(side, np.ndarray)]
    if not sizes:
        return None
    if not expected.row.drawn:
        return DrawnCurve(sizes[0])
    whole = expected.family == "counts"
    return DrawnCurve(sizes[0], *(_kept(side, whole) for side in (python, r)))


def _kept(points: Reading | None, whole: bool) -> Points:
    if not isinstance(points, np.ndarray):
        return ()
    if not whole and len(points) > MOST_POINTS_DRAWN:
        points = _thinned(points)
    return tuple(tuple(None if isnan(value) else value for value in row) for row in points.tolist())


def _thinned(points: Floats) -> Floats:
    """Evenly along the curve's length, with both ends of each long stretch, so corners survive."""
    stride = len(points) // (50 * MOST_POINTS_DRAWN) + 1
    coarse = np.vstack([points[:-1:stride], points[-1:]])
    length = np.r_[0, np.cumsum(np.nan_to_num(np.abs(np.diff(coarse, axis=0))).sum(axis=1))]
    after = np.searchsorted(length, np.linspace(0, length[-1], MOST_POINTS_DRAWN // 2 - 1))
    kept = np.unique(np.r_[0, after - 1, after, len(coarse) - 1].clip(0, len(coarse) - 1))
    return np.asarray(coarse[kept])


def tally(checks: Sequence[Check]) -> Tally:
    counts = Counter(check.status for check in checks)
    differences = [check.difference for check in checks if check.difference is not None]
    return Tally(
        len(checks),
        counts["match"],
        counts["both_undefined"],
        counts["mismatch"],
        counts["unchecked"],
        max(differences, default=None),
    )


def verdict(counted: Tally) -> Verdict:
    if counted.mismatch:
        return "fail"
    return "incomplete" if counted.unchecked or not counted.checks else "pass"
