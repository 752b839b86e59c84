"""The decision in sentences for a reader who is no statistician: so many of 100."""

from collections.abc import Iterator

from parity.model.place import APPARENT
from parity.report.content.entries import Lookup
from parity.report.content.measured import Measured, measured, quotable
from parity.report.text.numbers import per_hundred


def _of_100(lookup: Lookup, share: Measured) -> str:
    words, count = lookup.words, per_hundred(share.value)
    if not share.bounds:
        return words("{count} of 100", count=count)
    lower, upper = map(per_hundred, share.bounds)
    return words("{count} of 100 ({lower} to {upper})", count=count, lower=lower, upper=upper)


def decision_in_words(lookup: Lookup) -> Iterator[str]:
    model = next(iter(lookup.facts))
    if lookup.binary:
        yield from _of_two_classes(lookup, model)
    elif not lookup.results.layout.labels:
        yield from _of_many_classes(lookup, model)


def _opening(lookup: Lookup, model: str) -> str:
    words, cut = lookup.words, quotable(lookup, "threshold", model)
    if lookup.find("sensitivity", model, at=APPARENT):
        return words("With its threshold cross-validated, {model}", model=lookup.called(model))
    if cut:
        threshold = lookup.entry(cut.check, 6).python
        return words(
            "At a threshold of {threshold}, {model}",
            model=lookup.called(model),
            threshold=threshold,
        )
    return words("On these data, {model}", model=lookup.called(model))


def _of_two_classes(lookup: Lookup, model: str) -> Iterator[str]:
    words, settings = lookup.words, lookup.settings
    found, cleared, right = (
        quotable(lookup, n, model) for n in ("sensitivity", "specificity", "ppv")
    )
    if not (found and cleared):
        return
    values = {
        "opening": _opening(lookup, model),
        "found": _of_100(lookup, found),
        "cleared": _of_100(lookup, cleared),
    }
    if settings.agreement:
        yield words(
            "{opening} agrees with the comparator on {found} of its positives, and on {cleared} of "
            "its negatives.",
            **values,
        )
    else:
        yield words(
            "{opening} finds {found} positive cases, and clears {cleared} negative ones.", **values
        )
    if found.bounds and found.fraction and not settings.designed:
        yield words(
            "With {count} positive cases, the interval of the {name} is {width} points wide.",
            count=found.fraction[1].python,
            name=words.in_sentence(found.estimate.row.label),
            width=per_hundred(found.bounds[1] - found.bounds[0]),
        )
    if right and settings.prevalence is None:
        yield words("Of its positive calls, {share} are right.", share=_of_100(lookup, right))
    elif right:
        yield words(
            "At the stated prevalence, {share} of its positive calls are right.",
            share=_of_100(lookup, right),
        )


def _of_many_classes(lookup: Lookup, model: str) -> Iterator[str]:
    words = lookup.words
    judged = lookup.as_judged("accuracy", model)
    if not (judged and (right := quotable(lookup, "accuracy", model, at=judged.at))):
        return
    opening, share = _opening(lookup, model), _of_100(lookup, right)
    if judged.at:
        opening = words("At the stated prevalence, {model}", model=lookup.called(model))
    yield words("{opening} gives the right class in {share} cases.", opening=opening, share=share)
    if guess := quotable(lookup, "no_information_rate", model, at=judged.at):
        count = per_hundred(guess.value)
        yield words(
            "Always giving the commonest class would be right in {count} of 100.", count=count
        )
    rates = (measured(lookup, "sensitivity", model, class_=each) for each in lookup.results.classes)
    known = [rate for rate in rates if rate and rate.defined]
    lowest = min(known, key=lambda rate: rate.value, default=None)
    if lowest and lowest.value < 1 and all(rate.status != "mismatch" for rate in known):
        yield words(
            "No class is found less often than {label}, in {share} cases.",
            label=lookup.named(lowest.check.class_ or ""),
            share=_of_100(lookup, lowest),
        )
