"""Columns become a model: its threshold, and its reading as probabilities."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from parity.load.column import Mask
from parity.load.journal import Journal, listed, quoted
from parity.load.to_sample import proba
from parity.load.to_sample.numbers import Numbers
from parity.load.to_sample.selection import ModelColumns, TargetValues
from parity.model.errors import InputError, suggestion
from parity.model.message import message
from parity.model.sample import EQUIVOCAL, Floats, Integers, Model
from parity.model.settings import Settings
from parity.model.values import NO_THRESHOLD, by_model

FEWEST_OF_A_LABEL = 3
ROUNDING = 1e-4
"""How far rounding may leave a probability outside 0 to 1."""


def build_models(
    target: TargetValues,
    label_of: Mapping[str, str],
    classes: Sequence[str],
    row_numbers: Integers,
    journal: Journal,
) -> tuple[Model, ...]:
    """Each from the rows that it has, so that no model depends on another's gaps."""
    settings, models = target.settings, []
    _check_named_models(target.models, settings)
    for columns in target.models:
        present, rows = ~target.lacking(columns), row_numbers
        if not present.all():
            columns, rows = columns.keep(present), row_numbers[present]
        if columns.labels and columns.score and "positive-scores" not in settings.assume:
            positive = columns.labels.encode(label_of, classes) == 0
            columns = replace(columns, score=_of_positive(columns.score, positive, journal))
        model = _scored(columns, classes, rows, settings, journal)
        if labels := columns.labels:
            predicted = labels.encode(label_of, classes, EQUIVOCAL)
            model = replace(model, predicted=predicted, pred_column=labels.column)
        model = _with_threshold(model, settings, journal)
        if columns.score:
            model = _as_stored(model, columns.score, settings, journal)
        if target.label is None:
            _note_one_sided(model, journal)
        models.append(model if present.all() else _on_all_rows(model, present))
    return tuple(_marked_equivocal(models) if settings.equivocal else models)


def _check_named_models(models: Sequence[ModelColumns], settings: Settings) -> None:
    """What --threshold, --direction and --horizon say of single models."""
    scored = [model.name for model in models if model.score or model.proba]
    for option in ("threshold", "direction", "horizon"):
        stated = by_model(getattr(settings, option))
        for name in dict.fromkeys(name for name, _ in stated if name is not None):
            if name not in scored:
                raise InputError(
                    f"--{option}: no model with scores is called {quoted(name)}."
                    f"{suggestion(name, scored)} Those with scores are {listed(scored)}."
                )
            if len({value for other, value in stated if other == name}) > 1:
                raise InputError(f"--{option} is given twice for {quoted(name)}. Give it once.")
    if any(model.proba and settings.direction_of(model.name) == "lower" for model in models):
        raise InputError(
            "--direction lower does not fit --proba, where a higher value means that class. "
            "Give the column with --score, or name each model: --direction MODEL=lower."
        )


def _of_positive(score: Numbers, positive: Mask, journal: Journal) -> Numbers:
    """Beside its labels, the confidence in the predicted class gives the positive class's score.

    It is never below a half, and is both low and high under either label.
    """
    values = score.values
    whole = 100 if values.max() > 1 else 1
    sides = values[positive], values[~positive]
    if (
        min(map(len, sides)) < FEWEST_OF_A_LABEL
        or not whole / 2 <= values.min() <= values.max() <= whole
    ):
        return score
    if sides[1].max() <= np.median(sides[0]) or sides[0].max() <= np.median(sides[1]):
        return score
    if whole == 100 and "conf" not in score.column.lower():  # It may be a pulse or an age.
        return score
    note = message(
        "Column {column} was read as the confidence in the predicted class, and turned into the "
        "score of the positive class.",
        column=quoted(score.column),
    )
    journal.repair(note)
    journal.warn(note)
    return replace(score, values=np.where(positive, values, (whole - values).round(12)))


def _scored(
    model: ModelColumns,
    classes: Sequence[str],
    row_numbers: Integers,
    settings: Settings,
    journal: Journal,
) -> Model:
    name = model.name
    if model.proba:
        columns = proba.class_columns(model.proba, classes, row_numbers, settings, journal)
    elif model.score:
        columns = [model.score]
    else:
        return Model(name=name)
    values = np.column_stack([c.values for c in columns]) if model.proba else columns[0].values
    if model.proba and settings.softmax:
        values = proba.softmax(values, model.proba.prefix, journal)
    low, high = values.min(), values.max()
    like_probabilities = -ROUNDING <= low < 0.99 and 0.01 < high <= 1 + ROUNDING
    if (low < 0 or high > 1) and like_probabilities and settings.probabilities != "no":
        values = values.clip(0, 1)
        journal.repair(
            message(
                "Scores of {model} that lie outside 0 to 1 by a rounding error were set to 0 or 1.",
                model=quoted(name),
            )
        )
    probabilities = _are_probabilities(name, values, columns, row_numbers, settings, journal)
    names = tuple(column.column for column in columns)
    scored = Model(name=name, probabilities=probabilities, score_columns=names)
    if not model.proba:
        return replace(scored, score=values, horizon=settings.horizon_of(name))
    order = tuple(np.argsort([column.position for column in columns]).tolist())
    score = values[:, 0].copy() if len(columns) == 2 else None
    return replace(scored, proba=values, score=score, file_order=order)


def _are_probabilities(
    name: str,
    values: Floats,
    columns: Sequence[Numbers],
    row_numbers: Integers,
    settings: Settings,
    journal: Journal,
) -> bool:
    stated, by_class = settings.probabilities, values.reshape(len(values), -1)
    if stated == "no" or settings.direction_of(name) == "lower":
        return False
    if values.min() < 0 or values.max() > 1:
        row, column = np.argwhere((by_class < 0) | (by_class > 1))[0]
        if stated == "yes":
            raise InputError(
                f"--probabilities yes, but column {columns[column].column!r}, row "
                f"{row_numbers[row]} holds {by_class[row, column]}, outside 0 to 1. "
                "Rescale the scores, or remove --probabilities."
            )
        return False
    if values.ndim == 2 and len(rows := row_numbers[proba.rows_not_summing_to_one([*values.T])]):
        if stated == "yes":
            raise InputError(
                f"--probabilities yes, but in row {rows[0]} the columns of {quoted(name)} "
                "do not sum to 1. Divide each row by its sum, or remove --probabilities."
            )
        journal.warn(
            message(
                "The columns that start with {prefix} do not sum to 1 (rows {rows}). "
                "They rank the cases, but are not read as probabilities.",
                prefix=quoted(name),
                rows=listed(rows, 5),
            )
        )
        return False
    inferred = stated == "auto" and bool(((values > 0) & (values < 1)).any())
    if inferred and values.ndim == 1:
        journal.step(
            message(
                "The scores in column {column} lie within 0 to 1 "
                "and were taken to be probabilities.",
                column=quoted(columns[0].column),
            )
        )
    return inferred or stated == "yes"


def _with_threshold(model: Model, settings: Settings, journal: Journal) -> Model:
    stated = settings.threshold_of(model.name)
    if model.predicted is not None:
        return model
    if stated == NO_THRESHOLD:
        return replace(model, decides=False)
    if model.score is None or stated is not None or model.proba is not None:
        return replace(model, threshold=stated)
    column = quoted(model.name)
    if model.score.min() >= 0 and model.score.max() <= 1:
        journal.step(
            message("No threshold was given, so column {column} is cut at 0.5.", column=column)
        )
        return replace(model, threshold=0.5)
    if settings.time:  # Youden's rule needs every row's class.
        return replace(model, decides=False)
    journal.step(
        message(
            "No threshold was given and column {column} goes outside 0 to 1, "
            "so it is cut where Youden's index is largest.",
            column=column,
        )
    )
    return replace(model, threshold="youden")


def _as_stored(model: Model, column: Numbers, settings: Settings, journal: Journal) -> Model:
    """A 0.7 in single precision is 0.69999999 as a double, yet it meets a threshold of 0.7.

    No other score lies between the two, so moving it keeps the ranking.
    """
    assert model.score is not None
    score, kind = model.score, np.dtype(column.stored_as or np.float32).type
    stated = [point.value for point in settings.points_of(model.name) if point.kind == "threshold"]
    for cut in (each for each in (model.threshold, *stated) if isinstance(each, float)):
        with np.errstate(over="ignore"):
            stored = float(kind(cut))
            crossed = (
                stored < cut if settings.direction_of(model.name) == "higher" else stored > cut
            )
            if not crossed or float(str(kind(cut))) != cut or not (equal := score == stored).any():
                continue
            if (column.values != column.values.astype(kind)).any():
                continue
        score = np.where(equal, cut, score)
        journal.repair(
            message(
                "In column {column}, {count} scores are {threshold} as {kind}, and were read as "
                "exactly that.",
                column=quoted(column.column),
                count=f"{equal.sum():,}",
                threshold=repr(cut),
                kind=kind.__name__,
            )
        )
    return replace(model, score=score)


def _note_one_sided(model: Model, journal: Journal) -> None:
    if model.score is None or not isinstance(cut := model.threshold, float):
        return
    low, high = model.score.min(), model.score.max()
    if not low <= cut <= high:
        journal.warn(
            message(
                "The threshold {threshold} lies outside the scores of {model}, which run from "
                "{low} to {high}, so every row gets one class.",
                threshold=f"{cut:.6g}",
                model=quoted(model.score_columns[0]),
                low=f"{low:.6g}",
                high=f"{high:.6g}",
            )
        )


def _on_all_rows(model: Model, present: Mask) -> Model:
    padded = {}
    for field in ("predicted", "score", "proba"):
        if (values := getattr(model, field)) is not None:
            padded[field] = np.zeros((len(present), *values.shape[1:]), values.dtype)
            padded[field][present] = values
    return replace(model, present=present, **padded)  # type: ignore[arg-type]


def _marked_equivocal(models: Sequence[Model]) -> list[Model]:
    """Those that have an equivocal prediction or, if none has, all that could: a rate of 0."""
    could = [model for model in models if model.predicted is not None]
    have = [model for model in could if np.any(model.predicted == EQUIVOCAL)] or could
    return [replace(model, equivocal=model in have) for model in models]
