"""Can the probabilities be believed, and are they of use?"""

from collections.abc import Iterator

from parity.model.place import spelt
from parity.report.content.entries import Lookup
from parity.report.content.tables import (
    Heading,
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
from parity.report.figures.calibration import calibration_chart, decision_chart
from parity.report.figures.plot import COLOURS, Style
from parity.report.findings.discrimination import RANKING

LINE = ("calibration_intercept", "calibration_slope", "observed_expected")


def stated_prevalence(lookup: Lookup) -> str | None:
    """The `at` to lead with. Results of an earlier release have no values there."""
    at = spelt(lookup.results.layout.at_prevalence)
    return at if any(lookup.find("brier", model, at=at) for model in lookup.facts) else None


def section(lookup: Lookup) -> Section:
    words, at = lookup.words, stated_prevalence(lookup)
    plots = [calibration_chart(lookup, [model], at) for model in lookup.facts]
    plots.append(decision_chart(lookup, list(lookup.facts), at) if lookup.binary else None)
    names = [*LINE, *(row.id for row in lookup.statistics("probabilities"))]
    rows = statistics(name for name in names if name not in RANKING)
    columns = models(lookup)
    if at:
        sides = {at: words("At the stated prevalence"), None: words("In the sample")}
        columns = under_models(lookup, [Heading(text, {"at": at}) for at, text in sides.items()])
    ideal = words("Ideally the intercept is 0, and the slope and observed/expected are 1.")
    said = [ideal] if lookup.binary else []
    whole = crossed(
        lookup, words("Fit of the probabilities"), words("Measure"), rows, columns, *said
    )
    return Section(
        "calibration",
        words("Calibration and net benefit") if lookup.binary else words("Calibration"),
        words("Whether events happen as often as the probabilities say."),
        [plot for plot in plots if plot],
        [*fitted(whole), *([] if lookup.binary else _by_class(lookup, ideal)), *_grades(lookup)],
    )


def _by_class(lookup: Lookup, ideal: str) -> list[Table]:
    words = lookup.words
    classes = [Heading(label, {"class_": label}) for label in lookup.results.classes]
    columns = under_models(lookup, statistics(LINE if len(lookup.facts) == 1 else LINE[:2]))
    table = crossed(lookup, words("Calibration by class"), words("Class"), classes, columns, ideal)
    return fitted(lowest(lookup, table, "calibration_slope"))


def _grades(lookup: Lookup) -> Iterator[Table]:
    grades, words = lookup.results.layout.grades, lookup.words
    if grades is None:
        return
    pairs = zip(grades.labels, grades.names, strict=True)
    rows = [Heading(label, {"group": name}) for label, name in pairs]
    at = stated_prevalence(lookup)
    for model in models(lookup):
        styles = {"grade_predicted_rate": Style(COLOURS[-1]), "grade_observed_rate": model.style}
        columns = []
        for row in lookup.statistics("grades"):
            place = {"statistic": row.id, **model.place}
            if at and row.id in styles:
                label = words("{name} at the stated prevalence", name=words(row.label))
                columns.append(Heading(label, {**place, "at": at}, style=styles[row.id]))
            else:
                columns.append(Heading("", place, style=styles.get(row.id)))
        if at:
            columns += statistics(styles, **model.place)
        title = words("Observed against predicted, by {column}", column=grades.column)
        title += f" · {model.label}" * (len(lookup.facts) > 1)
        table = crossed(lookup, title, grades.column, rows, columns, counted=False)
        yield from forests(table, "grades")
