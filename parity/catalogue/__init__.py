"""One data-only row a statistic. It drives the expected checks, the report and the docs.

Stored results name their rows by family and id, so a row is never removed or renamed.
"""

from dataclasses import replace

from parity.catalogue import comparisons, probabilities, roc, table
from parity.catalogue.row import Family, Statistic
from parity.model.settings import Settings

FAMILIES: dict[str, Family] = {
    family.id: family
    for module in (table, roc, probabilities, comparisons)
    for family in module.FAMILIES
}
STATISTICS: dict[tuple[str, str], Statistic] = {
    (family.id, row.id): row for family in FAMILIES.values() for row in family.statistics
}

# Page 1 shows the first eight of these that a model has for the whole table or its positive class.
HEADLINE = {
    "binary": "accuracy no_information_rate sensitivity specificity ppv npv f1 auc kappa",
    "multiclass": "accuracy no_information_rate kappa macro_precision macro_recall macro_f1 "
    "macro_f1_of_averages hand_till_auc mcc",
}
# What models and subgroups are set side by side on.
COMPARED = {
    "binary": "auc sensitivity specificity ppv npv accuracy",
    "multiclass": "accuracy kappa macro_f1 hand_till_auc",
}


def as_computed(family: str, statistic: str, settings: Settings) -> Statistic:
    """The row, naming what R calls under these settings."""
    row = STATISTICS[family, statistic]
    if statistic in ("accuracy_lower", "accuracy_upper") and settings.level != 0.95:
        return replace(row, r_function="stats::binom.test")
    if family == "points" and statistic in ("ppv", "npv") and settings.prevalence is not None:
        return replace(row, derived=True)
    return row
