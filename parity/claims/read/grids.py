"""From a table of cells, wherever it came from, to a matrix or to a record for each row."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from parity.catalogue.names import letters
from parity.claims.read.matrices import as_matrix
from parity.claims.read.naming import Names, Subject
from parity.claims.read.nodes import Comment, Fields, Items, Matrix, Node, Path
from parity.claims.read.qualifiers import qualifier, remark
from parity.claims.read.records import REPORT_COLUMNS
from parity.claims.read.values import bare, is_value
from parity.claims.read.vocabulary import has_word, is_bookkeeping, role_of
from parity.load.journal import quoted
from parity.model.errors import InputError

Row = list[str]
Grid = list[Row]

EMPTY = {"", "-", "–", "—", "--"}


def from_grid(rows: Iterable[Sequence[str]], names: Names, axes: Path = ("", "")) -> Node:
    """`axes` is what the rows and the columns are called."""
    header, *body = _rectangle(rows)
    size = len(names.classes)
    if all(map(is_value, header)) and (len(body) + 1, len(header)) == (size, size):
        return Matrix([header, *body])
    unlabelled = [[str(at), *row] for at, row in enumerate(body)]
    if len(body) == size == len(header) and all(map(names.class_named, header)):
        unlabelled = [[label, *row] for label, row in zip(header, body, strict=True)]
    if body and (
        matrix := as_matrix(header, body, axes, names)
        or _table_of_counts(header, body, names)
        or (len(body) == len(header) and as_matrix(["", *header], unlabelled, axes, names))
    ):
        return matrix
    if _lacks_header(header, body, names):
        # Labels, then values, then remarks.
        valued = [at for at in range(1, len(header)) if is_value(header[at])] or [len(header) - 1]
        roles = ("value" if at in valued else "remark" for at in range(valued[0], len(header)))
        header, body = [""] * valued[0] + [*roles], [header, *body]
    header, body, record = _without_row_numbers(header, body, names)
    labels = _label_columns(header, body, names)
    remarks = [at for at in range(len(header)) if _is_remark(header[at], body, at, names)]
    above, section = [""] * len(header), Path()
    for row in body:
        lone_words = row[1:] and EMPTY.issuperset(row[1:]) and not re.search(r"^\d*$|\.\d", row[0])
        if lone_words and not names.is_statistic(row[0]):
            section = (row[0],)  # a heading within the table
            continue
        # pandas and papers leave out a label that is the same as above.
        row = [cell or (above[at] if at in labels else "") for at, cell in enumerate(row)]
        above, found = row, Fields()
        for at, (head, cell) in enumerate(zip(header, row, strict=True)):
            lone = _is_value_head(head, header) and len(header) == len(labels) + 1
            lone = lone and any(map(names.is_statistic, row))
            if at not in labels and (cell not in EMPTY or lone):
                key = () if _is_value_head(head, header) else (head,)
                found.items.append((key, Comment(cell) if at in remarks else cell))
        # pROC names the one row of its best point "threshold".
        named = [(header[at], row[at]) for at in labels if row[at] not in ("", *header[1:2])]
        keys = (key for each in named for key in _keys(*each, names))
        record.items.append(((*section, *keys), found))
    is_report = len({*header, *(row[0] for row in body)} & {*REPORT_COLUMNS}) > 2
    return _accuracy_once(record) if is_report else record


def _keys(head: str, label: str, names: Names) -> Path:
    """A column's head counts too: 'yes' under 'Smoker' is no class."""
    if role_of(head) == "name" or Subject() in (qualifier(head, names), names.place(label)):
        return (label,)
    key = None if names.is_statistic(label) else remark(head, label, names)
    return (key,) if key else (label,) if has_word(head, "about_the_work") else (head, label)


def _table_of_counts(header: list[str], body: Grid, names: Names) -> Matrix | None:
    """A matrix with a row for each cell, as R's as.data.frame makes of a table."""
    if len(header) < 3 or any(header[:-3]) or letters(header[-1]) not in ("freq", "n", "count"):
        return None
    counts = {(first, second): count for *_, first, second, count in body}
    rows, columns = (list(dict.fromkeys(side)) for side in zip(*counts, strict=True))
    cells = [[row, *(counts.get((row, column), "0") for column in columns)] for row in rows]
    whole = len(counts) == len(body) and all(map(names.class_named, rows + columns))
    return as_matrix(["", *columns], cells, (header[-3], header[-2]), names) if whole else None


def _rectangle(rows: Iterable[Sequence[str]]) -> Grid:
    header, *body = [[bare(cell) for cell in row] for row in rows]
    if body and len(header) == len(body[0]) - 1:  # R leaves out the corner
        header = ["", *header]
    if uneven := [row for row in body if len(row) != len(header)]:
        raise InputError(
            f"The claims' row {quoted(', '.join(uneven[0]))} has {len(uneven[0])} cells, but the "
            f"first has {len(header)}. Give a name and a value in each row."
        )
    filled = [at for at, column in enumerate(zip(header, *body, strict=True)) if any(column)]
    return [[row[at] for at in filled] for row in (header, *body)]


def _lacks_header(header: Sequence[str], body: Grid, names: Names) -> bool:
    if not body or (names.is_statistic(header[0]) and not is_value(body[0][0])):
        return True
    numbers = (is_value(cell) and not names.place(cell) for cell in header[1:])
    return bool(header[0]) and (any(numbers) or (len(header) == 2 and is_value(header[1])))


def _is_value_head(head: str, header: Sequence[str]) -> bool:
    """Whether a column's name says nothing, like 'value' or a bare Series's '0'."""
    return role_of(head) == "value" or list(header) in (["", "0"], ["", "x"], ["", "[,1]"])


def _without_row_numbers(header: Row, body: Grid, names: Names) -> tuple[Row, Grid, Fields]:
    """A row's number is never a class. Only rows that nothing else tells apart go by position."""
    split = [re.fullmatch(r"(\d+)[.):]? +(\D.*)", row[0]) for row in body]
    if all(each and names.is_statistic(each[2]) for each in split):
        header = ["", *header]
        body = [[*each.groups(), *row[1:]] for each, row in zip(split, body, strict=True) if each]
    if len(header) < 2 or says_what(header[0], names) or names.is_statistic(header[0]):
        return header, body, Fields()
    numbered = list(takewhile(lambda row: row[0].strip("[],:").isdigit(), body))
    numbers, summary = [row[0].strip("[],:") for row in numbered], body[len(numbered) :]
    places = (names.place(row[0]) or Subject() for row in summary)
    counts_rows = is_bookkeeping(header[0]) or qualifier(header[0], names) is not None
    summed_up = all(place.mean or place.part for place in places)
    if header[0] == names.sample.truth_column or not (counts_rows and numbers and summed_up):
        return header, body, Fields()
    rest = [row[1:] for row in numbered]
    telling = [
        at
        for at, head in enumerate(header[1:])
        if says_what(head, names) or not all(is_value(row[at]) or not row[at] for row in rest)
    ]
    told_apart = len({tuple(row[at] for at in telling) for row in rest}) == len(rest)
    if not summary and (told_apart or (is_bookkeeping(header[0]) and header[0] != "index")):
        return _without_row_numbers(header[1:], rest, names)
    in_order = [int(each) - int(numbers[0]) for each in numbers] == list(range(len(numbers)))
    order = names.one_for_each(len(numbers), tuple(header)) if in_order else None
    if order is None or (order[0] != names.folds and all(map(names.class_named, numbers))):
        return ["", *header[1:]], body, Fields()
    labelled = [[label, *row] for label, row in zip(order[0], rest, strict=True)]
    return ["", *header[1:]], labelled + summary, Fields(note=order[1])


def says_what(head: str, names: Names) -> bool:
    """Whether a column says what its rows are about, even if it holds numbers."""
    subject = names.subject((head,))
    at_point = subject is not None and subject.statistic == "threshold"
    return at_point or role_of(head) not in (None, "value") or letters(head) in names.group_columns


def _label_columns(header: Sequence[str], body: Grid, names: Names) -> list[int]:
    """The columns before the first that holds values, unless their heads say what they are."""
    found = []
    for at, head in enumerate(header[:-1]):
        cells = [row[at] for row in body if row[at] not in EMPTY]
        of_classes = not at and all(map(names.is_known, cells)) and not names.is_statistic(head)
        if head and any(map(is_value, cells)) and not (of_classes or says_what(head, names)):
            break
        of_names = role_of(head) == "name" or all(map(names.is_statistic, cells))
        if of_names or not says_what(head, names):
            found.append(at)
    return found


def _is_remark(head: str, body: Grid, at: int, names: Names) -> bool:
    claims = names.is_statistic(head) or role_of(head) == "value" or says_what(head, names)
    return not claims and not any(is_value(row[at]) for row in body)


def _accuracy_once(record: Fields) -> Fields:
    """A classification_report has its accuracy under any heading, and the rows beside it."""
    found: Items = []
    for label, row in record.items:
        assert isinstance(row, Fields)
        for key, cell in list(row.items):
            if "accuracy" in (*label, *key) and {*label, *key} & {*REPORT_COLUMNS}:
                row.items.remove((key, cell))
                rows = "support" in (*label, *key) and re.match(r"\d\d|[2-9]", str(cell))
                item = ("support" if rows else "accuracy",), cell
                found += [] if item in found else [item]
        found += [(label, row)] if row.items else []
    return Fields(found, note=record.note)
