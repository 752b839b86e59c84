"""Means over readers, and their differences between modalities or models."""

from collections.abc import Callable
from math import sqrt

import numpy as np
from scipy.special import stdtr

from parity.engine.classification.tallies import Tallies
from parity.engine.inference.binomial import t_quantile, wilson
from parity.engine.inference.estimates import NO_SPREAD
from parity.engine.inference.intervals import ends, holding
from parity.engine.pooling.obuchowski_rockette import (
    Jackknifed,
    Panel,
    jackknifed_auc,
    jackknifed_share,
    variance_of_sum,
)
from parity.engine.study import Answer, Study, modifier
from parity.engine.undefined import NO_ROWS, Numbers, Undefined, only_if
from parity.model.lists import first_few
from parity.model.message import message
from parity.model.sample import Flags, Floats, Integers, Sample
from parity.model.task import Work

LEAST_VARIANCE = 1e-15
MOST_NAMED = 5
MOST_TRIALS_A_CASE = 4
"""Times the cube root of the readers. A variance that claims more is taken as too small by chance.
The rule was found by simulation."""
WILSON = message("Wilson")
MIXED = message(
    "The readers did not all read under the same modalities. See each modality's value."
)
UNPAIRED = message("It needs two readers or more, and the same ones on both sides.")
PARTS = ("lower", "upper", "freedom", "p_value", "error")
COMPONENTS = ("var_reader", "var_interaction", "var_error", "cov1", "cov2", "cov3")

Readings = dict[int, Jackknifed]
"""By the reader's code."""


def modalities(sample: Sample) -> Integers:
    """A --by column holds modalities if some case occurs under two of its values. Any other
    column only describes the cases."""
    assert sample.clusters is not None
    codes, cases = np.zeros(sample.size, np.int64), sample.clusters.astype(np.int64)
    for by in sample.groupings:
        if len(np.unique(cases * len(by.labels) + by.codes)) > cases.max() + 1:
            codes = codes * len(by.labels) + by.codes
    return codes


def _counted(measure: str, tallies: Tallies) -> Flags:
    """The rows that a measure is taken among."""
    is_case = tallies.rows.truth == tallies.event
    among: dict[str, Flags] = {"sensitivity": is_case, "specificity": ~is_case}
    return among.get(measure, np.ones_like(is_case))


def _of_cell(measure: str, tallies: Tallies) -> Callable[[Integers], Jackknifed]:
    rows, event = tallies.rows, tallies.event
    cases, is_case = rows.clusters.astype(np.int64), rows.truth == event
    count = rows.sample.design.clusters or 0
    if measure == "auc":
        scores = (
            rows.column(event) * rows.sign if rows.model.has_scores else rows.predicted == event
        )
        return lambda own: jackknifed_auc(scores[own], is_case[own], cases[own], count)
    hit = (
        rows.predicted == rows.truth
        if measure == "accuracy"
        else (rows.predicted == event) == is_case
    )
    among = _counted(measure, tallies)

    def share(own: Integers) -> Jackknifed:
        own = own[among[own]]
        only_if(len(own), NO_ROWS)
        return jackknifed_share(hit[own], cases[own], count)

    return share


def readings(study: Study, measure: str, tallies: Tallies) -> Readings:
    """Each reader's result. Under several modalities it is the mean of them."""

    def make() -> Readings:
        assert study.sample.readers
        rows, labels = tallies.rows, study.sample.readers.labels
        only_if(len(rows.truth), NO_ROWS)
        readers = rows.own(study.sample.readers.codes)
        ways = rows.own(study.once("modalities", lambda: modalities(study.sample)))
        of_cell, found, all_ways = _of_cell(measure, tallies), {}, np.unique(ways)
        for reader in np.unique(readers).tolist():
            own = np.flatnonzero(readers == reader)
            cells = [own[ways[own] == way] for way in all_ways]
            only_if(all(map(len, cells)), MIXED)
            try:
                each = Panel.of([of_cell(cell) for cell in cells])
            except Undefined:
                lacking = message("Reader {name} read no case of one class.", name=labels[reader])
                raise Undefined(lacking) from None
            found[reader] = Jackknifed(each.values.mean(), each.shifts.mean(axis=0))
        return found

    return tallies.rows.once(("readings", measure, tallies.event), make)


def _panel(terms: list[Jackknifed], cases: Integers) -> Panel:
    whole = Panel.of(terms)
    return Panel(whole.values, whole.shifts[:, cases])


def _spread(panel: Panel) -> tuple[float, float, float]:
    """Of one modality: the variance of the readers' results, Var and Cov2."""
    covariances, readers = panel.covariances(), len(panel.values)
    cov2 = (covariances.sum() - covariances.trace()) / (readers * (readers - 1))
    return float(np.var(panel.values, ddof=1)), covariances.trace() / readers, cov2


def _cleaned(components: Answer) -> Answer:
    """Where terms cancel, as for a model's column, rounding must not pass for a variance."""
    return {name: each if abs(each) > LEAST_VARIANCE else 0 for name, each in components.items()}


@modifier
def hillis(study: Study, work: Work) -> Answer:
    """The mean over the readers, with the published interval."""
    tallies = study.tallies(work)
    terms = list(readings(study, work.measure, tallies).values())
    panel, readers = _panel(terms, np.unique(tallies.rows.clusters)), len(terms)
    value, cases = float(panel.values.mean()), panel.shifts.shape[1]
    answer: Answer = {"value": value, **dict.fromkeys(COMPONENTS, Undefined(UNPAIRED))}
    try:
        covariances = panel.covariances() / readers**2
    except Undefined as why:
        return answer | dict.fromkeys((*PARTS, *COMPONENTS), why)
    if readers > 1:
        spread, var, cov2 = _spread(panel)
        answer |= _cleaned({"var_reader": spread - var + cov2, "var_error": var, "cov2": cov2})
    variance, freedom = variance_of_sum([Panel(panel.values / readers, panel.shifts)], covariances)
    variance, freedom = (variance, freedom) if variance > LEAST_VARIANCE else (0, cases)
    freedom = min(freedom, cases - 1)
    margin = t_quantile(study.settings.level, freedom) * sqrt(variance)
    answer |= ends(max(value - margin, 0), min(value + margin, 1))
    return answer | {"freedom": freedom, "error": sqrt(variance), "of_cases": covariances.sum()}


@modifier
def readers(study: Study, work: Work) -> Answer:
    """Near 0 and 1 Hillis' interval is too short. So it is never narrower than Wilson's interval
    for these very readers, which is also that of a single reader or a model."""
    answer, tallies = hillis(study, work), study.tallies(work)
    if isinstance(answer["lower"], Undefined):
        return answer
    rows, value = tallies.rows, answer["value"]
    is_case, count = rows.truth == tallies.event, len(readings(study, work.measure, tallies))
    sides = (is_case, ~is_case) if work.measure == "auc" else (_counted(work.measure, tallies),)
    size = fewest = min(len(np.unique(rows.clusters[side])) for side in sides)
    if answer["of_cases"] > LEAST_VARIANCE:  # as many independent trials would be as precise
        most = MOST_TRIALS_A_CASE * fewest * count ** (1 / 3)
        size = min(value * (1 - value) / answer["of_cases"], most)
    bounds = wilson(value * size, size, t_quantile(study.settings.level, fewest - 1))
    return answer | ends(*bounds, WILSON) if count == 1 else holding(answer, bounds)


@modifier
def readers_difference(study: Study, work: Work) -> Answer:
    """Readers on both sides are compared with themselves. A side of one reader is a model."""
    sides = study.pair(work)
    one, other = (readings(study, work.measure, side) for side in sides)
    cases = np.union1d(*(side.rows.clusters for side in sides))
    value = np.mean([e.value for e in one.values()]) - np.mean([e.value for e in other.values()])
    answer: Answer = {"value": value, **dict.fromkeys(COMPONENTS, Undefined(UNPAIRED))}
    try:
        panels = _panels(study, one, other, cases)
        everyone = Panel(*map(np.concatenate, zip(*panels, strict=True)))
        variance, freedom = variance_of_sum(panels, everyone.covariances())
        if one.keys() == other.keys() and len(one) > 1:
            answer |= _components(*(_panel(list(side.values()), cases) for side in (one, other)))
        only_if(variance > LEAST_VARIANCE, NO_SPREAD)
    except Undefined as why:
        return answer | dict.fromkeys(PARTS, why)
    freedom, error = min(freedom, len(cases) - 1), sqrt(variance)
    margin = t_quantile(study.settings.level, freedom) * error
    return answer | {
        "lower": max(value - margin, -1),
        "upper": min(value + margin, 1),
        "error": error,
        "freedom": freedom,
        "p_value": 2 * stdtr(freedom, -abs(value) / error),
    }


def _panels(study: Study, one: Readings, other: Readings, cases: Integers) -> list[Panel]:
    def term(reader: int) -> Jackknifed:
        own = [
            (side[reader], sign / len(side))
            for side, sign in ((one, 1), (other, -1))
            if reader in side
        ]
        shifts: Floats = np.sum([each.shifts * weight for each, weight in own], axis=0)
        return Jackknifed(sum(each.value * weight for each, weight in own), shifts)

    kinds = [one.keys() & other.keys(), one.keys() - other.keys(), other.keys() - one.keys()]
    # A panel of one shows no spread between readers, which is right only if it is a whole side.
    if any(len(kind) == 1 and kind not in (one.keys(), other.keys()) for kind in kinds) or (
        len(kinds[0]) == 1 and len(one) + len(other) > 2
    ):
        assert study.sample.readers
        names = [study.sample.readers.labels[reader] for reader in sorted(kinds[1] | kinds[2])]
        raise Undefined(
            message(
                "Readings are missing: {names} read on only one side of the comparison.",
                names=first_few(names, MOST_NAMED),
            )
        )
    return [_panel([term(reader) for reader in sorted(kind)], cases) for kind in kinds if kind]


def _components(one: Panel, other: Panel) -> Answer:
    """Of the two-way model, from its mean squares. Being unbiased, they can be negative."""
    readers = len(one.values)
    both = Panel(*map(np.concatenate, zip(one, other, strict=True)))
    across = both.covariances()[:readers, readers:]
    _, var, cov2 = np.mean([_spread(one), _spread(other)], axis=0)
    cov1 = across.trace() / readers
    cov3 = (across.sum() - across.trace()) / (readers * (readers - 1))
    interaction = np.var(one.values - other.values, ddof=1) / 2 - var + cov1 + cov2 - cov3
    reader = np.cov(one.values, other.values)[0, 1] - cov1 + cov3
    return _cleaned(
        dict(zip(COMPONENTS, (reader, interaction, var, cov1, cov2, cov3), strict=True))
    )


@modifier
def reader_counts(study: Study, work: Work) -> Answer:
    assert study.sample.readers
    rows = study.rows(work)
    of_rows = study.once("modalities", lambda: modalities(study.sample))
    columns: list[Numbers] = [
        rows.own(study.sample.readers.codes),
        rows.own(of_rows),
        rows.clusters,
    ]
    readers, ways, cases = (len(np.unique(each)) for each in columns)
    cells = np.ravel_multi_index(columns, [each.max(initial=0) + 1 for each in columns])
    return {
        "readers": readers,
        "cases": cases,
        "unread": readers * ways * cases - len(np.unique(cells)),
    }
