"""From records, lists and matrices to claims."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import nan

from parity.catalogue.names import letters, words
from parity.claims.read.matrices import arranged, from_matrix
from parity.claims.read.naming import Names, Subject
from parity.claims.read.nodes import Comment, Fields, Items, Matrix, Node, Path
from parity.claims.read.qualifiers import is_aside, remark, understand
from parity.claims.read.sentences import named_values
from parity.claims.read.values import Stated, Written, is_value, parse, to_common_digits, values
from parity.claims.read.vocabulary import among_settings, mentions_statistic, role_of
from parity.load.journal import quoted
from parity.model.errors import InputError
from parity.model.message import message

UNROUNDED_DECIMALS = 12
LONGEST_COMMENT = 80
LONGEST_SUMMARY = 1000
INTERVAL_WORDS = {"ci", "ci95", "interval", "conf", "confint"}
REPORT_COLUMNS = ("precision", "recall", "f1-score", "support")
CARET_ROUNDED_ALIKE = {"Accuracy", "95% CI", "No Information Rate", "Kappa"}
# yardstick's words for the kind of average, where there is none to speak of.
NO_AVERAGING = {"binary", "standard", "multiclass", "none"}
FOLD = re.compile(r"(?i)(?:fold|split)?[ _]*0*(\d+)$")
DIRECTIONS = {"higher": 1, "<": 1, "lower": -1, ">": -1}
NO_STATISTIC = message("Not a statistic of the predictions.")


def from_node(path: Path, node: Node, names: Names) -> Iterator[Stated]:
    if node == Fields() and names.subject(path):
        raise InputError(f"The claim {quoted(' / '.join(path))} has no value. Give one.")
    if isinstance(node, Fields):
        yield from _from_record(path, node, names)
    elif returned := _of_scikit_survival(path, node, names):
        yield from _from_record(path[:-1], Fields(returned), names)
    elif isinstance(node, Matrix):
        yield from from_matrix(path, node, names)
    elif isinstance(node, list) and any(isinstance(item, Fields) for item in node):
        for item in node:
            yield from from_node(path, item, names)
    elif isinstance(node, str) and (said := _said_in(path, node, names)):
        yield from _from_record(path, Fields(said), names)
    elif isinstance(node, Comment) or _claims_nothing(path, node, names):
        own = node.text if isinstance(node, Comment) else node
        text = own if isinstance(own, str) else ", ".join(x for x in own if isinstance(x, str))
        short = text if len(text) <= LONGEST_COMMENT else text[:LONGEST_COMMENT] + "…"
        kept = None if isinstance(node, Comment) and node.heeded else ("".join(path[-1:]), text)
        yield Stated(path, parse(short) or Written(short, nan), ignored=NO_STATISTIC, remark=kept)
    elif isinstance(node, list):
        yield from _from_list(path, node, names)
    else:
        yield from _from_text(path, node, names)


def _of_scikit_survival(path: Path, node: Node, names: Names) -> Items:
    """Its functions return tuples: the estimate with counts of pairs, a mean, or the times."""
    if names.shape.layout.follow_up:
        match (names.subject(path[-1:]) or Subject()).statistic, node:
            case ("harrell_c" | "uno_c", [value, _, _, _, _]) | ("auc", [[value], _]):
                return [(path[-1:], value)]
            case "brier", Matrix([[time], [value]]):
                return [(("time",), time), (path[-1:], value)]
    return []


def _said_in(path: Path, text: str, names: Names) -> Items:
    """Results as one text, under a key such as 'summary'. Under 'goal' they are no claim."""
    if not path or not names.place(path[-1]) or is_value(text) or len(text) > LONGEST_SUMMARY:
        return []
    found: Items = list(named_values(text, names))
    return found if all(names.subject(key) for key, _ in found) else []


def _claims_nothing(path: Path, node: str | list[Node], names: Names) -> bool:
    subject, unknown = understand(path, names)
    if among_settings(path):
        # A threshold or a share is no setting like precision = 16.
        pattern = r"-?\d" if subject and subject.statistic == "threshold" else r"0?\.\d"
        return not (subject and re.match(pattern, str(node)))
    if not path or is_aside(path, names):
        return bool(path)
    if subject and path[-1] not in unknown:
        return subject.statistic == "direction" and str(node) not in DIRECTIONS
    texts = [node] if isinstance(node, str) else node
    numbers = (not isinstance(x, str) or (re.search(r"\d", x) and is_value(x)) for x in texts)
    misspelt = len(words(path[-1])) < 3 and mentions_statistic(path[-1])
    return not (any(numbers) or misspelt)


def _from_text(path: Path, text: str, names: Names) -> Iterator[Stated]:
    subject = understand(path, names)[0] or Subject()
    if subject.statistic == "direction":
        yield Stated(path, Written(text, DIRECTIONS[text]))
    elif subject.statistic == "positive":
        if names.class_named(text) != names.sample.classes[0]:
            yield Stated(path, Written(text, -1))
    else:
        yield from values(path, text.lstrip("≥≤<>= ") if subject.statistic == "threshold" else text)


def _from_record(path: Path, record: Fields, names: Names) -> list[Stated]:
    labels, items = _labels(record.items, names, path)
    if any(key[-1:] in (("loss",), ("val_loss",)) for key, _ in items):
        items = [(_without_keras_number(key), node) for key, node in items]
    keys = {letters(" ".join(key)): node for key, node in items}
    found: list[Stated] = []
    last: Path = ()
    if isinstance(keys.get("loss"), list):  # a training history, with a list for each name
        items = [(key, of[-1] if isinstance(of, list) and of else of) for key, of in items]
    for (key, node), laid_out in zip(items, arranged(items, names), strict=True):
        name = " ".join(key)
        if labels and role_of(name) == "value":
            key = ()
        if f"val{letters(name)}" in keys and "valloss" in keys:  # as Keras reports on training
            key = ("train", *key)
        # An interval or a spread without a name is that of the statistic before it.
        follows = last if _qualifies(name, names) else ()
        last = key if (own := names.subject((name,))) and not (follows or own.bound) else last
        found += from_node((*path, *labels, *follows, *key), node, laid_out)
    # Where both are given, the step is the finer, and so the larger.
    steps = (parse(str(node)) for name, node in keys.items() if role_of(name) == "epoch")
    epoch = max((each.value for each in steps if each), default=record.epoch)
    return [
        replace(
            claim,
            written=replace(claim.written, padded=True) if record.padded else claim.written,
            epoch=epoch if claim.epoch is None else claim.epoch,
            note=claim.note or record.note,
        )
        for claim in _with_remarks(_with_lost_zeros(found, set(keys)), len(path + labels), names)
    ]


def _with_remarks(found: list[Stated], depth: int, names: Names) -> list[Stated]:
    """Ignored entries, such as sex = F, qualify the nearest claims. `depth` is the record's."""
    if all(each.ignored for each in found):
        return found
    remarks = ((each.remark, len(each.path) == depth + 1) for each in found if each.remark)
    keys = (remark(*said, names, strict=beside) for said, beside in remarks)
    added = tuple(dict.fromkeys(filter(None, keys)))
    return [
        replace(each, remark=None, path=each.path if each.ignored else (*added, *each.path))
        for each in found
    ]


def _labels(items: Items, names: Names, path: Path) -> tuple[Path, Items]:
    """Takes out the values that say what the others are about, such as model = forest."""
    subjects = (names.subject(key) for key, _ in items if key)
    named = any(s and s.statistic not in ("rows", "support", "threshold") for s in subjects)
    valued = any(role_of(h := " ".join(key)) == "value" or h in ("mean", "") for key, _ in items)
    alone = not (named or valued) and all(isinstance(x, str) and not is_value(x) for _, x in items)
    labels: list[str | None] = []
    rest: Items = []
    for key, node in items:
        head = " ".join(key)
        role, column = role_of(head), names.group_columns.get(letters(head))
        role = "model" if role == "name" and path[-1:] == ("model-index",) else role
        labelled = column or role not in (None, "value", "epoch")
        if not (isinstance(node, str) and labelled) or re.search(r"^0?\.\d|^[\d.]+ ?%$", node):
            rest.append((key, node))
        elif alone:
            rest.append((key, Comment(node)))
        elif (role == "fold" or f"{column}={node}" in names.folds) and (fold := FOLD.match(node)):
            labels.append(f"fold {fold[1]}")
        elif role == "averaging":
            labels.append(None if node.casefold() in NO_AVERAGING else node)
        elif role == "name" and not named and (names.is_statistic(node) or valued):
            labels.append(None if any(map(names.is_statistic, filter(None, labels))) else node)
        elif role == "name" or among_settings(path):
            rest.append((key, Comment(node)))
        else:
            labels.append(remark(head, node, names))
    return tuple(filter(None, labels)), rest


def _qualifies(name: str, names: Names) -> bool:
    place = names.place(name)
    if place is None or place.model or place.class_ or place.group or name == "n":
        return False
    return bool(place.bound or place.part or INTERVAL_WORDS.intersection(words(name)))


def _without_keras_number(key: Path) -> Path:
    """Keras numbers a metric each time that it is made anew."""
    return tuple(re.sub(r"^((?:val_)?(?:auc|precision|recall))_[1-9]\d*$", r"\1", k) for k in key)


def _with_lost_zeros(claims: list[Stated], keys: set[str]) -> list[Stated]:
    """caret drops trailing zeros. In a classification_report's dict, 0.8 is exactly 0.8."""
    alike = []
    if "noinformationrate" in keys:
        alike = [claim for claim in claims if CARET_ROUNDED_ALIKE.intersection(claim.path)]
    elif "macroavg" in keys or keys >= set(map(letters, REPORT_COLUMNS)):
        report = [c for c in claims if {*REPORT_COLUMNS[:3], "accuracy"}.intersection(c.path)]
        if any((claim.written.decimals or 0) >= UNROUNDED_DECIMALS for claim in report):
            alike = report
    restored = dict(zip(map(id, alike), to_common_digits(alike), strict=True))
    return [restored.get(id(claim), claim) for claim in claims]


def _from_list(path: Path, items: list[Node], names: Names) -> Iterator[Stated]:
    if len(items) == 1 and path:  # as R's jsonlite writes every number
        yield from from_node(path, items[0], names)
    elif path and len(items) == 2 and INTERVAL_WORDS.intersection(words(path[-1])):
        for end, item in zip(("lower", "upper"), items, strict=True):
            yield from from_node((*path, end), item, names)
    elif path and (order := names.one_for_each(len(items), path)):
        labelled: Items = [((label,), item) for label, item in zip(order[0], items, strict=True)]
        yield from from_node(path, Fields(labelled, note=order[1]), names)
    elif items or path:
        folds = f"each of the {len(names.folds)} folds" if names.folds else "each fold with --fold"
        raise InputError(
            f"The claim {quoted(' / '.join(path))} is a list of {len(items)} values. Give one "
            f"number with a name, one for each of the {len(names.classes)} classes, "
            f"or one for {folds}."
        )
