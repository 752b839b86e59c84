"""--reader, against Van Dyke's published analysis and a jackknife by brute force."""

import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import parity
from parity.engine.inference.binomial import t_quantile, wilson
from parity.engine.pooling.obuchowski_rockette import Panel, jackknifed_auc, variance_of_sum
from tests.support import ROOT

STUDY = pd.read_csv(ROOT / "reports/examples/reading_study.csv")
OPTIONS = {"truth": "cancer", "threshold": 50, "cluster": "case", "reader": "reader"}
OPTIONS |= {"by": "reading", "baseline": "reading=unaided"}
AID = {"model": "radiologist", "group": "reading=aided", "versus": "reading=unaided"}
# Van Dyke and others (1993): five readers, two kinds of MRI, 114 cases. The AUCs, covariances and
# results are those that D. P. Chakraborty prints for it in the RJafroc book.
VAN_DYKE = np.array(
    [
        [0.91964573, 0.85877617, 0.90386473, 0.97310789, 0.82979066],
        [0.94782609, 0.90531401, 0.92173913, 0.99935588, 0.92995169],
    ]
)


def published(values, var, cov):
    covariances = np.where(np.eye(5), var, cov) / 25
    return *variance_of_sum([Panel(values / 5, np.empty((5, 0)))], covariances), covariances.sum()


def test_van_dykes_difference():
    var, cov1, cov2, cov3 = 0.00080228827, 0.00034661371, 0.00034407483, 0.00023902837
    gaps = VAN_DYKE[0] - VAN_DYKE[1]
    variance, freedom, _ = published(gaps, 2 * (var - cov1), 2 * (cov2 - cov3))
    assert freedom == pytest.approx(15.259675, rel=1e-5)
    assert stats.f.sf(gaps.mean() ** 2 / variance, 1, freedom) == pytest.approx(0.0516657, rel=1e-5)


@pytest.mark.parametrize(
    ("modality", "var", "cov2", "bounds"),
    [
        (0, 0.00101410277, 0.00048396180, (0.82522360, 0.96885048)),
        (1, 0.00059047376, 0.00020418785, (0.89413783, 0.98753689)),
    ],
)
def test_van_dykes_means_need_no_widening(modality, var, cov2, bounds):
    mean = VAN_DYKE[modality].mean()
    variance, freedom, of_cases = published(VAN_DYKE[modality], var, cov2)
    margin, size = t_quantile(0.95, freedom) * variance**0.5, mean * (1 - mean) / of_cases
    assert (mean - margin, mean + margin) == pytest.approx(bounds)
    lower, upper = wilson(mean * size, size, t_quantile(0.95, 44))
    assert bounds[0] < lower < upper < bounds[1]


def auc(scores, ill):
    return (np.sign(np.subtract.outer(scores[ill], scores[~ill])).mean() + 1) / 2


def test_the_jackknife_leaves_out_whole_cases():
    random = np.random.default_rng(1)
    scores, ill, cases = random.integers(6, size=60), random.random(60) < 0.4, np.arange(60) % 17
    found = jackknifed_auc(scores, ill, cases, 19)
    without = [auc(scores[cases != case], ill[cases != case]) for case in range(19)]
    assert found.value + found.shifts == pytest.approx(without)


def by_brute_force(data, column="radiologist"):
    """The AUC of each modality and reader, and their covariances."""
    cases, values, without = data.case.unique(), [], []
    for _, cell in data.groupby(["reading", "reader"]):
        scores, ill, case = (
            cell[column].to_numpy(),
            cell.cancer.to_numpy(bool),
            cell.case.to_numpy(),
        )
        values.append(auc(scores, ill))
        without.append([auc(scores[case != k], ill[case != k]) for k in cases])
    return np.reshape(values, (2, -1)), np.cov(without) * (len(cases) - 1) ** 2 / len(cases)


@pytest.fixture(scope="module")
def audit():
    return parity.audit(STUDY, score=["radiologist", "software"], **OPTIONS)


def two_way(data):
    values, covariances = by_brute_force(data)
    readers, blocks = values.shape[1], covariances.reshape(2, values.shape[1], 2, -1)
    same, other = np.eye(readers, dtype=bool), ~np.eye(readers, dtype=bool)
    within, across = (blocks[0, :, 0] + blocks[1, :, 1]) / 2, blocks[0, :, 1]
    var, cov2, cov1, cov3 = (each[at].mean() for each in (within, across) for at in (same, other))
    residuals = values - values.mean(0) - values.mean(1, keepdims=True) + values.mean()
    interaction = np.square(residuals).sum() / (readers - 1)
    error = interaction + readers * max(cov2 - cov3, 0)
    freedom = min((error / interaction) ** 2 * (readers - 1), data.case.nunique() - 1)
    return {
        "": values[0].mean() - values[1].mean(),
        "_p_value": stats.f.sf(readers * values.mean(1).var(ddof=1) / error, 1, freedom),
        "_df": freedom,
        "_cov1": cov1,
        "_var_interaction": interaction - var + cov1 + cov2 - cov3,
        "_var_reader": (2 * values.mean(0).var(ddof=1) - interaction) / 2 - cov1 + cov3,
    }


def test_two_modalities_by_the_textbook(audit):
    for end, value in two_way(STUDY).items():
        assert audit.value(f"auc_difference{end}", **AID) == pytest.approx(value), end
    values = by_brute_force(STUDY)[0]
    assert audit.value("auc", model="radiologist") == pytest.approx(values.mean())
    one = audit.value("auc", model="radiologist", group="reading=unaided", at="reader=R3")
    assert (audit.verdict, one) == ("pass", pytest.approx(values[1, 2]))


def test_a_split_plot_uses_the_cases_that_readers_share():
    data = STUDY[STUDY.case % 2 == (STUDY.reader > "R3")]
    audit = parity.audit(data, score="radiologist", **OPTIONS)
    assert (audit.verdict, audit.value("readings_missing")) == ("pass", 600)
    assert audit.value("auc_difference_p_value", **AID) == pytest.approx(two_way(data)["_p_value"])


def test_a_model_alone_as_a_column_or_as_a_modality(audit):
    unaided = STUDY[STUDY.reading == "unaided"]
    alone = unaided[unaided.reader == "R1"].assign(reader="AI", reading="alone")
    data = pd.concat([unaided, alone.assign(radiologist=alone.software)])
    stacked = parity.audit(data, score="radiologist", **OPTIONS)
    column = {"model": "software", "versus": "radiologist", "group": "reading=unaided"}
    for name in ("auc_difference_lower", "sensitivity_difference_p_value"):
        found = stacked.value(name, group="reading=alone", versus="reading=unaided")
        assert found == pytest.approx(audit.value(name, **column))
    assert (stacked.verdict, stacked.value("auc")) == ("pass", None)


def test_a_reader_who_lacks_a_modality_is_named(tmp_path):
    data = STUDY[(STUDY.reader != "R4") | (STUDY.reading == "unaided")]
    audit = parity.audit(data, score="radiologist", **OPTIONS)
    assert (audit.verdict, audit.value("auc_difference_lower", **AID)) == ("pass", None)
    audit.write(tmp_path / "report", pdf=False)
    assert "R4 read on only one side" in (tmp_path / "report" / "report.html").read_text()


def test_readers_who_differ_widen_the_interval():
    """With the readers taken as fixed, this bound is 0.814."""
    path = Path(__file__).parent / "files" / "readers_fixed.csv"
    audit = parity.audit(path, truth="truth", pred="call", cluster="case_id", reader="reader")
    assert (audit.verdict, round(audit.value("sensitivity_lower"), 3)) == ("pass", 0.644)


def test_readers_without_an_error_keep_an_interval():
    data = STUDY.assign(radiologist=100 * STUDY.cancer)
    audit = parity.compute(data, score="radiologist", **OPTIONS)
    assert audit.value("sensitivity_lower") == pytest.approx(40 / (40 + t_quantile(0.95, 39) ** 2))
    assert audit.value("auc_difference_lower", **AID) is None


def test_the_report_and_the_plain_r_script(audit, runtime, tmp_path):
    audit.write(tmp_path / "report", pdf=False, handoff=True)
    page = (tmp_path / "report" / "report.html").read_text()
    for said in ("AUC by reader · radiologist", "Variance components", "Var(TR)"):
        assert said in page
    assert "AUC by reader · software" not in page
    assert "mean AUC is 0.934 (0.893 to 0.966) for aided and 0.876" in page
    zipfile.ZipFile(tmp_path / "report" / "handoff.zip").extractall(tmp_path / "bundle")
    (script,) = (tmp_path / "bundle").rglob("analysis.R")
    command = [runtime.rscript, "--vanilla", script]
    printed = subprocess.run(command, cwd=script.parent, capture_output=True, text=True, check=True)
    line = next(each for each in printed.stdout.splitlines() if each.startswith("auc_1_less_2"))
    ours = [audit.value(f"auc_difference{end}", **AID) for end in ("", "_lower", "_upper")]
    assert list(map(float, line.split()[1:4])) == pytest.approx(ours, abs=6e-5)
