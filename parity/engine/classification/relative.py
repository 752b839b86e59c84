"""Measures that are ratios of others: the scaled Brier score, and two tests' predictive values."""

from dataclasses import replace
from math import inf, log

import numpy as np

from parity.engine.classification.probabilities import brier
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.rows import Rows
from parity.engine.inference import estimates
from parity.engine.inference.intervals import EMPTY_CELL, ends, estimate_of, guarded
from parity.engine.registry import INFLUENCES, Influence, influence_on, of_rows
from parity.engine.study import Answer, Study, modifier
from parity.engine.undefined import Numbers, Undefined, only_if
from parity.model.estimate import UNBOUNDED, Estimate
from parity.model.message import message
from parity.model.sample import Floats
from parity.model.task import Work

ONE_CLASS = message("All rows are of one class.")
BOTH_ZERO = message("It is 0 for both models.")


def _without_a_model(rows: Rows) -> tuple[Floats, float]:
    """Of predicting the classes' shares: the squared error of a row of each class, and the mean."""
    shares = rows.sums(rows.truth, len(rows.sample.classes)) / rows.total
    only_if(np.count_nonzero(shares) > 1, ONE_CLASS)
    errors = np.square(np.eye(len(shares)) - shares).sum(axis=1) / 2
    return errors, float(shares @ errors)


@of_rows
def scaled_brier(rows: Rows) -> Numbers:
    return 1 - brier(rows) / _without_a_model(rows)[1]


@influence_on("scaled_brier")
def _of_scaled_brier(tallies: Tallies) -> Influence:
    rows, own = tallies.rows, INFLUENCES["brier"](tallies)
    errors, mean = _without_a_model(rows)
    null = (errors - mean) / rows.total * brier(rows) / mean
    assert own.possible is not None
    possible = (null[:, None] - own.possible) / mean
    return Influence(lambda: (null[rows.truth] - own.of_rows()) / mean, (-inf, 1), possible)


def _logarithm(of: Estimate) -> Estimate:
    assert of.influence is not None
    only_if(of.value > 0, EMPTY_CELL)
    down, up = of.one_more
    return replace(
        of,
        value=log(of.value),
        influence=of.influence / of.value,
        one_more=(down / of.value, up / of.value),
        limits=UNBOUNDED,
    )


@modifier
def paired_ratio(study: Study, work: Work) -> Answer:
    """Moskowitz and Pepe (2006), whose variance is that of the rows' influence on the logarithm."""
    one, other = (estimate_of(study, side, by_row=True) for side in (work, work.other_side))
    only_if(one.value or other.value, BOTH_ZERO)
    answer: Answer = {"value": np.divide(one.value, other.value)}
    try:
        gap = estimates.difference(_logarithm(one), _logarithm(other), paired=True)
        found = guarded(gap, study.settings.level)
    except Undefined as why:
        return answer | {"lower": why, "upper": why}
    return answer | ends(np.exp(found["lower"]), np.exp(found["upper"]), found["method"])
