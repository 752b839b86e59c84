"""The managed runtime's libraries and fonts, as the PDF needs them."""

from dataclasses import dataclass, field
from pathlib import Path

from parity.model.progress import Progress
from parity.reference import managed


@dataclass(frozen=True)
class ManagedSupplies:
    progress: Progress = field(default_factory=Progress)
    offline: bool = False

    def runtime_prefix(self) -> Path | None:
        runtime = managed.installed()
        return runtime.prefix if runtime else None
