"""How far off are the probabilities?"""

from collections.abc import Iterator

from parity.report.content.blocks import gallery
from parity.report.content.entries import Lookup
from parity.report.content.measured import Measured, measured, quotable
from parity.report.content.probability_charts import stated_prevalence
from parity.report.content.tables import Heading, crossed, models, statistics, under_models
from parity.report.document import FigureBlock, Section, lede
from parity.report.figures.drawing import Style
from parity.report.figures.plot import Plot
from parity.report.findings import Finding

ERRORS = ("ici", "e50", "e90", "emax", "ece")
TESTS = ("spiegelhalter_z", "spiegelhalter_p_value", "hosmer_lemeshow", "hosmer_lemeshow_p_value")


def _present(lookup: Lookup, statistic: str) -> bool:
    return ("calibration", statistic) in lookup.rows


def section(lookup: Lookup) -> Section:
    words, at = lookup.words, stated_prevalence(lookup)
    if not _present(lookup, "ece"):
        return Section("", [])
    columns = models(lookup)
    if at:
        sides = {at: words("At the stated prevalence"), None: words("In the sample")}
        columns = under_models(lookup, [Heading(text, {"at": at}) for at, text in sides.items()])
    said = [words("Noise alone makes an error positive, so read it beside its interval.")]
    if not lookup.binary:
        said.append(
            words("The error is that of the top label: its probability against its accuracy.")
        )
    if _present(lookup, TESTS[0]):
        said.append(words("A small p speaks against calibration; a large one does not show it."))
    rows = statistics([*ERRORS, "scaled_brier", *TESTS])
    grid = crossed(lookup, words("Calibration errors"), words("Measure"), rows, columns, *said)
    blocks = [
        lede(words("How far the probabilities lie from the shares that were observed.")),
        *gallery([reliability_chart(lookup)], grid),
    ]
    return Section(words("Calibration in numbers"), blocks)


def reliability_chart(lookup: Lookup) -> FigureBlock | None:
    words, at = lookup.words, stated_prevalence(lookup)
    title = words("Reliability of the top label")
    title = words("{name} at the stated prevalence", name=title) if at else title
    plot = Plot("reliability", title, words("Probability of the top label"), words("Accuracy"))
    plot.guide([(0, 0), (1, 1)])
    for number, model in enumerate(lookup.facts):
        check, style = lookup.find("reliability_curve", model, at=at), Style.numbered(number)
        if not (check and check.curve):
            continue
        bins = [(x or 0, y or 0, share or 0) for x, y, share in check.curve.python]
        plot.add("line", [(x, y) for x, y, _ in bins], style, 0.8)
        for x, y, share in bins:
            plot.add("dots", [(x, y)], style, 1 + 3.5 * share**0.5)
        plot.add("rings", [(x or 0, y or 0) for x, y, _ in check.curve.r], style)
        plot.legend.append((style, model))
    plot.note = words("Ten bins of equal width. A larger dot holds more rows.")
    return plot.figure() if plot.legend else None


def headlines(lookup: Lookup, model: str) -> Iterator[Measured | None]:
    """Where no decision is audited, page 1 has room for it."""
    if lookup.facts[model].labels_from == "none":
        yield measured(lookup, "ici" if lookup.binary else "ece", model)


def conclusion(lookup: Lookup) -> Iterator[str]:
    words, model, at = lookup.words, next(iter(lookup.facts)), stated_prevalence(lookup)
    if index := quotable(lookup, "ici", model, at=at):
        yield words(
            "On average its probabilities lie {value} from the smoothed share of events.",
            value=index.quoted,
        )
    elif error := quotable(lookup, "ece", model, at=at):
        yield words(
            "On average the probability of its top label lies {value} from its accuracy.",
            value=error.quoted,
        )


def methods(lookup: Lookup) -> Iterator[str]:
    words = lookup.words
    if _present(lookup, "ici"):
        yield words(
            "ICI, E50, E90 and Emax summarise the distance to a lowess curve with a span of two "
            "thirds."
        )
    if _present(lookup, "ece"):
        yield words("The expected calibration error has 10 bins of equal width.")
    if _present(lookup, "hosmer_lemeshow"):
        yield words(
            "The Hosmer–Lemeshow test has 10 groups of equal count and as many degrees of freedom, "
            "since the model was not fitted to these rows."
        )


def sources(lookup: Lookup) -> Iterator[str]:
    if _present(lookup, "ici"):
        yield "Austin and Steyerberg (2019), Stat Med 38:4051"


FINDING = Finding(
    order=35,
    section=section,
    rank=58,
    headlines=headlines,
    conclusion=conclusion,
    methods=methods,
    sources=sources,
)
