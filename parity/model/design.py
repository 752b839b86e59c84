"""How the rows came about, which decides how intervals and tests are made."""

from typing import Literal

from msgspec import Struct

from parity.model.message import Message


class Design(Struct, frozen=True, kw_only=True, omit_defaults=True):
    cluster_column: str | None = None
    clusters: int | None = None
    weight_column: str | None = None
    weight_type: Literal["sampling", "frequency"] | None = None
    rows_before_repeating: int | None = None
    """With frequency weights: how many rows of the input the analysed rows come from."""
    site_column: str | None = None
    reader_column: str | None = None


INDEPENDENT = Design()


class LeftOut(Struct, frozen=True):
    """Statistics that have no sound method under the design."""

    statistics: tuple[tuple[str, str], ...]
    """The family and id of each."""
    reason: Message
