"""This audit's measures beside those of an earlier one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isfinite

from msgspec.structs import replace

from parity.catalogue import headline
from parity.catalogue.plan import Offer
from parity.catalogue.row import Need, Statistic
from parity.compare.distributions import partners, why_no_psi
from parity.model.check import Check
from parity.model.errors import InputError
from parity.model.layout import Layout
from parity.model.lists import first_few
from parity.model.message import Note, message
from parity.model.place import Key
from parity.model.previous import Change, OtherSetting, Previous
from parity.model.results import Results
from parity.model.sample import Sample
from parity.model.settings import REPORT, VERDICTS, Settings, flag_name

# Calibration drifts while discrimination holds, so the headline alone would miss it.
FURTHER = (
    "kappa_quadratic",
    "brier",
    "observed_expected",
    "calibration_intercept",
    "calibration_slope",
)
OF_SCORES = ("auc", "hand_till_auc")
# How the rows reached us, which changes no number.
OF_THE_FILE = ("format", "sheet", "delimiter", "decimal", "encoding", "header_row", "rows", "carry")
# With these, the same rows give other numbers. The other settings find the rows, or add results.
MOVE_ALL = (
    *("positive", "classes", "direction", "weight_type", "horizon", "censored", "softmax"),
    *("background", "equivocal", "reader"),
)
MOVE_INTERVALS = ("level", "interval", "cluster")
MOVE_SOME = {
    "prevalence": ("ppv", "npv", "point_ppv", "point_npv", "prevalence"),
    "partial_auc": ("partial_auc", "partial_auc_corrected"),
    "ordered": ("kappa_linear", "kappa_quadratic"),
}
MOST_NAMED = 6


def beside(earlier: Results, offer: Offer, sample: Sample, named: Iterable[Key]) -> Previous:
    """The earlier values alone. It needs no value of this audit, so it can refuse early.

    They are those of the headline, of each class's sensitivity, and of the `named` checks.
    """
    shape, settings = offer.shape, offer.settings
    layout, pairs = shape.layout, partners(earlier, sample, settings)
    checks = {check.key: check for check in earlier.checks}
    # The positive class may have a new name. If it was the negative one, its measures are others.
    renamed = (
        shape.binary and len(earlier.classes) == 2 and not {*shape.classes} & {*earlier.classes}
    )
    labels = dict(zip(shape.classes, earlier.classes, strict=True)) if renamed else {}
    # An AUC from labels is a balanced accuracy, and no earlier value of one from scores.
    had_scores = {model.name: model.roc_from == "scores" for model in earlier.models}
    unlike = {
        m.name for m in sample.models if m.has_scores != had_scores.get(pairs.get(m.name, ""))
    }

    def changes(keys: Iterable[Key]) -> Iterator[Change]:
        for key in dict.fromkeys(keys):
            then = key._replace(
                model=pairs.get(key.model, ""),
                class_=labels.get(key.class_ or "", key.class_),
                versus=pairs.get(key.versus or "", key.versus),
            )
            if then in checks and not (key.statistic.startswith(OF_SCORES) and key.model in unlike):
                yield _change(key, checks[then], checks)

    def on_all_rows(measures: Iterable[str]) -> list[Key]:
        keys = (each.key for measure in measures for each in offer.checks(measure))
        return [key for key in keys if not key.group and key.at in (None, layout.at_prevalence)]

    measures = [*headline(shape), *FURTHER]
    models = [model.name for model in sample.models]
    whole = [key for key in on_all_rows(measures) if shape.binary or key.class_ is None]
    leading = tuple(changes(sorted(whole, key=lambda key: models.index(key.model))))
    if not leading:
        raise InputError(
            f"--previous: the earlier audit has none of this one's models and measures. Its models "
            f"are {first_few([repr(model.name) for model in earlier.models], MOST_NAMED)}. Give "
            "the same model the same name in both, or audit one model at a time."
        )
    shown = {each.key for each in leading}
    further = (key for key in (*on_all_rows(["sensitivity"]), *named) if key not in shown)
    before = _as_applied(earlier.settings, earlier.layout, earlier.classes)
    now = _as_applied(settings, layout, shape.classes)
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
        changes=leading,
        further=tuple(changes(further)),
        no_psi=tuple(why_no_psi(sample, settings, earlier)),
    )


def moving(previous: Previous, row: Statistic) -> list[OtherSetting]:
    """The settings that differ, and that would change this statistic on the very same rows."""
    names = {*MOVE_ALL, *(name for name, measures in MOVE_SOME.items() if row.measure in measures)}
    if row.needs & (Need.DECISION | Need.THRESHOLDED):
        names.add("threshold")
    if row.part != "value":
        names.update(MOVE_INTERVALS)
    return [each for each in previous.other_settings if each.name in names]


def _change(key: Key, earlier: Check, checks: Mapping[Key, Check]) -> Change:
    def end(bound: str) -> float | None:
        ids = f"{key.statistic}_{bound}", f"{key.statistic}_boot_{bound}"
        found = (checks.get(earlier.key._replace(statistic=id)) for id in ids)
        return next((_finite(check.python) for check in found if check), None)

    return Change(
        **key.fields,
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
    two_classes = len(classes) == 2 and not layout.labels
    applied["positive"] = classes[0] if two_classes else None
    applied["classes"] = None if two_classes else tuple(sorted(classes))
    applied["reader"] = "random" if layout.readers else None
    applied["weight_type"] = layout.design.weight_type
    return {name: _as_typed(value) for name, value in applied.items()}


def _as_typed(value: object) -> str | None:
    if isinstance(value, dict):
        value = tuple(f"{name}={item}" for name, item in sorted(value.items()))
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or None
    return None if value is None else str(value)


def with_changes(previous: Previous, checks: Sequence[Check]) -> Previous:
    now = {check.key: check for check in checks}

    def changed(each: Change) -> Change:
        check = now.get(each.key)
        python, r = (
            None if value is None or each.before is None else _finite(value - each.before)
            for value in ((check.python, check.r) if check else (None, None))
        )
        return replace(each, python=python, r=r)

    changes, further = (tuple(map(changed, each)) for each in (previous.changes, previous.further))
    return replace(previous, changes=changes, further=further)


def notes(previous: Previous, models: Sequence[str]) -> Iterator[Note]:
    """No verdict rests on these: a criterion on such a change is doubted, unchecked or refused."""
    names = (*MOVE_ALL, "threshold", "prevalence", "ordered")
    if differing := [each for each in previous.other_settings if each.name in names]:
        pairs = [f"{flag_name(x.name)} {x.before or '–'} → {x.now or '–'}" for x in differing]
        yield message(
            "The settings differ from those of the earlier audit, so a change may come from them: "
            "{settings}.",
            settings="; ".join(pairs),
        )
    if any(each.status_before in ("mismatch", "unchecked") for each in previous.changes):
        yield message("R did not confirm all of the earlier audit's values.")
    if alone := [name for name in models if all(each.model != name for each in previous.changes)]:
        yield message(
            "The earlier audit has no model named {models}, so no change is shown there.",
            models=first_few([repr(name) for name in alone], MOST_NAMED),
        )
