"""The manual and the sample say what the product does."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from support import ROOT, stored

from parity.cli import cli
from parity.compare.tolerances import TOLERANCES

PAGES = [ROOT / "README.md", ROOT / "reports" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text())


def visible(report):
    """Without the figures in the last bits, the versions and the date, which vary by machine."""
    text = re.sub(r'(?s)<details id="(provenance|r-output)">.*?</details>', "", report)
    return re.sub(r"[0-9a-f]{12}|[\d.−e-]+", "#", text)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    for folder in ("parity/demo", "reports/examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES[:2], ids=["README", "reports"])
def test_the_commands_run_and_print_what_is_shown(clone, page):
    script = "".join(blocks(page, "sh")).replace("\\\n", "")
    commands, output = [line for line in script.splitlines() if line.startswith("parity ")], ""
    assert len(commands) >= 3
    for command in commands:
        words = shlex.split(command, comments=True)[1:]
        done = CliRunner().invoke(cli, words + ["--no-pdf"] * (words[0] == "report"))
        assert done.exit_code == command.endswith("# exits 1"), done.output
        output += done.output
    assert all(shown in output for shown in blocks(page, "text"))


@pytest.mark.parametrize(
    ("page", "made"), [("README.md", "reports/wine/report.pdf"), ("docs/python.md", "roc.png")]
)
def test_the_python_example_runs(clone, page, made):
    (code,) = blocks(ROOT / page, "python")
    exec(code, {})
    assert Path(made).exists()


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for target in re.findall(r'(?:\]\(|src="|href=")(?!http)([^)"#]+)', page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[2:])


def test_the_catalogue_page_is_current():
    page = runpy.run_path(str(ROOT / "scripts" / "catalogue_page.py"))["page"]()
    assert (ROOT / "docs" / "catalogue.md").read_text() == page + "\n", "run: make docs"


def test_the_documented_tolerances_are_those_in_force():
    text = (ROOT / "docs" / "statistics.md").read_text()
    for kind, each in TOLERANCES.items():
        assert f"| `{kind}` | {each.applies_to} | {each.relative:g} | {each.absolute:g} |" in text


@pytest.mark.current_r
def test_the_sample_is_current(tmp_path):
    assert CliRunner().invoke(cli, ["demo", "--no-pdf", "--out", str(tmp_path)]).exit_code == 0
    sample = ROOT / "reports" / "sample"
    then, now = (
        np.array([c["python"] for c in stored(each)["checks"]], float)
        for each in (sample, tmp_path)
    )
    assert then == pytest.approx(now, rel=1e-9, nan_ok=True), "run: make sample"
    then, now = (visible((each / "report.html").read_text()) for each in (sample, tmp_path))
    assert then.splitlines() == now.splitlines(), "run: make sample"
