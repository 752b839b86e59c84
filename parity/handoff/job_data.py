"""What the loader gets for a job."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from parity.handoff.csv_text import unguarded
from parity.model.errors import InputError
from parity.model.job import Job
from parity.model.settings import Settings


def loadable(job: Job) -> tuple[Any, Settings]:
    """Mostly the path itself. A bundle's guarded data.csv first loses its apostrophes."""
    if not (job.escaped and (path := job.data or job.settings.matrix)):
        return job.data, job.settings
    from parity.handoff.rows_reader import text_frame  # it imports pandas, which is slow

    try:
        frame = text_frame(Path(path).read_bytes()).map(lambda cell: unguarded(str(cell)))
        if job.settings.matrix:
            frame = frame.iloc[:, 1:].astype(int).set_axis(list(frame.iloc[:, 0]))
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot read {path} as a bundle's data.csv: {error}. For any other file, remove "
            "`escaped` from the audit file."
        ) from None
    return frame, replace(job.settings, matrix=None)
