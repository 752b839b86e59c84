"""Samples made from the audit's: some of its rows, or only a table."""

from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from parity.model.sample import Floats, Model, Sample, Target
from parity.model.settings import Settings

Case = tuple[Sample, Settings]


def members(sample: Sample, group: str | None) -> Any:
    """An index of the rows of a subgroup, a fold or a grade, or of all."""
    for grouping in (*sample.groupings, sample.folds, sample.grades):
        if grouping and group in grouping.names:
            return grouping.codes == grouping.names.index(group)
    return slice(None)


def class_sizes(sample: Sample, group: str | None = None) -> Floats:
    if sample.counts is not None:
        return np.asarray(sample.counts.sum(axis=1), float)
    rows = members(sample, group)
    weights = None if sample.weights is None else sample.weights[rows]
    return np.bincount(sample.truth[rows], weights, len(sample.classes)).astype(float)


def some_rows(sample: Sample, rows: Any) -> Sample:
    """With the rows' weights and clusters, and without any grouping."""

    def part(values: Any) -> Any:
        return None if values is None else values[rows]

    clusters, design = part(sample.clusters), sample.design
    if clusters is not None:
        labels, codes = np.unique(clusters, return_inverse=True)
        clusters, design = codes.astype(np.int32), structs.replace(design, clusters=len(labels))
    models = tuple(
        replace(m, predicted=part(m.predicted), score=part(m.score), proba=part(m.proba))
        for m in sample.models
    )
    return replace(
        sample.with_target(truth=sample.truth[rows], models=models),
        weights=part(sample.weights),
        clusters=clusters,
        design=design,
        row_numbers=part(sample.row_numbers),
        groupings=(),
        folds=None,
        grades=None,
        unused_groupings=(),
    )


def unweighted(sample: Sample, settings: Settings) -> Case:
    """Each row of the input once, also where a frequency weight repeated it."""
    if settings.weight_type == "frequency" and sample.row_numbers is not None:
        sample = some_rows(sample, np.unique(sample.row_numbers, return_index=True)[1])
    plain = {"weight_column": None, "weight_type": None, "rows_before_repeating": None}
    design = structs.replace(sample.design, **plain)
    return replace(sample, weights=None, design=design), replace(
        settings, weight=None, weight_type=None
    )


def unclustered(sample: Sample, settings: Settings) -> Case:
    design = structs.replace(sample.design, cluster_column=None, clusters=None)
    return replace(sample, clusters=None, design=design), replace(settings, cluster=None)


def of_table(sample: Sample, settings: Settings, model: str, table: Floats) -> Case:
    """Truth in rows. Where the cells are sums of weights, only estimates may be taken from it."""
    target = Target(
        outcome=sample.target.outcome, truth=np.empty(0, np.int32), models=(Model(name=model),)
    )
    plain = Sample(targets=(target,), source=sample.source, prevalence=sample.prevalence)
    settings = replace(settings, cluster=None, fold=None, grade=None, bootstrap=0)
    if sample.weights is None:
        return plain.with_target(counts=table.astype(np.int64)), settings
    truth, predicted = (codes.astype(np.int32) for codes in np.nonzero(table))
    rows = replace(
        plain.with_target(
            truth=truth,
            truth_column=sample.truth_column,
            models=(Model(name=model, predicted=predicted, pred_column=model),),
        ),
        weights=table[truth, predicted],
        design=structs.replace(sample.design, cluster_column=None, clusters=None),
    )
    return rows, settings
