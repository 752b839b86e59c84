"""Would other readers, on other cases, do as well?"""

from collections.abc import Iterator
from dataclasses import replace

from parity.catalogue.pooling import COMPONENTS, READ
from parity.model.check import Check
from parity.model.place import At
from parity.report.content.blocks import fitted, forests
from parity.report.content.contrasts import in_words
from parity.report.content.entries import BRIEF, Lookup
from parity.report.content.measured import Measured, measured, quotable
from parity.report.content.tables import Grid, Heading, Row, crossed, statistics
from parity.report.document import Block, FigureBlock, Section, lede
from parity.report.figures.drawing import Style
from parity.report.findings import Finding

COMPONENT_DIGITS = 5
MOST_ROWS_ON_PAGE_ONE = 10


def _modalities(lookup: Lookup) -> list[tuple[str, str | None]]:
    """Labels and names of the first --by column's groups; without one, all rows."""
    by = lookup.results.layout.groupings
    return list(zip(by[0].labels, by[0].names, strict=True)) if by else [("", None)]


def _measures(lookup: Lookup, model: str) -> list[str]:
    if not lookup.binary:
        return ["accuracy"]
    return ["auc", "sensitivity", "specificity"][lookup.facts[model].roc_from == "labels" :]


def _reads_alone(lookup: Lookup, model: str) -> bool:
    """A model's column repeats one result for every reader."""
    results = {
        (check.statistic, check.class_, round(check.python or 0, 12))
        for check in lookup.results.checks
        if check.model == model and check.family == "readers" and check.statistic in READ
    }
    return lookup.several and len(results) == len({each[:2] for each in results})


def _each_reader(lookup: Lookup, name: str, model: str) -> list[FigureBlock]:
    words, readers, ways = lookup.words, lookup.results.layout.readers, _modalities(lookup)
    assert readers

    def own(reader: int, modality: str | None) -> Measured | None:
        if modality is None:
            return measured(lookup, name, model, group=readers.names[reader])
        found = measured(
            lookup, name, model, group=modality, at=At("reader", readers.labels[reader])
        )
        return found if found and found.defined else None

    rows = [
        Row(label, [own(number, modality) for _, modality in ways])
        for number, label in enumerate(readers.labels)
    ]
    means = [measured(lookup, name, model, group=modality) for _, modality in ways]
    rows.append(Row(words("Mean of the readers"), means, strong=True, glyph="diamond"))
    label = words(READ[name])
    columns = [Heading(way or label, style=Style.numbered(at)) for at, (way, _) in enumerate(ways)]
    title = lookup.titled(words("{name} by {column}", name=label, column=readers.column), model)
    said = [words("A single reader's interval is Wilson's, on the effective number of cases.")]
    grid = Grid(lookup, title, readers.column, columns, rows, said).tidied()
    return forests(grid, f"reader_forest_{name}") if grid.rows else []


def _components(lookup: Lookup, model: str) -> Grid:
    """A row for each mean and each difference."""
    words, rows = lookup.words, []
    parts = {name: label for name, (label, _) in COMPONENTS.items()}
    parts |= {"standard_error": words("SE"), "df": words("df")}
    wanted = [id for name in _measures(lookup, model) for id in (name, f"{name}_difference")]
    ways = [name for _, name in _modalities(lookup)]
    own = [c for c in lookup.results.checks if c.model == model and c.group in ways and not c.at]
    for id in wanted:
        for check in (each for each in own if each.statistic == id):
            found = (lookup.beside(check, f"{id}_{part}") for part in parts)
            cells = [
                Measured(lookup.entry(each, COMPONENT_DIGITS if part in COMPONENTS else BRIEF))
                if each and each.python is not None
                else None
                for part, each in zip(parts, found, strict=True)
            ]
            label = words(READ[id.removesuffix("_difference")])
            rows.append(Row(" · ".join(filter(None, [label, *_sides(lookup, check)])), cells))
    said = words(
        "Var(R) is between readers, Var(TR) of a reader's own response to the modality, and "
        "Var(error) over samples of cases. Over those samples, Cov1 links a reader's two results, "
        "Cov2 two readers on one side, and Cov3 two readers on different sides. These estimates "
        "are unbiased, and so can be negative."
    )
    title = lookup.titled(words("Variance components"), model)
    return Grid(lookup, title, "", [*map(Heading, parts.values())], rows, [said]).tidied()


def _sides(lookup: Lookup, check: Check) -> list[str | None]:
    if not check.versus:
        return [check.group]
    return [lookup.pair(check), check.group if lookup.row(check).between == "models" else None]


def _design(lookup: Lookup) -> Grid:
    words, first = lookup.words, next(iter(lookup.facts))
    ways = [Heading(label, {"group": name}) for label, name in _modalities(lookup) if name]
    rows = [Heading(words("All rows"), strong=True), *ways]
    columns = statistics(["readers", "cases_read", "rows", "readings_missing"], model=first)
    return replace(crossed(lookup, words("The reading design"), "", rows, columns), counted=False)


def section(lookup: Lookup) -> Section:
    words = lookup.words
    if not lookup.results.layout.readers:
        return Section("", [])
    said = words(
        "Readers and cases are both taken as random, so the means and their differences speak of "
        "other readers on other cases too."
    )
    blocks: list[Block] = [lede(said), *fitted(_design(lookup))]
    for model in (each for each in lookup.facts if not _reads_alone(lookup, each)):
        for name in _measures(lookup, model):
            blocks += _each_reader(lookup, name, model)
        blocks += fitted(_components(lookup, model))
    return Section(words("Readers"), blocks)


def lead(lookup: Lookup) -> list[FigureBlock]:
    readers, model = lookup.results.layout.readers, next(iter(lookup.facts))
    if not readers or len(readers.labels) > MOST_ROWS_ON_PAGE_ONE:
        return []
    return _each_reader(lookup, _measures(lookup, model)[0], model)


def facts(lookup: Lookup) -> Iterator[tuple[str, str]]:
    if readers := lookup.results.layout.readers:
        yield lookup.words("Readers"), f"{len(readers.labels):,} ({readers.column})"


def conclusion(lookup: Lookup) -> Iterator[str]:
    """Each modality's mean on the first measure, and the first difference between them."""
    words, model = lookup.words, next(iter(lookup.facts))
    if not lookup.results.layout.readers:
        return
    name, means = _measures(lookup, model)[0], []
    for label, modality in _modalities(lookup)[:3]:
        if mean := quotable(lookup, name, model, group=modality):
            named = words("{value} for {name}", value=mean.quoted, name=label)
            means.append(named if modality else mean.quoted)
    if means:
        yield words(
            "With readers and cases both taken as random, the readers' mean {name} is {values}.",
            name=words.in_sentence(READ[name]),
            values=words.series(means),
        )
    wanted = "readers_groups", f"{name}_difference", model
    for check in lookup.results.checks:
        if (check.family, check.statistic, check.model) == wanted:
            yield from in_words(lookup, check)
            return


def methods(lookup: Lookup) -> Iterator[str]:
    words = lookup.words
    if not lookup.results.layout.readers:
        return
    yield words(
        "Each measure is the mean of the readers' values. Intervals and tests are Obuchowski and "
        "Rockette's, with Hillis' degrees of freedom and covariances by the jackknife over cases. "
        "A modality with one reader, such as a model alone, is taken as fixed."
    )
    missing = measured(lookup, "readings_missing", next(iter(lookup.facts)))
    if missing and missing.value > 0:
        yield words(
            "The design is not fully crossed. Each reader's value is on the cases read, which is "
            "sound if no reading is missing because of how it would have turned out."
        )


def sources(lookup: Lookup) -> Iterator[str]:
    if lookup.results.layout.readers:
        yield "Obuchowski and Rockette (1995), Commun Stat Simul Comput 24:285"
        yield "Hillis (2007), Stat Med 26:596"


FINDING = Finding(
    order=5,
    section=section,
    rank=10,
    lead=lead,
    facts=facts,
    conclusion=conclusion,
    methods=methods,
    sources=sources,
)
