"""What R does only for speed and memory: sorted rows, a start from rounded logits, and parts."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

import parity
from parity.reference.bridge import pool, worker

LARGE, HUGE = 52_000, 101_000


def risks(rows, seed=1):
    random = np.random.default_rng(seed)
    truth = (random.random(rows) < 0.2).astype(int)
    return pd.DataFrame(
        {
            "y": truth,
            "p": expit(random.normal(2 * truth - 2, 1.3)),
            "w": random.uniform(0.5, 4, rows).round(2),
        }
    )


def evidence(audit):
    return {check.statistic: check.evidence for check in audit._results.checks}


def slope_of(data, weights=None):
    fit = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12)
    return fit.fit(logit(data[["p"]]), data.y, weights).coef_[0, 0]


def test_one_pass_from_rounded_logits_gives_glms_own_line():
    data = risks(LARGE)
    audit = parity.audit(data[["y", "p"]], truth="y", score="p")
    assert audit.verdict == "pass"
    assert audit.value("calibration_slope") == pytest.approx(slope_of(data), abs=1e-8)
    assert {evidence(audit)[id] for id in ("calibration_slope", "brier", "log_loss")} == {"package"}


def test_joining_the_scores_of_one_class_leaves_the_auc_and_its_variance():
    data = risks(LARGE)
    data["p"] = data.p.round(5)  # ties within a class and between them
    data["patient"] = data.index // 4
    design = {"cluster": "patient", "weight": "w", "weight_type": "sampling"}
    audit = parity.audit(data, truth="y", score="p", **design)
    assert audit.verdict == "pass"
    found = {check.statistic: check for check in audit._results.checks}
    area = roc_auc_score(data.y, data.p, sample_weight=data.w)
    assert found["auc"].r == pytest.approx(area, abs=1e-12)
    assert found["auc_variance"].evidence == "package"


def test_models_groups_and_clusters_stay_with_their_rows_when_r_sorts_them():
    data = risks(300)
    data["q"] = risks(300, seed=2).p.where(data.index % 7 > 0)
    data["ward"], data["patient"] = np.where(data.index % 3, "a", "b"), data.index // 2
    design = {"by": "ward", "cluster": "patient", "weight": "w", "weight_type": "sampling"}
    frame = parity.audit(data, truth="y", score=["p", "q"], missing="drop", **design).to_frame()
    assert set(frame.status) <= {"match", "both_undefined"}
    part = data[data.ward == "b"].dropna()
    (found,) = frame.query("statistic == 'auc' and model == 'q' and group == 'ward=b'").r
    assert found == pytest.approx(roc_auc_score(part.y, part.q, sample_weight=part.w), abs=1e-12)


@pytest.fixture(scope="module")
def _huge_comes_sooner(tmp_path_factory):
    source = tmp_path_factory.mktemp("huge") / "limits.R"
    source.write_text("most_rows_at_once <- 1e5; rows_in_a_part <- 7000")
    pool.shut_down()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(worker, "STATISTICS", (*worker.STATISTICS, source))
        yield
    pool.shut_down()


@pytest.mark.usefixtures("_huge_comes_sooner")
def test_parts_add_up_to_the_whole_and_count_as_derived():
    data = risks(HUGE)
    audit = parity.audit(data[["y", "p"]], truth="y", score="p")
    assert audit.verdict == "pass"
    found = {check.statistic: check for check in audit._results.checks}
    assert found["brier"].r == pytest.approx(brier_score_loss(data.y, data.p), abs=1e-13)
    assert found["log_loss"].r == pytest.approx(log_loss(data.y, data.p), abs=1e-13)
    assert found["calibration_slope"].r == pytest.approx(slope_of(data), abs=1e-8)
    assert found["calibration_slope"].r_function == "stats::glm.fit"
    assert {found[id].evidence for id in ("calibration_slope", "brier", "log_loss")} == {"derived"}


@pytest.mark.usefixtures("_huge_comes_sooner")
def test_parts_count_by_their_weights():
    data = risks(HUGE)
    data["w"] *= 1 + 20 * data.p  # so that the parts differ
    audit = parity.audit(data, truth="y", score="p", weight="w", weight_type="sampling")
    assert audit.verdict == "pass"
    found = {check.statistic: check for check in audit._results.checks}
    loss = log_loss(data.y, data.p, sample_weight=data.w)
    assert found["log_loss"].r == pytest.approx(loss, abs=1e-12)
    assert found["calibration_slope"].r == pytest.approx(slope_of(data, data.w), abs=1e-8)
    assert found["calibration_slope"].r_function == "stats::glm.fit"
