"""Frames, figures and single values out of an audit, against scikit-learn's."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn import metrics
from support import multiclass, scored

import parity
from parity.api.tables import CURVES
from parity.catalogue import STATISTICS

CASES = pd.DataFrame(scored(1000))
Y, P = (CASES.truth == "yes").astype(int), CASES.risk


@pytest.fixture(scope="module")
def one():
    return parity.compute(truth=Y, score=P)


@pytest.fixture(scope="module")
def two():
    return parity.compute(truth=Y, score={"new": P, "old": CASES.marker}, by=CASES.site)


def test_the_summary_has_a_row_a_measure_with_its_interval(one, two):
    summary = one.summary()
    assert summary.index.is_unique
    assert list(summary.index) == list(summary.statistic)
    assert summary.loc["auc", "estimate"] == pytest.approx(metrics.roc_auc_score(Y, P))
    for name in ("auc", "sensitivity", "accuracy"):
        assert list(summary.loc[name, ["estimate", "lower", "upper"]]) == [
            one.value(name + end) for end in ("", "_lower", "_upper")
        ]
    assert {summary[name].dtype for name in ("estimate", "lower", "upper")} == {np.dtype(float)}
    north = two.summary().query("model == 'old' and group == 'site=North'").loc["auc", "estimate"]
    rows = CASES.site == "North"
    assert north == pytest.approx(metrics.roc_auc_score(Y[rows], CASES.marker[rows]))


@pytest.mark.parametrize("classes", [2, 3, 40])
def test_the_matrix_has_the_truth_in_rows(classes):
    random = np.random.default_rng(classes)
    truth, pred = np.arange(400) % classes, random.binomial(classes - 1, 0.3, 400)
    matrix = parity.compute(truth=truth, pred=pred).matrix()
    assert (matrix.index.name, matrix.columns.name) == ("truth", "prediction")
    assert list(matrix.index) == list(matrix.columns)
    expected = metrics.confusion_matrix(truth, pred, labels=list(map(int, matrix.index)))
    assert matrix.to_numpy().tolist() == expected.tolist() != expected.T.tolist()


def test_the_matrix_has_a_column_for_equivocal_results_and_sums_weights():
    truth, pred = ["yes", "yes", "yes", "no", "no"], ["yes", "?", "no", "no", "?"]
    audit = parity.compute(truth=truth, pred=pred, equivocal="?", weight=[1.5, 2, 3, 4, 5])
    assert audit.matrix().to_dict("index") == {
        "yes": {"yes": 1.5, "no": 3, "?": 2},
        "no": {"yes": 0, "no": 4, "?": 5},
    }


def test_every_drawn_curve_has_names_for_its_columns():
    drawn = {id for (_, id), row in STATISTICS.items() if row.drawn} - {
        "confusion_cells",
        "score_distribution",
    }
    assert {statistic for statistic, _ in CURVES.values()} == drawn
    audit = parity.compute(truth=Y, score=P, bootstrap=100, smooth=True, prevalence=0.1)
    elsewhere = "reliability", "risk_groups", "incidence", "calibration_lowess"
    curves = {name: audit.curve(name) for name in CURVES if name not in elsewhere}
    top = Y[P.nlargest(100).index]
    assert list(curves["gains"].iloc[0, 2:]) == pytest.approx(
        [0.1, top.sum() / 500, top.mean() / 0.5, top.mean() / 0.5]
    )
    assert list(curves["histogram"].iloc[-1, 2:]) == [
        0.95,
        *np.bincount(Y[P >= 0.95], minlength=2)[::-1],
    ]
    assert audit.curve("net_benefit", at="prevalence=0.1").treat_all[9] == pytest.approx(0)


def test_a_curve_has_every_point_and_its_threshold(one):
    roc, pr = one.curve("roc"), one.curve("pr")
    fpr, tpr, _ = metrics.roc_curve(Y, P, drop_intermediate=False)
    assert len(roc) == 1001
    assert roc.sensitivity[::-1].tolist() == pytest.approx(tpr)
    assert (1 - roc.specificity[::-1]).tolist() == pytest.approx(fpr)
    point = roc.iloc[300]
    assert point.sensitivity == pytest.approx(metrics.recall_score(Y, point.threshold <= P))
    point = pr.iloc[300]
    assert (point.precision, point.recall) == pytest.approx(
        metrics.precision_recall_fscore_support(Y, point.threshold <= P, average="binary")[:2]
    )
    lowest = P.nsmallest(100).index
    first = one.curve("calibration").iloc[0]
    assert (first.predicted, first.observed) == pytest.approx((P[lowest].mean(), Y[lowest].mean()))
    at = one.curve("net_benefit").iloc[19]
    gain = (Y[P >= 0.2].sum() - (1 - Y)[P >= 0.2].sum() / 4) / 1000
    assert list(at[["threshold", "net_benefit", "treat_all"]]) == pytest.approx([0.2, gain, 0.375])
    roc.loc[:, "sensitivity"] = 0.0
    assert one.curve("roc").sensitivity.max() == 1


def test_curves_say_whose_they_are(two):
    assert set(two.curve("roc").model) == {"new", "old"}
    assert set(two.curve("roc", model="old").model) == {"old"}
    data = multiclass([1, 2, 3], 9)
    curve = parity.compute(data, truth="truth", proba="p_").curve("roc", class_=2)
    area = metrics.roc_auc_score(np.array(data["truth"]) == 2, data["p_2"])
    assert np.trapezoid(curve.sensitivity, curve.specificity) == pytest.approx(area)


def test_a_value_is_named_as_the_data_name_it(one, two):
    recall = metrics.recall_score(Y, P >= 0.5)
    for label in (1, "1", 1.0, np.int64(1), True):
        assert one.value("recall", class_=label) == recall
    assert parity.compute(truth=Y == 1, score=P).value("recall", class_=1) == recall
    assert one.value("roc_auc") == one.value("auc", class_=1) == one.value("auc")
    assert one.value("fpr") == 1 - one.value("specificity")
    in_full = two.value("auc", model="new", group="site=North")
    assert two.value("auc", model="new", group="North") == in_full


@pytest.mark.parametrize(
    ("ask", "told"),
    [
        (lambda a: a.value("sensitivty"), "Did you mean 'sensitivity'"),
        (lambda a: a.value("auc"), "model='new'; or model='old'"),
        (lambda a: a.value("auc", model="nwe"), "Did you mean 'new'"),
        (lambda a: a.value("recall", model="new", class_=2), "no class 2. It has '1', '0'"),
        (lambda a: a.value("recall", model="new", class_=0), "only the positive class, '1'"),
        (lambda a: a.value("auc", model="new", group="East"), "It has 'site=North', 'site=South'"),
        (lambda a: a.value("roc_curve"), r"See \.curve"),
        (lambda a: a.value("auc_boot_lower"), "needs bootstrap="),
        (lambda a: a.matrix(), "model='new'"),
        (lambda a: a.curve("rock"), "Did you mean 'roc'"),
        (lambda a: a.curve("calibration", model="old"), "no 'calibration' curve for that model"),
        (lambda a: a.figure("calibraton"), "Did you mean 'calibration'"),
    ],
)
def test_what_is_not_there_is_answered_with_what_is(two, ask, told):
    with pytest.raises(KeyError, match=told):
        ask(two)


def test_a_figure_saves_as_svg_and_png(one, tmp_path):
    figure = one.figure("roc")
    drawn = ElementTree.parse(figure.save(tmp_path / "new" / "roc.svg")).getroot()
    assert "Sensitivity" in "".join(drawn.itertext())
    with Image.open(figure.save(tmp_path / "roc.PNG")) as image:
        assert (image.format, len(image.getcolors(2**24)) > 10) == ("PNG", True)
    with pytest.raises(parity.InputError, match=r"\.svg or \.png"):
        figure.save(tmp_path / "roc.jpg")


def test_warnings_are_the_reports(one):
    assert one.warnings == []
    [warning] = parity.compute(truth=Y, score=P.mask(P.index == 3), missing="drop").warnings
    assert warning == "Rows with a missing value were left out: 1 of 1,000."
