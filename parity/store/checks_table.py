"""Every check as a row: checks.csv, and the frame that Python users get."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from math import isinf

from parity.catalogue import source_of
from parity.catalogue.sides import order_of
from parity.model.results import Results

COLUMNS = (
    *("statistic", "model", "class", "group", "versus", "at"),
    *("python", "r", "difference", "status", "points", "r_function", "note"),
    *("evidence", "r_raw"),
)
CRITERIA_COLUMNS = ("criterion", *COLUMNS[:8], "status", "order")
CLAIMS_COLUMNS = ("name", "claimed", "python", "r", "status", "causes")
Cell = str | float | None
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)\s*[=+\-@]|[\t\r']")


def rows(results: Results) -> Iterator[tuple[Cell, ...]]:
    from_labels = {model.name for model in results.models if model.roc_from == "labels"}
    for check in results.checks:
        function, derived = source_of(check, results.settings)
        notes = [
            "From labels, not scores."
            if check.family == "roc" and check.model in from_labels
            else "",
            str(check.reason or ""),
            str(check.method or ""),
        ]
        yield (
            *check.key.cells,
            check.python,
            check.r,
            check.difference,
            check.status,
            check.curve.size if check.curve else None,
            f"derived in R from {function}" if derived else function,
            " ".join(filter(None, notes)) or None,
            check.evidence,
            check.r_raw,
        )


def criteria_rows(results: Results) -> Iterator[tuple[Cell, ...]]:
    checks = {check.key: check for check in results.checks}
    for criterion in results.criteria:
        for outcome in criterion.outcomes:
            check = criterion.as_judged(outcome, checks[criterion.key(outcome)])
            order = str(order_of(check) or "") or None
            yield criterion.text, *check.key.cells, check.python, check.r, outcome.status, order


def claims_rows(results: Results) -> Iterator[tuple[Cell, ...]]:
    for claim in results.claims:
        values = (None if x is None else float(x) for x in (claim.claimed, claim.python, claim.r))
        yield claim.name, *values, claim.status, ", ".join(claim.causes) or None


def as_csv(results: Results) -> bytes:
    return table_csv(COLUMNS, rows(results))


def table_csv(columns: Iterable[str], table: Iterable[Iterable[Cell]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(csv_cell, row) for row in table)
    return text.getvalue().encode()


def csv_cell(value: Cell) -> Cell:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if isinstance(value, float) and isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return value
