"""The one road: the command line and Python both make a job here, and run it here."""

from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parity.model.job import Job
from parity.model.machine import Machine
from parity.model.progress import Progress
from parity.store import audit_file

if TYPE_CHECKING:
    from parity.model.run import Run
    from parity.report.branding.files import Branding


def job_for(source: Any, options: Mapping[str, Any]) -> Job:
    """`source` is an audit file, which the options override, or the data."""
    if audit_file.is_audit_file(source):
        return audit_file.read(Path(source), options)
    return Job.from_options({"data": source, **options})


def run_job(
    job: Job, machine: Machine | None, progress: Progress, command: str, out: Path | None = None
) -> tuple["Run", "Branding"]:
    """Without a machine, the engine runs alone. `out` is where the caller is going to write."""
    from parity.reference.session import Session

    with Session(machine, progress) if machine else nullcontext() as session:
        # R is starting by now, and loads its packages while these are imported.
        from parity import outputs, pipeline
        from parity.handoff.job_data import loadable
        from parity.report.branding.files import read_branding
        from parity.store import results_file

        if out:
            outputs.check_possible(
                out, job.delivery, has_input_file=job.may_have_a_file, joined=bool(job.settings.on)
            )
            outputs.check_spares_earlier(out, job.settings.previous)
        branding = read_branding(job.settings)
        meanwhile = (lambda: outputs.warm_up(pdf=job.delivery.pdf)) if out else lambda: None
        earlier = job.previous
        if job.settings.previous:
            earlier = results_file.read(Path(job.settings.previous).expanduser())
        data, settings = loadable(job)
        run = pipeline.perform(
            data, settings, session, progress, command, meanwhile, job.claims, earlier, job.join
        )
    return run, branding
