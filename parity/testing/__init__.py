"""For a user's own test suite: hold a metric function against live R."""

from collections.abc import Callable
from typing import Any

from parity.testing.failure import account
from parity.testing.trials import Bench

__all__ = ["assert_matches_r"]


def assert_matches_r(
    function: Callable[[Any, Any], Any],
    statistic: str,
    *,
    classes: int | None = None,
    seed: int = 1,
    skip_undefined: bool = False,
    **options: Any,
) -> None:
    """Fails unless `function(truth, prediction)` gives R's value on ordinary and awkward cases.

    Labels are NumPy arrays of 0, 1, ...; of two classes, 1 is positive. For a statistic of
    scores, or with `threshold`, the second argument holds probabilities: those of class 1, or a
    column for each of more classes. `statistic` is any name that a claim may have.

    `classes` defaults to 3 for an average over classes, else 2. Where R's value is undefined, the
    function must return NaN or None, or raise ValueError or ZeroDivisionError; `skip_undefined`
    leaves those cases out. The options are threshold, partial_auc, level, interval and prevalence.

    Raises AssertionError with the smallest failing case and its likely cause, also when R cannot
    be run, and InputError for an unknown statistic or option.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    bench = Bench(function, statistic, classes, seed, options)
    attempts = [bench.against_r(case) for case in bench.cases]
    counted = [each for each in attempts if each.defined or not skip_undefined]
    if not counted:
        raise AssertionError(f"R's {statistic} is undefined in every case, so nothing was tested.")
    if not all(each.holds for each in counted):
        raise AssertionError(account(bench, counted))
