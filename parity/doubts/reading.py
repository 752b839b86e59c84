"""Doubts about how the file was read: its header, its hidden rows and its quotes."""

from collections.abc import Iterable, Iterator

from parity.load.ambiguities import (
    PLAIN_QUOTES,
    UNNAMED_LAST,
    VISIBLE_ROWS,
    Ambiguity,
    BareMatrix,
    Header,
    HiddenRows,
    JoinedLines,
    ShortHeader,
)
from parity.load.journal import listed, quoted
from parity.load.spelling import DEFAULT_MISSING
from parity.load.table import folded, is_numeric
from parity.model.doubt import Doubt, Remedy
from parity.model.message import Message, message
from parity.model.settings import Settings


def of_reading(ambiguities: Iterable[Ambiguity], settings: Settings) -> Iterator[Doubt]:
    for found in ambiguities:
        match found:
            case Header():
                yield from _header_of_values(found, settings)
            case HiddenRows():
                yield _hidden_rows(found, settings)
            case JoinedLines():
                yield _joined_lines(found, settings)
            case ShortHeader():
                yield from _short_header(found, settings)
            case BareMatrix(classes=2) if settings.positive == "1":
                yield _first_row_positive(found)


def _header_of_values(header: Header, settings: Settings) -> Iterator[Doubt]:
    """Each name that the options use could be a value of its own column."""
    named = _named_columns(settings)
    used = [at for at, name in enumerate(header.names) if folded(name) in named]
    if not used or not all(_could_be_a_value(header, at) for at in used):
        return
    if any(_names_numbers(header, at) for at in range(len(header.names))):
        return
    if len(header.names) > 2 and list(header.names) == list(map(str, range(len(header.names)))):
        return  # pandas numbers the columns of a frame that has no names
    yield Doubt(
        "header",
        header.file,
        f"Row {header.row} of {header.file} was taken for the column names, but looks like a "
        f"case: {listed(header.names)}.",
        (
            Remedy("--no-header", "it is a case; name the columns by their numbers, from 1"),
            Remedy("--assume header", "it holds the names"),
        ),
        message(
            "Row {row} of {file} holds the column names, and is no case.",
            row=header.row,
            file=header.file,
        ),
    )


def _column(header: Header, position: int) -> tuple[str, set[str]]:
    values = {row[position].strip() for row in header.below if position < len(row)}
    return header.names[position].strip(), values - {""}


def _names_numbers(header: Header, position: int) -> bool:
    name, values = _column(header, position)
    is_word = bool(name) and not is_numeric(name) and name not in DEFAULT_MISSING
    return is_word and bool(values) and all(map(is_numeric, values))


def _could_be_a_value(header: Header, position: int) -> bool:
    name, values = _column(header, position)
    if name in values:
        return True
    if not values or not all(map(is_numeric, (name, *values))):
        return False
    # A whole number above fractions, such as 2024 or 1, is the name of a column of scores.
    return not name.isdigit() or all(map(str.isdigit, values))


def _hidden_rows(hidden: HiddenRows, settings: Settings) -> Doubt:
    count, total = f"{len(hidden.rows):,}", f"{hidden.total:,}"
    return _either(
        hidden.file,
        f"The sheet of {hidden.file} hides or filters out {count} of its {total} rows "
        f"(rows {listed(hidden.rows, 5)}).",
        {
            Remedy(VISIBLE_ROWS, "audit only the rows that the sheet shows"): message(
                "The {count} rows that the sheet hides, of {total}, are no part of the study.",
                count=count,
                total=total,
            ),
            Remedy("all-rows", "audit the hidden rows too"): message(
                "The {count} rows that the sheet hides, of {total}, are part of the study.",
                count=count,
                total=total,
            ),
        }.items(),
        settings,
    )


def _joined_lines(joined: JoinedLines, settings: Settings) -> Doubt:
    return _either(
        joined.file,
        f"From row {joined.first_row} of {joined.file}, quotes join {joined.lines:,} lines into "
        f"{joined.rows:,} rows, although every line has the cells of a whole row.",
        {
            Remedy(PLAIN_QUOTES, "those quotes are text, and each line is a row"): message(
                "Each line of {file} is a row, and a quote left open is text.", file=joined.file
            ),
            Remedy("line-breaks", "the quoted cells hold line breaks"): message(
                "Quoted cells of {file} hold line breaks.", file=joined.file
            ),
        }.items(),
        settings,
    )


def _short_header(header: ShortHeader, settings: Settings) -> Iterator[Doubt]:
    """Labels and scores repeat or hold fractions, so a column of distinct ids is not theirs."""
    are_ids = not any(is_numeric(cell) and not cell.isdigit() for cell in header.first_cells)
    if are_ids and folded(header.first_name) in _named_columns(settings):
        return
    name = quoted(header.first_name)
    yield _either(
        header.file,
        f"The header of {header.file} is one name short, so {name} may head the first column "
        f"({listed(header.first_cells, 3)}) or the second.",
        {
            Remedy(UNNAMED_LAST, "the last column has no name"): message(
                "The last column of {file} has no name.", file=header.file
            ),
            Remedy("row-names", "the first column holds row names, as R writes them"): message(
                "The first column of {file} holds row names.", file=header.file
            ),
        }.items(),
        settings,
    )


def _first_row_positive(matrix: BareMatrix) -> Doubt:
    return Doubt(
        "first-row",
        matrix.file,
        "The matrix has no labels, so class 1 is its first row. In scikit-learn's matrix of the "
        "labels 0 and 1, it is the second.",
        (
            Remedy("--positive 2", "the second row is the positive class"),
            Remedy("--assume first-row", "the first row is"),
        ),
        message("The first row of the matrix is the positive class."),
    )


def _either(
    file: str, evidence: str, readings: Iterable[tuple[Remedy, Message]], settings: Settings
) -> Doubt:
    """Two readings, each with a word. The reader takes the first only if its word is assumed."""
    (first, first_statement), (second, second_statement) = readings
    remedies = tuple(Remedy(f"--assume {word}", meaning) for word, meaning in (first, second))
    if first.option not in settings.assume:
        return Doubt(second.option, file, evidence, remedies, second_statement)
    if second.option in settings.assume:
        return Doubt(first.option, file, f"{evidence} Give only one of these.", remedies)
    return Doubt(first.option, file, evidence, remedies, first_statement)


def _named_columns(settings: Settings) -> set[str]:
    return {folded(name) for names in settings.columns.values() for name in names}
