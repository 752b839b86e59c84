"""The R packages that few audits need. The managed runtime gets them on first use."""

from collections.abc import Iterable
from pathlib import Path

from parity.model.progress import Progress
from parity.reference.bridge.worker import Worker
from parity.reference.install import installer, managed
from parity.reference.runtime import ADD_ON_COMPLETE, ADD_ON_PACKAGES, Runtime, Unavailable

WHAT = "R's packages for follow-up times and sites"
PINS: list[str] = managed.LISTS["add_on"]


def called_by(r_functions: Iterable[str]) -> list[str]:
    """The add-on's packages among functions that are spelt as in 'metafor::rma'."""
    called = " ".join(set(r_functions))
    return [package for package in ADD_ON_PACKAGES if f"{package}::" in called]


def is_installed(prefix: Path) -> bool:
    return (prefix / ADD_ON_COMPLETE).exists()


def is_expected_in(runtime: Runtime) -> bool:
    """A user's own R must bring these packages. The managed one has them only after first use."""
    return runtime.kind != "managed" or runtime.has_add_on


def versions(worker: Worker, packages: Iterable[str], timeout: float | None) -> dict[str, str]:
    """Asked afresh, since a warm R may have started before they were installed."""
    found = worker.call("bridge_versions", timeout, packages=list(packages))
    return {package: found[package][0] for package in packages}


def install(prefix: Path, progress: Progress) -> None:
    with installer.exclusive(WHAT, prefix, progress):
        if not is_installed(prefix):
            installer.add_packages(WHAT, PINS, prefix, progress)
            (prefix / ADD_ON_COMPLETE).touch()


def provide(runtime: Runtime, offline: bool, progress: Progress) -> None:
    """If it cannot be had, the audit goes on, and what needs it is unchecked.

    A user's own R is never changed: the failed checks name the packages that it lacks.
    """
    if is_expected_in(runtime) or not runtime.prefix:
        return
    why = "--offline forbids the download."
    if not offline:
        try:
            return install(runtime.prefix, progress)
        except Unavailable as error:
            why = str(error)
    progress.announce(
        f"This audit needs {WHAT}, and will be incomplete without them. {why} To install them, "
        "run: parity setup --with-add-on"
    )
