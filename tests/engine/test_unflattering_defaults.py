"""Ordinary inputs on which a textbook number flatters the model."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, ndtr
from scipy.stats import binom
from support import labels

import parity

FILES = Path(__file__).parent / "files"


def audit(name, **options):
    found = parity.audit(FILES / f"{name}.csv", truth="truth", **options)
    assert found.verdict == "pass"
    return found


def test_twelve_rows_in_perfect_order_do_not_prove_a_perfect_model():
    found = audit("perfect_small", score="score")
    assert found.value("auc") == found.value("auc_delong_lower") == 1
    # Newcombe's bound: the AUC that lies 1.96 of its own standard errors below 1.
    area = found.value("auc_lower")
    shape = 1 + 5 * ((1 - area) / (2 - area) + area / (1 + area))
    assert 1 - area == pytest.approx(
        1.959964
        * np.sqrt(area * (1 - area) * shape / (found.value("positives") * found.value("negatives")))
    )
    assert area < 0.75


def test_a_large_sample_keeps_delongs_interval():
    random = np.random.default_rng(0)
    truth = np.arange(2000) % 2
    found = parity.compute(truth=truth, score=expit(truth + random.normal(size=2000) - 0.5))
    for end in ("lower", "upper"):
        assert found.value(f"auc_{end}") == found.value(f"auc_delong_{end}")


@pytest.mark.parametrize("rows", [10, 23, 40])
def test_no_side_of_a_proportions_interval_misses_more_than_5_percent(rows):
    audits = (
        parity.compute(labels(k, rows - k, 5, 5), truth="truth", pred="pred")
        for k in range(rows + 1)
    )
    lower = np.array([each.value("sensitivity_lower") for each in audits])
    # The chance of a miss is greatest just below a bound.
    assert binom.sf(np.arange(rows), rows, lower[1:]).max() <= 0.05 + 1e-9


def test_a_threshold_chosen_on_the_rows_is_cross_validated():
    found = audit("youden_default", score="logit")
    apparent = [found.value(id, at="apparent") for id in ("sensitivity", "specificity")]
    assert apparent == pytest.approx([0.9, 0.8])
    assert found.value("sensitivity") + found.value("specificity") < 1.65


def test_the_cross_validated_estimate_is_about_what_new_rows_give():
    random, truth, gaps = np.random.default_rng(1), np.arange(60) % 2, []
    for _ in range(60):
        found = parity.compute(truth=truth, score=5 + truth + random.normal(size=60))
        cut = found.value("threshold") - 5
        on_new_rows = ndtr(1 - cut) + ndtr(cut) - 1
        gaps.append([found.value("youden_index", at=at) - on_new_rows for at in (None, "apparent")])
    cross_validated, apparent = np.mean(gaps, axis=0)
    assert abs(cross_validated) < 0.04
    assert apparent > 0.09


def test_a_fit_never_drops_the_rows_that_contradict_the_model():
    found = audit("slope_drops_certain_mistakes", score="prob")
    checks = {check.statistic: check for check in found._results.checks}
    for id in ("calibration_slope", "calibration_intercept", "calibration_slope_lower"):
        assert checks[id].status == "both_undefined"
        assert "exactly 0 or 1 and the other outcome" in str(checks[id].reason)


def test_rows_that_are_certain_and_right_change_no_fit():
    rows = pd.read_csv(FILES / "stated_prevalence.csv")
    certain = pd.DataFrame(
        {"truth": rows.truth[:20], "score": 1.0 * (rows.truth[:20] == rows.truth.max())}
    )
    slopes = [
        parity.compute(each, truth="truth", score="score").value("calibration_slope")
        for each in (rows, pd.concat([rows, certain]))
    ]
    assert slopes[0] == pytest.approx(slopes[1])


def test_every_measure_that_depends_on_the_prevalence_is_given_at_the_stated_one():
    found = audit("stated_prevalence", score="score", prevalence=0.02)
    stated = {"at": "prevalence=0.02"}
    assert found.value("precision", **stated) == pytest.approx(0.145, abs=5e-4)
    assert found.value("calibration_intercept", **stated) == pytest.approx(-3.335, abs=5e-4)
    rates = found.value("sensitivity"), found.value("specificity")
    assert found.value("accuracy", **stated) == pytest.approx(np.dot([0.02, 0.98], rates))


def test_npv_is_1_with_true_negatives_and_no_false_ones():
    rows = pd.DataFrame(labels(20, 5, 10, 80)).assign(segment="SME")
    sovereign = pd.DataFrame(labels(0, 0, 5, 195)).assign(segment="Sovereign")
    found = parity.audit(pd.concat([rows, sovereign]), truth="truth", pred="pred", by="segment")
    assert found.verdict == "pass"
    assert found.value("npv", group="segment=Sovereign") == 1
    assert found.value("npv_lower", group="segment=Sovereign") == pytest.approx(0.9807, abs=1e-4)
