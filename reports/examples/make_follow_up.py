"""Writes breast.csv and gammopathy.csv into reports/follow_up, with the R that parity uses."""

import subprocess
from pathlib import Path

from parity.model.machine import Machine
from parity.model.progress import Announcer
from parity.reference.install import choice

script = Path(__file__).with_suffix(".R")
runtime = choice.obtain(Machine(), Announcer())
subprocess.run(
    [runtime.rscript, "--vanilla", script, script.parent.parent / "follow_up"], check=True
)
