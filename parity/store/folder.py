"""Replacing the files of a report folder, all or none."""

import hashlib
import os
import re
import shutil
import signal
import sys
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from parity.model.errors import InputError, OutputError

Marks = Mapping[str, bytes]
BUNDLE_MARK = "parity handoff"
# The second is for when the first is the user's own.
AUDIT_FILES = ("audit.toml", "audit.resolved.toml")
SEAL = (
    rb"\A# Written by parity for report \w+\. Once edited, it is never replaced\. \[(?P<sum>\w+)]\n"
)
# How we know a file as ours: by a mark near its start or its end.
MARKS = {
    "report.html": rb'<meta name="generator" content="parity',
    "report.pdf": rb"parity-report-",
    "report.docx": rb"parity-report-\w*\Z",  # the zip file's comment, which Word drops on saving
    "checks.csv": rb"\Astatistic,model,class,group,versus,at,",
    "results.json": rb'(?s)"format": ?\d+,.*"verdict":|"verdict":.*"format": ?\d+',
    **dict.fromkeys(AUDIT_FILES, SEAL),
    "junit.xml": rb'<testsuites name="parity audit"',
    "handoff.zip": BUNDLE_MARK.encode() + rb" for report \w+\Z",
}
INDEX_MARKS = {"index.html": MARKS["report.html"], "junit.xml": MARKS["junit.xml"]}
# What a run writes, and stored results cannot give again.
COMPANIONS = (*AUDIT_FILES, "junit.xml", "handoff.zip")
MARK_WITHIN = 65536
# Figures and workbooks have no room for a mark, so those of this subfolder are known by a list.
EXPORT = "export"
EXPORTED = f"{EXPORT}/.parity-files"
EXPORT_SUFFIXES = (".csv", ".xlsx", ".svg", ".png")
WINDOWS_FILE_IN_USE = 32
STAGING = ".parity-writing"


def sealed(text: str, report_id: str) -> bytes:
    """People edit settings. The checksum tells their version from ours."""
    body = text.encode(errors="replace")
    seal = f"# Written by parity for report {report_id}. Once edited, it is never replaced."
    return f"{seal} [{_checksum(body)}]\n".encode() + body


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


def is_ours(path: Path, marks: Marks = MARKS) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    mark = re.search(marks[path.name], _ends(path))
    if mark and "sum" in mark.groupdict():
        return mark["sum"].decode() == _checksum(path.read_bytes()[mark.end() :])
    return mark is not None


def _ends(path: Path) -> bytes:
    with path.open("rb") as file:
        start = file.read(MARK_WITHIN)
        file.seek(max(file.tell(), path.stat().st_size - MARK_WITHIN))
        return start + file.read()


def _exported(folder: Path) -> list[str]:
    """The files that are still as the list has them, and last the list itself."""
    if (folder / EXPORT).is_symlink() or not (folder / EXPORTED).is_file():
        return []
    lines = (folder / EXPORTED).read_bytes().splitlines()
    files = (path for path in (folder / EXPORT).iterdir() if path.is_file())
    ours = (path.name for path in files if _listed(path.name, path.read_bytes()) in lines)
    return [*(f"{EXPORT}/{name}" for name in ours), EXPORTED]


def _listed(name: str, content: bytes) -> bytes:
    return f"{_checksum(content)} {name}".encode(errors="replace")


def _with_list(files: Mapping[str, bytes]) -> Mapping[str, bytes]:
    """The list arrives first, so that an exchange cut short leaves nothing that it lacks."""
    exported = [name for name in files if name.startswith(f"{EXPORT}/")]
    lines = b"".join(_listed(Path(name).name, files[name]) + b"\n" for name in exported)
    return {EXPORTED: lines, **files} if exported else files


def _ours(folder: Path, marks: Marks) -> list[str]:
    marked = [name for name in marks if is_ours(folder / name, marks)]
    return marked + (_exported(folder) if marks is MARKS else [])


def is_free(path: Path, marks: Marks = MARKS) -> bool:
    with _as_output_error(path.parent):
        return not os.path.lexists(path) or is_ours(path, marks)


def companions(folder: Path, report_id: str) -> dict[str, bytes]:
    """Those that belong to this report, for a new rendering of it to keep."""
    named = re.compile(rb'report(" value="| )' + re.escape(report_id.encode()) + rb"\b")
    with _as_output_error(folder):
        ours = [folder / name for name in COMPANIONS if is_ours(folder / name)]
        names = [path.name for path in ours if named.search(_ends(path))]
        results = folder / "results.json"
        if is_ours(results) and f'"id": "{report_id}"'.encode() in _ends(results):
            names += _exported(folder)[:-1]
        return {name: (folder / name).read_bytes() for name in names}


def check_free(folder: Path, names: Iterable[str], marks: Marks = MARKS) -> None:
    """Raises before any work is done, if writing would fail or destroy a file of the user's."""
    with _as_output_error(folder):
        if blocking := next((p for p in (folder, *folder.parents) if p.is_file()), None):
            raise InputError(f"{blocking} is a file, not a folder. Give --out a folder.")
        if path := next(_in_the_way(folder, list(names), marks), None):
            raise InputError(
                f"{path} exists and parity did not write it. Move it, or give --out another folder."
            )
        _try_writing(folder)


def _in_the_way(folder: Path, names: list[str], marks: Marks) -> Iterator[Path]:
    """The name EXPORT stands for whatever an export may hold."""
    plain = [name for name in names if name.partition("/")[0] != EXPORT]
    yield from (folder / name for name in plain if not is_free(folder / name, marks))
    export = folder / EXPORT
    if len(plain) == len(names) or not os.path.lexists(export):
        return
    if export.is_symlink() or not export.is_dir():
        yield export
        return
    ours = _exported(folder)
    for path in export.iterdir():
        name = f"{EXPORT}/{path.name}"
        wanted = name in names or (EXPORT in names and path.suffix in EXPORT_SUFFIXES)
        if wanted and name not in ours:
            yield path


def _try_writing(folder: Path) -> None:
    """Permissions do not tell of a read-only disk or a bad name. Trying does, without a trace."""
    target = folder.absolute()
    existing = next((p for p in (target, *target.parents) if os.path.lexists(p)), target)
    trial = existing / f".parity-trial-{uuid.uuid4().hex}"
    trial.mkdir()
    try:
        inner = trial.joinpath(*(p for p in target.relative_to(existing).parts if p != ".."))
        inner.mkdir(parents=True, exist_ok=True)
        (inner / "file").write_bytes(b".")
    finally:
        shutil.rmtree(trial, ignore_errors=True)


def replace_files(folder: Path, files: Mapping[str, bytes], marks: Marks = MARKS) -> list[Path]:
    """Our earlier outputs that `files` lacks go too: no old PDF stays beside a new report."""
    check_free(folder, files, marks)
    staging, staged = folder / STAGING, _with_list(files)
    with _as_output_error(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with _exclusive(folder):
            _roll_back(folder, staging, marks)
            try:
                (staging / "new").mkdir(parents=True)
                for name, content in staged.items():
                    (staging / "new" / name).parent.mkdir(exist_ok=True)
                    with (staging / "new" / name).open("wb") as file:
                        file.write(content)
                        file.flush()
                        os.fsync(file.fileno())
                with _signals_deferred():
                    _exchange(folder, staging, staged, marks)
            finally:
                _roll_back(folder, staging, marks)
    return [folder / name for name in files]


def _exchange(folder: Path, staging: Path, names: Iterable[str], marks: Marks) -> None:
    """Every old file leaves before any new one arrives, so the two are never mixed."""
    (staging / "leaving").mkdir()
    for name in _ours(folder, marks):
        _move(name, folder, staging / "leaving")
    (staging / "leaving").rename(staging / "left")
    for name in names:
        _move(name, staging / "new", folder)
    (staging / "left").rename(staging / "replaced")


def _roll_back(folder: Path, staging: Path, marks: Marks) -> None:
    """Undoes an exchange that did not finish, in this run or in one that was killed."""
    if (staging / "left").is_dir():
        for name in _ours(folder, marks):
            (folder / name).unlink()
        (staging / "left").rename(staging / "leaving")
    for old in [path for path in (staging / "leaving").rglob("*") if path.is_file()]:
        name = old.relative_to(staging / "leaving").as_posix()
        if not os.path.lexists(folder / name):
            _move(name, staging / "leaving", folder)
    if (staging / "replaced" / EXPORT).is_dir():
        with suppress(OSError):  # it stays unless it is empty
            (folder / EXPORT).rmdir()
    shutil.rmtree(staging, ignore_errors=True)


def _move(name: str, source: Path, target: Path) -> None:
    (target / name).parent.mkdir(exist_ok=True)
    (source / name).rename(target / name)


@contextmanager
def _exclusive(folder: Path) -> Iterator[None]:
    if sys.platform == "win32":
        with FileLock(folder / ".parity-lock"):
            yield
        return
    import fcntl

    # Locking the folder itself leaves no lock file among the user's outputs.
    handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


@contextmanager
def _signals_deferred() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    caught: list[int] = []
    names = [name for name in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(name) is not None]
    before = [signal.signal(name, lambda number, _: caught.append(number)) for name in names]
    try:
        yield
    finally:
        for name, handler in zip(names, before, strict=True):
            signal.signal(name, handler)
        for number in caught:
            signal.raise_signal(number)


@contextmanager
def _as_output_error(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) == WINDOWS_FILE_IN_USE:
            raise OutputError(
                f"Cannot replace {error.filename}: it is open in another program, such as a PDF "
                "viewer or Excel. The earlier report is unchanged. Close it, and run again."
            ) from None
        raise OutputError(
            f"Cannot write to {folder}: {error.strerror or error}. Any earlier report there is "
            "unchanged. Free some space, or give --out a folder that you can write to."
        ) from None
