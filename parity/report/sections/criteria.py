"""The user's limits: acceptance criteria, and those that are only watched."""

from collections.abc import Iterator, Sequence

from parity.model.check import Verdict
from parity.model.criteria import Criterion
from parity.report.content.criteria import CriterionView
from parity.report.content.entries import Lookup
from parity.report.document import (
    Banner,
    Block,
    Section,
    Span,
    TableBlock,
    TableColumn,
    TableRow,
    below,
    lede,
    text,
)

MOST_NAMED_ON_PAGE_ONE = 4


def _briefly(lookup: Lookup, criteria: Sequence[Criterion], most: int) -> Iterator[Span]:
    yield from (below(CriterionView(lookup, each).in_brief) for each in criteria[:most])
    if rest := len(criteria[most:]):
        yield below(lookup.words("Under “Acceptance criteria”: {count} more.", count=rest))


def banners(lookup: Lookup) -> Iterator[Banner]:
    words, results = lookup.words, lookup.results
    if criteria := results.criteria:
        unchecked = [each for each in criteria if each.status == "unchecked"]
        unmet = [each for each in criteria if each.status not in ("met", "unchecked")]
        named = unmet or unchecked or criteria
        counts, said = {"count": len(named), "total": len(criteria)}, []
        if unmet:
            word = words("NOT MET")
            headline = words("Acceptance criteria not met: {count} of {total}.", **counts)
            if any(each.status == "disputed" for each in unmet):
                said.append(words("A value that R disagrees with meets no criterion."))
            checks = (lookup.by_key[c.key(outcome)] for c in criteria for outcome in c.outcomes)
            if any(check.status == "unchecked" for check in checks):
                said.append(words("R did not check all of the values."))
        elif unchecked:
            word = words("NOT CHECKED")
            headline = words(
                "Acceptance criteria that hold in Python, but that R did not check: {count} of "
                "{total}.",
                **counts,
            )
        else:
            word, said = words("MET"), [words("R confirms every value.")]
            headline = words("Acceptance criteria met: {count} of {total}.", **counts)
        lines = _briefly(lookup, named, MOST_NAMED_ON_PAGE_ONE if unmet else 3)
        spans = text(Span(headline, "strong"), *said, *lines)
        yield Banner("criteria-verdict", results.criteria_verdict or "incomplete", word, spans)
    if watched := results.watched:
        missed = [each for each in watched if each.status not in ("met", "unchecked")]
        counts = {"count": len(missed), "total": len(watched)}
        headline = words("Watched limits that are missed: {count} of {total}.", **counts)
        lines = _briefly(lookup, missed, MOST_NAMED_ON_PAGE_ONE)
        spans = text(Span(headline, "strong"), words("They change no verdict."), *lines)
        amber: Verdict = "pass" if all(each.status == "met" for each in watched) else "incomplete"
        word = (
            words("WATCH")
            if missed
            else words("CLEAR")
            if amber == "pass"
            else words("NOT CHECKED")
        )
        yield Banner("watched", amber, word, spans)


def section(lookup: Lookup) -> Section:
    words, results, blocks = lookup.words, lookup.results, list[Block]()
    title = words("Acceptance criteria")
    if results.criteria or results.watched:
        said = words(
            "A criterion is met when every value that it covers is defined, agrees with R and lies "
            "within the limit. A value within tolerance of the limit counts as equal to it."
        )
        blocks.append(lede(said))
    if results.criteria:
        blocks.append(_table(lookup, title, results.criteria, watched=False))
    if results.watched:
        blocks.append(_table(lookup, words("Watched limits"), results.watched, watched=True))
    return Section(title, blocks, "criteria")


def _table(
    lookup: Lookup, caption: str, criteria: Sequence[Criterion], watched: bool
) -> TableBlock:
    words, rows = lookup.words, []
    for view in (CriterionView(lookup, each) for each in criteria):
        subject = text(view.sentence, below(view.criterion.text, "code"))
        for judged in view.values:
            entry, check = judged.entry, judged.entry.check
            reason = words(check.reason) if check.reason and check.python is None else ""
            state = "unchecked" if watched and judged.state == "mismatch" else judged.state
            cells = [
                subject,
                text(judged.place, below(reason), below(entry.other_method or "")),
                text(Span(entry.python, "strong")),
                text(entry.r),
                text(Span(judged.word, state)),
            ]
            rows.append(TableRow(cells, failed=state == "mismatch"))
            subject = ()
        if view.not_shown:
            count = f"{view.not_shown:,}"
            said = words("{count} more are in report.html and results.json.", count=count)
            rows.append(TableRow([text(below(said)), (), (), (), ()]))
    columns = [
        TableColumn(words("Criterion"), width=42),
        TableColumn(words("Applies to")),
        *(TableColumn(side, "number", width=9) for side in ("Python", "R")),
        TableColumn(words("Status"), "remark", width=13),
    ]
    return TableBlock(caption, columns, rows, kind="listing")
