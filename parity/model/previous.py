"""An earlier audit's headline measures, beside this one's."""

from typing import Literal

from msgspec import Struct, field

from parity.model.place import At, Key


class OtherSetting(Struct, frozen=True):
    """The values are as they would be typed. None is a setting that was not given."""

    name: str
    before: str | None
    now: str | None


class Change(Struct, frozen=True, kw_only=True):
    """Of one of this audit's checks, which holds the value now."""

    statistic: str
    model: str
    class_: str | None = field(name="class")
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
        return Key(self.statistic, self.model, self.class_, at=At.read(self.at))


class Previous(Struct, frozen=True, kw_only=True):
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
