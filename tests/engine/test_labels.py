"""The measures of all labels together, held to scikit-learn, to fractions and to R."""

import numpy as np
import pytest
from sklearn import metrics
from support import ROOT

import parity
from benchmarks import coverage_labels
from parity.catalogue.labels import AS_ZEROS
from parity.model.machine import Machine
from parity.qualify.case import Case, Known
from parity.qualify.trial import try_case

RANDOM = np.random.default_rng(22)
Y = RANDOM.random((120, 4)) < [0.5, 0.3, 0.2, 0.1]
P, Q = (1 / (1 + np.exp(-RANDOM.normal(gap * (Y - 0.6)))) for gap in (2.5, 1))
P = P.round(2)  # with ties
WEIGHTS = RANDOM.lognormal(size=len(Y))


def by_scikit_learn(truth, scores, weights=None, undefined=np.nan):
    calls, given = scores >= 0.5, {"sample_weight": weights}
    found = {
        "hamming_loss": metrics.hamming_loss(truth, calls, **given),
        "accuracy": metrics.accuracy_score(truth, calls, **given),
        "micro_auc": metrics.roc_auc_score(truth, scores, average="micro", **given),
    }
    if truth.any(axis=0).all():
        found["macro_auc"] = metrics.roc_auc_score(truth, scores, **given)
        found["macro_average_precision"] = metrics.average_precision_score(truth, scores, **given)
    for average in ("micro", "macro", "weighted", "samples"):
        values = metrics.precision_recall_fscore_support(
            truth, calls, average=average, zero_division=undefined, **given
        )
        names = (f"{average}_{name}" for name in ("precision", "recall", "f1"))
        found |= dict(zip(names, values[:3], strict=True))
    return found


def values(audit, ids, **place):
    return {id: audit.value(id, **place) for id in ids}


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
def test_every_measure_equals_scikit_learns(weights):
    audit = parity.compute(truth=Y, score=P, weight=weights)
    expected = by_scikit_learn(Y, P, weights)
    assert values(audit, expected) == pytest.approx(expected, rel=1e-12)
    assert audit.value("auc", class_="2") == pytest.approx(
        metrics.roc_auc_score(Y[:, 2], P[:, 2], sample_weight=weights)
    )


@pytest.mark.parametrize(
    ("name", "separator"), [("", ";"), ("_order", ";"), ("_lists", None)], ids=str
)
def test_sets_in_a_cell_are_not_classes(name, separator):
    path = ROOT / "tests" / "load" / "files" / f"multi_label{name}.csv"
    audit = parity.compute(path, truth="truth", pred="pred", separator=separator)
    assert [round(audit.value(id), 3) for id in ("micro_f1", "macro_f1")] == [0.940, 0.939]


def test_a_label_without_positives_is_left_out_but_one_never_found_is_not():
    truth, scores = Y * [1, 1, 1, 0], P * [1, 1, 0.4, 1]
    asked = [f"{row.id}>=0.1" for row in AS_ZEROS]
    audit = parity.compute(truth=truth, score=scores, require=asked)
    covered = by_scikit_learn(truth[:, :3], scores[:, :3])
    macro = {id: value for id, value in covered.items() if id.startswith(("macro", "weighted"))}
    assert values(audit, macro) == pytest.approx(macro)
    assert list(values(audit, ["macro_f1_labels", "macro_precision_labels"]).values()) == [3, 2]
    as_zero = by_scikit_learn(truth, scores, undefined=0)
    assert audit.value("micro_f1") == pytest.approx(as_zero["micro_f1"])
    for row in AS_ZEROS:
        assert audit.value(row.id) == pytest.approx(as_zero[row.id.removesuffix("_as_zero")])


def test_the_background_label_is_in_no_average():
    audit = parity.compute(truth=Y, score=P, background="0")
    expected = by_scikit_learn(Y[:, 1:], P[:, 1:])
    expected |= {id: by_scikit_learn(Y, P)[id] for id in ("accuracy", "hamming_loss")}
    assert values(audit, expected) == pytest.approx(expected)


def test_copies_of_a_label_narrow_no_interval():
    """Cells taken as independent would halve the width."""
    bounds = [f"{id}_{end}" for id in ("micro_f1", "hamming_loss") for end in ("lower", "upper")]
    once, often = (
        values(parity.compute(truth=np.tile(Y, times), score=np.tile(P, times)), bounds)
        for times in (1, 4)
    )
    assert often == pytest.approx(once, abs=0.005)


def test_models_are_compared_with_one_holm_adjustment_over_the_labels():
    audit = parity.compute(truth=Y, score={"new": P, "old": Q})
    raw, adjusted = (
        np.sort([audit.value(f"delong_{id}", class_=label) for label in "0123"])
        for id in ("p_value", "p_holm")
    )
    assert adjusted == pytest.approx(np.minimum(np.maximum.accumulate(raw * [4, 3, 2, 1]), 1))


def test_the_apparent_averages_are_not_the_cross_validated_ones():
    asked = "micro_recall_boot_lower[at=apparent]>0"
    audit = parity.audit(truth=Y, score=P, threshold="youden", bootstrap=100, watch=asked)
    checks = audit.to_frame().query("statistic == 'threshold'")
    apparent = metrics.recall_score(Y, checks.python.to_numpy() <= P, average="micro")
    assert audit.value("micro_recall", at="apparent") == pytest.approx(apparent)
    assert audit.value("micro_recall") < apparent
    assert audit.verdict == "pass"


def test_the_intervals_hold_their_level():
    rates = coverage_labels.miss_rates(coverage_labels.SETTINGS[0], samples=150, population=50_000)
    assert rates.max() < 0.08
    assert 0.005 < rates[:, :2].mean() < 0.03


def test_both_sides_on_rows_that_can_be_counted_by_hand():
    """Label a: TP 2, FN 1, FP 1, TN 1. Label b, assessed in four rows: TP 1, FN 1, TN 2."""
    data = {
        "has_a": [1, 1, 1, 0, 0],
        "has_b": [1, 0, 1, 0, None],
        "p_a": [0.9, 0.8, 0.2, 0.6, 0.1],
        "p_b": [0.7, 0.3, 0.25, 0.2, 0.99],
    }
    fractions = {
        "micro_precision": 3 / 4,
        "micro_f1": 6 / 9,
        "macro_recall": (2 / 3 + 1 / 2) / 2,
        "weighted_precision": (3 * 2 / 3 + 2) / 5,
        "samples_f1": 2 / 4,
        "hamming_loss": 3 / 9,
        "macro_auc": (5 / 6 + 3 / 4) / 2,
        "micro_auc": 15.5 / 20,
    }
    known = tuple(Known(id, f"{value:.10f}") for id, value in fractions.items())
    options = {"truth": "has_*", "score": "p_*", "missing": "drop", "bootstrap": 10}
    trial = try_case(Case("by hand", data, options, known), Machine())
    assert (trial.faults, trial.gaps) == ([], [])
    (exact,) = (c for c in trial.results.checks if (c.statistic, c.class_) == ("accuracy", None))
    assert (exact.python, exact.r) == (pytest.approx(3 / 5), pytest.approx(3 / 5))


def test_both_sides_under_a_design_with_two_models():
    data = {"w": WEIGHTS.tolist(), "id": [row // 3 for row in range(len(Y))]}
    for name, array in (("has", Y * 1), ("new", P), ("old", Q)):
        data |= {f"{name}_{at}": array[:, at].tolist() for at in (0, 1)}
    options = {"truth": "has_*", "score": ["new_*", "old_*"], "weight": "w", "cluster": "id"}
    new, old = (by_scikit_learn(Y[:, :2], scores[:, :2], WEIGHTS) for scores in (P, Q))
    known = (
        *(Known(id, f"{new[id]:.10f}", "new") for id in new if id != "accuracy"),
        Known("macro_f1_difference", f"{new['macro_f1'] - old['macro_f1']:.10f}"),
    )
    trial = try_case(Case("design", data, options, known), Machine())
    assert (trial.faults, trial.gaps) == ([], [])
