"""A model's confusion matrix, and its commonest errors."""

from collections import defaultdict

from parity.model.check import Check
from parity.model.place import At
from parity.report.content.entries import Lookup
from parity.report.document import (
    FigureBlock,
    TableBlock,
    TableColumn,
    TableRow,
    Text,
    below,
    text,
)
from parity.report.figures.drawing import FULL, HALF, text_width
from parity.report.figures.matrix import LONGEST_COLUMN_NAME, Place, matrix, name_room

MOST_CLASSES_IN_HALF_A_PAGE = 10
MOST_CLASSES_IN_A_TABLE = 40
MOST_CONFUSIONS = 10


def _calls(lookup: Lookup, model: str) -> list[str]:
    """What the model can predict."""
    layout = lookup.results.layout
    equivocal = any(each.equivocal for each in layout.models if each.name == model)
    return [*lookup.results.classes, *([layout.equivocal_name] if equivocal else [])]


def _cells(lookup: Lookup, model: str) -> tuple[dict[Place, tuple[float, Text]], list[Check]]:
    """The count in each cell, as a number and as it is printed; and the checks behind them."""
    if sparse := lookup.find("confusion_cells", model):
        cells = {
            (int(row or 1) - 1, int(column or 1) - 1): (n, text(f"{n:,.{1 if n % 1 else 0}f}"))
            for row, column, n in (sparse.curve.python if sparse.curve else ())
            if n
        }
        return cells, [sparse]
    checks = {
        (row, column): check
        for row, truth in enumerate(lookup.results.classes)
        for column, call in enumerate(_calls(lookup, model))
        if (check := lookup.find("count", model, class_=truth, at=At("predicted", call)))
    }
    return {at: (c.python or 0, _count(lookup, c)) for at, c in checks.items()}, [*checks.values()]


def _count(lookup: Lookup, check: Check) -> Text:
    entry = lookup.entry(check)
    differs = check.status == "mismatch"
    return text(entry.python, below(f"R: {entry.r}", "mismatch") if differs else None)


def _totals(lookup: Lookup, model: str, prefix: str) -> list[Check]:
    places = [("positives", label) for label in lookup.results.classes]
    if lookup.binary:
        places[1] = "negatives", lookup.results.classes[0]
    found = (lookup.find(prefix + name, model, class_=label) for name, label in places)
    return [check for check in found if check]


def matrix_figure(
    lookup: Lookup, model: str, said: str = "", width: float = HALF
) -> FigureBlock | None:
    words, (cells, checks) = lookup.words, _cells(lookup, model)
    if not cells:
        return None
    rows = list(map(lookup.named, lookup.results.classes))
    columns, size = list(map(lookup.named, _calls(lookup, model))), len(rows)
    few = size <= MOST_CLASSES_IN_HALF_A_PAGE
    sums: dict[int, float] = defaultdict(float)
    for (row, _), (count, _) in cells.items():
        sums[row] += count
    shown = {at: cell for at, cell in cells.items() if few or cell[0] or len(cell[1]) > 1}
    shares = {at: count / (sums[at[0]] or 1) for at, (count, _) in shown.items()}
    counts = {at: printed for at, (_, printed) in shown.items()}
    if few:
        totals = {(at, len(columns)): c for at, c in enumerate(_totals(lookup, model, ""))}
        whole = lookup.find("total_weight", model) or lookup.find("rows", model)
        if whole and len(columns) == size:  # totals would count equivocal results as errors
            last = [*_totals(lookup, model, "predicted_"), whole]
            totals |= {(size, at): check for at, check in enumerate(last)}
            rows.append(words("Total"))
        columns.append(words("Total"))
        counts |= {at: _count(lookup, check) for at, check in totals.items()}
        checks += totals.values()
    titles = words("Truth"), words("Predicted"), words("Share of the row")
    width, names, heads = width if few else FULL, list(rows), list(columns)
    longest = max(map(text_width, rows))
    if longest > min(LONGEST_COLUMN_NAME, name_room(width)):  # its column takes the row's number
        names[:size] = [f"({number}) {name}" for number, name in enumerate(rows[:size], 1)]
        heads[:size] = [f"({number})" for number in range(1, size + 1)]
        cut = [name for name in names if text_width(name) > name_room(width)]
        said = words.paragraph([said, "; ".join(cut[:MOST_CLASSES_IN_A_TABLE])])
    drawing = matrix(names, heads, counts, shares, titles, width)
    if lookup.settings.sampling_weights:
        said = words.paragraph([said, words("Each count is a sum of weights.")])
    caption = words("Confusion matrix: {model}", model=model)
    note, table = text(lookup.agreement(checks), said), None
    if size <= MOST_CLASSES_IN_A_TABLE:
        above = [TableColumn(titles[0]), *(TableColumn(c, "number", titles[1]) for c in columns)]
        lines = [
            TableRow(
                [text(name), *(counts.get((row, at), text("0")) for at in range(len(columns)))]
            )
            for row, name in enumerate(rows)
        ]
        table = TableBlock(caption, above, lines, note)
    return FigureBlock("matrix", caption, drawing, note, model if lookup.several else None, table)


def commonest_errors(lookup: Lookup, model: str) -> TableBlock | None:
    words, (cells, checks) = lookup.words, _cells(lookup, model)
    names = list(map(lookup.named, _calls(lookup, model)))
    errors = [at for at, (count, _) in cells.items() if count and at[0] != at[1]]
    rows = [
        TableRow([text(names[truth]), text(names[call]), cells[truth, call][1]])
        for truth, call in sorted(errors, key=lambda at: -cells[at][0])[:MOST_CONFUSIONS]
    ]
    amount = words("Sum of weights") if lookup.settings.sampling_weights else words("Rows")
    columns = [
        *map(TableColumn, (words("Truth"), words("Predicted"))),
        TableColumn(amount, "number"),
    ]
    title = lookup.titled(words("Commonest errors"), model)
    return TableBlock(title, columns, rows, text(lookup.agreement(checks))) if rows else None
