"""An audit that has just been run: its results, and what only a live run has."""

from dataclasses import dataclass
from pathlib import Path

from parity.model.place import Key
from parity.model.results import Results
from parity.model.sample import Floats, Sample


@dataclass(frozen=True, kw_only=True, eq=False)
class Run:
    sample: Sample
    results: Results
    curves: dict[Key, Floats]
    """Python's, with every point."""
    session_info: str
    data_path: Path | None
    """Absolute. None for a frame, a pipe or --matrix."""
    cwd: Path
    """What the settings' paths are relative to."""
    earlier: Results | None = None
    """What --previous named."""

    @property
    def input_file(self) -> Path | None:
        matrix = self.results.settings.matrix
        path = self.cwd / Path(matrix).expanduser() if matrix else self.data_path
        return path if path and self.results.source.from_file and matrix != "-" else None
