"""audit.toml, and several of them in one call."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pandas as pd
import pytest
from support import FORMULA, MARKUP, RELEASED, command, environment, multiclass, scored, stored

import parity
from parity.reference.bridge import pool
from parity.store import audit_file

BASIC = 'data = "../data/cases.csv"\ntruth = "truth"\nscore = "risk"\npdf = false\n'


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("data", "audits"):
        (tmp_path / name).mkdir()
    pd.DataFrame(scored()).to_csv(tmp_path / "data" / "cases.csv", index=False)
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / "audits" / name).write_text(text, encoding="utf-8")
        return Path("audits", name)

    return write


def test_paths_are_the_files_and_flags_override_it(project):
    more = 'out = "../built"\nlevel = 0.8\nsmooth = true\nmodel-version = 1.10\nreviewer = "R. V."'
    path = project("a.toml", BASIC + more)
    assert command("report", path, "--level", "0.9", "--no-smooth").exit_code == 0
    settings = stored(Path("built"))["settings"]
    assert (settings["level"], settings["smooth"], settings["model_version"]) == (
        0.9,
        False,
        "1.10",
    )
    assert "R. V." in Path("built", "report.html").read_text()
    assert parity.compute(path, level=0.5)._results.settings.level == 0.5


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("treshold = 0.4", "there is no key 'treshold'. Did you mean 'threshold'"),
        ("level = 95", "--level takes a number above 0 and below 1"),
        ("[report]\ntitle = 'x'", "Put every key at the top level"),
        ("audit_format = 2", "from a later parity"),
        ("format = 1", "Write audit_format = 1"),
        ("r = 'system'", "belongs to the machine"),
        ("title = two words", "not valid TOML"),
        ("claims = 3", "claims takes one path"),
        ("handoff = 'yes'", "takes true or false"),
    ],
)
def test_a_fault_names_the_file_and_the_mend(project, line, told):
    with pytest.raises(parity.InputError, match=re.escape(told)) as refusal:
        audit_file.read(project("bad.toml", BASIC + line), {})
    assert "bad.toml" in str(refusal.value)


def test_the_saved_file_reruns_from_where_it_is(project, monkeypatch):
    Path("data", "mine.toml").write_text("accuracy = 0.12\n")
    flags = "--truth", "truth", "--score", "risk", "--claims", "data/mine.toml", "--title", MARKUP
    flags += "--partial-auc", "0.8,1", "--require", "auc>=0.5", "--no-pdf"
    assert command("report", "data/cases.csv", *flags, "--out", "deep/er").exit_code == 1
    first = stored(Path("deep/er"))
    saved = tomllib.loads(Path("deep/er/audit.toml").read_text())
    assert (saved["data"], saved["claims"]) == ("../../data/cases.csv", "../../data/mine.toml")
    assert (saved["positive"], saved["title"], saved["seed"]) == ("yes", MARKUP, 1)
    monkeypatch.chdir("audits")
    Path("../deep/er/results.json").unlink()
    assert command("report", "../deep/er/audit.toml").exit_code == 1
    again = stored(Path("../deep/er"))
    assert (again["id"], again["checks"]) == (first["id"], first["checks"])


def test_saved_settings_read_back_equal(project):
    shares = {FORMULA: 0.25, "b": 0.125, MARKUP: 0.625}
    options = {"truth": "truth", "proba": "p_", "prevalence": shares, "missing_value": ["", "?"]}
    audit = parity.compute(multiclass(list(shares)), **options, require=["accuracy>=0.1"] * 9)
    audit.write("out", pdf=False)
    assert audit_file.read(Path("out/audit.toml"), {}).settings == audit._results.settings
    assert "--data FILE" in command("report", "out/audit.toml").output


def test_a_file_of_the_users_is_never_replaced(project):
    path = project("audit.toml", f'# My notes\n{BASIC}out = "."\n')
    mine = path.read_bytes()
    assert command("report", path).exit_code == 0
    saved = path.with_name("audit.resolved.toml")
    edited = saved.read_bytes() + b"# An afterthought\n"
    saved.write_bytes(edited)
    assert command("report", path).exit_code == 0
    assert command("render", "audits/results.json", "--no-pdf").exit_code == 0
    assert (path.read_bytes(), saved.read_bytes()) == (mine, edited)


def test_render_keeps_what_belongs_to_the_same_results_and_nothing_else(project):
    path = project("a.toml", BASIC + "handoff = true\njunit = true\n")
    command("report", path)
    out = Path("reports", "a")
    before = {file.name: file.read_bytes() for file in out.iterdir()}
    assert {"audit.toml", "handoff.zip", "junit.xml"} <= before.keys()
    assert command("render", out / "results.json", "--no-pdf").exit_code == 0
    assert {file.name: file.read_bytes() for file in out.iterdir()} == before
    command("render", RELEASED / "results.json", "--no-pdf", "--out", out)
    assert {file.name for file in out.iterdir()} == {"report.html", "results.json", "checks.csv"}


def test_render_takes_its_look_from_flags_and_reads_no_stored_path(project):
    project("ours.css", "h1 { color: #123456 }")
    command("report", project("a.toml", BASIC + 'css = "ours.css"'))
    results, page = Path("reports/a/results.json"), Path("reports/a/report.html")
    before = results.read_bytes()
    assert "#123456" in page.read_text()
    assert "had --css" in command("render", results, "--no-pdf").output
    assert "#123456" not in page.read_text()
    command("render", results, "--no-pdf", "--css", "audits/ours.css", "--lang", "zh")
    assert all(text in page.read_text() for text in ("#123456", "混淆矩阵"))
    assert results.read_bytes() == before


def test_a_batch_goes_on_past_a_bad_file_on_the_same_workers(project):
    good = project("one #1.toml", BASIC + 'title = "<b>First</b>"')
    bad = project("two.toml", BASIC + "scroe = 1")
    unmet = project("three.toml", BASIC + 'require = "auc>=1"')
    command("report", good, "--out", "warm")
    workers = set(pool._started)
    done = command("report", good, bad, unmet, "--out", "all", "--junit")
    assert done.exit_code == 1
    assert set(pool._started) <= workers
    page = Path("all/index.html").read_text()
    links = [Path("all", unquote(link)) for link in re.findall(r'href="([^"]+)"', page)]
    assert all(link.is_file() for link in links)
    assert {link.parent.name for link in links} == {"one #1", "three"}
    for text in (
        "&lt;b&gt;First",
        "NOT RUN",
        "Did you mean &#39;score",
        "NOT MET",
        "holds: 1 of 3",
    ):
        assert text in page
    root = ElementTree.parse("all/junit.xml").getroot()
    assert (root.get("failures"), root.get("errors")) == ("1", "1")


def test_two_audits_never_share_a_folder(project):
    first, second = (project(name, BASIC + 'out = "../same"') for name in ("a.toml", "b.toml"))
    done = command("report", first, second)
    assert done.exit_code == 2
    assert "writes to same too" in done.output
    assert command("report", first, first, "--out", "all").exit_code == 0
    assert {path.name for path in Path("all").iterdir()} == {"a", "a-2", "index.html"}


def test_an_audit_file_of_format_1_still_runs(tmp_path):
    done = command("report", RELEASED / "audit.toml", "--out", tmp_path)
    assert done.exit_code == 0
    assert stored(tmp_path)["criteria"] == stored(RELEASED)["criteria"]


def test_help_loads_no_heavy_library():
    code = "import sys, parity.cli; print({'numpy', 'pandas', 'weasyprint'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], env=environment()) == b"set()\n"


def test_each_models_decision_survives_the_saved_file(project):
    rows = {"y": [1, 0, 1, 0, 1, 0], "a": [0.9, 0.2, 0.4, 0.6, 0.8, 0.1], "b": [3, 9, 5, 4, 1, 8]}
    pd.DataFrame(rows).to_csv("data/two.csv", index=False)
    shared = 'data = "../data/two.csv"\ntruth = "y"\nscore = ["a", "b"]\npdf = false\n'
    flags = "--threshold", "0.3", "--threshold", "b=3", "--direction", "b=lower"
    tables = 'threshold = { a = 0.3, b = 3 }\ndirection = { b = "lower" }'
    runs = {
        "flags": (project("flags.toml", shared), *flags),
        "saved": ("flags/audit.toml",),
        "tables": (project("tables.toml", shared + tables),),
    }
    for out, arguments in runs.items():
        assert command("report", *arguments, "--out", out).exit_code == 0
        found = {
            (check["model"], check["statistic"]): check["r"]
            for check in stored(Path(out))["checks"]
            if check["family"] == "by_class" and check["at"] is None
        }
        rates = [found[model, rate] for model in "ab" for rate in ("sensitivity", "specificity")]
        assert rates == pytest.approx([1, 2 / 3, 2 / 3, 1])
    assert stored(Path("saved"))["id"] == stored(Path("flags"))["id"]


def test_the_saved_file_holds_every_option_of_a_study(project):
    rows = {"status": [1, 0, 2, 1, 0, 1] * 2, "years": range(1, 13), "split": ["test"] * 11 + ["x"]}
    pd.DataFrame(rows | {"a": [0.9, 0.2, 0.4, 0.6, 0.1, 0.8] * 2}).to_csv("data/t.csv", index=False)
    stated = """data = "../data/t.csv"
        truth = "status"
        positive = "1"
        score = "a"
        time = "years"
        horizon = { a = 7.5 }
        censored = "0"
        where = { split = "test" }
        names = { 1 = "relapse" }
        assume = ["independent"]
        watch = "auc>=0.99"
        checklist = "tripod-ai"
        docx = true"""
    job = audit_file.read(Path(project("study.toml", stated)), {})
    assert (job.settings.horizon_of("a"), job.settings.name) == (7.5, ("1=relapse",))
    assert (job.settings.where, job.delivery.docx) == (("split=test",), True)
    audit = parity.compute(Path(project("study.toml", stated)))
    audit.write("out", pdf=False, docx=False)
    assert audit_file.read(Path("out/audit.toml"), {}).settings == job.settings
