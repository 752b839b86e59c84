"""What the claims say of how they are laid out: the order of the classes, and a matrix's axes."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

from parity.claims.read.matrices import PREDICTION, TRUTH
from parity.claims.read.naming import Names
from parity.claims.read.nodes import Comment, Items, Node, Path, Record

_SIDE = rf"(?:(?P<prediction>{PREDICTION})|{TRUTH})"
_AXIS = r"(?:(?P<rows>rows?)|col(?:umn)?s?)"
_ARE = r"(?: ?[:=]| are| is| shows?| holds?| represents?| corresponds? to)? ?(?:the |an? )?"
AXES = [
    # 'Columns: y_true, y_pred' and 'the truth in column y' are about a file.
    re.compile(rf"(?i)\b{_AXIS}{_ARE}{_SIDE}\b(?!,(?! ?(?:row|col|and)))"),
    re.compile(rf"(?i)\b{_SIDE}(?: \w+)?(?: (?:in|on|as|by|along)(?: the)? | ?\(){_AXIS}(?<=s)\b"),
    re.compile(rf"(?i)(?P<rows>\(){_SIDE} ?[x×] ?(?:{PREDICTION}|{TRUTH})\)"),
]
ORDER = re.compile(r"(?i)(?:labels|class(?:es|.?names)|target.?names|order)_?\W*?[:=] ?([^()]+)")

Arrangement = dict[str, Any]
"""Those of `Names.order` and `Names.predictions_in_rows` that are stated."""


def stated_in(text: str, names: Names) -> Arrangement:
    found: Arrangement = {}
    if axes := next(filter(None, (each.search(text) for each in AXES)), None):
        found["predictions_in_rows"] = bool(axes["rows"]) == bool(axes["prediction"])
    if listed := ORDER.search(text):
        parts = re.split(r"," if "," in listed[1] else r"\s+", listed[1].strip())
        order = tuple(names.class_named(part.strip(" []'\"")) or "" for part in parts)
        found |= {"order": order} if sorted(order) == sorted(names.classes) else {}
    return found


def for_each(items: Items, names: Names) -> Iterator[Names]:
    """An arrangement holds until another is stated, and the first also for what stands above it."""
    stated = [_of_item(key, node, names) for key, node in items]
    current = _first(stated)
    for each in stated:
        current |= each
        arranged = copy(names)
        vars(arranged).update(current)
        yield arranged


def _first(stated: Sequence[Arrangement]) -> Arrangement:
    return {name: value for each in reversed(stated) for name, value in each.items()}


def _of_item(key: Path, node: Node, names: Names) -> Arrangement:
    if isinstance(node, Record):  # lines of a paste, unless it has a name
        return {} if key else _first([_of_item(*item, names) for item in node.items])
    texts = [node.text] if isinstance(node, Comment) else node if isinstance(node, list) else [node]
    text = ", ".join(each for each in texts if isinstance(each, str))
    return stated_in(f"{' '.join(key)}: {text}", names)
