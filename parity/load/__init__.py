"""Files and frames in, a checked Sample out: first `to_table`, then `to_sample`."""

import os
import re
from dataclasses import replace
from typing import Any

from parity.load.ambiguities import Ambiguity
from parity.load.arrays import Gathered
from parity.load.join import joined
from parity.load.journal import Journal
from parity.load.loaded import Loaded
from parity.load.options import DEFAULTS, FOR_FILES, check_options, refuse_file_options
from parity.load.table import Table
from parity.load.to_sample.fetching import Chooser
from parity.load.to_sample.matrix import matrix_sample
from parity.load.to_sample.rows import row_sample
from parity.load.to_table import files, frames
from parity.model.errors import InputError
from parity.model.sample import Sample
from parity.model.settings import Settings


def load(data: object, settings: Settings, join: object = None) -> Sample:
    """The checked sample in `data`, or an InputError that names the cause and the mend.

    `data` is a path, "-" for standard input, a frame or a mapping of arrays. With `settings.rows`
    it is a confusion matrix, or None if `settings.matrix` names the file. `join` is a frame in
    place of the file that `settings.join` would name.
    """
    return read(data, settings, join, lambda table, free: (), []).sample


def read(
    data: object, settings: Settings, join: object, choose: Chooser, noticed: list[Ambiguity]
) -> Loaded:
    """As `load`, with those of the unused columns that `choose` asks for.

    `noticed` receives what a file could have been read as instead, also if an error follows.
    """
    # --comparator takes a column over from --pred, so that a doubt's remedy can be appended.
    own = tuple(name for name in settings.pred if name not in settings.comparator)
    settings = replace(settings, pred=own)
    is_path = isinstance(data, str | os.PathLike)
    check_options(settings, has_data=data is not None, data_is_path=is_path)
    _check_join(settings, join)
    try:
        if settings.matrix is not None:
            file, journal = files.read_file(settings.matrix, settings)
            journal.ambiguities = noticed
            return matrix_sample(files.grid(file, settings, journal), settings, journal)
        if settings.rows:
            journal = _journal_of(data, settings)
            journal.ambiguities = noticed
            return matrix_sample(frames.grid(data, settings), settings, journal)
        table, journal = _opened(data, settings)
        noticed += journal.ambiguities
        if settings.on or settings.by_line:
            other = _to_join(join, settings)
            noticed += other[1].ambiguities
            table = joined((table, journal), other, settings)
        try:
            return row_sample(table, settings, journal, choose)
        except InputError as error:
            if journal.joined and re.search(r"\b[Rr]ows? [0-9]", str(error)):
                raise InputError(f"{error} Rows are counted in {journal.name}.") from None
            raise
    except MemoryError:
        raise InputError(
            "There is not enough memory to read these data. "
            "Save only the columns that the audit uses, or use a larger machine."
        ) from None


def _journal_of(data: object, settings: Settings) -> Journal:
    journal = Journal(frames.kind(data))
    if isinstance(data, Gathered):
        for step in data.steps:
            journal.step(step)
    refuse_file_options(settings, "data in memory", allowed=())
    return journal


def _opened(data: object, settings: Settings) -> tuple[Table, Journal]:
    if isinstance(data, str | os.PathLike):
        file, journal = files.read_file(os.fsdecode(data), settings)
        return files.table(file, settings, journal), journal
    journal = _journal_of(data, settings)
    return frames.table(data, settings), journal


def _to_join(join: object, settings: Settings) -> tuple[Table, Journal]:
    """The options for reading a file describe the data, so this one's form is detected."""
    unstated: dict[str, Any] = {name: getattr(DEFAULTS, name) for name in FOR_FILES}
    if settings.by_line and join is None:
        unstated["header"] = settings.header
    try:
        return _opened(settings.join if join is None else join, replace(settings, **unstated))
    except InputError as error:
        raise InputError(f"--join: {error}") from None


def _check_join(settings: Settings, join: object) -> None:
    joins = join is not None or settings.join is not None
    if joins and settings.rows:
        raise InputError("A matrix of counts has no ids to join by. Remove --join.")
    if joins and bool(settings.on) == settings.by_line:
        raise InputError(
            "--join pairs the rows in one of two ways. Name the column of ids that both tables "
            "have with --on, or give --by-line if they hold the same cases in the same order."
        )
    if not joins and (settings.on or settings.by_line or settings.unmatched != Settings.unmatched):
        raise InputError(
            "--on, --by-line and --unmatched need a second table. Give it with --join FILE."
        )
