"""Numbers such as -999 that stand for a missing value."""

import re

import numpy as np

from parity.doubts.evidence import short
from parity.model.sample import Floats

# -1 to -9, 9, and runs such as 99, -888, 9998, -999.9 and -32768.
CODE = re.compile(r"-[1-9]|9|-?(9+[6-9]|88+|77+|666+)(\.9+)?|-1111*|-32768|32767|65535")
MOST_CODES = 4
FAR = 5
FEWEST_SCORES = 8


def codes_for_missing(values: Floats) -> list[float]:
    found = _codes_beside_probabilities(values)
    return found or sorted({*_codes_beyond(values, 1), *_codes_beyond(values, -1)})


def _codes_beside_probabilities(values: Floats) -> list[float]:
    """Any few whole or far-off numbers, if they are all that lies outside 0 to 1."""
    outside = (values < 0) | (values > 1)
    odd = values[outside]
    if not 0 < len(odd) < len(values) / 2 or ((odd % 1 != 0) & (abs(odd) < FAR)).any():
        return []
    codes: list[float] = np.unique(odd).tolist()
    # With few distinct scores, it is a scale such as 0, 0.5, 1, 2.
    is_fine = len(np.unique(values[~outside])) >= FEWEST_SCORES
    return codes if is_fine and len(codes) <= MOST_CODES else []


def _codes_beyond(values: Floats, side: int) -> list[float]:
    """The code-like values at one end, if a gap sets them apart from the scores."""
    outermost, opposite = (np.max, np.min) if side > 0 else (np.min, np.max)
    codes: list[float] = []
    found: list[float] = []
    rest = values
    while len(codes) < MOST_CODES and _may_be_code(code := float(outermost(rest)), rest):
        codes.append(code)
        rest = rest[rest != code]
        if len(rest) < FEWEST_SCORES:
            break
        # A code at the other end would make the scores seem to span more than they do.
        other_end = float(opposite(rest))
        scores = rest[rest != other_end] if _is_code(other_end) and abs(other_end) > 9 else rest
        if len(scores) and _stands_apart(code, len(values) - len(rest), scores):
            found = list(codes)
    return found


def _stands_apart(code: float, count: int, scores: Floats) -> bool:
    low, high = float(scores.min()), float(scores.max())
    gap, span = max(low - code, code - high), high - low
    are_whole = bool((scores == np.floor(scores)).all())
    if abs(code) < 10 and are_whole:  # A scale may well run from -1 to 1, or to 9.
        return gap >= max(span, 3) and count > 1
    if code < 0 <= low:
        return span > 0 and (count > 1 or gap >= span)
    return span > 0 and (gap >= span or (count > 2 and gap > span / 5 and abs(code) > 10))


def _may_be_code(value: float, values: Floats) -> bool:
    """By its digits, or as a round number that several rows have, about a whole span away."""
    if _is_code(value):
        return True
    if value % 10 or (others := values[values != value]).size > len(values) - 2:
        return False
    is_fine = len(np.unique(others[:1000])) >= FEWEST_SCORES
    return is_fine and max(others.min() - value, value - others.max()) > 0.9 * np.ptp(others)


def _is_code(value: float) -> bool:
    return bool(CODE.fullmatch(short(value)))
