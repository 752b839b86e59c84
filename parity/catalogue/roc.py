"""Statistics of the ROC curve."""

from functools import partial

from parity.catalogue.row import Family, Statistic, bounds

curve = partial(Statistic, scope="curve", needs="curves")
scored = partial(curve, needs="scores")
point = partial(scored, r_function="pROC::coords", scope="cut")
best = partial(point, scope="curve", kind="exact")
resampled = partial(scored, r_function="pROC::ci.auc", needs="scores bootstrap")
at_threshold = partial(
    resampled, r_function="pROC::ci.thresholds", scope="class", needs="scores bootstrap binary"
)
smoothed = partial(scored, r_function="pROC::smooth", kind="fit", needs="scores binary smooth")
powered = partial(
    scored, r_function="pROC::power.roc.test", kind="test_statistic", needs="scores binary power"
)

PERCENTILE = "Percentile interval of the bootstrap replicates; both sides draw the same resamples."
TIES = "How many thresholds share the best value in double precision. The most sensitive is used."
ON_THE_CURVE = "The threshold that gives exactly this point, if one does."

# fmt: off
ROC = Family("roc", "ROC curve", (
    curve("auc", "AUC",
        "Area under the ROC curve: the chance that a positive outscores a negative, a tie "
        "counting half. From labels alone the curve has one point, and this is the balanced "
        "accuracy.", "pROC::auc", grouped=True),
    *bounds("DeLong", curve("auc", "AUC", "DeLong's normal interval, clipped to 0 and 1.",
        "pROC::ci.auc", grouped=True)),
    curve("auc_variance", "AUC variance", "DeLong's estimate.",
        "pROC::var", "variance", grouped=True),
    curve("roc_curve", "ROC curve", "Its point at every threshold.",
        "pROC::roc", drawn=True),
    scored("roc_thresholds", "ROC thresholds",
        "Midpoints between neighbouring scores, and the two infinities.", "pROC::roc", "exact"),
    scored("gini", "Gini", "2 × AUC − 1.", "pROC::auc", grouped=True, derived=True),
    scored("ks", "Kolmogorov–Smirnov",
        "Largest gap between the score distributions of positives and negatives.",
        "stats::ks.test", grouped=True),
    scored("partial_auc", "Partial AUC", "Area under the curve over the range of specificity.",
        "pROC::auc", needs="scores binary partial", grouped=True),
    scored("partial_auc_corrected", "Partial AUC, corrected",
        "McClish's rescaling: 0.5 for the diagonal and 1 for a perfect curve.",
        "pROC::auc", needs="scores binary partial", grouped=True),
))

MULTICLASS = Family("multiclass", "AUC over all classes", (
    Statistic("hand_till_auc", "Hand–Till AUC",
        "Mean AUC over all ordered pairs of the classes that occur in the truth.",
        "pROC::multiclass.roc", needs="scores multiclass class_pairs", grouped=True),
    Statistic("macro_auc", "Mean AUC against the rest",
        "Mean over the classes of each one's AUC against all others.",
        "pROC::auc", needs="scores multiclass", grouped=True, derived=True),
))

POINTS = Family("points", "Operating points", (
    best("youden_threshold", "Youden threshold", "Maximises sensitivity + specificity."),
    best("youden_ties", "Youden thresholds tied", TIES),
    best("closest_topleft_threshold", "Closest-top-left threshold",
        "Minimises (1 − sensitivity)² + (1 − specificity)²."),
    best("closest_topleft_ties", "Closest-top-left thresholds tied", TIES),
    point("sensitivity", "Sensitivity", "TP / (TP + FN)."),
    point("specificity", "Specificity", "TN / (TN + FP)."),
    point("ppv", "PPV", "TP / (TP + FP), or by Bayes' rule at a stated prevalence.",
        needs="scores reference_standard"),
    point("npv", "NPV", "TN / (TN + FN), or by Bayes' rule at a stated prevalence.",
        needs="scores reference_standard"),
    point("true_positives", "TP", "True positives.", kind="exact"),
    point("false_negatives", "FN", "False negatives.", kind="exact"),
    point("false_positives", "FP", "False positives.", kind="exact"),
    point("true_negatives", "TN", "True negatives.", kind="exact"),
))

AT_SPECIFICITY = Family("at_specificity", "At a given specificity", (
    point("sensitivity", "Sensitivity",
        "The highest at exactly this specificity; else interpolated between two points.",
        scope="at_specificity"),
    point("threshold", "Threshold", ON_THE_CURVE, kind="exact", scope="at_specificity"),
))

AT_SENSITIVITY = Family("at_sensitivity", "At a given sensitivity", (
    point("specificity", "Specificity",
        "The highest at exactly this sensitivity; else interpolated between two points.",
        scope="at_sensitivity"),
    point("threshold", "Threshold", ON_THE_CURVE, kind="exact", scope="at_sensitivity"),
))

BOOTSTRAP = Family("bootstrap", "Bootstrap intervals", (
    *bounds("bootstrap", resampled("auc_boot", "AUC, bootstrap", PERCENTILE, grouped=True)),
    *bounds("bootstrap", resampled("partial_auc_boot", "Partial AUC, bootstrap", PERCENTILE,
        needs="scores bootstrap binary partial")),
    *bounds("bootstrap", resampled("partial_auc_corrected_boot",
        "Corrected partial AUC, bootstrap", PERCENTILE, needs="scores bootstrap binary partial")),
    *bounds("bootstrap", at_threshold("sensitivity_boot", "Sensitivity, bootstrap", PERCENTILE)),
    *bounds("bootstrap", at_threshold("specificity_boot", "Specificity, bootstrap", PERCENTILE)),
    resampled("roc_band", "ROC confidence band",
        "Pointwise percentile interval of sensitivity at specificities 0, 0.02, …, 1.",
        r_function="pROC::ci.se", needs="scores bootstrap binary", drawn=True),
))

SMOOTH = Family("smooth", "Binormal smoothing", (
    smoothed("smooth_auc", "Smoothed AUC", "Φ(a / √(1 + b²)) of the intercept a and slope b."),
    smoothed("binormal_intercept", "Binormal intercept",
        "Of the least-squares line of probit specificity on probit sensitivity."),
    smoothed("binormal_slope", "Binormal slope",
        "Of the least-squares line of probit specificity on probit sensitivity."),
    smoothed("smooth_roc_curve", "Smoothed curve", "That line at 512 sensitivities.", drawn=True),
))

POWER = Family("power", "Power", (
    powered("power", "Power",
        "Of a two-sided test against an AUC of 0.5 with these rows, if the observed AUC is the "
        "true one (Obuchowski, Lieber and Wians)."),
    powered("power_cases", "Positives needed", "For the stated power, at this class ratio."),
    powered("power_controls", "Negatives needed", "For the stated power, at this class ratio."),
))
# fmt: on

FAMILIES = (ROC, MULTICLASS, POINTS, AT_SPECIFICITY, AT_SENSITIVITY, BOOTSTRAP, SMOOTH, POWER)
