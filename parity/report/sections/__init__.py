"""The sections of a report, put together as one Document."""

from collections.abc import Iterator
from dataclasses import replace

from parity.model.results import Results
from parity.report import checklist
from parity.report.content.entries import Medium
from parity.report.content.page import Page
from parity.report.document import (
    Document,
    Paragraph,
    Section,
    Span,
    TableBlock,
    TableColumn,
    TableRow,
    below,
    text,
)
from parity.report.findings import findings
from parity.report.sections import appendix, claims, criteria, failures, methods, rows, summary
from parity.report.sections.verdicts import verdict_word
from parity.report.text.language import Words


def document(results: Results, medium: Medium = "screen") -> Document:
    page = Page(results, Words(results.settings), medium)
    words = page.words
    sections = [
        summary.section(page),
        failures.disagreements(page),
        failures.unchecked(page),
        claims.section(page),
        criteria.section(page),
        rows.section(page),
        *_findings(page),
        methods.section(page),
        _signatures(page),
    ]
    sections = [each for each in sections if each.blocks]
    sections.append(appendix.section(page))
    sections[-1:-1] = list(checklist.sections(page, sections))
    before, between, after = words("page {page} of {pages}", page="|", pages="|").split("|")
    return Document(
        title=summary.title(page),
        lang=words.lang,
        foot=text(words("Report {id}", id=results.id), *_warnings(page)),
        page_of_pages=(before, between, after),
        contents=words("Contents"),
        summary=words("Summary"),
        sections=sections,
    )


def _findings(page: Page) -> Iterator[Section]:
    for id, finding in findings().items():
        section = finding.section(page)
        if not all(isinstance(block, Paragraph) for block in section.blocks):
            yield replace(section, id=id)


def _warnings(page: Page) -> Iterator[Span]:
    """So that no page can be taken alone for a pass."""
    words, results = page.words, page.results
    if results.verdict != "pass":
        yield Span(
            f"· {verdict_word(page)}", "mismatch" if results.verdict == "fail" else "unchecked"
        )
    if results.claims_verdict == "fail":
        yield Span("· " + words("Claims do not hold"), "mismatch")
    if results.criteria_verdict == "fail":
        yield Span("· " + words("Criteria not met"), "mismatch")


def _signatures(page: Page) -> Section:
    words, settings = page.words, page.settings
    reviewed = words("I have reviewed the results and warnings of report {id}.", id=page.results.id)
    roles = [
        (words("Preparer"), words("The data and settings are those intended."), settings.preparer),
        (words("Reviewer"), reviewed, settings.reviewer),
    ]
    heads = words("Role and meaning"), words("Name"), words("Signature"), words("Date")
    columns = [TableColumn(head, width=w) for head, w in zip(heads, (36, 24, 26, 14), strict=True)]
    lines = [
        TableRow([text(Span(role, "strong"), below(meaning)), text(name), (), ()])
        for role, meaning, name in roles
    ]
    title = words("Signatures")
    return Section(title, [TableBlock(title, columns, lines, kind="signatures")], "signatures")
