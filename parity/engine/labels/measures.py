"""Averages over labels and over rows (Zhang and Zhou, 2014), each with its influence function.

Precision, recall, F1 and Hamming loss are ratios of sums of cells. F1 is 2TP / (2TP + FP + FN), so
a label that is never found counts as 0 and cannot drop out of an average.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from parity.engine.classification.tallies import Tallies
from parity.engine.labels.tallies import FALSE_ALARM, FOUND, MISSED, Labels, Part
from parity.engine.registry import INFLUENCES, MEASURES
from parity.engine.undefined import Numbers, Undefined, ratio
from parity.model.message import message
from parity.model.sample import Flags, Floats

NO_LABEL = message("It is undefined for every label.")
NO_ROW = message("It is undefined for every row.")


class Ratio(NamedTuple):
    """What a cell adds above and below the line, if it is a TP, FN, FP or TN."""

    over: tuple[int, int, int, int]
    under: tuple[int, int, int, int]

    def derivative(self, value: Numbers, total: Numbers) -> Floats:
        """By the weight of each kind of cell, which is the last axis."""
        return np.asarray((self.over - np.multiply.outer(value, self.under)).T / total).T


RATIOS = {
    "precision": Ratio((1, 0, 0, 0), (1, 0, 1, 0)),
    "recall": Ratio((1, 0, 0, 0), (1, 1, 0, 0)),
    "f1": Ratio((2, 0, 0, 0), (2, 1, 1, 0)),
}
WRONG_CELLS = Ratio((0, 1, 1, 0), (1, 1, 1, 1))


class Moves(NamedTuple):
    of_rows: Floats
    """The measure's derivative by the weight of each row of the sample."""
    possible: Floats
    """That by the weight of the results that could occur, whether or not they did."""


class Measured(NamedTuple):
    value: Numbers
    moves: Callable[[], Moves]
    covered: Flags | None = None
    """Of an average over the labels: those that it covers."""
    counted: bool = True


def _of_cells(labels: Labels, derivatives: Floats) -> Moves:
    """`derivatives` has a line for each label and a column for each kind of cell."""
    of_rows = np.zeros(labels.sample.size)
    for line, cells in zip(np.pad(derivatives, ((0, 0), (0, 1))), labels.cells, strict=True):
        of_rows += line.take(cells)
    return Moves(of_rows, derivatives)


def _pooled(of: Ratio, labels: Labels, *, every_label: bool = False) -> Measured:
    counted = (labels.averaged | every_label)[:, None]
    counts = (labels.by_label * counted).sum(axis=-2)
    value = ratio(counts @ of.over, total := counts @ of.under, NO_LABEL)
    return Measured(value, lambda: _of_cells(labels, counted * of.derivative(value, total)))


def _over_labels(of: Ratio, labels: Labels, *, weighted: bool, as_zero: bool) -> Measured:
    counts = labels.by_label
    totals, positives = counts @ of.under, counts[..., FOUND] + counts[..., MISSED]
    covered = labels.averaged & (as_zero | ((positives > 0) & (totals > 0)))
    totals = np.where(totals > 0, totals, np.inf)
    values, shares = counts @ of.over / totals, covered * (positives if weighted else 1.0)
    value = ratio((values * shares).sum(-1), shares.sum(-1), NO_LABEL)

    def moves() -> Moves:
        derivatives = of.derivative(values, totals) * shares[:, None]
        if weighted:  # a positive adds to its label's weight too
            derivatives[:, [FOUND, MISSED]] += (covered * (values - value))[:, None]
        return _of_cells(labels, derivatives / shares.sum())

    return Measured(value, moves, covered)


def _mean_of_rows(labels: Labels, values: Numbers, among: Flags) -> Measured:
    values, total = np.where(among, values, 0.0), labels.weights @ among
    value = ratio(labels.weights @ values, total, NO_ROW)
    return Measured(
        value,
        lambda: Moves(among * (values - value) / total, np.array([-value, 1 - value]) / total),
    )


def _over_rows(of: Ratio, labels: Labels, *, as_zero: bool) -> Measured:
    totals = labels.by_row @ of.under
    values = labels.by_row @ of.over / np.maximum(totals, 1)
    return _mean_of_rows(
        labels, values, (labels.source or labels).member if as_zero else totals > 0
    )


def _exact_match(labels: Labels) -> Measured:
    wrong = ((labels.cells == MISSED) | (labels.cells == FALSE_ALARM)).any(axis=0)
    return _mean_of_rows(labels, ~wrong, (labels.source or labels).member)


def _of_curves(name: str, labels: Labels, parts: list[Part]) -> Measured:
    """The mean over the parts that have the measure."""

    def of_part(part: Part) -> Numbers:
        try:
            return MEASURES[name](Tallies(labels.drawn(part))) * (1 if part.averaged else np.nan)
        except Undefined:
            return np.full(labels.weights.shape[:-1], np.nan)

    values = np.stack([of_part(part) for part in parts], axis=-1)
    covered = ~np.isnan(values)

    def moves() -> Moves:
        of_rows, possible = np.zeros(labels.sample.size), []
        for at in np.flatnonzero(covered):
            own = INFLUENCES[name](Tallies(parts[at].rows))
            assert own.possible is not None
            of_rows += np.bincount(parts[at].positions, own.of_rows(), len(of_rows))
            possible += [own.possible.min(), own.possible.max()]
        return Moves(of_rows / covered.sum(), np.array(possible) / covered.sum())

    value = ratio(np.nansum(values, axis=-1), covered.sum(axis=-1), NO_LABEL)
    return Measured(value, moves, covered, counted=False)


LABEL_MEASURES: dict[str, Callable[[Labels], Measured]] = {
    "hamming_loss": partial(_pooled, WRONG_CELLS, every_label=True),
    "exact_match": _exact_match,
    "macro_auc": lambda labels: _of_curves("auc", labels, [*labels.parts]),
    "micro_auc": lambda labels: _of_curves("auc", labels, [labels.pooled])._replace(covered=None),
    "macro_average_precision": lambda labels: _of_curves(
        "average_precision", labels, [*labels.parts]
    ),
}
for _name, _of in RATIOS.items():
    LABEL_MEASURES[f"micro_{_name}"] = partial(_pooled, _of)
    for _end, _as_zero in (("", False), ("_as_zero", True)):
        LABEL_MEASURES |= {
            f"macro_{_name}{_end}": partial(_over_labels, _of, weighted=False, as_zero=_as_zero),
            f"weighted_{_name}{_end}": partial(_over_labels, _of, weighted=True, as_zero=_as_zero),
            f"samples_{_name}{_end}": partial(_over_rows, _of, as_zero=_as_zero),
        }
