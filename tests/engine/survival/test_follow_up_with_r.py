"""Audits with follow-up times, against values from paper and from R's packages called directly."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from support import ROOT

import parity
from parity.model.machine import Machine
from parity.qualify.follow_up_cases import follow_up_case
from parity.qualify.trial import try_case
from parity.report import document, sections

BREAST = {"truth": "status", "time": "years", "horizon": 5, "score": ["with_receptor", "clinical"]}
GAMMOPATHY = {
    **{"truth": "outcome", "positive": "progression", "censored": "censored"},
    **{"time": "months", "horizon": 120, "score": "risk", "threshold": 0.08},
}
DIRECTLY = """
d <- read.csv(file.path(folder, "breast.csv")); Hist <- prodlim::Hist
s <- riskRegression::Score(list(b = d$clinical, a = d$with_receptor), Hist(years, status) ~ 1, d,
                           times = 5, cens.model = "km", null.model = FALSE, verbose = 0)
gap <- function(name, x) cat(paste0(name, c("", "_lower", "_upper", "_p_value"), "=",
  sprintf("%.15g", unlist(x$contrasts[, c(4, 6:8)])), "\\n"), sep = "")
say <- function(name, x, se) cat(paste0(name, c("", "_lower", "_upper"), "=",
  sprintf("%.15g", x + c(0, -1, 1) * qnorm(0.975) * se), "\\n"), sep = "")
gap("auc_difference", s$AUC); gap("brier_difference", s$Brier)
say("auc", s$AUC$score$AUC[2], s$AUC$score$se[2])
for (w in c("n", "n/G2")) with(concordance(Surv(years, status) ~ with_receptor, d, reverse = TRUE,
  ymax = 5, timewt = w), say(if (w == "n") "harrell_c" else "uno_c", concordance, sqrt(var)))
k <- summary(survfit(Surv(years, status) ~ 1, d), times = 5)
cat("observed_expected_lower=", sprintf("%.15g", (1 - k$surv) / mean(d$with_receptor) *
  exp(-qnorm(0.975) * k$std.err / (1 - k$surv))), "\\n", sep = "")
"""


@pytest.fixture(scope="module")
def examples(runtime, tmp_path_factory):
    """The folder of the worked examples, and what the packages say of the first."""
    folder = tmp_path_factory.mktemp("follow_up")
    tiny = {"time": [1, 2, 3], "status": [1, 0, 0], "risk": [0.6, 0.2, 0.3]}
    parity.audit(tiny, truth="status", time="time", horizon=2, score="risk")  # gets the add-on
    script = (ROOT / "reports" / "examples" / "make_follow_up.R").read_text() + DIRECTLY
    (folder / "script.R").write_text(script)
    command = [runtime.rscript, "--vanilla", folder / "script.R", folder]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    return folder, {name: float(value) for name, value in (line.split("=") for line in lines)}


@pytest.fixture(scope="module")
def breast(examples):
    return parity.audit(examples[0] / "breast.csv", **BREAST)


@pytest.fixture(scope="module")
def gammopathy(examples):
    return parity.audit(examples[0] / "gammopathy.csv", **GAMMOPATHY)


def test_ties_follow_the_stated_rule():
    # At time 2 the event comes before the censoring, so 1 of 5 is lost and later rows weigh 5/4.
    # The event at the horizon is a case; the row censored there is lost too, 1 of 3.
    rows = {
        "time": [1, 2, 2, 3, 3, 4, 5],
        "status": [1, 1, 0, 1, 0, 0, 1],
        "risk": [0.8, 0.3, 0.5, 0.5, 0.1, 0.5, 0.2],
    }
    audit = parity.audit(rows, truth="status", time="time", horizon=3, score="risk")
    cases, control = 1 + 1 + 5 / 4, 15 / 8
    expected = {
        **{"events": 3, "censored": 2, "at_risk": 2, "median_follow_up": 4},
        "observed_risk": 1 - 6 / 7 * 5 / 6 * 3 / 4,
        "auc": (1 + 1 / 2 + 5 / 4 * 3 / 4) / cases,
        "brier": (0.2**2 + 0.7**2 + 5 / 4 * 0.5**2 + control * (0.5**2 + 0.2**2)) / 7,
        "harrell_c": (6 + 2 + 2.5) / (6 + 5 + 3),
        "uno_c": (6 + 2 + 2.5 * 25 / 16) / (6 + 5 + 3 * 25 / 16),
        "sensitivity": (1 + 5 / 4) / cases,
        "ppv": (1 + 5 / 4) / (1 + 5 / 4 + control),
        "net_benefit_at_threshold": 4 / 7 * (5 / 8 - 3 / 8),
    }
    assert audit.verdict == "pass"
    assert {id: audit.value(id) for id in expected} == pytest.approx(expected, abs=1e-12)


def test_the_values_and_intervals_are_those_of_the_packages(breast, examples):
    assert breast.verdict == "pass"
    assert len(examples[1]) == 18
    found = {id: breast.value(id, model="with_receptor") for id in examples[1]}
    assert found == pytest.approx(examples[1], rel=1e-9)
    # McLernon et al. (2023) validate in the same trial: 285 events, and a risk of 51%.
    assert breast.value("events", model="clinical") == 285
    assert breast.value("observed_risk", model="clinical") == pytest.approx(0.508355, abs=5e-7)
    checks = {check.statistic: check for check in breast._results.checks}
    for id in "auc auc_lower brier scaled_brier uno_c sensitivity calibration_slope".split():  # noqa: SIM905
        assert checks[id].evidence == "package", id


def test_a_competing_event_is_no_censoring(gammopathy, examples):
    assert gammopathy.verdict == "pass"
    rows = pd.read_csv(examples[0] / "gammopathy.csv")
    risk, free = 0, 1
    for month in sorted(set(rows.months[rows.months <= 120])):
        ending, at_risk = rows.outcome[rows.months == month], (rows.months >= month).sum()
        risk += free * (ending == "progression").sum() / at_risk
        free *= 1 - (ending != "censored").sum() / at_risk
    assert gammopathy.value("observed_risk") == pytest.approx(risk, abs=1e-13)
    sources = {check.statistic: check.r_function for check in gammopathy._results.checks}
    assert sources["calibration_slope"] == sources["calibration_intercept"] == "geepack::geese"


def test_under_weights_pseudo_observations_are_left_out_with_the_reason(examples):
    rows = pd.read_csv(examples[0] / "gammopathy.csv").eval("w = 1 + patient % 3 / 2")
    results = parity.compute(rows, **GAMMOPATHY, weight="w", weight_type="sampling")._results
    (left_out,) = results.left_out
    assert ("timed_calibration", "calibration_slope") in left_out.statistics
    assert "sampling weights" in left_out.reason.text
    assert "calibration_slope" not in {check.statistic for check in results.checks}


@pytest.mark.parametrize("seed", range(8))
def test_awkward_cases_agree(seed):
    trial = try_case(follow_up_case(np.random.default_rng(seed)), Machine())
    assert (trial.faults, trial.gaps) == ([], [])


def printed(audit):
    """The report's text, its tables by title, and its figures by name."""
    blocks = list(document.walk(sections.document(audit._results).sections))
    said = [document.plain(each.text) for each in blocks if isinstance(each, document.Paragraph)]
    tables = {
        each.caption: [[document.plain(cell) for cell in row.cells] for row in each.rows]
        for each in blocks
        if isinstance(each, document.TableBlock)
    }
    figures = {each.name: each for each in blocks if isinstance(each, document.FigureBlock)}
    return " ".join(said), tables, figures


def test_the_report_shows_the_follow_up_and_the_numbers_at_risk(gammopathy, examples):
    said, tables, figures = printed(gammopathy)
    rows = pd.read_csv(examples[0] / "gammopathy.csv")
    early = rows.outcome[rows.months <= 120].value_counts()
    table = {name: value for name, value, *_ in tables["Follow-up to the horizon"]}
    assert table["Events by the horizon"] == str(early["progression"])
    assert table["Competing events by the horizon"] == str(early["death"])
    assert table["Censored by the horizon"] == str(early["censored"])
    assert table["At risk after the horizon"] == str((rows.months > 120).sum())
    assert f"{early['progression']} of {len(rows)} rows had the event" in said
    assert "Censoring is assumed to be independent" in said
    assert "Aalen–Johansen" in said

    highest = rows[rows.risk > rows.risk.quantile(0.75, interpolation="higher")]
    assert tables["Risk groups"][-1][:3] == [
        "Highest",
        str(len(highest)),
        str(((highest.outcome == "progression") & (highest.months <= 120)).sum()),
    ]
    labels = [getattr(shape, "text", "") for shape in figures["incidence"].drawing.shapes]
    at_risk = labels[labels.index("Highest") + 1 : labels.index("Group 3")]
    assert at_risk == [str((highest.months >= month).sum()) for month in range(0, 121, 24)]
    assert {"calibration", "roc"} <= figures.keys()


@pytest.mark.parametrize("name", ["breast", "gammopathy"])
def test_the_plain_script_gives_the_reports_values(name, request, runtime, tmp_path):
    request.getfixturevalue(name).write(tmp_path, pdf=False, handoff=True)
    shutil.unpack_archive(tmp_path / "handoff.zip", tmp_path / "bundle")
    (script,) = tmp_path.rglob("analysis.R")
    check = "cat('\\n', nrow(results), max(abs(results[, 1:3] - results[, 4:6]), na.rm = TRUE))"
    command = [runtime.rscript, "--vanilla", "-e", "source('analysis.R')", "-e", check]
    done = subprocess.run(command, cwd=script.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    count, largest = done.stdout.split()[-2:]
    assert int(count) >= 12
    assert float(largest) < 1e-4  # Python's values stand there with four digits


def test_the_aucs_variance_is_right_above_the_rows_at_which_score_overflows():
    rows = {"time": [1, 2, 2, 4, 5], "status": [1, 1, 0, 0, 0], "risk": [6, 2, 3, 4, 1]}
    many = {name: np.tile(column, 9300) for name, column in rows.items()}
    options = {"truth": "status", "time": "time", "horizon": 3, "score": "risk"}
    audit = parity.audit(many, **options)
    assert audit.verdict == "pass"
    # Each case wins all or half of its pairs, and so does each control.
    assert audit.value("auc_variance") == pytest.approx(2 * 0.25**2 / 18600, rel=1e-3)
