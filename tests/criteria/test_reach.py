"""Criteria reach every number of every kind of audit, and mean the one that they name."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from support import multiclass, scored

import parity
from parity.catalogue import STATISTICS
from parity.catalogue.plan import Offer
from parity.criteria.points import BY_BAYES_RULE
from parity.criteria.scope import covered
from parity.criteria.syntax import parse
from parity.model.shape import Shape
from parity.model.values import THRESHOLD_RULES

ROWS = np.arange(120)
CASES = pd.DataFrame(scored(120)).assign(
    site=np.array(["North", "South", "East"])[ROWS // 2 % 3],
    split=ROWS // 40,
    band=lambda cases: np.where(cases.risk > 0.5, "B", "A"),
    call=lambda cases: np.where(ROWS % 7 == 0, "unsure", np.where(cases.marker > 5, "yes", "no")),
    nurse=lambda cases: np.where(cases.marker > 2, "yes", "no"),
)
GROUPS = {"score": "risk", "by": "site", "baseline": "site=North"}
AUDITS = {
    "diagnostic": {"score": ["risk", "marker"], "comparator": "call", "equivocal": "unsure"}
    | {"at_specificity": 0.9, "bootstrap": 200},
    "risk": GROUPS | {"grade": "band", "prevalence": 0.2, "fold": "split"},
    "clustered": GROUPS | {"cluster": ROWS // 3, "weight": 1 + ROWS % 4 / 3},
}


def compute(*criteria, **options):
    return parity.compute(CASES, truth="truth", **options, require=criteria)


@cache
def audit_of(name):
    if name == "graded":
        return parity.compute(multiclass("abc"), truth="truth", proba="p_", ordered="a,b,c")
    return compute(**AUDITS[name])


@pytest.mark.parametrize("name", [*AUDITS, "graded"])
def test_each_number_can_be_named_alone(name):
    audit = audit_of(name)
    results = audit._results
    offer = Offer(Shape.of(audit._sample), results.settings)
    # One of each kind of place: the rest differ only by their labels.
    kinds = {(c.family, c.statistic, c.at, bool(c.group)): c for c in results.checks if not c.curve}
    for check in kinds.values():
        assert audit.value(**check.key.fields) == check.python
        if STATISTICS[check.family, check.statistic].drawn or check.at in THRESHOLD_RULES:
            continue
        stated = results.settings.prevalence
        if stated and check.key.at and check.key.at.kind == "grade":
            continue  # a grade within a segment cannot be had at the stated prevalence
        cells = *check.key.cells[1:-1], check.at or (stated and "sample")
        places = zip(("model", "class", "group", "versus", "at"), cells, strict=True)
        text = f"{check.statistic}[{', '.join(f'{a}={b}' for a, b in places if b)}]>0"
        if STATISTICS[check.family, check.statistic].measure in BY_BAYES_RULE:
            text = text.replace(", at=sample", "")
        found = covered(parse(text), offer)
        assert [(each.check.key, each.turned) for each in found] == [(check.key, False)]


def test_a_bare_criterion_means_the_headline():
    criteria = "sensitivity[model=call]>0", "sensitivity[model=call, equivocal=excluded]>0"
    frame = compute(*criteria, score="risk", comparator="call", equivocal="unsure").to_frame(
        "criteria"
    )
    calls = CASES.call[CASES.truth == "yes"]
    assert list(frame.python) == pytest.approx(
        [np.mean(calls == "yes"), np.mean(calls[calls != "unsure"] == "yes")]
    )


def test_non_inferiority_to_a_comparator_needs_no_order():
    criterion = "sensitivity_difference_lower>=-0.05"
    audit = compute(criterion, score="risk", comparator="nurse")
    [row] = audit.to_frame("criteria").itertuples()
    assert (row.order, row.python) == ("risk minus nurse", audit.value(row.statistic))


def test_a_baseline_states_the_order_and_a_turned_ratio_inverts():
    criteria = ["ppv_difference[site=*]>=-0.1", "selection_rate_ratio_lower[site=North]>=0.8"]
    audit, other = compute(*criteria, **GROUPS), compute(**GROUPS | {"baseline": "site=East"})
    values = audit.to_frame("criteria").set_index("order").python
    assert list(values.index[:2]) == ["site=East minus site=North", "site=South minus site=North"]
    assert values["site=North over site=East"] == pytest.approx(
        other.value("selection_rate_ratio_lower", group="North")
    )


@pytest.mark.parametrize(
    ("criterion", "groups"),
    [
        ("auc[group=*]>0", {"site=East", "site=North", "site=South"}),
        ("auc[fold=*]>0", {"split=0", "split=1", "split=2"}),
        ("auc[split=1]>0", {"split=1"}),
        ("grade_p_value>0.01", {"band=A", "band=B"}),
        ("grade_p_value[grade=B]>0.01", {"band=B"}),
    ],
)
def test_folds_and_grades_are_no_subgroups(criterion, groups):
    audit = compute(criterion, **AUDITS["risk"] | {"prevalence": None})
    assert set(audit.to_frame("criteria").group) == groups


@pytest.mark.parametrize(
    ("criterion", "told"),
    [
        ("psi[site=North]<0.1", "cannot be turned round"),
        ("ppv_difference[group=*]>0", "band=A minus band=B, or the reverse"),
        ("kappa_linear>0", "ordered="),
        ("auc_fold_sd<0.1", "fold="),
    ],
)
def test_what_would_cover_less_than_it_says_is_refused(criterion, told):
    with pytest.raises(parity.InputError, match=told):
        compute(criterion, **GROUPS | {"by": ["site", "band"]})


def test_what_the_design_leaves_out_is_refused_with_the_reason():
    left_out = audit_of("clustered")._results.left_out
    present = {check.statistic for check in audit_of("clustered")._results.checks}
    name, reason = next(
        (name, each.reason)
        for each in left_out
        for _, name in each.statistics
        if name not in present
    )
    with pytest.raises(parity.InputError, match=f"{name} is left out") as refusal:
        compute(f"{name}>0", **AUDITS["clustered"])
    assert str(reason)[:30] in str(refusal.value)
