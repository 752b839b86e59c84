"""Counts of rows, for the flow figure. Under sampling weights no check holds them."""

from typing import Self

import numpy as np
from msgspec import Struct

from parity.model.sample import EQUIVOCAL, Sample


class RowCounts(Struct, frozen=True, kw_only=True):
    by_class: tuple[int, ...]
    lacking: dict[str, int]
    """For each column, the rows left out that have no value in it."""
    equivocal: dict[str, int]
    """For each model that can give such a result."""
    absent: dict[str, tuple[int, ...]] = {}
    """For each model that lacks some of the analysed rows: how many, as `by_class` counts them."""

    @classmethod
    def of(cls, sample: Sample) -> Self:
        by_class = np.bincount(sample.truth, minlength=len(sample.classes))
        return cls(
            by_class=tuple((by_class if sample.counts is None else sample.counts.sum(1)).tolist()),
            lacking={column: len(rows) for column, rows in sample.excluded.items()},
            equivocal={
                model.name: int(np.count_nonzero(model.predicted == EQUIVOCAL))
                for model in sample.models
                if model.equivocal
            },
            absent={
                model.name: tuple(
                    np.bincount(sample.truth[~model.present], minlength=len(by_class)).tolist()
                )
                for model in sample.models
                if model.present is not None
            },
        )
