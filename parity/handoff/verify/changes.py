"""How recomputed numbers differ from stored ones. The tolerances are ours, never the bundle's."""

from collections.abc import Iterator, Mapping
from math import nan

import numpy as np

from parity.catalogue import as_computed
from parity.compare.judge import judge, worst_point
from parity.handoff.verify.findings import Findings
from parity.model.check import Check
from parity.model.lists import first_few
from parity.model.place import Key
from parity.model.readings import Readings
from parity.model.results import Results, Tolerance
from parity.model.sample import Floats
from parity.store import migration


def changed_numbers(then: Results, now: Results, found: Findings) -> Iterator[str]:
    """Notes the numbers of an earlier release that today's has no method for."""
    stored, fresh = ({check.key: check for check in each.checks} for each in (then, now))
    if len(stored) < len(then.checks):
        yield "results.json holds a check twice."
    for key, old in stored.items():
        places = migration.counterparts(old, then) if found.excused else [key]
        tried = [(list(_changes(old, fresh[at], now)), fresh[at]) for at in places if at in fresh]
        differences, new = min(tried, key=lambda each: len(each[0]), default=([], None))
        if found.excused and new and _is_confirmed_at_last(old, new, now):
            continue
        if found.excused and (differences or not new) and migration.may_differ(old, new, then):
            found.not_recomputed.append(key)
            continue
        if new is None:
            differences = ["reported, but no check of this audit."]
        elif new.status == "mismatch":
            differences.append(f"Python and R differ ({new.python!r} and {new.r!r}).")
        elif "remarks" not in found.excused and _remarks(old, new) != _remarks(new, old):
            differences = differences or ["its method, note or rounding is not as reported."]
        yield from (f"{name_of(key)}: {each}" for each in differences)
    kinds = set(map(_kind, then.checks))
    for key in (key for key in fresh if key not in stored):
        if "further checks" not in found.excused or _kind(fresh[key]) in kinds:
            yield f"{name_of(key)}: left out of the report."


def _is_confirmed_at_last(old: Check, new: Check, now: Results) -> bool:
    """A failure that was the mistake of an earlier release's R code."""
    return (old.status, new.status) == ("mismatch", "match") and not _differ(
        [[old.python]], [[new.python]], _tolerance(new, now)
    )


def _kind(check: Check) -> object:
    """A release that made this check for one class or group made it for all."""
    return check.family, check.statistic, check.model, check.at, not check.class_, not check.group


def _changes(old: Check, new: Check, now: Results) -> Iterator[str]:
    tolerance = _tolerance(new, now)
    both_checked = "unchecked" not in (old.status, new.status)
    if both_checked and old.status == "mismatch" and new.status != "mismatch":
        yield "Python and R differed, and now agree."
    if old.curve and new.curve:
        # Its two values are those at its worst point, which rounding may move.
        drawn = [(old.curve.python, new.curve.python), *[(old.curve.r, new.curve.r)] * both_checked]
        if old.curve.size != new.curve.size:
            yield f"had {old.curve.size:,} points, and now has {new.curve.size:,}."
        elif any(_differ(before, after, tolerance) for before, after in drawn):
            yield "the points that the report draws are not those of the curve."
        return
    sides = [("Python", old.python, new.python), *[("R", old.r, new.r)] * both_checked]
    for side, before, after in sides:
        if bool(old.curve) != bool(new.curve) or _differ([[before]], [[after]], tolerance):
            yield f"{side} had {_shown(before)}, and now has {_shown(after)}."


def _remarks(check: Check, other: Check) -> object:
    if "unchecked" in (check.status, other.status):
        return check.method, check.digits
    return check.method, check.digits, check.reason, check.status


def changed_curves(
    stored: Mapping[Key, Floats], then: Results, now: Results, python: Readings, found: Findings
) -> Iterator[str]:
    for check in then.checks:
        fresh = python.values.get(check.key)
        if check.curve and isinstance(fresh, np.ndarray) and check.key not in found.not_recomputed:
            points = stored.get(check.key, np.empty(0))
            if _differ(points[None], fresh.ravel(order="F")[None], _tolerance(check, now)):
                yield f"{name_of(check.key)}: the curve is not the one in expected_curves.csv."


def changed_criteria(then: Results, now: Results) -> Iterator[str]:
    """What each covers, and how it fares. That R is absent on one day changes no verdict."""
    pairs = zip((*then.criteria, *then.watched), (*now.criteria, *now.watched), strict=True)
    for old, new in pairs:
        before, after = (
            [
                (each.key(o), o.conversion, "met" if o.status == "unchecked" else o.status)
                for o in each.outcomes
            ]
            for each in (old, new)
        )
        if before != after:
            yield f"The criterion {old.text} has other outcomes: {old.status}, now {new.status}."


def changed_versions(then: Results, now: Results) -> Iterator[str]:
    before, after = (
        {package.name: f"{package.version} ({package.build})" for package in each.packages}
        | each.python
        | each.r
        for each in (then.provenance, now.provenance)
    )
    for name in before:
        if name in after and name != "runtime" and before[name] != after[name]:
            yield f"{name} was {before[name]}, and is {after[name]} here."
    old, new = ({p.name: p for p in each.provenance.packages} for each in (then, now))
    if rebuilt := [name for name in old if old[name] != new.get(name, old[name])]:
        yield f"Packages of the runtime with another version or build: {first_few(rebuilt, 8)}."


def _differ(before: object, after: object, tolerance: Tolerance) -> bool:
    one, other = np.asarray(before, dtype=float), np.asarray(after, dtype=float)  # None is NaN
    if one.shape != other.shape:
        return True
    worst = worst_point(one, other, tolerance) if one.size else (nan, nan)
    return judge(*worst, tolerance)[0] == "mismatch"


def _tolerance(check: Check, now: Results) -> Tolerance:
    return now.tolerances[as_computed(check.family, check.statistic, now.settings).kind]


def name_of(key: Key) -> str:
    return f"{key.statistic} ({', '.join(part for part in key.cells[1:] if part)})"


def _shown(value: float | None) -> str:
    return "no value" if value is None else repr(value)
