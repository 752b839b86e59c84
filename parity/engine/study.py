"""One audit's computations, each done once, when first asked for."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from parity.engine.classification.averages import measure
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.rows import Rows
from parity.engine.undefined import NO_ROWS, Numbers, Undefined, only_if
from parity.model.message import Message
from parity.model.progress import Progress
from parity.model.readings import Reading
from parity.model.sample import Flags, Sample
from parity.model.settings import Settings
from parity.model.task import Modifier, Part, Work

Answer = dict[Part, Numbers]
"""A part that alone is undefined holds its Undefined."""
Modify = Callable[["Study", Work], Answer]
Kept = TypeVar("Kept")

MODIFIERS: dict[Modifier, Modify] = {"value": lambda study, work: {"value": study.value(work)}}


def modifier(function: Modify) -> Modify:
    """Files what can be done to a measure under its name, which R's table has too."""
    MODIFIERS[function.__name__] = function
    return function


class Study:
    def __init__(
        self,
        sample: Sample,
        settings: Settings,
        works: Sequence[Work],
        progress: Progress,
    ) -> None:
        self.sample, self.settings, self.progress = sample, settings, progress
        self.works = list(dict.fromkeys(works))
        self.cautions: list[Message] = []
        self._kept: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        if key not in self._kept:
            try:
                with np.errstate(all="ignore"):  # only_if says what is undefined
                    self._kept[key] = make()
            except Undefined as why:
                self._kept[key] = why
        found: Kept = self._kept[key]
        if isinstance(found, Undefined):
            raise Undefined(found.reason)
        return found

    def rows(self, work: Work) -> Rows:
        """The rows that the work is about. Two models are compared on those that both have."""
        if work.target is None and len(self.sample.targets) > 1:
            work = work._replace(target=0)
        sample = self.once(("target", work.target), lambda: self.sample.only(work.target or 0))
        other = None if work.versus_model is None else sample.models[work.versus_model]
        shared = other.present if other else None
        beside = None if shared is None else work.versus_model
        whole = work._replace(versus_model=beside, versus_group=None)

        def make() -> Rows:
            if group := work.within or work.group:
                wider = whole._replace(within=None) if work.within else whole._replace(group=None)
                return _some(self.rows(wider), sample.members(group), group.name)
            if work.variant == "prevalence":  # from the shared rows, so both sides weigh alike
                return self.rows(whole._replace(variant=None)).at_stated_prevalence()
            if shared is not None:
                return _some(self.rows(whole._replace(versus_model=None)), shared, None)
            return Rows.of(sample, self.settings, sample.models[work.model], work.variant)

        place = work.target, work.model, work.group, work.within, work.variant, beside
        return self.once(("rows", *place), make)

    def tallies(self, work: Work) -> Tallies:
        return Tallies(self.rows(work), work.event or 0, work.point or 0)

    def pair(self, work: Work) -> tuple[Tallies, Tallies]:
        """The two sides of a comparison."""
        return self.tallies(work), self.tallies(work.other_side)

    def value(self, work: Work) -> Numbers:
        """Of the work's measure, without its modifier."""
        return measure(work.measure, self.tallies(work), work.average)

    def answer(self, work: Work) -> Answer:
        of_labels = work.target is None and self.sample.target.label is not None
        name = f"{work.modifier}_of_labels" if of_labels else work.modifier
        return self.once(work, lambda: MODIFIERS[name](self, work))

    def reading(self, work: Work, part: Part) -> Reading:
        found = self.answer(work)["p_value" if part == "adjusted" else part]
        if isinstance(found, Undefined):
            raise Undefined(found.reason)
        if part == "adjusted":
            found = self.once(("holm", work.family_of_tests), lambda: self._holm(work))[work]
        return found if isinstance(found, np.ndarray) and found.ndim else float(found)

    def _families_of_tests(self) -> dict[Hashable, list[Work]]:
        found: dict[Hashable, list[Work]] = defaultdict(list)
        for work in self.works:
            found[work.family_of_tests].append(work)
        return found

    def _holm(self, one: Work) -> dict[Work, float]:
        """Holm (1979): the i-th smallest of m is multiplied by m - i + 1, and none may fall."""
        raw = {}
        for work in self.once("families", self._families_of_tests)[one.family_of_tests]:
            with suppress(Undefined):
                raw[work] = float(self.reading(work, "p_value"))
        adjusted, floor = {}, 0.0
        for position, work in enumerate(sorted(raw, key=raw.__getitem__)):
            adjusted[work] = floor = max(floor, min(1.0, raw[work] * (len(raw) - position)))
        return adjusted


def _some(rows: Rows, of_sample: Flags, name: str | None) -> Rows:
    """A model that lacks rows, or a grade within a segment, can leave none."""
    member = rows.own(of_sample)
    only_if(bool(member.any()), NO_ROWS)
    return rows.within(member, name)
