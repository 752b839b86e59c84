"""Holding each claim against Python's and R's values."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import isfinite, nan
from typing import Literal

from msgspec.structs import replace

from parity.claims.causes.explain import Trial, explain
from parity.claims.causes.what_if import Original
from parity.claims.judge.quantity import Quantity
from parity.claims.judge.resolve import ReadClaim
from parity.model.check import Check
from parity.model.claims import Claim, to_stored
from parity.model.place import Key
from parity.model.sample import Sample
from parity.model.settings import Settings

COARSE_DECIMALS = 1
Basis = Literal["python_and_r", "python_alone", "disputed"]


def judge_claims(
    readings: Sequence[ReadClaim], sample: Sample, settings: Settings, checks: Sequence[Check]
) -> tuple[Claim, ...]:
    by_key = {check.key: check for check in checks} if readings else {}
    claims = [_judged(reading, by_key) for reading in readings]
    rows_of = cache(lambda place: Original(sample, settings, place, by_key))
    trials = {
        at: Trial(reading.written, side(quantity, by_key, "python"), quantity, rows_of(place))
        for at, (reading, claim) in enumerate(zip(readings, claims, strict=True))
        if (quantity := reading.quantity) and claim.basis not in (None, "disputed")
        for place in [Original.place_of(quantity.key, sample)]
    }
    explanations = explain(list(trials.values()))
    for at, trial in trials.items():
        found = tuple(explanations[trial])
        causes = tuple(dict.fromkeys(cause for each in found for cause in each.causes))
        claims[at] = replace(claims[at], causes=causes, explanations=found)
    return tuple(claims)


def side(quantity: Quantity, checks: Mapping[Key, Check], name: str) -> float:
    def of_check(key: Key) -> float:
        value: float | None = getattr(checks[key], name)
        return nan if value is None else value

    return float(quantity.value(of_check))


def basis(quantity: Quantity, checks: Mapping[Key, Check]) -> Basis:
    statuses = {checks[key].status for key in quantity.keys}
    if "mismatch" in statuses:
        return "disputed"
    return "python_alone" if "unchecked" in statuses else "python_and_r"


def _judged(reading: ReadClaim, checks: Mapping[Key, Check]) -> Claim:
    written, quantity = reading.written, reading.quantity
    claim = Claim(
        name=reading.name,
        claimed=to_stored(written.value),
        status="ignored" if reading.ignored else "unrecognised",
        causes=(),
        written=written.text,
        notes=reading.notes,
        nearest=reading.nearest,
    )
    # Results of an earlier version may lack a check that a claim is now read as.
    if quantity is None or not all(key in checks for key in quantity.keys):
        return claim
    python, r = side(quantity, checks, "python"), side(quantity, checks, "r")
    held_against = basis(quantity, checks)
    matches = held_against != "disputed" and written.fits(python, quantity.kind)
    decimals = None if written.relation else written.decimals
    few_digits = decimals is not None and decimals <= COARSE_DECIMALS and quantity.kind == "real"
    return replace(
        claim,
        **quantity.key.fields,
        status="match" if matches else "mismatch",
        basis=held_against,
        label=quantity.label,
        form=quantity.form,
        kind=quantity.kind,
        in_words=quantity.in_words,
        python=to_stored(python),
        r=to_stored(r),
        decimals=decimals,
        coarse=matches and few_digits and isfinite(python) and abs(python - written.value) > 0.005,
    )
