"""Running the cases, and adding up what they showed."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from parity.catalogue import STATISTICS
from parity.model.check import Status, Verdict
from parity.model.machine import Machine
from parity.model.progress import Progress
from parity.model.results import Provenance
from parity.qualify import curve_cases, design_cases, published, table_cases
from parity.qualify.case import Case
from parity.qualify.planted import Planted, plant_faults
from parity.qualify.random_cases import random_case
from parity.qualify.trial import Trial, try_case
from parity.reference.bridge import pool
from parity.reference.bridge.worker import RError
from parity.reference.install import choice
from parity.reference.runtime import Unavailable

CASES_AT_ONCE = 100


@dataclass
class Record:
    """What all cases showed of one statistic."""

    statuses: Counter[Status] = field(default_factory=Counter)
    largest_difference: float | None = None


@dataclass
class Suite:
    title: str
    cases: int = 0
    refused: int = 0
    checks: int = 0
    known_values: int = 0
    failed: int = 0
    unchecked: int = 0


@dataclass
class Qualification:
    seed: int
    suites: list[Suite] = field(default_factory=list)
    statistics: dict[tuple[str, str], Record] = field(default_factory=dict)
    planted: list[Planted] = field(default_factory=list)
    failures: list[Trial] = field(default_factory=list)
    gaps: Counter[str] = field(default_factory=Counter)
    gap_cases: dict[str, Case] = field(default_factory=dict)
    """The first case that met each gap."""
    provenance: Provenance | None = None
    created: str = ""

    @property
    def verdict(self) -> Verdict:
        if self.failures or any(each.caught < each.planted for each in self.planted):
            return "fail"
        unproven = any(not each.planted for each in self.planted)
        return "incomplete" if self.gaps or unproven or not self.suites else "pass"

    def add(self, suite: Suite, trial: Trial) -> None:
        suite.cases += 1
        suite.known_values += len(trial.case.known)
        suite.failed += bool(trial.faults)
        self.gaps.update(set(trial.gaps))
        for gap in trial.gaps:
            self.gap_cases.setdefault(gap, trial.case)
        if trial.faults:
            self.failures.append(replace(trial, results=None))
        if trial.results is None:
            suite.refused += 1
            return
        suite.checks += trial.results.tally.checks
        suite.unchecked += trial.results.tally.unchecked
        if self.provenance is None or not self.provenance.r:
            self.provenance, self.created = trial.results.provenance, trial.results.created
        for check in trial.results.checks:
            record = self.statistics.setdefault((check.family, check.statistic), Record())
            record.statuses[check.status] += 1
            if check.difference is not None:
                record.largest_difference = max(check.difference, record.largest_difference or 0)

    @property
    def in_catalogue_order(self) -> list[tuple[str, str, Record]]:
        return [(*row, self.statistics[row]) for row in STATISTICS if row in self.statistics]


def qualify(cases: int, seed: int, machine: Machine, progress: Progress) -> Qualification:
    found, references = Qualification(seed), list(published.CASES)
    try:
        references.append(published.asah_case(choice.obtain(machine, progress)))
    except (Unavailable, RError) as why:
        found.gaps[str(why)] += 1
        machine = replace(machine, offline=True)  # a failed install is not tried for each case
    run = partial(run_suite, found, machine=machine, progress=progress)
    awkward = table_cases.CASES + curve_cases.CASES + design_cases.CASES
    run("Published values", len(references), references.__getitem__)
    run("Awkward cases", len(awkward), awkward.__getitem__)
    run("Random cases", cases, partial(random_case, seed))
    with progress.step("Planting faults"):
        found.planted = plant_faults(machine)
    return found


def retry(cases: Sequence[Case], machine: Machine, progress: Progress) -> Qualification:
    found = Qualification(0)
    run_suite(found, "Saved cases", len(cases), cases.__getitem__, machine, progress)
    return found


def run_suite(
    found: Qualification,
    title: str,
    count: int,
    case_at: Callable[[int], Case],
    machine: Machine,
    progress: Progress,
) -> None:
    suite, numbers = Suite(title), iter(range(count))
    found.suites.append(suite)
    workers = ThreadPoolExecutor(min(os.cpu_count() or 1, pool.MOST_IDLE))
    try:
        with progress.step(title, count) as advance:
            while batch := list(islice(numbers, CASES_AT_ONCE)):
                for trial in workers.map(lambda number: try_case(case_at(number), machine), batch):
                    found.add(suite, trial)
                    advance(1)
    finally:
        workers.shutdown(wait=False, cancel_futures=True)
