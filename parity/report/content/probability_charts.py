"""The charts of probabilities: calibration, and net benefit."""

from collections.abc import Sequence

from parity.model.place import spelt
from parity.report.content.charts import Series, chart, line, plot_of, series
from parity.report.content.entries import Lookup
from parity.report.document import FigureBlock
from parity.report.figures.drawing import GUIDE, Style
from parity.report.figures.plot import Plot, Point, above
from parity.report.figures.scale import Scale

HISTOGRAM, HISTOGRAM_GAP = 0.24, 0.04
"""As shares of the vertical axis, under which it stands."""


def stated_prevalence(lookup: Lookup) -> str | None:
    """The `at` to lead with. Results of an earlier release have no values there."""
    at = spelt(lookup.results.layout.at_prevalence)
    return at if at and any(lookup.find("brier", model, at=at) for model in lookup.facts) else None


def _at_prevalence(lookup: Lookup, title: str, at: str | None) -> str:
    return lookup.words("{name} at the stated prevalence", name=title) if at else title


def calibration_chart(lookup: Lookup, models: Sequence[str]) -> FigureBlock | None:
    """The smooth curve and the tenths, over a histogram. Of several curves, only their lines."""
    words, at = lookup.words, stated_prevalence(lookup)
    tenths = list(series(lookup, "calibration_curve", models, at))
    fits = (
        series(lookup, name, models, at) for name in ("calibration_lowess", "calibration_smooth")
    )
    smooth = next(filter(None, ([each for each in fit if each.columns()] for fit in fits)), [])
    title = _at_prevalence(lookup, words("Calibration plot"), at)
    observed = (
        words("Observed risk")
        if lookup.find("observed_risk", models[0])
        else words("Observed share")
    )
    axes = words("Predicted probability"), observed
    plot = plot_of(lookup, models, "calibration", title, *axes)
    if len(tenths) != 1 or not lookup.binary:

        def draw(plot: Plot, each: Series) -> None:
            line(lookup, plot, each.style, each.columns(), each.columns(of_r=True))

        plot.guide([(0, 0), (1, 1)])
        return chart(lookup, plot, smooth or tenths, draw)
    (each,) = tenths
    # Rare events have small probabilities, which would all lie in one corner.
    reach = max((x for some in (*tenths, *smooth) for x, _ in some.columns()), default=1)
    reach = max(reach, *(y for _, y in each.columns()), 0.01)
    plot.x = plot.y = Scale.around([0, 1 if reach > 0.5 else 1.05 * reach])
    notes = [words("Dots: tenths of the rows, with {level} intervals.", level=lookup.level)]
    for histogram in series(lookup, "probability_histogram", models):
        _histogram(plot, histogram)
        notes.append(words("Bars: the sample's positives (up) and negatives (down)."))
    plot.guide([(0, 0), (plot.x.high, plot.x.high)])
    for curve in smooth:
        band = curve.columns(0, 2) + curve.columns(0, 3)[::-1]
        plot.add("area", [(x, max(y, 0)) for x, y in band], curve.style)
        plot.add("line", [(x, max(y, 0)) for x, y in curve.columns()], curve.style, 1.4)
        notes.insert(0, words("Line: a smooth fit, with its {level} band.", level=lookup.level))
    for ends in zip(each.columns(0, 2), each.columns(0, 3), strict=True):
        plot.add("line", ends, Style(each.style.colour), 0.5)
    plot.add("dots", each.columns(), each.style, 1.5)
    plot.add("rings", each.columns(of_r=True), each.style)
    plot.legend.append((each.style, each.name))
    plot.note = words.paragraph(notes)
    return plot.figure()


def _histogram(plot: Plot, each: Series) -> None:
    positives, negatives = each.columns(0, 1), each.columns(0, 2)
    most_up, most_down = (max(count for _, count in side) for side in (positives, negatives))
    top = plot.y.high
    plot.y, plot.lowest_tick = Scale(-top * (HISTOGRAM + HISTOGRAM_GAP), top), 0
    unit = top * HISTOGRAM / (most_up + most_down)
    base = plot.y.low + most_down * unit
    for side, sign, style in ((positives, 1, each.style), (negatives, -1, Style(GUIDE))):
        outline = []
        for left, count in side:
            # A bar of a few rows among thousands must still show.
            end = base + sign * max(count * unit, top / 250 if count else 0)
            right = left + 0.92 / len(side)
            outline += [(left, base), (left, end), (right, end), (right, base)]
        plot.add("bars", outline, style)


def decision_chart(lookup: Lookup, models: Sequence[str]) -> FigureBlock | None:
    words, at = lookup.words, stated_prevalence(lookup)
    curves = list(series(lookup, "net_benefit", models, at))
    if not curves or not lookup.binary:
        return None
    top = max((y for each in curves for _, y in each.columns() + each.columns(0, 2)), default=0)
    top = max(top, 0.01) * 1.05
    title = _at_prevalence(lookup, words("Decision curve"), at)
    axes = words("Threshold probability"), words("Net benefit")
    plot = plot_of(lookup, models, "net_benefit", title, *axes)
    # With rare events, all that matters happens at low thresholds.
    useful = max((t for each in curves for t, y in each.columns() if y > top / 10), default=1)
    end = next((end for end in (0.2, 0.5) if 2 * useful <= end and top < end / 2), 1)
    plot.x, plot.y = Scale(0, end), Scale(-top / 5, top)
    plot.note = words("Treating none has a net benefit of 0.")

    def within(points: list[Point]) -> list[Point]:
        return [point for point in points if point[0] <= end + 1e-9]

    def draw(plot: Plot, each: Series) -> None:
        for stretch in above(within(each.columns()), plot.y.low):
            plot.add("line", stretch, each.style)
        rings = within(each.columns(of_r=True))[:: round(8 * end)]
        plot.add("rings", [point for point in rings if point[1] >= plot.y.low], each.style)

    plot.add("line", [(0, 0), (1, 0)], Style(GUIDE), 0.7)
    for stretch in above(within(curves[0].columns(0, 2)), plot.y.low):
        plot.guide(stretch)
    plot.legend.append((Style(GUIDE, "3 2"), words("Treat all")))
    return chart(lookup, plot, curves, draw)
