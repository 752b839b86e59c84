"""Sending one case through both sides."""

from dataclasses import dataclass, field
from decimal import Decimal

from parity import pipeline
from parity.catalogue.plan import Offer
from parity.load import load
from parity.model.check import Check
from parity.model.errors import InputError
from parity.model.machine import Machine
from parity.model.progress import Progress
from parity.model.results import Results
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.qualify.case import Case, Known
from parity.reference.session import Session

MOST_OF_AN_ID = 6


@dataclass
class Trial:
    case: Case
    results: Results | None = None
    faults: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """Why R left checks unchecked. That is no fault, but no pass either."""


def try_case(case: Case, machine: Machine) -> Trial:
    try:
        settings = Settings.from_options(case.options)
        # Awkward data raise doubts on purpose, so they are loaded and not questioned.
        sample = load(case.data, settings)
        offer = Offer(Shape.of(sample), settings)
        wanted = [each.key for id in case.asked for each in offer.checks(id)[:MOST_OF_AN_ID]]
        plan = pipeline.Plan(sample, settings, wanted=wanted)
        with Session(machine, Progress()) as session:
            results = pipeline.conclude(
                plan, *pipeline.both_sides(plan, session, Progress()), case.name
            )
    except InputError as refusal:
        expected = case.refusal is not None and case.refusal in str(refusal)
        return Trial(case, faults=[] if expected else [f"Refused: {refusal}"])
    trial = Trial(case, results)
    if case.refusal is not None:
        trial.faults.append(f"It should have been refused, naming {case.refusal!r}.")
    for check in results.checks:
        if check.status == "mismatch":
            trial.faults.append(f"{_name(check)}: Python {check.python}, R {check.r}.")
        elif check.python is None and check.reason is None:
            trial.faults.append(f"{_name(check)} is undefined without a reason.")
    trial.faults += filter(None, (_fault(known, results) for known in case.known))
    if results.tally.unchecked:
        trial.gaps = [failure.text for failure in results.r_failures] or ["A value is missing."]
    return trial


def _name(check: Check) -> str:
    return " ".join(part for part in check.key.cells if part)


def _fault(known: Known, results: Results) -> str | None:
    found = [
        check
        for check in results.checks
        if (check.statistic, check.group, check.at) == (known.statistic, known.group, known.at)
        and known.model in (None, check.model)
        and known.class_ in (None, check.class_)
    ]
    if len(found) != 1:
        return f"{len(found)} checks fit the known value of {known.statistic}."
    check = found[0]
    sides = [check.python] if check.status == "unchecked" else [check.python, check.r]
    if all(_is_as_written(value, known.value) for value in sides):
        return None
    return f"{_name(check)} should be {known.value}: Python {check.python}, R {check.r}."


def _is_as_written(value: float | None, written: str) -> bool:
    """To the last digit written; a whole number is exact."""
    if value is None or written == "undefined":
        return value is None and written == "undefined"
    exponent = Decimal(written).as_tuple().exponent
    slack = 10.0**exponent / 2 if isinstance(exponent, int) and exponent else 1e-12
    return value == float(written) or abs(value - float(written)) <= slack
