"""The rows that a bundle's numbers are recomputed from, and the files that they came from."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from parity.handoff.columns import ROW, Column, columns
from parity.handoff.manifest import Contents, plain_name, sha256
from parity.handoff.rows_file import data_csv, excluded_csv, lacking_in
from parity.handoff.rows_reader import read_sample, text_frame
from parity.handoff.verify.findings import Files, Findings, reading
from parity.load import load
from parity.model.errors import InputError
from parity.model.results import Results
from parity.model.sample import Integers, Sample
from parity.store import migration


class Original(NamedTuple):
    """The files that the caller names."""

    data: Path | None = None
    joined: Path | None = None


def sample_of(
    files: Files,
    contents: Contents,
    stored: Results,
    given: Original,
    scratch: Path,
    found: Findings,
) -> tuple[Sample | None, Path | None]:
    """The rows, if the bundle or the caller has them; and the input, if R may read it."""
    path, loaded = given.data, None
    if path is not None:
        loaded = _loaded(path, stored, given.joined)
        if loaded.source.sha256 != stored.source.sha256 and stored.source.from_file:
            raise InputError(f"{path} is not the file that was audited: its SHA-256 differs.")
    elif contents.input:
        with reading(contents.input, files) as content:
            if sha256(content) != stored.source.sha256:
                raise ValueError("its SHA-256 is not the one in the report")
            loaded = _loaded(path := unpacked(files, contents.input, scratch), stored)
        # An rds file can hold code, so R gets only text from a bundle.
        path = path if stored.source.form and stored.source.form.format == "csv" else None
    sample = None
    if loaded is None:
        found.by_hash.append("that data.csv holds the input's rows (--data FILE shows that)")
    else:
        with reading("results.json", files):
            sample = _as_audited(loaded, stored, found)
    if not contents.has_data and "data.csv" not in files:
        return sample, path
    with reading("data.csv", files) as content:
        bundled = read_sample(text_frame(content), stored)
        if sample is not None and data_csv(sample) != data_csv(bundled):
            found.files.append("data.csv does not hold the rows of the original input.")
    if bundled.row_numbers is not None:
        lacking = _excluded(files, bundled, None if "source" in found.excused else loaded)
        bundled = replace(bundled, excluded=lacking)
    return bundled, path


def _as_audited(loaded: Sample, stored: Results, found: Findings) -> Sample:
    if "source" not in found.excused:
        if stored.source.from_file and _account(loaded) != _account(stored):
            found.files.append("results.json does not tell how the original input is read.")
        return loaded
    cells = text_frame(data_csv(loaded))
    if loaded.row_numbers is not None:
        numbers = cells[columns(stored.layout)[Column("row", ROW)]].astype(int)
        cells = cells[numbers.isin(loaded.row_numbers[migration.rows_kept(loaded, stored)])]
    return read_sample(cells, stored)


def unpacked(files: Files, name: str, scratch: Path) -> Path:
    """For the readers that want a path. The name keeps its ending, and loses its folders."""
    with reading(name, files) as content:
        path = scratch / plain_name(name)
        path.write_bytes(content)
    return path


def _loaded(path: Path, stored: Results, joined: Path | None = None) -> Sample:
    """A joined file is one that the caller names, never the path in the stored settings."""
    if (stored.settings.on or stored.settings.by_line) and joined is None:
        raise InputError("The audit joined two files. Give the second with --join FILE.")
    is_matrix = stored.settings.rows is not None
    settings = replace(stored.settings, matrix=str(path.absolute()) if is_matrix else None)
    settings = replace(settings, join=str(joined) if joined else None)
    return load(None if is_matrix else path.absolute(), settings)


def _account(of: Sample | Results) -> object:
    source = of.source
    # A file may have been renamed since.
    told = [
        (each.text, {name: value for name, value in each.values.items() if name != "name"})
        for each in (*source.steps, *source.warnings)
    ]
    return source.rows_read, source.rows_excluded, told


def _excluded(files: Files, bundled: Sample, loaded: Sample | None) -> dict[str, Integers]:
    """The rows that each column cost, as excluded.csv has them."""
    assert bundled.row_numbers is not None
    with reading("excluded.csv", files) as content:
        listed = text_frame(content)
        if len(listed) != bundled.source.rows_excluded:
            raise ValueError(f"the report leaves out {bundled.source.rows_excluded:,} rows")
        if np.isin(pd.to_numeric(listed["row"], errors="coerce"), bundled.row_numbers).any():
            raise ValueError("it lists a row that is in data.csv")
        if loaded is not None and not listed.equals(text_frame(excluded_csv(loaded))):
            raise ValueError("the original input has other rows left out")
        lacking = defaultdict(list)
        for row, reason in zip(listed["row"], listed["reason"], strict=True):
            for column in lacking_in(reason):
                lacking[column].append(int(row))
        return {column: np.array(rows) for column, rows in lacking.items()}
