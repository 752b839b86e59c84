"""What every reader hands over: column names now, and the values of chosen columns on request."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from parity.load.column import Column
from parity.load.journal import Journal, listed, quoted
from parity.model.errors import InputError, suggestion
from parity.model.message import message
from parity.model.sample import Integers

Grid = list[list[str]]
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
NUMERIC = re.compile(r"[+−-]?([0-9][0-9.,'’\s]*|[.,])?[0-9]\.?([eE][+-]?[0-9]+)?%?|(?i:nan|-?inf)")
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
    glance: Grid = field(default_factory=list)
    """The first rows of a text file, where reading even one column means parsing them all."""


def tidy(text: str) -> str:
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", text.translate(INVISIBLE).replace("\xa0", " ").strip())


def is_numeric(cell: str) -> bool:
    return bool(NUMERIC.fullmatch(cell.strip()))


def folded(name: str) -> str:
    """A column name without its letter case, its way of joining words or NumPy's "# "."""
    return "_".join(tidy(name).removeprefix("# ").casefold().replace("-", " ").split())


def star_pattern(name: str) -> re.Pattern[str]:
    """For a name such as has_*, matched as names are. Its group is what the star stands for."""
    before, _, after = (
        re.sub("_", "[-_ ]", re.escape(part)) for part in folded(name).partition("*")
    )
    return re.compile(f"{before}(.+){after}", re.IGNORECASE | re.DOTALL)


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


def named_sheet(names: Sequence[str], wanted: str) -> str:
    found = [name for name in names if name == wanted]
    found = found or [name for name in names if folded(name) == folded(wanted)]
    if len(found) != 1:
        raise InputError(
            f"--sheet: there is no sheet {quoted(wanted)}.{suggestion(wanted, names)} "
            f"The sheets are {listed(names, 20)}."
        )
    return found[0]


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
