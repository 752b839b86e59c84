"""A quick version of `make coverage`. With so few studies it catches only a wrong method."""

import numpy as np
import pytest

from benchmarks import interval_coverage as simulation
from benchmarks.simulated_studies import SCENARIOS

CLUSTERED_AND_WEIGHTED, TEN_EVENTS_NEAR_1, CLUSTERED = SCENARIOS[3], SCENARIOS[9], SCENARIOS[1]
SOME = simulation.subjects("auc sensitivity f1 kappa brier observed_expected")


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(simulation, "POPULATION", 100_000)


@pytest.mark.parametrize("scenario", [CLUSTERED_AND_WEIGHTED, TEN_EVENTS_NEAR_1])
def test_neither_side_of_an_interval_misses_often(scenario):
    missed = simulation.misses(scenario, SOME, 200)
    assert missed.max() <= 6
    assert 0.5 < missed.mean() < 3.5


def test_ignoring_the_design_would_be_caught():
    as_plain = CLUSTERED_AND_WEIGHTED._replace(cluster_size=1, weighted=False)
    assert simulation.misses(CLUSTERED_AND_WEIGHTED, SOME[:2], 100, as_plain).sum(axis=1).min() > 12


def test_delongs_own_lower_bound_would_be_caught():
    assert simulation.misses(TEN_EVENTS_NEAR_1, simulation.AS_PUBLISHED[:1], 200)[0, 0] > 12


def test_the_clustered_grade_tests_hold_their_size():
    tests = [each for each in simulation.TESTS if "grade" in each.where]
    assert (np.nanmax(simulation.sizes(CLUSTERED, tests, 300), axis=0) <= [6, 2]).all()
