"""Which class each column of an array of probabilities belongs to."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from parity.load.arrays.given import Given, is_array, own_columns
from parity.load.column import cell_text
from parity.load.journal import listed, quoted
from parity.load.spelling import plain_spelling
from parity.load.to_table import frames
from parity.model.errors import InputError
from parity.model.message import Message, message

SEVERAL_MODELS = "score={'a': scores[:, 0], 'b': scores[:, 1]}"
MOST_ROUNDING = 0.05


def own_names(values: Any) -> tuple[list[str], list[Any]]:
    """The names of its columns, unless they are only numbered, and the columns."""
    if frames.is_frame(values):
        own, columns = map(list, zip(*own_columns(values), strict=True))
    else:
        own, columns = frames.named_axis(values), list(np.asanyarray(values).T)
    numbered = [str(at) for at in range(len(columns))]
    return [] if own in (numbered, [f"column_{at}" for at in numbered]) else own, columns


def by_class(given: Given, classes: Any, truth: Any, steps: list[Message]) -> dict[str, Any]:
    if given.was_score and classes is None:
        _refuse_models_as_classes(given)
    own, columns = own_names(given.values)
    if classes is not None:
        labels = stated_classes(classes, given, len(columns))
        if _spellings(own) == _spellings(labels):
            labels = own
    elif own:
        labels = own
    else:
        labels = _sorted_classes(truth, given, len(columns))
        steps.append(
            message(
                "The columns of {model} were taken as the classes {classes}, sorted as "
                "scikit-learn sorts them.",
                model=quoted(given.name),
                classes=listed(labels, 20),
            )
        )
    return dict(zip(labels, columns, strict=True))


def _refuse_models_as_classes(given: Given) -> None:
    """Columns given as score= that are no probabilities may be models and not classes."""
    with suppress(TypeError, ValueError):  # the loader names the cell that is no number
        if not (np.abs(np.asarray(given.values, float).sum(axis=1) - 1) > MOST_ROUNDING).any():
            return
    raise InputError(
        f"The rows of the array {quoted(given.name)} do not sum to 1, so its columns may be "
        "classes or models. For one model's classes, give it as proba=. For several models, give "
        f"{SEVERAL_MODELS}."
    )


def _spellings(labels: list[str]) -> list[str]:
    return sorted(plain_spelling(label).casefold() for label in labels)


def stated_classes(classes: Any, given: Given, width: int) -> list[str]:
    if not is_array(classes) or isinstance(classes, set | frozenset | Mapping):
        raise InputError(
            f"classes= takes the labels in the order of the columns, such as model.classes_; got "
            f"{classes!r}."
        )
    labels = [cell_text(label) for label in np.asarray(classes, object).ravel()]
    if len(set(labels)) != width or len(labels) != width:
        raise InputError(
            f"{given} has {width} columns, but classes= is {listed(labels)}. Name each column's "
            "class once, as model.classes_ does."
        )
    return labels


def _sorted_classes(truth: Any, given: Given, width: int) -> list[str]:
    found = set(np.asarray([] if truth is None else truth, object).ravel())
    try:
        labels = [cell_text(label) for label in sorted(each for each in found if cell_text(each))]
    except TypeError:
        labels = []
    if len(labels) != width:
        raise InputError(
            f"{given} has {width} columns, and the true labels do not say which class each is "
            f"({listed(labels) or 'they have no order'}). Add classes=model.classes_."
            + (f" For several models, give {SEVERAL_MODELS}." if given.was_score else "")
        )
    return labels
