"""What a column option holds: names of columns, an array, or several arrays."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from parity.load.arrays.packed import unpacked
from parity.load.to_table import frames
from parity.model.errors import InputError
from parity.model.settings import Settings


class Given(NamedTuple):
    option: str
    name: str
    values: Any
    keyed: bool = False
    """Whether the name is the key of a mapping, and so that of a model."""
    was_score: bool = False
    """Whether it came as score=, and only its several columns made it probabilities."""
    by_label: bool = False
    """Whether it has a column for each of several labels."""

    def __str__(self) -> str:
        return f"{self.option}[{self.name!r}]" if self.keyed else self.option


def takes_many(option: str) -> bool:
    return isinstance(getattr(Settings, option), tuple)


def is_array(value: Any) -> bool:
    if isinstance(value, str | bytes | os.PathLike) or getattr(value, "ndim", 1) == 0:
        return False
    return isinstance(value, Iterable) or hasattr(value, "__array__")


def own_columns(frame: Any) -> list[tuple[str, Any]]:
    """Without the levels of a pandas index."""
    return frames.columns_of(frame)[: len(frame.columns)]


def sort_out(option: str, value: Any, data: Any) -> tuple[Any, list[Given]]:
    """The names of columns, and the arrays."""
    if not is_array(value):
        if data is None and isinstance(value, str):
            raise InputError(
                f"{option}={value!r} names a column, but there are no data. Give the data as the "
                f"first argument, or give {option}= the values themselves."
            )
        return value, []
    if isinstance(value, Mapping):
        pairs = [(str(name), values) for name, values in value.items()]
        return _names_and_arrays(option, [Given(option, *pair, keyed=True) for pair in pairs])
    if not hasattr(value, "__len__"):
        value = np.asarray(value) if hasattr(value, "__array__") else list(value)
    if frames.is_frame(value):
        return _names_and_arrays(option, _of_frame(option, value))
    if takes_many(option) and are_names(value, data):
        return list(value), []
    if takes_many(option) and _are_several(option, value):
        return [item for item in value if not is_array(item)], [
            _plain(option, item, f"{option} {number}")
            for number, item in enumerate(value, 1)
            if is_array(item)
        ]
    return None, [_plain(option, value, option)]


def _names_and_arrays(option: str, found: list[Given]) -> tuple[None, list[Given]]:
    if len(found) != 1 and not takes_many(option):
        raise InputError(
            f"{option}= takes one column, with a value for each row; got {len(found)}."
        )
    return None, [_shaped(each) for each in found]


def are_names(items: Any, data: Any) -> bool:
    """A list of labels repeats itself, and a list of columns does not."""
    if not len(items) or data is None or getattr(items, "ndim", 1) != 1:
        return not len(items) and isinstance(items, list | tuple)
    columns = data if isinstance(data, Mapping) else getattr(data, "columns", ())
    if not all(isinstance(item, str | int | np.integer) for item in items):
        return False
    distinct = len(set(items)) == len(items)
    if distinct and all(item in columns for item in items):
        return True
    one_a_row = frames.is_frame(data) and (len(items),) == getattr(data, "shape", ())[:1]
    texts = all(isinstance(item, str) for item in items)
    return texts and not one_a_row and (distinct or len(items) == 2)


def _are_several(option: str, items: Any) -> bool:
    """[p, q] is two models. A list of rows, such as predict_proba(X).tolist(), is one."""
    if not isinstance(items, list | tuple):
        return False
    first = next((item for item in items[:100] if is_array(item)), None)
    if isinstance(first, Mapping):
        return False
    if option == "proba":
        return first is not None and np.ndim(first) == 2
    return first is not None and np.shape(first)[0] > len(items)


def _of_frame(option: str, frame: Any) -> list[Given]:
    """A column for each class if they are probabilities, else one for each model."""
    columns = own_columns(frame)
    if option == "score" and len(columns) > 1:
        try:
            total = np.asarray(frame, float).sum(axis=1)
            option = "proba" if np.allclose(total[np.isfinite(total)], 1, atol=1e-3) else option
        except (TypeError, ValueError):
            pass  # the loader names the cell that is no number
    if option == "proba":
        return [Given(option, option, frame)]
    return [Given(option, name, values) for name, values in columns]


def _plain(option: str, values: Any, otherwise: str) -> Given:
    own = getattr(values, "name", None)
    return _shaped(
        Given(option, own if isinstance(own, str) and own.strip() else otherwise, values)
    )


def _shaped(given: Given) -> Given:
    """Its shape says whether it is a score or a probability for each class."""
    values = given.values
    if isinstance(values, str):
        return given
    if isinstance(values, set | frozenset | Mapping) or not is_array(values):
        raise InputError(
            f"{given} is a {type(values).__name__}. Give a list or an array with one value for "
            "each row."
        )
    if hasattr(values, "toarray"):
        raise InputError(f"{given} is a sparse matrix. Give its .toarray().")
    if isinstance(values, np.matrix) or not hasattr(values, "__len__"):
        values = np.asarray(values) if hasattr(values, "__array__") else list(values)
    if given.option in ("score", "proba") and not frames.is_frame(values):
        values = unpacked(values, str(given))
    if isinstance(values, list | tuple) and len(values) and is_array(values[0]):
        if len({len(row) if is_array(row) else 0 for row in values}) > 1:
            raise InputError(
                f"The rows of {given} differ in length. Give one value for each class."
            )
        values = np.asarray(values)
    shape = tuple(getattr(values, "shape", None) or (len(values),))
    wide = len(shape) == 2 and shape[1] > 1
    if given.option in ("score", "proba") and len(shape) <= 2:
        if not wide and frames.is_frame(values):
            values = own_columns(values)[0][1]
        was_score = wide and given.option == "score"
        return given._replace(
            option="proba" if wide else "score", values=values, was_score=was_score
        )
    if wide or len(shape) > 2:
        mend = "For one-hot rows or probabilities, give .argmax(axis=1), or use proba=."
        raise InputError(f"{given} has the shape {shape}. Give one value for each row. {mend}")
    return given._replace(values=values)
