"""Reading a criterion such as sensitivity_lower[group=*]>=0.8. It is matched, never evaluated."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite
from unicodedata import normalize

from parity.catalogue.names import nearest_names
from parity.criteria.names import IDS, Meaning, meanings
from parity.model.criteria import Conversion, Limit, Operator
from parity.model.errors import InputError, suggestion
from parity.model.layout import Layout
from parity.model.message import Message

NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?%?"
SIGN = r">=|<=|==|[><=≥≤]"
CRITERION = re.compile(
    rf"(?:(?P<first>{NUMBER})\s*(?P<before>{SIGN})\s*)?"
    r"(?P<subject>[\w|][^\[<>=≥≤]*+(?:\[.*\][\s)|]*)?)"
    rf"(?:(?P<after>{SIGN})\s*(?P<last>{NUMBER}))?",
    re.DOTALL,
)
# The brackets may stand inside or outside of abs( ) and change( ).
SUBJECT = re.compile(
    r"(?P<absolute>(?P<bar>\|)\s*|abs\s*\(\s*)?(?P<change>change\s*\(\s*)?"
    r"(?P<name>\w[\w '’.:/@+-]*+)(?(change)\)\s*)(?(absolute)(?(bar)\||\)))",
    re.IGNORECASE,
)
QUOTED = r""" "(?:[^"]|"")*" | '(?:[^']|'')*' """
PLACE = re.compile(
    rf"""\s*+(?P<name> {QUOTED} | [^=,"']+? ) \s*+ (?P<sign> != | ≠ | = ) \s*+
    (?P<value> {QUOTED} | [^,"'][^,]* ) \s*+ (?:,|\Z)""",
    re.VERBOSE,
)
OPERATORS: dict[str, Operator] = {
    **{">=": ">=", "≥": ">=", ">": ">", "<=": "<=", "≤": "<=", "<": "<"},
    **{"==": "==", "=": "=="},
}
MIRRORED: dict[Operator, Operator] = {">=": "<=", ">": "<", "<=": ">=", "<": ">", "==": "=="}
EXAMPLES = "auc_lower>=0.7, recall[class=cat]>=0.8, auc[group=*]>0.7, 0.8<=calibration_slope<=1.2"


@dataclass(frozen=True)
class Requirement:
    text: str
    statistic: str
    places: dict[str, str | None]
    """What stands in the brackets. None is *, for every one."""
    excluded: dict[str, list[str]]
    """What stands there after !=."""
    limits: tuple[Limit, ...]
    conversion: Conversion
    label: Message | None
    change: bool
    absolute: bool
    name: str
    """The statistic, as it was typed."""

    def with_place(self, name: str, value: str) -> str:
        """The text with one more pair in its brackets, for a message to suggest."""
        pair = f"{name}={_quoted(value)}"
        if "[" not in self.text:
            return re.sub(rf"{re.escape(self.name)}(?!\w)", lambda m: f"{m[0]}[{pair}]", self.text)
        if name in self.places:
            return re.sub(rf"{name}\s*=\s*\*", lambda _: pair, self.text)
        start, _, end = self.text.rpartition("]")
        return f"{start}, {pair}]{end}"


def refusal(text: str, why: str) -> InputError:
    return InputError(f"The criterion {text!r} cannot be judged: {why}")


def parse(
    text: str, layout: Layout | None = None, has: Callable[[str], object] = lambda statistic: True
) -> Requirement:
    """Of a name with several meanings, it takes the first that the audit `has`."""
    found = CRITERION.fullmatch(text.strip())
    written = found["subject"] if found else ""
    start, opened, rest = written.partition("[")
    places, _, end = rest.rpartition("]")
    subject = SUBJECT.fullmatch((start + end).strip())
    if not found or not subject:
        raise refusal(text, f"give one statistic, a comparison and a number, as in {EXAMPLES}.")
    limits = []
    if found["first"]:
        limits.append(Limit(MIRRORED[OPERATORS[found["before"]]], _number(found["first"], text)))
    if found["last"]:
        limits.append(Limit(OPERATORS[found["after"]], _number(found["last"], text)))
    if not limits:
        raise refusal(
            text,
            "there is no limit. In a shell, > and < redirect output, so put the criterion in "
            f'quotes: --require "{subject["name"]}>=0.7".',
        )
    if len(limits) == 2:
        low, high = sorted(limits, key=lambda limit: limit.value)
        if (low.operator[0], high.operator[0]) != (">", "<"):
            raise refusal(text, "write a range as low <= statistic <= high.")
    name = subject["name"].strip()
    named, excluded = _places(places if opened else None, text)
    possible = _meanings(name, text, layout)
    if named.keys() <= {"model", "class"} and not excluded:
        # Without subgroups in the brackets, a PSI is the one since the earlier audit.
        possible.sort(key=lambda each: not each.statistic.startswith("psi_scores"))
    meaning = next((each for each in possible if has(each.statistic)), possible[0])
    return Requirement(
        text=text,
        places=named,
        excluded=excluded,
        limits=tuple(limits),
        change=bool(subject["change"]),
        absolute=bool(subject["absolute"]),
        name=name,
        **meaning._asdict(),
    )


def _meanings(name: str, text: str, layout: Layout | None) -> list[Meaning]:
    if found := list(meanings(name, layout)):
        return found
    near = suggestion(name, IDS) or "".join(
        f" Did you mean {x!r}?" for x in nearest_names(name)[:1]
    )
    raise refusal(text, f"there is no statistic {name!r}.{near} docs/catalogue.md lists the names.")


def _number(written: str, text: str) -> float:
    value = float(Decimal(written[:-1]) / 100 if written.endswith("%") else written)
    if not isfinite(value):
        raise refusal(text, f"{written} is not a finite number.")
    return value


def _places(written: str | None, text: str) -> tuple[dict[str, str | None], dict[str, list[str]]]:
    places: dict[str, str | None] = {}
    excluded: dict[str, list[str]] = {}
    position = 0
    while written is not None and (position < len(written.rstrip()) or not position):
        found = PLACE.match(written, position)
        if not found:
            raise refusal(
                text,
                "the brackets take name=value pairs, as in [model=forest, class=cat]. Put a value "
                "that holds a comma in quotes.",
            )
        name, value = _unquoted(found["name"]), found["value"].strip()
        if found["sign"] != "=":
            excluded.setdefault(name, []).append(_unquoted(value))
        elif name in places:
            raise refusal(text, f"{name} is given twice. Write a criterion for each, or {name}=*.")
        else:
            places[name] = None if value == "*" else _unquoted(value)
        position = found.end()
    return dict.fromkeys(excluded) | places, excluded


def _quoted(value: str) -> str:
    plain = value != "*" and not re.search(r"""[,"']""", value)
    return value if plain else '"' + value.replace('"', '""') + '"'


def _unquoted(written: str) -> str:
    written = written.strip()
    if written[0] in "\"'":
        written = written[1:-1].replace(written[0] * 2, written[0])
    return normalize("NFC", written)
