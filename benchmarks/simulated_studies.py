"""Studies drawn from known populations, for interval_coverage.py."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtri, softmax

from parity.model.design import Design
from parity.model.outcome import Classes
from parity.model.sample import Grouping, Model, Sample, Target
from parity.model.settings import Settings
from parity.model.source import Source


class Scenario(NamedTuple):
    column: str
    rows: int
    prevalence: float
    auc: float
    cluster_size: int = 1
    shared_truth: float = 0.3
    """The share of the risk's variance that a cluster's rows have in common."""
    weighted: bool = False
    spread: float = 1
    """Of the positives' scores, over that of the negatives'."""


SCENARIOS = (
    Scenario("usual", 480, 0.4, 0.8),
    Scenario("usual", 480, 0.4, 0.8, cluster_size=8),
    Scenario("usual", 480, 0.4, 0.8, weighted=True),
    Scenario("usual", 480, 0.4, 0.8, cluster_size=8, weighted=True),
    Scenario("10 to 40 events", 100, 0.1, 0.75),
    Scenario("10 to 40 events", 150, 0.1, 0.9),
    Scenario("10 to 40 events", 600, 0.05, 0.85),
    Scenario("10 to 40 events", 80, 0.25, 0.85, spread=2),
    Scenario("10 to 40 events", 100, 0.15, 0.8, weighted=True),
    Scenario("near 0 or 1", 100, 0.1, 0.95),
    Scenario("near 0 or 1", 120, 1 / 3, 0.97),
    Scenario("near 0 or 1", 50, 0.5, 0.99),
    Scenario("10 to 30 clusters", 80, 0.4, 0.8, cluster_size=8),
    Scenario("10 to 30 clusters", 300, 0.2, 0.9, cluster_size=30),
    Scenario("10 to 30 clusters", 100, 0.4, 0.95, cluster_size=5),
    Scenario("10 to 30 clusters", 120, 0.4, 0.85, cluster_size=4, shared_truth=1),
    Scenario("10 to 30 clusters", 100, 0.3, 0.8, cluster_size=5, weighted=True),
)
SHARED_ERROR = 0.5
STATED_PREVALENCE = 0.05


def draw(random: np.random.Generator, scenario: Scenario) -> dict:
    """`new` is calibrated where the spread is 1, `twin` is just as good, and `old` is worse. The
    right eye has more events, and the sides of `coin` do not differ."""
    size, prevalence = scenario.cluster_size, scenario.prevalence
    rows = scenario.rows * (2 if scenario.weighted else 1)
    cluster = np.arange(rows) // (size * (2 if scenario.weighted and size > 1 else 1))

    def normal(shared: float = SHARED_ERROR) -> np.ndarray:
        common = random.normal(size=cluster[-1] + 1)[cluster]
        return np.sqrt(shared) * common + np.sqrt(1 - shared) * random.normal(size=rows)

    risk, common = normal(scenario.shared_truth), normal()
    event = risk > ndtri(1 - prevalence)
    apart = ndtri(scenario.auc) * np.hypot(1, scenario.spread)

    def model(skill: float) -> np.ndarray:
        error = np.sqrt(0.6) * common + np.sqrt(0.4) * normal()
        marker = np.where(event, skill + scenario.spread * error, error)
        return expit(logit(prevalence) + skill * (marker - skill / 2) / scenario.spread)

    grade = np.digitize(risk, ndtri([0.5 - prevalence / 2, 1 - prevalence]))
    errors = np.column_stack([normal() for _ in range(3)])
    # It finds half the events and raises as many false alarms, so its accuracy is that of no model.
    even = random.random(rows) < np.where(event, 0.5, prevalence / (1 - prevalence) / 2)
    chance = np.where(event, 0.75, 0.4) * random.choice([0.8, 1.2], rows)
    columns = {
        "truth": (~event).astype(np.int32),
        "new": model(apart),
        "twin": model(apart),
        "old": model(0.75 * apart),
        "even": (~even).astype(np.int32),
        "grade": grade.astype(np.int32),
        "proba": softmax(apart * (apart * np.eye(3)[grade] + errors), axis=1),
        "old proba": softmax(apart * np.eye(3)[grade] + errors + normal()[:, None] * [1, 0, -1], 1),
        "eye": (random.random(rows) < np.where(event, 0.6, 0.45)).astype(np.int32),
        "coin": random.integers(2, size=rows).astype(np.int32),
        "weight": 1 / chance,
        "cluster": cluster,
    }
    kept = random.random(rows) < chance if scenario.weighted else slice(None)
    columns = {name: column[kept] for name, column in columns.items()}
    columns["cluster"] = np.unique(columns["cluster"], return_inverse=True)[1].astype(np.int32)
    return columns


def audit_of(rows: dict, scenario: Scenario, kind: str, seed: int) -> tuple[Sample, Settings]:
    """`kind` is plain, exact, stated, youden or graded."""
    clustered, cut = scenario.cluster_size > 1, float(scenario.prevalence)
    if kind == "graded":
        names = {"new": "proba", "old": "old proba"}
        models = [
            Model(name=name, proba=rows[column], probabilities=True, score_columns=("1", "2", "3"))
            for name, column in names.items()
        ]
    else:
        own = {"threshold": "youden" if kind == "youden" else cut, "probabilities": True}
        models = [
            *(
                Model(name=n, score=rows[n], score_columns=(n,), **own)
                for n in ("new", "old", "twin")
            ),
            Model(name="even", predicted=rows["even"], pred_column="even"),
        ]
    target = Target(
        outcome=Classes(("1", "2", "3"), True) if kind == "graded" else Classes(("yes", "no")),
        truth=rows["grade" if kind == "graded" else "truth"],
        truth_column="truth",
        models=tuple(models),
    )
    bands = np.digitize(rows["new"], [cut / 2, min(2 * cut, 0.75)]).astype(np.int32)
    sample = Sample(
        targets=(target,),
        groupings=tuple(Grouping(name, ("a", "b"), rows[name], 0) for name in ("eye", "coin")),
        grades=Grouping("band", ("low", "middle", "high"), bands),
        prevalence=(STATED_PREVALENCE, 1 - STATED_PREVALENCE) if kind == "stated" else None,
        design=Design(clusters=int(rows["cluster"].max()) + 1 if clustered else None),
        clusters=rows["cluster"] if clustered else None,
        weights=rows["weight"] if scenario.weighted else None,
        source=Source(name="", sha256="", from_file=False, rows_read=len(rows["truth"])),
    )
    settings = Settings(
        cluster="cluster" if clustered else None,
        weight="weight" if scenario.weighted else None,
        interval="exact" if kind == "exact" else "wilson",
        prevalence=STATED_PREVALENCE if kind == "stated" else None,
        partial_auc=(0.8, 1.0),
        at_specificity=(0.9,),
        at_sensitivity=(0.9,),
        at_threshold=(0.5,),
        bootstrap=200,
        venkatraman=100,
        seed=seed,
    )
    return sample, settings
