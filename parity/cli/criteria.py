"""The terminal's lines on acceptance criteria, and on the change since an earlier audit."""

import click

from parity.catalogue import STATISTICS, as_computed
from parity.catalogue.sides import order_of
from parity.catalogue.table import AGREEMENT_LABELS
from parity.cli.terminal import say, say_table, say_verdict
from parity.model.check import Check
from parity.model.criteria import Criterion
from parity.model.results import Results
from parity.report.text import brief, numbers

MOST_LINES = 5
MOST_MODELS = 3
STANDINGS = {
    "missed": "missed",
    "undefined": "undefined",
    "disputed": "R disagrees",
    "unchecked": "not checked",
    "met": "met",
}


def print_criteria(results: Results) -> None:
    criteria, verdict = results.criteria, results.criteria_verdict
    if verdict is None:
        return
    say_verdict(verdict, *brief.criteria(results))
    checks = {check.key: check for check in results.checks}
    for criterion in criteria:
        lines = []
        for outcome in criterion.worst_first:
            check = criterion.as_judged(outcome, checks[criterion.key(outcome)])
            # A difference that is met is shown too, so that its order is never unseen.
            if outcome.status not in ("met", "unchecked") or order_of(check):
                lines.append(f"{STANDINGS[outcome.status]} ({_values(criterion, check)})")
        for line in lines[:MOST_LINES]:
            say(f"  {criterion.text}: {line}")
        if len(lines) > MOST_LINES:
            say(f"  The report has {len(lines) - MOST_LINES:,} more.")


def _values(criterion: Criterion, check: Check) -> str:
    versus = check.versus and f"against {check.versus}"
    parts = [check.model, check.class_, check.group, versus, check.at]
    if order := order_of(check):
        parts = [check.group and check.model, check.class_, str(order), check.at]
    kind, digits = (
        STATISTICS[check.family, check.statistic].kind,
        criterion.digits_for(check.python),
    )
    if check.python is not None and check.r is not None and check.status == "mismatch":
        digits = numbers.digits_for(check.python, check.r, kind, False, digits) or 17
    python, r = (
        "undefined" if value is None else numbers.number(value, kind, digits)
        for value in (check.python, check.r)
    )
    r = "not run" if check.r is None and check.status == "unchecked" else r
    return f"{' · '.join(filter(None, parts))}: Python {python}, R {r}"


def print_changes(results: Results) -> None:
    if (previous := results.previous) is None:
        return
    checks = {check.key: check for check in results.checks}
    for model in list(dict.fromkeys(change.model for change in previous.changes))[:MOST_MODELS]:
        lines = [("", "Before", "Now", "Change")]
        for change in (change for change in previous.changes if change.model == model):
            check = checks[change.key]
            label = as_computed(check.family, check.statistic, results.settings).label
            if results.settings.agreement:
                label = AGREEMENT_LABELS.get(label, label)
            before, now, by = (
                "undefined" if value is None else f"{value:{sign}.4f}"
                for value, sign in ((change.before, ""), (check.python, ""), (change.python, "+"))
            )
            lines.append((f"{label} at {change.at}" if change.at else label, before, now, by))
        click.echo()
        say(f"{model}: since the audit of {previous.source_name}, {previous.created[:10]}")
        say_table(lines, right=(1, 2, 3))
