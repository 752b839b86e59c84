"""Rows that lack a value: refused, or dropped and accounted for."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from parity.load.column import Mask
from parity.load.journal import Journal, listed, quoted
from parity.load.to_sample.labels import Labels
from parity.load.to_sample.selection import Selection
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.sample import Integers
from parity.model.settings import Settings


def usable_rows(data: Selection, wanted: Mask, settings: Settings, journal: Journal) -> Mask:
    """Those of the wanted rows on which some model can be judged."""
    models = [(target, model) for target in data.targets for model in target.models]
    columns = [*(t.truth for t in data.targets), *(c for _, m in models for c in m.columns)]
    gaps = {c.column: gap for c in (*columns, *data.design) if (gap := c.missing & wanted).any()}
    if not gaps:
        return wanted
    labels = [each for each in (*columns, *data.design) if isinstance(each, Labels)]
    words = sorted({word for each in labels for word in each.missing_words})
    lacking = [target.lacking(model) for target, model in models]
    undesigned = np.any([each.missing for each in data.design], axis=0)
    usable: Mask = wanted & ~undesigned & ~np.all(lacking, axis=0)
    if not usable.any() or settings.missing == "stop":
        raise _refusal(data, gaps, usable, words, settings)

    dropped = wanted & ~usable
    if words:
        journal.step(message("The labels {labels} were read as missing.", labels=listed(words)))
    if dropped.any():
        _account_for(data, gaps, dropped, int(wanted.sum()), journal)
    for (target, model), absent in zip(models, lacking, strict=True):
        if not (usable & ~absent).any():
            named = listed(each.column for each in (target.truth, *model.columns))
            raise InputError(f"No row has a value in each of {named}. Leave that model out.")
        if (own := usable & absent & ~target.truth.missing).any():
            (journal.step if target.label else journal.warn)(
                message(
                    "{model} has no value in {count} of the {total} rows. It is judged on the "
                    "others, and compared with another model on the rows that both have.",
                    model=quoted(model.columns[0].column if target.label else model.name),
                    count=f"{own.sum():,}",
                    total=f"{usable.sum():,}",
                )
            )
    return usable


def _account_for(
    data: Selection, gaps: Mapping[str, Mask], dropped: Mask, total: int, journal: Journal
) -> None:
    journal.warn(
        message(
            "Rows with a missing value were left out: {count} of {total}.",
            count=f"{dropped.sum():,}",
            total=f"{total:,}",
        )
    )
    journal.left_out["incomplete"] = data.row_numbers[dropped]
    for name, gap in gaps.items():
        if len(rows := data.row_numbers[gap & dropped]):
            journal.lacking[name] = rows
            journal.step(
                message(
                    "Rows left out for a missing value in column {column}: {count} (rows {rows}).",
                    column=quoted(name),
                    count=f"{len(rows):,}",
                    rows=listed(rows),
                )
            )


def by_outcome(truth: Labels, dropped: Mask, label_of: Mapping[str, str]) -> dict[str, int]:
    """How many of the dropped rows have each true label."""
    sizes = np.bincount(truth.codes[dropped] + 1, minlength=len(truth.texts) + 1)[1:]
    counts: Counter[str] = Counter()
    for text, size in zip(truth.texts, sizes.tolist(), strict=True):
        counts[label_of.get(text, text)] += size
    return dict(+counts)


def _refusal(
    data: Selection, gaps: Mapping[str, Mask], usable: Mask, words: list[str], settings: Settings
) -> InputError:
    account = _account({name: data.row_numbers[gap] for name, gap in gaps.items()})
    if not usable.any():
        return InputError(f"Every row lacks a value, so nothing is left to audit: {account}.")
    count = np.any(list(gaps.values()), axis=0).sum()
    mend = "Fill them in, or give --missing drop to leave those rows out."
    groups = [each.column for flag in ("--by", "--grade") for each in data.groups[flag]]
    if ungrouped := [name for name in groups if name in gaps]:
        mend += (
            f" To keep the rows that lack {listed(ungrouped)} as a group of their own, give "
            "--missing-group unknown."
        )
    if words and not settings.missing_value:
        mend += (
            f' If {listed(words)} is a real label, give --missing-value="" so that only '
            "empty cells are missing."
        )
    return InputError(f"A value is missing in {count:,} of {len(usable):,} rows: {account}. {mend}")


def _account(excluded: Mapping[str, Integers]) -> str:
    parts = [
        f"column {name!r} lacks {len(rows):,} (row{'s' if len(rows) > 1 else ''} {listed(rows, 5)})"
        for name, rows in excluded.items()
    ]
    return "; ".join(parts if len(parts) <= 6 else [*parts[:6], "…"])
