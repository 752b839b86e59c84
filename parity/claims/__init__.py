"""A user's own numbers: reading them, judging them, naming the cause of a difference."""

from collections.abc import Sequence
from typing import Any

from parity.model.claims import Claim
from parity.model.errors import InputError
from parity.model.results import Check
from parity.model.sample import Sample
from parity.model.settings import Settings


def read_claims(source: Any, sample: Sample, settings: Settings) -> Any:
    if source is not None or settings.claims:
        raise InputError("--claims is not available yet.")


def judge_claims(
    stated: Any, sample: Sample, settings: Settings, checks: Sequence[Check]
) -> tuple[Claim, ...]:
    return ()
