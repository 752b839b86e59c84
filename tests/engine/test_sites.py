"""--site, against metafor called by hand, and as the report and the handoff give it."""

import io
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest

import parity
from parity.engine.pooling.random_effects import reml
from parity.qualify import pooling_cases
from tests.support import ROOT

HOSPITALS = pd.read_csv(ROOT / "reports/examples/hospitals.csv")
OPTIONS = {"truth": "died", "score": "risk", "site": "hospital", "threshold": 0.2}


@pytest.fixture(scope="module")
def audit():
    return parity.audit(HOSPITALS, **OPTIONS, require="auc_new_site_lower>=0.6")


@pytest.fixture(scope="module")
def written(audit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites") / "report"
    audit.write(folder, pdf=False, handoff=True, export=True)
    return folder


def test_the_plain_r_script_pools_as_we_do(audit, written, runtime):
    """analysis.R calls pROC, glm and metafor on data.csv, with none of our R code."""
    zipfile.ZipFile(written / "handoff.zip").extractall(written / "bundle")
    (script,) = (written / "bundle").rglob("analysis.R")
    command = [runtime.rscript, "--vanilla", script]
    printed = subprocess.run(command, cwd=script.parent, capture_output=True, text=True, check=True)
    lines = [line.split() for line in io.StringIO(printed.stdout)]
    table = {line[0]: line[1:4] for line in lines if line}
    for name in ("auc", "calibration_slope", "observed_expected"):
        for stem in (f"{name}_pooled", f"{name}_new_site"):
            ours = [audit.value(id) for id in (f"{name}_pooled", f"{stem}_lower", f"{stem}_upper")]
            assert list(map(float, table[stem])) == pytest.approx(ours, abs=6e-5)
    assert (audit.verdict, audit.criteria_verdict) == ("pass", "pass")


def test_the_report_has_a_forest_for_each_measure(written):
    page = (written / "report.html").read_text()
    for said in ("AUC by hospital", "Calibration slope by hospital", "Heterogeneity"):
        assert said in page
    assert "Pooled over the 6 sites, the AUC is 0.797 (0.746 to 0.841)." in page
    assert "At a new site it is expected to be 0.690 to 0.874." in page
    assert len([*written.rglob("site_forest_*.svg")]) == 3


def test_the_cautious_interval_holds_the_usual_one(audit):
    ends = "cautious_lower", "lower", "upper", "cautious_upper"
    bounds = [audit.value(f"auc_new_site_{end}") for end in ends]
    assert bounds == sorted(set(bounds))


def test_a_criterion_on_a_new_site_must_hold_for_the_cautious_bound_too(audit):
    limit = (audit.value("auc_new_site_lower") + audit.value("auc_new_site_cautious_lower")) / 2
    between = parity.compute(HOSPITALS, **OPTIONS, require=f"auc_new_site_lower>={limit:.3f}")
    assert between.to_frame("criteria").status.tolist() == ["unchecked", "missed"]
    assert "missed (risk · cautious interval: Python 0.608" in between._repr_html_()


def test_a_site_without_events_is_named_and_meets_no_criterion(tmp_path):
    data = HOSPITALS.assign(died=HOSPITALS.died.where(HOSPITALS.hospital != "West", 0))
    options = OPTIONS | {"require": "observed_expected_pooled>=0.5"}
    audit = parity.audit(data, **options)
    assert audit.verdict == "pass" and audit.value("observed_expected_pooled") > 0.5
    assert audit.criteria_verdict != "pass"
    assert any("--where hospital!=West" in note for note in audit.warnings)
    audit.write(tmp_path / "report", pdf=False)
    page = (tmp_path / "report" / "report.html").read_text()
    assert "Sites that could not be pooled: West (AUC, calibration slope and observed" in page
    assert "Pooled over only 5 of the 6 sites" in page
    without = parity.audit(data, **options, where="hospital!=West")
    assert without.criteria_verdict == "pass"
    assert without.value("auc_pooled") == pytest.approx(audit.value("auc_pooled"))


def test_two_sites_are_pooled_but_predict_no_third(tmp_path):
    audit = parity.audit(HOSPITALS, **OPTIONS, where=["hospital=East", "hospital=West"])
    each = [audit.value("auc", group=f"hospital={name}") for name in ("East", "West")]
    assert audit.verdict == "pass" and min(each) < audit.value("auc_pooled") < max(each)
    assert audit.value("auc_new_site_lower") is None
    audit.write(tmp_path / "report", pdf=False)
    assert "With fewer than three sites" in (tmp_path / "report" / "report.html").read_text()


def test_follow_up_without_censoring_pools_the_same_auc(audit):
    data = HOSPITALS.assign(years=np.where(HOSPITALS.died, 1 + HOSPITALS.index % 30 / 10, 6))
    timed = parity.audit(data, **OPTIONS, time="years", horizon=5)
    assert timed.verdict == "pass"
    for name in ("auc_pooled", "auc_new_site_lower"):
        assert timed.value(name) == pytest.approx(audit.value(name), abs=3e-3)


def test_reml_with_equal_variances_is_the_excess_spread():
    values = np.array([0.0, 1, 2, 5])
    assert reml(values, np.ones(4)) == pytest.approx(14 / 3 - 1)
    assert reml(values, np.full(4, 5.0)) == 0


@pytest.mark.parametrize("make", pooling_cases.CASES)
def test_random_cases_agree_with_r(make):
    for seed in (1, 5):
        case = make(np.random.default_rng(seed))
        assert parity.audit(case.data, **case.options).verdict == "pass"
