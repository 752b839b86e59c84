"""Where a confusion matrix's labels and counts are in a grid of cells."""

from collections.abc import Sequence
from dataclasses import dataclass

from parity.load.ambiguities import BareMatrix
from parity.load.journal import Journal, listed
from parity.load.limits import MOST_CLASSES
from parity.load.table import Grid, is_numeric, tidy
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings

MOST_LINES = MOST_CLASSES + 100


@dataclass(frozen=True)
class Layout:
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Grid
    corner: str = ""


def find_layout(grid: Grid, settings: Settings, journal: Journal) -> Layout:
    grid = [row for row in grid[(settings.header_row or 1) - 1 :] if any(map(str.strip, row))]
    if len(grid) > MOST_LINES or any(len(row) > MOST_LINES for row in grid):
        raise too_many_classes()
    grid = [[tidy(cell) for cell in row] for row in grid]
    if settings.header_row is None:
        grid = _without_titles(grid, journal)
    if len(grid) < 2:
        raise InputError("The matrix needs a row of counts for each of at least two classes.")
    header, *body = _without_empty_columns(_aligned(grid))
    if len(header) < 2:
        raise InputError(
            "The matrix has only one column. Check --delimiter, and give a column for each class."
        )
    has_row_labels = not all(is_numeric(row[0]) or not row[0] for row in body)
    has_header = not all(is_numeric(cell) or not cell for cell in header[1:])
    corner_is_count = is_numeric(header[0])

    if not has_row_labels and not has_header and corner_is_count:
        layout = _unlabelled([header, *body], journal)
    elif not has_row_labels and has_header and header[0] and len(body) == len(header):
        layout = _labelled_once(header, body, journal)
    elif has_row_labels and not has_header and header[0] and len(body) + 2 == len(header):
        labels = [row[0] for row in (header, *body)]
        layout = _labelled_once(labels, [row[1:] for row in (header, *body)], journal)
    else:
        layout = Layout([row[0] for row in body], header[1:], [row[1:] for row in body], header[0])
    if not all((*layout.rows, *layout.columns)):
        raise InputError(
            "A row or column of the matrix has no label, or its first count is empty. "
            "Label every class in the first row and column, and write 0 where there is no case."
        )
    totals = 1
    if max(len(layout.rows), len(layout.columns)) > MOST_CLASSES + totals:
        raise too_many_classes()
    return layout


def too_many_classes() -> InputError:
    return InputError(
        f"The matrix is beyond the limit of {MOST_CLASSES:,} classes. If the file has a row for "
        "each case, give it without --matrix and name its columns with --truth and --pred."
    )


def _without_titles(grid: Grid, journal: Journal) -> Grid:
    """A title holds no count, and stands above the row that has a label for each column."""

    def filled(row: Sequence[str]) -> int:
        return sum(map(bool, row))

    start = 0
    while start < len(grid) - 2:
        row, below = grid[start], grid[start + 1]
        heads_counts = sum(map(is_numeric, below)) >= 2 and filled(row) >= 2
        is_header = heads_counts and (filled(row) >= filled(grid[-1]) - 2)
        if is_header or all(is_numeric(cell) for cell in row if cell):
            break
        start += 1
    if start:
        journal.step(
            message(
                "The lines above the matrix were skipped: {lines}.",
                lines=listed(" ".join(filter(None, row)) for row in grid[:start]),
            )
        )
    return grid[start:]


def _aligned(grid: Grid) -> Grid:
    header, *body = grid
    width = max(map(len, body))
    # R's write.table leaves out the corner.
    labels = {row[0].casefold() for row in body}
    if len(header) == width - 1 and header[0].casefold() in labels:
        header = ["", *header]
    width = max(width, len(header))
    return [row + [""] * (width - len(row)) for row in (header, *body)]


def _without_empty_columns(grid: Grid) -> Grid:
    columns = [column for column in zip(*grid, strict=True) if any(column)]
    # A word such as "Actual", set once beside the row labels.
    if len(columns) > 3 and sum(map(bool, columns[0])) == 1 and not columns[1][0]:
        word = "".join(columns[0])
        if not is_numeric(word):
            columns = [(word, *columns[1][1:]), *columns[2:]]
    return [list(row) for row in zip(*columns, strict=True)]


def _unlabelled(cells: Grid, journal: Journal) -> Layout:
    journal.ambiguities.append(BareMatrix(journal.name, len(cells)))
    journal.warn(
        message("The matrix has no labels, so its classes are numbered from 1, the first row.")
    )
    rows, columns = ([str(at + 1) for at in range(size)] for size in (len(cells), len(cells[0])))
    return Layout(rows, columns, cells)


def _labelled_once(labels: Sequence[str], cells: Grid, journal: Journal) -> Layout:
    journal.step(
        message("Only one side of the matrix has labels; the other was taken in the same order.")
    )
    return Layout(labels, labels, cells)
