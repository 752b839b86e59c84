"""The few shapes that every source of claims is brought into."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from parity.model.message import Message

Path = tuple[str, ...]
"""The keys, headings and labels that lead to a number, such as (model, class, statistic)."""


@dataclass
class Fields:
    """Named values in order. Unlike a dict, it keeps a name that is given twice."""

    items: list[tuple[Path, "Node"]] = field(default_factory=list)
    epoch: float | None = None
    padded: bool = False
    """Whether its printer keeps trailing zeros, so that even 1.0 shows all its digits."""
    note: Message | None = None


@dataclass(frozen=True)
class Matrix:
    cells: Sequence[Sequence[str]]
    labels: tuple[Sequence[str], Sequence[str]] | None = None
    axes: tuple[str, str] = ("", "")
    """What the rows and the columns are called."""


@dataclass(frozen=True)
class Comment:
    """Text that claims nothing."""

    text: str
    heeded: bool = False
    """Whether what it may say of the numbers near it has been taken into account."""


Node: TypeAlias = "str | Comment | Matrix | Fields | list[Node]"
Items = list[tuple[Path, Node]]
