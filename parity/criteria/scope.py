"""Which of an audit's checks a criterion covers. It is never none, and never silently fewer."""

from collections.abc import Sequence
from typing import NamedTuple

from parity.catalogue import STATISTICS
from parity.catalogue.plan import Expected, Offer
from parity.catalogue.row import Need, Statistic
from parity.catalogue.sides import contrast
from parity.criteria.places import Brackets, listed
from parity.criteria.points import at_point
from parity.criteria.syntax import Requirement, refusal
from parity.model.errors import InputError
from parity.model.place import At, Key
from parity.model.shape import Shape

HOW_TO_GET: dict[object, str] = {
    Need.SCORES: "--score or --proba",
    Need.PROBABILITIES: "scores that are probabilities",
    Need.BINARY: "two classes",
    Need.MULTICLASS: "more than two classes",
    Need.DECISION: "a threshold or predicted labels",
    Need.THRESHOLDED: "labels cut from scores",
    Need.REFERENCE_STANDARD: "a truth that is a reference standard",
    Need.SAMPLE_PREVALENCE: "no --prevalence",
    Need.STATED_PREVALENCE: "--prevalence",
    Need.PARTIAL: "--partial-auc",
    Need.BOOTSTRAP: "--bootstrap",
    Need.VENKATRAMAN: "--venkatraman",
    Need.SMOOTH: "--smooth",
    Need.POWER: "--power",
    Need.WIDTH: "--width",
    Need.MARGIN: "--margin",
    Need.DESIGN: "--cluster or sampling weights",
    Need.CLUSTERS: "--cluster",
    Need.WEIGHTS: "sampling weights in --weight",
    Need.ORDERED: "--ordered",
    Need.EQUIVOCAL: "--equivocal",
    Need.FOLDS: "--fold",
    Need.GRADES: "--grade",
    Need.SITES: "--site",
    Need.READERS: "--reader",
    Need.EARLIER_SCORES: "--previous, with scores in both audits",
    Need.EARLIER_GRADES: "--previous, with --grade in both audits",
    "models": "two models",
    "groups": "--by",
}


class Covered(NamedTuple):
    check: Expected
    turned: bool = False
    """Whether the criterion names the sides in the other order."""
    order_named: bool = False


def covered(wanted: Requirement, offer: Offer) -> list[Covered]:
    offered = offer.checks(wanted.statistic)
    if not offered:
        raise _absent(wanted, offer, f"this audit has no {wanted.statistic}.")
    _refuse_unfit(wanted, offered[0].row)
    brackets = Brackets.of(wanted, [each.key for each in offered], offer.shape.layout)
    other = brackets.other_side()
    between = _what_is_compared(brackets, offered, other)
    named = {each.key: each for each in offered if each.row.between == between}
    row, keys, of_groups = next(iter(named.values())).row, list(named), between == "groups"

    first_side = brackets.group_words if of_groups else ["model"]
    order_named = bool(other) or any(brackets.places.get(word) for word in first_side)
    # Once a side is named, each comparison that it is in counts, whichever way it is computed.
    turned = {key.exchanged(of_groups): key for key in keys if between and order_named}
    keys += [key for key in turned if key not in named]
    keys = [key for key in keys if not other or key.versus == other[1]]
    keys = _of_rows(brackets, keys, row, other)
    if not keys:
        raise _absent(wanted, offer, f"{wanted.statistic} is not computed for these subgroups.", "")
    keys = _of_classes(brackets, keys, row, offer.shape)
    keys = _of_models(wanted, brackets, keys, row, offer)
    found = [
        Covered(named.get(key) or named[turned[key]], key not in named, order_named)
        for key in at_point(brackets, keys, row)
    ]
    one_order = not contrast(row) or (wanted.change and contrast(row) == "ratio")
    if one_order and (fixed := [each.check.key for each in found if each.turned]):
        first = "group" if of_groups else "model"
        sides = listed(f"{first}={getattr(key, first)}, versus={key.versus}" for key in fixed)
        why = f"{wanted.statistic} cannot be turned round. Name the two sides as {sides}."
        raise refusal(wanted.text, why)
    return found


def _refuse_unfit(wanted: Requirement, row: Statistic) -> None:
    if row.drawn or wanted.statistic == "roc_thresholds":
        raise refusal(wanted.text, f"{wanted.statistic} is a whole curve. Name a single number.")
    if wanted.absolute and not wanted.change and contrast(row) == "ratio":
        raise refusal(
            wanted.text,
            "a ratio is never negative, so abs(...) limits one direction only. Give both, as in "
            f"0.8<={wanted.statistic}[...]<=1.25.",
        )


def _what_is_compared(
    brackets: Brackets, offered: Sequence[Expected], other: tuple[str, str] | None
) -> str | None:
    """What `versus` names; else subgroups if the brackets name any; else models."""
    kinds, id = {each.row.between for each in offered}, offered[0].key.statistic
    if "versus" in brackets.places and kinds == {None}:
        raise refusal(brackets.text, f"{id} is no comparison. Remove versus=.")
    if other and other[0] not in kinds:
        raise refusal(brackets.text, f"this audit has no {id} between {other[0]}.")
    if other:
        return other[0]
    order = ("groups", "models") if brackets.group_words else ("models", "groups")
    return next(kind for kind in (None, *order) if kind in kinds)


def _of_rows(
    brackets: Brackets, keys: list[Key], row: Statistic, other: tuple[str, str] | None
) -> list[Key]:
    words, layout = brackets.group_words, brackets.layout
    having = {key.group for key in keys}
    if row.between == "groups":
        having |= {key.versus for key in keys}
    if row.scope == "grade" and layout.grades:
        of_grade = [word for word in words if brackets.columns.get(word) == layout.grades]
        grades = brackets.groups(of_grade[0], layout.grades.names) if of_grade else None
        words = [word for word in words if word not in of_grade]
        if not words:
            return [
                key
                for key in keys
                if key.group in (layout.grades.names if grades is None else grades)
            ]
        labels = dict(zip(layout.grades.names, layout.grades.labels, strict=True))
        if grades is not None:
            keys = [key for key in keys if key.at in {At("grade", labels[name]) for name in grades}]
    if len(words) > 1:
        raise refusal(brackets.text, "subgroups of two columns are not crossed. Name one of them.")
    if not words:
        if None not in having and not (other and other[0] == "groups"):
            raise refusal(brackets.text, "this audit has it only for subgroups. Add [group=*].")
        return [key for key in keys if key.group is None or row.between == "groups"]
    groups = set(brackets.groups(words[0], having))
    keys = [key for key in keys if key.group in groups]
    if row.between != "groups" or other:
        return keys
    among = [brackets.columns[word] for word in words if word != "group"] or layout.groupings
    left_out = {brackets.group_called(name, among) for name in brackets.excluded.get(words[0], ())}
    keys = [key for key in keys if key.versus not in left_out]
    if "versus" in brackets.places:
        return keys
    # Under --baseline, the pairs are those with the baseline. versus=* asks for all of them.
    baselines = {
        name: each.names[each.baseline]
        for each in layout.groupings
        if each.baseline is not None and each.names[each.baseline] not in left_out
        for name in each.names
    }
    return [key for key in keys if baselines.get(key.group or "") in (None, key.group, key.versus)]


def _of_classes(brackets: Brackets, keys: list[Key], row: Statistic, shape: Shape) -> list[Key]:
    if "class" not in brackets.places:
        # With several labels a row, accuracy is that of whole sets, though each label has one too.
        return [key for key in keys if key.class_ is None] or keys
    classes = brackets.chosen("class", shape.classes, "class")
    if not any(key.class_ for key in keys) and (not shape.binary or row.scope == "model"):
        raise refusal(brackets.text, f"{row.id} is not computed by class. Remove class=.")
    if shape.binary and row.scope != "cell":
        if classes != [shape.classes[0]]:
            raise refusal(
                brackets.text,
                f"of two classes only the positive one, {shape.classes[0]!r}, has {row.id}. For "
                "the other, use specificity, npv or negative_f1.",
            )
        return keys
    chosen = set(classes)
    if not (keys := [key for key in keys if key.class_ in chosen]):
        raise refusal(brackets.text, f"no such class has {row.id}.")
    return keys


def _of_models(
    wanted: Requirement, brackets: Brackets, keys: list[Key], row: Statistic, offer: Offer
) -> list[Key]:
    models = brackets.chosen("model", [model.name for model in brackets.layout.models], "model")
    found = [key for key in keys if key.model in models]
    if row.between == "models" and not brackets.places.get("versus"):
        found = [key for key in found if key.versus not in brackets.excluded.get("model", ())]
    if not found:
        raise _absent(wanted, offer, f"{listed(models) or 'no model'} has no such {row.id}.")
    having = {name for key in found for name in (key.model, key.versus)}
    if lacking := [model for model in models if model not in having]:
        raise refusal(
            wanted.text,
            f"it applies to every model, but {lacking[0]!r} has no such value. Name a model, as in "
            f"[model={found[0].model}], or leave that one out with [model!={lacking[0]}].",
        )
    return found


def _absent(wanted: Requirement, offer: Offer, what: str, needs: str | None = None) -> InputError:
    for each in offer.left_out:
        if any(name == wanted.statistic for _, name in each.statistics):
            return refusal(wanted.text, f"{wanted.statistic} is left out. {each.reason}")
    return refusal(wanted.text, what + (how_to_get(wanted.statistic) if needs is None else needs))


def how_to_get(statistic: str) -> str:
    """' It needs ...', or nothing."""
    ways = (
        " and ".join(HOW_TO_GET[word] for word in (*row.needs, row.between) if word in HOW_TO_GET)
        for (_, name), row in STATISTICS.items()
        if name == statistic
    )
    how = "; or ".join(list(dict.fromkeys(filter(None, ways)))[:2])
    return f" It needs {how}." if how else ""
