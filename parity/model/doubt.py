"""A question about the input whose answer changes a number. It stops the audit."""

from typing import NamedTuple

from msgspec import Struct

from parity.model.message import Message


class Remedy(NamedTuple):
    option: str
    """As it is pasted into the command, such as '--cluster MRN'."""
    meaning: str


class Doubt(NamedTuple):
    code: str
    """The word with which --assume settles it, if it has a statement."""
    subject: str
    """The column, option or criterion that it is about."""
    evidence: str
    remedies: tuple[Remedy, ...]
    statement: Message | None = None
    """What the author says by assuming it away. None if only another option settles it."""


class Assumption(Struct, frozen=True):
    """A doubt that the author settled with --assume. Page 1 prints the statement."""

    code: str
    subject: str
    statement: Message
