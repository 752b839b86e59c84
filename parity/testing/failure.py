"""The message of a failed assertion: the smallest failing case, and its likely cause."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from math import isnan

import numpy as np

from parity.catalogue.causes import CAUSES
from parity.claims.causes.explain import MISTAKES, Causes
from parity.testing.trials import Attempt, Bench

MOST_TRIES = 400


def account(bench: Bench, attempts: Sequence[Attempt]) -> str:
    failed = [each for each in attempts if not each.holds]
    # A tiny case fits many mistakes, so the cause is chosen on all the failures together.
    fits = Counter(causes for each in failed for causes in each.causes)
    ranked = sorted((c for c in MISTAKES if fits[c]), key=lambda causes: -fits[causes])
    likely = [c for c in ranked if fits[c] == fits[ranked[0]] and 2 * fits[c] >= len(failed)]
    likely = [causes for causes in likely if len(causes) == len(likely[0])]
    cause = likely[0] if likely else None
    typical = [each for each in failed if cause is None or cause in each.causes]
    start = min(typical, key=lambda each: (not each.defined, len(each.case.truth)))
    smallest = _shrunk(bench, start, cause)
    name = getattr(bench.function, "__name__", "The function")
    kinds = ", ".join(dict.fromkeys(each.case.name for each in failed))
    return "\n".join(
        [
            f"{name} differs from R's {bench.statistic} on {len(failed)} of {len(attempts)} cases.",
            *_case_lines(bench, smallest),
            *_cause_lines(likely, fits[cause] if cause else 0, len(failed)),
            textwrap.fill(f"Failing cases: {kinds}.", 96),
        ]
    )


def _shrunk(bench: Bench, start: Attempt, cause: Causes | None) -> Attempt:
    """Drops rows, many at a time and then singly, while the failure stays of the same kind."""

    def alike(attempt: Attempt) -> bool:
        same = attempt.defined == start.defined and type(attempt.error) is type(start.error)
        return same and not attempt.holds and (cause is None or cause in attempt.causes)

    case, tries = start.case, 0
    size = max(1, len(case.truth) // 2)
    while tries < MOST_TRIES:
        rows = np.arange(len(case.truth))
        for first in range(0, len(rows), size):
            smaller = case.only((rows < first) | (rows >= first + size))
            tries += 1
            fair = len(smaller.truth) and smaller.shows_every_class
            if fair and alike(bench.against_engine(smaller)):
                case = smaller
                break
        else:
            if size == 1:
                break
            size //= 2
    confirmed = bench.against_r(case)
    return confirmed if alike(confirmed) else start


def _case_lines(bench: Bench, attempt: Attempt) -> list[str]:
    case, trial, error = attempt.case, attempt.trial, attempt.error
    second = "score" if bench.takes_scores else "prediction"
    returned = f"raised {type(error).__name__}: {error}" if error else trial.written.text
    positive = " (1 is positive)" if case.classes == 2 else ""
    return [
        f"Smallest failing case{positive}:",
        f"  truth      = {case.truth.tolist()}",
        f"  {second:10} = {bench.second_argument(case).tolist()}",
        f"  yours: {returned}",
        f"  R:     {'undefined (NA)' if isnan(trial.right) else repr(trial.right)}",
    ]


def _cause_lines(likely: Sequence[Causes], explained: int, failed: int) -> list[str]:
    if not likely:
        return ["Cause: unexplained. No known mistake reproduces half of the failures."]
    first, *others = likely
    lines = [f"Likely cause: {' + '.join(first)}. It reproduces {explained} of the {failed}."]
    for cause in (CAUSES[id] for id in first):
        text = f"{cause.title}. {cause.account}"
        lines += textwrap.wrap(text, 96, initial_indent="  ", subsequent_indent="  ")
        lines += [f"  Python: {cause.python}", f"  R:      {cause.r}"]
    if others:
        lines.append(f"Fits as well: {', '.join(' + '.join(causes) for causes in others)}.")
    return lines
