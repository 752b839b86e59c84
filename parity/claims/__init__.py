"""A user's own numbers: reading them, judging them, naming the cause of a difference."""

from parity.claims.judge.resolve import ReadClaim, read_claims, wanted_by, with_claimed_points
from parity.claims.judge.verdicts import judge_claims

__all__ = ["ReadClaim", "judge_claims", "read_claims", "wanted_by", "with_claimed_points"]
