"""The words around a statistic's name, from words.toml, and the words that name no statistic."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from parity.catalogue.names import BY_LETTERS, items, letters, nearest_names, words

Meaning = tuple[str, Any] | None
"""The field of `Subject` that a phrase sets, and to what."""

_TABLES = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
LISTS = {name: frozenset(items(text)) for name, text in _TABLES["lists"].items()}
SYNONYMS = {name: items(text) for name, text in _TABLES["synonyms"].items()}
_HEADS = {letters(head): role for role, text in _TABLES["heads"].items() for head in items(text)}
MODIFIERS: dict[str, Meaning] = dict.fromkeys(LISTS["filler"]) | {
    phrase: (field, value)
    for field, values in _TABLES["sets"].items()
    for value, text in values.items()
    for phrase in items(text)
}
SETTINGS = re.compile(
    r"(?i)(best.|training.)?((hyper.?|h)?param(eter)?s|args)|config(uration)?|settings|tags|_.*"
)
_EVERYDAY_NAMES = {"rows", "count", "support", "correct", "clusters", "gains", "power"}
MISSPELT = 0.85
"""How like a statistic's name a word must be, by difflib's ratio, to count as that name."""


def role_of(head: str) -> str | None:
    return _HEADS.get(letters(head))


def has_word(text: str, *lists: str) -> bool:
    return any(not LISTS[name].isdisjoint(words(text)) for name in lists)


@lru_cache(maxsize=4096)
def mentions_statistic(text: str) -> bool:
    """Even a misspelt one."""
    found = words(text)
    phrases = ("".join(found[at : at + size]) for at in range(len(found)) for size in (1, 2, 3))
    ids = [BY_LETTERS.get(each) for each in phrases if each not in ("intercept", "slope")]
    for name in {letters(text), *found} if len(found) < 6 else ():
        if len(name) > 4 and name not in MODIFIERS and name not in LISTS["bookkeeping"]:
            ids += nearest_names(name, MISSPELT)[:1]
    return any(id and id not in _EVERYDAY_NAMES for id in ids)


def is_bookkeeping(name: str) -> bool:
    return has_word(name, "bookkeeping") and not mentions_statistic(name)


def among_settings(path: Iterable[str]) -> bool:
    return any(map(SETTINGS.fullmatch, path))
