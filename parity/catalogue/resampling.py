"""Bootstrap intervals and summaries of folds, made from the rows of the measures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from parity.catalogue import probabilities, roc, table
from parity.catalogue.oracles import BY_HAND
from parity.catalogue.row import (
    GENERAL,
    ONE_OUTCOME,
    POSITIVE,
    Cases,
    Family,
    Need,
    Statistic,
    bounds,
)

PERCENTILE = "Percentile interval of the bootstrap replicates; both sides draw the same resamples."
MEASURES = [
    row
    for family in (
        *(table.OVERALL, table.BY_CLASS, table.INTERVALS, table.AVERAGES, table.UNDEFINED_CLASSES),
        *(roc.ROC, roc.MULTICLASS, probabilities.PROBABILITIES),
    )
    for row in family.statistics
    if row.is_measure
]
# Drawing within each class fixes the prevalence, so only these may be drawn that way.
PREVALENCE_FREE = {
    *("sensitivity", "specificity", "recall", "balanced_accuracy", "youden_index"),
    *("lr_positive", "lr_negative", "negative_recall", "macro_recall", "macro_recall_left_out"),
    *("macro_recall_as_zero", "auc", "gini", "ks", "partial_auc", "partial_auc_corrected"),
    "roc_band",
}
# Where pROC resamples a measure itself: its function, and when it does not.
RATES = "pROC::ci.thresholds", (Need.DESIGN, Need.LABELS_ONLY, Need.MULTICLASS, Need.SUBGROUP)
IN_PROC = {
    "auc": ("pROC::ci.auc", (Need.DESIGN, Need.LABELS_ONLY)),
    "partial_auc": ("pROC::ci.auc", (Need.DESIGN, Need.SUBGROUP)),
    "partial_auc_corrected": ("pROC::ci.auc", (Need.DESIGN, Need.SUBGROUP)),
    "roc_band": ("pROC::ci.se", (Need.DESIGN,)),
    "sensitivity": RATES,
    "specificity": RATES,
}
IN_STRATA = {"modifier": "stratified_bootstrap"}


def _drawing(row: Statistic, in_proc: bool = True) -> dict[str, Any]:
    """The fields that say who draws the resamples, and how."""
    # In resamples R takes from caret and pROC what it can: yardstick is slow.
    of_table = row in table.AVERAGES.statistics + table.UNDEFINED_CLASSES.statistics
    inner = table.CARET if of_table or row.id == "youden_index" else row.r_function
    by_boot = {"modifier": "bootstrap", "r_function": f"boot::boot, {inner}"}
    cases: Cases = {}
    if in_proc and row.id in IN_PROC:
        function, exceptions = IN_PROC[row.id]
        for need in exceptions:
            cases |= {need: by_boot, need | Need.STRATIFIED: IN_STRATA}
        ordered = dict(sorted(cases.items(), key=lambda case: Need.STRATIFIED in case[0]))
        return {"modifier": "roc_bootstrap", "r_function": function, "cases": ordered}
    if row.id in PREVALENCE_FREE:
        cases = {Need.STRATIFIED: IN_STRATA}
    elif row.id in ("ppv", "npv"):
        cases = {Need.STRATIFIED | Need.STATED_PREVALENCE: IN_STRATA}
    return by_boot | {"cases": cases}


def _resampled(row: Statistic, in_proc: bool = True, **changes: Any) -> tuple[Statistic, ...]:
    needs = row.needs | Need.BOOTSTRAP
    if row.id == "prevalence":
        needs |= Need.SAMPLE_PREVALENCE
    if row.id == "partial_auc_corrected":
        changes["label"] = "Corrected partial AUC, bootstrap"
    changes |= _drawing(row, in_proc) | {"needs": needs, "each_way": False}
    changes |= {"derived": False, "by_site": False, "generic": True}
    changes["at_prevalence"] = row.at_prevalence and row in probabilities.PROBABILITIES.statistics
    return bounds(row, method="bootstrap", definition=PERCENTILE, valid=GENERAL, **changes)


def of_folds(row: Statistic) -> Iterator[Statistic]:
    summary = replace(
        row,
        needs=row.needs | Need.FOLDS,
        modifier="folds",
        estimate=row.id,
        **dict[str, Any](derived=True, counts=None, printout=None, cases={}, grouped=False),
        **dict[str, Any](folded=False, each_way=False, at_prevalence=False, by_site=False),
        oracle=BY_HAND,
        generic=True,
    )
    yield replace(
        summary,
        id=f"{row.id}_fold_mean",
        label=f"{row.label}, mean of folds",
        definition="Mean of the folds' values. Each fold counts alike, at the one threshold.",
    )
    yield replace(
        summary,
        id=f"{row.id}_fold_sd",
        label=f"{row.label}, SD of folds",
        definition="Standard deviation of the folds' values. It is no standard error: the folds' "
        "models share most of their training rows.",
        part="spread",
        range=POSITIVE,
    )


BAND = roc.scored(
    "roc_band",
    "ROC confidence band",
    "Pointwise percentile interval of sensitivity at specificities 0, 0.02, …, 1.",
    "pROC::coords",
    needs=roc.ONE_CURVE | Need.BOOTSTRAP,
    drawn=True,
    valid=ONE_OUTCOME,
)
RATES_AT = roc.AT_SPECIFICITY.statistics[0], roc.AT_SENSITIVITY.statistics[0]

FAMILIES = (
    Family(
        "bootstrap",
        "Bootstrap intervals",
        (*(end for row in MEASURES for end in _resampled(row)), replace(BAND, **_drawing(BAND))),
    ),
    Family(
        "bootstrap_points",
        "Bootstrap intervals at a given sensitivity or specificity",
        tuple(end for row in RATES_AT for end in _resampled(row, in_proc=False)),
    ),
    Family(
        "bootstrap_cuts",
        "Bootstrap intervals at a given threshold",
        tuple(
            end
            for row in roc.RATES_AT_CUTS
            for end in _resampled(row, in_proc=False, scope="given_cut")
        ),
    ),
    Family(
        "folds",
        "Over the folds",
        tuple(each for row in MEASURES if row.folded for each in of_folds(row)),
    ),
)
