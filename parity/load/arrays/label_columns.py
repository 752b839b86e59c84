"""Arrays where a row can have several labels: which label each column belongs to."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from parity.load.arrays.class_columns import own_names, stated_classes
from parity.load.arrays.given import Given, are_names, is_array
from parity.load.journal import listed
from parity.model.errors import InputError

OPTIONS = ("truth", "pred", "comparator", "score")


def has_several_labels(options: Mapping[str, Any]) -> bool:
    truth: Any = options.get("truth")
    if isinstance(truth, str) or options.get("separator") is not None:
        return "*" in str(truth) or options.get("separator") is not None
    if len(getattr(truth, "shape", ())) == 2:
        return _is_wide(truth)
    if not is_array(truth) or not hasattr(truth, "__len__") or isinstance(truth, Mapping):
        return False
    first = next(iter(truth), None)
    rows = truth if isinstance(first, list | tuple | set | frozenset | np.ndarray) else ()
    return any(is_array(row) and len(row) != 1 for row in rows)


def sort_out_labels(option: str, value: Any, data: Any) -> list[Given]:
    """Nothing, if `value` holds only names of columns."""
    if isinstance(value, Mapping):
        return [_given(option, str(name), each, keyed=True) for name, each in value.items()]
    if not is_array(value):
        return []
    if isinstance(value, list | tuple) and value:
        if are_names(value, data):
            return []
        if all(getattr(each, "ndim", 0) == 2 for each in value):
            if all(each.shape[1] == 2 and np.allclose(each.sum(axis=1), 1) for each in value):
                # predict_proba of scikit-learn's forests and MultiOutputClassifier
                return [_given(option, option, np.array(value)[:, :, 1].T)]
            return [_given(option, f"{option} {at}", each) for at, each in enumerate(value, 1)]
    own = getattr(value, "name", None)
    return [_given(option, own if isinstance(own, str) and own.strip() else option, value)]


def _given(option: str, name: str, values: Any, *, keyed: bool = False) -> Given:
    if hasattr(values, "toarray") or isinstance(values, np.matrix):
        values = values.toarray() if hasattr(values, "toarray") else np.asarray(values)
    if isinstance(values, list | tuple) and _are_rows_of_numbers(values, option):
        values = np.array(values, float)
    return Given(option, name, values, keyed, by_label=_is_wide(values))


def _is_wide(values: Any) -> bool:
    return len(getattr(values, "shape", ())) == 2 and values.shape[1] > 1


def _are_rows_of_numbers(rows: Sequence[Any], option: str) -> bool:
    """Other lists, such as [[0, 2], [1, 3]], name each row's labels."""
    try:
        numbers = np.array(rows)
    except ValueError:
        return False
    if numbers.ndim != 2 or numbers.dtype.kind not in "biuf":
        return False
    return option == "score" or bool((np.isin(numbers, (0, 1)) | np.isnan(numbers)).all())


def shared_labels(given: Sequence[Given], classes: Any) -> list[str]:
    """For the arrays whose columns have no names. Empty if nothing names them."""
    wide = [each for each in given if each.by_label or each.option == "proba"]
    if classes is not None and wide:
        return stated_classes(classes, wide[0], wide[0].values.shape[1])
    named = [own for each in wide if (own := own_names(each.values)[0])]
    if len({frozenset(own) for own in named}) > 1:
        return _without_affixes(named[0])
    if named or not any(each.option == "truth" for each in wide):
        return next(iter(named), [])
    return [str(at) for at in range(wide[0].values.shape[1])]


def by_label(given: Given, labels: Sequence[str]) -> dict[str, Any]:
    own, columns = own_names(given.values)
    if not own and len(columns) != len(labels):
        raise InputError(
            f"{given} has {len(columns)} columns, but the labels are {listed(labels)}. Give a "
            "column for each label."
        )
    if len(set(own)) < len(own):
        raise InputError(f"Two columns of {given} have one name. Give each a name of its own.")
    if own and set(own) != set(labels):
        own = _without_affixes(own)
    return dict(zip(own or labels, columns, strict=True))


def _without_affixes(names: Sequence[str]) -> list[str]:
    """has_a and has_b are the labels a and b, beside a frame of prob_a and prob_b."""
    words = [name.split("_") for name in names]
    start = len(os.path.commonprefix([each[:-1] for each in words]))  # noqa: RUF071
    end = len(os.path.commonprefix([each[:start:-1] for each in words]))  # noqa: RUF071
    return ["_".join(each[start : len(each) - end]) for each in words]
