"""What the times and statuses say without any model: censoring, and the observed risk.

Ties follow one rule. At one time, events come before censorings. An event at the horizon is a
case. A control is a row with a competing event by then, or one followed beyond the horizon; if no
row is, those censored at the horizon itself are the controls.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from parity.engine.undefined import NO_ROWS, Numbers, only_if
from parity.model.message import message
from parity.model.outcome import CENSORED, COMPETING, EVENT
from parity.model.sample import Codes, Flags, Floats, Integers

NOT_FOLLOWED = message("No row is followed up to the horizon.")
NO_CASES = message("No row has the event by the horizon.")
NO_MEDIAN = message("Most rows have an event while they are still followed.")
SLACK_AT_A_HALF = 1e-9


class Linearised(NamedTuple):
    value: float
    influence: Floats
    """The value's derivative by each row's weight."""
    reach: tuple[float, float] = (0, 0)
    """How far down and up one more row could move it, if of a kind that the sample may lack."""


def combined(value: float, *terms: tuple[float, Linearised]) -> Linearised:
    """A function of several values, from its derivative by each."""
    moves = [factor * end for factor, each in terms for end in each.reach]
    influence = np.sum([factor * each.influence for factor, each in terms], axis=0)
    return Linearised(value, influence, (min(moves), max(moves)))


def reach_of_a_share(share: float, rows: float) -> tuple[float, float]:
    return -share / rows, (1 - share) / rows


@dataclass(frozen=True, eq=False)
class FollowUp:
    """Sums are kept by step: one for each distinct time up to the horizon, and one for beyond."""

    times: Floats
    status: Codes
    horizon: float
    weights: Floats
    step_times: Floats
    steps: Integers

    @classmethod
    def of(cls, times: Floats, status: Codes, horizon: float, weights: Numbers = None) -> Self:
        only_if(len(times) > 0, NO_ROWS)
        beyond = _beyond(times, status, horizon)
        step_times, early_steps = np.unique(times[~beyond], return_inverse=True)
        steps = np.full(len(times), len(step_times))
        steps[~beyond] = early_steps
        weights = np.ones(len(times)) if weights is None else weights
        return cls(times, status, horizon, weights, step_times, steps)

    def among(self, rows: Numbers, factors: Numbers = 1) -> Self:
        """Some of the rows, without sorting them again."""
        times, status, steps = self.times[rows], self.status[rows], self.steps[rows]
        beyond = _beyond(times, status, self.horizon)
        kept = np.bincount(steps[~beyond], minlength=len(self.step_times)) > 0
        renumbered = np.append(0, np.cumsum(kept))
        steps = np.where(beyond, renumbered[-1], renumbered[steps])
        weights = self.weights[rows] * factors
        return type(self)(times, status, self.horizon, weights, self.step_times[kept], steps)

    @cached_property
    def total(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def beyond(self) -> Flags:
        return np.asarray(self.steps == len(self.step_times))

    @cached_property
    def cases(self) -> Flags:
        return np.asarray((self.status == EVENT) & ~self.beyond)

    @cached_property
    def competing(self) -> Flags:
        return np.asarray((self.status == COMPETING) & ~self.beyond)

    @cached_property
    def censored(self) -> Flags:
        return np.asarray((self.status == CENSORED) & ~self.beyond)

    @cached_property
    def controls(self) -> Flags:
        return self.beyond | self.competing

    def by_step(self, values: Numbers) -> Floats:
        """Weighted sums."""
        return np.bincount(self.steps, self.weights * values, len(self.step_times) + 1).astype(
            float
        )

    @cached_property
    def at_risk(self) -> Floats:
        return from_the_end(self.by_step(1))

    @cached_property
    def censorings(self) -> Floats:
        return self.by_step(self.censored)

    @cached_property
    def still_followed(self) -> Floats:
        """The Kaplan-Meier chance of not having been censored before each step."""
        later = self.at_risk[1:]
        return running_product(quotient(later, later + self.censorings[:-1]))

    @cached_property
    def censoring_weights(self) -> Floats:
        """A row whose outcome is known stands in for those censored before it was."""
        return quotient(~self.censored, self.still_followed[self.steps])

    def must_reach_the_horizon(self) -> None:
        only_if(self.beyond.any(), NOT_FOLLOWED)

    def influence_on_total(self, values: Floats, *, exact: bool = False) -> Floats:
        """Of the sum of `values` times both weights, allowing for the estimated censoring.

        A row that is censored at a step raises the weights of all later rows, and one that stays
        lowers them. The usual form (Blanche et al. 2013) divides by all rows at risk. The exact
        derivative, which gives Greenwood's variance, counts only those left after the step.
        """
        terms = self.censoring_weights * values
        later = np.append(from_the_end(self.by_step(terms))[1:], 0)
        left = np.append(self.at_risk[1:], 0)
        exposed = left + self.censorings if exact else self.at_risk
        if_censored = quotient(later, left if exact else exposed)
        if_exposed = if_censored * quotient(self.censorings, exposed)
        influence: Floats = terms + self.censored * if_censored[self.steps]
        influence -= np.cumsum(if_exposed)[self.steps]
        if exact:
            influence += ~self.censored * if_exposed[self.steps]
        return influence

    def mean(self, values: Numbers, *, exact: bool = False) -> Linearised:
        """As it would be without censoring."""
        mean = float((self.weights * self.censoring_weights * values).sum() / self.total)
        influence = (self.influence_on_total(values, exact=exact) - mean) / self.total
        return Linearised(mean, influence, reach_of_a_share(mean, self.size(~self.censored)))

    def size(self, rows: Floats | Flags) -> float:
        """Without the censoring weights."""
        return float((self.weights * rows).sum())

    @cached_property
    def incidence(self) -> Floats:
        """Aalen and Johansen's risk before each step. With one kind of event, 1 - Kaplan-Meier."""
        jumps = quotient(self.by_step(self.cases), self.still_followed * self.total)
        return np.asarray(np.minimum(np.append(0, np.cumsum(jumps[:-1])), 1))

    @property
    def ends_in_censoring(self) -> bool:
        """Whether the last row is censored before the horizon. The risk after it is not known."""
        return bool(self.still_followed[-1] == 0 and self.censorings[-2] > 0)

    @cached_property
    def observed_risk(self) -> Linearised:
        only_if(not self.ends_in_censoring, NOT_FOLLOWED)
        if (self.cases | self.censored).all():
            return Linearised(1.0, np.zeros(len(self.times)), (-1 / self.size(self.cases), 0))
        return self.mean(self.cases, exact=True)

    def pseudo_observations(self) -> Floats:
        """n times the risk, less n - 1 times the risk without the row (Andersen et al. 2003).

        Leaving a row out changes the hazards only up to its own step, so one pass serves all rows.
        """
        at_risk, cases = self.at_risk, self.by_step(self.cases)
        ended = self.by_step(self.cases | self.competing)
        surviving = running_product(1 - ended[:-1] / at_risk[:-1])
        risk = self.incidence[-1]
        to_come = np.append(from_the_end((surviving * quotient(cases, at_risk))[:-1]), [0, 0])
        after = quotient(to_come[1:], np.append(surviving[1:], 0))
        others = at_risk - 1
        others_surviving = running_product(1 - quotient(ended, others)[:-1])
        before = np.append(0, np.cumsum((others_surviving * quotient(cases, others))[:-1]))
        step = self.steps
        own_cases = quotient(cases[step] - self.cases, others[step])
        own_ended = quotient(ended[step] - (self.cases | self.competing), others[step])
        without = before[step] + others_surviving[step] * (
            own_cases + (1 - own_ended) * after[step]
        )
        return np.asarray(risk + (len(step) - 1) * (risk - without))

    def median(self) -> float:
        """Of the time that rows would be followed without events: the reverse Kaplan-Meier."""
        whole = self.of(self.times, self.status, np.inf, self.weights)
        reached = np.flatnonzero(
            (whole.still_followed[1:] <= 0.5 + SLACK_AT_A_HALF) & (whole.censorings[:-1] > 0)
        )
        only_if(len(reached) > 0, NO_MEDIAN)
        return float(whole.step_times[reached[0]])


def _beyond(times: Floats, status: Codes, horizon: float) -> Flags:
    beyond = times > horizon
    return beyond if beyond.any() else (times == horizon) & (status == CENSORED)


def from_the_end(values: Floats) -> Floats:
    """The sum of each value and all after it."""
    return np.cumsum(values[::-1])[::-1]


def running_product(factors: Floats) -> Floats:
    """Of the factors before each place, and last of them all."""
    return np.append(1, np.cumprod(factors, dtype=np.longdouble)).astype(float)


def quotient(numerator: Numbers, denominator: Floats) -> Floats:
    """0 where the denominator is: no row is left there for it to apply to."""
    return np.divide(numerator, denominator, out=np.zeros(len(denominator)), where=denominator != 0)
