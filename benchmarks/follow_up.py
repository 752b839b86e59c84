"""Times the measures under follow-up times, beside riskRegression and scikit-survival.

    python benchmarks/follow_up.py [PYTHON]

PYTHON is one that has scikit-survival, which is otherwise left out. It prints Markdown rows. Times
are processor seconds, the best of three, without reading the rows or loading packages.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import parity
from parity import engine
from parity.catalogue.plan import Offer
from parity.load import load
from parity.model.machine import Machine
from parity.model.progress import Announcer, Progress
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.reference.install import add_on, choice

OPTIONS = {"truth": "status", "positive": "1", "time": "time", "horizon": 1, "score": "risk"}
SCORE = """
d <- read.csv(commandArgs(TRUE)[1]); Hist <- prodlim::Hist; Surv <- survival::Surv
score <- function() riskRegression::Score(list(d$risk), Hist(time, status) ~ 1, d, times = 1,
  cens.model = "km", null.model = FALSE, contrasts = FALSE, verbose = 0)
seconds <- replicate(3, sum(system.time(found <<- score())[1:2]))
cat(min(seconds), found$AUC$score$AUC)
"""
SCIKIT_SURVIVAL = """
import sys, time, numpy as np
from sksurv import metrics, util
times, status, risk = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1).T
y = util.Surv.from_arrays(status == 1, times)
start = time.process_time()
auc = metrics.cumulative_dynamic_auc(y, y, risk, [1])[0][0]
metrics.brier_score(y, y, 1 - risk, [1])
middle = time.process_time()
metrics.concordance_index_censored((status == 1) & (times <= 1), times, risk)
print(middle - start, auc, time.process_time() - middle)
"""


def rows(count: int, competing: float = 0) -> dict[str, np.ndarray]:
    random = np.random.default_rng(1)
    hazard = 0.2 * np.exp(random.normal(size=count))
    ends = [random.uniform(0, 3, count), random.exponential(1 / hazard)]
    ends += [random.exponential(1 / competing, count)] if competing else []
    risk = np.minimum(-np.expm1(-hazard - competing) * hazard / (hazard + competing), 0.999)
    return {"time": np.min(ends, axis=0), "status": np.argmin(ends, axis=0), "risk": risk}


def in_engine(data: dict[str, np.ndarray], *measures: str) -> tuple[float, float]:
    """The seconds for these measures with their intervals, and the value of the first."""
    settings = Settings.from_options(OPTIONS)
    sample = load(data, settings)
    offer = Offer(Shape.of(sample), settings)
    ids = [measure + end for measure in measures for end in ("", "_lower", "_upper")]
    tasks, seconds = [offer.task(offer.checks(id)[0].key) for id in ids], []
    for _ in range(3):
        start = time.process_time()
        found = engine.compute(sample, settings, tasks, Progress())
        seconds.append(time.process_time() - start)
    return min(seconds), found.values[tasks[0].key]


def numbers(*command: object) -> list[float]:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    return [float(word) for word in done.stdout.split()]


def whole_audit(count: int, competing: float) -> None:
    data, start = rows(count, competing), time.process_time()
    parity.compute(data, **OPTIONS)
    print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6)


def main(other_python: str = "") -> None:
    runtime, data = choice.obtain(Machine(), Announcer()), rows(100_000)
    add_on.provide(runtime, False, Announcer())
    ours, auc = in_engine(data, "auc", "brier")
    print("| 100,000 rows | seconds | against parity | AUC |\n|---|--:|--:|--:|")
    print(f"| parity: AUC and Brier score, with intervals | {ours:.3f} | | {auc:.6f} |")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.csv")
        columns = np.column_stack(list(data.values()))
        np.savetxt(file, columns, "%.17g", ",", header=",".join(data), comments="")
        seconds, auc = numbers(runtime.rscript, "--vanilla", "-e", SCORE, file)
        times = f"{seconds:.2f} | {seconds / ours:.0f}×"
        print(f"| riskRegression::Score: the same | {times} | {auc:.6f} |")
        harrell, _ = in_engine(data, "harrell_c")
        print(f"| parity: Harrell's C, with its interval | {harrell:.3f} | | |")
        if other_python:
            seconds, auc, pairs = numbers(other_python, "-c", SCIKIT_SURVIVAL, file)
            times = f"{seconds:.2f} | {seconds / ours:.0f}×"
            print(f"| scikit-survival: AUC and Brier score, no intervals | {times} | {auc:.6f} |")
            times = f"{pairs:.1f} | {pairs / harrell:.0f}×"
            print(f"| scikit-survival: Harrell's C, no interval | {times} | |")
    print("\n| `parity.compute`, every default measure | seconds | peak GB |\n|---|--:|--:|")
    for count, competing in (100_000, 0), (1_000_000, 0), (1_000_000, 0.3):
        seconds, peak = numbers(sys.executable, __file__, "--whole", count, competing)
        name = f"{count:,} rows" + (", competing events" if competing else "")
        print(f"| {name} | {seconds:.1f} | {peak:.2f} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--whole"]:
        whole_audit(int(sys.argv[2]), float(sys.argv[3]))
    else:
        main(*sys.argv[1:])
