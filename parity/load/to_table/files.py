"""A file's bytes, its format, and the reader for that format."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import chardet

from parity.load.journal import Journal
from parity.load.limits import MEBIBYTE, MOST_FILE_BYTES, MOST_MATRIX_BYTES
from parity.load.options import refuse_file_options
from parity.load.table import Grid, Table
from parity.load.to_table import frames
from parity.load.to_table.compression import ZIP_MAGIC, holds_arrays, read_up_to, unpack
from parity.load.to_table.delimited import text_table
from parity.load.to_table.dialect import text_grid
from parity.load.to_table.json_records import json_matrix, json_table
from parity.load.to_table.numpy_files import numpy_arrays, numpy_table
from parity.load.to_table.parquet_feather import columnar_frame, columnar_table
from parity.load.to_table.r_files import r_matrix, r_table
from parity.load.to_table.sheets import sheet_grid, sheet_table
from parity.load.to_table.stats_files import stats_table
from parity.model.errors import InputError, suggestion
from parity.model.file_form import FileForm
from parity.model.message import message
from parity.model.settings import Settings

# The first bytes decide, since a name can be wrong and standard input has none.
SIGNATURES = {
    "parquet": rb"PAR1\x15",
    "feather": rb"ARROW1\0\0|FEA1\0|\xff\xff\xff\xff",
    "npy": rb"\x93NUMPY",
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "rds": rb"(RD[XA][23]\n)?(X\n\0\0\0[\x02\x03]|A\n[23]\n[0-9]{6}\n)",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xpt": rb"HEADER RECORD\*{7}LIB",
    "sav": rb"\$FL[23]@",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0",
}
JSON_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[\[{\]])')
FORMAT_NAMES = {
    **{name: name for name in SIGNATURES if name != "workbook"},
    **dict.fromkeys(("csv", "tsv", "txt"), "csv"),
    **dict.fromkeys(("json", "jsonl", "ndjson"), "json"),
    **dict.fromkeys(("xlsx", "xlsm", "xlsb", "xls", "ods", "excel"), "workbook"),
    **{"arrow": "feather", "npz": "npy", "rdata": "rds", "rda": "rds"},
    **{"spss": "sav", "zsav": "sav", "stata": "dta"},
}
OPTIONS_OF = {
    "csv": ("delimiter", "encoding", "header_row", "header"),
    "json": ("encoding",),
    "workbook": ("sheet", "header_row", "header"),
    "npy": ("header",),
    "xpt": ("sheet", "encoding"),
    **dict.fromkeys(("rds", "sas7bdat", "sav", "dta"), ("encoding",)),
}
DOS_END = b"\x1a"
# Each further code page takes some Windows-1252 files for its own: see docs/input.md.
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"),
    *("utf-32-be", "cp1252", "cp1251", "gb18030", "cp932", "big5", "cp949"),
]


@dataclass(frozen=True)
class File:
    data: bytes
    """Unpacked, and in UTF-8 if it is text."""
    format: str


def read_file(path: str, settings: Settings) -> tuple[File, Journal]:
    name = "standard input" if path == "-" else _printable(Path(path).name)
    limit = MOST_MATRIX_BYTES if settings.rows else MOST_FILE_BYTES
    raw = _read_bytes(path, name, limit)
    journal = Journal(name, raw)
    data = unpack(raw, journal, limit)
    if not data:
        raise InputError(f"{name} is empty. It needs a header and at least one row.")
    format = _stated_format(settings) or _signed_format(data)
    encoding = settings.encoding
    if format in (None, "csv", "json"):
        encoding = encoding or _detected_encoding(data, journal)
        data = _as_utf8(data, encoding, name)
        is_json = JSON_START.match(data) or name.lower().endswith((".json", ".jsonl", ".ndjson"))
        format = format or ("json" if is_json else "csv")
    assert format is not None
    journal.form = FileForm(format=format, encoding=encoding)
    allowed = ("format", *OPTIONS_OF.get(format, ()))
    refuse_file_options(settings, f"{name}, a {format} file", allowed)
    if format != "csv" and settings.format is None:
        journal.step(message("The file's format was found to be {format}.", format=format))
    return File(data, format), journal


def table(file: File, settings: Settings, journal: Journal) -> Table:
    match file.format:
        case "csv":
            return text_table(file.data, settings, journal)
        case "json":
            return json_table(file.data, settings, journal)
        case "workbook":
            return sheet_table(file.data, settings, journal)
        case "parquet" | "feather":
            return columnar_table(file.data, file.format, settings, journal)
        case "rds":
            return r_table(file.data, settings, journal)
        case "npy":
            return numpy_table(file.data, settings, journal)
    return stats_table(file.data, file.format, settings, journal)


def grid(file: File, settings: Settings, journal: Journal) -> Grid:
    match file.format:
        case "csv":
            return text_grid(file.data, settings, journal)
        case "workbook":
            return sheet_grid(file.data, settings, journal)
        case "json":
            return frames.grid(json_matrix(file.data, journal), settings)
        case "parquet" | "feather":
            return frames.grid(columnar_frame(file.data, file.format, journal), settings)
        case "rds":
            return frames.grid(r_matrix(file.data, settings, journal), settings)
        case "npy":
            return frames.grid(numpy_arrays(file.data, journal), settings)
    raise InputError(
        f"--matrix cannot read a {file.format} file. Save the matrix as CSV or in a workbook."
    )


def _detected_encoding(data: bytes, journal: Journal) -> str:
    encoding = chardet.detect(
        data.removesuffix(DOS_END),
        max_bytes=len(data),
        include_encodings=ENCODINGS,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(
            f"{journal.name} is neither text nor a format that can be read. Save it as CSV, "
            "or name its format with --format or its encoding with --encoding."
        )
    if encoding not in ("ascii", "utf-8"):
        journal.step(message("The text was read as {encoding}.", encoding=encoding.upper()))
    return encoding


def _as_utf8(data: bytes, encoding: str, name: str) -> bytes:
    if encoding in ("ascii", "utf-8") and data.isascii():  # which spares two copies of the file
        return data.removesuffix(DOS_END)
    try:
        return data.decode(encoding).lstrip("\ufeff").encode().removesuffix(DOS_END)
    except LookupError:
        raise InputError(
            f"--encoding: there is no text encoding {encoding!r}. "
            "Common ones are utf-8, utf-16, cp1252 and gbk."
        ) from None
    except ValueError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name} is not valid {encoding} at line {line}. "
            "Give its encoding with --encoding, or save it as UTF-8."
        ) from None


def _read_bytes(path: str, name: str, limit: int) -> bytes:
    try:
        data = _read_standard_input(limit) if path == "-" else _read_path(path, limit)
    except FileNotFoundError:
        raise InputError(f"There is no file {path!r}.{_near_files(path)}") from None
    except IsADirectoryError:
        raise InputError(f"{path!r} is a folder. Give the file that holds the data.") from None
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path!r} cannot be read: {reason}.") from None
    if data is None:
        mend = (
            "If it has a row for each case, give it without --matrix."
            if limit == MOST_MATRIX_BYTES
            else "Save only the columns that the audit uses."
        )
        raise InputError(f"{name} is larger than the limit of {limit // MEBIBYTE:,} MiB. {mend}")
    return data


def _read_standard_input(limit: int) -> bytes | None:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("'-' reads standard input, but nothing is piped in. Give a file.")
    if not hasattr(sys.stdin, "buffer"):
        return sys.stdin.read().encode()
    return read_up_to(sys.stdin.buffer, limit)


def _read_path(path: str, limit: int) -> bytes | None:
    if re.match(r"[a-z][a-z0-9]+://", path):
        raise InputError("Addresses are not fetched. Download the file and give its path.")
    file = Path(path).expanduser()
    if file.is_file():
        return file.read_bytes() if file.stat().st_size <= limit else None
    with file.open("rb") as pipe:
        return read_up_to(pipe, limit)


def _near_files(path: str) -> str:
    try:
        return suggestion(Path(path).name, (other.name for other in Path(path).parent.iterdir()))
    except OSError:
        return ""


def _printable(name: str) -> str:
    """A name in another encoding reaches Python with surrogates, which no report can hold."""
    return name.encode(errors="replace").decode()


def _stated_format(settings: Settings) -> str | None:
    if settings.format is None:
        return None
    name = settings.format.lower().lstrip(".")
    if name not in FORMAT_NAMES:
        raise InputError(
            f"--format takes one of {', '.join(sorted(FORMAT_NAMES))}; got {settings.format!r}."
        )
    return FORMAT_NAMES[name]


def _signed_format(data: bytes) -> str | None:
    if data.startswith(ZIP_MAGIC) and holds_arrays(data):
        return "npy"
    return next((name for name, signature in SIGNATURES.items() if re.match(signature, data)), None)
