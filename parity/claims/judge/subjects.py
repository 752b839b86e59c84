"""What each claim is about, where that takes all the claims together."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from parity.catalogue.names import letters, words
from parity.claims.altered import class_sizes
from parity.claims.judge.checks import OF_THE_TRUTH, ROWS
from parity.claims.read.naming import Names, Subject
from parity.claims.read.nodes import Path
from parity.claims.read.qualifiers import understand
from parity.claims.read.values import Stated, number
from parity.load.journal import listed, quoted
from parity.model.errors import InputError
from parity.model.message import Message, message
from parity.model.place import At

ROWS_IN_NAME = re.compile(r"(?i)\s*[(,]\s*n ?= ?(\d[\d,]*)\)?$")
FOLD_NUMBER = re.compile(r"(?i)(?<![a-z])(?:fold|split)[ _]?0*(\d+)(?![\d.])")
OF_ANY_MODEL = {*OF_THE_TRUTH, "support", "classes", "positive", "horizon"}


@dataclass
class Parsed:
    stated: Stated
    subject: Subject | None
    notes: tuple[Message, ...] = ()
    ignored: Message | None = None
    unknown: Path = ()
    """The keys that keep it from being judged, though its statistic is known."""


def name_all(found: Sequence[Stated], names: Names) -> list[Parsed]:
    found = _with_own_labels(_with_own_folds(list(_with_rows_in_names(found)), names), names)
    named = [_named(each, names) for each in found]
    aliased = {claim.subject for claim in named if claim.subject and claim.subject.alias}
    under = Counter(subject._replace(alias=None) for subject in aliased)
    for claim in named:
        if (subject := claim.subject) and (alias := subject.alias):
            claim.subject = subject = subject._replace(alias=None)
            # 'Ridge' may be this model. Of 'Ridge' and 'Lasso', nothing says which is.
            if under[subject] > 1 or subject.model is None:
                claim.subject, claim.unknown = None, (alias,)
            else:
                note = message("{name} was read as a name of the model.", name=quoted(alias))
                claim.notes += (note,)
    _set_aside_other_rows(named, names)
    return [each for claim in named for each in _for_each_model(claim, named, names)]


def _named(stated: Stated, names: Names) -> Parsed:
    notes = (stated.note,) if stated.note else ()
    subject, unknown = understand(stated.path, names)
    if stated.cell and subject is None:
        subject, unknown = understand((*stated.path, "count"), names)
    if subject is None or stated.ignored or (stated.cell and subject.statistic != "count"):
        return Parsed(stated, None, notes, stated.ignored)
    if stated.cell:
        subject = subject._replace(class_=stated.cell[0], at=At("predicted", stated.cell[1]))
    if subject.model is None and (len(names.models) == 1 or subject.statistic in OF_ANY_MODEL):
        subject = subject._replace(model=names.models[0])
    elif subject.model is None and subject.statistic == "mcnemar_p_value":  # not caret's, then
        subject = subject._replace(statistic="model_mcnemar_p_value")
    return Parsed(stated, None if unknown else subject, notes, unknown=unknown)


def _with_rows_in_names(found: Sequence[Stated]) -> Iterator[Stated]:
    """'Test set (n = 120)' is a name, and a claim of its own."""
    seen = set()
    for each in found:
        path = tuple(ROWS_IN_NAME.sub("", key) for key in each.path)
        for at, key in enumerate(each.path):
            if (rows := ROWS_IN_NAME.search(key)) and key not in seen and not each.ignored:
                seen.add(key)
                yield Stated((path[at], "n"), number((key,), rows[1].strip(",")))
        yield replace(each, path=path)


def _with_own_folds(found: list[Stated], names: Names) -> list[Stated]:
    """Folds 1 to 5 are the audit's folds 0 to 4."""
    keys = {key: fold for each in found for key in each.path if (fold := FOLD_NUMBER.search(key))}
    numbers = sorted({int(fold[1]) for fold in keys.values()})
    if len(numbers) != len(names.folds):
        return found
    own = dict(zip(numbers, names.folds, strict=True))
    return _renamed(found, {k: (own[int(n[1])], k.replace(n[0], "")) for k, n in keys.items()})


def _renamed(found: list[Stated], keys: dict[str, Path], **note: Any) -> list[Stated]:
    """The report still shows the names as they were written."""
    paths = [tuple(new for key in e.path for new in keys.get(key, [key]) if new) for e in found]
    return [
        each if path == each.path else replace(each, shown=each.name, path=path, **note)
        for each, path in zip(found, paths, strict=True)
    ]


def _with_own_labels(found: list[Stated], names: Names) -> list[Stated]:
    """A report may show other names. The labels in them, or the supports, say which is which."""
    keyed = [(each, key) for each in found for key in each.path[-2:] if not names.is_known(key)]
    of_classes = {key for each, key in keyed if "precision" in map(letters, each.path)}
    supports = {k: e.written.value for e, k in keyed if "support" in map(letters, e.path)}
    if len(supports) != len(names.classes) or not of_classes.issuperset(supports):
        return found
    sizes = dict(zip(names.classes, class_sizes(names.sample), strict=True))
    own = names.sorted_classes
    meant = (names.phrases.get((word,), ()) for key in supports for word in words(key) if word[2:])
    held = [each[1] for meanings in meant for each in meanings if each and each[0] == "class_"]
    distinct = len(set(sizes.values())) == len(sizes)
    if sorted(held) == sorted(own):
        own = held
    elif distinct and sorted(supports.values()) == sorted(sizes.values()):
        by_size = {size: label for label, size in sizes.items()}
        own = [by_size[size] for size in supports.values()]
    read = {"names": listed(supports), "classes": listed(own)}
    note = message("The names {names} were read as the classes {classes}.", **read)
    return _renamed(found, dict(zip(supports, zip(own), strict=True)), note=note)


def _set_aside_other_rows(named: Sequence[Parsed], names: Names) -> None:
    """An audit has one set of rows and one state of the model: the most held out, and the last."""
    claims = [(each, each.subject) for each in named if each.subject]
    latest: dict[Subject, float] = {}
    for each, subject in claims:
        if each.stated.epoch is not None:
            latest[subject] = max(each.stated.epoch, latest.get(subject, each.stated.epoch))
    subjects = {subject for _, subject in claims}
    measured = (each for each in subjects if each.statistic not in (*OF_ANY_MODEL, "threshold"))
    kept = (names.place(each.partition("=")[2]) for each in names.settings.where if "!" not in each)
    kept_training = {each.split == "train" for each in kept if each and each.split}
    held_out = any(each.split != "train" for each in measured)
    for each, subject in claims:
        if subject.split == "train" and held_out:
            each.ignored = message("About the training rows, where other claims are not.")
        elif subject.split == "validation" and subject._replace(split="test") in subjects:
            each.ignored = message("About the validation rows, and claimed of the test rows too.")
        elif each.stated.epoch is not None and each.stated.epoch < latest[subject]:
            each.ignored = message("About an earlier epoch or step than the last.")
        elif subject.split and kept_training - {subject.split == "train"}:
            each.subject, each.unknown = None, (subject.split,)


def _for_each_model(claim: Parsed, named: Sequence[Parsed], names: Names) -> list[Parsed]:
    subject = claim.subject
    if subject is None or subject.model is not None or claim.ignored:
        return [claim]
    if len(names.models) == 2 and getattr(ROWS.get(subject.statistic), "between", None):
        return [claim]
    subjects = (each.subject for each in named if each.subject and each.subject.model)
    models = dict.fromkeys(each.model for each in subjects if each.statistic not in OF_ANY_MODEL)
    if models and subject.statistic in ("threshold", "direction"):
        return [replace(claim, subject=subject._replace(model=model)) for model in models]
    raise InputError(
        f"The claim {quoted(claim.stated.name)} does not say which model it is for: "
        f"{listed(names.models)}. Put it under the model's name, or write "
        f"{quoted(names.models[0] + '.' + (claim.stated.path or ('matrix',))[-1])}."
    )
