"""The quick formulas against the slow definitions, and against what holds without censoring."""

import numpy as np
import pytest

import parity
from parity.engine.survival import at_horizon, calibration, concordance
from parity.engine.survival.conventions import estimate
from parity.engine.survival.follow_up import FollowUp
from parity.model.outcome import CENSORED, COMPETING, EVENT

HORIZON = 5
TIMED = {"truth": "status", "positive": 1, "time": "time", "horizon": HORIZON, "score": "risk"}


def tied(seed, rows=40, kinds=3):
    random = np.random.default_rng(seed)
    times = random.integers(1, 9, rows).astype(float)
    return times, random.integers(0, kinds, rows), random.integers(1, 9, rows)


def still_followed_before(time, times, status):
    earlier = np.unique(times[times < time])
    lost = [np.sum((times == each) & (status == CENSORED)) for each in earlier]
    return np.prod([1 - n / (n + np.sum(times > t)) for n, t in zip(lost, earlier, strict=True)])


@pytest.mark.parametrize("seed", range(4))
def test_the_concordances_are_sums_over_all_pairs(seed):
    times, status, ranks = tied(seed)
    case, competes = ((times <= HORIZON) & (status == kind) for kind in (EVENT, COMPETING))
    followed = np.array([still_followed_before(time, times, status) for time in times])
    later = (times[:, None] < times) | ((times[:, None] == times) & ~case)
    earlier = (times[:, None] > times) & competes
    score = (1 + np.sign(ranks[:, None] - ranks)) / 2
    weights = (later / followed[:, None] + earlier / followed) / followed[:, None]
    follow_up = FollowUp.of(times, status, HORIZON)
    for measure, pairs in (concordance.harrell_c, later | earlier), (concordance.uno_c, weights):
        expected = (pairs * score)[case].sum() / pairs[case].sum()
        assert measure(follow_up, ranks).value == pytest.approx(expected, abs=1e-13)
        assert estimate(measure.__name__, times, status, ranks, HORIZON) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_pseudo_observations_are_the_jackknife(seed):
    times, status, _ = tied(seed)
    follow_up, rows = FollowUp.of(times, status, HORIZON), np.arange(len(times))
    without = [follow_up.among(rows != row).observed_risk.value for row in rows]
    expected = len(rows) * follow_up.observed_risk.value - (len(rows) - 1) * np.array(without)
    assert follow_up.pseudo_observations() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "measure",
    [
        lambda follow_up, ranks: follow_up.observed_risk,
        lambda follow_up, ranks: calibration.observed_expected(follow_up, ranks / 10),
        lambda follow_up, ranks: at_horizon.net_benefit(follow_up, ranks >= 3, 0.3),
        concordance.harrell_c,
    ],
)
def test_an_influence_is_the_derivative_by_the_rows_weight(measure):
    times, status, ranks = tied(1)
    weights, nudge = np.linspace(0.5, 2, len(times)), 1e-7

    def at(weights):
        return measure(FollowUp.of(times, status, HORIZON, weights), ranks)

    moved = np.array([at(weights + nudge * row).value for row in np.eye(len(times))])
    assert at(weights).influence == pytest.approx((moved - at(weights).value) / nudge, abs=1e-7)


def values(audit):
    return {c.statistic: c for c in audit._results.checks if not c.at and c.python is not None}


@pytest.mark.parametrize("end_of_the_others", [HORIZON, HORIZON + 1])
def test_without_censoring_the_measures_are_the_binary_ones(end_of_the_others):
    random = np.random.default_rng(2)
    risk = np.round(random.uniform(0.05, 0.95, 150), 2)
    status = (random.random(150) < risk).astype(int)
    times = np.where(status, random.integers(1, HORIZON + 1, 150), end_of_the_others)
    rows = {"status": status, "risk": risk}
    timed = values(parity.compute(rows | {"time": times}, **TIMED, threshold=0.4))
    binary = values(parity.compute(rows, truth="status", score="risk", threshold=0.4))
    shares = ["sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative"]
    same = "auc brier scaled_brier observed_expected accuracy f1 net_benefit_at_threshold"
    for id in [*same.split(), *(id + end for id in shares for end in ("", "_lower", "_upper"))]:
        assert timed[id].python == pytest.approx(binary[id].python, abs=1e-12), id
    for id in "roc_curve", "net_benefit":
        assert np.allclose(timed[id].curve.python, binary[id].curve.python, atol=1e-12), id
    tenths = (np.array(each["calibration_curve"].curve.python) for each in (timed, binary))
    assert np.allclose(*(points[:, :2] for points in tenths), atol=1e-12)
    assert timed["observed_risk"].python == pytest.approx(status.mean())


def test_whole_sampling_weights_give_the_values_of_repeated_rows():
    times, status, ranks = tied(3, 60, kinds=2)
    rows = {"time": times, "status": 1 - status, "risk": ranks / 10, "w": ranks % 3 + 1}
    weighted, repeated = (
        values(parity.compute(rows, **TIMED, weight="w", weight_type=kind))
        for kind in ("sampling", "frequency")
    )
    same = "auc harrell_c uno_c brier scaled_brier observed_expected ppv median_follow_up"
    for id in same.split():
        assert weighted[id].python == pytest.approx(repeated[id].python, abs=1e-12), id


@pytest.mark.parametrize(
    ("risk", "reason"),
    [
        ([0.9, 0.8, 0.7, 0.2, 0.1], "slope is infinite"),
        ([1.0, 0.3, 0.7, 0.5, 0.1], "A risk is 1"),
        ([0.4] * 5, "do not vary"),
    ],
)
def test_a_slope_that_does_not_exist_is_undefined_with_its_reason(risk, reason):
    rows = {"time": [1, 2, 3, 6, 7], "status": [1, 1, 1, 0, 0], "risk": risk}
    checks = parity.compute(rows, **TIMED)._results.checks
    (slope,) = (check for check in checks if check.statistic == "calibration_slope")
    assert slope.python is None
    assert reason in slope.reason.text
