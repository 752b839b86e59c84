"""Columns that divide the rows: subgroups, folds, rating grades, sites and readers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from parity.load.journal import Journal, as_argument, listed, quoted
from parity.load.spelling import Matcher, band_order, natural_order, split_pair, unify
from parity.load.table import encoding_hint, folded, tidy
from parity.load.to_sample import label_errors
from parity.load.to_sample.classes import joined_spellings
from parity.load.to_sample.labels import Labels
from parity.load.to_sample.selection import Selection
from parity.model.errors import InputError, suggestion
from parity.model.message import message
from parity.model.sample import Grouping, Model
from parity.model.settings import Settings

MOST_UNUSED_FOLDS = 50
UNKNOWN = "(missing)"


def with_missing_groups(data: Selection, settings: Settings, journal: Journal) -> Selection:
    """A row that lacks its subgroup stays in, so that --by never changes the main result."""
    if settings.missing_group is None and settings.missing == "stop":
        return data
    name, groups = tidy(settings.missing_group or UNKNOWN), dict(data.groups)
    for flag in ("--by", "--grade"):
        groups[flag] = [_filled(labels, name, journal) for labels in groups[flag]]
    return replace(data, groups=groups)


def _filled(labels: Labels, name: str, journal: Journal) -> Labels:
    if not (missing := labels.missing).any():
        return labels
    journal.step(
        message(
            "Rows that lack a value in column {column} were kept as the group {label}: {count}.",
            column=quoted(labels.column),
            label=quoted(name),
            count=f"{missing.sum():,}",
        )
    )
    if name in labels.texts:
        journal.warn(
            message(
                "Column {column} has a group {label} already, and the rows that lack a value "
                "joined it. To keep them apart, give --missing-group another name.",
                column=quoted(labels.column),
                label=quoted(name),
            )
        )
    return labels.filled(name)


def subgroups(
    columns: Sequence[Labels], settings: Settings, journal: Journal
) -> tuple[Grouping, ...]:
    found = {labels.column: _grouping("--by", labels, settings, journal) for labels in columns}
    for stated in settings.baseline:
        column, value = _baseline_parts(stated, list(found))
        grouping = found[column]
        label = Matcher(grouping.labels, settings).find(value)
        if label is None:
            raise InputError(
                f"--baseline: column {column!r} has no subgroup {quoted(value)}."
                f"{suggestion(value, grouping.labels)} It has {listed(grouping.labels)}."
                + encoding_hint(value, *grouping.labels)
            )
        if grouping.baseline is not None:
            raise InputError(f"--baseline is given twice for column {column!r}. Give it once.")
        found[column] = replace(grouping, baseline=grouping.labels.index(label))
    for grouping in found.values():
        if len(grouping.labels) == 1:
            journal.warn(
                message(
                    "Column {column} has only one subgroup, so there is nothing to compare.",
                    column=quoted(grouping.column),
                )
            )
    return tuple(found.values())


def at_least_two(
    flag: str, data: Selection, settings: Settings, journal: Journal
) -> Grouping | None:
    """The folds, the sites or the readers."""
    if not data.groups[flag]:
        return None
    grouping, kind = _grouping(flag, data.groups[flag][0], settings, journal), flag.lstrip("-")
    if len(grouping.labels) < 2:
        raise InputError(
            f"{flag} {grouping.column!r} has only one {kind}, {listed(grouping.labels)}. "
            f"Give the rows of every {kind}, or remove {flag}."
        )
    return grouping


def grades(
    columns: Sequence[Labels], models: Sequence[Model], settings: Settings, journal: Journal
) -> Grouping | None:
    """From the safest to the riskiest, by the first model's mean probability."""
    if not columns:
        return None
    model = next((model for model in models if model.probabilities), None)
    if model is None or model.score is None:
        raise InputError(
            "--grade holds each grade's observed rate against its predicted probability, and no "
            "model gives probabilities of the positive class. Give them, from 0 to 1, as --score, "
            f"or compare the grades as subgroups with --by {as_argument(columns[0].column)}."
        )
    found = _grouping("--grade", columns[0], settings, journal)
    sizes = np.bincount(found.codes, model.present)
    risks = np.bincount(found.codes, model.score) / np.maximum(sizes, 1)
    if found.unknown is not None:
        risks[found.unknown] = np.inf
    order = np.argsort(risks.round(12), kind="stable")
    codes = np.argsort(order).astype(np.int32)[found.codes]
    return replace(found, labels=tuple(found.labels[at] for at in order), codes=codes)


def unused(columns: Sequence[Labels]) -> tuple[Grouping, ...]:
    found = []
    for labels in columns:
        if 2 <= len(labels.texts) <= MOST_UNUSED_FOLDS and not labels.missing.any():
            order = natural_order(labels.texts)
            codes = labels.encode({text: text for text in order}, order)
            found.append(Grouping(labels.column, tuple(order), codes))
    return tuple(found)


def _grouping(flag: str, labels: Labels, settings: Settings, journal: Journal) -> Grouping:
    label_of = unify({labels.column: labels.texts}, settings, journal)
    label_of = joined_spellings(label_of, settings, journal)
    groups = band_order(set(label_of.values()))
    label_errors.check_groups(flag, labels, len(groups))
    matcher = Matcher(groups, settings)
    levels = {matcher.find(level): at for at, level in enumerate(labels.order)}
    last = label_of.get(labels.unknown or "")
    groups.sort(key=lambda group: (group == last, levels.get(group, len(labels.order))))
    unknown = groups.index(last) if last else None
    return Grouping(labels.column, tuple(groups), labels.encode(label_of, groups), unknown=unknown)


def _baseline_parts(stated: str, columns: Sequence[str]) -> tuple[str, str]:
    name, value = split_pair(stated, columns)
    for form in (tidy, folded):
        for column in columns:
            if "=" in stated and form(column) == form(name):
                return column, value
    raise InputError(
        f"--baseline takes COL=VALUE, where COL is a column of --by ({listed(columns)}); "
        f"got {quoted(stated)}."
    )
