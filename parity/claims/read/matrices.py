"""A claimed confusion matrix: which cell is which, and whether it holds counts or shares."""

import re
from collections import ChainMap
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from parity.claims.read.naming import Names
from parity.claims.read.nodes import Comment, Fields, Items, Matrix, Node, Path
from parity.claims.read.qualifiers import narrows
from parity.claims.read.values import Stated, bare, is_value, number, to_common_digits
from parity.load.journal import listed
from parity.load.table import TOTAL_WORDS
from parity.model.errors import InputError
from parity.model.message import Message, message

PREDICTION = r"(?:y_?)?(?:predict(?:ions?|ed)|preds?|hat|test result|预测)"
TRUTH = r"(?:y_?)?(?:truth|true|actual|act|reference|ref|observed|obs|real|y_test|实际|真实)"
OF_A_TEST = "test|outcome|disease"
AXIS = re.compile(rf"(?i)(?P<prediction>{PREDICTION}|test$)|{TRUTH}|{OF_A_TEST}")
SIGNS = {"+": "positive", "-": "negative"}
WITH_AXIS = re.compile(rf"(?i)(?P<axis>{PREDICTION}|{TRUTH}|{OF_A_TEST})[ _:=.]*(?P<label>.+)")
TOTAL = "∑"
AS_LAID_OUT = message(
    "The matrix was read as the claims lay it out, with the classes in the order {classes}."
)
AS_SCIKIT_LEARNS = message(
    "The matrix has no labels. It was read as scikit-learn's: truth in rows, and the classes in "
    "the order {classes}."
)
_SIDE = rf"(?:(?P<prediction>{PREDICTION})|{TRUTH})"
_AXIS = r"(?:(?P<rows>rows?)|col(?:umn)?s?)"
_ARE = r"(?: ?[:=]| are| is| shows?| holds?| represents?| corresponds? to)? ?(?:the |an? )?"
AXES = [
    # 'Columns: y_true, y_pred' and 'the truth in column y' are about a file.
    re.compile(rf"(?i)\b{_AXIS}{_ARE}{_SIDE}\b(?!,(?! ?(?:row|col|and)))"),
    re.compile(rf"(?i)\b{_SIDE}(?: \w+)?(?: (?:in|on|as|by|along)(?: the)? | ?\(){_AXIS}(?<=s)\b"),
    re.compile(rf"(?i)(?P<rows>\(){_SIDE} ?[x×] ?(?:{PREDICTION}|{TRUTH})\)"),
]
ORDER = re.compile(r"(?i)(?:labels|class(?:es|.?names)|target.?names|order)_?\W*?[:=] ?([^()]+)")

Arrangement = dict[str, Any]
"""Those of `Names.order` and `Names.predictions_in_rows` that are stated."""


def as_matrix(header: list[str], body: list[list[str]], axes: Path, names: Names) -> Matrix | None:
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
        positions = [[str(at + first) for at in range(len(classes))] for first in (0, 1)]
        numbered = [label.strip("[],V") for label in inner] in positions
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
    note = message("The matrix does not say what its rows are. They were read as the truth.")
    stated = first is not None or second is not None
    if matrix.labels is None:
        text = AS_LAID_OUT if names.order or stated else AS_SCIKIT_LEARNS
        note = Message(text.text, {"classes": listed(rows)})
    found = {}
    for row, texts in zip(rows, matrix.cells, strict=True):
        for column, written in zip(columns, texts, strict=True):
            cell = (column, row) if transposed else (row, column)
            shown = " / ".join((*path, " → ".join(cell)))
            claim = Stated(path, number((shown,), bare(written)), cell, shown=shown)
            found[cell] = claim if stated and matrix.labels else replace(claim, note=note)
    inner = {cell: claim for cell, claim in found.items() if TOTAL not in cell}
    if scale := _scale(inner):
        for each in to_common_digits([*inner.values()]):
            share = each.written.as_percent() if scale[1] else each.written
            yield replace(each, written=share, share_of=scale[0])
        return
    yield from inner.values()
    for (truth, call), total in found.items():
        # A total that is the sum of the claimed cells claims nothing more.
        summed = (e for (t, c), e in inner.items() if truth in (t, TOTAL) and call in (c, TOTAL))
        values = (each.written.value for each in summed)
        if TOTAL in (truth, call) and not total.written.fits(sum(values), "real"):
            name = ("support",) if truth == TOTAL else (truth, "positives")
            name = name if call == TOTAL else (call, "predicted_positives")
            yield replace(total, path=(*path, *name), cell=None)


def _is_prediction(axis: str, names: Names) -> bool | None:
    column = axis.rpartition("$")[2]
    calls = {each.pred_column for each in names.sample.models}
    if column and column in (names.sample.truth_column, *calls):
        return column in calls
    found = AXIS.match(column)
    return bool(found["prediction"]) if found else None


def _scale(cells: dict[tuple[str, str], Stated]) -> tuple[str, bool] | None:
    """What shares are shares of, and whether they are percentages without their sign."""
    shares = np.nan_to_num([each.written.value for each in cells.values()])
    if not any((each.written.decimals or 0) > 0 for each in cells.values()):
        return None
    misses = {}
    for count, side in (("positives", 0), ("predicted_positives", 1), ("rows", None)):
        keys = ["" if side is None else cell[side] for cell in cells]
        sums = np.bincount(np.unique(keys, return_inverse=True)[1], shares)
        for whole in (1, 100):
            misses[count, whole > 1] = np.abs(sums[sums > 0] / whole - 1).sum()
    best = min(misses, key=lambda scale: round(misses[scale], 6))
    whole_counts = shares.max() > 1 and (shares == shares.round()).all()
    return best if not whole_counts and (misses[best] < 0.02 or shares.max() <= 1) else None


def stated_in(text: str, names: Names) -> Arrangement:
    found: Arrangement = {}
    if axes := next(filter(None, (each.search(text) for each in AXES)), None):
        found["predictions_in_rows"] = bool(axes["rows"]) == bool(axes["prediction"])
    if listed := ORDER.search(text):
        parts = re.split(r"," if "," in listed[1] else r"\s+", listed[1].strip())
        order = tuple(names.class_named(part.strip(" []'\"")) or "" for part in parts)
        found |= {"order": order} if sorted(order) == sorted(names.classes) else {}
    return found


def arranged(items: Items, names: Names) -> Iterator[Names]:
    """An arrangement holds until another is stated, and the first also for what stands above it."""
    stated = [_of_item(key, node, names) for key, node in items]
    current = dict(ChainMap(*stated))
    for each in stated:
        current |= each
        own = copy(names)
        vars(own).update(current)
        yield own


def _of_item(key: Path, node: Node, names: Names) -> Arrangement:
    if isinstance(node, Fields):  # lines of a paste, unless it has a name
        return {} if key else dict(ChainMap(*(_of_item(*item, names) for item in node.items)))
    texts = [node.text] if isinstance(node, Comment) else node if isinstance(node, list) else [node]
    text = ", ".join(each for each in texts if isinstance(each, str))
    return stated_in(f"{' '.join(key)}: {text}", names)
