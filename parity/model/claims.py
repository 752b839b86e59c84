"""A number of the user's own, and how it fared."""

from typing import Literal

from msgspec import Struct


class Claim(Struct, frozen=True, kw_only=True):
    name: str
    claimed: float | None
    status: Literal["match", "mismatch", "unrecognised"]
    causes: tuple[str, ...]
