"""This audit's headline measures beside those of an earlier one."""

from collections.abc import Iterator, Mapping, Sequence
from math import isfinite

from msgspec.structs import replace

from parity.catalogue import HEADLINE, STATISTICS
from parity.catalogue.plan import Expected
from parity.model.check import Check
from parity.model.errors import InputError
from parity.model.layout import Layout
from parity.model.lists import first_few
from parity.model.message import Message, message
from parity.model.place import Key, spelt
from parity.model.previous import Change, OtherSetting, Previous
from parity.model.results import Results
from parity.model.sample import Sample
from parity.model.settings import REPORT, SLOW, VERDICTS, Settings, flag_name

# Calibration drifts while discrimination holds, so the headline alone would miss it.
FURTHER = ("kappa_quadratic", "brier", "calibration_intercept", "calibration_slope")
# How the rows reached us, which changes no number.
OF_THE_FILE = ("format", "sheet", "delimiter", "decimal", "encoding", "header_row", "rows", "carry")
# These add results beside the headline. A difference in them is recorded, but is no warning.
ADDITIONS = (
    *("by", "baseline", "missing_group", "grade", "fold", "comparator", "partial_auc"),
    *("at_specificity", "at_sensitivity", "at_threshold"),
    *(name for name, option in Settings.options().items() if option.section == SLOW),
)
MOST_NAMED = 6


def beside(
    earlier: Results, expected: Sequence[Expected], sample: Sample, settings: Settings
) -> Previous:
    """The earlier values alone. It needs no value of this audit, so it can refuse early."""
    measures = [*HEADLINE["binary" if sample.binary else "multiclass"].split(), *FURTHER]
    layout, partners = Layout.of(sample), _partners(earlier, sample, settings)
    checks = {check.key: check for check in earlier.checks if check.group is None}
    # The positive class may have a new name. If it was the negative one, its measures are others.
    renamed = (
        sample.binary and len(earlier.classes) == 2 and not {*sample.classes} & {*earlier.classes}
    )
    # An AUC from labels is a balanced accuracy, and no earlier value of one from scores.
    had_scores = {model.name: model.roc_from == "scores" for model in earlier.models}
    unlike = {
        model.name
        for model in sample.models
        if model.name in partners and model.has_scores != had_scores[partners[model.name]]
    }
    changes = []
    for key in (each.key for each in expected if each.key.statistic in measures):
        whole = key.group is None and key.at in (None, layout.at_prevalence)
        if key.statistic in ("auc", "hand_till_auc") and key.model in unlike:
            continue
        if whole and key.model in partners and (sample.binary or key.class_ is None):
            label = earlier.classes[0] if renamed and key.class_ else key.class_
            if found := checks.get(key._replace(model=partners[key.model], class_=label)):
                changes.append(_change(key, found, checks))
    if not changes:
        raise InputError(
            f"--previous: the earlier audit has none of this one's models and measures. Its models "
            f"are {first_few([repr(model.name) for model in earlier.models], MOST_NAMED)}. Give "
            "the same model the same name in both, or audit one model at a time."
        )
    models = [model.name for model in sample.models]
    changes.sort(key=lambda each: (models.index(each.model), measures.index(each.statistic)))
    before = _as_applied(earlier.settings, earlier.layout, earlier.classes)
    now = _as_applied(settings, layout, sample.classes)
    return Previous(
        id=earlier.id,
        created=earlier.created,
        verdict=earlier.verdict,
        source_name=earlier.source.name,
        same_data=earlier.source.sha256 == sample.source.sha256,
        rows_analysed=earlier.rows_analysed,
        model_version=earlier.settings.model_version,
        level=earlier.settings.level,
        other_settings=tuple(
            OtherSetting(name, before[name], now[name]) for name in now if before[name] != now[name]
        ),
        changes=tuple(changes),
    )


def _partners(earlier: Results, sample: Sample, settings: Settings) -> dict[str, str]:
    """Each model's namesake. An only model is what the new ones replace, whatever their names."""
    before, now = [model.name for model in earlier.models], [model.name for model in sample.models]
    if len(before) == 1 and before[0] not in now:
        comparators = {name.casefold() for name in settings.comparator}
        new = [name for name in now if name.casefold() not in comparators]
        return dict.fromkeys(new or now, before[0])
    return {name: name for name in now if name in before}


def _change(key: Key, earlier: Check, checks: Mapping[Key, Check]) -> Change:
    def end(bound: str) -> float | None:
        rows = [r for r in STATISTICS.values() if (r.estimate, r.bound) == (key.statistic, bound)]
        rows.sort(key=lambda row: row.resampled)
        found = (checks.get(earlier.key._replace(statistic=row.id)) for row in rows)
        return next((_finite(check.python) for check in found if check), None)

    return Change(
        statistic=key.statistic,
        model=key.model,
        class_=key.class_,
        at=spelt(key.at),
        model_before=earlier.model,
        before=_finite(earlier.python),
        lower_before=end("lower"),
        upper_before=end("upper"),
        status_before=earlier.status,
        python=None,
        r=None,
    )


def _finite(value: float | None) -> float | None:
    return value if value is not None and isfinite(value) else None


def _as_applied(
    settings: Settings, layout: Layout, classes: Sequence[str]
) -> dict[str, str | None]:
    """A default that was written out, or a class that was inferred, is no difference."""
    applied = {
        name: getattr(settings, name)
        for name, option in Settings.options().items()
        if option.section not in (REPORT, VERDICTS)
        and not option.is_path
        and name not in OF_THE_FILE
    }
    cuts = {model.name: model.threshold for model in layout.models if model.threshold is not None}
    applied["threshold"] = cuts if len(set(cuts.values())) > 1 else next(iter(cuts.values()), None)
    applied["positive"] = classes[0] if len(classes) == 2 else None
    return {name: _as_typed(value) for name, value in applied.items()}


def _as_typed(value: object) -> str | None:
    if isinstance(value, dict):
        value = tuple(f"{name}={item}" for name, item in sorted(value.items()))
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or None
    return None if value is None else str(value)


def with_changes(previous: Previous, checks: Sequence[Check]) -> Previous:
    now, changes = {check.key: check for check in checks}, []
    for each in previous.changes:
        check = now.get(each.key)
        python, r = (
            None if value is None or each.before is None else _finite(value - each.before)
            for value in ((check.python, check.r) if check else (None, None))
        )
        changes.append(replace(each, python=python, r=r))
    return replace(previous, changes=tuple(changes))


def cautions(previous: Previous, models: Sequence[str]) -> Iterator[Message]:
    if moving := [each for each in previous.other_settings if each.name not in ADDITIONS]:
        pairs = [
            f"{flag_name(each.name)} {each.before or '–'} → {each.now or '–'}" for each in moving
        ]
        yield message(
            "The settings differ from those of the earlier audit, so a change may come from them: "
            "{settings}.",
            settings="; ".join(pairs[:MOST_NAMED]) + ("; …" if len(pairs) > MOST_NAMED else ""),
        )
    if any(each.status_before in ("mismatch", "unchecked") for each in previous.changes):
        yield message("R did not confirm all of the earlier audit's values.")
    if alone := [name for name in models if all(each.model != name for each in previous.changes)]:
        yield message(
            "The earlier audit has no model named {models}, so no change is shown there.",
            models=first_few([repr(name) for name in alone], MOST_NAMED),
        )
