"""Comparisons of any measure, between models or between groups, from the checks that exist."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from parity.catalogue.row import Statistic
from parity.catalogue.sides import between_groups, contrast, sides_of
from parity.model.check import Check
from parity.report.content.blocks import fitted, forests
from parity.report.content.entries import Lookup
from parity.report.content.measured import Measured
from parity.report.content.tables import Grid, Heading, Row, crossed, lowest, statistics
from parity.report.document import Block, TableBlock
from parity.report.figures.drawing import COLOURS, Style

MOST_CONTRASTS_IN_PDF = 24
OWN_TESTS = {"auc_difference": "delong"}
"""Those whose tests are not named after them."""


def _is_contrast(row: Statistic) -> bool:
    return row.part == "value" and contrast(row) in ("difference", "ratio")


def tests_of(lookup: Lookup, check: Check) -> list[Measured | None]:
    """Its p-value, as it is and after Holm's adjustment."""
    stems = OWN_TESTS.get(check.statistic, ""), check.statistic
    found = (
        next(filter(None, (lookup.beside(check, stem + end) for stem in stems)), None)
        for end in ("_p_value", "_p_holm")
    )
    return [Measured.of(lookup, each) if each else None for each in found]


def _where(lookup: Lookup, check: Check, *, pair: bool = True) -> list[str]:
    other = lookup.several and check.model if between_groups(check) else check.group
    label = "" if lookup.binary else lookup.named(check.class_ or "")
    at = check.at and lookup.condition(check)
    return [part for part in (pair and lookup.pair(check), other, label, at) if part]


def contrasts(lookup: Lookup, checks: Sequence[Check], title: str, name: str) -> Iterator[Block]:
    """A forest plot of the differences that share a scale, and a table of the other contrasts."""
    words = lookup.words
    own = [check for check in checks if _is_contrast(lookup.row(check))]
    pairs = {lookup.pair(check) for check in own}
    rows: dict[bool, list[Row]] = defaultdict(list)
    for check in own:
        cell, row = Measured.of(lookup, check), lookup.row(check)
        label = " · ".join([_measure(lookup, check), *_where(lookup, check, pair=len(pairs) > 1)])
        drawn = contrast(row) == "difference" and all(
            abs(value) <= 2 for value in (check.python, *cell.ends) if value is not None
        )
        rows[drawn].append(
            Row(label, [*_on_shared_rows(lookup, check), cell, *tests_of(lookup, check)])
        )
    for drawn in sorted(rows, reverse=True):
        columns = [
            Heading(words("First, on shared rows")),
            Heading(words("Second, on shared rows")),
            Heading(words("Difference") if drawn else words("Estimate"), style=Style(COLOURS[-1])),
            Heading(words("p")),
            Heading(words("p, Holm")),
        ]
        caption = title if drawn else words("{title}, on other scales", title=title)
        caption += f" · {next(iter(pairs))}" if len(pairs) == 1 else ""
        said = dict.fromkeys(_named_tests(lookup, rows[drawn]))
        grid = Grid(lookup, caption, words("Comparison"), columns, rows[drawn], list(said))
        if all(len({test.value for test in _tests(row)}) <= 1 for row in grid.rows):
            grid = grid.only(range(len(columns) - 1))  # of one pair, Holm changes nothing
        tests = {test.check.statistic for row in grid.rows for test in _tests(row)}
        grid = lowest(grid.tidied(), tests, MOST_CONTRASTS_IN_PDF, words("p"))
        yield from forests(grid, name, 0) if drawn else fitted(grid)


def _tests(row: Row) -> list[Measured]:
    return [cell for cell in row.estimates if cell.estimate.row.kind == "p_value"]


def _on_shared_rows(lookup: Lookup, check: Check) -> Iterator[Measured | None]:
    """Each model's own value on the rows of the comparison, if either lacks some rows."""
    for end in ("_shared", "_shared_versus"):
        found = lookup.beside(check, check.statistic.removesuffix("_difference") + end)
        yield Measured.of(lookup, found) if found else None


def _named_tests(lookup: Lookup, rows: Sequence[Row]) -> Iterator[str]:
    by_test = defaultdict(list)
    for test in (test for row in rows for test in _tests(row)[:1]):
        if name := name_of_test(lookup, test.estimate.row):
            by_test[name].append(_measure(lookup, test.check))
    for name, measures in by_test.items():
        yield lookup.words("{name}: {test}.", name=lookup.words.series(measures), test=name)


def name_of_test(lookup: Lookup, row: Statistic) -> str | None:
    words, settings = lookup.words, lookup.settings
    if row.modifier == "tango" and (settings.cluster is not None or settings.sampling_weights):
        return words("McNemar's score test on the effective size")
    return {
        "paired_delong": words("DeLong's paired test"),
        "unpaired_delong": words("DeLong's unpaired test"),
        "bootstrap_test": words("a bootstrap test"),
        "venkatraman": words("Venkatraman's test"),
        "mcnemar": words("McNemar's test"),
        "tango": words("McNemar's score test"),
        "two_proportions": words("Pearson's test"),
        "concordance_test": words("a design-based test of the AUC"),
    }.get(row.modifier)


def further_tests(lookup: Lookup, checks: Sequence[Check], title: str) -> list[TableBlock]:
    """What compares two sides and is no contrast, nor a test's own statistic."""
    placed = {check.statistic for check in checks if _is_contrast(lookup.row(check))}
    rest = [
        check
        for check in checks
        if not ((row := lookup.row(check)).bound or row.stem in placed or row.generic)
        and row.part not in ("statistic", "degrees_of_freedom", "variance")
    ]
    rows = {
        check.key.place: Heading(" · ".join(_where(lookup, check)), check.key.place._asdict())
        for check in reversed(rest)
    }
    ordered = [rows[place] for place in dict.fromkeys(check.key.place for check in rest)]
    columns = statistics(check.statistic for check in rest)
    grid = crossed(lookup, title, lookup.words("Comparison"), ordered, columns)
    tests = {check.statistic for check in rest if lookup.row(check).part == "p_value"}
    return fitted(lowest(grid, tests or {c.statistic for c in rest}))


def shown(lookup: Lookup, check: Check) -> bool:
    """Whether the interval of a difference leaves out 0, and its adjusted test agrees."""
    cell, tests = Measured.of(lookup, check), [t for t in tests_of(lookup, check) if t]
    return (
        bool(cell.bounds)
        and not cell.spans(0)
        and all(t.defined and t.value < 1 - lookup.settings.level for t in tests)
    )


def in_words(lookup: Lookup, check: Check) -> Iterator[str]:
    """An interval that holds 0 shows no difference. It does not show that there is none."""
    words, cell = lookup.words, Measured.of(lookup, check)
    parts = [cell, *filter(None, tests_of(lookup, check))]
    if not cell.defined or not cell.bounds or any(each.status == "mismatch" for each in parts):
        return
    first, second = sides_of(check)
    values = {"first": first, "second": second, "value": cell.quoted}
    values["name"] = words.in_sentence(_label_of(lookup, check))
    if not shown(lookup, check):
        yield words(
            "The data do not show a difference in {name} between {first} and {second}: it is "
            "{value}.",
            **values,
        )
    elif cell.value > 0:
        yield words(
            "The {name} of {first} is above that of {second}: the difference is {value}.", **values
        )
    else:
        yield words(
            "The {name} of {first} is below that of {second}: the difference is {value}.", **values
        )


def _label_of(lookup: Lookup, check: Check) -> str:
    """Of the measure that is compared."""
    row = lookup.row(check)
    own = row.label.removesuffix(", p").removesuffix(", difference")
    return "AUC" if row.stem == "auc_difference" else own


def _measure(lookup: Lookup, check: Check) -> str:
    return lookup.words(_label_of(lookup, check))
