"""The columns that the options name, read as labels and numbers and paired into models."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from parity.load.journal import Journal, listed, quoted
from parity.load.limits import MOST_MODELS
from parity.load.options import are_paired
from parity.load.table import tidy
from parity.load.to_sample import label_errors, proba
from parity.load.to_sample.clusters import read_ids
from parity.load.to_sample.fetching import OF_CLASSES, Fetched, Positions
from parity.load.to_sample.follow_up import TimeReader
from parity.load.to_sample.labels import Labels, TooManyLabelsError, read_labels, row_texts
from parity.load.to_sample.list_cells import holds_lists, probabilities_by_class
from parity.load.to_sample.list_order import find_hints
from parity.load.to_sample.numbers import NumberReader, Numbers, has_decimal_commas
from parity.load.to_sample.selection import (
    ModelColumns,
    Prefixed,
    Selection,
    TargetColumns,
    TargetValues,
)
from parity.load.to_sample.weights import WeightReader
from parity.model.errors import InputError
from parity.model.message import message

OF_GROUPS = ("--by", "--fold", "--grade", "--site", "--reader")


def select(fetched: Fetched, targets: Sequence[TargetColumns], journal: Journal) -> Selection:
    read, at = Reader(fetched, targets[0], journal), fetched.of_targets[0]
    names, columns = read.names, read.columns
    values = [read.target(*each) for each in zip(targets, fetched.of_targets, strict=True)]
    ids = (read_ids(columns[p], names[p], read.settings, journal) for p in at["--cluster"])
    return Selection(
        names=names,
        row_numbers=read.row_numbers,
        targets=values,
        groups={flag: [read.labels(flag, p) for p in at[flag]] for flag in OF_GROUPS},
        cluster=next(ids, None),
        weight=next((read.numbers(p, WeightReader) for p in at["--weight"]), None),
        time=next((read.numbers(p, TimeReader) for p in at["--time"]), None),
        carried={names[p]: row_texts(columns[p], names[p]) for p in at["--carry"]},
        unused_folds=list(Reader(fetched, targets[0], Journal("", b"")).folds()),
    )


class Reader:
    """Of the fetched columns. A column of lists adds one for each class."""

    def __init__(self, fetched: Fetched, first: TargetColumns, journal: Journal) -> None:
        self.fetched, self.settings, self.journal = fetched, first.settings, journal
        self.names = [tidy(name) for name in fetched.table.names]
        self.columns, self.row_numbers = dict(fetched.cells.columns), fetched.cells.row_numbers
        prefixed = [p for each in fetched.prefixed.values() for p in each if p in self.columns]
        numeric = [*fetched.of_targets[0]["--score"], *prefixed][:MOST_MODELS]
        self.points_may_group = fetched.table.points_may_group or any(
            has_decimal_commas(self.columns[position]) for position in numeric
        )

    def labels(self, flag: str, position: int) -> Labels:
        name, named = self.names[position], self.fetched.table.value_labels.get(position)
        if named:
            self.journal.step(
                message(
                    "The codes in {columns} were replaced by their value labels.",
                    columns=quoted(name),
                )
            )
        kept = self.settings.equivocal if flag in OF_CLASSES[1:] else ()
        column, rows = self.columns[position], self.row_numbers
        try:
            read = read_labels(column, name, rows, self.settings, self.journal, named, kept)
        except TooManyLabelsError as many:
            raise label_errors.too_many_labels(flag, name, many.args[0]) from None
        return replace(read, order=tuple(self.fetched.cells.orders.get(position, ())))

    def numbers(self, position: int, kind: type[NumberReader] = NumberReader) -> Numbers:
        name, column = self.names[position], self.columns[position]
        reader = kind(name, self.row_numbers, self.settings, self.journal, self.points_may_group)
        read = reader.read(column)
        self.journal.fingerprint(read.column, read.values)
        return replace(read, position=position)

    def folds(self) -> Iterable[Labels]:
        for position in self.fetched.folds:
            with suppress(InputError):
                yield self.labels("--fold", position)

    def target(self, target: TargetColumns, at: Positions) -> TargetValues:
        labels = [self.labels(flag, position) for flag in OF_CLASSES for position in at[flag]]
        label_errors.refuse_second_header(
            labels, {self.names[p]: self.columns[p] for p in at["--score"]}, self.row_numbers
        )
        scores = [self.numbers(position) for position in at["--score"]]
        prefixes = [self._prefixed(prefix, labels, at) for prefix in target.settings.proba]
        models = _models(labels[1:], scores, prefixes, target, self.journal)
        return TargetValues(target.settings, target.label, labels[0], models)

    def _prefixed(self, prefix: str, labels: Sequence[Labels], at: Positions) -> Prefixed:
        suffixes = self.fetched.prefixed[prefix]
        if prefix and prefix in self.names and holds_lists(self.columns[self.names.index(prefix)]):
            suffixes = self._spread(self.names.index(prefix), labels, at)
        spellings = {text for column in labels for text in column.texts}
        prefix, suffixes = proba.with_separator(prefix, suffixes, spellings, self.settings)
        proba.refuse_unknown_prefix(prefix, suffixes, self.names)
        known = proba.columns_of_any(suffixes, spellings, self.settings)
        if unread := known - self.columns.keys():
            self.fetched.table.fetch(sorted({*at["--truth"], *unread}))  # It raises the cause.
        read, spare = {position: self.numbers(position) for position in known}, {}
        for position in sorted(self.columns.keys() & suffixes.keys() - read.keys()):
            with suppress(InputError):  # such as "patient" beside --proba p
                spare[position] = self.numbers(position)
        return Prefixed(prefix, suffixes, read, spare)

    def _spread(self, position: int, labels: Sequence[Labels], at: Positions) -> Mapping[int, str]:
        """A column of lists, as the columns NAME + class that --proba NAME looks for."""
        table, levels, name = self.fetched.table, self.fetched.cells.levels, self.names[position]
        used = {position, *(p for each in at.values() for p in each)}
        stated = {self.names[p]: levels[p] for flag in OF_CLASSES for p in at[flag] if p in levels}
        hints = find_hints(table, [p for p in range(len(table.names)) if p not in used], stated)
        lists, rows = self.columns[position], self.row_numbers
        parts = probabilities_by_class(
            lists, name, rows, labels, hints, self.settings, self.journal
        )
        start = len(self.names)
        self.columns |= enumerate(parts.values(), start)
        self.names += [name + label for label in parts]
        return dict(enumerate(parts, start))


def _models(
    predictions: Sequence[Labels],
    scores: Sequence[Numbers],
    prefixes: Sequence[Prefixed],
    target: TargetColumns,
    journal: Journal,
) -> list[ModelColumns]:
    """The last of `predictions` are those of --comparator."""
    settings, called = target.settings, target.model_names
    labelled = [ModelColumns(called.get(c.column, c.column), labels=c) for c in predictions]
    labelled, comparators = labelled[: len(settings.pred)], labelled[len(settings.pred) :]
    scored = [ModelColumns(called.get(c.column, c.column), score=c) for c in scores]
    scored += [ModelColumns(c.prefix.rstrip("_-. ") or "proba", proba=c) for c in prefixes]
    models = labelled + scored
    if are_paired(settings):
        models = [_pair(*pair, journal) for pair in zip(labelled, scored, strict=True)]
    elif labelled and scored:
        journal.step(
            message(
                "The columns of labels and of scores differ in number, "
                "so each is a model of its own."
            )
        )
    # Columns have names of their own, but a stripped prefix can be the name of another model.
    named: dict[str, ModelColumns] = {}
    for model in models + comparators:
        name, number = model.name, 1
        while name in named:
            number += 1
            name = f"{model.name} ({number})"
        named[name] = replace(model, name=name)
    return list(named.values())


def _pair(labelled: ModelColumns, scored: ModelColumns, journal: Journal) -> ModelColumns:
    journal.step(
        message(
            "The labels in {pred} and the scores in {scores} were paired as one model.",
            pred=quoted(labelled.name),
            scores=quoted(scored.name)
            if scored.score
            else listed(c.column for c in scored.columns),
        )
    )
    return replace(scored, name=(scored if scored.score else labelled).name, labels=labelled.labels)
