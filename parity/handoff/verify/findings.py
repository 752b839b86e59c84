"""What the verification of a bundle found."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

import msgspec

from parity.model.check import Verdict
from parity.model.place import Key

Files = Mapping[str, bytes]


@dataclass
class Findings:
    file_count: int
    recomputed: int = 0
    reported: Verdict | None = None
    """The worst of the report's own verdicts."""
    identity: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)
    not_recomputed: list[Key] = field(default_factory=list)
    """Numbers of an earlier release whose method today's does not have."""
    gaps: list[str] = field(default_factory=list)
    """Why numbers were not recomputed."""
    versions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    by_hash: list[str] = field(default_factory=list)
    """What can be neither recomputed nor made again, so that only the manifest holds it."""
    has_fingerprint: bool = False
    excused: frozenset[str] = frozenset()
    """What an earlier release made otherwise, and is not held against it."""

    @property
    def verdict(self) -> Verdict:
        if self.files or self.numbers:
            return "fail"
        return "incomplete" if self.gaps or not self.recomputed else "pass"


class Unsound(Exception):
    """A file is not what the rest of the bundle says that it is."""


MISFITS = ValueError, LookupError, OverflowError, TypeError, msgspec.DecodeError


@contextmanager
def reading(
    name: str, files: Files, misfits: type[Exception] | tuple[type[Exception], ...] = MISFITS
) -> Iterator[bytes]:
    if name not in files:
        raise Unsound(f"{name} is missing.")
    try:
        yield files[name]
    except misfits as error:
        raise Unsound(f"{name} does not fit the audit: {error}") from None
