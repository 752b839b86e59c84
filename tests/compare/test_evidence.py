"""Each check says how strong it is."""

import math

import pytest
from support import study

import parity
from parity.catalogue import STATISTICS
from parity.demo import OPTIONS, PREDICTIONS


def checks_of(controls, cases, **options):
    data = {"y": [0] * len(controls) + [1] * len(cases), "a": [*controls, *cases]}
    data |= {"b": options.pop("b")} if "b" in options else {}
    audit = parity.audit(data, truth="y", score=list(data)[1:], assume="direction", **options)
    assert audit.verdict == "pass"
    return {c.statistic: c for c in audit._results.checks if c.model == "a" and not c.at}


@pytest.mark.current_r
def test_most_measures_of_the_demo_come_from_packages():
    checks = parity.audit(PREDICTIONS, **OPTIONS)._results.checks
    assert all(check.evidence and check.r_function for check in checks)
    rows = [(check, STATISTICS[check.family, check.statistic]) for check in checks]
    values = [check.evidence for check, row in rows if row.is_measure]
    assert values.count("package") >= 0.8 * len(values)


def test_our_own_arithmetic_is_called_derived():
    checks = checks_of([0.1, 0.2, 0.6], [0.4, 0.7, 0.9])
    said = {name: (checks[name].evidence, checks[name].r_function) for name in checks}
    assert said["auc"] == ("package", "pROC::auc")
    assert said["gini_lower"] == ("derived", "pROC::ci.auc")
    assert said["macro_f1"] == ("package", "yardstick::f_meas")
    assert said["observed_expected"] == ("derived", "base::sum")
    assert said["sensitivity_lower"] == ("derived", "stats::prop.test")  # widened for 3 rows


@pytest.mark.current_r
def test_under_a_design_survey_gives_what_it_offers():
    data = study(rows=2400)
    options = {"truth": "y", "score": ["new", "old"], "cluster": "patient", "weight": "w"}
    audit = parity.audit(data[["y", "new", "old", "patient", "w"]], **options)
    said = {
        c.statistic: (c.evidence, c.r_function) for c in audit._results.checks if c.model == "new"
    }
    assert audit.verdict == "pass"
    assert said["observed_expected"] == said["brier"] == ("package", "survey::svyratio")
    assert said["calibration_slope_lower"] == ("package", "survey::svyglm")
    assert said["sensitivity_lower"] == ("package", "survey::svyciprop")
    for id in ("kappa", "f1", "mcc", "macro_f1", "brier", "brier_difference", "f1_difference"):
        assert said[f"{id}_lower"] == ("package", "survey::svycontrast")
    # Our own code goes back from the logarithm, and tells PropCIs an effective size.
    assert said["observed_expected_lower"] == ("derived", "survey::svycontrast")
    assert said["sensitivity_difference_lower"] == ("derived", "PropCIs::scoreci.mp")


@pytest.mark.parametrize(
    ("controls", "cases", "options", "statistic", "raw"),
    [
        ([1, 2, 3], [4, 5, 6], {"b": [1] * 6}, "delong_p_value", lambda p: p == 0),
        ([1, 2, 3], [4, 5, 6], {"b": [1] * 6}, "delong_z", math.isinf),
        ([61, 62, 63, 71], [70], {"bootstrap": 200}, "auc_boot_lower", lambda low: low < 0.5),
        ([0.1, 0.2], [0.7, 0.9], {}, "calibration_slope", lambda slope: slope > 10),
        ([4, 5, 2], [1, 3, 0], {"power": 0.8}, "power", lambda power: 0 < power < 1),
    ],
)
def test_a_withheld_number_is_kept(controls, cases, options, statistic, raw):
    check = checks_of(controls, cases, **options)[statistic]
    assert (check.evidence, check.status, check.r) == ("withheld", "both_undefined", None)
    assert raw(check.r_raw)


def test_without_r_there_is_no_evidence():
    assert not parity.compute(PREDICTIONS, **OPTIONS)._results.evidence
