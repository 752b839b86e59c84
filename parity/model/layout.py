"""The shape of a Sample without its rows: what it takes to read data.csv and to plan R's calls."""

from typing import Self

import numpy as np
from msgspec import Struct

from parity.model.sample import Sample


class ModelLayout(Struct, frozen=True, kw_only=True):
    name: str
    pred_column: str | None
    score_columns: tuple[str, ...]
    """One, or one for each class."""
    threshold: float | str | None
    probabilities: bool


class GroupingLayout(Struct, frozen=True):
    column: str
    labels: tuple[str, ...]
    sizes: tuple[int, ...]


class Layout(Struct, frozen=True, kw_only=True):
    truth_column: str | None
    """None for a bare confusion matrix."""
    models: tuple[ModelLayout, ...]
    groupings: tuple[GroupingLayout, ...]
    prevalence: tuple[float, ...] | None

    @classmethod
    def of(cls, sample: Sample) -> Self:
        return cls(
            truth_column=sample.truth_column,
            models=tuple(
                ModelLayout(**{name: getattr(model, name) for name in ModelLayout.__annotations__})
                for model in sample.models
            ),
            groupings=tuple(
                GroupingLayout(each.column, each.labels, tuple(np.bincount(each.codes).tolist()))
                for each in sample.groupings
            ),
            prevalence=sample.prevalence,
        )
