"""The calls into our R code that an audit needs, and the data that they get."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from parity.model.sample import Model, Sample
from parity.model.settings import Settings

# Steps that load caret or yardstick, which takes seconds: one worker should do them all.
NEED_CARET = {"table_statistics", "matthews_correlation", "scoring_rules", "precision_recall"}


@dataclass(frozen=True)
class Step:
    function: str
    arguments: dict[str, Any]
    """Models and groups are numbered from 1, as in R."""
    model: str | None = None
    group: str | None = None

    @property
    def needs_caret(self) -> bool:
        return self.function in NEED_CARET


def r_settings(sample: Sample, settings: Settings) -> dict[str, Any]:
    names = "direction level interval partial_auc bootstrap stratified seed venkatraman power"
    return {name: getattr(settings, name) for name in [*names.split(), "agreement"]} | {
        "prevalence": sample.prevalence,
        "detailed": sample.detailed,
        "class_pairs": sample.has_class_pairs,
        "operating_points": [
            {"name": point.name, **point._asdict()} for point in settings.operating_points
        ],
    }


def r_audit(sample: Sample, settings: Settings) -> dict[str, Any]:
    """Rows and settings only: nothing that the engine computed."""
    fields = "name", "predicted", "score", "proba", "threshold"
    return {
        "classes": sample.classes,
        "truth": sample.truth,
        "counts": sample.counts,
        "models": [{name: getattr(model, name) for name in fields} for model in sample.models],
        "groupings": [{"names": each.names, "codes": each.codes} for each in sample.groupings],
        "settings": r_settings(sample, settings),
    }


def steps(sample: Sample, settings: Settings) -> list[Step]:
    groups = [name for grouping in sample.groupings for name in grouping.names]
    found: list[Step] = []
    for number, model in enumerate(sample.models, 1):
        everywhere = list(_for_any_rows(sample, settings, model))
        calls = [*((name, {}) for name in everywhere), *_for_all_rows(sample, settings, model)]
        # R keeps only its latest curve, so the steps that use it stay together.
        calls.sort(key=lambda call: call[0].startswith(("calibration", "net_benefit")))
        found += (Step(name, {"model": number, **more}, model.name) for name, more in calls)
        found += (
            Step(function, {"model": number, "group": group}, model.name, name)
            for group, name in enumerate(groups, 1)
            for function in everywhere
            if sample.detailed or function in NEED_CARET or function == "multiclass_auc"
        )
        found += _between_groups(sample, settings, model, number)
    if len(sample.models) > 1:
        found.append(Step("compare_errors", {}))
    if sum(model.has_scores for model in sample.models) > 1:
        methods = {
            "delong": True,
            "bootstrap": sample.binary and settings.bootstrap,
            "venkatraman": sample.binary and settings.venkatraman,
        }
        found += (Step("compare_models", {"method": name}) for name, on in methods.items() if on)
    return found


def _for_any_rows(sample: Sample, settings: Settings, model: Model) -> Iterator[str]:
    yield from ("table_statistics", "matthews_correlation")
    if sample.has_curves(model):
        yield "roc_statistics"
    if model.has_scores:
        yield "kolmogorov_smirnov"
        if not sample.binary:
            yield "multiclass_auc"
        if sample.binary and settings.partial_auc:
            yield "partial_auc"
        if settings.bootstrap:
            yield "bootstrap_auc"
    if model.probabilities:
        yield "scoring_rules"
        if sample.detailed:
            yield "calibration_line"
        if sample.detailed and not settings.agreement:
            yield "precision_recall"


def _for_all_rows(
    sample: Sample, settings: Settings, model: Model
) -> Iterator[tuple[str, dict[str, Any]]]:
    scored = model.has_scores and sample.binary
    wanted = {
        "operating_points": model.has_scores,
        "smoothing": scored and settings.smooth,
        "power_analysis": scored and settings.power,
        "bootstrap_band": scored and settings.bootstrap,
        "bootstrap_at_threshold": scored and settings.bootstrap,
        "calibration_plot": model.probabilities and sample.detailed,
        "net_benefit": model.probabilities and sample.binary,
    }
    yield from ((function, {}) for function, on in wanted.items() if on)
    if scored and settings.bootstrap and settings.partial_auc:
        yield from (("bootstrap_partial_auc", {"corrected": each}) for each in (False, True))


def _between_groups(
    sample: Sample, settings: Settings, model: Model, number: int
) -> Iterator[Step]:
    if not (sample.detailed and sample.has_curves(model)):
        return
    resampled = sample.binary and settings.bootstrap and model.has_scores
    first = 1
    for grouping in sample.groupings:
        pairs = {
            "groups": [first + one for one, _ in grouping.pairs],
            "versus": [first + other for _, other in grouping.pairs],
        }
        for method in ("delong", "bootstrap") if resampled else ("delong",):
            if grouping.pairs:
                arguments = {"model": number, **pairs, "method": method}
                yield Step("compare_groups", arguments, model.name)
        first += len(grouping.labels)
