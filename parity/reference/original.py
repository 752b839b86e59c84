"""What R is told so that it can read the original file: names and settings, and no value."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.model.task import Task


def request(
    path: Path, sample: Sample, settings: Settings, missing: Sequence[str], tasks: Sequence[Task]
) -> dict[str, Any]:
    """The arguments of read_original in original.R. `missing` are the words for no value."""
    form, design, outcome = sample.source.form, sample.design, sample.target.outcome
    assert form is not None
    partitions = [by.column for by in sample.partitions]
    filled = {by.column for by in (*sample.groupings, sample.grades) if by}
    wanted: dict[str, list[str]] = {}
    for column, _, value in (each.partition("=") for each in settings.where):
        wanted.setdefault(column, []).append(value)
    return {
        "file": {
            "path": str(path),
            "format": form.format,
            "delimiter": form.delimiter,
            "encoding": form.encoding,
            "header_row": form.header_row,
            "header": settings.header,
        },
        "rules": {
            "missing": list(missing),
            "decimal": settings.decimal,
            "keep_case": settings.label_case == "keep",
            "softmax": settings.softmax,
            "equivocal": sample.equivocal,
            "where": [{"column": name, "values": values} for name, values in wanted.items()],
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
                    "if_missing": settings.missing_group if by.column in filled else None,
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
