"""Columns become models: their pairing, names, thresholds and reading as probabilities."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from parity.load.journal import Journal, listed, quoted
from parity.load.options import are_paired
from parity.load.to_sample import suspect_scores
from parity.load.to_sample.numbers import Numbers
from parity.load.to_sample.proba import rows_not_summing_to_one
from parity.model.errors import InputError, suggestion
from parity.model.message import message
from parity.model.sample import EQUIVOCAL, Codes, Integers, Model
from parity.model.settings import Settings
from parity.model.values import by_model


def build_models(
    predictions: Sequence[tuple[str, Codes]],
    scores: Sequence[Numbers],
    probas: Sequence[tuple[str, Sequence[Numbers]]],
    row_numbers: Integers,
    settings: Settings,
    journal: Journal,
) -> tuple[Model, ...]:
    """The last of `predictions` are those of --comparator."""
    labelled = [Model(name=name, predicted=codes, pred_column=name) for name, codes in predictions]
    labelled, comparators = labelled[: len(settings.pred)], labelled[len(settings.pred) :]
    scored = [_score_model(score, row_numbers, settings, journal) for score in scores] + [
        _proba_model(prefix, columns, row_numbers, settings, journal) for prefix, columns in probas
    ]
    if are_paired(settings):
        models = [_pair(*pair, journal) for pair in zip(labelled, scored, strict=True)]
    else:
        models = labelled + scored
    models = _named_uniquely(models + comparators)
    _check_own_decisions(models, settings, journal)
    models = [_with_threshold(model, settings, journal) for model in models]
    if labelled and scored and not are_paired(settings):
        journal.step(
            message(
                "The columns of labels and of scores differ in number, "
                "so each is a model of its own."
            )
        )
    columns = {c.column: c for c in (*scores, *(c for _, cs in probas for c in cs))}
    for column in columns.values():
        suspect_scores.warn_of_codes(column, journal)
    for model in models:
        suspect_scores.warn_of_thresholds(model, settings, journal)
        suspect_scores.warn_of_unrelated_labels(model, settings, journal)
        if model.score is not None and columns[model.score_columns[0]].stored_as:
            _warn_of_widening(columns[model.score_columns[0]], model, settings, journal)
    return tuple(_marked_equivocal(models) if settings.equivocal else models)


def _check_own_decisions(models: Sequence[Model], settings: Settings, journal: Journal) -> None:
    """What --threshold and --direction say of single models."""
    scored = [model.name for model in models if model.has_scores]
    for option in ("threshold", "direction"):
        stated = by_model(getattr(settings, option))
        for name in dict.fromkeys(name for name, _ in stated):
            if name is not None and name not in scored:
                raise InputError(
                    f"--{option}: no model with scores is called {quoted(name)}."
                    f"{suggestion(name, scored)} Those with scores are {listed(scored)}."
                )
            values = [value for other, value in stated if other == name]
            if len(set(values)) > 1 and name is not None:
                raise InputError(f"--{option} is given twice for {quoted(name)}. Give it once.")
            if len(set(values)) > 1:
                journal.warn(
                    message(
                        "{flag} was given more than once ({values}), and the last holds for every "
                        "model that has none of its own. For one model, give {flag} {example}.",
                        flag=f"--{option}",
                        values=", ".join(values),
                        example=f"{scored[0]}={values[0]}",
                    )
                )
    for model in models:
        if model.proba is not None and settings.direction_of(model.name) == "lower":
            raise InputError(
                "--direction lower does not fit --proba, where a higher value means that class. "
                "Give the column with --score, or name each model: --direction MODEL=lower."
            )


def _marked_equivocal(models: Sequence[Model]) -> list[Model]:
    """Those that have an equivocal prediction or, if none has, all that could: a rate of 0."""
    could = [model for model in models if model.predicted is not None]
    have = [model for model in could if np.any(model.predicted == EQUIVOCAL)] or could
    return [replace(model, equivocal=model in have) for model in models]


def _score_model(
    score: Numbers, row_numbers: Integers, settings: Settings, journal: Journal
) -> Model:
    values = score.values
    probabilities = settings.probabilities == "yes"
    if probabilities:
        _refuse_outside_unit_range(score, row_numbers)
    elif settings.probabilities == "auto" and settings.direction_of(score.column) == "higher":
        probabilities = _within_unit_range(score) and bool(((values > 0) & (values < 1)).any())
        if probabilities:
            journal.step(
                message(
                    "The scores in column {column} lie within 0 to 1 "
                    "and were taken to be probabilities.",
                    column=quoted(score.column),
                )
            )
    return Model(
        name=score.column, score=values, probabilities=probabilities, score_columns=(score.column,)
    )


def _proba_model(
    prefix: str,
    columns: Sequence[Numbers],
    row_numbers: Integers,
    settings: Settings,
    journal: Journal,
) -> Model:
    proba = np.column_stack([column.values for column in columns])
    probabilities = settings.probabilities != "no" and _are_probabilities(
        prefix, columns, row_numbers, settings, journal
    )
    if probabilities and settings.probabilities == "auto":
        probabilities = bool(((proba > 0) & (proba < 1)).any())
    return Model(
        name=prefix.rstrip("_-. ") or "proba",
        score=columns[0].values if len(columns) == 2 else None,
        proba=proba,
        file_order=tuple(np.argsort([column.position for column in columns]).tolist()),
        probabilities=probabilities,
        score_columns=tuple(column.column for column in columns),
    )


def _are_probabilities(
    prefix: str,
    columns: Sequence[Numbers],
    row_numbers: Integers,
    settings: Settings,
    journal: Journal,
) -> bool:
    if outside := [column for column in columns if not _within_unit_range(column)]:
        if settings.probabilities == "yes":
            _refuse_outside_unit_range(outside[0], row_numbers)
        journal.warn(
            message(
                "Values in {columns} lie outside 0 to 1, so they are not read as probabilities, "
                "and each class's column is ranked alone. If they are logits, apply softmax to "
                "each row first: that can change the ranking, and so the AUC.",
                columns=listed(column.column for column in outside),
            )
        )
        return False
    rows = row_numbers[rows_not_summing_to_one([column.values for column in columns])]
    if not len(rows):
        return True
    if settings.probabilities == "yes":
        raise InputError(
            f"--probabilities yes, but in row {rows[0]} the columns of --proba {quoted(prefix)} "
            "do not sum to 1. Divide each row by its sum, or remove --probabilities."
        )
    journal.warn(
        message(
            "The columns that start with {prefix} do not sum to 1 (rows {rows}). "
            "They rank the cases, but are not read as probabilities.",
            prefix=quoted(prefix),
            rows=listed(rows, 5),
        )
    )
    return False


def _within_unit_range(score: Numbers) -> bool:
    return bool(score.values.min() >= 0 and score.values.max() <= 1)


def _refuse_outside_unit_range(score: Numbers, row_numbers: Integers) -> None:
    if not _within_unit_range(score):
        at = ((score.values < 0) | (score.values > 1)).argmax()
        raise InputError(
            f"--probabilities yes, but column {score.column!r}, row {row_numbers[at]} holds "
            f"{score.values[at]}, outside 0 to 1. Rescale the scores, or remove --probabilities."
        )


def _pair(labelled: Model, scored: Model, journal: Journal) -> Model:
    journal.step(
        message(
            "The labels in {pred} and the scores in {scores} were paired as one model.",
            pred=quoted(labelled.name),
            scores=listed(scored.score_columns),
        )
    )
    name = scored.name if scored.proba is None else labelled.name
    return replace(scored, name=name, predicted=labelled.predicted, pred_column=labelled.name)


def _with_threshold(model: Model, settings: Settings, journal: Journal) -> Model:
    if model.score is None or model.predicted is not None:
        return model
    if (stated := settings.threshold_of(model.name)) is not None or model.proba is not None:
        return replace(model, threshold=stated)
    column = quoted(model.name)
    if model.probabilities or (model.score.min() >= 0 and model.score.max() <= 1):
        journal.step(
            message("No threshold was given, so column {column} is cut at 0.5.", column=column)
        )
        return replace(model, threshold=0.5)
    journal.step(
        message(
            "No threshold was given and column {column} goes outside 0 to 1, "
            "so it is cut where Youden's index is largest.",
            column=column,
        )
    )
    return replace(model, threshold="youden")


def _named_uniquely(models: Sequence[Model]) -> list[Model]:
    """Columns have names of their own, but a stripped prefix can be the name of another model."""
    named: dict[str, Model] = {}
    for model in models:
        name, number = model.name, 1
        while name in named:
            number += 1
            name = f"{model.name} ({number})"
        named[name] = replace(model, name=name)
    return list(named.values())


def _warn_of_widening(score: Numbers, model: Model, settings: Settings, journal: Journal) -> None:
    """NumPy says that float32 0.7 >= 0.7. As doubles, it is just below."""
    stated = [point.value for point in settings.points_of(model.name) if point.kind == "threshold"]
    for cut in (model.threshold, *stated):
        if not isinstance(cut, float):
            continue
        with np.errstate(over="ignore"):
            narrowed = float(np.array(cut, score.stored_as))
        higher = settings.direction_of(model.name) == "higher"
        crossed = narrowed < cut if higher else narrowed > cut
        if crossed and (count := int((score.values == narrowed).sum())):
            journal.warn(
                message(
                    "Column {column} has scores that equal the threshold {threshold} as {kind} but "
                    "are exactly {exact}, so they count as negative. Rows affected: {count}.",
                    column=quoted(score.column),
                    threshold=repr(cut),
                    kind=str(score.stored_as),
                    exact=repr(narrowed),
                    count=f"{count:,}",
                )
            )
