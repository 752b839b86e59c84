"""Readers of option values. Each takes command-line text or a Python value.

A reader raises ValueError with what it expected; the caller names the option.
"""

import csv
import math
import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any, Literal

Reader = Callable[[Any], Any]
THRESHOLD_RULES: tuple[Literal["youden", "closest-topleft"], ...] = ("youden", "closest-topleft")
NO_THRESHOLD = "none"


def text(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if not isinstance(value, str) and isinstance(value, Iterable):
        raise ValueError("one name or label")
    try:
        return str(value).encode().decode()
    except UnicodeError:
        raise ValueError("text in the terminal's encoding") from None


def switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def number(value: Any, expected: str = "a finite number") -> float:
    try:
        parsed = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        parsed = math.nan
    if not math.isfinite(parsed):
        raise ValueError(expected)
    return parsed


def share(value: Any) -> float:
    """From 0 to 1. Rounded, so that 1 - 0.7 meets the curve where 0.3 does."""
    expected = "a number from 0 to 1, such as 0.9"
    parsed = round(number(value, expected), 12)
    if not 0 <= parsed <= 1:
        raise ValueError(expected)
    return parsed


def open_share(value: Any) -> float:
    expected = "a number above 0 and below 1 (write 95% as 0.95)"
    parsed = number(value, expected)
    if not 0 < parsed < 1:
        raise ValueError(expected)
    return parsed


def whole(lowest: int, highest: int) -> Reader:
    def read(value: Any) -> int:
        expected = f"a whole number from {lowest:,} to {highest:,}"
        parsed = int(value) if isinstance(value, Integral) else number(value, expected)
        if isinstance(value, bool) or parsed != int(parsed) or not lowest <= parsed <= highest:
            raise ValueError(expected)
        return int(parsed)

    return read


def one_of(*choices: str) -> Reader:
    def read(value: Any) -> str:
        if not isinstance(value, str) or value not in choices:
            raise ValueError(" or ".join(choices))
        return value

    return read


def several(read_one: Reader) -> Reader:
    def read(value: Any) -> tuple[Any, ...]:
        single = isinstance(value, str) or not isinstance(value, Iterable)
        return tuple(read_one(item) for item in ([value] if single else value))

    return read


def threshold(value: Any) -> float | str:
    if isinstance(value, str) and value in (*THRESHOLD_RULES, NO_THRESHOLD):
        return value
    return number(value, "a finite number, youden, closest-topleft or none")


def for_each_model(read_one: Reader) -> Reader:
    """One value as it is. Several, or any for one model, as a user types them: ('0.5', 'b=3')."""

    def read(value: Any) -> Any:
        stated = []
        for item in several_or_mappings(value):
            if isinstance(item, Mapping):
                stated += [(text(name), read_one(own)) for name, own in item.items()]
            elif isinstance(item, str) and "=" in item:
                name, _, own = item.rpartition("=")
                stated.append((name.strip(), read_one(own.strip())))
            else:
                stated.append(("", read_one(item)))
        if len(set(stated)) == 1 and not stated[0][0]:
            return stated[0][1]
        return tuple(f"{name}={own}" if name else str(own) for name, own in stated) or None

    return read


def by_model(stated: float | str | tuple[str, ...] | None) -> list[tuple[str | None, str]]:
    """What `for_each_model` read: each value after its model, or after None if it is for all."""
    items = stated if isinstance(stated, tuple) else () if stated is None else (str(stated),)
    return [(name or None, value) for name, _, value in (item.rpartition("=") for item in items)]


def several_or_mappings(value: Any) -> list[Any]:
    single = isinstance(value, str | Mapping) or not isinstance(value, Iterable)
    return [value] if single or getattr(value, "ndim", 1) == 0 else list(value)


def label(value: Any) -> str:
    if not (parsed := text(value)).strip():
        raise ValueError("a label that is not empty")
    return parsed


def labels_in_order(value: Any) -> tuple[str, ...]:
    expected = "the classes from first to last, such as low,medium,high"
    if isinstance(value, set | frozenset | Mapping) or not isinstance(value, Iterable):
        raise ValueError(expected)
    try:
        parts = (
            next(csv.reader([value], skipinitialspace=True)) if isinstance(value, str) else value
        )
        parsed = tuple(map(label, parts))
    except (ValueError, csv.Error):
        raise ValueError(expected) from None
    if len(parsed) < 2:
        raise ValueError(expected)
    return parsed


def pairs(value: Any) -> tuple[str, ...]:
    """Each as it is typed, NAME=VALUE. Python may pass a mapping."""
    if isinstance(value, Mapping):
        return tuple(f"{text(column)}={text(group)}" for column, group in value.items())
    return tuple(map(text, several_or_mappings(value)))


def share_range(value: Any) -> tuple[float, float]:
    try:
        low, high = sorted(map(share, value.split(",") if isinstance(value, str) else value))
    except (TypeError, ValueError):
        low = high = 0
    if low == high:
        raise ValueError("two different specificities from 0 to 1, such as 0.8,1")
    return low, high


def prevalence(value: Any) -> float | dict[str, float]:
    """One share for two classes, or one for each class: 'a=0.2,b=0.3,c=0.5'."""
    if isinstance(value, str) and "=" in value:
        parts = [part.rpartition("=") for part in value.split(",")]
        value = {label.strip(): part for label, _, part in parts}
        if len(value) < len(parts):
            raise ValueError("each class once, such as a=0.2,b=0.3,c=0.5")
    if isinstance(value, Mapping):
        return {str(label): open_share(part) for label, part in value.items()}
    return open_share(value)
