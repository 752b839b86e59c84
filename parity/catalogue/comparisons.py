"""Differences and tests between models and between subgroups."""

from dataclasses import replace
from functools import partial
from typing import Any

from parity.catalogue.design import INDEPENDENT_ONLY, SUMS_OF_WEIGHTS, linearised
from parity.catalogue.roc import CONCORDANCE, ONE_CURVE
from parity.catalogue.row import ANY, POSITIVE, SIGNED, Cases, Family, Need, Statistic, bounds
from parity.catalogue.table import STANDARD
from parity.model.message import message

BOOTSTRAP_Z = "The AUC difference over the standard deviation of its bootstrap replicates."
TWO_SIDED = "Two-sided, against the normal distribution."
HOLM = "Holm's adjustment over the comparisons of this kind that have a p-value."
BY_INFLUENCE = (
    "From the clusters' influence on both AUCs, so that shared clusters count as dependent, and "
    "Student's t."
)
TANGO = "Tango's score interval for paired proportions; under a design, on the effective size."
PAIRED = (
    "McNemar's score test, without continuity correction; under a design, on the effective size."
)
NEWCOMBE = (
    "Newcombe's interval, made from the two proportions' own intervals and, where they share "
    "clusters, their correlation."
)
BASELINE = Need.BASELINE | Need.DETAILED

paired = partial(
    Statistic,
    r_function="pROC::roc.test",
    scope="curve",
    between="models",
    needs=Need.SCORES,
    measure="auc",
)
unpaired = partial(paired, between="groups", needs=Need.CURVES | Need.DETAILED)
errors = partial(
    Statistic,
    r_function="base::table",
    kind="exact",
    between="models",
    measure="accuracy",
    modifier="mcnemar",
    range=POSITIVE,
    cases=SUMS_OF_WEIGHTS,
)
DIFFERENCE: dict[str, Any] = {"modifier": "difference", "derived": True, "range": SIGNED}
STATISTIC: dict[str, Any] = {"part": "statistic", "kind": "test_statistic", "range": ANY}


def by_influence(**changes: Any) -> Cases:
    changes |= {"modifier": "concordance_test", "r_function": CONCORDANCE, "derived": True}
    return linearised(changes.pop("method", ""), BY_INFLUENCE, **changes)


def p_values(
    like: Statistic, stem: str, name: str, definition: str, **changes: Any
) -> tuple[Statistic, Statistic]:
    """Of the test that `like` is a part of: as it is, and after Holm's adjustment."""
    raw = replace(like, id=f"{stem}_p_value", label=f"p, {name}", definition=definition)
    raw = replace(raw, kind="p_value", part="p_value", range=(0, 1), method="", estimate=None)
    raw = replace(replace(raw, cases={}, derived=False), **changes)
    cases: Cases = {}
    if changed := raw.cases.get(Need.DESIGN):
        label = f"{changed.get('label', raw.label)}, Holm"
        cases = {Need.DESIGN: {"modifier": changed["modifier"], "label": label}}
    adjusted = replace(raw, id=f"{stem}_p_holm", label=f"{raw.label}, Holm", estimate=raw.id)
    return raw, replace(
        adjusted, definition=HOLM, r_function="stats::p.adjust", part="adjusted", cases=cases
    )


def between_models(measure: str, label: str, name: str) -> tuple[Statistic, ...]:
    gap = Statistic(
        f"{measure}_difference",
        label,
        "The model's value less that of the other, on the same rows.",
        "base::table",
        scope="class",
        between="models",
        needs=Need.DETAILED,
        measure=measure,
        **DIFFERENCE,
    )
    interval = bounds(
        gap,
        "tango",
        "Tango",
        TANGO,
        r_function="PropCIs::scoreci.mp",
        kind="root",
        derived=False,
        cases=linearised("design-based Tango", TANGO),
    )
    test = p_values(interval[0], gap.id, name, PAIRED, r_function="stats::mcnemar.test")
    return gap, *interval, *test


def against_baseline(
    measure: str, label: str, needs: Need = BASELINE, **changes: Any
) -> tuple[Statistic, ...]:
    gap = Statistic(
        f"{measure}_difference",
        label,
        "The group's value less that of the baseline.",
        "base::table",
        scope="class",
        between="groups",
        needs=needs,
        measure=measure,
        **DIFFERENCE,
        **changes,
    )
    cases = linearised("design-based Newcombe", NEWCOMBE)
    return gap, *bounds(
        gap, "newcombe", "Newcombe", NEWCOMBE, r_function="stats::prop.test", cases=cases
    )


# fmt: off
MODELS = Family("models", "Between models", (
    difference := paired("auc_difference", "AUC difference",
        "The model's AUC less that of the other.", r_function="pROC::auc", **DIFFERENCE),
    *bounds(difference, "paired_delong", "DeLong",
        "DeLong's normal interval for paired curves; not clipped.", r_function="pROC::roc.test",
        derived=False, range=ANY, cases=by_influence(method="design-based Wald")),
    z := paired("delong_z", "DeLong z", "The AUC difference over its paired standard error.",
        modifier="paired_delong", cases=by_influence(label="Design-based t"), **STATISTIC),
    *p_values(z, "delong", "DeLong", TWO_SIDED, cases=by_influence(label="p, design-based")),
    bootstrap_z := paired("bootstrap_z", "Bootstrap z", BOOTSTRAP_Z, modifier="bootstrap_test",
        needs=ONE_CURVE | Need.BOOTSTRAP, unsound=INDEPENDENT_ONLY, **STATISTIC),
    *p_values(bootstrap_z, "bootstrap", "bootstrap", TWO_SIDED),
    gap := paired("venkatraman_e", "Venkatraman's E",
        "Summed gap between the two curves' error counts over all rank cut-offs. Tied scores "
        "are ranked in row order.", needs=ONE_CURVE | Need.VENKATRAMAN, modifier="venkatraman",
        part="statistic", kind="exact", range=POSITIVE, unsound=INDEPENDENT_ONLY),
    *p_values(gap, "venkatraman", "Venkatraman",
        "Share of permutations with an E at least as large."),
    only := errors("only_model_right", "Only this model right",
        "Rows that this model predicts correctly and the other does not.", part="only_first"),
    errors("only_versus_right", "Only the other right",
        "Rows that the other model predicts correctly and this one does not.", part="only_second"),
    *p_values(only, "model_mcnemar", "paired McNemar",
        "Whether those two counts differ; with continuity correction unless they are equal.",
        r_function="stats::mcnemar.test",
        cases=linearised("", PAIRED, modifier="tango", r_function="stats::pt", derived=True)),
    *between_models("sensitivity", "Sensitivity difference", "sensitivity difference"),
    *between_models("specificity", "Specificity difference", "specificity difference"),
))

rates = Statistic("selection_rate_ratio", "Selection rate ratio",
    "The group's selection rate over that of the baseline.", "base::table",
    scope="class", between="groups", needs=BASELINE, measure="selection_rate", modifier="quotient",
    derived=True, range=POSITIVE)
psi = unpaired("psi", "Population stability index",
    "Σ (a − b) log(a / b) of the group's and the baseline's shares in each tenth of the "
    "baseline's scores. A tied score is a bin of its own if it holds a tenth, or is one of ten at "
    "most. An empty bin counts as half a row.", r_function="base::findInterval",
    needs=BASELINE | Need.SCORES, modifier="psi", derived=True, range=POSITIVE)

GROUPS = Family("groups", "Between subgroups", (
    difference := unpaired("auc_difference", "AUC difference",
        "The group's AUC less that of the other.", r_function="pROC::auc", **DIFFERENCE),
    *bounds(difference, "unpaired_delong", "DeLong",
        "From the sum of DeLong's two variances, and Student's t; not clipped.",
        r_function="pROC::roc.test", range=ANY, cases=by_influence(method="design-based Wald")),
    t := unpaired("delong_t", "DeLong t", "The AUC difference over its unpaired standard error.",
        modifier="unpaired_delong", cases=by_influence(label="Design-based t"), **STATISTIC),
    unpaired("delong_df", "DeLong degrees of freedom", "Welch's approximation.",
        modifier="unpaired_delong", part="freedom", kind="test_statistic", range=POSITIVE,
        cases=by_influence(label="Degrees of freedom")),
    *p_values(t, "delong", "DeLong", "Two-sided, against Student's t.",
        cases=by_influence(label="p, design-based")),
    bootstrap_z := replace(bootstrap_z, between="groups"),
    *p_values(bootstrap_z, "bootstrap", "bootstrap", TWO_SIDED),
    *against_baseline("sensitivity", "Sensitivity difference"),
    *against_baseline("specificity", "Specificity difference"),
    *against_baseline("ppv", "PPV difference", BASELINE | STANDARD, unsound=(
        Need.STATED_PREVALENCE,
        message("At a stated prevalence the PPV is no share of rows, which its comparison needs."),
    )),
    rates,
    *bounds(rates, "quotient_interval", "log",
        "A normal interval for the logarithm of the ratio (Katz).",
        cases=linearised("design-based log")),
    psi,
    *bounds(psi, "psi", "noncentral χ²",
        "The values that a noncentral chi-square test of the index does not reject.",
        r_function="stats::pchisq", kind="root", unsound=INDEPENDENT_ONLY),
))
# fmt: on

FAMILIES = (MODELS, GROUPS)
