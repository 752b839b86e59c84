"""Verifying a bundle: its hashes, then every number and document, by our own code alone.

Whoever changes a file can write a new manifest too, so nothing here relies on the hashes. No path
that the bundle names is opened: not its logo, style sheet, templates, claims or matrix.
"""

import re
import tempfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import msgspec

from parity import pipeline
from parity.claims import judge_claims, read_claims
from parity.compare.tolerances import tolerances
from parity.handoff import expected
from parity.handoff.manifest import (
    CONTENTS,
    EDITION,
    FORMAT,
    MANIFEST,
    Contents,
    departures,
    sha256,
)
from parity.handoff.verify import changes, first_edition, statements
from parity.handoff.verify.documents import compare_documents
from parity.handoff.verify.findings import Files, Findings, Unsound, reading
from parity.handoff.verify.received import Received
from parity.handoff.verify.sources import sample_of, unpacked
from parity.load.journal import listed
from parity.load.options import check_against_classes, check_against_size
from parity.model.errors import InputError
from parity.model.layout import Layout
from parity.model.progress import Progress
from parity.model.results import FORMAT as RESULTS_FORMAT
from parity.model.results import Results
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.reference.session import Session
from parity.report.pdf.runtime_needs import Supplies
from parity.store import results_file

VERDICT_NAMES = "Python against R", "claimed numbers", "acceptance criteria"
RECORD = "the record of the run (date, command, versions, sessionInfo.txt)"


def verify_bundle(
    bundle: Received,
    original: Path | None,
    fingerprint: str | None,
    session: Session,
    supplies: Supplies,
    progress: Progress,
    joined: Path | None = None,
) -> Findings:
    files = bundle.files
    found = Findings(len(files) - 1, identity=[str(bundle.path)], by_hash=[RECORD])
    found.files += [*bundle.faults, *departures(files)]
    if bundle.beside:
        found.notes.append(f"Beside the bundle, and not checked: {listed(bundle.beside)}.")
    if MANIFEST in files:
        _check_fingerprint(sha256(files[MANIFEST]), fingerprint, found)
    _refuse_later_format(files)
    try:
        contents, stored, settings = _description(files)
        found.identity += _identity(stored)
        found.reported = stored.everything
        with tempfile.TemporaryDirectory(prefix="parity-verify-") as folder:
            scratch = Path(folder)
            sample = sample_of(files, contents, stored, original, scratch, found, joined)
            if sample is None:
                found.gaps.append("The bundle holds no rows. Give the input with --data FILE.")
            else:
                now = _recompute(
                    sample, settings, files, contents, stored, session, progress, found
                )
                _judge_claims(sample, now, files, contents, stored, scratch, found)
            if not found.numbers:
                with progress.step("Making the documents again"), reading("results.json", files):
                    compare_documents(files, contents, stored, supplies, scratch, found)
        if contents.is_current and stored.id != pipeline.report_id(stored):
            found.files.append("results.json is not what the report's id was made from.")
    except Unsound as fault:
        found.files.append(str(fault))
        found.gaps += ["They could not be recomputed."] * (not found.recomputed)
    found.files = list(dict.fromkeys(found.files))
    return found


def _check_fingerprint(actual: str, stated: str | None, found: Findings) -> None:
    found.identity.append(f"Fingerprint {actual}")
    if stated is None:
        return
    if not re.fullmatch(r"[0-9a-fA-F]{64}", stated.strip()):
        raise InputError(f"--fingerprint takes all 64 hexadecimal digits; got {stated!r}.")
    found.has_fingerprint = stated.strip().lower() == actual
    if not found.has_fingerprint:
        found.files.append(f"{MANIFEST} is not the one that has that fingerprint.")


def _refuse_later_format(files: Files) -> None:
    for name, newest in ((CONTENTS, FORMAT), ("results.json", RESULTS_FORMAT)):
        version = results_file.format_of(files.get(name, b""))
        if version is not None and version > newest:
            raise InputError(f"{name} has format {version}, from a later parity. Upgrade parity.")


def _description(files: Files) -> tuple[Contents, Results, Settings]:
    with reading(CONTENTS, files) as content:
        contents = msgspec.json.decode(content, type=Contents)
    if contents.edition > EDITION:
        raise InputError("A later parity made this bundle. Upgrade parity.")
    with reading("results.json", files) as content:
        stored = results_file.decode(content, "it")
        if (stored.id, stored.source.sha256) != (contents.report, contents.input_sha256):
            raise ValueError(f"it is not the report that {CONTENTS} names")
        settings = Settings.from_options(asdict(stored.settings))
    if not (contents.is_current or first_edition.is_one(files, contents)):
        raise Unsound(f"{CONTENTS} says that an earlier parity made the bundle, and none did.")
    unopened: dict[str, Any] = dict.fromkeys(settings.paths.keys() - {"matrix"})
    return contents, stored, replace(settings, **unopened)


def _identity(stored: Results) -> list[str]:
    verdicts = stored.verdict, stored.claims_verdict, stored.criteria_verdict
    said = (f"{name}: {word}" for name, word in zip(VERDICT_NAMES, verdicts, strict=True) if word)
    return [f"Report {stored.id} of {stored.created}", f"It says: {'; '.join(said)}"]


def _recompute(
    sample: Sample,
    settings: Settings,
    files: Files,
    contents: Contents,
    stored: Results,
    session: Session,
    progress: Progress,
    found: Findings,
) -> Results:
    shape = sample.size, sample.classes, Layout.of(sample)
    if shape != (stored.rows_analysed, stored.classes, stored.layout):
        found.numbers.append(
            f"The data ({sample.size:,} rows) differ in size, classes or subgroups from those of "
            f"the report ({stored.rows_analysed:,} rows)."
        )
    sample, earlier = replace(sample, source=stored.source), None
    if contents.previous:
        with reading(contents.previous, files) as content:
            earlier = results_file.decode(content, "it")
        found.by_hash.append(contents.previous)
    with reading("results.json", files):
        check_against_classes(settings, sample.classes)
        check_against_size(settings, sample.size)
        plan = pipeline.Plan(sample, settings, earlier, wanted=(each.key for each in stored.checks))
        python, r = pipeline.both_sides(plan, session, progress)
        now = pipeline.conclude(plan, python, r, "parity verify", stored.assumed)
        now = _with_both_tolerances(stored, now, contents, found)
        found.recomputed = len(stored.checks)
        found.versions += changes.changed_versions(stored, now)
        found.numbers += changes.changed_numbers(stored, now, current=contents.is_current)
        found.numbers += changes.changed_criteria(stored, now)
    if now.tally.unchecked:
        why = "".join(f" {failure.text}" for failure in now.r_failures[:1])
        _note_unchecked(stored, now, why, found)
    elif stored.tally.unchecked:
        found.notes.append("R has now checked the numbers that it did not check for the report.")
    if added := len({check.key for check in now.checks} - {check.key for check in stored.checks}):
        found.notes.append(f"This parity makes {added:,} checks that the report does not have.")
    if stored.tally.mismatch and not (now.tally.mismatch or now.tally.unchecked or found.numbers):
        found.notes.append("R now agrees where the report says that it differs. Audit again.")
    if not found.numbers:
        statements.compare_statements(stored, now, found, current=contents.is_current)
    if contents.has_data:
        with reading("expected_curves.csv", files) as content:
            curves = expected.read_curves(content, stored)
        found.numbers += changes.changed_curves(curves, stored, now, python)
    return now


def _with_both_tolerances(
    stored: Results, now: Results, contents: Contents, found: Findings
) -> Results:
    """The report's R may have summed less precisely than this one."""
    then = tolerances(now.rows_analysed, now.settings, stored.provenance)
    if contents.is_current and stored.tolerances != then:
        found.files.append("results.json has other tolerances than parity has.")
    looser = {
        kind: each if each.relative >= then[kind].relative else then[kind]
        for kind, each in now.tolerances.items()
    }
    return msgspec.structs.replace(now, tolerances=looser)


def _note_unchecked(stored: Results, now: Results, why: str, found: Findings) -> None:
    """A check that was added since may need a package that this R lacks, which is no gap."""
    reported = {check.key for check in stored.checks}
    if count := sum(c.status == "unchecked" and c.key in reported for c in now.checks):
        found.gaps.append(f"R did not check {count:,} of them here.{why}")


def _judge_claims(
    sample: Sample,
    now: Results,
    files: Files,
    contents: Contents,
    stored: Results,
    scratch: Path,
    found: Findings,
) -> None:
    if not contents.claims:
        if stored.claims:
            found.by_hash.append("the claims, which came from no file")
        return
    settings = replace(now.settings, claims=str(unpacked(files, contents.claims, scratch)))
    with reading(contents.claims, files):
        claims = judge_claims(read_claims(None, sample, settings), sample, settings, now.checks)
    exactly = contents.is_current and not (stored.tally.unchecked or now.tally.unchecked)
    statements.compare_claims(stored.claims, claims, found, exactly=exactly)
