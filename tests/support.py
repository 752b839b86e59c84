"""What several test files need."""

import json
import os
import subprocess
import sys
from pathlib import Path

from pypdf import PdfReader

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "parity"]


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
