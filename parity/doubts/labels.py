"""Classes that may be none: a word for missing, a second spelling, a set of labels."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise

import numpy as np

from parity.doubts.evidence import Evidence, doubt, option, own
from parity.doubts.missing_codes import CODE
from parity.load.journal import listed, quoted
from parity.load.spelling import LOOKS_MISSING, as_number
from parity.load.synonyms import are_synonyms, bare, differ_by_a_letter, look_alike, polarity
from parity.load.to_sample.classes import plain_positive
from parity.model.doubt import Doubt
from parity.model.message import message
from parity.model.sample import Integers

MAY_MEAN_MISSING = frozenset(
    {"unknown", "unk", "none", "pending", "tbd", "not done", "nd", "not assessed", "unlabeled"}
    | {"unlabelled", "indeterminate", "inconclusive", "invalid", "equivocal", "error", "unbekannt"}
    | {"not available", "inconnu", "desconocido", "未知", "不明", "不详"}
)
"""These are classes in their own right in some studies, but hardly beside yes and no."""
MIDDLE = re.compile("neu|maybe|mixed|partial|other|中")
FEWEST_STRAYS = 3
SEPARATORS = ";|,+/&、，； "
SEXES = {"male": "m", "female": "f"}
MOST_CLASSES_PAIRED = 60


def labels_for_missing(seen: Evidence) -> Iterator[Doubt]:
    classes, settings = seen.sample.classes, seen.settings
    if len(classes) < 3 or seen.sample.ordered or "" in settings.missing_value:
        return
    true, predicted = _counts(seen)
    for code, label in enumerate(classes):
        others = [each for each in classes if each != label]
        # Beside two classes that are both true and predicted, a third that is only one of these.
        is_stray = len(classes) == 3 and max(true[code], predicted[code]) >= FEWEST_STRAYS
        is_stray &= not true[code] or (label == "-1" and predicted.any() and not predicted[code])
        is_stray &= not any(look_alike(label, other) for other in others)
        if not (true[code] or predicted[code]) or not (is_stray or _means_missing(label, others)):
            continue
        remedies = [(f"{option('--missing-value', label)} --missing drop", "leave those rows out")]
        if not true[code] and len(others) == 2:
            remedies.insert(0, (option("--equivocal", label), "it is a result that says neither"))
        yield doubt(
            "class",
            label,
            f"{quoted(label)} is the truth in {true[code]:,} rows and predicted in "
            f"{predicted[code]:,}. It would be a class beside {listed(others, 4)}.",
            [(each + _positive(others, seen), meaning) for each, meaning in remedies],
            "it is a class like the others",
            message("{label} is a class, and no missing value.", label=quoted(label)),
        )


def _means_missing(label: str, others: Sequence[str]) -> bool:
    word = label.casefold()
    if not any(map(str.isalnum, label)):  # Taggers have classes for punctuation.
        is_alone = all(any(map(str.isalnum, other)) for other in others)
        return is_alone and word in LOOKS_MISSING | {"-"}
    others = [each for each in others if each.casefold() not in LOOKS_MISSING | MAY_MEAN_MISSING]
    numbers = [number for other in others if (number := as_number(other)) is not None]
    if (number := as_number(label)) is not None:
        if not (len(numbers) == len(others) > 1 and CODE.fullmatch(label)):
            return False
        gap = max(min(numbers) - number, number - max(numbers))
        return gap > 4 and gap > max(numbers) - min(numbers)
    is_pair = len(others) == 2 and {*map(polarity, others)} == {True, False}
    if word in LOOKS_MISSING:  # Na is sodium, and a defect may be 'missing'.
        return label not in ("Na", "missing") or len(others) == 2 or len(numbers) == len(others)
    if any(look_alike(label, other) for other in others):
        return False
    if word in MAY_MEAN_MISSING:
        return is_pair or len(numbers) == len(others) or (len(others) == 2 and word != "none")
    return is_pair and not any(map(str.isdigit, word)) and not MIDDLE.match(word)


def second_spellings(seen: Evidence) -> Iterator[Doubt]:
    classes = seen.sample.classes
    if len(classes) < 3 or seen.sample.ordered:
        return
    true, predicted = _counts(seen)
    has_labels = any(model.predicted is not None for model in seen.sample.models)
    # A class of its own is both true and predicted, unless it is rare.
    one_sided = [
        not t or (has_labels and not p and t > 2) for t, p in zip(true, predicted, strict=True)
    ]
    codes = sorted(
        np.flatnonzero(true + predicted).tolist(), key=lambda code: (-true[code], classes[code])
    )
    codes = [code for code in codes if classes[code] != "-" or "+" in classes]
    pairs: Iterable[tuple[int, int]] = combinations(codes, 2)
    if len(codes) > MOST_CLASSES_PAIRED:
        ordered = sorted(codes, key=lambda code: classes[code].casefold())
        pairs = pairwise(ordered)
    same: dict[str, str] = {}
    for pair in pairs:
        first, second = (classes[code] for code in pair)
        if seen.settings.label_case == "keep" and first.casefold() == second.casefold():
            continue
        alone = one_sided[pair[0]] or one_sided[pair[1]]
        are_same = are_synonyms(first, second, len(classes)) or (
            len(classes) <= 4 and differ_by_a_letter(first, second)
        )
        if are_same or (alone and look_alike(first, second)):
            same.setdefault(second, same.get(first, first))
    if same:
        remaining = [label for label in classes if label not in same]
        yield _two_spellings("the classes", same, _positive(remaining, seen))


def second_spellings_of_groups(seen: Evidence) -> Iterator[Doubt]:
    for by in seen.sample.partitions if seen.settings.label_case != "keep" else ():
        first: dict[str, str] = {}
        same = {}
        for code in np.argsort(-np.bincount(by.codes), kind="stable"):
            label = by.labels[code]
            usual = first.setdefault(SEXES.get(bare(label), bare(label)), label)
            if usual != label:
                same[label] = usual
        if same:
            yield _two_spellings(by.column, same, "")


def _two_spellings(where: str, same: Mapping[str, str], also: str) -> Doubt:
    spelt = [f"{quoted(second)} beside {quoted(first)}" for second, first in same.items()]
    joined = " ".join(option("--name", f"{second}={first}") for second, first in same.items())
    return doubt(
        "distinct",
        where,
        f"The labels of {where} hold {', '.join(spelt[:5])}. A second spelling would count apart.",
        [(joined + also, "they are one")],
        "they are different",
        message(
            "{labels} are different labels.", labels=listed([*same, *dict.fromkeys(same.values())])
        ),
    )


def sets_as_classes(seen: Evidence) -> Iterator[Doubt]:
    classes = seen.sample.classes
    if len(classes) < 3 or seen.sample.ordered:
        return
    for separator in SEPARATORS:
        parts = {label: [part.strip() for part in label.split(separator)] for label in classes}
        sets = [label for label in classes if len(parts[label]) > 1 and all(parts[label])]
        uses = Counter(part for label in classes for part in set(parts[label]))
        members = {part for label in sets for part in parts[label]}
        alone = members & set(classes)
        # The words of 'no PE' or 'sea lion' do not stand alone, and seldom meet other words.
        shared = alone if separator == " " else {part for part in members if uses[part] > 1}
        varied = len(alone) > 1 or len({len(parts[label]) for label in sets}) > 1
        if sets and varied and len(shared) > (0.9 if separator == " " else 0.6) * len(members):
            yield doubt(
                "one-label",
                str(seen.sample.truth_column),
                f"{len(sets):,} of the {len(classes):,} classes look like sets of labels, such as "
                f"{listed(sets, 3)}. A set that is nearly right would count as wholly wrong.",
                [(option("--separator", separator), "audit each label")],
                "each set is one class",
                message("A label such as {label} is one class, not a set.", label=quoted(sets[0])),
            )
            return


def _counts(seen: Evidence) -> tuple[Integers, Integers]:
    """How often each class is true, and how often predicted."""
    size = len(seen.sample.classes)
    predicted = np.zeros(size, np.int64)
    for model in seen.sample.models:
        if model.predicted is not None:
            predicted += np.bincount(own(model, model.predicted), minlength=size)
    return np.bincount(seen.sample.truth, minlength=size), predicted


def _positive(remaining: Sequence[str], seen: Evidence) -> str:
    """A remedy that leaves two classes must say which is positive, where a word tells."""
    positive = [label for label in remaining if polarity(label)]
    if len(remaining) != 2 or len(positive) != 1 or plain_positive(remaining, seen.settings):
        return ""
    return " " + option("--positive", positive[0])
