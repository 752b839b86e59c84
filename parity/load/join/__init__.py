"""Truth in one table and predictions in another, matched by an id or by line."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from parity.load.column import Column, take
from parity.load.join.ids import Side, partners
from parity.load.journal import Journal, as_argument, listed
from parity.load.table import Cells, Table, folded
from parity.model.errors import InputError
from parity.model.message import Message, message
from parity.model.sample import Integers
from parity.model.settings import Settings

FEWEST_IDS = 5
MOST_IDS_COMPARED = 4

Opened = tuple[Table, Journal]


def joined(data: Opened, other: Opened, settings: Settings) -> Table:
    """The rows are those of `data`, in its order and with its numbers."""
    (table, journal), (other_table, other_journal) = data, other
    if journal.name == other_journal.name and not journal.from_file:
        other_journal.name = f"the joined {other_journal.name}"
    ids = [_id_names(on, table) for on in settings.on]
    first = Side.read(table, [own for own, _ in ids], journal)
    second = Side.read(other_table, [other for _, other in ids], other_journal)
    partner = partners(first, second, settings) if ids else _by_line(first, second)
    alone = np.flatnonzero(partner < 0)
    spare = np.flatnonzero(np.bincount(partner + 1, minlength=len(second.row_numbers) + 1)[1:] == 0)
    _refuse_unmatched(first, alone, second, spare, settings)
    name = second.name
    if other_journal.from_file:
        name += f" (SHA-256 {other_journal.sha256})"
    step = message("Each row was given the row of {name} at the same position.", name=name)
    if ids:
        step = message(
            "Each row was given the row of {name} that has its {columns}: {count} of that table's "
            "{total} rows were matched.",
            name=name,
            columns=listed(own for own, _ in ids),
            count=f"{len(second.row_numbers) - len(spare):,}",
            total=f"{len(second.row_numbers):,}",
        )
        journal.left_out["unmatched"] = first.row_numbers[alone]
    journal.step(step)
    for side, rows in ((first, alone), (second, spare)):
        if len(rows):
            journal.warn(_left_out(side, rows))
    journal.joined = other_journal
    return _joined(first, second, partner, _names(first, second, settings))


def _by_line(first: Side, second: Side) -> Integers:
    sizes = len(first.row_numbers), len(second.row_numbers)
    if sizes[0] != sizes[1]:
        hint = (
            " If neither has a header, give --no-header." if abs(sizes[0] - sizes[1]) == 1 else ""
        )
        raise InputError(
            f"--by-line pairs the rows by position, but {first.name} has {sizes[0]:,} and "
            f"{second.name} has {sizes[1]:,}. Mend the files, or match them by an id with --on."
            + hint
        )
    # An empty line is skipped, and in one file alone it would shift every row after it.
    steps = [np.diff(side.row_numbers) for side in (first, second)]
    if (shifted := steps[0] != steps[1]).any() and min(each.min() for each in steps) == 1:
        at = shifted.argmax()
        raise InputError(
            f"--by-line pairs the rows by position, but the files have empty lines in different "
            f"places: after row {first.row_numbers[at]} of {first.name}, or row "
            f"{second.row_numbers[at]} of {second.name}. Write NA where a value is missing."
        )
    _refuse_other_order(first, second)
    return np.arange(sizes[0])


def _refuse_other_order(first: Side, second: Side) -> None:
    """A column of both tables that holds the same ids, but not line by line."""
    theirs = set(map(folded, second.table.names))
    shared = [name for name in first.table.names if folded(name) in theirs - {""}]
    for name in shared[:MOST_IDS_COMPARED]:
        with suppress(InputError):  # It may hold lists, or be there twice.
            own, other = (
                Side.read(side.table, [name], Journal("")).ids[0] for side in (first, second)
            )
            if len(own.unique()) < len(own) or own.equals(other) or len(own) < FEWEST_IDS:
                continue
            if own.sort().equals(other.sort()):
                break
    else:
        return
    raise InputError(
        f"--by-line pairs the rows by position, but column {name!r} holds the same ids in both "
        f"tables in another order. Give --on {as_argument(name)} in its place."
    )


def _id_names(written: str, table: Table) -> tuple[str, str]:
    """id=case is for an id that the two tables call differently."""
    own, _, other = written.partition("=")
    whole = not other or folded(written) in map(folded, table.names)
    return (written, written) if whole else (own, other)


def _refuse_unmatched(
    first: Side, alone: Integers, second: Side, spare: Integers, settings: Settings
) -> None:
    account = "; ".join(
        f"{len(rows):,} of {len(side.row_numbers):,} rows of {side.name}: {side.examples(rows)}"
        for side, rows in ((first, alone), (second, spare))
        if len(rows)
    )
    if len(alone) == len(first.row_numbers):
        raise InputError(
            f"No id is in both tables. Unmatched are {account}. Check --on, and that the ids are "
            "spelt alike: 007 is not 7."
        )
    if account and settings.unmatched == "stop":
        raise InputError(
            f"Some ids are in only one of the two tables. Unmatched are {account}. Mend the ids, "
            "or give --unmatched drop to leave those rows out."
        )


def _left_out(side: Side, rows: Integers) -> Message:
    return message(
        "Rows of {name} whose id the other table lacks were left out: {count} of {total} "
        "(rows {rows}).",
        name=side.name,
        count=f"{len(rows):,}",
        total=f"{len(side.row_numbers):,}",
        rows=listed(side.row_numbers[rows], 5),
    )


def _joined(first: Side, second: Side, partner: Integers, names: Sequence[str]) -> Table:
    width, kept = len(first.table.names), np.flatnonzero(partner >= 0)

    def fetch(positions: Sequence[int]) -> Cells:
        columns: dict[int, Column] = {}
        orders: dict[int, Sequence[str]] = {}
        levels: dict[int, Sequence[str]] = {}
        for side, start, rows in ((first, 0, kept), (second, width, partner[kept])):
            own = [at - start for at in positions if 0 <= at - start < len(side.table.names)]
            # With its ids, a table gives the very rows that were matched.
            cells = side.table.fetch(sorted({*own, *side.positions}) or [0])
            columns |= {start + at: take(cells.columns[at], rows) for at in own}
            orders |= {start + at: each for at, each in cells.orders.items()}
            levels |= {start + at: each for at, each in cells.levels.items()}
        return Cells(columns, first.row_numbers[kept], orders, levels)

    one, two = first.table, second.table
    return replace(
        one,
        names=names,
        fetch=fetch,
        glance=[],
        points_may_group=one.points_may_group or two.points_may_group,
        bulky={*one.bulky, *(width + at for at in (*two.bulky, *second.positions))},
        value_labels={**one.value_labels, **{width + at: v for at, v in two.value_labels.items()}},
    )


def _names(first: Side, second: Side, settings: Settings) -> list[str]:
    """A name that both tables use becomes data.NAME and join.NAME, so that neither is guessed."""
    own = list(first.table.names)
    if settings.by_line and not settings.header:
        return [str(number + 1) for number in range(len(own) + len(second.table.names))]
    other = ["" if at in second.positions else name for at, name in enumerate(second.table.names)]
    shared = {*map(folded, own)} & {*map(folded, other)} - {""}
    return [
        f"{side}.{name}" if folded(name) in shared else name
        for side, names in (("data", own), ("join", other))
        for name in names
    ]
