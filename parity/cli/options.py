"""Click options, made from the settings' own declarations."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from parity.model.settings import Settings, flag_name

Command = Callable[..., Any]


class SectionedCommand(click.Command):
    """Lists its options under the headings that the settings give them."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        declared = Settings.options()
        sections: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                option = declared.get(parameter.name or "")
                sections[option.section if option else "Running"].append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


def settings_options(command: Command) -> Command:
    """An option that is not given arrives as None or (), so that a file's value can stand."""
    for item in reversed(fields(Settings)):
        option, flag, default = item.metadata["option"], flag_name(item.name), item.default
        if isinstance(default, bool):
            names = f"{flag}/--no-{flag[2:]}" if default else flag
            command = click.option(names, is_flag=True, default=None, help=option.help)(command)
            continue
        text = f"{option.help} [default: {default}]" if default else option.help
        many = isinstance(default, tuple)
        text += " Repeatable." if many else ""
        command = click.option(flag, metavar=option.metavar, multiple=many, help=text)(command)
    return command


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


runtime_option = click.option(
    "--r", metavar="managed|system|PREFIX", help="Which R to use. Also read from PARITY_R."
)
no_pdf_option = click.option("--no-pdf", is_flag=True, help="Skip the PDF.")


def out_option(default: str) -> Callable[[Command], Command]:
    text = f"Folder for the report. [default: {default}]"
    return click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help=text)


def machine_options(command: Command) -> Command:
    for option in (
        click.option(
            "--timeout", type=float, metavar="SECONDS", help="Longest wait for one step in R."
        ),
        click.option("--offline", is_flag=True, help="Never download anything."),
        runtime_option,
    ):
        command = option(command)
    return command
