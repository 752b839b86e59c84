"""Page 1, which must stand alone."""

from collections.abc import Iterable, Iterator

from parity.model.lists import first_few, how_many_fit
from parity.report.content.page import Page
from parity.report.content.study import class_rows, design
from parity.report.document import (
    Block,
    Bullets,
    Facts,
    Gallery,
    Paragraph,
    Section,
    Span,
    Title,
    text,
    width_of,
)
from parity.report.figures.drawing import FULL, HALF
from parity.report.findings import findings
from parity.report.sections import claims, criteria, headlines, verdicts
from parity.report.sections.conclusion import conclusion


def title(page: Page) -> str:
    return page.settings.title or page.words("Classifier audit")


def section(page: Page) -> Section:
    words, results = page.words, page.results
    assumed = [words(each.statement) for each in results.assumed]
    notes = [words(each) for each in results.cautions]
    if results.left_out:
        notes.append(
            words(
                "Some statistics have no sound method under this design. The section “Flow of "
                "rows” names them, with the reasons."
            )
        )
    concluded = text(Span(words("Conclusion."), "strong"), conclusion(page))
    parts: dict[str, Iterable[Block]] = {
        "heading": [_heading(page)],
        "statements": _bullets(words("The author states, and every result rests on it"), assumed),
        "verdicts": [verdicts.banner(page)],
        "claims_verdict": claims.banner(page),
        "criteria_verdict": criteria.banners(page),
        "notices": [block for finding in findings().values() for block in finding.notices(page)],
        "conclusion": [Paragraph(concluded, "prose")],
        "facts": [Facts([(words("Design"), design(page)), *_facts(page)])],
        "notes": _bullets(words("Read with care"), notes),
        "headlines": headlines.first_model(page),
        "lead": _lead(page),
        "all_models": headlines.all_models(page),
    }
    found = [Section("", list(blocks), id) for id, blocks in parts.items()]
    page.printed_first = set(page.printed)
    return Section("", [part for part in found if part.blocks], "summary")


def _bullets(caption: str, items: list[str]) -> list[Block]:
    return [Bullets(Span(caption, "unchecked"), list(dict.fromkeys(items)))] if items else []


def _heading(page: Page) -> Title:
    words, settings, results = page.words, page.settings, page.results
    names = list(page.facts)
    columns = first_few(names, how_many_fit((len(name) + 2 for name in names), 110))
    model = f"{settings.model_name} ({columns})" if settings.model_name else columns
    data = " — ".join(filter(None, (results.source.name, settings.data_description)))
    subject = {
        words("Models") if page.several else words("Model"): model,
        words("Version"): settings.model_version,
        words("Data"): data,
    }
    lines = [
        text(
            *(
                span
                for name, value in line.items()
                if value
                for span in text(Span(name, "strong"), value)
            )
        )
        for line in (subject, {words("Intended use"): settings.intended_use})
    ]
    report = words("Report {id}", id=results.id)
    above = words("Python against R: audit report"), f"{report} · {results.created[:10]}"
    return Title(title(page), above, [line for line in lines if line])


def _facts(page: Page) -> Iterator[tuple[str, str]]:
    words, results, settings, lead = page.words, page.results, page.settings, page.models[0]

    def whose(name: str, values: Iterable[object]) -> str:
        return f"{name} · {lead.name}" if len(set(values)) > 1 else name

    if results.source.rows_excluded:
        yield words("Rows read"), f"{results.source.rows_read:,}"
        yield words("Excluded"), f"{results.source.rows_excluded:,}"
    if page.binary:
        if by_horizon := page.find("events", lead.name):
            yield words(page.row(by_horizon).label), page.entry(by_horizon).python
        elif not results.layout.follow_up:
            yield from ((words("Events"), count) for count in class_rows(page)[:1])
        if check := page.find("prevalence", lead.name):
            name = (
                words("Weighted prevalence") if settings.sampling_weights else words("Prevalence")
            )
            stated = settings.prevalence is not None
            yield words("Stated prevalence") if stated else name, page.entry(check).python
        yield words("Positive class"), page.named(results.classes[0])
        if lead.facts.roc_from == "scores":
            direction = words("Higher is positive") if lead.higher else words("Lower is positive")
            yield whose(words("Direction"), (each.higher for each in page.models)), direction
    elif not results.layout.labels:
        yield words("Classes"), f"{len(results.classes):,}"
        if shares := results.layout.prevalence:
            pairs = zip(results.classes, shares, strict=True)
            named = [f"{page.named(label)} {share:g}" for label, share in pairs]
            yield words("Stated prevalence"), first_few(named, 6)
    yield whose(words("Decision"), (each.decision for each in page.models)), lead.decision
    for finding in findings().values():
        yield from finding.facts(page)


def _lead(page: Page) -> list[Block]:
    """One row of figures, filled by the findings in the order of their rank."""
    blocks, room = list[Block](), float(FULL)
    for finding in sorted(findings().values(), key=lambda finding: finding.rank):
        for block in finding.lead(page) if room >= HALF else ():
            if block and width_of(block) <= room:
                blocks.append(block)
                page.on_page_one.add(block.caption)
                room -= width_of(block)
    return [Gallery(blocks)] if blocks else []
