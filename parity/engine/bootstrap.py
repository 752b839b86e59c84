"""The bootstrap of ROC curves, on R's resamples.

R is seeded anew for each call, so every statistic of a model, and every model, sees the same
resamples. One pass therefore serves them all: rank once, then count for each replicate.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from parity.engine.areas import mcclish, partial_area, sensitivity_at, whole_area
from parity.engine.curve import Flags, Ranking
from parity.engine.delong import normal_test, too_few
from parity.engine.r_stream import RStream
from parity.engine.undefined import Interval, Undefined, Values, all_of, bounds
from parity.model.message import message
from parity.model.sample import Floats, Integers
from parity.model.settings import Settings

Advance = Callable[[int], None]

BAND_SPECIFICITIES = np.arange(51) / 50
COUNTS_AT_ONCE = 1 << 16
NO_REPLICATES = Undefined(message("Too few resamples held both classes."))
LACKING_CLASS = Undefined(
    message("Some resamples lack a class, and pROC then gives no interval. Stratify the bootstrap.")
)


class Resampler:
    """Turns draws from the stream into counts of negatives and positives along the curve."""

    def __init__(self, ranking: Ranking, stratified: bool, predicted: Flags | None = None) -> None:
        curve, is_case = ranking.curve, ranking.row_is_case
        # Neighbouring scores of one class alone lie on one straight piece of the curve.
        kind = (curve.cases > 0) + 2 * (curve.controls > 0)
        pieces = np.cumsum(np.r_[False, (kind[1:] != kind[:-1]) | (kind[1:] == 3)])
        self.pieces = int(pieces[-1]) + 1
        slots = pieces[ranking.row_ranks] + self.pieces * is_case
        # For each row: 0 a true negative, 1 a true positive, 2 an error.
        outcomes = None if predicted is None else np.where(predicted == is_case, is_case, 2)
        strata = [~is_case, is_case] if stratified else [np.ones_like(is_case)]
        self._strata = [
            (slots[rows], None if outcomes is None else outcomes[rows].astype(np.int8))
            for rows in strata
        ]

    def draw(self, stream: RStream, counts: Integers, right: Integers) -> None:
        for slots, outcomes in self._strata:
            rows = stream.resample(len(slots))
            counts += np.bincount(slots.take(rows), minlength=len(counts))
            if outcomes is not None:
                drawn = outcomes.take(rows)
                right += np.count_nonzero(drawn == 0), np.count_nonzero(drawn == 1)


@dataclass(frozen=True)
class Batch:
    """Some replicates of one curve. Only those that hold both classes have a row."""

    valid: Flags
    found: Integers
    cleared: Integers
    right: Integers
    all_have_negatives: bool

    @classmethod
    def of(cls, counts: Integers, right: Integers) -> "Batch":
        cumulative = np.zeros((len(counts), 2, counts.shape[1] // 2 + 1), dtype=np.int64)
        np.cumsum(counts.reshape(len(counts), 2, -1), axis=2, out=cumulative[:, :, 1:])
        sizes = cumulative[:, :, -1]
        valid = sizes.min(axis=1) > 0
        if not valid.all():
            cumulative, right = cumulative[valid], right[valid]
        cleared, passed = cumulative[:, 0], cumulative[:, 1]
        return cls(valid, passed[:, -1:] - passed, cleared, right, bool(sizes[:, 0].all()))

    @property
    def auc(self) -> Floats:
        """One for each replicate, NaN where it lacks a class."""
        areas = np.full(len(self.valid), np.nan)
        areas[self.valid] = whole_area(self.found, self.cleared)
        return areas


def batches(
    resamplers: Sequence[Resampler], settings: Settings, advance: Advance
) -> Iterator[list[Batch]]:
    """Within a replicate the resamplers draw in turn, from one stream."""
    stream = RStream(settings.seed)
    step = max(1, COUNTS_AT_ONCE // sum(each.pieces for each in resamplers))
    for start in range(0, settings.bootstrap, step):
        size = min(step, settings.bootstrap - start)
        tallies = [
            (np.zeros((size, 2 * each.pieces), np.int64), np.zeros((size, 2), np.int64))
            for each in resamplers
        ]
        for replicate in range(size):
            for each, (counts, right) in zip(resamplers, tallies, strict=True):
                each.draw(stream, counts[replicate], right[replicate])
        yield [Batch.of(*tally) for tally in tallies]
        advance(size)


def auc_replicates(
    rankings: Sequence[Ranking], settings: Settings, advance: Advance
) -> Floats | Undefined:
    """A row for each curve, resampled independently of the others."""
    if why := too_few(*(ranking.curve for ranking in rankings)):
        return why
    resamplers = [Resampler(ranking, settings.stratified) for ranking in rankings]
    return np.hstack(
        [[each.auc for each in batch] for batch in batches(resamplers, settings, advance)]
    )


def percentiles(replicates: Floats, level: float) -> Interval:
    lower, upper = np.quantile(replicates, _tails(level))
    return float(lower), float(upper)


def _tails(level: float) -> list[float]:
    return [(1 - level) / 2, 1 - (1 - level) / 2]


def bootstrap_curve(
    ranking: Ranking, predicted: Flags | None, settings: Settings, advance: Advance
) -> tuple[Values, Values, Floats | Undefined]:
    """The intervals of the curve, those at the threshold, and the replicates of the AUC.

    Without `predicted`, only the AUC gets an interval.
    """
    limits, level = settings.partial_auc, settings.level
    # With a class of one row, pROC draws from 1:score instead of from the scores.
    if why := too_few(ranking.curve):
        return *_no_intervals(why), why
    aucs, partials, bands, rates, usable = [], [], [], [], True
    for (batch,) in batches(
        [Resampler(ranking, settings.stratified, predicted)], settings, advance
    ):
        aucs.append(batch.auc)
        usable &= batch.all_have_negatives
        if predicted is not None and batch.valid.any():
            bands.append(sensitivity_at(batch.found, batch.cleared, BAND_SPECIFICITIES))
            rates.append(batch.right / np.column_stack([batch.cleared[:, -1], batch.found[:, 0]]))
            if limits:
                partials.append(partial_area(batch.found, batch.cleared, limits))
    auc = np.concatenate(aucs)
    of_curve, at_threshold = _no_intervals(LACKING_CLASS)
    if not usable:
        return of_curve, at_threshold, auc
    if np.count_nonzero(~np.isnan(auc)) < 2:
        return *_no_intervals(NO_REPLICATES), auc
    of_curve |= bounds("auc_boot", percentiles(auc[~np.isnan(auc)], level))
    if bands:
        band = np.quantile(np.vstack(bands), _tails(level), axis=0)
        of_curve["roc_band"] = np.column_stack([BAND_SPECIFICITIES, *band])
    if partials and limits:
        partial = np.concatenate(partials)
        of_curve |= bounds("partial_auc_boot", percentiles(partial, level))
        of_curve |= bounds(
            "partial_auc_corrected_boot", percentiles(mcclish(partial, limits), level)
        )
    if rates and not np.isnan(auc).any():
        specificity, sensitivity = np.vstack(rates).T
        at_threshold |= bounds("sensitivity_boot", percentiles(sensitivity, level))
        at_threshold |= bounds("specificity_boot", percentiles(specificity, level))
    return of_curve, at_threshold, auc


def _no_intervals(why: Undefined) -> tuple[Values, Values]:
    of_curve: Values = {"roc_band": why}
    for statistic in ("auc_boot", "partial_auc_boot", "partial_auc_corrected_boot"):
        of_curve |= bounds(statistic, why)
    return of_curve, bounds("sensitivity_boot", why) | bounds("specificity_boot", why)


def bootstrap_test(rankings: Sequence[Ranking], replicates: Sequence[Floats | Undefined]) -> Values:
    """Hanley and McNeil's (1983) z, with the standard error taken from the replicates."""
    statistics = "bootstrap_z bootstrap_p_value"
    one, other = replicates
    if isinstance(one, Undefined):
        return all_of(statistics, one)
    if isinstance(other, Undefined):
        return all_of(statistics, other)
    differences = (one - other)[~np.isnan(one - other)]
    if len(differences) < 2:
        return all_of(statistics, NO_REPLICATES)
    # Equal differences of rounded AUCs can differ in the last bit, which is no variance.
    varies = np.ptp(differences) > 4 * np.finfo(float).eps
    error = float(differences.std(ddof=1)) if varies else 0.0
    z, p_value = normal_test(rankings[0].curve.auc - rankings[1].curve.auc, error)
    return {"bootstrap_z": z, "bootstrap_p_value": p_value}
