"""The measures of a binary outcome, with the known outcomes weighted for the censored ones."""

import numpy as np

from parity.engine.survival.follow_up import (
    NO_CASES,
    NOT_FOLLOWED,
    FollowUp,
    Linearised,
    combined,
    from_the_end,
    reach_of_a_share,
)
from parity.engine.undefined import only_if
from parity.model.message import Message, message
from parity.model.sample import Flags, Floats, Integers

NO_THRESHOLD = message("Net benefit needs a threshold from 0 to below 1.")
POSITIVES_NOT_FOLLOWED = message("No row at or above the threshold is followed up to the horizon.")


def by_rank(follow_up: FollowUp, ranks: Integers) -> tuple[Floats, Floats]:
    """The weight of the cases and of the controls at each distinct risk."""
    follow_up.must_reach_the_horizon()
    only_if(follow_up.cases.any(), NO_CASES)
    weights = follow_up.weights * follow_up.censoring_weights
    cases, controls = weights * follow_up.cases, weights * ~follow_up.cases
    return np.bincount(ranks, cases).astype(float), np.bincount(ranks, controls).astype(float)


def auc(follow_up: FollowUp, ranks: Integers) -> Linearised:
    """Cases up to the horizon against all controls (Blanche, Dartigues and Jacqmin-Gadda 2013)."""
    cases, controls = by_rank(follow_up, ranks)
    outranked = (np.cumsum(controls) - controls / 2) / controls.sum()
    outranking = (from_the_end(cases) - cases / 2) / cases.sum()
    area = min(float((cases * outranked).sum() / cases.sum()), 1.0)
    placements = np.where(
        follow_up.cases,
        (outranked[ranks] - area) / cases.sum(),
        (outranking[ranks] - area) / controls.sum(),
    )
    fewer = min(follow_up.size(follow_up.cases), follow_up.size(follow_up.controls))
    return Linearised(area, follow_up.influence_on_total(placements), reach_of_a_share(area, fewer))


def roc_curve(follow_up: FollowUp, ranks: Integers) -> Floats:
    """Specificity and sensitivity, from the threshold that calls all rows positive to none."""
    cases, controls = by_rank(follow_up, ranks)
    cleared, found = np.append(0, np.cumsum(controls)), np.append(from_the_end(cases), 0)
    return np.column_stack([cleared / cleared[-1], found / found[0]])


def brier(follow_up: FollowUp, risk: Floats | float) -> Linearised:
    """Graf et al. (1999)."""
    follow_up.must_reach_the_horizon()
    return follow_up.mean(np.square(follow_up.cases - np.asarray(risk)))


def scaled_brier(follow_up: FollowUp, risk: Floats) -> Linearised:
    """Against the model that gives every row the observed risk (Kattan and Gerds 2018)."""
    model = brier(follow_up, risk)
    only_if(follow_up.cases.any(), NO_CASES)
    ratio = over(model, brier(follow_up, follow_up.observed_risk.value))
    # It has no reach, since an unlikely row would move both scores alike.
    return Linearised(1 - ratio.value, -ratio.influence)


def share(
    follow_up: FollowUp, hits: Floats | Flags, among: Floats | Flags, why: Message
) -> Linearised:
    """One weighted sum over another."""
    follow_up.must_reach_the_horizon()
    weights = follow_up.weights * follow_up.censoring_weights
    total = (weights * among).sum()
    only_if(total > 0, why)
    value = float((weights * hits).sum() / total)
    influence = follow_up.influence_on_total(hits - value * among) / total
    rows = follow_up.size(among * ~follow_up.censored)
    return Linearised(value, influence, reach_of_a_share(value, rows))


def over(numerator: Linearised, denominator: Linearised) -> Linearised:
    ratio, scale = numerator.value / denominator.value, 1 / denominator.value
    return combined(ratio, (scale, numerator), (-ratio * scale, denominator))


def net_benefit(follow_up: FollowUp, positive: Flags, threshold: float) -> Linearised:
    """Vickers et al. (2008): from the share of positives, and the observed risk among them."""
    only_if(0 <= threshold < 1, NO_THRESHOLD)
    influence, known = np.zeros(len(positive)), follow_up.size(~follow_up.censored)
    only_if(known > 0, NOT_FOLLOWED)
    reach = -threshold / (1 - threshold) / known, 1 / known
    if not positive.any():
        return Linearised(0.0, influence, reach)
    positives = follow_up.among(positive)
    only_if(not positives.ends_in_censoring, POSITIVES_NOT_FOLLOWED)
    risk, called = positives.observed_risk, positives.total / follow_up.total
    gain = (risk.value - threshold) / (1 - threshold)
    influence[positive] = called * risk.influence / (1 - threshold)
    influence += gain * (positive - called) / follow_up.total
    return Linearised(called * gain, influence, reach)
