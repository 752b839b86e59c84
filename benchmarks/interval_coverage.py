"""How often 95% intervals hold the true value, under each design. `make coverage` runs it.

python benchmarks/interval_coverage.py [STUDIES] [--write]
"""

import re
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from parity import engine
from parity.catalogue.plan import plan
from parity.engine.undefined import Undefined
from parity.model.design import Design
from parity.model.outcome import Classes
from parity.model.progress import Progress
from parity.model.sample import Grouping, Model, Sample, Target
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.model.source import Source
from parity.model.task import Task

PAGE = Path(__file__).parent.parent / "docs" / "coverage.md"
DESIGNS = ("independent", "clusters", "weights", "both")
SIZES = {"small": (20, 5), "usual": (60, 8)}
POPULATION = 400_000, 4
REPLICATES = 500
GRADES = np.array([0.2, 0.5])


class Interval(NamedTuple):
    name: str
    statistic: str
    bounds: str = ""
    """What stands between the statistic's id and _lower."""
    audit: str = "plain"
    versus: str | None = None
    at: str | None = None


INTERVALS = (
    Interval("Sensitivity (Wilson)", "sensitivity"),
    Interval("PPV (Wilson)", "ppv"),
    Interval("Sensitivity (exact)", "sensitivity", audit="exact"),
    Interval("Accuracy", "accuracy"),
    Interval("Likelihood ratio +", "lr_positive"),
    Interval("NPV at a stated prevalence", "npv", audit="stated"),
    Interval("Kappa", "kappa"),
    Interval("Quadratic kappa", "kappa_quadratic", audit="graded"),
    Interval("AUC, and so Gini", "auc"),
    Interval("Calibration intercept", "calibration_intercept"),
    Interval("Calibration slope", "calibration_slope"),
    Interval("Intercept at a stated prevalence", "calibration_intercept", "", "stated", None, "*"),
    Interval("Observed / expected", "observed_expected"),
    Interval("Net benefit", "net_benefit_at_threshold"),
    Interval("AUC difference, models", "auc_difference", versus="old"),
    Interval("Sensitivity difference, models", "sensitivity_difference", versus="old"),
    Interval("AUC difference, groups", "auc_difference", versus="eye=left"),
    Interval("Sensitivity difference, groups", "sensitivity_difference", versus="eye=left"),
    Interval("Selection rate ratio", "selection_rate_ratio", versus="eye=left"),
    Interval("Population stability index", "psi", versus="eye=left"),
    Interval("AUC, bootstrap", "auc", "_boot"),
    Interval("F1, bootstrap", "f1", "_boot"),
    Interval("MCC, bootstrap", "mcc", "_boot"),
    Interval("Brier score, bootstrap", "brier", "_boot"),
    Interval("Average precision, bootstrap", "average_precision", "_boot"),
)


def draw(random: np.random.Generator, design: str, clusters: int, each: int) -> dict:
    """A cluster shares its risk, and also how far the models misjudge it."""
    clustered, weighted = design in ("clusters", "both"), design in ("weights", "both")
    offered = each * (2 if weighted else 1)
    cluster = np.repeat(np.arange(clusters), offered)
    rows = len(cluster)

    def effect(shared: float) -> np.ndarray:
        own = random.normal(size=rows)
        common = random.normal(size=clusters)[cluster] if clustered else random.normal(size=rows)
        return np.sqrt(shared) * common + np.sqrt(1 - shared) * own

    eye = (np.arange(rows) % 2).astype(np.int32)
    risk = 1.8 * effect(0.3) + 0.6 * eye - 0.9
    latent = risk + random.logistic(size=rows)
    event = latent > 0
    # Enriched with positives: about half of the rows are kept, as many as in other designs.
    chance = np.where(event, 0.75, 0.35) * np.where(random.random(rows) < 0.5, 0.8, 1.2)
    kept = random.random(rows) < chance if weighted else np.ones(rows, bool)
    columns = {
        "truth": (~event).astype(np.int32),
        "grade": np.digitize(latent, [-1.5, 1]).astype(np.int32),
        "new": expit(0.8 * (risk + effect(0.5))),
        "old": expit(0.6 * (risk + 1.5 * effect(0.5))),
        "eye": eye,
        "weight": 1 / chance,
    }
    columns = {name: column[kept] for name, column in columns.items()}
    columns["cluster"] = np.unique(cluster[kept], return_inverse=True)[1].astype(np.int32)
    return columns


def audit_of(rows: dict, design: str, kind: str) -> tuple[Sample, Settings]:
    clustered, weighted = design in ("clusters", "both"), design in ("weights", "both")
    models = tuple(
        Model(name=name, score=rows[name], threshold=0.5, probabilities=True, score_columns=(name,))
        for name in ("new", "old")
    )
    if kind == "graded":
        models = (Model(name="new", predicted=np.digitize(rows["new"], GRADES).astype(np.int32)),)
    target = Target(
        outcome=Classes(("1", "2", "3"), True) if kind == "graded" else Classes(("yes", "no")),
        truth=rows["grade" if kind == "graded" else "truth"],
        truth_column="truth",
        models=models,
    )
    sample = Sample(
        targets=(target,),
        groupings=(Grouping("eye", ("left", "right"), rows["eye"], baseline=0),),
        prevalence=(0.1, 0.9) if kind == "stated" else None,
        design=Design(clusters=int(rows["cluster"].max()) + 1 if clustered else None),
        clusters=rows["cluster"] if clustered else None,
        weights=rows["weight"] if weighted else None,
        source=Source(name="", sha256="", from_file=False, rows_read=len(rows["truth"])),
    )
    settings = Settings(
        cluster="cluster" if clustered else None,
        weight="weight" if weighted else None,
        interval="exact" if kind == "exact" else "wilson",
        bootstrap=REPLICATES,
    )
    return sample, settings


@cache
def tasks_of(design: str, interval: Interval, ends: tuple[str, ...]) -> list[Task]:
    """Empty if the design leaves the interval out."""
    ids = [interval.statistic + (interval.bounds + end if end else "") for end in ends]
    return [
        task
        for task in _plan(design, interval.audit)
        if task.key.statistic in ids
        and (task.key.model, task.key.versus) == ("new", interval.versus)
        and (task.key.group is None or interval.versus)
        and bool(task.key.at) == bool(interval.at)
    ]


@cache
def _plan(design: str, kind: str) -> list[Task]:
    sample, settings = audit_of(draw(np.random.default_rng(0), design, 60, 8), design, kind)
    return plan(Shape.of(sample), settings)


def readings(
    rows: dict, design: str, intervals: Sequence[Interval], ends: tuple[str, ...], seed: int
) -> np.ndarray:
    found = np.full((len(intervals), len(ends)), np.nan)
    for kind in {interval.audit for interval in intervals}:
        wanted = {
            at: tasks_of(design, each, ends)
            for at, each in enumerate(intervals)
            if each.audit == kind
        }
        sample, settings = audit_of(rows, design, kind)
        settings = Settings(**vars(settings) | {"seed": seed})
        tasks = [task for some in wanted.values() for task in some]
        study = engine.begin(sample, settings, tasks, Progress())
        for at, some in wanted.items():
            with suppress(Undefined):
                found[at] = [study.reading(task.work, task.part) for task in some] or np.nan
    return found


@cache
def truths(intervals: tuple[Interval, ...]) -> np.ndarray:
    """Every design samples from one population, and a very large plain sample stands for it."""
    rows = draw(np.random.default_rng(1), "independent", *POPULATION)
    return readings(rows, "independent", intervals, ("",), 1)[:, 0]


def coverage(
    design: str,
    size: str,
    studies: int,
    intervals: tuple[Interval, ...] = INTERVALS,
    analysed_as=None,
) -> np.ndarray:
    """Percent of the studies that gave an interval; NaN if none did."""
    random = np.random.default_rng([2026, DESIGNS.index(design), SIZES[size][0]])
    bounds = np.array(
        [
            readings(
                draw(random, design, *SIZES[size]),
                analysed_as or design,
                intervals,
                ("_lower", "_upper"),
                seed,
            )
            for seed in range(studies)
        ]
    )
    held = (bounds[..., 0] <= truths(intervals)) & (truths(intervals) <= bounds[..., 1])
    given = np.count_nonzero(~np.isnan(bounds[..., 0]), axis=0)
    return np.where(given, 100 * held.sum(axis=0) / np.maximum(given, 1), np.nan)


def table(studies: int, sizes: Sequence[str]) -> str:
    cells = list(product(sizes, DESIGNS))
    with ProcessPoolExecutor(2) as pool:
        runs = [pool.submit(coverage, design, size, studies) for size, design in cells]
        columns = [run.result() for run in runs]

    def cell(percent: float) -> str:
        if np.isnan(percent):
            return "left out"
        return f"{percent:.1f}" if 93 <= round(percent, 1) <= 97 else f"**{percent:.1f}**"

    lines = [
        "| interval | " + " | ".join(f"{size}: {design}" for size, design in cells) + " |",
        "|---" + "|--:" * len(cells) + "|",
    ]
    for interval, row in zip(INTERVALS, np.transpose(columns), strict=True):
        lines.append(f"| {interval.name} | " + " | ".join(map(cell, row)) + " |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    counts = [int(word) for word in sys.argv[1:] if word.isdigit()]
    made = table(
        counts[0] if counts else 2000, ["usual"] if "--usual" in sys.argv else ["usual", "small"]
    )
    print(made)
    if "--write" in sys.argv:
        PAGE.write_text(re.sub(r"(?m)(^\|.*\n)+", made, PAGE.read_text(), count=1))
