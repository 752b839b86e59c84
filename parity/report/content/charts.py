"""The charts of discrimination: lines from Python's values, with R's as rings on them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf

from parity.model.check import Check, Points
from parity.report.content.entries import BRIEF, Lookup
from parity.report.document import FigureBlock
from parity.report.figures.drawing import COLOURS, Style
from parity.report.figures.plot import Plot, Point, small_multiples, spaced

MOST_CLASSES_IN_ONE_CHART = 5
MOST_PANELS, MOST_PANELS_IN_PDF = 40, 20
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
    """A curve for each of the models and each class. A model always has the same colour."""
    labels = [None] if lookup.binary else lookup.results.classes
    by_model = lookup.binary or in_panels(lookup)
    for number, model in enumerate(lookup.facts):
        for index, label in enumerate(labels if model in models else ()):
            check = lookup.find(statistic, model, class_=label, at=at)
            if check and check.curve and check.curve.python:
                name = model if by_model else lookup.named(label or "")
                yield Series(name, Style.numbered(number if by_model else index), check)


def in_panels(lookup: Lookup) -> bool:
    """Whether each class needs a chart of its own."""
    return len(lookup.results.classes) > MOST_CLASSES_IN_ONE_CHART


def overlays(lookup: Lookup) -> list[list[str]]:
    """Which models share a chart. A few classes share one, and then each model has its own."""
    alone = [[name] for name in lookup.facts]
    if not (lookup.binary or in_panels(lookup)):
        return alone
    return [list(lookup.facts), *(alone if lookup.several and lookup.medium == "export" else [])]


def plot_of(lookup: Lookup, models: Sequence[str], name: str, title: str, x: str, y: str) -> Plot:
    """With the model in its title, if it is about one of several."""
    model = models[0] if lookup.several and len(models) == 1 else None
    return Plot(name, lookup.titled(title, model) if model else title, x, y, model=model)


def chart(
    lookup: Lookup,
    plot: Plot,
    curves: Sequence[Series],
    draw: Callable[[Plot, Series], None],
    key: str = "",
) -> FigureBlock | None:
    """The curves in `plot`, or in a panel for each class. Their names get the value of `key`."""
    words = lookup.words
    if not curves:
        return None
    if not (lookup.binary or lookup.results.layout.labels):
        plot.note = words.paragraph([plot.note, words("Each class against the rest.")])
    if not in_panels(lookup):
        for each in curves:
            draw(plot, each)
            name = f"{each.name} ({value})" if (value := _value(lookup, each, key)) else each.name
            if key == "auc" and lookup.facts[each.check.model].roc_from == "labels":
                name = words("{name}, from labels", name=name)
            plot.legend.append((each.style, name))
        return plot.figure()
    by_class: dict[str, list[Series]] = {}
    for each in curves:
        by_class.setdefault(each.check.class_ or "", []).append(each)
    most, panels = MOST_PANELS_IN_PDF if lookup.for_pdf else MOST_PANELS, []
    if len(by_class) > most:
        said = words("Drawn: the {count} classes with the lowest AUC.", count=most)
        lowest = sorted(by_class, key=lambda label: _auc(lookup, by_class[label][0]))[:most]
        by_class = {label: by_class[label] for label in lowest}
        plot.note = words.paragraph([plot.note, said])
    legend = list(dict.fromkeys((each.style, each.name) for each in curves))
    for label, some in by_class.items():
        values = ", ".join(filter(None, (_value(lookup, each, key) for each in some)))
        panel = replace(plot, title=lookup.named(label), corner=f"({values})" if values else "")
        panels.append(replace(panel, legend=legend, marks=list(plot.marks)))
        for each in some:
            draw(panels[-1], each)
    return small_multiples(plot.title, panels, plot.note)


def line(lookup: Lookup, plot: Plot, style: Style, points: list[Point], of_r: list[Point]) -> None:
    crowded = in_panels(lookup) or len(lookup.facts) > 4
    plot.add("line", points, style, 1 if crowded else 1.4)
    plot.add("rings", spaced(of_r, RING_GAP * (5 if crowded else 1)), style)


def _auc(lookup: Lookup, each: Series) -> float:
    check = lookup.find("auc", each.check.model, class_=each.check.class_)
    return inf if check is None or check.python is None else check.python


def _value(lookup: Lookup, each: Series, statistic: str) -> str:
    if not (check := lookup.beside(each.check, statistic)):
        return ""
    entry = lookup.entry(check, BRIEF)
    return f"{entry.python}; R: {entry.r}" if check.status == "mismatch" else entry.python


def _flipped(points: list[Point]) -> list[Point]:
    return [(1 - specificity, sensitivity) for specificity, sensitivity in points]


def roc_chart(lookup: Lookup, models: Sequence[str]) -> FigureBlock | None:
    words = lookup.words
    across = words("Specificity")
    plot = plot_of(lookup, models, "roc", words("ROC curve"), f"1 − {across}", words("Sensitivity"))
    plot.guide([(0, 0), (1, 1)])
    notes = [words("In brackets: the AUC.")]
    if 0 < len(bands := list(series(lookup, "roc_band", models))) <= MOST_BANDS:
        for band in bands:
            plot.add("area", _flipped(band.columns(0, 1) + band.columns(0, 2)[::-1]), band.style)
        notes.append(words("Shaded: pointwise {level} bootstrap band.", level=lookup.level))
    if smoothed := list(series(lookup, "smooth_roc_curve", models)):
        for each in smoothed:
            plot.add("line", _flipped(each.columns()), Style(COLOURS[-1], "4 2"), 0.7)
        notes.append(words("Dashed: binormal fit."))
    rules = {}
    for model in models if lookup.binary else ():
        x, y = (lookup.find(name, model) for name in ("specificity", "sensitivity"))
        if x and y and x.python is not None and y.python is not None:
            rules[model] = _flipped([(x.python, y.python)])
    plot.note = words.paragraph([*notes, words("Dot: the decision rule.") if rules else ""])

    def draw(plot: Plot, each: Series) -> None:
        line(lookup, plot, each.style, _flipped(each.columns()), _flipped(each.columns(of_r=True)))
        plot.add("dots", rules.get(each.check.model, ()), each.style, 3)

    return chart(lookup, plot, list(series(lookup, "roc_curve", models)), draw, "auc")


def precision_recall_chart(lookup: Lookup, models: Sequence[str]) -> FigureBlock | None:
    words = lookup.words
    title = words("Precision–recall curve")
    plot = plot_of(lookup, models, "pr", title, words("Recall"), words("Precision"))
    plot.note = words("In brackets: the average precision.")

    def draw(plot: Plot, each: Series) -> None:
        # Steps, because that is the area that average precision measures.
        steps, recall_before = [], 0.0
        for recall, precision in each.columns():
            steps += [(recall_before, precision), (recall, precision)]
            recall_before = recall
        line(lookup, plot, each.style, steps, each.columns(of_r=True))

    return chart(lookup, plot, list(series(lookup, "pr_curve", models)), draw, "average_precision")


def gains_chart(lookup: Lookup, models: Sequence[str]) -> FigureBlock | None:
    words = lookup.words
    axes = words("Share of rows"), words("Share of positives found")
    plot = plot_of(lookup, models, "gains", words("Gains"), *axes)
    plot.note = words("Rows are taken from the most positive score down.")
    plot.guide([(0, 0), (1, 1)])

    def draw(plot: Plot, each: Series) -> None:
        line(lookup, plot, each.style, [(0, 0), *each.columns()], each.columns(of_r=True))

    return chart(lookup, plot, list(series(lookup, "gains", models)), draw)
