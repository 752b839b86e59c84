"""Faults planted on purpose, to show that the check can fail."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import isinf, isnan, nan, nextafter
from typing import Any

import numpy as np

from parity import pipeline
from parity.catalogue.plan import Expected, expected_checks
from parity.compare.checks import compare, tally, verdict
from parity.compare.tolerances import TOLERANCES
from parity.load import load
from parity.model.machine import Machine
from parity.model.progress import Progress
from parity.model.readings import Reading, Readings
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.qualify.case import Case
from parity.qualify.shorthand import case
from parity.reference.session import Session


@dataclass
class Planted:
    fault: str
    planted: int = 0
    caught: int = 0


def hosts() -> Iterator[Case]:
    """Between them, these have a check of every kind that a study of classes gets unasked."""
    random = np.random.default_rng(0)
    truth = np.arange(60) % 2
    marks = {name: 1 / (1 + np.exp(0.5 - truth + random.normal(size=60))) for name in "ab"}
    data = {"truth": truth, "site": np.arange(60) // 30, **marks}
    columns = {name: column.tolist() for name, column in data.items()}
    options = {"truth": "truth", "score": ["a", "b"]}
    everything = {
        "by": "site",
        "baseline": "site=1",
        "bootstrap": 10,
        "venkatraman": 10,
        "partial_auc": (0.5, 1),
        "smooth": True,
        "power": 0.9,
        "at_specificity": 0.9,
        "at_sensitivity": 0.9,
    }
    yield case("two classes", columns, "", None, **options, **everything)
    yield case("a stated prevalence", columns, "", None, **options, prevalence=0.1)
    proba = random.dirichlet(np.ones(3), 30)
    columns = {"truth": [0, 1, 2] * 10, **{f"p{k}": proba[:, k].tolist() for k in range(3)}}
    columns["split"] = [0] * 15 + [1] * 15
    more = {"fold": "split", "ordered": "0,1,2", "bootstrap": 4}
    yield case("three classes", columns, "", None, truth="truth", proba="p", **more)
    yield case("many classes", (np.eye(31) * 3 + 1).tolist(), rows="truth")
    rows = np.arange(60)
    data |= {"id": rows // 3, "w": random.uniform(0.5, 3, 60), "split": rows // 20}
    data |= {"band": marks["a"] > 0.5, "call": np.where(rows % 7, truth ^ (rows % 5 == 0), 9)}
    yield case(
        "a designed study",
        {name: column.tolist() for name, column in data.items()},
        **dict[str, Any](truth="truth", score="a", comparator="call", equivocal="9", grade="band"),
        **dict[str, Any](cluster="id", weight="w", fold="split", bootstrap=4, at_threshold=0.4),
    )


def nudged(reading: Reading, expected: Expected) -> Reading:
    """Changed by three times its tolerance, or by one bit if it has none; a curve at one point."""
    if isinstance(reading, np.ndarray):
        changed = reading.copy()
        changed[len(changed) // 2, -1] = nudged(float(reading[len(changed) // 2, -1]), expected)
        return changed
    if isnan(reading) or isinf(reading):
        return 0.0
    tolerance = TOLERANCES[expected.row.kind]
    step = 3 * max(tolerance.absolute, tolerance.relative * abs(reading))
    return nextafter(reading + step, np.inf)


def _undefined(reading: Reading, expected: Expected) -> Reading:
    return 0.0 if not isinstance(reading, np.ndarray) and isnan(reading) else nan


FAULTS: dict[str, Callable[[Reading, Expected], Reading | None]] = {
    "A value moved just beyond its tolerance": nudged,
    "A value turned undefined, or an undefined one turned 0": _undefined,
    "A value left out": lambda reading, expected: None,
}
OTHER_ROWS = "One row's truth changed for R alone"


def plant_faults(machine: Machine) -> list[Planted]:
    found = {fault: Planted(fault) for fault in (*FAULTS, OTHER_ROWS)}
    for host in hosts():
        settings = Settings.from_options(host.options)
        sample = load(host.data, settings)
        python, r = readings_of(sample, settings, machine)
        expected = expected_checks(sample, settings)
        # Only a check that passes can show that a fault is what makes it fail.
        sound = [each for each in expected if _verdict([each], python, r) == "pass"]
        for each in sound:
            for fault, spoil in FAULTS.items():
                for spoiled, other in ((python, r), (r, python)):
                    value = spoil(spoiled.values[each.key], each)
                    side = Readings({} if value is None else {each.key: value})
                    sides = (side, other) if spoiled is python else (other, side)
                    found[fault].planted += 1
                    found[fault].caught += _verdict([each], *sides) != "pass"
        if sound and sample.counts is None:
            truth = sample.truth.copy()
            truth[0] = (truth[0] + 1) % len(sample.classes)
            _, misled = readings_of(sample.with_target(truth=truth), settings, machine)
            found[OTHER_ROWS].planted += 1
            found[OTHER_ROWS].caught += _verdict(sound, python, misled) == "fail"
    return list(found.values())


def readings_of(sample: Sample, settings: Settings, machine: Machine) -> tuple[Readings, Readings]:
    with Session(machine, Progress()) as session:
        return pipeline.both_sides(pipeline.Plan(sample, settings), session, Progress())


def _verdict(expected: list[Expected], python: Readings, r: Readings) -> str:
    return verdict(tally(compare(expected, python, r)))
