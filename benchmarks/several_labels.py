"""The engine against scikit-learn, on the measures of all labels together.

python benchmarks/several_labels.py [ROWS]
"""

import sys
import time
from collections.abc import Callable

import numpy as np
from sklearn import metrics

from parity import engine
from parity.catalogue.labels import MEASURES
from parity.catalogue.plan import plan
from parity.load import load
from parity.load.arrays import gather
from parity.model.progress import Progress
from parity.model.settings import Settings
from parity.model.shape import Shape

LABELS, REPEATS = (10, 25, 50, 100), 3


def by_scikit_learn(truth: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    calls = scores >= 0.5
    found = {
        "hamming_loss": metrics.hamming_loss(truth, calls),
        "accuracy": metrics.accuracy_score(truth, calls),
        "macro_auc": metrics.roc_auc_score(truth, scores),
        "micro_auc": metrics.roc_auc_score(truth, scores, average="micro"),
        "macro_average_precision": metrics.average_precision_score(truth, scores),
    }
    for average in ("micro", "macro", "weighted", "samples"):
        values = metrics.precision_recall_fscore_support(
            truth, calls, average=average, zero_division=np.nan
        )
        names = (f"{average}_{name}" for name in ("precision", "recall", "f1"))
        found |= dict(zip(names, values[:3], strict=True))
    return found


def timed(run: Callable[[], dict[str, float]]) -> tuple[float, dict[str, float]]:
    """The least CPU time of a few runs."""
    seconds = []
    for _ in range(REPEATS):
        start, values = time.process_time(), run()
        seconds.append(time.process_time() - start)
    return min(seconds), values


def row_of(rows: int, labels: int) -> str:
    random = np.random.default_rng(labels)
    truth = random.random((rows, labels)) < np.linspace(0.02, 0.3, labels)
    scores = 1 / (1 + np.exp(-random.normal(2.0 * truth - 1.5)))
    data, options = gather(None, {"truth": truth, "score": scores}, None)
    settings = Settings.from_options(options)
    sample = load(data, settings)
    ids = {row.id for row in MEASURES}
    together = [task for task in plan(Shape.of(sample), settings) if task.work.target is None]

    def ours(tasks: list) -> dict[str, float]:
        values = engine.compute(sample, settings, tasks, Progress()).values
        return {key.statistic: value for key, value in values.items()}

    seconds, values = timed(lambda: ours([t for t in together if t.key.statistic in ids]))
    with_intervals, _ = timed(lambda: ours(together))
    theirs, expected = timed(lambda: by_scikit_learn(truth, scores))
    assert max(abs(values[id] - expected[id]) for id in ids) < 1e-10
    return (
        f"| {labels} | {seconds:.2f} s | {theirs:.2f} s | {theirs / seconds:.1f} "
        f"| {with_intervals:.2f} s |"
    )


if __name__ == "__main__":
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    print(f"{len(MEASURES)} measures of {rows:,} rows. CPU time, the least of {REPEATS} runs.\n")
    print("| labels | engine | scikit-learn | times as fast | engine, with every interval |")
    print("|---|---|---|---|---|")
    for labels in LABELS:
        print(row_of(rows, labels), flush=True)
