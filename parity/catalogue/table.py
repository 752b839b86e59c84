"""Statistics of the confusion matrix."""

from dataclasses import replace
from functools import partial
from typing import Any

from parity.catalogue.design import PROPORTION, SUMS_OF_WEIGHTS, linearised
from parity.catalogue.inference import BY_SURVEY, CONTRAST, ON_ALL_ROWS, interval, textbook
from parity.catalogue.oracles import BY_HAND, SCIKIT_LEARN, SIMULATION
from parity.catalogue.row import (
    ANY,
    DESIGNS,
    GENERAL,
    ONE_OUTCOME,
    POSITIVE,
    SIGNED,
    TWO_OR_MORE_CLASSES,
    Family,
    Need,
    Statistic,
    Valid,
    bounds,
)

CARET = "caret::confusionMatrix"
AVERAGING = "yardstick::precision", "yardstick::recall", "yardstick::f_meas"
DECIDES = Need.DECISION
STANDARD = Need.REFERENCE_STANDARD
PREDICTS = DECIDES | STANDARD

COUNTED = GENERAL | Valid.READERS

overall = partial(Statistic, r_function=CARET, needs=DECIDES, grouped=True)
by_class = partial(overall, scope="class")
count = partial(
    by_class,
    r_function="base::table",
    kind="exact",
    derived=True,
    oracle=SCIKIT_LEARN,
    range=POSITIVE,
    cases=SUMS_OF_WEIGHTS,
    each_way=True,
)
headline = partial(by_class, each_way=True, folded=True)
weighted_kappa = partial(
    overall,
    r_function="vcd::Kappa",
    needs=DECIDES | Need.ORDERED,
    range=SIGNED,
    folded=True,
    at_prevalence=True,
)
ratio = partial(by_class, r_function="pROC::coords", needs=PREDICTS, range=POSITIVE, each_way=True)
negative = partial(overall, average="negative", needs=PREDICTS | Need.BINARY, at_prevalence=True)
precision = partial(
    overall,
    measure="precision",
    r_function="yardstick::precision",
    needs=PREDICTS,
    at_prevalence=True,
)
recall = partial(precision, measure="recall", r_function="yardstick::recall")
f1 = partial(precision, measure="f1", r_function="yardstick::f_meas")
f1_of_averages = partial(
    overall, derived=True, oracle=SCIKIT_LEARN, needs=PREDICTS, at_prevalence=True
)

PROPORTION_INTERVAL = (
    "Wilson's score interval, widened to hold the exact interval of twice the tail; or with "
    "--interval exact, Clopper and Pearson's."
)
LOGIT_INTERVAL = (
    "At a stated prevalence: the prior odds times the bounds of the likelihood ratio, "
    "which is Mercaldo's logit interval. It is widened where a count is small."
)
LOG_INTERVAL = (
    "A normal interval for the logarithm of the ratio (Simel), widened where a count is small."
)
KAPPA_INTERVAL = (
    "A normal interval with the variance of Fleiss, Cohen and Everitt, clipped to ±1 and widened "
    "in a small sample."
)
LEFT_OUT = "The macro average over only the classes where the statistic is defined."
AS_ZERO = "The macro average with each undefined class counted as 0."


def proportion(of: Statistic, **changes: Any) -> list[Statistic]:
    own: dict[str, Any] = {"r_function": "stats::prop.test", "derived": False, "cases": PROPORTION}
    ends = bounds(of, "widened proportion", "chosen", PROPORTION_INTERVAL, GENERAL, **own | changes)
    exact = textbook(ends, "exact", "exact_proportion", method="exact", valid=of.valid & ~DESIGNS)
    exact = [replace(end, r_function="stats::binom.test", at_prevalence=False) for end in exact]
    return [*ends, *textbook(ends, "wilson", "proportion"), *exact]


def log_interval(of: Statistic) -> list[Statistic]:
    cases = linearised("design-based log", r_function=CONTRAST)
    own: dict[str, Any] = {"r_function": "base::table", "derived": True, "oracle": SIMULATION}
    ends = bounds(of, "widened ratio_interval", "log", LOG_INTERVAL, GENERAL, **own, cases=cases)
    return [*ends, *textbook(ends, "log", "ratio_interval")]


def kappa_interval(of: Statistic) -> list[Statistic]:
    own: dict[str, Any] = {"r_function": "vcd::Kappa", "cases": BY_SURVEY}
    ends = bounds(of, "widened_kappa", "Wald", KAPPA_INTERVAL, GENERAL, **own)
    return [*ends, *textbook(ends, "wald", "kappa_interval")]


def posterior_interval(of: Statistic) -> list[Statistic]:
    own: dict[str, Any] = {"r_function": "base::table", "derived": True, "oracle": SIMULATION}
    own |= {"needs": of.needs | Need.STATED_PREVALENCE, "cases": linearised("design-based logit")}
    ends = bounds(of, "widened posterior_interval", "logit", LOGIT_INTERVAL, GENERAL, **own)
    return [*ends, *textbook(ends, "logit", "posterior_interval")]


TOP_K = [
    overall(
        f"top_{k}_accuracy",
        f"Top-{k} accuracy",
        "Share of rows whose true class is among so many with the highest probabilities. Tied "
        "classes stand in the order of the classes.",
        r_function="base::mean",
        needs=Need.SCORES | more,
        derived=True,
        oracle=SCIKIT_LEARN,
        folded=True,
        at_prevalence=True,
        valid=Valid.CLASSES | DESIGNS,
    )
    for k, more in ((2, Need.MULTICLASS), (3, Need.OVER_3_CLASSES), (5, Need.OVER_5_CLASSES))
]

# fmt: off
COUNTS = Family("counts", "Counts", (
    count("rows", "Rows", "Rows in the table.", scope="model", cases={}, folded=True,
        needs=Need.NOTHING, by_site=True, valid=COUNTED),
    count("correct", "Correct", "Rows whose prediction equals the truth.", scope="model",
        valid=COUNTED),
    Statistic("threshold", "Threshold applied",
        "A score at or beyond it, in the stated direction, is predicted positive.",
        "pROC::coords, or as given", "exact", needs=Need.THRESHOLDED, range=ANY, valid=COUNTED),
    Statistic("count", "Table cell", "Rows of one true class given one prediction.",
        CARET, "exact", "cell", Need.DETAILED | DECIDES, range=POSITIVE, cases=SUMS_OF_WEIGHTS,
        valid=ONE_OUTCOME | Valid.READERS),
    Statistic("confusion_cells", "Table, every cell",
        "With many classes: the place and count of each cell that is not 0.",
        CARET, "exact", needs=Need.MANY_CLASSES | DECIDES, drawn=True, cases=SUMS_OF_WEIGHTS,
        valid=ONE_OUTCOME),
    Statistic("probability_histogram", "Histogram of the probabilities",
        "The positives and the negatives in each twentieth of 0 to 1.", "base::findInterval",
        "exact", "curve", Need.PROBABILITIES | Need.DETAILED, derived=True, drawn=True,
        cases=SUMS_OF_WEIGHTS, oracle=BY_HAND, valid=ONE_OUTCOME),
    count("equivocal", "Equivocal results", "Rows whose prediction is neither class.",
        scope="model", needs=Need.EQUIVOCAL, each_way=False, oracle=BY_HAND, valid=ONE_OUTCOME),
    count("true_positives", "True positives", "TP: of the class, and predicted so.", valid=COUNTED),
    count("false_negatives", "False negatives", "FN: of the class, but predicted otherwise.",
        valid=COUNTED),
    count("false_positives", "False positives", "FP: predicted as the class, but not of it.",
        valid=COUNTED),
    count("true_negatives", "True negatives", "TN: neither of the class nor predicted so.",
        valid=COUNTED),
    count("positives", "Positives", "TP + FN.", folded=True, needs=Need.NOTHING, by_site=True,
        valid=COUNTED),
    count("negatives", "Negatives", "TN + FP.", needs=Need.NOTHING, valid=COUNTED),
    count("predicted_positives", "Predicted positives", "TP + FP.", valid=COUNTED),
    count("predicted_negatives", "Predicted negatives", "TN + FN.", valid=COUNTED),
))

kappa = overall("kappa", "Cohen's kappa",
    "(accuracy − e) / (1 − e), where e is the agreement expected from the margins.",
    range=SIGNED, folded=True, at_prevalence=True, valid=GENERAL)
linear = weighted_kappa("kappa_linear", "Linear weighted kappa",
    "Kappa in which an error counts by the number of grades that it is off.",
    valid=ONE_OUTCOME)
quadratic = weighted_kappa("kappa_quadratic", "Quadratic weighted kappa",
    "Kappa in which an error counts by the square of the number of grades that it is off.",
    valid=ONE_OUTCOME)
equivocal_rate = overall("equivocal_rate", "Equivocal rate",
    "Share of rows whose prediction is neither class.", r_function="base::table", derived=True,
    oracle=BY_HAND, needs=Need.EQUIVOCAL, counts=("equivocal", "rows"),
    cases={Need.WEIGHTS: {"counts": ("equivocal", "total_weight")}},
    at_prevalence=True, valid=ONE_OUTCOME)

OVERALL = Family("overall", "Overall", (
    accuracy := overall("accuracy", "Accuracy", "Share of rows predicted correctly.",
        counts=("correct", "rows"), printout=Need.DETAILED | STANDARD, each_way=True, folded=True,
        cases={Need.WEIGHTS: {"counts": ("correct", "total_weight")}},
        at_prevalence=True, valid=GENERAL),
    *bounds(accuracy, "exact_proportion", "exact",
        "Exact Clopper–Pearson interval. caret fixes it at 95%; other levels come from "
        "stats::binom.test.", GENERAL, cases=PROPORTION),
    *textbook(proportion(accuracy)[:2], "wilson", "proportion"),
    *(row for of in TOP_K for row in (of, *proportion(of))),
    kappa,
    *kappa_interval(kappa),
    linear,
    *kappa_interval(linear),
    quadratic,
    *kappa_interval(quadratic),
    equivocal_rate,
    *proportion(equivocal_rate),
    largest_class := overall("no_information_rate", "No-information rate",
        "Share of the largest true class.", folded=True, at_prevalence=True, valid=GENERAL),
    overall("accuracy_p_value", "p, accuracy above that rate",
        "One-sided exact binomial test of accuracy against the no-information rate.",
        kind="p_value", valid=TWO_OR_MORE_CLASSES),
    overall("mcnemar_p_value", "p, McNemar",
        "Whether errors are symmetric. Two classes: with continuity correction unless the two "
        "error counts are equal. More: Bowker's test.", kind="p_value", valid=TWO_OR_MORE_CLASSES),
    mcc := overall("mcc", "Matthews correlation",
        "Correlation of truth and prediction; Gorodkin's form for more than two classes.",
        r_function="yardstick::mcc", range=SIGNED, folded=True, at_prevalence=True, valid=GENERAL),
))

BY_CLASS = Family("by_class", "By class", (
    sensitivity := headline("sensitivity", "Sensitivity", "TP / (TP + FN).",
        counts=("true_positives", "positives"), valid=GENERAL),
    specificity := headline("specificity", "Specificity", "TN / (TN + FP).",
        counts=("true_negatives", "negatives"), valid=GENERAL),
    ppv := headline("ppv", "PPV",
        "Positive predictive value: TP / (TP + FP), or by Bayes' rule at a stated prevalence.",
        needs=PREDICTS, counts=("true_positives", "predicted_positives"), valid=GENERAL),
    npv := headline("npv", "NPV",
        "Negative predictive value: TN / (TN + FN), or by Bayes' rule at a stated prevalence.",
        needs=PREDICTS, counts=("true_negatives", "predicted_negatives"), valid=GENERAL),
    class_precision := headline("precision", "Precision",
        "TP / (TP + FP).",
        needs=PREDICTS, counts=("true_positives", "predicted_positives"),
        at_prevalence=True, valid=GENERAL),
    class_recall := headline("recall", "Recall", "TP / (TP + FN).",
        needs=PREDICTS, counts=("true_positives", "positives"), valid=GENERAL),
    headline("f1", "F1", "2PR / (P + R) of precision and recall. Undefined when both are 0.",
        needs=PREDICTS, at_prevalence=True, valid=GENERAL),
    prevalence := by_class("prevalence", "Prevalence", "(TP + FN) / rows, or as stated.",
        needs=Need.NOTHING, valid=GENERAL),
    detection_rate := by_class("detection_rate", "Detection rate", "TP / rows.",
        at_prevalence=True, valid=GENERAL),
    detection_prevalence := by_class("detection_prevalence", "Detection prevalence",
        "(TP + FP) / rows.", at_prevalence=True, valid=GENERAL),
    selection_rate := by_class("selection_rate", "Selection rate",
        "Share of rows predicted as the class. An equivocal result is not selected.",
        at_prevalence=True, valid=GENERAL),
    headline("balanced_accuracy", "Balanced accuracy", "(sensitivity + specificity) / 2.",
        valid=GENERAL),
    by_class("youden_index", "Youden's index", "Sensitivity + specificity − 1.",
        r_function="yardstick::j_index", range=SIGNED, valid=GENERAL),
    by_class("f2", "F2", "5PR / (4P + R): like F1, but recall counts twice as much.",
        r_function="caret::F_meas", needs=PREDICTS, at_prevalence=True, valid=GENERAL),
    by_class("f_half", "F0.5", "5PR / (P + 4R): like F1, but precision counts twice as much.",
        r_function="caret::F_meas", needs=PREDICTS, at_prevalence=True, valid=GENERAL),
))

lr_positive = ratio("lr_positive", "Likelihood ratio +", "Sensitivity / (1 − specificity).",
    valid=GENERAL)
lr_negative = ratio("lr_negative", "Likelihood ratio −", "(1 − sensitivity) / specificity.",
    valid=GENERAL)

INTERVALS = Family("intervals", "Intervals and likelihood ratios", (
    *proportion(sensitivity),
    *proportion(specificity),
    *proportion(ppv, needs=PREDICTS | Need.SAMPLE_PREVALENCE),
    *proportion(npv, needs=PREDICTS | Need.SAMPLE_PREVALENCE),
    *proportion(class_precision),
    *proportion(class_recall),
    *proportion(prevalence, needs=Need.SAMPLE_PREVALENCE),
    *proportion(selection_rate),
    *proportion(detection_rate, shown=(ON_ALL_ROWS | Need.DETAILED,)),
    *proportion(detection_prevalence, shown=(ON_ALL_ROWS | Need.DETAILED,)),
    lr_positive,
    *log_interval(lr_positive),
    lr_negative,
    *log_interval(lr_negative),
))

STATED_PREVALENCE = Family("stated_prevalence", "Intervals at the stated prevalence", tuple(
    bound for value in (ppv, npv) for bound in posterior_interval(value)
))

AVERAGES = Family("averages", "Averages over classes", (
    negative("negative_precision", "Precision of the negative class", "TN / (TN + FN).",
        measure="precision", valid=ONE_OUTCOME),
    negative("negative_recall", "Recall of the negative class", "TN / (TN + FP).",
        measure="recall", valid=ONE_OUTCOME),
    negative("negative_f1", "F1 of the negative class", "2PR / (P + R) of those two.",
        measure="f1", valid=ONE_OUTCOME),
    precision("macro_precision", "Macro precision", "Mean of the classes' precision.",
        average="macro", folded=True, valid=ONE_OUTCOME),
    recall("macro_recall", "Macro recall", "Mean of the classes' recall.", average="macro",
        folded=True, valid=ONE_OUTCOME),
    f1("macro_f1", "Macro F1 (mean of F1)", "Mean of the classes' F1.", average="macro",
        folded=True, valid=ONE_OUTCOME),
    f1_of_averages("macro_f1_of_averages", "Macro F1 (F1 of the means)",
        "2PR / (P + R) of macro precision and macro recall.", folded=True, valid=ONE_OUTCOME),
    precision("micro_precision", "Micro precision", "Precision of the classes' pooled counts.",
        average="micro", valid=ONE_OUTCOME),
    recall("micro_recall", "Micro recall", "Recall of the classes' pooled counts.",
        average="micro", valid=ONE_OUTCOME),
    f1("micro_f1", "Micro F1", "F1 of the classes' pooled counts.", average="micro",
        valid=ONE_OUTCOME),
    precision("weighted_precision", "Weighted precision",
        "The classes' precision, weighted by their true rows.", average="weighted",
        valid=ONE_OUTCOME),
    recall("weighted_recall", "Weighted recall",
        "The classes' recall, weighted by their true rows.", average="weighted", valid=ONE_OUTCOME),
    f1("weighted_f1", "Weighted F1", "The classes' F1, weighted by their true rows.",
        average="weighted", folded=True, valid=ONE_OUTCOME),
))

UNDEFINED_CLASSES = Family("undefined_classes", "Macro averages despite undefined classes", (
    precision("macro_precision_left_out", "Macro precision, undefined left out", LEFT_OUT,
        average="left_out", valid=ONE_OUTCOME),
    precision("macro_precision_as_zero", "Macro precision, undefined as 0", AS_ZERO,
        average="as_zero", valid=ONE_OUTCOME),
    recall("macro_recall_left_out", "Macro recall, undefined left out", LEFT_OUT,
        average="left_out", valid=ONE_OUTCOME),
    recall("macro_recall_as_zero", "Macro recall, undefined as 0", AS_ZERO, average="as_zero",
        valid=ONE_OUTCOME),
    f1("macro_f1_left_out", "Mean of F1, undefined left out", LEFT_OUT, average="left_out",
        valid=ONE_OUTCOME),
    f1("macro_f1_as_zero", "Mean of F1, undefined as 0", AS_ZERO, average="as_zero",
        valid=ONE_OUTCOME),
    f1_of_averages("macro_f1_of_averages_left_out", "F1 of the means, undefined left out",
        LEFT_OUT, valid=ONE_OUTCOME),
    f1_of_averages("macro_f1_of_averages_as_zero", "F1 of the means, undefined as 0", AS_ZERO,
        valid=ONE_OUTCOME),
))
# fmt: on

HAS_ITS_OWN = {row.estimate for row in (*OVERALL.statistics, *INTERVALS.statistics)}
IN_TABLES_OF_GROUPS = {"f1": (Need.BINARY,), "macro_f1": (Need.MULTICLASS,)}
FURTHER_INTERVALS = Family(
    "further_intervals",
    "Intervals of the table's other measures",
    tuple(
        end
        for family in (OVERALL, BY_CLASS, AVERAGES, UNDEFINED_CLASSES)
        for row in family.statistics
        if row.is_measure and row.id not in HAS_ITS_OWN
        for end in interval(row, also=IN_TABLES_OF_GROUPS.get(row.id, ()))
    ),
)
FAMILIES = (
    *(OVERALL, BY_CLASS, INTERVALS, STATED_PREVALENCE, AVERAGES, UNDEFINED_CLASSES),
    *(FURTHER_INTERVALS, COUNTS),
)

# What the same numbers are called when the comparator is no reference standard.
AGREEMENT_LABELS = {
    "Sensitivity": "Positive percent agreement",
    "Specificity": "Negative percent agreement",
    "Truth": "Comparator",
    "Accuracy": "Overall percent agreement",
    "Balanced accuracy": "Mean of the two agreements",
    "p, accuracy above that rate": "p, agreement above that rate",
    "Sensitivity + specificity − 1.": "The sum of the two agreements, less 1.",
}
AGREEMENT_LABELS |= {
    f"{label}, {form}": f"{AGREEMENT_LABELS[label]}, {form}"
    for label in ("Sensitivity", "Specificity", "Accuracy", "Balanced accuracy")
    for form in ("bootstrap", "mean of folds", "SD of folds")
}
