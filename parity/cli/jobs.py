"""Running one audit from the command line, and several in turn."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from parity import runner
from parity.cli import exit_status
from parity.cli.faults import explain
from parity.cli.terminal import TerminalProgress, printable
from parity.model.errors import InputError, OutputError
from parity.model.job import Job
from parity.model.machine import Machine
from parity.store import audit_file

if TYPE_CHECKING:
    from parity.model.results import Results
    from parity.outputs import Written

REPORTS = Path("reports")
STATUSES = {
    "pass": exit_status.HOLDS,
    "fail": exit_status.FAILED,
    "incomplete": exit_status.INCOMPLETE,
}
GRAVEST_FIRST = (exit_status.FAILED, exit_status.BAD_INPUT, exit_status.INCOMPLETE)


class Finished(NamedTuple):
    status: int
    results: "Results | None" = None
    written: Sequence[Path] = ()
    problem: str | None = None


def job_for(source: str | None, flags: Mapping[str, Any]) -> Job:
    from_file = audit_file.is_audit_file(source)
    if source is not None and not from_file and "data" in flags:
        raise InputError(f"Give the data either as {source} or with --data, not both.")
    job = runner.job_for(source, flags)
    if job.data is None and job.settings.matrix is None:
        raise InputError(
            f'{source} names no data. Add data = "FILE", or give --data FILE.'
            if from_file
            else "Name a data file or an audit.toml, or give --matrix FILE. `parity demo` shows "
            "an example."
        )
    return job


def name_of(source: str) -> str:
    """For the report's folder. A file that is just called audit.toml takes its folder's name."""
    path = Path(source)
    name = path.stem if audit_file.is_audit_file(path) else path.name.partition(".")[0]
    if audit_file.is_audit_file(path) and name in ("audit", "audit.resolved"):
        name = path.resolve().parent.name
    return "stdin" if source == "-" else name.strip(".") or "report"


def run_job(job: Job, out: Path, machine: Machine) -> Finished:
    with TerminalProgress() as progress:
        try:
            run, branding = runner.run_job(job, machine, progress, _command(), out)
        except InputError as error:
            if error.doubts and job.delivery.junit:
                _write_doubts(error, out / "junit.xml")
            raise
        from parity.outputs import Writer

        writer = Writer(out, job.delivery, progress, branding, machine.offline)
        return finish(run.results, writer.write_run(run))


def _write_doubts(error: InputError, path: Path) -> None:
    """Or a CI server would show nothing, or the passes of the run before."""
    from parity.report import junit

    with suppress(OSError):  # the doubts are what the user must hear of
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(junit.as_xml([junit.problem_suite(str(error))]))


def _command() -> str:
    """Without --out, so that where a report is written changes none of its bytes."""
    words = sys.argv[1:]
    kept = (
        word
        for before, word in zip(["", *words], words, strict=False)
        if "--out" not in (before, word.partition("=")[0])
    )
    return shlex.join(["parity", *kept]).encode(errors="replace").decode()


def finish(results: "Results", written: "Written") -> Finished:
    from parity.cli.summary import print_summary

    files, problem = written
    print_summary(results, files)
    status = STATUSES[results.everything]
    if problem:
        click.echo(f"Error: {problem}", err=True)
        status = status or exit_status.INCOMPLETE
    return Finished(status, results, files, str(problem) if problem else None)


def run_batch(
    sources: Sequence[str], flags: Mapping[str, Any], out: Path | None, machine: Machine
) -> int:
    """R's workers stay warm from one audit to the next. A bad file costs only its own report."""
    from parity.report.html import index
    from parity.store import folder

    root, lines, statuses = out or REPORTS, [], set()
    wants_junit = bool(flags.get("junit"))
    indexes = ["index.html", "junit.xml"] if wants_junit else ["index.html"]
    folder.check_free(root, indexes, folder.INDEX_MARKS)
    taken: dict[Path, str] = {}
    for source, name in zip(sources, _distinct_names(sources), strict=True):
        click.secho(f"== {printable(source)}", bold=True)
        try:
            job = job_for(source, flags)
            wants_junit |= job.delivery.junit
            target = root / name if out else job.out or root / name
            if target.resolve() in taken:
                raise InputError(
                    f"{taken[target.resolve()]} writes to {target} too. Give each its own `out`, "
                    "or give --out DIR for a folder each."
                )
            taken[target.resolve()] = source
            done = run_job(job, target, machine)
        except BrokenPipeError:
            raise
        except Exception as error:
            status, text = explain(error)
            click.echo(f"Error: {text}", err=True)
            done = Finished(status, problem=text)
        click.echo()
        statuses.add(done.status)
        lines.append(
            index.IndexLine(
                name=name,
                source=source,
                results=done.results,
                problem=done.problem,
                links=index.links(done.written, root),
            )
        )
    files = {"index.html": index.index_html(lines)}
    files |= {"junit.xml": index.index_junit(lines)} if wants_junit else {}
    for line in lines:
        word = line.verdict.upper() if line.results else "NOT RUN"
        click.echo(f"{word:11} {printable(line.source)}")
    try:
        folder.replace_files(root, files, folder.INDEX_MARKS)
        click.echo(f"Wrote {printable(str(root))}: {', '.join(files)}")
    except (InputError, OutputError) as error:
        click.echo(f"Error: {error}", err=True)
        statuses.add(exit_status.INCOMPLETE)
    return next((status for status in GRAVEST_FIRST if status in statuses), exit_status.HOLDS)


def _distinct_names(sources: Sequence[str]) -> list[str]:
    """Also where the file system takes no notice of letter case."""
    names: dict[str, str] = {}
    for source in sources:
        name = stem = name_of(source)
        number = 1
        while name.casefold() in names:
            number += 1
            name = f"{stem}-{number}"
        names[name.casefold()] = name
    return list(names.values())
