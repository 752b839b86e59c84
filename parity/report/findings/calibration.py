"""Can the probabilities be believed, and are they of use?"""

from collections.abc import Iterator
from math import inf

from parity.report.content.blocks import fitted, gallery
from parity.report.content.charts import in_panels, overlays
from parity.report.content.entries import Lookup
from parity.report.content.measured import quotable
from parity.report.content.probability_charts import (
    calibration_chart,
    decision_chart,
    stated_prevalence,
)
from parity.report.content.tables import (
    Grid,
    Heading,
    classes,
    crossed,
    lowest,
    models,
    statistics,
    under_models,
)
from parity.report.document import FigureBlock, Section, lede
from parity.report.findings import Finding
from parity.report.findings.discrimination import RANKING
from parity.report.text.numbers import per_hundred

LINE = ("calibration_intercept", "calibration_slope", "observed_expected")


def section(lookup: Lookup) -> Section:
    words, at, shared = lookup.words, stated_prevalence(lookup), overlays(lookup)
    # The band and the histogram of one model leave no room for another.
    apart = (
        [[name] for name in lookup.facts] if lookup.binary and lookup.medium != "export" else shared
    )
    figures = [calibration_chart(lookup, names) for names in apart]
    if lookup.for_pdf and in_panels(lookup):
        figures = []
    figures += [decision_chart(lookup, names) for names in shared]
    names = [*LINE, *(row.id for row in lookup.statistics("probabilities", "timed_calibration"))]
    names.append("net_benefit_at_threshold")
    rows = statistics(name for name in names if name not in RANKING)
    columns = models(lookup)
    if at:
        sides = {at: words("At the stated prevalence"), None: words("In the sample")}
        columns = under_models(lookup, [Heading(text, {"at": at}) for at, text in sides.items()])
    ideal = words("Ideally the intercept is 0, and the slope and observed/expected are 1.")
    if not any(row.id == LINE[0] for row in lookup.rows.values()):
        ideal = words("Ideally the slope and observed/expected are 1.")
    title, said = words("Fit of the probabilities"), [ideal] if lookup.binary else []
    blocks = [
        lede(words("Whether events happen as often as the probabilities say.")),
        *gallery(
            lookup.unseen(figures), crossed(lookup, title, words("Measure"), rows, columns, *said)
        ),
        *([] if lookup.binary else fitted(_by_class(lookup, ideal))),
    ]
    title = words("Calibration and net benefit") if lookup.binary else words("Calibration")
    return Section(title, blocks)


def _by_class(lookup: Lookup, ideal: str) -> Grid:
    words = lookup.words
    columns = under_models(lookup, statistics(LINE[:2] if lookup.several else LINE))
    title = words("Calibration by class")
    grid = crossed(lookup, title, words("Class"), classes(lookup), columns, ideal)
    return lowest(grid, "calibration_slope")


def lead(lookup: Lookup) -> Iterator[FigureBlock | None]:
    if lookup.binary:
        yield calibration_chart(lookup, list(lookup.facts)[:1])


def conclusion(lookup: Lookup) -> Iterator[str]:
    words, model, at = lookup.words, next(iter(lookup.facts)), stated_prevalence(lookup)
    ratio, slope = (
        quotable(lookup, n, model, at=at) for n in ("observed_expected", "calibration_slope")
    )
    if ratio and 0 < ratio.value < inf:
        excess, name = 1 / ratio.value - 1, words("observed / expected")
        if at:
            name = words("{name} at the stated prevalence", name=name)
        values = {"model": lookup.called(model), "name": name, "value": ratio.quoted}
        values["share"] = f"{per_hundred(abs(excess))}%"
        if ratio.spans(1) or not ratio.bounds:
            yield words(
                "The data do not show that {model} predicts too many or too few events: {name} is "
                "{value}.",
                **values,
            )
        elif excess > 0:
            yield words(
                "The probabilities of {model} predict {share} more events than occurred: {name} is "
                "{value}.",
                **values,
            )
        else:
            yield words(
                "The probabilities of {model} predict {share} fewer events than occurred: {name} "
                "is {value}.",
                **values,
            )
    if slope and slope.bounds and lookup.facts[model].labels_from == "none":
        yield words("The calibration slope is {value}, where the ideal is 1.", value=slope.quoted)


FINDING = Finding(order=30, section=section, rank=52, lead=lead, conclusion=conclusion)
