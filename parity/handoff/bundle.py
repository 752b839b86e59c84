"""handoff.zip: all that a reviewer needs, with R alone."""

import io
import zipfile
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path

import msgspec

from parity.handoff import documents, expected, printed, rows_file
from parity.handoff.analysis import analysis_script
from parity.handoff.dictionary import dictionary_csv
from parity.handoff.manifest import (
    CONTENTS,
    EDITION,
    MANIFEST,
    Contents,
    manifest,
    plain_name,
    sha256,
)
from parity.handoff.r_text import string
from parity.handoff.rerun import audit_toml
from parity.handoff.script import needed_packages, tasks_csv
from parity.handoff.workbook import workbook
from parity.model.delivery import Delivery
from parity.model.errors import OutputError
from parity.model.results import Results
from parity.model.run import Run
from parity.reference.runtime import OPTIONAL_PACKAGES
from parity.store import results_file
from parity.store.folder import BUNDLE_MARK, EXPORT

PDF, ATTACHED = "report.pdf", ("results.json", "reproduce.R")
REPORTS = ("report.html", PDF, "report.docx")
PACKED = (*REPORTS, *ATTACHED, "checks.csv")
EARLIER = "previous/results.json"
NO_SESSION = "R did not run in this audit."
ZIP_YEARS = datetime(1980, 1, 1), datetime(2107, 12, 31)
UNIX, REGULAR_FILE = 3, 0o100644 << 16


def handoff_zip(run: Run, reports: Mapping[str, bytes], delivery: Delivery) -> bytes:
    """`reports` are the outputs that were already made, with reproduce.R."""
    results, is_matrix = run.results, run.sample.counts is not None
    # A matrix of counts is no row-level data.
    has_data = is_matrix or delivery.handoff_data != "none"
    claims = _claims(run)
    original = _original(run) if delivery.handoff_data == "original" else {}
    earlier = {EARLIER: results_file.encode(run.earlier)} if run.earlier else {}
    contents = Contents(
        edition=EDITION,
        report=results.id,
        has_data=has_data,
        input_sha256=results.source.sha256,
        input=next(iter(original), None),
        claims=next(iter(claims), None),
        previous=next(iter(earlier), None),
        exported={name: sha256(reports[name]) for name in reports if name.startswith(f"{EXPORT}/")},
        other_numbers=_other_numbers(reports, results),
    )
    files = {
        **{name: reports[name] for name in reports if name in PACKED},
        **claims,
        **original,
        **earlier,
        "sessionInfo.txt": f"{run.session_info or NO_SESSION}\n".encode(),
        CONTENTS: msgspec.json.format(msgspec.json.encode(contents), indent=1) + b"\n",
    }
    makers = {
        "data.csv": lambda: reports.get("data.csv") or rows_file.data_csv(run.sample),
        "expected_curves.csv": lambda: expected.curves_csv(results, run.curves),
        "excluded.csv": lambda: rows_file.excluded_csv(run.sample),
    }
    files |= {name: makers[name]() for name in row_files(results, contents)}
    files |= _derived_files(results, contents, files)
    return _zipped(files | {MANIFEST: manifest(files)}, results)


def _other_numbers(reports: Mapping[str, bytes], results: Results) -> tuple[str, ...]:
    """The PDF, which is slow to read, has the text of the HTML."""
    read = [name for name in reports if name in REPORTS or name.startswith(f"{EXPORT}/")]
    numbers = printed.StoredNumbers(results)
    found = {
        number
        for name in read
        if name != PDF and name.endswith(printed.READABLE)
        for number in numbers.unfounded(printed.passages(name, reports[name]))
    }
    return tuple(sorted(found))


def row_files(results: Results, contents: Contents) -> list[str]:
    """Those that give away single rows."""
    has_rows = results.layout.truth_column is not None
    names = ["data.csv", "expected_curves.csv", *["excluded.csv"] * has_rows]
    return names if contents.has_data else []


def _derived_files(results: Results, contents: Contents, others: Iterable[str]) -> dict[str, bytes]:
    names = {*others, MANIFEST}
    files = {
        "analysis.R": analysis_script(results),
        "audit.toml": audit_toml(results, contents, pdf=PDF in names),
        "checks.xlsx": workbook(results),
        "dictionary.csv": dictionary_csv(results),
        "tasks.csv": tasks_csv(results),
        "expected.csv": expected.values_csv(results),
        "review.qmd": documents.render("review.qmd", report=results.id, has_data=contents.has_data),
    }
    called = (name for name in OPTIONAL_PACKAGES if f"{name}::".encode() in files["analysis.R"])
    packages = dict.fromkeys([*needed_packages(results), *called])
    files["README.md"] = documents.render(
        "README.md",
        report=results.id,
        files={"".join(name.partition("/")[:2]) for name in (*names, *files)},
        layout=results.layout,
        packages=f"c({', '.join(map(string, packages))})",
        source=results.source,
    )
    return files


def fingerprint(path: Path) -> str:
    """What the preparer sends by another route, since anyone can write a manifest."""
    with zipfile.ZipFile(path) as archive:
        return sha256(archive.read(MANIFEST))


def _claims(run: Run) -> dict[str, bytes]:
    named = run.results.settings.claims
    path = run.cwd / Path(named).expanduser() if named else None
    return {f"claims/{plain_name(path.name)}": _read(path)} if path and path.is_file() else {}


def _original(run: Run) -> dict[str, bytes]:
    path = run.input_file
    assert path is not None, "outputs.check_possible refuses this"
    content = _read(path)
    if sha256(content) != run.results.source.sha256:
        raise OutputError(
            f"handoff.zip was not written, because {path} has changed since it was audited. "
            "Run the audit again."
        )
    return {f"input/{plain_name(path.name)}": content}


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise OutputError(
            f"handoff.zip was not written, because {path} can no longer be read: "
            f"{error.strerror}. Put it back and run the audit again."
        ) from None


def _zipped(files: Mapping[str, bytes], results: Results) -> bytes:
    created = datetime.fromisoformat(results.created).replace(tzinfo=None)
    when = min(max(created, ZIP_YEARS[0]), ZIP_YEARS[1]).timetuple()[:6]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.comment = f"{BUNDLE_MARK} for report {results.id}".encode()
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, when)
            entry.create_system, entry.external_attr = UNIX, REGULAR_FILE
            # Long columns of digits take several times as long at the usual level, for little.
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED, compresslevel=3)
    return content.getvalue()
