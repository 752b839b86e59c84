"""Whether the predicted risks are the observed ones: overall, and along a line."""

from typing import NamedTuple

import numpy as np

from parity.engine.survival.at_horizon import over
from parity.engine.survival.follow_up import NO_CASES, FollowUp, Linearised, from_the_end
from parity.engine.undefined import Numbers, Undefined, Unsolved, only_if
from parity.model.message import message
from parity.model.sample import Flags, Floats

NOTHING_EXPECTED = message("Every predicted risk is 0.")
CERTAIN = message(
    "A risk is 1, or is 0 for a row with the event, and has no complementary log-log."
)
ONE_RISK = message("The predicted risks do not vary.")
SEPARATED = message("The risks put every event in its exact order, so the slope is infinite.")
NO_FIT = message("The fit to the pseudo-observations does not settle.")
NOT_FOUND = message("The Cox model's fit did not converge.")
MOST_STEPS, LAST_STEP = 100, 1e-10
STEPS_FOR_DIGITS = 10
MOST_SLOW_STEPS = 2000
"""Gauss and Newton's method creeps where the residuals are large."""
LARGEST_COEFFICIENT = 10


class CoxFit(NamedTuple):
    slope: Linearised
    variance: float
    """The inverse of the information, which holds for independent rows."""


def expected_risk(follow_up: FollowUp, risk: Floats) -> Linearised:
    mean = float((follow_up.weights * risk).sum() / follow_up.total)
    return Linearised(mean, (risk - mean) / follow_up.total)


def observed_expected(follow_up: FollowUp, risk: Floats) -> Linearised:
    only_if(risk.any(), NOTHING_EXPECTED)
    return over(follow_up.observed_risk, expected_risk(follow_up, risk))


def _log_hazards(follow_up: FollowUp, risk: Floats) -> tuple[Flags, Floats]:
    """The complementary log-log. A risk of 0 with no event adds nothing, and is left out."""
    follow_up.must_reach_the_horizon()
    only_if(follow_up.cases.any(), NO_CASES)
    only_if(risk.max() < 1 and risk[follow_up.cases].min() > 0, CERTAIN)
    used = risk > 0
    return used, np.log(-np.log1p(-risk[used]))


def _for_all_rows(used: Flags, influence: Floats) -> Floats:
    whole = np.zeros(len(used))
    whole[used] = influence
    return whole


def cox_slope(follow_up: FollowUp, risk: Floats) -> CoxFit:
    """Cox's model up to the horizon, with Efron's rule for ties, by Newton's method."""
    used, x = _log_hazards(follow_up, risk)
    only_if(np.ptp(x) > 0, ONE_RISK)
    model = _Cox(follow_up if used.all() else follow_up.among(used), x - x.mean())
    only_if(model.has_a_maximum(), SEPARATED)
    slope, low, high = 0.0, -np.inf, np.inf
    for _ in range(MOST_STEPS):
        score, information = model.derivatives(slope)
        step = score / information
        if abs(step) <= LAST_STEP * max(1, abs(slope)):
            influence = _for_all_rows(used, model.score_residuals(slope) / information)
            return CoxFit(Linearised(slope + step, influence), 1 / information)
        low, high = (slope, high) if score > 0 else (low, slope)
        reach = 1 / x.std() + abs(slope)  # far from the maximum, Newton's step overshoots
        slope += float(np.clip(step, -reach, reach))
        if not low < slope < high:
            slope = (low + high) / 2
    raise Unsolved(NOT_FOUND)


class _Cox:
    """Of d tied cases, the k-th meets a risk set from which k/d of each of them has gone."""

    def __init__(self, follow_up: FollowUp, x: Floats) -> None:
        self.follow_up, self.x = follow_up, x
        self.steps = np.sort(follow_up.steps[follow_up.cases])
        self.tied = np.bincount(self.steps)[self.steps]
        self.gone = (np.arange(len(self.steps)) - self.steps.searchsorted(self.steps)) / self.tied
        self.weights = follow_up.by_step(follow_up.cases)[self.steps] / self.tied

    def has_a_maximum(self) -> bool:
        steps, cases = self.follow_up.steps, self.follow_up.cases

        def is_ever_exceeded(x: Floats) -> bool:
            highest = np.full(steps.max() + 1, -np.inf)
            np.maximum.at(highest, steps, x)
            return bool((x < np.maximum.accumulate(highest[::-1])[::-1][steps])[cases].any())

        return is_ever_exceeded(self.x) and is_ever_exceeded(-self.x)

    def _hazards(self, slope: float) -> Floats:
        exponents = slope * self.x
        return np.asarray(np.exp(exponents - exponents.max()))

    def _in_risk_sets(self, values: Floats) -> Floats:
        follow_up = self.follow_up
        of_cases = follow_up.by_step(values * follow_up.cases)[self.steps]
        return np.asarray(
            from_the_end(follow_up.by_step(values))[self.steps] - self.gone * of_cases
        )

    def derivatives(self, slope: float) -> tuple[float, float]:
        hazards, x, follow_up = self._hazards(slope), self.x, self.follow_up
        sizes = self._in_risk_sets(hazards)
        means = self._in_risk_sets(hazards * x) / sizes
        spreads = self._in_risk_sets(hazards * x * x) / sizes - means * means
        score = (follow_up.weights * x)[follow_up.cases].sum() - (self.weights * means).sum()
        return float(score), float((self.weights * spreads).sum())

    def score_residuals(self, slope: float) -> Floats:
        hazards, x, follow_up = self._hazards(slope), self.x, self.follow_up
        sizes = self._in_risk_sets(hazards)
        means, jumps = self._in_risk_sets(hazards * x) / sizes, self.weights / sizes

        def by_step(values: Floats) -> Numbers:
            return np.bincount(self.steps, values, len(follow_up.step_times) + 1)

        def while_at_risk(values: Floats) -> Numbers:
            spared = follow_up.cases * by_step(values * self.gone)[follow_up.steps]
            return np.cumsum(by_step(values))[follow_up.steps] - spared

        own = follow_up.cases * (x - by_step(means / self.tied)[follow_up.steps])
        return np.asarray(own - hazards * (x * while_at_risk(jumps) - while_at_risk(jumps * means)))


def pseudo_fit(follow_up: FollowUp, risk: Floats, *, slope: bool) -> Linearised:
    """The intercept with the slope held at 1, or the slope (van Geloven et al. 2022).

    Least squares on the pseudo-observations with a complementary log-log link, by Gauss and
    Newton's method, and the sandwich's influence.
    """
    used, x = _log_hazards(follow_up, risk)
    only_if(not slope or np.ptp(x) > 0, ONE_RISK)
    observed = follow_up.pseudo_observations()[used]
    terms = np.array([np.ones_like(x), x] if slope else [np.ones_like(x)])
    changes, settled = np.zeros(len(terms)), 0
    for _ in range(MOST_SLOW_STEPS):
        hazards = np.exp(x + changes @ terms)
        gradients = terms * (hazards * np.exp(-hazards))
        try:
            influence = np.linalg.inv(gradients @ gradients.T) @ gradients
        except np.linalg.LinAlgError:
            break
        influence *= observed + np.expm1(-hazards)
        step = influence.sum(axis=1)
        changes += step
        if not np.isfinite(changes).all():
            break
        # A tiny p-value needs more digits than every fit can reach, so a few more steps follow.
        settled += np.abs(step).max() <= LAST_STEP
        if settled > STEPS_FOR_DIGITS or np.abs(step).max() <= LAST_STEP / 1000:
            only_if(np.abs(changes).max() < LARGEST_COEFFICIENT, NO_FIT)
            return Linearised(float(changes[-1] + slope), _for_all_rows(used, influence[-1]))
    raise Undefined(NO_FIT)
