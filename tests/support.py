"""What several test files need."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from click.testing import CliRunner
from pypdf import PdfReader
from scipy.special import expit

from parity.cli import cli

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "parity"]
RELEASED = ROOT / "tests" / "formats" / "1"
FORMULA = '=HYPERLINK("x", `y`)'
MARKUP = "<script>alert('1')</script>\n&amp;\\\""


def environment(**changes):
    return {**os.environ, "PYTHONPATH": str(ROOT), **{k: str(v) for k, v in changes.items()}}


def run_parity(*arguments, cwd=None, **env):
    """The command line, in a process of its own."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env=environment(**env),
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert "a fault in parity itself" not in done.stderr, done.stderr
    return done


def stored(folder):
    def refuse(constant):
        raise AssertionError(f"{constant} is not strict JSON")

    return json.loads((folder / "results.json").read_bytes(), parse_constant=refuse)


def pdf_pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def labels(tp, fn, fp, tn):
    return {
        "truth": ["yes"] * (tp + fn) + ["no"] * (fp + tn),
        "pred": ["yes"] * tp + ["no"] * fn + ["yes"] * fp + ["no"] * tn,
    }


def command(*arguments):
    """The command line in this process, where R stays warm."""
    done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert "a fault in parity itself" not in done.output, done.output
    return done


def scored(rows=40, seed=3):
    random = np.random.default_rng(seed)
    event = np.arange(rows) % 2 == 0
    return {
        "truth": np.where(event, "yes", "no"),
        "risk": 1 / (1 + np.exp(-random.normal(2 * event - 1))),
        "marker": random.normal(event * 10, 12),
        "site": np.where(np.arange(rows) % 4 < 2, "North", "South"),
    }


def multiclass(labels, rows_each=4):
    random = np.random.default_rng(5)
    codes = np.tile(np.arange(len(labels)), rows_each)
    weights = random.random((len(codes), len(labels))) + 0.7 * np.eye(len(labels))[codes]
    shares = weights / weights.sum(axis=1, keepdims=True)
    columns = {f"p_{label}": shares[:, at] for at, label in enumerate(labels)}
    return {"truth": [labels[code] for code in codes], **columns}


def study(rows=240, seed=1):
    """With clusters, weights, folds, grades and a comparator."""
    random = np.random.default_rng(seed)
    patient = np.arange(rows) // 4
    shared = random.normal(size=rows)[patient]
    y = (random.normal(size=rows) + shared > 0).astype(int)
    new = expit(1.5 * y - 0.7 + 0.6 * shared + random.normal(size=rows)).round(2).clip(0.01, 0.99)
    call = np.where(random.random(rows) < 0.8, y, 1 - y)
    return pd.DataFrame(
        {
            "y": y,
            "new": new,
            "old": expit(y - 0.5 + random.normal(size=rows)),
            "call": np.where(random.random(rows) < 0.1, "unclear", call.astype(str)),
            "patient": patient,
            "w": random.uniform(0.3, 4, rows),
            "reader": np.array(list("ab"))[np.arange(rows) % 2],
            "split": np.arange(rows) * 3 // rows,
            "band": (new * 3).astype(int),
        }
    )
