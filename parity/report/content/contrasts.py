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
BY_CLASS_IN_PDF = ("sensitivity_difference", "auc_difference")
BY_LABEL_IN_PDF = BY_CLASS_IN_PDF[::-1]
"""Paper compares the classes on the first of these that they have."""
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


def _where(lookup: Lookup, check: Check) -> str:
    """All that tells a comparison from others of its measure and class."""
    pair, other = lookup.pair(check), check.group
    if between_groups(check):
        column = f"{(check.group or '').partition('=')[0]}="
        pair, other = pair.replace(column, ""), check.model if lookup.several else None
    return " · ".join(filter(None, (pair, other, lookup.condition(check))))


def _class(lookup: Lookup, check: Check) -> str:
    return "" if lookup.binary else lookup.named(check.class_ or "")


def contrasts(lookup: Lookup, checks: Sequence[Check], title: str, name: str) -> Iterator[Block]:
    """A figure for each pair with its measures, or for each measure with its pairs: whichever
    makes fewer. The classes of one measure and pair have a figure to themselves."""
    own = [check for check in checks if _is_contrast(lookup.row(check))]
    twins = {
        check.key._replace(statistic="recall_difference")
        for check in own
        if check.statistic == "sensitivity_difference"
    }
    own = [check for check in own if check.key not in twins]
    whole = [check for check in own if not _class(lookup, check)]
    gaps = [check for check in whole if contrast(lookup.row(check)) == "difference"]
    by_pair = len({_where(lookup, c) for c in gaps}) < len({c.statistic for c in gaps})
    by_class = {check.statistic for check in own if _class(lookup, check)}
    order = BY_LABEL_IN_PDF if lookup.results.layout.labels else BY_CLASS_IN_PDF
    on_paper = next((name for name in order if name in by_class), None)
    figures: dict[tuple[str, bool], list[Row]] = defaultdict(list)
    for check in (*whole, *(check for check in own if _class(lookup, check))):
        cell, label = Measured.of(lookup, check), _class(lookup, check)
        measure, where = _measure(lookup, check), _where(lookup, check)
        if label and lookup.for_pdf and check.statistic != on_paper:
            continue
        shared, own_label = (where, measure) if by_pair else (measure, where)
        if label:
            shared, own_label = f"{measure} · {where}", label
        if contrast(cell.estimate.row) == "ratio" and not label:
            shared, own_label = lookup.words("Ratios"), f"{measure} · {where}"
        # Differences of shares have one scale. Others, such as those of a slope, would dwarf them.
        drawn = contrast(cell.estimate.row) == "difference" and (
            not by_pair or all(abs(value) <= 1 for value in cell.bounds)
        )
        cells = [*_on_shared_rows(lookup, check), cell, *tests_of(lookup, check)]
        figures[shared, drawn].append(Row(own_label, cells))
    for number, ((shared, drawn), rows) in enumerate(figures.items()):
        grid = _grid(lookup, f"{title} · {shared}", rows, drawn)
        yield from (
            forests(grid, f"{name}_{number + 1}" if number else name, 0) if drawn else fitted(grid)
        )


def _grid(lookup: Lookup, title: str, rows: Sequence[Row], drawn: bool) -> Grid:
    words = lookup.words
    columns = [
        Heading(words("First, on shared rows")),
        Heading(words("Second, on shared rows")),
        Heading(words("Difference") if drawn else words("Estimate"), style=Style(COLOURS[-1])),
        Heading(words("p")),
        Heading(words("p, Holm")),
    ]
    grid = Grid(lookup, title, words("Comparison"), columns, rows, [*_named_tests(lookup, rows)])
    if all(len({(test.check.python, test.status) for test in _tests(row)}) <= 1 for row in rows):
        grid = grid.only(range(len(columns) - 1))  # of one pair, Holm's adjustment changes nothing
    tests = {test.check.statistic for row in rows for test in _tests(row)}
    return lowest(grid.tidied(), tests, MOST_CONTRASTS_IN_PDF, words("p"))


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
        "readers_difference": words("Obuchowski and Rockette's test"),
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
        and not check.family.startswith(("readers_", "sample_size"))
        and row.part not in ("statistic", "degrees_of_freedom", "variance")
    ]
    rows = {}
    for check in rest:
        label = " · ".join(filter(None, (_where(lookup, check), _class(lookup, check))))
        place = check.key.place._replace(class_=None) if lookup.binary else check.key.place
        rows[label] = Heading(label, place._asdict())
    columns = statistics(check.statistic for check in rest)
    grid = crossed(lookup, title, lookup.words("Comparison"), [*rows.values()], columns)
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
    values = {"first": f"“{first}”", "second": f"“{second}”", "value": cell.quoted}
    values["name"] = words.in_sentence(_label_of(lookup, check))
    if between_groups(check) and lookup.several:
        values["second"] = words(
            "{group}, for {model}", group=f"“{second}”", model=lookup.called(check.model)
        )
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
    return "AUC" if row.stem == "auc_difference" else own.removesuffix(" difference")


def _measure(lookup: Lookup, check: Check) -> str:
    return lookup.words(_label_of(lookup, check))
