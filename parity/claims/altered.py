"""Samples made from the audit's: some of its rows, another design, or only a table."""

from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from parity.model.sample import Floats, Model, Sample, Target
from parity.model.settings import Settings

Altered = tuple[Sample, Settings]
BY_ROW = ("predicted", "score", "proba", "present")


def members(sample: Sample, group: str | None) -> Any:
    """An index of the rows of a subgroup, fold, grade, site or reader, or of all."""
    groups = (each for partition in sample.partitions for each in partition.groups)
    return next((sample.members(each) for each in groups if each.name == group), slice(None))


def class_sizes(sample: Sample, group: str | None = None) -> Floats:
    """The weight of each class; where a row can have several labels, of each label."""
    if sample.counts is not None:
        return np.asarray(sample.counts.sum(axis=1), float)
    rows = members(sample, group)
    weights = None if sample.weights is None else sample.weights[rows]
    sizes = [np.bincount(each.truth[rows], weights, len(sample.classes)) for each in sample.targets]
    of_one = sizes[0][: len(sample.classes)]
    return np.asarray(of_one if sample.target.label is None else np.array(sizes)[:, 0], float)


def some_rows(sample: Sample, rows: Any) -> Sample:
    """With the rows' weights and clusters, and without any grouping."""

    def part(record: Any, *fields: str) -> dict[str, Any]:
        return {name: of[rows] for name in fields if (of := getattr(record, name)) is not None}

    def of_target(target: Target) -> Target:
        models = tuple(replace(model, **part(model, *BY_ROW)) for model in target.models)
        return replace(target, models=models, **part(target, "truth", "times"))

    targets = tuple(map(of_target, sample.targets))
    changed = part(sample, "weights", "row_numbers")
    if sample.clusters is not None:
        labels, codes = np.unique(sample.clusters[rows], return_inverse=True)
        design = structs.replace(sample.design, clusters=len(labels))
        changed |= {"clusters": codes.astype(np.int32), "design": design}
    if sample.readers:
        changed["readers"] = replace(sample.readers, codes=sample.readers.codes[rows])
    changed |= dict.fromkeys(("folds", "grades", "sites"))
    return replace(sample, targets=targets, groupings=(), unused_groupings=(), **changed)


def unweighted(sample: Sample, settings: Settings) -> Altered:
    """Each row of the input once, also where a frequency weight repeated it."""
    if settings.weight_type == "frequency" and sample.row_numbers is not None:
        sample = some_rows(sample, np.unique(sample.row_numbers, return_index=True)[1])
    plain = dict.fromkeys(("weight_column", "weight_type", "rows_before_repeating"))
    sample = replace(sample, weights=None, design=structs.replace(sample.design, **plain))
    return sample, replace(settings, weight=None, weight_type=None)


def fixed_readers(sample: Sample, settings: Settings) -> Altered:
    design = structs.replace(sample.design, reader_column=None)
    return replace(sample, readers=None, design=design), replace(settings, reader=None)


def unclustered(sample: Sample, settings: Settings) -> Altered:
    sample, settings = fixed_readers(sample, settings)
    design = structs.replace(sample.design, cluster_column=None, clusters=None)
    return replace(sample, clusters=None, design=design), replace(settings, cluster=None)


def of_table(sample: Sample, settings: Settings, model: str, table: Floats) -> Altered:
    """Truth in rows. Where the cells are sums of weights, only estimates may be taken from it."""
    sample, settings = unclustered(sample, replace(settings, fold=None, grade=None, bootstrap=0))
    truth, predicted = (codes.astype(np.int32) for codes in np.nonzero(table))
    labelled = Model(name=model, predicted=predicted, pred_column=model)
    target = replace(sample.target, truth=truth, models=(labelled,))
    weights = None if sample.weights is None else table[truth, predicted]
    if weights is None:
        counts, bare = table.astype(np.int64), (Model(name=model),)
        target = Target(outcome=target.outcome, truth=truth[:0], models=bare, counts=counts)
    same = {name: getattr(sample, name) for name in ("source", "prevalence", "design")}
    return Sample(targets=(target,), weights=weights, **same), settings
