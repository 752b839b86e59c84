"""Counts and sums of the loaded rows, to be held against what R finds in the original file."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from parity.model.readings import Readings
from parity.model.sample import Sample
from parity.model.task import Task, Work


def compute(sample: Sample, tasks: Iterable[Task]) -> Readings:
    with np.errstate(over="ignore"):
        return Readings({task.key: _figure(sample, task.work) for task in tasks})


def _figure(sample: Sample, work: Work) -> float:
    target = sample.targets[work.target or 0]
    model, event = target.models[work.model], work.event or 0
    of_class = target.truth == event
    present = True if model.present is None else model.present
    scores = model.score if model.proba is None else model.proba[:, event]
    summed: dict[str, Callable[[], tuple[Any, Any]]] = {
        "file_rows": lambda: (1, sample.members(work.group) if work.group else True),
        "file_class_rows": lambda: (1, of_class),
        "file_weight_sum": lambda: (sample.weights, of_class),
        "file_time_sum": lambda: (target.times, of_class),
        "file_predicted_rows": lambda: (model.predicted == event, present),
        "file_correct_rows": lambda: (model.predicted == event, of_class & present),
        "file_score_sum": lambda: (scores, present),
        "file_class_score_sum": lambda: (scores, of_class & present),
    }
    values, rows = summed[work.measure]()
    return float(np.broadcast_to(values, sample.size).sum(dtype=np.longdouble, where=rows))
