"""Aliases, comparisons and scopes combine freely, in every kind of study."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support import command, labels, multiclass, scored, stored

import parity

RANDOM = np.random.default_rng(8)
CASES = pd.DataFrame(scored(240)).assign(
    y=lambda rows: (rows.truth == "yes").astype(int),
    new=lambda rows: rows.risk,
    old=lambda rows: (rows.risk + RANDOM.random(240)) / 2,
    sex=RANDOM.choice(["F", "M"], 240),
    segment=RANDOM.choice(["SME", "Corporate", "Sovereign"], 240),
)
TWO = {"truth": "y", "score": ["old", "new"]}


def judged(data, *criteria, **options):
    return parity.compute(data, **options, require=criteria).to_frame("criteria")


def gap(measure, rows=CASES, cut=False):
    new, old = (rows[name] >= 0.5 if cut else rows[name] for name in ("new", "old"))
    return measure(rows.y, new) - measure(rows.y, old)


def test_any_measure_has_a_difference_under_any_of_its_names():
    def false_positive_rate(truth, called):
        return called[truth == 0].mean()

    def macro_f1(truth, called):
        return metrics.f1_score(truth, called, average="macro")

    expected = {
        "accuracy_difference": gap(metrics.accuracy_score, cut=True),
        "brier_difference": gap(metrics.brier_score_loss),
        "neg_brier_difference": -gap(metrics.brier_score_loss),
        "recall_difference": gap(metrics.recall_score, cut=True),
        "fpr_difference": gap(false_positive_rate, cut=True),
        "f1_macro_difference": gap(macro_f1, cut=True),
        "roc_auc_difference": gap(metrics.roc_auc_score),
        "gini_difference": 2 * gap(metrics.roc_auc_score),
    }
    for sides, sign in (("[model=new, versus=old]", 1), ("[model=old, versus=new]", -1)):
        names = [name + end for name in expected for end in ("_lower", "", "_upper")]
        audit = parity.compute(CASES, **TWO, require=[f"{name}{sides}>0" for name in names])
        lower, value, upper = audit.to_frame("criteria").python.to_numpy().reshape(-1, 3).T
        assert list(value) == pytest.approx([sign * each for each in expected.values()])
        assert all(lower < value) and all(value < upper)
        place = {"model": "new", "versus": "old"} if sign > 0 else {"model": "old", "versus": "new"}
        assert [audit.value(f"{name}_upper", **place) for name in expected] == list(upper)


def test_two_models_are_compared_within_a_subgroup():
    criteria = (f"auc_difference[model=new, versus=old, sex={sex}]>0" for sex in ("F", "*"))
    frame = judged(CASES, *criteria, **TWO, by="sex")
    women, men = (gap(metrics.roc_auc_score, CASES[CASES.sex == sex]) for sex in "FM")
    assert list(frame.python) == pytest.approx([women, women, men])
    assert set(frame.order) == {"new minus old"}
    unasked = parity.compute(CASES, **TWO, by="sex")
    for statistic in ("auc_difference", "mcc_difference"):
        with pytest.raises(KeyError, match="when require= or watch= names them"):
            unasked.value(statistic, model="new", versus="old", group="F")


def test_a_name_of_a_model_and_a_subgroup_must_say_which():
    options = TWO | {"by": "age"}
    data = CASES.assign(age=CASES.sex.map({"F": "young", "M": "old"}))
    with pytest.raises(parity.InputError, match="versus=model=old, or versus=age=old"):
        judged(data, "auc_difference[model=new, versus=old, age=young]>0", **options)
    sides = ("model=old", "age=old")
    criteria = (f"auc_difference[model=new, versus={side}, age=young]>0" for side in sides)
    assert list(judged(data, *criteria, **options).order) == [
        *("new minus old", "age=young minus age=old")
    ]


def test_a_scope_may_exclude():
    criteria = "gini[segment!=Sovereign]>0", "abs(auc_difference[segment!=Sovereign])<0.5"
    frame = judged(CASES, *criteria, truth="y", score="new", by="segment")
    corporate, sme = (
        metrics.roc_auc_score(rows.y, rows.new)
        for rows in (CASES[CASES.segment == name] for name in ("Corporate", "SME"))
    )
    assert list(frame.python) == pytest.approx(
        [2 * corporate - 1, 2 * sme - 1, abs(corporate - sme)]
    )


def test_grades_are_judged_within_each_segment_that_has_them():
    data = CASES.assign(grade=np.where((CASES.new > 0.5) & (CASES.segment != "SME"), "B", "A"))
    places = "segment=*", "segment=Corporate, grade=B", "segment!=SME, grade!=B"
    criteria = (f"grade_observed_rate[{place}]>0.1" for place in places)
    frame = judged(data, *criteria, truth="y", score="new", grade="grade", by="segment")
    rates = data.groupby(["segment", "grade"]).y.mean()
    assert list(frame.groupby("criterion", sort=False).size()) == [5, 1, 2]
    for group, at, value in zip(frame.group, frame["at"], frame.python, strict=True):
        assert value == pytest.approx(rates[group.partition("=")[2], at.partition("=")[2]])


def test_a_class_goes_by_its_label_or_its_name():
    options = {"truth": "truth", "proba": "p_", "names": {0: "cat", 1: "dog"}}
    criteria = "recall[class=dog]>0", "recall[class=1]>0", "recall[class!=cat, class!=2]>0"
    audit = parity.compute(multiclass([0, 1, 2]), **options, require=criteria)
    assert list(audit.to_frame("criteria")["class"]) == ["1"] * 3
    assert audit.value("recall", class_="dog") == audit.value("recall", class_=1)


def test_with_several_labels_a_criterion_names_every_label_or_one():
    truth = pd.DataFrame(RANDOM.integers(0, 2, (80, 2)), columns=["cat", "dog"])
    score = (truth + 2 * RANDOM.random((80, 2))) / 3
    criteria = "recall>0", "auc[class=dog]>0", "auc[label!=dog]>0", "accuracy>0", "hamming_loss<1"
    audit = parity.compute(truth=truth, score=score, require=criteria)
    called = score >= 0.5
    assert list(audit.to_frame("criteria").python) == pytest.approx(
        [
            *metrics.recall_score(truth, called, average=None),
            *metrics.roc_auc_score(truth, score, average=None)[::-1],
            metrics.accuracy_score(truth, called),
            metrics.hamming_loss(truth, called),
        ]
    )
    assert audit.value("recall", class_="dog") == metrics.recall_score(truth.dog, called.dog)
    assert audit.matrix(class_="dog").iloc[0, 0] == (truth.dog & called.dog).sum()
    assert len(audit.errors()) == (truth != called).to_numpy().sum()
    assert "Micro F1" in audit._repr_html_().partition("<details>")[0]


def test_without_a_threshold_no_decision_can_be_judged():
    options = {"truth": "y", "score": "new", "threshold": "none"}
    with pytest.raises(parity.InputError, match="a threshold or predicted labels"):
        judged(CASES, "recall>0.5", **options)
    audit = parity.compute(CASES, **options)
    assert list(audit.summary().index[:3]) == ["auc", "gini", "ks"]
    for frame in (audit.matrix, audit.errors, audit.confusions):
        with pytest.raises(KeyError, match="no predicted classes"):
            frame()


def test_follow_up_times_may_be_an_array():
    time = RANDOM.exponential(1 / (0.1 + CASES.new))
    criteria = "c_index_lower>0.5", "auc>0.5"
    options = {"truth": np.arange(240) > 0, "score": CASES.new, "time": time, "horizon": 1}
    audit = parity.compute(**options, require=criteria)
    lower, auc = audit.to_frame("criteria").python
    assert audit.value("harrell_c_lower") == lower < audit.summary().loc["harrell_c", "estimate"]
    assert auc == pytest.approx(metrics.roc_auc_score(time <= 1, CASES.new), abs=0.01)
    assert audit.curve("risk_groups").rows.sum() == 240
    assert audit.curve("incidence").iloc[0][["time", "risk_1", "at_risk_4"]].tolist() == [0, 0, 60]
    assert "Harrell" in audit._repr_html_().partition("<details>")[0]


def test_sites_are_judged_each_and_as_a_new_one():
    criteria = "auc_new_site_lower>=0.7", "auc[site=*]>0.5"
    audit = parity.compute(CASES, truth="y", score="new", site="segment", require=criteria)
    new_site, cautious, *each = audit.to_frame("criteria").python
    areas = [metrics.roc_auc_score(rows.y, rows.new) for _, rows in CASES.groupby("segment")]
    assert each == pytest.approx(areas)
    assert cautious == audit.value("auc_new_site_cautious_lower") < new_site
    assert new_site <= audit.value("auc_pooled_lower") < min(audit.value("auc_pooled"), max(areas))


def test_a_watched_limit_is_amber_and_leaves_the_exit_status_alone(tmp_path):
    pd.DataFrame(labels(8, 2, 12, 21)).to_csv(tmp_path / "d.csv", index=False)
    options = "--truth", "truth", "--pred", "pred", "--no-pdf", "--junit", "--out", tmp_path
    limits = "--watch", "recall>=0.9", "--watch", "ppv>=0.3", "--require", "recall>=0.8"
    done = command("report", tmp_path / "d.csv", *options, *limits)
    assert done.exit_code == 0
    assert "WATCH  Watched limits not met: 1 of 2.\n  recall>=0.9: missed" in done.output
    assert [each["status"] for each in stored(tmp_path)["watched"]] == ["missed", "met"]
    root = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert [root.get(name) for name in ("failures", "errors", "skipped")] == ["0", "0", "1"]
    audit = parity.compute(tmp_path / "audit.toml")
    assert list(audit.to_frame("watched").python) == [0.8, 0.4]
    assert "recall&gt;=0.9: missed" in audit._repr_html_().partition("<details>")[0]
