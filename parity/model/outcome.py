"""What the truth is. Only the plan and the catalogue ask which kind."""

from msgspec import Struct

EVENT, CENSORED, COMPETING = 0, 1, 2
"""The codes of a row's status at the end of its follow-up."""


class Classes(Struct, frozen=True):
    labels: tuple[str, ...]
    """Of two, the positive one is first. Codes count from 0 into this."""
    ordered: bool = False
    """Whether they are grades, in their order."""


class TimeToEvent(Struct, frozen=True, kw_only=True):
    time_column: str
    event: str
    censored: str
    competing: tuple[str, ...] = ()
    """The other statuses. They share the code COMPETING."""

    @property
    def labels(self) -> tuple[str, ...]:
        return self.event, self.censored


Outcome = Classes | TimeToEvent
