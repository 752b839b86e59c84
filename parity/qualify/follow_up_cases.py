"""Random risk models with follow-up times: ties, heavy censoring, few events, competing events."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from parity.catalogue import STATISTICS
from parity.qualify.case import Case
from parity.qualify.random_designs import pick

IDS = sorted({row.id for row in STATISTICS.values() if row.measure.startswith("timed_")})
IDS_ASKED = 20


def follow_up_case(random: Generator) -> Case:
    rows = pick(random, 5, 12, 30, 80, 80, 200, 600)
    latent = random.normal(size=rows)
    times, status = _follow_up(random, latent)
    # At an event's time, at any row's, between two, and at the very end of the follow-up.
    first = times[status == 1].min()
    later = times[times >= first]
    choices = random.choice(times[status == 1]), random.choice(later), later.mean(), later.max()
    horizon = float(np.clip(pick(random, *choices), first, later.max())) or float(later.max())
    if random.random() < 0.2:  # the study ends at the horizon
        times, status = np.minimum(times, horizon), np.where(times > horizon, 0, status)
    data: dict[str, list[Any]] = {"time": times.tolist(), "status": status.tolist()}
    names = ["risk", "other"][: pick(random, 1, 1, 2)]
    for name in names:
        data[name] = _risks(random, latent).tolist()
    options: dict[str, Any] = {
        **{"truth": "status", "positive": "1", "censored": "0", "time": "time"},
        "horizon": horizon,
        "score": names,
        "threshold": pick(random, 0.5, 0.2, 0.99, data["risk"][0]),
        "level": pick(random, 0.95, 0.95, 0.9, 0.5),
        "interval": pick(random, "wilson", "exact"),
    }
    _add_design(random, data, options)
    if "grade" in options and not all(0 <= risk <= 1 for name in names for risk in data[name]):
        del options["grade"]
    asked = tuple(random.choice(IDS, IDS_ASKED, replace=False).tolist())
    return Case("follow-up", data, options, asked=asked)


def _follow_up(random: Generator, latent: Any) -> tuple[Any, Any]:
    rows = len(latent)
    ends = np.array(
        [
            random.exponential(pick(random, 0.4, 2, 2, 1e9), rows),
            random.exponential(np.exp(-pick(random, 0, 1, 1, 4) * latent)),
            random.exponential(pick(random, 0.5, 3, 1e9, 1e9), rows),
        ]
    )
    times, status = ends.min(axis=0), ends.argmin(axis=0)
    status[:2], times[1] = (1, 0), max(times[1], 0.5)
    units = times, times * 365.25, np.ceil(times * 3), np.round(times, 1)
    return pick(random, *units), status


def _risks(random: Generator, latent: Any) -> Any:
    noisy = latent + pick(random, 0, 0.5, 2) * random.normal(size=len(latent))
    risk = expit(noisy - 0.5)
    rounded = np.round(risk, 1), np.round(expit(noisy - 3), 2), np.full_like(risk, 0.3)
    return pick(random, risk, risk, risk, expit(noisy * 4), np.round(noisy * 5), *rounded)


def _add_design(random: Generator, data: dict[str, list[Any]], options: dict[str, Any]) -> None:
    rows = len(data["time"])

    def codes(most: int) -> list[str]:
        return [f"k{code}" for code in [0, 1, *random.integers(max(2, most), size=rows - 2)]]

    if random.random() < 0.15:
        data["ward"], options["by"] = codes(pick(random, 2, 3)), ["ward"]
    if random.random() < 0.25:
        data["patient"], options["cluster"] = codes(rows // pick(random, 2, 8)), "patient"
    if random.random() < 0.25:
        data["w"] = (random.lognormal(0, 0.7, rows) * pick(random, 0.01, 1, 500)).tolist()
        options |= {"weight": "w", "weight_type": "sampling"}
    if random.random() < 0.15:
        data["part"], options[pick(random, "fold", "grade")] = codes(3), "part"
    if random.random() < 0.2:
        rates = [pick(random, 0.5, 0.9, 1)]
        options |= {"at_threshold": [0.3], "at_specificity": rates, "at_sensitivity": rates}
    if random.random() < 0.05:
        options["bootstrap"] = 20
