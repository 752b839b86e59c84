"""What R disagrees with, and what it did not check."""

from collections.abc import Sequence

from parity.model.check import Check
from parity.report.content.entries import Entry, Lookup
from parity.report.document import (
    Block,
    Printout,
    Section,
    Span,
    TableBlock,
    TableColumn,
    TableRow,
    below,
    note,
    text,
)

MOST_FAILURES_IN_PDF = 200
MOST_ERRORS_OF_R = 20


def listing(
    lookup: Lookup, caption: str, checks: Sequence[Check], most: int | None = None, digits: int = 6
) -> TableBlock:
    """A check a row, with both sides. Paper has the first `most`."""
    words, shown = lookup.words, checks[: most if lookup.for_pdf else None]
    columns = [
        TableColumn(words("Statistic")),
        *(TableColumn(side, "number", width=15) for side in ("Python", "R")),
        TableColumn(words("Difference"), "number", width=9),
        TableColumn(words("Status"), "remark", width=12),
        TableColumn(words("Evidence, R function"), "remark", width=19),
    ]
    rest = len(checks) - len(shown)
    said = words("{count} more are in report.html and checks.csv.", count=f"{rest:,}")
    rows = [_row(lookup.entry(check, digits)) for check in shown]
    return TableBlock(caption, columns, rows, text(said if rest else None), "listing")


def _row(entry: Entry) -> TableRow:
    words, check = entry.lookup.words, entry.check
    remarks = [entry.place, *(words(each) for each in (check.reason, check.method) if each)]
    raw = below(words("R returned {value}", value=entry.r_raw)) if entry.r_raw else None
    cells = [
        text(entry.label, *map(below, remarks)),
        text(entry.python),
        text(entry.r, raw),
        text(Span(entry.difference, "quiet")),
        text(entry.lookup.status(entry.status)),
        text(below(": ".join(filter(None, (entry.evidence, entry.r_function))))),
    ]
    return TableRow(cells, failed=entry.status == "mismatch")


def disagreements(lookup: Lookup) -> Section:
    words, blocks = lookup.words, list[Block]()
    title = words("Disagreements")
    if checks := [check for check in lookup.results.checks if check.status == "mismatch"]:
        blocks.append(listing(lookup, title, checks, MOST_FAILURES_IN_PDF))
        blocks.append(note(words("For a curve, the values are those at its worst point.")))
    return Section(title, blocks, "disagreements")


def unchecked(lookup: Lookup) -> Section:
    """Without R at all, the verdict on page 1 has said everything."""
    title, results, blocks = lookup.words("Not checked"), lookup.results, list[Block]()
    if lookup.r_ran and (checks := [c for c in results.checks if c.status == "unchecked"]):
        blocks.append(listing(lookup, title, checks, MOST_FAILURES_IN_PDF))
    errors = [
        Printout(" · ".join(filter(None, (each.source, each.model, each.group))), each.text)
        for each in results.r_failures[: MOST_ERRORS_OF_R if results.tally.unchecked else 0]
    ]
    return Section(title, [*errors, *blocks], "unchecked")
