"""One column, as NumPy numbers or as an Arrow array, whatever it came as.

pyarrow's own `array`, `scalar` and `to_numpy` import pandas, which takes longer than reading a
million rows. So arrays cross between the two libraries as buffers.
"""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from parity.load.journal import as_argument
from parity.model.errors import InputError

Column: TypeAlias = "NDArray[Any] | pa.Array"
Mask = NDArray[np.bool_]
Rows = Mask | NDArray[np.int64]
"""Which rows, or the position of each."""
LIST_START = r"^\s*([A-Za-z][\w.]*)?[\[({].*[^\s\[({][,;:\s]+[^\s,\])}]"
"""Text that holds several values in brackets: [0.3, 0.7], c(0.3, 0.7) or {"no": 0.3}."""


def to_numpy(array: pa.Array, dtype: DTypeLike) -> NDArray[Any]:
    """A read-only view of fixed-width values. Those at nulls are arbitrary."""
    if not len(array):
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, array.offset + len(array))[array.offset :]


def to_mask(array: pa.Array) -> Mask:
    """Null counts as false."""
    known = pc.and_kleene(array, array.is_valid())
    return to_numpy(known.cast(pa.uint8()), np.bool_)


def to_arrow(values: NDArray[Any], missing: Mask | None = None) -> pa.Array:
    kind = pa.from_numpy_dtype(values.dtype)
    data = np.packbits(values, bitorder="little") if values.dtype == bool else values
    valid = None if missing is None else pa.py_buffer(np.packbits(~missing, bitorder="little"))
    buffers = [valid, pa.py_buffer(np.ascontiguousarray(data))]
    return pa.Array.from_buffers(kind, len(values), buffers)


def text_array(texts: Sequence[str]) -> pa.Array:
    encoded = list(map(str.encode, texts))
    offsets = np.zeros(len(encoded) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


def binary_value(data: memoryview) -> pa.Array:
    """An array of one value, without a copy."""
    offsets = pa.py_buffer(np.array([0, len(data)], np.int64))
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(data)])


def take(column: Column, rows: Rows) -> Any:
    if isinstance(column, np.ndarray):
        return column[rows]
    return column.filter(to_arrow(rows)) if rows.dtype == bool else column.take(to_arrow(rows))


def is_text(column: Column) -> bool:
    return isinstance(column, pa.Array) and column.type == pa.large_string()


def is_nested(column: Column) -> bool:
    return isinstance(column, pa.Array) and pa.types.is_nested(column.type)


def not_one_value(name: str) -> InputError:
    return InputError(
        f"Column {name!r} holds lists or records, where one label or number is needed. If each "
        f"cell holds a probability for each class, give the column as --proba {as_argument(name)}."
    )


def from_arrow(array: pa.Array | pa.ChunkedArray, name: str) -> pa.Array:
    """One chunk of plain values, with all text as large_string."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        chunks = array.chunks if isinstance(array, pa.ChunkedArray) else [array]
        decoded = [from_arrow(chunk.dictionary, name).take(chunk.indices) for chunk in chunks]
        return pa.concat_arrays(decoded) if decoded else pa.nulls(0)
    if isinstance(kind, pa.FixedShapeTensorType):
        array = array.cast(kind.storage_type)
    elif getattr(kind, "extension_name", "") == "arrow.uuid":
        return text_array([cell_text(value) for value in array.to_pylist()])
    elif pa.types.is_nested(kind):
        pass
    elif pa.types.is_decimal(kind) and kind.scale:
        # By way of text, which Arrow rounds correctly.
        array = array.cast(pa.large_string()).cast(pa.float64())
    elif any(word in str(kind) for word in ("string", "binary", "decimal", "null")):
        try:
            array = array.cast(pa.large_string())
        except pa.ArrowException:
            raise InputError(f"Column {name!r} holds bytes that are not UTF-8 text.") from None
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def from_numpy(values: NDArray[Any], name: str, decimal: str | None) -> Column:
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim == 2 and values.dtype.kind in "biuf" and values.itemsize <= 8 and values.size:
        flat = from_numpy(values.reshape(-1), name, decimal)
        flat = to_arrow(flat) if isinstance(flat, np.ndarray) else flat
        return pa.FixedSizeListArray.from_arrays(flat, values.shape[1])
    if values.ndim != 1:
        raise InputError(
            f"Column {name!r} has the shape {values.shape}. Give one value in each row, "
            "and class probabilities as one column a class, named for --proba PREFIX."
        )
    if values.dtype.kind in "biuf" and values.dtype.itemsize <= 8:
        plain = np.asarray(values, values.dtype.newbyteorder("="))
        if np.ma.is_masked(values):
            return to_arrow(plain, np.ma.getmaskarray(values))
        return plain
    if values.dtype.kind == "U" and values.nbytes and not np.ma.is_masked(values):
        return _from_fixed_width(np.ascontiguousarray(values), name)
    if values.dtype.kind == "m":
        ticks = values.astype("timedelta64[us]").view(np.int64)
        return to_arrow(ticks, np.isnat(values)).cast(pa.duration("us"))
    if values.dtype.kind == "M":
        values = values.astype("datetime64[us]")
    return from_objects(values.tolist(), name, decimal)


def _from_fixed_width(texts: NDArray[np.str_], name: str) -> pa.Array:
    """Only the distinct texts pass through Python."""
    buffers = [None, pa.py_buffer(texts.view(np.uint8))]
    raw = pa.Array.from_buffers(pa.binary(texts.itemsize), len(texts), buffers)
    encoded = raw.dictionary_encode()
    distinct = from_objects(to_numpy(encoded.dictionary, texts.dtype).tolist(), name, None)
    return distinct.take(encoded.indices)


def from_objects(values: Sequence[Any], name: str, decimal: str | None) -> Column:
    """Python values of one type keep it. A mixture becomes text, which loses no digit."""
    kinds = set(map(type, values))
    if any(issubclass(kind, list | tuple | dict | set | np.ndarray) for kind in kinds):
        try:
            return pa.array(values, from_pandas=True)
        except (pa.ArrowException, TypeError, ValueError, OverflowError):
            raise not_one_value(name) from None
    if len(kinds) == 1 and isinstance(values[0], int | float | np.number | np.bool_):
        numbers = np.array(values)
        # Integers too large for int64 turn into floats or objects.
        if numbers.dtype.kind in ("biu" if kinds == {int} else "biuf") and numbers.itemsize <= 8:
            return numbers
    try:
        return text_array(values if kinds == {str} else [cell_text(v, decimal) for v in values])
    except UnicodeError:
        raise InputError(f"Column {name!r} holds text that is not valid Unicode.") from None


def cell_text(value: object, decimal: str | None = None) -> str:
    """A value as a text file would hold it. What is missing is empty."""
    if isinstance(value, str):
        return str.__str__(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return ""
    if isinstance(value, Decimal):
        return str(value).replace(".", ",") if decimal == "comma" else str(value)
    if isinstance(value, float | np.floating):
        text = "" if value != value else repr(float(value)).removesuffix(".0")
        return text.replace(".", ",") if decimal == "comma" else text
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return value.decode() if isinstance(value, bytes) else str(value)
