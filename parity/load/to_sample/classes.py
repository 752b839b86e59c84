"""The classes' order and names, the positive one, and their stated prevalence."""

from collections.abc import Sequence

from parity.load.journal import Journal, as_argument, listed, quoted
from parity.load.options import check_against_classes
from parity.load.spelling import Matcher, label_key, split_pair
from parity.load.synonyms import look_alike
from parity.load.table import encoding_hint
from parity.model.errors import InputError, suggestion
from parity.model.message import message
from parity.model.settings import Settings

PLAIN_PAIRS = (("0", "1"), ("-1", "1"), ("false", "true"), ("no", "yes"), ("negative", "positive"))


def arrange(
    classes: Sequence[str], settings: Settings, journal: Journal, strays: str = ""
) -> tuple[str, ...]:
    """The classes as given, except that the positive one of two comes first."""
    check_against_classes(settings, classes, strays)
    if len(classes) > 2:
        return tuple(classes)
    positive = _positive(classes, settings, journal)
    return (positive, *(label for label in classes if label != positive))


def plain_positive(classes: Sequence[str], settings: Settings) -> str | None:
    by_key = {label_key(label, settings, fold=True): label for label in classes}
    for negative, positive in PLAIN_PAIRS:
        if set(by_key) == {label_key(negative, settings), label_key(positive, settings)}:
            return by_key[label_key(positive, settings)]
    return None


def named_class(flag: str, classes: Sequence[str], settings: Settings) -> str:
    """The class that the option gives by its label, or by its --name."""
    stated, matcher = getattr(settings, flag.removeprefix("--")), Matcher(classes, settings)
    labels = [label for label, name in _names(classes, settings) if name == stated.strip()]
    if found := next(filter(None, map(matcher.find, [stated, *labels])), None):
        return found
    raise _unknown_class(flag, stated, classes)


def background(classes: Sequence[str], settings: Settings) -> str | None:
    return settings.background and named_class("--background", classes, settings)


def joined_spellings(
    label_of: dict[str, str], settings: Settings, journal: Journal
) -> dict[str, str]:
    """--name positive=pos makes one label of two spellings that the data both hold."""
    labels = list(dict.fromkeys(label_of.values()))
    stated = [(a, b) for a, b in _names(labels, settings) if a != b and {a, b} <= {*labels}]
    same = {first: second for first, second in stated if look_alike(first, second)}
    if same:
        note = message(
            "The labels {spellings} were read as {labels}, in that order.",
            spellings=listed(same, 20),
            labels=listed(same.values(), 20),
        )
        journal.repair(note)
        journal.warn(note)
    return {text: same.get(label, label) for text, label in label_of.items()}


def class_names(classes: Sequence[str], settings: Settings, journal: Journal) -> dict[str, str]:
    """A list of names may be longer than the classes that these rows happen to have."""
    matcher = Matcher(classes, settings)
    # A second spelling has joined its class or its subgroup by now.
    stated = [
        (a, b) for a, b in _names(classes, settings) if matcher.find(a) or not look_alike(a, b)
    ]
    names = {found: name for label, name in stated if (found := matcher.find(label))}
    if stated and not names:
        raise _unknown_class("--name", stated[0][0], classes)
    if absent := [label for label, _ in stated if not matcher.find(label)]:
        journal.step(message("--name gives {labels}, which no row has.", labels=listed(absent)))
    for label, name in stated:
        own = matcher.find(label)
        others = {matcher.find(name), *(each for each in names if names[each] == name)} - {
            own,
            None,
        }
        if own and (others or names[own] != name):
            raise InputError(
                f"--name must give each class one name that no other has, and {quoted(name)} for "
                f"{quoted(own)} does not. A criterion could not tell which is meant."
            )
    return names


def _names(classes: Sequence[str], settings: Settings) -> list[tuple[str, str]]:
    pairs = [split_pair(stated, classes) for stated in settings.name]
    if not all(label.strip() and name.strip() for label, name in pairs):
        raise InputError(f"--name takes LABEL=TEXT, such as 0=cat; got {listed(settings.name)}.")
    return [(label, name.strip()) for label, name in pairs]


def prevalence(classes: Sequence[str], settings: Settings) -> tuple[float, ...] | None:
    stated = settings.prevalence
    if stated is None:
        return None
    if not isinstance(stated, dict):
        if len(classes) == 2:
            return (stated, 1 - stated)
        raise InputError(
            f"With {len(classes):,} classes, --prevalence needs a share for each, "
            f"as in {classes[0]}=0.2,{classes[1]}=0.3,… The classes are {listed(classes)}."
        )
    matcher = Matcher(classes, settings)
    shares: dict[str, float] = {}
    for name, share in stated.items():
        label = matcher.find(name)
        if label is None:
            raise _unknown_class("--prevalence", name, classes)
        if label in shares:
            raise InputError(f"--prevalence names the class {quoted(label)} twice. Name it once.")
        shares[label] = share
    if len(classes) == 2 and shares:
        share = shares[classes[0]] if classes[0] in shares else 1 - shares[classes[1]]
        if abs(shares.get(classes[1], 1 - share) + share - 1) > 1e-9:
            raise InputError(
                "The shares of two classes in --prevalence must sum to 1. "
                f"Give only that of the positive class, {quoted(classes[0])}."
            )
        return (share, 1 - share)
    if lacking := [label for label in classes if label not in shares]:
        raise InputError(f"--prevalence has no share for {listed(lacking)}. Give one each.")
    return tuple(shares[label] for label in classes)


def _positive(classes: Sequence[str], settings: Settings, journal: Journal) -> str:
    if settings.positive is not None:
        return named_class("--positive", classes, settings)
    inferred = plain_positive(classes, settings)
    if inferred is None:
        first, second = map(as_argument, classes)
        raise InputError(
            f"Say which class is positive: --positive {first} or --positive {second}. "
            "Sensitivity and specificity swap with the choice, so it is not guessed."
            + encoding_hint(*classes)
        )
    journal.step(
        message(
            "The positive class was taken to be {positive}, of the plain pair {labels}.",
            positive=quoted(inferred),
            labels=listed(classes),
        )
    )
    return inferred


def _unknown_class(flag: str, name: str, classes: Sequence[str]) -> InputError:
    return InputError(
        f"{flag}: there is no class {quoted(name)}.{suggestion(name, classes)} "
        f"The classes are {listed(classes)}.{encoding_hint(name, *classes)}"
    )
