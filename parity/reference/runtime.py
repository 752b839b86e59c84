"""A runtime is a Python that has rpy2, and its R."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Self

PACKAGES = ("caret", "pROC", "e1071", "yardstick")
WINDOWS = sys.platform == "win32"

# What would let the user's own R, Python, conda or locale into a conda runtime.
FOREIGN = (
    "R_",
    "RPY2_",
    "PYTHON",
    "CONDA",
    "LC_",
    "LANG",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "DYLD_",
)
QUICK_AND_STEADY = {
    # rpy2 starts Rscript twice to ask about it. That should be quick, and read no profile.
    "R_DEFAULT_PACKAGES": "utils",
    "R_PROFILE_USER": os.devnull,
    # Loading caret spends half its time collecting garbage from R's small starting heap.
    "R_NSIZE": "4M",
    "R_VSIZE": "256M",
    "R_ENABLE_JIT": "0",  # our R code has no loops that would repay compiling it
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # long vectors then cost far fewer page faults
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "LANGUAGE": "en",
}


class Unavailable(Exception):
    """R cannot be had, or was lost. The message names the cause and the mend."""


@dataclass(frozen=True)
class Runtime:
    kind: str
    """'managed', 'system' or 'conda'."""
    r_home: Path
    prefix: Path | None = None

    @classmethod
    def in_prefix(cls, prefix: Path, kind: str = "conda") -> Self:
        runtime = cls(kind, prefix / "lib" / "R", prefix)
        if not (Path(runtime.python[0]).exists() and runtime.r_home.is_dir()):
            raise Unavailable(
                f"{prefix} is not a conda environment with Python and R. Give --r managed, "
                "system, or a prefix that holds python, rpy2, r-base, r-caret, r-proc, r-e1071 "
                "and r-yardstick."
            )
        return runtime

    @classmethod
    def of_system(cls) -> Self:
        home = os.environ.get("R_HOME") or _home_of_r_on_path()
        if not home or not Path(home).is_dir():
            raise Unavailable(
                "No R was found on the PATH or at R_HOME. Install R, or run `parity setup` and "
                "use the managed runtime."
            )
        if find_spec("rpy2") is None:
            raise Unavailable(
                f"Your R needs rpy2 in this Python. Run: {sys.executable} -m pip install rpy2"
            )
        return cls("system", Path(home))

    @property
    def python(self) -> list[str]:
        # Both flags keep the script's own folder off the module path.
        if self.prefix is None:
            return [sys.executable, "-P"]
        return [str(self.prefix / ("python.exe" if WINDOWS else "bin/python")), "-I"]

    @property
    def rscript(self) -> Path:
        if self.prefix and not WINDOWS:
            return self.prefix / "bin" / "Rscript"
        return self.r_home / "bin" / ("Rscript.exe" if WINDOWS else "Rscript")

    @property
    def options(self) -> list[str]:
        # A user's own R keeps its .Renviron, which may say where its packages are.
        return ["--no-restore", "--no-init-file"] if self.prefix is None else ["--vanilla"]

    def environment(self) -> dict[str, str]:
        own = QUICK_AND_STEADY | {"R_HOME": str(self.r_home)}
        own["LC_ALL"] = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        if self.prefix is None:
            return {**os.environ, **own}
        kept = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN)}
        library = str(self.r_home / "library")
        binaries = self.prefix / ("Library/bin" if WINDOWS else "bin")
        path = os.pathsep.join([str(binaries), os.environ.get("PATH", os.defpath)])
        sealed = {"R_LIBS_USER": library, "R_LIBS_SITE": library, "R_ENVIRON_USER": os.devnull}
        return kept | own | sealed | {"PATH": path}

    def mend_for(self, packages: list[str]) -> str:
        if self.kind == "managed":
            return "parity setup --force"
        if self.kind == "conda":
            names = " ".join(f"r-{package.lower()}" for package in packages)
            return f'conda install -p "{self.prefix}" -c conda-forge {names}'
        names = ", ".join(f'"{package}"' for package in packages)
        return f"Rscript -e 'install.packages(c({names}))'"


def _home_of_r_on_path() -> str | None:
    program = shutil.which("R")
    if program is None:
        return None
    try:
        answer = subprocess.run([program, "RHOME"], capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return answer.stdout.strip().rpartition("\n")[2]
