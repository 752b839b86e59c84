"""The one reading of the table: the columns that the options name, on the rows that are cases."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from parity.load.column import Column, take
from parity.load.journal import Journal, quoted
from parity.load.table import Cells, Table, find_column, folded, tidy
from parity.load.to_sample import cases, proba
from parity.load.to_sample.selection import TargetColumns
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings

OF_CLASSES = ("--truth", "--pred", "--comparator")
MAY_SHARE_A_COLUMN = (
    *({"--cluster", flag} for flag in ("--by", "--fold", "--grade", "--site", "--score")),
    *({"--site", "--by"}, {"--site", "--fold"}, {"--reader", "--by"}),
    *({"--grade", "--by"}, {"--grade", "--score"}),
)
FOLD_NAME = re.compile(r"fold|resample|split|batch|(?<![a-z])cv(?![a-z])|repeat", re.IGNORECASE)
MOST_FOLD_COLUMNS = 4

Positions = Mapping[str, Sequence[int]]
"""Of the columns that each flag names."""
Chooser = Callable[[Table, Sequence[int]], Iterable[int]]
"""Which of the columns that no option names are read as well."""


@dataclass(frozen=True, kw_only=True)
class Fetched:
    table: Table
    cells: Cells
    of_targets: Sequence[Positions]
    """Each holds those of the design too."""
    prefixed: Mapping[str, Mapping[int, str]]
    """For each --proba, the columns that start with it, and the rest of their names."""
    unused: Sequence[int]
    folds: Sequence[int]
    """Unused columns that may explain a claim."""


def fetch_cases(
    table: Table, targets: Sequence[TargetColumns], journal: Journal, choose: Chooser
) -> Fetched:
    settings = targets[0].settings
    table = _without_twins(table, settings, journal)
    names = [tidy(name) for name in table.names]
    found = [_find_columns(table, target.settings, journal) for target in targets]
    first, conditions = found[0], cases.conditions(table, settings, journal)
    # A column of --score may also be one of --proba's.
    taken = {p for at in found for flag in at.keys() - {"--score", "--carry"} for p in at[flag]}
    prefixed = {
        each: proba.prefixed_columns(names, each, settings, taken) for each in settings.proba
    }
    with_prefix = {position for suffixes in prefixed.values() for position in suffixes}
    lists = [names.index(prefix) for prefix in settings.proba if prefix and prefix in names]
    used = {*taken, *(p for at in found for p in at["--score"]), *lists}

    free = [p for p in range(len(names)) if p not in used and p not in table.bulky]
    folds = [p for p in free if FOLD_NAME.search(names[p])][:MOST_FOLD_COLUMNS]
    unused = sorted({*choose(table, free), *with_prefix} - used)
    needed = {*used, *first["--carry"], *(each.position for each in conditions)}
    # A note below the table starts in its first column.
    margin = [0] if 0 in free else []
    cells = _fetch(table, needed, {*unused, *folds, *margin} - needed)
    if not len(cells.row_numbers):
        raise InputError("The data have column names but no rows. Give a row for each case.")

    of_classes = [p for flag in OF_CLASSES for p in first[flag]]
    beside = [p for p in (*first["--score"], *lists, *with_prefix, *margin) if p in cells.columns]
    keep = cases.audited_rows(table, cells, of_classes, beside, conditions, settings, journal)
    if not keep.all():
        columns = {position: take(column, keep) for position, column in cells.columns.items()}
        cells = replace(cells, columns=columns, row_numbers=cells.row_numbers[keep])
    return Fetched(
        table=table,
        cells=cells,
        of_targets=found,
        prefixed=prefixed,
        unused=[position for position in unused if position in cells.columns],
        folds=[position for position in folds if position in cells.columns],
    )


def _find_columns(table: Table, settings: Settings, journal: Journal) -> Positions:
    found: dict[str, list[int]] = {flag: [] for flag in settings.columns}
    flags_of: dict[int, list[str]] = defaultdict(list)
    for flag, columns in settings.columns.items():
        for column in columns:
            position = find_column(table.names, column, flag, journal)
            for other in flags_of[position]:
                if "--carry" not in (flag, other) and {flag, other} not in MAY_SHARE_A_COLUMN:
                    raise InputError(
                        f"Column {tidy(table.names[position])!r} is given twice, as "
                        f"{other} and as {flag}. Give each column once."
                    )
            flags_of[position].append(flag)
            found[flag].append(position)
    return found


def _without_twins(table: Table, settings: Settings, journal: Journal) -> Table:
    """Of wanted columns that have one name and the same values, only the first keeps its name."""
    wanted = {folded(name) for names in settings.columns.values() for name in names}
    prefixes = tuple(map(folded, settings.proba))
    positions_of = defaultdict(list)
    for position, name in enumerate(table.names):
        positions_of[tidy(name)].append(position)
    names = list(table.names)
    for name, (first, *others) in positions_of.items():
        if not (name and others and (folded(name) in wanted or folded(name).startswith(prefixes))):
            continue
        with suppress(InputError):  # It comes again if the columns are really used.
            columns = [
                table.fetch([position]).columns.get(position) for position in (first, *others)
            ]
            if all(_are_equal(columns[0], other) for other in columns[1:]):
                for position in others:
                    names[position] = ""
                journal.step(
                    message(
                        "The columns named {column} are identical, and were read as one.",
                        column=quoted(name),
                    )
                )
    return replace(table, names=names)


def _fetch(table: Table, needed: Collection[int], optional: Collection[int]) -> Cells:
    """An optional column that cannot be read is left out: it never stops a file."""
    # Any type at all may stand in such a column, so any error may come of it.
    with suppress(Exception):
        return table.fetch(sorted({*needed, *optional}))
    cells = table.fetch(sorted(needed))
    columns = dict(cells.columns)
    for position in optional:
        with suppress(Exception):
            columns[position] = table.fetch(sorted({min(needed), position})).columns[position]
    return replace(cells, columns=columns)


def _are_equal(first: Column, second: Column) -> bool:
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return np.array_equal(first, second, equal_nan=True)
    return isinstance(first, pa.Array) and isinstance(second, pa.Array) and first.equals(second)
