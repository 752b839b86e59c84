"""Lists of names, cut short for a sentence. They hold no words, so they need no translation."""

from collections.abc import Iterable, Sequence
from itertools import accumulate


def first_few(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def how_many_fit(lengths: Iterable[int], room: int) -> int:
    """The first is shown however long it is."""
    return max(1, sum(total <= room for total in accumulate(lengths)))
