"""The commands that write a report."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from parity.cli.jobs import REPORTS, finish, job_for, name_of, run_batch, run_job
from parity.cli.options import (
    SectionedCommand,
    delivery_options,
    docx_option,
    export_option,
    given,
    junit_option,
    machine_options,
    offline_option,
    out_option,
    pdf_option,
    settings_options,
)
from parity.cli.terminal import TerminalProgress
from parity.model.delivery import Delivery
from parity.model.errors import InputError
from parity.model.job import DELIVERY, Job
from parity.model.machine import Machine
from parity.model.settings import Settings, flag_name
from parity.store.audit_file import is_audit_file

BRANDING = ("logo", "css", "templates")
APPEARANCE = ("lang", "page_size", "checklist", *BRANDING)


@click.command(cls=SectionedCommand)
@click.argument("sources", nargs=-1, metavar="[DATA | AUDIT.toml]...")
@settings_options()
@click.option("--data", metavar="FILE", help="Data, in place of those that AUDIT.toml names.")
@out_option("reports/<name of DATA>")
@delivery_options
@machine_options
def report(
    sources: tuple[str, ...],
    out: Path | None,
    r: str | None,
    offline: bool,
    timeout: float | None,
    **options: Any,
) -> None:
    """Audit the predictions in DATA, a --matrix of counts, or what AUDIT.toml describes.

    Options override an audit file. Several files get a folder each, and an index page.

    \b
    parity report cases.csv --truth outcome --score risk --positive yes
    parity report --matrix counts.csv --rows truth --positive yes
    parity report audits/*.toml --out reports --junit
    """
    flags, machine = given(options), Machine(r=r, offline=offline, timeout=timeout)
    # A fault in a flag is told once, and is not laid at the door of a file.
    Settings.from_options({n: flags[n] for n in flags.keys() - {"data", *DELIVERY}})
    if len(sources) > 1:
        if len(set(map(is_audit_file, sources))) > 1:
            raise InputError(
                "Give either audit files or data files. To run an audit file on other data, "
                "use --data FILE. Two values for one option need the option twice."
            )
        sys.exit(run_batch(sources, flags, out, machine))
    job = job_for(sources[0] if sources else None, flags)
    name = name_of(sources[0] if sources else job.data or job.settings.matrix or "")
    sys.exit(run_job(job, out or job.out or REPORTS / name, machine).status)


@click.command()
@out_option("reports/demo")
@settings_options("require", "watch", *APPEARANCE)
@delivery_options
@machine_options
def demo(
    out: Path | None, r: str | None, offline: bool, timeout: float | None, **options: Any
) -> None:
    """Audit two models' held-out predictions of breast cancer."""
    from parity.demo import OPTIONS, PREDICTIONS

    job = Job.from_options({"data": str(PREDICTIONS), **OPTIONS, **given(options)})
    machine = Machine(r=r, offline=offline, timeout=timeout)
    sys.exit(run_job(job, out or REPORTS / "demo", machine).status)


@click.command()
@click.argument("results", type=click.Path(path_type=Path), metavar="RESULTS.json")
@out_option("that of RESULTS.json")
@settings_options(*APPEARANCE)
@pdf_option
@junit_option
@export_option
@docx_option
@offline_option
def render(
    results: Path,
    out: Path | None,
    pdf: bool | None,
    junit: bool | None,
    export: bool | None,
    docx: bool | None,
    offline: bool,
    **look: Any,
) -> None:
    """Make the report again from stored results, without R or the data.

    It keeps their language and page size unless you give others. A logo, style sheet or
    templates must be given again: stored results never make parity read a file.
    """
    from msgspec import structs

    from parity import outputs
    from parity.report.branding.files import read_branding
    from parity.store import results_file

    stored, asked = results_file.read(results), Settings.from_options(given(look))
    settings = replace(stored.settings, **{name: getattr(asked, name) for name in given(look)})
    delivery = Delivery.from_options({"pdf": pdf, "junit": junit, "export": export, "docx": docx})
    out, branding = out or results.parent, read_branding(asked)
    outputs.check_possible(out, delivery, has_input_file=False)
    if lost := [flag_name(name) for name in BRANDING if name in settings.paths and not look[name]]:
        click.echo(f"Note: the first report had {', '.join(lost)}. Give that again to keep it.")
    with TerminalProgress() as progress:
        writer = outputs.Writer(out, delivery, progress, branding, offline)
        written = writer.write_stored(stored, structs.replace(stored, settings=settings))
        sys.exit(finish(stored, written).status)
