"""Criteria that cannot mislead: the order of a difference, limits out of range, other names."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from support import command, labels, multiclass, scored

import parity
from parity.catalogue import STATISTICS
from parity.catalogue.names import NAMES
from parity.catalogue.sides import contrast
from parity.criteria.syntax import parse

CASES = pd.DataFrame(scored(120)).assign(noise=np.random.default_rng(1).random(120))
MODELS = {"truth": "truth", "score": ["risk", "marker", "noise"]}


def judged(*criteria, data=CASES, **options):
    audit = parity.compute(data, **(MODELS | options), require=criteria)
    return audit.to_frame("criteria"), audit


@pytest.fixture(scope="module")
def with_all():
    """One audit for the three tables of criteria below."""
    criteria = [f"auc_difference{places}>0" for places, _ in SIDES]
    return judged(*criteria, *(text for text, _ in (*ORDERS, *LIMITS)), by="site")[1]


def warnings_of(audit, criterion):
    return [text for text in audit.warnings if text.startswith(f"Criterion {criterion} ")]


@pytest.fixture(scope="module")
def overfitted(tmp_path_factory):
    """'test' sorts before 'train', so the difference is the reverse of the drop."""
    random, y = np.random.default_rng(2), np.arange(400) % 2
    train = np.arange(400) < 200
    score = 1 / (1 + np.exp(-random.normal((y - 0.5) * np.where(train, 2, 0.8))))
    path = tmp_path_factory.mktemp("overfitted") / "cases.csv"
    pd.DataFrame({"y": y, "p": score, "sample": np.where(train, "train", "test")}).to_csv(
        path, index=False
    )
    return path, roc_auc_score(y[train], score[train]) - roc_auc_score(y[~train], score[~train])


def test_a_drop_that_the_alphabet_hides_is_shown_and_warned_of(overfitted, tmp_path):
    path, drop = overfitted
    criteria = "auc_difference[sample=*]<=0.05", "abs(auc_difference[sample=*])<=0.05"
    criteria += ("auc_difference[sample=train, versus=test]<=0.05",)
    options = [word for each in criteria for word in ("--require", each)]
    columns = "--truth", "y", "--score", "p", "--by", "sample", "--no-pdf", "--junit"
    done = command("report", path, *columns, *options, "--out", tmp_path)
    assert (done.exit_code, drop > 0.1) == (1, True)
    for criterion, status, order, value in zip(
        criteria,
        ("met", "missed", "missed"),
        ("sample=test minus sample=train",) * 2 + ("sample=train minus sample=test",),
        (-drop, drop, drop),
        strict=True,
    ):
        line = f"{criterion}: {status} (p · {order}: Python {value:.4f}, R {value:.4f})"
        assert line in done.output
        assert order in (tmp_path / "junit.xml").read_text()
    assert done.output.count("nobody stated that order") == 1
    assert f"Criterion {criteria[0]} takes sample=test minus sample=train" in done.output
    assert command("render", tmp_path / "results.json", "--no-pdf").exit_code == 1

    forged = json.loads((tmp_path / "results.json").read_bytes())
    forged["criteria"][0]["outcomes"][0]["conversion"] = {"scale": 2.0}
    (tmp_path / "results.json").write_text(json.dumps(forged))
    assert "changed after the audit" in command("render", tmp_path / "results.json").output


def comparisons():
    rows = (row for row in STATISTICS.values() if row.between == "models" and row.scope != "class")
    return [row.id for row in rows if not row.resampled and "venkatraman" not in row.id]


def test_the_other_order_gives_what_an_audit_in_that_order_gives():
    other = parity.compute(CASES, truth="truth", score=["marker", "risk"])
    ids = [id for id in comparisons() if id in set(other.to_frame().statistic)]
    assert {"auc_difference_lower", "delong_z", "delong_p_value", "only_model_right"} <= set(ids)
    criteria = [f"{id}[model=marker, versus=risk]>-99" for id in ids]
    frame, audit = judged(*criteria, score=["risk", "marker"])
    assert list(frame.python) == [audit.value(id, model="marker", versus="risk") for id in ids]
    assert set(zip(frame.model, frame.versus, strict=True)) == {("marker", "risk")}
    assert dict(zip(frame.statistic, frame.python, strict=True)) == pytest.approx(
        {id: other.value(id) for id in ids}, abs=1e-9
    )


def test_every_comparison_says_how_it_turns():
    rows = (row for row in STATISTICS.values() if row.between)
    assert {row.estimate or row.id for row in rows if not contrast(row)} <= {"psi"}


SIDES = [
    ("", ["risk minus marker", "risk minus noise", "marker minus noise"]),
    ("[model=marker]", ["marker minus noise", "marker minus risk"]),
    ("[versus=marker]", ["risk minus marker", "noise minus marker"]),
    ("[model=noise, versus=*]", ["noise minus risk", "noise minus marker"]),
    ("[model=risk, site=South]", ["site=South minus site=North"]),
    ("[model=risk, versus=North]", ["site=South minus site=North"]),
    ("[model=risk, group=*, versus=site=South]", ["site=North minus site=South"]),
]


@pytest.mark.parametrize(("places", "orders"), SIDES)
def test_naming_one_side_covers_every_comparison_that_it_is_in(with_all, places, orders):
    frame = with_all.to_frame("criteria")
    assert sorted(frame.order[frame.criterion == f"auc_difference{places}>0"]) == sorted(orders)


ORDERS = [
    ("auc_difference>=0", True),
    ("delong_z[model=*]<2", True),
    ("0<=auc_difference<=0.9", True),
    ("abs(auc_difference_lower)<=0.1", True),
    ("auc_difference[site=*]<=0.05", True),
    ("-0.1<=auc_difference<=0.1", False),
    ("|auc_difference|[site=*]<=0.05", False),
    ("auc_difference_lower[versus=risk]>=-0.05", False),
    ("delong_p_value<0.05", False),
    ("auc>=0.5", False),
]


@pytest.mark.parametrize(("criterion", "warned"), ORDERS)
def test_a_limit_that_depends_on_an_unstated_order_is_warned_of(with_all, criterion, warned):
    found = warnings_of(with_all, criterion)
    assert ["nobody stated" in text for text in found] == [True] * warned


LIMITS = [
    ("ks<=75", "no value can miss: the statistic lies within 0 to 1"),
    ("auc>=0", "no value can miss"),
    ("0.2<=ks<=75", "no value can miss"),
    ("fpr<10", "no value can miss"),
    ("auc_difference_lower[model=risk]>=-5", "no value can miss: the statistic lies within -1"),
    ("abs(mcc)>-0.5", "no value can miss: the statistic lies within 0 to 1"),
    ("log_loss[model=risk]>=0", "lies within 0 to ∞"),
    ("sensitivity>=90", "no value can meet"),
    ("ks<=75%", None),
    ("auc>0", None),
    ("0.7<=auc<=1", None),
    ("specificity>=1", None),
    ("kappa>=0", None),
    ("lr_positive>=10", None),
]


@pytest.mark.parametrize(("criterion", "told"), LIMITS)
def test_a_limit_outside_what_is_possible_is_warned_of(with_all, criterion, told):
    assert [told in text for text in warnings_of(with_all, criterion)] == [True] * bool(told)


def test_every_name_of_a_claim_is_a_criterion():
    names = [name for name in NAMES if not set(name) & set("[<>")]
    assert len(names) > 250
    for name in names:
        assert parse(f"{name} >= 0.5").statistic in {id for _, id in STATISTICS}


def test_other_names_give_the_numbers_that_they_mean():
    expected = {"TPR": 0.8, "Pos Pred Value": 0.4, "fpr": 12 / 33, "error_rate": 14 / 43}
    expected |= {"1-specificity": 12 / 33, "lr+": 0.8 * 33 / 12, "support": 10, "灵敏度": 0.8}
    only = {"data": labels(8, 2, 12, 21), "score": None, "pred": "pred"}
    frame, audit = judged(*(f"{name}<99" for name in [*expected, "fpr_upper"]), **only)
    assert list(frame.python) == pytest.approx(
        [*expected.values(), 1 - audit.value("specificity_lower")]
    )
    frame, audit = judged("roc_auc_lower>0", "neg_log_loss>-1", score="risk")
    assert list(frame.python) == [audit.value("auc_lower"), -audit.value("log_loss")]
    many = {"data": multiclass("abc"), "score": None, "proba": "p_"}
    assert list(judged("f1_macro>0", "roc_auc_ovr>0", **many)[0].statistic) == [
        "macro_f1",
        "macro_auc",
    ]


def test_a_criterion_says_so_when_it_has_only_the_pairs_with_the_largest_group(tmp_path):
    data = CASES.assign(site=[f"S{max(0, row // 10 - 2)}" for row in range(120)])
    options = {"data": data, "score": "risk", "by": "site"}
    some = "delong_p_value[site=*]>0", "auc_difference[site=S3]<0.9"
    whole = "auc_difference[site=S0]<0.9", "auc_difference[site=*, versus=S0]<0.9", "auc[site=*]>0"
    _, audit = judged(*some, *whole, **options)
    assert all("the largest alone, site=S0" in warnings_of(audit, each)[0] for each in some)
    assert not any(warnings_of(audit, each) for each in whole)
    audit.write(tmp_path, pdf=False)
    assert (
        "Of so many groups, each is compared with the largest alone"
        in (tmp_path / "report.html").read_text()
    )
    size = "abs(auc_difference[site=*])<=0.9"
    with pytest.raises(parity.InputError, match="Give baseline='site=S0'"):
        judged(size, **options)
    assert len(judged(size, **options, baseline="site=S0")[0]) == 9


def test_a_measure_that_stays_at_the_samples_prevalence_is_warned_of():
    warned = "precision>=0.6", "f1>=0.6", "accuracy_lower>=0.6", "brier_fold_mean<=0.3"
    quiet = "ppv>=0.6", "auc>=0.6", "recall>=0.6", "f1[at=sample]>=0.6"
    _, audit = judged(*warned, *quiet, score="risk", prevalence=0.02, fold="site")
    assert all("not at the stated one" in warnings_of(audit, each)[0] for each in warned)
    assert not any(warnings_of(audit, each) for each in quiet)


def test_the_stated_prevalence_is_named_as_why_ppvs_are_not_compared():
    options = {"by": "site", "baseline": f"site={CASES.site[0]}", "prevalence": 0.1}
    with pytest.raises(parity.InputError, match=r"left out\. At a stated prevalence"):
        judged("ppv_difference[site=*]<=0.1", **options)


def test_the_size_of_a_ratio_is_refused():
    options = {"by": "site", "baseline": f"site={CASES.site[0]}"}
    with pytest.raises(parity.InputError, match=r"Give both, as in 0\.8<="):
        judged("abs(selection_rate_ratio[site=*])<=1.25", **options)
