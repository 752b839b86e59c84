"""Warnings of criteria that could be met without showing what their author meant."""

from collections.abc import Iterator, Sequence
from math import isclose, isinf

from parity.catalogue import STATISTICS
from parity.catalogue.plan import Expected
from parity.catalogue.row import Range, Statistic
from parity.catalogue.sides import contrast
from parity.criteria.scope import Available, Covered, only_against
from parity.criteria.syntax import Requirement
from parity.model.message import Message, message
from parity.model.settings import Settings

# They change with the prevalence, and --prevalence leaves them as sampled.
OF_THE_SAMPLES_PREVALENCE = {
    *("accuracy", "kappa", "mcc", "precision", "f1", "f2", "f_half", "average_precision"),
    *("pr_auc_trapezoid", "detection_rate", "detection_prevalence", "selection_rate"),
    *("brier", "log_loss", "calibration_intercept", "observed_expected"),  # within a fold
}


def cautions(
    wanted: Requirement, found: Sequence[Covered], audit: Available, settings: Settings
) -> Iterator[Message]:
    yield from _of_range(wanted, found[0].check.row)
    unstated = [each for each in found if not _order_is_stated(each, audit, settings)]
    if unstated and _order_matters(wanted, unstated[0].check.row):
        key = unstated[0].check.key
        first, second = key.group or key.model, key.versus or ""
        sides = f"{key.group or 'model=' + key.model}, versus={second}"
        yield message(
            "Criterion {criterion} takes {first} minus {second}, but nobody stated that order, "
            "and in the other it would judge the opposite. State it, as in [{sides}], or limit "
            "both directions with abs(...).",
            criterion=wanted.text,
            first=first,
            second=second,
            sides=sides,
        )
    if largest := only_against(wanted, found, audit.layout):
        yield message(
            "Criterion {criterion} does not cover every pair: of so many subgroups, each is "
            "compared with the largest alone, {largest}. Give --baseline to choose that group.",
            criterion=wanted.text,
            largest=largest,
        )
    if "at" not in wanted.places and not found[0].check.key.at:
        yield from _of_prevalence(wanted, found[0].check, audit)


def _of_prevalence(wanted: Requirement, check: Expected, audit: Available) -> Iterator[Message]:
    stated = audit.layout.at_prevalence
    if stated and any(each.key == check.key._replace(at=stated) for each in audit.expected):
        yield message(
            "Criterion {criterion} judges the value at the sample's own prevalence. Add "
            "[at={point}] for that at the stated one, or [at=sample] to keep it.",
            criterion=wanted.text,
            point=str(stated),
        )
    elif stated and check.row.measure in OF_THE_SAMPLES_PREVALENCE:
        yield message(
            "Criterion {criterion} judges the value at the sample's own prevalence, not at the "
            "stated one. If that is meant, add [at=sample]. ppv and npv follow --prevalence.",
            criterion=wanted.text,
        )


def _order_is_stated(found: Covered, audit: Available, settings: Settings) -> bool:
    """By the criterion, or by an option that makes one side the reference."""
    key, layout = found.check.key, audit.layout
    if key.group:
        references = [g.names[g.baseline] for g in layout.groupings if g.baseline is not None]
        return found.order_named or key.versus in (None, *references)
    if found.order_named or key.versus is None:
        return True
    comparators = {name.casefold() for name in settings.comparator}
    return key.versus.casefold() in comparators and key.model.casefold() not in comparators


def _order_matters(wanted: Requirement, row: Statistic) -> bool:
    if contrast(row) != "difference":
        return False
    total = sum(limit.value for limit in wanted.limits)
    two_sided = len(wanted.limits) == 2 or wanted.limits[0].operator == "=="
    return bool(row.bound) or not (wanted.absolute or (two_sided and isclose(total, 0)))


def _of_range(wanted: Requirement, row: Statistic) -> Iterator[Message]:
    low, high = _possible(wanted, row)
    always = [limit.admits(low) and limit.admits(high) for limit in wanted.limits]
    # The harmless end of 0.7<=auc<=1 is not beyond what is possible; that of 0.2<=ks<=75 is.
    beyond = [not low <= limit.value <= high for limit in wanted.limits]
    ends = {"low": _plain(low), "high": _plain(high), "criterion": wanted.text}
    if any(out and not holds for out, holds in zip(beyond, always, strict=True)):
        yield message(
            "Criterion {criterion} has a limit that no value can meet: the statistic lies within "
            "{low} to {high}. Write a percentage with its sign, as in 75%.",
            **ends,
        )
    elif all(always) or any(beyond):
        yield message(
            "Criterion {criterion} has a limit that no value can miss: the statistic lies within "
            "{low} to {high}. Write a percentage with its sign, as in 75%.",
            **ends,
        )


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
