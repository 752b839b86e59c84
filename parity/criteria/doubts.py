"""Doubts about criteria that could be met without showing what their author meant."""

import re
import shlex
from collections.abc import Iterator, Sequence
from math import isclose, isinf

from parity.catalogue import STATISTICS
from parity.catalogue.plan import Offer
from parity.catalogue.row import Range, Statistic
from parity.catalogue.sides import OPPOSITES, contrast
from parity.compare.previous import moving
from parity.criteria.scope import Covered
from parity.criteria.syntax import NUMBER, Requirement
from parity.model.doubt import Doubt, Remedy
from parity.model.message import message
from parity.model.previous import OtherSetting, Previous
from parity.model.settings import flag_name

OTHER_SETTINGS = "other-settings"


def of_order(
    flag: str, wanted: Requirement, found: Sequence[Covered], offer: Offer
) -> Iterator[Doubt]:
    unstated = [each.check for each in found if not _order_is_stated(each, offer)]
    if not unstated or not _order_matters(wanted, unstated[0].row):
        return
    key, _, row = unstated[0]
    first, second = (key.group or "") if row.between == "groups" else key.model, key.versus or ""
    word = {"difference": "minus", "ratio": "over"}.get(contrast(row) or "", "against")
    remedies = [
        Remedy(
            f"{flag} {shlex.quote(wanted.with_place('versus', b))}", f"in its place: {a} {word} {b}"
        )
        for a, b in ((first, second), (second, first))
    ]
    if not contrast(row):  # it has one order only
        remedies = [Remedy(f"--baseline {shlex.quote(second)}", "compare the others with it")]
        remedies = remedies if row.between == "groups" else []
    both = " abs(...) limits both directions." if word == "minus" and not row.bound else ""
    evidence = (
        f"The criterion {wanted.text!r} could take {first} {word} {second}, or the reverse: "
        f"nobody stated the order.{both}"
    )
    yield Doubt("order", wanted.text, evidence, tuple(remedies))


def _order_is_stated(found: Covered, offer: Offer) -> bool:
    """By the criterion, or by an option that makes one side the reference."""
    key, _, row = found.check
    if found.order_named or not row.between:
        return True
    if row.between == "groups":
        groupings = offer.shape.layout.groupings
        return key.versus in [g.names[g.baseline] for g in groupings if g.baseline is not None]
    comparators = {name.casefold() for name in offer.settings.comparator}
    return (key.versus or "").casefold() in comparators and key.model.casefold() not in comparators


def _order_matters(wanted: Requirement, row: Statistic) -> bool:
    if row.part in OPPOSITES or contrast(row) is None:
        return True
    first, last = wanted.limits[0].value, wanted.limits[-1].value
    two_sided = len(wanted.limits) == 2 or wanted.limits[0].operator == "=="
    if contrast(row) == "ratio":
        return not (two_sided and isclose(first * last, 1))
    return contrast(row) == "difference" and not (wanted.absolute or (two_sided and first == -last))


def of_limits(flag: str, wanted: Requirement, row: Statistic) -> Iterator[Doubt]:
    low, high = _possible(wanted, row)
    always = [limit.admits(low) and limit.admits(high) for limit in wanted.limits]
    # The harmless end of 0.7<=auc<=1 is not beyond what is possible; that of 0.2<=ks<=75 is.
    beyond = [not low <= limit.value <= high for limit in wanted.limits]
    if not all(always) and not any(beyond):
        return
    unreachable = any(out and not holds for out, holds in zip(beyond, always, strict=True))
    evidence = (
        f"The criterion {wanted.text!r} has a limit that no value can "
        f"{'meet' if unreachable else 'miss'}: the statistic lies within {_plain(low)} to "
        f"{_plain(high)}. Give a limit inside that range."
    )
    in_percent = re.sub(
        rf"^\s*{NUMBER}(?=\s*[<>=≥≤])|(?<=[<>=≥≤])\s*{NUMBER}\s*$", _as_percent, wanted.text
    )
    remedy = Remedy(f"{flag} {shlex.quote(in_percent)}", "in its place, if a percentage is meant")
    yield Doubt("limit", wanted.text, evidence, (remedy,) if in_percent != wanted.text else ())


def _as_percent(number: re.Match[str]) -> str:
    typed = number[0].rstrip()
    return typed + "%" if typed[-1] != "%" and 1 <= abs(float(typed)) <= 100 else number[0]


def _possible(wanted: Requirement, row: Statistic) -> Range:
    """A bound has its estimate's range: one that is not clipped strays beyond only by a little."""
    if row.bound:
        row = next((each for each in STATISTICS.values() if each.id == row.estimate), row)
    low, high = sorted(map(wanted.conversion, row.range))
    if wanted.change:
        low, high = low - high, high - low
    if wanted.absolute:
        low, high = max(0, low, -high), max(abs(low), abs(high))
    return low, high


def _plain(value: float) -> str:
    return ("∞" if value > 0 else "-∞") if isinf(value) else f"{value + 0.0:g}"


def of_settings(changed: dict[str, Statistic], previous: Previous) -> Iterator[Doubt]:
    """`changed` has each criterion on a change, with the row of its statistic."""
    affected = {text: found for text, row in changed.items() if (found := moving(previous, row))}
    if not affected:
        return
    differing = dict.fromkeys(each for found in affected.values() for each in found)
    settings = "; ".join(map(_before_and_now, differing))
    yield Doubt(
        OTHER_SETTINGS,
        "--previous",
        f"The earlier audit had other settings, so the change in "
        f"{', '.join(map(repr, affected))} may come from them alone: {settings}. Give both audits "
        "the same settings, or:",
        (
            Remedy(
                f"--assume {OTHER_SETTINGS}", "the change across these settings is what is meant"
            ),
        ),
        message(
            "The change since the earlier audit is meant to span other settings: {settings}.",
            settings=settings,
        ),
    )


def _before_and_now(setting: OtherSetting) -> str:
    return f"{flag_name(setting.name)[2:]} {setting.before or '–'} → {setting.now or '–'}"
