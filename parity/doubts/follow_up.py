"""An outcome that takes time to happen, audited as if every row had been followed to its end."""

import re
from collections.abc import Iterator

import numpy as np

from parity.doubts import names
from parity.doubts.evidence import Evidence, Unused, doubt, option, ranks, short, spread
from parity.load.journal import quoted
from parity.model.doubt import Doubt
from parity.model.message import message
from parity.model.outcome import EVENT, TimeToEvent
from parity.model.sample import Flags, Floats

HORIZON = re.compile(
    r"(?<![0-9])([0-9]+) ?(y|m(?!l|g)|d(?!l)|w)(r|ear|o|onth|ay|k|eek)?s?\b|([0-9]+)年"
)
DAYS = {"y": 365.25, "m": 365.25 / 12, "w": 7, "d": 1}
FEWEST_TIMES = 8


def unused_follow_up(seen: Evidence) -> Iterator[Doubt]:
    sample = seen.sample
    if seen.settings.time or len(sample.targets) > 1 or not sample.binary:
        return
    event, model = seen.truth == 0, sample.models[0]
    stated = HORIZON.search(names.words(f"{model.name} {sample.truth_column}"))
    is_event = bool(stated) or names.says(names.EVENT, sample.truth_column or "")
    found = [
        each
        for each in seen.unused
        if each.is_numeric
        and len(each.glance) >= FEWEST_TIMES
        and _follows_up(each, is_event, seen)
    ]
    found.sort(key=lambda each: (not each.named(names.FOLLOW_UP), not each.named(names.DURATION)))
    for column in found[:1]:
        times = column.numbers
        own = _stated_horizon(stated, np.nanmin(times[event]), np.nanmax(times))
        end = own or np.nanmax(times[event])
        early, late = int((times[~event] < end).sum()), int((times[event] > end).sum())
        if not early and not late:
            continue
        horizon = own or np.nanquantile(times[event], 0.75, method="lower")
        why = f"{late:,} events come after {short(end)}, the model's horizon."
        if early:
            why = f"{early:,} of the {(~event).sum():,} rows without the event end before "
            why += f"{short(end)}. They may yet have had it."
        remedy = f"{option('--time', column.name)} --horizon {short(horizon)}"
        if sample.classes[1] != "0":
            remedy += " " + option("--censored", sample.classes[1])
        fits = not (seen.settings.pred or seen.settings.proba or seen.settings.comparator)
        yield doubt(
            "complete-follow-up",
            column.name,
            f"{column.name} looks like a follow-up time, and {why}",
            [(remedy, "allow for censoring: put in the model's own horizon")] if fits else [],
            "every row's outcome is known",
            message(
                "Every row's outcome is known: {column} is no censored follow-up.",
                column=quoted(column.name),
            ),
        )


def _follows_up(column: Unused, is_event: bool, seen: Evidence) -> bool:
    """The less its name says, the more its values must: from 0 upwards, and shorter for events."""
    if column.named(names.BEFORE_THE_STUDY) or column.named(names.ID):
        return False
    rows = spread(len(seen.truth))
    rows = rows[~np.isnan(column.numbers[rows])]
    times, event = column.numbers[rows], seen.truth[rows] == 0
    if not 0 < event.sum() < len(event) or times.min() < 0 or times.min() > times.max() / 4:
        return False
    if not is_event and any(each.named(names.EVENT) and each.few_levels(4) for each in seen.unused):
        return False  # It follows up another outcome.
    if column.named(names.FOLLOW_UP):
        return True
    # Where a study closes, many rows without the event end at the same, last time.
    last = times == times.max()
    piled = max(
        5, 0.05 * len(times), 2.5 * np.unique(times, return_counts=True)[1][:-1].max(initial=0)
    )
    closes = last.sum() >= piled and event[last].mean() < 0.1 * event.mean()
    if column.named(names.DURATION) and (is_event or closes):
        return _earlier(times, event, np.zeros(len(times))) > -2  # Longer loans default more.
    if column.named(names.BARE_TIME):
        return _earlier(times, event, seen.output[rows]) > 3
    is_serial = (np.diff(times) > 0).all()
    from_zero = times.min() < times.max() / 20 and times.max() > 1 and len(column.glance) >= 20
    may_be = from_zero and not is_serial and (closes or is_event)
    return bool(may_be and _earlier(times, event, seen.output[rows]) > (3 if closes else 4))


def _earlier(times: Floats, event: Flags, score: Floats) -> float:
    """The z of events having shorter times, beyond what the score foretells of both."""
    given = np.column_stack([np.ones(len(score)), ranks(score)])
    both = np.column_stack([ranks(times), event])
    time, outcome = (both - given @ np.linalg.lstsq(given, both, rcond=None)[0]).T
    return float(-(time @ outcome) / (time.std() * outcome.std() * len(time) ** 0.5 + 1e-12))


def _stated_horizon(stated: re.Match[str] | None, first_event: float, last: float) -> float | None:
    """The one in a name such as risk_5y, in the finest unit that the times reach."""
    if stated:
        days = float(stated[1] or stated[4]) * DAYS[stated[2] or "y"]
        for unit in "dmy":
            horizon = round(days / DAYS[unit], 2)
            if first_event <= horizon <= last * 1.002:  # Five years are 1,825 days too.
                return float(min(horizon, last))
    return None


def reversed_status(seen: Evidence) -> Iterator[Doubt]:
    """A column such as `censored`, where 1 means that the event did not happen."""
    target = seen.sample.target
    if not isinstance(outcome := target.outcome, TimeToEvent) or target.times is None:
        return
    last = target.truth[target.times == target.times.max()]
    closes_with_events = len(last) >= max(5, 0.03 * len(target.truth)) and (last == EVENT).all()
    is_flag = names.words(target.truth_column or "") in ("censored", "is censored", "alive")
    if closes_with_events or (is_flag and outcome.event.lower() in ("1", "true", "yes")):
        swapped = f"{option('--positive', outcome.censored)} {option('--censored', outcome.event)}"
        why = f"all {len(last):,} rows that reach the last time have it"
        yield doubt(
            "status",
            str(target.truth_column),
            f"{target.truth_column} = {outcome.event} is read as the event, but "
            f"{why if closes_with_events else 'the name says otherwise'}. It may mean censored.",
            [(swapped, "read the status the other way round")],
            "it is the event",
            message("The status {label} is the event.", label=quoted(outcome.event)),
        )
