"""Is it the same as last time?"""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from parity.catalogue import headline
from parity.model.check import Check, Status
from parity.model.previous import Change
from parity.model.settings import flag_name
from parity.report.content.blocks import fitted, forests
from parity.report.content.entries import BRIEF, Entry, Lookup
from parity.report.content.measured import Measured, measured
from parity.report.content.tables import Grid, Heading, Row, crossed, models, statistics
from parity.report.document import Block, Section, lede, note
from parity.report.figures.drawing import GUIDE, Style
from parity.report.findings import Finding


def section(lookup: Lookup) -> Section:
    words, previous = lookup.words, lookup.results.previous
    if previous is None:
        return Section("", [])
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
    shifts = statistics(lookup.statistics("drift"))
    drift = crossed(
        lookup, words("Shift since the earlier audit"), words("Measure"), shifts, models(lookup)
    )
    blocks = [
        lede(words.paragraph(said)),
        *tables,
        *fitted(drift),
        *(note(words(each)) for each in previous.no_psi),
    ]
    return Section(words("Change since the earlier audit"), blocks)


def conclusion(lookup: Lookup) -> Iterator[str]:
    """Of the first model's Gini where page 1 has it, and else of its first measure."""
    previous, model = lookup.results.previous, next(iter(lookup.facts))
    own = {c.statistic: c for c in previous.changes if c.model == model} if previous else {}
    names = sorted(headline(lookup.results), key=lambda name: name != "gini")
    change = next((own[name] for name in names if name in own), None)
    if change and change.status_before != "mismatch":
        before, now, _ = _change_row(lookup, change).estimates
        if before.defined and now.defined and now.status != "mismatch":
            yield lookup.words(
                "The {name} was {before} at the earlier audit, and is now {now}.",
                name=lookup.words.in_sentence(now.estimate.row.label),
                before=before.quoted,
                now=now.quoted,
            )


def headlines(lookup: Lookup, model: str) -> list[Measured | None]:
    return [measured(lookup, row.id, model) for row in lookup.statistics("drift")]


def _change_tables(lookup: Lookup, model: Heading, changes: tuple[Change, ...]) -> list[Block]:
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
    table = Grid(lookup, title, words("Measure"), columns, rows, said, counted=False).tidied()
    # Only shares can stand on one scale.
    shares = [row for row in table.rows if all(c.estimate.row.range[1] == 1 for c in row.estimates)]
    rest = [row for row in table.rows if row not in shares]
    others = replace(
        table, title=words("{title}, on other scales", title=title) if shares else title, rows=rest
    )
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
    label = " · ".join(
        filter(None, (name, None if lookup.binary else lookup.named(change.class_ or "")))
    )
    return Row(label, [before, now, Measured(lookup.entry(moved, BRIEF))])


FINDING = Finding(order=90, section=section, rank=45, headlines=headlines, conclusion=conclusion)
