"""Holding the loaded rows against R's own reading of the original file."""

from math import nan
from pathlib import Path
from typing import NamedTuple

import numpy as np

from parity.catalogue import STATISTICS, original
from parity.catalogue.plan import Expected
from parity.compare.checks import compare
from parity.engine.original import compute
from parity.load.spelling import missing_words
from parity.model.check import Check
from parity.model.message import Message, message
from parity.model.readings import Origin, Readings
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.reference.original import request
from parity.reference.session import Session

READERS = {"csv": "data.table::fread", "rds": "base::readRDS"}
NO_R = message("R was not run.")


class Rereading(NamedTuple):
    checks: tuple[Check, ...] = ()
    why_not: Message | None = None


def reread(
    path: Path | None, sample: Sample, settings: Settings, session: Session | None
) -> Rereading:
    if why_not := _obstacle(path, sample, settings):
        return Rereading(why_not=why_not)
    assert path is not None
    assert sample.source.form is not None
    tasks = original.tasks(sample)
    told = request(path, sample, settings, missing_words(settings), tasks)
    answer = session.ask("read_original", **told) if session else None
    if answer is None:
        return Rereading(why_not=NO_R)
    if "declined" in answer:
        return Rereading(why_not=_declined(answer["declined"][0], answer["column"][0]))
    keys = [task.key for task in tasks]
    origin = Origin("derived", READERS[sample.source.form.format], nan)
    r = Readings(dict(zip(keys, np.frombuffer(answer["values"]).tolist(), strict=True)))
    r.origins = dict.fromkeys(keys, origin)
    family = original.FAMILY
    expected = (Expected(key, family, STATISTICS[family, key.statistic]) for key in keys)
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
