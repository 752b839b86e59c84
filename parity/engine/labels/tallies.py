"""One model's results for every label, on the same rows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from parity.engine.classification.tallies.rows import Rows
from parity.engine.study import Study
from parity.engine.undefined import NO_ROWS, Undefined, only_if
from parity.model.sample import Flags, Floats, Integers, Sample
from parity.model.task import Work

FOUND, MISSED, FALSE_ALARM, CLEARED, NOT_ASSESSED = range(5)
"""What became of one label in one row."""


class Part(NamedTuple):
    """One label as an outcome with two classes, or several labels laid end to end."""

    rows: Rows
    positions: Integers
    """Of its rows in the sample."""
    averaged: bool = True
    """False for the label of --background."""


@dataclass(frozen=True, eq=False)
class Labels:
    sample: Sample
    parts: Sequence[Part]
    """Of the labels that have a row here."""
    times: Floats | None = None
    """In replicates, which run along its first axis: how often each row was drawn."""
    source: Self | None = None
    """The rows that were drawn from."""

    @classmethod
    def of(cls, study: Study, work: Work) -> Self:
        sample, parts = study.sample, []
        positions = study.once("positions", lambda: np.arange(sample.size))
        for at, target in enumerate(sample.targets):
            with suppress(Undefined):
                rows = study.rows(work._replace(target=at))
                parts.append(Part(rows, rows.own(positions), target.label != sample.background))
        only_if(len(parts), NO_ROWS)
        return cls(sample, parts)

    def resampled(self, times: Floats) -> Self:
        return replace(self, times=times, source=self)

    def drawn(self, part: Part) -> Rows:
        if self.times is None:
            return part.rows
        return part.rows.resampled(self.times.take(part.positions, axis=1))

    @cached_property
    def names(self) -> list[str]:
        return [part.rows.sample.target.label or "" for part in self.parts]

    @cached_property
    def averaged(self) -> Flags:
        return np.array([part.averaged for part in self.parts])

    @cached_property
    def weights(self) -> Floats:
        weights = np.ones(self.sample.size) if self.sample.weights is None else self.sample.weights
        return weights if self.times is None else self.times * weights

    @cached_property
    def cells(self) -> NDArray[np.int8]:
        """A line for each label and a column for each row of the sample."""
        if self.source:
            return self.source.cells
        cells = np.full((len(self.parts), self.sample.size), NOT_ASSESSED, np.int8)
        for line, (rows, positions, _) in zip(cells, self.parts, strict=True):
            whole = len(positions) == len(line)
            line[slice(None) if whole else positions] = 2 * rows.truth + rows.predicted
        return cells

    @cached_property
    def member(self) -> Flags:
        """The rows that have any label assessed."""
        return np.asarray((self.cells != NOT_ASSESSED).any(axis=0))

    @cached_property
    def by_label(self) -> Floats:
        """The weight of each kind of cell, along the last axis."""
        tables = [self.drawn(part).table for part in self.parts]
        return np.stack([table.reshape(*table.shape[:-2], 4) for table in tables], axis=-2)

    @cached_property
    def by_row(self) -> Floats:
        """For each row of the sample, its number of cells of each kind."""
        if self.source:
            return self.source.by_row
        cells = self.cells[self.averaged]
        counts = [(cells == kind).sum(axis=0, dtype=np.int16) for kind in range(4)]
        return np.column_stack(counts).astype(float)

    @cached_property
    def pooled(self) -> Part:
        """Every pair of a row and a label, as a case of its own."""
        if self.source:
            return self.source.pooled
        parts = [part for part in self.parts if part.averaged]
        only_if(len(parts), NO_ROWS)
        first, positions = parts[0].rows, np.concatenate([part.positions for part in parts])
        scores = np.concatenate([part.rows.scores for part in parts])
        truth = np.concatenate([part.rows.truth for part in parts])
        weights = None if self.sample.weights is None else self.sample.weights[positions]
        model = replace(first.model, score=scores, present=None)
        return Part(Rows(first.sample, first.settings, model, truth, weights), positions)
