"""Which spellings are the same label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from parity.load.journal import Journal, listed
from parity.load.table import folded, tidy
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.settings import Settings

# A leading zero marks a code, not a number: "01" is not "1".
NUMBER = re.compile(r"[+-]?((0|[1-9][0-9]{0,39})(\.[0-9]{0,40})?|\.[0-9]{1,40})(e[+-]?[0-9]{1,3})?")
ALWAYS_FOLDED = frozenset({"yes", "no", "true", "false"})
BOOLEAN_DIGITS = {"false": "0", "true": "1"}
DEFAULT_MISSING = ("NA", "NaN", "nan", "#N/A", "<NA>")
LOOKS_MISSING = frozenset(
    {"n/a", "n.a.", "na", "nan", "null", "nat", "missing", "?", ".", "--", "–", "—", "\\n"}
    | {"#value!", "#ref!", "#div/0!", "#name?", "#num!", "#null!", "#nv", "-999", "-99", "-9999"}
)

OTHER_DIGITS = r"[^\P{Nd}0-9]|[．，－％٫]"
"""Digits and marks as an East Asian or Arabic keyboard types them, for Arrow's search."""
MARKS = str.maketrans("．，－＋％ｅＥ٫−", ".,-+%eE.-")
BAND = re.compile(
    r"(?P<stem>.*?)\s*(?:(?P<below><=?|≤|under|below|less than|up to|[\[(]-inf,)|"
    r"(?P<above>>=?|≥|over|above|more than))?\s*[\[(]?[$€£¥]?"
    r"(?P<number>((?<!\w)-)?[0-9]+(\.[0-9]+)?)(?P<unit>[km]\b)?"
)

Key = Decimal | str


def ascii_digits(text: str) -> str:
    if text.isascii():
        return text
    return re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), text.translate(MARKS))


def as_number(text: str, decimal: str | None = None) -> Decimal | None:
    text = ascii_digits(text).lower()
    # Unless the mark is stated, 1,000 may be a thousand.
    if decimal == "comma" or not re.search(r",[0-9]{3}$", text):
        text = text.replace(",", ".")
    return Decimal(text) if NUMBER.fullmatch(text) else None


def plain_spelling(text: str) -> str:
    """1.0 and 1.000e+00 are called 1."""
    number = as_number(text)
    if number is None or number != number.to_integral_value() or number.adjusted() > 18:
        return text
    return str(int(number)) if re.search(r"[.,]|e\+|[^\0-~−]", text) else text


def label_key(text: str, settings: Settings, *, fold: bool = False) -> Key:
    number = as_number(text, settings.decimal)
    if number is not None:
        return number
    return text.casefold() if fold else text


def missing_words(settings: Settings) -> list[str]:
    return ["", *map(tidy, settings.missing_value or DEFAULT_MISSING)]


def natural_order(labels: Iterable[str]) -> list[str]:
    """By value if all are numbers, else with 'grade 2' before 'grade 10'. No locale is asked."""
    numbers = {label: as_number(label) for label in labels}
    if None not in numbers.values():
        return sorted(numbers, key=lambda label: (numbers[label], label))

    def parts(label: str) -> tuple[list[str | int], str]:
        pieces = re.split(r"([0-9]{1,18})", label.casefold())
        return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], label

    return sorted(numbers, key=parts)


def band_order(labels: Iterable[str]) -> list[str]:
    """As `natural_order`, and with ranges by their first number: <50, 50-64, 65+."""
    order = natural_order(labels)

    def start(label: str) -> tuple[str, float, int]:
        text = label.casefold()
        if not text.endswith(("]", ")")):  # In (0,100] the comma groups no thousands.
            text = re.sub(r"(?<=[0-9]),(?=[0-9]{3})", "", text)
        if not (band := BAND.match(text)):
            return text, 0, 0
        number = float(band["number"]) * {"k": 1e3, "m": 1e6}.get(band["unit"], 1)
        return band["stem"], number, -1 if band["below"] else 1 if band["above"] else 0

    return order if None not in map(as_number, order) else sorted(order, key=start)


def split_pair(stated: str, names: Iterable[str]) -> tuple[str, str]:
    """NAME=VALUE, where either may hold an equals sign. The first sign, unless a name is known."""
    signs = [at for at, character in enumerate(stated) if character == "="] or [len(stated)]
    known = set(map(folded, names))
    at = next((at for at in signs if folded(stated[:at].removesuffix("!")) in known), signs[0])
    return stated[:at], stated[at + 1 :]


class Matcher:
    """Finds the class that an option or a column's name means, as labels are matched."""

    def __init__(self, classes: Iterable[str], settings: Settings) -> None:
        self._settings = settings
        self._exact: dict[Key, str] = {}
        self._folded: dict[Key, list[str]] = defaultdict(list)
        self._spelled = dict.fromkeys(classes)
        for label in self._spelled:
            self._exact[label_key(label, settings)] = label
            self._folded[label_key(label, settings, fold=True)].append(label)

    def find(self, text: str) -> str | None:
        text = tidy(text)
        exact = text if text in self._spelled else self._exact.get(label_key(text, self._settings))
        if exact is not None or self._settings.label_case == "keep":
            return exact
        near = self._folded.get(label_key(text, self._settings, fold=True), [])
        return near[0] if len(near) == 1 else None

    def holds(self, text: str) -> bool:
        return self.find(text) is not None


def unify(
    columns: Mapping[str, Sequence[str]], settings: Settings, journal: Journal
) -> dict[str, str]:
    """The label that each spelling stands for. The first column's spelling names it."""
    alike: dict[Key, dict[str, list[str]]] = defaultdict(dict)
    are_codes = any(_holds_codes(spellings, settings) for spellings in columns.values())
    for column, spellings in columns.items():
        for spelling in spellings:
            key = label_key(spelling, settings, fold=settings.label_case != "keep")
            if are_codes and isinstance(key, Decimal):
                key = spelling
            alike[key].setdefault(column, []).append(spelling)

    labels: dict[str, str] = {}
    for key, by_column in alike.items():
        if isinstance(key, str) and settings.label_case is None and key not in ALWAYS_FOLDED:
            _refuse_two_cases(by_column)
        spellings = [spelling for found in by_column.values() for spelling in found]
        label = spellings[0]
        if isinstance(key, Decimal):
            label = (
                "0" if key == 0 else plain_spelling(min(next(iter(by_column.values())), key=len))
            )
        labels |= dict.fromkeys(spellings, label)
    labels |= _booleans_as_digits(columns, labels)

    changed = [spelling for spelling, label in labels.items() if spelling != label]
    if changed:
        journal.step(
            message(
                "The labels {spellings} were read as {labels}, in that order.",
                spellings=listed(changed, 20),
                labels=listed((labels[spelling] for spelling in changed), 20),
            )
        )
    return labels


def _refuse_two_cases(by_column: Mapping[str, Sequence[str]]) -> None:
    for column, spellings in by_column.items():
        if len(spellings) > 1:
            raise InputError(
                f"Column {column!r} has labels that differ only in letter case: "
                f"{listed(spellings)}. Give --label-case fold if they are one label, "
                "or --label-case keep if they are not."
            )


def _holds_codes(spellings: Sequence[str], settings: Settings) -> bool:
    """A column that tells 1.1 from 1.10 holds sections or diagnoses, and no numbers."""
    numbers = ((as_number(text, settings.decimal), text.replace(",", ".")) for text in spellings)
    fractions = {(n, text.lstrip("0")) for n, text in numbers if n and n != n.to_integral_value()}
    return len(fractions) > len({number for number, _ in fractions})


def _booleans_as_digits(
    columns: Mapping[str, Sequence[str]], labels: Mapping[str, str]
) -> dict[str, str]:
    """A truth of 0 and 1 beside predictions made by `score > cut`, or the other way round."""
    used = [{labels[spelling].casefold() for spelling in found} for found in columns.values()]
    words, digits = set(BOOLEAN_DIGITS), set(BOOLEAN_DIGITS.values())
    if not all(found <= words or found <= digits for found in used):
        return {}
    if all(found <= words for found in used) or all(found <= digits for found in used):
        return {}
    digit_of = {text: BOOLEAN_DIGITS.get(label.casefold(), label) for text, label in labels.items()}
    if used[0] <= digits:
        return digit_of
    word_of = {"0": "False", "1": "True"} | {
        digit_of[text]: labels[text] for text in next(iter(columns.values()))
    }
    return {text: word_of[digit] for text, digit in digit_of.items()}
