"""The columns of --proba PREFIX, matched to the classes by name."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from parity.load.journal import Journal, as_argument, listed, quoted
from parity.load.spelling import Matcher, label_key, plain_spelling
from parity.load.table import repeated_name, tidy
from parity.load.to_sample.numbers import Numbers
from parity.load.to_sample.selection import Prefixed
from parity.model.errors import InputError, suggestion
from parity.model.message import message
from parity.model.sample import Floats, Integers
from parity.model.settings import Settings

SINGLE_PRECISION_SLACK = 1e-5
MOST_ROUNDING_SLACK = 0.05
MOST_SPARE_COLUMNS_COMBINED = 6


def prefixed_columns(
    names: Sequence[str], prefix: str, settings: Settings, taken: Collection[int]
) -> dict[int, str]:
    """The position of each column that starts with `prefix`, and the rest of its name."""
    start = tidy(prefix + "x")[:-1]  # The x keeps a space at the end.
    # Letter case counts only where it tells two prefixes apart.
    has_rival = sum(other.lower() == prefix.lower() for other in settings.proba) > 1
    return {
        position: tidy(name[len(start) :])
        for position, name in enumerate(names)
        if name.startswith(start) or (not has_rival and name.lower().startswith(start.lower()))
        if len(name) > len(start) and position not in taken
    }


def with_separator(
    prefix: str, suffixes: Mapping[int, str], spellings: Collection[str], settings: Settings
) -> tuple[str, Mapping[int, str]]:
    """`pr` stands for `pr.` or `pr_` if that finds more classes, as in R's matrix column `pr`."""
    readings = [(prefix, suffixes)] + [
        (prefix + mark, {at: rest[1:] for at, rest in suffixes.items() if rest.startswith(mark)})
        for mark in "._"
        if prefix and prefix + mark not in settings.proba
    ]
    return max(readings, key=lambda each: len(columns_of_any(each[1], spellings, settings)))


def refuse_unknown_prefix(prefix: str, found: Collection[int], names: Sequence[str]) -> None:
    if found:
        return
    known = [name for name in names if name]
    mend = (
        f"Give the lone column as --score {as_argument(prefix)}."
        if prefix in known
        else 'It takes what comes before the class in each column\'s name, or --proba="" if the '
        "names are the classes."
    )
    raise InputError(
        f"--proba: no column starts with {quoted(prefix)} and a class."
        f"{suggestion(prefix, set(known) - {prefix})} {mend} The columns are: {listed(known, 20)}."
    )


def columns_of_any(
    suffixes: Mapping[int, str], spellings: Collection[str], settings: Settings
) -> list[int]:
    """The columns that are named after one of these spellings."""
    fold = settings.label_case != "keep"
    keys = {label_key(spelling, settings, fold=fold) for spelling in spellings}
    return [at for at, suffix in suffixes.items() if label_key(suffix, settings, fold=fold) in keys]


def unseen_classes(
    own: Prefixed,
    every: Sequence[Prefixed],
    seen: Sequence[str],
    settings: Settings,
    journal: Journal,
) -> list[str]:
    """Classes that only the columns of --proba know of."""
    columns, matched = {**own.known, **own.spare}, _matched(own, seen, settings).values()
    longer = [other.suffixes for other in every if len(other.prefix) > len(own.prefix)]
    spare = {at: columns[at].values for at in sorted(columns.keys() - set(matched).union(*longer))}
    added = _completing_columns([columns[at].values for at in matched], spare)
    if settings.softmax:  # Logits have no sum that would tell a class from another column.
        added = tuple(spare)
    unseen = [plain_spelling(own.suffixes[at]) for at in added]
    if unseen:
        journal.warn(
            message(
                "No true or predicted label is {labels}. Each counts as a class, because "
                "the probabilities sum to 1 with {columns}.",
                labels=listed(unseen),
                columns=listed(columns[at].column for at in added),
            )
        )
    return unseen


def class_columns(
    own: Prefixed,
    classes: Sequence[str],
    row_numbers: Integers,
    settings: Settings,
    journal: Journal,
) -> list[Numbers]:
    columns, matched = {**own.known, **own.spare}, _matched(own, classes, settings)
    chosen = [columns[matched[label]] for label in classes]
    for numbers in chosen:
        if (missing := numbers.missing).any():
            raise InputError(
                f"Column {numbers.column!r}, row {row_numbers[missing.argmax()]}: the "
                "probability is missing. Fill it in, or remove the row."
            )
    if unused := sorted(own.suffixes.keys() - matched.values()):
        journal.step(
            message(
                "The columns {columns} start with {prefix} but name no class, and were left out.",
                columns=listed(own.prefix + own.suffixes[at] for at in unused),
                prefix=quoted(own.prefix),
            )
        )
    return chosen


def softmax(logits: Floats, prefix: str, journal: Journal) -> Floats:
    if logits.min() >= 0 and logits.max() <= 1 and not len(rows_not_summing_to_one([*logits.T])):
        raise InputError(
            f"--softmax is for logits, but the columns of --proba {quoted(prefix)} are "
            "probabilities already: each row sums to 1. Remove --softmax."
        )
    journal.step(
        message(
            "The columns that start with {prefix} were turned into probabilities by softmax.",
            prefix=quoted(prefix),
        )
    )
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def _matched(own: Prefixed, classes: Sequence[str], settings: Settings) -> dict[str, int]:
    """The position of each class's column."""
    matcher, columns = Matcher(classes, settings), {**own.known, **own.spare}
    found: dict[str, list[int]] = {}
    for position in sorted(columns):
        if (label := matcher.find(own.suffixes[position])) is not None:
            found.setdefault(label, []).append(position)
    for label, positions in found.items():
        if len(positions) > 1:
            names = [columns[at].column if at in columns else "" for at in range(max(columns) + 1)]
            raise repeated_name(names, positions, f"--proba {quoted(own.prefix + label)}")
    if lacking := [label for label in classes if label not in found]:
        present = (own.prefix + suffix for suffix in own.suffixes.values())
        raise InputError(
            f"--proba {quoted(own.prefix)} needs a column for each class, and there is no "
            f"{listed(own.prefix + label for label in lacking)}. "
            f"The columns with that prefix are {listed(present)}."
            + (" Give a lone probability as --score COL." if len(classes) == 2 else "")
        )
    return {label: positions[0] for label, positions in found.items()}


def _completing_columns(matched: Sequence[Floats], spare: Mapping[int, Floats]) -> tuple[int, ...]:
    """The spare columns with which every row sums to 1: classes that no row happens to have."""
    shares = [at for at, values in spare.items() if values.min() >= 0 and values.max() <= 1]
    for chosen in _subsets(shares):
        if not len(rows_not_summing_to_one([*matched, *(spare[at] for at in chosen)])):
            return chosen
    return ()


def rows_not_summing_to_one(columns: Sequence[Floats]) -> Integers:
    total = np.zeros(len(columns[0]))
    with np.errstate(over="ignore", invalid="ignore"):
        for values in columns:
            total += values
    gap = np.abs(total - 1)
    if gap.max() <= SINGLE_PRECISION_SLACK:
        return np.empty(0, np.intp)
    return np.flatnonzero(~(gap <= SINGLE_PRECISION_SLACK + _rounding_slack(columns)))


def _rounding_slack(columns: Sequence[Floats]) -> float:
    """Half a unit of the last decimal written, for each column."""
    if any(np.abs(values).max() > 1 for values in columns):
        return 0.0
    for decimals in range(2, 9):
        if all(np.abs(np.round(values, decimals) - values).max() < 1e-12 for values in columns):
            return min(len(columns) * 0.5 * 10.0**-decimals, MOST_ROUNDING_SLACK)
    # Rounded to significant digits, or computed in half precision.
    return 1e-3


def _subsets(items: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """The largest first. Of many items, only all of them."""
    smallest = 1 if len(items) <= MOST_SPARE_COLUMNS_COMBINED else len(items)
    for size in range(len(items), smallest - 1, -1):
        yield from combinations(items, size)
