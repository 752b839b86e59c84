"""What the steps sent back, as Readings."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from parity.model.readings import Key, Readings, Remark
from parity.reference.steps import Step


def gather(
    steps: Sequence[Step],
    outcomes: Mapping[int, dict[str, Any] | str],
    losses: Sequence[str | None],
) -> Readings:
    """In the steps' order, whichever worker ran them. An outcome that is text is R's error."""
    readings = Readings()
    if len(outcomes) < len(steps):
        readings.failures += (Remark("R", why) for why in dict.fromkeys(losses) if why)
    for index, outcome in sorted(outcomes.items()):
        step = steps[index]
        if isinstance(outcome, str):
            readings.failures.append(Remark(step.function, outcome, step.model, step.group))
            continue
        _add_values(readings, outcome)
        readings.warnings += (
            Remark(step.function, text, step.model, step.group) for text in outcome["warnings"]
        )
        readings.printouts += (
            Remark(source, text.strip("\n"), step.model, step.group)
            for source, text in zip(outcome["sources"], outcome["printouts"], strict=True)
        )
    return readings


def _add_values(readings: Readings, outcome: dict[str, Any]) -> None:
    values, lengths, widths = (np.frombuffer(outcome[n]) for n in ("values", "lengths", "columns"))
    start = 0
    for *key, length, columns in zip(*outcome["keys"], lengths, widths, strict=True):
        end = start + int(length)
        if columns:
            readings.values[Key(*key)] = values[start:end].reshape(int(columns), -1).T
        elif length == 1:
            readings.values[Key(*key)] = float(values[start])
        start = end
