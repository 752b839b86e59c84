"""Numbers that state their own threshold are held against the audit at that threshold."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import isfinite

import numpy as np

from parity.catalogue.row import Need
from parity.claims.judge.checks import ROWS, Quantity, combined
from parity.claims.judge.meanings import Meanings
from parity.claims.judge.subjects import Parsed
from parity.claims.read.naming import Subject
from parity.claims.read.values import Written, with_decimal_comma
from parity.claims.recompute import Engine
from parity.model.errors import InputError
from parity.model.message import message
from parity.model.place import At, Key
from parity.model.settings import Settings

MOST_POINTS = 200
RULES = {"youden_threshold": "youden", "closest_topleft_threshold": "closest-topleft"}
COSTS: dict[str, Callable[..., float]] = {
    "youden": lambda specificity, sensitivity: -(specificity + sensitivity),
    "closest-topleft": lambda one, other: (1 - one) ** 2 + (1 - other) ** 2,
}
TIED = 1e-13


def with_points(settings: Settings, cuts: Sequence[float]) -> Settings:
    if len({*cuts}) > MOST_POINTS:
        raise InputError(f"The claims state over {MOST_POINTS} thresholds. Keep those you report.")
    return replace(settings, at_threshold=tuple(dict.fromkeys((*settings.at_threshold, *cuts))))


def possible_cuts(claim: Parsed, read: Engine) -> list[float]:
    """The thresholds that a claim may mean: one of the audit's that rounds to it, or itself."""
    subject, written = claim.subject, with_decimal_comma(claim.stated.written)
    scored = [model.name for model in read.sample.models if model.score is not None]
    if subject is None or claim.ignored or subject.model not in scored:
        return []
    if subject.cut is not None:
        return [subject.cut]
    if subject.statistic not in ("threshold", *RULES) or subject.at or subject.group:
        return []
    own = [read.or_nan(Key(name, subject.model)) for name in ("threshold", *RULES)]
    own += _ties(subject, read) if subject.statistic in RULES else []
    near = [cut for cut in own if written.fits(cut, "real")]
    return [cut for cut in dict.fromkeys((*near, written.value)) if isfinite(cut)]


def _ties(subject: Subject, read: Engine) -> list[float]:
    """The thresholds that are all best by the subject's rule."""
    keys = [Key(name, subject.model or "") for name in ("roc_curve", "roc_thresholds")]
    curve, cuts = (read.catalogued.task(key) and read(key) for key in keys)
    if not (isinstance(curve, np.ndarray) and isinstance(cuts, np.ndarray)):
        return []
    cost = np.asarray(COSTS[RULES[subject.statistic]](*curve.T))
    return [float(cut) for cut in cuts.ravel()[cost <= cost.min() + TIED]]


def equally_good(
    subject: Subject, cuts: Sequence[float], meanings: Meanings, read: Engine
) -> Iterator[Quantity]:
    """The best threshold, if it is another than the audit's. Both sides compute both points."""
    rule, best = RULES[subject.statistic], meanings.of(subject)
    for cut in (cut for cut in cuts if best and cut in _ties(subject, read)):
        rates = [
            meanings.of(Subject(name, subject.model, **place))[0]
            for place in ({"at": At.read(rule)}, {"cut": cut})
            for name in ("specificity", "sensitivity")
        ]

        def formula(own: float, *at: float, cut: float = cut) -> float:
            return cut if abs(COSTS[rule](*at[:2]) - COSTS[rule](*at[2:])) <= TIED else own

        note = message(
            "The thresholds {theirs} and {ours} are equally good. "
            "The audit uses the more sensitive.",
            theirs=f"{cut:.7g}",
            ours=f"{best[0].value(read):.7g}",
        )
        yield combined([best[0], *rates], formula, cut=cut, note=note)


def place_at_thresholds(
    named: list[Parsed], cuts: list[list[float]], meanings: Meanings, fits: Callable[[Parsed], bool]
) -> list[Parsed]:
    """A threshold that places other claims is part of their names. Any other is a claim itself.

    The claims of a run move together, so none can be picked from another threshold.
    """
    placed, used = list(named), set()
    for run, thresholds in _runs(named, cuts):
        movable = [at for at in run if _depends_on_threshold(named[at], meanings)]
        options = [(at, cut) for at in thresholds for cut in cuts[at]]
        if not (movable and options):
            continue

        def moved(cut: float | None, movable: list[int] = movable) -> list[Parsed]:
            claims = (named[at] for at in movable)
            return [replace(c, subject=c.subject and c.subject._replace(cut=cut)) for c in claims]

        choices = [(at, None if _is_own(named[at], cut, fits) else cut) for at, cut in options]
        # A best threshold need not be the one that was applied, so the audit's then comes first.
        choices.insert(0 if _is_best(named[thresholds[0]]) else len(choices), (-1, None))
        source, cut = max(choices, key=lambda choice: sum(map(fits, moved(choice[1]))))
        if cut is not None:
            used.add(source)
            note = message(
                "The claims state the threshold {cut}, and were held against the numbers there.",
                cut=f"{cut:.7g}",
            )
            for at, claim in zip(movable, moved(cut), strict=True):
                placed[at] = replace(claim, notes=(*claim.notes, note))
    return [claim for at, claim in enumerate(placed) if at not in used or _is_best(claim)]


def _is_best(claim: Parsed) -> bool:
    return claim.subject is not None and claim.subject.statistic in RULES


def _is_own(claim: Parsed, cut: float, fits: Callable[[Parsed], bool]) -> bool:
    assert claim.subject
    exact = replace(claim.stated, written=Written(repr(cut), cut))
    return fits(Parsed(exact, Subject("threshold", claim.subject.model)))


def _depends_on_threshold(claim: Parsed, meanings: Meanings) -> bool:
    if (subject := claim.subject) is None or subject.cut is not None:
        return False
    if found := meanings.of(subject):
        return found[0].moves_with_threshold
    return subject.statistic in ROWS and Need.DECISION in ROWS[subject.statistic].needs


def _runs(named: list[Parsed], cuts: list[list[float]]) -> Iterator[tuple[list[int], list[int]]]:
    """One model's claims until a name comes again, with its thresholds and the one before."""
    runs: dict[str | None, list[dict[Subject, int]]] = defaultdict(lambda: [{}])
    for at, claim in enumerate(named):
        if (subject := claim.subject) and not claim.ignored:
            if subject in runs[subject.model][-1]:
                runs[subject.model].append({})
            runs[subject.model][-1][subject] = at
    for of_model in runs.values():
        before: list[int] = []
        for run in of_model:
            own = [at for subject, at in run.items() if cuts[at] and subject.cut is None]
            yield list(run.values()), own + before
            before = own[-1:] or before
