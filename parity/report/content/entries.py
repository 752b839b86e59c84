"""Checks, indexed, and as the text of table cells."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from parity.catalogue import STATISTICS, as_computed, source_of
from parity.catalogue.row import Statistic
from parity.catalogue.sides import between_groups, order_of, sides_of
from parity.model.check import Check, Status
from parity.model.lists import first_few
from parity.model.place import APPARENT, At, Key
from parity.model.results import Results
from parity.report.document import FigureBlock, Span
from parity.report.text import numbers
from parity.report.text.language import Words

WORST_FIRST: tuple[Status, ...] = ("mismatch", "unchecked", "match", "both_undefined")
Medium = Literal["screen", "paper", "export"]
"""Paper has the shorter report. An export has each model's own charts too."""
ABSENT = "—"
WIDENED = "widened for a small sample"
"""What the engine says of a bound that it moved outwards."""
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

    def __init__(self, results: Results, words: Words, medium: Medium = "screen") -> None:
        self.results, self.words, self.settings = results, words, results.settings
        self.medium, self.for_pdf = medium, medium == "paper"
        self.binary = len(results.classes) == 2 and not results.layout.labels
        self.level = f"{self.settings.level * 100:g}%"
        self.facts = {model.name: model for model in results.models}
        self.several = len(self.facts) > 1
        self.by_key = {check.key: check for check in results.checks}
        used = dict.fromkeys((check.family, check.statistic) for check in results.checks)
        self.rows = {name: as_computed(*name, self.settings) for name in used}
        self.printed: set[tuple[str, str]] = set()
        """The family and id of each statistic whose value has been put into text."""
        self.printed_first: set[tuple[str, str]] = set()
        """Those of them on page 1."""
        self.on_page_one: set[str] = set()
        """The captions of its figures."""
        self.r_ran = results.tally.unchecked < results.tally.checks

    def unseen(self, figures: Iterable[FigureBlock | None]) -> list[FigureBlock]:
        """Paper does not repeat the figures of page 1."""
        return [f for f in figures if f and not (self.for_pdf and f.caption in self.on_page_one)]

    def named(self, label: str) -> str:
        """A class, as --name calls it."""
        return self.results.layout.class_names.get(label, label)

    def called(self, model: str) -> str:
        """For a sentence, in which a name such as 'risk' would read as a plain word."""
        return f"“{model}”" if self.several else self.words("the model")

    def titled(self, title: str, model: str) -> str:
        return f"{title} · {model}" if self.several else title

    def status(self, status: Status) -> Span:
        words = self.words
        said = {
            "match": words("match"),
            "both_undefined": words("both undefined"),
            "mismatch": words("MISMATCH"),
            "unchecked": words("not checked"),
        }
        return Span(said[status], status)

    def agreement(self, checks: Iterable[Check]) -> Span:
        """Agreement with R is one fact, so it is said once, under a table or a figure."""
        words, status = self.words, worst(checks)
        if status == "mismatch":
            return Span(words("R DIFFERS where its value is shown."), status)
        if status == "unchecked":
            said = words("Not all checked by R.") if self.r_ran else words("Not checked by R.")
            return Span(said, status)
        return Span(words("R agrees."), "match")

    def r_function(self, check: Check) -> str:
        return source_of(check, self.settings)[0]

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
        at: At | str | None = None,
    ) -> Check | None:
        """Of two classes, a statistic of the positive one needs no `class_`."""
        key = Key(
            statistic, model, class_, group, versus, At.read(at) if isinstance(at, str) else at
        )
        if key not in self.by_key and self.binary and class_ is None:
            key = key._replace(class_=self.results.classes[0])
        return self.by_key.get(key)

    def as_judged(self, statistic: str, model: str) -> Check | None:
        """At the stated prevalence, if it has a value there. Criteria take that one too."""
        at = self.results.layout.at_prevalence
        return (self.find(statistic, model, at=at) if at else None) or self.find(statistic, model)

    def beside(self, check: Check, statistic: str) -> Check | None:
        key = check.key._replace(statistic=statistic)
        return self.by_key.get(key) or self.by_key.get(key._replace(class_=None))

    def interval(self, check: Check, stem: str, digits: int = BRIEF) -> "Entry | None":
        """The checks STEM_lower and STEM_upper at the same place."""
        keys = (check.key._replace(statistic=f"{stem}_{end}") for end in ("lower", "upper"))
        ends = tuple(self.by_key[key] for key in keys if key in self.by_key)
        return Entry(self, ends, digits) if len(ends) == 2 else None

    def entry(self, check: Check, digits: int = USUAL) -> "Entry":
        return Entry(self, (check,), digits)

    def sides(self, check: Check, digits: int) -> tuple[str, str]:
        """Python's value and R's."""
        self.printed.add((check.family, check.statistic))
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
            if row.scope == "grade" and row.kind == "real" and 1e-9 < value < 0.1:
                return numbers.significant(value, digits - 1)  # a rate of 0.03% is a finding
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
        parts = [check.model, check.group, self.named(check.class_ or ""), check.at]
        if check.versus:
            parts[between_groups(check)] = self.pair(check)
        return " · ".join(part for part in parts if part)

    def condition(self, check: Check) -> str:
        """Its `at`, in words."""
        at = check.key.at
        if at and at.kind == "prevalence":
            return self.words("At the stated prevalence")
        return self.words("Apparent") if at == APPARENT else check.at or ""

    def pair(self, check: Check) -> str:
        """Says which is subtracted from which, wherever the order matters."""
        if order := order_of(check):
            return self.words(order)
        one, other = sides_of(check)
        return self.words("{one} against {other}", one=one, other=other)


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
        if self.row.textbook:
            name = words("{name}, never widened", name=name)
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
        """A check may name its own method, in place of its catalogue row's."""
        for own in (check.method for check in self.checks):
            if own and own.text != WIDENED and not own.text.endswith("."):
                return own.text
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
    def widened(self) -> bool:
        return any(check.method and check.method.text == WIDENED for check in self.checks)

    @property
    def other_method(self) -> str | None:
        """A check's own method, if it takes a sentence. It is then given under the table."""
        own = (check.method for check in self.checks if check.method)
        return next((self.lookup.words(each) for each in own if each.text.endswith(".")), None)


def listed(names: Iterable[str | None], most: int = 8) -> str:
    return first_few([name for name in dict.fromkeys(names) if name], most)


def reasons(lookup: Lookup, checks: Iterable[Check]) -> list[str]:
    """Why values are undefined: a line for each reason, naming the statistics and places."""

    def where(check: Check) -> str:
        model = check.model if lookup.several else None
        parts = [model, check.group, None if lookup.binary else lookup.named(check.class_ or "")]
        if check.versus:
            parts[between_groups(check)] = lookup.pair(check)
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
