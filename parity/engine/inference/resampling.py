"""R's resamples, as weights.

R is seeded anew for each call, so all measures of some rows see the same resamples, and one pass
serves them all.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from parity.engine.classification.averages import measure
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.rows import Rows
from parity.engine.inference.r_stream import RStream
from parity.engine.study import Study
from parity.engine.undefined import Numbers, Undefined
from parity.model.sample import Floats
from parity.model.task import Work

WEIGHTS_AT_ONCE = 1 << 18
RESAMPLING = ("roc_bootstrap", "bootstrap", "stratified_bootstrap")


def _is_stratified(study: Study, work: Work) -> bool:
    return study.settings.stratified and work.modifier != "bootstrap"


class Draw:
    """What is drawn from: clusters, or rows, or the negatives and then the positives."""

    def __init__(self, study: Study, work: Work) -> None:
        self.rows = study.rows(work._replace(variant=None))
        truth = self.rows.truth
        self.sizes: list[int] = [len(truth)]
        self.unit_of_row: Numbers = None
        if study.sample.clusters is not None:
            distinct, self.unit_of_row = np.unique(self.rows.clusters, return_inverse=True)
            self.sizes = [len(distinct)]
        elif _is_stratified(study, work):
            is_case = truth == (work.event or 0)
            self.sizes = [size for size in np.bincount(is_case).tolist() if size]
            self.unit_of_row = (
                np.where(
                    is_case, np.count_nonzero(~is_case) + is_case.cumsum(), (~is_case).cumsum()
                )
                - 1
            )

    def weighted(self, times: Numbers) -> Rows:
        """`times` says how often each unit was drawn."""
        each_row = times if self.unit_of_row is None else times.take(self.unit_of_row, axis=1)
        return self.rows.resampled(each_row)


def resamples(study: Study, works: Sequence[Work]) -> Iterator[list[Rows]]:
    """Some replicates at a time, of each work's rows. Within a replicate they draw in turn."""
    draws, count = [Draw(study, work) for work in works], study.settings.bootstrap
    sizes, stream = [size for draw in draws for size in draw.sizes], RStream(study.settings.seed)
    ends = np.cumsum(sizes).tolist()
    cells = len(study.sample.classes) ** 2
    step = max(1, WEIGHTS_AT_ONCE // max(cells, sum(len(draw.rows.truth) for draw in draws)))
    with study.progress.step(f"Bootstrap of {draws[0].rows.model.name}", count) as advance:
        for start in range(0, count, step):
            times = np.empty((min(step, count - start), ends[-1]))
            for replicate in times:
                for size, end in zip(sizes, ends, strict=True):
                    replicate[end - size : end] = stream.times_drawn(size)
            parts = np.split(times, np.cumsum([sum(draw.sizes) for draw in draws])[:-1], axis=1)
            yield [draw.weighted(part) for draw, part in zip(draws, parts, strict=True)]
            advance(len(times))


def _pass_of(study: Study, work: Work) -> Hashable:
    strata = (work.event or 0) if _is_stratified(study, work) else None
    return "replicates", work.target, work.model, work.group, strata


def smallest_pool(study: Study, work: Work) -> int:
    return study.once(("pool", _pass_of(study, work)), lambda: min(Draw(study, work).sizes))


def _passes(study: Study) -> dict[Hashable, list[Work]]:
    found = defaultdict(list)
    for work in study.works:
        if work.modifier in RESAMPLING:
            found[_pass_of(study, work)].append(work)
        if work.modifier == "roc_bootstrap" and work.measure == "auc":
            found[_pass_of(study, work)].append(work._replace(measure="controls"))
    return found


def _as_asked(study: Study, work: Work, drawn: Rows) -> Rows:
    if work.variant == "prevalence":
        return drawn.once("prevalence", drawn.at_stated_prevalence)
    if work.variant:
        return study.rows(work).resampled(drawn.times)
    return drawn


def replicates(study: Study, work: Work) -> Floats:
    """Of the work's measure, NaN where it is undefined."""

    def one_pass() -> dict[Work, Floats]:
        works = study.once("passes", lambda: _passes(study))[_pass_of(study, work)]
        found: dict[Work, list[Floats]] = {each: [] for each in works}
        for (drawn,) in resamples(study, [work]):
            for each, values in found.items():
                rows = _as_asked(study, each, drawn)
                try:
                    tallies = Tallies(rows, each.event or 0, each.point or 0)
                    values.append(measure(each.measure, tallies, each.average))
                except Undefined:
                    values.append(np.nan * drawn.total)
        return {each: np.concatenate(values) for each, values in found.items()}

    return study.once(_pass_of(study, work), one_pass)[work]
