"""Where the engine writes its values down, under their keys."""

from math import nan

import numpy as np

from parity.engine.undefined import Undefined, Values
from parity.model.readings import Key, Readings


def record(
    readings: Readings,
    values: Values,
    model: str,
    class_: str | None = None,
    group: str | None = None,
    versus: str | None = None,
    at: str | None = None,
) -> None:
    for statistic, value in values.items():
        key = Key(statistic, model, class_, group, versus, at)
        if isinstance(value, Undefined):
            readings.values[key], readings.reasons[key] = nan, value.reason
        else:
            readings.values[key] = value if isinstance(value, np.ndarray) else float(value)
