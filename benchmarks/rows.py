"""The rows of the table. Each function measures parity and its peer, one after the other."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv
from timing import Usage, printed, whole_process

import parity
from parity.handoff.analysis import analysis_script
from parity.handoff.columns import columns

HERE = Path(__file__).parent
PARITY = [sys.executable, "-m", "parity"]
DESIGN = {"cluster": "cluster", "weight": "w"}
ROWS_IN_A_CLUSTER = 5
REPLICATES, REPLICATES_OF_BOOT = 2000, 500


class Row(NamedTuple):
    work: str
    ours: float
    peer: str
    theirs: float
    target: float
    """The largest ratio of ours to the peer's that meets it."""
    unit: str = "s"


@dataclass(frozen=True)
class Bench:
    folder: Path
    rscript: str
    evidently_python: str
    shrink: int

    def table(self, rows: int, designed: bool) -> pa.Table:
        rows = max(rows // self.shrink, 200)
        random = np.random.default_rng(rows)
        truth = (random.random(rows) < 0.3).astype(int)
        noise, more = random.normal(size=rows), {}
        if designed:
            cluster = np.arange(rows) // ROWS_IN_A_CLUSTER
            noise = (noise + random.normal(size=rows)[cluster]) / np.sqrt(2)
            more = {"cluster": cluster + 1, "w": random.uniform(0.5, 4, rows).round(3)}
        return pa.table({"y": truth, "s": 1 / (1 + np.exp(1.5 - 1.5 * truth - noise)), **more})

    def file(self, rows: int, designed: bool = False) -> Path:
        path = self.folder / f"{rows}-{designed}.csv"
        if not path.exists():
            pyarrow.csv.write_csv(self.table(rows, designed), path)
        return path

    def inside(self, name: str, rows: int) -> float:
        return float(printed(sys.executable, HERE / "peers.py", name, self.file(rows)))

    def in_r(self, name: str, rows: int) -> list[object]:
        return [self.rscript, "--vanilla", HERE / "peers.R", name, self.file(rows)]

    def analysis(self, rows: int, designed: bool = False) -> Callable[[], Usage]:
        """The hexadecimal columns stay empty: a user's file has none for R to wade through."""
        table = self.table(rows, designed)
        audit = parity.compute(table, truth="y", score="s", **(DESIGN if designed else {}))
        results = audit._run.results
        others = {"row": np.arange(len(table)), "exact": pa.nulls(len(table), pa.int8())}
        cells = {
            heading: others[column.kind] if column.kind in others else table[column.source]
            for column, heading in columns(results.layout).items()
        }
        pyarrow.csv.write_csv(pa.table(cells), self.folder / "data.csv")
        (self.folder / "analysis.R").write_bytes(analysis_script(results))
        return partial(whole_process, self.rscript, "--vanilla", "analysis.R", cwd=self.folder)


def audit(bench: Bench, rows: int, *options: str, designed: bool = False) -> Usage:
    design = [f"--{name}={column}" for name, column in DESIGN.items() if designed]
    flags = "--truth", "y", "--score", "s", "--out", bench.folder / "out", *design, *options
    return whole_process(*PARITY, "report", bench.file(rows, designed), *flags)


def in_turns(times: int, *works: Callable[[], Usage]) -> list[float]:
    """The best time of each. In turns, so that a slow spell of the machine meets them alike."""
    turns = [[work() for work in works] for _ in range(times)]
    return [min(runs).seconds for runs in zip(*turns, strict=True)]


def core(bench: Bench) -> Iterator[Row]:
    work = "Table, ROC, AUC, DeLong, threshold; 1 million rows"
    ours = bench.inside("parity_core", 10**6)
    yield Row(work, ours, "caret + pROC", float(printed(*bench.in_r("core", 10**6))), 1 / 15)
    yield Row(work, ours, "scikit-learn, no interval", bench.inside("scikit_learn", 10**6), 1 / 4)


def bootstrap(bench: Bench) -> Iterator[Row]:
    ours = bench.inside("parity_bootstrap_of_auc", 10**4)
    area = float(printed(*bench.in_r("bootstrap", 10**4)))
    yield Row("The AUC's interval, 2,000 replicates; 10,000 rows", ours, "pROC", area, 1 / 20)
    work, ours = "Every interval, the same size", bench.inside("parity_bootstrap", 10**4)
    factor = REPLICATES // REPLICATES_OF_BOOT
    some = float(printed(*bench.in_r("boot", 10**4), REPLICATES_OF_BOOT))
    peer = f"`boot` with caret, pROC, yardstick ({REPLICATES_OF_BOOT} replicates × {factor})"
    yield Row(work, ours, peer, some * factor, 1 / 30)


def small(bench: Bench) -> Iterator[Row]:
    bare = partial(whole_process, *bench.in_r("script", 1000))
    ours, script = in_turns(7, partial(audit, bench, 1000), bare)
    yield Row("Audit with PDF; 1,000 rows", ours, "a bare R script", script, 1.2)
    second = bench.inside("parity_second_audit", 1000)
    yield Row("Second audit, no PDF", second, "that script", script, 0.15)


def evidently(bench: Bench) -> Iterator[Row]:
    command = bench.evidently_python, HERE / "peers.py", "evidently", bench.file(10**5)
    own = partial(audit, bench, 10**5, "--no-pdf")
    ours, theirs = in_turns(3, own, partial(whole_process, *command))
    yield Row("Audit to HTML; 100,000 rows", ours, "Evidently, unchecked", theirs, 0.35)


def million(bench: Bench) -> Iterator[Row]:
    ours, theirs = in_turns(3, partial(audit, bench, 10**6, "--no-pdf"), bench.analysis(10**6))
    yield Row("Audit to HTML; 1 million rows", ours, "its `analysis.R`", theirs, 0.35)


def design(bench: Bench) -> Iterator[Row]:
    own = partial(audit, bench, 500_000, "--no-pdf", designed=True)
    ours, theirs = in_turns(3, own, bench.analysis(500_000, designed=True))
    yield Row("Clustered, weighted audit; 500,000 rows", ours, "its `analysis.R`", theirs, 0.45)


def design_growth(bench: Bench) -> Iterator[Row]:
    base, large = (audit(bench, n, "--no-pdf", designed=True) for n in (500_000, 5_000_000))
    work = "5 million clustered, weighted rows"
    yield Row(work, large.seconds, "500,000", base.seconds, 12)
    yield Row(f"{work}, memory", large.gigabytes, "500,000", base.gigabytes, 12, "GB")


def _growth(bench: Bench, kind: str, *options: str) -> Iterator[Row]:
    base, large = (audit(bench, rows, "--no-pdf", *options) for rows in (10**6, 10**7))
    work = f"10 million rows of {kind}"
    yield Row(work, large.seconds, "1 million", base.seconds, 11)
    yield Row(f"{work}, memory", large.gigabytes, "the limit", 4, 1, "GB")


def probabilities_growth(bench: Bench) -> Iterator[Row]:
    return _growth(bench, "probabilities")


def marker_growth(bench: Bench) -> Iterator[Row]:
    return _growth(bench, "a marker", "--probabilities", "no")


USUAL = (core, bootstrap, small, evidently, million, design, design_growth)
ALL: dict[str, Callable[[Bench], Iterator[Row]]] = {
    each.__name__: each for each in (*USUAL, probabilities_growth, marker_growth)
}
