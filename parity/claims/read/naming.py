"""From a claim's name to what it is about."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from copy import copy
from functools import cache
from typing import Any, NamedTuple

from parity.catalogue.names import BY_LETTERS, Words, letters, nearest_names, words
from parity.claims.read.nodes import Path
from parity.claims.read.vocabulary import (
    MODIFIERS,
    RUNS,
    Meaning,
    is_bookkeeping,
    mentions_statistic,
)
from parity.load.journal import listed
from parity.load.spelling import Matcher, as_number
from parity.model.message import Message, message
from parity.model.sample import Sample
from parity.model.settings import Settings

MOST_WORDS = 24
CUT_IN_NAME = re.compile(
    r"(?i)(?:(?:\bat\b|@|\()[ _]*(?:a |the )?|^)(?:threshold|thr|cut-?off)[ _=:]*(?:of )?"
    r"(?P<cut>-?\d*\.?\d+(?:e-?\d+)?)\)?|(?:@|\bat) ?(?P<bare>0?\.\d+)\b"
)
# Unknown, and yet too definite to be passed over as the name of a model or a run.
DEFINITE = re.compile(r"(?i)\d ?%|=|^[-\d., ]+$|^(class|fold|split)[ _:]*\d|\b(vs|versus|except)\b")
SAME_NUMBER = {"recall": "sensitivity", "precision": "ppv"}
FOLD_WORDS = {"test", "train", "val", "cv", "fold", "folds", "cross"}
# Labels that a title may hold without meaning them.
EVERYDAY = re.compile(r"[\d ]+|..?|yes|true|false|other|none|macro|micro|weighted")
SETTING_NAMES = {"direction": "direction", "nclasses": "classes"} | dict.fromkeys(
    ("positiveclass", "poslabel", "positivelabel"), "positive"
)


class Subject(NamedTuple):
    statistic: str = ""
    model: str | None = None
    class_: str | None = None
    group: str | None = None
    versus: str | None = None
    at: str | None = None
    cut: float | None = None
    """A threshold that the audit need not have among its points."""
    averaging: str | None = None
    mean: str | None = None
    """Set for a mean that does not say whether it is over classes or folds."""
    bound: str | None = None
    method: str | None = None
    part: str | None = None
    scale: str | None = None
    split: str | None = None


class Mention(NamedTuple):
    start: int
    end: int
    part: str
    place: str


class Names:
    """What the audit's models, classes and groups are called, and what a claim's name means."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self.settings = sample, settings
        self.models = [model.name for model in sample.models]
        self.folds = list(sample.folds.names) if sample.folds else []
        self._matcher = Matcher(sample.classes, settings)
        self.order: tuple[str, ...] | None = None
        self.predictions_in_rows: bool | None = None
        groupings = [each for each in (*sample.groupings, sample.folds, sample.grades) if each]
        self.group_columns = [each.column for each in groupings]
        groups = [pair for each in groupings for pair in zip(each.labels, each.names, strict=True)]
        points = [str(point) for model in self.models for point in settings.points_of(model)]
        points += [f"equivocal={way}" for way in ("positive", "negative", "excluded")]
        points += [f"prevalence={share!r}" for share in (sample.prevalence or ())[:1]]
        labels = Counter(label for label, _ in groups)
        short = [
            (text, name) for text, name in groups if labels[text] == 1 and as_number(text) is None
        ]
        self._whole = {
            text: ("group", name) for text, name in (*short, *((n, n) for _, n in groups))
        }
        self._whole |= {name: ("at", name) for name in points}
        after_label = [
            (text, name)
            for each in groupings
            for label, name in zip(each.labels, each.names, strict=True)
            for text in (f"{label} {each.column}", *[f"{label}s"] * (len(label) > 2))
            if as_number(label) is None
        ]
        sides = [*self.models, *(name for _, name in groups)]
        places = {
            *((text, "model", m) for m in self.models for text in (m, f"model {m}")),
            *((text, "class_", label) for text, label in _class_phrases(sample)),
            *((text, "group", name) for text, name in after_label),
            *(
                (text, "group", name)
                for text, (part, name) in self._whole.items()
                if part == "group"
            ),
            *((f"fold {label}", "group", name) for label, name in groups if name in self.folds),
            *((text, "at", p) for p in points for text in (p, f"at {p}")),
            *(
                (f"at {whose} {word}", "at", "youden")
                for whose in ("youden", "youden's", "the youden")
                for word in ("threshold", "cutoff", "cut-off", "point")
            ),
            *(
                (f"at {point.value * 100:g}% {rate}", "at", str(point))
                for point in settings.points_of(None)
                if point.value is not None and point.kind != "threshold"
                for rate in (point.kind, point.kind[:4])
            ),
            *((f"{word} {side}", "versus", side) for side in sides for word in ("vs", "versus")),
        }
        # Labels that differ only in punctuation or case, like -1 and 1, need a key of their own.
        meant = {(words(text), (part, to)) for text, part, to in places}
        uses = Counter((phrase, meaning[0] == "group") for phrase, meaning in meant)
        self._phrases: dict[Words, list[Meaning]] = {}
        for phrase, meaning in sorted(meant):
            if uses[phrase, meaning[0] == "group"] == 1:
                self._phrases.setdefault(phrase, []).append(meaning)
        # A model may be called "score" and a class "high", so a phrase can mean two things.
        for text, modifier in (MODIFIERS | _of_the_level(settings.level)).items():
            self._phrases.setdefault(words(text), []).append(modifier)
        self.subject = cache(self._subject)
        self.place = cache(self._place)

    def class_named(self, text: str) -> str | None:
        bare = re.sub(r"(?i)^class[:_ ]\s*", "", text)
        other = {"true": "1", "false": "0", "yes": "1", "no": "0"}
        if self.sample.binary:
            other |= dict(zip(("positive", "negative"), self.sample.classes, strict=True))
        spellings = text, bare, other.get(bare.casefold(), bare)
        found = map(self._matcher.find, spellings)
        return next((label for label in found if label is not None), None)

    def model_named(self, text: str) -> str | None:
        alike = [name for name in self.models if name.casefold() == text.strip().casefold()]
        return text if text in self.models else alike[0] if len(alike) == 1 else None

    def laid_out(self, order: tuple[str, ...] | None, predictions_in_rows: bool | None) -> "Names":
        """For claims that state their own layout."""
        names = copy(self)
        names.order = order or self.order
        if predictions_in_rows is not None:
            names.predictions_in_rows = predictions_in_rows
        return names

    def mentions(self, said: Words) -> Iterator[Mention]:
        """The classes, groups, averages and points that stand anywhere among the words."""
        start = 0
        while start < min(len(said), MOST_WORDS):
            ends = range(min(len(said), MOST_WORDS), start, -1)
            end = next((end for end in ends if said[start:end] in self._phrases), start + 1)
            meanings = self._phrases.get(said[start:end], [])
            everyday = EVERYDAY.fullmatch(" ".join(said[start:end]))
            if len(meanings) == 1 and meanings[0] and not everyday:
                part, place = meanings[0]
                if part in ("class_", "group", "averaging", "at"):
                    yield Mention(start, end, part, place)
            start = end

    @property
    def sorted_classes(self) -> list[str]:
        """In scikit-learn's order, unless the claims state another."""
        if self.order:
            return list(self.order)
        numbers = {label: as_number(label) for label in self.sample.classes}
        if None in numbers.values():
            return sorted(numbers)
        return sorted(numbers, key=lambda label: numbers[label] or 0)

    def one_for_each(self, count: int, names: Path) -> tuple[list[str], Message] | None:
        """What so many values without labels stand for, in order."""
        classes, said = self.sorted_classes, set(words(" ".join(names)))
        of_folds = bool(said & FOLD_WORDS) and "class" not in said
        if count == len(self.folds) and (of_folds or count != len(classes)):
            return self.folds, message(
                "Values without labels were read as one for each fold, in the order {folds}.",
                folds=listed(self.folds),
            )
        if count != len(classes):
            return None
        return classes, message(
            "A list was read as one value for each class, in the order {classes}.",
            classes=listed(classes),
        )

    def is_statistic(self, text: str) -> bool:
        return self.subject((text,)) is not None

    def is_known(self, text: str) -> bool:
        return self.is_statistic(text) or self.place(text) is not None

    def is_one_name(self, text: str) -> bool:
        """Whether the words are one name, not a statistic and a place that stand side by side."""
        one = letters(text) in BY_LETTERS or words(text) in self._phrases
        return not text[0].isdigit() and (one or self.class_named(text) is not None)

    def understand(self, path: Path) -> tuple[Subject | None, Path]:
        """Also the keys that had to be passed over, such as 'Ridge' above a model's metrics."""
        if found := self.subject(path):
            return found, ()
        unknown = tuple(key for key in path if not self.is_known(key))
        if any(DEFINITE.search(key) or mentions_statistic(key) for key in unknown):
            return None, unknown
        return self.subject(tuple(key for key in path if key not in unknown)), unknown

    def is_bookkeeping(self, path: Path) -> bool:
        subject, unknown = self.understand(path)
        if subject or any(map(self.is_statistic, path)):
            return path[-1] in unknown and is_bookkeeping(path[-1])
        *above, last = unknown or path
        above = [key for key in above if RUNS.isdisjoint(words(key))]
        return any(map(is_bookkeeping, (*above, last))) and not mentions_statistic(last)

    def nearest(self, path: Path) -> tuple[str, ...]:
        _, rest = self._whole_keys(path)
        core = "".join(word for word in rest if (word,) not in self._phrases) or "".join(rest)
        near = nearest_names(core) or nearest_names(core, 0)
        within = (BY_LETTERS[word] for word in rest if word in BY_LETTERS)
        return tuple(dict.fromkeys((*within, *near)))[:3]

    def _subject(self, path: Path) -> Subject | None:
        """Places are taken off the name, as few as possible, until a statistic is left."""
        for start, name in (self._whole_keys(path), (Subject(), words(" ".join(path)))):
            for subject, rest in self._peeled(start, name):
                if found := _statistic(rest) or _named_twice(rest):
                    return subject._replace(statistic=found)
        return None

    def _place(self, text: str) -> Subject | None:
        """Of a name that holds no statistic, and nothing unknown."""
        peeled = self._peeled(*self._whole_keys((text,)))
        return next((subject for subject, rest in peeled if not rest), None)

    def _whole_keys(self, path: Path) -> tuple[Subject, Words]:
        subject, rest = Subject(), []
        for key in path:
            placed = (_with(subject, meaning) for meaning in self._meanings(key))
            if found := next(filter(None, placed), None):
                subject = found
            elif cut := CUT_IN_NAME.search(key):
                subject = subject._replace(cut=float(cut["cut"] or cut["bare"]))
                rest.append(key.replace(cut[0], " "))
            else:
                rest.append(key)
        return subject, tuple(word for key in rest for word in words(key))

    def _meanings(self, key: str) -> Iterator[Meaning]:
        found = [("model", self.model_named(key)), ("class_", self.class_named(key))]
        for part, name in found if len(self.models) > 1 else reversed(found):
            if name is not None:
                yield part, name
        if key in self._whole:
            yield self._whole[key]
        # Or 'Macro average' above 'precision' would be an average precision.
        if re.fullmatch(r"(?i)(macro|micro|weighted)[ _-]average", key):
            yield "averaging", words(key)[0]

    def _peeled(self, start: Subject, name: Words) -> Iterator[tuple[Subject, Words]]:
        waiting = deque([(start, name)] if len(name) <= MOST_WORDS else [])
        seen = set(waiting)
        while waiting:
            subject, rest = waiting.popleft()
            yield subject, rest
            for size in range(len(rest), 0, -1):
                for phrase, left in ((rest[:size], rest[size:]), (rest[-size:], rest[:-size])):
                    placed = (_with(subject, each) for each in self._phrases.get(phrase, ()))
                    new = [(each, left) for each in placed if each and (each, left) not in seen]
                    seen.update(new)
                    waiting.extend(new)


def _class_phrases(sample: Sample) -> Iterator[tuple[str, str]]:
    for label in sample.classes:
        yield from ((text, label) for text in (label, f"class {label}", f"label {label}"))
        if as_number(label) is None:
            yield f"{label} class", label
    if sample.binary and as_number(sample.classes[0]) is None:
        for label, other in (sample.classes, sample.classes[::-1]):
            yield from ((f"{word} {other}", label) for word in ("non", "not"))
    if sample.binary:
        yield from zip(("positive class", "negative class"), sample.classes, strict=True)


def _statistic(name: Words) -> str | None:
    joined = "".join(name)
    found = BY_LETTERS.get(joined) or BY_LETTERS.get(joined.removesuffix("score"))
    return found or SETTING_NAMES.get(joined)


def _named_twice(name: Words) -> str | None:
    """As in 'Sensitivity (recall)'."""
    for at in range(1, len(name)):
        first, second = _statistic(name[:at]), _statistic(name[at:])
        if first and second and SAME_NUMBER.get(first, first) == SAME_NUMBER.get(second, second):
            return first
    return None


def _of_the_level(level: float) -> dict[str, Meaning]:
    """The ways to write the audit's level, and its two quantiles as R heads them."""
    whole, low, high = (f"{100 * share:g}" for share in (level, (1 - level) / 2, (1 + level) / 2))
    found: dict[str, Meaning] = dict.fromkeys((whole, f"{whole}%", f"{whole} %", f"ci{whole}"))
    for share, end in ((low, "lower"), (high, "upper")):
        found |= dict.fromkeys((f"{share}%", f"{share} %"), ("bound", end))
    return found


def _with(subject: Subject, meaning: Meaning) -> Subject | None:
    """None if the subject has another such part already."""
    if meaning is None:
        return subject
    part, value = meaning
    change: dict[str, Any] = {part: value}
    return subject._replace(**change) if getattr(subject, part) in (None, value) else None
