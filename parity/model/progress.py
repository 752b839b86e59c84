"""How stages tell of long steps. This base is silent; the command line draws bars."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    @contextmanager
    def step(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        """Yields a function that takes the amount just done."""
        yield lambda amount: None

    def announce(self, text: str) -> None:
        """Something that the user must see, such as a large download."""


class Announcer(Progress):
    """For Python callers: no bars, but a download is never silent."""

    def announce(self, text: str) -> None:
        print(f"parity: {text}", file=sys.stderr)
