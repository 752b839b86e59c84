"""Judging acceptance criteria. A value counts only as far as R has confirmed it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from parity.catalogue import STATISTICS, as_computed
from parity.catalogue.sides import opposite, turning
from parity.compare.judge import judge
from parity.compare.tolerances import tolerances
from parity.criteria.cautions import cautions
from parity.criteria.places import listed
from parity.criteria.scope import Available, covered
from parity.criteria.syntax import Requirement, parse, refusal
from parity.model.check import Check, Verdict
from parity.model.criteria import Conversion, Criterion, Judgement, Limit, Standing, worst
from parity.model.message import Message
from parity.model.place import Key
from parity.model.previous import Change, Previous
from parity.model.results import Results, Tolerance
from parity.model.settings import Settings

CONFIRMED: dict[str, Standing] = {"match": "met", "mismatch": "disputed"}


class Target(NamedTuple):
    """A check by its place alone: the requirement and `turned` say which statistic is read."""

    place: Key
    family: str
    turned: bool


class Planned(NamedTuple):
    wanted: Requirement
    targets: Sequence[Target]
    cautions: Sequence[Message] = ()


def plan_criteria(audit: Available, settings: Settings, previous: Previous | None) -> list[Planned]:
    """Each criterion with the checks that it covers. It needs no value, so it can refuse early."""
    planned = []
    for wanted in map(parse, settings.require):
        found = covered(wanted, audit)
        targets = [Target(each.check.key, each.check.family, each.turned) for each in found]
        if wanted.change:
            _refuse_without_earlier(wanted, targets, previous)
        planned.append(Planned(wanted, targets, list(cautions(wanted, found, audit, settings))))
    return planned


def _refuse_without_earlier(
    wanted: Requirement, targets: Sequence[Target], previous: Previous | None
) -> None:
    if previous is None:
        raise refusal(wanted.text, "a change needs an earlier audit. Add --previous FILE.")
    have = {change.key for change in previous.changes}
    if lacking := [each.place for each in targets if each.place not in have]:
        measures = listed(
            key.statistic for key in sorted(have, key=str) if key.model == lacking[0].model
        )
        raise refusal(
            wanted.text,
            f"only headline measures on all rows are held against the earlier audit. For "
            f"{lacking[0].model!r} they are: {measures or 'none'}.",
        )


def judge_criteria(
    planned: Iterable[Planned],
    computed: Sequence[Check],
    previous: Previous | None,
    settings: Settings,
    policy: Mapping[str, Tolerance],
) -> tuple[Criterion, ...]:
    checks = {check.key: check for check in computed}
    earlier = {each.key: each for each in (previous.changes if previous else ())}
    found = []
    for wanted, targets, _ in planned:
        criterion = Criterion(
            text=wanted.text,
            statistic=wanted.statistic,
            limits=wanted.limits,
            status="undefined",
            outcomes=(),
            label=wanted.label,
            change=wanted.change,
            absolute=wanted.absolute,
        )
        outcomes = []
        for target in targets:
            before = earlier.get(target.place) if wanted.change else None
            outcome = _outcome(wanted, target, before)
            check = checks.get(criterion.key(outcome))
            standings = [_standing(criterion, outcome, check, settings, policy)]
            if wanted.change:
                standings.append(_of_earlier(before))
            # Without an earlier value there is no change to miss a limit.
            status = "undefined" if "undefined" in standings else worst(standings)
            outcomes.append(replace(outcome, status=status))
        status = worst(outcome.status for outcome in outcomes)
        found.append(replace(criterion, status=status, outcomes=tuple(outcomes)))
    return tuple(found)


def _outcome(wanted: Requirement, target: Target, before: Change | None) -> Judgement:
    row, conversion = STATISTICS[target.family, wanted.statistic], wanted.conversion
    conversion = turning(row) if target.turned else conversion
    if target.turned or conversion.scale < 0:
        row = opposite(target.family, row)
    if before and before.before is not None:
        conversion = Conversion(0.0 - conversion.scale * before.before, conversion.scale)
    statistic = None if row.id == wanted.statistic else row.id
    return Judgement(*target.place.cells[1:], "undefined", statistic, target.turned, conversion)


def _of_earlier(before: Change | None) -> Standing:
    if before is None or before.before is None:
        return "undefined"
    return CONFIRMED.get(before.status_before, "unchecked")


def _standing(
    criterion: Criterion,
    outcome: Judgement,
    check: Check | None,
    settings: Settings,
    policy: Mapping[str, Tolerance],
) -> Standing:
    if check and check.status == "mismatch":
        return "disputed"
    if check is None or check.python is None or check.curve:
        return "undefined"
    tolerance = policy[as_computed(check.family, check.statistic, settings).kind]
    values = (criterion.value(outcome, side) for side in (check.python, check.r))
    for value in (value for value in values if value is not None):
        if not all(_within(value, limit, tolerance) for limit in criterion.limits):
            return "missed"
    return CONFIRMED.get(check.status, "unchecked")


def _within(value: float, limit: Limit, tolerance: Tolerance) -> bool:
    """Rounding decides nothing: 8 of 10 meets >=0.8 and misses >0.8, whatever its last bit."""
    return limit.admits(
        limit.value if judge(value, limit.value, tolerance)[0] == "match" else value
    )


def judged_again(results: Results) -> tuple[Criterion, ...]:
    """Under our own tolerances: those in the file could have been widened."""
    policy = tolerances(results.rows_analysed, results.settings, results.provenance)
    planned = as_planned(results)
    return judge_criteria(planned, results.checks, results.previous, results.settings, policy)


def as_planned(results: Results) -> list[Planned]:
    """What stored criteria say that they cover, so that they can be judged again."""
    families = {check.key: check.family for check in results.checks}
    planned = []
    for criterion in results.criteria:
        wanted, targets = parse(criterion.text), []
        for outcome in criterion.outcomes:
            place = criterion.key(outcome)._replace(statistic=wanted.statistic)
            if place in families:
                targets.append(Target(place, families[place], outcome.turned))
        planned.append(Planned(wanted, targets))
    return planned


def criteria_verdict(criteria: Sequence[Criterion]) -> Verdict | None:
    if not criteria:
        return None
    standing = worst(criterion.status for criterion in criteria)
    return "pass" if standing == "met" else "incomplete" if standing == "unchecked" else "fail"
