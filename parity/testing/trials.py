"""Running the user's function and R on one case."""

import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, nan
from typing import Any

import numpy as np

from parity.catalogue.plan import Offer
from parity.claims import read_claims
from parity.claims.causes.explain import Causes, Probe
from parity.claims.causes.what_if import OwnRows
from parity.claims.judge.checks import Quantity
from parity.claims.read.naming import Names
from parity.claims.read.values import SINGLE_PRECISION_DIGITS, Written
from parity.model.errors import InputError, suggestion
from parity.model.machine import Machine
from parity.model.outcome import Classes
from parity.model.place import Place
from parity.model.progress import Announcer
from parity.model.readings import Readings
from parity.model.sample import MOST_CLASSES_IN_DETAIL, Model, Sample, Target
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.model.source import Source
from parity.reference.session import Session
from parity.testing.cases import Example, cases

OPTIONS = ("threshold", "partial_auc", "level", "interval", "prevalence")
OF_MANY_CLASSES = ("macro_", "micro_", "weighted_", "hand_till_", "ovr_")
MODEL = "function"
MOST_REMEMBERED = 2000

# A suite may test many functions for the same statistic on the same cases.
_from_r: dict[tuple[object, ...], Readings] = {}


@dataclass(frozen=True, eq=False)
class Attempt:
    case: Example
    trial: Probe
    error: Exception | None

    @property
    def defined(self) -> bool:
        return not isnan(self.trial.right)

    @property
    def holds(self) -> bool:
        if self.error:
            return not self.defined and isinstance(self.error, ValueError | ZeroDivisionError)
        return not self.trial.differs

    @cached_property
    def causes(self) -> list[Causes]:
        return [] if self.error or self.holds else list(self.trial.fitting)


class Bench:
    def __init__(
        self,
        function: Callable[[Any, Any], Any],
        statistic: str,
        classes: int | None,
        seed: int,
        options: Mapping[str, Any],
    ) -> None:
        if not callable(function) or not isinstance(statistic, str):
            raise InputError("Give a function and a name: assert_matches_r(my_recall, 'recall').")
        self.function, self.statistic = function, statistic
        self.settings = _settings(options)
        self._threshold = self.settings.threshold_of(None)
        assert not isinstance(self._threshold, str)
        self.takes_scores = True
        classes = self._usual_classes() if classes is None else classes
        if not isinstance(classes, int) or not 2 <= classes <= MOST_CLASSES_IN_DETAIL:
            raise InputError(f"classes takes 2 to {MOST_CLASSES_IN_DETAIL}; got {classes!r}.")
        if classes > 2 and (two_only := options.keys() - {"level", "interval"}):
            raise InputError(f"{min(two_only)} is for two classes. Remove it, or give classes=2.")
        self.cases = cases(classes, seed, self._threshold)
        first = self._sample(self.cases[0])
        scored = not self._quantity(first).from_labels
        self.takes_scores = scored or self._threshold is not None

    def _usual_classes(self) -> int:
        sample = self._sample(cases(3, 0, None)[0])
        subject = Names(sample, self.settings).subject((self.statistic,))
        return (
            3
            if subject and (subject.averaging or subject.statistic.startswith(OF_MANY_CLASSES))
            else 2
        )

    def _quantity(self, sample: Sample) -> Quantity:
        [reading] = read_claims({self.statistic: 0}, sample, self.settings)
        if reading.quantity is None:
            nearest = f"Did you mean {' or '.join(map(repr, reading.nearest))}?"
            why = nearest if reading.nearest else str(reading.notes[-1])
            raise InputError(
                f"There is no {self.statistic!r} for {len(sample.classes)} classes. {why}"
            )
        return reading.quantity

    def _sample(self, case: Example) -> Sample:
        binary = case.classes == 2
        # The positive class, 1, comes first in a sample.
        order = np.array([1, 0]) if binary else np.arange(case.classes)
        if not self.takes_scores:
            model = Model(name=MODEL, predicted=order[case.predicted].astype(np.int32))
        elif binary:
            cut = 0.5 if self._threshold is None else self._threshold
            model = Model(name=MODEL, score=case.scores.copy(), threshold=cut, probabilities=True)
        else:
            model = Model(name=MODEL, proba=case.proba, probabilities=True)
        stated = self.settings.prevalence
        outcome, truth = Classes(tuple(map(str, order))), order[case.truth].astype(np.int32)
        return Sample(
            targets=(Target(outcome=outcome, truth=truth, models=(model,)),),
            prevalence=(stated, 1 - stated) if isinstance(stated, float) else None,
            source=Source(name=case.name, sha256="", from_file=False, rows_read=len(case.truth)),
        )

    def second_argument(self, case: Example) -> Any:
        return case.scores if self.takes_scores else case.predicted

    def against_engine(self, case: Example) -> Attempt:
        """Quick, for the search for a smaller case. R has the last word on what it finds."""
        sample = self._sample(case)
        quantity, base = self._quantity(sample), OwnRows(sample, self.settings, Place(MODEL))
        error = None
        try:
            with warnings.catch_warnings(action="ignore"):
                given = _written(
                    self.function(case.truth.copy(), self.second_argument(case).copy())
                )
        except Exception as raised:  # any failure of the user's code is a finding
            given, error = Written("", nan), raised
        return Attempt(case, Probe(given, quantity.value(base.right), quantity, base), error)

    def against_r(self, case: Example) -> Attempt:
        __tracebackhide__ = True
        attempt = self.against_engine(case)
        trial, r = attempt.trial, self._readings(case, attempt.trial.quantity)
        if not all(key in r.values for key in trial.quantity.keys):
            why = r.failures[0].text if r.failures else "It gave no value."
            raise AssertionError(f"R did not check {self.statistic}, so it is not tested. {why}")
        right = trial.quantity.value(lambda key: float(r.values[key]))
        return replace(attempt, trial=replace(trial, right=right))

    def _readings(self, case: Example, quantity: Quantity) -> Readings:
        rows = case.classes, case.truth.tobytes(), self.second_argument(case).tobytes()
        key = (*rows, self.takes_scores, self.settings, quantity.keys, os.environ.get("PARITY_R"))
        if key in _from_r:
            return _from_r[key]
        with Session(Machine(), Announcer()) as session:
            sample = self._sample(case)
            tasks = map(Offer(Shape.of(sample), self.settings).task, quantity.keys)
            session.begin(sample, self.settings, [task for task in tasks if task])
            readings = session.finish()
        if not readings.failures and len(_from_r) < MOST_REMEMBERED:
            _from_r[key] = readings
        return readings


def _settings(options: Mapping[str, Any]) -> Settings:
    if unknown := options.keys() - set(OPTIONS):
        name = min(unknown)
        raise InputError(
            f"assert_matches_r has no option {name!r}.{suggestion(name, OPTIONS)} "
            f"It has {', '.join(OPTIONS)}."
        )
    settings = Settings.from_options(options)
    cut = settings.threshold_of(None)
    if isinstance(cut, str) or not (cut is None or 0 < cut < 1):
        raise InputError(f"threshold takes a probability above 0 and below 1; got {cut!r}.")
    if isinstance(settings.prevalence, dict):
        raise InputError("prevalence takes one number, that of class 1.")
    return settings


def _written(result: Any) -> Written:
    if result is None:
        return Written("None", nan)
    if isinstance(result, str) or np.size(result) != 1:
        raise TypeError(f"the function must return one number; it returned {result!r}")
    number = np.asarray(result).reshape(())
    single = SINGLE_PRECISION_DIGITS if number.dtype == np.float32 else None
    return Written(repr(float(number)), float(number), single)
