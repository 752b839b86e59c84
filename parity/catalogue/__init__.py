"""One data-only row a statistic. It drives the expected checks, the report and the docs.

Stored results name their rows by family and id, so a row is never removed or renamed.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from parity.catalogue import table
from parity.catalogue.features import of_settings
from parity.catalogue.row import Family, Need, Statistic
from parity.model.check import Check
from parity.model.results import Results
from parity.model.settings import Settings
from parity.model.shape import Shape

FIRST = ("table", "roc", "probabilities", "comparisons", "resampling", "design")
# These read the finished catalogue. Every other module may add families to it.
ABOUT_THE_ROWS = {"plan", "places", "sides", "names", "causes"}
_OTHERS = sorted({each.name for each in iter_modules(__path__)} - {*FIRST, *ABOUT_THE_ROWS})

FAMILIES: dict[str, Family] = {
    family.id: family
    for name in (*FIRST, *_OTHERS)
    for family in getattr(import_module(f"{__name__}.{name}"), "FAMILIES", ())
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


LEADING = {
    "risk": "auc gini ks observed_expected calibration_slope brier",
    "follow_up": "auc harrell_c uno_c observed_expected calibration_slope brier scaled_brier",
    "labels": "micro_f1 macro_f1 micro_precision micro_recall macro_auc micro_auc "
    "macro_average_precision hamming_loss accuracy",
}
HEADLINE |= LEADING | {"ranking": "hand_till_auc macro_auc top_2_accuracy brier log_loss"}
COMPARED |= {
    "risk": "auc gini ks observed_expected brier",
    "ranking": "hand_till_auc macro_auc brier",
    "follow_up": "auc harrell_c observed_expected brier",
    "labels": "micro_f1 macro_f1 macro_auc accuracy",
}


def headline(audit: Results | Shape) -> list[str]:
    """The ids that page 1 leads with, as far as a model has them."""
    return HEADLINE[_kind(audit)].split()


def compared(audit: Results | Shape) -> list[str]:
    """The ids that models and subgroups are set side by side on."""
    return COMPARED[_kind(audit)].split()


def _kind(audit: Results | Shape) -> str:
    layout = audit.layout
    if layout.follow_up or layout.labels:
        return "follow_up" if layout.follow_up else "labels"
    decides = any(model.decides for model in layout.models)
    if len(audit.classes) > 2:
        return "multiclass" if decides else "ranking"
    return "binary" if decides and not layout.grades else "risk"


def as_computed(family: str, statistic: str, settings: Settings) -> Statistic:
    """The row, with the label, method and tolerance that it has under these settings."""
    return row_given(family, statistic, of_settings(settings))


@cache
def row_given(family: str, statistic: str, holds: Need) -> Statistic:
    return STATISTICS[family, statistic].given(holds)


def source_of(check: Check, settings: Settings) -> tuple[str, bool]:
    """The R function behind a check, and whether our R code derived the number from it."""
    row = as_computed(check.family, check.statistic, settings)
    if check.r_function:
        return check.r_function, check.evidence == "derived"
    if check.status == "unchecked":
        return row.r_function, row.derived
    # Results from before checks named their source took these from elsewhere.
    if row.r_function == "stats::glm.fit":
        return "stats::glm, optim", False
    from_caret = row in table.COUNTS.statistics or row.measure in ("lr_positive", "lr_negative")
    if (from_caret and row.measure != "threshold") or row.r_function in table.AVERAGING:
        return table.CARET, row.r_function != table.CARET
    return row.r_function, row.derived or row.id == "gini"
