"""What an audit is held against: its criteria, its watched limits and the earlier audit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from parity.catalogue.plan import Offer
from parity.compare import previous as earlier
from parity.criteria.judge import judge_criteria, plan_criteria
from parity.criteria.scope import Available
from parity.model.check import Check
from parity.model.criteria import Criterion
from parity.model.doubt import Doubt
from parity.model.message import Note
from parity.model.place import Key
from parity.model.previous import Previous
from parity.model.results import Results, Tolerance
from parity.model.sample import Sample


class Judged(NamedTuple):
    criteria: tuple[Criterion, ...]
    watched: tuple[Criterion, ...]
    previous: Previous | None
    notes: list[Note]


class Gate:
    """It is built before any number exists, so that it can refuse early and ask for checks."""

    def __init__(self, offer: Offer, sample: Sample, previous: Results | Previous | None) -> None:
        self._settings, shape = offer.settings, offer.shape
        expected = offer.expected(offer.plan()) if self._settings.require or previous else []
        if isinstance(previous, Results):
            previous = earlier.beside(previous, expected, sample, self._settings)
        self._previous, self._models = previous, [model.name for model in sample.models]
        available = Available(expected, offer.left_out, shape.layout, shape.classes)
        self._planned = plan_criteria(available, self._settings, previous)
        self.wanted: list[Key] = [each.place for one in self._planned for each in one.targets]
        self.doubts: list[Doubt] = []

    def judge(self, checks: Sequence[Check], policy: Mapping[str, Tolerance]) -> Judged:
        notes = [caution for each in self._planned for caution in each.cautions]
        previous = self._previous and earlier.with_changes(self._previous, checks)
        if previous:
            notes += earlier.cautions(previous, self._models)
        criteria = judge_criteria(self._planned, checks, previous, self._settings, policy)
        return Judged(criteria, (), previous, notes)
