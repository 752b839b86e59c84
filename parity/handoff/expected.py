"""Python's values, in the two files that reproduce.R holds its own against."""

import io
from collections.abc import Mapping

import numpy as np

from parity.catalogue import as_computed, original
from parity.compare.checks import NOT_FROM_PYTHON
from parity.handoff.csv_text import hexadecimal, quoted
from parity.model.check import Check
from parity.model.place import Key
from parity.model.results import Results
from parity.model.sample import Floats

HEADING = "check,statistic,model,class,group,versus,at,tolerance,points,python,hex:python"
VALUES_AT_ONCE = 200_000


def checks(results: Results) -> list[Check]:
    """Those that R can compute from data.csv. The others need the original file, and come last."""
    return [check for check in results.checks if check.family != original.FAMILY]


def values_csv(results: Results) -> bytes:
    lines = (_line(number, check, results) for number, check in enumerate(checks(results), 1))
    return "\n".join([HEADING, *lines, ""]).encode()


def _line(number: int, check: Check, results: Results) -> str:
    if check.curve:
        value = [str(check.curve.size), "", ""]
    elif check.reason == NOT_FROM_PYTHON:
        value = ["", "", ""]  # not NA, which an undefined value in R would match
    else:
        exact = hexadecimal(check.python)
        value = ["", repr(check.python) if "0x" in exact else exact, exact]
    place = ["" if part is None else quoted(part) for part in check.key.cells]
    kind = as_computed(check.family, check.statistic, results.settings).kind
    return ",".join([str(number), *place, kind, *value])


def curves_csv(results: Results, curves: Mapping[Key, Floats]) -> bytes:
    """Every point of every curve, one coordinate after the other, as R stores a matrix."""
    parts = [b"check,hex:python\n"]
    for number, check in enumerate(results.checks, 1):
        values = curves[check.key].ravel(order="F") if check.key in curves else np.empty(0)
        for start in range(0, len(values), VALUES_AT_ONCE):
            some = values[start : start + VALUES_AT_ONCE].astype(float).tolist()
            parts.append("".join(f"{number},{hexadecimal(value)}\n" for value in some).encode())
    return b"".join(parts)


def read_curves(content: bytes, results: Results) -> dict[Key, Floats]:
    """Each curve as one long vector. Raises ValueError or LookupError if the file is damaged."""
    import pandas as pd  # slow to import, and an audit does not need it

    table = pd.read_csv(io.BytesIO(content), dtype={"hex:python": object}, na_filter=False)
    keys = {number: check.key for number, check in enumerate(results.checks, 1)}
    return {
        keys[int(str(number))]: np.array(
            [np.nan if cell == "NA" else float.fromhex(cell) for cell in cells]
        )
        for number, cells in table.groupby("check")["hex:python"]
    }
