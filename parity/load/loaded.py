"""A sample, with what else was seen in the input. The rules of `parity.doubts` look at it."""

from collections.abc import Sequence
from typing import NamedTuple

from parity.load.column import Column, Mask
from parity.model.sample import Sample


class Loaded(NamedTuple):
    sample: Sample
    unused: Sequence[tuple[str, Column]] = ()
    """Columns that no option names, after their names."""
    usable: Mask | None = None
    """Which of their rows are in the sample."""
    corner: str = ""
    """Of a confusion matrix: the heading of its row labels."""
