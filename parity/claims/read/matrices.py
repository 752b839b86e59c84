"""A claimed confusion matrix: which cell is which, and whether it holds counts or shares."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from parity.claims.read.naming import Names
from parity.claims.read.nodes import Matrix, Path, Stated
from parity.claims.read.qualifiers import narrows
from parity.claims.read.values import bare, is_value, number, to_common_digits
from parity.load.journal import listed
from parity.load.table import TOTAL_WORDS
from parity.model.errors import InputError
from parity.model.message import message

PREDICTION = r"(?:y_?)?(?:predict(?:ions?|ed)|preds?|hat|test result|预测)"
TRUTH = r"(?:y_?)?(?:truth|true|actual|act|reference|ref|observed|obs|real|y_test|实际|真实)"
OF_A_TEST = "test|outcome|disease"
AXIS = re.compile(rf"(?i)(?P<prediction>{PREDICTION}|test$)|{TRUTH}|{OF_A_TEST}")
SIGNS = {"+": "positive", "-": "negative"}
WITH_AXIS = re.compile(rf"(?i)(?P<axis>{PREDICTION}|{TRUTH}|{OF_A_TEST})[ _:=.]*(?P<label>.+)")
TOTAL = "total"


def as_matrix(
    header: Sequence[str], body: Sequence[Sequence[str]], axes: tuple[str, str], names: Names
) -> Matrix | None:
    """If the rows and the columns are both classes. The header starts with the corner."""
    sides = [row[0] for row in body], list(header[1:])
    same = sides[0] == sides[1]
    rows, columns = (_side(labels, names, same) for labels in sides)
    cells = [row[1:] for row in body]
    if not (rows and columns and all(is_value(cell) for row in cells for cell in row)):
        return None
    named = rows[1] or axes[0] or header[0], columns[1] or axes[1]
    return Matrix(cells, (rows[0], columns[0]), named)


def _side(labels: list[str], names: Names, same: bool) -> tuple[list[str], str] | None:
    """The class of each label, and the word such as 'pred' that the labels carry."""
    equivocal, classes = " / ".join(names.sample.equivocal), names.sorted_classes
    found: list[str | None] = []
    axis = ""
    for label in labels:
        known = names.class_named(label)
        if known is None and (worded := WITH_AXIS.fullmatch(label)):
            axis, label = worded["axis"], worded["label"]
            known = names.class_named(SIGNS.get(label, label))
        if known is None and label.casefold() in TOTAL_WORDS:
            known = TOTAL
        found.append(equivocal if label in names.sample.equivocal else known)
    inner = [label for label, each in zip(labels, found, strict=True) if each is not TOTAL]
    if None in found and len(inner) == len(classes):
        # Positions, or display names: either way the classes are in sorted order.
        numbered = [label.strip("[],V") for label in inner] in (
            [str(at + first) for at in range(len(classes))] for first in (0, 1)
        )
        unknown = (same or axis) and not any(map(names.is_known, inner))
        in_order = iter(classes)
        if numbered or unknown:
            found = [each if each is TOTAL else next(in_order) for each in found]
    known_labels = [label for label in found if label is not None]
    return (known_labels, axis) if len(known_labels) == len(found) and len(inner) > 1 else None


def from_matrix(path: Path, matrix: Matrix, names: Names) -> Iterator[Stated]:
    """Unless its axes say otherwise, it is laid out as scikit-learn's."""
    rows, columns = matrix.labels or (names.sorted_classes, names.sorted_classes)
    if len(matrix.cells) != len(rows) or any(len(row) != len(columns) for row in matrix.cells):
        raise InputError(
            f"The claimed confusion matrix must be {len(rows)} by {len(columns)}, for the classes "
            f"{listed(rows)}. Give every class a row and a column."
        )
    first, second = (_is_prediction(axis, names) for axis in matrix.axes)
    if first is None and narrows(matrix.axes[0], names):  # its corner serves as its title
        path = (*path, matrix.axes[0])
    if first is None and second is None:
        first = names.predictions_in_rows
    transposed = first or second is False
    note = None
    if matrix.labels is None and (names.order or first is not None):
        note = message(
            "The matrix was read as the claims lay it out, with the classes in the order "
            "{classes}.",
            classes=listed(rows),
        )
    elif matrix.labels is None:
        note = message(
            "The matrix has no labels. It was read as scikit-learn's: truth in rows, and the "
            "classes in the order {classes}.",
            classes=listed(rows),
        )
    elif first is None and second is None:
        note = message("The matrix does not say what its rows are. They were read as the truth.")
    found = []
    for row, texts in zip(rows, matrix.cells, strict=True):
        for column, text in zip(columns, texts, strict=True):
            cell = (column, row) if transposed else (row, column)
            shown = " / ".join((*path, " → ".join(cell)))
            found.append(Stated(path, number((shown,), bare(text)), cell, shown=shown, note=note))
    inner = [each for each in found if each.cell and not any(c is TOTAL for c in each.cell)]
    if scale := _scale(inner):
        for each in to_common_digits(inner):
            written = each.written.as_percent() if scale[1] else each.written
            yield replace(each, written=written, share_of=scale[0])
        return
    yield from inner
    yield from _wrong_totals([each for each in found if each not in inner], inner)


def _is_prediction(axis: str, names: Names) -> bool | None:
    column = axis.rpartition("$")[2]
    if column and column == names.sample.truth_column:
        return False
    if column and any(column == model.pred_column for model in names.sample.models):
        return True
    found = AXIS.match(column)
    return bool(found["prediction"]) if found else None


def _scale(cells: Sequence[Stated]) -> tuple[str, bool] | None:
    """What shares are shares of, and whether they are percentages without their sign."""
    shares = np.nan_to_num([each.written.value for each in cells])
    if not any(e.written.percent or (e.written.decimals or 0) > 0 for e in cells):
        return None
    misses = {}
    for count, side in (("positives", 0), ("predicted_positives", 1), ("rows", None)):
        keys = [each.cell[side] if each.cell and side is not None else "" for each in cells]
        sums = np.bincount(np.unique(keys, return_inverse=True)[1], shares)
        for whole in (1, 100):
            misses[count, whole > 1] = np.abs(sums[sums > 0] / whole - 1).sum()
    best = min(misses, key=lambda scale: round(misses[scale], 6))
    whole_counts = shares.max() > 1 and (shares == shares.round()).all()
    return best if not whole_counts and (misses[best] < 0.02 or shares.max() <= 1) else None


def _wrong_totals(totals: Sequence[Stated], cells: Sequence[Stated]) -> Iterator[Stated]:
    """A total that is the sum of the claimed cells claims nothing more."""
    for total in totals:
        assert total.cell
        truth, predicted = total.cell
        summed = sum(
            each.written.value
            for each in cells
            if each.cell
            and (truth is TOTAL or truth == each.cell[0])
            and (predicted is TOTAL or predicted == each.cell[1])
        )
        if not total.written.fits(summed, "real"):
            name = ("support",) if truth is TOTAL else (truth, "positives")
            name = name if predicted is TOTAL else (predicted, "predicted_positives")
            yield replace(total, path=name, cell=None)
