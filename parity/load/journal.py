"""The record of what the loader guessed and cleaned."""

import hashlib
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from parity.load.ambiguities import Ambiguity
from parity.model.file_form import FileForm
from parity.model.lists import first_few
from parity.model.message import Message, message
from parity.model.sample import Integers
from parity.model.source import Source

LONGEST_QUOTE = 60


class Journal:
    def __init__(self, name: str, file_bytes: bytes | None = None) -> None:
        self.name = name
        self.from_file = file_bytes is not None
        self.form: FileForm | None = None
        self.ambiguities: list[Ambiguity] = []
        """What could have been read in another way. `parity.doubts` asks about it."""
        self.left_out: dict[str, Integers] = defaultdict(lambda: np.empty(0, np.int64))
        """The numbers of the rows that are not audited, by the reason."""
        self.lacking: dict[str, Integers] = {}
        """Those of the incomplete ones, by each column in which they lack a value."""
        self.joined: Journal | None = None
        """That of the second table."""
        self._repairs: list[Message] = []
        self._digest = hashlib.sha256(file_bytes or b"")
        self._steps: list[Message] = []
        self._warnings: list[Message] = []

    def step(self, step: Message) -> None:
        if step not in self._steps:
            self._steps.append(step)

    def repair(self, step: Message) -> None:
        """A step that drops a row or changes a value, which R's own reading would not repeat."""
        self.step(step)
        self._repairs.append(step)

    def warn(self, warning: Message) -> None:
        """A note for page 1. Whatever could change a number is a doubt."""
        if warning not in self._warnings:
            self._warnings.append(warning)

    @property
    def sha256(self) -> str:
        return self._digest.hexdigest()

    def fingerprint(self, description: object, values: Any = b"") -> None:
        """Data in memory have no bytes of their own, so the values that are used stand in."""
        if not self.from_file:
            self._digest.update(ascii(description).encode())
            self._digest.update(values)

    def source(self, rows_used: int, by_outcome: Mapping[str, int] | None = None) -> Source:
        left_out = {reason: len(rows) for reason, rows in self.left_out.items()}
        steps, warnings = self._steps, self._warnings
        if other := self.joined:
            heading = [message("In reading {name}:", name=other.name)] if other._steps else []
            steps, warnings = [*steps, *heading, *other._steps], warnings + other._warnings
        return Source(
            name=self.name,
            sha256=self.sha256,
            from_file=self.from_file,
            rows_read=rows_used + sum(left_out.values()),
            rows_excluded=sum(left_out.values()),
            rows_weightless=left_out.get("weightless", 0),
            rows_unmatched=left_out.get("unmatched", 0),
            rows_unselected=left_out.get("unselected", 0),
            rows_no_cases=left_out.get("no_cases", 0),
            incomplete_by_class=dict(by_outcome or {}),
            form=self.form,
            repairs=tuple(self._repairs),
            steps=tuple(steps),
            warnings=tuple(warnings),
        )


def quoted(text: str) -> str:
    return repr(text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…")


def as_argument(text: str) -> str:
    """For advice that is pasted into a shell. cmd.exe knows only double quotes."""
    if re.fullmatch(r"[\w.+=:/-]+", text):
        return text
    if not text.isprintable():
        return quoted(text)
    return shlex.quote(text) if re.search(r'["$`\\]|!(?!=)', text) else f'"{text}"'


def listed(items: Iterable[object], most: int = 8) -> str:
    """The first few items, with text in quotes. It holds no words, so it needs no translation."""
    first = islice(items, most + 1)
    return first_few([quoted(item) if isinstance(item, str) else str(item) for item in first], most)
