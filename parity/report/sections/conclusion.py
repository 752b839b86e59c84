"""The conclusion in plain words. It states facts and the user's criteria, and grades nothing."""

from collections.abc import Iterator

from parity.report.content.entries import Lookup
from parity.report.findings import findings

MOST_SENTENCES = 6


def conclusion(lookup: Lookup) -> str:
    """Every finding has its first sentence before any has its second."""
    opening, closing = list(_standing(lookup)), list(_criteria(lookup))
    offered = [
        ((number, finding.rank), (finding.order, number), sentence)
        for finding in findings().values()
        for number, sentence in enumerate(finding.conclusion(lookup))
    ]
    kept = sorted(offered)[: MOST_SENTENCES - len(opening) - len(closing)]
    said = [sentence for _, _, sentence in sorted(kept, key=lambda each: each[1])]
    if not said:
        said = [lookup.words("No main measure is both defined and undisputed, so none is quoted.")]
    return lookup.words.paragraph([*opening, *said, *closing])


def _standing(lookup: Lookup) -> Iterator[str]:
    words = lookup.words
    if lookup.results.verdict == "fail":
        yield words("Python and R differ, so this is provisional, and quotes no disputed number.")
    elif lookup.results.verdict == "incomplete":
        yield words("This is provisional, because R did not check every number.")


def _criteria(lookup: Lookup) -> Iterator[str]:
    words, criteria = lookup.words, lookup.results.criteria
    if unmet := sum(each.status not in ("met", "unchecked") for each in criteria):
        yield words(
            "The stated acceptance criteria are not met: {count} of {total} failed.",
            count=unmet,
            total=len(criteria),
        )
    elif lookup.results.criteria_verdict == "pass":
        yield words("The stated acceptance criteria are met.")
