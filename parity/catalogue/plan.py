"""The one plan: which checks an audit has, and what each side must compute for them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from parity.catalogue import STATISTICS, row_given
from parity.catalogue.features import features, in_force, of_settings
from parity.catalogue.places import Spot, groups_for, key_of, spots
from parity.catalogue.row import Need, Statistic, Valid
from parity.model.design import LeftOut
from parity.model.message import Message, message
from parity.model.place import APPARENT, At, Key
from parity.model.results import Results
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.model.task import Task, Variant

EACH_WAY: tuple[Variant, ...] = ("positive", "negative", "excluded")
# With more labels than a report can show one by one, each gets only these unasked.
OF_MANY_LABELS = {
    *("rows", "positives", "negatives", "threshold", "true_positives", "false_negatives"),
    *("false_positives", "true_negatives", "sensitivity", "specificity", "ppv", "precision"),
    *("recall", "f1", "auc", "average_precision", "roc_curve", "auc_difference", "f1_difference"),
}
NO_METHOD = {
    Valid.READERS: message("The method does not allow for readers who are taken as random."),
    Valid.CLUSTERS: message("The method takes the rows as independent and of equal weight."),
    Valid.WEIGHTS: message("The method takes the rows as independent and of equal weight."),
}
# Without a baseline, pairs can still be asked for. Of two models, one may lack the rows.
NEEDED_TO_ASK = ~(Need.BASELINE | Need.LACKING)


class Expected(NamedTuple):
    key: Key
    family: str
    row: Statistic


class Offered(NamedTuple):
    task: Task
    on_request: bool
    """Whether it is computed only when a criterion or a claim names it."""


class _Outcome(NamedTuple):
    """What rows are placed on: the audit's outcome, or one label of several."""

    kind: Valid
    shape: Shape
    needs_met: list[Need]
    """For each model."""
    target: int | None = None
    label: str | None = None


class Offer:
    """Every check that an audit can have. Its plan is those that the report shows, and those that
    were asked for."""

    def __init__(self, shape: Shape, settings: Settings) -> None:
        self.shape, self.settings = shape, settings
        self._designs = in_force(settings)
        self._offered: dict[tuple[str, str, bool], list[Offered]] = {}

    def checks(self, statistic: str) -> list[Expected]:
        """All that can be had under this id, in the catalogue's order."""
        return self.expected(each.task for each in self._of_id(statistic))

    def plan(self, wanted: Iterable[Key] = ()) -> list[Task]:
        """A wanted check brings the rest of its answer: an estimate, its bounds and its test."""
        wanted = set(wanted)
        named = [
            each
            for statistic in {key.statistic for key in wanted}
            for each in self._of_id(statistic)
            if each.on_request and each.task.key in wanted
        ]
        asked = {(_row(task).stem, task.key.place) for task, _ in named}
        # An adjusted p-value means something only with all the tests that share the adjustment.
        adjusted = {_tests(task) for task, _ in named if task.part == "adjusted"}
        for statistic in {statistic for statistic, _ in adjusted}:
            fellows = (task for task, _ in self._of_id(statistic) if _tests(task) in adjusted)
            asked |= {(_row(task).stem, task.key.place) for task in fellows}
        stems = {stem for stem, _ in asked}
        tasks: dict[Key, Task] = {}  # one column can give both the subgroups and the folds
        for (family, _), row in self._of_this_outcome.items():
            if row.stem in stems or self._shown(row):
                for task, on_request in self._of_row(family, row, everything=row.stem in stems):
                    if not on_request or (
                        (row.stem, task.key.place) in asked
                        and (task.part != "adjusted" or _tests(task) in adjusted)
                    ):
                        tasks.setdefault(task.key, task)
        return sorted(tasks.values(), key=lambda task: _in_a_group(task, _row(task)))

    def expected(self, tasks: Iterable[Task]) -> list[Expected]:
        holds = of_settings(self.settings)
        return [
            Expected(task.key, task.family, row_given(task.family, task.key.statistic, holds))
            for task in tasks
        ]

    def task(self, key: Key) -> Task | None:
        return next((task for task, _ in self._of_id(key.statistic) if task.key == key), None)

    @cached_property
    def left_out(self) -> tuple[LeftOut, ...]:
        """What this audit would have, if a sound method existed."""
        reasons = {
            (family, id): reason
            for (family, id), row in self._of_this_outcome.items()
            if (reason := self._unsound(row)) and self._shown(row) and any(self._spots(row, False))
        }
        found: dict[str, LeftOut] = {}
        for (family, id), reason in reasons.items():
            between = STATISTICS[family, id].between
            if not any(each.row.between == between for each in self.checks(id)):
                before = found.get(reason.text, LeftOut((), reason)).statistics
                found[reason.text] = LeftOut((*before, (family, id)), reason)
        return tuple(found.values())

    @cached_property
    def _outcomes(self) -> list[_Outcome]:
        def outcome(kind: Valid, shape: Shape) -> _Outcome:
            own = Need.NOTHING if kind == Valid.EACH_LABEL else Need.ONE_OUTCOME
            met = [features(shape, self.settings, model) | own for model in shape.layout.models]
            return _Outcome(kind, shape, met)

        shape, layout = self.shape, self.shape.layout
        if not layout.labels:
            return [outcome(Valid.FOLLOW_UP if layout.follow_up else Valid.CLASSES, shape)]
        each = [
            outcome(Valid.EACH_LABEL, shape.of_label(at))._replace(target=at, label=label)
            for at, label in enumerate(shape.classes)
        ]
        return [outcome(Valid.ALL_LABELS, shape), *each]

    @cached_property
    def _of_this_outcome(self) -> dict[tuple[str, str], Statistic]:
        one, other = self._outcomes[0].kind, self._outcomes[-1].kind
        return {at: row for at, row in STATISTICS.items() if one in row.valid or other in row.valid}

    @cached_property
    def _rows_by_id(self) -> dict[str, list[tuple[str, Statistic]]]:
        found: dict[str, list[tuple[str, Statistic]]] = {}
        for (family, id), row in self._of_this_outcome.items():
            found.setdefault(id, []).append((family, row))
        return found

    def _shown(self, row: Statistic) -> bool:
        return any(_is_shown(row, has) for each in self._outcomes[:2] for has in each.needs_met)

    def _unsound(self, row: Statistic) -> Message | None:
        if self._designs not in row.valid:
            lacking = self._designs & ~row.valid
            return row.why_not or next(why for each, why in NO_METHOD.items() if each in lacking)
        met = self._outcomes[0].needs_met[0]
        return row.unsound[1] if row.unsound and row.unsound[0] in met else None

    def _spots(self, row: Statistic, everything: bool) -> Iterator[tuple[_Outcome, Spot]]:
        needs = row.needs & NEEDED_TO_ASK
        for outcome in self._outcomes:
            spared = outcome.label is not None and not self.shape.detailed
            spared &= row.stem not in OF_MANY_LABELS
            if outcome.kind in row.valid and (everything or not spared):
                models = [number for number, has in enumerate(outcome.needs_met) if needs in has]
                if not models:
                    continue
                for spot in spots(row, models, outcome.shape, self.settings, everything):
                    yield outcome, spot._replace(on_request=True) if spared else spot

    def _of_id(self, statistic: str) -> Iterator[Offered]:
        for family, row in self._rows_by_id.get(statistic, ()):
            yield from self._of_row(family, row, everything=True)

    def _of_row(self, family: str, row: Statistic, *, everything: bool) -> list[Offered]:
        if (name := (family, row.id, everything)) not in self._offered:
            self._offered[name] = [
                offered
                for outcome, spot in (() if self._unsound(row) else self._spots(row, everything))
                for offered in _tasks(family, row, outcome, spot, everything)
            ]
        return self._offered[name]


def plan(shape: Shape, settings: Settings, wanted: Iterable[Key] = ()) -> list[Task]:
    return Offer(shape, settings).plan(wanted)


def expected_checks(sample: Sample, settings: Settings) -> list[Expected]:
    offer = Offer(Shape.of(sample), settings)
    return offer.expected(offer.plan())


def plan_of(results: Results) -> list[Task]:
    """The tasks behind stored checks, as far as this release still has them."""
    keys = {check.key for check in results.checks}
    shape = Shape(results.classes, results.rows_analysed, results.layout)
    return [task for task in plan(shape, results.settings, keys) if task.key in keys]


def _row(task: Task) -> Statistic:
    return STATISTICS[task.family, task.key.statistic]


def _tests(task: Task) -> tuple[str, object]:
    return task.key.statistic, task.work.family_of_tests


def _is_shown(row: Statistic, has: Need) -> bool:
    return any(need in has for need in row.shown)


def _in_a_group(task: Task, row: Statistic) -> bool:
    """Those come after the checks on all rows."""
    return task.work.group is not None and row.between != "groups" and row.scope != "grade"


def _tasks(
    family: str, row: Statistic, outcome: _Outcome, whole: Spot, everything: bool
) -> Iterator[Offered]:
    shape, met = outcome.shape, outcome.needs_met[whole.work.model]
    if (other := whole.work.versus_model) is not None:
        met |= outcome.needs_met[other] & (Need.LACKING | Need.EQUIVOCAL)
        if any(Need.CHOSEN_THRESHOLD in has for has in outcome.needs_met):
            met |= Need.CHOSEN_THRESHOLD  # all pairs share one adjustment, also as apparent
    if Need.LACKING in row.needs and Need.LACKING not in met:
        return
    subgroups = set(shape.subgroups) if row.grouped else ()
    in_group = (met | Need.SUBGROUP) & ~Need.ALL_ROWS
    grouped = everything or _is_shown(row, in_group)
    for spot in (whole, *(groups_for(row, whole, shape, everything) if grouped else ())):
        has = met if spot is whole else in_group
        varied = not spot.at and (spot is whole or spot.work.group in subgroups)
        given, shown = row_given(family, row.id, has), _is_shown(row, has)
        for each in (spot, *(_variants(row, spot, shape, has) if varied else ())):
            work = each.work._replace(
                measure=given.measure, modifier=given.modifier, target=outcome.target
            )
            if given.measure == "selection_rate" and Need.EQUIVOCAL in has and not work.variant:
                # Counted as an error, an equivocal result would be selected or not by its truth.
                work = work._replace(variant="negative")
            printout = given.printout is not None and given.printout in has and work.is_plain
            printout &= outcome.target is None
            key = key_of(row, each, shape, outcome.label)
            task = Task(key, family, work, given.part, given.r_function, printout)
            yield Offered(task, each.on_request or not shown)


def _variants(row: Statistic, spot: Spot, shape: Shape, has: Need) -> Iterator[Spot]:
    work, stated = spot.work, shape.layout.at_prevalence
    headline = row.modifier == "value" and work.group is None

    def variant(name: Variant, at: At, shown: bool = True) -> Spot:
        return Spot(work._replace(variant=name), at, spot.on_request or not shown)

    if row.each_way and Need.EQUIVOCAL in has and work.group is None:
        yield from (variant(way, At("equivocal", way)) for way in EACH_WAY)
    if Need.DECISION in row.needs and Need.CHOSEN_THRESHOLD in has and row.measure != "threshold":
        yield variant("apparent", APPARENT, shown=headline)
    # A bare matrix has no rows to reweight, and equivocal results need the variant for themselves.
    has_rows = shape.layout.truth_column is not None
    unclear = row.measure == "selection_rate" and Need.EQUIVOCAL in has
    if row.at_prevalence and stated and has_rows and not unclear:
        shown = shape.binary and not row.between and (work.group is None or not row.bound)
        yield variant("prevalence", stated, shown or headline)
