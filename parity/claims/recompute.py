"""All that the claims ask of the plan and the engine."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from math import nan

from parity import engine
from parity.catalogue.plan import expected_checks, plan
from parity.catalogue.row import Statistic
from parity.engine.classification.tallies.rows import Rows
from parity.engine.undefined import Undefined, Unsolved
from parity.model.place import Key
from parity.model.progress import Progress
from parity.model.readings import Reading
from parity.model.sample import Codes, Model, Sample
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.model.task import Task


def expected_rows(sample: Sample, settings: Settings) -> dict[Key, Statistic]:
    return {each.key: each.row for each in expected_checks(sample, settings)}


@dataclass(frozen=True)
class _Audit:
    """Most altered samples have one shape, and a plan takes longer than one value."""

    text: str
    shape: Shape = field(compare=False)
    settings: Settings = field(compare=False)

    @classmethod
    def of(cls, sample: Sample, settings: Settings) -> "_Audit":
        shape = Shape.of(sample)
        return cls(repr((shape, settings)), shape, settings)


@lru_cache(maxsize=32)
def _tasks(audit: _Audit) -> dict[Key, Task]:
    return {task.key: task for task in plan(audit.shape, audit.settings)}


def reader(sample: Sample, settings: Settings) -> Callable[[Key], Reading]:
    """Computes when first asked. Raises KeyError for a check that such an audit does not have."""
    tasks = cache(lambda: _tasks(_Audit.of(sample, settings)))
    study = cache(lambda: engine.begin(sample, settings, list(tasks().values()), Progress()))

    def read(key: Key) -> Reading:
        task = tasks()[key]
        try:
            return study().reading(task.work, task.part)
        except (Undefined, Unsolved):
            return nan

    return read


def decisions(sample: Sample, settings: Settings, model: Model) -> tuple[Codes, float | None]:
    """The label that the model gives each row, and the threshold, if one made the labels."""
    whole = Rows.of(sample, settings, model)
    return whole.predicted, whole.threshold
