"""What results.json says beside its checks, held against the audit that was run again."""

import re
from collections.abc import Sequence
from math import isclose
from typing import Any

import msgspec

from parity.handoff.verify.findings import Findings
from parity.model.claims import Claim
from parity.model.readings import Remark
from parity.model.results import Results

# Every other field must come out as it is stored, so a new one is verified by default.
RECORDED = {"format", "created", "provenance", "settings", "r_failures", "assumed", "file_not_read"}
COMPARED_APART = {
    *("id", "verdict", "tally", "checks", "criteria", "criteria_verdict", "watched", "claims"),
    *("r_printouts", "r_warnings", "tolerances"),
}
CALLED = {"cautions": "warnings", "row_counts": "counts of rows", "previous": "earlier values"}
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")
# Above the last bits that another machine may change, and below any digit that is printed.
NOISE = 1e-6


def compare_statements(then: Results, now: Results, found: Findings) -> None:
    names = set(Results.__struct_fields__) - RECORDED - COMPARED_APART
    for name in sorted(names - found.excused):
        if not _alike(*_plain(getattr(then, name), getattr(now, name))):
            called = CALLED.get(name, repr(name))
            found.files.append(f"results.json has other {called} than these data give.")
    if not _settings_fit(then):
        found.files.append("results.json has other settings than those that its numbers follow.")
    if not now.tally.unchecked:
        _compare_r_output(then, now, found)


def _settings_fit(results: Results) -> bool:
    """The numbers are recomputed from the layout, while the report prints the settings."""
    settings, layout = results.settings, results.layout
    stated, words = settings.prevalence, {word.partition(":")[0] for word in settings.assume}
    return (
        all(
            settings.threshold_of(model.name) in (None, model.threshold, facts.threshold_rule)
            for model, facts in zip(layout.models, results.models, strict=True)
            if model.threshold is not None
        )
        and all(each.code in words for each in results.assumed)
        and (stated is None) == (layout.prevalence is None)
        and not (isinstance(stated, float) and layout.prevalence and layout.prevalence[0] != stated)
        and (settings.cluster is None) == (layout.design.cluster_column is None)
        and settings.sampling_weights == (layout.design.weight_type == "sampling")
    )


def _compare_r_output(then: Results, now: Results, found: Findings) -> None:
    """Another version of R may choose other words, but not other numbers."""
    versions = then.provenance.r.items()
    same_r = all(now.provenance.r.get(name) == v for name, v in versions if name != "runtime")
    before, after = _texts(then.r_printouts), _texts(now.r_printouts)
    complete = "r_warnings" not in found.excused and not then.tally.unchecked
    for place in sorted(before.keys() | after.keys() if complete else before, key=str):
        old, new = before.get(place, ""), after.get(place, "")
        if old != new and (same_r or NUMBER.findall(old) != NUMBER.findall(new)):
            found.files.append(
                f"results.json: the printout of {place[0]} for {place[1]} is not what R prints."
            )
        elif old != new and "the words of R's printouts" not in found.by_hash:
            found.by_hash.append("the words of R's printouts")
    if _texts(then.r_warnings) != _texts(now.r_warnings):
        if complete and same_r:
            found.files.append("results.json has other warnings from R than R gives.")
        else:
            found.by_hash.append("R's warnings")
    if "evidence" not in found.excused and not _alike(*_evidence(then, now)):
        if same_r:
            found.files.append("results.json does not say truly where R's numbers came from.")
        else:
            found.by_hash.append("which R function gave each number")


def _evidence(then: Results, now: Results) -> list[list[object]]:
    fresh = {check.key: check for check in now.checks}
    checked = [check for check in then.checks if check.status != "unchecked"]
    return [
        [(check.evidence, check.r_function, check.r_raw) for check in checks]
        for checks in (checked, [fresh[check.key] for check in checked])
    ]


def _texts(remarks: Sequence[Remark]) -> dict[tuple[str, str | None, str | None], str]:
    texts: dict[tuple[str, str | None, str | None], str] = {}
    for each in remarks:
        place = each.source, each.model, each.group
        texts[place] = " ".join([texts.get(place, ""), *each.text.split()])
    return texts


def compare_claims(
    then: Sequence[Claim], now: Sequence[Claim], found: Findings, *, exactly: bool
) -> None:
    if exactly and _alike(*_plain(then, now)):
        return
    if exactly:
        same = _alike(*_plain(*(list(map(_without_causes, each)) for each in (then, now))))
    else:
        same = _fare_alike(then, now)
    if same:
        # A cause may lie in a column that did not travel, such as that of the folds.
        found.by_hash.append("what is said of each claim beside its status")
    else:
        found.numbers.append("The claims do not fare as the report says.")


def _without_causes(claim: Claim) -> Claim:
    return msgspec.structs.replace(claim, causes=(), explanations=(), notes=())


def _fare_alike(then: Sequence[Claim], now: Sequence[Claim]) -> bool:
    """An earlier release read other names and formats, so its claims are known by their values.

    It failed some that are right, which misleads nobody. A pass must not have become a failure.
    """
    before, after = ({(claim.claimed, claim.status) for claim in each} for each in (then, now))
    judged = {value for value, status in before if status in ("match", "mismatch")}
    failing = {value for value, status in after if status == "mismatch"}
    overturned = {v for v, status in before - after if status == "match" and v in failing}
    all_held = all(status == "match" for _, status in before)
    return judged <= {value for value, _ in after} and not (overturned or (all_held and failing))


def _plain(*values: object) -> list[Any]:
    return [msgspec.to_builtins(value) for value in values]


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_alike(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_alike, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return isclose(one, other, rel_tol=NOISE, abs_tol=1e-14)
    return bool(one == other)
