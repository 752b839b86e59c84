"""An estimate with all that belongs beside it: its counts and its intervals."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from parity.model.check import Check, Status
from parity.report.content.entries import BRIEF, Entry, Lookup, listed, reasons, worst

MARK = "*"
"""Of an interval that another method stood in for."""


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
        interval, bootstrap = (
            Entry(lookup, ends, digits) if (ends := lookup.ends(check, resampled=each)) else None
            for each in (False, True)
        )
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
    def from_labels(self) -> bool:
        check = self.check
        return (
            check.statistic == "auc"
            and self.estimate.lookup.facts[check.model].roc_from == "labels"
        )

    @property
    def label(self) -> str:
        return self.estimate.lookup.words("AUC, from labels") if self.from_labels else self.name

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
    def mark(self) -> str:
        return MARK if any(each.other_method for each in self.intervals) else ""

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
    def of_r(self) -> str:
        """R's values of each part that it does not confirm."""
        parts = [
            (self.fraction, "/".join(each.r for each in self.fraction)),
            ([self.estimate], self.estimate.r),
            *(([each], f"({each.r})") for each in [self.interval] if each),
            *(([each], f"[{each.r}]") for each in [self.bootstrap] if each),
        ]
        return " ".join(text for some, text in parts if any(e.status == "mismatch" for e in some))


def _at_stated_prevalence(lookup: Lookup, check: Check) -> bool:
    return lookup.settings.prevalence is not None and check.statistic in ("ppv", "npv")


def remarks(lookup: Lookup, cells: Iterable[Measured]) -> list[str]:
    """What must be said under a table: intervals by another method, and undefined values."""
    other, shown, from_labels = defaultdict(list), [], []
    for cell in cells:
        check = cell.check
        if check.statistic == "auc_difference" and lookup.facts[check.model].roc_from == "labels":
            from_labels.append(check.model)
        shown += [cell.check] if not cell.defined else cell.checks
        for interval in cell.intervals:
            if interval.other_method:
                other[interval.other_method].append(cell.name)
    marked = [
        lookup.words("* Interval of {names}: {method}", names=listed(names), method=method)
        for method, names in other.items()
    ]
    if from_labels:
        marked.append(lookup.words("The AUC of {names} is from labels.", names=listed(from_labels)))
    return [*marked, *reasons(lookup, shown)]
