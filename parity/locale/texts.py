"""Finds every English text that a report can print, and what a translation lacks."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

from babel.messages.extract import extract_from_dir

from parity.catalogue import FAMILIES
from parity.catalogue.table import AGREEMENT_LABELS
from parity.compare.tolerances import TOLERANCES
from parity.report.html.templates import TEMPLATES
from parity.report.text.language import FIELD, LABELS_IN_PARTS, LOCALE

PACKAGE = Path(__file__).parent.parent
IN_ENGLISH = [(name, "ignore") for name in ("qualify/**", "qualification*", "handoff/**.j2")]
RAISING = {"**": {"silent": "no"}}  # or a template that does not parse has no texts
SOURCES = (
    (TEMPLATES, [*IN_ENGLISH, ("**.j2", "jinja2"), ("**.css", "jinja2")], ["_"]),
    (PACKAGE, [*IN_ENGLISH, ("**.py", "python")], ["message", "Message"]),
    (PACKAGE, [*IN_ENGLISH, ("claims/**", "ignore"), ("**.py", "python")], ["words"]),
)
STORED = "stored.toml"
"""In a language's folder: texts that only the results of earlier releases hold."""


def english_texts() -> dict[str, str]:
    """Each text, with the first place that uses it."""
    found: dict[str, str] = {}
    for text, place in (*_in_sources(), *_in_tables(), *_stored()):
        found.setdefault(text, place)
    return found


def faults(texts: Mapping[str, str], translated: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """What is wrong, and the English text that it is wrong with."""
    for text, place in texts.items():
        if not translated.get(text):
            yield f"missing, from {place}", text
        elif set(FIELD.findall(text)) != set(FIELD.findall(translated[text])):
            yield "its fields differ", text
    for text in translated:
        if text not in texts:
            yield "unused", text


def _in_sources() -> Iterator[tuple[str, str]]:
    """Babel sees a call whose first argument is one plain literal."""
    for folder, methods, calls in SOURCES:
        with redirect_stderr(StringIO()):  # Babel warns even of an f-string that is only a value
            found = list(extract_from_dir(folder, methods, RAISING, dict.fromkeys(calls)))
        yield from ((str(text), place) for place, _, text, _, _ in found)


def _stored() -> Iterator[tuple[str, str]]:
    for path in LOCALE.glob(f"*/{STORED}"):
        yield from ((text, "stored results") for text in tomllib.loads(path.read_text("utf-8")))


def _in_tables() -> Iterator[tuple[str, str]]:
    texts = [*AGREEMENT_LABELS.values(), *(each.applies_to for each in TOLERANCES.values())]
    for family in FAMILIES.values():
        texts.append(family.title)
        for row in family.statistics:
            for each in (row, *map(row.given, row.cases)):
                texts += [
                    each.label,
                    each.definition,
                    "" if each.method == "chosen" else each.method,
                ]
    parts = [part for label in LABELS_IN_PARTS for part in label.rsplit(", ", 1)]
    whole = (text for text in (*texts, *sorted(parts)) if text and text not in LABELS_IN_PARTS)
    return ((text, "the catalogue") for text in whole)
