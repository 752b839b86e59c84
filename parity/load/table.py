"""What every reader hands over: column names now, and the values of chosen columns on request."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from parity.load.column import Column
from parity.load.journal import Journal, listed, quoted
from parity.model.errors import InputError, suggestion
from parity.model.message import Message, message
from parity.model.sample import Integers

Grid = list[list[str]]
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
TOTAL_WORDS = frozenset(
    {"total", "totals", "grand total", "row total", "column total", "sum", "all"}
    | {"gesamt", "summe", "totaal", "totale", "合计", "总计", "合計", "總計"}
)


@dataclass(frozen=True)
class Cells:
    columns: Mapping[int, Column]
    row_numbers: Integers
    orders: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The levels of each ordered categorical or factor."""
    levels: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """Those of every one, ordered or not."""


@dataclass(frozen=True)
class Table:
    names: Sequence[str]
    fetch: Callable[[Sequence[int]], Cells]
    """Reads the columns at these positions, and no others."""
    points_may_group: bool = False
    """Whether the file comes from a locale in which 1.234 can mean 1234."""
    has_header_row: bool = False
    """Whether the names stood in a row like any other, so that a case could be taken for them."""
    rows: int = 0
    """Roughly how many, known before any column is read."""
    bulky: Collection[int] = ()
    """Columns such as documents and embeddings, too dear to read unless they are named."""
    value_labels: Mapping[int, Mapping[object, str]] = field(default_factory=dict)
    """The names that SPSS and Stata give to a column's codes."""
    doubts: Callable[[Collection[int]], Iterable[Message]] = lambda used: ()
    """The warnings that are due if the columns at these positions are used."""


def tidy(text: str) -> str:
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", text.translate(INVISIBLE).replace("\xa0", " ").strip())


def folded(name: str) -> str:
    """A column name without its letter case, its way of joining words or NumPy's "# "."""
    return "_".join(tidy(name).removeprefix("# ").casefold().replace("-", " ").split())


def find_column(names: Sequence[str], wanted: str, flag: str, journal: Journal) -> int:
    for form in (tidy, folded):
        target = form(wanted)
        found = [position for position, name in enumerate(names) if form(name) == target]
        if len(found) > 1:
            raise repeated_name(names, found, f"{flag} {quoted(wanted)}")
        if found:
            if names[found[0]] != wanted:
                journal.step(
                    message(
                        "The name {wanted} was matched to the column {column}.",
                        wanted=quoted(wanted),
                        column=quoted(names[found[0]]),
                    )
                )
            return found[0]
    known = [tidy(name) for name in names if tidy(name)]
    hint = ""
    if journal.from_file and wanted.isdigit():
        hint = " If the file has no header, give --no-header: its columns are then 1, 2, ..."
    elif journal.from_file and len(known) < 2:
        hint = " If the header is misread, set --delimiter, --header-row or --encoding."
    elif journal.from_file:
        hint = encoding_hint(wanted, *known)
    raise InputError(
        f"{flag}: there is no column {quoted(wanted)}.{suggestion(wanted, known)} "
        f"The columns are: {listed(known, 20) or 'none'}.{hint}"
    )


def encoding_hint(*texts: str) -> str:
    """For a name that was not found: a few short words do not always show a file's encoding."""
    if all(map(str.isascii, texts)):
        return ""
    return " If the file's text looks garbled, give --encoding, such as gbk, cp932 or cp1250."


def repeated_name(names: Sequence[str], positions: Sequence[int], asked: str) -> InputError:
    return InputError(
        f"{asked} fits more than one column: {listed(names[at] for at in positions)} "
        f"(columns {listed(at + 1 for at in positions)}). Give each column a name of its own."
    )
