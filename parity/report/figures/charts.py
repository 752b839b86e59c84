"""The charts of discrimination: lines from Python's values, with R's as rings on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from parity.model.check import Check, Points
from parity.report.content.entries import BRIEF, Lookup
from parity.report.figures.plot import COLOURS, Plot, Point, Style, spaced

MOST_CURVES = 21
MOST_BANDS = 3
RING_GAP = 0.08


@dataclass(frozen=True)
class Series:
    name: str
    style: Style
    check: Check

    def columns(self, x: int = 0, y: int = 1, *, of_r: bool = False) -> list[Point]:
        curve = self.check.curve
        points: Points = () if curve is None else curve.r if of_r else curve.python
        pairs = ((row[x], row[y]) for row in points)
        return [(a, b) for a, b in pairs if a is not None and b is not None]


def series(
    lookup: Lookup, statistic: str, models: Sequence[str], at: str | None = None
) -> Iterator[Series]:
    """A curve for each model of two classes, or for each class of one model. Colours are fixed."""
    places: list[tuple[str, str | None]] = [(model, None) for model in lookup.facts]
    if not lookup.binary:
        places = [(models[0], label) for label in lookup.results.classes[:MOST_CURVES]]
    for number, (model, label) in enumerate(places):
        check = lookup.find(statistic, model, class_=label, at=at)
        if check and check.curve and check.curve.python and model in models:
            yield Series(model if label is None else label, Style.numbered(number), check)


def overlays(lookup: Lookup) -> list[list[str]]:
    """Models of two classes share a chart. With more, each model's classes do."""
    names = list(lookup.facts)
    return [names] if lookup.binary else [[name] for name in names]


def titled(lookup: Lookup, title: str, models: Sequence[str]) -> str:
    """With the model, if the chart is of one among several."""
    return f"{title} · {models[0]}" if len(models) == 1 < len(lookup.facts) else title


def draw(plot: Plot, each: Series, points: list[Point], rings: list[Point], crowded: bool) -> None:
    plot.add("line", points, each.style, 0.9 if crowded else 1.4)
    plot.add("rings", spaced(rings, RING_GAP * (4 if crowded else 1)), each.style)


def shortened(name: str) -> str:
    return name if len(name) <= 40 else f"{name[:19]}…{name[-20:]}"


def _named(lookup: Lookup, each: Series, statistic: str) -> str:
    check, name = lookup.beside(each.check, statistic), shortened(each.name)
    if not check:
        return name
    entry = lookup.entry(check, BRIEF)
    other = f"; R: {entry.r}" if check.status == "mismatch" else ""
    return f"{name} ({entry.python}{other})"


def _flipped(points: list[Point]) -> list[Point]:
    return [(1 - specificity, sensitivity) for specificity, sensitivity in points]


def roc_chart(lookup: Lookup, models: Sequence[str], *, detail: bool = False) -> Plot | None:
    """With `detail`: the bands, the smoothed curves and the point that each model works at."""
    words = lookup.words
    curves = list(series(lookup, "roc_curve", models))
    if not curves:
        return None
    from_labels = all(lookup.facts[model].roc_from == "labels" for model in models)
    title = words("ROC curve, from labels") if from_labels else words("ROC curve")
    across = words("Specificity")
    plot = Plot("roc", titled(lookup, title, models), f"1 − {across}", words("Sensitivity"))
    notes = [words("Lines: Python. Rings: R. The key gives the AUC.")]
    if not lookup.binary:
        notes.append(words("Each class against the rest."))
    if len(lookup.results.classes) > MOST_CURVES:
        notes.append(words("The first {count} classes are drawn.", count=MOST_CURVES))
    plot.guide([(0, 0), (1, 1)])
    if detail:
        notes += _roc_details(lookup, plot, models)
    for each in curves:
        rings = _flipped(each.columns(of_r=True))
        draw(plot, each, _flipped(each.columns()), rings, len(curves) > 4)
        name = _named(lookup, each, "auc")
        if lookup.facts[each.check.model].roc_from == "labels" and not from_labels:
            name = words("{name}, from labels", name=name)
        plot.legend.append((each.style, name))
    if detail and lookup.binary:
        for each in curves:
            x, y = (lookup.find(name, each.name) for name in ("specificity", "sensitivity"))
            if x and y and x.python is not None and y.python is not None:
                plot.add("dots", _flipped([(x.python, y.python)]), each.style, 3)
        notes.append(words("Dot: the decision rule."))
    plot.note = words.paragraph(notes)
    return plot


def _roc_details(lookup: Lookup, plot: Plot, models: Sequence[str]) -> Iterator[str]:
    words, bands = lookup.words, list(series(lookup, "roc_band", models))
    if 0 < len(bands) <= MOST_BANDS:
        for band in bands:
            plot.add("area", _flipped(band.columns(0, 1) + band.columns(0, 2)[::-1]), band.style)
        yield words("Shaded: pointwise {level} bootstrap band.", level=lookup.level)
    if smoothed := list(series(lookup, "smooth_roc_curve", models)):
        for each in smoothed:
            plot.add("line", _flipped(each.columns()), Style(COLOURS[-1], "4 2"), 0.7)
        yield words("Dashed: binormal fit.")


def precision_recall_chart(lookup: Lookup, models: Sequence[str]) -> Plot | None:
    words = lookup.words
    title = titled(lookup, words("Precision–recall curve"), models)
    plot = Plot("pr", title, words("Recall"), words("Precision"))
    plot.note = words("The key gives the average precision.")
    curves = list(series(lookup, "pr_curve", models))
    for each in curves:
        # Steps, because that is the area that average precision measures.
        steps, recall_before = [], 0.0
        for recall, precision in each.columns():
            steps += [(recall_before, precision), (recall, precision)]
            recall_before = recall
        draw(plot, each, steps, each.columns(of_r=True), len(curves) > 4)
        plot.legend.append((each.style, _named(lookup, each, "average_precision")))
    return plot if curves else None


def gains_chart(lookup: Lookup, models: Sequence[str]) -> Plot | None:
    words = lookup.words
    title = titled(lookup, words("Gains"), models)
    plot = Plot("gains", title, words("Share of rows"), words("Share of positives found"))
    plot.note = words("Rows are taken from the most positive score down.")
    plot.guide([(0, 0), (1, 1)])
    curves = list(series(lookup, "gains", models))
    for each in curves:
        draw(plot, each, [(0, 0), *each.columns()], each.columns(of_r=True), len(curves) > 4)
        plot.legend.append((each.style, shortened(each.name)))
    return plot if curves else None
