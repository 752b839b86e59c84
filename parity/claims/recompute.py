"""All that the claims ask of the plan and the engine."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from math import nan
from typing import Any

from parity import engine
from parity.catalogue.plan import Offer
from parity.catalogue.row import Statistic
from parity.engine.study import Study
from parity.engine.undefined import Undefined, Unsolved
from parity.model.place import Key
from parity.model.progress import Progress
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.model.task import Task


@dataclass(unsafe_hash=True)
class Catalogued:
    """The checks that an audit can have, looked up as they are asked for."""

    text: str
    """Its shape and settings. Most altered samples have the same, and so share one of these."""
    offer: Offer = field(compare=False)

    def __post_init__(self) -> None:
        self.task, self.rows = cache(self.offer.task), cache(self._rows)

    def _rows(self, statistic: str) -> dict[Key, Statistic]:
        return {each.key: each.row for each in self.offer.checks(statistic) if not each.row.drawn}


_first_equal: Callable[[Catalogued], Catalogued] = lru_cache(64)(lambda catalogued: catalogued)


class Engine:
    """Python's value of any check, computed when first asked."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self.settings = sample, settings

    @cached_property
    def catalogued(self) -> Catalogued:
        shape = Shape.of(self.sample)
        return _first_equal(Catalogued(repr((shape, self.settings)), Offer(shape, self.settings)))

    @cached_property
    def study(self) -> Study:
        # Only the bootstrap must know its tasks beforehand, since they share its resamples.
        tasks = self.catalogued.offer.plan() if self.settings.bootstrap else []
        return engine.begin(self.sample, self.settings, tasks, Progress())

    def task(self, key: Key) -> Task:
        """Raises KeyError for a check that such an audit does not have."""
        if (task := self.catalogued.task(key)) is None:
            raise KeyError(key)
        return task

    def __call__(self, key: Key) -> Any:
        task = self.task(key)
        with suppress(Undefined, Unsolved):
            return self.study.reading(task.work, task.part)
        return nan

    def or_nan(self, key: Key) -> float:
        with suppress(KeyError):
            return float(self(key))
        return nan
