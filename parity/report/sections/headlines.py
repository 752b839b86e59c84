"""The tables of page 1: the first model in full, and all models side by side."""

from collections.abc import Iterator

from parity.model.place import APPARENT
from parity.report.content.blocks import filled
from parity.report.content.entries import USUAL, Entry
from parity.report.content.measured import Measured, remarks
from parity.report.content.page import Page
from parity.report.document import Span, TableBlock, TableColumn, TableRow, Text, below, text
from parity.report.findings import findings


def _both(entry: Entry, mark: str = "") -> Text:
    differs = entry.status == "mismatch"
    return text(entry.python + mark, below(f"R: {entry.r}", "mismatch") if differs else None)


def _row(page: Page, line: Measured) -> TableRow:
    words, estimate, interval = page.words, page.entry(line.check, USUAL), line.best_interval
    held = {"match": words("holds"), "unchecked": words("Python only"), "mismatch": words("FAILS")}
    claim = page.claims.of(line.check)
    apparent = None if line.check.at else page.by_key.get(line.check.key._replace(at=APPARENT))
    of_r = "/".join(each.r for each in line.fraction)
    miscounted = any(each.status == "mismatch" for each in line.fraction)
    cells = [
        text(line.label),
        text(Span(estimate.python, "strong")),
        text(estimate.r),
        text(Span(f"{claim.short} {held[claim.state]}", claim.state) if claim else None),
        text(line.counts, below(f"R: {of_r}", "mismatch") if miscounted else None),
        _both(Entry(page, interval.checks, USUAL), line.mark) if interval else (),
        text(Span(interval.method, "quiet") if interval and not interval.other_method else None),
        _both(page.entry(apparent)) if apparent else (),
        text(page.status(line.status)),
    ]
    return TableRow(cells, failed=line.status == "mismatch")


def first_model(page: Page) -> Iterator[TableBlock]:
    words, model = page.words, page.models[0]
    further = (each for f in findings().values() for each in f.headlines(page, model.name) if each)
    lines = list({line.check.key: line for line in (*model.headlines, *further)}.values())
    counts = words("Weighted counts") if page.settings.sampling_weights else words("Counts")
    numbers = "Python", "R", words("Claimed"), counts, words("{level} interval", level=page.level)
    columns = [
        TableColumn(words("Measure")),
        *(TableColumn(name, "number") for name in numbers),
        TableColumn(words("Method"), "remark"),
        TableColumn(words("Apparent"), "number"),
        TableColumn(words("Python vs R"), "remark"),
    ]
    rows, said = [_row(page, line) for line in lines], remarks(page, lines)
    if any(each.cells[-2] for each in rows):
        chosen = words(
            "The threshold was chosen on these data, so the measures that need it are "
            "cross-validated. The apparent values are not, and are optimistic."
        )
        said.insert(0, chosen)
    if rows:
        caption = words("Headline measures: {model}", model=model.name)
        yield filled(TableBlock(caption, columns, rows, text(words.paragraph(said)), "headlines"))


def all_models(page: Page) -> Iterator[TableBlock]:
    words = page.words
    labels = {
        id: line.label if line.check.at else line.name
        for model in page.models
        for id, line in model.compared.items()
    }

    def cell(line: Measured | None) -> Text:
        from_labels = words("(from labels)") if line and line.from_labels else None
        return text(*_both(line.estimate), from_labels) if line else ()

    columns = [
        TableColumn(words("Model")),
        *(TableColumn(label, "number") for label in labels.values()),
        TableColumn(words("Python vs R"), "remark"),
    ]
    rows = []
    for model in page.models if page.several else ():
        cells, status = [cell(model.compared.get(id)) for id in labels], page.status(model.status)
        rows.append(
            TableRow([text(model.name), *cells, text(status)], failed=status.look == "mismatch")
        )
    if rows:
        yield TableBlock(words("All models"), columns, rows)
