"""Holding a bundle's documents against its results. They are read, and never made again."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from math import isclose
from pathlib import Path

import pypdf

from parity.handoff import bundle, expected, printed, workbook
from parity.handoff.bundle import REPORTS
from parity.handoff.manifest import CONTENTS, MANIFEST, Contents, sha256
from parity.handoff.rerun import audit_toml
from parity.handoff.rows_reader import text_frame
from parity.handoff.verify.findings import Files, Findings, Unsound, reading
from parity.model.errors import InputError
from parity.model.lists import first_few
from parity.model.results import Results
from parity.store import audit_file, checks_table

NEEDED = {MANIFEST, CONTENTS, "results.json", "report.html", "checks.csv", "checks.xlsx"}
NEEDED |= {"audit.toml", "expected.csv", "sessionInfo.txt"}
ONLY_HASHED = (
    "analysis.R",
    "reproduce.R",
    "review.qmd",
    "README.md",
    "dictionary.csv",
    "tasks.csv",
)
PLACE = ["statistic", "model", "class", "group", "versus", "at"]


def compare_documents(
    files: Files,
    exported: Files,
    contents: Contents,
    stored: Results,
    scratch: Path,
    found: Findings,
) -> None:
    needed = {*NEEDED, *ONLY_HASHED, *bundle.row_files(stored, contents), *contents.enclosed}
    found.files += (f"{n} is missing." for n in sorted(needed - files.keys() - found.excused))
    strangers = sorted(files.keys() - needed - set(REPORTS))
    found.files += (f"{name} is no file of a bundle." for name in strangers)
    if found.files:
        return
    found.files += _audit_file_faults(files, stored, contents, scratch, found)
    found.files += _table_faults(files, stored)
    found.files += _export_faults(exported, contents, found)
    found.by_hash += (name for name in ONLY_HASHED if name in files)
    reports = {name: files[name] for name in REPORTS if name in files}
    if stored.settings.templates:
        found.notes.append("The report has a custom layout, so its text was not read.")
        found.by_hash += reports
        reports = {}
    found.files += _printed_faults(reports | dict(exported), files, contents, stored)
    found.by_hash.append("the wording and drawings of the reports, and numbers of under 3 decimals")
    if contents.other_numbers:
        found.by_hash.append(f"the printed numbers {first_few(contents.other_numbers, 20)}")
    if bundle.PDF in files:
        with reading(bundle.PDF, files, Exception) as content:  # pypdf raises many kinds
            attached = dict(pypdf.PdfReader(io.BytesIO(content), strict=True).attachments)
        if attached != {name: [files.get(name)] for name in (*bundle.ATTACHED, *attached)}:
            found.files.append("report.pdf is not this report's: its attachments differ.")


def _audit_file_faults(
    files: Files, stored: Results, contents: Contents, scratch: Path, found: Findings
) -> Iterator[str]:
    """By what it means, as parity reads it."""

    def stated(content: bytes) -> dict[str, object]:
        path = scratch / "audit.toml"
        path.write_bytes(content)
        job = asdict(audit_file.read(path, {}))
        del job["delivery"]
        return {**job.pop("settings"), **job}

    try:
        theirs, ours = stated(files["audit.toml"]), stated(audit_toml(stored, contents, pdf=True))
    except InputError as error:
        raise Unsound(str(error).replace(str(scratch / "audit.toml"), "audit.toml")) from None
    if other := [name for name in ours if theirs[name] != ours[name] and name not in found.excused]:
        yield f"audit.toml does not have the audit's settings: it differs in {', '.join(other)}."


def _table_faults(files: Files, stored: Results) -> Iterator[str]:
    """Each row's place, values and status. The notes beside them are wording."""
    tables = {
        "checks.csv": (checks_table.as_csv(stored), [*PLACE, "python", "r", "status"]),
        "expected.csv": (expected.values_csv(stored), [*PLACE, "python", "hex:python"]),
    }
    for name, (ours, columns) in tables.items():
        with reading(name, files) as content:
            if not text_frame(content)[columns].equals(text_frame(ours)[columns]):
                yield f"{name} does not follow from results.json."
    with reading("checks.xlsx", files, Exception) as content:
        book = printed.sheets(content)
        for title, (heading, rows) in workbook.tables_of(stored).items():
            # A sheet that is full goes on in "Checks 2".
            parts = [sheet for name, sheet in book.items() if name.split()[0] == title]
            theirs = [_values(sheet[0], row) for sheet in parts for row in sheet[1:]]
            wanted = [_values(heading, row) for row in rows]
            if len(theirs) != len(wanted) or not all(map(_same_cells, theirs, wanted)):
                yield "checks.xlsx does not follow from results.json."


def _values(heading: Sequence[object], row: Sequence[object]) -> list[object]:
    kept = "statistic", "claimed", "python", "r", "status"
    return [row[heading.index(name)] for name in kept if name in heading]


def _same_cells(theirs: Sequence[object], ours: Sequence[object]) -> bool:
    """A workbook keeps 16 digits, and has no infinity."""
    return all(
        isclose(float(str(one)), other, rel_tol=1e-14, abs_tol=1e-300)
        if isinstance(other, float)
        else one == (other or "")
        for one, other in zip(theirs, ours, strict=True)
    )


def _export_faults(exported: Files, contents: Contents, found: Findings) -> Iterator[str]:
    listed = contents.exported
    for name, content in exported.items():
        if name in listed and sha256(content) != listed[name]:
            yield f"{name} has changed."
        elif listed and name not in listed:
            yield f"{name} was added."
    if exported and not listed:
        found.notes.append("The bundle has no hashes of export/, so only its numbers were checked.")


def _printed_faults(
    documents: Files, files: Files, contents: Contents, stored: Results
) -> Iterator[str]:
    numbers = printed.StoredNumbers(stored)
    with reading("report.html", files) as page:
        # The text of a PDF does not tell a figure's ticks from its other numbers.
        ticks = printed.ticks(page)
    for name in (name for name in documents if name.endswith(printed.READABLE)):
        with reading(name, documents, Exception) as content:
            text = printed.passages(name, content)
        allowed = {*contents.other_numbers, *(ticks if name == bundle.PDF else ())}
        if shown := next((each for each in numbers.unfounded(text) if each not in allowed), None):
            yield f"{name} shows {shown}, which is not in results.json."
        if name in REPORTS and not printed.shows_verdicts(text, stored):
            yield f"{name} does not show the verdicts of results.json."
        if name == "report.html" and not _shows_printouts(text, stored):
            yield "report.html does not show R's printouts as results.json has them."


def _shows_printouts(text: Sequence[str], stored: Results) -> bool:
    """Labels have their control characters spelled out, so only digits are sure to be as stored."""

    def digits(passage: str) -> str:
        return re.sub(r"\[U\+\w+]|[^0-9]", "", passage)

    shown = digits("".join(text))
    return all(digits(each.text) in shown for each in stored.r_printouts)
