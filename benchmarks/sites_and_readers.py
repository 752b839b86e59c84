"""The cost of the calibration measures in a large audit, and of the readers' jackknife.

python -m benchmarks.sites_and_readers [ROWS]
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.coverage_pooling import risks, roe_metz
from parity import engine, pipeline
from parity.model.machine import Machine
from parity.model.progress import Progress
from parity.reference.session import Session


def best_of(times: int, *works: Callable[[], object]) -> list[float]:
    """In turns, so that a slow spell of the machine meets them alike."""

    def seconds(work: Callable[[], object]) -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return np.min([[seconds(work) for work in works] for _ in range(times)], axis=0).tolist()


def calibration(rows: int) -> str:
    sample, settings = risks(np.random.default_rng(1), rows)
    plans = [
        pipeline.Plan(sample.with_target(models=sample.models[:1]), settings) for _ in range(2)
    ]
    plans[1].tasks = [t for t in plans[1].tasks if t.family not in ("calibration", "scaled_brier")]

    def both_sides(plan: pipeline.Plan) -> None:
        with Session(Machine(), Progress()) as session:
            pipeline.both_sides(plan, session, Progress())

    with_them, without = best_of(3, *(partial(both_sides, plan) for plan in plans))
    return (
        f"Python and R on {rows:,} rows: {with_them:.2f} s with the calibration measures and the "
        f"smooth curve, {without:.2f} s without: {with_them / without - 1:+.0%}. Target: +10%."
    )


def jackknife() -> str:
    sample, settings = roe_metz(np.random.default_rng(1), 20, 1000, 1.5, 0.03)
    plan = pipeline.Plan(sample.with_target(models=sample.models[:1]), settings)
    (seconds,) = best_of(3, lambda: engine.compute(plan.sample, settings, plan.tasks, Progress()))
    return f"The engine on 2,000 cases, 20 readers, 2 modalities: {seconds:.2f} s. Target: 1 s."


if __name__ == "__main__":
    print(jackknife(), flush=True)
    print(calibration(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
