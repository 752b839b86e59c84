"""Making every output of an audit, and writing them together.

What only an option asks for is imported on use: its libraries take a second to load.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from parity.handoff import documents
from parity.handoff.rows_file import data_csv
from parity.handoff.script import reproduce_script
from parity.model.delivery import Delivery
from parity.model.errors import InputError, OutputError
from parity.model.job import Job
from parity.model.progress import Progress
from parity.model.results import Results
from parity.model.run import Run
from parity.reference.install.pango_and_font import ManagedSupplies
from parity.report import junit
from parity.report.branding.files import STANDARD, Branding
from parity.report.export import figures, sheets, summary
from parity.report.html import templates
from parity.report.html.document import environment, report_html
from parity.report.pdf import printer
from parity.store import audit_file, checks_table, folder, results_file

Written = tuple[list[Path], OutputError | None]
"""The files, and why any other is not among them."""


def check_possible(
    out: Path, delivery: Delivery, *, has_input_file: bool, joined: bool = False
) -> None:
    """Refuses before any work is done."""
    if delivery.handoff and delivery.handoff_data == "original" and joined:
        raise InputError(
            "--handoff-data original packs one input file, and --join makes two. Remove the "
            "option, and send the two files beside the bundle."
        )
    if delivery.handoff and delivery.handoff_data == "original" and not has_input_file:
        raise InputError(
            "--handoff-data original needs an input file that can be read again, not a pipe or a "
            "frame. Save the data to a file and audit that, or remove the option."
        )
    asked = {
        "report.pdf": delivery.pdf,
        "report.docx": delivery.docx,
        "junit.xml": delivery.junit,
        "handoff.zip": delivery.handoff,
        folder.EXPORT: delivery.export,
    }
    always = ["report.html", "results.json", "checks.csv"]
    folder.check_free(out, [*always, *(name for name in asked if asked[name])])


def check_spares_earlier(out: Path, previous: str | Path | None) -> None:
    if previous and Path(previous).expanduser().resolve() == (out / "results.json").resolve():
        raise InputError(
            f"The report would replace the earlier audit in {out}, which --previous reads. Give "
            "--out another folder."
        )


def warm_up(*, pdf: bool) -> None:
    """Work that needs no results, for while R is busy."""
    for name in (
        "report.html.j2",
        "base.html.j2",
        "blocks.html.j2",
        *templates.section_templates(),
    ):
        environment().get_template(name)
    documents.template("reproduce.R")
    if pdf:
        with suppress(OutputError):  # reported when the PDF is made
            printer.warm_up(ManagedSupplies())


class _Files:
    """One output that cannot be made does not cost the others."""

    def __init__(self) -> None:
        self.made: dict[str, bytes] = {}
        self._problems: list[str] = []

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except OutputError as error:
            self._problems.append(str(error))

    def write(self, out: Path) -> Written:
        written = []
        with self.attempt():
            written = folder.replace_files(out, self.made)
        problems = " ".join(dict.fromkeys(self._problems))
        return written, OutputError(problems) if problems else None


@dataclass(frozen=True)
class Writer:
    out: Path
    delivery: Delivery
    progress: Progress
    branding: Branding = STANDARD
    offline: bool = False

    def write_run(self, run: Run) -> Written:
        results, delivery = run.results, self.delivery
        attached = {"reproduce.R": reproduce_script(results)}
        if delivery.attach_data:
            attached["data.csv"] = data_csv(run.sample)
        files = self._reports(results, results, attached)
        if delivery.export:
            self._export(files, results)
        reports = files.made | attached
        if name := self._free_name(folder.AUDIT_FILES):
            files.made[name] = self._audit_toml(run)
        if delivery.junit:
            files.made["junit.xml"] = junit.as_xml(junit.suites(results))
        if delivery.handoff:
            from parity.handoff.bundle import handoff_zip

            with files.attempt(), self.progress.step("Packing handoff.zip"):
                files.made["handoff.zip"] = handoff_zip(run, reports, delivery)
        return files.write(self.out)

    def write_stored(self, results: Results, shown: Results) -> Written:
        """`shown` are the same results, perhaps in another language or page size."""
        files = self._reports(results, shown, {"reproduce.R": reproduce_script(results)})
        kept = folder.companions(self.out, results.id)
        if self.delivery.export:
            kept = {name: kept[name] for name in kept if Path(name).parent.name != folder.EXPORT}
            self._export(files, shown)
        files.made |= {name: kept[name] for name in kept if name not in files.made}
        if self.delivery.junit:
            files.made["junit.xml"] = junit.as_xml(junit.suites(results))
        return files.write(self.out)

    def _reports(self, results: Results, shown: Results, attached: dict[str, bytes]) -> _Files:
        files, stored = _Files(), results_file.encode(results)
        with files.attempt():
            files.made["report.html"] = report_html(shown, branding=self.branding).encode()
        supplies = ManagedSupplies(self.progress, self.offline)
        if self.delivery.docx:
            from parity.report.word.document import report_docx

            with files.attempt(), self.progress.step("Writing the Word file"):
                files.made["report.docx"] = report_docx(shown, supplies, self.branding)
        if self.delivery.pdf:
            with files.attempt(), self.progress.step("Printing the PDF"):
                attachments = {"results.json": stored, **attached}
                files.made["report.pdf"] = printer.report_pdf(
                    shown, attachments, supplies, self.branding
                )
        files.made["results.json"] = stored
        files.made["checks.csv"] = checks_table.as_csv(results)
        return files

    def _export(self, files: _Files, results: Results) -> None:
        from parity.handoff import workbook

        supplies, rows = ManagedSupplies(self.progress, self.offline), list(summary.rows(results))
        made = {
            "summary.csv": checks_table.table_csv(summary.COLUMNS, rows),
            "summary.xlsx": workbook.of_tables(
                results, {"Summary": (summary.COLUMNS, rows), **sheets.as_printed(results)}
            ),
        }
        with self.progress.step("Drawing the figures"):
            for name, svg in figures.all_figures(results).items():
                made[f"{name}.svg"] = svg.encode()
                with files.attempt():
                    made[f"{name}.png"] = figures.as_png(svg, supplies)
        files.made |= {f"{folder.EXPORT}/{name}": content for name, content in made.items()}

    def _free_name(self, names: tuple[str, ...]) -> str | None:
        name = next((name for name in names if folder.is_free(self.out / name)), None)
        if name is None:
            self.progress.announce(
                f"{' and '.join(names)} in {self.out} are yours, and stay as they are. "
                "This run's settings are in results.json."
            )
        return name

    def _audit_toml(self, run: Run) -> bytes:
        results, remarks = run.results, []
        if run.input_file is None:
            remarks.append("The data did not come from a file. Give one with --data FILE.")
        if results.settings.on and results.settings.join is None:
            remarks.append("The joined table did not come from a file. Give one with --join FILE.")
        if results.previous and results.settings.previous is None:
            remarks.append("The earlier audit came from no file. Give one with --previous FILE.")
        if results.claims and results.settings.claims is None:
            remarks.append("The claims did not come from a file. Give one with --claims FILE.")
        settings = audit_file.moved(audit_file.resolved(results), run.cwd, self.out)
        job = Job(
            settings=settings if run.input_file else replace(settings, matrix=None),
            delivery=self.delivery,
            data=audit_file.relative(run.data_path, self.out) if run.data_path else None,
            out=Path(),
        )
        return folder.sealed(audit_file.as_text(job, *remarks), results.id)
