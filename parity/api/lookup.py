"""Finding the checks that a caller names. What is not there raises KeyError, with what is."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from parity.api.wording import reworded
from parity.catalogue import STATISTICS
from parity.catalogue.names import DERIVED, nearest_names, statistic_named
from parity.catalogue.sides import contrast, opposite, turning
from parity.criteria.scope import how_to_get
from parity.load.column import cell_text
from parity.load.spelling import BOOLEAN_DIGITS, Matcher
from parity.model.check import Check
from parity.model.criteria import Conversion
from parity.model.errors import suggestion
from parity.model.lists import first_few
from parity.model.place import Key
from parity.model.results import Results

MOST_NAMED = 8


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
    words = {digit: word for word, digit in BOOLEAN_DIGITS.items()}
    spellings = text, (BOOLEAN_DIGITS | words).get(text.casefold(), text)
    found = (
        text if text in results.classes else next(filter(None, map(matcher.find, spellings)), None)
    )
    return found or one_of("class", wanted, results.classes)


def checks_named(results: Results, statistic: str) -> list[Check]:
    known = {check.statistic for check in results.checks}
    id = statistic if statistic in known else statistic_named(str(statistic))
    if id not in known and id in DERIVED and DERIVED[id].weights.keys() <= known:
        [(base, scale)] = DERIVED[id].weights.items()
        convert = Conversion(DERIVED[id].offset, scale)
        return [
            replace(check, python=None if check.python is None else convert(check.python))
            for check in checks_named(results, base)
        ]
    if id not in known:
        for each in results.left_out:
            if any(name == id for _, name in each.statistics):
                raise KeyError(f"This audit has no {statistic!r}. {each.reason}")
        if how := how_to_get(id or ""):
            raise KeyError(f"This audit has no {statistic!r}.{reworded(how)}")
        near = [name for name in nearest_names(str(statistic)) if name in known]
        hint = suggestion(str(statistic), known) or (f" Did you mean {near[0]!r}?" if near else "")
        raise KeyError(f"This audit has no {statistic!r}.{hint}")
    return [check for check in results.checks if check.statistic == id]


def turned(results: Results, named: Sequence[Check]) -> Iterator[Check]:
    """The comparisons with their sides in the other order."""
    by_key = {check.key: check for check in results.checks}
    for check in named:
        row = STATISTICS[check.family, check.statistic]
        if check.versus and contrast(row):
            value = by_key[check.key._replace(statistic=opposite(check.family, row).id)].python
            python = None if value is None else turning(row)(value)
            yield replace(
                check, **check.key.exchanged(row.between == "groups").fields, python=python
            )


def one_check(results: Results, named: Sequence[Check], **place: Any) -> Check:
    if place["versus"] is not None:
        named = [*named, *turned(results, named)]
    model, label = model_named(results, place["model"]), class_named(results, place["class_"])
    group = _among("group", place["group"], [check.group for check in named])
    versus = _among("versus", place["versus"], [check.versus for check in named])
    at = _among("at", place["at"], [check.at for check in named])
    # The only curve of two classes names no class, and is that of the positive one.
    labels = (label, None) if results.classes[:-1] == (label,) else (label,)
    found = [
        check
        for check in named
        if model in (None, check.model)
        and (label is None or check.class_ in labels)
        and versus in (None, check.versus)
        and (check.group, check.at) == (group, at)
    ]
    if results.classes[1:] == (label,) and all(check.class_ != label for check in named):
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
    return ", ".join(f"{name}={part!r}" for name, part in list(key._asdict().items())[1:] if part)
