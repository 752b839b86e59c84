"""The errors that users see, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

from parity.model.doubt import Doubt


class InputError(ValueError):
    """The data or the options cannot be audited. The message names the cause and the mend."""

    def __init__(self, text: str, doubts: Iterable[Doubt] = ()) -> None:
        super().__init__(text)
        self.doubts = tuple(doubts)
        """The questions that stopped the audit, if any did."""


class OutputError(RuntimeError):
    """An output could not be made. Every other output was written."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' for the known words nearest to `word`, or nothing."""
    by_folded = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold(), by_folded, n=3)
    return f" Did you mean {' or '.join(repr(by_folded[name]) for name in near)}?" if near else ""
