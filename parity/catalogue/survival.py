"""Statistics of a risk model whose rows are followed for different lengths of time."""

from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from parity.catalogue.inference import textbook
from parity.catalogue.oracles import BY_HAND, SIMULATION
from parity.catalogue.row import (
    ANY,
    ANYWHERE,
    DESIGNS,
    ON_REQUEST,
    POSITIVE,
    SIGNED,
    Cases,
    Family,
    Need,
    Statistic,
    Valid,
    bounds,
)
from parity.model.message import message

SCORE, PRODLIM = "riskRegression::Score", "prodlim::prodlim"
CONCORDANCE, GEESE = "survival::concordance", "geepack::geese"
AS_BINARY = "the binary measure, which it equals without censoring"
WITHOUT_SCORE: Cases = {Need.WEIGHTS: {"r_function": PRODLIM, "derived": True}}
NO_PSEUDO_OBSERVATIONS = (
    Need.COMPETING | Need.WEIGHTS,
    message(
        "Pseudo-observations leave out one row at a time, which sampling weights do not allow."
    ),
)
INTERVALS = {
    "timed_interval": (
        "Wald",
        "From each row's influence. With under 100 cases or controls, with little overlap between "
        "them, or under a design, a bound is widened to allow for one more row of the least "
        "favourable kind, and for skewness.",
    ),
    "timed_proportion": (
        "chosen",
        "The interval of a proportion, on as many uncensored rows as would be as precise.",
    ),
    "timed_ratio": ("log", "A normal interval for the logarithm, from the two rates' variances."),
}
OBSERVED_RISK = (
    "The risk of the event by the horizon: Kaplan–Meier's or, with competing events, Aalen and "
    "Johansen's."
)
HIGHEST = "The highest at exactly the given rate; else interpolated between two points."
PUBLISHED = {"auc", "harrell_c", "uno_c", "brier", "observed_expected", "calibration_slope"}
"""The measures whose unwidened interval is that of a package."""
BY_FOLD = {"rows", *PUBLISHED, "scaled_brier", "sensitivity", "specificity"}


def timed(id: str, label: str, definition: str, r_function: str, **changes: Any) -> Statistic:
    own: dict[str, Any] = {
        "measure": f"timed_{id}",
        "valid": Valid.FOLLOW_UP | DESIGNS,
        "needs": Need.SCORES,
        "grouped": True,
        "folded": id in BY_FOLD,
        "oracle": AS_BINARY,
        "cases": WITHOUT_SCORE if r_function == SCORE else {},
    }
    return Statistic(id, label, definition, r_function, **own | changes)


count = partial(
    timed, r_function="base::sum", kind="exact", range=POSITIVE, derived=True, oracle=BY_HAND
)
of_risks = partial(timed, needs=Need.PROBABILITIES)
decision = partial(timed, scope="class", needs=Need.DECISION)
worked_out = partial(decision, r_function=PRODLIM, derived=True)
drawn = partial(
    of_risks, r_function=PRODLIM, scope="curve", derived=True, drawn=True, grouped=False
)
per_grade = partial(timed, scope="grade", needs=Need.PROBABILITIES | Need.GRADES, derived=True)
other_rate = partial(
    timed, r_function=SCORE, measure="timed_other_rate", derived=True, grouped=False, folded=False
)


def interval(of: Statistic, modifier: str = "timed_interval") -> list[Statistic]:
    own: dict[str, Any] = {"derived": True, "oracle": SIMULATION, "generic": True}
    ends = bounds(of, modifier, *INTERVALS[modifier], ANYWHERE, **own)
    return [of, *ends, *(textbook(ends, "wald", "timed_wald") if of.id in PUBLISHED else ())]


# fmt: off
FOLLOW_UP = Family("follow_up", "Follow-up", (
    count("rows", "Rows", "Rows that the model has a risk for.", by_site=True),
    count("events", "Events by the horizon", "Rows with the event at or before the horizon.",
        by_site=True),
    count("competing_events", "Competing events by the horizon",
        "Rows with another event at or before the horizon.", needs=Need.COMPETING),
    count("censored", "Censored by the horizon",
        "Rows whose follow-up ends without any event, at or before the horizon."),
    count("at_risk", "At risk after the horizon",
        "Rows that are followed beyond the horizon. If none is, those censored at it."),
    timed("median_follow_up", "Median follow-up",
        "The first time at which the reverse Kaplan–Meier curve is at or below a half.", PRODLIM,
        range=POSITIVE),
    *interval(timed("observed_risk", "Observed risk", OBSERVED_RISK, PRODLIM), "timed_proportion"),
))

DISCRIMINATION = Family("timed_discrimination", "Discrimination by the horizon", (
    *interval(auc := timed("auc", "AUC",
        "The chance that a row with the event by the horizon outscores one without it, a tie "
        "counting half. Rows are weighted for censoring by Kaplan–Meier, and those with a "
        "competing event are controls.", SCORE, scope="curve", by_site=True)),
    replace(auc, id="auc_variance", label="AUC variance", kind="variance", by_site=False,
        definition="From each row's influence, allowing for the estimated censoring.",
        modifier="timed_variance", part="variance"),
    *interval(timed("gini", "Gini", "2 × AUC − 1.", SCORE, scope="curve", range=SIGNED,
        derived=True, shown=ON_REQUEST)),
    drawn("roc_curve", "ROC curve", "Its point at every threshold.", r_function=SCORE,
        needs=Need.SCORES, derived=False),
    *interval(timed("harrell_c", "Harrell's C",
        "Of the pairs in which one row is seen to have the event first, and by the horizon, the "
        "share in which it has the higher risk. A row with a competing event never has the event "
        "(Wolbers).", CONCORDANCE, scope="curve")),
    *interval(timed("uno_c", "Uno's C",
        "Harrell's C with each pair weighted by the inverse of its chance to escape censoring.",
        CONCORDANCE, scope="curve")),
))

CALIBRATION = Family("timed_calibration", "Predicted risks by the horizon", (
    *interval(of_risks("brier", "Brier score",
        "Mean squared error of the risk at the horizon, weighted for censoring.", SCORE)),
    *interval(of_risks("scaled_brier", "Scaled Brier score",
        "1 less the Brier score over that of giving every row the observed risk.", SCORE,
        range=(-inf, 1))),
    *interval(of_risks("expected_risk", "Mean predicted risk", "The mean of the model's risks.",
        "base::mean", derived=True)),
    *interval(of_risks("observed_expected", "Observed / expected",
        "The observed risk over the mean predicted risk. Ideal: 1. Below 1, the risks are too "
        "high on average.", PRODLIM, scope="curve", range=POSITIVE, derived=True, by_site=True)),
    *interval(of_risks("calibration_slope", "Calibration slope",
        "On the complementary log-log of the risk: of a Cox model up to the horizon or, with "
        "competing events, of a regression of pseudo-observations. Ideal: 1. Below 1, the risks "
        "are too extreme.", "survival::coxph", scope="curve", kind="fit", range=ANY, by_site=True,
        cases={Need.COMPETING: {"r_function": GEESE}}, unsound=NO_PSEUDO_OBSERVATIONS)),
    *interval(of_risks("calibration_intercept", "Calibration intercept",
        "Of a regression of pseudo-observations with the complementary log-log of the risk as "
        "offset. Ideal: 0. Below 0, the risks are too high on average.", GEESE, scope="curve",
        needs=Need.PROBABILITIES | Need.COMPETING, kind="fit", range=ANY,
        unsound=NO_PSEUDO_OBSERVATIONS)),
    drawn("calibration_curve", "Calibration plot",
        "Mean predicted risk, observed risk and its interval in each tenth of the rows, by risk. "
        "Tied rows stay together."),
    drawn("calibration_smooth", "Smooth calibration curve",
        "Mean predicted risk, observed risk and its interval in a moving tricube window over the "
        "ranks."),
    drawn("risk_groups", "Risk groups",
        "For each quarter of the rows, by risk: its rows, events, range and mean of the scores, "
        "and observed risk with its interval.", needs=Need.SCORES, measure="risk_groups"),
    drawn("incidence_curves", "Observed risk over time",
        "Each risk group's observed risk and number at risk, at 121 times up to the horizon.",
        needs=Need.SCORES, measure="incidence_curves", derived=False),
    drawn("net_benefit", "Net benefit",
        "At thresholds t = 0.01, …, 0.99, for the model and for treating all."),
))

DECISION = Family("timed_decision", "At the threshold, by the horizon", (
    timed("threshold", "Threshold applied",
        "A score at or beyond it, in the stated direction, is predicted positive.",
        "pROC::coords, or as given", kind="exact", needs=Need.THRESHOLDED, range=ANY,
        measure="threshold", grouped=False),
    count("predicted_positives", "Predicted positives", "Rows at or above the threshold.",
        scope="class", needs=Need.DECISION),
    *interval(worked_out("selection_rate", "Selection rate", "The share of rows called positive.",
        r_function="base::mean"), "timed_proportion"),
    *interval(decision("sensitivity", "Sensitivity",
        "TP / (TP + FN), weighted for censoring.", SCORE), "timed_proportion"),
    *interval(decision("specificity", "Specificity",
        "TN / (TN + FP), weighted for censoring.", SCORE), "timed_proportion"),
    *interval(decision("ppv", "PPV",
        "TP / (TP + FP), weighted for censoring.", SCORE), "timed_proportion"),
    *interval(decision("npv", "NPV",
        "TN / (TN + FN), weighted for censoring.", SCORE), "timed_proportion"),
    *interval(worked_out("accuracy", "Accuracy",
        "Share of rows predicted correctly, weighted for censoring.", scope="model"),
        "timed_proportion"),
    *interval(worked_out("f1", "F1", "2 TP / (2 TP + FP + FN), weighted for censoring.")),
    *interval(worked_out("balanced_accuracy", "Balanced accuracy",
        "The mean of sensitivity and specificity.", shown=ON_REQUEST)),
    *interval(worked_out("youden_index", "Youden's index", "Sensitivity + specificity − 1.",
        range=SIGNED, shown=ON_REQUEST)),
    *interval(worked_out("lr_positive", "Likelihood ratio +", "Sensitivity / (1 − specificity).",
        range=POSITIVE), "timed_ratio"),
    *interval(worked_out("lr_negative", "Likelihood ratio −", "(1 − sensitivity) / specificity.",
        range=POSITIVE), "timed_ratio"),
    *interval(worked_out("net_benefit_at_threshold", "Net benefit at the threshold",
        "P × (r − (1 − r) × t/(1 − t)), for the share P of rows at or above the threshold t, and "
        "the observed risk r among them.", scope="curve",
        needs=Need.DECISION | Need.PROBABILITIES, range=(-inf, 1))),
))

GRADES = Family("timed_grades", "Rating grades by the horizon", (
    per_grade("grade_rows", "Rows", "Rows of the grade.", "base::sum", measure="timed_rows",
        kind="exact", range=POSITIVE),
    per_grade("grade_events", "Events", "Rows with the event at or before the horizon.",
        "base::sum", measure="timed_events", kind="exact", range=POSITIVE),
    per_grade("grade_predicted_rate", "Predicted rate", "Mean probability in the grade.",
        "base::mean", measure="timed_expected_risk"),
    *interval(per_grade("grade_observed_rate", "Observed rate", OBSERVED_RISK, PRODLIM,
        measure="timed_observed_risk", derived=False), "timed_proportion"),
))
# fmt: on

POINTS = Family(
    "timed_points",
    "Operating points by the horizon",
    tuple(
        replace(
            row,
            scope="given_cut",
            measure=f"timed_cut_{row.stem}",
            needs=row.needs & ~Need.DECISION | Need.SCORES,
            grouped=False,
            folded=False,
        )
        for row in DECISION.statistics
        if row.stem in ("sensitivity", "specificity", "ppv", "npv", "net_benefit_at_threshold")
    ),
)
AT_A_RATE = Family(
    "timed_at_rate",
    "At a given rate, by the horizon",
    (
        other_rate("sensitivity", "Sensitivity", HIGHEST, scope="at_specificity"),
        other_rate("specificity", "Specificity", HIGHEST, scope="at_sensitivity"),
    ),
)

FAMILIES = (FOLLOW_UP, DISCRIMINATION, CALIBRATION, DECISION, POINTS, AT_A_RATE, GRADES)
