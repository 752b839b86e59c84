"""How often each side of the 95% intervals under follow-up times misses the true value.

    python -m benchmarks.coverage_follow_up [STUDIES] [--write]

It prints Markdown rows. A cell is "lower bound too high / upper bound too low", in percent; an
undefined bound misses nothing. The true values are those of one very large study. The two subgroups
are alike, so the two sides of their difference add up to the size of its test.
"""

from dataclasses import dataclass, replace

import numpy as np

from benchmarks.coverage_page import STUDIES, markdown, publish
from parity import engine
from parity.catalogue.plan import Offer
from parity.model.design import Design
from parity.model.outcome import CENSORED, COMPETING, EVENT, TimeToEvent
from parity.model.progress import Progress
from parity.model.sample import Grouping, Model, Sample, Target
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.model.source import Source

VERY_LARGE = 300_000
CLUSTER_SIZE = 5
ONE_MODEL = (
    "observed_risk auc harrell_c uno_c brier scaled_brier expected_risk observed_expected "
    "calibration_slope calibration_intercept sensitivity specificity ppv npv accuracy f1 "
    "youden_index lr_positive lr_negative net_benefit_at_threshold"
)
COMPARED = (
    "auc harrell_c uno_c brier scaled_brier observed_expected calibration_slope sensitivity "
    "specificity ppv net_benefit_at_threshold"
)
ROWS = {
    **{f"`{id}`": (id, None) for id in ONE_MODEL.split()},
    **{f"`{id}`, two models": (f"{id}_difference", "old") for id in COMPARED.split()},
    **{f"`{id}`, two groups": (f"{id}_difference", "half=b") for id in COMPARED.split()},
}


@dataclass(frozen=True)
class Scenario:
    events: int
    """By the horizon, on average."""
    effect: float = 1
    """The log hazard ratio of a standard deviation. 1 gives an AUC near 0.77, and 1.6 near 0.87."""
    hazard: float = 0.12
    competing: float = 0
    design: str = ""


SCENARIOS = {
    "10 events": Scenario(10),
    "10, AUC 0.95": Scenario(10, 2.5, 0.02),
    "20, AUC 0.87": Scenario(20, 1.6, 0.06),
    "20, common": Scenario(20, hazard=0.6),
    "40 events": Scenario(40),
    "15, competing": Scenario(15, competing=0.3),
    "40, competing": Scenario(40, competing=0.3),
    "130, competing": Scenario(130, 0.8, competing=0.3),
    "40, clusters": Scenario(40, design="clusters"),
    "40, weights": Scenario(40, design="weights"),
}


def study(random: np.random.Generator, of: Scenario, rows: int) -> Sample:
    """The horizon is 1. By then nearly half of the rows would be censored."""
    marker, noise, frailty = random.normal(size=(3, rows))
    clusters = weights = None
    if of.design == "clusters":
        clusters = (np.arange(rows) // CLUSTER_SIZE).astype(np.int32)
        marker, frailty = (marker + random.normal(size=rows)[clusters]) / 2**0.5, frailty[clusters]
    if of.design == "weights":  # rows with a high marker are sampled three times as often
        high = random.random(rows) < 0.75
        marker, weights = np.abs(marker) * np.where(high, 1, -1), np.where(high, 1.0, 3.0)
    hazard = of.hazard * np.exp(of.effect * marker + (0 if clusters is None else frailty / 2))
    ends = [random.exponential(1 / hazard), random.uniform(0, 2, rows)]
    ends.append(random.exponential(1 / of.competing, rows) if of.competing else np.inf * hazard)

    def model(name: str, seen: np.ndarray) -> Model:
        own = of.hazard * np.exp(of.effect * seen)
        risk = np.minimum(-np.expm1(-own - of.competing) * own / (own + of.competing), 1 - 1e-12)
        cut = {"threshold": -np.expm1(-1.5 * of.hazard), "horizon": 1.0}
        return Model(name=name, score=risk, probabilities=True, score_columns=(name,), **cut)

    competing = ("2",) if of.competing else ()
    target = Target(
        outcome=TimeToEvent(time_column="time", event="1", censored="0", competing=competing),
        truth=np.array([EVENT, CENSORED, COMPETING], np.int32)[np.argmin(ends, axis=0)],
        truth_column="status",
        times=np.min(ends, axis=0),
        models=(model("new", marker), model("old", 0.8 * marker + 0.6 * noise)),
    )
    return Sample(
        targets=(target,),
        groupings=(Grouping("half", ("a", "b"), (np.arange(rows) % 2).astype(np.int32)),),
        design=Design(clusters=None if clusters is None else int(clusters[-1]) + 1),
        clusters=clusters,
        weights=weights,
        source=Source(name="", sha256="", from_file=False, rows_read=rows),
    )


def misses(of: Scenario, studies: int) -> dict[str, str]:
    random = np.random.default_rng(1)
    large = study(random, of, VERY_LARGE)
    named = {"clusters": {"cluster": "c"}, "weights": {"weight": "w", "weight_type": "sampling"}}
    settings = replace(Settings(time="time"), **named.get(of.design, {}))
    offer = Offer(Shape.of(large), settings)
    tasks = {}
    for label, (id, versus) in ROWS.items():
        group = "half=a" if versus == "half=b" else None
        found = [
            offer.task(each.key)
            for end in ("", "_lower", "_upper")
            for each in offer.checks(id + end)
            if (each.key.model, each.key.group, each.key.versus) == ("new", group, versus)
        ]
        if found:
            tasks[label] = found

    def values(sample: Sample, some: list) -> list[float]:
        readings = engine.compute(sample, settings, some, Progress()).values
        return [readings.get(task.key, np.nan) for task in some]

    of_all_rows = [value for value, *_ in tasks.values() if not value.key.group]
    truths = np.zeros(len(tasks))
    truths[: len(of_all_rows)] = values(large, of_all_rows)
    rows = round(of.events / np.mean((large.truth == EVENT) & (large.target.times <= 1)))
    ends = [end for _, *both in tasks.values() for end in both]
    bounds = np.array([values(study(random, of, rows), ends) for _ in range(studies)])
    lower, upper = bounds[:, ::2], bounds[:, 1::2]
    high, low = (100 * missed.mean(axis=0) for missed in (lower > truths, upper < truths))
    cells = (
        f"**{a:.1f} / {b:.1f}**" if max(a, b) > 5 else f"{a:.1f} / {b:.1f}"
        for a, b in zip(high, low, strict=True)
    )
    return dict(zip(tasks, cells, strict=True))


def table(studies: int) -> str:
    found = {name: misses(scenario, studies) for name, scenario in SCENARIOS.items()}
    rows = [[label, *(each.get(label, "left out") for each in found.values())] for label in ROWS]
    return markdown(["interval", *found], rows)


if __name__ == "__main__":
    publish("follow-up", table(STUDIES))
