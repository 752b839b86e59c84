"""Judging acceptance criteria. A value counts only as far as R has confirmed it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from parity.catalogue import STATISTICS, as_computed
from parity.catalogue.pooling import unpooled_sites
from parity.catalogue.sides import opposite, turning
from parity.compare.judge import judge
from parity.compare.tolerances import tolerances
from parity.criteria.syntax import Requirement, parse
from parity.model.check import Check, Verdict
from parity.model.criteria import Conversion, Criterion, Judgement, Limit, Standing, worst
from parity.model.place import Key
from parity.model.previous import Change, Previous
from parity.model.results import Results, Tolerance
from parity.model.settings import Settings

CONFIRMED: dict[str, Standing] = {"match": "met", "mismatch": "disputed"}


class Target(NamedTuple):
    """A check as the criterion names it. With its sign or sides turned, another one is read."""

    place: Key
    family: str
    turned: bool

    def read_by(self, wanted: Requirement) -> tuple[Key, Conversion]:
        """The check that holds the value, and how to get the criterion's value from it."""
        row, conversion = STATISTICS[self.family, self.place.statistic], wanted.conversion
        if self.turned != (conversion.scale < 0):
            row = opposite(self.family, row)
        if self.turned:
            turn = turning(row)
            conversion = replace(turn, scale=turn.scale * conversion.scale)
        return self.place._replace(statistic=row.id), conversion


class Planned(NamedTuple):
    wanted: Requirement
    targets: Sequence[Target]

    @property
    def keys(self) -> list[Key]:
        return [target.read_by(self.wanted)[0] for target in self.targets]


def judge_criteria(
    planned: Iterable[Planned],
    computed: Sequence[Check],
    previous: Previous | None,
    settings: Settings,
    policy: Mapping[str, Tolerance],
) -> tuple[Criterion, ...]:
    checks = {check.key: check for check in computed}
    earlier = previous.all_changes if previous else {}
    found = []
    for wanted, targets in planned:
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
            key, conversion = target.read_by(wanted)
            before = earlier.get(key) if wanted.change else None
            if before and before.before is not None:
                conversion = Conversion(0.0 - conversion.scale * before.before, conversion.scale)
            statistic = None if key.statistic == wanted.statistic else key.statistic
            within = (
                bool(key.group) and STATISTICS[target.family, key.statistic].between == "models"
            )
            outcome = Judgement(
                *key.cells[1:], "undefined", statistic, target.turned, conversion, within
            )
            standings = [_standing(criterion, outcome, checks.get(key), settings, policy)]
            if wanted.change:
                standings.append(_of_earlier(before))
            # Without an earlier value there is no change to miss a limit.
            status = "undefined" if "undefined" in standings else worst(standings)
            if status == "met" and unpooled_sites(checks[key], computed):
                status = "undefined"
            outcomes.append(replace(outcome, status=status))
        status = worst(outcome.status for outcome in outcomes)
        found.append(replace(criterion, status=status, outcomes=tuple(outcomes)))
    return tuple(found)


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
    return _again(results.criteria, results)


def watched_again(results: Results) -> tuple[Criterion, ...]:
    return _again(results.watched, results)


def _again(stored: Sequence[Criterion], results: Results) -> tuple[Criterion, ...]:
    """At the places that they name, which an earlier release chose by its own rules.

    The tolerances are our own: those in the file could have been widened.
    """
    families = {check.key: check.family for check in results.checks}
    planned = []
    for criterion in stored:
        wanted, targets = parse(criterion.text, results.layout, criterion.statistic.__eq__), []
        for outcome in criterion.outcomes:
            place = criterion.key(outcome)._replace(statistic=criterion.statistic_of(outcome))
            if place in families and wanted.statistic == criterion.statistic:
                targets.append(Target(place, families[place], outcome.turned))
        planned.append(Planned(wanted, targets))
    policy = tolerances(results.rows_analysed, results.settings, results.provenance)
    return judge_criteria(planned, results.checks, results.previous, results.settings, policy)


def criteria_verdict(criteria: Sequence[Criterion]) -> Verdict | None:
    if not criteria:
        return None
    standing = worst(criterion.status for criterion in criteria)
    return "pass" if standing == "met" else "incomplete" if standing == "unchecked" else "fail"
