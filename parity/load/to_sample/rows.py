"""A table with a row for each case becomes a Sample."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from parity.load.journal import Journal, as_argument, listed
from parity.load.limits import MOST_CLASSES
from parity.load.loaded import Loaded
from parity.load.options import check_against_size
from parity.load.several_labels import expand
from parity.load.spelling import natural_order, unify
from parity.load.table import Table, tidy
from parity.load.to_sample import follow_up, groupings, label_errors, missing, proba, weights
from parity.load.to_sample.classes import (
    arrange,
    background,
    class_names,
    joined_spellings,
    prevalence,
)
from parity.load.to_sample.clusters import number_clusters
from parity.load.to_sample.equivocal import equivocal_spellings
from parity.load.to_sample.fetching import Chooser, fetch_cases
from parity.load.to_sample.labels import Labels
from parity.load.to_sample.models import build_models
from parity.load.to_sample.named_columns import select
from parity.load.to_sample.order import order_of_levels, stated_order
from parity.load.to_sample.selection import Selection, TargetValues
from parity.model.design import Design
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.outcome import COMPETING, Classes, Outcome
from parity.model.sample import Sample, Target
from parity.model.settings import Settings


def row_sample(table: Table, settings: Settings, journal: Journal, choose: Chooser) -> Loaded:
    table, wanted = expand(table, settings, journal)
    fetched = fetch_cases(table, wanted, journal, choose)
    read = groupings.with_missing_groups(select(fetched, wanted, journal), settings, journal)
    aside = {text for target in read.targets for text in equivocal_spellings(target, journal)}

    weighty = weights.rows_with_weight(read.weight, read.row_numbers, journal)
    usable = missing.usable_rows(read, weighty, settings, journal)
    kind = weights.weight_type(read.weight, usable, read.row_numbers, settings, journal)
    rows = weights.repeated_rows(read.weight, usable, journal) if kind == "frequency" else usable
    data = read if kind != "frequency" and usable.all() else read.keep(rows)
    check_against_size(settings, len(data.row_numbers))

    label_of = _labels(data.targets, aside, journal)
    outcome = _outcome(data, label_of, journal)
    targets = tuple(_target(each, outcome, label_of, data, journal) for each in data.targets)
    classes = [each.label for each in targets if each.label is not None] or outcome.labels
    clusters, count = number_clusters(data.cluster, journal) if data.cluster else (None, None)
    sites = groupings.at_least_two("--site", data, settings, journal)
    readers = groupings.at_least_two("--reader", data, settings, journal)
    first, dropped = read.targets[0], weighty & ~usable
    sample = Sample(
        targets=targets,
        groupings=groupings.subgroups(data.groups["--by"], settings, journal),
        prevalence=prevalence(outcome.labels, settings),
        design=Design(
            cluster_column=data.cluster.column if data.cluster else None,
            clusters=count,
            weight_column=data.weight.column if data.weight else None,
            weight_type=kind,
            rows_before_repeating=int(usable.sum()) if kind == "frequency" else None,
            site_column=sites.column if sites else None,
            reader_column=readers.column if readers else None,
        ),
        clusters=clusters,
        weights=data.weight.values if data.weight and kind == "sampling" else None,
        folds=groupings.at_least_two("--fold", data, settings, journal),
        grades=groupings.grades(data.groups["--grade"], targets[0].models, settings, journal),
        sites=sites,
        readers=readers,
        unused_groupings=groupings.unused(data.unused_folds),
        equivocal=tuple(dict.fromkeys(map(tidy, settings.equivocal))),
        class_names=class_names(classes, settings, journal),
        background=background(classes, settings),
        row_numbers=data.row_numbers,
        excluded=journal.lacking,
        unmatched=journal.left_out.get("unmatched"),
        weightless=journal.left_out["weightless"],
        unselected=journal.left_out["unselected"],
        no_cases=journal.left_out["no_cases"],
        carried=dict(data.carried),
        source=journal.source(
            int(usable.sum()),
            {} if first.label else missing.by_outcome(first.truth, dropped, label_of),
        ),
    )
    spent = {name for model in targets[0].models for name in model.score_columns}
    unused = [p for p in fetched.unused if read.names[p] not in spent]
    columns = [(read.names[p], fetched.cells.columns[p]) for p in unused]
    return Loaded(sample, columns, usable)


def _labels(
    targets: Sequence[TargetValues], aside: Collection[str], journal: Journal
) -> dict[str, str]:
    """The label that each spelling stands for. An equivocal one stands for none."""
    columns = [each for target in targets for each in (target.truth, *target.predictions)]
    spellings = {c.column: [text for text in c.texts if text not in aside] for c in columns}
    settings = targets[0].settings
    label_of = joined_spellings(unify(spellings, settings, journal), settings, journal)
    true = {label_of[text] for target in targets for text in target.truth.texts}
    for target in targets:
        label_errors.check_classes(target, true, label_of, journal)
    return label_of


def _outcome(data: Selection, label_of: Mapping[str, str], journal: Journal) -> Outcome:
    first, found = data.targets[0], natural_order(set(label_of.values()))
    settings = first.settings
    if data.time:
        return follow_up.outcome(found, first.truth.column, data.time.column, settings, journal)
    if first.label is not None and len(found) > 2:
        columns = (c for target in data.targets for c in (target.truth, *target.predictions))
        column = max(columns, key=lambda each: len(each.texts))
        raise InputError(
            f"A label is present or absent, but the labels' columns hold {listed(found)}, as "
            f"{column.column!r} holds {listed(column.texts)}. Write them all alike. If a value "
            "means not assessed, give it as --missing-value, with --missing drop."
        )
    for model in first.models:
        if model.proba:
            own = model.proba.keep(~gaps) if (gaps := first.lacking(model)).any() else model.proba
            rivals = [other.proba for other in first.models if other.proba]
            unseen = proba.unseen_classes(own, rivals, found, settings, journal)
            found = natural_order([*found, *unseen])
    if settings.ordered:
        grades: list[str] | None = stated_order(found, settings, journal)
    else:
        grades = order_of_levels(found, [first.truth, *first.predictions], settings, journal)
    _check_class_count(first.truth, grades or found)
    if first.label is None and len(true := {label_of[text] for text in first.truth.texts}) == 1:
        journal.warn(
            message(
                "Every true label is {label}, so statistics that need cases of another class "
                "are undefined.",
                label=listed(true),
            )
        )
    strays = label_errors.where_strays_stand(first, data.row_numbers) if len(found) > 2 else ""
    return Classes(arrange(grades or found, settings, journal, strays), grades is not None)


def _check_class_count(truth: Labels, classes: Sequence[str]) -> None:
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


def _target(
    values: TargetValues,
    outcome: Outcome,
    label_of: Mapping[str, str],
    data: Selection,
    journal: Journal,
) -> Target:
    # Only a competing event is outside the outcome's labels. Where one label of several was not
    # assessed, the truth reads negative and no model is present.
    codes = values.truth.encode(label_of, outcome.labels, COMPETING)
    target = Target(
        outcome=outcome,
        truth=np.where(values.truth.missing, np.int32(1), codes) if values.label else codes,
        models=build_models(values, label_of, outcome.labels, data.row_numbers, journal),
        truth_column=values.truth.column,
        times=data.time.values if data.time else None,
        label=values.label,
    )
    for model in target.models if values.label else ():
        own = target.truth if model.present is None else target.truth[model.present]
        if isinstance(model.threshold, str) and np.ptp(own) == 0:
            raise InputError(
                f"No threshold can be chosen for the label {values.label!r}, which every row has "
                f"or none has. Give it one, as in --threshold {as_argument(f'{values.label}=0.5')}"
                ", give one for all labels, or give --threshold none."
            )
    if data.time:
        follow_up.check(target, data.time, data.row_numbers)
    return target
