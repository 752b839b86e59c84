"""Other methods for the same interval."""

from collections.abc import Iterator
from math import exp, isnan, pi, sqrt

from scipy.special import betaincinv, expit, logit, ndtri

from parity.claims.causes.what_if import Original, Variants
from parity.claims.judge.checks import ROWS
from parity.claims.judge.quantity import Quantity
from parity.model.check import Check
from parity.model.message import Message, message
from parity.model.place import Key

Methods = Iterator[tuple[tuple[float, float], Message]]

SEED_ERRORS = 3.5
USUAL_LEVEL = 0.95


def interval_method(quantity: Quantity, base: Original) -> Variants:
    row, key, level = quantity.row, quantity.keys[0], base.settings.level
    if not (row.bound and row.estimate) or key.versus or key.at or len(quantity.keys) > 1:
        return
    for other in _bounds(row.estimate, row.bound, key, base):
        if other.key != key and other.python is not None:
            detail = (
                message("By the bootstrap.")
                if ROWS[other.statistic].resampled
                else message("Without the bootstrap.")
            )
            yield quantity.formula(other.python), detail
    methods: Methods = iter(())
    if base.settings.designed:  # these methods take the rows as independent and equal
        pass
    elif counts := ROWS[row.estimate].counts:
        hits, total = (int(base.right.of(name, key.class_)) for name in counts)
        methods = _of_a_proportion(hits, total, level) if total else methods
    elif row.estimate == "auc":
        methods = _of_an_auc(base, key.class_, level)
    for ends, detail in methods:
        yield quantity.formula(ends[row.bound == "upper"]), detail
    if level != USUAL_LEVEL:
        usual = base.value(quantity, "95%", lambda: base.right.under(level=USUAL_LEVEL))
        yield usual, message("At the level 95%.")


def _bounds(estimate: str, end: str | None, key: Key, base: Original) -> list[Check]:
    """The audit's checks of that end of any interval around the estimate."""
    ids = (id for id, row in ROWS.items() if row.estimate == estimate and row.bound == end)
    return [check for id in ids if (check := base.checks.get(key._replace(statistic=id)))]


def other_seed(quantity: Quantity, base: Original) -> Variants:
    """A quantile of B replicates has the standard error √(p (1 − p) / B) over their density."""
    row, key = quantity.row, quantity.keys[0]
    if not (row.resampled and row.estimate):
        return
    ends = {
        end: check.python
        for end in ("lower", "upper")
        for check in _bounds(row.estimate, end, key, base)
        if ROWS[check.statistic].resampled and check.python is not None
    }
    if len(ends) == 2:
        tail = (1 - base.settings.level) / 2
        z = -float(ndtri(tail))
        density = exp(-z * z / 2) / sqrt(2 * pi)
        spread = (ends["upper"] - ends["lower"]) / (2 * z)
        # Of the difference between two draws.
        leeway = SEED_ERRORS * sqrt(2 * tail * (1 - tail) / base.resamples) * spread / density
        detail = message("Give or take what the draw of resamples changes.")
        yield quantity.formula(ends[row.bound or ""]), detail, leeway


def _around(centre: float, half: float, detail: Message) -> Methods:
    yield (centre - half, centre + half), detail
    yield (max(centre - half, 0), min(centre + half, 1)), detail


def _of_a_proportion(hits: int, total: int, level: float) -> Methods:
    z, share, tail = float(ndtri((1 + level) / 2)), hits / total, (1 - level) / 2
    yield (
        (_score_bound(hits, total, -z), _score_bound(hits, total, z)),
        message("By Wilson's method."),
    )
    lower, upper = betaincinv([hits, hits + 1], [total - hits + 1, total - hits], [tail, 1 - tail])
    exact = float(lower) if hits else 0, float(upper) if hits < total else 1
    yield exact, message("By the exact Clopper–Pearson method.")
    yield from _around(
        share, z * sqrt(share * (1 - share) / total), message("By the normal approximation (Wald).")
    )
    # Newcombe (1998), method 4: Wilson's bounds for half a case fewer and half a case more.
    shift = min(0.5, abs(hits - total / 2))
    corrected = (
        _score_bound(hits - shift, total, -z) if hits else 0,
        _score_bound(hits + shift, total, z) if hits < total else 1,
    )
    yield corrected, message("By Wilson's method with continuity correction.")
    padded = total + z * z
    centre = (hits + z * z / 2) / padded
    yield from _around(
        centre, z * sqrt(centre * (1 - centre) / padded), message("By Agresti and Coull's method.")
    )
    lower, upper = betaincinv(hits + 0.5, total - hits + 0.5, [tail, 1 - tail])
    yield (float(lower), float(upper)), message("By Jeffreys's method.")


def _score_bound(hits: float, total: int, z: float) -> float:
    return (hits + z * z / 2 + z * sqrt(hits * (total - hits) / total + z * z / 4)) / (
        total + z * z
    )


def _of_an_auc(base: Original, label: str | None, level: float) -> Methods:
    z, auc = float(ndtri((1 + level) / 2)), base.right.of("auc", label)
    if isnan(auc):
        return
    error = sqrt(base.right.of("auc_variance", label))
    yield from _around(auc, z * error, message("By DeLong's method."))
    if 0 < auc < 1:
        centre, half = float(logit(auc)), z * error / (auc * (1 - auc))
        ends = float(expit(centre - half)), float(expit(centre + half))
        yield ends, message("By DeLong's method on the logit scale.")
    cases, controls = (
        base.right.of(name, base.classes[0] if label is None else label)
        for name in ("positives", "negatives")
    )
    # Hanley and McNeil (1982), equation 1.
    spread = (
        auc * (1 - auc)
        + (cases - 1) * (auc / (2 - auc) - auc * auc)
        + (controls - 1) * (2 * auc * auc / (1 + auc) - auc * auc)
    )
    half = z * sqrt(max(spread, 0) / (cases * controls))
    yield from _around(auc, half, message("By Hanley and McNeil's method."))
