"""A data set with its options: the unit that qualification sends through both sides."""

from typing import Any

from msgspec import Struct


class Known(Struct, frozen=True, omit_defaults=True):
    """A value that both sides must give, to the digits that it is written with."""

    statistic: str
    value: str
    """A number, 'Inf', '-Inf' or 'undefined'."""
    model: str | None = None
    class_: str | None = None
    group: str | None = None
    at: str | None = None


class Case(Struct, frozen=True, omit_defaults=True):
    name: str
    data: dict[str, list[Any]] | list[list[float]]
    """Columns, or a matrix of counts."""
    options: dict[str, Any]
    known: tuple[Known, ...] = ()
    refusal: str | None = None
    """Words that the refusal must hold, for a case that must be refused."""
    asked: tuple[str, ...] = ()
    """Ids to compute everywhere, also where an audit has them only on request."""
