"""Which row of a text file or a sheet holds the column names."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from parity.load.ambiguities import Header
from parity.load.journal import Journal
from parity.load.table import Grid, folded, star_pattern
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings

ROWS_SEARCHED = 100
ROWS_COMPARED = 20


class Fit(NamedTuple):
    """How well a row serves as the header. A greater one is better."""

    has_every_name: bool
    heads_a_table: bool
    names: int
    is_full: bool


def rows_needed(settings: Settings) -> int:
    return (settings.header_row or ROWS_SEARCHED) + ROWS_COMPARED


def is_blank(row: Sequence[str]) -> bool:
    return not any(map(str.strip, row))


def usual_width(rows: Grid) -> int:
    widths = Counter(len(row) for row in rows if not is_blank(row))
    return widths.most_common(1)[0][0] if widths else 0


def best_header(rows: Grid, settings: Settings) -> tuple[Fit, int]:
    """The earliest row that best fits the names in the options, or else the rows below it."""
    if settings.header_row is None:
        candidates = [at for at, row in enumerate(rows[:ROWS_SEARCHED]) if not is_blank(row)]
    else:
        candidates = [settings.header_row - 1] if settings.header_row <= len(rows) else []
    best = Fit(False, False, -1, False), -1
    for at in candidates:
        fit = _fit(rows[at], rows[at + 1 : at + 1 + ROWS_COMPARED], settings)
        # A row with more names always wins, so that a ragged header is not passed over.
        if fit.names > best[0].names or (fit.names == best[0].names and fit > best[0]):
            best = fit, at
        if fit.has_every_name and fit.heads_a_table and fit.is_full:
            break
    return best


def accept_header(rows: Grid, position: int, settings: Settings, journal: Journal) -> None:
    if position < 0 and settings.header_row is not None:
        raise InputError(f"--header-row {settings.header_row} is past the end of {journal.name}.")
    if position < 0:
        raise InputError(
            f"{journal.name} is empty. It needs a header and a row for each case. "
            f"If they start below row {ROWS_SEARCHED}, give --header-row N."
        )
    if settings.header_row is None:
        below = rows[position + 1 :]
        journal.ambiguities.append(Header(journal.name, position + 1, rows[position], below))
    if position:
        journal.step(
            message(
                "The column names were read from row {row}, and the rows above it were skipped.",
                row=position + 1,
            )
        )


def numbered(width: int) -> list[str]:
    """The names of columns under --no-header."""
    return [str(number) for number in range(1, width + 1)]


def blank_rows_are_cases(names: Sequence[str], settings: Settings) -> bool:
    """They are in a lone column that is paired by line, and where every cell is an empty set."""
    of_sets = {
        folded(name or "") for name in (settings.truth, *settings.pred, *settings.comparator)
    }
    only_sets = settings.separator is not None and of_sets.issuperset(map(folded, names))
    return only_sets or (settings.by_line and len(names) == 1)


def note_blank_rows(count: int, journal: Journal) -> None:
    if count:
        journal.step(message("Empty rows were skipped: {count}.", count=f"{count:,}"))


def _fit(row: Sequence[str], below: Grid, settings: Settings) -> Fit:
    cells = {folded(cell) for cell in row}
    wanted = [name for names in settings.columns.values() for name in names] or [""]
    starred = [*(name for name in wanted if "*" in name), *(f"{p}*" for p in settings.proba)]
    found = [bool(name) and folded(name) in cells for name in wanted if "*" not in name] + [
        any(map(star_pattern(name).fullmatch, cells)) for name in starred
    ]
    width = usual_width(below) or len(row)
    fullest = max((_filled(other) for other in below), default=0)
    return Fit(
        has_every_name=all(found),
        heads_a_table=len(row) > 1 and width > 1 and abs(len(row) - width) <= 1,
        names=sum(found),
        is_full=_filled(row) >= max(2, fullest - 1),
    )


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, row)))
