"""Differences and tests between models and between subgroups."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from parity.catalogue import inference, probabilities, roc, table
from parity.catalogue.design import SUMS_OF_WEIGHTS, linearised
from parity.catalogue.inference import Shown, gap, on_shared_rows, p_values, textbook
from parity.catalogue.oracles import BY_HAND, SIMULATION
from parity.catalogue.roc import CONCORDANCE, ONE_CURVE
from parity.catalogue.row import (
    ANY,
    GENERAL,
    ON_REQUEST,
    POSITIVE,
    TWO_OR_MORE_CLASSES,
    Cases,
    Family,
    Need,
    Statistic,
    bounds,
)

BOOTSTRAP_Z = "The AUC difference over the standard deviation of its bootstrap replicates."
TWO_SIDED = "Two-sided, against the normal distribution."
BY_INFLUENCE = (
    "From the clusters' influence on both AUCs, so that shared clusters count as dependent, and "
    "Student's t."
)
WIDENED_DELONG = (
    "DeLong's interval. It is widened where, on both sides, the rarer class's rows times AUC × "
    "(1 − AUC) are under 5."
)
TANGO = "Tango's score interval for paired proportions; under a design, on the effective size."
PAIRED = (
    "McNemar's score test, without continuity correction; under a design, on the effective size."
)
PEARSON = (
    "Pearson's test without continuity correction; under a design, from the linearised variance."
)
NEWCOMBE = (
    "Newcombe's interval, made from the two proportions' own intervals and, where they share "
    "clusters, their correlation."
)
DETAILED, BINARY, MULTICLASS = (Need.DETAILED,), (Need.BINARY,), (Need.MULTICLASS,)
BASELINE = Need.BASELINE | Need.DETAILED

# Proportions of the same rows for every model, which have methods for pairs.
OF_THE_SAME_ROWS = (
    *("accuracy", "sensitivity", "specificity", "recall", "equivocal_rate", "selection_rate"),
    *("detection_rate", "detection_prevalence", *(row.id for row in table.TOP_K)),
)
PROPORTIONS = (*OF_THE_SAME_ROWS, "precision", "ppv", "npv", "prevalence")
OF_THE_TRUTH_ALONE = ("prevalence", "no_information_rate")
# What the report shows. Every other difference is computed when a criterion or claim names it.
SHOWN: dict[str, dict[str, Shown]] = {
    "models": {
        **dict.fromkeys(("sensitivity", "specificity"), DETAILED),
        **dict.fromkeys(("accuracy", "brier"), (Need.ONE_OUTCOME,)),
        **dict.fromkeys(("ppv", "npv"), (Need.BINARY | Need.ONE_OUTCOME,)),
        **dict.fromkeys(("kappa", "macro_f1", "hand_till_auc"), MULTICLASS),
        "f1": BINARY,
        "net_benefit_at_threshold": (Need.ONE_OUTCOME,),
    },
    "groups": dict.fromkeys(("sensitivity", "specificity", "ppv"), DETAILED),
}
MEASURES = [
    row
    for family in (
        *(table.OVERALL, table.BY_CLASS, table.INTERVALS, table.AVERAGES, table.UNDEFINED_CLASSES),
        *(roc.ROC, roc.MULTICLASS, probabilities.PROBABILITIES),
    )
    for row in family.statistics
    if row.is_measure and row.id != "auc"
]


def _between_models(of: Statistic) -> Iterator[Statistic]:
    difference = gap(of, "models", SHOWN["models"].get(of.id, ON_REQUEST))
    if of.id == "net_benefit_at_threshold":  # at two thresholds it would weigh harms in two ways
        difference = replace(difference, needs=difference.needs | Need.ONE_TRADE_OFF)
    yield from (difference, *on_shared_rows(difference, of))
    if of.id not in OF_THE_SAME_ROWS:
        yield from inference.contrast(difference)
        return
    own: dict[str, Any] = {"r_function": "PropCIs::scoreci.mp", "kind": "root", "derived": False}
    cases = linearised("design-based Tango", TANGO, derived=True, oracle=SIMULATION)
    yield from (ends := bounds(difference, "tango", "Tango", TANGO, GENERAL, **own, cases=cases))
    label = f"{difference.label}, p"
    yield from p_values(ends[0], difference.id, label, PAIRED, r_function="stats::mcnemar.test")


def _between_groups(of: Statistic) -> Iterator[Statistic]:
    if of.id == "prevalence":  # a stated one is the same in every group
        of = replace(of, needs=of.needs | Need.SAMPLE_PREVALENCE)
    yield (difference := gap(of, "groups", SHOWN["groups"].get(of.id, ON_REQUEST)))
    if of.id not in PROPORTIONS:
        yield from inference.contrast(difference)
        return
    cases, of_test = linearised("design-based Newcombe", NEWCOMBE), Cases()
    if of.id in ("ppv", "npv"):  # at a stated prevalence they are no shares of rows
        of_test = {Need.STATED_PREVALENCE: {"modifier": "contrast", "r_function": "stats::qt"}}
        wald = {"method": "Wald", "definition": inference.WIDENED}
        cases |= {Need.STATED_PREVALENCE: of_test[Need.STATED_PREVALENCE] | wald}
    own: dict[str, Any] = {"r_function": "stats::prop.test", "oracle": SIMULATION, "cases": cases}
    ends = bounds(difference, "widened_newcombe", "Newcombe", NEWCOMBE, GENERAL, **own)
    needs = difference.needs | (Need.SAMPLE_PREVALENCE if of_test else Need.NOTHING)
    yield from (*ends, *textbook(ends, "newcombe", "newcombe", needs=needs))
    label = f"{difference.label}, p"
    yield from p_values(
        ends[0], difference.id, label, PEARSON, modifier="two_proportions", cases=of_test
    )


def by_influence(**changes: Any) -> Cases:
    changes |= {"modifier": "concordance_test", "r_function": CONCORDANCE, "derived": True}
    return linearised(changes.pop("method", ""), BY_INFLUENCE, **changes, oracle=SIMULATION)


def _of_auc(difference: Statistic, test: str, definition: str) -> list[Statistic]:
    own: dict[str, Any] = {"r_function": "pROC::roc.test", "oracle": SIMULATION, "range": ANY}
    own |= {"derived": test != "paired_delong", "cases": by_influence(method="design-based Wald")}
    published = bounds(difference, test, "DeLong", definition, GENERAL, **own)
    designed = {
        Need.DESIGN: published[0].cases[Need.DESIGN] | {"modifier": "auc_difference_interval"}
    }
    widened = {
        "modifier": "auc_difference_interval",
        "definition": WIDENED_DELONG,
        "cases": designed,
    }
    marks: dict[str, Any] = {"textbook": True, "shown": ON_REQUEST}
    return [
        *(replace(end, **dict[str, Any](widened)) for end in published),
        *(replace(end, id=f"auc_difference_delong_{end.part}", **marks) for end in published),
    ]


def _as_difference_test(rows: tuple[Statistic, Statistic]) -> Iterator[Statistic]:
    """DeLong's test under the ids that every other difference has."""
    for row, end in zip(rows, ("value", "holm"), strict=True):
        estimate = row.estimate and "auc_difference_p_value"
        own = {"id": f"auc_difference_p_{end}", "belongs_to": "auc_difference_p_value"}
        yield replace(row, **dict[str, Any](own), estimate=estimate, shown=ON_REQUEST, generic=True)


paired = partial(
    Statistic,
    r_function="pROC::roc.test",
    scope="curve",
    between="models",
    needs=Need.SCORES,
    measure="auc",
    contrast="difference",
)
unpaired = partial(paired, between="groups", needs=Need.CURVES | Need.DETAILED)
errors = partial(
    Statistic,
    r_function="base::table",
    kind="exact",
    between="models",
    needs=Need.DECISION,
    measure="accuracy",
    modifier="mcnemar",
    range=POSITIVE,
    contrast="symmetric",
    cases=SUMS_OF_WEIGHTS,
    belongs_to="only_model_right",
)
DIFFERENCE: dict[str, Any] = {
    "r_function": "pROC::auc",
    "modifier": "difference",
    "derived": True,
    "oracle": BY_HAND,
    "range": (-1, 1),
}
STATISTIC: dict[str, Any] = {"part": "statistic", "kind": "test_statistic", "range": ANY}

# fmt: off
difference = paired("auc_difference", "AUC difference",
    "The model's AUC less that of the other.", **DIFFERENCE, grouped=True, valid=GENERAL)
z = paired("delong_z", "DeLong z", "The AUC difference over its paired standard error.",
    modifier="paired_delong", cases=by_influence(label="Design-based t"), **STATISTIC,
    grouped=True, belongs_to=difference.id, valid=GENERAL)
bootstrap_z = paired("bootstrap_z", "Bootstrap z", BOOTSTRAP_Z, modifier="bootstrap_test",
    needs=ONE_CURVE | Need.BOOTSTRAP, **STATISTIC, valid=TWO_OR_MORE_CLASSES)
distance = paired("venkatraman_e", "Venkatraman's E",
    "Summed gap between the two curves' error counts over all rank cut-offs. Tied scores "
    "are ranked in row order.", needs=ONE_CURVE | Need.VENKATRAMAN, modifier="venkatraman",
    part="statistic", kind="exact", range=POSITIVE, contrast="symmetric",
    valid=TWO_OR_MORE_CLASSES)
only = errors("only_model_right", "Only this model right",
    "Rows that this model predicts correctly and the other does not.", part="only_first",
    valid=GENERAL)

MODELS = Family("models", "Between models", (
    difference,
    *_of_auc(difference, "paired_delong",
        "DeLong's normal interval for paired curves; not clipped."),
    *(replace(row, generic=True) for row in on_shared_rows(difference, roc.auc)),
    z,
    *(test := p_values(z, "delong", "p, DeLong", TWO_SIDED,
        cases=by_influence(label="p, design-based"))),
    *_as_difference_test(test),
    bootstrap_z,
    *p_values(bootstrap_z, "bootstrap", "p, bootstrap", TWO_SIDED),
    distance,
    *p_values(distance, "venkatraman", "p, Venkatraman",
        "Share of permutations with an E at least as large."),
    only,
    errors("only_versus_right", "Only the other right",
        "Rows that the other model predicts correctly and this one does not.", part="only_second",
        valid=GENERAL),
    *p_values(only, "model_mcnemar", "p, paired McNemar",
        "Whether those two counts differ; with continuity correction unless they are equal.",
        r_function="stats::mcnemar.test", cases=linearised("", PAIRED, modifier="tango",
            r_function="stats::pt", derived=True, oracle=SIMULATION)),
    *(row for of in MEASURES if of.id not in OF_THE_TRUTH_ALONE for row in _between_models(of)),
))

rates = Statistic("selection_rate_ratio", "Selection rate ratio",
    "The group's selection rate over that of the baseline.", "base::table", scope="class",
    between="groups", needs=BASELINE | Need.DECISION, measure="selection_rate", modifier="quotient",
    contrast="ratio", derived=True, oracle=BY_HAND, range=POSITIVE, at_prevalence=True,
    valid=GENERAL)
psi = unpaired("psi", "Population stability index",
    "Σ (a − b) log(a / b) of the group's and the baseline's shares in each tenth of the "
    "baseline's scores. A tied score is a bin of its own if it holds a tenth, or is one of ten at "
    "most. An empty bin counts as half a row.", r_function="base::findInterval",
    needs=BASELINE | Need.SCORES, modifier="psi", contrast=None, derived=True, oracle=BY_HAND,
    range=POSITIVE, valid=GENERAL)

difference = unpaired("auc_difference", "AUC difference",
    "The group's AUC less that of the other.", **DIFFERENCE, valid=GENERAL)
t = unpaired("delong_t", "DeLong t", "The AUC difference over its unpaired standard error.",
    modifier="unpaired_delong", cases=by_influence(label="Design-based t"), **STATISTIC,
    belongs_to=difference.id, valid=GENERAL)
bootstrap_z = replace(bootstrap_z, between="groups")

GROUPS = Family("groups", "Between subgroups", (
    difference,
    *_of_auc(difference, "unpaired_delong",
        "From the sum of DeLong's two variances, and Student's t; not clipped."),
    t,
    unpaired("delong_df", "DeLong degrees of freedom", "Welch's approximation.",
        modifier="unpaired_delong", part="degrees_of_freedom", kind="test_statistic",
        range=POSITIVE, contrast="symmetric", cases=by_influence(label="Degrees of freedom"),
        belongs_to=difference.id, valid=GENERAL),
    *(test := p_values(t, "delong", "p, DeLong", "Two-sided, against Student's t.",
        cases=by_influence(label="p, design-based"))),
    *_as_difference_test(test),
    bootstrap_z,
    *p_values(bootstrap_z, "bootstrap", "p, bootstrap", TWO_SIDED),
    rates,
    *(ends := bounds(rates, "widened quotient_interval", "log",
        "A normal interval for the logarithm of the ratio (Katz), widened where a count is small.",
        GENERAL, oracle=SIMULATION,
        cases=linearised("design-based log", r_function=inference.CONTRAST))),
    *textbook(ends, "log", "quotient_interval"),
    psi,
    *bounds(psi, "psi", "noncentral χ²",
        "The values that a noncentral chi-square test of the index does not reject.",
        TWO_OR_MORE_CLASSES, r_function="stats::pchisq", kind="root", oracle=SIMULATION),
    *(row for of in MEASURES for row in _between_groups(of)),
))
# fmt: on

FAMILIES = (
    MODELS,
    GROUPS,
    *inference.compared(roc.POINTS, (replace(row, scope="given_cut") for row in roc.RATES_AT_CUTS)),
    *inference.compared(roc.AT_SPECIFICITY, roc.AT_SPECIFICITY.statistics[:1]),
    *inference.compared(roc.AT_SENSITIVITY, roc.AT_SENSITIVITY.statistics[:1]),
)
