"""A cell that holds several values: 'a;c', a printed list or record, or a real one."""

import ast
import json
import re
from collections.abc import Mapping
from typing import Any

from parity.load.column import Column, cell_text, is_nested, is_text
from parity.load.journal import quoted
from parity.load.spelling import missing_words
from parity.load.table import is_numeric, tidy
from parity.model.errors import InputError
from parity.model.sample import Integers
from parity.model.settings import Settings

Cell = list[str] | dict[str, str] | None
"""The items of a list, the fields of a record, or None if the cell is missing."""

ROWS_IN_FIRST_LOOK = 200
# As JSON, Python, NumPy, PyTorch, R and SQL print a list.
LIST = re.compile(
    r"(?:[\w.]+\()?\[(.*)\](?:,[^\]]*\)|\))?|\{(.*)\}|c?\((.*)\)|set\(\)|character\(0\)", re.DOTALL
)
RANGE = re.compile(r"[\[(](-?[0-9]+\.?[0-9]*), ?(-?[0-9]+\.?[0-9]*)[\])]")
RECORD = re.compile(r"""\{\s*("[^"]*"|'[^']*'|[0-9]+)\s*:""")
NUMPY_SCALAR = re.compile(r"""\bnp\.\w+\(("[^"]*"|'[^']*'|[^()]*)\)""")
ITEM = re.compile(r"""\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^,]+)""")


def holds_lists(column: Column, settings: Settings) -> bool:
    """Classes such as '[PAD]' and '(none)' are in brackets too, but never hold several items."""
    if not is_text(column):
        return is_nested(column)
    texts = {tidy(text or "") for text in column[:ROWS_IN_FIRST_LOOK].tolist()}
    texts -= set(missing_words(settings))
    in_brackets = [text for text in texts if LIST.fullmatch(text)]
    # R prints a vector of one without c().
    if len(in_brackets) < len(texts) and not any(text.startswith('c("') for text in in_brackets):
        return False
    return any(re.search(r"""[,'"]|[0-9]\.? +[0-9]|\[\]""", text) for text in in_brackets)


def holds_ranges(column: Column) -> bool:
    """Classes such as [10, 20]. Sets would not all have two members, and [0, 1] marks labels."""
    if not is_text(column):
        return False
    ends = [RANGE.fullmatch(text) for text in column[:ROWS_IN_FIRST_LOOK].tolist() if text]
    numbers = {float(end) for found in ends if found for end in found.groups()}
    return all(ends) and not numbers <= {0, 1}


def read_cells(column: Column, name: str, rows: Integers, settings: Settings) -> list[Cell]:
    values = column.tolist()
    if is_nested(column):
        return [None if value is None else _of_value(value) for value in values]
    missing = set(missing_words(settings))
    separator = None if holds_lists(column, settings) else settings.separator
    if separator is not None:
        missing.remove("")  # It is the empty set.
    texts, read = list(map(cell_text, values)), dict[str, Cell]()
    for text in dict.fromkeys(texts):
        try:
            read[text] = None if tidy(text) in missing else _of_text(tidy(text), separator)
        except (ValueError, SyntaxError, TypeError, RecursionError):
            raise InputError(
                f"Column {name!r}, row {rows[texts.index(text)]}: {quoted(text)} is no whole list "
                'or record, such as ["a", "c"] or {"a": 0.3, "c": 0.9}. Mend it.'
            ) from None
    return [read[text] for text in texts]


def _of_value(value: Any) -> Cell:
    if value and isinstance(value, list) and isinstance(value[0], tuple):
        value = dict(value)  # Arrow's map
    if isinstance(value, Mapping):
        return {tidy(cell_text(key)): cell_text(field) for key, field in value.items()}
    return [tidy(cell_text(item)) for item in value]


def _of_text(text: str, separator: str | None) -> Cell:
    if separator is not None:
        return list(filter(None, map(tidy, text.split(separator))))
    text = NUMPY_SCALAR.sub(r"\1", text)
    if RECORD.match(text):
        return _of_value(_literal(text))
    if not (found := LIST.fullmatch(text)):
        if text[0] in "[{":
            raise ValueError(text)
        return [text]
    inside = next(filter(None, found.groups()), "")
    # NumPy puts no commas between the items.
    if all(map(is_numeric, numbers := inside.replace(",", " ").split())):
        return numbers
    items = [item.strip() for item in ITEM.findall(inside) if item.strip()]
    if "..." in items:
        raise ValueError(text)
    return [tidy(_literal(item) if item[0] in "'\"" else item) for item in items]


def _literal(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return ast.literal_eval(text)
