"""The rows needed: a study of that size has the stated width or power."""

import numpy as np
import pytest
from scipy.stats import norm, rankdata

import parity

RANDOM = np.random.default_rng(11)


@pytest.fixture(scope="module")
def paired_tests():
    """Of 100 positives in 400 rows, 70 are found by both, 15 by a alone and 5 by b alone."""
    truth = np.repeat([1, 0], [100, 300])
    a = np.repeat([1, 1, 0, 0, 1, 0], [70, 15, 5, 10, 30, 270])
    b = np.repeat([1, 0, 1, 0, 1, 0], [70, 15, 5, 10, 30, 270])
    options = {"power": 0.8, "margin": 0.05, "width": 0.1}
    return parity.audit(truth=truth, score={"a": a}, comparator={"b": b}, **options)


def test_the_rows_for_a_width_are_the_fewest_that_give_it(paired_tests):
    def width(positives):
        """Wilson's ends are the shares p for which (0.85 - p)² = z² p (1 - p) / n."""
        spread = norm.ppf(0.975) ** 2 / positives
        return np.ptp(np.roots([1 + spread, -1.7 - spread, 0.85**2]))

    rows = paired_tests.value("sensitivity_rows_for_width", model="a")
    positives = int(rows) // 4
    assert (paired_tests.verdict, rows % 4) == ("pass", 0)
    assert width(positives) <= 0.1 < width(positives - 1)


def score_statistic(gained, lost, size, null):
    linear = (2 * size - gained + lost) * null - gained - lost
    likely = (np.sqrt(linear**2 + 8 * size * lost * null * (1 - null)) - linear) / (4 * size)
    return (gained - lost - size * null) / np.sqrt(size * (2 * likely + null * (1 - null)))


@pytest.mark.parametrize(("name", "null"), [("gap", 0), ("margin", -0.05)])
def test_a_paired_study_of_that_size_has_that_power(paired_tests, name, null):
    positives = round(paired_tests.value(f"sensitivity_rows_for_{name}") / 4)
    gained, lost, _ = RANDOM.multinomial(positives, [0.15, 0.05, 0.8], 20_000).T
    rejected = score_statistic(gained, lost, positives, null) > norm.ppf(0.975)
    assert 0.8 <= rejected.mean() < 0.85  # the formulas err on the safe side in small studies


def test_no_study_shows_what_is_not_so(paired_tests):
    assert paired_tests.value("sensitivity_rows_for_margin_reversed") is None
    assert paired_tests.value("specificity_rows_for_gap") is None
    assert paired_tests.value("specificity_rows_for_margin") > 0


def test_the_auc_has_that_width_and_power_in_resamples_of_that_size():
    truth = np.arange(1000) % 2
    shared = RANDOM.normal(size=1000)
    a, b = (0.8 * shared + 0.6 * RANDOM.normal(size=1000) + gain * truth for gain in (1.3, 1.05))
    options = {"threshold": "none", "power": 0.8, "margin": 0.02, "width": 0.1}
    audit = parity.audit(truth=truth, score={"a": a, "b": b}, **options)

    def areas(statistic, **place):
        half = round(audit.value(statistic, **place) / 2)
        drawn = 2 * RANDOM.integers(0, 500, (1000, 2 * half)) + (np.arange(2 * half) < half)
        ranks = (rankdata(score[drawn], axis=1)[:, :half].mean(axis=1) for score in (a, b))
        return [(each - (half + 1) / 2) / half for each in ranks]

    assert audit.verdict == "pass"
    assert 3.92 * areas("auc_rows_for_width", model="a")[0].std() == pytest.approx(0.1, rel=0.06)
    for name, null in (("gap", 0), ("margin", -0.02)):
        gaps = np.subtract(*areas(f"auc_rows_for_{name}"))
        assert np.mean(gaps - 1.96 * gaps.std() > null) == pytest.approx(0.8, abs=0.045)
