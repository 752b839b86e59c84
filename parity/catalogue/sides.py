"""How a comparison depends on which of its two sides comes first."""

from typing import Literal

from parity.catalogue import FAMILIES, STATISTICS
from parity.catalogue.row import Statistic
from parity.model.check import Check
from parity.model.criteria import Conversion
from parity.model.message import Message, message

OPPOSITES = {
    "lower": "upper",
    "upper": "lower",
    "first": "second",
    "second": "first",
    "only_first": "only_second",
    "only_second": "only_first",
}


def contrast(row: Statistic) -> Literal["difference", "ratio", "symmetric"] | None:
    """With the sides exchanged, a difference turns its sign and a ratio inverts. What has none,
    such as a PSI with its bins from one side, cannot be had in the other order."""
    return row.contrast


def opposite(family: str, row: Statistic) -> Statistic:
    """The interval's other end, or the other side's count; else the row itself."""
    if row.part not in OPPOSITES:
        return row
    wanted = row.stem, row.modifier, OPPOSITES[row.part]
    rows = FAMILIES[family].statistics
    return next(each for each in rows if (each.stem, each.modifier, each.part) == wanted)


def turning(row: Statistic) -> Conversion:
    """From the value of the `opposite` row to this one's with the sides exchanged."""
    kind = contrast(row)
    return Conversion(scale=-1.0 if kind == "difference" else 1.0, inverted=kind == "ratio")


def between_groups(check: Check) -> bool:
    return STATISTICS[check.family, check.statistic].between == "groups"


def sides_of(check: Check) -> tuple[str, str]:
    """Of a comparison: two groups, or two models on all rows or within one group."""
    return (check.group or "") if between_groups(check) else check.model, check.versus or ""


def order_of(check: Check) -> Message | None:
    """Which side is subtracted from which, or divided by which."""
    if check.versus is None:
        return None
    first, second = sides_of(check)
    match contrast(STATISTICS[check.family, check.statistic]):
        case "difference":
            return message("{first} minus {second}", first=first, second=second)
        case "ratio":
            return message("{first} over {second}", first=first, second=second)
    return None
