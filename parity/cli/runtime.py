"""The commands that look after R."""

import json
import platform
import sys
from typing import Any

import click

from parity.cli import exit_status
from parity.cli.options import runtime_option
from parity.model.errors import OutputError
from parity.model.machine import Machine
from parity.version import __version__


@click.command()
@click.option("--force", is_flag=True, help="Install it again, even if it is there.")
@click.option("--with-font", is_flag=True, help="Also the Chinese font, for use with no network.")
@click.option(
    "--with-add-on", is_flag=True, help="Also R's packages for --time and --site, likewise."
)
def setup(force: bool, with_font: bool, with_add_on: bool) -> None:
    """Install the managed R runtime (once; no root needed)."""
    from parity.cli.terminal import TerminalProgress
    from parity.reference.install import add_on, managed, pango_and_font
    from parity.reference.runtime import Unavailable

    try:
        with TerminalProgress() as progress:
            if with_font:
                pango_and_font.install_font(progress)
            had_add_on = any(map(add_on.is_installed, managed.home().glob("runtime-*")))
            managed.install(progress, force=force)
            if with_add_on or had_add_on:
                add_on.install(managed.runtime_prefix(), progress)
    except Unavailable as why:
        raise OutputError(str(why)) from None
    _finish(_examine(Machine(r="managed")), as_json=False)


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@runtime_option
def doctor(as_json: bool, r: str | None) -> None:
    """Say which R and Pango were found, and how to mend what is missing."""
    _finish(_examine(Machine(r=r)), as_json=as_json)


def _examine(machine: Machine) -> dict[str, Any]:
    from parity.reference.install import diagnosis, managed
    from parity.reference.install.pango_and_font import ManagedSupplies, installed_font
    from parity.report.pdf import pango

    found = diagnosis.diagnose(machine)
    pdf, problems = None, list(found.problems)
    try:
        prefix = ManagedSupplies().runtime_prefix
        source = "managed runtime" if prefix() and not pango.system_has_pango() else "system"
        pdf = f"WeasyPrint {pango.import_weasyprint(prefix).__version__}, Pango from the {source}"
    except OutputError as error:
        problems.append(str(error))
    return {
        "ok": not problems,
        "parity": __version__,
        "python": platform.python_version(),
        "home": str(managed.home()),
        "runtime": found.runtime and found.runtime.kind,
        "rscript": found.runtime and str(found.runtime.rscript),
        "versions": found.versions,
        "optional": found.optional,
        "add_on": found.add_on,
        "pdf": pdf,
        "chinese_font": installed_font() is not None,
        "notes": found.notes,
        "problems": problems,
    }


def _finish(facts: dict[str, Any], *, as_json: bool) -> None:
    from parity.reference.runtime import ADD_ON_PACKAGES, OPTIONAL_PACKAGES

    if as_json:
        click.echo(json.dumps(facts, indent=1))
    else:
        lacking = "on first use" if facts["runtime"] == "managed" else "not found"
        lines = {
            "parity": facts["parity"],
            "Python": facts["python"],
            "Cache": facts["home"],
            "Runtime": facts["runtime"],
            "Rscript": facts["rscript"],
            **facts["versions"],
            **{
                name: f"{version or 'not found':12} optional: {OPTIONAL_PACKAGES[name]}"
                for name, version in facts["optional"].items()
            },
            **{
                name: f"{version or lacking:12} add-on: {ADD_ON_PACKAGES[name]}"
                for name, version in facts["add_on"].items()
            },
            "PDF": facts["pdf"],
            "Font": "Chinese, installed" if facts["chinese_font"] else "Chinese, fetched if needed",
        }
        for name, value in lines.items():
            click.echo(f"{name:14} {value or 'not found'}")
        click.echo("\n" + "\n".join(facts["notes"] + (facts["problems"] or ["Ready."])))
    sys.exit(exit_status.HOLDS if facts["ok"] else exit_status.INCOMPLETE)
