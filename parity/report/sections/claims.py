"""The user's own numbers: those that fail, with their causes, and those that hold."""

from collections.abc import Iterator, Sequence

from parity.report.content.claims import ClaimRow, Mistake
from parity.report.content.page import Page
from parity.report.document import (
    Banner,
    Block,
    Paragraph,
    Section,
    Span,
    TableBlock,
    TableColumn,
    TableRow,
    below,
    lede,
    note,
    text,
)

MOST_CLAIMS_IN_PDF = 150
MOST_IGNORED_IN_PDF = 30


def banner(page: Page) -> Iterator[Banner]:
    words, claims = page.words, page.claims
    if not page.results.claims:
        return
    said = [words("Each claimed number is judged to the digits it was written with.")]
    if claims.findings:
        first, *others = claims.findings
        said = [first.headline, _reach(page, first)]
        if others:
            said.append(words("Other causes that fit: {count}.", count=len(others)))
    spans = text(
        Span(claims.headline, "strong"), *claims.qualifications, below(words.paragraph(said))
    )
    yield Banner("claims-verdict", claims.verdict, claims.word, spans)


def _reach(page: Page, mistake: Mistake) -> str:
    count, total = f"{mistake.explanation.explains:,}", f"{page.claims.counts['differing']:,}"
    return page.words("It reproduces {count} of the {total} that differ.", count=count, total=total)


def section(page: Page) -> Section:
    words, claims, blocks = page.words, page.claims, list[Block]()
    if failing := [row for row in claims.rows if row.claim.status != "match"]:
        said = words(
            "A claim matches if the value on which Python and R agree rounds to it. For one that "
            "differs, Python recomputed the statistic under each known mistake."
        )
        blocks += [lede(said), _table(page, words("Claims that do not hold"), failing)]
    blocks += map(note, claims.notes)
    if claims.counts["unexplained"]:
        said = words(
            "Unexplained means that no known mistake gives the claimed value. Check that it comes "
            "from the same rows, model and threshold."
        )
        blocks.append(note(said))
    blocks += (_cause(page, mistake) for mistake in claims.findings)
    for reason, ignored in claims.ignored.items():
        shown = ignored[: MOST_IGNORED_IN_PDF if page.for_pdf else None]
        named = "; ".join(f"{claim.name} = {claim.written}" for claim in shown)
        count = Span(words("Ignored: {count}.", count=f"{len(ignored):,}"), "strong")
        blocks.append(note(count, reason, named + ("; …" if len(shown) < len(ignored) else "")))
    return Section(words("Claimed numbers"), blocks, "claims")


def claims_that_hold(page: Page) -> Iterator[Block]:
    if rows := [row for row in page.claims.rows if row.claim.status == "match"]:
        yield _table(page, page.words("Claims that hold"), rows)


def _table(page: Page, caption: str, rows: Sequence[ClaimRow]) -> TableBlock:
    words, shown = page.words, rows[: MOST_CLAIMS_IN_PDF if page.for_pdf else None]
    columns = [
        TableColumn(words("Claim")),
        *(TableColumn(side, "number", width=10) for side in ("Python", "R")),
        TableColumn(words("Claimed"), "number", width=19),
        TableColumn(words("Decimals"), "number", width=8),
        TableColumn(words("Status") + " · " + words("Cause"), "remark", width=25),
    ]
    rest = len(rows) - len(shown)
    said = words("{count} more are in report.html and results.json.", count=f"{rest:,}")
    return TableBlock(
        caption, columns, [*map(_row, shown)], text(said if rest else None), "listing"
    )


def _row(row: ClaimRow) -> TableRow:
    renamed = row.read_as.lower() != row.claim.name.lower()
    cells = [
        text(row.claim.name, below(row.read_as) if renamed else None),
        *map(text, (row.python, row.r, row.claim.written)),
        text(Span(row.digits, "quiet")),
        text(Span(row.status, row.state), below(row.remark)),
    ]
    return TableRow(cells, failed=row.state == "mismatch")


def _cause(page: Page, mistake: Mistake) -> Section:
    words, explanation = page.words, mistake.explanation
    title = words("{number}. {title}", number=explanation.rank, title=mistake.title)
    said = [_reach(page, mistake)]
    if explanation.contradicts:
        count = f"{explanation.contradicts:,}"
        said.append(words("Matching claims that it would have changed: {count}.", count=count))
    values = [f"{row.claim.name} {row.number(each.value)}" for row, each in mistake.named]
    gives = "; ".join([*values, "…"] if len(mistake.fits) > len(values) else values)
    record = [(words("It gives"), text(gives, below(" ".join(mistake.details))))]
    for cause in mistake.causes:
        record.append((words("Mend in Python"), text(Span(cause.python, "code"))))
        record.append((words("Mend in R"), text(Span(cause.r, "code"))))
    rows = [TableRow([text(Span(name, "quiet")), value]) for name, value in record]
    blocks: list[Block] = [
        *(Paragraph(text(words(cause.account))) for cause in mistake.causes if mistake.leads),
        TableBlock(title, [TableColumn("")] * 2, rows, text(words.paragraph(said)), "record"),
    ]
    return Section(
        title, blocks, f"cause_{explanation.rank}", status=Span(mistake.strength, "quiet")
    )
