"""Checks, indexed, and as the text of table cells."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from parity.catalogue import STATISTICS, as_computed, source_of
from parity.catalogue.row import Statistic
from parity.catalogue.sides import order_of
from parity.model.check import Check, Status
from parity.model.lists import first_few
from parity.model.place import At, Key
from parity.model.results import Results
from parity.report.text import numbers
from parity.report.text.language import Words

WORST_FIRST: tuple[Status, ...] = ("mismatch", "unchecked", "match", "both_undefined")
ABSENT = "—"
BRIEF, USUAL, FULL = 3, 4, 10
"""Digits among the findings, on page 1, and in the appendix."""


def worst(checks: Iterable[Check]) -> Status:
    found = {check.status for check in checks}
    return next((status for status in WORST_FIRST if status in found), "unchecked")


def largest_difference(checks: Iterable[Check]) -> str:
    found = [check.difference for check in checks if check.difference is not None]
    return numbers.difference(max(found)) if found else ""


class Lookup:
    """The results, indexed, with the words to print them in."""

    def __init__(self, results: Results, words: Words, *, for_pdf: bool = False) -> None:
        self.results, self.words, self.settings = results, words, results.settings
        self.for_pdf = for_pdf
        self.binary = len(results.classes) == 2
        self.level = f"{self.settings.level * 100:g}%"
        self.facts = {model.name: model for model in results.models}
        self.by_key = {check.key: check for check in results.checks}
        used = dict.fromkeys((check.family, check.statistic) for check in results.checks)
        self.rows = {name: as_computed(*name, self.settings) for name in used}
        self._ends: dict[tuple[Key, bool], list[Check]] = defaultdict(list)
        for check in results.checks:
            if (row := self.row(check)).bound and row.estimate:
                ends = self._ends[check.key._replace(statistic=row.estimate), row.resampled]
                ends.insert(0 if row.bound == "lower" else len(ends), check)

    def r_function(self, check: Check) -> str:
        return source_of(check, self.settings)[0]

    @cached_property
    def crowding(self) -> int:
        """How many further parts must find room within the four pages of one model's PDF."""
        results, layout = self.results, self.results.layout
        if not self.for_pdf or len(self.facts) > 1:
            return 0
        further = sum(map(bool, (layout.grades, layout.folds, results.previous)))
        further += sum(len(grouping.labels) // 2 for grouping in layout.groupings)
        return further + bool(further and results.criteria)

    def row(self, check: Check) -> Statistic:
        name = check.family, check.statistic
        return self.rows.get(name) or as_computed(*name, self.settings)

    def statistics(self, *families: str) -> list[Statistic]:
        """Those of this audit that are no interval's ends."""
        return [
            row
            for family in families
            for (its_family, _), row in self.rows.items()
            if its_family == family and not row.bound
        ]

    def find(
        self,
        statistic: str,
        model: str,
        *,
        class_: str | None = None,
        group: str | None = None,
        versus: str | None = None,
        at: str | None = None,
    ) -> Check | None:
        """Of two classes, a statistic of the positive one needs no `class_`."""
        key = Key(statistic, model, class_, group, versus, At.read(at))
        if key not in self.by_key and self.binary and class_ is None:
            key = key._replace(class_=self.results.classes[0])
        return self.by_key.get(key)

    def beside(self, check: Check, statistic: str) -> Check | None:
        key = check.key._replace(statistic=statistic)
        return self.by_key.get(key) or self.by_key.get(key._replace(class_=None))

    def ends(self, check: Check, *, resampled: bool) -> tuple[Check, ...]:
        """Of its interval, if it has one."""
        return tuple(self._ends.get((check.key, resampled), ()))

    def entry(self, check: Check, digits: int = USUAL) -> "Entry":
        return Entry(self, (check,), digits)

    def sides(self, check: Check, digits: int) -> tuple[str, str]:
        """Python's value and R's."""
        kind, python, r = self.row(check).kind, check.python, check.r
        if check.curve and check.status != "mismatch":
            size = self.words("{count} points", count=f"{check.curve.size:,}")
            return ABSENT if python is None else size, ABSENT if r is None else size
        if python is not None and r is not None:
            enough = numbers.digits_for(python, r, kind, check.status == "match", digits)
            if enough is None:
                return numbers.in_full(python), numbers.in_full(r)
            digits = enough
        undefined = self.words("undefined")
        without_r = ABSENT if check.status == "unchecked" else undefined
        return (
            undefined if python is None else self._number(check, python, digits),
            without_r if r is None else self._number(check, r, digits),
        )

    def _number(self, check: Check, value: float, digits: int) -> str:
        row = self.row(check)
        if digits < FULL and check.status != "mismatch":
            if check.digits:
                return numbers.significant(value, check.digits)
            whole = STATISTICS[check.family, check.statistic].kind == "exact"
            if row.kind != "exact" and (whole or check.family == "design"):
                return numbers.amount(value)
            if digits == BRIEF:
                return numbers.brief(value, row.kind, self._p_floor(check))
        return numbers.number(value, row.kind, digits, self._p_floor(check))

    def _p_floor(self, check: Check) -> float:
        """What a p-value of 0 is known to lie below."""
        row = self.row(check)
        if row.modifier != "venkatraman":
            return numbers.SMALLEST_P
        tests = sum(each.statistic == check.statistic for each in self.results.checks)
        return min(1, (tests if row.part == "adjusted" else 1) / self.settings.venkatraman)

    def place(self, check: Check) -> str:
        """Everything but the statistic that tells a check from the others."""
        parts = [check.model, check.group, check.class_, check.at]
        if check.versus:
            parts[bool(check.group)] = self.pair(check)
        return " · ".join(part for part in parts if part)

    def pair(self, check: Check) -> str:
        """Says which is subtracted from which, wherever the order matters."""
        if order := order_of(check):
            return self.words(order)
        one = check.group or check.model
        return self.words("{one} against {other}", one=one, other=check.versus)


@dataclass(frozen=True)
class Entry:
    """One check, or the two ends of an interval."""

    lookup: Lookup
    checks: tuple[Check, ...]
    digits: int

    @property
    def check(self) -> Check:
        return self.checks[0]

    @property
    def row(self) -> Statistic:
        return self.lookup.row(self.check)

    @property
    def label(self) -> str:
        words = self.lookup.words
        name = words(self.row.label)
        if self.row.bound == "lower":
            return words("{name}, lower bound", name=name)
        return words("{name}, upper bound", name=name) if self.row.bound else name

    @cached_property
    def _texts(self) -> list[str]:
        sides = zip(*(self.lookup.sides(check, self.digits) for check in self.checks), strict=True)
        blank = {ABSENT, self.lookup.words("undefined")}
        return [
            ends[0]
            if len(ends) == 1 or (ends[0] == ends[1] and ends[0] in blank)
            else self.lookup.words("{lower} to {upper}", lower=ends[0], upper=ends[1])
            for ends in sides
        ]

    @property
    def python(self) -> str:
        return self._texts[0]

    @property
    def r(self) -> str:
        return self._texts[1]

    @property
    def difference(self) -> str:
        return largest_difference(self.checks)

    @property
    def status(self) -> Status:
        return worst(self.checks)

    @property
    def place(self) -> str:
        return self.lookup.place(self.check)

    @property
    def r_function(self) -> str:
        return self.lookup.r_function(self.check)

    @property
    def r_raw(self) -> str:
        raw = self.check.r_raw
        return "" if raw is None else numbers.number(raw, self.row.kind, self.digits)

    @property
    def evidence(self) -> str:
        words = self.lookup.words
        return {
            "package": words("package"),
            "derived": words("derived"),
            "withheld": words("withheld"),
            None: "",
        }[self.check.evidence]

    @property
    def method_id(self) -> str:
        return self.lookup.settings.interval if self.row.method == "chosen" else self.row.method

    @property
    def method(self) -> str:
        words = self.lookup.words
        names = {
            "wilson": words("Wilson"),
            "exact": words("exact"),
            "logit": words("logit"),
            "log": words("log"),
            "bootstrap": words("bootstrap"),
        }
        return names.get(self.method_id) or words(self.method_id)

    @property
    def other_method(self) -> str | None:
        """If this very interval could not be made by its row's method."""
        return next((self.lookup.words(c.method) for c in self.checks if c.method), None)


def listed(names: Iterable[str | None], most: int = 8) -> str:
    return first_few([name for name in dict.fromkeys(names) if name], most)


def reasons(lookup: Lookup, checks: Iterable[Check]) -> list[str]:
    """Why values are undefined: a line for each reason, naming the statistics and places."""

    def where(check: Check) -> str:
        model = check.model if len(lookup.facts) > 1 else None
        parts = [model, check.group, None if lookup.binary else check.class_]
        if check.versus:
            parts[bool(check.group)] = lookup.pair(check)
        return " · ".join(part for part in (*parts, check.at) if part)

    by_reason = defaultdict(list)
    for check in checks:
        if check.python is None and check.reason:
            by_reason[lookup.words(check.reason)].append(check)
    lines = []
    for reason, together in by_reason.items():
        names = listed(lookup.words(lookup.row(check).label) for check in together)
        places = listed(map(where, together), 4)
        subject = f"{names} ({places})" if places else names
        lines.append(lookup.words("Undefined: {subject}. {reason}", subject=subject, reason=reason))
    return lines
