"""The files of SAS, SPSS and Stata, read by pyreadstat of the extra `stats-files`."""

import importlib
import io
import re
from collections.abc import Sequence
from typing import Any

from parity.load.journal import Journal, listed
from parity.load.limits import check_row_count
from parity.load.table import Cells, Table, named_sheet
from parity.load.to_table import frames
from parity.load.to_table.damaged_files import refusing_damage
from parity.load.to_table.value_labels import with_value_labels
from parity.model.errors import InputError
from parity.model.settings import Settings

READERS = {"sas7bdat": "read_sas7bdat", "xpt": "read_xport", "sav": "read_sav", "dta": "read_dta"}
# Two header records of 80 bytes, then the data set's name: of 8 bytes, or 32 since version 8.
XPT_MEMBER = re.compile(
    rb"HEADER RECORD\*{7}MEMB(?:ER  .{132}SAS {5}(.{8})|V8  .{132}SAS {5}(.{32}))"
)


def stats_table(data: bytes, format: str, settings: Settings, journal: Journal) -> Table:
    read = getattr(library("pyreadstat", journal), READERS[format])
    if format == "xpt":
        data = _one_member(data, settings, journal)
    options = {"encoding": settings.encoding}
    with refusing_damage(format, journal):
        about = read(io.BytesIO(data), metadataonly=True, **options)[1]
    check_row_count(about.number_rows or 0)
    names = [name or "" for name in about.column_names]

    def fetch(positions: Sequence[int]) -> Cells:
        wanted = [names[position] for position in positions]
        with refusing_damage(format, journal):
            frame = read(io.BytesIO(data), usecols=wanted, **options)[0][wanted]
        # pyreadstat widens Stata's `float`, which would hide that 0.7 is no longer 0.7.
        narrow = [name for name in wanted if about.readstat_variable_types[name] == "float"]
        frame = frame.astype(dict.fromkeys(narrow, "float32"))
        return frames.table_of(names, lambda at: frame[names[at]], settings).fetch(positions)

    labels = about.variable_value_labels
    value_labels = {at: labels[name] for at, name in enumerate(names) if labels.get(name)}
    table = Table(names, fetch, rows=about.number_rows or 0)
    return with_value_labels(table, value_labels, settings, journal)


def _one_member(data: bytes, settings: Settings, journal: Journal) -> bytes:
    """pyreadstat would read a further data set, headers and all, as rows of the first."""
    members = list(XPT_MEMBER.finditer(data))
    names = [(found[1] or found[2]).decode("latin-1").strip() for found in members]
    if settings.sheet is None and len(members) > 1:
        raise InputError(
            f"{journal.name} holds several data sets: {listed(names, 20)}. Name one with --sheet."
        )
    if settings.sheet is None:
        return data
    starts = [*(found.start() for found in members), len(data)]
    at = names.index(named_sheet(names, settings.sheet))
    return data[: starts[0]] + data[starts[at] : starts[at + 1]]


def library(name: str, journal: Journal) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise InputError(
            f"Reading {journal.name} needs {name}. In a clone of parity, run "
            'pip install ".[stats-files]", or save the data as CSV.'
        ) from None
