"""A table with a row for each case becomes a Sample."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from parity.load.journal import Journal, listed, quoted
from parity.load.limits import MOST_CLASSES
from parity.load.options import check_against_size
from parity.load.spelling import natural_order, plain_spelling, unify
from parity.load.table import Table
from parity.load.to_sample import dependence, groupings, proba, suspect_labels, weights
from parity.load.to_sample.classes import arrange, prevalence
from parity.load.to_sample.clusters import number_clusters
from parity.load.to_sample.equivocal import check_dropped, set_aside
from parity.load.to_sample.labels import Labels
from parity.load.to_sample.missing import complete_rows
from parity.load.to_sample.models import build_models
from parity.load.to_sample.named_columns import select
from parity.load.to_sample.numbers import Numbers
from parity.load.to_sample.order import order_of_levels, stated_order
from parity.load.to_sample.selection import Prefixed, Selection
from parity.model.design import INDEPENDENT, Design
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.outcome import Classes
from parity.model.sample import EQUIVOCAL, Integers, Sample, Target
from parity.model.settings import Settings


def row_sample(table: Table, settings: Settings, journal: Journal) -> Sample:
    data = select(table, settings, journal)
    labelled = (labels for columns in data.labels.values() for labels in columns)
    journal.show_guessed_text(text for labels in labelled for text in labels.texts)
    rows_read = len(data.row_numbers)
    weightless = data.row_numbers[:0]
    if (
        data.weight
        and (zero := weights.weightless_rows(data.weight, data.row_numbers, journal)).any()
    ):
        weightless, data = data.row_numbers[zero], data.keep(~zero)
    check_dropped(data, settings, journal)
    data, excluded = _complete(data, settings, journal)
    rows_kept = len(data.row_numbers)
    dependence.warn_of_repeats(data, journal)
    if data.weight is None:
        dependence.warn_of_unused_weights(data, journal)
    data, design = _weighted(replace(data, unused={}), settings, journal)
    check_against_size(settings, len(data.row_numbers))
    clusters = None
    if data.cluster:
        clusters, count = number_clusters(data.cluster, journal)
        design = structs.replace(design, cluster_column=data.cluster.column, clusters=count)

    predictions, equivocal = set_aside(data.truth, data.predictions, settings, journal)
    label_of = unify(
        {each.column: each.texts for each in (data.truth, *predictions)}, settings, journal
    )
    suspect_labels.check_classes(data.truth, predictions, label_of, settings, journal)
    classes, ordered = _classes(data, label_of, settings, journal)
    models = build_models(
        [(labels.column, labels.encode(label_of, classes, EQUIVOCAL)) for labels in predictions],
        data.scores,
        [(p.prefix, _proba_columns(data, p, classes, settings, journal)) for p in data.prefixes],
        data.row_numbers,
        settings,
        journal,
    )
    subgroups = groupings.subgroups(data.labels["--by"], settings, journal)
    folds = [groupings.folds(each, settings, journal) for each in data.labels["--fold"]]
    grades = [groupings.grades(each, models, settings, journal) for each in data.labels["--grade"]]
    target = Target(
        outcome=Classes(classes, ordered),
        truth=data.truth.encode(label_of, classes),
        models=models,
        truth_column=data.truth.column,
    )
    return Sample(
        targets=(target,),
        groupings=subgroups,
        prevalence=prevalence(classes, settings),
        design=design,
        clusters=clusters,
        weights=data.weight.values if data.weight else None,
        folds=next(iter(folds), None),
        grades=next(iter(grades), None),
        unused_groupings=groupings.unused(data.unused_folds),
        equivocal=equivocal,
        row_numbers=data.row_numbers,
        excluded=excluded,
        weightless=weightless,
        carried=dict(data.carried),
        source=journal.source(rows_read, rows_read - rows_kept, len(weightless)),
    )


def _complete(
    data: Selection, settings: Settings, journal: Journal
) -> tuple[Selection, dict[str, Integers]]:
    grouped = {
        flag: [groupings.with_missing_group(each, settings, journal) for each in data.labels[flag]]
        for flag in ("--by", "--grade")
    }
    data = replace(data, labels={**data.labels, **grouped})
    groups = {labels.column for columns in grouped.values() for labels in columns}
    groups -= {data.cluster.column} if data.cluster else set()
    complete, excluded = complete_rows(data.needed, groups, data.row_numbers, settings, journal)
    return (data if complete is None else data.keep(complete)), excluded


def _weighted(data: Selection, settings: Settings, journal: Journal) -> tuple[Selection, Design]:
    """Frequency weights become repeated rows, so only sampling weights remain."""
    if (weight := data.weight) is None:
        return data, INDEPENDENT
    kind = weights.weight_type(weight, data.row_numbers, settings, journal)
    design = Design(weight_column=weight.column, weight_type=kind)
    if kind == "sampling":
        return data, design
    repeated = replace(data, weight=None).keep(weights.repeated_rows(weight, journal))
    return repeated, structs.replace(design, rows_before_repeating=len(data.row_numbers))


def _classes(
    data: Selection, label_of: Mapping[str, str], settings: Settings, journal: Journal
) -> tuple[tuple[str, ...], bool]:
    """In the order of their codes, and whether they are grades."""
    found = natural_order(set(label_of.values()))
    for prefixed in data.prefixes:
        found = natural_order([*found, *_unseen_classes(data, prefixed, found, settings, journal)])
    if settings.ordered:
        grades: list[str] | None = stated_order(found, settings, journal)
    else:
        grades = order_of_levels(found, data.orders, settings, journal)
    _check_class_count(data.truth, label_of, grades or found, journal)
    return arrange(grades or found, settings, journal), grades is not None


def _check_class_count(
    truth: Labels, label_of: Mapping[str, str], classes: Sequence[str], journal: Journal
) -> None:
    if len(classes) < 2:
        raise InputError(
            f"There is only one class, {listed(classes)}, in column {truth.column!r} and in the "
            "predictions. An audit needs two: check that --truth names the right column, "
            "and that the rows were not filtered by it."
        )
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"Truth and models have {len(classes):,} classes in all, and the limit is "
            f"{MOST_CLASSES:,}. Merge rare classes, or audit the models one at a time."
        )
    true = {label_of[text] for text in truth.texts}
    if len(true) == 1:
        journal.warn(
            message(
                "Every true label is {label}, so statistics that need cases of another class "
                "are undefined.",
                label=listed(true),
            )
        )


def _matched(
    data: Selection, prefixed: Prefixed, classes: Sequence[str], settings: Settings
) -> dict[str, int]:
    numbers = {
        at: suffix
        for at, suffix in prefixed.suffixes.items()
        if at in data.proba or at in data.spare
    }
    matched = proba.match_columns(data.names, prefixed.prefix, numbers, classes, settings)
    present = [data.names[at] for at in prefixed.suffixes]
    proba.refuse_lacking(prefixed.prefix, classes, matched, present)
    return matched


def _unseen_classes(
    data: Selection, prefixed: Prefixed, seen: Sequence[str], settings: Settings, journal: Journal
) -> list[str]:
    """Classes that only the columns of --proba know of."""
    columns = {**data.proba, **data.spare}
    matched = _matched(data, prefixed, seen, settings).values()
    longer = [other for other in data.prefixes if len(other.prefix) > len(prefixed.prefix)]
    taken = set(matched).union(*(other.suffixes for other in longer))
    free = sorted((prefixed.suffixes.keys() & columns.keys()) - taken)
    spare = {at: columns[at].values for at in free}
    added = proba.completing_columns([columns[at].values for at in matched], spare)
    unseen = [plain_spelling(prefixed.suffixes[at]) for at in added]
    if unseen:
        journal.warn(
            message(
                "No true or predicted label is {labels}. Each counts as a class, because "
                "the probabilities sum to 1 with {columns}.",
                labels=listed(unseen),
                columns=listed(data.names[at] for at in added),
            )
        )
    return unseen


def _proba_columns(
    data: Selection,
    prefixed: Prefixed,
    classes: Sequence[str],
    settings: Settings,
    journal: Journal,
) -> list[Numbers]:
    columns = {**data.proba, **data.spare}
    matched = _matched(data, prefixed, classes, settings)
    chosen = [columns[matched[label]] for label in classes]
    for numbers in chosen:
        if (missing := numbers.missing).any():
            raise InputError(
                f"Column {numbers.column!r}, row {data.row_numbers[missing.argmax()]}: the "
                "probability is missing. Fill it in, or remove the row."
            )
    used = set(matched.values())
    if unused := [at for at in prefixed.suffixes if at not in used]:
        left_out = message(
            "The columns {columns} start with {prefix} but name no class, and were left out.",
            columns=listed(data.names[at] for at in unused),
            prefix=quoted(prefixed.prefix),
        )
        whole = not len(proba.rows_not_summing_to_one([numbers.values for numbers in chosen]))
        (journal.step if whole or columns.keys().isdisjoint(unused) else journal.warn)(left_out)
    return chosen
