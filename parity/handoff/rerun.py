"""The bundle's audit.toml. It reruns from data.csv, and names nothing outside the bundle."""

from collections.abc import Iterable
from dataclasses import replace

from parity.handoff import rows_file
from parity.handoff.columns import Column, cluster_column, columns, weight_column
from parity.handoff.manifest import Contents
from parity.model.delivery import Delivery
from parity.model.job import Job
from parity.model.layout import Layout
from parity.model.results import Results
from parity.model.settings import Settings
from parity.store import audit_file


def audit_toml(results: Results, contents: Contents, *, pdf: bool) -> bytes:
    escaped, is_matrix = rows_file.needs_guard(results), results.layout.truth_column is None
    settings = replace(
        audit_file.resolved(results),
        join=None,
        logo=None,
        css=None,
        templates=None,
        claims=contents.claims,
        previous=contents.previous,
    )
    if not contents.has_data:
        remark = "This bundle holds no rows. Give the input file with --data FILE."
        job = Job(settings=settings, delivery=Delivery(pdf=pdf))
        return audit_file.as_text(job, remark).encode()
    settings = replace(
        _as_in_data_csv(settings, results.layout),
        matrix="data.csv" if is_matrix else None,
        rows="truth" if is_matrix else None,
        on=(),
        by_line=False,
        where=(),
        softmax=False,
        header=True,
        unmatched="stop",
        format=None,
        sheet=None,
        header_row=None,
        decimal="point",
        delimiter=None if escaped else ",",
        encoding=None if escaped else "utf-8",
    )
    job = Job(
        settings=settings,
        delivery=Delivery(pdf=pdf),
        data=None if is_matrix else "data.csv",
        escaped=escaped,
    )
    remark = "results.json has the settings with which the original input was read."
    return audit_file.as_text(job, remark).encode()


def _as_in_data_csv(settings: Settings, layout: Layout) -> Settings:
    """A column that serves in two ways has a second heading there, a cell of several labels is a
    column for each, and one-hot columns are one."""
    headings, cluster, weight = columns(layout), cluster_column(layout), weight_column(layout)
    split = {name.rpartition("[")[0] for name in headings.values() if layout.labels}

    def named(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(f"{name}[*]" if name in split else name for name in names)

    calls = named((*settings.pred, *settings.comparator))
    if not layout.labels:
        merged = (model.pred_column for model in layout.models if model.pred_column)
        calls = tuple(b if "*" in a else a for a, b in zip(calls, merged, strict=False))
    return replace(
        settings,
        truth=settings.truth and named([settings.truth])[0],
        pred=calls[: len(settings.pred)],
        comparator=calls[len(settings.pred) :],
        score=named(settings.score),
        proba=named(settings.proba),
        separator=None,
        cluster=cluster and headings[cluster],
        weight=weight and headings[weight],
        weight_type=layout.design.weight_type,
        carry=tuple(headings[Column("carried", name)] for name in layout.carried),
        equivocal=(layout.equivocal_name,) if layout.equivocal else (),
    )
