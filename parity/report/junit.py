"""JUnit XML, so that a CI pipeline can gate a model. What R did not check is never a skip."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from parity.model.readings import Key
from parity.model.results import Check, Results

Fault = Literal["failure", "error"] | None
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
    claims = [
        Case(claim.name)
        if claim.status == "match"
        else Case(claim.name, "failure", f"Claimed {claim.claimed!r}: {claim.status}.")
        for claim in results.claims
    ]
    checks = [_check_case(check) for check in results.checks]
    found = {
        "acceptance criteria": list(_criteria_cases(results)),
        "claimed numbers": claims,
        "Python against R": checks or [Case("checks", "error", "There are none.")],
    }
    return [Suite(prefix + name, cases, results.id) for name, cases in found.items() if cases]


def problem_suite(problem: str, prefix: str = "") -> Suite:
    return Suite(f"{prefix}running", [Case("the audit and its outputs", "error", problem)])


def _check_case(check: Check) -> Case:
    name = f"{check.statistic} [{_place(check.key)}]"
    if check.status in ("match", "both_undefined"):
        return Case(name)
    return Case(name, "failure" if check.status == "mismatch" else "error", _values(check))


def _criteria_cases(results: Results) -> Iterator[Case]:
    checks = {check.key: check for check in results.checks}
    for criterion in results.criteria:
        for outcome in criterion.outcomes:
            key = criterion.key(outcome)
            name = f"{criterion.text} [{_place(key)}]"
            if outcome.status == "met":
                yield Case(name)
            else:
                fault: Fault = "error" if outcome.status == "unchecked" else "failure"
                yield Case(
                    name, fault, f"{CRITERION_FAULTS[outcome.status]} {_values(checks[key])}"
                )


def _place(key: Key) -> str:
    versus = key.versus and f"against {key.versus}"
    return ", ".join(part for part in (key.model, key.class_, key.group, versus, key.at) if part)


def _values(check: Check) -> str:
    python, r = ("undefined" if value is None else repr(value) for value in (check.python, check.r))
    r = "not checked" if check.status == "unchecked" and check.r is None else r
    return f"Python: {python}. R: {r}. {check.reason or ''}".strip()


def as_xml(found: Sequence[Suite]) -> bytes:
    everything = [case for suite in found for case in suite.cases]
    root = ElementTree.Element("testsuites", {"name": SUITES_NAME, **_counts(everything)})
    for suite in found:
        title = _legal(suite.name)
        node = ElementTree.SubElement(root, "testsuite", {"name": title, **_counts(suite.cases)})
        if suite.report:
            properties = ElementTree.SubElement(node, "properties")
            ElementTree.SubElement(properties, "property", name="report", value=suite.report)
        for case in suite.cases:
            test = ElementTree.SubElement(node, "testcase", classname=title, name=_legal(case.name))
            if case.fault:
                text = _legal(case.message)
                ElementTree.SubElement(test, case.fault, message=text).text = text
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _counts(cases: Iterable[Case]) -> dict[str, str]:
    faults = [case.fault for case in cases]
    counts = len(faults), faults.count("failure"), faults.count("error")
    return dict(zip(("tests", "failures", "errors"), map(str, counts), strict=True))


def _legal(text: str) -> str:
    """XML 1.0 has no way at all to write most control characters."""
    return "".join(
        char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1] for char in text
    )
