"""The few lines that a run prints."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import click

from parity.cli.claims import print_claims
from parity.cli.terminal import printable, say, say_table, say_verdict
from parity.model.results import Results
from parity.report import digest
from parity.report.content.page import Page
from parity.report.text import brief
from parity.report.text.language import Words

MOST_LINES = 5
MOST_MODELS = 3


def print_summary(results: Results, written: Sequence[Path]) -> None:
    page = Page(results, Words(results.settings))
    say(f"{results.source.name}: {brief.size(results)}")
    say(f"Design: {brief.design(results)}")
    if lost := digest.worse_lines(results):
        click.echo()
        say_verdict("incomplete", "WORSE", "These differences are significant:")
        _say_indented(lost)
    for model in page.models[:MOST_MODELS]:
        click.echo()
        say(model.name if model.facts.labels_from == "none" else f"{model.name}: {model.decision}")
        table = [("", "Python", "R", f"{page.level} interval")]
        for line in digest.headlines(page, model):
            interval = line.interval.python if line.interval else ""
            table.append((line.label, line.estimate.python, line.estimate.r, interval))
        say_table(table, right=(1, 2))
    if len(page.models) > MOST_MODELS:
        click.echo(f"\nThe report has {len(page.models) - MOST_MODELS} more.")
    for title, changes in islice(digest.change_tables(results), MOST_MODELS):
        click.echo()
        say(title)
        say_table(changes, right=(1, 2, 3))
    click.echo()
    for assumption in results.assumed:
        say(f"Assumed: {assumption.statement}")
    for note in (*results.cautions, *(results.previous.no_psi if results.previous else ())):
        say(f"Note: {note}")
    for entry in page.with_status("mismatch")[:MOST_LINES]:
        say(f"Mismatch: {entry.label} ({entry.place}): Python {entry.python}, R {entry.r}")
    # One cause, such as a missing package, can stop many functions.
    by_cause = {failure.text: failure for failure in results.r_failures}
    for failure in list(by_cause.values())[:MOST_LINES]:
        lines = f"{failure.source}: {failure.text}".splitlines()
        click.echo("\n".join(map(printable, lines)), err=True)
    say_verdict(results.verdict, *brief.verdict(results))
    _print_evidence(results)
    print_claims(page)
    if results.criteria_verdict:
        say_verdict(results.criteria_verdict, *brief.criteria(results))
        _say_indented(digest.criteria_lines(results, results.criteria))
    if watch := digest.watch_verdict(results):
        say_verdict(*watch)
        _say_indented(digest.criteria_lines(results, results.watched))
    if written:
        out = written[0].parent
        names = (path.name if path.parent == out else f"{path.parent.name}/" for path in written)
        say(f"Wrote {out}: {', '.join(dict.fromkeys(names))}")
    for path in written:
        if path.name == "handoff.zip":
            from parity.handoff.bundle import fingerprint

            say(f"Fingerprint of handoff.zip, for the reviewer: {fingerprint(path)}")


def _say_indented(lines: Iterable[str]) -> None:
    for line in lines:
        say(f"  {line}")


def _print_evidence(results: Results) -> None:
    if line := brief.evidence(results):
        say(f"  {line}")
    if left_out := {name for each in results.left_out for _, name in each.statistics}:
        say(f"  Statistics left out, with their reasons in the report: {len(left_out):,}.")
