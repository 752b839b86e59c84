"""The command that qualifies an installation."""

import click


@click.command(hidden=True)
def qualify() -> None:
    raise click.UsageError("Not available yet.")
