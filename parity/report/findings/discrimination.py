"""Do the scores tell the classes apart?"""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from parity.report.content import charts
from parity.report.content.blocks import fits_beside, fitted, forests, gallery
from parity.report.content.entries import BRIEF, Lookup
from parity.report.content.measured import Measured, quotable
from parity.report.content.tables import (
    Grid,
    Heading,
    Row,
    classes,
    crossed,
    lowest,
    models,
    statistics,
    under_models,
)
from parity.report.document import Block, FigureBlock, Section, lede
from parity.report.findings import Finding
from parity.report.text.numbers import per_hundred

RANKING = ("average_precision", "pr_auc_trapezoid", "macro_average_precision")
"""Of the family of probabilities, those that depend only on the order of the scores."""
ONLY_IN_THE_APPENDIX = ("auc_variance", "binormal_intercept", "binormal_slope")


def section(lookup: Lookup) -> Section:
    words = lookup.words
    from_labels = all(facts.roc_from == "labels" for facts in lookup.facts.values())
    if from_labels or lookup.results.layout.labels:  # several labels have their own section
        return Section("", [])
    kinds = [charts.roc_chart, charts.precision_recall_chart, charts.gains_chart]
    if lookup.for_pdf:
        kinds = kinds[: 1 if charts.in_panels(lookup) else 2]
    figures = [chart(lookup, names) for names in charts.overlays(lookup) for chart in kinds]
    rows = [
        *lookup.statistics("roc", "timed_discrimination", "multiclass"),
        *lookup.statistics("smooth"),
    ]
    names = ["auc", *(row.id for row in rows), *RANKING]
    shown = statistics(name for name in names if name not in ONLY_IN_THE_APPENDIX)
    title, corner = words("Areas and ranking"), words("Measure")
    whole = crossed(lookup, title, corner, shown, models(lookup), *_said(lookup))
    said = words("How well the scores rank positives above negatives, at any threshold.")
    blocks: list[Block] = [lede(said)]
    if charts.in_panels(lookup):  # so tall that they would leave a gap before them
        blocks += [*fitted(whole), *_by_class(lookup), *gallery(figures)]
    else:
        whole = _with_delong(whole)
        blocks += gallery(lookup.unseen(figures) if fits_beside(whole) else figures, whole)
        blocks += fitted(_gains(lookup)) if lookup.binary else _by_class(lookup)
    return Section(words("Discrimination"), blocks)


def _with_delong(grid: Grid) -> Grid:
    """Under the AUC, the interval that pROC gives, wherever ours is more cautious."""
    lookup, rows = grid.lookup, list(grid.rows)
    aucs = [cell for cell in grid.cells if cell.check.statistic == "auc"]
    published = [
        Measured(c.estimate, interval=lookup.interval(c.check, "auc_delong")) for c in aucs
    ]
    pairs = zip(aucs, published, strict=True)
    if len(aucs) == len(grid.columns) and any(
        b.interval and a.bounds != b.bounds for a, b in pairs
    ):
        rows.insert(1, Row(lookup.words("AUC, with pROC's interval"), published))
    return replace(grid, rows=rows)


def _said(lookup: Lookup) -> Iterator[str]:
    words, settings = lookup.words, lookup.settings
    if settings.partial_auc and lookup.binary:
        low, high = (f"{limit:g}" for limit in settings.partial_auc)
        yield words("Partial AUC: over specificity {low} to {high}.", low=low, high=high)
    if settings.prevalence is not None:
        yield words(
            "Precision–recall, gains and lift are at the sample's own prevalence, not the "
            "stated one."
        )
    if any(facts.roc_from == "labels" for facts in lookup.facts.values()):
        yield words(
            "An AUC from labels is the balanced accuracy, and cannot be compared with an AUC "
            "from scores."
        )


def _by_class(lookup: Lookup) -> list[Block]:
    words, (first, *others) = lookup.words, models(lookup)
    columns = under_models(lookup, statistics(["auc", "average_precision"]))
    if not others:
        columns[0] = replace(columns[0], style=first.style)
    title = words("Each class against the rest")
    grid = lowest(crossed(lookup, title, words("Class"), classes(lookup), columns), "auc")
    return [*(fitted(grid) if others else forests(grid, "auc_by_class"))]


def _gains(lookup: Lookup) -> Grid:
    """The points of one curve, so each cell has the status of the whole curve."""
    words, rows, tenths = lookup.words, [], 0
    labels = words("Share of positives found"), words("Lift"), words("Lift within the tenth")
    for model in lookup.facts:
        check = lookup.find("gains", model)
        if not check or not check.curve:
            continue
        ours, tenths = check.curve.python, len(check.curve.python)
        theirs = check.curve.r if len(check.curve.r) == tenths else [(None,) * 4] * tenths
        for column, label in enumerate(labels[: 2 if lookup.for_pdf else 3], 1):
            cells = [
                structs.replace(check, python=python[column], r=r[column], curve=None)
                for python, r in zip(ours, theirs, strict=True)
            ]
            estimates = [Measured(lookup.entry(cell, BRIEF)) for cell in cells]
            rows.append(Row(lookup.titled(label, model), estimates))
    columns = [Heading(str(tenth + 1)) for tenth in range(tenths)]
    said = [words("The first tenth has the most positive scores. Found and lift are cumulative.")]
    return Grid(
        lookup, words("Gains and lift"), words("Tenth"), columns, rows if tenths else [], said
    )


def lead(lookup: Lookup) -> Iterator[FigureBlock | None]:
    if not (charts.in_panels(lookup) or lookup.results.layout.labels):
        yield charts.roc_chart(lookup, charts.overlays(lookup)[0])


def conclusion(lookup: Lookup) -> Iterator[str]:
    words, model = lookup.words, next(iter(lookup.facts))
    auc = quotable(lookup, "auc", model)
    if not auc or auc.from_labels:
        return
    if auc.spans(0.5) or auc.value == 0.5:
        yield words(
            "The data do not show that {model} ranks cases better than chance: the AUC is {value}.",
            model=lookup.called(model),
            value=auc.quoted,
        )
    else:
        yield words(
            "In {count} of 100 pairs of a positive and a negative case, {model} ranks the positive "
            "one first: the AUC is {value}.",
            count=per_hundred(auc.value),
            model=lookup.called(model),
            value=auc.quoted,
        )


FINDING = Finding(order=10, section=section, rank=51, lead=lead, conclusion=conclusion)
