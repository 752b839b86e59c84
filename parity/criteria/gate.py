"""What an audit is held against: its criteria, its watched limits and the earlier audit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from parity.catalogue.plan import Offer
from parity.catalogue.row import Statistic
from parity.compare import previous as earlier
from parity.compare.worse import needed_for_worse
from parity.criteria import doubts
from parity.criteria.judge import Planned, Target, judge_criteria
from parity.criteria.scope import Covered, covered
from parity.criteria.syntax import parse, refusal
from parity.model.check import Check
from parity.model.criteria import Criterion
from parity.model.doubt import Doubt
from parity.model.message import Note
from parity.model.place import Group, Key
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

    def __init__(self, offer: Offer, sample: Sample, previous: Results | None) -> None:
        self._offer, self._sample = offer, sample
        self._changed: dict[str, Statistic] = {}
        self.doubts: list[Doubt] = []
        self._required = [self._plan("--require", text) for text in offer.settings.require]
        self._watched = [self._plan("--watch", text) for text in offer.settings.watch]
        planned = [*self._required, *self._watched]
        changes = [each for each in planned if each.wanted.change]
        named = [key for each in changes for key in each.keys]
        self._previous = previous and earlier.beside(previous, offer, sample, named)
        for each in changes:
            _refuse_without_earlier(each, self._previous)
        self.wanted: list[Key] = [key for each in planned for key in each.keys]
        self.wanted += needed_for_worse(offer)
        if self._previous:
            self.wanted += self._previous.all_changes
            self.doubts += doubts.of_settings(self._changed, self._previous)

    def _plan(self, flag: str, text: str) -> Planned:
        wanted = parse(text, self._offer.checks)
        found = self._with_rows(covered(wanted, self._offer))
        self.doubts += doubts.of_order(flag, wanted, found, self._offer)
        self.doubts += doubts.of_limits(flag, wanted, found[0].check.row)
        if wanted.change:
            self._changed[text] = found[0].check.row
        return Planned(wanted, [Target(x.check.key, x.check.family, x.turned) for x in found])

    def _with_rows(self, found: list[Covered]) -> list[Covered]:
        """A segment need not use every grade. One that it lacks has nothing to be judged."""
        sample = self._sample
        groups = {group.name: group for each in sample.groupings for group in each.groups}

        def has_rows(key: Key) -> bool:
            if not (key.at and key.at.kind == "grade" and sample.grades and key.group):
                return True
            graded = sample.members(Group(sample.grades.column, str(key.at.value)))
            return bool((graded & sample.members(groups[key.group])).any())

        return [each for each in found if has_rows(each.check.key)] or found

    def judge(self, checks: Sequence[Check], policy: Mapping[str, Tolerance]) -> Judged:
        previous = self._previous and earlier.with_changes(self._previous, checks)
        required, watched = (
            judge_criteria(planned, checks, previous, self._offer.settings, policy)
            for planned in (self._required, self._watched)
        )
        models = [model.name for model in self._sample.models]
        notes = list(earlier.notes(previous, models)) if previous else []
        return Judged(required, watched, previous, notes)


def _refuse_without_earlier(planned: Planned, previous: Previous | None) -> None:
    text = planned.wanted.text
    if previous is None:
        raise refusal(text, "a change needs an earlier audit. Add --previous FILE.")
    have = previous.all_changes
    if lacking := next((key for key in planned.keys if key not in have), None):
        raise refusal(
            text,
            f"the earlier results hold no {lacking.statistic} for "
            f"{', '.join(filter(None, lacking.cells[1:]))}. Leave that out with != in the "
            "brackets, or run the earlier audit again with a --watch that names it.",
        )
