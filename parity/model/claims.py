"""A number of the user's own, and how it fared."""

from math import isinf, isnan
from typing import Literal

from msgspec import Struct, field, structs

from parity.model.message import Message
from parity.model.place import At, Key

Stored = float | Literal["Inf", "-Inf"] | None
"""A number as strict JSON can hold it. None is undefined."""

Strength = Literal["near_certain", "likely", "possible"]


def to_stored(value: float) -> Stored:
    if isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return None if isnan(value) else value


def _keep_strict(record: Struct, *names: str) -> None:
    """The lenient decoder reads "Inf" as a float, which would be written back as null."""
    for name in names:
        if isinstance(value := getattr(record, name), float):
            structs.force_setattr(record, name, to_stored(value))


class Explanation(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A known mistake that reproduces a claim. From `rank` on, it is the same in every claim."""

    causes: tuple[str, ...]
    """One cause, or two that are needed together."""
    value: Stored
    """What the statistic becomes under the mistake."""
    detail: Message | None
    rank: int
    explains: int
    """How many of the differing claims it reproduces."""
    contradicts: int
    """How many of the matching claims it would have changed."""
    chance: float | None = None
    """Only in results of earlier releases, whose id covers it."""
    strength: Strength

    def __post_init__(self) -> None:
        _keep_strict(self, "value")


class Claim(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    claimed: Stored
    status: Literal["match", "mismatch", "unrecognised", "ignored"]
    causes: tuple[str, ...]
    written: str
    basis: Literal["python_and_r", "python_alone", "disputed"] | None = None
    """What it was held against. A value that Python and R dispute matches no claim."""
    statistic: str | None = None
    model: str | None = None
    class_: str | None = field(default=None, name="class")
    group: str | None = None
    versus: str | None = None
    at: str | None = None
    label: Message | None = None
    form: Literal["lower", "upper", "macro", "weighted", "fold_mean", "fold_sd", "se"] | None = None
    """How the statistic comes from the one that `label` names."""
    kind: str = "real"
    python: Stored = None
    r: Stored = None
    in_words: str | None = None
    """What the audit has, for a claim of a direction or a class, which is no number."""
    decimals: int | None = None
    """How many it was judged to. None for a count, a bound and an undefined value."""
    coarse: bool = False
    """Whether a value far from the right one would have matched too."""
    notes: tuple[Message, ...] = ()
    nearest: tuple[str, ...] = ()
    """Known names, for one that is not."""
    explanations: tuple[Explanation, ...] = ()

    def __post_init__(self) -> None:
        _keep_strict(self, "claimed", "python", "r")

    @property
    def key(self) -> Key | None:
        """What it was held against, if anything."""
        if self.statistic is None or self.model is None:
            return None
        return Key(
            self.statistic, self.model, self.class_, self.group, self.versus, At.read(self.at)
        )
