"""Figures that were measured in R or can be checked on paper, against live R."""

import numpy as np
import pandas as pd
import pytest
from support import labels

import parity
from parity.model.machine import Machine
from parity.qualify import curve_cases, design_cases, published, table_cases
from parity.qualify.random_cases import random_case
from parity.qualify.trial import try_case

CASES = published.CASES + table_cases.CASES + curve_cases.CASES + design_cases.CASES
MARKERS = {"truth": "outcome", "positive": "Poor"}


def both(audit, statistic, **place):
    """Python's value and R's."""
    frame = audit.to_frame()
    frame = frame[frame.statistic == statistic]
    for name in ("group", "at"):
        frame = frame if name in place else frame[frame[name].isna()]
    for name, value in place.items():
        frame = frame[frame[name] == value]
    assert len(frame) == 1
    return frame.python.item(), frame.r.item()


def twice(value, digits):
    return pytest.approx((value, value), abs=10**-digits / 2)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case_agrees_or_is_refused_with_its_reason(case):
    trial = try_case(case, Machine())
    assert (trial.faults, trial.gaps) == ([], [])


@pytest.mark.parametrize("first", range(0, 30, 10))
def test_random_cases_agree(first):
    for number in range(first, first + 10):
        trial = try_case(random_case(2026, number), Machine())
        assert (trial.faults, trial.gaps) == ([], []), trial.case.name


def test_integer_categories_and_float32_scores_reach_r_as_they_were_meant():
    scores = np.array([0.7, 0.9, 0.1, 0.7], dtype=np.float32)
    frame = pd.DataFrame({"truth": pd.Categorical([1, 1, 0, 0]), "score": scores})
    audit = parity.audit(frame, truth="truth", score="score", threshold=0.7)
    assert audit.verdict == "pass"
    assert both(audit, "true_positives") == (2, 2)  # as a double, float32 0.7 is below 0.7


def test_thirty_labels():
    audit = parity.audit(labels(tp=14, fn=1, fp=2, tn=13), truth="truth", pred="pred")
    assert audit.verdict == "pass"
    expected = {"accuracy": 0.9, "recall": 0.9333, "precision": 0.875, "f1": 0.9032, "auc": 0.9}
    for statistic, value in expected.items():
        assert both(audit, statistic) == twice(value, 4)
    frame = audit.to_frame()
    assert frame[frame.statistic == "auc"].note.item() == "From labels, not scores."


def test_intervals_on_paper():
    data = labels(tp=14, fn=1, fp=2, tn=13)
    audit = parity.audit(data, truth="truth", pred="pred")
    spread = np.exp(1.959963984540054 * np.sqrt(1 / 14 - 1 / 15 + 1 / 2 - 1 / 15))
    assert both(audit, "lr_positive") == twice(7, 12)
    assert both(audit, "lr_positive_lower") == twice(7 / spread, 12)
    assert both(audit, "lr_negative") == twice(1 / 13, 12)
    stated = parity.audit(
        data, truth="truth", pred="pred", prevalence=0.2, require="ppv_logit_upper>0.1"
    )
    assert both(stated, "ppv") == twice(7 / (7 + 4), 12)
    assert both(stated, "ppv_logit_upper") == twice(7 * spread / (7 * spread + 4), 12)


def test_asah_s100b(asah):
    audit = parity.audit(asah, score="s100b", **MARKERS)
    assert audit.verdict == "pass"
    assert both(audit, "auc") == twice(0.731368563685637, 15)
    assert both(audit, "auc_delong_lower") == twice(0.6301, 4)
    assert both(audit, "auc_delong_upper") == twice(0.8326, 4)
    assert both(audit, "youden_threshold") == twice(0.205, 12)
    assert both(audit, "threshold") == twice(0.205, 12)
    counts = "true_positives", "false_negatives", "false_positives", "true_negatives"
    assert [both(audit, name, at="apparent") for name in counts] == [
        (26, 26),
        (15, 15),
        (14, 14),
        (58, 58),
    ]


def test_asah_three_markers_in_two_subgroups(asah):
    audit = parity.audit(asah, score=["wfns", "s100b", "ndka"], by="gender", **MARKERS)
    assert audit.verdict == "pass"
    pair = {"model": "wfns", "versus": "s100b"}
    assert both(audit, "delong_p_value", **pair) == twice(0.0271757822291882, 14)
    assert both(audit, "delong_p_holm", **pair) == twice(0.054, 3)
    assert both(audit, "auc", model="s100b", group="gender=Male") == twice(0.773, 3)
    assert both(audit, "auc", model="s100b", group="gender=Female") == twice(0.720, 3)
    # One threshold for all: the groups' counts add up to the whole sample's.
    found = [
        audit.value("true_positives", model="s100b", group=f"gender={name}")
        for name in ("Male", "Female")
    ]
    assert sum(found) == audit.value("true_positives", model="s100b")


def test_many_subgroups_are_each_held_against_the_largest():
    site = [0] * 40 + [code for code in range(1, 10) for _ in range(8)]
    data = {"y": [0, 1] * 56, "s": np.random.default_rng(0).normal(size=112), "site": site}
    audit = parity.audit(data, truth="y", score="s", by="site")
    frame = audit.to_frame()
    assert audit.verdict == "pass"
    assert list(frame[frame.statistic == "delong_t"].versus) == ["site=0"] * 9


def test_probability_statistics_appear_only_for_probabilities(asah):
    marker = set(parity.compute(asah, score="s100b", **MARKERS).to_frame().statistic)
    risk = asah.assign(s100b=asah.s100b / 3)
    probability = set(parity.compute(risk, score="s100b", **MARKERS).to_frame().statistic)
    assert {"gini", "ks"} <= marker
    assert {id.removesuffix("_lower").removesuffix("_upper") for id in probability - marker} == {
        *("brier", "log_loss", "average_precision", "pr_curve", "net_benefit", "pr_auc_trapezoid"),
        *("calibration_curve", "calibration_lowess", "probability_histogram", "scaled_brier"),
        *("calibration_intercept", "calibration_slope", "observed_expected", "ece"),
        *("net_benefit_at_threshold", "ici", "e50", "e90", "emax", "spiegelhalter_z"),
        *("spiegelhalter_p_value", "hosmer_lemeshow", "hosmer_lemeshow_p_value"),
    }


@pytest.mark.parametrize("steepness", [1, 8, 20, 60])
def test_calibration_of_overconfident_probabilities(steepness):
    random = np.random.default_rng(steepness)
    latent = random.normal(size=600) * 2
    truth = random.random(600) < 1 / (1 + np.exp(-latent))
    stated = 1 / (1 + np.exp(-latent * steepness))
    truth |= stated == 1  # a certain mistake would leave no fit
    data = {"y": truth, "p": stated, "g": random.choice(8, 600, p=random.dirichlet(np.ones(8)))}
    audit = parity.audit(data, truth="y", score="p", by="g")
    assert audit.verdict == "pass"
    assert audit.value("calibration_slope") * steepness == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize(("noise", "tested"), [(0, True), (1e-5, False), (0.1, True)])
def test_models_that_are_nearly_the_same_do_not_fail_on_rounding(noise, tested):
    random = np.random.default_rng(0)
    truth = random.integers(2, size=30_000)
    score = random.normal(truth)
    data = {"y": truth, "a": score, "b": score + noise * random.normal(size=30_000)}
    audit = parity.audit(data, truth="y", score=["a", "b"])
    assert audit.verdict == "pass"
    assert (audit.value("delong_p_value", versus="b") is not None) == tested


def test_a_stated_prevalence_holds_at_every_operating_point(asah):
    audit = parity.audit(asah, score="s100b", prevalence=0.02, at_threshold=0.205, **MARKERS)
    found, alarmed = 26 / 41 * 0.02, 14 / 72 * 0.98
    assert audit.verdict == "pass"
    for place in ({}, {"at": "youden"}, {"at": "threshold=0.205"}):
        assert both(audit, "ppv", **place) == twice(found / (found + alarmed), 12)
