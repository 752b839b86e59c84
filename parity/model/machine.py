"""Settings of this machine. They change no number, and are not stored with the results."""

from dataclasses import dataclass

from parity.model.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Machine:
    r: str | None = None
    """'managed', 'system' or a conda prefix."""
    offline: bool = False
    timeout: float | None = None
    """Seconds to wait for any one answer from R."""

    def __post_init__(self) -> None:
        timeout = self.timeout
        if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < 1e9):
            raise InputError(f"--timeout takes a number of seconds above 0; got {timeout!r}.")
