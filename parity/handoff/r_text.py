"""Python values as R source: pure ASCII, so that it means the same in every locale."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from parity.store.checks_table import csv_cell

WIDTH = 100
# R refuses a string with \u escapes beyond 10,000 characters.
LONGEST_STRING = 2000
ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def string(text: str) -> str:
    if len(text) > LONGEST_STRING:
        starts = range(0, len(text), LONGEST_STRING)
        return f"paste0({', '.join(string(text[at : at + LONGEST_STRING]) for at in starts)})"
    return '"' + "".join(map(_character, text)) + '"'


def _character(char: str) -> str:
    if char in ESCAPES or " " <= char <= "~":
        return ESCAPES.get(char, char)
    return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"


def number(value: float) -> str:
    """Decimal where R cannot misread it: rounding twice needs more than four places to err."""
    if abs(value) < 1e9 and round(value, 4) == value:
        return repr(value).removesuffix(".0")
    return f'exactly("{value.hex()}", about = {value!r})'


def literal(value: Any, indent: int = 0, taken: int = 0) -> str:
    """Of the same R type that the bridge gives. `taken` is what precedes it on its line."""
    if isinstance(value, str):
        return string(value)
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int):
        return f"{value}L"
    if isinstance(value, float):
        return number(value)
    if isinstance(value, Mapping):
        named = [
            f"{name} = {literal(each, indent + 2, len(name) + 3)}"
            for name, each in value.items()
            if each is not None
        ]
        return _wrapped("list", named, indent, taken)
    plain = value and not any(isinstance(item, Mapping) for item in value)
    items = [literal(item, indent + 2) for item in value]
    return _wrapped("c" if plain else "list", items, indent, taken)


def _wrapped(function: str, items: Sequence[str], indent: int, taken: int) -> str:
    short = f"{function}({', '.join(items)})"
    if "\n" not in short and indent + taken + len(short) < WIDTH:
        return short
    lines: list[str] = []
    for item in items:
        if function == "c" and lines and indent + len(lines[-1]) + len(item) + 5 < WIDTH:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    margin = "\n" + " " * (indent + 2)
    return f"{function}({margin}{(',' + margin).join(lines)})"


def as_read(label: str) -> str:
    """A label as read.csv gives it: with any guarding apostrophe, and one kind of line end."""
    return string(re.sub(r"\r\n?", "\n", str(csv_cell(label))))


def rounded(values: Sequence[float]) -> str:
    written = ", ".join(f"{value:.7g}".replace("inf", "Inf") for value in values)
    return f"c({written})" if len(values) > 1 else written


def call(items: Iterable[str], opening: str, most_lines: int = 10, width: int = WIDTH) -> str:
    """A call that fills its lines. A very long list gets long lines, not many."""
    items = list(items)
    lines = [opening + "".join(items[:1])]
    for item in items[1:]:
        if len(lines[-1]) + len(item) + 5 <= width:
            lines[-1] += f", {item}"
        else:
            lines[-1] += ","
            lines.append(f"  {item}")
    if len(lines) > most_lines:
        return call(items, opening, most_lines, width * 3 // 2)
    return "\n".join(lines) + ")"
