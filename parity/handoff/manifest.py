"""SHA256SUMS, as `sha256sum -c` reads it, and bundle.json, which says what kind of bundle it is."""

import hashlib
import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

FORMAT = 1
# Goes up when a release changes which files a bundle has, or the format of its results.json.
EDITION = 3
MANIFEST, CONTENTS = "SHA256SUMS", "bundle.json"
LINE = re.compile(r"([0-9a-f]{64}) [ *](.+)")


class Contents(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    edition: int = 1
    report: str
    has_data: bool
    input_sha256: str
    input: str | None = None
    claims: str | None = None
    previous: str | None = None
    exported: dict[str, str] = {}
    """The SHA-256 of each file that was written to export/, beside the bundle."""
    other_numbers: tuple[str, ...] = ()
    """Those that the documents print and results.json lacks, such as a constant in a formula."""

    @property
    def enclosed(self) -> list[str]:
        """The preparer's own files."""
        return [name for name in (self.input, self.claims, self.previous) if name]


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def manifest(files: Mapping[str, bytes]) -> bytes:
    return "".join(f"{sha256(files[name])}  {name}\n" for name in sorted(files)).encode()


def departures(files: Mapping[str, bytes]) -> Iterator[str]:
    """How the files differ from their manifest."""
    if MANIFEST not in files:
        yield f"{MANIFEST} is missing."
        return
    listed = {MANIFEST}
    for number, line in enumerate(files[MANIFEST].splitlines(), 1):
        found = LINE.fullmatch(line.decode(errors="replace"))
        if not found:
            yield f"{MANIFEST} is damaged in line {number}."
            continue
        digest, name = found.groups()
        listed.add(name)
        if name not in files:
            yield f"{name} is missing."
        elif sha256(files[name]) != digest:
            yield f"{name} has changed."
    yield from (f"{name} was added." for name in sorted(files.keys() - listed))


def plain_name(name: str) -> str:
    """A file's name that every system can unpack, and that needs no escape in the manifest."""
    return re.sub(r"[^\w.-]", "_", name)[-60:].strip(".") or "file"
