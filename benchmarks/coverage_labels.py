"""How often each side of a 95% interval over all labels misses, as rows for docs/coverage.md.

python -m benchmarks.coverage_labels [STUDIES] [--write]
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from benchmarks.coverage_page import STUDIES, markdown, publish
from parity import engine
from parity.catalogue.labels import MEASURES
from parity.engine.undefined import Undefined
from parity.model.design import Design
from parity.model.outcome import Classes
from parity.model.progress import Progress
from parity.model.sample import Model, Sample, Target
from parity.model.settings import Settings
from parity.model.source import Source
from parity.model.task import Work

POPULATION = 200_000


class Setting(NamedTuple):
    name: str
    rows: int
    prevalences: list[float]
    separation: float
    cluster_size: int = 1


SETTINGS = (
    Setting("100 rows, 5 labels with 10 to 40 positives", 100, [0.1, 0.15, 0.2, 0.3, 0.4], 1.5),
    Setting("The same, AUC 0.99", 100, [0.1, 0.15, 0.2, 0.3, 0.4], 3.3),
    Setting(
        "300 rows, 14 labels with 10 to 40 positives", 300, [*np.linspace(0.033, 0.133, 14)], 2
    ),
    Setting("300 rows, 50 labels with 10 positives, AUC 0.76", 300, [0.033] * 50, 1),
    Setting("15 clusters of 10 rows, 5 labels", 150, [0.1, 0.15, 0.2, 0.3, 0.4], 1.5, 10),
)


def draw(random: np.random.Generator, setting: Setting, rows: int) -> Sample:
    """A row's labels, and its errors, share a part of their variance. So do a cluster's."""
    clusters = (np.arange(rows) // setting.cluster_size).astype(np.int32)

    def dependent() -> np.ndarray:
        shared = random.normal(size=clusters[-1] + 1)[clusters] + random.normal(size=rows)
        return 0.2**0.5 * shared + 0.6**0.5 * random.normal(size=(len(setting.prevalences), rows))

    truth = dependent() < ndtri(setting.prevalences)[:, None]
    scores = expit(dependent() + setting.separation * (truth - 0.6))
    targets = tuple(
        Target(
            outcome=Classes(("1", "0")),
            truth=(~has).astype(np.int32),
            models=(Model(name="m", score=score, threshold=0.5, score_columns=("s",)),),
            label=str(at),
        )
        for at, (has, score) in enumerate(zip(truth, scores, strict=True))
    )
    source = Source(name="", sha256="", from_file=False, rows_read=rows)
    if setting.cluster_size == 1:
        return Sample(targets=targets, source=source)
    design = Design(cluster_column="c", clusters=int(clusters[-1]) + 1)
    return Sample(targets=targets, source=source, clusters=clusters, design=design)


def answers(sample: Sample, modifier: str, *parts: str) -> np.ndarray:
    study = engine.begin(sample, Settings(), [], Progress())

    def read(measure: str, part: str) -> float:
        try:
            return float(study.reading(Work(measure, None, modifier, 0), part))
        except Undefined:
            return np.nan

    return np.array([[read(row.measure, part) for row in MEASURES] for part in parts])


def miss_rates(setting: Setting, samples: int, population: int = POPULATION) -> np.ndarray:
    """For each measure: the lower bound above the truth, the upper one below it, and undefined."""
    random = np.random.default_rng(22)
    (true,) = answers(draw(random, setting, population), "value", "value")
    drawn = (draw(random, setting, setting.rows) for _ in range(samples))
    lower, upper = np.stack([answers(s, "interval", "lower", "upper") for s in drawn], axis=1)
    return np.array([lower > true, upper < true, np.isnan(lower)]).mean(axis=1).T


def table(samples: int) -> str:
    def cell(high: float, low: float, undefined: float) -> str:
        text = f"{high:.1f} / {low:.1f}" + (f" ({undefined:.0f}% undefined)" if undefined else "")
        return f"**{text}**" if round(max(high, low), 1) > 5 else text

    rates = np.stack([miss_rates(setting, samples) for setting in SETTINGS], axis=1) * 100
    rows = [
        [f"`{row.id}`", *(cell(*percents) for percents in each)]
        for row, each in zip(MEASURES, rates, strict=True)
    ]
    return markdown(["measure", *(each.name for each in SETTINGS)], rows)


if __name__ == "__main__":
    publish("labels", table(STUDIES))
