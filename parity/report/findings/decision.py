"""How good are the predicted labels?"""

from collections.abc import Iterator
from dataclasses import replace

from parity.model.place import APPARENT, At
from parity.report.content.blocks import fitted, forests, table
from parity.report.content.charts import in_panels
from parity.report.content.entries import Lookup
from parity.report.content.matrix import (
    MOST_CLASSES_IN_HALF_A_PAGE,
    commonest_errors,
    matrix_figure,
)
from parity.report.content.measured import Measured, measured
from parity.report.content.model import ModelView
from parity.report.content.plain_words import decision_in_words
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
from parity.report.document import Block, FigureBlock, Gallery, Section, TableBlock, lede, width_of
from parity.report.figures.drawing import HALF, THIRD
from parity.report.findings import Finding

RATES = ("sensitivity", "specificity", "ppv", "npv")
SHARES = (*RATES, "accuracy", "equivocal_rate")
TOP_K = ("top_2_accuracy", "top_3_accuracy", "top_5_accuracy")
AVERAGES = (
    "accuracy",
    *TOP_K,
    "kappa",
    "kappa_linear",
    "kappa_quadratic",
    "macro_recall",
    "macro_f1",
)
# Each repeats another row, or page 1.
ONLY_IN_THE_APPENDIX = {
    *("recall", "precision", "prevalence", "detection_rate", "detection_prevalence"),
    *("threshold", "predicted_positives", "net_benefit_at_threshold"),
    *("micro_precision", "micro_recall", "weighted_recall", "no_information_rate"),
}
BEST_THRESHOLDS = {"youden": "youden_threshold", "closest-topleft": "closest_topleft_threshold"}


def section(lookup: Lookup) -> Section:
    words, drawn = lookup.words, SHARES if lookup.binary else AVERAGES
    if lookup.results.layout.labels:  # they have their own section
        return Section("", [])
    corner = words("Measure")
    main = crossed(lookup, words("Main measures"), corner, statistics(drawn), models(lookup))
    said = [words("How well the predicted labels agree with the true ones.")]
    if lookup.settings.agreement:
        said = [words("How well the predicted labels agree with the comparator.")]
    if not main.rows:
        said = [words("No decision is audited.")]
    if lookup.results.layout.equivocal:
        said.append(words("Equivocal results count as errors."))
    if lookup.settings.sampling_weights:
        said.append(words("Each count is a sum of weights."))
    blocks = [
        lede(words.paragraph(said)),
        *forests(_with_counts(main), "measures"),
        *fitted(_at_prevalence(lookup), _apparent(lookup)),
        *([] if lookup.binary else fitted(_by_class(lookup))),
        *_further(lookup, {*drawn, *ONLY_IN_THE_APPENDIX}),
        *fitted(_equivocal(lookup)),
        *(fitted(_points(lookup)) if lookup.binary or not lookup.for_pdf else ()),
    ]
    return Section(words("The decision"), blocks)


def _with_counts(grid: Grid) -> Grid:
    """One model leaves room to give the counts a column, and each row a single line."""
    if len(grid.columns) != 1 or any(cell.bootstrap for cell in grid.cells):
        return grid
    rows = [replace(row, cells=[row.estimates[0].counts, *row.cells]) for row in grid.rows]
    columns = [Heading(grid.lookup.words("Counts")), *grid.columns]
    return replace(grid, columns=columns, rows=rows, counted=False).tidied()


def _matrices(lookup: Lookup) -> list[Block]:
    width = THIRD if lookup.binary and len(lookup.facts) > 2 else HALF
    figures = [
        matrix_figure(lookup, name, ModelView(lookup, facts).decision, width)
        for name, facts in lookup.facts.items()
    ]
    found: list[Block | None] = [*(figures if lookup.several else lookup.unseen(figures))]
    if in_panels(lookup) and (lookup.several or not lookup.for_pdf):
        found += (commonest_errors(lookup, name) for name in lookup.facts)
    return [block for block in found if block]


def _at_prevalence(lookup: Lookup) -> Grid:
    words, at = lookup.words, lookup.results.layout.at_prevalence
    names = ["accuracy", "f1", "macro_f1", "kappa", "mcc"] if at else []
    said = words("Unless they say otherwise, the other tables are at the sample's own prevalence.")
    title, rows = words("At the stated prevalence"), statistics(names)
    return crossed(
        lookup, title, words("Measure"), rows, models(lookup, at=at), said, counted=False
    )


def _apparent(lookup: Lookup) -> Grid:
    words = lookup.words
    sides = [Heading(words("Cross-validated")), Heading(words("Apparent"), {"at": APPARENT})]
    rows = statistics([*RATES, "accuracy", "f1", "youden_index"])
    title = words("At the threshold chosen on these data")
    said = words(
        "An apparent value uses the same rows to choose the threshold and to judge it, and so is "
        "optimistic."
    )
    chosen = {name for name in lookup.facts if lookup.find("accuracy", name, at=APPARENT)}
    columns = [each for each in under_models(lookup, sides) if each.place["model"] in chosen]
    return crossed(lookup, title, words("Measure"), rows, columns, said, counted=False)


def _further(lookup: Lookup, elsewhere: set[str]) -> list[Block]:
    """By family, so that a new row of the catalogue appears without a change here."""
    words = lookup.words

    def grid(title: str, *families: str) -> Grid:
        rows = statistics(row for row in lookup.statistics(*families) if row.id not in elsewhere)
        return crossed(lookup, title, words("Measure"), rows, models(lookup), counted=False)

    gaps = any(
        c.family == "averages" and c.python is None and not c.group and not lookup.row(c).bound
        for c in lookup.results.checks
    )
    families = ["averages", "undefined_classes"] if gaps else ["averages"]
    averages = grid(words("Averages over classes"), *families)
    own = grid(words("Of the positive class"), "by_class", "intervals", "timed_decision")
    pair = [own if lookup.binary else averages, grid(words("Of the whole table"), "overall")]
    halves, rest = _matrices(lookup), [each for each in pair if each.rows]
    if not lookup.several and all(width_of(block) == HALF for block in halves):
        beside = len(rest) - (len(halves) + len(rest)) % 2  # as many as fill the rows
        halves += (table(rest.pop()) for _ in range(beside))
    rest += [averages] if gaps and lookup.binary else []
    return [Gallery(halves), *fitted(*rest)] if halves else [*fitted(*rest)]


def _equivocal(lookup: Lookup) -> Grid:
    words = lookup.words
    readings = {
        "positive": words("As positive"),
        "negative": words("As negative"),
        "excluded": words("Left out"),
    }
    ways = [Heading(label, {"at": At("equivocal", way)}) for way, label in readings.items()]
    rows = statistics([*RATES, "accuracy", "lr_positive", "lr_negative"])
    title = words("Other ways to count equivocal results")
    return crossed(lookup, title, words("Measure"), rows, under_models(lookup, ways))


def _by_class(lookup: Lookup) -> Grid:
    words = lookup.words
    names = ["sensitivity", "ppv"] if lookup.several else [*RATES, "f1"]
    columns = under_models(lookup, statistics(names))
    columns.insert(0, *statistics(["positives"], model=next(iter(lookup.facts))))
    title = words("By class")
    grid = crossed(lookup, title, words("Class"), classes(lookup), columns, counted=False)
    return lowest(grid, "sensitivity")


def _points(lookup: Lookup) -> Grid:
    words = lookup.words
    names = *RATES, "true_positives", "false_positives"
    columns = [Heading(words("Threshold")), *statistics(names)]
    rows, said = list(_point_rows(lookup, ("threshold", *names))), []
    if any(cell.check.at in BEST_THRESHOLDS for row in rows for cell in row.estimates):
        said = [
            words("A best threshold is chosen on these data, so its statistics are optimistic.")
        ]
    return Grid(lookup, words("Other thresholds"), words("Point"), columns, rows, said).tidied()


def _point_rows(lookup: Lookup, names: tuple[str, ...]) -> Iterator[Row]:
    for model in lookup.facts:
        for label in [None] if lookup.binary else lookup.results.classes:
            for point in lookup.settings.points_of(model):
                if point.kind in BEST_THRESHOLDS and lookup.facts[model].labels_from == "none":
                    continue
                cells = [measured(lookup, name, model, class_=label, at=point) for name in names]
                if point.kind in BEST_THRESHOLDS:
                    cells[0] = measured(lookup, BEST_THRESHOLDS[point.kind], model, class_=label)
                parts = lookup.several and model, lookup.named(label or ""), _point(lookup, point)
                yield Row(" · ".join(part for part in parts if part), cells)


def _point(lookup: Lookup, point: At) -> str:
    words = lookup.words
    kind = {
        "youden": words("Youden (apparent)"),
        "closest-topleft": words("Closest top left (apparent)"),
        "threshold": words("Threshold"),
        "specificity": words("Specificity"),
        "sensitivity": words("Sensitivity"),
    }[point.kind]
    return kind if point.value is None else f"{kind} {point.value!r}"


def lead(lookup: Lookup) -> Iterator[FigureBlock | TableBlock | None]:
    model, words = next(iter(lookup.facts)), lookup.words
    if lookup.results.layout.labels:
        return
    if len(lookup.results.classes) <= MOST_CLASSES_IN_HALF_A_PAGE:
        yield matrix_figure(lookup, model)
    else:
        columns = statistics(["sensitivity"], model=model)
        title = lookup.titled(words("Classes that are found least often"), model)
        grid = crossed(lookup, title, words("Class"), classes(lookup), columns, counted=False)
        rows = sorted(
            grid.rows, key=lambda row: (not row.estimates[0].defined, row.estimates[0].value)
        )
        yield table(replace(grid, rows=rows[:10])) if rows else None
    if in_panels(lookup):
        yield commonest_errors(lookup, model)


def headlines(lookup: Lookup, model: str) -> list[Measured]:
    """Of the top-k accuracies, that with the largest k."""
    return [found for name in TOP_K if (found := measured(lookup, name, model))][-1:]


FINDING = Finding(
    order=20, section=section, rank=50, lead=lead, headlines=headlines, conclusion=decision_in_words
)
