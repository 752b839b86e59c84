"""Counts and sums that R takes from the original file, and Python from the rows that it loaded.

Every other check gives both sides the same rows, so only these can show that the file was misread.
"""

from collections.abc import Iterator

from parity.catalogue.row import ANY, Family, Kind, Statistic, Valid
from parity.model.place import Key
from parity.model.sample import Sample, Target
from parity.model.task import Task, Work

FAMILY = "original"


def _row(id: str, label: str, definition: str, kind: Kind = "exact") -> Statistic:
    """The plan places none of them: they exist only once R has read the file."""
    reader = "data.table::fread"
    return Statistic(id, label, definition, reader, kind, valid=Valid(0), derived=True, range=ANY)


# Sums have the wider tolerance of fits, as R reads some decimals with another last bit.
ROWS = (
    _row("file_rows", "Rows in the file", "The rows that are analysed, in all and in each group."),
    _row("file_class_rows", "Rows of the class in the file", "The rows with this true class."),
    _row(
        "file_predicted_rows",
        "Predictions of the class in the file",
        "The rows whose column of predictions names this class.",
    ),
    _row(
        "file_correct_rows",
        "Right predictions in the file",
        "The rows that are of this class and are predicted as it.",
    ),
    _row("file_score_sum", "Sum of the scores in the file", "The sum of the column.", "fit"),
    _row(
        "file_class_score_sum",
        "Sum of the class's scores in the file",
        "The same over the rows of one class. It changes if scores move to other rows.",
        "fit",
    ),
    _row("file_weight_sum", "Sum of the weights in the file", "Over the rows of one class.", "fit"),
    _row("file_time_sum", "Sum of the times in the file", "Over the rows of one status.", "fit"),
)
FAMILIES = (Family(FAMILY, "The original file, as R reads it", ROWS),)


def tasks(sample: Sample) -> list[Task]:
    found, reader = [], ROWS[0].r_function
    for group in dict.fromkeys([None, *(each for by in sample.partitions for each in by.groups)]):
        key = Key("file_rows", sample.models[0].name, group=group.name if group else None)
        found.append((key, Work("file_rows", None, "value", 0, group=group)))
    for number, target in enumerate(sample.targets):
        for id, model, event in _figures(sample, target):
            class_ = target.label or (None if event is None else target.outcome.labels[event])
            key = Key(id, target.models[model].name, class_)
            found.append((key, Work(id, None, "value", model, event, target=number)))
    return [Task(key, FAMILY, work, "value", reader) for key, work in found]


def _figures(sample: Sample, target: Target) -> Iterator[tuple[str, int, int | None]]:
    classes = range(len(target.outcome.labels) if target.label is None else 1)
    by_class = {
        "file_class_rows": True,
        "file_weight_sum": sample.weights is not None,
        "file_time_sum": target.times is not None,
    }
    yield from ((id, 0, event) for id, has in by_class.items() if has for event in classes)
    for number, model in enumerate(target.models):
        ids = ["file_predicted_rows", "file_correct_rows"] if model.pred_column else []
        yield from ((id, number, event) for id in ids for event in classes)
        if len(model.score_columns) == 1:
            yield from (("file_score_sum", number, None), ("file_class_score_sum", number, 0))
        elif model.score_columns:
            ids = ["file_score_sum", "file_class_score_sum"]
            yield from ((id, number, event) for id in ids for event in classes)
