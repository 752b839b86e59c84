"""What became significantly worse. An average can rise while one class collapses."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from math import hypot
from statistics import NormalDist
from typing import NamedTuple

from parity.catalogue import STATISTICS
from parity.catalogue.plan import Offer
from parity.compare.previous import moving
from parity.model.check import Check
from parity.model.message import Message, message
from parity.model.place import Key
from parity.model.previous import Change
from parity.model.results import Results

# The measures that are searched, each with the sign of a change for the better.
OF_THE_WHOLE = {
    **dict.fromkeys(("accuracy", "macro_f1", "micro_f1", "auc", "hand_till_auc"), 1),
    **dict.fromkeys(("harrell_c", "sensitivity", "specificity"), 1),
    "brier": -1,
}
OF_A_CLASS = "sensitivity"
SHARED = ("_shared", "_shared_versus")
MOST_CLASS_TESTS = 1000
OLD = {"old", "previous", "prior", "baseline", "current", "champion", "production", "incumbent"}
NEW = {"new", "candidate", "challenger"}
NORMAL = NormalDist()


class Worse(NamedTuple):
    check: Check
    """Of the model that is worse: the measure's own check."""
    other: str | None
    """The model that is better. None is the earlier audit."""
    value: float
    other_value: float
    p_holm: float
    label: str
    """Of the measure, in English."""
    class_name: str | None
    """None for the whole table, and with two classes."""

    @property
    def sentence(self) -> Message:
        values = {
            "model": self.check.model,
            "measure": self.label,
            "place": f" ({self.class_name})" if self.class_name else "",
            "now": f"{self.value:.3f}",
            "before": f"{self.other_value:.3f}",
            "p": f"= {self.p_holm:.2g}" if self.p_holm >= 0.001 else "< 0.001",
        }
        if self.other is None:
            return message(
                "{measure}{place}: {model} is worse than at the earlier audit, {now} against "
                "{before} (Holm-adjusted p {p}).",
                **values,
            )
        return message(
            "{measure}{place}: {model} is worse than {other}, {now} against {before} "
            "(Holm-adjusted p {p}).",
            other=self.other,
            **values,
        )


def needed_for_worse(offer: Offer) -> list[Key]:
    """Each class's test between the models, even where the classes are too many to print."""
    if len(offer.shape.layout.models) < 2 or offer.shape.binary:
        return []
    tests = (each.key for each in offer.checks(f"{OF_A_CLASS}_difference_p_holm"))
    keys = [key for key in tests if not key.group and not key.at]
    return keys if len(keys) <= MOST_CLASS_TESTS else []


def worse(results: Results) -> list[Worse]:
    """At the audit's level. The new model's losses come first, and of those the largest."""
    checks = {check.key: check for check in results.checks}
    found = [*_between_models(results, checks), *_since_earlier(results, checks)]
    found = [each for each in found if each.p_holm < 1 - results.settings.level]
    losses = Counter((each.check.model, each.other) for each in found)
    ages, subtracted = _ages(results), _subtracted(results)

    def matters(model: str, other: str | None) -> bool:
        """An old model's losses are the new one's gains."""
        if other is None or ages[model] != ages[other]:
            return other is None or ages[model] < ages[other]
        # A criterion only hints at which is old, so the losses of the leader are never hidden.
        return model not in subtracted or losses[model, other] < losses[other, model]

    def order(each: Worse) -> tuple[int, int, float]:
        size = abs(each.value - each.other_value)
        return ages[each.check.model], losses[each.check.model, each.other], -size

    return sorted((each for each in found if matters(each.check.model, each.other)), key=order)


def _ages(results: Results) -> dict[str, int]:
    """-1 for a model that is called new, 1 for one called old, 2 for a comparator, and else 0."""
    comparators = {name.casefold() for name in results.settings.comparator}

    def age(name: str) -> int:
        words = set(re.findall(r"[a-z]+", name))
        return 2 if name in comparators else bool(words & OLD) - bool(words & NEW)

    return {model.name: age(model.name.casefold()) for model in results.models}


def _subtracted(results: Results) -> set[str]:
    """The models that criteria hold others against, and that are never held against another."""
    models = {model.name for model in results.models}
    pairs = [
        (each.versus, each.model) if each.turned else (each.model, each.versus)
        for criterion in (*results.criteria, *results.watched)
        if "versus" in criterion.text
        for each in criterion.outcomes
        if each.versus in models
    ]
    return {second for _, second in pairs} - {first for first, _ in pairs}


def _is_searched(check: Check, results: Results) -> bool:
    by_class = check.class_ is not None and _has_many_classes(results)
    searched = check.statistic == OF_A_CLASS if by_class else check.statistic in OF_THE_WHOLE
    return searched and not check.group and not check.at and check.status != "mismatch"


def _has_many_classes(results: Results) -> bool:
    return len(results.classes) > 2 or bool(results.layout.labels)


def _worse(
    results: Results, check: Check, other: str | None, values: tuple[float, float], p: float
) -> Worse:
    label, name = STATISTICS[check.family, check.statistic].label, None
    if check.class_ is not None and _has_many_classes(results):
        label, name = "Recall", results.layout.class_names.get(check.class_, check.class_)
    return Worse(check, other, *values, p, label, name)


def _between_models(results: Results, checks: Mapping[Key, Check]) -> Iterator[Worse]:
    with_scores = {model.name for model in results.models if model.roc_from == "scores"}
    for check in (each for each in results.checks if _is_searched(each, results)):
        for model in results.models:
            key = check.key._replace(versus=model.name)
            other = checks.get(check.key._replace(model=model.name))
            gap = checks.get(key._replace(statistic=f"{check.statistic}_difference"))
            of_test = "delong" if check.statistic == "auc" else f"{check.statistic}_difference"
            holm = f"{check.statistic}_difference_p_holm", f"{of_test}_p_holm"
            test = next(filter(None, (checks.get(key._replace(statistic=id)) for id in holm)), None)
            if check.statistic == "auc" and not {check.model, model.name} <= with_scores:
                continue
            if not (gap and gap.python and test and test.python is not None and other):
                continue
            if test.status == "mismatch":
                continue
            # A comparison is on the rows that both models have, so it has its own two values.
            sides = (key._replace(statistic=check.statistic + x) for x in SHARED)
            one, two = (checks.get(x, y).python for x, y in zip(sides, (check, other), strict=True))
            if one is None or two is None:
                continue
            if gap.python * OF_THE_WHOLE[check.statistic] < 0:
                yield _worse(results, check, model.name, (one, two), test.python)
            else:
                yield _worse(results, other, check.model, (two, one), test.python)


def _since_earlier(results: Results, checks: Mapping[Key, Check]) -> Iterator[Worse]:
    """The two audits are taken as independent, which is cautious if they share rows.

    Holm's adjustment runs over all the measures and classes of one model.
    """
    if (previous := results.previous) is None:
        return
    for model in results.models:
        tests = []
        for key, change in previous.all_changes.items():
            check = checks[key]
            row = STATISTICS[check.family, check.statistic]
            # The Brier score rises with the rate of events, however good the model is.
            if key.statistic == "brier":
                continue
            if key.model != model.name or not _is_searched(check, results) or moving(previous, row):
                continue
            if (p := _p_value(change, checks, previous.level, results.settings.level)) is not None:
                tests.append((p, check, change))
        adjusted = 0.0
        for position, (p, check, change) in enumerate(sorted(tests, key=lambda test: test[0])):
            adjusted = max(adjusted, min(1.0, p * (len(tests) - position)))
            now, before = check.python or 0.0, change.before or 0.0
            if (now - before) * OF_THE_WHOLE[check.statistic] < 0:
                yield _worse(results, check, None, (now, before), adjusted)


def _p_value(
    change: Change, checks: Mapping[Key, Check], level_before: float, level: float
) -> float | None:
    """Each standard error is recovered from the side of its interval that faces the other value
    (Newcombe 1998; Zou and Donner 2008)."""
    if change.python is None or change.before is None or change.status_before == "mismatch":
        return None
    end_before, side = (
        (change.lower_before, "upper") if change.python < 0 else (change.upper_before, "lower")
    )
    end = checks.get(change.key._replace(statistic=f"{change.statistic}_{side}"))
    if end_before is None or end is None or end.python is None:
        return None
    error = hypot(
        (end_before - change.before) / NORMAL.inv_cdf((1 + level_before) / 2),
        (end.python - change.before - change.python) / NORMAL.inv_cdf((1 + level) / 2),
    )
    return 2 * NORMAL.cdf(-abs(change.python) / error) if error else None
