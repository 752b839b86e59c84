"""Is it the same for everyone?"""

from collections.abc import Iterator
from dataclasses import replace

from parity.catalogue import compared
from parity.catalogue.row import SHARE
from parity.model.check import Check
from parity.model.layout import GroupingLayout
from parity.model.shape import stand_in_baseline
from parity.report.content.blocks import fitted, forests
from parity.report.content.contrasts import contrasts, further_tests, in_words, shown
from parity.report.content.entries import Lookup
from parity.report.content.probability_charts import stated_prevalence
from parity.report.content.tables import (
    Grid,
    Heading,
    crossed,
    joined,
    lowest,
    models,
    statistics,
    under_models,
)
from parity.report.document import Block, Section, lede, note
from parity.report.findings import Finding

MOST_GROUPS_IN_PDF = 30
DEPEND_ON_PREVALENCE = ("calibration_intercept", "observed_expected", "brier")
NOT_DRAWN = ("gini", "ks", "kappa")
"""They say what another measure does."""


def section(lookup: Lookup) -> Section:
    words = lookup.words
    said = words("Small groups have wide intervals, so read a difference beside its test.")
    if any(facts.labels_from != "none" for facts in lookup.facts.values()):
        said = words.paragraph([words("All groups share a model's one decision rule."), said])
    blocks: list[Block] = [lede(said)]
    for grouping in lookup.results.layout.groupings:
        blocks += [*_measures(lookup, grouping), *_comparisons(lookup, grouping)]
    return Section(words("Subgroups"), blocks)


def _measures(lookup: Lookup, grouping: GroupingLayout) -> Iterator[Block]:
    words, column, first = lookup.words, grouping.column, next(iter(lookup.facts))
    rows = [Heading(words("All rows"), strong=True)]
    for code, (label, name) in enumerate(zip(grouping.labels, grouping.names, strict=True)):
        if code == grouping.baseline:
            label = words("{name} (baseline)", name=label)
        if code == grouping.unknown:
            label = words("{name} (not tested)", name=label)
        rows.append(Heading(label, {"group": name}))
    at = stated_prevalence(lookup)

    def measure(name: str) -> Heading:
        """What depends on the prevalence is shown at the stated one."""
        if (
            at
            and name in DEPEND_ON_PREVALENCE
            and (row := lookup.rows.get(("probabilities", name)))
        ):
            label = words("{name} at the stated prevalence", name=words(row.label))
            return Heading(label, {"statistic": name, "at": at})
        return Heading("", {"statistic": name})

    def grid(title: str, columns: list[Heading], by: str) -> Grid:
        """Empty unless a group has a value."""
        whole = crossed(lookup, title, column, rows, columns, counted=False)
        own = [cell for cell in whole.cells if cell.check.group and cell.estimate.row.is_measure]
        return lowest(whole, by, MOST_GROUPS_IN_PDF) if own else replace(whole, rows=[])

    # A sum of weights beside the rows would be taken for a count of rows.
    counted = lookup.binary and not lookup.settings.sampling_weights
    sizes = statistics(
        ["rows", "clusters", *(["positives", "events"] if counted else [])], model=first
    )

    def block(name: str) -> Grid:
        """One measure in each group, under its value for all rows."""
        found = grid("", [*sizes, *models(lookup, **measure(name).place)], name)
        cells = [cell for cell in found.cells if cell.check.statistic == name]
        if not any(cell.check.group for cell in cells):
            return replace(found, rows=[])
        whole, *groups = found.rows
        label = measure(name).label or (cells[0].name if lookup.several else cells[0].label)
        lead = replace(whole, label=words("{name}, all rows", name=label))
        guide = None if lookup.several else cells[0].check.python
        return replace(found, rows=[replace(row, guide=guide) for row in (lead, *groups)])

    title = words("Main measures by {column}", column=column)
    drawn = [name for name in compared(lookup.results) if name not in NOT_DRAWN][:3]
    blocks = [block(name) for name in drawn]
    shares = all(
        c.estimate.row.range == SHARE for b in blocks for c in b.cells if c.estimate.row.is_measure
    )
    if shares and len(rows) <= (3 if lookup.several else 4):
        yield from forests(joined(title, blocks), f"measures_by_{column}")
    else:  # a figure cannot run over the end of a page
        for number, each in enumerate(each for each in blocks if each.rows):
            name = each.cells[-1].check.statistic if number else "measures"
            caption = words("{name} by {column}", name=each.cells[-1].name, column=column)
            yield from forests(replace(each, title=caption), f"{name}_by_{column}")
    if not lookup.for_pdf:
        title = words("Calibration by {column}", column=column)
        slopes = replace(block("calibration_slope"), title=title)
        yield from forests(slopes, f"calibration_by_{column}", 1)
    for title, wanted in _further(lookup, column):
        names = [name for name in wanted if name not in drawn]
        yield from fitted(grid(title, under_models(lookup, [*map(measure, names)]), names[0]))


def _further(lookup: Lookup, column: str) -> Iterator[tuple[str, list[str]]]:
    words = lookup.words
    further = words("Further measures by {column}", column=column)
    if not lookup.binary:
        yield further, ["kappa", "macro_f1", "micro_f1", "brier"]
        return
    title = words("Gini and calibration by {column}", column=column)
    yield title, ["gini", "calibration_slope", "observed_expected"]
    rates = ["sensitivity", "specificity", "ppv", "npv"]
    yield words("At the threshold, by {column}", column=column), rates
    if not lookup.for_pdf:
        yield further, ["accuracy", "f1", "brier", "calibration_intercept"]


def _compared(lookup: Lookup, grouping: GroupingLayout, between: str) -> list[Check]:
    names, checks = set(grouping.names), lookup.results.checks
    return [c for c in checks if c.group in names and lookup.row(c).between == between]


def _comparisons(lookup: Lookup, grouping: GroupingLayout) -> Iterator[Block]:
    words, column = lookup.words, grouping.column
    checks = _compared(lookup, grouping, "groups")
    title = words("Differences between groups of {column}", column=column)
    yield from contrasts(lookup, checks, title, f"differences_by_{column}")
    yield from further_tests(lookup, checks, words("Other comparisons of subgroups"))
    if checks and stand_in_baseline(grouping) is not None:
        yield note(words("Of so many groups, each is compared with the largest alone."))
    title = words("Differences between models, by {column}", column=column)
    within = _compared(lookup, grouping, "models")
    yield from contrasts(lookup, within, title, f"differences_within_{column}")


def conclusion(lookup: Lookup) -> Iterator[str]:
    """The largest difference in the first model's AUC that survives Holm's adjustment."""
    model = next(iter(lookup.facts))
    checks = [
        check
        for grouping in lookup.results.layout.groupings
        for check in _compared(lookup, grouping, "groups")
        if (check.statistic, check.model, check.at) == ("auc_difference", model, None)
    ]
    if lookup.binary and (found := [check for check in checks if shown(lookup, check)]):
        yield from in_words(lookup, max(found, key=lambda check: abs(check.python or 0)))


FINDING = Finding(order=60, section=section, rank=54, conclusion=conclusion)
