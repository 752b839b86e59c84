"""A grid of cells that holds a confusion matrix becomes a Sample."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from parity.load.column import text_array
from parity.load.journal import Journal, listed, quoted
from parity.load.limits import MOST_CLASSES, MOST_MATRIX_TOTAL
from parity.load.loaded import Loaded
from parity.load.spelling import unify
from parity.load.table import TOTAL_WORDS, Grid
from parity.load.to_sample.classes import arrange, background, class_names, prevalence
from parity.load.to_sample.numbers import NumberReader
from parity.load.to_sample.order import stated_order
from parity.load.to_table.matrix_layout import Layout, find_layout, too_many_classes
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.outcome import Classes
from parity.model.sample import Floats, Model, Sample, Target
from parity.model.settings import Settings


@dataclass(frozen=True, kw_only=True)
class CountReader(NumberReader):
    layout: Layout

    def where(self, position: int) -> str:
        row, column = divmod(int(position), len(self.layout.columns))
        return (
            f"The matrix, row {quoted(self.layout.rows[row])}, "
            f"column {quoted(self.layout.columns[column])}"
        )

    def refuse_infinite(self, values: Floats) -> None:
        if np.isinf(values).any():
            raise self.not_a_number(int(np.isinf(values).argmax()), "Inf")

    def not_a_number(self, position: int, text: str) -> InputError:
        return InputError(
            f"{self.where(position)}: {quoted(text)} is not a count. The matrix needs class "
            "labels in its first row and column, and a whole number in every other cell."
        )


def matrix_sample(grid: Grid, settings: Settings, journal: Journal) -> Loaded:
    layout = find_layout(grid, settings, journal)
    rows, columns, counts = _without_totals(
        layout, _read_counts(layout, settings, journal), journal
    )
    _check_size(counts)
    rows, columns = _matching_labels(rows, columns, settings, journal)
    classes = arrange(
        stated_order(rows, settings, journal) if settings.ordered else rows, settings, journal
    )
    if unseen := [label for label in classes if label not in rows]:
        rows, columns, counts = rows + unseen, columns + unseen, np.pad(counts, (0, len(unseen)))
    aligned = counts[
        np.ix_(*([axis.index(label) for label in classes] for axis in (rows, columns)))
    ]
    table = np.ascontiguousarray(aligned if settings.rows == "truth" else aligned.T, np.int64)
    journal.fingerprint((rows, columns), counts.astype(np.int64, order="C"))
    if absent := [label for label, cases in zip(classes, table.sum(1), strict=True) if not cases]:
        journal.warn(
            message(
                "The matrix has no true case of {labels}, so statistics that need one "
                "are undefined.",
                labels=listed(absent),
            )
        )
    target = Target(
        outcome=Classes(classes, bool(settings.ordered)),
        truth=np.empty(0, np.int32),
        models=(Model(name="matrix"),),
        counts=table,
    )
    sample = Sample(
        targets=(target,),
        prevalence=prevalence(classes, settings),
        class_names=class_names(classes, settings, journal),
        background=background(classes, settings),
        source=journal.source(int(table.sum())),
    )
    return Loaded(sample, corner=layout.corner)


def _read_counts(layout: Layout, settings: Settings, journal: Journal) -> Floats:
    texts = [cell for row in layout.cells for cell in row]
    # 1.000 beside 25 may be a thousand. Beside 25.000 it is one.
    may_group = journal.from_file and not all("." in text for text in texts)
    reader = CountReader(
        "counts", np.empty(0, np.int64), settings, journal, may_group, layout=layout
    )
    counts = reader.read(text_array(texts)).values
    faults = (
        (np.isnan(counts), "is empty or missing. Write 0 where there is no case"),
        (counts < 0, "is negative. Give counts of cases"),
        (
            (counts != np.floor(counts)) | np.array([text.endswith("%") for text in texts]),
            "is not a whole number. Give counts, not shares or weights: "
            "intervals and tests depend on the number of cases",
        ),
    )
    for wrong, fault in faults:
        if wrong.any():
            at = int(wrong.argmax())
            raise InputError(f"{reader.where(at)}: {quoted(texts[at])} {fault}.")
    return counts.reshape(len(layout.rows), len(layout.columns))


def _without_totals(
    layout: Layout, counts: Floats, journal: Journal
) -> tuple[list[str], list[str], Floats]:
    # Whatever they are called, a row and a column that both sum the rest are the margins.
    ends = [at for at in (-1, 0) if _sums_the_rest(counts, at) and _sums_the_rest(counts.T, at)]
    margins = {each[at] for each in (layout.rows, layout.columns) for at in ends[:1]}
    margins = margins if min(counts.shape) > 2 else set()
    margins |= {*layout.rows} ^ {*layout.columns}
    rows, counts = _without_total_row(layout.rows, margins, counts, "row", journal)
    columns, transposed = _without_total_row(layout.columns, margins, counts.T, "column", journal)
    return rows, columns, transposed.T


def _without_total_row(
    labels: Sequence[str], margins: set[str], counts: Floats, axis: str, journal: Journal
) -> tuple[list[str], Floats]:
    for at, label in reversed(list(enumerate(labels))):
        word = label.casefold().rstrip(":")
        may_be_total = word in TOTAL_WORDS or (label in margins and len(labels) > 2)
        if may_be_total and _sums_the_rest(counts, at):
            journal.step(
                message("The matrix's totals, {label}, were left out.", label=quoted(label))
            )
            return [*labels[:at], *labels[at + 1 :]], np.delete(counts, at, axis=0)
        # pandas calls its margins All, but ALL is also a leukaemia.
        if word in TOTAL_WORDS - {"all"}:
            raise InputError(
                f"The matrix's {axis} {quoted(label)} is not the sum of the other {axis}s. "
                "Mend the counts, or rename it if it is a class."
            )
    return list(labels), counts


def _sums_the_rest(counts: Floats, row: int) -> bool:
    with np.errstate(over="ignore"):
        return bool((counts[row] == np.delete(counts, row, axis=0).sum(axis=0)).all())


def _check_size(counts: Floats) -> None:
    rows, columns = counts.shape
    if rows != columns:
        raise InputError(
            f"The matrix is not square: its counts are {rows:,} by {columns:,}. Give every class "
            "a row and a column, with zeros for one that never occurs."
        )
    if rows > MOST_CLASSES:
        raise too_many_classes()
    if rows < 2:
        raise InputError("The matrix has fewer than two classes. An audit needs two.")
    total = np.minimum(counts, 1e30).sum()
    if not total:
        raise InputError("Every count in the matrix is 0, so there is nothing to audit.")
    if total > MOST_MATRIX_TOTAL:
        raise InputError(
            f"The matrix counts {total:,.0f} cases, and the limit is {MOST_MATRIX_TOTAL:,}: "
            "caret's interval for accuracy takes memory in proportion to the total, and "
            "would exhaust R's. Audit a sample of the cases."
        )


def _matching_labels(
    rows: Sequence[str], columns: Sequence[str], settings: Settings, journal: Journal
) -> tuple[list[str], list[str]]:
    if any("\0" in label for label in (*rows, *columns)):
        raise InputError("A label of the matrix holds a NUL character. Remove it.")
    axes = {"row labels": rows, "column labels": columns}
    label_of = unify({name: list(dict.fromkeys(axes[name])) for name in axes}, settings, journal)
    rows, columns = ([label_of[text] for text in axis] for axis in (rows, columns))
    for axis in (rows, columns):
        if twice := [label for label, count in Counter(axis).items() if count > 1]:
            raise InputError(f"The matrix has the class {listed(twice)} twice. Give each once.")
    if set(rows) != set(columns):
        raise InputError(
            "The matrix's rows and columns name different classes: only the rows have "
            f"{listed(label for label in rows if label not in columns)}, and only the columns "
            f"{listed(label for label in columns if label not in rows)}. Label both alike."
        )
    if rows != columns:
        journal.step(message("The matrix's columns were put in the order of its rows, by name."))
    return rows, columns
