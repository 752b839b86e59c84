"""A model's confusion matrix: as a table, or with many classes as a heat map."""

from collections import defaultdict
from dataclasses import dataclass

from parity.model.place import At, Key
from parity.report.content.entries import Entry, Lookup

MOST_CLASSES_IN_A_TABLE = 12
MOST_CONFUSIONS = 10
MOST_SQUARES_ACROSS = 100


@dataclass(frozen=True)
class Matrix:
    """Truth in rows. `shades` is each cell's share of its row, for its tint."""

    columns: tuple[str, ...]
    cells: list[list[Entry]]
    shades: list[list[float]]
    row_totals: list[Entry]
    column_totals: list[Entry]
    """With the grand total last. Empty with equivocal results, which they would hide."""


def has_equivocal(lookup: Lookup, model: str) -> bool:
    return any(each.equivocal for each in lookup.results.layout.models if each.name == model)


def matrix(lookup: Lookup, model: str) -> Matrix | None:
    classes = columns = lookup.results.classes
    if len(classes) > MOST_CLASSES_IN_A_TABLE:
        return None
    if has_equivocal(lookup, model):
        columns = (*classes, lookup.results.layout.equivocal_name)

    def entry(statistic: str, label: str | None = None, at: str | None = None) -> Entry:
        return lookup.entry(lookup.by_key[Key(statistic, model, label, at=At.read(at))])

    def totals(prefix: str) -> list[Entry]:
        if lookup.binary:
            return [entry(prefix + side, classes[0]) for side in ("positives", "negatives")]
        return [entry(f"{prefix}positives", label) for label in classes]

    cells = [[entry("count", row, f"predicted={column}") for column in columns] for row in classes]
    row_totals = totals("")
    shades = [
        [(cell.check.python or 0) / (total.check.python or 1) for cell in row]
        for row, total in zip(cells, row_totals, strict=True)
    ]
    total = entry("total_weight" if lookup.settings.sampling_weights else "rows")
    column_totals = [*totals("predicted_"), total] if columns is classes else []
    return Matrix(columns, cells, shades, row_totals, column_totals)


def filled_cells(lookup: Lookup, model: str) -> list[tuple[int, int, float]]:
    """True class, predicted class and count of each cell that is not 0, the largest first."""
    classes = lookup.results.classes
    if sparse := lookup.find("confusion_cells", model):
        points = sparse.curve.python if sparse.curve else ()
        cells = [(int(row or 1) - 1, int(column or 1) - 1, n or 0) for row, column, n in points]
    else:
        cells = [
            (row, column, check.python)
            for row, truth in enumerate(classes)
            for column, predicted in enumerate(classes)
            if (check := lookup.find("count", model, class_=truth, at=f"predicted={predicted}"))
            and check.python
        ]
    return sorted(cells, key=lambda cell: -cell[2])


def commonest_errors(lookup: Lookup, model: str) -> list[tuple[str, str, str]]:
    classes = lookup.results.classes
    errors = [cell for cell in filled_cells(lookup, model) if cell[0] != cell[1]]
    return [
        (classes[row], classes[column], f"{n:,.0f}" if n % 1 == 0 else f"{n:,.4g}")
        for row, column, n in errors[:MOST_CONFUSIONS]
    ]


@dataclass(frozen=True)
class HeatMap:
    side: int
    classes_per_square: int
    shades: dict[float, str]
    """For each darkness, the SVG path of its squares."""


def heat_map(lookup: Lookup, model: str) -> HeatMap:
    classes = len(lookup.results.classes)
    block = -(-classes // MOST_SQUARES_ACROSS)
    squares: dict[tuple[int, int], float] = defaultdict(float)
    for row, column, count in filled_cells(lookup, model):
        squares[row // block, column // block] += count
    fullest, shades = max(squares.values(), default=1), defaultdict(list)
    for (row, column), count in sorted(squares.items()):
        shades[round(0.1 + 0.9 * (count / fullest) ** 0.5, 1)].append(f"M{column} {row}h1v1h-1z")
    return HeatMap(
        -(-classes // block), block, {key: "".join(each) for key, each in shades.items()}
    )
