"""How long were the rows followed, and what happened to each risk group?"""

from collections.abc import Iterator, Sequence

from parity.report.content.blocks import gallery
from parity.report.content.charts import Series, plot_of, series
from parity.report.content.entries import Lookup, listed
from parity.report.content.measured import quotable
from parity.report.content.tables import Grid, Heading, crossed, models, statistics
from parity.report.document import (
    Block,
    FigureBlock,
    Section,
    TableBlock,
    TableColumn,
    TableRow,
    lede,
    text,
)
from parity.report.figures.drawing import HALF, LINE, QUIET, Drawing, Inset, Label, Style
from parity.report.figures.drawing import text_width as width_of
from parity.report.figures.scale import Scale
from parity.report.findings import Finding
from parity.report.text import numbers

COUNTS = ("rows", "events", "competing_events", "censored", "at_risk")
RISKS = ("median_follow_up", "observed_risk", "expected_risk")
MARGIN, PANEL_HEIGHT = 24, 126
RING_EVERY = 12


class TimeAxis(Scale):
    """Its ticks part the time to the horizon evenly, so that each has its numbers at risk."""

    def ticks(self, most: int = 6) -> list[tuple[float, str]]:
        parts = min((5, 6, 4, 3), key=lambda parts: len(f"{self.high / parts:g}"))
        times = (self.high * part / parts for part in range(parts + 1))
        return [(time, f"{time:.4g}" if time < 1000 else f"{time:.0f}") for time in times]


def _horizon(lookup: Lookup, model: str) -> float:
    return next(each.horizon or 0 for each in lookup.results.layout.models if each.name == model)


def _horizons(lookup: Lookup) -> str:
    each = {model: f"{_horizon(lookup, model):g}" for model in lookup.facts}
    if len(set(each.values())) == 1:
        return listed(each.values())
    return listed(f"{horizon} ({model})" for model, horizon in each.items())


def _estimator(lookup: Lookup) -> str:
    follow_up, words = lookup.results.layout.follow_up, lookup.words
    return words("Aalen–Johansen") if follow_up and follow_up.competing else words("Kaplan–Meier")


def _assumption(lookup: Lookup) -> str:
    return lookup.words(
        "Censoring is assumed to be independent of the outcome and of the predicted risk: a "
        "censored row has the same prospects as those still followed. The data cannot test this."
    )


def section(lookup: Lookup) -> Section:
    words = lookup.words
    if not (follow_up := lookup.results.layout.follow_up):
        return Section(words("Follow-up"), [])
    opening = words(
        "A case has the event at or before {horizon}, in the units of '{column}'.",
        horizon=_horizons(lookup),
        column=follow_up.time_column,
    )
    blocks: list[Block] = [lede(words.paragraph([opening, _assumption(lookup)]))]
    blocks += gallery([_incidence(lookup, model) for model in lookup.facts], _counts(lookup))
    blocks += (
        _risk_groups(lookup, each) for each in series(lookup, "risk_groups", list(lookup.facts))
    )
    return Section(words("Follow-up"), blocks)


def _counts(lookup: Lookup) -> Grid:
    words, columns, layouts = lookup.words, models(lookup), lookup.results.layout.models
    names = [*COUNTS, *RISKS]
    if len(layouts) == 1:
        columns = [Heading(words("Value"), columns[0].place)]
    said = words(
        "The observed risk is by {method}, and the median by the reverse Kaplan–Meier method.",
        method=_estimator(lookup),
    )
    title = words("Follow-up to the horizon")
    return crossed(lookup, title, words("Measure"), statistics(names), columns, said)


def _group_names(lookup: Lookup, count: int) -> list[str]:
    words = lookup.words
    if count == 1:
        return [words("All rows")]
    middle = [words("Group {number}", number=number) for number in range(2, count)]
    return [words("Lowest"), *middle, words("Highest")]


def _incidence(lookup: Lookup, model: str) -> FigureBlock | None:
    """The curves' columns are the time, and then each group's risk and number at risk."""
    words, curves = lookup.words, next(series(lookup, "incidence_curves", [model]), None)
    if not (curves and curves.check.curve and (follow_up := lookup.results.layout.follow_up)):
        return None
    rows = curves.check.curve.python
    risks = range(1, len(rows[0]), 2)
    plot = plot_of(lookup, [model], "incidence", words("Observed risk by risk group"), "", "")
    plot.x = TimeAxis(0, _horizon(lookup, model))
    plot.y = Scale.around([0, 0.01, *(row[column] for row in rows for column in risks)])
    for number, column in enumerate(risks):
        plot.add("steps", curves.columns(0, column), Style.numbered(number))
        of_r = curves.columns(0, column, of_r=True)[RING_EVERY::RING_EVERY]
        plot.add("rings", of_r, Style.numbered(number))

    panel = plot.panel(HALF - MARGIN, PANEL_HEIGHT)
    left = MARGIN + 5 + max(width_of(label) for _, label in plot.y.ticks())
    right, top = HALF - 8, PANEL_HEIGHT + 18
    drawing = Drawing(HALF, top + LINE * len(risks) + 3, [Inset(MARGIN, 0, panel)])
    drawing.add(
        Label((left + right) / 2, PANEL_HEIGHT + 7, follow_up.time_column, "middle"),
        Label(MARGIN - 6, (PANEL_HEIGHT - 9) / 2, words("Observed risk"), "middle", turned=True),
        Label(0, top, words("Number at risk"), colour=QUIET),
    )
    names = _group_names(lookup, len(risks))
    for place, number in enumerate(reversed(range(len(risks))), 1):
        y = top + LINE * place
        drawing.add(Label(0, y, names[number], colour=Style.numbered(number).colour))
        for time, _ in plot.x.ticks():
            share = plot.x.share(time)
            at_risk = rows[round(share * (len(rows) - 1))][risks[number] + 1]
            x = min(left + share * (right - left), HALF - width_of(f"{at_risk:.0f}") / 2)
            x = max(x, 34 + width_of(f"{at_risk:.0f}") / 2)
            drawing.add(Label(x, y, f"{at_risk:.0f}", "middle"))
    note = words(
        "{method} estimates in quarters of the rows, by predicted risk.", method=_estimator(lookup)
    )
    return FigureBlock(
        plot.name, plot.title, drawing, text(lookup.agreement([curves.check]), note), plot.model
    )


def _risk_groups(lookup: Lookup, groups: Series) -> TableBlock:
    words, check = lookup.words, groups.check
    assert check.curve

    def brief(value: float | None) -> str:
        return words("undefined") if value is None else numbers.brief(value, "real")

    def span(lower: float | None, upper: float | None) -> str:
        return words("{lower} to {upper}", lower=brief(lower), upper=brief(upper))

    def cells(name: str, point: Sequence[float | None]) -> TableRow:
        rows, events, least, greatest, mean, observed, lower, upper = point
        risk = brief(observed) + ("" if lower is None else f" ({span(lower, upper)})")
        said = name, f"{rows:,.0f}", f"{events:,.0f}", span(least, greatest), brief(mean), risk
        return TableRow([text(each) for each in said], False, check.status == "mismatch")

    headings = words("Rows"), words("Events"), words("Scores"), words("Mean score")
    columns = [
        TableColumn(words("Risk group")),
        *(TableColumn(heading, "number") for heading in headings),
        TableColumn(words("Observed risk"), "estimate"),
    ]
    names = _group_names(lookup, len(check.curve.python))
    rows = [cells(*each) for each in zip(names, check.curve.python, strict=True)]
    said = [words("{level} intervals: {names}.", level=lookup.level, names=words("Wilson"))]
    if any(point[5] is None for point in check.curve.python):
        said.append(words("The risk is undefined if no row of a group is followed to the horizon."))
    note = text(lookup.agreement([check]), words.paragraph(said))
    return TableBlock(lookup.titled(words("Risk groups"), check.model), columns, rows, note)


def lead(lookup: Lookup) -> Iterator[FigureBlock | None]:
    yield _incidence(lookup, next(iter(lookup.facts)))


def facts(lookup: Lookup) -> Iterator[tuple[str, str]]:
    if lookup.results.layout.follow_up:
        yield lookup.words("Horizon"), _horizons(lookup)
        if median := quotable(lookup, "median_follow_up", next(iter(lookup.facts))):
            yield lookup.words("Median follow-up"), f"{median.value:.4g}"


def conclusion(lookup: Lookup) -> Iterator[str]:
    model = next(iter(lookup.facts))
    found = {name: quotable(lookup, name, model) for name in ("rows", "events", "censored")}
    counts = {name: each.estimate.python for name, each in found.items() if each}
    if (risk := quotable(lookup, "observed_risk", model)) and len(counts) == len(found):
        yield lookup.words(
            "By the horizon of {horizon}, {events} of {rows} rows had the event and {censored} "
            "were censored; if censoring is independent of the outcome, the risk is {risk}.",
            horizon=f"{_horizon(lookup, model):g}",
            risk=risk.quoted,
            **counts,
        )


def methods(lookup: Lookup) -> Iterator[str]:
    words, follow_up = lookup.words, lookup.results.layout.follow_up
    if not follow_up:
        return
    yield words(
        "A case was a row with the event at or before the horizon of {horizon}, and at equal times "
        "events came before censorings. Known outcomes were weighted by the inverse of the "
        "Kaplan–Meier probability of escaping censoring, and the observed risk was estimated by "
        "the {method} method.",
        horizon=_horizons(lookup),
        method=_estimator(lookup),
    )
    if follow_up.competing:
        yield words(
            "Rows with a competing event ({labels}) counted as controls.",
            labels=listed(follow_up.competing),
        )
    yield _assumption(lookup)


def sources(lookup: Lookup) -> Iterator[str]:
    if follow_up := lookup.results.layout.follow_up:
        yield "Blanche, Dartigues and Jacqmin-Gadda (2013), Stat Med 32:5381"
        yield "Uno et al. (2011), Stat Med 30:1105"
        if follow_up.competing:
            yield "van Geloven et al. (2022), BMJ 377:e069249"
        else:
            yield "McLernon et al. (2023), Ann Intern Med 176:105"


FINDING = Finding(
    order=5,
    section=section,
    rank=40,
    lead=lead,
    facts=facts,
    conclusion=conclusion,
    methods=methods,
    sources=sources,
)
