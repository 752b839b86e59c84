"""All that the claims ask of the plan and the engine."""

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


class Catalogued:
    """The checks that an audit can have, looked up as they are asked for."""

    def __init__(self, offer: Offer) -> None:
        self.offer, self.task = offer, cache(offer.task)
        self.rows = cache(self._rows)

    def _rows(self, statistic: str) -> dict[Key, Statistic]:
        return {each.key: each.row for each in self.offer.checks(statistic) if not each.row.drawn}


@dataclass(frozen=True)
class _Audit:
    """A key for the cache: most altered samples have the same shape and settings."""

    text: str
    offer: Offer = field(compare=False)


@lru_cache(maxsize=64)
def _remembered(audit: _Audit) -> Catalogued:
    return Catalogued(audit.offer)


class Engine:
    """Python's value of any check, computed when first asked."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self.settings = sample, settings

    @cached_property
    def catalogued(self) -> Catalogued:
        shape = Shape.of(self.sample)
        return _remembered(_Audit(repr((shape, self.settings)), Offer(shape, self.settings)))

    @cached_property
    def _study(self) -> Study:
        # Only the bootstrap must know its tasks beforehand, since they share its resamples.
        tasks = self.catalogued.offer.plan() if self.settings.bootstrap else []
        return engine.begin(self.sample, self.settings, tasks, Progress())

    def __call__(self, key: Key) -> Any:
        """Raises KeyError for a check that such an audit does not have."""
        if (task := self.catalogued.task(key)) is None:
            raise KeyError(key)
        try:
            return self._study.reading(task.work, task.part)
        except (Undefined, Unsolved):
            return nan

    def or_nan(self, key: Key) -> float:
        try:
            return float(self(key))
        except KeyError:
            return nan
