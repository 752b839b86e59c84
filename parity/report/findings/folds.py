"""Is it the same in every fold?"""

from parity.catalogue import headline
from parity.model.layout import GroupingLayout
from parity.report.content.blocks import fitted
from parity.report.content.entries import BRIEF, Lookup
from parity.report.content.measured import Measured
from parity.report.content.tables import Grid, Heading, Row
from parity.report.document import Section, lede
from parity.report.findings import Finding

MOST_FOLDS_IN_PDF = 10
NOT_BY_FOLD = ("no_information_rate", "macro_f1_of_averages")


def section(lookup: Lookup) -> Section:
    words, folds = lookup.words, lookup.results.layout.folds
    said = words(
        "The pooled value takes all rows at once; the mean gives each fold the same say. They "
        "differ when folds differ in size or prevalence, when a measure is a ratio, and, for the "
        "AUC, because pooling also ranks one fold's scores against another's. The SD shows spread, "
        "and is no standard error."
    )
    grids = [_grid(lookup, folds, model) for model in lookup.facts] if folds else []
    return Section(words("Folds"), [lede(said), *fitted(*grids)])


def _grid(lookup: Lookup, folds: GroupingLayout, model: str) -> Grid:
    words = lookup.words
    wanted = dict.fromkeys(["rows", *headline(lookup.results), "kappa_quadratic", "brier"])
    names = [name for name in wanted if name not in NOT_BY_FOLD]
    each, said = list(zip(folds.labels, folds.names, strict=True)), []
    if lookup.for_pdf and len(each) > MOST_FOLDS_IN_PDF:
        each, said = [], [words("report.html has each fold's values.")]

    def cells(form: str, group: str | None = None) -> list[Measured | None]:
        found = (lookup.find(form.format(name), model, group=group) for name in names)
        return [Measured(lookup.entry(check, BRIEF)) if check else None for check in found]

    rows = [
        Row(words("Pooled"), cells("{}"), strong=True),
        Row(words("Mean of the folds"), cells("{}_fold_mean"), strong=True),
        Row(words("SD of the folds"), cells("{}_fold_sd")),
        *(Row(label, cells("{}", name)) for label, name in each),
    ]
    title = words("{model} by {column}", model=model, column=folds.column)
    return Grid(lookup, title, folds.column, [Heading("")] * len(names), rows, said).tidied()


FINDING = Finding(order=80, section=section)
