"""Readers of option values. Each takes command-line text or a Python value.

A reader raises ValueError with what it expected; the caller names the option.
"""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any

Reader = Callable[[Any], Any]
THRESHOLD_RULES = ("youden", "closest-topleft")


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
    if isinstance(value, str) and value in THRESHOLD_RULES:
        return value
    return number(value, "a finite number, youden or closest-topleft")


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
        pairs = [part.rpartition("=") for part in value.split(",")]
        value = {label.strip(): part for label, _, part in pairs}
        if len(value) < len(pairs):
            raise ValueError("each class once, such as a=0.2,b=0.3,c=0.5")
    if isinstance(value, Mapping):
        return {str(label): open_share(part) for label, part in value.items()}
    return open_share(value)
