"""Reading what a document shows, whatever its layout, and holding that against the results."""

import html
import io
import re
import zipfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

import msgspec
import pypdf
from python_calamine import CalamineWorkbook

from parity.catalogue import STATISTICS
from parity.model.results import Results

READABLE = (".html", ".pdf", ".docx", ".svg", ".csv", ".xlsx")
MOST_BYTES_OF_TEXT = 2**28
MOST_POINTS_IN_A_TABLE = 30
ANY_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]?\d+)?")
# Shorter numbers are also levels, limits and the constants of definitions.
NUMBER = r"(?<![\d.])(\d+\.\d{3,}+(?:e[-+]?\d{1,3})?+)(?![\d%/]|\.\d)"
WITH_INTERVAL = re.compile(rf"{NUMBER} ?[(（][-+]?{NUMBER} ?(?:to|至) ?[-+]?{NUMBER}[)）]")
TICK = re.compile(r"(<text[^>]*>)([-−]?[\d.]+)(?=</text>)")
VERDICT_WORDS = {
    **dict.fromkeys(("PASS", "MET", "通过", "达标"), "pass"),
    **dict.fromkeys(("FAIL", "NOT MET", "未通过", "未达标"), "fail"),
    **dict.fromkeys(("INCOMPLETE", "NOT CHECKED", "未完成", "未核对"), "incomplete"),
}
VERDICT = re.compile(f"({'|'.join(VERDICT_WORDS)})( |$)")


def passages(name: str, content: bytes) -> list[str]:
    """The text of each element, paragraph, line or cell. A figure's ticks are left out."""
    match PurePosixPath(name).suffix:
        case ".pdf":
            pages = pypdf.PdfReader(io.BytesIO(content), strict=True).pages
            found = [line for page in pages for line in page.extract_text().splitlines()]
        case ".xlsx":
            found = [str(cell) for rows in sheets(content).values() for r in rows for cell in r]
        case ".csv":
            found = content.decode().splitlines()
        case ".docx":
            with (
                zipfile.ZipFile(io.BytesIO(content)) as zipped,
                zipped.open("word/document.xml") as body,
            ):
                paragraphs = body.read(MOST_BYTES_OF_TEXT).decode().split("</w:p>")
            lines = (re.sub(r"<w:(br|tab)\b[^>]*>", " ", each) for each in paragraphs)
            found = [html.unescape(re.sub(r"<[^>]*>", "", each)) for each in lines]
        case _:
            markup = TICK.sub(r"\1", content.decode())
            found = list(map(html.unescape, re.split(r"(?s)<style.*?</style>|<[^>]*>", markup)))
    return [" ".join(each.replace("−", "-").split()) for each in found if each.strip()]


def ticks(page: bytes) -> set[str]:
    return {tick.lstrip("-−") for _, tick in TICK.findall(page.decode())}


def sheets(content: bytes) -> dict[str, list[list[object]]]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: [list(row) for row in book.get_sheet_by_name(name).to_python()]
        for name in book.sheet_names
    }


def shows_verdicts(text: Sequence[str], results: Results) -> bool:
    """Page 1 has them before any other passage that starts with such a word."""
    stated = sorted(
        filter(None, (results.verdict, results.claims_verdict, results.criteria_verdict))
    )
    shown = [VERDICT_WORDS[word[1]] for each in text if (word := VERDICT.match(each))]
    # The user's own text, such as a title or a class, may hold one of the words too.
    names = msgspec.json.encode([results.settings, results.layout, results.classes]).decode()
    if any(word in names for word in VERDICT_WORDS):
        return set(stated) <= set(shown)
    return sorted(shown[: len(stated)]) == stated


class StoredNumbers:
    """Every number in the results, without its sign, since a comparison may be turned round."""

    def __init__(self, results: Results) -> None:
        checks = {check.key: check for check in results.checks}
        judged = [
            criterion.value(outcome, side)
            for criterion in (*results.criteria, *results.watched)
            for outcome in criterion.outcomes
            if (check := checks.get(criterion.key(outcome)))
            for side in (check.python, check.r)
        ]
        # The points of a long curve are drawn and never printed, and would excuse most numbers.
        printable = [
            msgspec.structs.replace(check, curve=None)
            if check.curve
            and check.curve.size > MOST_POINTS_IN_A_TABLE
            and check.family != "counts"
            else check
            for check in results.checks
        ]
        text = msgspec.json.encode([msgspec.structs.replace(results, checks=()), printable, judged])
        self._all = sorted(set(map(float, ANY_NUMBER.findall(text.decode()))))
        together: dict[object, list[float | None]] = defaultdict(list)
        for key, check in checks.items():
            stem = STATISTICS[check.family, check.statistic].stem
            together[stem, key.place] += check.python, check.r
        for check in printable:
            for number, point in enumerate(check.curve.python if check.curve else ()):
                together[check.key, number] += point
        for each in results.previous.all_changes.values() if results.previous else ():
            together[each.key] += each.before, each.lower_before, each.upper_before
        self._intervals = [
            sorted(abs(value) for value in values if value is not None)
            for values in together.values()
            if len(values) > 2
        ]

    def unfounded(self, text: Iterable[str]) -> Iterator[str]:
        """Numbers that none in the results rounds to; and an estimate with another's interval."""
        whole = " ".join(text)
        for number in dict.fromkeys(re.findall(NUMBER, whole)):
            if not _among(number, self._all):
                yield number
        for shown, numbers in {m[0]: m.groups() for m in WITH_INTERVAL.finditer(whole)}.items():
            if not any(all(_among(n, values) for n in numbers) for values in self._intervals):
                yield shown


def _among(number: str, ascending: Sequence[float]) -> bool:
    digits, _, exponent = number.partition(".")[2].partition("e")
    value = float(number)
    last_place = max(float(f"1e{int(exponent or 0) - len(digits)}"), 1e-14 * value)
    nearest = bisect_left(ascending, value - 0.501 * last_place)
    # A whole unit above, since a long label is cut short and not rounded.
    return nearest < len(ascending) and ascending[nearest] <= value + last_place
