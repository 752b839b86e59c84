"""What became significantly worse."""

import numpy as np
import pytest
from scipy.stats import norm

import parity
from parity.compare.worse import worse

TRUTH = np.repeat(np.arange(6), 100)


def calls(*right):
    """So many of each class are right, and the rest are taken for the next class."""
    return np.where(np.arange(600) % 100 < np.repeat(right, 100), TRUTH, (TRUTH + 1) % 6)


OLD, NEW = calls(60, 60, 60, 60, 77, 80), calls(85, 85, 85, 85, 45, 78)


def losses(audit):
    return [
        (x.check.model, x.other, x.check.statistic, x.class_name) for x in worse(audit._results)
    ]


def test_a_class_that_fell_leads_although_the_model_is_ahead():
    audit = parity.compute(truth=TRUTH, pred={"old": OLD, "new": NEW}, names={4: "fox"})
    assert audit.value("accuracy_difference", model="new", versus="old") > 0.1
    assert losses(audit) == [("new", "old", "sensitivity", "fox")]
    [sentence] = audit.worse
    assert sentence.startswith("Recall (fox): new is worse than old, 0.450 against 0.770 (Holm")
    lead = audit._repr_html_()
    assert lead.index(sentence[:50]) < lead.index("NOT CHECKED")


def test_without_a_stated_order_both_ways_are_shown_and_the_leaders_loss_first():
    options = {"truth": TRUTH, "pred": {"a": OLD, "b": NEW}}
    first, *others = losses(parity.compute(**options))
    assert first == ("b", "a", "sensitivity", "4")
    assert {model for model, *_ in others} == {"a"}
    assert losses(parity.compute(**options, watch="accuracy_difference[versus=a]>0")) == [first]
    assert losses(parity.compute(**options, watch="accuracy_difference[versus=b]<0"))[0] == first
    options = {"truth": TRUTH, "pred": {"b": NEW}, "comparator": {"a": OLD}}
    assert losses(parity.compute(**options)) == [first]


def test_a_class_that_fell_since_the_earlier_audit_is_named():
    earlier = parity.compute(truth=TRUTH, pred=OLD)
    [found] = worse(parity.compute(truth=TRUTH, pred=NEW, previous=earlier)._results)
    assert (found.other, found.class_name, found.value, found.other_value) == (
        None,
        "4",
        0.45,
        0.77,
    )
    # Close to the usual test of two proportions, and then adjusted for the few larger changes.
    p = 2 * norm.sf(0.32 / np.sqrt(0.61 * 0.39 / 50))
    assert p < found.p_holm < 20 * p


@pytest.mark.parametrize("threshold", [0.5, 0.8])
def test_neither_chance_nor_another_threshold_makes_a_model_worse(threshold):
    random, truth = np.random.default_rng(4), np.arange(2000) % 2
    before, now = (norm.cdf(random.normal(truth - 0.5)) for _ in range(2))
    earlier = parity.compute(truth=truth, score=before)
    assert parity.compute(truth=truth, score=now, previous=earlier, threshold=threshold).worse == []
