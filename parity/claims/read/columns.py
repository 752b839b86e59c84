"""Cutting lines of text into a table: at a separator, by alignment, or word by word."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, takewhile, zip_longest

from parity.claims.read.grids import Grid
from parity.claims.read.naming import Names, Subject
from parity.claims.read.records import REPORT_COLUMNS
from parity.claims.read.values import is_value
from parity.model.errors import InputError

SEPARATORS = "|\t&;,"
MOST_ENDS_TRIED = LINES_PROBED = 12
LONGEST_NAME = 6
JOINT = "\0"
# The spaces within one value or one label, which are no gaps between columns.
WITHIN_A_CELL = re.compile(
    r" ?\([^()]*\)|(?<=[\d%]) \[[^\[\]]*\]|\[[^\[\]]*\]| ?(?:±|\+/-) ?|< (?=\d)|(?<=\d) %|"
    r"(?<=[\d%]) (?:[-–]|to) (?=\d)|(?<=\w): |% CI"
)
DECIMAL = re.compile(r"(?<![\w.=])\d*\.\d")
NAMED_VALUE = re.compile(r"(?<!^\d)(?<!^\d\d)[:=：]\s|[:：][\d.]|[{}]|\[\s*[-\d]+[. ]")
LABEL_WITH_COLON = re.compile(r"(?i)\b(class|unnamed|actual|true|pred|predicted): (?!\d*\.\d)")
NUMBERED = re.compile(r"\s*(\d+):?\s+([^\W\d].*?)[\s:=]+([-+<\d.].*)")


def table_at_top(lines: Sequence[str], names: Names) -> tuple[Grid, int]:
    """The table that the lines start with, if any, and how many lines it takes."""
    for cut in (_delimited, _numbered, aligned):
        if cut(list(islice(lines, LINES_PROBED)), names)[1]:
            return cut(lines, names)
    return [], 0


def _is_named_value(line: str) -> bool:
    return bool(NAMED_VALUE.search(LABEL_WITH_COLON.sub("", line)))


def _numbered(lines: Sequence[str], names: Names) -> tuple[Grid, int]:
    """Rows of a frame without its head, whose numbers must not be taken for classes."""
    found = takewhile(bool, map(NUMBERED.fullmatch, lines))
    rows = (list(row.groups()) for row in found if row)
    grid = list(takewhile(lambda row: names.is_statistic(row[1]) and is_value(row[2]), rows))
    return grid, len(grid)


def _delimited(lines: Sequence[str], names: Names) -> tuple[Grid, int]:
    outside = re.sub(r'\([^()]*\)|\[[^\[\]]*\]|"[^"]*"', "", lines[0])
    separator = next((each for each in SEPARATORS if each in outside), None)
    if separator is None or _is_named_value(outside):
        return [], 0
    block = takewhile(lambda line: separator in line, lines)
    rows = (
        line.strip().removeprefix("|").removesuffix("|") if separator == "|" else line
        for line in block
    )
    try:
        reader = csv.reader(rows, delimiter=separator, skipinitialspace=True, strict=True)
        grid = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise InputError(f"The claims are not valid CSV: {error}. Mend their quotes.") from None
    # A second header starts another table.
    starts = {at for at, row in enumerate(grid) if any(map(is_value, row[1:]))}
    heads = (at for at in range(min(starts, default=len(grid)), len(grid)) if at not in starts)
    end = next((at for at in heads if all(grid[at][1:]) and at + 1 in starts), len(grid))
    whole = starts and all(grid) and (end > 1 or is_value(grid[0][-1]))
    if not whole or _is_mixed(grid[0][0], names):
        return [], 0  # sentences, not a table
    return grid[:end], end


def aligned(lines: Sequence[str], names: Names) -> tuple[Grid, int]:
    """As pandas, R and scikit-learn print tables."""
    first = _joined(lines[0])
    if _is_named_value(lines[0] + " ") or ", " in first:
        return [], 0
    # pandas gives the name of the index a line of its own.
    corner = len(lines) > 2 and not _values(_joined(lines[1])) and "  " not in lines[1].strip()
    corner = corner and not lines[1].startswith(" ") and len(first.split()) > 1
    corner = corner and not DECIMAL.search(first) and not names.is_statistic(lines[1])
    rows = list(map(_joined, takewhile(_is_row, islice(lines, 1 + corner, None))))
    if len(first.split()) == 1 and rows and _values(rows[0].split(maxsplit=1)[-1]) > 1:
        return [], 0  # a title, such as R prints above the head of a table
    sizes = [len(list(run)) for _, run in groupby(rows, _values)]
    ends = [sum(sizes[: at + 1]) for at in range(min(len(sizes), MOST_ENDS_TRIED))]
    for end in sorted({len(rows), *ends} - {0}, reverse=True):
        for grid in _cuts(first, rows[:end], names):
            grid = [[cell.replace(JOINT, " ") for cell in row] for row in grid]
            if _is_table(grid, names):
                if corner:
                    grid.insert(1, [lines[1].strip()])
                return grid, 1 + corner + end
    return [], 0


def _joined(line: str) -> str:
    def joined(found: re.Match[str]) -> str:
        after_gap = found[0].startswith(" (") and line[found.start() - 1] == " "
        return " " + found[0][1:].replace(" ", JOINT) if after_gap else found[0].replace(" ", JOINT)

    return WITHIN_A_CELL.sub(joined, line.expandtabs())


def _values(line: str) -> int:
    return sum(is_value(word.replace(JOINT, " ")) for word in line.split())


def _is_row(line: str) -> bool:
    return not _is_named_value(line.strip()) and bool(_values(_joined(line)))


def _cuts(header: str, rows: list[str], names: Names) -> Iterator[Grid]:
    yield _at_gutters([header, *rows])
    if not header.startswith(" "):  # a paste often loses the first line's indent
        yield _at_gutters([header.rjust(len(rows[0])), *rows])
    heads, *cells = (_phrases(line, names) for line in (header, *rows))
    for row in cells:
        if heads == list(REPORT_COLUMNS) and row[0] == "accuracy" and len(row) == 3:
            row[1:1] = ["", ""]
    for names_above in (heads, header.split()):
        yield [[""] * (len(cells[0]) == len(names_above) + 1) + names_above, *cells]
    trailing = (takewhile(lambda cell: not cell or _values(cell), row[:0:-1]) for row in cells)
    count = min(len(heads), *(len(list(each)) for each in trailing))
    if count and len(heads) - count <= 2:
        yield [[" ".join(row[:-count]), *row[-count:]] for row in (heads, *cells)]


def _at_gutters(lines: list[str]) -> Grid:
    """Columns lie between the places that are blank in every line."""
    places = zip_longest(*lines, fillvalue=" ")
    ink = "".join("x" if "".join(place).strip(" ") else " " for place in places)
    spans: list[list[int]] = []
    waiting = None
    for found in re.finditer("x+", ink):
        start, end = found.span()
        headed = bool(lines[0][start:end].strip())
        filled = any(line[start:end].strip() for line in lines[1:])
        near_left = bool(spans) and start - spans[-1][1] == 1
        near_right = ink[end + 1 : end + 2] == "x"
        if not filled and waiting is None and near_left and not near_right:
            spans[-1][1] = end  # the last word of a head
        elif not filled and (spans or near_right):
            waiting = start if waiting is None else waiting  # its first
        elif not headed and near_left and waiting is None:
            spans[-1][1] = end  # a further word of a label
        else:
            spans.append([start if waiting is None else waiting, end])
            waiting = None
    if waiting is not None:
        spans.append([waiting, len(ink)])
    return [[line[start:end].strip(" ") for start, end in spans] for line in lines]


def _phrases(line: str, names: Names) -> list[str]:
    """The words, but for those that together are one name or one class."""
    found = []
    for piece in re.split(" {2,}", line.strip()):
        words = piece.split()
        while words:
            spans = (" ".join(words[:size]) for size in range(min(len(words), LONGEST_NAME), 1, -1))
            phrase = next((span for span in spans if names.is_one_name(span)), words[0])
            found.append(phrase)
            words = words[len(phrase.split()) :]
    return found


def _is_mixed(cell: str, names: Names) -> bool:
    """Whether it holds a name and a number, and so was cut wrongly."""
    return bool(DECIMAL.search(cell)) and not is_value(cell) and not names.is_known(cell)


def _is_table(grid: Grid, names: Names) -> bool:
    header, *body = grid
    if any(len(row) != len(header) for row in body) or not all(header[1:]):
        return False
    if any("  " in cell or _is_mixed(cell, names) for row in grid for cell in row):
        return False
    if any(DECIMAL.search(cell) and not names.is_known(cell) for cell in header):  # no header
        return all(is_value(cell) for row in grid for cell in row) and len(header) > 1
    titled = not names.place(header[-1]) and all(names.is_statistic(row[0]) for row in body)
    of_matrix = not header[0] and names.subject((header[-1],)) == Subject("count")
    if len(header) == 2 and (titled or of_matrix):
        return False
    return all(
        any(map(is_value, row[-1:] + row[1:]))
        and (all(row[1:]) or row[0] == "accuracy" or not row[0])
        for row in body
    )
