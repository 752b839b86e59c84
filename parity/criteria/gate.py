"""What an audit is held against: its criteria, its watched limits and the earlier audit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from parity.catalogue.plan import Offer
from parity.catalogue.row import Statistic
from parity.compare import previous as earlier
from parity.compare.distributions import why_no_psi
from parity.compare.worse import needed_for_worse
from parity.criteria import doubts
from parity.criteria.judge import Planned, Target, judge_criteria
from parity.criteria.scope import covered
from parity.criteria.syntax import parse, refusal
from parity.model.check import Check
from parity.model.criteria import Criterion, firmer
from parity.model.doubt import Doubt
from parity.model.message import Note, message
from parity.model.place import Group, Key
from parity.model.previous import Previous
from parity.model.results import Results, Tolerance
from parity.model.sample import Sample

# With fewer of either, a percentile bootstrap's bound misses far more often than its level says.
ENOUGH_OF_A_CLASS, ENOUGH_CLUSTERS = 100, 50


class Judged(NamedTuple):
    criteria: tuple[Criterion, ...]
    watched: tuple[Criterion, ...]
    previous: Previous | None
    notes: list[Note]


class Gate:
    """It is built before any number exists, so that it can refuse early and ask for checks."""

    def __init__(self, offer: Offer, sample: Sample, previous: Results | None) -> None:
        self._offer, self._sample = offer, sample
        self._no_psi = list(why_no_psi(sample, offer.settings, previous)) if previous else []
        self._groups = {group.name: group for each in sample.partitions for group in each.groups}
        self._notes: list[Note] = []
        self._changed: dict[str, Statistic] = {}
        self.doubts: list[Doubt] = []
        self._required = [self._plan("--require", text) for text in offer.settings.require]
        self._watched = [self._plan("--watch", text) for text in offer.settings.watch]
        planned = [*self._required, *self._watched]
        changes = [each for each in planned if each.wanted.change]
        named = [key for each in changes for key in each.keys]
        self._previous = earlier.beside(previous, offer, sample, named) if previous else None
        for each in changes:
            _refuse_without_earlier(each, self._previous)
        self.wanted: list[Key] = [key for each in planned for key in each.keys]
        self.wanted += needed_for_worse(offer)
        if self._previous:
            self.wanted += self._previous.all_changes
            self.doubts += doubts.of_settings(self._changed, self._previous)

    def _plan(self, flag: str, text: str) -> Planned:
        def has(statistic: str) -> bool:
            offered = bool(self._offer.checks(statistic))
            if not offered and self._no_psi and statistic.startswith(("psi_scores", "psi_grades")):
                raise refusal(text, f"there is no such index. {' '.join(map(str, self._no_psi))}")
            return offered

        wanted = parse(text, self._offer.shape.layout, has)
        found = [x for x in covered(wanted, self._offer) if self._has_rows(x.check.key)]
        if not found:
            raise refusal(text, "no row of that subgroup has that grade.")
        self.doubts += doubts.of_order(flag, wanted, found, self._offer)
        self.doubts += doubts.of_limits(flag, wanted, found[0].check.row)
        if wanted.change:
            self._changed[text] = found[0].check.row
        targets = [Target(x.check.key, x.check.family, x.turned) for x in found]
        if not wanted.change:
            targets += self._firmer(text, targets, found[0].check.row.resampled)
        return Planned(wanted, targets)

    def _has_rows(self, key: Key) -> bool:
        """A segment need not use every grade. One that it lacks has nothing to be judged."""
        sample = self._sample
        if not (key.group and key.at and key.at.kind == "grade" and sample.grades):
            return True
        graded = sample.members(Group(sample.grades.column, str(key.at.value)))
        return bool((graded & sample.members(self._groups[key.group])).any())

    def _firmer(self, text: str, targets: Sequence[Target], resampled: bool) -> list[Target]:
        """Beside a bound that misses too often, one that holds its level must meet the limit."""
        id = firmer(targets[0].place.statistic)
        if id == targets[0].place.statistic:
            return []
        families = {each.key: each.family for each in self._offer.checks(id)}
        keys = (target.place._replace(statistic=id) for target in targets)
        keys = (key for key in keys if key in families and (not resampled or self._is_small(key)))
        found = [Target(key, families[key], False) for key in keys]
        if found and resampled:
            told = message(
                "In so small a sample, a bootstrap's bound misses too often. So the criterion "
                "{criterion} is held against the default interval as well.",
                criterion=text,
            )
            self._notes.append(told)
        elif found:
            told = message(
                "The usual interval for a new site misses too often. So the criterion "
                "{criterion} is held against the cautious interval as well.",
                criterion=text,
            )
            self._notes.append(told)
        return found

    def _is_small(self, key: Key) -> bool:
        sample = self._sample
        rows = sample.members(self._groups[key.group]) if key.group else slice(None)
        if sample.clusters is not None and len(np.unique(sample.clusters[rows])) < ENOUGH_CLUSTERS:
            return True
        sizes = (np.bincount(each.truth[rows], minlength=2) for each in sample.targets)
        return any(each.min() < ENOUGH_OF_A_CLASS for each in sizes)

    def judge(self, checks: Sequence[Check], policy: Mapping[str, Tolerance]) -> Judged:
        previous = self._previous and earlier.with_changes(self._previous, checks)
        required, watched = (
            judge_criteria(planned, checks, previous, self._offer.settings, policy)
            for planned in (self._required, self._watched)
        )
        models = [model.name for model in self._sample.models]
        notes = [*self._notes, *(earlier.notes(previous, models) if previous else ())]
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
