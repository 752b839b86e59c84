"""The plan in batches for R's workers, and the data that they get."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import structs

from parity.model.layout import Layout, trade_off
from parity.model.place import Group
from parity.model.sample import Model, Sample
from parity.model.settings import Settings
from parity.model.task import Task, Work

SLOW_TO_LOAD = ("yardstick::", "survey::svyratio", "survey::svyci", "survey::svycontrast")
LONGEST = ("stats::lo", "survival::", "stats::glm", "pROC::")
"""On many rows their batches take longer than any other, the last most."""
SHARED = {
    "the curve": ("pROC::", "yardstick::roc_curve"),
    "the line": ("stats::glm", "survey::svyglm"),
}
"""What R computes once for the tasks that call any of these."""
TICKS_OF_RESAMPLING = 20
RESAMPLING = ("bootstrap", "stratified_bootstrap", "roc_bootstrap", "bootstrap_test", "venkatraman")


@dataclass(frozen=True)
class Batch:
    """Tasks that share what R must first compute, such as a table or a curve."""

    tasks: list[Task]

    @property
    def package(self) -> str:
        return self.tasks[0].r_function.partition("::")[0]

    def calls(self, function: str) -> bool:
        return any(function in task.r_function for task in self.tasks)

    @property
    def ticks(self) -> int:
        """Its share of the progress bar. R reports each of them while boot runs."""
        return TICKS_OF_RESAMPLING if self.tasks[0].work.modifier in RESAMPLING else 1

    def columns(self, layout: Layout) -> dict[str, list[Any]]:
        """For R, numbers count from 1, and 0 or an empty text stands for none."""
        numbers = group_numbers(layout)

        def for_r(name: str, value: Any) -> str | int:
            if value is None:
                return "" if name in ("average", "variant") else 0
            if isinstance(value, Group):
                return numbers[value]
            return value + 1 if isinstance(value, int) and name != "tests" else value

        works = zip(*(task.work for task in self.tasks), strict=True)
        columns: dict[str, list[Any]] = {
            name: [for_r(name, each) for each in column]
            for name, column in zip(Work._fields, works, strict=True)
        }
        columns["part"] = [task.part for task in self.tasks]
        return columns | {"printout": [task.printout for task in self.tasks]}


def group_numbers(layout: Layout) -> dict[Group, int]:
    """Each group's position in R's one list of groups."""
    groups = (group for by in layout.partitions for group in by.groups)
    return {group: number for number, group in enumerate(groups, 1)}


def batches(tasks: Sequence[Task]) -> list[Batch]:
    """R keeps only its latest curve, so what uses one curve stays together."""
    keys: dict[Work, Hashable] = {}
    found: dict[Hashable, list[Task]] = defaultdict(list)
    for task in sorted(tasks, key=_order):
        found[keys.setdefault(task.work, _key(task))].append(task)
    return [Batch(sorted(each, key=lambda task: task.work.event or 0)) for each in found.values()]


class Queue:
    """The numbers of the batches that wait, in an order that lets all workers end at one time.

    One worker begins on the left, with what needs a package that is slow to load. The others begin
    on the right, with the longest, and it helps with those. The short ones between are taken from
    both ends, so that neighbours, which share their rows, go to one worker.
    """

    def __init__(self, batches: Sequence[Batch]) -> None:
        self._waiting = deque(sorted((_place(each), number) for number, each in enumerate(batches)))

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def take(self, first_worker: bool) -> int:
        (left, _), (right, _) = self._waiting[0], self._waiting[-1]
        from_left = first_worker and (left < 0 or right == 0)
        return (self._waiting.popleft() if from_left else self._waiting.pop())[1]


def _place(batch: Batch) -> int:
    """Below 0 if it needs a slow package, and above 0 if it is long."""
    on_all_rows = not batch.tasks[0].work.group
    loads = (
        rank for rank, name in enumerate(SLOW_TO_LOAD, -len(SLOW_TO_LOAD)) if batch.calls(name)
    )
    ranks = (rank for rank, name in enumerate(LONGEST, 1) if on_all_rows and batch.calls(name))
    return next(loads, max(ranks, default=0))


def _order(task: Task) -> tuple[Any, ...]:
    work = task.work
    return (
        work.tests is not None,
        work.target or 0,
        work.model,
        work.group or (),
        bool(work.variant),
    )


def _key(task: Task) -> Hashable:
    work = task.work
    if work.tests is not None:
        return work.family_of_tests
    rows = work.target, work.model, work.group
    if work.modifier in RESAMPLING:
        return rows, task.r_function, work.modifier
    shared = (name for name, functions in SHARED.items() if task.r_function.startswith(functions))
    return rows, work.variant, next(shared, task.r_function)


def r_settings(layout: Layout, settings: Settings) -> dict[str, Any]:
    numbers = group_numbers(layout)
    partitions = {name: getattr(layout, name) for name in ("folds", "grades", "sites", "readers")}
    names = "level interval partial_auc bootstrap stratified seed venkatraman power width margin"
    return {name: getattr(settings, name) for name in names.split()} | {
        "prevalence": layout.prevalence,
        "averaged_labels": [each.label != layout.background for each in layout.labels] or None,
        "background": layout.background,
        **{name: by and [numbers[group] for group in by.groups] for name, by in partitions.items()},
        "by_model": [
            {
                "direction": settings.direction_of(model.name),
                "trade_off": None if model.probabilities else trade_off(layout.models),
                "earlier_scores": model.earlier_scores and structs.asdict(model.earlier_scores),
                "earlier_grades": model.earlier_grades and structs.asdict(model.earlier_grades),
                "operating_points": [point._asdict() for point in settings.points_of(model.name)],
            }
            for model in layout.models
        ],
    }


def r_audit(sample: Sample, settings: Settings) -> dict[str, Any]:
    """Rows and settings only: nothing that the engine computed."""
    return {
        "targets": [
            {
                "classes": each.outcome.labels,
                "truth": each.truth,
                "models": [_r_model(model) for model in each.models],
            }
            for each in sample.targets
        ],
        "several": sample.target.label is not None,
        "times": sample.target.times,
        "counts": sample.counts,
        "clusters": sample.clusters,
        "weights": sample.weights,
        "groupings": [{"names": each.names, "codes": each.codes} for each in sample.partitions],
        "settings": r_settings(Layout.of(sample), settings),
    }


def _r_model(model: Model) -> dict[str, Any]:
    fields = "name", "predicted", "score", "proba", "threshold", "decides", "horizon"
    present = None if model.present is None else model.present.astype("int32")
    return {name: getattr(model, name) for name in fields} | {"present": present}
