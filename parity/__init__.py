"""Audit a classifier's metrics in Python against R's caret and pROC.

The names below are the public interface. Other modules may change in any release.
"""

from typing import TYPE_CHECKING, Any

from parity.model.errors import InputError, OutputError
from parity.version import __version__

if TYPE_CHECKING:
    from parity.api import Audit, audit, compute

__all__ = ["Audit", "InputError", "OutputError", "__version__", "audit", "compute"]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command line starts without NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'parity' has no attribute {name!r}")
    from parity import api

    return getattr(api, name)
