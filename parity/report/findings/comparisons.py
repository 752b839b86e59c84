"""Is one model, or one subgroup, better than another?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from parity.catalogue.row import Statistic
from parity.catalogue.sides import contrast, order_of
from parity.model.check import Check
from parity.model.layout import GroupingLayout
from parity.model.shape import stand_in_baseline
from parity.report.content.entries import Lookup
from parity.report.content.methods import name_of_test
from parity.report.content.tables import (
    Heading,
    Section,
    Table,
    crossed,
    fitted,
    forests,
    joined,
    lowest,
    statistics,
    under_models,
)
from parity.report.figures.plot import COLOURS, Style

# Each difference, with the tests that stand beside it.
DIFFERENCES = {
    "auc_difference": ("delong_p_value", "delong_p_holm"),
    "sensitivity_difference": ("sensitivity_difference_p_value", "sensitivity_difference_p_holm"),
    "specificity_difference": ("specificity_difference_p_value", "specificity_difference_p_holm"),
}


def _pairs(lookup: Lookup, checks: Sequence[Check], *, between: str) -> list[Heading]:
    """Labelled by the first check of each pair."""
    found: dict[tuple[str | None, ...], Heading] = {}
    for check in checks:
        label = None if lookup.binary else check.class_
        place = {between: getattr(check, between), "versus": check.versus, "class_": label}
        name = " · ".join(filter(None, (lookup.pair(check), label)))
        found.setdefault(tuple(place.values()), Heading(name, place))
    return list(found.values())


def _worth_printing(row: Statistic) -> bool:
    """A test's own statistic is in the appendix."""
    return row.part not in ("statistic", "freedom")


def section(lookup: Lookup) -> Section:
    words = lookup.words
    lede = words(
        "The tests are paired, on the same rows. Holm's adjustment runs over the pairs of each "
        "test."
    )
    return Section("models", words("Comparison of models"), lede, (), list(_models(lookup)))


def _models(lookup: Lookup) -> Iterator[Table]:
    words, corner = lookup.words, lookup.words("Comparison")
    checks = [check for check in lookup.results.checks if check.family == "models"]
    blocks = [_differences(lookup, checks, name) for name in DIFFERENCES]
    yield from forests(joined(words("Differences"), blocks), "differences", 0)
    placed = {*DIFFERENCES, *(test for tests in DIFFERENCES.values() for test in tests)}
    rest = [r.id for r in lookup.statistics("models") if r.id not in placed and _worth_printing(r)]
    rows = _pairs(lookup, [check for check in checks if check.statistic in rest], between="model")
    table = crossed(lookup, words("Further tests"), corner, rows, statistics(rest))
    yield from fitted(lowest(lookup, table, "model_mcnemar_p_value"))


def _differences(lookup: Lookup, checks: Sequence[Check], name: str) -> Table:
    words, (raw, adjusted) = lookup.words, DIFFERENCES[name]
    own = [check for check in checks if check.statistic == name]
    label = words(lookup.row(own[0]).label) if own else ""
    rows = [
        replace(row, label=f"{label} · {row.label}") for row in _pairs(lookup, own, between="model")
    ]
    columns = [
        Heading(words("Estimate"), {"statistic": name}, style=Style(COLOURS[-1])),
        Heading(words("p"), {"statistic": raw}),
    ]
    if len(rows) > 1:
        columns.append(Heading(words("p, Holm"), {"statistic": adjusted}))
    test = lookup.rows.get(("models", raw))
    said = [words("{name}: {test}.", name=label, test=name_of_test(lookup, test))] if test else []
    return lowest(lookup, crossed(lookup, "", words("Comparison"), rows, columns, *said), raw)


def between_groups(lookup: Lookup, grouping: GroupingLayout) -> Iterator[Table]:
    """A table for the AUC, one for the other differences, and one for ratios and the rest."""
    words, names, largest = lookup.words, grouping.names, stand_in_baseline(grouping)
    checks = [c for c in lookup.results.checks if c.family == "groups" and c.group in names]
    used = {check.statistic for check in checks}
    # Beside several models there is room for only the adjusted p-values.
    skipped = "p_value" if len(lookup.facts) > 1 else None
    tables: dict[str, list[str]] = defaultdict(list)
    for row in lookup.statistics("groups"):
        if row.id in used and _worth_printing(row) and row.part != skipped:
            title = words("Other comparisons of subgroups")
            if row.id == "auc_difference" or row.kind == "p_value":
                title = words("AUC between subgroups")
            elif contrast(row) == "difference":
                title = words("Differences between subgroups")
            tables[title].append(row.id)
    for title, ids in tables.items():
        ratios = any(contrast(lookup.rows["groups", id]) == "ratio" for id in ids)
        # A row's label must hold for all its columns, so "against" goes before "over".
        labelling = sorted(
            (c for c in checks if c.statistic in ids),
            key=lambda c: ratios and order_of(c) is not None,
        )
        rows = _pairs(lookup, labelling, between="group")
        said = [words("A ratio is the first group's value over the second's.")] * ratios
        if largest is not None:
            said.append(words("Of so many groups, each is compared with the largest alone."))
        columns = under_models(lookup, statistics(ids))
        table = crossed(lookup, title, words("Comparison"), rows, columns, *said)
        yield from fitted(
            lowest(lookup, table, "delong_p_holm" if "delong_p_holm" in ids else ids[0])
        )
