"""Predictions that are neither positive nor negative. They are no class."""

from parity.load.journal import Journal, listed, quoted
from parity.load.spelling import Matcher
from parity.load.table import tidy
from parity.load.to_sample.selection import TargetValues
from parity.model.errors import InputError
from parity.model.message import message


def equivocal_spellings(target: TargetValues, journal: Journal) -> set[str]:
    """How the predictions write the labels of --equivocal."""
    names = list(map(tidy, target.settings.equivocal))
    matcher, truth, spellings = Matcher(names, target.settings), target.truth, set()
    if true := list(filter(matcher.find, truth.texts)):
        raise InputError(
            f"--equivocal is for predictions, but the truth in column {truth.column!r} holds "
            f"{listed(true)} too. A case without a known truth cannot be judged: remove those "
            "rows, or audit the label as a class of its own, without --equivocal."
        )
    for model in target.models:
        if not (labels := model.labels) or not (found := list(filter(matcher.find, labels.texts))):
            continue
        rows = labels.rows_of(found) & ~truth.missing
        if (lost := rows & target.lacking(model)).any():
            raise InputError(
                f"{lost.sum():,} of the {rows.sum():,} equivocal results in column "
                f"{labels.column!r} have no score. Leaving their rows out would hide them from the "
                "equivocal rate and flatter every measure. Give the labels as --comparator, so "
                "that they and the scores are each judged on their own rows."
            )
        spellings |= set(found)
        journal.step(
            message(
                "In column {column}, {labels} was read as equivocal: {count} of {total} rows.",
                column=quoted(labels.column),
                labels=listed(found),
                count=f"{rows.sum():,}",
                total=f"{len(rows):,}",
            )
        )
    if unseen := [name for name in names if name not in map(matcher.find, spellings)]:
        journal.step(message("No prediction is {labels}.", labels=listed(unseen)))
    return spellings
