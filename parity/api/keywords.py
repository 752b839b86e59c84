"""The keywords of `audit` and `compute`, with their types, made from the options' declarations."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from inspect import Parameter, Signature
from textwrap import fill
from types import NoneType, UnionType
from typing import Any, NamedTuple, Protocol, TypeAlias, get_args, get_origin, get_type_hints

import numpy as np

from parity.model.delivery import HANDOFF_DATA, Delivery
from parity.model.settings import FILE, Option, Settings


class SupportsArray(Protocol):
    def __array__(self) -> Any: ...


StrPath: TypeAlias = str | os.PathLike[str]
Label: TypeAlias = str | int | float | bool | np.generic
Array: TypeAlias = SupportsArray | Iterable[Any]
Column: TypeAlias = str | int | Array
"""A column's name, or its values."""
Columns: TypeAlias = Column | Sequence[Column] | Mapping[str, Column]


class Keyword(NamedTuple):
    name: str
    type: str
    default: object
    section: str
    help: str


# What Python takes beyond what the command line can. Each replaces the option of its name.
# fmt: off
IN_PYTHON = (
    Keyword("proba", "Columns", None, "Columns",
        "Class probabilities: an array such as predict_proba's, or the prefix of the columns."),
    Keyword("matrix", "StrPath | Array", None, "Columns",
        "A confusion matrix of counts, or its file, in place of rows."),
    Keyword("classes", "Array", None, "Columns",
        "The class of each column of proba, as in model.classes_. Default: the true labels, "
        "sorted."),
    Keyword("names", "Mapping[Any, str]", None, "Decision",
        "Each class's name for readers, as in {0: 'cat'}. Criteria take the label or the name."),
    Keyword("join", "Any", None, FILE,
        "A second frame or file, such as the truth beside the predictions, to match to the data "
        "by an id."),
    Keyword("on", "str | Iterable[str]", None, FILE,
        "Column of the id for join. Write 'id=other' if the second table calls it otherwise."),
    Keyword("previous", "StrPath | Audit", None, "Report",
        "An earlier audit or its results.json, to show the change in each headline measure."),
    Keyword("claims", "Any", None, "Further verdicts",
        "Your own numbers, to be judged beside Python's and R's: a mapping, a frame, pasted text "
        "or a file."),
    Keyword("r", "StrPath", None, "Running", "Which R to use: 'managed', 'system' or a prefix."),
    Keyword("offline", "bool", False, "Running", "Never download anything."),
    Keyword("timeout", "float", None, "Running", "Longest wait for one step in R, in seconds."),
)
# fmt: on


def keywords() -> dict[str, Keyword]:
    found = {each.name: each for each in (*_of_settings(), *_of_delivery(), *IN_PYTHON)}
    sections = list(dict.fromkeys(each.section for each in found.values()))
    return dict(sorted(found.items(), key=lambda item: sections.index(item[1].section)))


def _of_settings() -> Iterator[Keyword]:
    hints, options = get_type_hints(Settings), Settings.options()
    for item in fields(Settings):
        option = options[item.name]
        default = None if item.default in ((), {}) else item.default
        yield Keyword(
            item.name, _type(hints[item.name], option), default, option.section, option.help
        )


def _of_delivery() -> Iterator[Keyword]:
    for item in fields(Delivery):
        kind = "bool" if isinstance(item.default, bool) else _literal(HANDOFF_DATA)
        yield Keyword(item.name, kind, item.default, "Outputs", "As in Audit.write.")


def _type(stored: Any, option: Option) -> str:
    """What a caller may give, from what the setting holds once it is read."""
    origin, parts = get_origin(stored), get_args(stored)
    if origin is UnionType:
        kinds = (_type(part, option) for part in parts if part is not NoneType)
        return " | ".join(dict.fromkeys(kinds))
    if option.metavar == "COL":
        return "Columns" if origin is tuple else "Column"
    if origin is tuple and option.repeatable:
        one = _type(str, option) if "|" in option.metavar else "float"
        one = f"float | {one}" if "X" in option.metavar else one
        return f"Mapping[str, {one}]"
    if option.metavar in ("COL=VALUE", "LABEL=TEXT"):
        return "str | Iterable[str] | Mapping[Any, Label]"
    if origin is tuple:
        item = _type(parts[0], option)
        return f"{item} | Iterable[{item}]" if parts[1] is ... else f"str | Sequence[{item}]"
    if origin is dict:
        return f"Mapping[Any, {_type(parts[1], option)}]"
    if stored is not str:
        return str(stored.__name__)
    if "|" in option.metavar:  # choices, but for a placeholder such as X
        return _literal(
            word for word in option.metavar.removeprefix("[MODEL=]").split("|") if len(word) > 1
        )
    as_the_data_hold_it = option.metavar in ("LABEL", "A,B,C") or option.section == FILE
    return "StrPath" if option.is_path else "Label" if as_the_data_hold_it else "str"


def _literal(words: Iterable[str]) -> str:
    return f"Literal[{', '.join(map(repr, words))}]"


class AsWritten(str):
    """Text that is printed without quotes, such as an annotation in help()."""

    def __repr__(self) -> str:
        return str(self)


def signature() -> Signature:
    """None always means the default, or what an audit file says."""
    data = Parameter(
        "data", Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=AsWritten("Any")
    )
    others = (
        Parameter(
            each.name,
            Parameter.KEYWORD_ONLY,
            default=each.default,
            annotation=AsWritten(each.type if each.type == "Any" else f"{each.type} | None"),
        )
        for each in keywords().values()
    )
    return Signature([data, *others], return_annotation=AsWritten("Audit"))


def manual() -> str:
    lines, section = [], None
    for each in keywords().values():
        if each.section != section:
            section = each.section
            lines.append(f"\n{section}:")
        text = f"{each.name}: {each.help}"
        lines.append(fill(text, 92, initial_indent=" " * 4, subsequent_indent=" " * 8))
    return "\n".join(lines)
