"""How good are the predicted labels?"""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from parity.model.place import At
from parity.report.content.entries import Lookup
from parity.report.content.measured import Measured
from parity.report.content.tables import (
    Heading,
    Row,
    Section,
    Table,
    crossed,
    fitted,
    forests,
    lowest,
    models,
    statistics,
    under_models,
)

RATES = ("sensitivity", "specificity", "ppv", "npv")
DRAWN = {
    True: (*RATES, "accuracy", "equivocal_rate"),
    False: ("accuracy", "kappa", "kappa_linear", "kappa_quadratic", "macro_recall", "macro_f1"),
}
# Each repeats another row, or page 1.
ONLY_IN_THE_APPENDIX = {
    *("recall", "precision", "prevalence", "detection_rate", "detection_prevalence"),
    *("micro_precision", "micro_recall", "weighted_recall"),
}
BEST_THRESHOLDS = {"youden": "youden_threshold", "closest-topleft": "closest_topleft_threshold"}


def section(lookup: Lookup) -> Section:
    words, drawn = lookup.words, DRAWN[lookup.binary]
    corner, columns = words("Measure"), models(lookup)
    main = crossed(lookup, words("Main measures"), corner, statistics(drawn), columns)
    tables = [
        *forests(main, "measures"),
        *_further(lookup, {*drawn, *ONLY_IN_THE_APPENDIX}),
        *(_equivocal(lookup) if lookup.binary else _by_class(lookup)),
        *(_points(lookup) if lookup.binary or not lookup.for_pdf else ()),
    ]
    lede = words("How well the predicted labels agree with the true ones.")
    if lookup.settings.agreement:
        lede = words("How well the predicted labels agree with the comparator.")
    if lookup.results.layout.equivocal:
        lede = words.paragraph([lede, words("Equivocal results count as errors.")])
    if lookup.settings.sampling_weights:
        lede = words.paragraph([lede, words("Each count is a sum of weights.")])
    return Section("decision", words("The decision"), lede, (), tables)


def _further(lookup: Lookup, elsewhere: set[str]) -> list[Table]:
    """By family, so that a new row of the catalogue appears without a change here."""
    words = lookup.words

    def table(title: str, *families: str) -> Table:
        rows = statistics(row for row in lookup.statistics(*families) if row.id not in elsewhere)
        return crossed(lookup, title, words("Measure"), rows, models(lookup))

    checks = lookup.results.checks
    gaps = any(
        c.family == "averages" and c.python is None and not c.group and not lookup.row(c).bound
        for c in checks
    )
    averages = table(words("Averages over classes"), "averages", *["undefined_classes"] * gaps)
    own = table(words("Of the positive class"), "by_class", "intervals")
    pair = [own if lookup.binary else averages, table(words("Of the whole table"), "overall")]
    if len(lookup.facts) == 1 and all(each.rows for each in pair):
        pair = [replace(each, half=True, yields_at=3) for each in pair]
    return fitted(*pair, *[averages] * (gaps and lookup.binary))


def _equivocal(lookup: Lookup) -> list[Table]:
    words = lookup.words
    readings = {
        "equivocal=positive": words("As positive"),
        "equivocal=negative": words("As negative"),
        "equivocal=excluded": words("Left out"),
    }
    columns = under_models(lookup, [Heading(label, {"at": at}) for at, label in readings.items()])
    rows = statistics([*RATES, "accuracy", "lr_positive", "lr_negative"])
    title = words("Other ways to count equivocal results")
    return fitted(crossed(lookup, title, words("Measure"), rows, columns))


def _by_class(lookup: Lookup) -> list[Table]:
    words = lookup.words
    classes = [Heading(label, {"class_": label}) for label in lookup.results.classes]
    names = [*RATES, "f1"] if len(lookup.facts) == 1 else ["sensitivity", "ppv"]
    columns = under_models(lookup, statistics(names))
    columns.insert(0, *statistics(["positives"], model=next(iter(lookup.facts))))
    table = crossed(lookup, words("By class"), words("Class"), classes, columns, counted=False)
    return fitted(lowest(lookup, table, "sensitivity"))


def _points(lookup: Lookup) -> list[Table]:
    words, settings = lookup.words, lookup.settings
    asked = settings.at_threshold or settings.at_specificity or settings.at_sensitivity
    names = "threshold", *RATES, "true_positives", "false_positives"
    table = Table(
        lookup,
        words("Other thresholds"),
        words("Point"),
        statistics(names),
        list(_point_rows(lookup, names)),
        [words("A best threshold is chosen on these data, so its statistics are optimistic.")],
        yields_at=inf if asked else 1,
    ).tidied()
    if table.rows:
        first = replace(table.columns[0], label=words("Threshold"))
        table = replace(table, columns=[first, *table.columns[1:]])
    return fitted(table)


def _point_rows(lookup: Lookup, names: tuple[str, ...]) -> Iterator[Row]:
    for model in lookup.facts:
        for label in [None] if lookup.binary else lookup.results.classes:
            for point in lookup.settings.points_of(model):
                checks = [lookup.find(n, model, class_=label, at=str(point)) for n in names]
                if point.kind in BEST_THRESHOLDS:
                    checks[0] = lookup.find(BEST_THRESHOLDS[point.kind], model, class_=label)
                parts = model * (len(lookup.facts) > 1), label, _point_name(lookup, point)
                cells = [Measured.of(lookup, check) if check else None for check in checks]
                yield Row(" · ".join(filter(None, parts)), cells)


def _point_name(lookup: Lookup, point: At) -> str:
    words = lookup.words
    kind = {
        "youden": words("Youden"),
        "closest-topleft": words("Closest top left"),
        "threshold": words("Threshold"),
        "specificity": words("Specificity"),
        "sensitivity": words("Sensitivity"),
    }[point.kind]
    return kind if point.value is None else f"{kind} {point.value!r}"
