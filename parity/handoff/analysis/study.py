"""What analysis.R needs to know of an audit, and how it names the columns of data.csv."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parity.handoff.columns import Column, Kind, columns
from parity.handoff.r_text import WIDTH, string
from parity.model.layout import ModelLayout
from parity.model.place import Key
from parity.model.results import Results
from parity.store.checks_table import csv_cell

RESERVED = re.compile(
    "if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_.*)?"
)


class Measure(NamedTuple):
    name: str
    code: str
    python: tuple[float, ...]


class Study:
    def __init__(self, results: Results) -> None:
        self.results, self.layout, self.settings = results, results.layout, results.settings
        self.binary = len(results.classes) == 2
        self.positive = results.classes[0]
        self.has_rows = self.layout.truth_column is not None
        self.weighted = self.layout.design.weight_type == "sampling"
        self.designed = self.weighted or self.layout.design.cluster_column is not None
        self.headings = columns(self.layout)
        self._checks = {check.key: check for check in results.checks}

    def column(self, kind: Kind, source: str) -> str:
        """By name if R takes that as it is, else by position."""
        heading = self.headings[Column(kind, source)]
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9_.]*", heading) and not RESERVED.fullmatch(heading):
            return f"cases${heading}"
        return f"cases[[{list(self.headings.values()).index(heading) + 1}]]"

    def value(self, key: Key) -> float | None:
        check = self._checks.get(key)
        return check.python if check else None

    def has_curve(self, model: ModelLayout) -> bool:
        scored = self.binary and bool(model.score_columns)
        return scored and self.value(Key("auc", model.name)) is not None

    def is_lower(self, model: ModelLayout) -> bool:
        return self.settings.direction_of(model.name) == "lower"

    def measure(
        self,
        key: Key,
        estimate: str,
        with_interval: str | None = None,
        *,
        first: str = "",
        interval_of: str = "",
    ) -> Iterator[Measure]:
        """The code `with_interval` gives three numbers. `first` is a line that both need."""
        value, name = self.value(key), interval_of or key.statistic
        if value is None:
            return
        ends = [self._checks.get(key._replace(statistic=name + e)) for e in ("_lower", "_upper")]
        usual = [e.python for e in ends if e and e.python is not None and not e.method]
        python: tuple[float, ...] = (value,)
        code = estimate
        if with_interval and len(usual) == 2:
            python, code = (value, *usual), with_interval
        elif with_interval and any(end and end.method for end in ends):
            code += "  # the report has another interval here"
        yield Measure(name, f"{first}\nr${name} <- {code}".lstrip(), python)


def as_read(label: str) -> str:
    """A label as read.csv gives it: with any guarding apostrophe, and one kind of line end."""
    return string(re.sub(r"\r\n?", "\n", str(csv_cell(label))))


def wrapped(opening: str, items: Sequence[str], most_lines: int = 10, width: int = WIDTH) -> str:
    """A call that fills its lines. A very long list gets long lines, not many."""
    lines = [opening + items[0]]
    for item in items[1:]:
        if len(lines[-1]) + len(item) + 5 <= width:
            lines[-1] += f", {item}"
        else:
            lines[-1] += ","
            lines.append(f"  {item}")
    if len(lines) > most_lines:
        return wrapped(opening, items, most_lines, width * 3 // 2)
    return "\n".join(lines) + ")"
