"""Seeded random data sets that lean towards what breaks statistics.

Faults follow the data more than the options. So most cases have one model and no subgroups, which
leaves time for more data sets.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from msgspec import structs
from numpy.random import Generator
from scipy.special import expit, softmax

from parity.catalogue import STATISTICS
from parity.model.sample import Floats
from parity.qualify import pooling_cases
from parity.qualify.case import Case
from parity.qualify.follow_up_cases import follow_up_case
from parity.qualify.label_cases import label_case
from parity.qualify.random_designs import add_design, pick

Options = dict[str, Any]
IDS = sorted({id for _, id in STATISTICS})
IDS_ASKED = 20
OTHER_STUDIES = (follow_up_case, follow_up_case, partial(label_case, name=""), *pooling_cases.CASES)
SHARE_OF_OTHER_STUDIES = 0.2


def _ranks(latent: Floats) -> Floats:
    """Whole numbers around 0, with ties."""
    return np.round(latent * 3).clip(-15, 15)


MARKERS: list[Callable[[Floats], Floats]] = [
    lambda latent: latent * 10,
    lambda latent: np.round(latent) + 2,
    lambda latent: np.full_like(latent, 7),
    lambda latent: 1.5 + _ranks(latent) * 2**-52,  # adjacent doubles
    lambda latent: -3 + _ranks(latent) * 2**-51,
    lambda latent: _ranks(latent) * 5e-324,  # subnormal
    lambda latent: _ranks(latent) * 1.1e307,  # neighbours whose sum overflows
    lambda latent: np.exp(latent * 20),
]
PROBABILITIES: list[Callable[[Floats], Floats]] = [
    expit,
    expit,
    lambda latent: np.round(expit(latent), 1),
    lambda latent: np.round(expit(latent * 2), 2),
    lambda latent: expit(latent * 8),  # overconfident
    lambda latent: expit(latent / 2 - 5),
]
AWKWARD_LABELS = ["None", "01", "T", "陽性", "é", "a b", "x/y", "it's", "<b>", "1e+05", "-", "nul"]


def random_case(seed: int, number: int) -> Case:
    """The same for a seed and number, however many cases are asked for."""
    random = np.random.default_rng([seed, number])
    asked = tuple(random.choice(IDS, IDS_ASKED, replace=False).tolist())
    if random.random() < SHARE_OF_OTHER_STUDIES:
        case: Case = pick(random, *OTHER_STUDIES)(random)
        return structs.replace(case, name=f"random {seed}-{number}", asked=(*case.asked, *asked))
    make = pick(random, *[_binary] * 11, *[_multiclass] * 4, *[_matrix, near_perfect] * 3)
    data, options = make(random)
    options["level"] = pick(random, 0.95, 0.95, 0.9, 0.99, 0.5)
    options["interval"] = pick(random, "wilson", "exact")
    if isinstance(data, dict):
        add_design(random, data, options)
    return Case(f"random {seed}-{number}", data, options, asked=asked)


def _truth(random: Generator, classes: int, rows: int) -> Any:
    shares = random.dirichlet(np.full(classes, pick(random, 0.3, 1, 10)))
    truth = random.choice(classes, rows, p=shares)
    truth[random.choice(rows, 2, replace=False)] = 0, 1
    return truth


def _labels(random: Generator, classes: int) -> list[str]:
    if classes <= len(AWKWARD_LABELS) and random.random() < 0.3:
        return [str(label) for label in random.permutation(AWKWARD_LABELS)[:classes]]
    return [f"c{code}" for code in range(classes)]


def _predictions(random: Generator, truth: Any, classes: int) -> Any:
    guesses = random.integers(
        pick(random, classes, classes, max(1, classes - 1), 1), size=len(truth)
    )
    predicted = np.where(random.random(len(truth)) < pick(random, 0, 0.5, 0.9, 1), truth, guesses)
    predicted[0] = predicted[0] if np.isin(predicted, truth).any() else truth[0]
    return predicted


def _subgroups(random: Generator, data: dict[str, list[Any]], options: Options, most: int) -> None:
    rows = len(data["truth"])
    if random.random() < 0.12:
        most = pick(random, 2, 2, 3, most)
        codes = _truth(random, int(random.integers(2, min(most + 1, rows))), rows)
        data["site"], options["by"] = [f"s{code}" for code in codes], ["site"]


def _binary(random: Generator) -> tuple[dict[str, list[Any]], Options]:
    rows = int(pick(random, 3, 5, 8, 12, 16, 30, 64, 100, 257, 1000) * random.uniform(1, 1.3))
    truth, labels = _truth(random, 2, rows), _labels(random, 2)
    data: dict[str, list[Any]] = {"truth": [labels[code] for code in truth]}
    options: Options = {"truth": "truth", "positive": labels[1], "score": [], "pred": []}
    for name in "abc"[: pick(random, 0, 0, *[1] * 10, 2, 2, 2, 3)]:
        latent = random.normal(size=rows) + (truth - 0.5) * pick(random, -1, 0, 1, 1, 2, 3, 7)
        shape = pick(random, *pick(random, MARKERS, PROBABILITIES))
        data[name] = shape(latent).tolist()
        options["score"].append(name)
        if shape in MARKERS:
            options["probabilities"] = "no"
    if not options["score"] or random.random() < 0.12:
        data["label"] = [labels[code] for code in _predictions(random, truth, 2)]
        options["pred"].append("label")
    if options["score"]:
        options |= _score_options(random, data["a"], len(options["score"]), rows)
    if len(options["score"]) == len(options["pred"]):
        options.pop("threshold", None)
    if random.random() < 0.12:
        options["prevalence"] = pick(random, 0.001, 0.1, 0.5, 0.9)
    elif random.random() < 0.1:
        options["agreement"] = True
    _subgroups(random, data, options, 3 if "bootstrap" in options else 10)
    return data, options


def _score_options(random: Generator, scores: list[float], models: int, rows: int) -> Options:
    shares = 0, 0.1, 0.25, 0.3, 1 / 3, 0.5, 0.8, 0.9, 0.95, 1
    offered: list[tuple[float, Options]] = [
        (0.25, {"direction": "lower"}),
        (0.5, {"threshold": pick(random, "youden", "closest-topleft", pick(random, *scores))}),
        (0.4, {"partial_auc": random.choice(shares, 2, replace=False).tolist()}),
        (0.3, {"at_specificity": random.choice(shares, 2).tolist()}),
        (0.3, {"at_sensitivity": random.choice(shares, 2).tolist()}),
        (0.3, {"at_threshold": [pick(random, *scores), 0.5]}),
        (0.3, {"smooth": True}),
        (0.3, {"power": pick(random, 0.8, 0.9)}),
        (0.1, {"bootstrap": pick(random, 2, 11, 20), "stratified": bool(random.random() < 0.6)}),
        (0.4 * (models > 1 and rows < 200), {"venkatraman": 10}),
    ]
    options: Options = {"seed": int(random.integers(-(2**31) + 1, 2**31))}
    for chance, option in offered:
        options |= option if random.random() < chance else {}
    return options


def near_perfect(random: Generator) -> tuple[dict[str, list[Any]], Options]:
    """Classes that barely overlap, one of them often rare: where iterative fits stop short."""
    rows = int(pick(random, 20, 40, 100, 400) * random.uniform(1, 1.5))
    truth = (random.random(rows) < pick(random, 0.02, 0.05, 0.2, 0.5)).astype(int)
    truth[:4] = 0, 0, 1, 1
    latent = random.normal(size=rows) + (truth - 0.5) * pick(random, 3, 4, 5, 7)
    latent[2] = latent[truth == 0].max() - pick(random, 1e-3, 0.05, 0.3, 1)
    risk = expit(latent * pick(random, 0.3, 1, 1, 3, 8) + pick(random, -4, 0, 0, 2))
    risk = risk.round(pick(random, 3, 4, 6, 300))
    return {"truth": truth.tolist(), "a": risk.tolist()}, {"truth": "truth", "score": "a"}


def _multiclass(random: Generator) -> tuple[dict[str, list[Any]], Options]:
    classes = pick(random, 3, 3, 3, 3, 4, 4, 5, 7, 10, int(random.integers(3, 31)))
    rows = int(random.integers(3, 20 * classes))
    truth, labels = _truth(random, classes, rows), _labels(random, classes)
    truth[-1] = 2 if len(set(truth)) < 3 else truth[-1]
    truth[:2] = (0, 1) if len(set(truth)) < 3 else truth[:2]
    data: dict[str, list[Any]] = {"truth": [labels[code] for code in truth]}
    options: Options = {"truth": "truth", "proba": [], "pred": []}
    for prefix in ("p_", "q_")[
        : pick(random, 0, 0, 1, 1, 1, 2) if classes < 8 else pick(random, 0, 1)
    ]:
        signal = np.eye(classes)[truth] * pick(random, 0, 2, 4)
        proba = softmax(random.normal(size=(rows, classes)) + signal, axis=1)
        if random.random() < 0.4:  # votes of a small forest: ties, and exact zeros
            proba = random.multinomial(8, proba) / 8
        data |= {prefix + label: proba[:, code].tolist() for code, label in enumerate(labels)}
        options["proba"].append(prefix)
    if not options["proba"] or random.random() < 0.15:
        data["label"] = [labels[code] for code in _predictions(random, truth, classes)]
        options["pred"].append("label")
    if options["proba"] and classes < 6 and random.random() < 0.1:
        options["bootstrap"] = 5
    if random.random() < 0.15:
        options["background"] = data["truth"][0]
    if random.random() < 0.15 and options["proba"] and classes < 6:
        options["prevalence"] = dict.fromkeys(labels, 1 / classes)
    if classes < 6:
        _subgroups(random, data, options, 3)
    return data, options


def _matrix(random: Generator) -> tuple[list[list[float]], Options]:
    classes = pick(random, 2, 2, 2, 3, 4, 6, 12, 31)
    largest = pick(random, 1, 3, 30, 1000, 50_000) if classes < 5 else 20
    counts = np.floor((largest + 1) ** random.uniform(0, 1, (classes, classes)) * 2) - 2
    counts *= random.random((classes, classes)) < pick(random, 0.5, 0.9, 1)
    counts[pick(random, (0, 0), (0, 1))] += 1
    options: Options = {"rows": pick(random, "truth", "prediction")}
    if classes == 2:
        options["positive"] = pick(random, "1", "2")
    if random.random() < 0.3:
        stated = {str(code + 1): float(random.uniform(0.01, 0.9)) for code in range(classes)}
        options["prevalence"] = stated if classes > 2 else stated["1"]
    return counts.astype(int).tolist(), options
