"""Near-perfect models, on which an iterative fit can stop short."""

from pathlib import Path

import numpy as np
import pytest

import parity
from parity.engine.classification import logistic
from parity.qualify.random_cases import near_perfect

FILES = Path(__file__).with_name("files")


@pytest.mark.parametrize(
    ("name", "slope"), [("small_group.csv", 5.7358), ("near_perfect_small.csv", 5.9288)]
)
def test_both_sides_reach_the_slope(name, slope):
    audit = parity.audit(FILES / name, truth="y", score="p")
    assert audit.verdict == "pass"
    assert audit.value("calibration_slope") == pytest.approx(slope, abs=5e-5)


def test_many_near_perfect_models_pass_by_glm_and_without_it():
    sources = set()
    for seed in range(40):
        data, options = near_perfect(np.random.default_rng(seed))
        audit = parity.audit(data, **options)
        assert audit.verdict == "pass", seed
        fits = [c for c in audit._results.checks if c.statistic.startswith("calibration_")]
        sources |= {(fit.evidence, fit.r_function) for fit in fits}
    assert {("package", "stats::glm.fit"), ("derived", "stats::uniroot")} <= sources


def test_a_fit_that_python_does_not_finish_is_neither_a_match_nor_a_difference(monkeypatch):
    monkeypatch.setattr(logistic, "MOST_NEWTON_STEPS", 1)
    audit = parity.audit(FILES / "small_group.csv", truth="y", score="p")
    assert audit.verdict == "incomplete"
    assert audit._results.tally.mismatch == 0
