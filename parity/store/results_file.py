"""results.json: strict JSON at full precision, from which the whole report can be made again."""

import hashlib
from math import isinf
from pathlib import Path

import msgspec

from parity.catalogue import STATISTICS, as_computed
from parity.compare.checks import tally, verdict
from parity.compare.judge import judge
from parity.compare.previous import with_changes
from parity.compare.tolerances import TOLERANCES, tolerances
from parity.criteria.judge import criteria_verdict, judged_again, watched_again
from parity.model.check import Check
from parity.model.claims import Claim
from parity.model.errors import InputError
from parity.model.results import FORMAT, Results
from parity.model.settings import Settings
from parity.store.migration import migrated

NUMBERS = "python", "r", "difference", "r_raw"


class _Format(msgspec.Struct):
    format: int


def encode(results: Results) -> bytes:
    """One check a line, so that two files can be compared with diff."""
    document = msgspec.to_builtins(results)
    checks = document.pop("checks")
    for holder in (document["tally"], *checks):
        for name, value in holder.items():
            if isinstance(value, float) and isinf(value):
                holder[name] = "Inf" if value > 0 else "-Inf"
    head = msgspec.json.format(msgspec.json.encode(document), indent=1).removesuffix(b"\n}")
    lines = b",\n".join(b"  " + msgspec.json.encode(check) for check in checks)
    return head + b',\n "checks": [\n' + lines + b"\n ]\n}\n"


def read(path: Path) -> Results:
    try:
        return decode(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a results.json.") from None


def format_of(content: bytes) -> int | None:
    try:
        return msgspec.json.decode(content, type=_Format).format
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def id_of(content: bytes) -> str:
    """The report id that the file's own text gives, whichever settings its release had."""
    document = msgspec.json.decode(content)
    settings, checks = document["settings"], document["checks"]
    for check in checks:
        infinite = (name for name in NUMBERS if check.get(name) in ("Inf", "-Inf"))
        check |= dict.fromkeys(infinite)
    paths = (name for name, option in Settings.options().items() if option.is_path)
    settings |= {name: Path(settings[name]).name for name in paths if settings.get(name)}
    settings |= {"positive": document["classes"][0], "ordered": None}
    id = _digest(document["source"]["sha256"], settings, checks)
    further = [each for each in (document["claims"], document.get("previous")) if each]
    return _digest(id, *further) if further else id


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:12]


def decode(content: bytes, name: str) -> Results:
    try:
        version = msgspec.json.decode(content, type=_Format).format
        if version > FORMAT:
            raise InputError(f"{name} has format {version}, from a later parity. Upgrade parity.")
        document = msgspec.json.decode(content)
        results = msgspec.convert(
            migrated(document) if version < FORMAT else document, Results, strict=False
        )
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, msgspec.DecodeError) as error:
        raise InputError(f"{name} is not a whole results.json of parity: {error}.") from None
    if unknown := {(c.family, c.statistic) for c in results.checks} - STATISTICS.keys():
        raise InputError(f"{name} holds the unknown statistic {min(unknown)[1]!r}. Upgrade parity.")
    counted = tally(results.checks)
    if results.verdict == "pass" and (
        verdict(counted) != "pass"
        or counted != results.tally
        or not all(_holds(check, results) for check in results.checks)
    ):
        raise InputError(
            f"{name} says 'pass', but its checks do not: it was changed after the audit. "
            "Run `parity report` again."
        )
    if not all(_claim_holds(claim) for claim in results.claims if claim.status == "match"):
        raise InputError(
            f"{name} says that a claim matches, but its numbers do not: it was changed after the "
            "audit. Run `parity report` again."
        )
    if not _criteria_follow(results):
        raise InputError(
            f"What {name} says of the acceptance criteria does not follow from its checks: it was "
            "changed after the audit. Run `parity report` again."
        )
    if results.previous and with_changes(results.previous, results.checks) != results.previous:
        raise InputError(
            f"What {name} says of the change since the earlier audit does not follow from its "
            "checks: it was changed after the audit. Run `parity report` again."
        )
    return results


def _criteria_follow(results: Results) -> bool:
    stored = results.criteria
    texts = [tuple(each.text for each in kind) for kind in (stored, results.watched)]
    if texts != [results.settings.require, results.settings.watch]:
        return False
    checks = {check.key: check for check in results.checks}
    used = [checks.get(key) for each in stored for key in map(each.key, each.outcomes)]
    return (
        all(check and (check.status != "match" or _holds(check, results)) for check in used)
        and judged_again(results) == stored
        and watched_again(results) == results.watched
        and criteria_verdict(stored) == results.criteria_verdict
    )


def _claim_holds(claim: Claim) -> bool:
    if claim.causes or claim.basis in (None, "disputed"):
        return False
    if not (isinstance(claim.claimed, float) and isinstance(claim.python, float)):
        return claim.claimed == claim.python
    if claim.decimals is None:  # a count, or a bound on a p-value
        return claim.kind == "p_value" or claim.claimed == claim.python
    noise = TOLERANCES["root" if claim.kind == "root" else "fit"].absolute
    allowed = 10.0 ** -max(claim.decimals, -300) / 2 + noise * max(1, abs(claim.python))
    return abs(claim.claimed - claim.python) <= allowed


def _holds(check: Check, results: Results) -> bool:
    """Under our own tolerances: those in the file could have been changed too."""
    policy = tolerances(results.rows_analysed, results.settings, results.provenance)
    tolerance = policy[as_computed(check.family, check.statistic, results.settings).kind]
    python, r = (float("nan") if value is None else value for value in (check.python, check.r))
    return judge(python, r, tolerance)[0] == check.status
