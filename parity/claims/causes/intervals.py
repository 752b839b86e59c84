"""Other methods for the same interval or test."""

from collections.abc import Iterator
from math import exp, isnan, pi, sqrt

import numpy as np
from scipy.special import bdtr, betaincinv, chdtrc, expit, logit, ndtri

from parity.claims.causes.what_if import OwnRows, Variants
from parity.claims.judge.checks import ROWS, Quantity
from parity.engine.pooling.random_effects import pool
from parity.engine.pooling.sites import scale_of, sites_of
from parity.model.message import Message, message

Methods = Iterator[tuple[tuple[float, float], Message]]

SEED_ERRORS = 3.5
USUAL_LEVEL = 0.95
DISCORDANT = {
    "model_mcnemar_p_value": ("only_model_right", "only_versus_right"),
    "mcnemar_p_value": ("false_positives", "false_negatives"),
}


def interval_method(quantity: Quantity, base: OwnRows) -> Variants:
    row, key, level = quantity.row, quantity.keys[0], base.settings.level
    if not (row.bound and row.estimate) or key.versus or quantity.at or len(quantity.keys) > 1:
        return
    methods: Methods = iter(())
    if base.settings.designed or base.model.horizon:  # these take the rows as independent and equal
        pass
    elif counts := ROWS[row.estimate].counts:
        hits, total = (int(base.right.of(name, key.class_)) for name in counts)
        methods = _of_a_proportion(hits, total, level) if total else methods
    elif row.estimate == "auc":
        methods = _of_an_auc(base, key.class_, level)
    for ends, detail in methods:
        yield quantity.formula(ends[row.bound == "upper"]), detail
    if level != USUAL_LEVEL:
        usual = quantity.value(base.kept("95%", lambda: base.right.under(level=USUAL_LEVEL)))
        yield usual, message("At the level 95%.")


def mcnemar_method(quantity: Quantity, base: OwnRows) -> Variants:
    """McNemar's test is of two counts of errors: two models', or one model's two kinds."""
    key, counts = quantity.keys[0], DISCORDANT.get(quantity.key.statistic)
    if counts and (base.binary or key.versus) and not base.settings.designed:
        label = None if key.versus else base.classes[0]
        found = (base.checks[key._replace(statistic=name, class_=label)] for name in counts)
        few, many = sorted(check.python or 0 for check in found)
        if many:
            yield (
                min(1, 2 * bdtr(few, int(few + many), 0.5)),
                message("By the exact binomial test."),
            )
            yield (
                chdtrc(1, (many - few) ** 2 / (few + many)),
                message("Without continuity correction."),
            )


def pooling_method(quantity: Quantity, base: OwnRows) -> Variants:
    """Other estimates of the variance between sites, and the normal quantile for Student's."""
    if quantity.row.modifier not in ("pooled", "new_site"):
        return
    study, work = base.right.engine.study, base.right.engine.task(quantity.keys[0]).work
    _, values, variances, _ = sites_of(study, work)
    fixed, z = 1 / variances, ndtri((1 + base.settings.level) / 2)
    if len(values) < 2:
        return
    q = fixed @ (values - np.average(values, weights=fixed)) ** 2
    moments = max(0, (q - len(values) + 1) / (fixed.sum() - fixed @ fixed / fixed.sum()))
    for tau2, detail in (
        (None, message("By REML.")),
        (moments, message("By DerSimonian and Laird's method.")),
        (0, message("With a fixed effect.")),
    ):
        found, sign = (
            pool(values, variances, tau2),
            {"lower": -1, "upper": 1}.get(quantity.row.part, 0),
        )
        between = found.tau2 if quantity.row.modifier == "new_site" else 0
        normal = z * sqrt(1 / (1 / (variances + found.tau2)).sum() + between)
        for margin in (
            normal,
            (found.new_site_margin if between else found.margin)(base.settings.level),
        ):
            value = scale_of(work).back(found.mean + sign * margin)
            own = {"tau2": found.tau2, "i2": found.i2}.get(quantity.row.part)
            yield float(value) if own is None else own, detail


def other_seed(quantity: Quantity, base: OwnRows) -> Variants:
    """A quantile of B replicates has the standard error √(p (1 − p) / B) over their density."""
    row, key = quantity.row, quantity.keys[0]
    keys = {end: key._replace(statistic=f"{row.estimate}_boot_{end}") for end in ("lower", "upper")}
    ends = {end: base.checks[key].python or 0 for end, key in keys.items()} if row.bound else {}
    if ends:
        tail = (1 - base.settings.level) / 2
        z = -float(ndtri(tail))
        density = exp(-z * z / 2) / sqrt(2 * pi)
        spread = (ends["upper"] - ends["lower"]) / (2 * z)
        # Of the difference between two draws.
        leeway = SEED_ERRORS * sqrt(2 * tail * (1 - tail) / base.resamples) * spread / density
        detail = message("Give or take what the draw of resamples changes.")
        yield quantity.formula(ends[row.bound or ""]), detail, leeway


def _around(centre: float, half: float, detail: Message) -> Methods:
    yield (centre - half, centre + half), detail
    yield (max(centre - half, 0), min(centre + half, 1)), detail


def _of_a_proportion(hits: int, total: int, level: float) -> Methods:
    z, share, tail = float(ndtri((1 + level) / 2)), hits / total, (1 - level) / 2
    half = z * sqrt(share * (1 - share) / total)
    yield from _around(share, half, message("By the normal approximation (Wald)."))
    # Newcombe (1998), method 4: Wilson's bounds for half a case fewer and half a case more.
    shift = min(0.5, abs(hits - total / 2))
    corrected = (
        _score_bound(hits - shift, total, -z) if hits else 0,
        _score_bound(hits + shift, total, z) if hits < total else 1,
    )
    yield corrected, message("By Wilson's method with continuity correction.")
    padded = total + z * z
    centre = (hits + z * z / 2) / padded
    half = z * sqrt(centre * (1 - centre) / padded)
    yield from _around(centre, half, message("By Agresti and Coull's method."))
    lower, upper = betaincinv(hits + 0.5, total - hits + 0.5, [tail, 1 - tail])
    yield (float(lower), float(upper)), message("By Jeffreys's method.")


def _score_bound(hits: float, total: int, z: float) -> float:
    half = z * sqrt(hits * (total - hits) / total + z * z / 4)
    return (hits + z * z / 2 + half) / (total + z * z)


def _of_an_auc(base: OwnRows, label: str | None, level: float) -> Methods:
    z, auc = float(ndtri((1 + level) / 2)), base.right.of("auc", label)
    if isnan(auc):
        return
    error = sqrt(base.right.of("auc_variance", label))
    if 0 < auc < 1:
        centre, half = float(logit(auc)), z * error / (auc * (1 - auc))
        ends = float(expit(centre - half)), float(expit(centre + half))
        yield ends, message("By DeLong's method on the logit scale.")
    label = base.classes[0] if label is None else label
    cases, controls = base.right.of("positives", label), base.right.of("negatives", label)
    # Hanley and McNeil (1982), equation 1.
    spread = (
        auc * (1 - auc)
        + (cases - 1) * (auc / (2 - auc) - auc * auc)
        + (controls - 1) * (2 * auc * auc / (1 + auc) - auc * auc)
    )
    half = z * sqrt(max(spread, 0) / (cases * controls))
    yield from _around(auc, half, message("By Hanley and McNeil's method."))
