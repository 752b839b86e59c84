"""The lines of analysis.R that each give one value, with Python's for it."""

from collections.abc import Iterator

from parity.handoff.analysis.study import Measure, Study
from parity.model.layout import ModelLayout
from parity.model.place import At, Key

# For each rate: caret's name; its hits and their total in the table; the rows that it is of.
RATES = {
    "sensitivity": ("Sensitivity", "counts[1, 1], sum(counts[, 1])", "event"),
    "specificity": ("Specificity", "counts[2, 2], sum(counts[, 2])", "!event"),
    "ppv": ("Pos Pred Value", "counts[1, 1], sum(counts[1, ])", "predicted == classes[1]"),
    "npv": ("Neg Pred Value", "counts[2, 2], sum(counts[2, ])", "predicted == classes[2]"),
}
KAPPA_WEIGHTS = {"kappa_linear": "Equal-Spacing", "kappa_quadratic": "Fleiss-Cohen"}


def of_model(study: Study, model: ModelLayout) -> Iterator[Measure]:
    yield from _of_table(study, model.name)
    if study.has_curve(model):
        yield from _of_curve(study, model)
    elif model.score_columns and not study.binary and not study.weighted:
        area = 'pROC::multiclass.roc(truth, proba, direction = ">")'
        yield from study.measure(Key("hand_till_auc", model.name), f"{area}$auc")
    if model.probabilities:
        yield from _of_probabilities(study, model.name)
    name = "auc" if study.has_curve(model) else "accuracy"
    for summary in ("mean", "sd"):
        key = Key(f"{name}_fold_{summary}", model.name)
        yield from study.measure(key, f'{summary}(folds[, "{name}"])')


def _of_table(study: Study, model: str) -> Iterator[Measure]:
    accuracy = 'confusion$overall["Accuracy"]'
    if study.designed:
        bounded = "right_in(TRUE)"
    elif study.settings.level == 0.95:
        bounded = 'confusion$overall[c("Accuracy", "AccuracyLower", "AccuracyUpper")]'
    else:
        test = "binom.test(sum(diag(counts)), sum(counts), conf.level = level)"
        bounded = f"c({accuracy},\n  {test}$conf.int)"
    yield from study.measure(Key("accuracy", model), accuracy, bounded)
    for name, (in_caret, cells, rows) in RATES.items() if study.binary else ():
        interval = f"right_in({rows})" if study.designed else f"{study.settings.interval}({cells})"
        by_bayes_rule = study.layout.prevalence and name in ("ppv", "npv")
        key, estimate = Key(name, model, study.positive), f'confusion$byClass["{in_caret}"]'
        yield from study.measure(key, estimate, None if by_bayes_rule else interval)
    if study.binary:
        yield from study.measure(Key("f1", model, study.positive), 'confusion$byClass["F1"]')
    else:
        for name in ("Precision", "Recall", "F1"):
            key = Key(f"macro_{name.lower()}", model)
            yield from study.measure(key, f'mean(confusion$byClass[, "{name}"])')
    yield from study.measure(Key("kappa", model), 'confusion$overall["Kappa"]')
    for name, weights in KAPPA_WEIGHTS.items():
        yield from study.measure(Key(name, model), f'vcd::Kappa(counts, "{weights}")$Weighted[1]')
    shares = "counts" if study.weighted else "prop.table(counts)"  # whole counts would overflow
    yield from study.measure(Key("mcc", model), f"yardstick::mcc({shares})$.estimate")


def _of_curve(study: Study, model: ModelLayout) -> Iterator[Measure]:
    key = Key("auc", model.name)
    if study.designed:
        reverse = ", reverse = TRUE" * study.is_lower(model)
        fit = f"survival::concordance(event ~ score, weights = weight, cluster = cluster{reverse})"
        bounded = (
            "plogis(qlogis(coef(auc)) + c(0, -1, 1) * qt((1 + level) / 2, g - 1) *\n"
            "  sqrt(auc$var * g / (g - 1)) / (coef(auc) * (1 - coef(auc))))"
        )
        clusters = "g <- min(lengths(tapply(cluster, truth, unique)))  # the fewest in a class"
        yield from study.measure(key, "coef(auc)", bounded, first=f"auc <- {fit}\n{clusters}")
        return
    delong = 'pROC::ci.auc(curve, conf.level = level, method = "delong")[c(2, 1, 3)]'
    yield from study.measure(key, "curve$auc", delong)
    settings = study.settings
    if study.value(Key("auc_boot_lower", model.name)) is not None:
        resampled = (
            f'c(curve$auc, pROC::ci.auc(curve, level, "bootstrap", boot.n = {settings.bootstrap},\n'
            f"  boot.stratified = {str(settings.stratified).upper()})[-2])"
        )
        seed = f"set.seed({settings.seed})"
        yield from study.measure(key, "curve$auc", resampled, first=seed, interval_of="auc_boot")
    best = 'pROC::coords(curve, "best", best.method = "youden")$threshold[1]'
    yield from study.measure(
        Key("youden_threshold", model.name), "threshold" if model.threshold == "youden" else best
    )


def _of_probabilities(study: Study, model: str) -> Iterator[Measure]:
    given = "score" if study.binary else "proba"
    weight = "weight" if study.weighted else ""
    if study.binary:
        precision = f"yardstick::average_precision_vec(truth, score{_as('case_weights', weight)})"
        yield from study.measure(Key("average_precision", model), precision)
    at, first = study.layout.at_prevalence, ""
    if study.layout.prevalence and at and study.value(Key("brier", model, at=at)) is not None:
        stated = study.layout.prevalence[0]
        share = "weight / ave(weight, event, FUN = sum)" if weight else "1 / table(truth)[truth]"
        first = f"w <- ifelse(event, {stated!r}, 1 - {stated!r}) * c({share})  # at that prevalence"
        weight = "w"
    else:
        at = None
    brier = f"yardstick::brier_class_vec(truth, {given})"
    if weight:  # yardstick's would exponentiate the weights
        of_many = "rowSums((proba - diag(ncol(proba))[truth, ])^2) / 2"
        brier = f"weighted.mean({'(event - score)^2' if study.binary else of_many}, {weight})"
    yield from study.measure(Key("brier", model, at=at), brier, first=first)
    loss = f"yardstick::mn_log_loss_vec(truth, {given}{_as('case_weights', weight)})"
    yield from study.measure(Key("log_loss", model, at=at), loss)
    if study.binary:
        yield from _calibration(study, model, at, weight)


def _calibration(study: Study, model: str, at: At | None, weight: str) -> Iterator[Measure]:
    family = f"quasibinomial, weights = {weight}" if weight else "binomial"
    first = "logit <- replace(qlogis(score), score %in% 0:1, NA)  # 0 and 1 have no logit\n"
    for name, term, position in (("intercept", "offset(logit)", 1), ("slope", "logit", 2)):
        fit, key = f"glm(event ~ {term}, {family})", Key(f"calibration_{name}", model, at=at)
        if study.designed or at:
            found = study.measure(key, f"coef({fit})[{position}]", first=first.strip())
        else:
            estimate = f"coef(fit)[{position}]"
            wald = f"c({estimate}, confint.default(fit, {position}, level))"
            found = study.measure(key, estimate, wald, first=f"{first}fit <- {fit}")
        for measure in found:
            first = ""
            yield measure


def _as(argument: str, value: str) -> str:
    return f", {argument} = {value}" if value else ""


def kept_for_comparison(study: Study, first: ModelLayout) -> str:
    kept = ["right = right"]
    if study.has_curve(first):
        kept.append("auc = auc" if study.designed else "curve = curve")
    return f"first <- list({', '.join(kept)})"


def between(study: Study, first: ModelLayout, other: ModelLayout) -> Iterator[Measure]:
    """These follow the lines of `other`, so the plain names are its own."""
    for name in ("sensitivity", "specificity") if study.binary else ():
        rows = RATES[name][2]
        estimate = f"weighted.mean(gain, weight[{rows}])" if study.weighted else "mean(gain)"
        tango = "PropCIs::scoreci.mp(sum(gain < 0), sum(gain > 0), length(gain), level)$conf.int"
        yield from study.measure(
            Key(f"{name}_difference", first.name, study.positive, versus=other.name),
            estimate,
            None if study.designed else f"c({estimate},\n  {tango})",
            first=f"gain <- (first$right - right)[{rows}]",
        )
    difference = Key("auc_difference", first.name, versus=other.name)
    has_curves = study.has_curve(first) and study.has_curve(other)
    if has_curves and study.designed:
        yield from study.measure(difference, "coef(first$auc) - coef(auc)")
    elif has_curves:
        p_value = difference._replace(statistic="delong_p_value")
        test = 'pROC::roc.test(first$curve, curve, "delong", paired = TRUE, conf.level = level)'
        estimate = "first$curve$auc[1] - curve$auc[1]"
        tested = "" if study.value(p_value) is None else f"test <- {test}"
        yield from study.measure(
            difference, estimate, f"c({estimate}, test$conf.int)", first=tested
        )
        yield from study.measure(p_value, "test$p.value")
    if not study.designed:
        both = "table(factor(first$right, c(TRUE, FALSE)), factor(right, c(TRUE, FALSE)))"
        key = difference._replace(statistic="model_mcnemar_p_value")
        yield from study.measure(key, "mcnemar.test(both)$p.value", first=f"both <- {both}")
