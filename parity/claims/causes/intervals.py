"""Other methods for the same interval or test."""

from math import isnan, sqrt

from parity.claims.causes.what_if import OwnRows, Variants
from parity.claims.judge.checks import ROWS, Quantity
from parity.engine.inference import conventions
from parity.engine.inference.binomial import normal_quantile
from parity.engine.pooling.random_effects import pool
from parity.engine.pooling.sites import scale_of, sites_of
from parity.model.message import message

SEED_ERRORS = 3.5
USUAL_LEVEL = 0.95
DISCORDANT = {
    "model_mcnemar_p_value": ("only_model_right", "only_versus_right"),
    "mcnemar_p_value": ("false_positives", "false_negatives"),
}
METHODS = {
    "wald": message("By the normal approximation (Wald)."),
    "corrected": message("By Wilson's method with continuity correction."),
    "agresti_coull": message("By Agresti and Coull's method."),
    "jeffreys": message("By Jeffreys's method."),
    "logit": message("By DeLong's method on the logit scale."),
    "hanley_mcneil": message("By Hanley and McNeil's method."),
    "exact": message("By the exact binomial test."),
    "uncorrected": message("Without continuity correction."),
}


def interval_method(quantity: Quantity, base: OwnRows) -> Variants:
    row, key, level = quantity.row, quantity.keys[0], base.settings.level
    if not (row.bound and row.estimate) or key.versus or quantity.at or len(quantity.keys) > 1:
        return
    methods, of, label = {}, base.right.of, key.class_
    plain = not (base.settings.designed or base.model.horizon)  # as these methods take the rows
    if plain and (counts := ROWS[row.estimate].counts):
        hits, total = (int(of(name, label)) for name in counts)
        methods = conventions.of_a_proportion(hits, total, level) if total else {}
    elif plain and row.estimate == "auc" and not isnan(auc := of("auc", label)):
        event = base.classes[0] if label is None else label
        sizes = of("positives", event), of("negatives", event)
        methods = conventions.of_an_auc(auc, of("auc_variance", label), *sizes, level)
    for name, ends in methods.items():
        end = ends[row.bound == "upper"]  # Some tools keep it within 0 and 1.
        yield from ((quantity.formula(each), METHODS[name]) for each in (end, min(max(end, 0), 1)))
    if level != USUAL_LEVEL:
        usual = quantity.value(base.kept("95%", lambda: base.right.under(level=USUAL_LEVEL)))
        yield usual, message("At the level 95%.")


def mcnemar_method(quantity: Quantity, base: OwnRows) -> Variants:
    """McNemar's test is of two counts of errors: two models', or one model's two kinds."""
    key, counts = quantity.keys[0], DISCORDANT.get(quantity.key.statistic)
    if counts and (base.binary or key.versus) and not base.settings.designed:
        key = key._replace(class_=None if key.versus else base.classes[0])
        few, many = sorted(base.checks[key._replace(statistic=id)].python or 0 for id in counts)
        for name, p_value in conventions.mcnemar_p_values(few, many).items() if many else ():
            yield p_value, METHODS[name]


def pooling_method(quantity: Quantity, base: OwnRows) -> Variants:
    """Other estimates of the variance between sites, and the normal quantile for Student's."""
    if quantity.row.modifier not in ("pooled", "new_site"):
        return
    study, work = base.right.engine.study, base.right.engine.task(quantity.keys[0]).work
    _, values, variances, _ = sites_of(study, work)
    level, sign = base.settings.level, {"lower": -1, "upper": 1}.get(quantity.row.part, 0)
    if len(values) < 2:
        return
    moments = conventions.moments_tau2(values, variances)
    for tau2, detail in (
        (None, message("By REML.")),
        (moments, message("By DerSimonian and Laird's method.")),
        (0, message("With a fixed effect.")),
    ):
        found = pool(values, variances, tau2)
        between = found.tau2 if quantity.row.modifier == "new_site" else 0
        normal = normal_quantile(level) * sqrt(1 / (1 / (variances + found.tau2)).sum() + between)
        for margin in (normal, (found.new_site_margin if between else found.margin)(level)):
            value = scale_of(work).back(found.mean + sign * margin)
            own = {"tau2": found.tau2, "i2": found.i2}.get(quantity.row.part)
            yield float(value) if own is None else own, detail


def other_seed(quantity: Quantity, base: OwnRows) -> Variants:
    if bound := quantity.row.bound:
        key, stem = quantity.keys[0], f"{quantity.row.estimate}_boot"
        ends = [base.checks[key._replace(statistic=f"{stem}_{end}")] for end in ("lower", "upper")]
        lower, upper = (end.python or 0 for end in ends)
        error = conventions.error_between_draws(upper - lower, base.settings.level, base.resamples)
        detail = message("Give or take what the draw of resamples changes.")
        yield quantity.formula(upper if bound == "upper" else lower), detail, SEED_ERRORS * error
