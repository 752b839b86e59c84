"""Finding the checks that a caller names. What is not there raises KeyError, with what is."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from parity.api.wording import reworded
from parity.catalogue import STATISTICS
from parity.catalogue.names import nearest_names
from parity.catalogue.plan import Expected, Offer
from parity.catalogue.sides import contrast, opposite, turning
from parity.criteria.names import Meaning, meanings
from parity.criteria.scope import how_to_get
from parity.load.column import cell_text
from parity.load.spelling import BOOLEAN_DIGITS, Matcher
from parity.model.check import Check
from parity.model.criteria import AS_IT_IS, Conversion
from parity.model.errors import suggestion
from parity.model.lists import first_few
from parity.model.place import Key
from parity.model.results import Results
from parity.model.shape import Shape

MOST_NAMED = 8
ON_REQUEST = "computed, and checked by R, when require= or watch= names them."


def one_of(kind: str, wanted: object, known: Collection[str]) -> str:
    name = cell_text(wanted)
    if name not in known:
        names = first_few([repr(each) for each in known], MOST_NAMED)
        near = suggestion(name, known)
        raise KeyError(f"This audit has no {kind} {wanted!r}.{near} It has {names or 'none'}.")
    return name


def model_named(results: Results, wanted: object) -> str | None:
    known = [model.name for model in results.models]
    return None if wanted is None else one_of("model", wanted, known)


def only_model(results: Results, wanted: object) -> str:
    names = [model.name for model in results.models]
    if wanted is None and len(names) > 1:
        raise KeyError(f"There are {len(names)} models. Name one, as in model={names[0]!r}.")
    return model_named(results, wanted) or names[0]


def class_named(results: Results, wanted: object) -> str | None:
    """As the data hold it: 1, 1.0, '1' and True are one label."""
    if wanted is None:
        return None
    text, matcher = cell_text(wanted), Matcher(results.classes, results.settings)
    by_name = {name: label for label, name in results.layout.class_names.items()}
    if text in by_name and text not in results.classes:
        return by_name[text]
    words = {digit: word for word, digit in BOOLEAN_DIGITS.items()}
    spellings = text, (BOOLEAN_DIGITS | words).get(text.casefold(), text)
    found = (
        text if text in results.classes else next(filter(None, map(matcher.find, spellings)), None)
    )
    return found or one_of("class", wanted, results.classes)


def checks_named(results: Results, statistic: str) -> list[Check]:
    """By any name that a criterion may use."""
    known, possible = (
        {check.statistic for check in results.checks},
        list(meanings(str(statistic), results.layout)),
    )
    meaning = next((each for each in possible if each.statistic in known), None)
    if meaning is None:
        raise KeyError(f"This audit has no {statistic!r}.{_why_not(results, statistic, possible)}")
    named = [check for check in results.checks if check.statistic == meaning.statistic]
    if meaning.conversion == AS_IT_IS:
        return named
    by_key = {check.key: check for check in results.checks}
    return [_converted(check, by_key, meaning.conversion) for check in named]


def _why_not(results: Results, statistic: str, possible: Sequence[Meaning]) -> str:
    if not possible:
        known = {check.statistic for check in results.checks}
        near = [name for name in nearest_names(str(statistic)) if name in known]
        return suggestion(str(statistic), known) or (f" Did you mean {near[0]!r}?" if near else "")
    id = possible[0].statistic
    for each in results.left_out:
        if any(name == id for _, name in each.statistics):
            return f" {each.reason}"
    if _offered(results, id):
        return f" Such numbers are {ON_REQUEST}"
    return reworded(how_to_get(id))


def _converted(check: Check, by_key: Mapping[Key, Check], conversion: Conversion) -> Check:
    """With the sign or the sides turned, a lower bound comes from the upper one."""
    row = opposite(check.family, STATISTICS[check.family, check.statistic])
    value = by_key[check.key._replace(statistic=row.id)].python
    return replace(check, python=None if value is None else conversion(value))


def turned(results: Results, statistic: str, named: Sequence[Check]) -> Iterator[Check]:
    """The comparisons with their sides in the other order."""
    by_key = {check.key: check for check in results.checks}
    scale = next(
        x for x in meanings(statistic, results.layout) if x.statistic == named[0].statistic
    ).conversion.scale
    for check in named:
        row = STATISTICS[check.family, check.statistic]
        if check.versus and contrast(row):
            # Turning a negated difference round gives the check's own value again.
            other = by_key[check.key] if scale < 0 else _converted(check, by_key, turning(row))
            yield replace(other, **check.key.exchanged(row.between == "groups").fields)


def one_check(results: Results, statistic: str, **place: Any) -> Check:
    named = checks_named(results, statistic)
    if any(check.curve for check in named):
        raise KeyError(f"{statistic!r} is a curve, not one number. See .curve().")
    others = turned(results, statistic, named) if place["versus"] is not None else ()
    try:
        return _at_place(results, [*named, *others], place)
    except KeyError as error:
        if len(_offered(results, named[0].statistic)) > len(named):
            raise KeyError(f"{error.args[0].rstrip('.')}. More are {ON_REQUEST}") from None
        raise


def _offered(results: Results, statistic: str) -> list[Expected]:
    shape = Shape(results.classes, results.rows_analysed, results.layout)
    return Offer(shape, results.settings).checks(statistic)


def _at_place(results: Results, named: Sequence[Check], place: Mapping[str, Any]) -> Check:
    model, label = model_named(results, place["model"]), class_named(results, place["class_"])
    group = _among("group", place["group"], [check.group for check in named])
    versus = _among("versus", place["versus"], [check.versus for check in named])
    at = _among("at", place["at"], [check.at for check in named])
    # The only curve of two classes names no class, and is that of the positive one.
    two_classes = len(results.classes) == 2 and not results.layout.labels
    labels = (label, None) if two_classes and results.classes[0] == label else (label,)
    found = [
        check
        for check in named
        if model in (None, check.model)
        and (label is None or check.class_ in labels)
        and versus in (None, check.versus)
        and (check.group, check.at) == (group, at)
    ]
    if label is None:  # with several labels a row, the measure of them all
        found = [check for check in found if check.class_ is None] or found
    if (
        two_classes
        and results.classes[1] == label
        and all(check.class_ != label for check in named)
    ):
        raise KeyError(
            f"With two classes, only the positive class, {results.classes[0]!r}, has "
            f"{named[0].statistic!r}. For that of {label!r}, audit again with positive={label!r}."
        )
    if len(found) != 1:
        calls = [_as_keywords(check.key) for check in (found or named)[:4]]
        raise KeyError(f"{len(found)} checks fit. Name one, such as: {'; or '.join(calls)}")
    return found[0]


def _among(kind: str, wanted: object, names: Sequence[str | None]) -> str | None:
    """'North' will do for 'site=North', and 'specificity=0.90' for 'specificity=0.9'."""
    if wanted is None:
        return None
    text, known = cell_text(wanted), [name for name in dict.fromkeys(names) if name]
    by, _, value = text.partition("=")
    with suppress(ValueError):
        if text not in known and (plain := f"{by.strip()}={float(value)!r}") in known:
            return plain
    ending = [name for name in known if name.partition("=")[2] == text]
    return ending[0] if text not in known and len(ending) == 1 else one_of(kind, wanted, known)


def _as_keywords(key: Key) -> str:
    return ", ".join(f"{name}={part!r}" for name, part in list(key.fields.items())[1:] if part)
