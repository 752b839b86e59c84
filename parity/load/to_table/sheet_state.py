"""What calamine does not tell of a sheet: hidden rows, error values and formulas' results."""

import io
import posixpath
import re
import struct
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

from parity.load.to_table.compression import ZIP_MAGIC

HIDDEN_ROW = re.compile(rb'row\b(?=[^>]*\shidden="(?:1|true)")[^>]*\sr="([0-9]+)"')
ERROR_CELL = re.compile(rb'c r="([A-Z]+)([0-9]+)"[^>]*\st="e"')
FORMULA = re.compile(
    rb'c r="([A-Z]+)([0-9]+)"([^>]*)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[^>]*>)'
    rb"\s*(?:<(?:\w+:)?v\b[^>]*>\s*([^<]*))?"
)
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
# The numbers of the records in .xls ([MS-XLS] 2.3) and .xlsb ([MS-XLSB] 2.3).
XLS_FORMULA, XLS_END, XLS_SHEET, XLS_ERROR, XLS_ROW = 0x06, 0x0A, 0x85, 0x205, 0x208
XLSB_ROW, XLSB_ERRORS, XLSB_FORMULAS, XLSB_SHEET = 0, (3, 11), (8, 9, 10, 11), 156


@dataclass
class SheetState:
    """Rows and columns count from 0."""

    hidden: list[range] = field(default_factory=list)
    errors: list[tuple[int, int]] = field(default_factory=list)
    """The row and column of each cell such as #N/A, which calamine gives as empty."""
    resultless: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """By column, the rows of the formulas that store no result."""
    stand_ins: dict[int, dict[int, bool]] = field(default_factory=lambda: defaultdict(dict))
    """By column and row, whether a formula holds the 0 or '' that libraries store for a result."""

    def uncalculated(self, column: int) -> list[int]:
        """One 0 may be a true result. A column in which every formula holds it was never run."""
        found = self.stand_ins[column]
        return self.resultless[column] or (list(found) if all(found.values()) else [])


def sheet_state(data: bytes, sheet: int) -> SheetState:
    """Of the sheet at this position in the workbook."""
    if not data.startswith(ZIP_MAGIC):
        return _xls_state(data, sheet)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" in archive.namelist():
            return _xlsx_state(archive, sheet)
        if "xl/workbook.bin" in archive.namelist():
            return _xlsb_state(archive, sheet)
        return _ods_state(archive.read("content.xml"), sheet)


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def _linked_part(archive: zipfile.ZipFile, book: str, link: str) -> bytes:
    links = ElementTree.fromstring(archive.read(f"xl/_rels/{book}.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return archive.read(posixpath.normpath(posixpath.join("/xl", target))[1:])


def _xlsx_state(archive: zipfile.ZipFile, sheet: int) -> SheetState:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    entry = book.findall("{*}sheets/{*}sheet")[sheet]
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    xml = _linked_part(archive, "workbook.xml", link)
    state = SheetState()
    if b"hidden=" in xml:
        state.hidden = [range(int(row) - 1, int(row)) for row in HIDDEN_ROW.findall(xml)]
    if b't="e"' in xml:
        cells = ERROR_CELL.findall(xml)
        state.errors = [(int(row) - 1, column_number(letters) - 1) for letters, row in cells]
    pending = any(c.get("fullCalcOnLoad") in ("1", "true") for c in book.iterfind("{*}calcPr"))
    for letters, number, attributes, result in FORMULA.findall(xml) if b"f>" in xml else ():
        column, row = column_number(letters) - 1, int(number) - 1
        state.stand_ins[column][row] = pending and result == b"0"
        if not result and b't="str"' not in attributes:
            state.resultless[column].append(row)
    return state


def _ods_state(xml: bytes, sheet: int) -> SheetState:
    state = SheetState()
    if b":visibility=" not in xml and b":formula=" not in xml:
        return state
    start = 0
    table = ElementTree.fromstring(xml).findall(f".//{{*}}spreadsheet/{TABLE}table")[sheet]
    for row in table.iter(f"{TABLE}table-row"):
        rows = range(start, start + int(row.get(f"{TABLE}number-rows-repeated", 1)))
        if row.get(f"{TABLE}visibility", "visible") != "visible":
            state.hidden.append(rows)
        column = 0
        for cell in row:
            if cell.get(CALC_TYPE) == "error":
                state.errors.append((start, column))
            elif cell.get(f"{TABLE}formula") and cell.get(VALUE_TYPE) is None and not len(cell):
                state.resultless[column].append(start)
            column += int(cell.get(f"{TABLE}number-columns-repeated", 1))
        start = rows.stop
    return state


def _xls_state(data: bytes, sheet: int) -> SheetState:
    from xlrd.compdoc import CompDoc

    container = CompDoc(data, logfile=io.StringIO(), ignore_workbook_corruption=True)
    stream = container.get_named_stream("Workbook") or container.get_named_stream("Book")
    sheets = [body for kind, body in _xls_records(stream, 0) if kind == XLS_SHEET]
    state = SheetState()
    for kind, body in _xls_records(stream, int.from_bytes(sheets[sheet][:4], "little")):
        if kind not in (XLS_ROW, XLS_ERROR, XLS_FORMULA):
            continue
        row, column = struct.unpack_from("<HH", body)
        if kind == XLS_ROW and body[12] & 0x20:
            state.hidden.append(range(row, row + 1))
        elif kind == XLS_ERROR and body[7]:
            state.errors.append((row, column))
        elif kind == XLS_FORMULA:
            # A result that is no number ends in FFFF, and starts with 2 (an error) or 3 ('').
            result, to_calculate = body[6:14], bool(body[14] & 3)
            special = result[0] if result.endswith(b"\xff\xff") else None
            state.stand_ins[column][row] = special == 3 or (to_calculate and not any(result))
            if special == 2:
                state.errors.append((row, column))
    return state


def _xls_records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    while (head := struct.unpack_from("<HH", stream, at))[0] != XLS_END:
        at += 4 + head[1]
        yield head[0], stream[at - head[1] : at]


def _xlsb_state(archive: zipfile.ZipFile, sheet: int) -> SheetState:
    book = _xlsb_records(archive.read("xl/workbook.bin"))
    entry = [body for kind, body in book if kind == XLSB_SHEET][sheet]
    link = entry[12:][: 2 * int.from_bytes(entry[8:12], "little")].decode("utf-16-le")
    state, row = SheetState(), 0
    for kind, body in _xlsb_records(_linked_part(archive, "workbook.bin", link)):
        position = int.from_bytes(body[:4], "little")
        if kind == XLSB_ROW:
            row = position
            if body[11] & 0x10:
                state.hidden.append(range(row, row + 1))
        if kind in XLSB_ERRORS:
            state.errors.append((row, position))
        if kind in XLSB_FORMULAS:
            length = {8: 4, 9: 8}.get(kind)  # of a text's count of characters, and of a number
            state.stand_ins[position][row] = length is not None and not any(body[8 : 8 + length])
    return state


def _xlsb_records(part: bytes) -> Iterator[tuple[int, bytes]]:
    stream = io.BytesIO(part)

    def number() -> int:
        """Seven bits a byte, lowest first. The eighth says that more follow."""
        byte = stream.read(1)[0]
        return byte if byte < 0x80 else byte - 0x80 + (number() << 7)

    while stream.tell() < len(part):
        yield number(), stream.read(number())
