"""Making every output of an audit, and writing them together."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from parity.model.errors import OutputError
from parity.model.progress import Progress
from parity.model.results import Results
from parity.report import checks_table, folder, results_file
from parity.report.html import environment, report_html
from parity.report.pango import import_weasyprint
from parity.report.pdf import report_pdf
from parity.supplies import ManagedSupplies


def names(*, pdf: bool) -> list[str]:
    return ["report.html", *(["report.pdf"] if pdf else []), "results.json", "checks.csv"]


def warm_up(*, pdf: bool) -> None:
    """Work that needs no results, for while R is busy."""
    templates = environment()
    for name in templates.list_templates(extensions=["j2", "css"]):
        templates.get_template(name)
    if pdf:
        with suppress(OutputError):  # reported when the PDF is made
            import_weasyprint(ManagedSupplies().runtime_prefix)


def make(
    results: Results, progress: Progress, *, pdf: bool
) -> tuple[Mapping[str, bytes], OutputError | None]:
    """The files that could be made, and why the PDF is not among them."""
    files, problem = {"report.html": report_html(results).encode()}, None
    if pdf:
        try:
            with progress.step("Printing the PDF"):
                files["report.pdf"] = report_pdf(results, {}, ManagedSupplies(progress))
        except OutputError as error:
            problem = error
    files["results.json"] = results_file.encode(results)
    files["checks.csv"] = checks_table.as_csv(results)
    return files, problem


def write(
    results: Results, out: Path, progress: Progress, *, pdf: bool
) -> tuple[list[Path], OutputError | None]:
    files, problem = make(results, progress, pdf=pdf)
    try:
        return folder.replace_files(out, files), problem
    except OutputError as error:
        return [], error
