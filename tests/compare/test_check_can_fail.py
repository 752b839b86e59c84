"""A check that cannot fail is worth nothing."""

from dataclasses import replace

import numpy as np
import pytest

from parity import pipeline
from parity.catalogue import STATISTICS, design, probabilities, roc, table
from parity.catalogue.plan import expected_checks
from parity.compare.checks import compare, tally, verdict
from parity.compare.judge import judge
from parity.compare.tolerances import TOLERANCES
from parity.load import load
from parity.model.machine import Machine
from parity.model.place import Key
from parity.model.readings import Readings
from parity.model.settings import Settings
from parity.qualify.planted import hosts, nudged, readings_of


class Audited:
    def __init__(self, host):
        self.settings = Settings.from_options(host.options)
        self.sample = load(host.data, self.settings)
        self.python, self.r = readings_of(self.sample, self.settings, Machine())
        self.expected = expected_checks(self.sample, self.settings)

    def conclude(self, python, r):
        return pipeline.conclude(pipeline.Plan(self.sample, self.settings), python, r, "")


@pytest.fixture(scope="module")
def audits():
    return [Audited(host) for host in hosts()]


def without(readings, key):
    return Readings({each: value for each, value in readings.values.items() if each != key})


def test_these_audits_pass_and_cover_what_a_study_of_classes_gets_unasked(audits):
    assert [each.conclude(each.python, each.r).verdict for each in audits] == ["pass"] * 5
    covered = {(check.family, check.row.id) for each in audits for check in each.expected}
    families = (*table.FAMILIES, *roc.FAMILIES, *probabilities.FAMILIES, *design.FAMILIES)
    shown = {(f.id, row.id) for f in families for row in f.statistics if row.shown and row.valid}
    needing_six_classes = {name for name in shown if name[1].startswith(("top_3", "top_5"))}
    assert shown - covered == needing_six_classes


def test_keys_identify_checks_and_no_side_computes_an_uncatalogued_statistic(audits):
    for each in audits:
        assert len({check.key for check in each.expected}) == len(each.expected)
        computed = {key.statistic for key in (*each.python.values, *each.r.values)}
        assert computed <= {statistic for _, statistic in STATISTICS}


def test_nudging_each_python_value_turns_exactly_that_check(audits):
    for each in audits:
        # One check of each statistic shows as much as all, and a few of its neighbours suffice.
        for at in {(c.family, c.row.id): at for at, c in enumerate(each.expected)}.values():
            check, near = each.expected[at], each.expected[max(0, at - 10) : at + 10]
            changed = {check.key: nudged(each.python.values[check.key], check)}
            checks = compare(near, Readings(each.python.values | changed), each.r)
            assert [c.key for c in checks if c.status == "mismatch"] == [check.key]
            assert verdict(tally(checks)) == "fail"


@pytest.mark.parametrize("lost_by", ["python", "r", "both"])
def test_dropping_any_value_is_never_a_pass(audits, lost_by):
    each = audits[1]
    for at, check in list(enumerate(each.expected))[::7]:
        near = each.expected[max(0, at - 10) : at + 10]
        python = each.python if lost_by == "r" else without(each.python, check.key)
        r = each.r if lost_by == "python" else without(each.r, check.key)
        checks = compare(near, python, r)
        assert [c.key for c in checks if c.status == "unchecked"] == [check.key]
        assert verdict(tally(checks)) == "incomplete"


def test_no_checks_is_no_pass():
    assert verdict(tally([])) == "incomplete"


@pytest.mark.parametrize("spoil", [lambda c: c[:-1], lambda c: c[:, :1], lambda c: c[::-1]])
def test_a_curve_of_another_shape_or_order_mismatches(audits, spoil):
    each, key = audits[1], Key("roc_curve", "a")
    python = Readings(each.python.values | {key: spoil(each.python.values[key])})
    assert each.conclude(python, each.r).verdict == "fail"


def test_r_computes_from_its_own_rows(audits):
    each = audits[1]
    first = each.sample.models[0]
    other = each.sample.with_target(
        models=(replace(first, score=1 - first.score), each.sample.models[1])
    )
    _, misled = readings_of(other, each.settings, Machine())
    failed = {c.model for c in each.conclude(each.python, misled).checks if c.status == "mismatch"}
    assert failed == {"a"}


@pytest.mark.parametrize(
    ("kind", "python", "r", "status"),
    [
        ("p_value", 1e-30, 1e-10, "mismatch"),
        ("p_value", 0.0, 1e-250, "mismatch"),
        ("p_value", 0.0, 1e-310, "match"),
        ("variance", 1e-14, 2e-14, "mismatch"),
        ("real", 0.5, 0.5 + 1e-11, "mismatch"),
        ("real", 0.5, 0.5 + 1e-15, "match"),
        ("real", np.nan, 0.0, "mismatch"),
        ("real", np.nan, np.nan, "both_undefined"),
        ("real", np.inf, np.inf, "match"),
        ("real", np.inf, 1e308, "mismatch"),
        ("real", np.inf, -np.inf, "mismatch"),
        ("exact", 5e-324, 0.0, "mismatch"),
    ],
)
def test_tolerances(kind, python, r, status):
    assert judge(python, r, TOLERANCES[kind])[0] == status
    assert judge(r, python, TOLERANCES[kind])[0] == status
