"""Tests between models and between subgroups."""

from collections.abc import Callable
from functools import partial

from parity.catalogue.row import Family, Statistic, bounds

paired = partial(Statistic, r_function="pROC::roc.test", scope="curve_pair", needs="scores")
resampled = partial(paired, needs="scores binary bootstrap")
permuted = partial(paired, needs="scores binary venkatraman")
errors = partial(Statistic, r_function="stats::mcnemar.test", scope="model_pair")
unpaired = partial(paired, scope="group_pair", needs="curves detailed")
unpaired_resampled = partial(unpaired, needs="scores binary bootstrap")

BOOTSTRAP_Z = "The AUC difference over the standard deviation of its bootstrap replicates."
TWO_SIDED = "Two-sided, against the normal distribution."


def holm(test: Callable[..., Statistic], id: str, label: str) -> Statistic:
    definition = "Holm's adjustment over the comparisons of this kind that have a p-value."
    return test(id, label, definition, r_function="stats::p.adjust", kind="p_value")


# fmt: off
MODELS = Family("models", "Between models", (
    paired("auc_difference", "AUC difference", "The model's AUC less that of the other.",
        r_function="pROC::auc", derived=True),
    *bounds("DeLong", paired("auc_difference", "AUC difference",
        "DeLong's normal interval for paired curves; not clipped.")),
    paired("delong_z", "DeLong z", "The AUC difference over its paired standard error.",
        kind="test_statistic"),
    paired("delong_p_value", "p, DeLong", TWO_SIDED, kind="p_value"),
    holm(paired, "delong_p_holm", "p, DeLong, Holm"),
    resampled("bootstrap_z", "Bootstrap z", BOOTSTRAP_Z, kind="test_statistic"),
    resampled("bootstrap_p_value", "p, bootstrap", TWO_SIDED, kind="p_value"),
    holm(resampled, "bootstrap_p_holm", "p, bootstrap, Holm"),
    permuted("venkatraman_e", "Venkatraman's E",
        "Summed gap between the two curves' error counts over all rank cut-offs. Tied scores "
        "are ranked in row order.", kind="exact"),
    permuted("venkatraman_p_value", "p, Venkatraman",
        "Share of permutations with an E at least as large.", kind="p_value"),
    holm(permuted, "venkatraman_p_holm", "p, Venkatraman, Holm"),
    errors("only_model_right", "Only this model right",
        "Rows that this model predicts correctly and the other does not.",
        r_function="base::table", kind="exact"),
    errors("only_versus_right", "Only the other right",
        "Rows that the other model predicts correctly and this one does not.",
        r_function="base::table", kind="exact"),
    errors("model_mcnemar_p_value", "p, paired McNemar",
        "Whether those two counts differ; with continuity correction unless they are equal.",
        kind="p_value"),
    holm(errors, "model_mcnemar_p_holm", "p, paired McNemar, Holm"),
))

GROUPS = Family("groups", "Between subgroups", (
    unpaired("auc_difference", "AUC difference", "The group's AUC less that of the other.",
        r_function="pROC::auc", derived=True),
    unpaired("delong_t", "DeLong t", "The AUC difference over its unpaired standard error.",
        kind="test_statistic"),
    unpaired("delong_df", "DeLong degrees of freedom", "Welch's approximation.",
        kind="test_statistic"),
    unpaired("delong_p_value", "p, DeLong", "Two-sided, against Student's t.", kind="p_value"),
    holm(unpaired, "delong_p_holm", "p, DeLong, Holm"),
    unpaired_resampled("bootstrap_z", "Bootstrap z", BOOTSTRAP_Z, kind="test_statistic"),
    unpaired_resampled("bootstrap_p_value", "p, bootstrap", TWO_SIDED, kind="p_value"),
    holm(unpaired_resampled, "bootstrap_p_holm", "p, bootstrap, Holm"),
))
# fmt: on

FAMILIES = (MODELS, GROUPS)
