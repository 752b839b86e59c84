"""Getting WeasyPrint the Pango library, from the system or else from the managed runtime."""

import ctypes
import ctypes.util
import importlib
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from io import StringIO
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

from parity.model.errors import OutputError

WAYS_TO_PANGO = {
    "win32": "Install MSYS2's Pango, as WeasyPrint's manual describes",
    "darwin": "Run `parity setup`, whose runtime has one, or `brew install pango` and put "
    "Homebrew's lib folder in DYLD_FALLBACK_LIBRARY_PATH",
}
WAY_ON_LINUX = (
    "Run `parity setup`, whose runtime has one, or install your system's (Debian: "
    "libpangoft2-1.0-0)"
)


def system_has_pango() -> bool:
    if sys.platform != "linux":
        return ctypes.util.find_library("pangoft2-1.0") is not None
    try:
        ctypes.CDLL("libpangoft2-1.0.so.0")
    except OSError:
        return False
    return True


def import_weasyprint(runtime_prefix: Callable[[], Path | None]) -> ModuleType:
    has_its_own = "weasyprint" in sys.modules or system_has_pango()
    prefix = None if has_its_own else runtime_prefix()
    try:
        with (
            _libraries_from(prefix / "lib") if prefix else _without_searching(),
            redirect_stdout(StringIO()),  # where it prints its own advice
        ):
            return importlib.import_module("weasyprint")
    except OSError as error:
        way = WAYS_TO_PANGO.get(sys.platform, WAY_ON_LINUX)
        raise OutputError(
            f"The PDF needs the Pango library. {way}, or pass --no-pdf. ({error})"
        ) from None


def _without_searching() -> AbstractContextManager[object]:
    """For each name of another platform, Python would ask the compiler and the linker where it is.
    Linux's own names need no search."""
    if sys.platform != "linux":
        return nullcontext()
    return patch.object(ctypes.util, "find_library", lambda _: None)


def _libraries_from(folder: Path) -> AbstractContextManager[object]:
    """WeasyPrint tries every platform's name for each library. All must come from one place."""
    from cffi import FFI

    anywhere = FFI.dlopen

    def dlopen(ffi: FFI, name: str, flags: int = 0) -> object:
        if not (folder / name).is_file():
            raise OSError(f"{folder} has no {name}")
        return anywhere(ffi, str(folder / name), flags)

    return patch.object(FFI, "dlopen", dlopen)
