"""How the input file is laid out. R is told this much, and reads the values by itself."""

from msgspec import Struct


class FileForm(Struct, frozen=True, kw_only=True):
    format: str
    """As --format names it. Every delimited text is 'csv'."""
    delimiter: str = ","
    encoding: str | None = None
    """Python's name for it, whether stated or found."""
    header_row: int = 1
    """The line of the column names, counted from 1. With --no-header, the lines to skip."""
