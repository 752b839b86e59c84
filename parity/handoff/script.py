"""reproduce.R: the bridge's R code, and the calls that the bridge made of it.

It is written from the results alone, so it holds no rows, and `parity render` gives the same.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from parity.handoff import documents
from parity.handoff.columns import Column, columns
from parity.handoff.r_text import Code, arguments, literal, string
from parity.model.layout import ModelLayout
from parity.model.results import Results
from parity.model.sample import Grouping, Model, Sample
from parity.reference import sources
from parity.reference.runtime import PACKAGES
from parity.reference.steps import Step, r_settings, steps


def reproduce_script(results: Results) -> bytes:
    outline, layout = _outline(results), results.layout
    headings = {column: string(name) for column, name in columns(layout).items()}
    groups = [
        f"groups_of({headings[Column('group', each.column)]}, {string(each.column)}, "
        f"{literal(each.labels, 2, 30)})"
        for each in layout.groupings
    ]
    versions = results.provenance.r
    return documents.render(
        "reproduce.R",
        report=string(results.id),
        checks=len(results.checks),
        packages=literal(PACKAGES),
        versions=literal({name: versions.get(name) for name in ("R", *PACKAGES)}, taken=18),
        statistics=[path.read_text(encoding="utf-8").strip() for path in sources.STATISTICS],
        binary=outline.binary,
        classes=literal(results.classes, taken=11),
        truth=layout.truth_column is not None and headings[Column("class", layout.truth_column)],
        models=literal([_model(model, headings, outline) for model in layout.models], taken=10),
        groups=groups,
        settings=literal(r_settings(outline, results.settings), taken=12),
        calls=list(_calls(steps(outline, results.settings), outline)),
        tolerances={
            string(kind): (f"{each.relative:g}", f"{each.absolute:g}")
            for kind, each in results.tolerances.items()
        },
    )


def _outline(results: Results) -> Sample:
    """A sample of the right shape and without values, which is all that planning looks at."""
    layout, nothing = results.layout, np.empty(0)
    return Sample(
        classes=results.classes,
        source=results.source,
        truth=np.broadcast_to(np.int32(0), results.rows_analysed),
        counts=np.array([results.rows_analysed]) if layout.truth_column is None else None,
        prevalence=layout.prevalence,
        models=tuple(
            Model(
                **{name: getattr(model, name) for name in model.__struct_fields__},
                predicted=None if model.pred_column is None else nothing.astype(np.int32),
                score=nothing if model.score_columns and len(results.classes) == 2 else None,
                proba=nothing if len(model.score_columns) > 1 else None,
            )
            for model in layout.models
        ),
        groupings=tuple(
            Grouping(g.column, g.labels, np.arange(len(g.sizes), dtype=np.int32).repeat(g.sizes))
            for g in layout.groupings
        ),
    )


def _model(model: ModelLayout, headings: dict[Column, str], outline: Sample) -> dict[str, Any]:
    scores = [
        Code(f"scores_in({headings[Column('number', name)]}, {headings[Column('exact', name)]})")
        for name in model.score_columns
    ]
    pred = model.pred_column
    return {
        "name": model.name,
        "predicted": pred and Code(f"labels_in({headings[Column('class', pred)]}, classes)"),
        "score": scores[0] if scores and outline.binary else None,
        "proba": Code("cbind(\n      " + ",\n      ".join(scores) + ")") if scores[1:] else None,
        "threshold": model.threshold,
    }


def _calls(planned: Sequence[Step], outline: Sample) -> Iterator[str]:
    """Under a comment for each model. Subgroups that get the same calls share a loop."""
    for model, own in groupby(planned, lambda step: step.model):
        yield f"\n# {'Between the models' if model is None else f'Model {string(model)}'}"
        for grouped, together in groupby(own, lambda step: step.group is not None):
            some = list(together)
            calls = list(dict.fromkeys(_call(step, loop=grouped) for step in some))
            group_count = sum(len(grouping.labels) for grouping in outline.groupings)
            if grouped and len(calls) * group_count == len(some):
                yield "for (group in seq_along(groups)) {"
                yield from (f"  {call}" for call in calls)
                yield "}"
            else:
                yield from (_call(step, loop=False) for step in some)


def _call(step: Step, *, loop: bool) -> str:
    named = step.arguments | ({"group": Code("group")} if loop else {})
    return f"record({step.function}({', '.join(['audit', *arguments(named, 2)])}))"
