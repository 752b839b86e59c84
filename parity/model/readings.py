"""What one side computed."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from parity.model.message import Message, Note
from parity.model.package import Package
from parity.model.place import Key
from parity.model.sample import Floats

Reading = float | Floats
"""A number (NaN when undefined), or a curve with a row for each point."""
Evidence = Literal["package", "derived", "withheld"]
"""R's number came from a package, or from our R code, or it came and is not to be believed."""


class Origin(NamedTuple):
    evidence: Evidence
    r_function: str
    raw: float
    """What R returned, if it is withheld; else NaN."""


class Remark(Struct, frozen=True):
    """R's own words, verbatim: a printout, a warning or an error."""

    source: str
    text: str
    model: str | None = None
    group: str | None = None


@dataclass
class Readings:
    values: dict[Key, Reading] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    packages: tuple[Package, ...] = ()
    session_info: str = ""
    reasons: dict[Key, Message] = field(default_factory=dict)
    """Why a value is undefined."""
    methods: dict[Key, Message] = field(default_factory=dict)
    """How an interval was made, where its usual method gave none."""
    origins: dict[Key, Origin] = field(default_factory=dict)
    cautions: list[Note] = field(default_factory=list)
    printouts: list[Remark] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)
    failures: list[Remark] = field(default_factory=list)
