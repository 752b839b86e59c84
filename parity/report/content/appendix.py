"""The proof: every check by family, with the definitions and the settings."""

from collections import Counter, defaultdict
from dataclasses import dataclass, fields

from parity.catalogue import FAMILIES
from parity.model.check import Check, Status
from parity.model.settings import Settings, flag_name
from parity.report.content.entries import FULL, Entry, Lookup, largest_difference, worst


@dataclass(frozen=True)
class FamilyView:
    lookup: Lookup
    title: str
    checks: list[Check]

    @property
    def counts(self) -> Counter[str | None]:
        """Of each status, and each kind of evidence."""
        return Counter(each for check in self.checks for each in (check.status, check.evidence))

    @property
    def status(self) -> Status:
        return worst(self.checks)

    @property
    def difference(self) -> str:
        return largest_difference(self.checks)

    @property
    def entries(self) -> list[Entry]:
        return [self.lookup.entry(check, FULL) for check in self.checks]

    @property
    def r_functions(self) -> str:
        named = (self.lookup.r_function(check) for check in self.checks)
        return "; ".join(name for name in dict.fromkeys(named) if "::" in name)


def families(lookup: Lookup) -> list[FamilyView]:
    found = defaultdict(list)
    for check in lookup.results.checks:
        found[check.family].append(check)
    return [FamilyView(lookup, lookup.words(FAMILIES[id].title), found[id]) for id in found]


def definitions(lookup: Lookup) -> list[tuple[str, str]]:
    """Names and definition of the statistics in this audit. Those that share one share a line."""
    words = lookup.words
    labels: dict[str, list[str]] = defaultdict(list)
    for (family, _), row in lookup.rows.items():
        if family != "counts" and row.scope != "cut":
            name = words(row.label)
            label = words("{name}, interval", name=name) if row.bound else name
            label = words("Bootstrap intervals") if row.resampled else label
            labels[words(row.definition)].append(label)
    return [("; ".join(dict.fromkeys(names)), text) for text, names in labels.items()]


def chosen_settings(settings: Settings) -> list[tuple[str, str]]:
    """Those that were changed, and those that a reviewer asks for even when they were not."""
    always = {"direction", "level", "interval", "missing"}
    if settings.bootstrap or settings.venkatraman:
        always |= {"seed", "stratified"}
    values = ((item, getattr(settings, item.name)) for item in fields(Settings))
    return [
        (flag_name(item.name), _as_typed(value))
        for item, value in values
        if value != item.default or item.name in always
    ]


def _as_typed(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={item}" for name, item in value.items())
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
