"""One rule: every measure has an interval, a difference and a change. Each exception says why."""

import numpy as np
import pandas as pd
import pytest
from support import multiclass, scored

import parity
from parity.catalogue import STATISTICS
from parity.catalogue.plan import Offer
from parity.criteria.gate import Gate
from parity.model.settings import Settings
from parity.model.shape import Shape

BETWEEN_MODELS, BETWEEN_GROUPS, WITHIN = "between models", "between groups", "within a group"
COMPARISONS = {BETWEEN_MODELS, BETWEEN_GROUPS, WITHIN}
ENDS = ("", "_lower", "_upper", "_p_value")
# Each reason, with the measures that it holds for and what they lack.
EXCEPTIONS = {
    "It describes the truth, which is the same for every model.": (
        "prevalence no_information_rate",
        {BETWEEN_MODELS, WITHIN},
    ),
    "It is a line fitted through the curve's points, whose residuals are no sampling error.": (
        "smooth_auc binormal_intercept binormal_slope",
        {"interval", *COMPARISONS},
    ),
    "It is the claim that the backtest of a grade tests, and is taken as given.": (
        "grade_predicted_rate",
        {"interval", *COMPARISONS},
    ),
    "A grade is held against its predicted rate. To compare grades, give the column to --by.": (
        "grade_observed_rate",
        COMPARISONS,
    ),
    "It is a distance from 0, biased upwards by noise, so a difference follows the sizes.": (
        "ici e50 e90 emax ece",
        COMPARISONS,
    ),
    "With several labels, it only repeats scikit-learn's convention so that claims can be read.": (
        " ".join(
            f"{average}_{measure}_as_zero"
            for average in ("macro", "weighted", "samples")
            for measure in ("precision", "recall", "f1")
        ),
        COMPARISONS,
    ),
}
NO_MEASURES = ("design", "original")  # these families, and the two ids below, describe the rows
MEASURES = {
    id for (family, id), row in STATISTICS.items() if row.is_measure and family not in NO_MEASURES
} - {"total_weight", "median_follow_up"}

RANDOM, ROWS = np.random.default_rng(6), 120
CASES = pd.DataFrame(scored(ROWS)).assign(
    a=lambda rows: rows.risk,
    b=lambda rows: (rows.risk + RANDOM.random(ROWS)) / 2,
    band=lambda rows: np.where(rows.risk > 0.5, "B", "A"),
    months=RANDOM.exponential(10, ROWS),
)
MANY = pd.DataFrame(multiclass("abcdef", 20))
SETS = RANDOM.integers(0, 2, (ROWS, 3))
BINARY = {"data": CASES, "truth": "truth", "score": ["a", "b"]}
CALLS = {name: RANDOM.choice(["yes", "no", "?"], ROWS) for name in "ab"}
STUDIES = {
    "two classes": BINARY | {"partial_auc": (0.8, 1), "grade": "band", "smooth": True},
    "equivocal": {"truth": CASES.truth, "pred": CALLS, "equivocal": "?"},
    "many classes": {"truth": MANY.truth, "ordered": [*"abcdef"]}
    | {"proba": {name: MANY.filter(like="p_").to_numpy() for name in "ab"}},
    "follow-up": BINARY | {"time": "months", "horizon": 5, "positive": "yes", "censored": "no"},
    "several labels": {"truth": SETS}
    | {"score": {name: (SETS + 2 * RANDOM.random(SETS.shape)) / 3 for name in "ab"}},
}


def lacking(measure, offer, earlier):
    """The kinds of criterion on this measure that are refused."""
    criteria = {
        "interval": [f"{measure}{end}>0.1" for end in ("_lower", "_upper")],
        "change": [f"change({measure})>0"],
    }
    for kind, places in (
        (BETWEEN_MODELS, "model=b, versus=a"),
        (BETWEEN_GROUPS, "sex=F, versus=M"),
        (WITHIN, "model=b, versus=a, sex=F"),
    ):
        criteria[kind] = [f"{measure}_difference{end}[{places}]>0.1" for end in ENDS]
    for kind, texts in criteria.items():
        offer.settings = Settings(**vars(offer.settings) | {"require": tuple(texts)})
        try:
            Gate(offer, earlier._sample, earlier._results if kind == "change" else None)
        except parity.InputError:
            yield kind


@pytest.fixture(scope="module")
def walked():
    """For each measure, what it lacks in any of the studies that has it."""
    found = {}
    for study in STUDIES.values():
        options = study | {"by": {"sex": np.tile([*"FFMM"], ROWS // 4)}}
        audit = parity.compute(**options)
        offer = Offer(Shape.of(audit._sample), audit._results.settings)
        measures = {
            id
            for id in MEASURES
            for each in offer.checks(id)
            # The AUC of labels alone is their balanced accuracy, and is compared under that name.
            if each.key.at is None and not (id == "auc" and "pred" in study)
        }
        # An earlier audit holds what its report shows, and what it was asked to watch.
        earlier = parity.compute(**options, watch=[f"{id}>0.1" for id in measures])
        for id in measures:
            found.setdefault(id, set()).update(lacking(id, offer, earlier))
    return found


def test_the_studies_have_every_measure_of_the_catalogue(walked):
    assert set(walked) == MEASURES


def test_every_measure_can_be_named_in_every_way_or_has_a_reason(walked):
    excused = {id: kinds for ids, kinds in EXCEPTIONS.values() for id in ids.split()}
    assert {id: kinds for id, kinds in walked.items() if kinds} == excused
