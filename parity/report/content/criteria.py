"""Acceptance criteria, as sentences."""

import re
from dataclasses import dataclass
from functools import cached_property

from msgspec import structs

from parity.catalogue import STATISTICS
from parity.model.check import Status
from parity.model.criteria import Criterion, Judgement, Limit, firmer_name
from parity.report.content.entries import Entry, Lookup
from parity.report.text import numbers

MOST_OUTCOMES_IN_PDF = 40
MOST_MISSES_ON_PAGE_ONE = 6
NEAREST_IN_PDF = 3
HOLDS = ("met", "unchecked")


@dataclass(frozen=True)
class Judged:
    """One value that a criterion covers."""

    entry: Entry
    place: str
    word: str
    state: Status
    """Its colour."""


@dataclass(frozen=True)
class CriterionView:
    lookup: Lookup
    criterion: Criterion

    @property
    def sentence(self) -> str:
        limits = self.lookup.words.series(map(self._limit, self.criterion.limits))
        subject = re.sub(r"^[a-z](?=[a-z])", lambda first: first[0].upper(), self._subject)
        return self.lookup.words("{subject} {limits}", subject=subject, limits=limits)

    @property
    def _subject(self) -> str:
        criterion, words = self.criterion, self.lookup.words
        check = self.lookup.by_key[criterion.key(criterion.outcomes[0])]
        row = STATISTICS.get((check.family, criterion.statistic))
        label = criterion.label or (row or self.lookup.row(check)).label
        name = words.in_sentence(label)
        if row and row.bound:
            name = {
                "lower": words("lower bound of the {name}", name=name),
                "upper": words("upper bound of the {name}", name=name),
            }[row.bound]
        if row and row.textbook:
            name = words("{name}, never widened", name=name)
        if criterion.change:
            name = words("change in {name} since the earlier audit", name=name)
        return words("size of the {name}", name=name) if criterion.absolute else name

    def _limit(self, limit: Limit) -> str:
        words, value = self.lookup.words, numbers.as_limit(limit.value)
        return {
            ">=": words("at least {limit}", limit=value),
            ">": words("above {limit}", limit=value),
            "<=": words("at most {limit}", limit=value),
            "<": words("below {limit}", limit=value),
            "==": words("equal to {limit}", limit=value),
        }[limit.operator]

    @cached_property
    def values(self) -> list[Judged]:
        """Paper has those that miss the limit, and of many that hold, the nearest to it."""
        outcomes = self.criterion.worst_first
        if not self.lookup.for_pdf or len(outcomes) <= 2 * NEAREST_IN_PDF:
            return [self._judged(outcome) for outcome in outcomes]
        missed = [self._judged(each) for each in outcomes if each.status not in HOLDS]
        held = [self._judged(each) for each in outcomes if each.status in HOLDS]
        return [*missed[:MOST_OUTCOMES_IN_PDF], *sorted(held, key=self._margin)[:NEAREST_IN_PDF]]

    @property
    def not_shown(self) -> int:
        return len(self.criterion.outcomes) - len(self.values)

    @property
    def in_brief(self) -> str:
        """With the values that miss it, the worst first; or the one that is nearest to failing."""
        words, criterion = self.lookup.words, self.criterion
        holds = criterion.status in HOLDS
        chosen = [
            each
            for each in criterion.outcomes
            if each.status == criterion.status or each.status not in HOLDS
        ]
        found = sorted(map(self._judged, chosen), key=self._margin)
        shown = found[: 1 if holds else MOST_MISSES_ON_PAGE_ONE]
        first = found[0].entry.check
        of_a_class = first.class_ and (self.lookup.results.layout.labels or not self.lookup.binary)
        placed = len(criterion.outcomes) > 1 or first.versus or first.group or of_a_class
        value = "; ".join(
            f"{each.entry.python} ({each.place})" if placed and each.place else each.entry.python
            for each in shown
        )
        if not holds and (rest := len(found) - len(shown)):
            value = words("{values}; and {count} more", values=value, count=f"{rest:,}")
        judged = self._judged(criterion.worst_first[0])
        sentence, word = self.sentence, judged.word
        return words("{sentence}: {value}, {word}.", sentence=sentence, value=value, word=word)

    def _margin(self, judged: Judged) -> float:
        value = judged.entry.check.python or 0
        return min(
            value - limit.value if ">" in limit.operator else limit.value - value
            for limit in self.criterion.limits
        )

    def _judged(self, outcome: Judgement) -> Judged:
        lookup, criterion, words = self.lookup, self.criterion, self.lookup.words
        check = lookup.by_key[criterion.key(outcome)]
        judged = criterion.as_judged(outcome, check)
        place = lookup.place(
            structs.replace(judged, class_=None) if lookup.binary and not judged.at else judged
        )
        if check.family == "roc" and lookup.facts[check.model].roc_from == "labels":
            place = words("{name}, from labels", name=place)
        if criterion.statistic_of(outcome) != criterion.statistic:
            place = " · ".join(filter(None, (place, words(firmer_name(criterion.statistic).text))))
        # Printed by the row of the check, since a criterion may name a measure that has none.
        shown = structs.replace(judged, statistic=check.statistic, digits=None)
        said: dict[str, tuple[Status, str]] = {
            "met": ("match", words("met")),
            "missed": ("mismatch", words("MISSED")),
            "undefined": ("mismatch", words("UNDEFINED")),
            "disputed": ("mismatch", words("R DISAGREES")),
            "unchecked": ("unchecked", words("not checked")),
        }
        state, word = said[outcome.status]
        return Judged(lookup.entry(shown, criterion.digits_for(shown.python)), place, word, state)
