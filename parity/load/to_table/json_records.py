"""JSON Lines, a JSON list of records, or a JSON object of columns."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import pyarrow as pa

from parity.load.journal import Journal, quoted
from parity.load.table import Cells, Table
from parity.load.to_table import frames
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings

BLOCK_BYTES = 2**24
GAP = re.compile(r"\s*")
SECOND_RECORD = re.compile(rb"\}\s*[\r\n]\s*\{")
# Arrow would round such an integer to a double, and so could merge two labels or scores.
HUGE_INTEGER = re.compile(rb":\s*-?[0-9]{16,}\s*[,}]")


@dataclass(frozen=True)
class Conflict:
    """In place of the two values of a key that stands twice. It matters only if it is used."""

    key: str


def json_table(text: bytes, settings: Settings, journal: Journal) -> Table:
    lines = _read_lines_quickly(text)
    if lines is None:
        return _slow_table(_columns(list(_documents(text, journal)), journal), settings)
    table = frames.table(lines, settings)

    def fetch(positions: Sequence[int]) -> Cells:
        # Arrow takes text that looks like a date for one, which would respell a label.
        if any(pa.types.is_timestamp(lines.schema.types[position]) for position in positions):
            columns = _columns(list(_documents(text, journal)), journal)
            return _slow_table({n: columns[n] for n in table.names}, settings).fetch(positions)
        return table.fetch(positions)

    kinds = enumerate(lines.schema.types)
    dear = [at for at, kind in kinds if pa.types.is_nested(kind) or pa.types.is_timestamp(kind)]
    return replace(table, fetch=fetch, bulky=dear)


def _slow_table(columns: Mapping[str, Sequence[Any]], settings: Settings) -> Table:
    names = list(columns)

    def values(position: int) -> Sequence[Any]:
        _refuse_conflicts(columns[names[position]])
        return columns[names[position]]

    return frames.table_of(names, values, settings, max(map(len, columns.values()), default=0))


def _refuse_conflicts(values: Sequence[Any]) -> None:
    for value in values:
        if isinstance(value, Conflict):
            raise InputError(
                f"A JSON record has the key {quoted(value.key)} twice. Keep one of them."
            )


def json_matrix(text: bytes, journal: Journal) -> Any:
    documents = list(_documents(text, journal))
    if len(documents) == 1 and isinstance(documents[0], dict):
        raise InputError(
            "A matrix in JSON must be a list of rows, since an object does not say which of its "
            "keys are rows. Save it as a list, or as CSV."
        )
    rows = documents[0] if len(documents) == 1 else documents
    if isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows):
        columns = _columns(rows, journal)
        _refuse_conflicts(list(chain.from_iterable(columns.values())))
        return [list(columns), *zip(*columns.values(), strict=True)]
    return rows


def _read_lines_quickly(text: bytes) -> pa.Table | None:
    """None where Arrow cannot: another layout, a column of mixed types, or broken JSON."""
    from pyarrow import json as arrow_json

    if not text[:64].lstrip().startswith(b"{") or not SECOND_RECORD.search(text):
        return None
    if HUGE_INTEGER.search(text):
        return None
    try:
        options = arrow_json.ReadOptions(block_size=BLOCK_BYTES)
        table = arrow_json.read_json(pa.BufferReader(text), options)
        table.validate(full=True)
    except pa.ArrowException:
        return None
    return table


def _documents(data: bytes, journal: Journal) -> Iterator[Any]:
    text = data.decode()
    decoder = json.JSONDecoder(object_pairs_hook=_record)
    position = 0
    while (gap := GAP.match(text, position)) and gap.end() < len(text):
        try:
            document, position = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None) or text.count("\n", 0, gap.end()) + 1
            reason = getattr(error, "msg", "a value is too long or too deeply nested")
            raise InputError(
                f"{journal.name} is not valid JSON at line {line} ({reason}). Mend that line."
            ) from None
        yield document


def _record(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        record |= {key: Conflict(key) for key, value in pairs if value != record[key]}
    return record


def _columns(documents: list[Any], journal: Journal) -> Mapping[str, Sequence[Any]]:
    records = documents
    if len(documents) == 1 and isinstance(documents[0], list):
        records = documents[0]
    elif len(documents) == 1 and isinstance(whole := documents[0], dict):
        if columns := _object_of_columns(whole):
            return columns
        lists = [key for key, value in whole.items() if value and isinstance(value, list)]
        if len(lists) == 1 and isinstance(whole[lists[0]][0], dict):
            records = whole[lists[0]]
            journal.step(message("The rows were read from the list {key}.", key=quoted(lists[0])))
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(
                f"Row {number} of {journal.name} is not a JSON object. "
                'Give one object for each case, such as {"truth": 1, "score": 0.8}.'
            )
    names = dict.fromkeys(chain.from_iterable(records))
    return {name: [record.get(name) for record in records] for name in names}


def _object_of_columns(whole: Mapping[str, Any]) -> Mapping[str, Sequence[Any]]:
    values = list(whole.values())
    _refuse_conflicts(values)
    if len(values) > 1 and all(isinstance(value, list) for value in values):
        return whole
    if len(values) > 1 and all(isinstance(value, dict) for value in values):
        # The default of pandas: each column maps the index to its values.
        index = dict.fromkeys(chain.from_iterable(values))
        return {name: [column.get(key) for key in index] for name, column in whole.items()}
    return {}
