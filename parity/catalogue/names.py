"""What people call the statistics, in claims and in criteria."""

import re
import tomllib
import unicodedata
from difflib import get_close_matches
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from parity.catalogue import STATISTICS
from parity.model.layout import Layout
from parity.model.message import Message, message

Words = tuple[str, ...]


class Derived(NamedTuple):
    """A statistic that has no check of its own: offset + the sum of weight × check."""

    label: Message
    offset: float
    weights: dict[str, float]


DERIVED = {
    "error_rate": Derived(message("Error rate"), 1, {"accuracy": -1}),
    "false_positive_rate": Derived(message("False-positive rate"), 1, {"specificity": -1}),
    "false_negative_rate": Derived(message("False-negative rate"), 1, {"sensitivity": -1}),
    "false_discovery_rate": Derived(message("False-discovery rate"), 1, {"ppv": -1}),
    "false_omission_rate": Derived(message("False-omission rate"), 1, {"npv": -1}),
    "neg_log_loss": Derived(message("Log loss, negated"), 0, {"log_loss": -1}),
    "neg_brier": Derived(message("Brier score, negated"), 0, {"brier": -1}),
}

_TABLES = tomllib.loads(Path(__file__).with_name("names.toml").read_text("utf-8"))
_SIGNS = {"+": "pos", "-": "neg", "♀": "female", "♂": "male"}
_SIGNS |= {"<": "lt", "<=": "le", "≤": "le", ">": "gt", ">=": "ge", "≥": "ge"}
_SIGNS |= dict.fromkeys(("!=", "<>", "≠", "!", "~"), "not")
# These are no mere punctuation: 'age < 65' is not '65+', and 'ER-' is not 'ER+'.
_TELLING_SIGN = re.compile(
    r"[≤≥≠♀♂]|!=|<>|(?<![-=<>])[<>]=?(?= ?-?\.?\d)|(?<=\w )[<>]=?(?= \w)|"
    r"(?<![\w!~])[!~](?=[^\W\d])|(?:(?<=\w)|(?<=\blr ))[+-](?![\w/+>-])"
)
_AROUND_A_NAME = (
    *(("", end) for end in ("_lower", "_upper", "_boot_lower", "_boot_upper")),
    *((start, "") for start in ("macro_", "micro_", "weighted_")),
)


@lru_cache(maxsize=4096)
def words(text: str) -> Words:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z][a-z])", " ", text)  # BinaryF1Score
    plain = unicodedata.normalize("NFKC", spaced).casefold().replace("−", "-")
    plain = re.sub(r"\bs:(?=[zp]\b)", "spiegelhalter ", plain)  # as rms::val.prob heads them
    plain = re.sub(r"^1 ?[-–] ?(?=(spec|sens|acc|ppv|npv)[a-z]*$)", "one minus ", plain)
    plain = _TELLING_SIGN.sub(lambda sign: f" {_SIGNS[sign[0]]} ", plain)
    return tuple(re.findall(r"\d+%|%|[^\W_]+|^[^\w\s]{1,2}$", plain))  # a label may be a bare sign


def letters(text: str) -> str:
    return "".join(words(text))


def items(text: str) -> list[str]:
    """Of a list in a table of names."""
    return [item.strip() for item in text.split(",") if item]


def _names(table: str) -> dict[str, str]:
    return {name: id for id, text in _TABLES[table].items() for name in (id, *items(text))}


_IDS = {*DERIVED, *(id for (_, id), row in STATISTICS.items() if not row.drawn)}
NAMES = _names("names") | {id: id for id in sorted(_IDS)}
BY_LETTERS = {letters(name): id for name, id in NAMES.items()}
_WITH_FOLLOW_UP = BY_LETTERS | {letters(name): id for name, id in _names("with_follow_up").items()}
_WITH_ONE_LABEL = BY_LETTERS | {"hammingloss": "error_rate"}


def names_in(layout: Layout | None) -> dict[str, str]:
    """The id for the letters of each name, in an audit of this kind."""
    if layout and layout.follow_up:
        return _WITH_FOLLOW_UP
    return BY_LETTERS if not layout or layout.labels else _WITH_ONE_LABEL


def statistic_named(text: str, layout: Layout | None = None) -> str | None:
    """The id in the catalogue or in DERIVED of a name such as AUROC, roc_auc_lower, f1_macro."""
    ids, name, known = {id for _, id in STATISTICS} | set(DERIVED), letters(text), names_in(layout)
    found = [known.get(name), known.get(name.removesuffix("score"))]
    for (start, end), cut in product(_AROUND_A_NAME, (str.removeprefix, str.removesuffix)):
        rest = cut(name, letters(start + end))
        if rest != name and (core := known.get(rest.removesuffix("score"))):
            found.append(start + core + end)
    return next((id for id in found if id in ids), None)


def nearest_names(text: str, cutoff: float = 0.6) -> tuple[str, ...]:
    near = get_close_matches(letters(text), BY_LETTERS, 8, cutoff)
    return tuple(dict.fromkeys(BY_LETTERS[each] for each in near))[:3]
