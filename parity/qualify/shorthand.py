"""A short way to write small cases.

Known values read "sensitivity=0.75 f1[c]=undefined auc<b>=0.5 ppv@youden=1": a statistic, then
optionally a [class], a <model> and an @point, then the value.
"""

import re
from collections.abc import Sequence
from typing import Any

from parity.qualify.case import Case, Known

_KNOWN = re.compile(r"(\w+)(?:\[(.+?)\])?(?:<(.+?)>)?(?:\{(.+?)\})?(?:@(.+))?=([^=]+)")


def case(name: str, data: Any, known: str = "", refusal: str | None = None, **options: Any) -> Case:
    parsed = []
    for item in known.split():
        match = _KNOWN.fullmatch(item)
        if match is None:
            raise ValueError(f"{name}: cannot read {item!r}")
        statistic, class_, model, group, at, value = match.groups()
        parsed.append(Known(statistic, value, model, class_, group, at))
    asked = tuple(dict.fromkeys(each.statistic for each in parsed))
    return Case(name, data, options, tuple(parsed), refusal, asked)


def labels(
    name: str, truth: Sequence[Any], pred: Sequence[Any], known: str = "", **more: Any
) -> Case:
    """One character a row. Of two classes, 'a' is positive unless another is named."""
    if set(truth) | set(pred) <= {"a", "b", None}:
        more.setdefault("positive", "a")
    data = {"truth": list(truth), "pred": list(pred)}
    return case(name, data, known, truth="truth", pred="pred", **more)


def scores(
    name: str, controls: Sequence[Any], cases: Sequence[Any], known: str = "", **more: Any
) -> Case:
    data = {"truth": [0] * len(controls) + [1] * len(cases), "a": [*controls, *cases]}
    if "b" in more:
        data["b"] = list(more.pop("b"))
    return case(name, data, known, truth="truth", score=list(data)[1:], **more)


def table(name: str, counts: Sequence[Sequence[float]], known: str = "", **more: Any) -> Case:
    """Truth in rows; the classes are "1", "2", ..., and of two the first is positive."""
    if len(counts) == 2:
        more.setdefault("positive", "1")
    return case(name, [list(row) for row in counts], known, **{"rows": "truth", **more})
