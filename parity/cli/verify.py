"""The command that checks a bundle."""

import sys
from collections.abc import Sequence
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import click

from parity.cli.jobs import STATUSES
from parity.cli.options import machine_options
from parity.cli.terminal import TerminalProgress, printable
from parity.model.machine import Machine

if TYPE_CHECKING:
    from parity.handoff.verify.findings import Findings

MOST_LINES, MARGIN, WIDTH = 20, 10, 100


@click.command()
@click.argument("bundle", type=click.Path(path_type=Path), metavar="HANDOFF.zip|DIR")
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The original input: for a bundle without rows, or to check data.csv against it.",
)
@click.option(
    "--join",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="With --data: the second file, if the audit joined two.",
)
@click.option(
    "--fingerprint",
    metavar="SHA256",
    help="What parity printed for the preparer. It shows that the manifest is theirs.",
)
@click.option(
    "--max-size",
    type=click.IntRange(min=1),
    default=1024,
    show_default=True,
    metavar="MIB",
    help="Refuse a bundle that unpacks to more.",
)
@machine_options
def verify(
    bundle: Path,
    data: Path | None,
    join: Path | None,
    fingerprint: str | None,
    max_size: int,
    **machine: Any,
) -> None:
    """Check a bundle's hashes, recompute both sides, and read its documents.

    No code in the bundle is run. Exit status: 0 nothing changed, or only versions; 1 a file or
    a number changed; 2 not a bundle; 3 the numbers could not all be recomputed.
    """
    from parity.reference.session import Session

    here = Machine(**machine)
    with TerminalProgress() as progress, Session(here, progress) as session:
        from parity.handoff.verify import verify_bundle
        from parity.handoff.verify.received import read_bundle
        from parity.handoff.verify.sources import Original

        received = read_bundle(bundle, max_size * 2**20)
        found = verify_bundle(received, Original(data, join), fingerprint, session, progress)
    _print(found)
    sys.exit(STATUSES[found.verdict])


def _print(found: "Findings") -> None:
    _section("Bundle", found.identity)
    _section("Files", found.files or [f"All {found.file_count} match SHA256SUMS."])
    count = found.recomputed - len(found.not_recomputed)
    recomputed = f"{count:,} were recomputed in Python and R, and are as reported."
    if found.not_recomputed:
        ids = ", ".join(dict.fromkeys(key.statistic for key in found.not_recomputed))
        recomputed += (
            f" {len(found.not_recomputed):,} were not, as their method has changed: {ids}."
        )
        found.by_hash.append("the numbers that were not recomputed")
    else:
        recomputed = f"All {recomputed}"
    _section("Numbers", [*found.numbers, *found.gaps] or [recomputed])
    if found.recomputed:
        _section("Versions", found.versions or ["The same."])
    _section("Notes", found.notes)
    if found.verdict == "fail":
        what = [
            name for name, some in (("a file", found.files), ("a number", found.numbers)) if some
        ]
        word, colour, text = "CHANGED", "red", f"What differs: {' and '.join(what)}."
    elif found.verdict == "incomplete":
        word, colour = "INCOMPLETE", "yellow"
        text = "The files match their list, but the numbers were not all recomputed."
    else:
        word, colour = "VERIFIED", "green"
        text = "Only package versions changed." if found.versions else "Nothing changed."
        if not found.has_fingerprint:
            text = f"In all that can be recomputed or read back, {text[0].lower()}{text[1:]}"
        if found.reported != "pass":
            text += f" That includes the report's own verdict: {found.reported}."
    click.echo(f"{click.style(word, fg=colour, bold=True)}  {text}")
    if found.verdict != "fail" and not found.has_fingerprint:
        held = (
            f"Held by its hash alone: {'; '.join(found.by_hash)}. Anyone can write new hashes: to "
            "know that these are the preparer's, give their --fingerprint."
        )
        margin = " " * MARGIN
        click.echo(
            fill(
                held, WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
            )
        )


def _section(title: str, lines: Sequence[str]) -> None:
    more = [f"And {len(lines) - MOST_LINES:,} more."] if len(lines) > MOST_LINES else []
    for number, line in enumerate([*lines[:MOST_LINES], *more]):
        click.echo(f"{'' if number else title:{MARGIN}}{printable(line)}")
