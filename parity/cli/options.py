"""Click options, made from the settings' own declarations."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from parity.model.delivery import HANDOFF_DATA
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


def settings_options(*names: str) -> Callable[[Command], Command]:
    """Those named, or all. One that is not given is None or (), so that a file's can stand."""

    def decorate(command: Command) -> Command:
        for item in reversed(fields(Settings)):
            if item.name in names or not names:
                command = _setting_option(item.name, item.default)(command)
        return command

    return decorate


def _setting_option(name: str, default: Any) -> Callable[[Command], Command]:
    option = Settings.options()[name]
    if isinstance(default, bool):
        return _switch(name, option.help)
    text = f"{option.help} [default: {default}]" if default else option.help
    many = isinstance(default, tuple) or option.repeatable
    text += " Repeatable." if many else ""
    return click.option(flag_name(name), metavar=option.metavar, multiple=many, help=text)


def _switch(name: str, text: str) -> Callable[[Command], Command]:
    flag = flag_name(name)
    return click.option(f"{flag}/--no-{flag[2:]}", is_flag=True, default=None, help=text)


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


runtime_option = click.option(
    "--r", metavar="managed|system|PREFIX", help="Which R to use. Also read from PARITY_R."
)
no_pdf_option = click.option("--no-pdf", is_flag=True, help="Skip the PDF.")
offline_option = click.option("--offline", is_flag=True, help="Never download anything.")
pdf_option = _switch("pdf", "Write report.pdf. [default: pdf]")
export_option = _switch("export", "Write export/: a summary table, and each figure as SVG and PNG.")
docx_option = _switch("docx", "Write report.docx too, for Word.")
junit_option = _switch("junit", "Write junit.xml, for a CI pipeline.")


def delivery_options(command: Command) -> Command:
    for option in (
        _switch("attach_data", "Attach the analysed rows to the PDF."),
        click.option(
            "--handoff-data",
            metavar="|".join(HANDOFF_DATA),
            help="What the bundle holds: the analysed rows (default), no row-level data, or the "
            "original input file too. Implies --handoff.",
        ),
        _switch("handoff", "Write handoff.zip, which a reviewer can rerun with R alone."),
        junit_option,
        export_option,
        docx_option,
        pdf_option,
    ):
        command = option(command)
    return command


def out_option(default: str) -> Callable[[Command], Command]:
    text = f"Folder for the report. [default: {default}]"
    return click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help=text)


def machine_options(command: Command) -> Command:
    for option in (
        click.option(
            "--timeout", type=float, metavar="SECONDS", help="Longest wait for one step in R."
        ),
        offline_option,
        runtime_option,
    ):
        command = option(command)
    return command
