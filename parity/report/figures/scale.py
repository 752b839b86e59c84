"""An axis: where a value lies on it, and its ticks."""

from collections.abc import Iterable
from math import ceil, floor, isfinite, log10
from typing import NamedTuple


class Scale(NamedTuple):
    low: float
    high: float
    log: bool = False

    @classmethod
    def around(cls, values: Iterable[float | None], *, log: bool = False) -> "Scale":
        """From one round number to another. A log scale puts 0 at its left end."""
        known = [x for x in values if x is not None and isfinite(x) and (x > 0 or not log)]
        low, high = min(known, default=0.1), max(known, default=1)
        if high - low < 1e-9 * max(1, abs(high)):
            low -= 0.1 * (abs(low) or 1)
        if log and high / low > 4:
            steps = _log_steps(low / 10, high * 10, (1, 2, 5))
            return cls(max(x for x in steps if x <= low), min(x for x in steps if x >= high), True)
        step = _step(low, high, 5)
        return cls(floor(low / step + 1e-9) * step, ceil(high / step - 1e-9) * step)

    def share(self, value: float) -> float:
        """From 0 to 1. A value beyond an end lies at that end."""
        low, high, value = self.low, self.high, min(self.high, max(self.low, value))
        if self.log:
            low, high, value = log10(low), log10(high), log10(value)
        return (value - low) / (high - low)

    def ticks(self, most: int = 6) -> list[tuple[float, str]]:
        if self.log:
            values = _log_steps(self.low, self.high, (1, 2, 5))
            if len(values) > most + 1:
                values = _log_steps(self.low, self.high, (1,))
                values = values[:: -(-len(values) // (most + 1))]
        else:
            step = _step(self.low, self.high, most)
            steps = range(ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9) + 1)
            values = [round(each * step, 12) for each in steps]
        return [(value, f"{value + 0.0:g}".replace("-", "−")) for value in values]


def _step(low: float, high: float, most: int) -> float:
    power = 10.0 ** floor(log10((high - low) / most))
    sizes = (power * size for size in (1, 2, 5, 10, 20))
    return next(step for step in sizes if (high - low) / step <= most + 1e-9)


def _log_steps(low: float, high: float, sizes: tuple[int, ...]) -> list[float]:
    powers = range(floor(log10(low)), ceil(log10(high)) + 1)
    return [
        x for power in powers for size in sizes if low <= (x := float(f"{size}e{power}")) <= high
    ]
