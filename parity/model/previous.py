"""An earlier audit's measures, beside this one's."""

from typing import Literal

from msgspec import Struct, field

from parity.model.message import Message
from parity.model.place import At, Key


class OtherSetting(Struct, frozen=True):
    """The values are as they would be typed. None is a setting that was not given."""

    name: str
    before: str | None
    now: str | None


class Distribution(Struct, frozen=True, kw_only=True):
    """How the earlier audit's rows were spread over the scores, or over the grades."""

    size: int
    amounts: tuple[float, ...]
    """The rows, or their weight, in each bin. Of grades: in each of this audit's grades, and then
    in those that it lacks. Of scores: up to the first edge, at it, up to the next, at that, and so
    on, and last beyond all edges."""
    edges: tuple[float, ...] = ()
    """Scores, signed so that higher means positive."""
    apart: tuple[bool, ...] = ()
    """Whether each edge is a bin of its own. If not, it belongs to the bin below."""


class Change(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Of one of this audit's checks, which holds the value now."""

    statistic: str
    model: str
    class_: str | None = field(name="class")
    group: str | None = None
    versus: str | None = None
    at: str | None
    model_before: str
    before: float | None
    lower_before: float | None
    upper_before: float | None
    status_before: Literal["match", "both_undefined", "mismatch", "unchecked"]
    python: float | None
    r: float | None
    """The value now less the value before, on each side. It has no interval, since results do not
    say which rows the two audits share."""

    @property
    def key(self) -> Key:
        return Key(
            self.statistic, self.model, self.class_, self.group, self.versus, At.read(self.at)
        )


class Previous(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    created: str
    verdict: Literal["pass", "fail", "incomplete"]
    source_name: str
    same_data: bool
    rows_analysed: int
    model_version: str | None
    level: float
    """Of its intervals."""
    other_settings: tuple[OtherSetting, ...]
    changes: tuple[Change, ...]
    """Of the headline measures."""
    further: tuple[Change, ...] = ()
    """Of each class's sensitivity, and of whatever a criterion names."""
    no_psi: tuple[Message, ...] = ()
    """Why a population stability index since that audit is missing."""

    @property
    def all_changes(self) -> dict[Key, Change]:
        return {each.key: each for each in (*self.changes, *self.further)}
