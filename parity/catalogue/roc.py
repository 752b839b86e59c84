"""Statistics of the ROC curve."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from parity.catalogue.design import SUMS_OF_WEIGHTS, linearised
from parity.catalogue.inference import WIDENED, interval, textbook
from parity.catalogue.oracles import BY_HAND, REPEATED_ROWS, SCIKIT_LEARN, SIMULATION
from parity.catalogue.row import (
    ALWAYS,
    ANY,
    GENERAL,
    ON_REQUEST,
    ONE_OUTCOME,
    POSITIVE,
    SIGNED,
    Cases,
    Family,
    Need,
    Statistic,
    Valid,
    bounds,
)
from parity.catalogue.table import STANDARD
from parity.model.message import message

ONE_CURVE = Need.SCORES | Need.BINARY
CONCORDANCE = "survival::concordance"
ON_WEIGHTED_CURVE: Cases = {
    Need.WEIGHTS: {"r_function": "yardstick::roc_curve", "derived": True, "oracle": REPEATED_ROWS}
}
OF_CURVES = linearised("design-based Wald", WIDENED)
CAUTIOUS = (
    "DeLong's interval where the rarer class's rows times AUC × (1 − AUC) reach 25. Below that, "
    "the widest of it, its logit form and Newcombe's score interval."
)
UNDER_A_DESIGN = linearised(
    "design-based logit",
    "On the logit of the AUC, from its variance times G / (G − 1) for G clusters, and Student's t. "
    "In a small sample it is widened to Newcombe's score interval.",
    r_function=CONCORDANCE,
    derived=True,
)


def auc_interval(of: Statistic, **changes: Any) -> list[Statistic]:
    own: dict[str, Any] = {"r_function": "pROC::ci.auc", "oracle": SIMULATION, "valid": GENERAL}
    own |= {"definition": CAUTIOUS, "cases": UNDER_A_DESIGN} | changes
    ends = bounds(of, "auc_interval", "DeLong", **own)
    published = textbook(ends, "delong", "delong", shown=ALWAYS if of.id == "auc" else ON_REQUEST)
    designed = {Need.DESIGN: published[0].cases[Need.DESIGN] | {"modifier": "concordance"}}
    return [*ends, *(replace(end, cases=designed) for end in published)]


curve = partial(Statistic, scope="curve", needs=Need.CURVES)
scored = partial(curve, needs=Need.SCORES)
point = partial(scored, r_function="pROC::coords", scope="cut", cases=ON_WEIGHTED_CURVE)
rate = partial(point, grouped=True, shown=(Need.ALL_ROWS,))
point_count = partial(
    point,
    kind="exact",
    range=POSITIVE,
    cases={Need.WEIGHTS: ON_WEIGHTED_CURVE[Need.WEIGHTS] | SUMS_OF_WEIGHTS[Need.WEIGHTS]},
)
best = partial(point, scope="curve", kind="exact", range=ANY)
smoothed = partial(
    scored,
    r_function="pROC::smooth",
    kind="fit",
    needs=ONE_CURVE | Need.SMOOTH,
    range=ANY,
    why_not=message("pROC smooths only unweighted curves."),
)

TIES = "How many thresholds share the best value in double precision. The most sensitive is used."
ON_THE_CURVE = "The threshold that gives exactly this point, if one does."

# fmt: off
gini = scored("gini", "Gini", "2 × AUC − 1.", "pROC::auc", grouped=True,
    range=SIGNED, cases={Need.WEIGHTS: {"r_function": CONCORDANCE}}, valid=GENERAL)

ROC = Family("roc", "ROC curve", (
    auc := curve("auc", "AUC",
        "Area under the ROC curve: the chance that a positive outscores a negative, a tie "
        "counting half. From labels alone the curve has one point, and this is the balanced "
        "accuracy.", "pROC::auc", grouped=True, folded=True, by_site=True,
        cases={Need.WEIGHTS: {"r_function": CONCORDANCE}}, valid=GENERAL),
    *auc_interval(auc),
    curve("auc_variance", "AUC variance", "DeLong's estimate.", "pROC::var", "variance",
        measure="auc", modifier="delong", part="variance", grouped=True, cases=linearised("",
            "The sum over the clusters of each one's squared influence on the AUC.",
            modifier="concordance", r_function=CONCORDANCE), valid=GENERAL),
    curve("roc_curve", "ROC curve", "Its point at every threshold.",
        "pROC::roc", drawn=True, printout=Need.BINARY,
        cases={Need.WEIGHTS: {"r_function": "yardstick::roc_curve"}}, valid=GENERAL),
    scored("roc_thresholds", "ROC thresholds",
        "Midpoints between neighbouring scores, and the two infinities.", "pROC::roc", "exact",
        valid=GENERAL),
    gini,
    *auc_interval(gini, definition="Twice the bounds of the AUC, less 1.", derived=True),
    scored("gains", "Gains and lift",
        "For each tenth of the rows, most positive first: the share of the positives found so "
        "far, that over the share of rows, and the same within the tenth. Tied rows are shared "
        "out.",
        "pROC::roc", "fit", needs=Need.SCORES | Need.DETAILED, derived=True, drawn=True,
        cases=ON_WEIGHTED_CURVE, oracle=BY_HAND, valid=ONE_OUTCOME),
    scored("ks", "Kolmogorov–Smirnov",
        "Largest gap between the score distributions of positives and negatives.",
        "stats::ks.test", grouped=True, cases=ON_WEIGHTED_CURVE, valid=GENERAL),
    partial_auc := scored("partial_auc", "Partial AUC",
        "Area under the curve over the range of specificity.",
        "pROC::auc", needs=ONE_CURVE | Need.PARTIAL, grouped=True, cases=ON_WEIGHTED_CURVE,
        valid=GENERAL),
    corrected := scored("partial_auc_corrected", "Partial AUC, corrected",
        "McClish's rescaling: 0.5 for the diagonal and 1 for a perfect curve.",
        "pROC::auc", needs=ONE_CURVE | Need.PARTIAL, grouped=True, range=(-inf, 1),
        cases=ON_WEIGHTED_CURVE, valid=GENERAL),
))

MULTICLASS = Family("multiclass", "AUC over all classes", (
    Statistic("hand_till_auc", "Hand–Till AUC",
        "Mean AUC over all ordered pairs of the classes that occur in the truth.",
        "pROC::multiclass.roc", needs=Need.SCORES | Need.MULTICLASS | Need.CLASS_PAIRS,
        grouped=True, folded=True, valid=ONE_OUTCOME),
    Statistic("macro_auc", "Mean AUC against the rest",
        "Mean over the classes of each one's AUC against all others.",
        "pROC::auc", needs=Need.SCORES | Need.MULTICLASS, grouped=True, derived=True,
        measure="auc", average="macro", folded=True, oracle=SCIKIT_LEARN, valid=ONE_OUTCOME),
    Statistic("weighted_auc", "Weighted AUC against the rest",
        "Each class's AUC against all others, weighted by its true rows.",
        "pROC::auc", needs=Need.SCORES | Need.MULTICLASS, grouped=True, derived=True,
        measure="auc", average="weighted",
        oracle=SCIKIT_LEARN, at_prevalence=True, valid=ONE_OUTCOME),
    Statistic("macro_average_precision", "Macro average precision",
        "Mean over the classes of each one's average precision.", "yardstick::average_precision",
        needs=Need.PROBABILITIES | Need.MULTICLASS | STANDARD, grouped=True, derived=True,
        measure="average_precision", average="macro",
        oracle=SCIKIT_LEARN, at_prevalence=True, valid=ONE_OUTCOME),
))

POINTS = Family("points", "Operating points", (
    best("youden_threshold", "Youden threshold", "Maximises sensitivity + specificity.",
        valid=GENERAL),
    best("youden_ties", "Youden thresholds tied", TIES, valid=GENERAL),
    best("closest_topleft_threshold", "Closest-top-left threshold",
        "Minimises (1 − sensitivity)² + (1 − specificity)².", valid=GENERAL),
    best("closest_topleft_ties", "Closest-top-left thresholds tied", TIES, valid=GENERAL),
    rate("sensitivity", "Sensitivity", "TP / (TP + FN).", measure="point_sensitivity",
        valid=GENERAL),
    rate("specificity", "Specificity", "TN / (TN + FP).", measure="point_specificity",
        valid=GENERAL),
    rate("ppv", "PPV", "TP / (TP + FP), or by Bayes' rule at a stated prevalence.",
        measure="point_ppv", needs=Need.SCORES | STANDARD, valid=GENERAL),
    rate("npv", "NPV", "TN / (TN + FN), or by Bayes' rule at a stated prevalence.",
        measure="point_npv", needs=Need.SCORES | STANDARD, valid=GENERAL),
    point_count("true_positives", "TP", "True positives.", measure="point_true_positives",
        valid=GENERAL),
    point_count("false_negatives", "FN", "False negatives.", measure="point_false_negatives",
        valid=GENERAL),
    point_count("false_positives", "FP", "False positives.", measure="point_false_positives",
        valid=GENERAL),
    point_count("true_negatives", "TN", "True negatives.", measure="point_true_negatives",
        valid=GENERAL),
))

AT_SPECIFICITY = Family("at_specificity", "At a given specificity", (
    rate("sensitivity", "Sensitivity",
        "The highest at exactly this specificity; else interpolated between two points.",
        scope="at_specificity", measure="other_rate", valid=GENERAL),
    best("threshold", "Threshold", ON_THE_CURVE, scope="at_specificity",
        measure="point_threshold", valid=GENERAL),
))

AT_SENSITIVITY = Family("at_sensitivity", "At a given sensitivity", (
    rate("specificity", "Specificity",
        "The highest at exactly this sensitivity; else interpolated between two points.",
        scope="at_sensitivity", measure="other_rate", valid=GENERAL),
    best("threshold", "Threshold", ON_THE_CURVE, scope="at_sensitivity",
        measure="point_threshold", valid=GENERAL),
))

SMOOTH = Family("smooth", "Binormal smoothing", (
    smoothed("smooth_auc", "Smoothed AUC", "Φ(a / √(1 + b²)) of the intercept a and slope b.",
        valid=Valid.CLASSES | Valid.CLUSTERS),
    smoothed("binormal_intercept", "Binormal intercept",
        "Of the least-squares line of probit specificity on probit sensitivity.",
        valid=Valid.CLASSES | Valid.CLUSTERS),
    smoothed("binormal_slope", "Binormal slope",
        "Of the least-squares line of probit specificity on probit sensitivity.",
        valid=Valid.CLASSES | Valid.CLUSTERS),
    smoothed("smooth_roc_curve", "Smoothed curve", "That line at 512 sensitivities.", drawn=True,
        valid=Valid.CLASSES | Valid.CLUSTERS),
))
# fmt: on

RATES_AT_CUTS = [row for row in POINTS.statistics if row.is_measure]


def _intervals(of: Family, rows: Iterable[Statistic]) -> Family:
    also = {"hand_till_auc": ALWAYS, "ks": (Need.ONE_OUTCOME | Need.GRADES,)}
    ends = (end for row in rows for end in interval(row, also.get(row.id, ()), cases=OF_CURVES))
    return Family(f"{of.id}_intervals", f"{of.title}, intervals", tuple(ends))


INTERVALS = (
    _intervals(ROC, (row for row in ROC.statistics if row.is_measure and row not in (auc, gini))),
    _intervals(MULTICLASS, MULTICLASS.statistics),
    _intervals(POINTS, (replace(row, scope="given_cut") for row in RATES_AT_CUTS)),
    *(_intervals(each, each.statistics[:1]) for each in (AT_SPECIFICITY, AT_SENSITIVITY)),
)
FAMILIES = (ROC, MULTICLASS, POINTS, AT_SPECIFICITY, AT_SENSITIVITY, *INTERVALS, SMOOTH)
