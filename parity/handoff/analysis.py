"""analysis.R: the headline values as a statistician would compute them, written for one audit.

The R code is in templates/handoff/analysis. It is there to be read, and has no line for a value
that the audit lacks or found undefined. reproduce.R is the exhaustive check.
"""

import re
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import Any

from parity.handoff import documents
from parity.handoff.columns import Column, Kind, columns
from parity.model.check import Check
from parity.model.place import APPARENT, At, Key
from parity.model.results import Results

MOST_LINES = 60
FIRST_TO_GO = ("youden_threshold", "mcc", "average_precision", "log_loss", "kappa", "f1")
R_NAME = re.compile(
    r"(?!(if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_.*)?)$)"
    r"[A-Za-z][A-Za-z0-9_.]*"
)
READ_AS: dict[Kind, str] = {
    **dict.fromkeys(("row", "cluster", "count"), "integer"),
    **dict.fromkeys(("class", "group", "carried"), "character"),
    "number": "numeric",
    "exact": "NULL",
}


def analysis_script(results: Results) -> bytes:
    script = _rendered(results, left_out=())
    for count in range(len(FIRST_TO_GO) + 1):
        if len(results.layout.models) == 1 and script.count(b"\n") > MOST_LINES:
            script = re.sub(rb"\n\n+", b"\n", _rendered(results, FIRST_TO_GO[:count]))
    return script


class PythonValues:
    """Those of one printed table. A template asks before each line of R, which lists the value."""

    def __init__(
        self, checks: dict[Key, Check], first: Key, positive: str, left_out: Collection[str]
    ) -> None:
        self._checks, self._first = checks, first
        self._positive, self._left_out = positive, left_out
        self.listed: dict[str, tuple[float, ...]] = {}

    def check(
        self, statistic: str, at: At | None = None, *, only_there: bool = False, **place: Any
    ) -> Check | None:
        """At a threshold that was chosen on the rows, it is the one without cross-validation."""
        for where in [at] if at or only_there else [APPARENT, None]:
            for class_ in (None, self._positive):
                key = self._first._replace(statistic=statistic, class_=class_, at=where)
                if check := self._checks.get(key._replace(**place)):
                    return check if check.python is not None else None
        return None

    def estimate(self, statistic: str, name: str = "", **place: Any) -> bool:
        return self._list(name or statistic, [self.check(statistic, **place)])

    def interval(self, statistic: str, bounds: str = "", name: str = "", **place: Any) -> bool:
        """False also where the report falls back on another method than the usual one."""
        bounds, value = bounds or statistic, self.check(statistic, **place)
        place |= {"at": value and value.key.at, "only_there": True}
        ends = [self.check(bounds + end, **place) for end in ("_lower", "_upper")]
        usual = [end if end and not end.method else None for end in ends]
        return self._list(name or bounds, [value, *usual])

    def _list(self, name: str, checks: list[Check | None]) -> bool:
        values = tuple(check.python for check in checks if check and check.python is not None)
        if wanted := len(values) == len(checks) and name not in self._left_out:
            self.listed[name] = values
        return wanted


def _rendered(results: Results, left_out: Collection[str]) -> bytes:
    layout, checks = results.layout, {check.key: check for check in results.checks}
    headings = columns(layout)

    def column(kind: Kind, source: str) -> str:
        """By name if R takes that as it is, else by position."""
        heading = headings[Column(kind, source)]
        read = [name for each, name in headings.items() if each.kind != "exact"]
        return (
            f"cases${heading}"
            if R_NAME.fullmatch(heading)
            else f"cases[[{read.index(heading) + 1}]]"
        )

    def python_values(model: str, versus: str | None = None) -> PythonValues:
        return PythonValues(checks, Key("", model, versus=versus), results.classes[0], left_out)

    weighted = layout.design.weight_type == "sampling"
    return documents.render(
        "analysis.R",
        results=results,
        layout=layout,
        settings=results.settings,
        design=layout.design,
        binary=len(results.classes) == 2,
        weighted=weighted,
        designed=weighted or layout.design.cluster_column is not None,
        column=column,
        column_types=list(_runs(READ_AS[each.kind] for each in headings)),
        python_values=python_values,
    )


def _runs(types: Iterator[str]) -> Iterator[str]:
    for name, same in groupby(types):
        count = len(list(same))
        yield from [f'rep("{name}", {count})'] if count > 2 else [f'"{name}"'] * count
