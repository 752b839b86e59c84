"""Someone else's bundle, read into memory. Nothing is unpacked, and no link is followed."""

import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath

from parity.handoff.manifest import CONTENTS, MANIFEST
from parity.model.errors import InputError
from parity.store.folder import EXPORT, EXPORTED

MOST_FILES = 1000
# What a file manager leaves behind by looking.
LITTER = {".DS_Store", "__MACOSX", "Thumbs.db"}
SIGNS = {MANIFEST, CONTENTS}
REPORT_FILES = ("report.html", "report.pdf", "report.docx", "results.json", "checks.csv")
ENCRYPTED = 1


@dataclass
class Received:
    path: Path
    files: dict[str, bytes] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    exported: dict[str, bytes] = field(default_factory=dict)
    """The files of a report folder's export/."""
    beside: list[str] = field(default_factory=list)
    """What else lies in a report folder. The bundle does not vouch for it."""


def read_bundle(path: Path, most_bytes: int) -> Received:
    try:
        if path.is_dir() and not any((path / name).exists() for name in SIGNS):
            if not (path / "handoff.zip").is_file():
                raise _no_bundle(path)
            received = _from_report_folder(path, most_bytes)
        elif path.is_dir():
            received = _from_folder(path, most_bytes)
        elif path.is_file():
            received = _from_zip(path, most_bytes)
        else:
            raise InputError(f"There is no file or folder {path}. Name a handoff.zip.")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except (zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError) as error:
        raise InputError(f"{path} is not a whole zip file ({error}). Ask for it again.") from None
    if not received.faults and SIGNS.isdisjoint(received.files):
        raise _no_bundle(path)
    return received


def _no_bundle(path: Path) -> InputError:
    return InputError(f"{path} has no {MANIFEST}. Name a bundle that --handoff wrote.")


def _check_size(path: Path, count: int, size: int, most_bytes: int) -> None:
    if count > MOST_FILES:
        raise InputError(f"{path} holds over {MOST_FILES:,} files, so it is no bundle of parity.")
    if size > most_bytes:
        raise InputError(
            f"{path} holds more than the limit of {most_bytes // 2**20:,} MiB. If you expect that "
            "and have the memory, raise it with --max-size."
        )


def _from_zip(path: Path, most_bytes: int) -> Received:
    received = Received(path)
    _check_size(path, 0, path.stat().st_size, most_bytes)
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        _check_size(path, len(entries), sum(entry.file_size for entry in entries), most_bytes)
        for entry in entries:
            _check_entry(path, entry)
        entries = [
            e for e in entries if not e.is_dir() and LITTER.isdisjoint(e.filename.split("/"))
        ]
        # Zipped again by hand, the files are often inside one folder.
        tops = {"".join(entry.filename.partition("/")[:2]) for entry in entries}
        top = tops.pop() if len(tops) == 1 and min(tops).endswith("/") else ""
        for entry in entries:
            name = entry.filename.removeprefix(top)
            if name in received.files:
                received.faults.append(f"{name} is in the archive twice.")
            try:
                with archive.open(entry) as file:
                    received.files[name] = file.read(entry.file_size + 1)
            except (zipfile.BadZipFile, zlib.error, EOFError):
                received.faults.append(f"{name} is damaged in the archive.")
    return received


def _from_report_folder(folder: Path, most_bytes: int) -> Received:
    """Whoever names the folder would sign the report that lies there, not the one in the zip."""
    received = _from_zip(folder / "handoff.zip", most_bytes)
    for name in REPORT_FILES:
        loose, packed = folder / name, received.files.get(name, b"")
        if loose.is_file() and (
            loose.stat().st_size != len(packed) or loose.read_bytes() != packed
        ):
            received.faults.append(f"{name} beside handoff.zip is not the one inside it.")
    if (export := folder / EXPORT).is_dir() and not export.is_symlink():
        figures = _from_folder(export, most_bytes)
        received.faults += (f"{EXPORT}/{fault}" for fault in figures.faults)
        received.exported = {f"{EXPORT}/{name}": each for name, each in figures.files.items()}
        received.exported.pop(EXPORTED, None)
    others = {path.name for path in folder.iterdir()} - {*REPORT_FILES, "handoff.zip", *LITTER}
    received.beside = sorted(others - {EXPORT} if received.exported else others)
    return received


def _check_entry(path: Path, entry: zipfile.ZipInfo) -> None:
    name = entry.filename
    if any(p.anchor or ".." in p.parts for p in (PurePosixPath(name), PureWindowsPath(name))):
        fault = "would unpack outside its folder"
    elif stat.S_ISLNK(entry.external_attr >> 16):
        fault = "is a link"
    elif entry.flag_bits & ENCRYPTED:
        fault = "is encrypted"
    elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        fault = "is packed by a method whose output cannot be limited"
    else:
        return
    raise InputError(
        f"{path} is not as parity writes a bundle: {name!r} {fault}. Ask for the original."
    )


def _from_folder(folder: Path, most_bytes: int) -> Received:
    received, size = Received(folder), 0
    for count, path in enumerate(_walk(folder), 1):
        name, facts = path.relative_to(folder).as_posix(), path.lstat()
        is_own_archive = name == "handoff.zip"  # unpacked beside itself
        size += 0 if is_own_archive else facts.st_size
        _check_size(folder, count, size, most_bytes)
        if not stat.S_ISREG(facts.st_mode):
            received.faults.append(f"{name} is a link or a device, and was not read.")
        elif not is_own_archive:
            received.files[name] = path.read_bytes()
    return received


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(set(folders) - LITTER)
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted({*files, *links} - LITTER))
