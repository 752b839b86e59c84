"""Where a row's scope puts it: on which models, classes, groups, points and pairs."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from parity.catalogue.row import Need, Scope, Statistic
from parity.model.place import At, Group, Key
from parity.model.settings import Settings
from parity.model.shape import Shape, compared_groups, groups_of, tested_groups
from parity.model.task import Work

# Of two classes there is one curve, and its checks name no class.
OF_CURVES: tuple[Scope, ...] = ("curve", "grade")


class Spot(NamedTuple):
    """A computation, before it is given a key."""

    work: Work
    at: At | None = None
    on_request: bool = False


def spots(
    row: Statistic, models: list[int], shape: Shape, settings: Settings, everything: bool
) -> Iterator[Spot]:
    """On all rows, but for comparisons of groups and what belongs to a grade.

    Without `everything`, the many that are only on request may be passed over.
    """
    horizons = [model.horizon for model in shape.layout.models]
    for model in models:
        for spot in _of_one_model(row, model, shape, settings):
            match row.between:
                case None:
                    yield spot
                case "models":
                    for other in models[models.index(model) + 1 :]:
                        if horizons[model] == horizons[other]:  # else they predict two outcomes
                            pair = spot.work._replace(versus_model=other, tests=0)
                            yield spot._replace(work=pair)
                case "groups":
                    yield from _group_pairs(spot, shape, Need.BASELINE in row.needs, everything)


def groups_for(row: Statistic, spot: Spot, shape: Shape, everything: bool) -> Iterator[Spot]:
    """The same in each subgroup, fold, site and reader that the row is computed in."""
    layout, work = shape.layout, spot.work
    # A model is held against the readers of each modality; other pairs are on request.
    asked = bool(row.between) and Need.READERS not in row.needs
    if row.between == "groups" or (asked and not everything):
        return
    sparing = spot.on_request or (row.scope != "model" and not shape.detailed)

    def inside(group: Group, on_request: bool) -> Spot:
        if row.scope == "grade" and work.group:
            graded = work._replace(group=group, within=work.group)
            return Spot(graded, At("grade", work.group.label), on_request)
        return Spot(work._replace(group=group), spot.at, on_request)

    for column, grouping in enumerate(layout.groupings if row.grouped else ()):
        if row.scope == "grade" and layout.grades and grouping.column == layout.grades.column:
            continue
        for number, group in enumerate(grouping.groups):
            found = inside(group, sparing or asked)
            if not row.between:
                yield found
            elif number != grouping.unknown:
                yield found._replace(work=found.work._replace(tests=-1 - column))
    for wanted, by in (
        (row.folded, layout.folds),
        (row.by_site, layout.sites),
        (row.by_reader, layout.readers),
    ):
        yield from (inside(group, sparing) for group in groups_of(by) if wanted)
    if row.by_reader and row.grouped:
        for group, reader in product(shape.subgroups, groups_of(layout.readers)):
            yield Spot(
                work._replace(group=group, within=reader), At("reader", reader.label), sparing
            )


def _of_one_model(row: Statistic, model: int, shape: Shape, settings: Settings) -> Iterator[Spot]:
    work = Work(row.measure, row.average, row.modifier, model)
    match row.scope:
        case "model":
            yield Spot(work)
        case "class" | "curve":
            yield from (Spot(work._replace(event=event)) for event in shape.events)
        case "grade":
            for grade in groups_of(shape.layout.grades):
                yield Spot(work._replace(event=0, group=grade))
        case "cell":
            yield from _cells(work, shape)
        case _:
            points = enumerate(settings.points_of(shape.layout.models[model].name))
            for event, (number, point) in product(shape.events, points):
                if row.scope in _scopes(point):
                    yield Spot(work._replace(event=event, point=number), point)


def _scopes(point: At) -> tuple[Scope, ...]:
    if point.kind in ("specificity", "sensitivity"):
        return ("at_specificity",) if point.kind == "specificity" else ("at_sensitivity",)
    return ("cut",) if point.value is None else ("cut", "given_cut")


def _cells(work: Work, shape: Shape) -> Iterator[Spot]:
    layout = shape.layout
    calls = list(shape.classes)
    if layout.models[work.model].equivocal:
        calls.append(layout.equivocal_name)
    for truth, (predicted, label) in product(range(len(shape.classes)), enumerate(calls)):
        yield Spot(work._replace(event=truth, point=predicted), At("predicted", label))


def _group_pairs(spot: Spot, shape: Shape, baseline_only: bool, everything: bool) -> Iterator[Spot]:
    """The pairs that the report shows share one Holm adjustment, and all others a second."""
    work, groupings = spot.work, shape.layout.groupings
    for column, grouping in enumerate(groupings):
        tests, groups = 2 * (1 + work.model * len(groupings) + column), grouping.groups
        shown = compared_groups(grouping)
        either_way = {*shown, *(pair[::-1] for pair in shown)}
        possible = combinations(tested_groups(grouping), 2) if everything else ()
        others = [pair for pair in possible if pair not in either_way]
        for further, pairs in enumerate((shown, others)):
            on_request = (
                spot.on_request or bool(further) or (baseline_only and grouping.baseline is None)
            )
            for first, second in pairs:
                sides = work._replace(group=groups[first], versus_group=groups[second])
                yield Spot(sides._replace(tests=tests + further), spot.at, on_request)


def key_of(row: Statistic, spot: Spot, shape: Shape, label: str | None = None) -> Key:
    work, models = spot.work, shape.layout.models
    only_curve = shape.binary and row.scope in OF_CURVES
    if label is None and work.event is not None and not only_curve:
        label = shape.classes[work.event]
    versus = work.versus_group.name if work.versus_group else None
    if work.versus_model is not None:
        versus = models[work.versus_model].name
    group = work.group.name if work.group else None
    return Key(row.id, models[work.model].name, label, group, versus, spot.at)
