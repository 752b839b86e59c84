"""One R process, seen from the parent."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from parity.model.package import Package
from parity.reference.bridge import worker_script
from parity.reference.runtime import (
    ADD_ON_PACKAGES,
    OPTIONAL_PACKAGES,
    PACKAGES,
    Runtime,
    Unavailable,
    is_utf8,
)
from parity.reference.sources import BRIDGE, ORIGINAL, STATISTICS

LAST_WORDS = 1500
PIPE_BYTES = 2**20
INVENTORY = Path(__file__).with_name("inventory.R")
EVERY_PACKAGE = (*PACKAGES, *OPTIONAL_PACKAGES)
NO_PACKAGE = re.compile(r"there is no package called \W([\w.]+)")


class RError(Exception):
    """R raised an error. The process lives on."""


class Worker:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self._versions: dict[str, str] = {}
        self._session_info = ""
        self._packages: tuple[Package, ...] = ()
        self._timed_out = False
        # R's working and temporary files, such as pROC's dump of the data on a fault, land here.
        self._scratch = tempfile.mkdtemp(prefix="parity-r-", dir=_plain_folder())
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        sources = [str(path) for path in (*STATISTICS, ORIGINAL, BRIDGE, INVENTORY)]
        start = {"options": runtime.options, "sources": sources}
        try:
            self.process = subprocess.Popen(
                [*runtime.python, worker_script.__file__, json.dumps(start)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                pipesize=PIPE_BYTES,
                cwd=self._scratch,
                env=runtime.environment() | {"TMPDIR": self._scratch},
                # Ctrl-C is the parent's to handle. Windows knows only the second.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise Unavailable(f"R could not be started: {error}. Run `parity doctor`.") from None

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    @property
    def started(self) -> bool:
        return bool(self._versions)

    @property
    def has_loaded(self) -> bool:
        return bool(self._session_info)

    @property
    def ticks(self) -> int:
        """During a long call R adds a byte to this file now and then."""
        try:
            return Path(self._scratch, "ticks").stat().st_size
        except OSError:
            return 0

    def versions(self, timeout: float | None) -> dict[str, str]:
        """Waits for R to start. A package that is not installed has an empty version."""
        if not self._versions:
            greeting = self._exchange(None, timeout)
            request = {"name": "bridge_versions", "arguments": {"packages": EVERY_PACKAGE}}
            found = self._exchange(request, timeout)
            self._versions = {name: texts[0] for name, texts in found.items()} | greeting
        return self._versions

    def packages(self, timeout: float | None) -> tuple[Package, ...]:
        """All of a conda environment. Of a user's own R, the packages that ours depend on."""
        if prefix := self.runtime.prefix:  # read afresh, since the add-on may have come since
            rows: Any = (path.stem.rsplit("-", 2) for path in prefix.glob("conda-meta/*.json"))
        elif self._packages:
            return self._packages
        else:
            asked = [*EVERY_PACKAGE, *ADD_ON_PACKAGES]
            found = self.call("bridge_inventory", timeout, packages=asked)
            rows = zip(found["names"], found["versions"], found["builds"], strict=True)
        self._packages = tuple(sorted(Package(*row) for row in rows if len(row) == 3))
        return self._packages

    def session_info(self, timeout: float | None) -> str:
        """Loads the packages that every audit needs."""
        if not self._session_info:
            (self._session_info,) = self.call("bridge_session_info", timeout, packages=PACKAGES)[
                "text"
            ]
        return self._session_info

    def call(self, name: str, timeout: float | None = None, **arguments: Any) -> Any:
        self.versions(timeout)
        return self._exchange({"name": name, "arguments": arguments}, timeout)

    def _exchange(self, request: dict[str, Any] | None, timeout: float | None) -> Any:
        assert self.process.stdin
        assert self.process.stdout
        alarm = threading.Timer(timeout or 0, self._time_out)
        alarm.daemon = True
        if timeout:
            alarm.start()
        try:
            if request:
                vectors: list[memoryview] = []
                worker_script.write_frame(self.process.stdin, _pack(request, vectors), vectors)
            reply, received = worker_script.read_frame(self.process.stdout)
        except (EOFError, OSError, ValueError):
            raise Unavailable(self._cause_of_death(timeout)) from None
        finally:
            alarm.cancel()
        if "error" in reply:
            raise RError(self.with_mend(reply["error"][0]))
        result = reply["result"]
        if not isinstance(result, dict):
            return result
        return {
            name: received[item["$vector"]] if isinstance(item, dict) else item
            for name, item in result.items()
        }

    def with_mend(self, error: str) -> str:
        """If a package is missing, adds one line that installs it and all others that are."""
        found = NO_PACKAGE.search(error)
        if not found:
            return error
        missing = {found[1], *(name for name, version in self._versions.items() if not version)}
        if found[1] in ADD_ON_PACKAGES:
            versions = self.call("bridge_versions", packages=list(ADD_ON_PACKAGES))
            missing |= {name for name in ADD_ON_PACKAGES if not versions[name][0]}
        return f"{error}. To install it, run: {self.runtime.mend_for(sorted(missing))}"

    def _time_out(self) -> None:
        self._timed_out = True
        self.kill()

    def _cause_of_death(self, timeout: float | None) -> str:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(2)
        self.kill()
        if self._timed_out:
            return f"R gave no answer in {timeout:g} s and was stopped. Raise --timeout."
        code = self.process.returncode
        how = f"was killed by signal {-code}" if code < 0 else f"ended with status {code}"
        if code == -9:
            how += ", which often means that memory ran out"
        said = ""
        with suppress(OSError, ValueError):
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - LAST_WORDS))
            said = self._log.read().decode(errors="replace").strip()
        return f"The R process {how}." + (f" It said:\n{said}" if said else "")

    def kill(self) -> None:
        """Safe from any thread; a call under way then fails."""
        if self.alive and sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        shutil.rmtree(Path(self._scratch), ignore_errors=True)

    def close(self) -> None:
        self.kill()
        for stream in (self.process.stdin, self.process.stdout, self._log):
            if stream:
                with suppress(OSError):
                    stream.close()


def _plain_folder() -> str | None:
    """R refuses to start if the path of its temporary folder has a space, or is not UTF-8."""
    usual = tempfile.gettempdir()
    return "/tmp" if os.name == "posix" and (" " in usual or not is_utf8(usual)) else None


def _pack(value: Any, vectors: list[memoryview]) -> Any:
    if isinstance(value, dict):
        return {name: _pack(item, vectors) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_pack(item, vectors) for item in value]
    if not hasattr(value, "dtype"):
        return value
    code = "d" if value.dtype.kind == "f" else "i"
    vectors.append(value.astype(code, copy=False).ravel(order="F").data)
    return {"$vector": len(vectors) - 1, "type": code, "shape": value.shape}
