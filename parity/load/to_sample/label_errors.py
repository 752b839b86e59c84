"""Columns that cannot be labels: ids, scores, or rows with a second header."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow.compute as pc

from parity.load.column import Column, is_text, text_array, to_mask
from parity.load.journal import Journal, as_argument, listed, quoted
from parity.load.limits import MOST_CLASSES, MOST_SUBGROUPS
from parity.load.spelling import as_number, natural_order
from parity.load.table import encoding_hint, folded
from parity.load.to_sample.classes import plain_positive
from parity.load.to_sample.labels import Labels
from parity.load.to_sample.selection import TargetValues
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.sample import Integers
from parity.model.settings import Settings

FEWEST_IDS = 20
GROUPS = {"--by": "subgroups", **{f"--{n}": f"{n}s" for n in ("fold", "grade", "site", "reader")}}


def too_many_labels(flag: str, column: str, examples: Sequence[str]) -> InputError:
    limit = f"{MOST_SUBGROUPS} {GROUPS[flag]}" if flag in GROUPS else f"{MOST_CLASSES:,} classes"
    mend = {
        "--truth": "Name the column of true labels.",
        "--pred": f"If they are scores, give --score {as_argument(column)}.",
        "--comparator": f"If they are scores, give --score {as_argument(column)}.",
        "--by": "Name a column of categories, or group the values into bands.",
        "--grade": "Name a column of grades, or group the values into bands.",
        "--fold": "Of such small folds only the pooled values mean anything: remove --fold.",
    }
    return InputError(
        f"{flag} {column!r} has more different values ({listed(examples, 4)}) than the limit of "
        f"{limit}: it looks like an id or a measurement. {mend.get(flag, mend['--by'])}"
    )


def refuse_second_header(
    columns: Sequence[Labels], scores: Mapping[str, Column], row_numbers: Integers
) -> None:
    """One column that holds its own name proves nothing: `cancer` may hold 'cancer'."""
    own = [[text for text in c.texts if text.casefold() == c.column.casefold()] for c in columns]
    if not all(own) or as_number(columns[0].column) is not None:
        return
    rows, *others = map(Labels.rows_of, columns, own)
    for name, score in scores.items():
        if is_text(score):
            others.append(to_mask(pc.is_in(pc.utf8_trim_whitespace(score), text_array([name]))))
    if others and all((rows == other).all() for other in others):
        raise InputError(
            f"Row {row_numbers[rows.argmax()]} repeats the header, as when files are joined. "
            "Remove the repeated header rows."
        )


def where_strays_stand(target: TargetValues, row_numbers: Integers) -> str:
    """For an error that finds more than two classes: the rarest true label, and how to drop it."""
    truth = target.truth
    if len(truth.texts) < 3:
        return ""
    rarest = truth.texts[np.bincount(truth.codes + 1)[1:].argmin()]
    return (
        f" The true label {quoted(rarest)} stands in row "
        f"{listed(row_numbers[truth.rows_of([rarest])], 3)}. If that is a summary, or the truth is "
        f"not known, give --where {as_argument(f'{truth.column}!={rarest}')}."
    )


def check_classes(
    target: TargetValues, true: set[str], label_of: Mapping[str, str], journal: Journal
) -> None:
    truth, predictions, settings = target.truth, target.predictions, target.settings
    if len(true) > MOST_CLASSES:
        raise too_many_labels("--truth", truth.column, truth.texts)
    # A test set may hold each class once, but then the predictions are about as varied.
    varied = settings.proba or any(2 * len(pred.texts) > len(true) for pred in predictions)
    if len(true) >= FEWEST_IDS and len(true) > 0.9 * len(truth.codes) and not varied:
        raise _id_column("--truth", truth, len(true), "Name the column of true labels.")
    for at, pred in enumerate(predictions):
        predicted = {label_of[text] for text in pred.texts if text in label_of}
        flag = "--pred" if at < len(settings.pred) else "--comparator"
        _check_predictions(flag, pred.column, predicted, truth.column, true, settings)
        if foreign := natural_order(predicted - true):
            journal.warn(
                message(
                    "Column {column} predicts {labels}, which the truth never holds. "
                    "Each counts as a class, with no true cases.",
                    column=quoted(pred.column),
                    labels=listed(foreign),
                )
            )


def check_groups(flag: str, labels: Labels, groups: int) -> None:
    rows = len(labels.codes)
    if groups > MOST_SUBGROUPS:
        raise too_many_labels(flag, labels.column, labels.texts)
    if groups == rows > 3 or (groups >= FEWEST_IDS and groups > 0.9 * rows):
        mend = "Remove --fold." if flag == "--fold" else "Name a column of categories."
        raise _id_column(flag, labels, groups, mend)


def _id_column(flag: str, labels: Labels, distinct: int, mend: str) -> InputError:
    return InputError(
        f"{flag} {labels.column!r} has {distinct:,} different values in {len(labels.codes):,} "
        f"rows ({listed(labels.texts, 4)}): it looks like an id or a measurement. {mend}"
    )


def _check_predictions(
    flag: str,
    column: str,
    predicted: set[str],
    truth_column: str,
    true: set[str],
    settings: Settings,
) -> None:
    foreign = natural_order(predicted - true)
    fractions = [label for label in foreign if _is_fraction(label)]
    if fractions and (len(fractions) > len(true) or not any(map(_is_fraction, true))):
        raise InputError(
            f"{flag} {column!r} holds numbers such as {listed(fractions, 3)}, which look like "
            f"scores, not labels. Give --score {as_argument(column)}."
        )
    if len(predicted | true) > MOST_CLASSES:
        raise too_many_labels(flag, column, foreign)
    if predicted & true or not predicted:
        return
    both = [*true, *predicted]
    if len(both) == 2 and (settings.positive is not None or plain_positive(both, settings)):
        return  # One true class, and every prediction wrong.
    same_but_for_case = set(map(folded, predicted)) & set(map(folded, true))
    raise InputError(
        f"{flag} {column!r} shares no label with --truth {truth_column!r}: it has "
        f"{listed(foreign)}, and the truth has {listed(natural_order(true))}. "
        + (
            "Give --label-case fold, or write both in the same way."
            if same_but_for_case and settings.label_case == "keep"
            else "Write both with the same labels, or give scores as --score."
        )
        + encoding_hint(*both)
    )


def _is_fraction(label: str) -> bool:
    number = as_number(label.removesuffix("%").strip(), "comma")
    return number is not None and (label.endswith("%") or number != number.to_integral_value())
