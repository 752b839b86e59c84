"""Confusion matrices on which Python and R are known to part, or on which R misleads.

docs/r-traps.md describes the traps. Each known value was measured in R.
"""

from parity.qualify.case import Case
from parity.qualify.shorthand import labels, table

TRUTH, PRED = "0000001111", "0000110111"
THREE = "aaaaaabbbc", "aaabbcbbcc"

# fmt: off
CASES: tuple[Case, ...] = (
    labels("1 is positive, and truth stays truth", TRUTH, PRED,
        "sensitivity=0.75 precision=0.6 f1=0.6667 specificity=0.6667 count[0]@predicted=1=2"),
    labels("the other positive class", TRUTH, PRED,
        "sensitivity=0.6667 precision=0.8 f1=0.7273", positive="0"),
    labels("what swapped arguments would change", TRUTH, PRED,
        "no_information_rate=0.6 accuracy_p_value=0.3823"),
    table("a matrix with predictions in its rows", [[3, 2], [1, 4]],
        "sensitivity=0.75 precision=0.6", rows="prediction"),
    labels("labels that look like numbers", [2, 10, 100000, 2], [2.0, 10.0, 1e5, 10.0],
        "accuracy=0.75 sensitivity[100000]=1"),
    labels("balanced accuracy and the two macro F1", *THREE,
        "balanced_accuracy[a]=0.75 balanced_accuracy[b]=0.6905 balanced_accuracy[c]=0.8889 "
        "macro_recall=0.7222 macro_f1=0.5794 macro_f1_of_averages=0.6620"),
    labels("a class never predicted", "aaabbbcc", "aabbbaab",
        "macro_f1=undefined macro_precision=undefined macro_f1_left_out=0.5714 "
        "macro_f1_as_zero=0.3810 macro_precision_left_out=0.5 macro_precision_as_zero=0.3333 "
        "precision[c]=undefined ppv[c]=undefined f1[c]=undefined"),
    labels("positive never predicted", "aabbb", "bbbbb",
        "precision=undefined ppv=undefined f1=undefined mcc=undefined sensitivity=0 npv=0.6 "
        "kappa=0 mcnemar_p_value=0.4795"),
    labels("positive always predicted", "aabbb", "bbbbb", "npv=undefined", positive="b"),
    labels("positive absent from the truth", "bbbbb", "abbbb",
        "sensitivity=undefined ppv=0 npv=1 f1=undefined auc=undefined "
        "balanced_accuracy=undefined precision=0 kappa=0 no_information_rate=1 accuracy_p_value=1"),
    labels("negative absent from the truth", "bbbbb", "abbbb",
        "specificity=undefined npv=0 ppv=1 precision=1 f1=0.8889", positive="b"),
    labels("a class only predicted keeps its row", "aaabbb", "aacbba",
        "rows=6 accuracy=0.6667 kappa=0.4286 mcnemar_p_value=undefined macro_f1_left_out=0.7333 "
        "macro_f1_as_zero=0.4889 macro_recall_left_out=0.6667"),
    table("an unused class", [[2, 1, 0], [0, 3, 0], [0, 0, 0]],
        "mcnemar_p_value=undefined specificity[3]=1 sensitivity[3]=undefined "
        "macro_f1_left_out=0.8286 macro_f1_as_zero=0.5524"),
    labels("one class", "aaaa", "aaaa", refusal="one class"),
    table("one class of two", [[4, 0], [0, 0]],
        "accuracy=1 accuracy_lower=0.3976 kappa=undefined accuracy_p_value=1 f1=1 ppv=1 "
        "specificity=undefined mcnemar_p_value=undefined"),
    labels("perfect", "aabbb", "aabbb",
        "kappa=1 accuracy_lower=0.4782 accuracy_p_value=0.07776 mcnemar_p_value=undefined"),
    labels("all wrong", "aabbb", "bbaaa",
        "accuracy_upper=0.5218 kappa=-0.9231 f1=undefined mcnemar_p_value=1 mcc=-1"),
    labels("only TP is zero", "aabbb", "bbabb", "f1=undefined precision=0"),
    table("one row, right", [[1, 0], [0, 0]], "accuracy_lower=0.025 kappa=undefined"),
    table("one row, wrong", [[0, 1], [0, 0]],
        "accuracy_upper=0.975 kappa=0 mcnemar_p_value=1 sensitivity=0 precision=undefined"),
    labels("no rows", "", "", refusal="no rows"),
    labels("missing labels stop the audit", ["a", "a", None, *"bbb"], ["a", None, *"abba"],
        refusal="--missing drop"),
    labels("missing labels dropped on request", ["a", "a", None, *"bbb"], ["a", None, *"abba"],
        "rows=4 accuracy=0.75", missing="drop"),
    labels("predictions meet the classes in another order", "abcc", "cbac", "accuracy=0.5"),
    labels("an unknown positive class", "aabb", "abab", refusal="'z'", positive="z"),
    labels("a positive class among three", *THREE, refusal="--positive", positive="a"),
    labels("an empty label", ["a", "", "b"], "aab", refusal="--missing drop", positive="a"),
    labels("NA and NaN as labels", ["NA", "NaN", "null"] * 2, ["NA", "NaN"] * 3,
        "rows=6 sensitivity[NA]=0.5", missing_value=""),
    table("equal errors", [[5, 3], [3, 5]], "mcnemar_p_value=1"),
    table("McNemar's correction", [[5, 1], [6, 5]], "mcnemar_p_value=0.13057"),
    table("errors that differ by one", [[5, 2], [3, 5]], "mcnemar_p_value=1"),
    table("Bowker's test", [[5, 1, 1], [3, 5, 2], [0, 1, 5]], "mcnemar_p_value=0.5061652"),
    table("an empty pair", [[5, 1, 0], [3, 5, 2], [0, 1, 5]], "mcnemar_p_value=undefined"),
    labels("the no-information rate", "aaaaaabbbc", "bbbbbbbbbc",
        "no_information_rate=0.6 accuracy_p_value=0.9452381 accuracy_lower=0.1215523 "
        "accuracy_upper=0.7376219"),
    labels("a stated prevalence", TRUTH, PRED,
        "ppv=0.0222 npv=0.9962 prevalence=0.01 precision=0.6", prevalence=0.01),
    labels("a prevalence above 1", TRUTH, PRED, refusal="--prevalence", prevalence=1.5),
    labels("a prevalence below 0", TRUTH, PRED, refusal="--prevalence", prevalence=-0.1),
    labels("prevalences by name", *THREE, "prevalence[c]=0.5 prevalence[a]=0.2",
        prevalence="c=0.5,a=0.2,b=0.6"),
    labels("a prevalence for an unknown class", *THREE, refusal="'z'",
        prevalence="a=0.2,b=0.3,z=0.5"),
    table("products beyond R's integers", [[50000, 5000], [4000, 50000]],
        "accuracy=0.9174312 kappa=0.8348763 mcc=0.8350168"),
    table("six million rows, few positives", [[3, 4], [2, 5_999_991]], "precision=0.6"),
    table("a total of two billion", [[1e9, 1], [1, 1e9]], refusal="memory"),
    table("cells of three billion", [[3e9, 1e8], [2e8, 3e9]], refusal="memory"),
    table("a cell of 2^30", [[2**30, 1], [1, 1]], refusal="memory"),
    table("errors that sum past 2^31", [[10, 1.2e9], [1.1e9, 10]], refusal="memory"),
    table("a negative cell", [[3, -1], [1, 3]], refusal="negative"),
    table("weights", [[2.5, 1.25], [1, 4]], refusal="whole"),
    labels("labels beyond ASCII", ["\u00e9", "e\u0301", "陽性", "陽性"],
        ["e\u0301", "\u00e9", "陽性", "\u00e9"], "sensitivity=0.5 specificity=1", positive="陽性"),
    labels("NUL in a label", ["a\0b", "a\0c"], ["a\0b", "a\0b"],
        refusal="NUL", positive="a\0b"),
)
# fmt: on
