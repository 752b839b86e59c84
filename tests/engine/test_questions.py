"""What reviewers of diagnostic tests and risk models ask, against values from elsewhere."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from study_support import EVERYTHING, GRADED, anyway, graded
from support import study


def interval(audit, id, **place):
    return [audit.value(id + end, **place) for end in ("_lower", "_upper")]


def points(audit, id):
    return np.array(next(c for c in audit._results.checks if c.statistic == id).curve.python)


@pytest.fixture(scope="module")
def audit():
    done = anyway.audit(study(), **EVERYTHING)
    assert done.verdict == "pass"
    return done


def paired(both, first, second, neither):
    counts = both, first, second, neither
    a, b = (np.repeat(hits, counts).tolist() for hits in ([1, 1, 0, 0], [1, 0, 1, 0]))
    data = {"y": [1] * len(a) + [0, 0], "a": [*a, 0, 1], "b": [*b, 0, 1]}
    return anyway.audit(
        data, truth="y", pred=["a", "b"], require="sensitivity_difference_lower[versus=b]>=-0.05"
    )


def test_tangos_interval_on_agrestis_approval_ratings():
    """Agresti and Min (2005): 794, 150, 86 and 570 voters."""
    audit = paired(794, 150, 86, 570)
    assert interval(audit, "sensitivity_difference", versus="b") == pytest.approx(
        [0.0214, 0.0590], abs=5e-5
    )
    p_value = audit.value("sensitivity_difference_p_value", versus="b")
    assert p_value == pytest.approx(stats.chi2.sf(64**2 / 236, 1))
    assert (audit.verdict, audit.criteria_verdict) == ("pass", "pass")


def test_two_tests_that_never_differ_on_few_cases_are_not_shown_to_be_as_good():
    audit, z2 = paired(28, 0, 0, 2), stats.norm.ppf(0.975) ** 2
    limit = z2 / (30 + z2)
    assert interval(audit, "sensitivity_difference", versus="b") == pytest.approx([-limit, limit])
    assert (audit.verdict, audit.criteria_verdict) == ("pass", "fail")


def test_newcombes_own_example():
    """Newcombe (1998), 56 of 70 against 48 of 80."""
    hits = np.repeat([1, 0, 1, 0, 0, 0], [56, 14, 48, 32, 1, 1])
    data = {"y": [1] * 150 + [0, 0], "p": hits, "g": [*"a" * 70, *"b" * 80, *"ab"]}
    audit = anyway.audit(data, truth="y", pred="p", by="g", baseline="g=b")
    found = interval(audit, "sensitivity_difference", group="g=a", versus="g=b")
    assert (audit.verdict, found) == ("pass", pytest.approx([0.0524, 0.3339], abs=5e-5))


def test_equivocal_results_count_as_errors_and_then_each_way():
    counts = [40, 5, 5, 10, 30, 10]
    data = {"y": np.repeat([1, 1, 1, 0, 0, 0], counts), "p": np.repeat([*"10?10?"], counts)}
    audit = anyway.audit(data, truth="y", pred="p", equivocal="?")
    ways = {
        None: [40 / 50, 30 / 50],
        "equivocal=positive": [45 / 50, 30 / 50],
        "equivocal=negative": [40 / 50, 40 / 50],
        "equivocal=excluded": [40 / 45, 30 / 40],
    }
    for at, rates in ways.items():
        assert [audit.value(id, at=at) for id in ("sensitivity", "specificity")] == rates
    cells = [audit.value("count", class_=y, at=f"predicted={p}") for y in "10" for p in "10?"]
    assert (audit.verdict, cells, audit.value("equivocal_rate")) == ("pass", counts, 0.15)


@pytest.mark.parametrize("design", [{}, {"cluster": "pair"}])
def test_an_equivocal_result_is_not_selected_whatever_its_truth(design):
    calls = [*"1111??0000", *"111111?000"] * 8
    data = {"y": [1, 1, 1, 0, 0, 0, 0, 1, 0, 0] * 16, "p": calls, "pair": np.arange(160) // 2}
    data["sex"] = (["F"] * 10 + ["M"] * 10) * 8
    options = {"by": "sex", "baseline": "sex=M", "bootstrap": 5} | design
    audit = anyway.audit(data, truth="y", pred="p", equivocal="?", **options)
    assert (audit.verdict, audit.value("selection_rate")) == ("pass", 0.5)
    ratio = audit.value("selection_rate_ratio", group="sex=F", versus="sex=M")
    assert ratio == pytest.approx(0.4 / 0.6)


def test_one_fold_below_a_half_is_no_sign_of_the_wrong_direction():
    data = {"y": [0, 1] * 6, "s": [0.1, 0.9] * 5 + [0.6, 0.4], "part": np.arange(12) // 2}
    said = [
        " ".join(anyway.compute(data, truth="y", score="s", **{role: "part"}).warnings)
        for role in ("fold", "by")
    ]
    assert ["AUC is below 0.5" in each for each in said] == [False, True]


def test_graded_classes():
    data, options = graded(), {"ordered": "1,0,2", "watch": "kappa_quadratic_wald_lower>0"}
    audit, proba = anyway.audit(data, **GRADED | options), data[["p0", "p1", "p2"]]
    y, called = data.y, proba.to_numpy().argmax(axis=1)
    expected = {
        f"kappa_{weights}": metrics.cohen_kappa_score(y, called, labels=[1, 0, 2], weights=weights)
        for weights in ("linear", "quadratic")
    }
    expected["weighted_auc"] = metrics.roc_auc_score(
        y, proba, multi_class="ovr", average="weighted"
    )
    expected["macro_average_precision"] = metrics.average_precision_score(y, proba)
    assert {id: audit.value(id) for id in expected} == pytest.approx(expected, abs=1e-12)
    ends = [c for c in audit._results.checks if c.statistic == "kappa_quadratic_wald_lower"]
    assert (audit.verdict, ends[0].r_function, ends[0].evidence) == (
        "pass",
        "vcd::Kappa",
        "package",
    )


def test_a_grade_is_tested_against_its_mean_probability(audit):
    rows = study().query("band == 2")
    events, place = rows.y.sum(), {"model": "new", "group": "band=2"}
    found = [
        audit.value(f"grade_{id}", **place) for id in ("rows", "events", "p_value", "fewer_p_value")
    ]
    tests = [
        stats.binomtest(events, len(rows), rows.new.mean(), side) for side in ("greater", "less")
    ]
    assert found == pytest.approx([len(rows), events, *(test.pvalue for test in tests)])


def test_observed_against_expected_and_net_benefit(audit):
    data = study()
    called = data.new >= 0.5
    benefit = ((called & (data.y == 1)).sum() - (called & (data.y == 0)).sum()) / len(data)
    assert audit.value("observed_expected", model="new") == pytest.approx(
        data.y.sum() / data.new.sum()
    )
    assert audit.value("net_benefit_at_threshold", model="new") == pytest.approx(benefit)
    areas = np.array(interval(audit, "auc", model="new"))
    assert interval(audit, "gini", model="new") == pytest.approx(2 * areas - 1)


def test_gains_by_tenths():
    data = study()
    gains = points(anyway.compute(data, truth="y", score="old"), "gains")
    found = data.sort_values("old", ascending=False).y.cumsum()[23::24] / data.y.sum()
    assert gains[:, 1] == pytest.approx(found.to_numpy())
    assert gains[:, 2] == pytest.approx(gains[:, 1] / gains[:, 0])


def test_psi_takes_its_tenths_from_the_baseline(audit):
    base, other = (rows.old.to_numpy() for _, rows in study().groupby("reader"))
    edges = np.r_[0, np.sort(base)[11:-1:12] + 1e-12, 1]
    expected, actual = (np.histogram(each, edges)[0] / 120 for each in (base, other))
    place = {"model": "old", "group": "reader=b", "versus": "reader=a"}
    index = ((actual - expected) * np.log(actual / expected)).sum()
    assert audit.value("psi", **place) == pytest.approx(index)


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    ("before", "now"),
    [([8, 22, 30, 40], [28, 2, 30, 40]), ([4, 4, 92], [7, 1, 92]), ([8, 92], [51, 49])],
)
def test_psi_sees_every_move_between_grades(before, now, direction):
    grades = np.arange(1, len(before) + 1) / 10
    data = {"y": np.arange(200) % 2, "pd": np.repeat([*grades, *grades], [*before, *now])}
    data["sample"] = np.repeat(["dev", "now"], 100)
    options = {"by": "sample", "baseline": "sample=dev", "direction": direction}
    audit = anyway.audit(data, truth="y", score="pd", **options)
    index = (np.subtract(now, before) / 100 * np.log(np.divide(now, before))).sum()
    assert audit.verdict == "pass"
    assert audit.value("psi", group="sample=now", versus="sample=dev") == pytest.approx(index)


def test_the_smooth_curve_shows_what_is_miscalibrated_and_only_that():
    random = np.random.default_rng(4)
    risk = random.beta(1, 3, 20_000)
    y = random.random(20_000) < risk
    inside = []
    for stated in (risk, risk**0.8):
        audit = anyway.compute({"y": y, "p": stated}, truth="y", score="p", level=0.999)
        predicted, _, lower, upper = points(audit, "calibration_lowess").T
        apart = (predicted > 0.05) & (predicted < 0.7)  # at 0 and 1 the two powers meet
        inside.append(np.mean(((lower < predicted) & (predicted < upper))[apart]))
        assert points(audit, "probability_histogram")[:, 1:].sum(axis=0).tolist() == [
            y.sum(),
            (~y).sum(),
        ]
    assert inside == [1, 0]


def test_each_model_has_its_own_direction_in_every_comparison():
    options = {"truth": "y", "score": ["new", "old"], "probabilities": "no", "bootstrap": 5}
    options |= {"venkatraman": 5, "threshold": "youden"}
    turned = anyway.audit(
        study().assign(old=lambda d: -d.old), **options, direction={"old": "lower"}
    )
    plain = anyway.compute(study(), **options)
    assert turned.verdict == "pass"
    for id in ("delong_z", "bootstrap_z", "venkatraman_e", "sensitivity_difference_lower"):
        assert turned.value(id, versus="old") == pytest.approx(plain.value(id, versus="old"))
