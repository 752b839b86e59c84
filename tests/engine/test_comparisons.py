"""Every measure has an interval and differences, and R agrees with each of them."""

import numpy as np
import pytest
from scipy import stats
from study_support import graded
from support import study

import parity
from parity.catalogue import STATISTICS, comparisons, roc
from parity.model.machine import Machine
from parity.qualify.case import Case
from parity.qualify.trial import try_case

IDS = tuple(sorted({id for _, id in STATISTICS}))
TWO = {"truth": "y", "score": ["new", "old"]}
DATA = study(rows=2400)[["y", "new", "old", "reader"]]
POINTS = {
    "partial_auc": (0.7, 1),
    "at_specificity": 0.8,
    "at_sensitivity": 0.9,
    "at_threshold": 0.3,
}
WITHOUT = {
    "auc_variance": "a variance",
    **dict.fromkeys((row.id for row in roc.SMOOTH.statistics), "a model of the curve, for drawing"),
}


def value(criterion, data=DATA, **options):
    audit = parity.compute(data, **TWO | options, require=f"{criterion}>=-0.5")
    return audit.to_frame("criteria").python.item()


def test_each_measure_has_an_interval_and_both_differences():
    families = {family for family, _ in STATISTICS if family in {f.id for f in roc.FAMILIES}}
    rows = [row for (family, _), row in STATISTICS.items() if family in families and row.is_measure]
    between = {(row.id, row.between) for row in STATISTICS.values()}
    for id in {row.id for row in (*rows, *comparisons.MEASURES)} - WITHOUT.keys():
        assert {(f"{id}_lower", None), (f"{id}_upper", None)} <= between
        for kind in ("groups",) if id in comparisons.OF_THE_TRUTH_ALONE else ("groups", "models"):
            parts = "", "_lower", "_upper", "_p_value", "_p_holm"
            assert {(f"{id}_difference{part}", kind) for part in parts} <= between


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (study(120), TWO | POINTS | {"by": "reader", "threshold": "youden"}),
        (study(120), TWO | POINTS | {"by": "reader", "cluster": "patient", "weight": "w"}),
        (graded(90), {"truth": "y", "proba": "p", "ordered": "0,1,2", "by": "reader"}),
    ],
)
def test_r_agrees_with_all_that_can_be_asked_for(data, options):
    trial = try_case(Case("all", data.to_dict("list"), options, asked=IDS), Machine())
    assert trial.faults == trial.gaps == []
    defined = {check.statistic for check in trial.results.checks if check.status == "match"}
    assert {"mcc_difference_lower", "macro_f1_difference_p_holm", "ks_difference_upper"} <= defined


def test_a_difference_of_brier_scores_is_the_paired_t_test():
    losses = [(DATA[name] - DATA.y) ** 2 for name in ("new", "old")]
    test = stats.ttest_rel(*losses)
    assert value("brier_difference[model=new, versus=old]") == pytest.approx(
        (losses[0] - losses[1]).mean()
    )
    for end, expected in zip(("lower", "upper"), test.confidence_interval(), strict=True):
        assert value(f"brier_difference_{end}[model=new, versus=old]") == pytest.approx(expected)


def test_two_models_within_a_subgroup_are_the_audit_of_that_subgroup():
    alone = DATA[DATA.reader == "b"]
    for id in ("auc_difference_lower", "f1_difference_upper", "recall_difference_lower"):
        within = value(f"{id}[model=new, versus=old, reader=b]", by="reader")
        assert within == pytest.approx(value(f"{id}[model=new, versus=old]", alone), abs=1e-12)


def test_a_p_value_is_below_5_percent_just_where_the_interval_excludes_0():
    seen = set()
    for seed in range(12):
        audit = parity.compute(study(60, seed)[["y", "new", "old"]], **TWO)
        for id in ("f1_difference", "brier_difference", "ppv_difference"):
            lower, upper, p = (
                audit.value(f"{id}_{part}") for part in ("lower", "upper", "p_value")
            )
            assert (p < 0.05) == (not lower <= 0 <= upper)
            seen.add(p < 0.05)
    assert seen == {True, False}


def test_one_models_gaps_change_no_number_of_another():
    gaps = DATA.assign(old=DATA.old.where((DATA.y == 0) | (np.arange(len(DATA)) % 4 > 0)))
    options = {"truth": "y", "missing": "drop", "by": "reader", "threshold": "youden"}
    both = parity.audit(gaps, score=["new", "old"], **options)
    found = {check.key: check.python for check in both._results.checks}
    for name, rows in (("new", gaps), ("old", gaps.dropna())):
        alone = parity.compute(rows, score=name, **options)._results.checks
        assert {c.key: found[c.key] for c in alone} == pytest.approx(
            {c.key: c.python for c in alone}
        )
    shared = parity.compute(gaps.dropna(), **TWO)
    assert both.verdict == "pass"
    assert both.value("auc_shared") == pytest.approx(shared.value("auc", model="new"))
    assert both.value("auc_difference_lower") == pytest.approx(shared.value("auc_difference_lower"))


def test_at_a_stated_prevalence_both_models_are_reweighted_on_the_rows_that_they_share():
    rows = study()
    rows.loc[(rows.y == 1) & (rows.index % 3 == 0), "old"] = None
    options = {"truth": "y", "score": ["new", "old"], "prevalence": 0.1, "missing": "drop"}
    asked = "brier_difference_upper[versus=old]<0.5"
    audit = parity.audit(rows[["y", "new", "old"]], **options, watch=asked)
    shared = rows.dropna()
    errors = ((shared.new - shared.y) ** 2 - (shared.old - shared.y) ** 2).groupby(shared.y).mean()
    found = audit.value("brier_difference", model="new", versus="old", at="prevalence=0.1")
    assert found == pytest.approx(0.9 * errors[0] + 0.1 * errors[1])
    assert audit.verdict == "pass"
