"""`parity report`, as a shell runs it."""

import csv
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pandas as pd
import pytest
from support import command, environment, run_parity, scored, stored

CSV = "truth,score,pred\nsick,0.9,sick\nwell,0.2,well\nsick,0.4,well\nwell,0.6,sick\n"
COLUMNS = "--truth", "truth", "--score", "score"


@pytest.mark.parametrize(
    ("content", "options", "said"),
    [
        (CSV, COLUMNS, ["--positive", "sick", "well"]),
        (CSV, ("--truth", "trth", "--pred", "pred"), ["'trth'", "'truth'"]),
        (CSV.replace("0.4", "high"), (*COLUMNS, "--positive", "sick"), ["'score'", "ow 4", "high"]),
        (CSV.replace("0.4", ""), (*COLUMNS, "--positive", "sick"), ["'score'", "4", "--missing"]),
        (CSV, (*COLUMNS, "--level", "95"), ["--level", "0.95"]),
        (CSV, (*COLUMNS, "--timeout", "0"), ["--timeout"]),
        (None, COLUMNS, ["data.csv"]),
    ],
)
def test_bad_input_exits_2_with_one_message(tmp_path, monkeypatch, content, options, said):
    if content:
        (tmp_path / "data.csv").write_text(content)
    monkeypatch.chdir(tmp_path)
    done = command("report", "data.csv", *options)
    assert done.exit_code == 2
    assert done.stderr.count("Error:") == 1
    assert [words for words in said if words not in done.stderr] == []
    assert not (tmp_path / "reports").exists()


def test_a_matrix_and_the_default_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "counts.csv").write_text(",yes,no\nyes,14,2\nno,1,13\n")
    options = "--matrix", "counts.csv", "--rows", "prediction", "--no-pdf"
    assert command("report", *options).exit_code == 0
    checks = stored(tmp_path / "reports" / "counts")["checks"]
    values = {check["statistic"]: check["r"] for check in checks}
    assert (values["precision"], values["auc"]) == pytest.approx((0.875, 0.9))


def test_doubts_read_the_same_from_flags_an_audit_file_and_a_batch(tmp_path):
    cases = pd.DataFrame(scored(60)).assign(patient=lambda rows: rows.index // 3)
    cases.to_csv(tmp_path / "data.csv", index=False)
    for name in "ab":
        (tmp_path / f"{name}.toml").write_text(
            'data = "data.csv"\ntruth = "truth"\nscore = "risk"\nrequire = "fpr<=5"\n'
        )
    flags = "--truth", "truth", "--score", "risk", "--require", "fpr<=5"
    typed = run_parity("report", "data.csv", *flags, cwd=tmp_path)
    assert (typed.returncode, typed.stdout) == (2, "")
    assert "\n  --cluster patient " in typed.stderr
    assert "\n  --require 'fpr<=5%' " in typed.stderr
    assert not (tmp_path / "reports").exists()
    out = "--out", tmp_path / "out"
    assert command("report", tmp_path / "a.toml", *out).stderr == typed.stderr
    batch = command("report", tmp_path / "a.toml", tmp_path / "b.toml", *out, "--junit")
    assert (batch.exit_code, batch.stderr) == (2, typed.stderr * 2)
    errors = ElementTree.parse(tmp_path / "out" / "junit.xml").iter("error")
    assert [f"Error: {error.text}\n" for error in errors] == [typed.stderr] * 2


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "parity", "report", "--help"]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--partial-auc LO,HI" in done.stdout
    assert "click" in imported
    assert not imported & {"pandas", "weasyprint", "numpy", "scipy", "pyarrow", "rattler"}


def test_the_terminal_counts_the_evidence_that_checks_csv_lists(tmp_path):
    (tmp_path / "data.csv").write_text(CSV)
    options = *COLUMNS, "--positive", "sick", "--no-pdf", "--out", tmp_path
    output = command("report", tmp_path / "data.csv", *options).output
    with (tmp_path / "checks.csv").open(encoding="utf-8") as file:
        heading, *rows = csv.reader(file)
    assert heading[11:] == ["r_function", "note", "evidence", "r_raw"]
    counts = Counter(row[13] for row in rows)
    assert counts.keys() <= {"package", "derived", "withheld"}
    assert (
        f"{counts['package']} from a package, {counts['derived']} derived by our own R code, "
        f"{counts['withheld']} withheld."
    ) in output
    assert "Design: rows taken as independent\n" in output


@pytest.mark.parametrize(
    ("options", "design"),
    [
        (
            "--cluster pair --fold site",
            "20 clusters by 'pair'; effective size {size:.0f}; 2 folds by 'site', pooled",
        ),
        # 120 squared, over 20 × 4 + 20 × 16.
        (
            "--weight w --weight-type sampling",
            "rows taken as independent; sampling weights in 'w'; effective size 36",
        ),
        (
            "--weight w --weight-type frequency",
            "frequency weights in 'w', which repeat 40 rows of the input",
        ),
    ],
)
def test_the_terminal_states_the_design(tmp_path, options, design):
    further = {"pair": lambda c: c.index // 2} if "pair" in options else {"w": [2, 4] * 20}
    cases = pd.DataFrame(scored()).assign(**further)
    cases.to_csv(tmp_path / "data.csv", index=False)
    columns = "--truth", "truth", "--score", "risk", "--no-pdf", "--r", tmp_path / "no-r"
    done = command("report", tmp_path / "data.csv", *columns, *options.split(), "--out", tmp_path)
    values = {check["statistic"]: check["python"] for check in stored(tmp_path)["checks"]}
    assert done.output.splitlines()[1].endswith(design.format(size=values.get("effective_size")))
