"""What measures are computed from: a table, a curve, or the rows, under any weights."""

from dataclasses import dataclass

from parity.engine.classification.tallies.counts import Counts
from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.ranking import Ranking
from parity.engine.classification.tallies.rows import Rows
from parity.model.place import At
from parity.model.settings import Settings


@dataclass(frozen=True)
class Tallies:
    """What a measure gets: the rows, and the class and operating point that it is asked about."""

    rows: Rows
    event: int = 0
    point_number: int = 0

    @property
    def counts(self) -> Counts:
        return self.rows.counts(self.event)

    @property
    def curve(self) -> Curve:
        return self.rows.curve(self.event)

    @property
    def corners(self) -> Curve:
        return self.rows.corners(self.event)

    @property
    def ranking(self) -> Ranking:
        return self.rows.ranking(self.event)

    @property
    def settings(self) -> Settings:
        return self.rows.settings

    @property
    def point(self) -> At:
        return self.settings.points_of(self.rows.model.name)[self.point_number]

    @property
    def stated_prevalence(self) -> float | None:
        stated = self.rows.sample.prevalence
        return stated[self.event] if stated else None

    @property
    def name(self) -> str:
        sample = self.rows.sample
        label = None if sample.binary else sample.classes[self.event]
        return ", ".join(part for part in (self.rows.model.name, label, self.rows.group) if part)
