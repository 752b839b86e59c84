"""The columns of an audit, read but not yet matched to classes. They keep the same rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from parity.load.column import Column, Mask, Rows, take
from parity.load.to_sample.clusters import Ids
from parity.load.to_sample.labels import Labels
from parity.load.to_sample.numbers import Numbers
from parity.model.sample import Integers
from parity.model.settings import Settings


class TargetColumns(NamedTuple):
    """Where one outcome and its models stand in the table."""

    settings: Settings
    """They name its columns, and state its thresholds."""
    label: str | None = None
    model_names: Mapping[str, str] = MappingProxyType({})
    """By column, for a model that is not called after its column."""


@dataclass(frozen=True)
class Prefixed:
    """The columns of one --proba, by their positions."""

    prefix: str
    suffixes: Mapping[int, str]
    known: Mapping[int, Numbers]
    """Those that are named after a label. A missing value counts only in these."""
    spare: Mapping[int, Numbers]

    def keep(self, rows: Rows) -> "Prefixed":
        known, spare = ({at: c.keep(rows) for at, c in d.items()} for d in (self.known, self.spare))
        return replace(self, known=known, spare=spare)


@dataclass(frozen=True)
class ModelColumns:
    name: str
    labels: Labels | None = None
    score: Numbers | None = None
    proba: Prefixed | None = None

    @property
    def columns(self) -> list[Labels | Numbers]:
        own: list[Labels | Numbers | None] = [self.labels, self.score]
        return [*filter(None, own), *(self.proba.known.values() if self.proba else ())]

    def keep(self, rows: Rows) -> "ModelColumns":
        return ModelColumns(
            self.name,
            self.labels and self.labels.keep(rows),
            self.score and self.score.keep(rows),
            self.proba and self.proba.keep(rows),
        )


@dataclass(frozen=True)
class TargetValues:
    settings: Settings
    label: str | None
    truth: Labels
    models: Sequence[ModelColumns]

    @property
    def predictions(self) -> list[Labels]:
        return [model.labels for model in self.models if model.labels]

    def lacking(self, model: ModelColumns) -> Mask:
        """The rows on which the model cannot be judged."""
        return np.asarray(np.any([c.missing for c in (self.truth, *model.columns)], axis=0))

    def keep(self, rows: Rows) -> "TargetValues":
        return replace(
            self, truth=self.truth.keep(rows), models=[m.keep(rows) for m in self.models]
        )


@dataclass(frozen=True, kw_only=True)
class Selection:
    names: Sequence[str]
    row_numbers: Integers
    targets: Sequence[TargetValues]
    groups: Mapping[str, Sequence[Labels]]
    """By the flag that names them."""
    cluster: Ids | None
    weight: Numbers | None
    time: Numbers | None
    carried: Mapping[str, Column]
    unused_folds: Sequence[Labels]

    @property
    def design(self) -> list[Labels | Numbers | Ids]:
        """The columns without which no model can be judged on a row."""
        single: list[Ids | Numbers | None] = [self.cluster, self.weight, self.time]
        return [*(each for found in self.groups.values() for each in found), *filter(None, single)]

    def keep(self, rows: Rows) -> "Selection":
        return replace(
            self,
            row_numbers=self.row_numbers[rows],
            targets=[target.keep(rows) for target in self.targets],
            groups={flag: [c.keep(rows) for c in columns] for flag, columns in self.groups.items()},
            cluster=self.cluster and self.cluster.keep(rows),
            weight=self.weight and self.weight.keep(rows),
            time=self.time and self.time.keep(rows),
            carried={name: take(texts, rows) for name, texts in self.carried.items()},
            unused_folds=[labels.keep(rows) for labels in self.unused_folds],
        )
