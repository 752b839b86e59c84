"""A number with the digits it was written with, and the interval, spread and counts beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from math import inf, isfinite, isnan, nan
from typing import Self

import numpy as np

from parity.claims.read.nodes import Path
from parity.compare.tolerances import TOLERANCES
from parity.load.journal import quoted
from parity.model.errors import InputError
from parity.model.message import Message

UNSIGNED = r"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?"
DIGITS = re.compile(rf"(?P<relation>[<>])?=?\s*(?P<digits>[+-]?{UNSIGNED})\s*(?P<percent>%)?")
UNDEFINED = {"na", "nan", "<na>", "n/a", "null", "none", "undefined"}
INFINITE = {"inf": inf, "+inf": inf, "infinity": inf, "-inf": -inf, "-infinity": -inf}
PLAIN_SIGNS = str.maketrans("−％＜＞≤≥·", "-%<><>.")

EPSILON = float(np.finfo(float).eps)
SINGLE_PRECISION_DIGITS = 6
FEWEST_DECIMALS_OF_A_WHOLE = 2
LONGEST_VALUE = 120
NUMBER = (
    r"(?:(?:[<>≤≥＜＞]=? ?)?[-+−]?(?<![\d.])(?>(?:\d*[.·]\d+|\d+\.|\d+(?:,\d+(?![\d.]))*)"
    r"(?:[eE][-+]?\d+)?(?: ?[%％])?)|\b(?:NA|NaN|nan)\b|-?\b[Ii]nf\b)"
)
_GAP = r"(?: ?[()\[\],;:=])* ?"
_CI = r"(?i:C\.?I\.?|confidence interval(?: \(CI\))?)"
_FRACTION = r"(?:\d[\d,]* ?(?:/|of) ?\d[\d,]*+)"
VALUE = re.compile(
    rf"{_GAP}(?:(?P<first>{_FRACTION}){_GAP})?"
    rf"(?:(?P<estimate>{NUMBER})(?! ?{_CI}){_GAP})?"
    rf"(?:(?P<second>{_FRACTION}){_GAP})?"
    rf"(?:(?:±|\+/?-|(?P<kind>SD|SE){_GAP}|(?<=\()) ?(?P<spread>{NUMBER})(?=\)|$| \(){_GAP})?"
    rf"(?:(?P<level>\d+(?:\.\d+)? ?%)? ?(?:{_CI}{_GAP})?"
    rf"(?P<lower>{NUMBER})(?:[-–—~]| [-–—~] | ?to ?|[,;] ?)(?P<upper>{NUMBER}){_GAP})?"
    rf"(?:(?P<third>{_FRACTION}){_GAP})?(?P<sign>%)?"
)
# What NumPy, PyTorch and TensorFlow print around a number or an array.
WRAPPERS = re.compile(
    r"\b(?:np\.\w+|tensor|tf\.Tensor|array|Array)\(\s*((?:[^(),\[\]]|\[[^()]*\])+?)\s*"
    r"(?:,\s*\w+=(?:[^()]|\([^()]*\))*)?\)|<tf\.Tensor:[^>]*numpy=([^>]*)>"
)


@dataclass(frozen=True)
class Written:
    text: str
    value: float
    """NaN is undefined. A percentage is already divided by 100."""
    decimals: int | None = None
    """Of `value`. None means exact."""
    percent: bool = False
    relation: str | None = None
    """'<' or '>', for a p-value that is only bounded."""
    padded: bool = False
    """Whether its printer keeps trailing zeros, so that even 1.0 shows all its digits."""
    noise: float = 0
    """What sums over the audit's rows can be off by, relative to the value."""

    @property
    def unit(self) -> float:
        """One in the last place."""
        return 0.0 if self.decimals is None else float(Decimal(1).scaleb(-self.decimals))

    @property
    def is_bare_whole(self) -> bool:
        """1, 0, 1.0 or 0.0: what R and Python print for these values at any precision."""
        plain = not (self.padded or self.percent or self.relation)
        return plain and self.value in (-1, 0, 1) and (self.decimals or 0) <= 1

    def fits(self, value: float, kind: str) -> bool:
        """Whether `value` rounds to this. Halfway, either neighbour is right."""
        if isnan(value) or isnan(self.value):
            return isnan(value) and isnan(self.value)
        if self.relation == ">":
            return value > self.value
        if self.relation == "<":
            # R prints any p below the machine epsilon as that epsilon, cut to fewer digits.
            return value < (EPSILON if 2e-16 <= self.value < EPSILON else self.value)
        if not (isfinite(value) and isfinite(self.value)):
            return value == self.value
        tolerance = TOLERANCES[kind]
        relative = max(tolerance.relative, self.noise, 4 * EPSILON)
        noise = max(tolerance.absolute, relative * abs(value))
        return abs(value - self.value) <= self.unit / 2 + noise

    def to_at_least(self, decimals: int) -> Self:
        if self.decimals is None or self.relation:
            return self
        return replace(self, decimals=max(self.decimals, decimals))

    def as_percent(self) -> Self:
        if self.percent or self.decimals is None:
            return self
        return replace(self, value=self.value / 100, decimals=self.decimals + 2, percent=True)


@dataclass(frozen=True)
class Stated:
    """A claim as it was found, before its name is understood."""

    path: Path
    written: Written
    cell: tuple[str, str] | None = None
    """Of a confusion matrix: the true class and the predicted one."""
    share_of: str | None = None
    """The count that the cells of a normalised matrix are divided by."""
    shown: str | None = None
    """Its name in the report, where that is not its path."""
    note: Message | None = None
    epoch: float | None = None
    ignored: Message | None = None
    """Why it is no claim."""
    remark: tuple[str, str] | None = None
    """Of an ignored entry, its name and text, until they are applied to the claims beside it."""

    @property
    def name(self) -> str:
        return self.shown or " / ".join(self.path)


def parse(text: str) -> Written | None:
    text = text.strip()
    plain = text.translate(PLAIN_SIGNS).casefold()
    if plain in UNDEFINED:
        return Written(text, nan)
    if plain in INFINITE:
        return Written(text, INFINITE[plain])
    found = DIGITS.fullmatch(_with_decimal_point(plain))
    if not found:
        return None
    number = Decimal(found["digits"])
    if not isfinite(float(number)) or abs(number.adjusted()) > 400:
        return None
    decimals = min(-int(number.as_tuple().exponent), 400)
    if _is_single_precision(number):
        decimals = SINGLE_PRECISION_DIGITS - 1 - number.adjusted()
    written = Written(text, float(number), max(decimals, -300), relation=found["relation"])
    if found["percent"]:
        return replace(written.as_percent(), value=float(number / 100))
    return written


def with_decimal_comma(written: Written) -> Written:
    if not re.fullmatch(r"\d,\d{3}", written.text):
        return written
    return Written(written.text, float(written.text.replace(",", ".")), 3)


def _with_decimal_point(text: str) -> str:
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):
        return text.replace(",", "")
    return re.sub(r"(?<=\d),(?=\d)", ".", text, count=1)


def _is_single_precision(number: Decimal) -> bool:
    """0.800000011920929 is float32's 0.8, printed as a double: its tail was never computed."""
    value = float(number)
    long = len(number.normalize().as_tuple().digits) >= 12
    return long and abs(value) < 1e6 and float(np.float32(value)) == value


def bare(text: str) -> str:
    """A cell without Markdown's and LaTeX's marks."""
    plain = re.sub(r"\\text(?:bf|it)\{([^}]*)\}", r"\1", text).replace("\\pm", "±")
    plain = re.sub(r"\*\*|`|\$(?!\w*[A-Za-z])|\\(?=[%_])", "", plain)
    return " ".join(plain.split()).strip("*†‡").strip()


def _parts(text: str) -> dict[str, str]:
    if parse(text):
        return {"estimate": text}
    found = VALUE.fullmatch(text) if len(text) <= LONGEST_VALUE else None
    balanced = len(re.findall(r"[(\[]", text)) == len(re.findall(r"[)\]]", text))
    parts = {name: part for name, part in found.groupdict().items() if part} if found else {}
    return parts if balanced and parts.keys() - {"sign"} else {}


def is_value(text: str) -> bool:
    return bool(_parts(bare(text)))


def number(path: Path, text: str) -> Written:
    written = parse(text)
    if written is None:
        raise InputError(
            f"The claim {quoted(' / '.join(path))} is {quoted(text)}, which is not a number. "
            "Write it as 0.73, 73.1% or NA, or remove it."
        )
    return written


def values(path: Path, text: str) -> Iterator[Stated]:
    parts = _parts(bare(text)) or {"estimate": text}
    level = (parts["level"].replace(" ", ""),) if "level" in parts else ()
    names: dict[str, Path] = {"estimate": (), "spread": (parts.get("kind", "spread"),)}
    names |= {end: (*level, end) for end in ("lower", "upper")}
    found = {part: number(path, parts[part]) for part in names if part in parts}
    # In 71% (55-83), one sign serves all.
    percent = "sign" in parts or any(written.percent for written in found.values())
    for part, written in found.items():
        scaled = percent and (part != "estimate" or abs(written.value) > 1)
        yield Stated((*path, *names[part]), written.as_percent() if scaled else written)
    for fraction in filter(None, map(parts.get, ("first", "second", "third"))):
        counts = re.split("/|of", fraction)
        for name, count in zip(("numerator", "denominator"), counts, strict=True):
            yield Stated((*path, name), number(path, count.strip(" ,")))


def to_common_digits(claims: Sequence[Stated]) -> list[Stated]:
    """For numbers that were rounded alike, and then lost their trailing zeros in print."""
    finest = max((claim.written.decimals or 0 for claim in claims), default=0)
    return [replace(claim, written=claim.written.to_at_least(finest)) for claim in claims]
