"""An estimate with all that belongs beside it: its counts and its intervals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan
from typing import Any

from parity.model.check import Check, Status
from parity.report.content.entries import BRIEF, Entry, Lookup, listed, reasons, worst
from parity.report.document import Span, Text, below, text

MARK, WIDENED_MARK = "§", "*"
"""Of an interval that another method stood in for, and of one that was widened."""


@dataclass(frozen=True)
class Measured:
    estimate: Entry
    fraction: tuple[Entry, ...] = ()
    interval: Entry | None = None
    bootstrap: Entry | None = None

    @classmethod
    def of(cls, lookup: Lookup, check: Check, digits: int = BRIEF) -> "Measured":
        stated = _at_stated_prevalence(lookup, check)
        counts = [lookup.beside(check, name) for name in lookup.row(check).counts or ()]
        # In family `points` the counts are cells of the table, and make no fraction.
        fraction = [lookup.entry(each) for each in counts if each and all(counts) and not stated]
        interval = lookup.interval(check, check.statistic, digits)
        bootstrap = lookup.interval(check, f"{check.statistic}_boot", digits)
        return cls(lookup.entry(check, digits), tuple(fraction), interval, bootstrap)

    @property
    def check(self) -> Check:
        return self.estimate.check

    @property
    def defined(self) -> bool:
        return self.check.python is not None

    @property
    def name(self) -> str:
        """The same for every model."""
        lookup, name = self.estimate.lookup, self.estimate.label
        if _at_stated_prevalence(lookup, self.check):
            return lookup.words("{name} at the stated prevalence", name=name)
        return name

    @property
    def measure(self) -> str:
        """Of a difference, the name of what is compared."""
        label = self.estimate.row.label
        compared = label.removesuffix(", difference")
        return self.name if compared == label else self.estimate.lookup.words(compared)

    @property
    def from_labels(self) -> bool:
        check = self.check
        return (
            check.statistic == "auc"
            and self.estimate.lookup.facts[check.model].roc_from == "labels"
        )

    @property
    def label(self) -> str:
        """For where no heading says under which condition it holds."""
        words, at = self.estimate.lookup.words, self.check.key.at
        if at and at.kind == "prevalence":
            return words("{name} at the stated prevalence", name=self.name)
        return words("AUC, from labels") if self.from_labels else self.name

    @property
    def counts(self) -> str:
        return "/".join(each.python for each in self.fraction)

    @property
    def best_interval(self) -> Entry | None:
        return self.interval or self.bootstrap

    @property
    def ends(self) -> list[float | None]:
        return [check.python for check in self.best_interval.checks] if self.best_interval else []

    @property
    def value(self) -> float:
        return nan if self.check.python is None else self.check.python

    @property
    def bounds(self) -> list[float]:
        """Both ends, or none."""
        return [] if None in self.ends else [end for end in self.ends if end is not None]

    def spans(self, value: float) -> bool:
        return bool(self.bounds) and self.bounds[0] <= value <= self.bounds[1]

    @property
    def mark(self) -> str:
        other = MARK if any(each.other_method for each in self.intervals) else ""
        return other + (WIDENED_MARK if self.interval and self.interval.widened else "")

    @property
    def intervals(self) -> list[Entry]:
        return [each for each in (self.interval, self.bootstrap) if each]

    @cached_property
    def checks(self) -> list[Check]:
        parts = self.estimate, *self.fraction, *self.intervals
        return [check for part in parts for check in part.checks]

    @cached_property
    def status(self) -> Status:
        """The worst of all its parts."""
        return worst(self.checks)

    @property
    def bracketed(self) -> str:
        """Its interval, as it stands after the estimate."""
        if not (self.defined and self.best_interval):
            return ""
        ends = self.best_interval.python
        return (f"({ends})" if self.interval else f"[{ends}]") + self.mark

    @property
    def quoted(self) -> str:
        """For a sentence: 0.731 (0.630 to 0.833)."""
        if not (self.best_interval and self.bounds):
            return self.estimate.python
        return f"{self.estimate.python} ({self.best_interval.python})"

    @property
    def doubt(self) -> Span | None:
        """What R does not confirm shows both values."""
        lookup = self.estimate.lookup
        if self.status == "mismatch":
            return below(f"R: {self.of_r}", "mismatch")
        unchecked = self.status == "unchecked" and lookup.r_ran
        return below(lookup.words("not checked"), "unchecked") if unchecked else None

    def printed(self, *, stacked: bool = False, counted: bool = False) -> Text:
        """As a table's cell. If `stacked`, the interval stands under the estimate."""
        further = [self.counts] if counted else []
        if counted and self.defined and self.interval and self.bootstrap:
            further.append(f"[{self.bootstrap.python}]")
        if self.from_labels and counted:
            further.append(self.estimate.lookup.words("from labels"))
        first: list[str | Span] = [self.estimate.python, below(self.bracketed)]
        return text(
            *(first if stacked else [f"{self.estimate.python} {self.bracketed}".rstrip()]),
            *(map(below, further) if stacked else [below(" ".join(filter(None, further)))]),
            self.doubt,
        )

    @property
    def of_r(self) -> str:
        """R's values of each part that it does not confirm."""
        parts = [
            (self.fraction, "/".join(each.r for each in self.fraction)),
            ([self.estimate], self.estimate.r),
            *(([each], f"({each.r})") for each in [self.interval] if each),
            *(([each], f"[{each.r}]") for each in [self.bootstrap] if each),
        ]
        return " ".join(text for some, text in parts if any(e.status == "mismatch" for e in some))


def measured(lookup: Lookup, statistic: str, model: str, **place: Any) -> Measured | None:
    check = lookup.find(statistic, model, **place)
    return Measured.of(lookup, check) if check and not check.curve else None


def quotable(lookup: Lookup, statistic: str, model: str, **place: Any) -> Measured | None:
    """For the conclusion, which quotes nothing that is undefined or that R disputes."""
    found = measured(lookup, statistic, model, **place)
    return found if found and found.defined and found.status != "mismatch" else None


def _at_stated_prevalence(lookup: Lookup, check: Check) -> bool:
    return lookup.settings.prevalence is not None and check.statistic in ("ppv", "npv")


def remarks(lookup: Lookup, cells: Sequence[Measured]) -> list[str]:
    """What must be said under a table: intervals by another method, and undefined values."""
    other, shown = defaultdict(list), []
    from_labels: list[str] = []
    for cell in cells:
        check = cell.check
        if check.statistic in ("auc", "auc_difference"):
            sides = [check.model, check.versus if cell.estimate.row.between == "models" else None]
            from_labels += (m for m in sides if m and lookup.facts[m].roc_from == "labels")
        shown += [cell.check] if not cell.defined else cell.checks
        for interval in cell.intervals:
            if interval.other_method:
                other[interval.other_method].append(cell.name)
    marked = [
        lookup.words("§ Interval of {names}: {method}", names=listed(names), method=method)
        for method, names in other.items()
    ]
    if any(WIDENED_MARK in cell.mark and cell.defined for cell in cells):
        marked.append(lookup.words("* Widened for a small sample."))
    if from_labels:
        marked.append(lookup.words("The AUC of {names} is from labels.", names=listed(from_labels)))
    return [*marked, *reasons(lookup, shown)]
