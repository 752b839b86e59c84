"""The Python side: every statistic, from the published methods, in NumPy."""

import platform
from collections.abc import Sequence
from importlib import import_module
from math import nan
from pkgutil import walk_packages

import numpy as np
import scipy

from parity.engine.cautions import cautions
from parity.engine.study import Study
from parity.engine.undefined import Undefined, Unsolved
from parity.model.progress import Progress
from parity.model.readings import Readings
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.model.task import Task
from parity.version import __version__

# Importing a module files its measures and modifiers under their names.
for module in walk_packages(__path__, f"{__name__}."):
    import_module(module.name)

VERSIONS = {
    "parity": __version__,
    "Python": platform.python_version(),
    "NumPy": np.__version__,
    "SciPy": scipy.__version__,
}


def begin(sample: Sample, settings: Settings, tasks: Sequence[Task], progress: Progress) -> Study:
    return Study(sample, settings, [task.work for task in tasks], progress)


def compute(
    sample: Sample, settings: Settings, tasks: Sequence[Task], progress: Progress
) -> Readings:
    study, readings = begin(sample, settings, tasks, progress), Readings(versions=dict(VERSIONS))
    for task in sorted(tasks, key=lambda task: (task.work.target or 0, task.work.model)):
        try:
            readings.values[task.key] = study.reading(task.work, task.part)
            if task.part in ("lower", "upper") and (
                method := study.answer(task.work).get("method")
            ):
                readings.methods[task.key] = method
        except Undefined as why:
            readings.values[task.key], readings.reasons[task.key] = nan, why.reason
        except Unsolved as why:
            readings.reasons[task.key] = why.reason
    readings.cautions += cautions(study)
    return readings
