"""What the terminal and the notebook both say: the headline, the criteria and the changes."""

from collections.abc import Iterator, Sequence

from parity.catalogue import STATISTICS, as_computed
from parity.catalogue.sides import between_groups, order_of
from parity.catalogue.table import AGREEMENT_LABELS
from parity.compare.worse import worse
from parity.model.check import Check
from parity.model.criteria import WORST_FIRST, Criterion, firmer_name
from parity.model.results import Results
from parity.report.content.entries import USUAL
from parity.report.content.measured import Measured
from parity.report.content.model import ModelView
from parity.report.content.page import Page
from parity.report.findings import findings
from parity.report.text import numbers

MOST_LINES = 5
STANDINGS = {
    "missed": "missed",
    "undefined": "undefined",
    "disputed": "R disagrees",
    "unchecked": "not checked",
    "met": "met",
}


def _few(lines: Sequence[str]) -> list[str]:
    rest = len(lines) - MOST_LINES
    return [*lines[:MOST_LINES], f"The report has {rest:,} more."] if rest > 0 else list(lines)


def headlines(page: Page, model: ModelView) -> list[Measured]:
    """The rows of page 1, with those that a design adds, such as the value pooled over sites."""
    further = (line for each in findings().values() for line in each.headlines(page, model.name))
    checks = {line.check.key: line.check for line in (*model.headlines, *further) if line}
    return [Measured.of(page, check, USUAL) for check in checks.values()]


def worse_lines(results: Results) -> list[str]:
    return _few([str(each.sentence) for each in worse(results)])


def watch_verdict(results: Results) -> tuple[str, str, str] | None:
    """Its colour's verdict, a word and a sentence. A missed limit is amber, and never red."""
    if not (total := len(results.watched)):
        return None
    if unmet := sum(each.status not in ("met", "unchecked") for each in results.watched):
        return "incomplete", "WATCH", f"Watched limits not met: {unmet} of {total}."
    if any(each.status == "unchecked" for each in results.watched):
        return "incomplete", "NOT CHECKED", "The watched limits hold in Python alone."
    return "pass", "CLEAR", f"Watched limits met: {total} of {total}."


def criteria_lines(results: Results, criteria: Sequence[Criterion]) -> Iterator[str]:
    checks = {check.key: check for check in results.checks}
    for criterion in sorted(criteria, key=lambda each: WORST_FIRST.index(each.status)):
        lines: list[str] = []
        for outcome in criterion.worst_first:
            own = checks[criterion.key(outcome)]
            check = criterion.as_judged(outcome, own)
            # A lone difference that is met is shown too, so that its order is never unseen.
            shown = order_of(check) and criterion.status in ("met", "unchecked") and not lines
            if shown or outcome.status not in ("met", "unchecked"):
                values = _values(criterion, check, results)
                lines.append(f"{criterion.text}: {STANDINGS[outcome.status]} ({values})")
        yield from _few(lines)


def _values(criterion: Criterion, check: Check, results: Results) -> str:
    label = results.layout.class_names.get(check.class_ or "", check.class_)
    versus = check.versus and f"against {check.versus}"
    parts = [check.model, label, check.group, versus, check.at]
    if order := order_of(check):
        parts = [check.model if between_groups(check) else check.group, label, str(order), check.at]
    if check.statistic != criterion.statistic:
        parts.append(firmer_name(check.statistic).text)
    kind = STATISTICS[check.family, check.statistic].kind
    digits = criterion.digits_for(check.python)
    if check.python is not None and check.r is not None and check.status == "mismatch":
        digits = numbers.digits_for(check.python, check.r, kind, False, digits) or 17
    python, r = (
        "undefined" if value is None else numbers.number(value, kind, digits)
        for value in (check.python, check.r)
    )
    r = "not run" if check.r is None and check.status == "unchecked" else r
    return f"{' · '.join(filter(None, parts))}: Python {python}, R {r}"


def change_tables(results: Results) -> Iterator[tuple[str, list[tuple[str, ...]]]]:
    """For each model a title, and lines whose first is the heading."""
    if (previous := results.previous) is None:
        return
    checks = {check.key: check for check in results.checks}
    for model in dict.fromkeys(change.model for change in previous.changes):
        lines: list[tuple[str, ...]] = [("", "Before", "Now", "Change")]
        for change in (change for change in previous.changes if change.model == model):
            check = checks[change.key]
            before, now, by = (
                "undefined" if value is None else f"{value:{sign}.4f}"
                for value, sign in ((change.before, ""), (check.python, ""), (change.python, "+"))
            )
            lines.append((_label(check, results), before, now, by))
        yield f"{model}: since the audit of {previous.source_name}, {previous.created[:10]}", lines


def _label(check: Check, results: Results) -> str:
    label = as_computed(check.family, check.statistic, results.settings).label
    if results.settings.agreement:
        label = AGREEMENT_LABELS.get(label, label)
    return f"{label} at {check.at}" if check.at else label
