"""How an earlier audit's rows were spread, for the stability index since then."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf, nextafter

from parity.model.message import Message, message
from parity.model.place import Key
from parity.model.previous import Distribution
from parity.model.results import Results
from parity.model.sample import Model, Sample
from parity.model.settings import Settings

FULLEST_TWENTIETH = 0.25
"""A bin with a greater share of the rows could hide a shift within it."""
NO_SCORES = message("The earlier audit had no scores that compare with these.")
TOO_COARSE = message(
    "The earlier results come from an older parity, and keep too little of the scores' "
    "distribution. Run that audit again."
)
NO_GRADES = message("The earlier audit had none of these grades.")
WEIGHTED = message("Results keep the grades' rows, and not their sampling weights.")


def partners(earlier: Results, sample: Sample, settings: Settings) -> dict[str, str]:
    """Each model's namesake. An only model is what the new ones replace, whatever their names."""
    before, now = [model.name for model in earlier.models], [model.name for model in sample.models]
    if len(before) == 1 and before[0] not in now:
        comparators = {name.casefold() for name in settings.comparator}
        new = [name for name in now if name.casefold() not in comparators]
        return dict.fromkeys(new or now, before[0])
    return {name: name for name in now if name in before}


def with_distributions(sample: Sample, settings: Settings, earlier: Results | None) -> Sample:
    if earlier is None or not _has_one_score(sample):
        return sample
    grades = _of_grades(sample, settings, earlier)

    def beside(model: Model) -> Model:
        scores = _of_scores(model, sample, settings, earlier)
        return replace(
            model,
            earlier_scores=scores if isinstance(scores, Distribution) else None,
            earlier_grades=grades if isinstance(grades, Distribution) else None,
        )

    return sample.with_target(models=tuple(map(beside, sample.models)))


def why_no_psi(sample: Sample, settings: Settings, earlier: Results) -> Iterator[Message]:
    if not _has_one_score(sample):
        return
    found = [_of_scores(model, sample, settings, earlier) for model in sample.models]
    found.append(_of_grades(sample, settings, earlier))
    yield from (why for why in (NO_SCORES, TOO_COARSE, NO_GRADES, WEIGHTED) if why in found)


def _has_one_score(sample: Sample) -> bool:
    return sample.binary and len(sample.targets) == 1 and sample.target.times is None


def _of_scores(
    model: Model, sample: Sample, settings: Settings, earlier: Results
) -> Distribution | Message | None:
    name = partners(earlier, sample, settings).get(model.name)
    if name is None or model.score is None:
        return None
    then = next(each for each in earlier.layout.models if each.name == name)
    direction = earlier.settings.direction_of(name)
    if not then.score_columns or direction != settings.direction_of(model.name):
        return NO_SCORES
    size = earlier.rows_analysed - then.lacking
    kept = {check.key: check.curve.python for check in earlier.checks if check.curve}

    def columns(statistic: str) -> list[list[float]]:
        points = kept.get(Key(statistic, name), ())
        return [[value or 0.0 for value in column] for column in zip(*points, strict=True)]

    if found := columns("score_distribution"):
        edges, apart, below, at = found
        amounts = [amount for pair in zip(below, at, strict=True) for amount in pair]
        apart_flags = tuple(map(bool, apart[:-1]))
        return Distribution(
            size=size, amounts=tuple(amounts[:-1]), edges=tuple(edges[:-1]), apart=apart_flags
        )
    if not (found := columns("probability_histogram")) or direction != "higher":
        return TOO_COARSE
    totals = [positives + negatives for positives, negatives in zip(*found[1:], strict=True)]
    if max(totals) > FULLEST_TWENTIETH * sum(totals):
        return TOO_COARSE
    # A twentieth holds its lower edge, and our bins their upper one.
    edges = [nextafter(edge, -inf) for edge in found[0][1:]]
    amounts = [amount for total in totals for amount in (total, 0.0)]
    return Distribution(
        size=size, amounts=tuple(amounts[:-1]), edges=tuple(edges), apart=(False,) * len(edges)
    )


def _of_grades(
    sample: Sample, settings: Settings, earlier: Results
) -> Distribution | Message | None:
    then, now = earlier.layout.grades, sample.grades
    if now is None:
        return None
    if then is None or set(then.labels).isdisjoint(now.labels):
        return NO_GRADES
    if settings.sampling_weights or earlier.settings.sampling_weights:
        return WEIGHTED
    sizes = dict.fromkeys(now.labels, 0) | dict(zip(then.labels, then.sizes, strict=True))
    return Distribution(size=sum(then.sizes), amounts=tuple(map(float, sizes.values())))
