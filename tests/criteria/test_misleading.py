"""Criteria that cannot mislead: the order of a difference, limits out of range, other names."""

import json
import shlex
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score, roc_curve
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
def doubted():
    """The doubts about the two tables of criteria below, which come in one error."""
    with pytest.raises(parity.InputError) as stop:
        judged(*(text for text, _ in (*ORDERS, *LIMITS)), by="site")
    return {(doubt.code, doubt.subject): doubt for doubt in stop.value.doubts}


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


def test_a_drop_that_the_alphabet_hides_stops_the_run_until_the_order_is_named(
    overfitted, tmp_path
):
    path, drop = overfitted
    columns = "--truth", "y", "--score", "p", "--by", "sample", "--no-pdf", "--junit"
    run = "report", path, *columns, "--out", tmp_path
    stopped = command(*run, "--require", "auc_difference[sample=*]<=0.05", "--watch", "fpr<=5")
    assert (stopped.exit_code, drop > 0.1) == (2, True)
    assert [each.name for each in tmp_path.iterdir()] == ["junit.xml"]
    [error] = ElementTree.parse(tmp_path / "junit.xml").iter("error")
    assert f"Error: {error.text}\n" == stopped.output
    pasted = [shlex.split(line)[:2] for line in error.text.splitlines() if line[:4] == "  --"]
    assert pasted[-1] == ["--watch", "fpr<=5%"]

    criteria = [text for _, text in pasted[:2]] + ["abs(auc_difference[sample=*])<=0.05"]
    done = command(*run, *(word for each in criteria for word in ("--require", each)))
    assert done.exit_code == 1
    for criterion, status, order, value in zip(
        criteria,
        ("met", "missed", "missed"),
        (
            f"sample={a} minus sample={b}"
            for a, b in [("test", "train"), ("train", "test"), ("test", "train")]
        ),
        (-drop, drop, drop),
        strict=True,
    ):
        line = f"{criterion}: {status} (p · {order}: Python {value:.4f}, R {value:.4f})"
        assert line in done.output
        assert order in (tmp_path / "junit.xml").read_text()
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
    criteria = [f"{id}[model=marker, versus=risk]>0.5" for id in ids]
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
    ("[model=marker]", ["marker minus noise", "marker minus risk"]),
    ("[model!=noise, versus=marker]", ["risk minus marker"]),
    ("[model=noise, versus=risk, site=South]", ["noise minus risk"]),
    ("[versus=marker]", ["risk minus marker", "noise minus marker"]),
    ("[model=noise, versus=*]", ["noise minus risk", "noise minus marker"]),
    ("[model=risk, site=South]", ["site=South minus site=North"]),
    ("[model=risk, versus=North]", ["site=South minus site=North"]),
    ("[model=risk, group=*, versus=site=South]", ["site=North minus site=South"]),
]


def test_naming_one_side_covers_every_comparison_that_it_is_in():
    frame, _ = judged(*(f"auc_difference{places}>0" for places, _ in SIDES), by="site")
    for places, orders in SIDES:
        found = frame.order[frame.criterion == f"auc_difference{places}>0"]
        assert sorted(found) == sorted(orders), places


ORDERS = [
    ("auc_difference>=0", True),
    ("delong_z[model=*]<2", True),
    ("0<=auc_difference<=0.9", True),
    ("abs(auc_difference_lower)<=0.1", True),
    ("auc_difference[site=*]<=0.05", True),
    ("only_model_right>=5", True),
    ("selection_rate_ratio[site=*]>=0.8", True),
    ("0.8<=selection_rate_ratio[site=*]<=1.25", False),
    ("-0.1<=auc_difference<=0.1", False),
    ("|auc_difference|[site=*]<=0.05", False),
    ("auc_difference_lower[versus=risk]>=-0.05", False),
    ("delong_p_value<0.05", False),
    ("auc>=0.5", False),
]


@pytest.mark.parametrize(("criterion", "stops"), ORDERS)
def test_a_limit_that_depends_on_an_unstated_order_is_a_doubt(doubted, criterion, stops):
    assert (("order", criterion) in doubted) == stops


def test_python_gets_the_remedies_as_keywords(doubted):
    assert [option for option, _ in doubted["order", "delong_z[model=*]<2"].remedies] == [
        "require='delong_z[model=*, versus=marker]<2'",
        "require='delong_z[model=*, versus=risk]<2'",
    ]
    assert doubted["limit", "0.2<=ks<=75"].remedies[0].option == "require='0.2<=ks<=75%'"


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
def test_a_limit_outside_what_is_possible_is_a_doubt(doubted, criterion, told):
    doubt = doubted.get(("limit", criterion))
    assert told in doubt.evidence if told else doubt is None


def test_every_name_of_a_claim_is_a_criterion():
    names = [name for name in NAMES if not set(name) & set("[<>(")]
    assert len(names) > 250
    for name in names:
        assert parse(f"{name} >= 0.5").statistic in {id for _, id in STATISTICS}


def test_other_names_give_the_numbers_that_they_mean():
    expected = {"TPR": 0.8, "Pos Pred Value": 0.4, "fpr": 12 / 33, "error_rate": 14 / 43}
    expected |= {"1-specificity": 12 / 33, "lr+": 0.8 * 33 / 12, "support": 10, "灵敏度": 0.8}
    only = {"data": labels(8, 2, 12, 21), "score": None, "pred": "pred"}
    frame, audit = judged(*(f"{name}>0.1" for name in [*expected, "fpr_upper"]), **only)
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


def test_a_star_judges_every_pair_of_many_subgroups():
    data = CASES.assign(site=[f"S{max(0, row // 10 - 2)}" for row in range(120)])
    areas = [roc_auc_score(rows.truth == "yes", rows.risk) for _, rows in data.groupby("site")]
    options = {"data": data, "score": "risk", "by": "site"}
    frame, _ = judged("abs(auc_difference[site=*])<=0.9", **options)
    assert (len(frame), frame.python.max()) == (45, pytest.approx(np.ptp(areas)))
    criteria = "auc_difference[site=*]<=0.9", "abs(auc_difference[site=*, versus=*])<=0.9"
    frame, _ = judged(*criteria, **options, baseline="site=S0")
    assert list(frame.groupby("criterion", sort=False).size()) == [9, 45]


def test_criteria_take_the_values_at_the_stated_prevalence():
    # Sensitivity 0.8 and specificity 0.9: at 2%, 16 of 114 positive calls are right.
    only = {"data": labels(40, 10, 5, 45), "score": None, "pred": "pred", "prevalence": 0.02}
    criteria = "precision>0.6", "ppv>0.6", "accuracy>0.6", "precision[at=sample]>0.6", "recall>0.6"
    frame, _ = judged(*criteria, **only)
    assert list(frame.python) == pytest.approx([16 / 114, 16 / 114, 0.898, 40 / 45, 0.8])
    with pytest.raises(parity.InputError, match="follows prevalence="):
        judged("ppv[at=sample]>0.6", **only)
    places = "", "[prevalence=0.20]", "[at=sample]"
    criteria = [f"calibration_intercept{place}<0.2" for place in places]
    frame, audit = judged(*criteria, score="risk", prevalence=0.2)
    values = (audit.value("calibration_intercept", at=at) for at in ("prevalence=0.2", None))
    stated, sampled = values
    assert list(frame.python) == [stated, stated, sampled]
    assert stated < sampled - 1
    with pytest.raises(parity.InputError, match=r"cannot be had here.*\[at=sample\]"):
        judged("brier_fold_mean<=0.3", score="risk", prevalence=0.2, fold="site")


def test_a_chosen_threshold_is_judged_by_its_cross_validated_value():
    criteria = [f"youden_index{place}>0.1" for place in ("", "[at=youden]", "[at=apparent]")]
    frame, _ = judged(*criteria, score="noise", threshold="youden")
    false, true, _ = roc_curve(CASES.truth == "yes", CASES.noise)
    plain, at_youden, apparent = frame.python
    assert plain == at_youden < apparent == pytest.approx(max(true - false))


def test_the_size_of_a_ratio_is_refused():
    options = {"by": "site", "baseline": f"site={CASES.site[0]}"}
    with pytest.raises(parity.InputError, match=r"Give both, as in 0\.8<="):
        judged("abs(selection_rate_ratio[site=*])<=1.25", **options)


def test_a_small_samples_bootstrap_bound_cannot_pass_alone(tmp_path):
    options = {"truth": [0] * 8 + [1] * 8, "score": np.arange(16) / 16, "bootstrap": 200}
    audit = parity.audit(**options, require=["auc_boot_lower>=0.99", "fpr_boot_upper<=0.01"])
    frame = audit.to_frame("criteria").set_index("statistic")
    assert frame.status.to_dict() == {
        **{"auc_boot_lower": "met", "auc_lower": "missed"},
        **{"specificity_boot_upper": "met", "specificity_upper": "missed"},
    }
    audit.write(tmp_path, pdf=False)
    done = command("render", tmp_path / "results.json", "--no-pdf")
    assert (done.exit_code, "missed (score · default interval" in done.output) == (1, True)
