"""Bootstrap intervals and tests."""

import numpy as np

from parity.engine.classification.roc import BAND_SPECIFICITIES
from parity.engine.inference.auc import need_two_of_each, normal_test, paired_variance
from parity.engine.inference.intervals import ends
from parity.engine.inference.resampling import replicates, resamples, smallest_pool
from parity.engine.study import MODIFIERS, Answer, Study, modifier
from parity.engine.undefined import only_if
from parity.model.message import message
from parity.model.sample import Floats
from parity.model.task import Work

NO_REPLICATES = message("Too few resamples held both classes.")
LACKING_CLASS = message(
    "Some resamples lack a class, and pROC then gives no interval. Stratify the bootstrap."
)
OFTEN_UNDEFINED = message("It is undefined in more resamples than a tail of the interval holds.")
NOTHING_TO_DRAW = message(
    "A resample needs at least two rows, or clusters, of each kind to draw from."
)


def percentiles(values: Floats, level: float) -> Answer:
    """Hyndman and Fan's type 7. Between two equal values lies that value, even an infinite one."""
    ordered, places = (
        np.sort(values, axis=0),
        (len(values) - 1) * np.array([1 - level, 1 + level]) / 2,
    )
    below, above = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    between = (below.T * (1 - places % 1) + above.T * (places % 1)).T
    lower, upper = np.where(below == above, below, between)
    if values.ndim == 1:
        return ends(lower, upper)
    return {"value": np.column_stack([BAND_SPECIFICITIES, lower, upper])}


@modifier
def bootstrap(study: Study, work: Work) -> Answer:
    study.value(work)  # what is undefined has no interval
    only_if(smallest_pool(study, work) > 1, NOTHING_TO_DRAW)
    values, level = replicates(study, work), study.settings.level
    defined = values[~np.isnan(values.reshape(len(values), -1)).any(axis=1)]
    # The undefined ones may be the worst, so they must not be enough to move a bound far.
    few = len(values) - len(defined) <= round(len(values) * (1 - level) / 2, 9)
    only_if(few and len(defined) > 1, OFTEN_UNDEFINED)
    return percentiles(defined, level)


MODIFIERS["stratified_bootstrap"] = bootstrap


def _beside(work: Work, measure: str, drawing: str) -> Work:
    return Work(measure, None, drawing, work.model, work.event, work.group, target=work.target)


def _areas(study: Study, work: Work) -> Floats:
    """The replicates of the AUC. With a class of one row, pROC draws from 1:score instead."""
    need_two_of_each(study.tallies(work).curve)
    return replicates(study, _beside(work, "auc", "roc_bootstrap"))


@modifier
def roc_bootstrap(study: Study, work: Work) -> Answer:
    """As pROC, which drops a resample without positives but stops at one without negatives."""
    whole = ~np.isnan(_areas(study, work))
    if work.measure == "auc" and not whole.all():
        study.cautions.append(
            message(
                "{model}: {lacking} of {replicates} resamples lacked a class and were dropped.",
                model=study.tallies(work).name,
                lacking=int(np.count_nonzero(~whole)),
                replicates=len(whole),
            )
        )
    negatives = _beside(work, "controls", work.modifier)
    only_if(replicates(study, negatives).all(), LACKING_CLASS)
    only_if(np.count_nonzero(whole) >= 2, NO_REPLICATES)
    only_if(whole.all() or work.measure not in ("sensitivity", "specificity"), LACKING_CLASS)
    return percentiles(replicates(study, work)[whole], study.settings.level)


@modifier
def bootstrap_test(study: Study, work: Work) -> Answer:
    """Hanley and McNeil's (1983) z, with the standard error taken from the replicates."""
    first, second = study.pair(work)
    if work.versus_group is None:
        paired_variance(first.ranking, second.ranking)  # what DeLong cannot test, pROC will not
        if first.rows.model.present is None and second.rows.model.present is None:
            differences = _areas(study, work) - _areas(study, work.other_side)
        else:
            differences = np.concatenate(
                [
                    one.corners(0).auc - second.rows.resampled(one.times).corners(0).auc
                    for (one,) in resamples(study, [work])
                ]
            )
    else:
        need_two_of_each(first.curve, second.curve)
        drawn = resamples(study, [work, work.other_side])
        differences = np.concatenate([a.corners(0).auc - b.corners(0).auc for a, b in drawn])
    differences = differences[~np.isnan(differences)]
    only_if(len(differences) >= 2, NO_REPLICATES)
    # Equal differences of rounded AUCs can differ in the last bit, which is no variance.
    varies = np.ptp(differences) > 4 * np.finfo(float).eps
    error = float(differences.std(ddof=1)) if varies else 0.0
    return normal_test(first.curve.auc - second.curve.auc, error)
