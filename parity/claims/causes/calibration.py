"""Calibration measures with other bins, degrees of freedom or smoothers."""

from itertools import product
from typing import Any

import numpy as np
from scipy.special import expit, logit

from parity.claims.causes.what_if import Alternatives, OwnRows, Variants, alternatives
from parity.claims.judge.checks import Quantity
from parity.engine.classification import calibration_error as engine
from parity.model.message import message

BINS = (10, 15, 20, 5)
HOSMER_LEMESHOW = ("hosmer_lemeshow", "hosmer_lemeshow_p_value")


@alternatives(lambda quantity, base: quantity.key.statistic == "calibration_intercept")
def joint_intercept(base: OwnRows) -> Alternatives:
    """With the logits multiplied by the fitted slope, the intercept alone is the joint one."""
    if base.model.score is not None and np.isfinite(slope := base.right.of("calibration_slope")):
        yield base.right.changed(score=expit(slope * logit(base.model.score))), None


def _probabilities(base: OwnRows) -> tuple[Any, Any]:
    """With each row's outcome. Of many classes, those of the likeliest."""
    if base.sample.weights is not None:
        raise KeyError("These variants take no weights.")
    if base.model.score is None:
        return engine.top_label(np.asarray(base.model.proba), base.truth)
    return base.model.score, (base.truth == 0).astype(float)


def calibration_bins(quantity: Quantity, base: OwnRows) -> Variants:
    if (name := quantity.key.statistic) not in ("ece", *HOSMER_LEMESHOW):
        return
    p, y = _probabilities(base)
    for bins, equal_count in product(BINS, (False, True)):
        detail = message("With {bins} bins of equal width.", bins=bins)
        detail = message("With {bins} bins of equal count.", bins=bins) if equal_count else detail
        if name == "ece":
            for right in (True, False):
                yield engine.binned_error(p, y, bins, equal_count, right), detail
        else:
            test = engine.hosmer_lemeshow_test(p, y, bins, equal_count)
            yield test[HOSMER_LEMESHOW.index(name)], detail
    for bins in BINS[:2] if name == "ece" and base.binary else ():
        error = engine.binned_error(np.maximum(p, 1 - p), 1.0 * ((p >= 0.5) == y), bins)
        yield error, message("For the likelier class, in {bins} bins.", bins=bins)


def fitted_degrees_of_freedom(quantity: Quantity, base: OwnRows) -> Variants:
    if quantity.key.statistic == "hosmer_lemeshow_p_value":
        yield engine.hosmer_lemeshow_test(*_probabilities(base), fitted=2)[1], None


def other_smoother(quantity: Quantity, base: OwnRows) -> Variants:
    if (name := quantity.key.statistic) in ("ici", "e50", "e90", "emax"):
        for span, degree in ((0.75, 2), (0.75, 1), (0.5, 1), (0.3, 1)):
            how = {"degree": str(degree), "span": f"{span:.0%}"}
            detail = message("With local fits of degree {degree} over {span} of the rows.", **how)
            yield engine.smooth_errors(*_probabilities(base), span, degree)[name], detail
