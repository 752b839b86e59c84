"""How many rows would a further study need?"""

from collections.abc import Iterator
from math import ceil

from msgspec import structs

from parity.model.check import Check
from parity.report.content.blocks import fitted
from parity.report.content.entries import BRIEF, Lookup
from parity.report.content.measured import Measured
from parity.report.content.tables import Grid, Heading, Row
from parity.report.document import Section, lede
from parity.report.findings import Finding

MEASURES = {
    "auc": "AUC",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "accuracy": "Accuracy",
}


def section(lookup: Lookup) -> Section:
    said = lookup.words(
        "These sizes take the observed values for the true ones, and keep this mix of classes. "
        "They are rounded up."
    )
    grids = [*_against_chance(lookup), *_for_width(lookup), *_for_tests(lookup)]
    return Section(lookup.words("Sample size"), [lede(said), *fitted(*grids)])


def _cell(lookup: Lookup, check: Check | None) -> Measured | None:
    return Measured(lookup.entry(check, BRIEF)) if check else None


def _against_chance(lookup: Lookup) -> Iterator[Grid]:
    words = lookup.words

    def needed(statistic: str, model: str) -> Measured | None:
        """Printed by the row of a count, since nobody can enrol part of a case."""
        if (check := lookup.find(statistic, model)) is None:
            return None
        python, r = (None if x is None else float(ceil(x - 1e-6)) for x in (check.python, check.r))
        count = {"family": "sample_size", "statistic": "auc_rows_for_width"}
        return _cell(lookup, structs.replace(check, **count, python=python, r=r))

    if lookup.settings.power is None:
        return
    wanted = words("For a power of {power}", power=f"{lookup.settings.power * 100:g}%")
    columns = [
        Heading(words("Power with these rows")),
        Heading(words("Positives"), over=wanted),
        Heading(words("Negatives"), over=wanted),
    ]
    rows = [
        Row(
            m,
            [
                _cell(lookup, lookup.find("power", m)),
                needed("power_cases", m),
                needed("power_controls", m),
            ],
        )
        for m in lookup.facts
    ]
    said = words(
        "The test is two-sided, at a significance level of {alpha}. It asks only whether the model "
        "is better than chance.",
        alpha=f"{1 - lookup.settings.level:g}",
    )
    title = words("To show that the AUC is above 0.5")
    yield Grid(lookup, title, words("Model"), columns, rows, [said]).tidied()


def _for_width(lookup: Lookup) -> Iterator[Grid]:
    words, width = lookup.words, lookup.settings.width
    if width is None:
        return
    rows = [
        Row(
            words(label),
            [_cell(lookup, lookup.find(f"{id}_rows_for_width", m)) for m in lookup.facts],
        )
        for id, label in MEASURES.items()
    ]
    title = words(
        "Rows for a {level} interval no wider than {width}", level=lookup.level, width=f"{width:g}"
    )
    said = words("The width is from end to end: DeLong's interval for the AUC, and else Wilson's.")
    columns = [Heading(model) for model in lookup.facts]
    yield Grid(lookup, title, words("Measure"), columns, rows, [said]).tidied()


def _for_tests(lookup: Lookup) -> Iterator[Grid]:
    words, settings = lookup.words, lookup.settings
    paired = (c for c in lookup.results.checks if c.family == "sample_size" and c.versus)
    comparators = {name.casefold() for name in settings.comparator}
    for model, versus in dict.fromkeys((check.model, check.versus or "") for check in paired):
        headings = {
            "gap": words("A difference"),
            "margin": words("{model} is non-inferior", model=model),
        }
        if versus.casefold() not in comparators:
            headings["margin_reversed"] = words("{model} is non-inferior", model=versus)
        rows = [
            Row(
                words(label),
                [
                    _cell(lookup, lookup.find(f"{id}_rows_for_{end}", model, versus=versus))
                    for end in headings
                ],
            )
            for id, label in MEASURES.items()
        ]
        said = [
            words(
                "Both models see every row. The tests are at a two-sided significance level of "
                "{alpha}.",
                alpha=f"{1 - settings.level:g}",
            )
        ]
        if settings.margin is not None:
            said.append(words("The margin is {margin}.", margin=f"{settings.margin:g}"))
        title = words(
            "Rows for a power of {power}: {model} against {versus}",
            power=f"{(settings.power or 0) * 100:g}%",
            model=model,
            versus=versus,
        )
        columns = [Heading(label, over=words("To show")) for label in headings.values()]
        yield Grid(lookup, title, words("Measure"), columns, rows, said).tidied()


def sources(lookup: Lookup) -> Iterator[str]:
    if lookup.statistics("power"):
        yield "Obuchowski, Lieber and Wians (2004), Clin Chem 50:1118"
    if any(row.between and row.measure != "auc" for row in lookup.statistics("sample_size")):
        yield from ("Connor (1987), Biometrics 43:207", "Nam (1997), Biometrics 53:1422")


FINDING = Finding(order=85, section=section, sources=sources)
