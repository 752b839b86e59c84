"""Makes a conda environment from conda-forge, once, whatever interrupts it."""

import os
import shutil
import tempfile
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parity.model.progress import Progress
from parity.reference.install import relocation
from parity.reference.runtime import ADD_ON_COMPLETE, Unavailable

if TYPE_CHECKING:
    from parity.reference.install.mirrors import Route

# Written last, so that a folder without it is an install that was interrupted.
COMPLETE = "parity-complete"
# rms needs rmarkdown installed, and that asks for pandoc: 200 MB that no audit would run.
NEVER_CALLED = "pandoc"


class NotBuilt(Unavailable):
    """The channel answered, but lacks a package for this kind of machine."""


def is_complete(prefix: Path) -> bool:
    return os.access(prefix / COMPLETE, os.F_OK)


def install_packages(
    what: str,
    packages: Sequence[str],
    prefix: Path,
    progress: Progress,
    *,
    force: bool = False,
    earlier: Path | None = None,
) -> None:
    """Does nothing if it is there. What fits of an `earlier` one is shared, and that is kept."""
    with exclusive(what, prefix, progress):
        if is_complete(prefix) and not force:
            return
        _run(_fetch(what, packages, prefix, earlier, progress))
        relocation.quote_launchers(prefix)
        (prefix / COMPLETE).write_text("\n".join(packages), encoding="utf-8")


def add_packages(what: str, packages: Sequence[str], prefix: Path, progress: Progress) -> None:
    """Only adds files, so the environment goes on working during it and if it fails."""

    async def add() -> None:
        present = _records_in(prefix)
        with _source(what, prefix) as (source, cache):
            with progress.step(f"Looking up {what} on {source.name}"):
                records = await _solve(source, packages, cache, pinned_packages=present)
            skipped = {record.name.normalized for record in present} | {NEVER_CALLED}
            new = [record for record in records if record.name.normalized not in skipped]
            progress.announce(f"Installing {what} once: {_amount(new, source)}, into {prefix}")
            with progress.step(f"Installing {what}", len(new)) as advance:
                await _link(source, present + new, prefix, cache, advance)

    _run(add())


@contextmanager
def exclusive(what: str, prefix: Path, progress: Progress) -> Iterator[None]:
    from filelock import FileLock

    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with progress.step(f"Waiting for another install of {what}"):
            held = FileLock(prefix.with_name(f"{prefix.name}.lock")).acquire()
        with held:
            yield
    except OSError as error:
        raise Unavailable(
            f"Could not install {what} in {prefix.parent}: {error.strerror or error}. Set "
            "PARITY_HOME to a writable folder with 2 GB free."
        ) from None


def _run(work: Coroutine[Any, Any, None]) -> None:
    import asyncio

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    # A notebook already runs a loop in this thread.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()


async def _fetch(
    what: str, packages: Sequence[str], prefix: Path, earlier: Path | None, progress: Progress
) -> None:
    with _source(what, prefix) as (source, cache):
        present = _records_in(earlier) if earlier else []
        with progress.step(f"Looking up {what} on {source.name}"):
            records = await _solve(source, packages, cache, locked_packages=present)
        kept = {record.file_name for record in present}
        new = [record for record in records if record.file_name not in kept]
        progress.announce(
            f"Updating {what} that an earlier parity installed: {_amount(new, source)}, into "
            f"{prefix}. If no older parity is in use, you may then delete {earlier}"
            if earlier
            else f"Installing {what} once: {_amount(new, source)}, into {prefix}"
        )
        # Only now, so that a runtime that works is not lost to a failed look-up.
        (prefix / COMPLETE).unlink(missing_ok=True)
        if prefix.exists():
            shutil.rmtree(prefix)
        with progress.step(f"Installing {what}", len(new)) as advance:
            if earlier:
                _clone(earlier, prefix)
            await _link(source, records, prefix, cache, advance)


def _records_in(prefix: Path) -> list[Any]:
    import rattler

    return [rattler.PrefixRecord.from_path(path) for path in prefix.glob("conda-meta/*.json")]


def _amount(records: list[Any], source: "Route") -> str:
    size = sum(record.size or 0 for record in records)
    return f"{len(records)} packages from {source.name}, {size / 1e6:.0f} MB to download"


async def _solve(source: "Route", packages: Sequence[str], cache: Path, **kept: Any) -> list[Any]:
    import rattler

    return await rattler.solve(
        [source.channel],
        packages,
        gateway=rattler.Gateway.from_config(source.config, cache / "index", source.client),
        virtual_packages=rattler.VirtualPackage.detect(),
        **kept,
    )


async def _link(
    source: "Route", records: list[Any], prefix: Path, cache: Path, advance: Callable[[int], None]
) -> None:
    import rattler

    class Reporter(rattler.InstallerReporter):
        def on_transaction_operation_complete(self, operation: int) -> None:
            advance(1)

    reporter = Reporter()  # type: ignore[abstract]  # the base's methods do nothing
    await rattler.install(
        records, prefix, cache / "packages", client=source.client, reporter=reporter
    )


@contextmanager
def _source(what: str, prefix: Path) -> Iterator[tuple["Route", Path]]:
    """The channel, and a folder for its downloads. Puts the installer's errors in our words."""
    import rattler
    from rattler.exceptions import SolverError

    from parity.reference.install.mirrors import route

    source = route()
    for left_over in prefix.parent.glob(f"{prefix.name}.downloads-*"):
        shutil.rmtree(left_over, ignore_errors=True)
    try:
        with tempfile.TemporaryDirectory(
            prefix=f"{prefix.name}.downloads-", dir=prefix.parent, ignore_cleanup_errors=True
        ) as cache:
            yield source, Path(cache)
    except OSError:
        raise
    except SolverError as error:
        raise NotBuilt(
            f"{source.name} does not have {what} for {rattler.Subdir.current()}. "
            + " ".join(str(error).split())
        ) from None
    except Exception as error:  # rattler's errors share no base class
        raise Unavailable(
            f"Could not install {what} from {source.name}. Check the network, the proxy, the "
            "mirror in your .condarc and the free disk space, then run `parity setup`. The "
            f"installer said: {error}"
        ) from None


def _clone(earlier: Path, prefix: Path) -> None:
    """By hard links, which take no room, but for the records that the installer edits."""

    def share(source: str, target: str) -> None:
        try:
            os.link(source, target)
        except OSError:  # not every file system has them
            shutil.copy2(source, target)

    own = shutil.ignore_patterns(COMPLETE, ADD_ON_COMPLETE, "conda-meta", ".guard")
    shutil.copytree(earlier, prefix, symlinks=True, ignore=own, copy_function=share)
    shutil.copytree(earlier / "conda-meta", prefix / "conda-meta")
    relocation.relocate(prefix)
