"""The commands that write a report."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from parity.cli import exit_status
from parity.cli.options import (
    SectionedCommand,
    given,
    machine_options,
    no_pdf_option,
    out_option,
    settings_options,
)
from parity.model.errors import InputError
from parity.model.machine import Machine
from parity.model.progress import Progress
from parity.model.settings import Settings

if TYPE_CHECKING:
    from parity.model.results import Results


@click.command(cls=SectionedCommand)
@click.argument("data", required=False)
@settings_options
@out_option("reports/<name of DATA>")
@no_pdf_option
@machine_options
def report(
    data: str | None,
    out: Path | None,
    no_pdf: bool,
    r: str | None,
    offline: bool,
    timeout: float | None,
    **options: Any,
) -> None:
    """Audit the predictions in DATA, or a --matrix of counts.

    \b
    parity report cases.csv --truth outcome --score risk --positive yes
    parity report --matrix counts.csv --rows truth --positive yes
    """
    settings = Settings.from_options(given(options))
    source = data or settings.matrix
    if source is None:
        raise InputError("Name a data file, or give --matrix FILE. `parity demo` shows an example.")
    name = "stdin" if source == "-" else Path(source).name.partition(".")[0] or "report"
    machine = Machine(r=r, offline=offline, timeout=timeout)
    sys.exit(_audit(data, settings, machine, out or Path("reports", name), pdf=not no_pdf))


@click.command()
@out_option("reports/demo")
@no_pdf_option
@machine_options
def demo(out: Path | None, no_pdf: bool, **machine: Any) -> None:
    """Audit two models' held-out predictions of breast cancer."""
    from parity.demo import OPTIONS, PREDICTIONS

    settings, out = Settings.from_options(OPTIONS), out or Path("reports", "demo")
    sys.exit(_audit(PREDICTIONS, settings, Machine(**machine), out, pdf=not no_pdf))


@click.command()
@click.argument("results", type=click.Path(path_type=Path), metavar="RESULTS.json")
@out_option("that of RESULTS.json")
@no_pdf_option
def render(results: Path, out: Path | None, no_pdf: bool) -> None:
    """Make the report again from stored results, without R or the data."""
    from parity.cli.terminal import TerminalProgress
    from parity.report import results_file

    stored = results_file.read(results)
    with TerminalProgress() as progress:
        sys.exit(_publish(stored, out or results.parent, progress, pdf=not no_pdf))


def _audit(data: Any, settings: Settings, machine: Machine, out: Path, *, pdf: bool) -> int:
    from parity.cli.terminal import TerminalProgress
    from parity.reference.session import Session

    command = shlex.join(["parity", *sys.argv[1:]]).encode(errors="replace").decode()
    with TerminalProgress() as progress:
        with Session(machine, progress) as session:
            # R is starting by now, and loads caret while these are imported.
            from parity import outputs, pipeline
            from parity.report import folder

            folder.check_free(out, outputs.names(pdf=pdf))
            _, results = pipeline.run(
                data, settings, session, progress, command, lambda: outputs.warm_up(pdf=pdf)
            )
        return _publish(results, out, progress, pdf=pdf)


def _publish(results: "Results", out: Path, progress: Progress, *, pdf: bool) -> int:
    from parity import outputs
    from parity.cli.summary import print_summary

    written, problem = outputs.write(results, out, progress, pdf=pdf)
    print_summary(results, written)
    if problem:
        click.echo(f"Error: {problem}", err=True)
    if results.everything == "fail":
        return exit_status.FAILED
    return (
        exit_status.HOLDS if results.verdict == "pass" and not problem else exit_status.INCOMPLETE
    )
