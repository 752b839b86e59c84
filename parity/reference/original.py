"""What R is told so that it can read the original file: names and settings, and no value."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.model.task import Task


class Blanks(NamedTuple):
    """The documented words for a cell without a value, and what becomes of its row."""

    missing: Sequence[str]
    no_id: Sequence[str]
    """Further words that mean so in the column of clusters."""
    group: str
    """The subgroup or grade that such a row joins."""


def request(
    path: Path, sample: Sample, settings: Settings, blanks: Blanks, tasks: Sequence[Task]
) -> dict[str, Any]:
    """The arguments of read_original in original.R."""
    form, design, outcome = sample.source.form, sample.design, sample.target.outcome
    assert form is not None
    partitions = [by.column for by in sample.partitions]
    filled = {by.column for by in (*sample.groupings, sample.grades) if by}
    conditions = (each.partition("=") for each in settings.where)
    return {
        "file": {
            "path": str(path),
            "format": form.format,
            "delimiter": form.delimiter,
            "encoding": form.encoding,
            "header_row": form.header_row,
            "header": settings.header,
            "unnamed_last": "unnamed-last" in settings.assume,
        },
        "rules": {
            **blanks._asdict(),
            "decimal": settings.decimal,
            "keep_case": settings.label_case == "keep",
            "softmax": settings.softmax,
            "equivocal": sample.equivocal,
            "where": [
                {"column": name.removesuffix("!"), "value": value, "negated": name.endswith("!")}
                for name, _, value in conditions
            ],
        },
        "columns": {
            "cluster": design.cluster_column,
            "weight": design.weight_column,
            "weights_are_counts": design.weight_type == "frequency",
            "time": getattr(outcome, "time_column", None),
            "partitions": [
                {
                    "column": by.column,
                    "labels": by.labels,
                    "if_missing": blanks.group if by.column in filled else None,
                }
                for by in sample.partitions
            ],
            "targets": [
                {
                    "truth": target.truth_column,
                    "classes": target.outcome.labels,
                    "models": [
                        {"predicted": model.pred_column, "scores": model.score_columns}
                        for model in target.models
                    ],
                }
                for target in sample.targets
            ],
        },
        "tasks": [
            {
                "figure": work.measure,
                "target": (work.target or 0) + 1,
                "model": work.model + 1,
                "event": (work.event or 0) + 1,
                "partition": work.group and partitions.index(work.group.column) + 1,
                "label": work.group and work.group.label,
            }
            for work in (task.work for task in tasks)
        ],
    }
