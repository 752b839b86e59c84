"""The proof: the checks by family, R's printouts, the definitions and the provenance."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields

from parity.catalogue import FAMILIES
from parity.model.check import Check
from parity.model.settings import Settings, flag_name
from parity.report.content.blocks import filled
from parity.report.content.entries import FULL, Lookup, largest_difference, worst
from parity.report.content.page import Page
from parity.report.document import (
    Block,
    Gallery,
    Look,
    Paragraph,
    Printout,
    Section,
    Span,
    TableBlock,
    TableColumn,
    TableRow,
    lede,
    note,
    text,
)
from parity.report.sections.claims import claims_that_hold
from parity.report.sections.failures import listing
from parity.report.text import numbers

MOST_STEPS_ALIKE = 3
MOST_CHECKS_AS_A_TABLE = 5000
MOST_WITHHELD_IN_PDF, MOST_WARNINGS_IN_PDF = 12, 60


def section(page: Page) -> Section:
    words = page.words
    parts = {
        "claims_held": (words("Claims that hold"), claims_that_hold(page)),
        "checks": (words("All checks"), _checks(page)),
        "r_output": (words("What R printed"), _r_output(page)),
        "definitions": (words("Definitions"), _definitions(page)),
        "tolerances": (words("Tolerances"), _tolerances(page)),
        "provenance": (words("Provenance"), _provenance(page)),
    }
    found = [Section(title, [*blocks], id, folded=True) for id, (title, blocks) in parts.items()]
    return Section(words("Appendix"), [each for each in found if each.blocks], "appendix")


def _checks(lookup: Lookup) -> Iterator[Block]:
    words, families = lookup.words, defaultdict[str, list[Check]](list)
    for check in lookup.results.checks:
        families[check.family].append(check)
    said = [
        words(
            "A whole curve is one check that compares every point. report.html and checks.csv "
            "list each check."
        )
    ]
    counted = {
        "match": words("Match"),
        "both_undefined": words("Both undefined"),
        "mismatch": words("Mismatch"),
        "unchecked": words("Not checked"),
        "package": words("Package"),
        "derived": words("Derived"),
        "withheld": words("Withheld"),
    }
    if lookup.results.evidence:
        said.append(
            words(
                "R's value came from a package, or our R code derived it from a package's output, "
                "or R gave a number that would mislead, which is withheld."
            )
        )
    looks: dict[str, Look] = {"mismatch": "mismatch", "unchecked": "unchecked"}
    rows, called = [], []
    for family, checks in families.items():
        found = Counter(each for check in checks for each in (check.status, check.evidence))
        counts = {str(kind): f"{count:,}" for kind, count in found.items()}
        cells = [text(Span(counts.get(kind, ""), looks.get(kind, ""))) for kind in counted]
        title, size = words(FAMILIES[family].title), f"{len(checks):,}"
        rows.append(TableRow([text(title), text(size), *cells, text(largest_difference(checks))]))
        called += [lookup.r_function(check) for check in checks if check.status != "unchecked"]
    names = [words("Checks"), *counted.values(), words("Largest difference")]
    columns = [TableColumn(words("Family")), *(TableColumn(name, "number") for name in names)]
    functions = sorted({name for each in called for name in each.split(", ") if "::" in name})
    used = words("R functions: {names}.", names=", ".join(functions)) if functions else ""
    yield lede(words.paragraph(said))
    yield filled(TableBlock(words("Checks by family"), columns, rows, text(used)))
    if withheld := [check for check in lookup.results.checks if check.evidence == "withheld"]:
        yield listing(
            lookup, words("Values of R that are withheld"), withheld, MOST_WITHHELD_IN_PDF
        )
    for family, checks in families.items() if lookup.medium == "screen" else ():
        title, status = words(FAMILIES[family].title), lookup.status(worst(checks))
        listed = [_in_full(lookup, title, checks)]
        yield Section(title, listed, f"checks_{family}", folded=True, status=status)


def _in_full(lookup: Lookup, title: str, checks: Sequence[Check]) -> Block:
    title = lookup.words("Each check: {family}", family=title)
    if len(lookup.results.checks) <= MOST_CHECKS_AS_A_TABLE:
        return listing(lookup, title, checks, digits=FULL)
    lines = []
    for each in (lookup.entry(check, FULL) for check in checks):
        rest = each.difference, each.status, each.evidence, each.r_function, each.r_raw
        sides = f"Python {each.python}, R {each.r}, {', '.join(filter(None, rest))}"
        lines.append(f"{each.check.statistic} ({each.place}): {sides}")
    return Printout(title, "\n".join(lines))


def _r_output(lookup: Lookup) -> Iterator[Block]:
    words, results, designed = lookup.words, lookup.results, lookup.settings.designed
    if not (results.r_printouts or results.r_warnings):
        return
    if designed and results.r_printouts:
        yield lede(
            Span(words("These printouts describe the rows only."), "unchecked"),
            words(
                "caret and pROC know nothing of clusters or weights, so their intervals and tests "
                "do not hold for this study. Under weights, neither do their estimates."
            ),
        )
    if results.r_printouts and results.layout.equivocal:
        yield lede(words("Equivocal results count as errors."))
    only = words("rows only") if designed else None
    printouts = [
        Printout(" · ".join(filter(None, (each.source, each.model, only))), each.text)
        for each in sorted(results.r_printouts, key=lambda each: -each.text.count("\n"))
    ]
    yield from [Gallery(printouts)] if lookup.binary and printouts else printouts
    warnings = results.r_warnings[: MOST_WARNINGS_IN_PDF if lookup.for_pdf else None]
    lines = [
        f"[{', '.join(filter(None, (w.source, w.model, w.group)))}] {w.text}" for w in warnings
    ]
    yield (
        Printout(words("Warnings"), "\n".join(lines))
        if lines
        else note(words("R gave no warnings."))
    )
    if len(warnings) < len(results.r_warnings):
        yield note(words("The rest are in report.html and results.json."))


def _definitions(lookup: Lookup) -> Iterator[Block]:
    """Statistics that share a definition share a line. Paper defines only those of page 1."""
    words, labels = lookup.words, defaultdict[str, list[str]](list)
    for (family, id), row in lookup.rows.items():
        printed = (family, id) in lookup.printed_first or not lookup.for_pdf
        if family != "counts" and row.scope != "cut" and printed:
            name = words(row.label)
            label = words("{name}, interval", name=name) if row.bound else name
            label = words("Bootstrap intervals") if row.resampled else label
            if row.generic:  # made by one rule for many measures
                kinds = {"p_value": words("Tests of differences"), "adjusted": words("p, Holm")}
                label = (
                    words("Intervals") if row.bound else kinds.get(row.part, words("Differences"))
                )
            labels[words(row.definition)].append(label)
    yield lede(
        words(
            "TP, FN, FP and TN count true positives, false negatives, false positives and true "
            "negatives."
        )
    )
    if lookup.for_pdf:
        yield lede(words("These are the measures of page 1. report.html defines all the others."))
    for definition, names in labels.items():
        name = words("{names}.", names="; ".join(dict.fromkeys(names)))
        yield Paragraph(text(Span(name, "strong"), definition))


def _tolerances(lookup: Lookup) -> Iterator[Block]:
    words = lookup.words
    columns = [
        TableColumn(words("Kind of number")),
        *(TableColumn(name, "number") for name in (words("Relative"), words("Absolute"))),
    ]
    rows = [
        TableRow([text(words(each.applies_to)), *map(text, map(numbers.difference, limits))])
        for each in lookup.results.tolerances.values()
        for limits in [(each.relative, each.absolute)]
    ]
    said = words(
        "Two values match if they differ by no more than the absolute tolerance, or the relative "
        "one times the larger value. An undefined value matches only an undefined one; R's NA and "
        "NaN are both undefined."
    )
    yield TableBlock(words("How far Python and R may differ"), columns, rows, text(said))


def _provenance(lookup: Lookup) -> Iterator[Block]:
    words, results = lookup.words, lookup.results
    source, made = results.source, results.provenance
    digest = words("SHA-256 of the file") if source.from_file else words("SHA-256 of the columns")
    steps = words.paragraph(_steps(lookup)) or words("Nothing was guessed or changed.")
    record = {
        words("Data"): text(source.name),
        digest: text(Span(source.sha256, "code")),
        words("Reading and cleaning"): text(steps),
        words("Settings"): text("; ".join(map(" ".join, chosen_settings(lookup.settings)))),
    }
    for side, versions in (("Python", made.python), ("R", made.r)):
        named = ", ".join(f"{name} {version}" for name, version in versions.items())
        record[words("{side} side", side=side)] = text(named or words("Not run"))
    if made.packages:
        listed = "; ".join(
            " ".join(filter(None, (p.name, p.version, p.build))) for p in made.packages
        )
        if lookup.for_pdf:
            listed = words(
                "results.json and report.html name each of its {count} packages, with version and "
                "build.",
                count=len(made.packages),
            )
        record[words("R's runtime")] = text(Span(listed, "quiet"))
    record[words("Command")] = text(Span(made.command, "code"))
    record[words("Created")] = text(results.created)
    rows = [TableRow([text(Span(name, "strong")), value]) for name, value in record.items()]
    said = text(words("This report makes no claim of regulatory compliance."))
    yield TableBlock(
        words("Data, settings and software"), [TableColumn("")] * 2, rows, said, "record"
    )


def chosen_settings(settings: Settings) -> list[tuple[str, str]]:
    """Those that were changed, and those that a reviewer asks for even when they were not."""
    always = {"direction", "level", "interval", "missing"}
    if settings.bootstrap or settings.venkatraman:
        always |= {"seed", "stratified"}
    values = ((item, getattr(settings, item.name)) for item in fields(Settings))
    return [
        (flag_name(item.name), _as_typed(value))
        for item, value in values
        if value != item.default or item.name in always
    ]


def _as_typed(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={item}" for name, item in value.items())
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _steps(lookup: Lookup) -> Iterator[str]:
    """With many labels or models, one step is taken for each. Paper has the first few."""
    steps, seen = lookup.results.source.steps, Counter[str]()
    for step in steps:
        seen[step.text] += 1
        if seen[step.text] <= MOST_STEPS_ALIKE or not lookup.for_pdf:
            yield lookup.words(step)
    left = sum(max(count - MOST_STEPS_ALIKE, 0) for count in seen.values())
    if left and lookup.for_pdf:
        yield lookup.words("report.html has {count} more like these.", count=f"{left:,}")
