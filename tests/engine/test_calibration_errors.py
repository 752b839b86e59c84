"""Calibration in numbers, against rms::val.prob, R's smoothers and values worked out by hand."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

import parity
from parity.engine.classification import calibration_error as error
from parity.engine.classification.lowess import Windows
from parity.model.progress import Progress
from parity.reference.install import add_on
from tests.support import multiclass

OF_VAL_PROB = {
    "ici": "Eavg",
    "e90": "E90",
    "emax": "Emax",
    "spiegelhalter_z": "S:z",
    "spiegelhalter_p_value": "S:p",
}


def risks(rows, digits=15, seed=1):
    random = np.random.default_rng(seed)
    odds = random.normal(-1, 1.2, rows)
    y = (random.random(rows) < expit(0.3 + 0.7 * odds)).astype(int)
    frame = pd.DataFrame({"y": y, "p": expit(odds).round(digits).clip(0.01, 0.99)})
    return frame.assign(u=random.uniform(0.2, 5, rows))


DATA = {"small": risks(40), "tied": risks(300, 1), "usual": risks(400), "large": risks(9000)}


@pytest.fixture(scope="module")
def in_r(runtime, rscript, tmp_path_factory):
    add_on.provide(runtime, False, Progress())
    path = tmp_path_factory.mktemp("risks") / "all.csv"
    pd.concat(DATA, names=["data", "row"]).to_csv(path)
    printed = rscript(f"""
        all <- read.csv("{path.as_posix()}")
        write.csv(t(sapply(split(all, all$data), function(d) c(
          rms::val.prob(d$p, d$y, pl = FALSE),
          loess = mean(abs(predict(loess(y ~ p, d)) - d$p)),
          weighted = if (nrow(d) > 400) NA else unname(predict(loess(
            y ~ p, d, u, span = 2 / 3, degree = 1, surface = "direct"), max(d$p)))))))""")
    return pd.read_csv(io.StringIO(printed), index_col=0)


@pytest.mark.parametrize("name", DATA)
def test_both_sides_give_what_val_prob_gives(name, in_r):
    audit = parity.audit(DATA[name], truth="y", score="p")
    assert audit.verdict == "pass"
    for ours, theirs in OF_VAL_PROB.items():
        assert audit.value(ours) == pytest.approx(in_r.loc[name, theirs], rel=1e-8), ours
    share = DATA[name].y.mean()
    scaled = 1 - in_r.loc[name, "Brier"] / (share * (1 - share))
    assert audit.value("scaled_brier") == pytest.approx(scaled)


@pytest.mark.parametrize("name", ["small", "usual", "large"])
def test_the_other_smoother_is_rs_default_loess(name, in_r):
    found = error.smooth_errors(DATA[name].p.to_numpy(), DATA[name].y.to_numpy(float), 0.75, 2)
    assert found["ici"] == pytest.approx(in_r.loc[name, "loess"])


def test_under_weights_the_curve_is_that_of_loess(in_r):
    rows = DATA["usual"].sort_values("p")
    p, y, w = (rows[column].to_numpy(float) for column in "pyu")
    assert Windows.of(p).fit(p, y, w)[-1] == pytest.approx(in_r.loc["usual", "weighted"])


def test_two_probabilities_by_hand():
    """20 rows at 0.2 with 8 events, and 20 at 0.7 with 12. The curve goes through both shares."""
    y = [1] * 8 + [0] * 12 + [1] * 12 + [0] * 8
    audit = parity.audit(truth=y, score=[0.2] * 20 + [0.7] * 20)
    chi2 = 4**2 / (20 * 0.2 * 0.8) + 2**2 / (20 * 0.7 * 0.3)
    expected = {"ici": 0.15, "e50": 0.15, "e90": 0.2, "emax": 0.2, "ece": 0.15}
    expected |= {"hosmer_lemeshow": chi2, "hosmer_lemeshow_p_value": stats.chi2.sf(chi2, 2)}
    expected |= {"ece_upper": 0.15 + 1.959964 * (8 * 0.64 + 12 * 0.04 + 5 + 1) ** 0.5 / 40}
    assert {name: audit.value(name) for name in expected} == pytest.approx(expected)
    assert audit.verdict == "pass"


def test_the_conventions_of_other_tools():
    p, y = np.array([0.1, 0.15, 0.3, 0.9]), np.array([0.0, 1, 0, 1])
    assert error.binned_error(p, y) == pytest.approx((0.1 + 0.85 + 0.3 + 0.1) / 4)
    assert error.binned_error(p, y, right=False) == pytest.approx((0.75 + 0.3 + 0.1) / 4)
    assert error.binned_error(p, y, 2, equal_count=True) == pytest.approx((0.75 + 0.2) / 4)
    rows = DATA["usual"]
    groups = rows.groupby(pd.qcut(rows.p, 10), observed=True).agg(
        {"y": "sum", "p": "sum", "u": len}
    )
    chi2 = ((groups.y - groups.p) ** 2 / (groups.p * (1 - groups.p / groups.u))).sum()
    found = error.hosmer_lemeshow_test(rows.p.to_numpy(), rows.y.to_numpy(), fitted=2)
    assert found == pytest.approx((chi2, stats.chi2.sf(chi2, 8)))


def test_a_sparse_hosmer_lemeshow_test_has_no_p_value():
    rows = DATA["small"]
    audit = parity.compute(truth=rows.y, score=rows.p / 10)
    assert audit.value("hosmer_lemeshow") > 0
    assert audit.value("hosmer_lemeshow_p_value") is None


def test_many_classes_have_the_top_label_error():
    data = pd.DataFrame(multiclass("abc", 20))
    audit = parity.audit(data, truth="truth", proba="p_")
    proba = data.filter(like="p_")
    gaps = (proba.idxmax(axis=1).str[2:] == data.truth) - proba.max(axis=1)
    expected = gaps.groupby(np.ceil(10 * proba.max(axis=1))).sum().abs().sum() / 60
    assert (audit.verdict, audit.value("ece")) == ("pass", pytest.approx(expected))


def test_a_stated_prevalence_reweights_the_errors_and_leaves_out_the_tests():
    """At a prevalence of 0.1 the one probability, 0.4, is 0.3 off."""
    audit = parity.audit(truth=[1, 0] * 10, score=[0.4] * 20, threshold=0.5, prevalence=0.1)
    for name in ("ici", "e50", "emax", "ece"):
        assert audit.value(name, at="prevalence=0.1") == pytest.approx(0.3)
    assert audit.value("scaled_brier", at="prevalence=0.1") == pytest.approx(1 - 0.18 / 0.09)
    assert audit.verdict == "pass"
    with pytest.raises(KeyError):
        audit.value("spiegelhalter_z")


def test_copies_of_a_row_in_its_cluster_do_not_narrow_the_bounds():
    once = DATA["usual"].rename_axis("patient").reset_index()
    copies = pd.concat([once] * 4)
    plain = parity.compute(once, truth="y", score="p")
    clustered = parity.audit(copies, truth="y", score="p", cluster="patient")
    assert clustered.verdict == "pass"
    for name in ("ici_upper", "ece_upper"):
        assert clustered.value(name) == pytest.approx(plain.value(name), rel=0.06)


def test_the_ratios_of_predictive_values_have_moskowitz_and_pepes_variance():
    """Counts of (first test, second test) = ++, +-, -+, --, among the well and then the ill."""
    counts = np.array([220, 460, 160, 1510, 4730, 810, 290, 250])
    columns = {"a": [1, 1, 0, 0] * 2, "b": [1, 0, 1, 0] * 2, "y": [0] * 4 + [1] * 4}
    data = {name: np.repeat(each, counts) for name, each in columns.items()}
    audit = parity.audit(data, truth="y", pred=["a", "b"])
    _, _, p3, _, p5, p6, p7, _ = counts / counts.sum()
    a, b = 5540 / 6220, 5020 / 5400
    terms = p6 * (1 - b) + p5 * (b - a) + 2 * (p7 + p3) * a * b + p7 * (1 - 3 * a)
    variance = terms / ((p5 + p7) * (p5 + p6)) / counts.sum()
    bounds = a / b * np.exp(np.array([-1, 0, 1]) * 1.96 * variance**0.5)
    found = [audit.value(f"ppv_ratio{end}") for end in ("_lower", "", "_upper")]
    assert found == pytest.approx(bounds, rel=1e-4)
    assert audit.value("npv_ratio") == pytest.approx((1670 / 2210) / (1970 / 3030))
    assert audit.verdict == "pass"
