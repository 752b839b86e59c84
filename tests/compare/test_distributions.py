"""The population stability index since an earlier audit."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from support import scored

import parity

BEFORE = pd.DataFrame(scored(400, 1)).assign(grade=np.repeat([*"ABCD"], [200, 100, 60, 40]))
NOW = pd.DataFrame(scored(300, 2)).assign(
    risk=lambda rows: rows.risk**1.5, grade=np.repeat([*"ABCE"], [90, 120, 60, 30])
)
RISK = {"truth": "truth", "score": "risk"}


def index(now, before):
    now, before = np.array(now), np.array(before)
    return ((now - before) * np.log(now / before)).sum()


def test_both_indexes_are_checked_by_r_and_judged(tmp_path):
    parity.audit(BEFORE, **RISK, grade="grade").write(tmp_path, pdf=False)
    criteria = "psi<=0.01", "psi_grades<=2", "psi_scores_lower<=0.25"
    audit = parity.audit(
        NOW, **RISK, grade="grade", previous=tmp_path / "results.json", require=criteria
    )
    edges = np.r_[0, np.quantile(BEFORE.risk, np.arange(1, 10) / 10, method="midpoint"), 1]
    over_scores = index(np.histogram(NOW.risk, edges)[0] / 300, [0.1] * 10)
    # D has gone and E is new: an empty grade counts as half a row.
    over_grades = index([0.3, 0.4, 0.2, 0.5 / 300, 0.1], [0.5, 0.25, 0.15, 0.1, 0.5 / 400])
    frame = audit.to_frame("criteria")
    assert list(frame.r[:2]) == pytest.approx([over_scores, over_grades])
    assert (audit.verdict, list(frame.status)) == ("pass", ["missed", "met", "met"])
    assert f"{over_scores:.4f} (" in audit._repr_html_().partition("<details>")[0]


@pytest.mark.parametrize("options", [{}, {"direction": "lower"}, {"weight": "size"}])
def test_it_equals_the_index_between_two_groups_of_one_audit(options):
    sign = -1 if "direction" in options else 1
    both = pd.concat([BEFORE.assign(year=1), NOW.assign(year=2)], ignore_index=True)
    both = both.assign(risk=sign * both.risk.clip(0.25).round(2), size=1 + both.marker.abs() / 7)
    options = RISK | options | {"threshold": sign * 0.5}
    earlier = parity.compute(both[both.year == 1], **options)
    audit = parity.audit(both[both.year == 2], **options, previous=earlier)
    stacked = parity.compute(both, **options, by="year", baseline="year=1")
    assert audit.value("psi_scores") == pytest.approx(stacked.value("psi", group=2))
    assert audit.verdict == "pass"


def from_an_older_release(rows):
    audit = parity.compute(rows, **RISK)
    kept = [each for each in audit._results.checks if each.statistic != "score_distribution"]
    audit._results = replace(audit._results, checks=tuple(kept))
    return audit


def test_older_results_lend_their_histogram_if_it_is_fine_enough():
    before, now = (np.repeat(np.arange(20) / 20, each) for each in ([20] * 20, [5, 25] * 10))
    # The first score of each twentieth stays on its edge.
    before, now = (x + (np.arange(len(x)) - x.searchsorted(x)) / 1000 for x in (before, now))
    audit = parity.audit(
        NOW.assign(risk=now), **RISK, previous=from_an_older_release(BEFORE.assign(risk=before))
    )
    assert audit.value("psi_scores") == pytest.approx(index([5 / 300, 25 / 300] * 10, [0.05] * 20))
    assert audit.verdict == "pass"
    rare = from_an_older_release(BEFORE.assign(risk=BEFORE.risk / 30))
    with pytest.raises(parity.InputError, match="keep too little of the scores"):
        parity.compute(NOW, **RISK, previous=rare, by="site", require="psi<=0.1")
