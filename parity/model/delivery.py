"""Which outputs are wanted. None of this changes a number."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from parity.model import values as read
from parity.model.errors import InputError
from parity.model.settings import flag_name

HANDOFF_DATA = ("analysed", "none", "original")


@dataclass(frozen=True, kw_only=True)
class Delivery:
    pdf: bool = True
    attach_data: bool = False
    junit: bool = False
    export: bool = False
    docx: bool = False
    handoff: bool = False
    handoff_data: str = "analysed"

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        """None means the default. To say what the bundle holds is to ask for one."""
        parsed: dict[str, Any] = {}
        for name, value in options.items():
            reader = read.one_of(*HANDOFF_DATA) if name == "handoff_data" else read.switch
            try:
                if value is not None:
                    parsed[name] = reader(value)
            except ValueError as expected:
                raise InputError(f"{flag_name(name)} takes {expected}; got {value!r}.") from None
        parsed.setdefault("handoff", "handoff_data" in parsed)
        wanted = cls(**parsed)
        if wanted.attach_data and not wanted.pdf:
            raise InputError("--attach-data needs the PDF. Remove it, or --no-pdf.")
        if wanted.attach_data and wanted.handoff_data == "none":
            raise InputError(
                "--attach-data puts the rows into the PDF, which --handoff-data none forbids. "
                "Remove one of the two."
            )
        return wanted

    def overridden(self, **options: Any) -> Self:
        changed = {
            name: value for name, value in asdict(self).items() if value != getattr(Delivery, name)
        }
        given = {name: value for name, value in options.items() if value is not None}
        return self.from_options(changed | given)
