"""From a claim's name to what it is about."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from parity.catalogue.names import Words, letters, names_in, nearest_names, words
from parity.claims.read import phrases
from parity.claims.read.nodes import Path
from parity.claims.read.vocabulary import Meaning
from parity.load.journal import listed
from parity.load.spelling import Matcher, as_number
from parity.model.message import Message, message
from parity.model.place import At, Place
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.model.shape import Shape

MOST_WORDS = 24
CUT_IN_NAME = re.compile(
    r"(?i)(?:(?:\bat\b|@|\()[ _]*(?:a |the )?|^)(?:threshold|thr|cut-?off)[ _=:]*(?:of )?"
    r"(?P<cut>-?\d*\.?\d+(?:e-?\d+)?)\)?|(?:@|\bat) ?(?P<bare>0?\.\d+)\b"
)
TIME_IN_NAME = re.compile(
    r"(?i)(?:(?:\bat|_at|@)[ _]*(?:(?:t|time|horizon|tau|year)[ =]*)?|\((?:t|tau) ?= ?|"
    r"\b(?=[\d.]+[ _-]?(?:y|month|day)))(\d+(?:\.\d+)?)"
    r"(?:[ _-]?(?:y(?:ea)?r?|month|day)s?)?(?![%\d.])"
)
SAME_NUMBER = {"recall": "sensitivity", "precision": "ppv"}
FOLD_WORDS = {"test", "train", "val", "cv", "fold", "folds", "cross"}
SETTING_NAMES = dict.fromkeys(("positiveclass", "poslabel", "positivelabel"), "positive")
SETTING_NAMES |= {"direction": "direction", "nclasses": "classes"}
SPLITS = ("train", "validation", "test")


class Subject(NamedTuple):
    statistic: str = ""
    model: str | None = None
    class_: str | None = None
    group: str | None = None
    versus: str | None = None
    at: At | None = None
    cut: float | None = None
    """A threshold that the audit need not have among its points."""
    horizon: float | None = None
    averaging: str | None = None
    mean: str | None = None
    """Set for a mean that does not say whether it is over classes, folds or readers."""
    pooling: str | None = None
    bound: str | None = None
    method: str | None = None
    part: str | None = None
    scale: str | None = None
    split: str | None = None
    alias: str | None = None
    """A model's or a run's name that the audit does not know."""

    @property
    def place(self) -> Place:
        return Place(self.model or "", self.class_, self.group, self.versus, self.at)

    @property
    def stated(self) -> dict[str, Any]:
        return {field: value for field, value in self._asdict().items() if value not in (None, "")}

    def also(self, meaning: Meaning) -> "Subject | None":
        """None if it has another such part already. Of two splits, the more held out counts."""
        if meaning is None:
            return self
        field, value = meaning
        own = getattr(self, field)
        if field == "split":
            own = value = max(own or value, value, key=SPLITS.index)
        return self._replace(**{field: value}) if own in (None, value) or field == "alias" else None


class Names:
    """What the audit's models, classes and groups are called, and what a claim's name means."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self.settings, self.shape = sample, settings, Shape.of(sample)
        self.classes, self.binary = self.shape.classes, self.shape.binary
        self.models = [model.name for model in sample.models]
        self.folds = list(sample.folds.names) if sample.folds else []
        self.group_columns = {letters(each.column): each.column for each in sample.partitions}
        self.statistics = names_in(self.shape.layout)
        self.phrases = phrases.phrases_of(self.shape, settings)
        self.order: tuple[str, ...] | None = None
        self.predictions_in_rows: bool | None = None
        """These two are set in a copy, for claims that state how they are laid out."""
        self._matcher = Matcher(self.classes, settings)
        self._displayed = {name.casefold(): label for label, name in sample.class_names.items()}
        exact = dict.fromkeys((*phrases.groups(self.shape), *phrases.points(self.shape, settings)))
        uses = Counter(text for text, _, _ in exact)
        self._exact = {text: (field, to) for text, field, to in exact if uses[text] == 1}
        self.subject, self.place = cache(self._subject), cache(self._place)
        self.qualifiers: dict[str, Subject | None] = {}

    def class_named(self, text: str) -> str | None:
        bare = re.sub(r"(?i)^class[:_ ]\s*", "", text)
        other = {"true": "1", "false": "0", "yes": "1", "no": "0"}
        if self.binary:
            other |= dict(zip(("positive", "negative"), self.classes, strict=True))
        spellings = text, bare, (other | self._displayed).get(bare.casefold(), bare)
        found = map(self._matcher.find, spellings)
        return next((label for label in found if label is not None), None)

    def model_named(self, text: str) -> str | None:
        alike = [name for name in self.models if name.casefold() == text.strip().casefold()]
        return text if text in self.models else alike[0] if len(alike) == 1 else None

    def model_like(self, text: str) -> str | None:
        """The one model whose name has all these words, or all of whose words these have."""
        said = set(phrases.telling_words(text))
        own = {name: set(phrases.telling_words(name)) for name in self.models}
        found = [name for name, has in own.items() if has and said and (has <= said or said <= has)]
        return found[0] if len(found) == 1 else None

    @property
    def sorted_classes(self) -> list[str]:
        """In scikit-learn's order, unless the claims state another."""
        if self.order or self.shape.layout.labels:
            return list(self.order or self.classes)
        numbers = {label: as_number(label) for label in self.classes}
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
        if count != len(classes) or self.shape.layout.follow_up:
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
        one = letters(text) in self.statistics or words(text) in self.phrases
        return not text[0].isdigit() and (one or self.class_named(text) is not None)

    def nearest(self, path: Path) -> tuple[str, ...]:
        _, rest = self._whole_keys(path)
        core = "".join(word for word in rest if (word,) not in self.phrases) or "".join(rest)
        near = nearest_names(core) or nearest_names(core, 0)
        within = (self.statistics[word] for word in rest if word in self.statistics)
        return tuple(dict.fromkeys((*within, *near)))[:3]

    def without_numbers(self, subject: Subject, key: str) -> tuple[Subject, str]:
        """Takes a threshold or a horizon out of a name, as in 'F1@0.3' or '5-year AUC'."""
        if self.shape.layout.follow_up and (time := TIME_IN_NAME.search(key)):
            subject, key = subject._replace(horizon=float(time[1])), key.replace(time[0], " ")
        if cut := CUT_IN_NAME.search(key):
            return subject._replace(cut=float(cut["cut"] or cut["bare"])), key.replace(cut[0], " ")
        return subject, key

    def _subject(self, path: Path) -> Subject | None:
        """Places are taken off the name, as few as possible, until a statistic is left."""
        for start, name in (self._whole_keys(path), (Subject(), sum(map(words, path), ()))):
            for subject, rest in self._peeled(start, name):
                if found := self._statistic(rest) or self._named_twice(rest):
                    return subject._replace(statistic=found)
        return None

    def _place(self, text: str) -> Subject | None:
        """Of a name that holds no statistic, and nothing unknown."""
        peeled = self._peeled(*self._whole_keys((text,)))
        return next((subject for subject, rest in peeled if not rest), None)

    def _whole_keys(self, path: Path) -> tuple[Subject, Words]:
        """The keys that are each exactly one place, and the words of the others."""
        subject, rest = Subject(), list[str]()
        for key in path:
            if found := next(filter(None, map(subject.also, self._meanings(key))), None):
                subject = found
            else:
                subject, key = self.without_numbers(subject, key)
                rest += words(key)
        return subject, tuple(rest)

    def _meanings(self, key: str) -> Iterator[Meaning]:
        found = [("model", self.model_named(key)), ("class_", self.class_named(key))]
        yield from (each for each in found[:: 1 if self.models[1:] else -1] if each[1] is not None)
        if key in self._exact and letters(key) not in self.statistics:
            yield self._exact[key]
        # Or 'Macro average' above 'precision' would be an average precision.
        if re.fullmatch(r"(?i)(macro|micro|weighted|samples)[ _-]av(erage|g)", key):
            yield "averaging", words(key)[0]

    def _peeled(self, start: Subject, name: Words) -> Iterator[tuple[Subject, Words]]:
        """Each way to take known phrases off both ends of the name, those with the fewest first."""
        waiting = deque([(start, name)] if len(name) <= MOST_WORDS else [])
        seen = set(waiting)
        while waiting:
            subject, rest = waiting.popleft()
            yield subject, rest
            for size in range(len(rest), 0, -1):
                for phrase, left in ((rest[:size], rest[size:]), (rest[-size:], rest[:-size])):
                    placed = map(subject.also, self.phrases.get(phrase, ()))
                    new = [(each, left) for each in placed if each and (each, left) not in seen]
                    seen.update(new)
                    waiting.extend(new)

    def _statistic(self, name: Words) -> str | None:
        joined = "".join(name)
        found = self.statistics.get(joined) or self.statistics.get(joined.removesuffix("score"))
        return found or SETTING_NAMES.get(joined)

    def _named_twice(self, name: Words) -> str | None:
        """As in 'Sensitivity (recall)'."""
        for at in range(1, len(name)):
            one, two = self._statistic(name[:at]), self._statistic(name[at:])
            if one and two and SAME_NUMBER.get(one, one) == SAME_NUMBER.get(two, two):
                return one
        return None
