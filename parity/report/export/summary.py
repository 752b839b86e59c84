"""A row for each measure, with its intervals and counts in columns."""

from collections.abc import Iterator

from parity.model.results import Results
from parity.report.content.entries import Entry, Lookup
from parity.report.content.measured import Measured
from parity.report.text.language import Words

COLUMNS = (
    *("statistic", "label", "model", "class", "group", "versus", "at"),
    *("estimate", "lower", "upper", "method", "boot_lower", "boot_upper"),
    *("numerator", "denominator", "status"),
)


def rows(results: Results) -> Iterator[tuple[str | float | None, ...]]:
    """A measure whose only interval is a bootstrap one has that in `lower` and `upper` too."""
    lookup = Lookup(results, Words(results.settings))
    for check in results.checks:
        counted = check.family == "counts" and check.statistic != "threshold"
        if counted or check.curve or lookup.row(check).bound:
            continue
        line = Measured.of(lookup, check)
        best = line.best_interval
        yield (
            check.statistic,
            line.label,
            *check.key.cells[1:],
            check.python,
            *_pair(best),
            best.other_method or best.method if best else None,
            *_pair(line.bootstrap),
            *([each.check.python for each in line.fraction] or (None, None)),
            line.status,
        )


def _pair(interval: Entry | None) -> list[float | None]:
    return [check.python for check in interval.checks] if interval else [None, None]
