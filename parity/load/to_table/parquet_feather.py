"""Parquet and Feather, of which only the used columns are decoded."""

import importlib
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from parity.load.journal import Journal
from parity.load.limits import MOST_CLASSES, check_row_count
from parity.load.table import Cells, Table
from parity.load.to_table import frames
from parity.load.to_table.damaged_files import refusing_damage
from parity.model.errors import InputError
from parity.model.settings import Settings


def columnar_table(data: bytes, format: str, settings: Settings, journal: Journal) -> Table:
    with refusing_damage(format, journal):
        if format == "feather" and not data.startswith(b"ARROW1"):
            return frames.table(_read(data, format, None), settings)
        schema = _parquet(data).schema_arrow if format == "parquet" else _feather(data).schema
        ranges = _range_indexes(schema)
        names = [*schema.names, *ranges]
        bulky = {at for at, kind in enumerate(schema.types) if pa.types.is_nested(kind)}
        rows = _parquet(data).metadata.num_rows if format == "parquet" else 0

    def fetch(positions: Sequence[int]) -> Cells:
        # Parquet is asked by name, and gives every column of that name.
        wanted = dict.fromkeys(names[at] for at in positions if names[at] not in ranges)
        given = sorted(at for name in wanted for at in schema.get_all_field_indices(name))
        with refusing_damage(format, journal):
            read = _read(data, format, given if format == "feather" else list(wanted))
            found = {name: iter(read.schema.get_all_field_indices(name)) for name in wanted}
            columns = {at: _decoded(read, next(found[names[at]])) for at in given}
            columns |= {at: ranges[names[at]] for at in positions if names[at] in ranges}
            return frames.table_of(names, columns.__getitem__, settings).fetch(positions)

    return Table(names, fetch, rows=rows or len(data) // (4 * len(names) or 1), bulky=bulky)


def _range_indexes(schema: pa.Schema) -> dict[str, range]:
    """pandas keeps an index of evenly spaced whole numbers in the metadata, and not as a column."""
    return {
        str(index["name"]): range(index["start"], index["stop"], index["step"])
        for index in (schema.pandas_metadata or {}).get("index_columns", ())
        if isinstance(index, dict) and index["name"] not in (None, *schema.names)
    }


def _decoded(table: pa.Table, position: int) -> Any:
    """pandas stores a month as its number since 1970, and an interval as a record."""
    field = table.field(position)
    if "pandas." not in f"{field.type} {field.metadata}":
        return table.column(position)
    importlib.import_module("pandas.core.arrays.arrow.extension_types")
    # Arrow gives a column its extension type only as it reads a schema.
    schema = pa.ipc.read_schema(pa.schema([field]).serialize())
    return table.column(position).cast(schema.types[0]).to_pandas()


def columnar_frame(data: bytes, format: str, journal: Journal) -> Any:
    """The whole of a small table, with the index that pandas stored."""
    with refusing_damage(format, journal):
        if format == "parquet" and _parquet(data).metadata.num_rows > 2 * MOST_CLASSES:
            raise InputError(
                f"{journal.name} has too many rows for a matrix. Give it without --matrix."
            )
        return _read(data, format, None).to_pandas()


def _parquet(data: bytes) -> Any:
    from pyarrow.parquet import ParquetFile

    return ParquetFile(pa.BufferReader(data), page_checksum_verification=True)


def _feather(data: bytes, positions: Sequence[Any] | None = None) -> Any:
    options = pa.ipc.IpcReadOptions(included_fields=list(positions or ()))
    return pa.ipc.open_file(pa.BufferReader(data), options=options)


def _read(data: bytes, format: str, columns: Sequence[Any] | None) -> pa.Table:
    if format == "parquet":
        file = _parquet(data)
        check_row_count(file.metadata.num_rows)
        table = file.read(columns)
    elif data.startswith(b"FEA1"):
        from pyarrow.feather import read_table

        table = read_table(pa.BufferReader(data))
    elif data.startswith(b"ARROW1"):
        reader = _feather(data, columns)
        table = _within_row_limit(map(reader.get_batch, range(reader.num_record_batches)), reader)
    else:
        reader = pa.ipc.open_stream(pa.BufferReader(data))
        table = _within_row_limit(reader, reader)
    # Arrow trusts the offsets in a file, and would crash on damaged ones.
    table.validate(full=True)
    return table


def _within_row_limit(batches: Any, reader: Any) -> pa.Table:
    kept, rows = [], 0
    for batch in batches:
        rows += len(batch)
        check_row_count(rows)
        kept.append(batch)
    return pa.Table.from_batches(kept, reader.schema)
