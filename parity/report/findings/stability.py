"""Is it the same in every fold, and as last time?"""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from parity.catalogue import HEADLINE
from parity.model.check import Check, Status
from parity.model.previous import Change
from parity.model.settings import flag_name
from parity.report.content.entries import BRIEF, Entry, Lookup
from parity.report.content.measured import Measured
from parity.report.content.model import named
from parity.report.content.tables import Heading, Row, Section, Table, fitted, forests, models
from parity.report.figures.plot import GUIDE, Style

MOST_FOLDS_IN_PDF = 10
NOT_BY_FOLD = ("no_information_rate", "macro_f1_of_averages")


def folds(lookup: Lookup) -> Section:
    words = lookup.words
    lede = words(
        "The pooled value takes all rows at once; the mean gives each fold the same say. They "
        "differ when folds differ in size or prevalence, when a measure is a ratio, and, for the "
        "AUC, because pooling also ranks one fold's scores against another's. The SD shows spread, "
        "and is no standard error."
    )
    return Section("folds", words("Folds"), lede, (), fitted(*_fold_tables(lookup)))


def _fold_tables(lookup: Lookup) -> Iterator[Table]:
    words, layout = lookup.words, lookup.results.layout.folds
    if layout is None:
        return
    names = [*named(lookup, HEADLINE), "kappa_quadratic", "brier"]
    names = ["rows", *(n for n in names if n not in NOT_BY_FOLD)]
    each = list(zip(layout.labels, layout.names, strict=True))
    said = []
    if lookup.for_pdf and len(each) > MOST_FOLDS_IN_PDF:
        each, said = [], [words("report.html has each fold's values.")]
    for model in lookup.facts:

        def cells(form: str, group: str | None = None, model: str = model) -> list[Measured | None]:
            found = (lookup.find(form.format(name), model, group=group) for name in names)
            return [Measured(lookup.entry(check, BRIEF)) if check else None for check in found]

        rows = [
            Row(words("Pooled"), cells("{}"), strong=True),
            Row(words("Mean of the folds"), cells("{}_fold_mean"), strong=True),
            Row(words("SD of the folds"), cells("{}_fold_sd")),
            *(Row(label, cells("{}", name)) for label, name in each),
        ]
        title = words("{model} by {column}", model=model, column=layout.column)
        yield Table(lookup, title, layout.column, [Heading("")] * len(names), rows, said).tidied()


def change(lookup: Lookup) -> Section:
    words, previous = lookup.words, lookup.results.previous
    if previous is None:
        return Section("change", "", "")
    rows, date = f"{previous.rows_analysed:,}", previous.created[:10]
    said = [
        words(
            "Before: report {id} of {date}, on {rows} rows of {source}.",
            id=previous.id,
            date=date,
            rows=rows,
            source=previous.source_name,
        ),
        words("The data are the same.") if previous.same_data else "",
        words("A change is now minus before. It has no interval: the audits may share rows."),
    ]
    if previous.model_version:
        said.insert(1, words("Its model's version was {name}.", name=previous.model_version))
    if previous.verdict != "pass":
        said.append(words("R did not confirm all of the earlier audit."))
    if previous.level != lookup.settings.level:
        said.append(words("Its intervals are at {level}.", level=f"{previous.level * 100:g}%"))
    unset = words("not given")
    for each in previous.other_settings:
        before, now, flag = each.before or unset, each.now or unset, flag_name(each.name)
        said.append(words("{flag} was {before}, and is {now}.", flag=flag, before=before, now=now))
    tables = [
        table
        for model in models(lookup)
        for table in _change_tables(lookup, model, previous.changes)
    ]
    return Section(
        "change", words("Change since the earlier audit"), words.paragraph(said), (), tables
    )


def _change_tables(lookup: Lookup, model: Heading, changes: tuple[Change, ...]) -> list[Table]:
    words, own = lookup.words, [each for each in changes if each.model == model.label]
    if not own:
        return []
    columns = [
        Heading(words("Before"), style=Style(GUIDE)),
        Heading(words("Now"), style=model.style),
        Heading(words("Change")),
    ]
    rows = [_change_row(lookup, each) for each in own]
    said = []
    if own[0].model_before != model.label:
        said.append(words("It was called {name} before.", name=own[0].model_before))
    title = words("Before and now · {model}", model=model.label)
    table = Table(lookup, title, words("Measure"), columns, rows, said, counted=False).tidied()
    # Only shares can stand on one scale.
    shares = [
        row for row in table.rows if all(c.estimate.row.range[1] == 1 for c in row.cells if c)
    ]
    others = replace(table, rows=[row for row in table.rows if row not in shares])
    return [*(forests(replace(table, rows=shares), "change") if shares else ()), *fitted(others)]


def _change_row(lookup: Lookup, change: Change) -> Row:
    """The earlier values are dressed as checks, to be printed like all others."""
    check = lookup.by_key[change.key]
    now = Measured.of(lookup, check)
    # Results do not keep R's side of an earlier disagreement.
    status: Status = "unchecked" if change.status_before == "mismatch" else change.status_before

    def then(like: Check, value: float | None) -> Check:
        return structs.replace(like, python=value, r=value, status=status, reason=None, method=None)

    interval = None
    if now.interval and change.lower_before is not None:
        ends = map(then, now.interval.checks, (change.lower_before, change.upper_before))
        interval = Entry(lookup, tuple(ends), BRIEF)
    before = Measured(lookup.entry(then(check, change.before), BRIEF), interval=interval)
    moved = structs.replace(check, python=change.python, r=change.r, reason=None)
    name = lookup.words("{name} at the stated prevalence", name=now.name) if check.at else now.name
    label = " · ".join(filter(None, (name, None if lookup.binary else change.class_)))
    return Row(label, [before, now, Measured(lookup.entry(moved, BRIEF))])
