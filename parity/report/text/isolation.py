"""Keeps users' labels from changing the order of the text around them."""

import re
from collections.abc import Callable, Iterator

from parity.model.results import Results

LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
RIGHT_TO_LEFT = re.compile(f"[{LETTERS}]")
WORDS = f"[{LETTERS}]+(?:[ \u200c\u200d]+[{LETTERS}]+)*"
FIRST_STRONG_ISOLATE, END_OF_ISOLATE = "\u2068", "\u2069"
# Controls have no glyph and PDF/A forbids some. Those of direction would reverse our own text.
UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)


def spelled_out(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: f"[U+{ord(found[0]):04X}]", text)


def for_figures(results: Results) -> Callable[[str], str]:
    """Prepares a text for an SVG, which has no element that isolates."""
    isolate = isolator(results, FIRST_STRONG_ISOLATE, END_OF_ISOLATE)
    return lambda text: isolate(spelled_out(text))


def _labels(results: Results) -> Iterator[str | None]:
    layout, settings = results.layout, results.settings
    yield from (*results.classes, *layout.equivocal, *(model.name for model in layout.models))
    yield from layout.class_names.values()
    for grouping in layout.partitions:
        yield from (grouping.column, *grouping.labels)
    yield from (claim.name for claim in results.claims)
    yield from (results.source.name, layout.truth_column)
    yield from (value for value in vars(settings).values() if isinstance(value, str))


def isolator(
    results: Results, start: str, end: str, escape: Callable[[str], str] = str
) -> Callable[[str], str]:
    """Encloses each label as a whole, with its digits and signs; and any other such words."""
    labels = {escape(each) for each in _labels(results) if each and RIGHT_TO_LEFT.search(each)}
    longest_first = sorted(labels, key=lambda label: (-len(label), label))
    whole = (f"{re.escape(label)}(?![{LETTERS}])" for label in longest_first)
    pattern = re.compile("|".join((*whole, WORDS)))
    return lambda text: pattern.sub(lambda found: start + found[0] + end, text)
