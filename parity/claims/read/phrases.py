"""The phrases that name one audit's models, classes, groups and points."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from parity.catalogue.names import Words, letters, words
from parity.claims.read.vocabulary import LISTS, MODIFIERS, SYNONYMS, Meaning
from parity.load.spelling import as_number
from parity.model.place import APPARENT, At, Group
from parity.model.settings import Settings
from parity.model.shape import Shape

Phrases = Iterator[tuple[str, str, Any]]
"""Each text, with the field of `Subject` that it sets and the value."""


def phrases_of(shape: Shape, settings: Settings) -> dict[Words, list[Meaning]]:
    """A phrase can have two meanings, since a model may be called "score" and a class "high"."""
    places = *_models(shape), *_classes(shape), *groups(shape), *points(shape, settings)
    meant = dict.fromkeys((words(text), (field, value)) for text, field, value in places)
    # Labels that differ only in punctuation or case, like -1 and 1, need a key of their own.
    uses = Counter((phrase, field == "group") for phrase, (field, _) in meant)
    found: dict[Words, list[Meaning]] = defaultdict(list)
    for phrase, meaning in meant:
        if uses[phrase, meaning[0] == "group"] == 1:
            found[phrase].append(meaning)
    for text, modifier in (MODIFIERS | _of_all_rows(settings) | _level(settings.level)).items():
        found[words(text)].append(modifier)
    return dict(found)


def telling_words(model: str) -> Words:
    """'Random Forest' of the column Prob_Random_Forest."""
    return tuple(word for word in words(model) if word not in LISTS["column_words"])


def _models(shape: Shape) -> Phrases:
    names = [model.name for model in shape.layout.models]
    for name in names:
        short = " ".join(telling_words(name))
        for text in (name, short) if short in LISTS["models"] else (name,):
            yield from ((each, "model", name) for each in (text, f"model {text}"))
    for side in (*names, *(name for each in shape.layout.partitions for name in each.names)):
        yield from ((f"{word} {side}", "versus", side) for word in ("vs", "versus", "minus"))


def _classes(shape: Shape) -> Phrases:
    classes = shape.classes
    for label in classes:
        for text in (label, shape.layout.class_names.get(label, label)):
            yield from ((f"{word}{text}", "class_", label) for word in ("", "class ", "label "))
            if as_number(text) is None:
                yield f"{text} class", "class_", label
                if shape.binary:
                    other = classes[label == classes[0]]
                    yield from ((f"{word} {text}", "class_", other) for word in ("non", "not"))
    for side, label in zip(("positive", "negative"), classes if shape.binary else (), strict=False):
        yield f"{side} class", "class_", label


def groups(shape: Shape) -> Phrases:
    for partition in shape.layout.partitions:
        for group in partition.groups:
            yield from ((text, "group", group.name) for text in _spellings(group))
            if partition == shape.layout.folds:
                yield f"fold {group.label}", "group", group.name


def _spellings(group: Group) -> Iterator[str]:
    column, label = group
    yield group.name
    if as_number(label) is None:
        yield from (label, f"{label} {column}", f"{label}s" if len(label) > 2 else label)
    for sex in (SYNONYMS["female"], SYNONYMS["male"]):
        if letters(label) in sex and (letters(column) in SYNONYMS["columns"] or len(label) > 2):
            yield from (text for word in sex if word[1:] for text in (word, f"{column} {word}"))


def _of_all_rows(settings: Settings) -> dict[str, Meaning]:
    """Under --where sex=F, the audit's rows are the women."""
    kept = [Group(*each.partition("=")[::2]) for each in settings.where]
    values = Counter(group.column for group in kept)
    whole = (text for group in kept if values[group.column] == 1 for text in _spellings(group))
    return dict.fromkeys(text for text in whole if text not in MODIFIERS)


def points(shape: Shape, settings: Settings) -> Phrases:
    models = shape.layout.models
    found = [point for model in models for point in settings.points_of(model.name)]
    found += [At("equivocal", way) for way in ("positive", "negative", "excluded")]
    found += [At("grade", label) for label in getattr(shape.layout.grades, "labels", ())]
    for point in filter(None, (*found, APPARENT, shape.layout.at_prevalence)):
        yield f"at {point}", "at", point
        if point.kind != "grade":
            yield str(point), "at", point
        if point.kind in ("sensitivity", "specificity") and point.number is not None:
            for rate in (point.kind, point.kind[:4]):
                yield f"at {point.number * 100:g}% {rate}", "at", point
    for whose in ("youden", "youden's", "youden optimal", "optimal", "best"):
        for word in ("threshold", "cutoff", "cut-off", "point"):
            yield from ((f"{at} {whose} {word}", "at", At("youden")) for at in ("at", "at the"))
            if "youden" in whose:
                yield f"{whose} {word}", "at", At("youden")


def _level(level: float) -> dict[str, Meaning]:
    """The ways to write the audit's level, and its two quantiles as R heads them."""
    whole, low, high = (f"{100 * share:g}" for share in (level, (1 - level) / 2, (1 + level) / 2))
    found: dict[str, Meaning] = dict.fromkeys((whole, f"{whole}%", f"{whole} %", f"ci{whole}"))
    for share, end in ((low, "lower"), (high, "upper")):
        found |= dict.fromkeys((f"{share}%", f"{share} %"), ("bound", end))
    return found
