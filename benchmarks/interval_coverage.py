"""How often each side of a 95% interval misses the true value, and each test rejects a true
hypothesis. `make coverage` runs it.

python -m benchmarks.interval_coverage [STUDIES] [--write]
"""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from benchmarks.coverage_page import STUDIES, markdown, publish
from benchmarks.simulated_studies import SCENARIOS, Scenario, audit_of, draw
from parity import engine
from parity.catalogue.plan import Offer
from parity.engine.undefined import Undefined, Unsolved
from parity.model.place import At, Key
from parity.model.progress import Progress
from parity.model.shape import Shape
from parity.model.task import Task

POPULATION = 1_000_000
COLUMNS = tuple(dict.fromkeys(scenario.column for scenario in SCENARIOS))


class Subject(NamedTuple):
    """An interval or a test, at one place of one kind of audit."""

    statistic: str
    where: str = ""
    kind: str = "plain"
    method: str = ""
    """What stands between the statistic's id and _lower."""


PLACES = {
    "": {},
    "between models": {"versus": "old"},
    "between groups": {"group": "eye=b", "versus": "eye=a"},
    "between equal models": {"versus": "twin"},
    "between equal groups": {"group": "coin=b", "versus": "coin=a"},
    "at a stated prevalence": {"at": At("prevalence", 0.05)},
    "at a given threshold": {"at": At("threshold", 0.5)},
    "at specificity 0.9": {"at": At("specificity", 0.9)},
    "at sensitivity 0.9": {"at": At("sensitivity", 0.9)},
    "lowest grade": {"group": "band=low"},
    "highest grade": {"group": "band=high"},
    "no better than chance": {"model": "even"},
}


def subjects(ids: str, *rest: str, ending: str = "") -> list[Subject]:
    return [Subject(id + ending, *rest) for id in ids.split()]


COMPARED = "auc gini sensitivity specificity ppv npv accuracy f1 kappa mcc balanced_accuracy ks "
COMPARED += "lr_positive partial_auc average_precision brier log_loss calibration_slope "
COMPARED += "observed_expected net_benefit_at_threshold"
INTERVALS = (
    *subjects(COMPARED),
    *subjects("selection_rate lr_negative f2 youden_index no_information_rate pr_auc_trapezoid"),
    *subjects("calibration_intercept"),
    *subjects("sensitivity", "", "exact"),
    *subjects("ppv npv", "", "stated"),
    *subjects("precision f1 brier calibration_intercept", "at a stated prevalence", "stated"),
    *subjects("sensitivity ppv", "at a given threshold"),
    *subjects("sensitivity", "at specificity 0.9"),
    *subjects("specificity", "at sensitivity 0.9"),
    *subjects("grade_observed_rate", "lowest grade"),
    *subjects("macro_f1 weighted_f1 micro_f1 macro_f1_of_averages kappa_quadratic", "", "graded"),
    *subjects("hand_till_auc macro_auc macro_average_precision top_2_accuracy", "", "graded"),
    *subjects(COMPARED, "between models", ending="_difference"),
    *subjects("macro_f1 hand_till_auc", "between models", "graded", ending="_difference"),
    *subjects(COMPARED, "between groups", ending="_difference"),
    *subjects("selection_rate_ratio psi", "between groups"),
)
AS_PUBLISHED = (
    Subject("auc", method="_delong"),
    Subject("sensitivity", method="_wilson"),
    Subject("kappa", method="_wald"),
    *subjects("auc f1 brier", "", "plain", "_boot"),
)
TESTED = "sensitivity ppv f1 brier average_precision calibration_slope"
TESTS = (
    *subjects("delong model_mcnemar bootstrap venkatraman", "between equal models"),
    *subjects(TESTED, "between equal models", ending="_difference"),
    *subjects("delong bootstrap", "between equal groups"),
    *subjects(TESTED, "between equal groups", ending="_difference"),
    *subjects("grade grade_fewer", "lowest grade"),
    *subjects("grade grade_fewer", "highest grade"),
    *subjects("accuracy mcnemar", "no better than chance"),
)


@cache
def _offer(scenario: Scenario, kind: str) -> Offer:
    rows = draw(np.random.default_rng(0), scenario._replace(rows=2400))
    sample, settings = audit_of(rows, scenario, kind, 1)
    return Offer(Shape.of(sample), settings)


@cache
def _task(scenario: Scenario, subject: Subject, ending: str) -> Task | None:
    """None if the design leaves it out."""
    id = subject.statistic + (subject.method + ending if ending else "")
    key, offer = Key(id, "new")._replace(**PLACES[subject.where]), _offer(scenario, subject.kind)
    return offer.task(key) or offer.task(key._replace(class_="yes"))


def _resamples_for(task: Task) -> list[Task]:
    """A bootstrap test reads the replicates of each side's AUC, which an audit always has."""
    sides = (task.work, task.work.other_side) if task.work.modifier == "bootstrap_test" else ()
    alone = {"versus_model": None, "versus_group": None, "tests": None}
    works = (side._replace(measure="auc", modifier="roc_bootstrap", **alone) for side in sides)
    return [task._replace(work=work) for work in works]


def readings(
    rows: dict, scenario: Scenario, wanted: Sequence[Subject], endings: Sequence[str], seed: int
) -> np.ndarray:
    found = np.full((len(wanted), len(endings)), np.nan)
    for kind in {subject.kind for subject in wanted}:
        tasks = {
            (row, column): task
            for row, subject in enumerate(wanted)
            for column, ending in enumerate(endings)
            if subject.kind == kind and (task := _task(scenario, subject, ending))
        }
        planned = [*tasks.values(), *(each for t in tasks.values() for each in _resamples_for(t))]
        study = engine.begin(*audit_of(rows, scenario, kind, seed), planned, Progress())
        for cell, task in tasks.items():
            with suppress(Undefined, Unsolved):
                found[cell] = study.reading(task.work, task.part)
    return found


def _studies(scenario, wanted, endings, count, analysed_as=None) -> np.ndarray:
    random = np.random.default_rng([2026, SCENARIOS.index(scenario)])
    drawn = (draw(random, scenario) for _ in range(count))
    analysed = analysed_as or scenario
    return np.array([readings(rows, analysed, wanted, endings, n) for n, rows in enumerate(drawn)])


def misses(scenario: Scenario, intervals: Sequence[Subject], count: int, analysed_as=None):
    """For each interval, the percent of studies whose lower bound lies above the true value, and
    whose upper bound lies below it. A very large plain sample stands for the population."""
    whole = scenario._replace(rows=POPULATION, cluster_size=1, weighted=False)
    truths = readings(draw(np.random.default_rng(1), whole), whole, intervals, [""], 1)[:, 0]
    bounds = _studies(scenario, intervals, ("_lower", "_upper"), count, analysed_as)
    missed = np.stack([bounds[..., 0] > truths + 1e-12, bounds[..., 1] < truths - 1e-12], axis=-1)
    return np.where(np.isnan(bounds).all(axis=0), np.nan, 100 * missed.mean(axis=0))


def sizes(scenario: Scenario, tests: Sequence[Subject], count: int) -> np.ndarray:
    """For each test, the percent of studies in which it rejects at 5%, and at 1%."""
    p_values = _studies(scenario, tests, ["_p_value"], count)
    rejected = 100 * (p_values <= [0.05, 0.01]).mean(axis=0)
    uncalibrated = [scenario.spread != 1 and "grade" in test.where for test in tests]
    return np.where(np.isnan(p_values).all(axis=0) | np.c_[uncalibrated], np.nan, rejected)


def table(heading: str, wanted: Sequence[Subject], results: np.ndarray, limits: list[float]) -> str:
    """Each cell has the worst scenario of its column."""

    def cell(percents: np.ndarray) -> str:
        if np.isnan(percents).all():
            return "left out"
        worst = np.nanmax(percents, axis=0).round(1)
        return " / ".join(
            f"**{each:.1f}**" if each > limit else f"{each:.1f}"
            for each, limit in zip(worst, limits, strict=True)
        )

    lines = []
    kinds = {"exact": "exact", "stated": "`--prevalence`", "graded": "three classes"}
    for row, subject in enumerate(wanted):
        notes = [subject.where, "" if "prevalence" in subject.where else kinds.get(subject.kind)]
        name = ", ".join([f"`{subject.statistic}{subject.method}`", *filter(None, notes)])
        cells = (cell(results[[each.column == c for each in SCENARIOS], row]) for c in COLUMNS)
        lines.append([name, *cells])
    return markdown([heading, *COLUMNS], lines)


def main(count: int) -> None:
    with ProcessPoolExecutor(2) as pool:
        both = partial(misses, intervals=INTERVALS + AS_PUBLISHED, count=count)
        ours, published = np.split(np.array([*pool.map(both, SCENARIOS)]), [len(INTERVALS)], 1)
        publish("intervals", table("interval", INTERVALS, ours, [5, 5]))
        publish("as published", table("interval", AS_PUBLISHED, published, [5, 5]))
        rejected = np.array([*pool.map(partial(sizes, tests=TESTS, count=count), SCENARIOS)])
        publish("tests", table("test", TESTS, rejected, [6.5, 1.7]))


if __name__ == "__main__":
    main(STUDIES)
