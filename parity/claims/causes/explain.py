"""Which known mistakes reproduce the claims that differ, best first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from math import isfinite
from typing import NamedTuple

from parity.catalogue.causes import CAUSES
from parity.claims.causes import (
    calibration,
    conventions,
    follow_up,
    intervals,
    study,
    thresholds,
    wrong_inputs,
)
from parity.claims.causes.what_if import Mistake, OwnRows
from parity.claims.judge.checks import Quantity
from parity.claims.read.values import Written
from parity.engine.undefined import Undefined, Unsolved
from parity.model.claims import Explanation, Strength, to_stored
from parity.model.message import Message

# A number fits by chance less often the more digits it has. On a few hundred rows, a statistic
# takes so few values that decimals past the fourth add nothing.
MOST_DIGITS, LIKELY, NEAR_CERTAIN = 4, 3, 9
WAYS_FOR_EACH_THRESHOLD = 25
# These have many forms, of which one run can have had only one.
OF_ONE_FORM = {"other_threshold", "column_order", "name_order", "absent_labels", "batch_mean"}

Causes = tuple[str, ...]
# A function is named after its cause, or after two with '_and_' between them.
_MODULES = calibration, conventions, follow_up, intervals, study, thresholds, wrong_inputs
_NAMED = {name: each for module in _MODULES for name, each in vars(module).items()}
_NAMED |= {each.__name__: each for each in follow_up.MISTAKES}
_TRIED = *((cause,) for cause in CAUSES), *permutations(CAUSES, 2)
MISTAKES: dict[Causes, Mistake] = {c: _NAMED[n] for c in _TRIED if (n := "_and_".join(c)) in _NAMED}


class Mistaken(NamedTuple):
    """What a statistic becomes under one form of a mistake."""

    causes: Causes
    value: float
    detail: Message | None
    leeway: float = 0


@dataclass(eq=False)
class Probe:
    """A claim, its right value, and the rows that both are about."""

    written: Written
    right: float
    quantity: Quantity
    base: OwnRows

    @cached_property
    def differs(self) -> bool:
        return not self.written.fits(self.right, self.quantity.kind)

    @property
    def digits(self) -> int:
        """How much it says. A count is taken as two digits, and NA or an inequality as one."""
        if self.written.relation or not isfinite(self.written.value):
            return 1
        decimals = MOST_DIGITS if self.written.decimals is None else self.written.decimals
        return 2 if self.quantity.is_count else min(decimals, MOST_DIGITS)

    @cached_property
    def values(self) -> list[Mistaken]:
        found = []
        # The batch sizes give so many values near the right one that they fit most short claims.
        possible = self.base.causes - ({"batch_mean"} if self.digits < MOST_DIGITS else set())
        for causes in filter(possible.issuperset, MISTAKES):
            # A statistic that the changed rows do not have cannot come from that mistake.
            with suppress(KeyError, Undefined, Unsolved):
                for value, detail, *leeway in MISTAKES[causes](self.quantity, self.base):
                    found.append(Mistaken(causes, float(value), detail, *leeway))
        return found

    @cached_property
    def reproducing(self) -> list[Mistaken]:
        def fits(each: Mistaken) -> bool:
            # Else any small claim would be a hundredth of the right value, once rounded.
            shrunk = each.causes == ("percent_scale",) and abs(each.value) < abs(self.right)
            within = abs(each.value - self.written.value) < each.leeway
            possible = self.written.percent or not shrunk
            return possible and (within or self.written.fits(each.value, self.quantity.kind))

        return list(filter(fits, self.values))

    @cached_property
    def fitting(self) -> dict[Causes, Mistaken]:
        return {each.causes: each for each in reversed(self.reproducing)}

    def rules_out(self, causes: Causes) -> bool:
        tried = any(each.causes == causes for each in self.values)
        return not self.differs and tried and causes not in self.fitting


def explain(trials: Sequence[Probe]) -> dict[Probe, list[Explanation]]:
    differing = [trial for trial in trials if trial.differs]
    by_base = defaultdict(list)
    for trial in trials:
        by_base[trial.base].append(trial)
    for base in {trial.base for trial in differing}:
        base.searched = _search(base, by_base[base])
        _keep_one_form(by_base[base])
    fits = {causes: [t for t in differing if causes in t.fitting] for causes in MISTAKES}
    # Two mistakes together are named only if they explain more than either does alone.
    explained = {
        causes: found
        for causes, found in fits.items()
        if len(found) > (max(len(fits[cause,]) for cause in causes) if causes[1:] else 0)
    }
    against = {
        causes: sum(t.rules_out(causes) for base in {t.base for t in found} for t in by_base[base])
        for causes, found in explained.items()
    }
    explanations: dict[Probe, list[Explanation]] = {trial: [] for trial in trials}
    ranked = sorted(explained, key=lambda c: (-len(explained[c]), len(c), against[c]))
    for rank, causes in enumerate(ranked, 1):
        strength = _strength(causes, explained[causes], len(differing))
        for trial in explained[causes]:
            explanation = Explanation(
                causes=causes,
                value=to_stored(trial.fitting[causes].value),
                detail=trial.fitting[causes].detail,
                rank=rank,
                explains=len(explained[causes]),
                contradicts=against[causes],
                strength=strength,
            )
            explanations[trial].append(explanation)
    return explanations


def _distinct(trials: Iterable[Probe]) -> list[Probe]:
    """One number under two names, such as recall and sensitivity, counts once."""
    return [*{(t.base, f"{t.right:.9g}", f"{t.written.value:.9g}"): t for t in trials}.values()]


def _strength(causes: Causes, explained: Sequence[Probe], differing: int) -> Strength:
    digits = sum(t.digits for t in _distinct(explained) if not t.fitting[causes].leeway)
    if digits >= NEAR_CERTAIN and 2 * len(explained) >= differing:
        return "near_certain"
    return "likely" if digits >= LIKELY else "possible"


def _search(base: OwnRows, trials: Sequence[Probe]) -> float | None:
    """A threshold at which all the claims on the table hold, if that is no accident.

    Some threshold gives nearly any one proportion. Other claims must have so many digits that
    they could have been written in far more ways than there are thresholds.
    """
    moved = _distinct(t for t in trials if t.differs and thresholds.moves(t.quantity, base))
    if not moved[1:] and all(t.quantity.row.counts or t.quantity.is_count for t in moved):
        return None
    most = 10 ** min(sum(trial.digits for trial in moved), NEAR_CERTAIN) / WAYS_FOR_EACH_THRESHOLD
    return thresholds.search([(trial.written, trial.quantity) for trial in trials], base, most)


def _keep_one_form(trials: Sequence[Probe]) -> None:
    """Of the thresholds or orders that were tried, only the one that reproduces most claims."""
    for causes in ((cause,) for cause in OF_ONE_FORM):
        if not any(trial.differs and causes in trial.fitting for trial in trials):
            continue
        forms = {t: [each for each in t.reproducing if each.causes == causes] for t in trials}
        fits = Counter(form for t in trials for form in {str(each.detail) for each in forms[t]})
        wanted = (str(each.detail) for t in trials if t.differs for each in forms[t])
        best = max(wanted, key=fits.__getitem__)
        for trial in trials:
            trial.fitting.pop(causes, None)
            if same := [each for each in forms[trial] if str(each.detail) == best]:
                trial.fitting[causes] = same[0]
