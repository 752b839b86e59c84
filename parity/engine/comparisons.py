"""Tests between models and between subgroups, with Holm's adjustment."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from parity.engine import delong
from parity.engine.bootstrap import auc_replicates, bootstrap_test
from parity.engine.classifier import Classifier
from parity.engine.overall import mcnemar_p_value
from parity.engine.record import record
from parity.engine.undefined import Undefined, Values
from parity.engine.venkatraman import venkatraman_test
from parity.model.message import message
from parity.model.progress import Progress
from parity.model.readings import Readings

Place = tuple[str, str | None, str | None, str]
"""Model, class, group and versus."""

SAME_ERRORS = Undefined(message("The two models are right on exactly the same rows."))


def compare_models(models: Sequence[Classifier], readings: Readings, progress: Progress) -> None:
    tests: dict[Place, Values] = {}
    for first, second in combinations(models, 2):
        name, versus, settings = first.model.name, second.model.name, first.settings
        tests[name, None, None, versus] = _errors(first, second)
        if not (first.model.has_scores and second.model.has_scores):
            continue
        for event in first.sample.events:
            pair = first.rankings[event], second.rankings[event]
            values = tests.setdefault((name, first.sample.curve_class(event), None, versus), {})
            variance = delong.paired_variance(*pair)
            values |= delong.paired_test(pair[0].curve, pair[1].curve, variance, settings.level)
            if first.sample.binary and settings.bootstrap:
                replicates = first.auc_replicates[event], second.auc_replicates[event]
                untestable = isinstance(variance, Undefined) and (variance, variance)
                values |= bootstrap_test(pair, untestable or replicates)
            if first.sample.binary and settings.venkatraman:
                with progress.step("Venkatraman's test", settings.venkatraman) as advance:
                    values |= venkatraman_test(*pair, settings, advance)
    _record_adjusted(tests, readings)


def compare_groups(
    pairs: Sequence[tuple[Classifier, Classifier]], readings: Readings, progress: Progress
) -> None:
    tests: dict[Place, Values] = {}
    for first, second in pairs:
        sample, settings = first.sample, first.settings
        for event in sample.events:
            values = delong.unpaired_test(first.curves[event], second.curves[event])
            if sample.binary and settings.bootstrap and first.model.has_scores:
                pair = first.rankings[event], second.rankings[event]
                with progress.step("Bootstrap between groups", settings.bootstrap) as advance:
                    drawn = auc_replicates(pair, settings, advance)
                replicates = [drawn, drawn] if isinstance(drawn, Undefined) else list(drawn)
                values |= bootstrap_test(pair, replicates)
            assert second.group is not None
            tests[first.model.name, sample.curve_class(event), first.group, second.group] = values
    _record_adjusted(tests, readings)


def _errors(first: Classifier, second: Classifier) -> Values:
    one, other = first.predicted == first.truth, second.predicted == second.truth
    only_one, only_other = int(np.count_nonzero(one > other)), int(np.count_nonzero(other > one))
    differ = only_one + only_other > 0
    return {
        "only_model_right": only_one,
        "only_versus_right": only_other,
        "model_mcnemar_p_value": mcnemar_p_value(only_one, only_other) if differ else SAME_ERRORS,
    }


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm (1979): the i-th smallest of m is multiplied by m - i + 1, and none may fall."""
    adjusted, floor = [0.0] * len(p_values), 0.0
    for position, index in enumerate(np.argsort(p_values)):
        floor = max(floor, min(1.0, p_values[index] * (len(p_values) - position)))
        adjusted[index] = floor
    return adjusted


def _record_adjusted(tests: dict[Place, Values], readings: Readings) -> None:
    names = {name for values in tests.values() for name in values if name.endswith("_p_value")}
    for name in names:
        adjusted_name = name.replace("_p_value", "_p_holm")
        raw = {place: values[name] for place, values in tests.items() if name in values}
        defined = {place: p for place, p in raw.items() if isinstance(p, float)}
        adjusted = dict(zip(defined, holm(list(defined.values())), strict=True))
        for place, p_value in raw.items():
            tests[place][adjusted_name] = adjusted.get(place, p_value)
    for place, values in tests.items():
        record(readings, values, *place)
