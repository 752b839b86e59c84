"""The managed runtime: a conda-forge environment in the user's cache folder."""

import hashlib
import os
import tomllib
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_cache_path

from parity.model.progress import Progress
from parity.reference.install import relocation
from parity.reference.install.installer import NotBuilt, exclusive, install_packages, is_complete
from parity.reference.install.own_r import HOW_TO_USE_OWN_R
from parity.reference.runtime import WINDOWS, Runtime, Unavailable, is_utf8, made_for

WHAT = "the R runtime"
LISTS = tomllib.loads(Path(__file__).with_name("runtime.toml").read_text("utf-8"))
PINS: list[str] = LISTS["packages"]


def home() -> Path:
    return Path(os.environ.get("PARITY_HOME") or user_cache_path("parity")).expanduser().absolute()


def runtime_prefix() -> Path:
    return home() / f"runtime-{fingerprint(PINS)}"


def fingerprint(packages: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(packages).encode()).hexdigest()[:8]


def present() -> Path | None:
    """This version's runtime, or else the newest that another version of parity left."""
    complete = filter(is_complete, home().glob("runtime-*"))
    ours = runtime_prefix()
    return max(complete, key=lambda each: (each == ours, each.stat().st_mtime), default=None)


def installed() -> Runtime | None:
    """None if `install` has anything to do."""
    prefix = runtime_prefix()
    return runtime_at(prefix) if is_complete(prefix) and not made_for(prefix) else None


def runtime_at(prefix: Path) -> Runtime:
    return Runtime.in_prefix(prefix, "managed", outdated=prefix != runtime_prefix())


def install(progress: Progress, *, force: bool = False) -> Runtime:
    prefix = runtime_prefix()
    if WINDOWS:
        raise Unavailable(
            "conda-forge has no rpy2 for R 4.5 on Windows, so there is no managed runtime. Run "
            f"parity under WSL, or use your own R. {HOW_TO_USE_OWN_R}"
        )
    if not is_utf8(str(prefix)):
        raise Unavailable(f"R cannot run from {str(home())!a}: set PARITY_HOME to a UTF-8 path.")
    if force or not is_complete(prefix):
        try:
            earlier = None if force else present()
            install_packages(WHAT, PINS, prefix, progress, force=force, earlier=earlier)
        except NotBuilt as why:
            raise Unavailable(f"{why}\nUse your own R instead. {HOW_TO_USE_OWN_R}") from None
    settle(prefix, progress)
    return runtime_at(prefix)


def settle(prefix: Path, progress: Progress) -> None:
    """Mends a runtime that was moved or copied, without a network."""
    if old := made_for(prefix):
        progress.announce(f"The R runtime was moved from {old}. Adapting it to {prefix}")
        with exclusive(WHAT, prefix, progress):
            if made_for(prefix):
                relocation.relocate(prefix)
