"""The command line. Its modules import the heavy libraries only when a command runs."""

import os
import signal
import sys
from typing import Any

import click

from parity.cli import exit_status
from parity.cli.qualify import qualify
from parity.cli.report import demo, render, report
from parity.cli.runtime import doctor, setup
from parity.model.errors import InputError, OutputError
from parity.version import __version__


class Commands(click.Group):
    """Turns errors into one message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except InputError as error:
            status, text = exit_status.BAD_INPUT, f"Error: {error}"
        except OutputError as error:
            status, text = exit_status.INCOMPLETE, f"Error: {error}"
        except (KeyboardInterrupt, click.Abort):
            status, text = exit_status.INTERRUPTED, "Interrupted."
        except MemoryError:
            status, text = (
                exit_status.INCOMPLETE,
                "Error: out of memory. Audit fewer models at once.",
            )
        except Exception as error:
            if os.environ.get("PARITY_TRACEBACK"):
                raise
            # Python's own status for a crash is 1, which here means that a check failed.
            status = exit_status.INCOMPLETE
            text = (
                f"Error: a fault in parity itself: {error!r}. Please report it, with the output "
                "of the same command under PARITY_TRACEBACK=1."
            )
        click.echo(text, err=True)
        ctx.exit(status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="parity")
def cli() -> None:
    """Audit a classifier's metrics in Python against R's caret and pROC.

    Exit status: 0 all holds; 1 a check failed; 2 bad input; 3 incomplete.
    """


for command in (demo, report, render, qualify, setup, doctor):
    cli.add_command(command)


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    cli(prog_name="parity")
