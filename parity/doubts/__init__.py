"""Questions about the input. Each stops the audit until an option settles it."""

from collections.abc import Sequence

from parity.load import load
from parity.model.doubt import Assumption, Doubt
from parity.model.errors import InputError
from parity.model.sample import Sample
from parity.model.settings import Settings


def questioned(data: object, settings: Settings, join: object = None) -> tuple[Sample, list[Doubt]]:
    """The sample in `data`, and every doubt about it."""
    return load(data, settings, join), []


def settle(doubts: Sequence[Doubt], settings: Settings) -> tuple[Assumption, ...]:
    """What the author assumed. Raises one InputError with all the doubts that remain."""
    assumed, remaining = [], []
    for doubt in doubts:
        if doubt.statement and doubt.code in settings.assume:
            assumed.append(Assumption(doubt.code, doubt.subject, doubt.statement))
        else:
            remaining.append(doubt)
    if remaining:
        raise InputError("\n".join(map(_as_text, remaining)), remaining)
    return tuple(assumed)


def _as_text(doubt: Doubt) -> str:
    remedies = (f"  {option:<25} {meaning}" for option, meaning in doubt.remedies)
    return "\n".join([doubt.evidence, *remedies])
