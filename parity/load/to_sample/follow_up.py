"""Follow-up times, the status at their end, and the horizon of each model's risk."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from parity.load.column import Column, to_arrow
from parity.load.journal import Journal, as_argument, listed, quoted
from parity.load.spelling import Matcher
from parity.load.to_sample.classes import named_class, plain_positive
from parity.load.to_sample.numbers import NumberReader, Numbers, plain_numbers
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.outcome import EVENT, TimeToEvent
from parity.model.sample import Floats, Integers, Target
from parity.model.settings import Settings

MOST_STATUSES = 20


class TimeReader(NumberReader):
    def read(self, column: Column) -> Numbers:
        if isinstance(column, pa.Array) and pa.types.is_duration(column.type):
            per_day = np.timedelta64(1, "D") / np.timedelta64(1, column.type.unit)
            column = to_arrow(plain_numbers(column.cast(pa.int64())) / per_day)
            self.journal.warn(
                message(
                    "The durations in column {column} were read as days.", column=quoted(self.name)
                )
            )
        return super().read(column)

    def not_a_number(self, position: int, text: str) -> InputError:
        return InputError(
            f"{self.where(position)}: the follow-up time {quoted(text)} is not a number. Give the "
            "time from the prediction to the event or the last contact, in the units of --horizon."
        )

    def refuse_infinite(self, values: Floats) -> None:
        if (infinite := np.isinf(values)).any():
            raise self.not_a_number(int(infinite.argmax()), "Inf")


def outcome(
    statuses: Sequence[str], column: str, time: str, settings: Settings, journal: Journal
) -> TimeToEvent:
    found = f"Column {column!r} holds {listed(statuses)}."
    if len(statuses) > MOST_STATUSES:
        raise InputError(f"With --time, --truth is the status at the end of follow-up. {found}")
    plain = plain_positive(statuses, settings) or plain_positive([*statuses, "0"], settings)
    event = plain if settings.positive is None else named_class("--positive", statuses, settings)
    if event is None:
        usual = " If 2 is the event, as in R, give --positive 2 --censored 1."
        raise InputError(
            f"Say which status is the event with --positive. {found}"
            + (usual if list(statuses) == ["1", "2"] else "")
        )
    others = [status for status in statuses if status != event]
    censored = Matcher(statuses, settings).find(settings.censored or "0")
    if censored is None and settings.censored is None and event == plain:
        censored = next(iter(others), "0")
    elif censored is None and settings.censored == "0":
        censored = "0"  # Stated, so everyone was followed to some event.
    if censored is None or censored == event:
        choices = " or ".join(f"--censored {as_argument(status)}" for status in others[:3])
        raise InputError(
            f"Say which status is that of a censored row: {choices or '--censored LABEL'}. {found} "
            f"The event is {quoted(event)}. If no row is censored, give --censored 0."
        )
    competing = tuple(status for status in others if status != censored)
    said = {"event": quoted(event), "censored": quoted(censored)}
    journal.step(message("The status {event} is the event, and {censored} is censored.", **said))
    if competing:
        journal.warn(message("Read as competing events: {labels}.", labels=listed(competing)))
    return TimeToEvent(time_column=time, event=event, censored=censored, competing=competing)


def check(target: Target, time: Numbers, row_numbers: Integers) -> None:
    times = time.values
    if (negative := times < 0).any():
        raise InputError(
            f"Column {time.column!r}, row {row_numbers[negative.argmax()]}: the follow-up time "
            f"{times[negative.argmax()]:g} is negative ({negative.sum():,} in all). Mend it or, if "
            "it is a code for missing, give --missing-value."
        )
    units = f"It is in the units of column {time.column!r}."
    for model in target.models:
        if model.horizon is None:
            raise InputError(
                f"Model {quoted(model.name)} has no horizon. "
                f"Give --horizon {as_argument(model.name + '=T')}, or one for all the models."
            )
        rows = slice(None) if model.present is None else model.present
        last, events = times[rows].max(), times[rows][target.truth[rows] == EVENT]
        if model.horizon > last:
            raise InputError(
                f"--horizon {model.horizon:g} lies past the last follow-up, at {last:g}, so nobody "
                f"is known to be free of the event by then. {units}"
            )
        if not (events <= model.horizon).any():
            first = f"the first is at {events.min():g}" if len(events) else "there is none at all"
            raise InputError(f"No event happens by --horizon {model.horizon:g}: {first}. {units}")
