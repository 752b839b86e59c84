"""audit.toml: an audit's settings, in a file that can be reviewed and versioned."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from parity.model.delivery import Delivery
from parity.model.errors import InputError, suggestion
from parity.model.job import DELIVERY, PLACES, Job
from parity.model.machine import Machine
from parity.model.settings import Settings

if TYPE_CHECKING:
    from parity.model.results import Results

FORMAT = 1
MOST_BYTES = 2**20
# `format` is taken: it is the data file's.
KEYS = ("audit_format", *PLACES, "escaped", *Settings.options(), *DELIVERY)
MAPPINGS = ("prevalence", "threshold", "direction", "baseline", "horizon", "name", "where")
PATHS = (*PLACES, *(name for name, option in Settings.options().items() if option.is_path))


def is_audit_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".toml"


def read(path: Path, overrides: Mapping[str, Any]) -> Job:
    stated = {}
    for key, value in _document(path).items():
        name = "name" if key == "names" else key.replace("-", "_")  # Python's keyword is names
        _check_key(path, name, key, value)
        if name in stated:
            raise InputError(f"{path} gives {name} twice, in two spellings. Keep one.")
        stated[name] = _from_folder(path.parent, value) if name in PATHS else value
    stated.pop("audit_format", None)
    if overrides.keys() & {"data", "matrix"}:
        stated.pop("escaped", None)
    if "handoff_data" in overrides:
        stated.pop("handoff", None)
    try:
        return Job.from_options(stated | dict(overrides))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _document(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError(f"{path} is over 1 MiB, too large for an audit file.")
        # Decimals stay as written, so that model_version = 1.10 is not 1.1.
        document = tomllib.loads(content.decode("utf-8-sig"), parse_float=str)
    except OSError as error:
        near = suggestion(path.name, (other.name for other in path.parent.glob("*.toml")))
        raise InputError(f"Cannot read {path}: {error.strerror}.{near}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it in that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Text needs quotes, and a path with backslashes "
            "needs single ones."
        ) from None
    version = document.get("audit_format", document.get("audit-format", FORMAT))
    if type(version) is not int or version < 1:
        raise InputError(f"{path}: audit_format takes a whole number. Write {FORMAT}.")
    if version > FORMAT:
        raise InputError(f"{path} has format {version}, from a later parity. Upgrade parity.")
    return document


def _check_key(path: Path, name: str, key: str, value: Any) -> None:
    if isinstance(value, dict) and name not in MAPPINGS:
        raise InputError(f"{path}: [{key}] is a table. Put every key at the top level.")
    if name in Machine.__dataclass_fields__:
        raise InputError(f"{path}: {key} belongs to the machine, not the audit. Give --{key}.")
    if name not in KEYS:
        raise InputError(f"{path}: there is no key {key!r}.{suggestion(name, KEYS)}")
    if name in PATHS and not (isinstance(value, str) and value and "\0" not in value):
        raise InputError(f"{path}: {key} takes one path, in quotes; got {value!r}.")
    if name == "escaped" and not isinstance(value, bool):
        raise InputError(f"{path}: escaped takes true or false; got {value!r}.")
    if name == "format" and isinstance(value, int):
        raise InputError(f'{path}: format is the data\'s, such as "csv". Write audit_format = 1.')


def _from_folder(folder: Path, written: str) -> str:
    if written == "-" or "://" in written:
        return written
    path = folder / os.path.expanduser(written)  # noqa: PTH111 - pathlib's raises on ~nobody
    # The short form differs if the way up leads through a link.
    short = os.path.normpath(path)
    return short if os.path.realpath(short) == os.path.realpath(path) else str(path)


def relative(path: Path, folder: Path) -> str:
    """The way from a folder to a file. A link keeps its own name, which the report shows."""
    target = path.parent.resolve() / path.name
    try:
        return Path(os.path.relpath(target, folder.resolve())).as_posix()
    except ValueError:  # another drive
        return target.as_posix()


def resolved(results: "Results") -> Settings:
    """With the positive class and the order of grades written out, even if they were inferred."""
    if results.layout.labels:
        return results.settings
    positive = results.classes[0] if len(results.classes) == 2 else None
    ordered = results.classes if results.layout.ordered else None
    return replace(results.settings, positive=positive, ordered=ordered)


def moved(settings: Settings, cwd: Path, folder: Path) -> Settings:
    """With paths that hold from `folder`."""
    paths: dict[str, Any] = {
        name: relative(cwd / Path(path).expanduser(), folder)
        for name, path in settings.paths.items()
        if path != "-"
    }
    return replace(settings, **paths)


def as_text(job: Job, *remarks: str) -> str:
    return "\n".join(_lines(job, remarks)) + "\n"


def _lines(job: Job, remarks: tuple[str, ...]) -> Iterator[str]:
    yield from (f"# {remark}" for remark in remarks)
    yield "# Run it with `parity report FILE`. Paths are relative to this file."
    places = {"data": job.data, "escaped": job.escaped or None, "out": job.out and str(job.out)}
    yield _pairs({"audit_format": FORMAT, **places})
    for section, options in groupby(Settings.options().items(), lambda each: each[1].section):
        if pairs := _pairs({name: getattr(job.settings, name) for name, _ in options}):
            yield f"\n# {section}\n{pairs}"
    delivery = asdict(job.delivery)
    if not job.delivery.handoff and job.delivery.handoff_data == Delivery.handoff_data:
        del delivery["handoff_data"]
    yield f"\n# Outputs\n{_pairs(delivery)}"


def _pairs(values: Mapping[str, Any]) -> str:
    return "\n".join(
        f"{name} = {_value(value)}" for name, value in values.items() if value not in (None, ())
    )


def _value(value: Any) -> str:
    """Inline, since a [table] would swallow the keys after it."""
    if isinstance(value, dict):
        pairs = (f"{_value(label)} = {_value(share)}" for label, share in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, tuple) and len(short := ", ".join(map(_value, value))) < 80:
        return f"[{short}]"
    return tomli_w.dumps({"x": value}).removeprefix("x = ").removesuffix("\n")
