"""The command line. Its modules import the heavy libraries only when a command runs."""

import gc
import os
import signal
import sys
from typing import Any

import click

from parity.cli import exit_status
from parity.cli.faults import explain
from parity.cli.qualify import qualify
from parity.cli.report import demo, render, report
from parity.cli.runtime import doctor, setup
from parity.cli.verify import verify
from parity.version import __version__

OBJECTS_BETWEEN_COLLECTIONS = 2_000_000


class Commands(click.Group):
    """Turns errors into one message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except (KeyboardInterrupt, click.Abort):
            status, text = exit_status.INTERRUPTED, "Interrupted."
        except Exception as error:
            status, why = explain(error)
            text = f"Error: {why}"
        click.echo(text, err=True)
        ctx.exit(status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="parity")
def cli() -> None:
    """Audit a classifier's metrics in Python against R's caret and pROC.

    Exit status: 0 all holds; 1 a check, claim or criterion failed; 2 bad input; 3 incomplete.
    """


for command in (demo, report, render, verify, qualify, setup, doctor):
    cli.add_command(command)


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    # NumPy's idle threads would spin on the cores that R needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and the PDF's layout make objects that stay in use. Rescanning them takes a second.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        cli(prog_name="parity")
    finally:
        gc.freeze()
