"""The rows that give any measure an interval, and a difference between models and subgroups."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from parity.catalogue.design import linearised
from parity.catalogue.oracles import BY_HAND, SIMULATION
from parity.catalogue.row import (
    ALWAYS,
    ANYWHERE,
    ON_REQUEST,
    Cases,
    Family,
    Need,
    Statistic,
    bounds,
)

Shown = tuple[Need, ...]

CONTRAST = "survey::svycontrast"
WIDENED = (
    "From the linearised variance and Student's t. In a small sample a bound is widened to allow "
    "for one more row of the least favourable kind, and for skewness."
)
INVERTED = "Two-sided: one less the level at which the interval of the difference reaches 0."
HOLM = "Holm's adjustment over the comparisons of this kind that have a p-value."
BETWEEN = {
    "models": "The model's value less that of the other, on the rows that both have.",
    "groups": "The group's value less that of the other.",
}
BY_SURVEY = linearised("design-based Wald", WIDENED, r_function=CONTRAST)
ON_ALL_ROWS = Need.ALL_ROWS | Need.ONE_OUTCOME


def interval(of: Statistic, also: Shown = (), **changes: Any) -> tuple[Statistic, ...]:
    """For a measure that has an influence function on both sides. It is computed unasked for all
    rows together, and `also` where one of those needs is met."""
    usual = (ON_ALL_ROWS if of.scope == "model" else ON_ALL_ROWS | Need.DETAILED,)
    own: dict[str, Any] = {
        "r_function": "stats::qt",
        "derived": True,
        "oracle": SIMULATION,
        "valid": ANYWHERE,
        "cases": BY_SURVEY,
        "shown": (*usual, *also),
        "generic": True,
    }
    return bounds(of, "interval", "Wald", WIDENED, **own | changes)


def textbook(
    ends: Iterable[Statistic], word: str, modifier: str, **changes: Any
) -> list[Statistic]:
    """The same interval as it is published, never widened: for claims, and for those who ask."""
    own: dict[str, Any] = {"modifier": modifier, "definition": "The same, never widened."}
    own |= {"textbook": True, "generic": True, "shown": ON_REQUEST} | changes

    def under_designs(end: Statistic) -> Cases:
        kept = {"r_function", "method", "derived", "oracle"}
        return {need: {n: case[n] for n in case.keys() & kept} for need, case in end.cases.items()}

    return [
        replace(end, id=f"{end.estimate}_{word}_{end.part}", cases=under_designs(end), **own)
        for end in ends
    ]


def gap(of: Statistic, between: str, shown: Shown) -> Statistic:
    low, high = of.range
    own: dict[str, Any] = {
        "id": f"{of.id}_difference",
        "label": f"{of.label}, difference",
        "definition": BETWEEN[between],
        "needs": of.needs | (Need.BASELINE if between == "groups" else Need.NOTHING),
        "range": (low - high, high - low),
        "cases": {
            need: {name: case[name] for name in case.keys() & {"r_function"}}
            for need, case in of.cases.items()
        },
        **dict.fromkeys(("counts", "printout")),
        **dict.fromkeys(("folded", "each_way", "by_site", "by_reader"), False),
    }
    return replace(
        of,
        **own,
        modifier="difference",
        between="models" if between == "models" else "groups",
        contrast="difference",
        derived=True,
        oracle=BY_HAND,
        shown=shown,
        generic=True,
    )


def on_shared_rows(difference: Statistic, of: Statistic) -> tuple[Statistic, ...]:
    """Each of the two models' own value there, if either lacks some rows."""
    return tuple(
        replace(
            difference,
            id=f"{of.id}_{name}",
            label=f"{of.label}, {words}",
            definition="On the rows that both models have.",
            part=part,
            needs=difference.needs | Need.LACKING,
            range=of.range,
            contrast="symmetric",
            belongs_to=difference.id,
            derived=of.derived,
            oracle=of.oracle,
        )
        for name, words, part in (
            ("shared", "shared rows", "first"),
            ("shared_versus", "the other model, shared rows", "second"),
        )
    )


def p_values(
    like: Statistic, stem: str, label: str, definition: str, **changes: Any
) -> tuple[Statistic, Statistic]:
    """Of the test that `like` is a part of: as it is, and after Holm's adjustment."""
    own: dict[str, Any] = {"cases": {}, "derived": False, "belongs_to": like.stem}
    raw = replace(like, id=f"{stem}_p_value", label=label, definition=definition)
    raw = replace(raw, kind="p_value", part="p_value", range=(0, 1), method="", estimate=None)
    raw = replace(raw, **own | changes, contrast="symmetric")
    cases: Cases = {
        need: {name: case[name] for name in case.keys() & {"modifier"}}
        | ({"label": f"{case['label']}, Holm"} if "label" in case else {})
        for need, case in raw.cases.items()
    }
    adjusted = replace(raw, id=f"{stem}_p_holm", label=f"{raw.label}, Holm", estimate=raw.id)
    own = {"r_function": "stats::p.adjust", "derived": False, "cases": cases}
    return raw, replace(adjusted, **own, definition=HOLM, part="adjusted")


def contrast(difference: Statistic) -> tuple[Statistic, ...]:
    """The interval and the test of a difference, from the two sides' influence functions."""
    own: dict[str, Any] = {"r_function": "stats::qt", "oracle": SIMULATION, "valid": ANYWHERE}
    ends = bounds(difference, "contrast", "Wald", WIDENED, **own, cases=BY_SURVEY)
    return *ends, *p_values(
        ends[0], difference.id, f"{difference.label}, p", INVERTED, derived=True
    )


def differences(of: Statistic, between: str, shown: Shown = ON_REQUEST) -> tuple[Statistic, ...]:
    difference = gap(of, between, shown)
    shared = on_shared_rows(difference, of) if between == "models" else ()
    return difference, *contrast(difference), *shared


def compared(
    family: Family, measures: Iterable[Statistic], shown: Mapping[str, Shown] | Iterable[str] = ()
) -> tuple[Family, Family]:
    """Families of the differences in these measures. `shown` are those computed unasked."""
    measures = list(measures)
    when = shown if isinstance(shown, Mapping) else dict.fromkeys(shown, ALWAYS)
    models, groups = (
        Family(
            f"{family.id}_{between}",
            f"{family.title}, between {between}",
            tuple(
                row
                for of in measures
                for row in differences(of, between, when.get(of.id, ON_REQUEST))
            ),
        )
        for between in BETWEEN
    )
    return models, groups
