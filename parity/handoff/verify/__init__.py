"""Verifying a bundle: its hashes, then every number, and what its documents show.

Whoever changes a file can write a new manifest too, so nothing here relies on the hashes. No path
that the bundle names is opened: not its logo, style sheet, templates, claims or matrix.
"""

import re
import tempfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import msgspec

from parity.handoff.manifest import (
    CONTENTS,
    EDITION,
    FORMAT,
    MANIFEST,
    Contents,
    departures,
    sha256,
)
from parity.handoff.verify.documents import compare_documents
from parity.handoff.verify.findings import Files, Findings, Unsound, reading
from parity.handoff.verify.received import Received
from parity.handoff.verify.recomputation import Recomputation
from parity.handoff.verify.sources import Original, sample_of
from parity.load.journal import listed
from parity.model.errors import InputError
from parity.model.progress import Progress
from parity.model.results import FORMAT as RESULTS_FORMAT
from parity.model.results import Results
from parity.model.settings import Settings
from parity.reference.session import Session
from parity.store import migration, results_file

VERDICT_NAMES = "Python against R", "claimed numbers", "acceptance criteria"
RECORD = "the record of the run (date, command, versions, sessionInfo.txt, the author's statements)"


def verify_bundle(
    bundle: Received, given: Original, fingerprint: str | None, session: Session, progress: Progress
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
        contents, stored, settings = _description(files, found)
        with tempfile.TemporaryDirectory(prefix="parity-verify-") as folder:
            scratch = Path(folder)
            sample, path = sample_of(files, contents, stored, given, scratch, found)
            if sample is None:
                found.gaps.append("The bundle holds no rows. Give the input with --data FILE.")
            else:
                again = Recomputation(files, contents, stored, scratch, found)
                again.run(sample, path, settings, session, progress)
            if not found.numbers:
                with progress.step("Reading the documents"), reading("results.json", files):
                    compare_documents(files, bundle.exported, contents, stored, scratch, found)
        with reading("results.json", files) as content:
            if "id" not in found.excused and stored.id != results_file.id_of(content):
                found.files.append("results.json is not what the report's id was made from.")
    except Unsound as fault:
        found.files.append(str(fault))
        if not found.recomputed:
            found.gaps.append("They could not be recomputed.")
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


def _description(files: Files, found: Findings) -> tuple[Contents, Results, Settings]:
    with reading(CONTENTS, files) as content:
        contents = msgspec.json.decode(content, type=Contents)
    if contents.edition > EDITION:
        raise InputError("A later parity made this bundle. Upgrade parity.")
    with reading("results.json", files) as content:
        stored = results_file.decode(content, "it")
        if (stored.id, stored.source.sha256) != (contents.report, contents.input_sha256):
            raise ValueError(f"it is not the report that {CONTENTS} names")
        settings = Settings.from_options(asdict(stored.settings))
        if results_file.format_of(content) != RESULTS_FORMAT:
            found.excused = migration.excused(msgspec.json.decode(content))
            found.identity.append("An earlier release of parity made it.")
            found.by_hash.append(migration.EXCUSED_IN_WORDS)
    found.identity += _identity(stored)
    found.reported = stored.everything
    unopened: dict[str, Any] = dict.fromkeys(settings.paths.keys() - {"matrix"})
    return contents, stored, replace(settings, **unopened)


def _identity(stored: Results) -> list[str]:
    verdicts = stored.verdict, stored.claims_verdict, stored.criteria_verdict
    said = (f"{name}: {word}" for name, word in zip(VERDICT_NAMES, verdicts, strict=True) if word)
    return [f"Report {stored.id} of {stored.created}", f"It says: {'; '.join(said)}"]
