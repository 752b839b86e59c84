"""A runtime is a Python that has rpy2, and its R."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

PACKAGES = ("caret", "pROC", "e1071", "yardstick")
# Loaded only when a task calls them. With each, what it is for.
OPTIONAL_PACKAGES = {
    "boot": "--bootstrap",
    "survey": "--cluster, --weight",
    "survival": "--cluster, --weight, --time",
    "PropCIs": "a package's check of paired differences",
    "vcd": "a package's check of kappa's interval",
}
# The managed runtime gets these when an audit first calls one of them.
ADD_ON_PACKAGES = {
    "riskRegression": "--time",
    "prodlim": "--time",
    "geepack": "--time with competing events",
    "metafor": "--site",
    "rms": "riskRegression needs it",
}
ADD_ON_COMPLETE = "parity-complete-add-on"
WINDOWS = sys.platform == "win32"
LAUNCHER = "lib/R/bin/R"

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
    # rpy2 starts Rscript to ask about it. That should be quick, and read no profile.
    "R_DEFAULT_PACKAGES": "utils",
    "R_PROFILE_USER": os.devnull,
    # From its small starting heap, R would spend much of its time collecting garbage. A far
    # larger one is slower again, since fresh memory costs page faults.
    "R_NSIZE": "2500K",
    "R_VSIZE": "640M",
    "R_ENABLE_JIT": "0",  # our R code has no loops that would repay compiling it
    # Long vectors cost far fewer page faults with huge pages, and if freed memory is used again.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0"
    ":glibc.malloc.trim_threshold=0x20000000",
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
    outdated: bool = False
    """A managed one that an earlier parity installed."""

    @classmethod
    def in_prefix(cls, prefix: Path, kind: str = "conda", *, outdated: bool = False) -> Self:
        runtime = cls(kind, prefix / "lib" / "R", prefix, outdated)
        if not (Path(runtime.python[0]).exists() and runtime.r_home.is_dir()):
            raise Unavailable(
                f"The R runtime in {prefix} is damaged. Run: parity setup --force"
                if kind == "managed"
                else f"{prefix} is not a conda environment with Python and R. Give --r managed, "
                "system, or a prefix that holds python, rpy2, r-base, r-caret, r-proc, r-e1071 "
                "and r-yardstick."
            )
        if old := made_for(prefix):
            raise Unavailable(
                f"{prefix} was moved from {old}, and its files still name that folder. Move it "
                "back, or create it again here."
            )
        return runtime

    @property
    def python(self) -> list[str]:
        # -P and -I keep the script's own folder off the module path.
        if self.prefix is None:
            return [sys.executable, "-P", "-X", "utf8"]
        return [str(self.prefix / ("python.exe" if WINDOWS else "bin/python")), "-I", "-X", "utf8"]

    @property
    def rscript(self) -> Path:
        if self.prefix and not WINDOWS:
            return self.prefix / "bin" / "Rscript"
        return self.r_home / "bin" / ("Rscript.exe" if WINDOWS else "Rscript")

    @property
    def has_add_on(self) -> bool:
        return self.prefix is not None and (self.prefix / ADD_ON_COMPLETE).exists()

    @property
    def options(self) -> list[str]:
        # A user's own R keeps its .Renviron, which may say where its packages are.
        return ["--no-restore", "--no-init-file"] if self.prefix is None else ["--vanilla"]

    def environment(self) -> dict[str, str]:
        own = QUICK_AND_STEADY | {"R_HOME": str(self.r_home)}
        own["LC_ALL"] = "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"
        users = _readable(os.environ)
        if self.prefix is None:
            # As R's own launcher does. An R outside the system's folders needs it to load packages.
            folders = [str(self.r_home / "lib"), users.get("LD_LIBRARY_PATH")]
            return users | own | {"LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders))}
        kept = {name: value for name, value in users.items() if not name.startswith(FOREIGN)}
        library = str(self.r_home / "library")
        binaries = self.prefix / ("Library/bin" if WINDOWS else "bin")
        path = os.pathsep.join([str(binaries), users.get("PATH", os.defpath)])
        sealed = {"R_LIBS_USER": library, "R_LIBS_SITE": library, "R_ENVIRON_USER": os.devnull}
        return kept | own | sealed | {"PATH": path}

    def mend_for(self, packages: list[str]) -> str:
        if self.kind == "managed":
            if ADD_ON_PACKAGES.keys() >= set(packages) and not self.has_add_on:
                return "parity setup --with-add-on"
            return "parity setup" if self.outdated else "parity setup --force"
        in_r = f"{install_line(packages)} in R"
        if self.kind == "conda":
            names = " ".join(f"r-{package.lower()}" for package in packages)
            return f'conda install -p "{self.prefix}" -c conda-forge {names}, or {in_r}'
        return in_r


def install_line(packages: Iterable[str]) -> str:
    """For R's own prompt, which unlike Rscript can ask for a mirror and a personal library."""
    names = ", ".join(f'"{package}"' for package in packages)
    return f"install.packages(c({names}))"


def made_for(prefix: Path) -> Path | None:
    """The folder that a conda environment was installed in, if it is no longer there."""
    try:
        found = re.search(rb'(?m)^R_HOME_DIR="?(/.*)/lib/R"?$', (prefix / LAUNCHER).read_bytes())
    except OSError:
        return None
    old = Path(os.fsdecode(found[1])) if found else prefix
    with suppress(OSError):
        if (old / LAUNCHER).parent.samefile((prefix / LAUNCHER).parent):  # by a symbolic link
            return None
    return old


def is_utf8(text: str) -> bool:
    return "\ufffd" not in os.fsencode(text).decode(errors="replace")


def _readable(variables: Mapping[str, str]) -> dict[str, str]:
    """R stops at a variable that is not UTF-8. Of a list of folders, the others are kept."""
    return {
        name: os.pathsep.join(parts)
        for name, value in variables.items()
        if is_utf8(name) and (parts := list(filter(is_utf8, value.split(os.pathsep))))
    }
