"""The verdict on Python against R."""

from textwrap import shorten

from parity.report.content.entries import Lookup
from parity.report.document import Banner, Span, below, text
from parity.report.text import numbers


def verdict_word(lookup: Lookup) -> str:
    words = lookup.words
    incomplete = words("INCOMPLETE") if lookup.r_ran else words("NOT CHECKED")
    said = {"pass": words("PASS"), "fail": words("FAIL"), "incomplete": incomplete}
    return said[lookup.results.verdict]


def banner(lookup: Lookup) -> Banner:
    words, results = lookup.words, lookup.results
    counted, total, said = results.tally, f"{results.tally.checks:,}", []
    if results.verdict == "pass":
        headline = words("Python agrees with R on all {total} checks.", total=total)
        largest = numbers.difference(counted.largest_difference or 0)
        said.append(words("The largest difference is {difference}.", difference=largest))
        last = words(
            "Agreement does not mean that the model is good, or that the analysis suits the study."
        )
    elif results.verdict == "fail":
        count = f"{counted.mismatch:,}"
        headline = words(
            "Python and R differ on {count} of {total} checks.", count=count, total=total
        )
        if counted.unchecked:
            said.append(words("Not checked: {count}.", count=f"{counted.unchecked:,}"))
        last = words(
            "They are listed first after this summary. Do not sign until they are explained."
        )
    else:
        count = f"{counted.unchecked:,}"
        headline = words("R did not check {count} of {total} numbers.", count=count, total=total)
        said.append(words("Those come from Python alone."))
        last = (
            shorten(results.r_failures[0].text, 260, placeholder=" …") if results.r_failures else ""
        )
    evidence = ""
    if found := results.evidence:
        evidence = words(
            "R's values: {package} from a package, {derived} derived by our R code, {withheld} "
            "withheld as undefined.",
            package=f"{found['package']:,}",
            derived=f"{found['derived']:,}",
            withheld=f"{found['withheld']:,}",
        )
    undefined = ""
    if counted.both_undefined and results.verdict == "pass":
        undefined = words("Undefined on both sides: {count}.", count=f"{counted.both_undefined:,}")
    read = reading(lookup)
    small = words.paragraph([undefined, evidence, "" if read.look else read.text, last])
    spans = text(Span(headline, "strong"), *said, read if read.look else None, below(small))
    return Banner("verdict", results.verdict, verdict_word(lookup), spans)


def reading(lookup: Lookup) -> Span:
    """Whether R, reading the user's file by itself, finds the rows that Python analysed."""
    words = lookup.words
    statuses = {check.status for check in lookup.results.checks if check.family == "original"}
    if "mismatch" in statuses:
        said = words(
            "R reads the original file otherwise, so every number may rest on misread rows."
        )
        return Span(said, "mismatch")
    if statuses and "unchecked" not in statuses:
        return Span(
            words("R also read the original file by itself, and found the same counts and sums.")
        )
    return Span(words("That the input was read rightly was not checked in R."))
