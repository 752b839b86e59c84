"""Which rows are audited: those that --where selects, without the notes around the table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from parity.load.column import Mask, cell_text, is_nested, take, text_array, to_mask
from parity.load.journal import Journal, listed, quoted
from parity.load.spelling import Matcher, as_number, missing_words, split_pair
from parity.load.table import Cells, Table, encoding_hint, find_column, tidy
from parity.load.to_sample.clusters import distinct_texts
from parity.load.to_sample.labels import MOST_SPELLINGS
from parity.load.to_sample.note_rows import note_rows
from parity.load.to_sample.numbers import plain_numbers
from parity.model.errors import InputError, suggestion
from parity.model.message import message
from parity.model.settings import Settings

RULE = re.compile(r"[-=_: ]{3,}")


class Condition(NamedTuple):
    position: int
    value: str
    negated: bool


def conditions(table: Table, settings: Settings, journal: Journal) -> list[Condition]:
    found = []
    for stated in settings.where:
        if "=" not in stated:
            raise InputError(f"--where takes COL=VALUE or COL!=VALUE; got {quoted(stated)}.")
        name, value = split_pair(stated, table.names)
        position = find_column(table.names, name.removesuffix("!"), "--where", journal)
        found.append(Condition(position, tidy(value), name.endswith("!")))
    return found


def audited_rows(
    table: Table,
    cells: Cells,
    of_classes: Sequence[int],
    beside: Sequence[int],
    where: Sequence[Condition],
    settings: Settings,
    journal: Journal,
) -> Mask:
    """`of_classes` holds the truth's column first. `beside` are those of scores, and the first."""
    keep = np.ones(len(cells.row_numbers), bool)
    labels, others = ([cells.columns[at] for at in each] for each in (of_classes, beside))
    if notes := note_rows(labels, others, settings):
        keep[notes] = False
        journal.left_out["no_cases"] = cells.row_numbers[notes]
        note = message(
            "Notes or totals at the edge of the table were left out: rows {rows}.",
            rows=listed(cells.row_numbers[notes]),
        )
        journal.repair(note)
        if not all(RULE.fullmatch(cell_text(cell)) for cell in take(labels[0], ~keep).tolist()):
            journal.warn(note)
    if not where:
        return keep
    chosen = keep.copy()
    for position in {each.position for each in where}:
        own = [
            (c.negated, _rows_with(c, table, cells, settings)) for c in where if c[0] == position
        ]
        if wanted := [rows for negated, rows in own if not negated]:
            chosen &= np.any(wanted, axis=0)
        chosen &= ~np.any([rows for negated, rows in own if negated], axis=0)
    if not chosen.any():
        raise InputError(f"No row meets all of --where {listed(settings.where)}. Remove one.")
    journal.left_out["unselected"] = cells.row_numbers[keep & ~chosen]
    journal.warn(
        message(
            "Only the rows with {conditions} were audited: {count} of {total}.",
            conditions=", ".join(settings.where),
            count=f"{chosen.sum():,}",
            total=f"{keep.sum():,}",
        )
    )
    return chosen


def _rows_with(condition: Condition, table: Table, cells: Cells, settings: Settings) -> Mask:
    """The value is matched as labels are. An empty one stands for the rows that have none."""
    name, column = table.names[condition.position], cells.columns[condition.position]
    if is_nested(column):
        raise InputError(f"--where: column {name!r} holds lists, where one value is needed.")
    distinct, codes = distinct_texts(column)
    distinct = pc.utf8_trim_whitespace(distinct)
    named = table.value_labels.get(condition.position, {})
    wanted = [condition.value, *(cell_text(c) for c in named if named[c] == condition.value)]
    if not condition.value:
        wanted = missing_words(settings)
    equal = to_mask(pc.is_in(distinct, text_array(wanted))).copy()
    texts = [tidy(text) for text in distinct[:MOST_SPELLINGS].to_pylist()]
    equal[: len(texts)] |= np.array(list(map(Matcher(wanted, settings).holds, texts)), bool)
    if len(distinct) > len(texts) and (number := as_number(condition.value)) is not None:
        equal |= plain_numbers(distinct) == float(number)
    if condition.value and not equal.any():
        raise InputError(
            f"--where: no row of column {name!r} holds {quoted(condition.value)}."
            f"{suggestion(condition.value, texts[:200])} It holds {listed(texts)}."
            + encoding_hint(condition.value, *texts)
        )
    return np.asarray(np.append(equal, not condition.value)[codes])
