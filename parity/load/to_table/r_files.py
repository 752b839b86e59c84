"""R's .rds and .RData files. rdata parses them, and only the used columns are converted."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from operator import length_hint
from typing import Any

import numpy as np

from parity.load.journal import Journal, listed, quoted
from parity.load.table import Table
from parity.load.to_table import frames
from parity.load.to_table.damaged_files import refusing_damage
from parity.load.to_table.stats_files import library
from parity.load.to_table.value_labels import with_value_labels
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings

# rdata fails alike on a damaged file and on an object that it does not know.
ADVICE = (
    "It may hold objects that only R can read, such as a fitted model or raw bytes. In R, save the "
    "data frame alone with saveRDS(frame, file), with only the columns that the audit uses. If it "
    "holds nothing else, it may be damaged or cut short."
)


@dataclass(frozen=True)
class RObject:
    """A parsed object, whose attributes can be read without converting its values."""

    node: Any
    converter: Any

    def value(self) -> Any:
        return self.converter.convert(self.node)

    def attributes(self) -> Iterator[tuple[str, "RObject"]]:
        return self._pairs(self.node.attributes)

    def attribute(self, name: str) -> Any:
        found = dict(self.attributes()).get(name)
        return None if found is None else found.value()

    def is_a(self, kind: str) -> bool:
        classes = self.attribute("class")
        return classes is not None and kind in list(classes)

    @property
    def is_table(self) -> bool:
        shape = self.attribute("dim")
        return self.is_a("data.frame") or (shape is not None and len(shape) == 2)

    def members(self) -> list[tuple[str, "RObject"]]:
        """Of a workspace or a named list. Unlike a dict, it keeps a name that occurs twice."""
        if self.node.info.type.name == "LIST":
            return list(self._pairs(self.node))
        names = self.attribute("names")
        if self.node.info.type.name != "VEC" or names is None:
            return []
        nodes = zip(names, self.node.value, strict=True)
        return [(str(name), replace(self, node=node)) for name, node in nodes]

    def _pairs(self, node: Any) -> Iterator[tuple[str, "RObject"]]:
        while node is not None and node.info.type.name == "LIST":
            yield str(self.converter.convert(node.tag)), replace(self, node=node.value[0])
            node = node.value[1]


def r_table(data: bytes, settings: Settings, journal: Journal) -> Table:
    with _reading(journal):
        frame = _saved_object(data, settings, journal)
        columns = list(_columns(frame))
        if not columns and hasattr(matrix := frame.value(), "to_pandas") and matrix.ndim == 2:
            return frames.table(matrix.to_pandas(), settings)
    if not columns:
        raise InputError(
            f"{journal.name} holds no data frame. In R, save one with saveRDS(frame, file)."
        )
    names = [name for name, _, _ in columns]

    def values(position: int) -> Any:
        name, column, part = columns[position]
        with _reading(journal):
            value = column.value()
            if part is not None:
                return np.asanyarray(value)[:, part]
            return _list_cells(value, name) if isinstance(value, list) else value

    with _reading(journal):
        labelled = [at for at, (_, each, _) in enumerate(columns) if each.is_a("haven_labelled")]
        labels = {at: found for at in labelled if (found := _value_labels(columns[at][1]))}
    table = frames.table_of(names, values, settings, length_hint(columns[0][1].node.value))
    return with_value_labels(table, labels, settings, journal)


def r_matrix(data: bytes, settings: Settings, journal: Journal) -> Any:
    with _reading(journal):
        value = _saved_object(data, settings, journal).value()
    if isinstance(value, dict) and "table" in value:
        journal.step(message("The matrix is the table of a result of caret's confusionMatrix."))
        value = value["table"]
    if hasattr(value, "to_pandas") and value.ndim == 2:
        return value.to_pandas()
    return value


@contextmanager
def _reading(journal: Journal) -> Iterator[None]:
    # rdata warns of each class that it does not know, such as a tibble, and reads what is inside.
    with refusing_damage("R data", journal, ADVICE), warnings.catch_warnings(action="ignore"):
        yield


def _saved_object(data: bytes, settings: Settings, journal: Journal) -> RObject:
    rdata = library("rdata", journal)
    is_workspace = data.startswith(b"RD")
    expanders = rdata.parser.DEFAULT_ALTREP_MAP
    parsed = rdata.parser.parse_data(
        data,
        extension=".rda" if is_workspace else ".rds",
        altrep_constructor_dict={
            **expanders,
            b"deferred_string": partial(_deferred_text, expanders[b"deferred_string"]),
        },
    )
    converter = rdata.conversion.SimpleConverter(
        {**rdata.conversion.DEFAULT_CLASS_MAP, **CONSTRUCTORS},
        default_encoding=settings.encoding or "utf-8",
        force_default_encoding=settings.encoding is not None,
    )
    saved = RObject(parsed.object, converter)
    if not is_workspace:
        return saved
    tables = {name: member for name, member in saved.members() if member.is_table}
    if len(tables) != 1:
        raise InputError(
            f"{journal.name} must hold exactly one table, and has {listed(tables) or 'none'}. "
            "In R, save the right one with saveRDS(frame, file)."
        )
    ((name, table),) = tables.items()
    journal.step(message("The R object {name} was read.", name=quoted(name)))
    return table


def _columns(frame: RObject, prefix: str = "") -> Iterator[tuple[str, RObject, int | None]]:
    """Named as R prints them: the column `a` of a matrix or frame `m` is `m.a`."""
    for name, column in frame.members():
        if column.is_a("data.frame"):
            yield from _columns(column, f"{prefix}{name}.")
            continue
        parts = _column_names(column)
        if len(parts) < 2:
            yield prefix + name, column, None
        else:
            yield from ((f"{prefix}{name}.{part}", column, at) for at, part in enumerate(parts))


def _column_names(matrix: RObject) -> Sequence[str]:
    axes = matrix.attribute("dimnames") if matrix.node.info.type.name != "STR" else None
    axes = list(axes.values()) if isinstance(axes, dict) else axes
    return () if axes is None or len(axes) != 2 or axes[1] is None else list(axes[1])


def _list_cells(cells: list[Any], name: str) -> list[Any]:
    """Named vectors and lists become records, so that the names say which class is which."""
    plain = [_record(cell) for cell in cells]
    if len({frozenset(cell) for cell in plain if isinstance(cell, dict)}) > 1:
        raise InputError(
            f"The values in column {name!r} have other names in some rows than in others. "
            "Name each by its class, in every row."
        )
    return plain


def _record(cell: Any) -> Any:
    if isinstance(cell, dict):
        return {str(k): v.item() if getattr(v, "size", 0) == 1 else v for k, v in cell.items()}
    if not hasattr(cell, "coords"):
        return cell
    # A row of a matrix has its names along its longer side.
    cell = cell.squeeze()
    if cell.ndim != 1 or cell.dims[0] not in cell.coords:
        return cell.to_numpy().reshape(-1)
    return dict(zip(map(str, cell[cell.dims[0]].values), cell.values.tolist(), strict=True))


def _deferred_text(expand: Any, state: Any) -> Any:
    """R saves as.character(numbers) as the numbers, and rdata would spell their NA as "nan"."""
    info, texts = expand(state)
    for at in np.flatnonzero(np.isnan(_doubles(state.value[0].value))):
        texts[at].value = None
    return info, texts


def _value_labels(column: RObject) -> dict[object, str]:
    codes = dict(column.attributes()).get("labels")
    if codes is None:
        return {}
    values = np.asarray(codes.value()).tolist()
    return dict(zip(values, map(str, codes.attribute("names")), strict=True))


def _declared_missing(values: Any, attributes: Any) -> Any:
    """haven keeps the codes that SPSS declares missing, and R's is.na is true of them."""
    missing = np.isin(values, attributes.get("na_values", []))
    if "na_range" in attributes:
        low, high = attributes["na_range"]
        missing |= (values >= low) & (values <= high)
    return np.ma.array(values, mask=missing)


def _factor(codes: Any, attributes: Any) -> Any:
    """addNA makes NA a level, which pandas refuses."""
    import pandas as pd

    levels = [None, *attributes["levels"]]
    known = list(dict.fromkeys(level for level in levels if level is not None))
    code_of = {level: code for code, level in enumerate(known)}
    lookup = np.array([code_of.get(level, -1) for level in levels])
    codes = np.nan_to_num(np.ma.filled(np.asanyarray(codes), 0)).astype(np.intp).ravel()
    is_ordered = "ordered" in list(attributes["class"])
    return pd.Categorical.from_codes(lookup[codes], pd.Index(known), ordered=is_ordered)


def _integer64(doubles: Any, attributes: Any) -> Any:
    """bit64 keeps each integer in the bits of a double, and NA as the lowest integer."""
    integers = np.array(doubles, np.float64).view(np.int64)
    return np.ma.array(integers, mask=integers == np.iinfo(np.int64).min)


def _date(days: Any, attributes: Any) -> Any:
    return np.floor(_finite(days)).astype("datetime64[D]")


def _time(seconds: Any, attributes: Any) -> Any:
    """In the zone that was saved with it, or else in UTC."""
    import pandas as pd

    times = pd.to_datetime(np.round(_finite(seconds) * 1e6), unit="us", utc=True)
    zone = str(next(iter(attributes.get("tzone", ())), "")) or "UTC"
    return times.tz_convert(zone).tz_localize(None).to_numpy()


def _doubles(numbers: Any) -> Any:
    return np.ma.filled(np.asanyarray(numbers).astype(np.float64), np.nan)


def _finite(numbers: Any) -> Any:
    return np.where(np.isfinite(doubles := _doubles(numbers)), doubles, np.nan)


CONSTRUCTORS = {
    "factor": _factor,
    "ordered": _factor,
    "integer64": _integer64,
    "haven_labelled_spss": _declared_missing,
    "Date": _date,
    "POSIXct": _time,
}
