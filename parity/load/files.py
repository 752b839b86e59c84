"""A file's bytes, its format, and the reader for that format."""

from dataclasses import dataclass
from pathlib import Path

from parity.load.compression import unpack
from parity.load.delimited import text_table
from parity.load.dialect import text_grid
from parity.load.encoding import to_utf8
from parity.load.journal import Journal
from parity.load.table import Grid, Table
from parity.model.settings import Settings


@dataclass(frozen=True)
class File:
    data: bytes
    format: str


def read_file(path: str, settings: Settings) -> tuple[File, Journal]:
    data = Path(path).read_bytes()
    journal = Journal(Path(path).name, data)
    return File(to_utf8(unpack(data, journal), settings, journal), "csv"), journal


def table(file: File, settings: Settings, journal: Journal) -> Table:
    return text_table(file.data, settings, journal)


def grid(file: File, settings: Settings, journal: Journal) -> Grid:
    return text_grid(file.data, settings, journal)
