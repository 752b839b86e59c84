"""Other ways to count follow-up times: those of scikit-survival, lifelines and timeROC."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from parity.claims.causes.what_if import Mistake, OwnRows, Variants
from parity.claims.judge.checks import Quantity
from parity.engine.survival.conventions import estimate
from parity.model.message import Message, message
from parity.model.outcome import CENSORED, COMPETING

Rows = dict[str, Any]
"""The arguments of the engine's `estimate`."""
Changes = Iterator[tuple[Rows, Message | None]]
WEIGHTED = ("auc", "brier", "scaled_brier", "uno_c")
DRAWS, ERRORS = 10, 4


def _no_truncation(rows: Rows, measure: str) -> Changes:
    if measure.endswith("_c"):
        yield {"horizon": rows["times"].max()}, None


def _reversed_direction(rows: Rows, _: str) -> Changes:
    yield {"risk": 1 - rows["risk"]}, None


def _competing_as_censored(rows: Rows, _: str) -> Changes:
    if (competing := rows["status"] == COMPETING).any():
        yield {"status": np.where(competing, CENSORED, rows["status"]).astype(np.int32)}, None


def _ignored_censoring(rows: Rows, _: str) -> Changes:
    lost = (rows["status"] == CENSORED) & (rows["times"] <= rows["horizon"])
    followed = np.where(lost, 2 * rows["horizon"], rows["times"])
    yield {"times": followed}, message("With the censored rows as free of the event.")
    kept = {name: rows[name][~lost] for name in ("times", "status", "risk")}
    yield kept, message("With the censored rows left out.")


def _tied_times(_: Rows, __: str) -> Changes:
    late, strict = {"weight_at": "at"}, {"case_at_horizon": False}
    yield late, message("With censorings at an event's own time in its weight.")
    yield strict, message("Without the events at the horizon itself.")
    yield late | strict, message("With scikit-survival's rules for both kinds of tie.")


def _tied_risks(_: Rows, __: str) -> Changes:
    yield {"tied_risks": 0}, message("With tied pairs as discordant.")
    yield {"tied_risks": None}, message("With tied pairs left out.")


def _mistake(*changes: Callable[[Rows, str], Changes]) -> Mistake:
    """All these changes at once. It is named after them."""

    def mistake(quantity: Quantity, base: OwnRows) -> Variants:
        own = _rows(base)
        for chosen in product(*(change(own, quantity.row.measure) for change in changes)):
            rows = own | {name: to for changed, _ in chosen for name, to in changed.items()}
            yield _value(quantity, base, rows), next(filter(None, (d for _, d in chosen)), None)

    mistake.__name__ = "_and".join(change.__name__ for change in changes).lstrip("_")
    return mistake


def _rows(base: OwnRows) -> Rows:
    if base.sample.weights is not None or base.model.horizon is None:
        raise KeyError("Only for follow-up times without weights.")
    times, model = base.sample.target.times, base.model
    return {"times": times, "status": base.truth, "risk": model.score, "horizon": model.horizon}


def _value(quantity: Quantity, base: OwnRows, rows: Rows) -> float:
    if quantity.key.statistic in (*WEIGHTED, "harrell_c"):
        return estimate(quantity.key.statistic, **rows)
    fewer = len(rows["times"]) < len(base.truth)
    if rows.keys() != _rows(base).keys() or (fewer and base.settings.cluster):
        raise KeyError("The engine has other conventions only for those five estimates.")
    model = replace(base.model, score=rows["risk"], horizon=rows["horizon"], present=None)
    sample = base.sample.with_target(times=rows["times"], truth=rows["status"], models=(model,))
    return float(quantity.value(base.right.on(replace(sample, sites=None, folds=None))))


def censoring_weights(quantity: Quantity, base: OwnRows) -> Variants:
    """A training set's censoring is unknown here. Resamples show what another sample's changes."""
    if (measure := quantity.key.statistic) not in WEIGHTED:
        return
    rows, whole, random = _rows(base), base.whole.target, np.random.default_rng(0)
    if whole.times is not None and len(whole.truth) > len(base.truth):
        value = estimate(measure, **rows, censoring=(whole.times, whole.truth))
        yield value, message("With the censoring weights of all rows.")
    draws = (random.integers(len(base.truth), size=len(base.truth)) for _ in range(DRAWS))
    values = [estimate(measure, **rows, censoring=(rows["times"][d], base.truth[d])) for d in draws]
    detail = message("Give or take what another sample's censoring weights change.")
    yield quantity.value(base.right), detail, ERRORS * float(np.std(values))


_CHANGES = _competing_as_censored, _tied_times, _tied_risks
MISTAKES = [_mistake(change) for change in (_no_truncation, _ignored_censoring, *_CHANGES)]
# scikit-survival and lifelines never truncate Harrell's C, so that comes on top of other causes.
MISTAKES += [_mistake(change, _no_truncation) for change in (_reversed_direction, *_CHANGES)]
