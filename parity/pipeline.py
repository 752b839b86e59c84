"""From rows to results. The only module that sees both sides."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from parity import engine, rereading
from parity.catalogue.plan import Offer
from parity.claims import ReadClaim, judge_claims, read_claims, wanted_by, with_claimed_points
from parity.compare.cautions import cautions
from parity.compare.checks import compare, tally, verdict
from parity.compare.distributions import with_distributions
from parity.compare.thresholds import with_digits
from parity.compare.tolerances import tolerances
from parity.criteria.gate import Gate
from parity.criteria.judge import criteria_verdict
from parity.criteria.syntax import parse
from parity.doubts import questioned, settle
from parity.model.doubt import Assumption
from parity.model.errors import InputError
from parity.model.layout import ModelLayout
from parity.model.place import Key
from parity.model.progress import Progress
from parity.model.readings import Readings, Remark
from parity.model.results import GroupingFacts, ModelFacts, Provenance, Results
from parity.model.row_counts import RowCounts
from parity.model.run import Run
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.model.source import Source
from parity.reference.session import Session
from parity.rereading import Rereading

NOT_REREAD = Rereading()
NOT_ASKED = Remark("R", "R was not run: parity.compute uses the Python engine alone.")


class Plan:
    """One audit, ready to be computed. Whatever can be refused without a number is, by now."""

    def __init__(
        self,
        sample: Sample,
        settings: Settings,
        previous: Results | None = None,
        claims: Sequence[ReadClaim] = (),
        wanted: Iterable[Key] = (),
    ) -> None:
        sample = with_distributions(sample, settings, previous)
        self.sample, self.settings, self.claims = sample, settings, claims
        self.offer = Offer(Shape.of(sample), settings)
        self.gate = Gate(self.offer, sample, previous)
        self.tasks = self.offer.plan([*wanted, *self.gate.wanted, *wanted_by(claims)])


def perform(
    data: Any,
    settings: Settings,
    session: Session | None,
    progress: Progress,
    command: str,
    meanwhile: Callable[[], object] = lambda: None,
    claims: Any = None,
    earlier: Results | None = None,
    join: Any = None,
) -> Run:
    """Without a session, the engine runs alone. `meanwhile` uses the wait for R."""
    for criterion in (*settings.require, *settings.watch):
        parse(criterion)  # a slip of the pen need not wait for a large file
    with progress.step("Reading the data"):
        sample, doubts = questioned(data, settings, join)
        try:
            stated = read_claims(claims, sample, settings)
            plan = Plan(sample, with_claimed_points(settings, stated), earlier, stated)
        except InputError:
            settle(doubts, settings)  # a claim or criterion may fit the other reading of the data
            raise
        assumed = settle([*doubts, *plan.gate.doubts], settings)
    is_path = isinstance(data, str | os.PathLike) and Path(data).expanduser().is_file()
    data_path = Path(data).expanduser().absolute() if is_path else None
    reread = rereading.begin(data_path, sample, settings, session)
    python, r = both_sides(plan, session, progress, meanwhile)
    return Run(
        sample=sample,
        results=conclude(plan, python, r, command, assumed, reread()),
        curves={key: each for key, each in python.values.items() if isinstance(each, np.ndarray)},
        session_info=r.session_info,
        data_path=data_path,
        cwd=Path.cwd(),
        earlier=earlier,
    )


def both_sides(
    plan: Plan,
    session: Session | None,
    progress: Progress,
    meanwhile: Callable[[], object] = lambda: None,
) -> tuple[Readings, Readings]:
    """What Python computed, and what R did."""
    if session:
        session.begin(plan.sample, plan.settings, plan.tasks)
    with progress.step("Computing in Python"):
        python = engine.compute(plan.sample, plan.settings, plan.tasks, progress)
    meanwhile()
    return python, session.finish() if session else Readings(failures=[NOT_ASKED])


def conclude(
    plan: Plan,
    python: Readings,
    r: Readings,
    command: str,
    assumed: tuple[Assumption, ...] = (),
    original: Rereading = NOT_REREAD,
) -> Results:
    sample, settings, shape = plan.sample, plan.settings, plan.offer.shape
    provenance = Provenance(python.versions, r.versions, command, r.packages)
    policy = tolerances(sample.size, settings, provenance)
    checks = with_digits(compare(plan.offer.expected(plan.tasks), python, r, policy), sample)
    judged = plan.gate.judge(checks, policy)
    claims = judge_claims(plan.claims, sample, settings, checks)
    notes = *sample.source.warnings, *cautions(sample, settings, checks), *python.cautions
    checks += tuple(original.checks)
    counted = tally(checks)
    return Results(
        verdict=verdict(counted),
        id=_id(sample.source, settings, shape.classes, checks, claims, judged.previous),
        created=_now().strftime("%Y-%m-%dT%H:%M:%SZ"),
        tally=counted,
        source=sample.source,
        rows_analysed=sample.size,
        classes=shape.classes,
        models=tuple(_facts(model, shape, settings) for model in shape.layout.models),
        groupings=tuple(GroupingFacts(g.column, g.labels, g.names) for g in sample.groupings),
        layout=shape.layout,
        row_counts=RowCounts.of(sample),
        settings=settings,
        cautions=(*judged.notes, *notes),
        assumed=assumed,
        tolerances=policy,
        provenance=provenance,
        r_failures=tuple(r.failures),
        r_warnings=tuple(r.warnings),
        r_printouts=tuple(r.printouts),
        claims=claims,
        criteria=judged.criteria,
        criteria_verdict=criteria_verdict(judged.criteria),
        watched=judged.watched,
        previous=judged.previous,
        file_not_read=original.why_not,
        left_out=plan.offer.left_out,
        checks=checks,
    )


def report_id(of: Results) -> str:
    return _id(of.source, of.settings, of.classes, of.checks, of.claims, of.previous)


def _id(
    source: Source, settings: Settings, classes: tuple[str, ...], checks: object, *further: object
) -> str:
    id = _digest(source.sha256, _wherever_run(settings, classes), checks)
    return _digest(id, *filter(None, further)) if any(further) else id


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:12]


def _wherever_run(settings: Settings, classes: tuple[str, ...]) -> Settings:
    """A rerun from the saved audit.toml has other paths and a stated class, but the same id."""
    names: dict[str, Any] = {name: Path(path).name for name, path in settings.paths.items()}
    return replace(settings, **names, positive=classes[0], ordered=None)


def _facts(model: ModelLayout, shape: Shape, settings: Settings) -> ModelFacts:
    labels_from: Any
    rule: Any = None
    if not (model.pred_column or model.score_columns):
        labels_from = "matrix"
    elif not model.decides:
        labels_from = "none"
    elif model.threshold is None:
        labels_from = "pred" if model.pred_column else "proba"
    else:
        labels_from = "threshold"
        stated = "default" if settings.threshold_of(model.name) is None else "given"
        rule = model.threshold if isinstance(model.threshold, str) else stated
    roc_from: Any = (
        "scores" if model.score_columns else "labels" if shape.has_curves(model) else None
    )
    return ModelFacts(model.name, labels_from, roc_from, rule)


def _now() -> datetime:
    fixed = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(fixed), UTC) if fixed else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f"SOURCE_DATE_EPOCH must be whole seconds since 1970; got {fixed!r}. Mend or unset it."
        ) from None
