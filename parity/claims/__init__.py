"""A user's own numbers: reading them, judging them, naming the cause of a difference.

The stages are imported on use: the report reads `causes`, and must not load the engine.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from parity.model.claims import Claim
from parity.model.results import Check
from parity.model.sample import Sample
from parity.model.settings import Settings

if TYPE_CHECKING:
    from parity.claims.reading import Reading


def read_claims(source: Any, sample: Sample, settings: Settings) -> "Sequence[Reading]":
    """What each claim is about. It needs no result, so bad input stops before R works."""
    if source is None and settings.claims is None:
        return ()
    from parity.claims.reading import read

    return read(source, sample, settings)


def judge_claims(
    stated: "Sequence[Reading]", sample: Sample, settings: Settings, checks: Sequence[Check]
) -> tuple[Claim, ...]:
    if not stated:
        return ()
    from parity.claims.judge import judge

    return judge(stated, sample, settings, checks)
