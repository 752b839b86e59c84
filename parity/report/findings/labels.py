"""Where a row can have several labels: how good are they together, and which are worst?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from parity.catalogue.labels import MEASURES
from parity.model.lists import first_few
from parity.report.content import charts
from parity.report.content.blocks import fitted, forests, gallery
from parity.report.content.entries import Lookup
from parity.report.content.measured import measured, quotable
from parity.report.content.tables import (
    Grid,
    Heading,
    Row,
    crossed,
    models,
    statistics,
)
from parity.report.document import Block, FigureBlock, Section, lede
from parity.report.findings import Finding

MOST_LABELS_IN_PDF, MOST_LABELS_DRAWN, MOST_LABELS_ON_PAGE_1 = 24, 23, 5
MOST_NAMED = 12
OF_A_LABEL = ("positives", "auc", "average_precision", "sensitivity", "specificity", "ppv", "f1")
AVERAGED = ("precision", "recall", "f1")


def section(lookup: Lookup) -> Section:
    words = lookup.words
    if not lookup.results.layout.labels:
        return Section("", [])
    said = words(
        "A row can have several labels. Each is audited as present or absent, and the intervals "
        "of the averages take a row's labels as dependent."
    )
    title, corner = words("All labels together"), words("Measure")
    others = [row.id for row in MEASURES if not row.id.endswith(AVERAGED) or "average" in row.id]
    blocks: list[Block] = [
        lede(said),
        *fitted(
            crossed(lookup, title, corner, statistics(others), models(lookup), *_left_out(lookup))
        ),
        *fitted(*(_averages(lookup, model) for model in lookup.facts)),
        *_forest(lookup, MOST_LABELS_DRAWN),
        *fitted(*(_each_label(lookup, model) for model in lookup.facts)),
        *gallery(_curves(lookup)),
    ]
    return Section(words("Labels"), blocks)


def _averages(lookup: Lookup, model: str) -> Grid:
    words = lookup.words
    kinds = {
        "micro": words("Micro: all labels' counts added up"),
        "macro": words("Macro: each label alike"),
        "weighted": words("Weighted by each label's positives"),
        "samples": words("Per row"),
    }
    rows = [
        Row(name, [measured(lookup, f"{kind}_{each}", model) for each in AVERAGED])
        for kind, name in kinds.items()
    ]
    columns = [Heading(words("Precision")), Heading(words("Recall")), Heading(words("F1"))]
    said = [words("A per-row average leaves out the rows for which it is undefined.")]
    if silent := _labels_where(lookup, "precision", model, among_positive=True):
        said.append(
            words(
                "Never predicted, and so 0 in recall and F1, and left out of macro and weighted "
                "precision: {labels}.",
                labels=_named(lookup, silent),
            )
        )
    title = lookup.titled(words("Averages over the labels"), model)
    return Grid(lookup, title, words("Average"), columns, rows, said).tidied()


def _value(lookup: Lookup, statistic: str, model: str, label: str) -> float | None:
    check = lookup.find(statistic, model, class_=label)
    return check.python if check else None


def _labels_where(lookup: Lookup, undefined: str, model: str, *, among_positive: bool) -> list[str]:
    return [
        label
        for label in lookup.results.classes
        if bool(_value(lookup, "positives", model, label)) == among_positive
        and lookup.find(undefined, model, class_=label)
        and _value(lookup, undefined, model, label) is None
    ]


def _without_positives(lookup: Lookup) -> list[str]:
    model = next(iter(lookup.facts))
    return [each for each in lookup.results.classes if not _value(lookup, "positives", model, each)]


def _named(lookup: Lookup, labels: Sequence[str], most: int = MOST_NAMED) -> str:
    return first_few([lookup.named(label) for label in labels], most)


def _left_out(lookup: Lookup, most: int = MOST_NAMED) -> Iterator[str]:
    """Which labels the averages cover."""
    words, labels, background = (
        lookup.words,
        lookup.results.classes,
        lookup.results.layout.background,
    )
    empty = [label for label in _without_positives(lookup) if label != background]
    if empty:
        yield words(
            "Macro and weighted averages cover {count} of the {total} labels. These have no "
            "positives: {labels}.",
            count=len(labels) - len(empty) - (background is not None),
            total=len(labels),
            labels=_named(lookup, empty, most),
        )
    if background is not None:
        yield words("No average covers the label {label}.", label=lookup.named(background))
    if not empty and background is None:
        yield words("The averages cover all {total} labels.", total=len(labels))


def _ranked_by(lookup: Lookup) -> str:
    return "auc" if lookup.results.layout.models[0].score_columns else "f1"


def _worst_first(lookup: Lookup) -> list[str]:
    """By the first model. A label that is never found has no F1, and is the worst."""
    model, statistic, empty = (
        next(iter(lookup.facts)),
        _ranked_by(lookup),
        _without_positives(lookup),
    )

    def merit(label: str) -> float:
        value = _value(lookup, statistic, model, label)
        return (
            value if value is not None else 0 if statistic == "f1" and label not in empty else inf
        )

    return sorted(lookup.results.classes, key=merit)


def _of_labels(lookup: Lookup, title: str, columns: Sequence[Heading], most: int | None) -> Grid:
    words, labels = lookup.words, _worst_first(lookup)
    name = words("AUC") if _ranked_by(lookup) == "auc" else words("F1")
    said = [words("The label with the lowest {name} is first.", name=name)]
    if most is not None and len(labels) > most:
        said.append(
            words(
                "Shown: {count} of {total} labels. report.html has them all.",
                count=most,
                total=f"{len(labels):,}",
            )
        )
    rows = [Heading(lookup.named(label), {"class_": label}) for label in labels[:most]]
    return crossed(lookup, title, words("Label"), rows, columns, *said, counted=False)


def _each_label(lookup: Lookup, model: str) -> Grid:
    """Paper has room for five measures, and for the thresholds if they differ."""
    scored = lookup.facts[model].roc_from != "labels"
    shown = [name for name in OF_A_LABEL if scored or name != "auc"]
    if lookup.for_pdf and scored and lookup.find("f1", model, class_=lookup.results.classes[0]):
        shown.remove("average_precision")
    if len({_value(lookup, "threshold", model, label) for label in lookup.results.classes}) > 1:
        shown.insert(1, "threshold")
    title = lookup.titled(lookup.words("Each label"), model)
    most = MOST_LABELS_IN_PDF if lookup.for_pdf else None
    return _of_labels(lookup, title, statistics(shown, model=model), most)


def _curves(lookup: Lookup) -> list[FigureBlock | None]:
    if all(facts.roc_from == "labels" for facts in lookup.facts.values()):
        return []
    kinds = [charts.roc_chart, charts.precision_recall_chart]
    kinds = kinds[: 1 if lookup.for_pdf and charts.in_panels(lookup) else 2]
    return [chart(lookup, names) for names in charts.overlays(lookup) for chart in kinds]


def _forest(lookup: Lookup, most: int, name: str = "labels") -> list[FigureBlock]:
    words, statistic = lookup.words, _ranked_by(lookup)
    first = next(iter(lookup.facts))
    drawn = [
        column if lookup.several else replace(column, label="")
        for column in models(lookup, statistic=statistic)
        if statistic == "f1" or lookup.facts[column.label].roc_from != "labels"
    ]
    title = words("AUC of each label") if statistic == "auc" else words("F1 of each label")
    grid = _of_labels(lookup, title, [*statistics(["positives"], model=first), *drawn], most)
    average = [measured(lookup, f"macro_{statistic}", each.place["model"]) for each in drawn]
    if len(grid.columns) == len(average) + 1:
        whole = Row(words("Macro average"), [None, *average], strong=True, glyph="diamond")
        grid = replace(grid, rows=[*grid.rows, whole])
    return forests(grid, name)


def lead(lookup: Lookup) -> list[FigureBlock]:
    several = lookup.results.layout.labels
    return _forest(lookup, MOST_LABELS_ON_PAGE_1, "worst_labels")[:1] if several else []


def facts(lookup: Lookup) -> Iterator[tuple[str, str]]:
    if labels := lookup.results.layout.labels:
        yield lookup.words("Labels"), f"{len(labels):,}"


def conclusion(lookup: Lookup) -> Iterator[str]:
    words, model = lookup.words, next(iter(lookup.facts))
    if not lookup.results.layout.labels:
        return
    micro, macro, auc = (
        quotable(lookup, id, model) for id in ("micro_f1", "macro_f1", "macro_auc")
    )
    said, named = [], f"“{model}”"
    if micro and macro:
        said.append(
            words(
                "{model} has a micro F1 of {micro} and a macro F1 of {macro}.",
                model=named,
                micro=micro.quoted,
                macro=macro.quoted,
            )
        )
    elif auc:
        said.append(words("{model} has a macro AUC of {value}.", model=named, value=auc.quoted))
    if said:
        yield words.paragraph([*said, *_left_out(lookup, most=3)])
    label, statistic = _worst_first(lookup)[0], _ranked_by(lookup)
    if worst := quotable(lookup, statistic, model, class_=label):
        yield words(
            "Its weakest label is {label}, whose {name} is {value}.",
            label=lookup.named(label),
            name=words("AUC") if statistic == "auc" else words("F1"),
            value=worst.quoted,
        )
    elif label in _labels_where(lookup, "f1", model, among_positive=True):
        yield words("It never finds the label {label}.", label=lookup.named(label))


def methods(lookup: Lookup) -> Iterator[str]:
    if lookup.results.layout.labels:
        yield lookup.words(
            "Each label was audited as an outcome with two classes, on the rows in which it was "
            "assessed. Averages over labels and rows follow Zhang and Zhou (2014). Their variances "
            "sum the influence of all labels within a row, or within a cluster. Comparisons of "
            "models share one Holm adjustment over the labels."
        )


def sources(lookup: Lookup) -> Iterator[str]:
    if lookup.results.layout.labels:
        yield "Zhang and Zhou (2014), IEEE Trans Knowl Data Eng 26:1819"


FINDING = Finding(
    order=5,
    section=section,
    lead=lead,
    facts=facts,
    conclusion=conclusion,
    methods=methods,
    sources=sources,
)
