"""Does each rating grade default as often as it is meant to?"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from parity.model.layout import GroupingLayout
from parity.model.place import At
from parity.report.content.blocks import fitted, forests
from parity.report.content.entries import Lookup
from parity.report.content.measured import quotable
from parity.report.content.probability_charts import stated_prevalence
from parity.report.content.tables import Grid, Heading, crossed, models, statistics
from parity.report.document import Block, FigureBlock, Section, lede
from parity.report.figures.drawing import COLOURS, Style
from parity.report.findings import Finding

RATES = ("grade_predicted_rate", "grade_observed_rate")
MOST_GRADES_ON_PAGE_ONE = 14


def _by_risk(lookup: Lookup, grades: GroupingLayout, model: str) -> list[tuple[str, str]]:
    """Label and name of each grade, by its mean probability. Spelling would give A, AA, AAA, B."""

    def risk(grade: tuple[str, str]) -> tuple[bool, float]:
        check = lookup.find(RATES[0], model, group=grade[1])
        unknown = grades.unknown is not None and grade[0] == grades.labels[grades.unknown]
        return unknown, (check.python if check else None) or 0

    return sorted(zip(grades.labels, grades.names, strict=True), key=risk)


def _columns(lookup: Lookup, model: Heading, at: str | None = None) -> list[Heading]:
    words, styles = lookup.words, dict(zip(RATES, (Style(COLOURS[-1]), model.style), strict=True))
    short = {"grade_p_value": words("p, too many"), "grade_fewer_p_value": words("p, too few")}
    columns = []
    for row in lookup.statistics("grades", "timed_grades"):
        place: dict[str, Any] = {"statistic": row.id, **model.place}
        label = short.get(row.id, "")
        if at and row.id in RATES:
            label = words("{name} at the stated prevalence", name=words(row.label))
            place["at"] = at
        columns.append(Heading(label, place, style=styles.get(row.id)))
    return columns


def _said(lookup: Lookup) -> str:
    return lookup.words("The one-sided tests ask whether a grade has too many events, or too few.")


def _whole(lookup: Lookup, grades: GroupingLayout, model: Heading) -> list[FigureBlock]:
    words, at = lookup.words, stated_prevalence(lookup)
    rows = [
        Heading(label, {"group": name}) for label, name in _by_risk(lookup, grades, model.label)
    ]
    columns = _columns(lookup, model, at) + (statistics(RATES, **model.place) if at else [])
    title = words("Observed against predicted, by {column}", column=grades.column)
    said = [words("In order of risk. A rate of 0 is drawn at the left end of the scale.")]
    if lookup.rows.get(("grades", "grade_p_value")):
        said.append(_said(lookup))
    grid = crossed(
        lookup,
        lookup.titled(title, model.label),
        grades.column,
        rows,
        columns,
        *said,
        counted=False,
    )
    return forests(grid, "grades", log=True)


def _within(lookup: Lookup, grades: GroupingLayout, model: Heading) -> Iterator[Grid]:
    """The grades of each segment, as one table for each column of segments."""
    order, columns = _by_risk(lookup, grades, model.label), _columns(lookup, model)
    for grouping in lookup.results.layout.groupings:
        rows = [
            Heading(f"{segment} · {label}", {"group": name, "at": At("grade", label)})
            for segment, name in zip(grouping.labels, grouping.names, strict=True)
            for label, _ in order
        ]
        title = lookup.words("Grades within each {column}", column=grouping.column)
        title, corner = lookup.titled(title, model.label), f"{grouping.column} · {grades.column}"
        grid = crossed(lookup, title, corner, rows, columns, _said(lookup), counted=False)
        yield replace(grid, rows=[row for row in grid.rows if row.estimates[0].value > 0]).tidied()


def section(lookup: Lookup) -> Section:
    words, grades = lookup.words, lookup.results.layout.grades
    blocks: list[Block] = [lede(words("Whether each grade has as many events as was predicted."))]
    if grades is None:
        return Section("", [])
    for model in models(lookup):
        blocks += [
            *lookup.unseen(_whole(lookup, grades, model)),
            *fitted(*_within(lookup, grades, model)),
        ]
    return Section(words("Rating grades"), blocks)


def lead(lookup: Lookup) -> list[FigureBlock]:
    grades = lookup.results.layout.grades
    few = grades and len(grades.labels) <= MOST_GRADES_ON_PAGE_ONE
    return _whole(lookup, grades, models(lookup)[0]) if grades and few else []


def conclusion(lookup: Lookup) -> Iterator[str]:
    words, grades, model = lookup.words, lookup.results.layout.grades, next(iter(lookup.facts))
    order = _by_risk(lookup, grades, model) if grades else []
    tests = {label: quotable(lookup, "grade_p_value", model, group=name) for label, name in order}
    if not tests or not all(tests.values()):
        return
    limit = round(1 - lookup.settings.level, 10)
    values = {"total": len(tests), "limit": f"{limit:g}"}
    if beyond := [label for label, test in tests.items() if test and test.value < limit]:
        yield words(
            "Of {total} grades, these have more events than predicted, at p below {limit}: "
            "{names}.",
            names=words.series(beyond),
            **values,
        )
    else:
        yield words(
            "The data do not show more events than predicted in any of the {total} grades, at p "
            "below {limit}.",
            **values,
        )


FINDING = Finding(order=40, section=section, rank=40, lead=lead, conclusion=conclusion)
