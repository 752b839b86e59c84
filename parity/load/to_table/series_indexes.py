"""pandas would pair Series by index and NumPy by position. We do neither in silence."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from parity.load.journal import listed
from parity.model.errors import InputError


def refuse_differing(columns: Mapping[str, Any]) -> None:
    indexes = [(name, own) for name, each in columns.items() if (own := _index(each)) is not None]
    for name, index in indexes[1:]:
        first_name, first = indexes[0]
        if index is not first and not index.equals(first):
            at = _first_difference(first, index)
            one, other = (listed(each[at : at + 1]) for each in (first, index))
            raise InputError(
                f"The indexes of {first_name} and {name} differ, first at position {at}: {one} "
                f"against {other}. Nothing is aligned for you. To pair the rows by index, put both "
                "in one DataFrame; to pair them by position, give .to_numpy()."
            )


def _index(values: Any) -> Any:
    """The labels of its rows, if it is of pandas or xarray and has them."""
    if hasattr(values, "iloc"):
        return values.index
    return values.indexes.get(values.dims[0]) if hasattr(values, "indexes") else None


def _first_difference(one: Any, other: Any) -> int:
    """By `equals`, since == fails on NaN, on tuples and between some types."""
    positions = range(len(one) - 1)
    return bisect_left(positions, True, key=lambda at: not one[: at + 1].equals(other[: at + 1]))
