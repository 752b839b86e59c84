"""Holding each claim against Python's and R's values."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import isfinite, nan

from msgspec.structs import replace

from parity.claims.causes.explain import Probe, explain
from parity.claims.causes.what_if import OwnRows
from parity.claims.judge.checks import Quantity
from parity.claims.judge.resolve import ReadClaim
from parity.model.check import Check
from parity.model.claims import Claim, to_stored
from parity.model.place import Key
from parity.model.sample import Sample
from parity.model.settings import Settings

COARSE_DECIMALS = 1


def judge_claims(
    readings: Sequence[ReadClaim], sample: Sample, settings: Settings, checks: Sequence[Check]
) -> tuple[Claim, ...]:
    by_key = {check.key: check for check in checks} if readings else {}
    claims = [_judged(reading, by_key) for reading in readings]
    rows_of = cache(lambda place: OwnRows(sample, settings, place, by_key))
    trials = {}
    for at, (reading, claim) in enumerate(zip(readings, claims, strict=True)):
        if (quantity := reading.quantity) and claim.basis not in (None, "disputed"):
            rows = rows_of(OwnRows.place_of(quantity.key, sample))
            trials[Probe(reading.written, _side(quantity, by_key, "python"), quantity, rows)] = at
    for trial, found in explain(list(trials)).items():
        causes = tuple(dict.fromkeys(cause for each in found for cause in each.causes))
        at = trials[trial]
        claims[at] = replace(claims[at], causes=causes, explanations=tuple(found))
    return tuple(claims)


def _side(quantity: Quantity, checks: Mapping[Key, Check], name: str) -> float:
    values = (getattr(checks[key], name) for key in quantity.keys)
    return float(quantity.formula(*(nan if value is None else value for value in values)))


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
    python, r = _side(quantity, checks, "python"), _side(quantity, checks, "r")
    statuses = {checks[key].status for key in quantity.keys}
    held_against = "python_alone" if "unchecked" in statuses else "python_and_r"
    held_against = "disputed" if "mismatch" in statuses else held_against
    matches = held_against != "disputed" and written.fits(python, quantity.kind)
    decimals = None if written.relation else written.decimals
    few_digits = decimals is not None and decimals <= COARSE_DECIMALS and quantity.kind == "real"
    return replace(
        claim,
        **quantity.key.fields,
        status="match" if matches else "mismatch",
        basis=held_against,
        **{name: getattr(quantity, name) for name in ("label", "form", "kind", "in_words")},
        python=to_stored(python),
        r=to_stored(r),
        decimals=decimals,
        coarse=matches and few_digits and isfinite(python) and abs(python - written.value) > 0.005,
    )
