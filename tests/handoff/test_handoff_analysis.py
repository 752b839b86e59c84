"""analysis.R, in plain R, for each kind of study."""

import os
import re
import subprocess

import numpy as np
import pandas as pd
import pytest
from handoff_support import ASSUMED, AWKWARD, KEEP_LABELS, NEW_KINDS, readings, study, unpack
from support import FORMULA, MARKUP, multiclass

import parity

SCORED = {"truth": "truth", "score": "risk"}
GRADED = {"truth": "stage", "proba": "p_"}
DESIGN = {"cluster": "patient", "weight": "sampled"}
HEADLINE = {"accuracy", "sensitivity", "specificity", "ppv", "npv", "f1", "kappa", "mcc"}
STUDIES = {
    "plain": SCORED,
    "options": SCORED
    | {"level": 0.9, "interval": "exact", "prevalence": 0.1, "bootstrap": 20, "seed": 5},
    "marker": {"truth": "truth", "score": "marker", "direction": "lower", "by": ["site", "fold"]}
    | {"threshold": -4},
    "labels": {"truth": "truth", "pred": "call", "agreement": True},
    "models": {"truth": "truth", "score": ["risk", "marker"], "threshold": "closest-topleft"}
    | {"direction": {"marker": "lower"}},
    "classes": GRADED | {"by": "site"},
    "clustered": SCORED | {"cluster": "patient"},
    "weighted": SCORED | {"weight": "sampled", "interval": "exact", "threshold": "youden"},
    "counted": SCORED | {"weight": "times", "weight_type": "frequency", "carry": "case"},
    "folds": SCORED | {"fold": "fold", "grade": "band", "by": "site", "baseline": "site=South"},
    "everything": SCORED
    | DESIGN
    | {"fold": "fold", "grade": "band", "by": "site", "prevalence": 0.1, "level": 0.9},
    "comparator": SCORED | {"comparator": "reading", "equivocal": "unsure"},
    "paired": DESIGN
    | {"truth": "truth", "score": ["risk", "marker"], "direction": {"marker": "lower"}}
    | {"threshold": {"risk": 0.4, "marker": -3}},
    "ordered": GRADED | {"ordered": "low,mid,high"},
    "ordered_design": GRADED | DESIGN | {"ordered": "low,mid,high"},
    "all_found": SCORED | {"cluster": "patient", "threshold": 0.02},
}
KINDS = {f"new {name}": options for name, options in NEW_KINDS.items()}


def awkward():
    rows = study()
    return {
        "真值": np.where(rows["truth"] == "yes", FORMULA, "NA"),
        'a "b", `c`\n)': rows["risk"],
        "if": np.where(rows["site"] == "North", MARKUP, "阴性"),
    }


def audits(folder):
    for name, options in (STUDIES | KINDS).items():
        yield name, parity.compute(study(), **options, **ASSUMED)
    yield "readers", parity.compute(readings()[0], **readings()[1])
    truth, score, group = awkward()
    options = {"truth": truth, "score": score, "by": group, "positive": FORMULA}
    yield "awkward", parity.compute(awkward(), **options, **KEEP_LABELS)
    yield "odd", parity.compute(multiclass(AWKWARD), truth="truth", proba="p_", **KEEP_LABELS)
    yield "wide", parity.compute(multiclass(range(120), 2), truth="truth", proba="p_")
    lone = study() | {"site": ["alone", *study()["site"][1:]]}
    yield "lone", parity.compute(lone, **SCORED, by="site", **ASSUMED)
    one_class = pd.DataFrame(study()).query("truth == 'yes'")
    yield (
        "one_class",
        parity.compute(one_class, **SCORED, pred="call", assume=["independent", "own-labels"]),
    )
    (folder / "m.csv").write_text(",+,-\n+,26,14\n-,15,58\n")
    yield "matrix", parity.compute(matrix=folder / "m.csv", rows="prediction", positive="+")


@pytest.fixture(scope="module")
def ran(runtime, tmp_path_factory):
    """Each study's audit, script and output. One R runs them all, since caret loads slowly."""
    top, made = tmp_path_factory.mktemp("analysis"), {}
    for name, audit in audits(top):
        audit.write(top / "out", pdf=False, handoff=True)
        folder = unpack(top / "out" / "handoff.zip", top / name)
        for path in folder.iterdir():
            if path.name not in ("analysis.R", "data.csv"):
                path.unlink()
        made[name] = audit, (folder / "analysis.R").read_text(encoding="ascii")
    code = """for (name in commandArgs(TRUE)) writeLines(con = file.path(name, "printed"),
        capture.output(source(file.path(name, "analysis.R"), new.env(), chdir = TRUE,
        print.eval = TRUE) -> value, if (is.null(value)) stop()))""".replace("\n", " ")
    done = subprocess.run(
        [runtime.rscript, "--vanilla", "-e", code, *made],
        env={"PATH": os.defpath, "LC_ALL": "C", "HOME": str(top)},
        cwd=top,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return {n: (*each, (top / n / "printed").read_text("latin-1")) for n, each in made.items()}


def tables(printed):
    """Of each table of results, R's values and Python's by the name of the measure."""
    for body in re.findall(
        r"R +lower +upper +Python +lower +upper\n((?:\w+ +[-\dI].*\n)+)", printed
    ):
        rows = [line.split() for line in body.splitlines()]
        yield {name: np.array(cells, float).reshape(2, -1) for name, *cells in rows}


@pytest.mark.parametrize(
    "name", [*STUDIES, *KINDS, "readers", "awkward", "odd", "wide", "lone", "one_class", "matrix"]
)
def test_r_prints_pythons_values_from_a_short_script(ran, name):
    audit, script, printed = ran[name]
    found = list(tables(printed))
    assert found
    assert len(found) == script.count("\nr <- list()")
    shown = [measure for table in found for measure in table]
    assert shown == re.findall(r"^r\$(\w+) <- ", script, re.M)
    for measure, (in_r, in_python) in (pair for table in found for pair in table.items()):
        assert in_r == pytest.approx(in_python, abs=1.1e-4), measure
    if name in STUDIES:
        plain = audit.to_frame().query("statistic == 'accuracy' and group.isna()")
        apparent = plain[plain["at"] == "apparent"]
        accuracy = (plain if apparent.empty else apparent).python.iloc[0]
        assert found[0]["accuracy"][0][0] == pytest.approx(accuracy, abs=0.6e-4)
    if len(found) == 1:
        assert len(script.splitlines()) <= 60
    if name in STUDIES:
        assert max(map(len, script.splitlines())) <= 100


def test_it_has_the_headline_values_with_their_intervals(ran):
    audit, script, printed = ran["plain"]
    (table,) = tables(printed)
    assert table.keys() >= HEADLINE | {"auc", "brier", "log_loss", "calibration_slope"}
    for name in ("auc_delong", "sensitivity", "npv", "accuracy"):
        ids = name.removesuffix("_delong"), f"{name}_lower", f"{name}_upper"
        values = [audit.value(id) for id in ids]
        assert table[name][0] == pytest.approx(values, abs=0.6e-4)
    assert "Confusion Matrix and Statistics" in printed
    assert script.count("function(") <= 2


@pytest.mark.parametrize(
    ("name", "measure", "numbers"),
    [
        ("clustered", "sensitivity", 3),
        ("weighted", "auc", 1),  # its interval is widened
        ("everything", "auc_fold_sd", 1),
        ("everything", "calibration_slope", 1),
        ("options", "auc_boot", 3),
        ("ordered_design", "kappa_quadratic", 1),
        ("comparator", "sensitivity_difference", 3),
        ("paired", "auc_difference", 1),
        ("all_found", "sensitivity", 1),  # survey has no interval at 100%
    ],
)
def test_each_design_shows_what_it_is_for(ran, name, measure, numbers):
    assert len(list(tables(ran[name][2]))[-1][measure][0]) == numbers


def test_subgroups_have_the_audits_values(ran):
    audit, _, printed = ran["marker"]
    rows, *values = map(float, re.search(r"^North (.*)", printed, re.M)[1].split())
    names = "accuracy", "sensitivity", "specificity", "auc"
    assert values == pytest.approx([audit.value(n, group="site=North") for n in names], abs=1e-6)
    assert rows == audit.value("rows", group="site=North")
