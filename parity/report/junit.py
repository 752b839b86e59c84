"""JUnit XML, so that a CI pipeline can gate a model. What R did not check is never a skip."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from parity.catalogue.sides import order_of
from parity.model.check import Check
from parity.model.claims import Claim
from parity.model.criteria import Criterion
from parity.model.place import At, Key, spelt
from parity.model.results import Results

Fault = Literal["failure", "error", "skipped"] | None
SUITES_NAME = "parity audit"
CRITERION_FAULTS = {
    "missed": "Outside the limit.",
    "undefined": "The value is undefined.",
    "disputed": "R disagrees with the value.",
    "unchecked": "Within the limit in Python, but R did not check the value.",
}


class Case(NamedTuple):
    name: str
    fault: Fault = None
    message: str = ""


class Suite(NamedTuple):
    name: str
    cases: Sequence[Case]
    report: str | None = None


def suites(results: Results, prefix: str = "") -> list[Suite]:
    written = Counter(claim.name for claim in results.claims)
    claims = [_claim_case(claim, written[claim.name] > 1) for claim in results.claims]
    checks = [_check_case(check) for check in results.checks]
    found = {
        "acceptance criteria": list(_criteria_cases(results, results.criteria)),
        # A skip is the one outcome that CI servers show in amber, and that fails no build.
        "watched limits": [
            case._replace(fault="skipped") if case.fault else case
            for case in _criteria_cases(results, results.watched)
        ],
        "claimed numbers": claims,
        "Python against R": checks or [Case("checks", "error", "There are none.")],
    }
    names = _distinct(case.name for cases in found.values() for case in cases)
    return [
        Suite(prefix + title, [case._replace(name=next(names)) for case in cases], results.id)
        for title, cases in found.items()
        if cases
    ]


def _distinct(names: Iterable[str]) -> Iterator[str]:
    """CI servers merge tests of one name, so that a pass can hide a failure."""
    taken: set[str] = set()
    for name in map(_legal, names):
        free = next(each for each in _numbered(name) if each not in taken)
        taken.add(free)
        yield free


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))


def _claim_case(claim: Claim, with_place: bool) -> Case:
    place = _place(
        Key("", claim.model or "", claim.class_, claim.group, claim.versus, At.read(claim.at))
    )
    name = f"{claim.name} [{place}]" if with_place and place else claim.name
    if claim.status in ("match", "ignored"):
        return Case(name)
    return Case(name, "failure", f"Claimed {claim.claimed!r}: {claim.status}.")


def problem_suite(problem: str, prefix: str = "") -> Suite:
    return Suite(f"{prefix}running", [Case("the audit and its outputs", "error", problem)])


def _check_case(check: Check) -> Case:
    name = f"{check.statistic} [{_place(check.key)}]"
    if check.status in ("match", "both_undefined"):
        return Case(name)
    return Case(name, "failure" if check.status == "mismatch" else "error", _values(check))


def _criteria_cases(results: Results, criteria: Sequence[Criterion]) -> Iterator[Case]:
    checks = {check.key: check for check in results.checks}
    for criterion in criteria:
        for outcome in criterion.outcomes:
            judged = criterion.as_judged(outcome, checks[criterion.key(outcome)])
            order = order_of(judged)
            name = f"{criterion.text} [{_place(judged.key)}]" + (f" ({order})" if order else "")
            if outcome.status == "met":
                yield Case(name)
            else:
                fault: Fault = "error" if outcome.status == "unchecked" else "failure"
                yield Case(name, fault, f"{CRITERION_FAULTS[outcome.status]} {_values(judged)}")


def _place(key: Key) -> str:
    versus = key.versus and f"against {key.versus}"
    return ", ".join(
        part for part in (key.model, key.class_, key.group, versus, spelt(key.at)) if part
    )


def _values(check: Check) -> str:
    python, r = ("undefined" if value is None else repr(value) for value in (check.python, check.r))
    r = "not checked" if check.status == "unchecked" and check.r is None else r
    order = f"It is {told}. " if (told := order_of(check)) else ""
    return f"{order}Python: {python}. R: {r}. {check.reason or ''}".strip()


def as_xml(found: Sequence[Suite]) -> bytes:
    everything = [case for suite in found for case in suite.cases]
    root = ElementTree.Element("testsuites", {"name": SUITES_NAME, **_counts(everything)})
    for title, suite in zip(_distinct(suite.name for suite in found), found, strict=True):
        node = ElementTree.SubElement(root, "testsuite", {"name": title, **_counts(suite.cases)})
        if suite.report:
            properties = ElementTree.SubElement(node, "properties")
            ElementTree.SubElement(properties, "property", name="report", value=suite.report)
        for case in suite.cases:
            test = ElementTree.SubElement(node, "testcase", classname=title, name=case.name)
            if case.fault:
                text = _legal(case.message)
                ElementTree.SubElement(test, case.fault, message=text).text = text
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _counts(cases: Iterable[Case]) -> dict[str, str]:
    faults: list[str | None] = [case.fault for case in cases]
    counts = len(faults), *map(faults.count, ("failure", "error", "skipped"))
    return dict(zip(("tests", "failures", "errors", "skipped"), map(str, counts), strict=True))


def _legal(text: str) -> str:
    """XML 1.0 has no way at all to write most control characters."""
    return "".join(
        char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1] for char in text
    )
