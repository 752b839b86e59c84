"""reproduce.R: the bridge's R code, and the plan that the bridge ran it on.

It is written from the results alone, so it holds no rows, and `parity render` gives the same.
"""

import csv
import io
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from parity.catalogue import source_of
from parity.catalogue.plan import plan_of
from parity.handoff import documents, expected
from parity.handoff.columns import Column, Kind, columns, labels_in, targets
from parity.model.criteria import Conversion, Criterion, Judgement
from parity.model.results import Results
from parity.reference import sources
from parity.reference.batches import batches, r_settings
from parity.reference.runtime import ADD_ON_PACKAGES, OPTIONAL_PACKAGES, PACKAGES


class Judged(NamedTuple):
    """Checks of one criterion that follow each other, and are converted and reported alike."""

    criterion: Criterion
    checks: list[int]
    conversion: Conversion | None
    """None for a change that has no earlier value."""
    reported: str


def reproduce_script(results: Results) -> bytes:
    layout, headings = results.layout, columns(results.layout)
    versions, packages = results.provenance.r, needed_packages(results)

    def heading(kind: Kind, source: str) -> str:
        return headings[Column(kind, source)]

    return documents.render(
        "reproduce.R",
        results=results,
        layout=layout,
        design=layout.design,
        targets=targets(layout, results.classes),
        checks=len(expected.checks(results)),
        packages=packages,
        versions={name: versions.get(name) for name in ("R", *packages)},
        statistics=[path.read_text(encoding="utf-8").strip() for path in sources.STATISTICS],
        headings=headings,
        heading=heading,
        levels=labels_in(layout, results.classes),
        settings=r_settings(layout, results.settings),
        criteria=list(_judged(results, results.criteria)),
        watched=list(_judged(results, results.watched)),
    )


def needed_packages(results: Results) -> tuple[str, ...]:
    """Those that gave a number, or would have if R had run."""
    checks, settings = expected.checks(results), results.settings
    called = " ".join({source_of(check, settings)[0] for check in checks})
    needs = {
        "boot": settings.bootstrap,
        "survey": settings.designed,
        "survival": settings.designed or results.layout.follow_up,
        "prodlim": results.layout.follow_up,
    }
    further = (*OPTIONAL_PACKAGES, *ADD_ON_PACKAGES)
    return (*PACKAGES, *(name for name in further if needs.get(name) or f"{name}::" in called))


def _judged(results: Results, criteria: tuple[Criterion, ...]) -> Iterator[Judged]:
    numbers = {check.key: row for row, check in enumerate(results.checks, 1)}
    changes = results.previous.all_changes if results.previous else {}
    for criterion in criteria:

        def treatment(
            of: Judgement, criterion: Criterion = criterion
        ) -> tuple[Conversion | None, str]:
            before = changes.get(criterion.key(of)) if criterion.change else None
            return None if before and before.before is None else of.conversion, of.status

        for (conversion, status), alike in groupby(criterion.outcomes, treatment):
            yield Judged(
                criterion, [numbers[criterion.key(of)] for of in alike], conversion, status
            )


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
