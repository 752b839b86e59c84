"""Data in memory: pandas, Polars, Arrow, NumPy and mappings of columns."""

from collections.abc import Callable, Mapping, Sequence
from operator import length_hint
from typing import Any

import numpy as np
import pyarrow as pa

from parity.load.column import Column, cell_text, from_arrow, from_numpy, from_objects
from parity.load.limits import MOST_CLASSES, check_row_count
from parity.load.table import Cells, Grid, Table
from parity.load.to_table import series_indexes
from parity.model.errors import InputError
from parity.model.settings import Settings

LIBRARY_NAMES = {"pandas": "pandas", "polars": "Polars", "pyarrow": "Arrow", "numpy": "NumPy"}


def kind(data: object) -> str:
    if isinstance(data, Mapping):
        return "mapping of arrays"
    if isinstance(data, np.ndarray):
        return "NumPy array"
    return f"{LIBRARY_NAMES.get(_library(data), '')} {type(data).__name__}".strip()


def table(data: Any, settings: Settings) -> Table:
    names, column_at = _columns(data)
    first = next(iter(data.values()), None) if isinstance(data, Mapping) else data
    return table_of(names, column_at, settings, length_hint(first))


def table_of(
    names: Sequence[str], column_at: Callable[[int], Any], settings: Settings, rows: int = 0
) -> Table:
    def fetch(positions: Sequence[int]) -> Cells:
        given = {position: column_at(position) for position in positions}
        named = {names[at]: values for at, values in given.items()}
        length = _common_length(named)
        check_row_count(length)
        series_indexes.refuse_differing({repr(name): each for name, each in named.items()})
        columns = {at: _column(values, names[at], settings.decimal) for at, values in given.items()}
        levels = {at: found for at, values in given.items() if (found := _levels(values))}
        orders = {at: found for at, found in levels.items() if _is_ordered(given[at])}
        return Cells(columns, np.arange(1, length + 1), orders, levels)

    return Table(names, fetch, rows=rows)


def _is_ordered(values: Any) -> bool:
    """A Polars Enum has an order whether meant or not."""
    kind = values.type if isinstance(values, pa.Array | pa.ChunkedArray) else values.dtype
    return bool(getattr(kind, "ordered", False))


def _levels(values: Any) -> list[str]:
    """Of a categorical. With more than there may be classes, it holds something else."""
    levels: Any = ()
    if isinstance(values, pa.Array | pa.ChunkedArray):
        kind = values.type
        # Unsigned indices are those of a Polars Categorical, whose levels come as they were met.
        if pa.types.is_dictionary(kind) and (kind.ordered or kind.index_type != pa.uint32()):
            # Parquet's row groups may each hold some levels only, which states no order of all.
            chunks = getattr(values, "chunks", [values])
            levels = max((chunk.dictionary for chunk in chunks), key=len, default=())
    elif _library(values) == "pandas" or str(getattr(values, "dtype", "")).startswith("Enum"):
        levels = getattr(getattr(values, "dtype", None), "categories", ())
    if not len(levels) or (len(levels) > MOST_CLASSES and not _is_ordered(values)):
        return []
    return [cell_text(level) for level in getattr(levels, "to_pylist", lambda: levels)()]


def grid(data: Any, settings: Settings) -> Grid:
    """A confusion matrix as the cells of a file that holds it."""
    if max(getattr(data, "shape", None) or (0,)) > 2 * MOST_CLASSES:
        raise InputError(
            f"A matrix of shape {data.shape} is beyond the limit of {MOST_CLASSES:,} classes. "
            "For a row of each case, give --truth in place of --rows."
        )
    return [[cell_text(cell, settings.decimal) for cell in row] for row in _matrix_rows(data)]


def is_frame(data: object) -> bool:
    return bool(_library(data)) and hasattr(data, "columns") and getattr(data, "ndim", 2) == 2


def columns_of(data: object) -> list[tuple[str, Any]]:
    names, column_at = _columns(data)
    return [(name, column_at(position)) for position, name in enumerate(names)]


def named_axis(values: Any) -> list[str]:
    """The coordinate along the columns of an xarray, such as the classes of its probabilities."""
    if not hasattr(values, "coords") or values.ndim != 2:
        return []
    return [cell_text(name) for name in values.indexes.get(values.dims[1], ())]


def _library(data: object) -> str:
    """Found by name, so that no library is imported only to ask. Subclasses count."""
    modules = (ancestor.__module__.partition(".")[0] for ancestor in type(data).__mro__)
    return next((module for module in modules if module in LIBRARY_NAMES), "")


def _is_pandas_frame(data: object) -> bool:
    return _library(data) == "pandas" and getattr(data, "ndim", 0) == 2


def _columns(data: Any) -> tuple[list[str], Callable[[int], Any]]:
    if isinstance(data, Mapping):
        return [str(name) for name in data], list(data.values()).__getitem__
    if isinstance(data, np.ndarray) and (fields := data.dtype.names):
        return list(fields), lambda position: data[fields[position]]
    if _is_pandas_frame(data):
        width = data.shape[1]
        levels = [name for name in data.index.names if name is not None and name not in data]
        return (
            [str(name) for name in (*data.columns, *levels)],
            lambda at: (
                data.iloc[:, at] if at < width else data.index.get_level_values(levels[at - width])
            ),
        )
    if _library(data) == "polars" and hasattr(data, "collect_schema"):
        frame = data.collect() if hasattr(data, "collect") else data
        return frame.columns, frame.to_series
    if isinstance(data, pa.Table | pa.RecordBatch):
        return data.schema.names, data.column
    if hasattr(data, "__arrow_c_stream__") and _library(data) not in ("pandas", "polars"):
        try:
            return _columns(pa.RecordBatchReader.from_stream(data).read_all())
        except pa.ArrowInvalid:
            pass  # A lone column: refused below.
    raise InputError(
        f"The data are a {kind(data)}, which has no named columns. Give a path, a DataFrame or a "
        "mapping such as {'truth': y, 'score': p}. For a confusion matrix, add --rows."
    )


def _common_length(columns: Mapping[str, Any]) -> int:
    lengths = {}
    for name, values in columns.items():
        unordered = isinstance(values, str | bytes | Mapping | set | frozenset)
        if unordered or not hasattr(values, "__len__") or getattr(values, "ndim", 1) == 0:
            raise InputError(
                f"Column {name!r} is a {type(values).__name__}. "
                "Give a list or an array with one value for each row."
            )
        lengths[name] = len(values)
    if len(set(lengths.values())) > 1:
        sizes = ", ".join(f"{name!r} has {length:,}" for name, length in lengths.items())
        raise InputError(f"The columns differ in length: {sizes}. Give one value for each row.")
    return max(lengths.values())


def _column(values: Any, name: str, decimal: str | None) -> Column:
    library = _library(values)
    if library == "polars" and hasattr(values, "dtype"):
        as_list = str(values.dtype) in ("Object", "Int128", "UInt128")
        values = values.to_list() if as_list else values.to_arrow()
    elif library == "pandas" and not isinstance(getattr(values, "dtype", None), np.dtype):
        values = _from_extension_type(values)
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return from_arrow(values, name)
    if len(classes := named_axis(values)) > 1:
        return pa.StructArray.from_arrays(list(np.asarray(values).T), classes)
    if hasattr(values, "__array__"):
        return from_numpy(np.asanyarray(values), name, decimal)
    return from_objects(list(values), name, decimal)


def _from_extension_type(values: Any) -> Any:
    try:
        array = pa.array(values, from_pandas=True)
        kind = getattr(array.type, "value_type", array.type)
        if not isinstance(kind, pa.BaseExtensionType):
            return array
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        pass
    # Mixed categories, intervals from pd.cut, periods and sparse columns.
    return np.asarray(values, dtype=object)


def _matrix_rows(data: Any) -> list[list[Any]]:
    if _is_pandas_frame(data):
        header, body = list(data.columns), data.to_numpy(dtype=object).tolist()
        numbered = data.index.name is None and list(data.index) == list(range(len(data)))
        if numbered and not (header and cell_text(header[0]) in map(str, data.index)):
            return [header, *body]
        labelled = ([label, *row] for label, row in zip(data.index, body, strict=True))
        corner = data.index.name if isinstance(data.index.name, str) else ""
        return [[corner, *header], *labelled]
    if _library(data) in ("polars", "pyarrow"):
        names, column_at = _columns(data)
        columns = [_column(column_at(at), name, None).tolist() for at, name in enumerate(names)]
        return [names, *map(list, zip(*columns, strict=True))]
    rows = np.asanyarray(data).tolist() if hasattr(data, "__array__") else data
    if isinstance(rows, list | tuple) and all(
        isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1 for row in rows
    ):
        return [list(row) for row in rows]
    raise InputError(
        "With --rows, the data must be a confusion matrix: "
        "a labelled DataFrame, a 2-D array or a list of rows."
    )
