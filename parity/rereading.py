"""Holding the loaded rows against R's own reading of the original file."""

from collections.abc import Callable
from math import nan
from pathlib import Path
from typing import NamedTuple

import numpy as np

from parity.catalogue import STATISTICS, original
from parity.catalogue.plan import Expected
from parity.compare.checks import compare
from parity.engine.original import compute
from parity.load.spelling import missing_words
from parity.load.table import tidy
from parity.load.to_sample.clusters import NO_ID
from parity.load.to_sample.groupings import UNKNOWN
from parity.model.check import Check
from parity.model.message import Message, message
from parity.model.place import Key
from parity.model.readings import Origin, Reading, Readings
from parity.model.results import Results
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.reference.original import Blanks, request
from parity.reference.session import Session

READERS = {"csv": "data.table::fread", "rds": "base::readRDS"}
NO_R = message("R was not run.")
NO_ANSWER = message("R could not be started, or was lost.")


class Rereading(NamedTuple):
    checks: tuple[Check, ...] = ()
    why_not: Message | None = None


def begin(
    path: Path | None, sample: Sample, settings: Settings, session: Session | None
) -> Callable[[], Rereading]:
    """R reads the file beside its other work. Call what this returns once that has finished."""
    if why_not := _obstacle(path, sample, settings) or (None if session else NO_R):
        return lambda: Rereading(why_not=why_not)
    assert path is not None and session is not None
    tasks = original.tasks(sample)
    no_id = [] if settings.missing_value else sorted(NO_ID)
    blanks = Blanks(missing_words(settings), no_id, tidy(settings.missing_group or UNKNOWN))
    collect = session.ask("read_original", **request(path, sample, settings, blanks, tasks))

    def finish() -> Rereading:
        if (answer := collect()) is None:
            return Rereading(why_not=NO_ANSWER)
        if "declined" in answer:
            return Rereading(why_not=_declined(answer["declined"][0], answer["column"][0]))
        values = np.frombuffer(answer["values"]).tolist()
        return _compared(sample, dict(zip((task.key for task in tasks), values, strict=True)))

    return finish


def as_reported(sample: Sample, stored: Results) -> Rereading:
    """Without the file: Python's figures again, beside those that R found in it then."""
    found = {check.key: check.r for check in stored.checks if check.family == original.FAMILY}
    if not found:
        return Rereading(why_not=stored.file_not_read)
    return _compared(sample, {key: nan if r is None else r for key, r in found.items()})


def _compared(sample: Sample, values: dict[Key, Reading]) -> Rereading:
    tasks, form = original.tasks(sample), sample.source.form
    origin = Origin("derived", READERS[form.format if form else "csv"], nan)
    r = Readings(values, origins=dict.fromkeys(values, origin))
    expected = (Expected(t.key, t.family, STATISTICS[t.family, t.key.statistic]) for t in tasks)
    return Rereading(compare(expected, compute(sample, tasks), r))


def _obstacle(path: Path | None, sample: Sample, settings: Settings) -> Message | None:
    form, truths = sample.source.form, [target.truth_column for target in sample.targets]
    if sample.counts is not None:
        return message("The input is a table of counts.")
    if settings.on or settings.by_line:
        return message("The rows come from two tables.")
    if path is None or form is None:
        return message("The rows did not come from a file that can be read again.")
    if form.format not in READERS:
        return message("R is given only CSV, TSV and rds files, not {format}.", format=form.format)
    if len(set(truths)) < len(truths):
        return message("A cell holds several labels.")
    return next(iter(sample.source.repairs), None)


def _declined(code: str, column: str) -> Message:
    if code == "column":
        return message("R's reader finds no single column {column}.", column=repr(column))
    if code == "cells":
        return message("R does not read the cells of {column} as written.", column=repr(column))
    return message("R's reader does not take this file's layout, packing or encoding.")
