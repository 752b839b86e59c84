"""Times parity and its peers side by side, and writes the table in docs/benchmarks.md.

Usage: run.py PYTHON, where PYTHON has Evidently. Run it on an otherwise idle machine.
"""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.csv

HERE = Path(__file__).parent
DOC = HERE.parent / "docs" / "benchmarks.md"
PARITY = [sys.executable, "-m", "parity"]
ENVIRONMENT = os.environ | {"DO_NOT_TRACK": "1"}


class Usage(NamedTuple):
    seconds: float
    gigabytes: float


def data_file(folder: Path, rows: int) -> Path:
    random = np.random.default_rng(rows)
    truth = (random.random(rows) < 0.3).astype(int)
    score = 1 / (1 + np.exp(1.5 - 1.5 * truth - random.normal(size=rows)))
    path = folder / f"{rows}.csv"
    pyarrow.csv.write_csv(pa.table({"y": truth, "s": score}), path)
    return path


def printed(*command: object) -> str:
    words = list(map(str, command))
    return subprocess.run(words, env=ENVIRONMENT, capture_output=True, text=True, check=True).stdout


def whole_process(*command: object, times: int = 3, cwd: Path | None = None) -> Usage:
    """The fastest run, with the peak of the memory that it and its children held together."""
    runs = []
    for _ in range(times):
        started, peak = time.perf_counter(), 0
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, env=ENVIRONMENT, **quiet)
        while process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
        if process.returncode:
            raise SystemExit(f"{command} ended with status {process.returncode}")
        runs.append(Usage(time.perf_counter() - started, peak / 1e9))
    return min(runs)


def row(work: str, ours: float, peer: str, theirs: float, target: float, unit: str = "s") -> str:
    """The target is the largest ratio of ours to the peer's that meets it."""

    def said(ratio: float) -> str:
        return f"1/{1 / ratio:.3g}" if ratio < 0.5 and target < 0.3 else f"{ratio:.2f}"

    met = "yes" if ours / theirs <= target else "**no**"
    cells = work, f"{ours:.3g} {unit}", peer, f"{theirs:.3g} {unit}", said(ours / theirs)
    line = f"| {' | '.join(cells)} | {said(target)} | {met} |"
    print(line, flush=True)
    return line


def measure(folder: Path, rscript: str, evidently_python: str) -> list[str]:
    files = {power: data_file(folder, 10**power) for power in range(3, 8)}

    def inside(name: str, power: int) -> float:
        return float(printed(sys.executable, HERE / "peers.py", name, files[power]))

    def in_r(name: str, power: int) -> list[object]:
        return [rscript, "--vanilla", HERE / "peers.R", name, files[power]]

    def audit(power: int, *options: str, times: int = 3) -> Usage:
        columns = "--truth", "y", "--score", "s", "--out", folder / "out"
        return whole_process(*PARITY, "report", files[power], *columns, *options, times=times)

    core, work = inside("parity_core", 6), "Table, ROC, AUC, DeLong, threshold; 1 million rows"
    lines = [
        row(work, core, "caret + pROC", float(printed(*in_r("core", 6))), 1 / 15),
        row(work, core, "scikit-learn, no interval", inside("scikit_learn", 6), 1 / 4),
        row(
            "`parity.compute`, 2,000 replicates; 10,000 rows",
            inside("parity_bootstrap", 4),
            "pROC's `ci.auc` alone",
            float(printed(*in_r("bootstrap", 4))),
            1 / 20,
        ),
    ]
    script = whole_process(*in_r("script", 3)).seconds
    evidently = whole_process(evidently_python, HERE / "peers.py", "evidently", files[5]).seconds
    to_html = "Audit to HTML; 100,000 rows", audit(5, "--no-pdf").seconds
    lines += [
        row("Audit with PDF; 1,000 rows", audit(3).seconds, "a bare R script", script, 2.5),
        row("Second audit, no PDF", inside("parity_second_audit", 3), "that script", script, 0.15),
        row(*to_html, "Evidently, unchecked", evidently, 1),
    ]
    million = audit(6, "--no-pdf").seconds
    audit(6, "--no-pdf", "--handoff", times=1)
    zipfile.ZipFile(folder / "out" / "handoff.zip").extractall(folder / "bundle")
    (reproduce,) = (folder / "bundle").rglob("reproduce.R")
    plain = whole_process(rscript, reproduce, times=1, cwd=reproduce.parent).seconds
    lines.append(row("Audit to HTML; 1 million rows", million, "its `reproduce.R`", plain, 0.7))
    for kind, options in (("probabilities", ()), ("a marker", ("--probabilities", "no"))):
        base = audit(6, "--no-pdf", *options).seconds if options else million
        large, work = audit(7, "--no-pdf", *options, times=1), f"10 million rows of {kind}"
        lines.append(row(work, large.seconds, "1 million", base, 12))
        lines.append(row(f"{work}, memory", large.gigabytes, "the limit", 6, 1, "GB"))
    return lines


def machine(versions: dict[str, str], evidently_python: str) -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, TypeError):
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    ask = "import importlib.metadata as m, sys; print(m.version(sys.argv[1]), end='')"
    libraries = {
        "Python": platform.python_version(),
        "NumPy": np.__version__,
        "scikit-learn": printed(sys.executable, "-c", ask, "scikit-learn"),
        "Evidently": printed(evidently_python, "-c", ask, "evidently"),
        **{name: versions[name] for name in ("R", "caret", "pROC")},
    }
    return (
        f"{processor}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}.\n{', '.join(map(' '.join, libraries.items()))}."
    )


def main(evidently_python: str) -> None:
    facts = json.loads(printed(*PARITY, "doctor", "--json"))
    with tempfile.TemporaryDirectory() as folder:
        lines = measure(Path(folder), facts["rscript"], evidently_python)
    head = ["| work | parity | peer | its figure | ratio | target | met |", "|---" * 7 + "|"]
    table = "\n".join([machine(facts["versions"], evidently_python), "", *head, *lines])
    before, start, rest = DOC.read_text().partition("<!-- make bench -->\n")
    DOC.write_text(before + start + table + "\n" + rest[rest.index("<!-- end -->") :])


if __name__ == "__main__":
    main(sys.argv[1])
