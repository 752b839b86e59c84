"""When each of the catalogue's needs is met."""

from parity.catalogue.row import Need, Valid
from parity.model.layout import ModelLayout, trade_off
from parity.model.settings import Settings
from parity.model.shape import Shape


def of_settings(settings: Settings) -> Need:
    """All that changes what a row says of itself."""
    return _met(
        {
            Need.DESIGN: settings.designed,
            Need.CLUSTERS: settings.cluster is not None,
            Need.WEIGHTS: settings.sampling_weights,
            Need.EXACT: settings.interval == "exact",
            Need.STATED_PREVALENCE: settings.prevalence is not None,
        }
    )


def in_force(settings: Settings) -> Valid:
    """The designs that a row must be valid for."""
    stated = {
        Valid.CLUSTERS: settings.cluster is not None,
        Valid.WEIGHTS: settings.sampling_weights,
        Valid.READERS: settings.reader is not None,
    }
    return Valid(sum(design.value for design, true in stated.items() if true))


def features(shape: Shape, settings: Settings, model: ModelLayout) -> Need:
    models = shape.layout.models
    holds = {
        Need.BINARY: shape.binary,
        Need.MULTICLASS: not shape.binary,
        Need.DETAILED: shape.detailed,
        Need.MANY_CLASSES: not shape.detailed,
        Need.CLASS_PAIRS: shape.has_class_pairs,
        Need.SCORES: bool(model.score_columns),
        Need.CURVES: shape.has_curves(model),
        Need.PROBABILITIES: model.probabilities,
        Need.THRESHOLDED: model.threshold is not None,
        Need.REFERENCE_STANDARD: not settings.agreement,
        Need.SAMPLE_PREVALENCE: shape.layout.prevalence is None,
        Need.STATED_PREVALENCE: shape.layout.prevalence is not None,
        Need.PARTIAL: settings.partial_auc is not None,
        Need.BOOTSTRAP: settings.bootstrap > 0,
        Need.VENKATRAMAN: settings.venkatraman > 0,
        Need.SMOOTH: settings.smooth,
        Need.POWER: settings.power is not None,
        # With more classes, drawing within each would fix the mix of a class's negatives.
        Need.STRATIFIED: settings.stratified and shape.binary and settings.cluster is None,
        Need.LABELS_ONLY: not model.score_columns,
        Need.ORDERED: shape.layout.ordered,
        Need.EQUIVOCAL: model.equivocal,
        Need.BASELINE: any(each.baseline is not None for each in shape.layout.groupings),
        Need.FOLDS: shape.layout.folds is not None,
        Need.GRADES: shape.layout.grades is not None,
        Need.DECISION: model.decides,
        Need.CHOSEN_THRESHOLD: isinstance(model.threshold, str),
        Need.LACKING: model.lacking > 0,
        Need.SITES: shape.layout.sites is not None,
        Need.READERS: shape.layout.readers is not None,
        Need.COMPETING: bool(shape.layout.follow_up and shape.layout.follow_up.competing),
        Need.WIDTH: settings.width is not None,
        Need.MARGIN: settings.margin is not None,
        Need.ALL_ROWS: True,
        Need.TRADE_OFF: _trade_off(shape, model) is not None,
        Need.ONE_TRADE_OFF: len({_trade_off(shape, each) for each in models} - {None}) == 1
        and isinstance(_trade_off(shape, model), float),
        Need.DECISION_CURVE: model.probabilities
        or (not model.score_columns and any(each.probabilities for each in models)),
        Need.EARLIER_SCORES: model.earlier_scores is not None,
        Need.EARLIER_GRADES: model.earlier_grades is not None,
        Need.OVER_3_CLASSES: len(shape.classes) > 3,
        Need.OVER_5_CLASSES: len(shape.classes) > 5,
    }
    return _met(holds) | of_settings(settings)


def _trade_off(shape: Shape, model: ModelLayout) -> float | str | None:
    """The threshold that says what a false positive costs, for the model's net benefit."""
    if model.probabilities:
        return model.threshold
    return None if model.score_columns else trade_off(shape.layout.models)


def _met(holds: dict[Need, bool]) -> Need:
    return Need(sum(need.value for need, true in holds.items() if true))
