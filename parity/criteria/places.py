"""Narrowing a statistic's checks to the rows, point and class in a criterion's brackets."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from parity.criteria.syntax import Requirement, refusal
from parity.model.errors import suggestion
from parity.model.layout import GroupingLayout, Layout
from parity.model.lists import first_few
from parity.model.place import Key

PLACES = ("model", "class", "group", "versus", "at")
AS_SAMPLED = "sample"
MOST_NAMED = 8
Places = dict[str, str | None]


def listed(names: Iterable[str]) -> str:
    return first_few([repr(name) for name in dict.fromkeys(names)], MOST_NAMED)


def _columns(layout: Layout) -> dict[str, GroupingLayout]:
    """By any name that the brackets may use."""
    roles = {"fold": layout.folds, "grade": layout.grades}
    found = {role: each for role, each in roles.items() if each}
    return found | {each.column: each for each in (*found.values(), *layout.groupings)}


def in_full(wanted: Requirement, keys: Sequence[Key], layout: Layout) -> Places:
    """[prevalence=0.1] is short for [at=prevalence=0.1]."""
    places, columns = dict(wanted.places), _columns(layout)
    kinds = {str(key.at.kind) for key in keys if key.at and key.at.value is not None}
    for name in (name for name in wanted.places if name not in (*PLACES, *columns)):
        if name not in kinds or "at" in places or places[name] is None:
            raise refusal(
                wanted.text,
                f"{name!r} is neither a --by column nor one of {', '.join(PLACES)}."
                f"{suggestion(name, [*PLACES, *columns])}",
            )
        places["at"] = f"{name}={places.pop(name)}"
    return places


def groups_named(
    wanted: Requirement, places: Places, keys: Sequence[Key], layout: Layout
) -> tuple[list[str] | None, bool]:
    """None for all rows together; then whether one group was singled out.

    [site=North] is short for [group=site=North], and [site=*] is every group of one column.
    """
    columns, have = _columns(layout), {name for key in keys for name in (key.group, key.versus)}
    given = [name for name in places if name == "group" or name not in PLACES]
    if len(given) > 1:
        raise refusal(wanted.text, "subgroups of two columns are not crossed. Name one of them.")
    if not given:
        return _when_none_is_named(wanted, places.get("versus"), keys, layout), False
    if not columns:
        raise refusal(wanted.text, "this audit has no subgroups. Add --by COL.")
    name, label = given[0], places[given[0]]
    among = list(columns.values()) if name == "group" else [columns[name]]
    if label is not None:
        return [group_called(wanted, label, among)], True
    having = [each for each in among if have & set(each.names)]
    if name == "group" and any(each in layout.groupings for each in having):
        # Folds and grades are no subgroups, unless there is nothing else to mean.
        among = [each for each in layout.groupings if len(each.labels) > 1 or each in having]
        if "versus" not in places and (lacking := [each for each in among if each not in having]):
            raise refusal(
                wanted.text,
                f"the subgroups of {lacking[0].column!r} have no {wanted.statistic}. Give that "
                f"column a --baseline too, or name the other, as in [{having[-1].column}=*].",
            )
        having = among
    return [group for each in having for group in each.names], False


def _when_none_is_named(
    wanted: Requirement, versus: str | None, keys: Sequence[Key], layout: Layout
) -> list[str] | None:
    if versus is not None and versus not in (model.name for model in layout.models):
        for each in layout.groupings:
            if versus in (*each.names, *each.labels):
                return list(each.names)
    if any(key.group is None for key in keys):
        return None
    if layout.grades and all(key.group in layout.grades.names and not key.versus for key in keys):
        return list(layout.grades.names)
    raise refusal(wanted.text, "this audit has it only for subgroups. Add [group=*].")


def group_called(wanted: Requirement, label: str, among: Sequence[GroupingLayout]) -> str:
    names = list(dict.fromkeys(name for each in among for name in each.names))
    bare = {f"{each.column}={label}" for each in among if label in each.labels}
    # A column that is itself called group has the first claim on a bare label.
    fitting = [name for name in (label, f"group={label}") if name in names][:1] or sorted(bare)
    if not fitting:
        raise refusal(wanted.text, f"there is no subgroup {label!r}, only {listed(names)}.")
    if len(fitting) > 1:
        raise refusal(wanted.text, f"{label!r} could be {listed(fitting)}. Name one in full.")
    return fitting[0]


def at_point(wanted: Requirement, places: Places, keys: Sequence[Key]) -> list[Key]:
    points, point = [str(key.at) for key in keys if key.at], places.get("at", AS_SAMPLED)
    if point is None:
        found = [key for key in keys if key.at]
    elif point == AS_SAMPLED:
        found = [key for key in keys if key.at is None]
    else:
        by, _, value = point.partition("=")
        if point not in points:
            with suppress(ValueError):  # 0.90 is the point that checks call 0.9
                point = f"{by.strip()}={float(value)!r}"
        found = [key for key in keys if str(key.at) == point]
    if not found:
        mend = f"give at= one of {listed(points)}" if points else "remove at="
        raise refusal(wanted.text, f"this audit has no such point. To mend it, {mend}.")
    return found


def of_class(
    wanted: Requirement, keys: Sequence[Key], scopes: set[str], classes: Sequence[str]
) -> list[Key]:
    label = wanted.places["class"]
    if label is not None and label not in classes:
        raise refusal(wanted.text, f"there is no class {label!r}, only {listed(classes)}.")
    if not any(key.class_ for key in keys) and (len(classes) > 2 or scopes <= {"model"}):
        raise refusal(wanted.text, f"{wanted.statistic} is not computed by class. Remove class=.")
    if len(classes) == 2 and "cell" not in scopes:
        if label != classes[0]:
            raise refusal(
                wanted.text,
                f"of two classes only the positive one, {classes[0]!r}, has "
                f"{wanted.statistic}. For the other, use specificity, npv or negative_f1.",
            )
        return list(keys)
    return [key for key in keys if label in (None, key.class_)]
