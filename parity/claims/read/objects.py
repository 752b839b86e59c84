"""Mappings, lists, frames and arrays: a program's own, or parsed from a file or a printout."""

import ast
import re
from collections.abc import Callable
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from parity.claims.read.grids import from_grid, says_what
from parity.claims.read.matrices import as_matrix
from parity.claims.read.naming import Names
from parity.claims.read.nodes import Fields, Items, Matrix, Node, Path
from parity.claims.read.values import SINGLE_PRECISION_DIGITS, WRAPPERS, is_value
from parity.model.errors import InputError

DEEPEST = 12
TOO_DEEP = "The claims are nested too deeply. Give a name and a value for each."
SPACED_ITEMS = re.compile(r"(?<=[\d.\]n])\s+(?=[-\d.\[]|nan)(?=[^'\"{}]*\])")


class Pairs(list[tuple[Any, Any]]):
    """An object's members in order. Unlike a dict, it keeps a name that is given twice."""


def parse_literal(text: str) -> Any:
    """What print() shows of a dict, a list or an array, or None. It is parsed, never run."""
    text = SPACED_ITEMS.sub(", ", text)  # NumPy leaves out the commas

    def read(node: ast.expr | None) -> Any:
        match node:
            case ast.Dict(keys, items):
                return Pairs(zip(map(read, keys), map(read, items), strict=True))
            case ast.List(items) | ast.Tuple(items):
                return tuple(map(read, items))
            case ast.Constant(str(value)):
                return value
        return node and ast.get_source_segment(text, node)

    try:
        return read(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return None


def from_object(
    item: Any, names: Names, of_lines: Callable[[str, Names], Node] | None = None, depth: int = 0
) -> Node:
    """`of_lines` reads a value that is itself a paste."""

    def inner(each: Any) -> Node:
        return from_object(each, names, of_lines, depth + 1)

    if depth > DEEPEST:
        raise InputError(TOO_DEEP)
    if hasattr(item, "columns") and hasattr(item, "to_dict"):
        frame = item if hasattr(item, "index") else item.to_pandas()
        rows, corner = frame.itertuples(index=False), frame.index.names
        return _frame(frame.columns, frame.index, rows, names, corner, frame.columns.name)
    if isinstance(item, Pairs) or hasattr(item, "items"):
        pairs = list(item if isinstance(item, Pairs) else item.items())
        parts = {str(key): value for key, value in pairs}
        if parts.keys() - {"index"} == {"columns", "data"}:  # pandas' orient="split"
            index = parts.get("index", range(len(parts["data"])))
            return _frame(parts["columns"], index, parts["data"], names)
        found = _of_pairs([(_keys(key), inner(value)) for key, value in pairs], names)
        title = getattr(item, "name", None)  # of a Series
        return Fields([((title,), found)]) if isinstance(title, str) else found
    if isinstance(item, list | tuple) or np.ndim(item):
        items = item if isinstance(item, list | tuple) else np.asarray(item)
        return _of_items(list(map(inner, items)), names)
    is_paste = isinstance(item, str) and "\n" in item.strip()
    return of_lines(item, names) if is_paste and of_lines else _as_text(item)


def _keys(key: Any) -> Path:
    return tuple(map(str, key)) if isinstance(key, tuple | list) else (str(key),)


def _as_text(item: Any) -> str:
    if isinstance(item, np.float32 | np.float16):
        digits = SINGLE_PRECISION_DIGITS if isinstance(item, np.float32) else 3
        return f"{item:#.{digits}g}"
    if isinstance(item, str):
        return WRAPPERS.sub(lambda found: found[1] or found[2], item)
    if isinstance(item, Decimal | int | np.integer) or item is None:
        return str(item)
    if isinstance(item, Real):
        return repr(float(item))
    scalar = item.numpy() if not hasattr(item, "item") and hasattr(item, "numpy") else item
    return _as_text(scalar.item()) if hasattr(scalar, "item") else str(item)


def _frame(
    columns: Any, index: Any, rows: Any, names: Names, corner: Any = (), across: Any = None
) -> Node:
    header, labels = [" ".join(_keys(name)) for name in columns], list(map(_keys, index))
    body = [list(map(_as_text, row if np.iterable(row) else [row])) for row in rows]
    if not (header and body and len(labels) == len(body)):
        return Fields()
    square = header[1:] and header == [label[0] for label in labels]
    if square and _are_row_numbers(header) and not all(map(names.class_named, header)):
        return Matrix(body)
    heads = [str(name or "") for name in corner or [""] * len(labels[0])]
    grid = [[*heads, *header], *([*label, *row] for label, row in zip(labels, body, strict=True))]
    return from_grid(grid, names, ("", str(across or "")))


def _of_items(items: list[Node], names: Names) -> Node:
    """A list of rows is a table."""
    rows = list(map(_texts, items))
    if not rows or not all(rows):
        return items
    if all(is_value(cell) for row in rows for cell in row):
        return Matrix(rows)
    return from_grid(rows, names) if len(set(map(len, rows))) == 1 else items


def _of_pairs(items: Items, names: Names) -> Node:
    """A frame that was saved as a mapping, by columns or by rows, is a table again."""
    keys, nodes = [" ".join(key) for key, _ in items], [node for _, node in items]
    inner = [node.items for node in nodes if isinstance(node, Fields)]
    cells = [_texts([value for _, value in each]) for each in inner]
    heads, *others = [[" ".join(key) for key, _ in each] for each in inner] or [[]]
    if heads and len(inner) == len(nodes) and all(cells) and all(each == heads for each in others):
        by_rows = [[key, *row] for key, row in zip(keys, cells, strict=True)]
        if matrix := as_matrix(["", *heads], by_rows, ("", ""), names):
            return matrix
        if _are_row_numbers(heads):
            return from_grid([["", *keys], *zip(heads, *cells, strict=True)], names)
        if _are_row_numbers(keys):
            return from_grid([["", *heads], *by_rows], names)
    columns = list(map(_texts, nodes))
    even = len(columns) > 1 and all(columns) and len(set(map(len, columns))) == 1
    if even and "loss" not in keys and any(says_what(key, names) for key in keys):
        return from_grid([keys, *zip(*columns, strict=True)], names)
    return Fields(items)


def _texts(node: Node) -> list[str]:
    """Of a list that holds nothing else."""
    texts = [item for item in node if isinstance(item, str)] if isinstance(node, list) else []
    return texts if texts == node else []


def _are_row_numbers(keys: list[str]) -> bool:
    return keys == [str(at) for at in range(len(keys))]
