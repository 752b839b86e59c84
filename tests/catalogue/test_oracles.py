"""A statistic runs only where it says that it holds, and has an oracle outside our code."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support import multiclass, study

import parity
from parity.catalogue import STATISTICS, oracles, plan
from parity.catalogue.row import GENERAL, Statistic, Valid
from parity.load import load
from parity.model.settings import Settings
from parity.model.shape import Shape


def without_oracle(rows):
    forms = (form for row in rows if row.valid for form in (row, *map(row.given, row.cases)))
    return {
        row.id for row in forms if not row.oracle and (row.derived or "::" not in row.r_function)
    }


def test_every_row_names_its_oracle():
    assert without_oracle(STATISTICS.values()) == set()


def test_our_own_formula_with_no_oracle_would_be_caught():
    row = Statistic("new", "New", "Ours.", "base::sum", derived=True)
    assert without_oracle([row]) == {"new"}


@pytest.mark.parametrize("design", [{"cluster": "patient"}, {"weight": "w"}])
def test_a_new_row_runs_under_no_design_until_it_says_so(monkeypatch, design):
    def offer(row, **options):
        monkeypatch.setitem(STATISTICS, ("new", row.id), row)
        settings = Settings.from_options({"truth": "y", "score": "new", **options})
        return plan.Offer(Shape.of(load(study(), settings)), settings)

    silent = Statistic("silent", "New", "Ours.", "stats::cor")
    assert offer(silent).checks("silent")
    assert not offer(silent, **design).checks("silent")
    [reason] = (
        e.reason for e in offer(silent, **design).left_out if ("new", "silent") in e.statistics
    )
    assert "independent and of equal weight" in str(reason)
    assert offer(Statistic("spoken", "New", "Ours.", "stats::cor", valid=GENERAL), **design).checks(
        "spoken"
    )
    assert silent.valid == Valid.CLASSES


def test_values_worked_out_by_hand():
    rows = pd.DataFrame(
        {
            "y": [0, 0, 0, 0, 1, 0, 1, 1, 0, 1],
            "p": [0.1, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
            "call": ["0", "0", "0", "1", "1", "0", "?", "1", "1", "1"],
            "band": list("aaaaabbbbb"),
        }
    )
    options = {"comparator": "call", "equivocal": "?", "grade": "band", "threshold": 0.25}
    audit = parity.audit(rows, truth="y", score="p", **options)
    of_scores = {"observed_expected": 4 / 4.6, "net_benefit_at_threshold": (4 - 3 / 3) / 10}
    of_calls = {"equivocal": 1, "equivocal_rate": 0.1, "net_benefit_at_threshold": (3 - 2 / 3) / 10}
    of_grade = {
        "grade_rows": 5,
        "grade_events": 3,
        "grade_observed_rate": 0.6,
        "grade_predicted_rate": 0.7,
    }
    assert audit.verdict == "pass"
    for place, expected in (
        ({"model": "p"}, of_scores),
        ({"model": "call"}, of_calls),
        ({"model": "p", "group": "band=b"}, of_grade),
    ):
        assert {id: audit.value(id, **place) for id in expected} == pytest.approx(expected)
    curves = {(c.statistic, c.model): c.curve.python for c in audit._results.checks if c.curve}
    assert curves["net_benefit", "p"][49] == pytest.approx((0.5, (3 - 2) / 10, (4 - 6) / 10))
    assert curves["net_benefit", "call"][49] == pytest.approx((0.5, (3 - 2) / 10, (4 - 6) / 10))
    assert curves["gains", "p"][2] == pytest.approx((0.3, 2 / 4, 2 / 4 / 0.3, 2.5))
    assert curves["probability_histogram", "p"][2] == pytest.approx((0.1, 0, 2))
    assert curves["calibration_curve", "p"][0][:2] == pytest.approx((0.1, 0))


def test_whole_weights_give_what_the_package_gives_on_repeated_rows():
    rows = study(90).assign(w=np.arange(90) % 3 + 1)[["y", "new", "w"]]
    options = {"partial_auc": (0.7, 1), "at_specificity": 0.83, "at_sensitivity": 0.9}
    weighted, repeated = (
        parity.audit(rows, truth="y", score="new", weight="w", weight_type=kind, **options)._results
        for kind in ("sampling", "frequency")
    )
    by_package = {check.key: check for check in repeated.checks}
    ours = [
        check
        for check in weighted.checks
        if STATISTICS[check.family, check.statistic].given(plan.Need.WEIGHTS).oracle
        == oracles.REPEATED_ROWS
        and not check.curve
    ]
    assert len(ours) > 25
    assert [c.r for c in ours] == pytest.approx([by_package[c.key].r for c in ours])
    assert {by_package[check.key].evidence for check in ours} == {"package"}


def test_scikit_learn_agrees_on_top_k_accuracy_and_on_averages_without_a_background():
    data = multiclass(list("abcdefO"), rows_each=12)
    truth, classes = data["truth"], sorted("abcdefO")
    proba = np.column_stack([data[f"p_{label}"] for label in classes])
    predicted = np.array(classes)[proba.argmax(axis=1)]
    expected = {
        f"top_{k}_accuracy": metrics.top_k_accuracy_score(truth, proba, k=k) for k in (2, 3, 5)
    }
    for average in ("macro", "micro", "weighted"):
        options = {"average": average, "labels": list("abcdef")}
        expected[f"{average}_f1"] = metrics.f1_score(truth, predicted, **options)
        expected[f"{average}_recall"] = metrics.recall_score(truth, predicted, **options)
    audit = parity.audit(data, truth="truth", proba="p_", background="O")
    assert audit.verdict == "pass"
    assert {id: audit.value(id) for id in expected} == pytest.approx(expected)
    everyone = parity.compute(data, truth="truth", proba="p_")
    hot = np.array(truth)[:, None] == classes
    assert everyone.value("weighted_auc") == pytest.approx(
        metrics.roc_auc_score(truth, proba, multi_class="ovr", average="weighted")
    )
    assert everyone.value("macro_average_precision") == pytest.approx(
        metrics.average_precision_score(hot, proba)
    )
