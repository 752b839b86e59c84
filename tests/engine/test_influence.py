"""An influence function is the derivative of its measure by a row's weight."""

from dataclasses import replace

import numpy as np
import pytest
from study_support import graded
from support import study

from parity.catalogue.plan import Offer
from parity.catalogue.row import Need
from parity.engine.classification.averages import measure
from parity.engine.classification.influence import estimate
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.rows import Rows
from parity.load import load
from parity.model.settings import Settings
from parity.model.shape import Shape

STEP = 1e-6
# Their influence smooths over the steps of the curve, so the simulations are their oracle.
SMOOTHED = {"other_rate", "partial_auc", "partial_auc_corrected"}
BINARY = {"score": "new", "at_threshold": 0.3, "at_specificity": 0.8, "partial_auc": (0.7, 1)}


@pytest.mark.parametrize(
    ("data", "options", "least"),
    [
        (study(), BINARY, 45),
        (study(), BINARY | {"prevalence": 0.1}, 45),
        (graded(), {"proba": "p", "ordered": "0,1,2"}, 70),
        (graded(), {"proba": "p", "background": "1"}, 70),
    ],
)
def test_it_equals_the_slope_that_a_small_change_of_weight_shows(data, options, least):
    settings = Settings.from_options({"truth": "y", "weight": "w", **options})
    sample = load(data, settings)
    offer = Offer(Shape.of(sample), settings)
    tasks = offer.plan()
    works = {
        task.work
        for task, each in zip(tasks, offer.expected(tasks), strict=True)
        if task.work.modifier in ("interval", "widened_kappa", "wald", "linearised")
        or (each.row.is_measure and Need.DECISION in each.row.needs and each.family != "counts")
    }
    places = {(w.measure, w.average, w.event or 0, w.point or 0) for w in works if not w.variant}
    places = [place for place in places if place[0] not in SMOOTHED]
    rows = Rows.of(sample, settings, sample.models[0])
    moved = {
        (row, side): replace(
            rows, weights=rows.weights * (1 + side * STEP * (np.arange(len(data)) == row))
        )
        for row in (0, 7, 22, 101)
        for side in (-1, 1)
    }
    assert len(places) >= least
    for name, average, *where in places:
        influence = estimate(name, Tallies(rows, *where), average).influence
        for row in (0, 7, 22, 101):
            low, high = (measure(name, Tallies(moved[row, s], *where), average) for s in (-1, 1))
            assert influence[row] == pytest.approx((high - low) / (2 * STEP), abs=2e-8), name
