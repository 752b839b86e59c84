"""Numbers as text."""

from decimal import Decimal
from math import floor, isinf, log10, ulp

from parity.catalogue.row import Kind

MOST_DIGITS = 17
SMALLEST_P = 1e-300


def number(value: float, kind: Kind = "real", digits: int = 4, p_floor: float = SMALLEST_P) -> str:
    """A p-value is never printed as 0, and nothing else as 0 or 1 unless it is."""
    if isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif kind == "p_value" and value < SMALLEST_P:
        text = f"<\u202f{p_floor:.2g}"
    elif kind == "exact" and value == int(value) and abs(value) < 1e12:
        text = f"{int(value):,}"
    elif kind == "exact":
        # A threshold is printed so that applying it gives the table: only last-bit noise goes.
        short = float(f"{value:.10g}")
        text = repr(short if abs(short - value) <= ulp(value) and short % 1 else value)
    elif kind == "variance":
        text = f"{value:.{digits}g}"
    elif value and not 10**-digits * (10 if kind == "p_value" else 1) <= abs(value) < 1e7:
        text = f"{value:.{max(1, digits - 3)}e}"
    else:
        if kind == "real" and 1e-12 < 1 - value < 10**-digits:
            digits = -floor(log10(1 - value))
        text = f"{value + 0.0:.{digits}f}"
    return _typeset(text)


def brief(value: float, kind: Kind, p_floor: float = SMALLEST_P) -> str:
    """Three digits, as a paper would print them."""
    size = abs(value)
    if value and size < (0.01 if kind == "p_value" else 0.001):
        return number(value, kind, 4)
    if kind not in ("exact", "variance") and 1 + 1e-12 < size < 1e7:
        return _typeset(f"{value:,.{2 if size < 10 else 1 if size < 100 else 0}f}")
    return number(value, kind, 3, p_floor)


def per_hundred(share: float) -> str:
    """Whole, unless that would make it look like none or all."""
    texts = (f"{100 * share:.{digits}f}" for digits in range(8))
    return next((text for text in texts if float(text) not in (0, 100)), f"{100 * share:.0f}")


def amount(value: float) -> str:
    """A sum of weights, whose unit may be anything."""
    if not 1 <= value < 1e12:
        return number(value) if value else "0"
    return f"{value:,.{1 if value < 1e5 else 0}f}"


def significant(value: float, digits: int) -> str:
    rounded = Decimal(f"{value:#.{digits}g}")
    return _typeset(format(rounded, "f" if 1e-5 <= abs(value) < 1e12 else "e"))


def as_limit(value: float) -> str:
    """With every digit that was typed, and a share with at least two."""
    short = f"{value:.2f}" if 0 < abs(value) < 1 else f"{value:.0f}"
    return _typeset(short if float(short) == value else repr(value))


def digits_for(python: float, r: float, kind: Kind, agree: bool, digits: int) -> int | None:
    """Enough that equal values look equal, and different ones different. None means all."""
    if agree:
        tried = range(digits, digits + 3)
        return next((n for n in tried if number(python, kind, n) == number(r, kind, n)), digits)
    tried = range(digits, MOST_DIGITS)
    return next((n for n in tried if number(python, kind, n) != number(r, kind, n)), None)


def in_full(value: float) -> str:
    return _typeset(repr(value))


def difference(value: float) -> str:
    return "0" if value == 0 else "∞" if isinf(value) else _typeset(f"{value:.1e}")


def _typeset(text: str) -> str:
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")
