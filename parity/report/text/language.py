"""The report's words. Every sentence passes through here on its way to a page."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from parity.catalogue import FAMILIES, STATISTICS
from parity.catalogue.table import AGREEMENT_LABELS
from parity.model.message import Message
from parity.model.settings import Settings

LOCALE = Path(__file__).parents[2] / "locale"
TAGS = {"en": "en", "zh": "zh-CN"}
EPONYMS = r"(Brier|Gini|Hamming|Hand|Hosmer|Kolmogorov|Matthews|Youden|\w+'s)"
FIELD = re.compile(r"\{(\w+)\}")


def _in_parts() -> Iterator[str]:
    """Labels made by a rule, such as 'F1, difference, p', and their shorter beginnings."""
    written = {row.label for row in STATISTICS.values() if not row.generic}
    made = {row.label for row in STATISTICS.values() if row.generic}
    made |= {each.title for each in FAMILIES.values() if all(r.generic for r in each.statistics)}
    for label in made:
        while ", " in label and label not in written:
            yield label
            label = label.rpartition(", ")[0]


LABELS_IN_PARTS = frozenset(_in_parts())
"""Each is translated as what stands before its last comma, and what stands after it."""


@cache
def translations(lang: str) -> Mapping[str, str]:
    """From English text to that of `lang`."""
    return {
        english: translated
        for path in sorted((LOCALE / lang).glob("*.toml"))
        for english, translated in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


class Words:
    def __init__(self, settings: Settings) -> None:
        lang = settings.lang if settings.lang in TAGS else "en"
        self.lang = TAGS[lang]
        self._renamed = AGREEMENT_LABELS if settings.agreement else {}
        self._translated = translations(lang)

    def __call__(self, text: str | Message, /, **values: object) -> str:
        """`text` is ours, with {name} fields. Users' text comes only through `values`."""
        if isinstance(text, Message):
            return self(text.text, **text.values)
        if text in LABELS_IN_PARTS and text not in self._renamed and text not in self._translated:
            first, _, last = text.rpartition(", ")
            return self(first) + ("，" if self.lang == TAGS["zh"] else ", ") + self(last)
        text = self._renamed.get(text, text)
        text = self._translated.get(text, text)
        if not values:
            return text
        # Not str.format: its {name.attribute} would let a template read past the sandbox.
        return FIELD.sub(lambda field: str(values.get(field[1], field[0])), text)

    def in_sentence(self, label: str | Message) -> str:
        """One of our labels, without the capital that only began it."""
        words = self  # the name by which texts are found for translation
        if (measure := str(label).removesuffix(", difference")) != str(label):
            return words("difference in {name}", name=self.in_sentence(measure))
        text = self(label)
        plain = re.match(r"[A-Z][a-z]+\b", text) and not re.match(EPONYMS, text)
        return text[0].lower() + text[1:] if plain and self.lang == "en" else text

    def series(self, names: Iterable[str]) -> str:
        *first, last = dict.fromkeys(names)
        comma = "、" if self.lang == TAGS["zh"] else ", "
        words = self  # the name by which texts are found for translation
        return words("{first} and {last}", first=comma.join(first), last=last) if first else last

    def paragraph(self, sentences: Iterable[str]) -> str:
        return ("" if self.lang == TAGS["zh"] else " ").join(filter(None, sentences))
