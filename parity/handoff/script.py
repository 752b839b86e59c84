"""reproduce.R: the bridge's R code, and the plan that the bridge ran it on.

It is written from the results alone, so it holds no rows, and `parity render` gives the same.
"""

import csv
import io
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from parity.catalogue.plan import plan_of
from parity.handoff import documents
from parity.handoff.columns import Column, cluster_column, columns, partitions, weight_column
from parity.handoff.r_text import Code, arguments, literal, number, string
from parity.model.criteria import Criterion, Judgement
from parity.model.layout import Layout, ModelLayout
from parity.model.results import Results
from parity.model.shape import Shape
from parity.reference import sources
from parity.reference.batches import batches, r_settings
from parity.reference.runtime import PACKAGES


def reproduce_script(results: Results) -> bytes:
    shape, layout = _shape(results), results.layout
    headings = {column: string(name) for column, name in columns(layout).items()}
    groups = [
        f"groups_of(column({headings[Column('group', each.column)]}), {string(each.column)})"
        for each in partitions(layout)
    ]
    cluster, weight = cluster_column(layout), weight_column(layout)
    counted = weight is not None and weight.kind == "count"
    design = {
        "counts": Code("counts") if layout.truth_column is None else None,
        "groups": Code("groups") if groups else None,
        "clusters": cluster and Code(f"column({headings[cluster]})"),
        "weights": Code(f"column({headings[weight]})") if weight and not counted else None,
    }
    versions, packages = results.provenance.r, needed_packages(results)
    return documents.render(
        "reproduce.R",
        report=string(results.id),
        checks=len(results.checks),
        packages=literal(packages, taken=12),
        versions=literal({name: versions.get(name) for name in ("R", *packages)}, taken=18),
        statistics=[path.read_text(encoding="utf-8").strip() for path in sources.STATISTICS],
        binary=shape.binary,
        classes=literal(results.classes, taken=11),
        readers=list(_readers(layout, headings)),
        repeats=weight and counted and headings[weight],
        truth=layout.truth_column is not None and headings[Column("class", layout.truth_column)],
        models=literal([_model(model, headings, shape) for model in layout.models], taken=10),
        groups=groups,
        design=arguments(design),
        settings=literal(r_settings(layout, results.settings), taken=12),
        tolerances={
            string(kind): (repr(each.relative), repr(each.absolute))
            for kind, each in results.tolerances.items()
        },
        criteria=list(_criteria(results)),
    )


def needed_packages(results: Results) -> tuple[str, ...]:
    settings = results.settings
    resampling = ("boot",) if settings.bootstrap else ()
    return (*PACKAGES, *resampling, *(("survey", "survival") if settings.designed else ()))


def _readers(layout: Layout, headings: dict[Column, str]) -> Iterator[str]:
    """A call that reads each column of data.csv as what it is."""
    levels = {
        Column("group", each.column): literal(each.labels, 2, 30) for each in partitions(layout)
    }
    for model in layout.models:
        if model.equivocal and model.pred_column:
            levels[Column("class", model.pred_column)] = (
                f"c(classes, {string(layout.equivocal_name)})"
            )
    for column, heading in headings.items():
        if column.kind in ("class", "group"):
            yield f"labels_in({heading}, {levels.get(column, 'classes')})"
        elif column.kind == "number":
            yield f"numbers_in({heading}, {headings[Column('exact', column.source)]})"
        elif column.kind == "carried":
            yield f"cells_in({heading})"
        elif column.kind != "exact":
            yield f"as.integer(cells_in({heading}))"


def _criteria(results: Results) -> Iterator[str]:
    """A call for each run of a criterion's checks that are read and reported alike."""
    numbers = {check.key: row for row, check in enumerate(results.checks, 1)}
    changes = results.previous.changes if results.previous else ()
    never_measured = {each.key for each in changes if each.before is None}
    for criterion in results.criteria:

        def treatment(outcome: Judgement, criterion: Criterion = criterion) -> tuple[str, str]:
            undefined = criterion.change and criterion.key(outcome) in never_measured
            return "NA" if undefined else _judged_value(criterion, outcome), outcome.status

        for (value, status), alike in groupby(criterion.outcomes, treatment):
            call = {
                "checks": [numbers[criterion.key(outcome)] for outcome in alike],
                "operators": [limit.operator for limit in criterion.limits],
                "limits": [limit.value for limit in criterion.limits],
                "reported": status,
                "of": None if value == "x" else Code(f"function(x) {value}"),
            }
            listed = ", ".join(arguments(call, 4))
            yield f"judge(results, tolerances, {string(criterion.text)},\n    {listed})"


def _judged_value(criterion: Criterion, outcome: Judgement) -> str:
    """In R, from the check's value x."""
    change = outcome.conversion
    value = {1.0: "x", -1.0: "-x"}.get(change.scale, f"{number(change.scale)} * x")
    if change.inverted:
        value = "1 / x"
    elif change.offset:
        value = f"{value} + {number(change.offset)}"
    return f"abs({value})" if criterion.absolute else value


def _shape(results: Results) -> Shape:
    return Shape(results.classes, results.rows_analysed, results.layout)


def tasks_csv(results: Results) -> bytes:
    """The plan, as the bridge got it. `check` is the row of expected.csv that a task answers."""
    numbers = {check.key: row for row, check in enumerate(results.checks, 1)}
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for place, batch in enumerate(batches(plan_of(results)), 1):
        columns = batch.columns(results.layout)
        if place == 1:
            writer.writerow(["check", "batch", *columns])
        for task, *cells in zip(batch.tasks, *columns.values(), strict=True):
            writer.writerow([numbers.get(task.key, 0), place, *cells])
    return text.getvalue().encode()


def _model(model: ModelLayout, headings: dict[Column, str], shape: Shape) -> dict[str, Any]:
    scores = [Code(f"column({headings[Column('number', name)]})") for name in model.score_columns]
    pred = model.pred_column
    return {
        "name": model.name,
        "predicted": pred and Code(f"column({headings[Column('class', pred)]})"),
        "score": scores[0] if scores and shape.binary else None,
        "proba": Code("cbind(\n      " + ",\n      ".join(scores) + ")") if scores[1:] else None,
        "threshold": model.threshold,
    }
