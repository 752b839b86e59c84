"""Study designs for random cases: clusters, weights, folds, grades, and what reviewers ask for."""

from typing import Any

import numpy as np
from numpy.random import Generator

Columns = dict[str, list[Any]]


def pick(random: Generator, *items: Any) -> Any:
    return items[random.integers(len(items))]


def _codes(random: Generator, rows: int, most: int) -> list[str]:
    """At least two values, each on some row."""
    codes = random.integers(max(2, most), size=rows)
    codes[:2] = 0, 1
    return [f"k{code}" for code in random.permutation(codes)]


def add_design(random: Generator, data: Columns, options: dict[str, Any]) -> None:
    rows, classes = len(data["truth"]), sorted({*data["truth"], *data.get("label", ())}, key=str)
    if random.random() < 0.2:
        data["patient"], options["cluster"] = (
            _codes(random, rows, rows // pick(random, 1, 3, 8)),
            "patient",
        )
    if random.random() < 0.2:
        weights = pick(
            random,
            random.lognormal(0, pick(random, 0.3, 2), rows) * pick(random, 1e-3, 1, 1e4),
            np.where(np.array(data["truth"]) == data["truth"][0], 0.1, 2.7),
            random.integers(1, 4, rows),
        )
        data["w"] = weights.tolist()
        kind = pick(random, "sampling", "frequency") if weights.dtype.kind == "i" else "sampling"
        options |= {"weight": "w", "weight_type": kind}
    if random.random() < 0.06 and len(classes) < 6:
        data["split"], options["fold"] = _codes(random, rows, 3), "split"
    if "by" in options and random.random() < 0.5:
        options["baseline"] = [f"site={data['site'][0]}"]
    if len(classes) > 2 and "proba" in options and not options["proba"] and random.random() < 0.6:
        options["ordered"] = random.permutation(classes).tolist()
    if "positive" in options:
        _for_two_classes(random, data, options)
    if len(options.get("score", ())) > 1 and not options["pred"] and random.random() < 0.3:
        _leave_gaps(random, data, options)


def _leave_gaps(random: Generator, data: Columns, options: dict[str, Any]) -> None:
    """The last model lacks some rows, but has one of each class."""
    kept = {data["truth"].index(label) for label in set(data["truth"])}
    scores, share = data[options["score"][-1]], pick(random, 0.1, 0.6)
    for row in set(np.flatnonzero(random.random(len(scores)) < share).tolist()) - kept:
        scores[row] = None
    options["missing"] = "drop"


def _for_two_classes(random: Generator, data: Columns, options: dict[str, Any]) -> None:
    rows = len(data["truth"])
    as_probabilities = options["score"] and not {"probabilities", "direction"} & options.keys()
    if as_probabilities and random.random() < 0.2 and any(0 < score < 1 for score in data["a"]):
        data["band"], options["grade"] = _codes(random, rows, 4), "band"
        if random.random() < 0.3 and not options["pred"]:
            options["threshold"] = "none"
    if options["pred"] and random.random() < 0.4:
        unclear = 1 + np.flatnonzero(random.random(rows - 1) < pick(random, 0.1, 0.6))
        for row in (rows - 1, *unclear):
            data["label"][row] = "unclear"
        options["equivocal"] = ["unclear"]
