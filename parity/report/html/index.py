"""The page that lists the audits of one call."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from parity.model.check import Verdict
from parity.model.results import Results
from parity.model.settings import Settings
from parity.report import junit
from parity.report.html.document import environment
from parity.report.text.language import Words


@dataclass(frozen=True, kw_only=True)
class IndexLine:
    name: str
    source: str
    results: Results | None = None
    problem: str | None = None
    links: dict[str, str] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        found = self.results.everything if self.results else "incomplete"
        return "incomplete" if self.problem and found == "pass" else found


def links(files: Sequence[Path], folder: Path) -> dict[str, str]:
    def link(path: Path) -> str:
        try:
            way = Path(os.path.relpath(path.resolve(), folder.resolve()))
        except ValueError:  # another drive
            return path.resolve().as_uri()
        return quote(os.fsencode(way.as_posix()))

    return {path.name: link(path) for path in files}


def index_html(lines: Sequence[IndexLine]) -> bytes:
    """In the audits' language, if they have one in common."""
    audits = [line.results for line in lines if line.results]
    languages = {results.settings.lang for results in audits}
    counts = Counter(line.verdict for line in lines)
    template = environment().get_template("index.html.j2")
    return template.render(
        lines=lines,
        counts=counts,
        verdict="fail" if counts["fail"] else "incomplete" if counts["incomplete"] else "pass",
        created=max((results.created for results in audits), default=""),
        for_pdf=False,
        _=Words(Settings(lang=languages.pop()) if len(languages) == 1 else Settings()),
    ).encode(errors="replace")


def index_junit(lines: Sequence[IndexLine]) -> bytes:
    found = []
    for line in lines:
        found += junit.suites(line.results, f"{line.name}: ") if line.results else []
        found += [junit.problem_suite(line.problem, f"{line.name}: ")] if line.problem else []
    return junit.as_xml(found)
