"""Timing a command from outside, with its memory."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ENVIRONMENT = os.environ | {"DO_NOT_TRACK": "1"}


class Usage(NamedTuple):
    seconds: float
    gigabytes: float


def printed(*command: object) -> str:
    words = list(map(str, command))
    return subprocess.run(words, env=ENVIRONMENT, capture_output=True, text=True, check=True).stdout


def whole_process(*command: object, cwd: Path | None = None) -> Usage:
    """With the peak of the memory that it and its children held together."""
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
    return Usage(time.perf_counter() - started, peak / 1e9)
