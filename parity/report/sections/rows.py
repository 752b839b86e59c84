"""What became of each row, and what the design leaves out."""

from collections.abc import Iterable, Iterator

from parity.catalogue import STATISTICS
from parity.model.lists import first_few
from parity.model.place import At
from parity.report.content.entries import Lookup
from parity.report.content.study import class_rows
from parity.report.document import (
    Block,
    FigureBlock,
    Section,
    TableBlock,
    TableColumn,
    TableRow,
    note,
    text,
)
from parity.report.figures.flow import Box, flow
from parity.report.sections.verdicts import reading

MOST_CLASSES_NAMED = 6
MOST_LEFT_OUT_IN_PDF = 16


def section(lookup: Lookup) -> Section:
    words = lookup.words
    models = list(lookup.facts)[: None if lookup.medium == "export" else 1]
    figures = {figure.caption: figure for figure in (_figure(lookup, name) for name in models)}
    why_not = lookup.results.file_not_read
    said = note(reading(lookup), words(why_not) if why_not else None)
    blocks: list[Block] = [*figures.values(), said]
    if rows := list(_left_out(lookup)):
        caption, columns = (
            words("Left out under this design"),
            [TableColumn("", width=62), TableColumn("")],
        )
        blocks.append(TableBlock(caption, columns, rows, kind="record"))
    return Section(words("Flow of rows"), blocks, "rows")


def _figure(lookup: Lookup, model: str) -> FigureBlock:
    words, results, title = lookup.words, lookup.results, lookup.words("Flow of rows")
    source, calls = results.source, list(_calls(lookup, model))
    analysed, among = f"{results.rows_analysed:,}", list(_among(lookup))
    branches = [
        Box(words("Left out"), f"{source.rows_excluded:,}", list(_why(lookup)), aside=True),
        Box(
            words("Analysed"),
            analysed,
            among,
            calls or _by_horizon(lookup, model) or _classes(lookup),
        ),
    ]
    drawing = flow(Box(words("Rows read"), f"{source.rows_read:,}", (), branches))
    if lookup.several and (calls or _by_horizon(lookup, model)):
        return FigureBlock("flow", lookup.titled(title, model), drawing, model=model)
    return FigureBlock("flow", title, drawing)


def _by_outcome(lookup: Lookup, counts: Iterable[tuple[str, int]]) -> str:
    named = [f"{lookup.named(label)} {count:,}" for label, count in counts if count]
    return first_few(named, MOST_CLASSES_NAMED)


def _among(lookup: Lookup) -> Iterator[str]:
    words, counts, stated = lookup.words, lookup.results.row_counts, lookup.results.layout.design
    if (before := stated.rows_before_repeating) is not None:
        yield words("{count} rows, each as often as its weight", count=f"{before:,}")
    if stated.clusters:
        yield words("in {count} clusters", count=f"{stated.clusters:,}")
    for model, count in (counts.equivocal if counts else {}).items():
        yield words("{count} equivocal by {model}", count=f"{count:,}", model=model)
    for model, absent in (counts.absent if counts else {}).items():
        said = words("{count} lack {column}", count=f"{sum(absent):,}", column=model)
        yield f"{said} ({_by_outcome(lookup, zip(lookup.results.classes, absent, strict=False))})"


def _why(lookup: Lookup) -> Iterator[str]:
    words, source, counts = lookup.words, lookup.results.source, lookup.results.row_counts
    if source.rows_unselected:
        rule = ", ".join(lookup.settings.where)
        yield words(
            "{count} not selected by {rule}", count=f"{source.rows_unselected:,}", rule=rule
        )
    if source.rows_no_cases:
        yield words("{count} are notes or totals", count=f"{source.rows_no_cases:,}")
    if source.rows_unmatched:
        yield words("{count} are in only one file", count=f"{source.rows_unmatched:,}")
    if source.rows_weightless:
        yield words("{count} have weight 0", count=f"{source.rows_weightless:,}")
    by_column, lacking = counts.lacking if counts else {}, source.rows_incomplete
    for column, count in by_column.items():
        yield words("{count} lack {column}", count=f"{count:,}", column=column)
    if lacking and not by_column:
        yield words("{count} lack a value", count=f"{lacking:,}")
    if sum(by_column.values()) > lacking:
        yield words("some lack several")
    if outcomes := _by_outcome(lookup, source.incomplete_by_class.items()):
        yield words("by outcome: {counts}", counts=outcomes)


def _names(lookup: Lookup) -> list[str]:
    words, names = lookup.words, list(map(lookup.named, lookup.results.classes))
    if lookup.binary:
        return [
            words("{label} (positive)", label=names[0]),
            words("{label} (negative)", label=names[1]),
        ]
    return names


def _calls(lookup: Lookup, model: str) -> Iterator[Box]:
    """STARD's branches: each result of the test, by the truth. Sums of weights are no rows."""
    words, results = lookup.words, lookup.results
    if not lookup.binary or lookup.settings.sampling_weights:
        return
    calls = {
        words("Test positive"): results.classes[0],
        words("Test negative"): results.classes[1],
        words("Equivocal"): results.layout.equivocal_name,
    }
    branches = {}
    for name, call in calls.items():
        at = At("predicted", call)
        found = (lookup.find("count", model, class_=label, at=at) for label in results.classes)
        if counts := [round(check.python or 0) for check in found if check]:
            branches[name] = counts
    if branches and results.row_counts and (absent := results.row_counts.absent.get(model)):
        branches[words("No result")] = list(absent)
    for name, counts in branches.items():
        leaves = [Box(label, f"{n:,}") for label, n in zip(_names(lookup), counts, strict=True)]
        yield Box(name, f"{sum(counts):,}", (), leaves)


def _by_horizon(lookup: Lookup, model: str) -> list[Box]:
    found = (
        lookup.find(name, model) for name in ("events", "competing_events", "censored", "at_risk")
    )
    return [Box(each.label, each.python) for each in (lookup.entry(c) for c in found if c)]


def _classes(lookup: Lookup) -> list[Box]:
    boxes = [
        Box(name, count) for name, count in zip(_names(lookup), class_rows(lookup), strict=False)
    ]
    if lookup.results.layout.labels:  # a row can have several, so they are no branches
        return []
    if len(boxes) <= MOST_CLASSES_NAMED:
        return boxes
    *kept, _ = boxes[:MOST_CLASSES_NAMED]
    rest = sum(int(box.size.replace(",", "")) for box in boxes[len(kept) :])
    others = lookup.words("{count} other classes", count=f"{len(boxes) - len(kept):,}")
    return [*kept, Box(others, f"{rest:,}")]


def _left_out(lookup: Lookup) -> Iterator[TableRow]:
    """The names of what has no sound method under the design, and why."""
    words = lookup.words
    for each in lookup.results.left_out:
        rows = [STATISTICS[name] for name in each.statistics]
        whole = [words(row.label) for row in rows if not (row.bound or row.generic)]
        ends = [words(row.label) for row in rows if row.bound and not row.generic]
        intervals = [words("{name}, interval", name=name) for name in ends if name not in whole]
        names = list(dict.fromkeys([*whole, *intervals] or [words(row.label) for row in rows]))
        most = MOST_LEFT_OUT_IN_PDF if lookup.for_pdf else len(names)
        said = "; ".join(names[:most])
        if rest := len(names[most:]):
            said = words("{values}; and {count} more", values=said, count=rest)
        yield TableRow([text(said), text(words(each.reason))])
