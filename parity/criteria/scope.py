"""Which of an audit's checks a criterion covers. It is never none, and never silently fewer."""

from collections.abc import Sequence
from typing import NamedTuple

from parity.catalogue import STATISTICS
from parity.catalogue.plan import Expected
from parity.catalogue.row import Need
from parity.catalogue.sides import contrast
from parity.criteria import places
from parity.criteria.places import Places, listed
from parity.criteria.syntax import Requirement, refusal
from parity.model.design import LeftOut
from parity.model.errors import InputError
from parity.model.layout import Layout
from parity.model.place import Key
from parity.model.shape import MOST_GROUPS_COMPARED_PAIRWISE, stand_in_baseline

HOW_TO_GET: dict[object, str] = {
    Need.SCORES: "--score or --proba",
    Need.PROBABILITIES: "scores that are probabilities",
    Need.BINARY: "two classes",
    Need.MULTICLASS: "more than two classes",
    Need.THRESHOLDED: "labels cut from scores",
    Need.REFERENCE_STANDARD: "no --agreement",
    Need.SAMPLE_PREVALENCE: "no --prevalence",
    Need.STATED_PREVALENCE: "--prevalence",
    Need.PARTIAL: "--partial-auc",
    Need.BOOTSTRAP: "--bootstrap",
    Need.VENKATRAMAN: "--venkatraman",
    Need.SMOOTH: "--smooth",
    Need.POWER: "--power",
    Need.DESIGN: "--cluster or sampling weights",
    Need.CLUSTERS: "--cluster",
    Need.WEIGHTS: "sampling weights in --weight",
    Need.ORDERED: "--ordered",
    Need.EQUIVOCAL: "--equivocal",
    Need.BASELINE: "--baseline",
    Need.FOLDS: "--fold",
    Need.GRADES: "--grade",
    "models": "two models",
    "groups": "--by",
}


class Available(NamedTuple):
    """What an audit is going to hold."""

    expected: Sequence[Expected]
    left_out: Sequence[LeftOut]
    layout: Layout
    classes: Sequence[str]


class Covered(NamedTuple):
    check: Expected
    turned: bool = False
    """Whether the criterion names the sides in the other order."""
    order_named: bool = False


def covered(wanted: Requirement, audit: Available) -> list[Covered]:
    named = {each.key: each for each in audit.expected if each.key.statistic == wanted.statistic}
    if not named:
        raise _absent(wanted, audit, f"this audit has no {wanted.statistic}.", needs=True)
    rows = {each.family: each.row for each in named.values()}.values()
    if any(row.drawn for row in rows) or wanted.statistic == "roc_thresholds":
        raise refusal(wanted.text, f"{wanted.statistic} is a whole curve. Name a single number.")
    if wanted.absolute and not wanted.change and any(contrast(row) == "ratio" for row in rows):
        raise refusal(
            wanted.text,
            "a ratio is never negative, so abs(...) limits one direction only. Give both, as in "
            f"0.8<={wanted.statistic}[...]<=1.25.",
        )
    keys = list(named)
    asked = places.in_full(wanted, keys, audit.layout)
    groups, one_group = places.groups_named(wanted, asked, keys, audit.layout)
    keys = [key for key in keys if (key.group is None) == (groups is None)]
    one_first = one_group if groups is not None else asked.get("model") is not None
    order_named = one_first or asked.get("versus") is not None
    # Once a side is named, each comparison that it is in counts, whichever way it was computed.
    turned = {
        key.exchanged(key.group is not None): key for key in keys if key.versus and order_named
    }
    keys += [key for key in turned if key not in named]
    if groups is not None:
        chosen = set(groups)
        keys = [key for key in keys if key.group in chosen]
    if not keys:
        raise _absent(wanted, audit, f"{wanted.statistic} is not computed for these subgroups.")
    keys = places.at_point(wanted, asked, keys)
    if "class" in asked:
        keys = places.of_class(wanted, keys, {row.scope for row in rows}, audit.classes)
    if "versus" in asked:
        keys = _against(wanted, asked["versus"], keys, groups, audit.layout)
    keys = _of_models(wanted, asked, keys, audit)
    found = [
        Covered(named.get(key) or named[turned[key]], key not in named, order_named) for key in keys
    ]
    if fixed := [each.check.key for each in found if each.turned and not contrast(each.check.row)]:
        raise refusal(
            wanted.text, f"{wanted.statistic} cannot be turned round. {_name_both(fixed)}"
        )
    if wanted.absolute and (only := only_against(wanted, found, audit.layout)):
        raise refusal(
            wanted.text,
            f"of more than {MOST_GROUPS_COMPARED_PAIRWISE} subgroups, each is compared with the "
            f"largest alone, so two others could differ by more. Give --baseline {only}, or "
            "another subgroup, to say that this is meant.",
        )
    return found


def only_against(wanted: Requirement, found: Sequence[Covered], layout: Layout) -> str | None:
    """The largest subgroup, if the criterion asks for pairs and has only those with that one."""
    if wanted.places.get("versus") is not None:
        return None
    sides = {side for each in found for side in (each.check.key.group, each.check.key.versus)}
    for grouping in layout.groupings if found[0].check.key.versus else ():
        largest = stand_in_baseline(grouping)
        if largest is not None and grouping.names[largest] in sides:
            # One that names the largest has all of that group's pairs.
            asked = {
                each.check.key.versus if each.turned else each.check.key.group for each in found
            }
            if asked != {grouping.names[largest]}:
                return grouping.names[largest]
    return None


def _absent(wanted: Requirement, audit: Available, what: str, *, needs: bool = False) -> InputError:
    for each in audit.left_out:
        if any(name == wanted.statistic for _, name in each.statistics):
            return refusal(wanted.text, f"{wanted.statistic} is left out. {each.reason}")
    return refusal(wanted.text, what + how_to_get(wanted.statistic) * needs)


def how_to_get(statistic: str) -> str:
    """' It needs ...', or nothing."""
    ways = (
        " and ".join(HOW_TO_GET[word] for word in (*row.needs, row.between) if word in HOW_TO_GET)
        for (_, name), row in STATISTICS.items()
        if name == statistic
    )
    how = "; or ".join(list(dict.fromkeys(filter(None, ways)))[:2])
    return f" It needs {how}." if how else ""


def _against(
    wanted: Requirement,
    other: str | None,
    keys: list[Key],
    groups: list[str] | None,
    layout: Layout,
) -> list[Key]:
    pairs = [key for key in keys if key.versus]
    if not pairs:
        raise refusal(wanted.text, f"{wanted.statistic} is no comparison. Remove versus=.")
    if other is None:
        return pairs
    firsts: set[str | None] = set()
    if groups is not None:
        columns = [each for each in layout.groupings if not set(each.names).isdisjoint(groups)]
        other = places.group_called(wanted, other, columns)
        [fellows] = (each.names for each in columns if other in each.names)
        firsts = {group for group in fellows if group in groups and group != other}
    found = [key for key in pairs if key.versus == other]
    if not found or firsts - {key.group for key in found}:
        raise refusal(wanted.text, f"this audit has no such comparison. {_name_both(pairs)}")
    return found


def _of_models(wanted: Requirement, asked: Places, keys: list[Key], audit: Available) -> list[Key]:
    models, name = [model.name for model in audit.layout.models], asked.get("model")
    if name is None:
        having = {key.model for key in keys} | {key.versus for key in keys if key.group is None}
        lacking = [model for model in models if model not in having]
        if lacking and not (keys[0].group is None and asked.get("versus")):
            raise refusal(
                wanted.text,
                f"it applies to every model, but {lacking[0]!r} has no such value. Name a model, "
                f"as in {wanted.statistic}[model={keys[0].model}].",
            )
        return keys
    if name not in models:
        raise refusal(wanted.text, f"there is no model {name!r}, only {listed(models)}.")
    found = [key for key in keys if key.model == name]
    if not found:
        raise _absent(wanted, audit, f"{name!r} has no such {wanted.statistic}.", needs=True)
    return found


def _name_both(pairs: Sequence[Key]) -> str:
    sides = (
        f"group={key.group}, versus={key.versus}"
        if key.group
        else f"model={key.model}, versus={key.versus}"
        for key in pairs
    )
    return f"Name the two sides as one of {listed(sides)}."
