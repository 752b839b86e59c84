"""One number from each side, and whether the two agree."""

from typing import Literal

from msgspec import Struct, field

from parity.model.message import Message
from parity.model.place import At, Key
from parity.model.readings import Evidence

Status = Literal["match", "both_undefined", "mismatch", "unchecked"]
Verdict = Literal["pass", "fail", "incomplete"]
Points = tuple[tuple[float | None, ...], ...]


class DrawnCurve(Struct, frozen=True):
    size: int
    """How many points were compared. Those kept here are thinned, for drawing only."""
    python: Points = ()
    r: Points = ()


class Check(Struct, frozen=True, kw_only=True, omit_defaults=True):
    statistic: str
    model: str
    class_: str | None = field(name="class")
    group: str | None
    versus: str | None
    at: str | None
    python: float | None
    r: float | None
    """Of a curve, the two values are those at its largest difference."""
    status: Status
    difference: float | None
    family: str
    evidence: Evidence | None = None
    """None if R gave nothing, and in results from before it was recorded."""
    r_raw: float | None = None
    """What R returned, if it is withheld."""
    r_function: str | None = None
    """What gave R's number, or what that was derived from."""
    reason: Message | None = None
    curve: DrawnCurve | None = None
    digits: int | None = None
    """Of a threshold chosen on the data: the significant digits that give the same table."""
    method: Message | None = None
    """Set if this interval was made by another method than its catalogue row names."""

    @property
    def key(self) -> Key:
        place = self.model, self.class_, self.group, self.versus, At.read(self.at)
        return Key(self.statistic, *place)
