"""Random cases for calibration, sites and readers."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from parity.qualify.case import Case
from parity.qualify.random_designs import pick


def _risks(random: Generator, rows: int) -> tuple[Any, Any]:
    """Outcomes, and probabilities that may be rare, sharp, tied, or at 0 and 1."""
    odds = random.normal(pick(random, 0, -1, -3), pick(random, 0.3, 1.5, 5), rows)
    event = random.random(rows) < expit(pick(random, 1, 0.6) * odds + pick(random, 0, 0.5))
    event[:2] = True, False
    return event.astype(int), expit(odds).round(pick(random, 1, 2, 15, 15))


def _with_design(random: Generator, data: dict[str, Any], options: dict[str, Any]) -> None:
    rows = len(data["truth"])
    if random.random() < 0.3:
        data["patient"], options["cluster"] = np.arange(rows) // pick(random, 2, 5), "patient"
    if random.random() < 0.3:
        data["w"] = random.lognormal(0, pick(random, 0.3, 1.5), rows) * pick(random, 1e-3, 1, 1e4)
        options |= {"weight": "w", "weight_type": "sampling"}
    if random.random() < 0.2:
        options["prevalence"] = pick(random, 0.02, 0.4)


def _case(name: str, random: Generator, data: dict[str, Any], options: dict[str, Any]) -> Case:
    options |= {"truth": "truth", "positive": "1", "level": pick(random, 0.95, 0.95, 0.8, 0.99)}
    options = {name: value for name, value in options.items() if value is not None}
    return Case(name, {column: np.asarray(each).tolist() for column, each in data.items()}, options)


def calibration_case(random: Generator) -> Case:
    truth, risk = _risks(random, pick(random, 6, 30, 200, 1000, 8000))
    other = (risk + random.normal(0, 0.15, len(risk))).clip(0, 1)
    data = {"truth": truth, "risk": risk, "other": other}
    options: dict[str, Any] = {"score": ["risk", "other"], "threshold": pick(random, 0.2, 0.5)}
    _with_design(random, data, options)
    return _case("calibration", random, data, options)


def sites_case(random: Generator) -> Case:
    sizes = random.integers(4, pick(random, 20, 100, 400), pick(random, 2, 3, 5, 12))
    site = np.repeat(np.arange(len(sizes)), sizes)
    truth, risk = _risks(random, len(site))
    if random.random() < 0.5:  # the sites differ
        noise = random.random(len(site)) < random.uniform(0, 0.5, len(sizes))[site]
        risk = np.where(noise, random.random(len(site)), risk)
    if random.random() < 0.2:
        truth[site == site[-1]] = 0
    data = {"truth": truth, "risk": risk, "hospital": [f"H{each}" for each in site]}
    options: dict[str, Any] = {"score": ["risk"], "threshold": 0.3, "site": "hospital"}
    _with_design(random, data, options)
    if random.random() < 0.3:
        data["years"] = (random.exponential(6, len(site)) * np.where(truth, 0.5, 1)).round(2) + 0.01
        data["years"][:2] = 1, 3  # an event before the horizon, and a row beyond it
        options |= {"time": "years", "horizon": 2, "prevalence": None}
    return _case("sites", random, data, options)


def readers_case(random: Generator) -> Case:
    ways, readers, cases = pick(random, 1, 2, 2, 3), pick(random, 2, 4, 7), pick(random, 6, 20, 60)
    lesions = pick(random, 1, 1, 2)
    way, reader, lesion = np.indices((ways, readers, cases * lesions)).reshape(3, -1)
    ill = random.random(cases * lesions) < 0.45
    ill[:2] = True, False
    alone = pick(random, 0.5, 1.5, 6) * ill + random.normal(size=len(ill))
    skill = random.normal(0, 0.4, (ways, readers))[way, reader] * ill[lesion]
    rating = (alone[lesion] + skill + random.normal(size=len(way))).round(pick(random, 0, 6))
    case = lesion // lesions
    read = pick(
        random,
        *[np.ones(len(way), bool)] * 3,
        random.random(len(way)) < 0.85,
        case % 2 == reader % 2,
        way % 2 == reader % 2 if ways > 1 else way == 0,
    )
    columns = {"truth": ill[lesion].astype(int), "rating": rating, "alone": alone[lesion]}
    columns |= {"case": case, "reader": reader, "modality": way}
    options: dict[str, Any] = {"cluster": "case", "reader": "reader", "threshold": 0.75}
    options |= {"score": pick(random, ["rating"], ["rating", "alone"]), "probabilities": "no"}
    if ways > 1:
        options["by"] = ["modality"]
    return _case("readers", random, {name: each[read] for name, each in columns.items()}, options)


CASES = (calibration_case, sites_case, readers_case)
