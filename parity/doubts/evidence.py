"""What the rules look at: the sample, the settings, and the columns that no option names."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from parity.doubts import names
from parity.load.column import Column, is_nested, is_text, take, text_array, to_arrow, to_mask
from parity.load.journal import as_argument
from parity.load.loaded import Loaded
from parity.load.spelling import missing_words
from parity.load.table import Table
from parity.load.to_sample.clusters import NO_ID, distinct_texts, tidy_ids
from parity.load.to_sample.numbers import plain_numbers
from parity.model.doubt import Doubt, Remedy
from parity.model.message import Message
from parity.model.sample import Codes, Floats, Model, Target
from parity.model.settings import Settings

UNUSED_CELLS = 3_000_000
MOST_UNUSED_COLUMNS = 200
MOST_TELLING_COLUMNS = 8
ROWS_TESTED = 20_000
ROWS_IN_FIRST_LOOK = 500
NO_VALUE = sorted(NO_ID | set(map(str.lower, missing_words(Settings()))))


def worth_reading(table: Table, free: Sequence[int]) -> list[int]:
    """Those with a telling name, and as many as cost little from both ends of the table."""
    telling = (at for kind in names.TELLING for at in free if names.says(kind, table.names[at]))
    room = min(UNUSED_CELLS // max(table.rows, 1), MOST_UNUSED_COLUMNS)
    outermost = sorted(free, key=lambda at: min(at, len(table.names) - at))
    return [*list(dict.fromkeys(telling))[:MOST_TELLING_COLUMNS], *outermost[:room]]


class Unused:
    """A column on the audited rows. Each view of it is made when a rule first asks."""

    def __init__(self, name: str, column: Column) -> None:
        self.name = name
        self.column: pa.Array = to_arrow(column) if isinstance(column, np.ndarray) else column

    def named(self, pattern: re.Pattern[str]) -> bool:
        return names.says(pattern, self.name)

    @cached_property
    def glance(self) -> pa.Array:
        """The values of a few rows, spread over the table."""
        rows = spread(len(self.column), ROWS_IN_FIRST_LOOK)
        texts = pc.utf8_trim_whitespace(distinct_texts(take(self.column, rows))[0])
        return texts.filter(pc.invert(pc.is_in(pc.utf8_lower(texts), text_array(NO_VALUE))))

    @cached_property
    def is_numeric(self) -> bool:
        if pa.types.is_temporal(self.column.type):
            return False
        return len(self.glance) > 0 and not np.isnan(plain_numbers(self.glance)).any()

    @cached_property
    def is_measurement(self) -> bool:
        return self.is_numeric and bool((plain_numbers(self.glance) % 1 != 0).any())

    @cached_property
    def numbers(self) -> Floats:
        return plain_numbers(self.column)

    @cached_property
    def levels(self) -> tuple[pa.Array, Codes]:
        """Its distinct texts, and each row's position among them, or -1 if it has no value."""
        spelled, codes = distinct_texts(self.column)
        texts = tidy_ids(spelled) if is_text(self.column) else spelled
        absent = to_mask(pc.is_in(pc.utf8_lower(texts), text_array(NO_VALUE)))
        if texts.equals(spelled) and not absent.any():
            return texts, codes
        texts, merged = distinct_texts(texts.take(to_arrow(np.arange(len(texts)), absent)))
        return texts, np.append(merged, np.int32(-1))[codes]

    def few_levels(self, most: int) -> list[str]:
        """Its distinct texts, or none if there are more."""
        fits = len(self.glance) <= most and len(self.levels[0]) <= most
        return self.levels[0].to_pylist() if fits else []


class Evidence:
    """Its arrays have each audited row once, however often a frequency weight repeats it."""

    def __init__(self, loaded: Loaded, settings: Settings) -> None:
        self.loaded, self.sample, self.settings = loaded, loaded.sample, settings
        self.rows: Any = slice(None)
        if self.sample.design.weight_type == "frequency":
            self.rows = np.unique(np.asarray(self.sample.row_numbers), return_index=True)[1]
        self.truth: Codes = self.sample.truth[self.rows]

    @cached_property
    def unused(self) -> list[Unused]:
        usable, found = self.loaded.usable, []
        for name, column in self.loaded.unused:
            if name and not is_nested(column) and _can_be_text(column):
                every = usable is None or usable.all()
                found.append(
                    Unused(name, column if usable is None or every else take(column, usable))
                )
        return found

    @property
    def row_numbers(self) -> NDArray[np.int64]:
        return np.asarray(np.asarray(self.sample.row_numbers)[self.rows])

    @cached_property
    def output(self) -> Floats:
        """What the first model says of each row: its score, its true class's, or its label."""
        model = self.sample.models[0]
        said: Any = model.predicted if model.score is None else model.score
        if model.score is None and model.proba is not None:
            said = model.proba[np.arange(len(model.proba)), self.sample.truth]
        return np.asarray(said[self.rows], float)

    def scored(self) -> Iterator[tuple[Target, Model, Floats]]:
        """Each model with a single score, and that score on the rows that the model has."""
        for target in self.sample.targets:
            for model in target.models:
                if model.score is not None:
                    yield target, model, own(model, model.score)


def own(model: Model, values: NDArray[Any]) -> NDArray[Any]:
    return values if model.present is None else values[model.present]


def spread(size: int, most: int = ROWS_TESTED) -> NDArray[np.int64]:
    """Positions drawn once and for all. Even steps could fall in with a pattern of the rows."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).choice(size, most, replace=False, shuffle=False))


def ranks(values: Floats) -> Floats:
    """From 0 to 1, with ties at their mean."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2)[inverse] / len(values))


def option(flag: str, value: object) -> str:
    return f"{flag} {as_argument(str(value))}"


def doubt(
    word: str,
    subject: str,
    evidence: str,
    remedies: Sequence[tuple[str, str]],
    assumed: str,
    statement: Message,
) -> Doubt:
    """One that --assume can settle. `assumed` is what that means, in the message."""
    every = (*remedies, (f"--assume {word}", assumed))
    return Doubt(word, subject, evidence, tuple(Remedy(*each) for each in every), statement)


def short(value: float) -> str:
    return f"{value:.6g}" if abs(value) < 1e6 else f"{value:.15g}"


def _can_be_text(column: Column) -> bool:
    try:
        distinct_texts(column[:1])
    except (pa.ArrowException, ValueError):
        return False
    return True
