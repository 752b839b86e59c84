"""Arrays given in place of column names become columns, and the options then name them."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np

from parity.load.arrays import label_columns
from parity.load.arrays.class_columns import by_class
from parity.load.arrays.given import Given, is_array, sort_out, takes_many
from parity.load.journal import Journal, listed, quoted
from parity.load.table import find_column, folded
from parity.load.to_table import frames, series_indexes
from parity.model.errors import InputError
from parity.model.message import Message
from parity.model.settings import Settings

COLUMN_OPTIONS = tuple(
    name for name, option in Settings.options().items() if option.metavar in ("COL", "PREFIX")
)


class Gathered(dict[str, Any]):
    """Columns by name, with what was assumed in gathering them."""

    def __init__(self, columns: Mapping[str, Any]) -> None:
        super().__init__(columns)
        self.steps: list[Message] = []


def gather(data: Any, options: Mapping[str, Any], classes: Any) -> tuple[Any, dict[str, Any]]:
    """The data and options as the loader takes them. Without arrays, they are as they came."""
    options = _with_follow_up(options)
    rest, given = dict(options), list[Given]()
    several = label_columns.has_several_labels(options)
    for option in (name for name in COLUMN_OPTIONS if name in options):
        of_labels = several and option in label_columns.OPTIONS
        if of_labels and (arrays := label_columns.sort_out_labels(option, options[option], data)):
            rest[option] = None
        else:
            rest[option], arrays = sort_out(option, options[option], data)
        given += arrays
    if classes is not None and not any(each.option == "proba" or each.by_label for each in given):
        raise InputError(
            "classes= names the columns of an array of probabilities, and there is none. Give "
            "proba=model.predict_proba(X), or remove classes=. For the positive class, give "
            "positive=."
        )
    if not given:
        return data, rest
    if isinstance(data, str | os.PathLike):
        raise InputError(
            f"{given[0]} is an array, but the data are a file, so the rows cannot be paired. Read "
            "the file into a frame first, or match the rows by an id with join= and on=."
        )
    if options.get("join") is not None:
        raise InputError(
            f"{given[0]} is an array, and join= matches two tables by an id, so nothing says whose "
            "order it has. Make it a column of the table that it belongs to."
        )
    if "truth" not in options and is_array(data) and np.ndim(data) == 1:
        raise InputError(
            "The data are one array. If they are the true labels, give them as truth=."
        )
    columns = _columns_of(data)
    named = _named(columns, rest)
    given = [each._replace(values=_values_of(each, columns)) for each in given]
    _check_rows(given, data, columns, named)
    truth = next((each.values for each in given if each.option == "truth"), None)
    labels = label_columns.shared_labels(given, classes) if several else []
    if rest.get("truth") is not None and not several:
        truth = _column_named(columns, str(rest["truth"]), "truth")
    gathered, taken = Gathered(columns), set(map(folded, named))
    for each in _paired_by_name(given, rest):
        # Without labels for its columns, an array stays whole, as a list in each row.
        starred = each.by_label and bool(labels)
        wide, parts = starred or each.option == "proba", {"": each.values}
        if starred:
            parts = label_columns.by_label(each, labels)
        elif wide:
            parts = by_class(each, labels or classes, truth, gathered.steps)
        name = next(
            name for name in _names(each, wide) if taken.isdisjoint(folded(name + p) for p in parts)
        )
        # An unused column of the data gives way to an array of its name.
        for old in (column for column in columns if folded(column) not in taken):
            if folded(old).startswith(folded(name)) if wide else folded(old) == folded(name):
                gathered.pop(old, None)
        gathered.update((name + part, values) for part, values in parts.items())
        taken.update(folded(name + part) for part in parts)
        name += "*" if starred else ""
        many = takes_many(each.option)
        rest[each.option] = [*_listed(rest.get(each.option)), name] if many else name
    for name in [name for name, values in gathered.items() if values is None]:
        del gathered[name]
    return gathered, rest


def _with_follow_up(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """scikit-survival keeps whether the event occurred, and the time, in one array of records."""
    truth: Any = options.get("truth")
    fields: Any = getattr(getattr(truth, "dtype", None), "names", None) or ()
    if len(fields) != 2 or truth.dtype[0].kind != "b" or "time" in options:
        return options
    return {**options, "truth": truth[fields[0]].astype(int), "time": truth[fields[1]]}


def _listed(names: Any) -> list[Any]:
    return [] if names is None else names if isinstance(names, list) else [names]


def _columns_of(data: Any) -> dict[str, Any]:
    """A name that stands twice holds None, and is refused if it is used."""
    columns = [] if data is None else frames.columns_of(data)
    uses = Counter(name for name, _ in columns)
    return {name: values if uses[name] == 1 else None for name, values in columns}


def _named(columns: Mapping[str, Any], options: Mapping[str, Any]) -> set[str]:
    """The columns of the data that the options name."""
    prefixes = tuple(folded(str(prefix)) for prefix in _listed(options.get("proba")))
    names = {folded(str(name)) for key in COLUMN_OPTIONS for name in _listed(options.get(key))}
    found = {name for name in columns if folded(name) in names or folded(name).startswith(prefixes)}
    for name in found:
        _column_named(columns, name, "data")
    return found | names


def _column_named(columns: Mapping[str, Any], name: str, option: str) -> Any:
    values = list(columns.values())[find_column(list(columns), name, f"{option}=", Journal(""))]
    if values is None:
        raise InputError(f"Two columns are named {quoted(name)}. Give each a name of its own.")
    return values


def _values_of(given: Given, columns: Mapping[str, Any]) -> Any:
    """score={"new": "risk_v2"} gives a column another name."""
    named = isinstance(given.values, str)
    return _column_named(columns, given.values, given.option) if named else given.values


def _check_rows(
    given: Sequence[Given], data: Any, columns: Mapping[str, Any], named: set[str]
) -> None:
    parts = {str(each) if each.keyed else f"{each.option}=": each.values for each in given}
    if len(parts) < len(given):
        parts = {f"{each.option}[{at}]": each.values for at, each in enumerate(given)}
    if isinstance(data, Mapping):
        parts = {f"data[{name!r}]": columns[name] for name in named & columns.keys()} | parts
    elif whole := [values for values in columns.values() if values is not None]:
        parts = {"data": whole[0]} | parts
    if len({len(values) for values in parts.values()}) > 1:
        sizes = ", ".join(f"{name} has {len(values):,}" for name, values in parts.items())
        raise InputError(f"The lengths differ: {sizes}. Give one value for each row.")
    series_indexes.refuse_differing(parts)


def _paired_by_name(given: Sequence[Given], names: Mapping[str, Any]) -> list[Given]:
    """The loader pairs labels with scores by their order. Mappings pair them by their keys."""
    labels = {each.name: each for each in given if each.option == "pred" and each.keyed}
    scored = [each for kind in ("score", "proba") for each in given if each.option == kind]
    others = [each for each in given if each.option not in ("score", "proba")]
    if not labels or not scored or not all(each.keyed for each in scored):
        return [*scored, *others]
    shared = [each for each in scored if each.name in labels]
    if shared and (len(shared) < len(scored) or names.get("score") or names.get("proba")):
        raise InputError(
            f"pred= has labels for {listed(each.name for each in shared)}, but not for every "
            "model with scores. Give labels for all of them, or for none."
        )
    paired = [labels.pop(each.name) for each in shared]
    # A pair goes by the name of its score column, or with probabilities by that of its labels.
    return [
        *scored,
        *(
            each._replace(name=f"{each.name} labels") if other.option == "score" else each
            for each, other in zip(paired, shared, strict=True)
        ),
        *(each._replace(option="comparator") for each in labels.values()),
        *(each for each in others if each.option != "pred"),
    ]


def _names(given: Given, is_prefix: bool) -> Iterator[str]:
    """To choose a free one from."""
    end = "_" if is_prefix else ""
    yield given.name + end
    yield from (f"{given.name} ({number}){end}" for number in count(2))
