"""A column that says how many cases a row stands for, while every row is counted once."""

import math
from collections.abc import Iterator

import numpy as np

from parity.doubts import names
from parity.doubts.evidence import ROWS_TESTED, Evidence, Unused, doubt, option, short
from parity.load.journal import quoted
from parity.load.to_sample.numbers import plain_numbers
from parity.model.doubt import Doubt
from parity.model.message import message
from parity.model.sample import Floats

MOST_STRATA = 12
LEAST_VARIATION = 0.4
"""The coefficient of variation. That of body weights is about 0.2."""


def unused_weights(seen: Evidence) -> Iterator[Doubt]:
    if seen.settings.weight is not None:
        return
    numeric = [each for each in seen.unused if each.is_numeric and len(each.glance) > 1]
    for column in sorted(numeric, key=lambda each: not each.named(names.COUNT)):
        if _counts_cells(column, seen):
            yield _asked(
                column, "each combination stands once, as in a table of counts", True, seen
            )
            return
    for column in numeric:
        if _weighs(column, seen):
            yield _asked(column, "it looks like the rows' weights", False, seen)


def _asked(column: Unused, why: str, counts: bool, seen: Evidence) -> Doubt:
    values, weight = column.numbers[~np.isnan(column.numbers)], option("--weight", column.name)
    remedies = [(weight, "weigh each row by it")]
    if not (values % 1).any():
        remedies = [
            (f"{weight} --weight-type frequency", "it counts cases that were each observed"),
            (f"{weight} --weight-type sampling", "one observed case stands for so many"),
        ]
        if not counts:
            remedies.reverse()
    return doubt(
        "unweighted",
        column.name,
        f"{column.name} runs from {short(values.min())} to {short(values.max())}, and {why}. "
        f"Each of the {len(seen.truth):,} rows would count once.",
        remedies,
        "each row is one case",
        message("Each row is one case: {column} is no weight.", column=quoted(column.name)),
    )


def _counts_cells(column: Unused, seen: Evidence) -> bool:
    """Whether the other columns cross, with one row for each cell of their table."""
    size = len(seen.truth)
    if not 3 <= size <= ROWS_TESTED or column.is_measurement or len(seen.sample.targets) > 1:
        return False
    said = [m.predicted if m.score is None else m.score for m in seen.sample.models]
    named = [seen.truth, *(each for each in said if each is not None)]
    keys: list[np.ndarray] = [np.unique(each, return_inverse=True)[1] for each in named]
    if len(keys) < 2 or any(each.max() + 1 > 0.7 * size for each in keys):
        return False
    keys += [each.codes for each in seen.sample.partitions]
    keys += [c.levels[1] for c in seen.unused if c is not column and c.few_levels(size // 2)]
    is_named = column.named(names.COUNT) or column.named(names.SAMPLING_WEIGHT)
    cells = math.prod(int(each.max()) + 1 for each in keys)
    if not size <= cells <= size * (20 if is_named else 2):
        return False
    values = column.numbers
    is_serial = (np.diff(np.sort(values)) == 1).all() or column.named(names.SUBJECT)
    is_free = is_named or (values.max() >= 10 and not column.named(names.CATEGORY))
    if is_serial or not is_free or not (values >= 0).all():
        return False
    return len(np.unique(np.column_stack(keys), axis=0)) == size


def _weighs(column: Unused, seen: Evidence) -> bool:
    is_named = column.named(names.WEIGHT) and not column.named(names.BODY)
    is_count = names.words(column.name) in ("n", "count", "counts") and len(seen.unused) <= 2
    is_sure = column.named(names.SAMPLING_WEIGHT) or (is_count and not column.is_measurement)
    some = plain_numbers(column.glance)
    may_be_scaled = column.is_measurement and 0 < some.min() < 1
    if not (is_sure or is_named or may_be_scaled or len(some) <= MOST_STRATA):
        return False
    known = ~np.isnan(column.numbers)
    values = column.numbers[known]
    if known.mean() < 0.5 or values.min() < 0 or np.ptp(values) == 0:
        return False
    is_scaled = values.min() > 0 and min(abs(values.mean() - 1), abs(values.sum() - 1)) < 1e-4
    if is_sure or (is_scaled and column.is_measurement) or _follows(values, seen.truth[known]):
        return True
    if not is_named:
        return False
    beside_a_height = any(each.named(names.BODY) for each in seen.unused)
    varies = values.std() > LEAST_VARIATION * values.mean() and not beside_a_height
    by_stratum = len(column.glance) <= min(MOST_STRATA, len(values) / 10)
    return bool(varies or by_stratum or abs(values.mean() - 1) < 0.1)


def _follows(values: Floats, truth: np.ndarray) -> bool:
    """All of one class were sampled alike, and every row of the other stands for more."""
    low, high, first = values.min(), values.max(), truth == 0
    is_recoding = high <= 2 * low and high % 1 == 0 == low % 1
    if len(values) < 20 or low <= 0 or is_recoding or not 0 < first.mean() < 1:
        return False
    lighter, heavier = sorted((values[first], values[~first]), key=np.mean)
    is_plain = np.ptp(heavier) == 0 or (low == 1 and heavier.min() > 2)
    return bool(np.ptp(lighter) == 0 and is_plain)
