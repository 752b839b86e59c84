"""How often each side of the intervals for calibration, sites and readers misses the true value.

    python -m benchmarks.coverage_pooling [STUDIES] [--write] [calibration|ratios|sites|readers ...]

It prints Markdown rows. A cell of an interval is "lower bound too high / upper bound too low", in
percent; that of a test is its size at 5%.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from benchmarks.coverage_page import STUDIES, markdown, publish
from parity import engine
from parity.catalogue.plan import Offer
from parity.engine.undefined import Undefined
from parity.model.design import Design
from parity.model.outcome import Classes
from parity.model.progress import Progress
from parity.model.sample import Grouping, Model, Sample, Target
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.model.source import Source

Audit = tuple[Sample, Settings]


class Asked(NamedTuple):
    label: str
    statistic: str
    truth: float | Callable[[np.ndarray], np.ndarray] | None
    """None for a test of what is true. For a new site, the share of sites below a value."""
    place: dict = {}  # noqa: RUF012


class Scenario(NamedTuple):
    name: str
    draw: Callable[[np.random.Generator], Audit]
    asked: list[Asked]


def audit(event, scores, threshold=0.5, cluster=None, weight=None, **groups) -> Audit:
    models = tuple(
        Model(name=name, score=own, threshold=threshold, probabilities=True, score_columns=(name,))
        for name, own in scores.items()
    )
    by = {
        name: Grouping(name, tuple(map(str, range(codes.max() + 1))), codes.astype(np.int32))
        for name, codes in groups.items()
    }
    truth = (~event).astype(np.int32)
    if cluster is not None:
        cluster = np.unique(cluster, return_inverse=True)[1].astype(np.int32)
    sample = Sample(
        targets=(
            Target(outcome=Classes(("y", "n")), truth=truth, truth_column="t", models=models),
        ),
        groupings=(by["modality"],) if "modality" in by else (),
        sites=by.get("site"),
        readers=by.get("reader"),
        design=Design(clusters=None if cluster is None else int(cluster.max()) + 1),
        clusters=cluster,
        weights=weight,
        source=Source(name="", sha256="", from_file=False, rows_read=len(truth)),
    )
    named = {"cluster": cluster, "weight": weight, "site": sample.sites, "reader": sample.readers}
    return sample, Settings(**{name: name for name, given in named.items() if given is not None})


def tasks_for(of: Audit, statistics: list[str], place: dict) -> list:
    offer = Offer(Shape.of(of[0]), of[1])
    place = {"group": None, "at": None, "model": "new"} | place
    fits = lambda key: all(getattr(key, name) == value for name, value in place.items())  # noqa: E731
    return [offer.task(e.key) for id in statistics for e in offer.checks(id) if fits(e.key)]


def readings(of: Audit, tasks: list[list]) -> list[list[float]]:
    study = engine.begin(*of, [task for some in tasks for task in some], Progress())
    found = [[np.nan] * len(some) for some in tasks]
    for at, some in enumerate(tasks):
        with suppress(Undefined):
            found[at] = [study.reading(task.work, task.part) for task in some]
    return found


def misses(scenario: Scenario, studies: int) -> dict[str, np.ndarray]:
    """In percent of the studies that gave an answer."""
    random = np.random.default_rng([2026, *scenario.name.encode()])
    first = scenario.draw(random)
    ends = lambda each: ("",) if each.truth is None else ("_lower", "_upper")  # noqa: E731
    tasks = [
        tasks_for(first, [e.statistic + end for end in ends(e)], e.place) for e in scenario.asked
    ]
    found = [readings(scenario.draw(random), tasks) for _ in range(studies)]
    rates = {}
    for each, values in zip(scenario.asked, map(np.array, zip(*found, strict=True)), strict=True):
        values = values[~np.isnan(values).any(axis=1)]
        if not values.size:
            continue
        if each.truth is None:
            missed = values < 0.05
        elif callable(each.truth):
            missed = np.c_[each.truth(values[:, 0]), 1 - each.truth(values[:, 1])]
        else:
            missed = np.c_[values[:, 0] > each.truth, values[:, 1] < each.truth]
        rates[each.label] = 100 * missed.mean(axis=0)
    return rates


def risks(random, rows, centre=-0.5, shift=0.0, slope=1.0, design=""):
    """The true log odds are `shift` + `slope` × those of the model `new`."""
    cluster = np.arange(rows) // 5

    def shared(share):
        together = random.normal(size=rows)[cluster if design == "clusters" else ...]
        return share**0.5 * together + (1 - share) ** 0.5 * random.normal(size=rows)

    odds = centre + 4.4 * (ndtr(shared(0.3)) - 0.5)
    event = ndtr(shared(0.3)) < expit(shift + slope * odds)
    scores = {"new": expit(odds), "old": expit(0.7 * odds + 0.8 * random.normal(size=rows))}
    if design != "weights":
        return audit(event, scores, cluster=cluster if design else None)
    chance = np.where(event, 0.9, 0.4)
    kept = random.random(rows) < chance
    return audit(event[kept], {k: v[kept] for k, v in scores.items()}, weight=1 / chance[kept])


def of_population(labels: dict[str, str], **model) -> list[Asked]:
    population = risks(np.random.default_rng(1), 2_000_000, **model)
    values = readings(population, [tasks_for(population, [id], {}) for id in labels.values()])
    return [Asked(*each, value) for each, (value,) in zip(labels.items(), values, strict=True)]


SAMPLES = {"60 rows": (60, ""), "500": (500, ""), "20 clusters": (100, "clusters")}
SAMPLES |= {"weights": (300, "weights")}
ERRORS = {"ICI": "ici", "E50": "e50", "E90": "e90", "Emax": "emax", "ECE": "ece"}


def calibration() -> Iterator[Scenario]:
    tests = [Asked("Spiegelhalter's test", "spiegelhalter_p_value", None)]
    tests += [Asked("Hosmer-Lemeshow test", "hosmer_lemeshow_p_value", None)]
    true = [Asked(label, id, 0) for label, id in ERRORS.items()] + tests
    off, rare = {"shift": -0.5, "slope": 0.6}, {"centre": -3.5}
    for name, model, asked in (
        ("calibrated", {}, true),
        ("calibrated, rare", rare, true),
        ("off", off, of_population(ERRORS, **off)),
        ("off, rare", rare | {"shift": 0.7}, of_population(ERRORS, **rare, shift=0.7)),
    ):
        for size, (rows, design) in SAMPLES.items():
            yield Scenario(
                f"{name}: {size}", partial(risks, rows=rows, design=design, **model), asked
            )


def ratios() -> Iterator[Scenario]:
    labels = {"Scaled Brier": "scaled_brier", "PPV ratio": "ppv_ratio", "NPV ratio": "npv_ratio"}
    for name, centre in (("common", -0.5), ("rarer", -1.5)):
        asked = of_population(labels, centre=centre)
        for size, (rows, design) in SAMPLES.items():
            draw = partial(risks, rows=rows, design=design, centre=centre)
            yield Scenario(f"{name}: {size}", draw, asked)


def hospitals(random, sites, rows, tau, measure):
    """Each site's true value is normal on the scale of pooling."""
    site = np.repeat(np.arange(sites), (rows * random.uniform(0.5, 1.5, sites)).astype(int))
    own, size = tau * random.normal(size=sites)[site], len(site)
    if measure == "auc":
        event = random.random(size) < 0.25
        apart = 2**0.5 * ndtri(expit(logit(0.78) + own))
        return audit(event, {"new": expit(random.normal(size=size) + apart * event)}, site=site)
    p = expit(
        random.uniform(-3, 0, size)
        if measure == "observed_expected"
        else random.normal(-1, 1.2, size)
    )
    true = p * np.exp(own) if measure == "observed_expected" else expit((1 + own) * logit(p))
    return audit(random.random(size) < true, {"new": p}, site=site)


def sites() -> Iterator[Scenario]:
    pooled = {
        "auc": ("AUC", logit, logit(0.78)),
        "calibration_slope": ("Slope", np.asarray, 1),
        "observed_expected": ("O/E", np.log, 0),
    }
    for count, rows, tau in (
        (3, 300, 0.2),
        (5, 100, 0.2),
        (10, 300, 0.1),
        (20, 300, 0.25),
        (30, 60, 0.2),
    ):
        for measure, (label, scale, mean) in pooled.items():
            below = partial(lambda f, mean, tau, x: ndtr((f(x) - mean) / tau), scale, mean, tau)
            asked = [
                Asked(f"{label}, pooled", f"{measure}_pooled", 0.78 if measure == "auc" else 1),
                Asked(f"{label}, new site", f"{measure}_new_site", below),
                Asked(f"{label}, new site, cautious", f"{measure}_new_site_cautious", below),
            ]
            draw = partial(hospitals, sites=count, rows=rows, tau=tau, measure=measure)
            yield Scenario(f"{count} sites of {rows}, τ {tau}", draw, asked)


def roe_metz(random, readers, cases, apart, between, split=False):
    """Roe and Metz (1997), with their high correlation of cases. The modalities are equally good,
    and so is the model `old`, which has one score for each case."""
    ill = np.arange(2 * cases) % 2 == 0

    def effect(variance, *shape):
        return variance**0.5 * random.normal(size=shape)

    of_case = effect(0.3, 2 * cases)
    of_reader = effect(between, readers, 2) + effect(between, 2, readers, 2)
    rating = apart * ill + of_reader[..., ill.astype(int)] + of_case + effect(0.3, 2, 1, 2 * cases)
    rating += effect(0.2, readers, 2 * cases) + effect(0.2, 2, readers, 2 * cases)
    alone = apart * ill + of_case + effect(0.7 + 2 * between, 2 * cases)
    modality, reader, case = np.indices(rating.shape).reshape(3, -1)
    read = reader % 2 == case // 2 % 2 if split else case >= 0
    scores = {"new": expit(rating.ravel())[read], "old": expit(alone)[case[read]]}
    columns = {"cluster": case[read], "reader": reader[read], "modality": modality[read]}
    return audit(ill[case[read]], scores, expit(apart / 2), **columns)


def readers() -> Iterator[Scenario]:
    one, alone = {"group": "modality=0"}, {"group": "modality=0", "versus": "old"}
    pair = {"group": "modality=0", "versus": "modality=1"}
    for count, cases, apart, between, split in (
        (3, 25, 1.5, 0.03, False),
        (5, 50, 0.75, 0.011, False),
        (5, 25, 2.5, 0.056, False),
        (10, 50, 2.5, 0.0055, False),
        (6, 60, 1.5, 0.03, True),
    ):
        spread = (1 + 2 * between) ** 0.5
        auc, sensitivity = ndtr(apart / spread / 2**0.5), ndtr(apart / 2 / spread)
        asked = [
            Asked("AUC", "auc", auc, one),
            Asked("Sensitivity", "sensitivity", sensitivity, one),
            Asked("AUC of a model alone", "auc", auc, one | {"model": "old"}),
            Asked("AUC difference", "auc_difference", 0, pair),
            Asked("AUC difference, test", "auc_difference_p_value", None, pair),
            Asked("Sensitivity difference", "sensitivity_difference", 0, pair),
            Asked("Sensitivity difference, test", "sensitivity_difference_p_value", None, pair),
            Asked("AUC, readers less a model", "auc_difference", 0, alone),
            Asked("Sensitivity, readers less a model", "sensitivity_difference", 0, alone),
        ]
        name = f"{count} readers, {cases} + {cases} cases, AUC {auc:.2f}" + (
            ", split" if split else ""
        )
        draw = partial(
            roe_metz, readers=count, cases=cases, apart=apart, between=between, split=split
        )
        yield Scenario(name, draw, asked)


def table(scenarios: Iterator[Scenario], studies: int) -> str:
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for scenario in scenarios:
        for label, rates in misses(scenario, studies).items():
            cell, limit = " / ".join(f"{rate:.1f}" for rate in rates), 5 if len(rates) == 2 else 7
            rows[scenario.name][label] = f"**{cell}**" if rates.max() > limit else cell
    labels = list(dict.fromkeys(label for cells in rows.values() for label in cells))
    lines = [[name, *(cells.get(label, "") for label in labels)] for name, cells in rows.items()]
    return markdown(["study", *labels], lines)


if __name__ == "__main__":
    parts = calibration, ratios, sites, readers
    for part in [each for each in parts if each.__name__ in sys.argv] or parts:
        publish(part.__name__, table(part(), STUDIES))
