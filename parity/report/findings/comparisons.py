"""Is one model better than another?"""

from collections.abc import Iterator

from parity.catalogue import compared
from parity.compare.worse import worse
from parity.report.content.contrasts import contrasts, further_tests, in_words
from parity.report.content.entries import Lookup, listed
from parity.report.document import Bullets, Section, Span, lede
from parity.report.findings import Finding

MOST_LOSSES_NAMED = 3


def section(lookup: Lookup) -> Section:
    words = lookup.words
    checks = [c for c in lookup.results.checks if lookup.row(c).between == "models" and not c.group]
    said = words(
        "The tests are paired, on the same rows. Holm's adjustment runs over the pairs of each "
        "test."
    )
    blocks = [
        lede(said),
        *contrasts(lookup, checks, words("Differences"), "differences"),
        *further_tests(lookup, checks, words("Further tests")),
    ]
    return Section(words("Comparison of models"), blocks)


def notices(lookup: Lookup) -> Iterator[Bullets]:
    """An average can rise while one class collapses, so page 1 leads with every loss."""
    words, losses = lookup.words, worse(lookup.results)
    said = [
        words(each.sentence.text, **each.sentence.values | {"measure": words(each.label)})
        for each in losses[:MOST_LOSSES_NAMED]
    ]
    if rest := losses[MOST_LOSSES_NAMED:]:
        names = (" · ".join(filter(None, (words(each.label), each.class_name))) for each in rest)
        said.append(
            words("Also worse, {count} more: {names}.", count=len(rest), names=listed(names))
        )
    if said:
        yield Bullets(Span(words("Significantly worse"), "mismatch"), said)


def conclusion(lookup: Lookup) -> Iterator[str]:
    """Of a difference that a criterion names, or else of the first pair's main measure."""
    named = [lookup.by_key[c.key(o)] for c in lookup.results.criteria for o in c.outcomes[:1]]
    stems = [lookup.row(check).stem for check in named if lookup.row(check).between == "models"]
    usual = [f"{name}_difference" for name in compared(lookup.results)]
    labelled = {name for name, facts in lookup.facts.items() if facts.roc_from == "labels"}
    checks = [
        check
        for check in lookup.results.checks
        if lookup.row(check).between == "models"
        and not (check.group or check.at or (check.class_ and not lookup.binary))
        and not (check.statistic == "auc_difference" and labelled & {check.model, check.versus})
    ]
    wanted = (stem for stem in (*stems, *usual) if stem.endswith("_difference"))
    if first := next((c for stem in wanted for c in checks if c.statistic == stem), None):
        yield from in_words(lookup, first)


FINDING = Finding(order=50, section=section, rank=53, notices=notices, conclusion=conclusion)
