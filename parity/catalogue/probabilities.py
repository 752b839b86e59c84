"""Statistics that only probabilities have."""

from functools import partial
from math import inf

from parity.catalogue.design import SUMS_OF_WEIGHTS, linearised
from parity.catalogue.inference import CONTRAST, WIDENED, interval, textbook
from parity.catalogue.oracles import BY_HAND, SIMULATION
from parity.catalogue.roc import OF_CURVES
from parity.catalogue.row import (
    ALWAYS,
    ANY,
    GENERAL,
    ONE_OUTCOME,
    POSITIVE,
    STORED_ONLY,
    Cases,
    Family,
    Need,
    Statistic,
    bounds,
)
from parity.catalogue.table import STANDARD, proportion
from parity.model.message import message

CURVES = Need.PROBABILITIES | Need.DETAILED
BINARY = Need.PROBABILITIES | Need.BINARY
WALD = (
    "Wald's interval. At a stated prevalence it has the sandwich variance, and is widened in a "
    "small sample."
)
BY_SVYRATIO: Cases = {Need.DESIGN: {"r_function": "survey::svyratio", "derived": False}}
ENRICHED = (
    Need.STATED_PREVALENCE,
    message("The sample's events are not those of the population with the stated prevalence."),
)

per_model = partial(
    Statistic, needs=Need.PROBABILITIES, grouped=True, folded=True, at_prevalence=True
)
per_curve = partial(Statistic, scope="curve", needs=CURVES)
calibration = partial(per_curve, at_prevalence=True)
fitted = partial(
    calibration, r_function="stats::glm.fit", kind="fit", grouped=True, by_site=True, range=ANY
)
wald = partial(
    bounds,
    modifier="widened_wald",
    method="Wald",
    definition=WALD,
    valid=GENERAL,
    cases=linearised("design-based Wald", WIDENED, r_function="survey::svyglm"),
)
per_grade = partial(
    Statistic,
    r_function="base::sum",
    scope="grade",
    needs=BINARY | Need.GRADES,
    derived=True,
    oracle=BY_HAND,
    grouped=True,
)
grade_test = partial(
    per_grade,
    r_function="stats::binom.test",
    kind="p_value",
    measure="event_rate",
    modifier="grade_test",
    derived=False,
    unsound=ENRICHED,
    belongs_to="grade_observed_rate",
    cases={Need.DESIGN: {"r_function": "stats::pbeta", "derived": True, "oracle": SIMULATION}},
)

# fmt: off
intercept = fitted("calibration_intercept", "Calibration intercept",
    "Of a logistic model with the logit of the probability as offset. Ideal: 0. Below 0, "
    "the probabilities are too high on average.", valid=GENERAL)
slope = fitted("calibration_slope", "Calibration slope",
    "Of a logistic model on the logit of the probability. Ideal: 1. Below 1, the "
    "probabilities are too extreme.", valid=GENERAL)
observed_expected = calibration("observed_expected", "Observed / expected",
    "Events over the sum of the probabilities. Ideal: 1. Below 1, the probabilities are too "
    "high on average.", "base::sum", grouped=True, by_site=True, derived=True, oracle=BY_HAND,
    range=POSITIVE, cases=BY_SVYRATIO, valid=GENERAL)
benefit = calibration("net_benefit_at_threshold", "Net benefit at the threshold",
    "TP/n − FP/n × t/(1 − t) at the audit's threshold t. A model with labels alone takes the "
    "threshold of the first that has probabilities.", "base::sum", grouped=True, derived=True,
    needs=Need.BINARY | Need.TRADE_OFF | Need.DECISION, range=(-inf, 1), cases=BY_SVYRATIO,
    oracle=BY_HAND, valid=GENERAL)

PROBABILITIES = Family("probabilities", "Probabilities", (
    brier := per_model("brier", "Brier score",
        "Mean squared error of the probability. With more than two classes, half the sum over "
        "the classes, so that it stays within 0 to 1.", "yardstick::brier_class", valid=GENERAL),
    log_loss := per_model("log_loss", "Log loss",
        "Mean of −log of the true class's probability, clipped at the machine epsilon.",
        "yardstick::mn_log_loss", range=POSITIVE, valid=GENERAL),
    precision := per_curve("average_precision", "Average precision",
        "Precision at each threshold, weighted by the recall gained there. No interpolation.",
        "yardstick::average_precision", needs=CURVES | STANDARD,
        grouped=True, folded=True, at_prevalence=True, valid=GENERAL),
    trapezoid := per_curve("pr_auc_trapezoid", "PR area, trapezoid",
        "Area under straight lines between the points of the precision–recall curve, from "
        "precision 1 at recall 0. With few distinct scores it flatters.", "yardstick::pr_auc",
        needs=CURVES | STANDARD, grouped=True, at_prevalence=True, valid=GENERAL),
    *interval(brier, (Need.ONE_OUTCOME,)),
    *interval(log_loss),
    *interval(precision, (Need.ALL_ROWS,), cases=OF_CURVES),
    *interval(trapezoid, cases=OF_CURVES),
    per_curve("pr_curve", "Precision–recall curve", "Recall and precision at every threshold.",
        "yardstick::pr_curve", needs=CURVES | STANDARD, drawn=True, valid=GENERAL),
    intercept,
    *(ends := wald(intercept)),
    *textbook(ends, "wald", "wald"),
    slope,
    *(ends := wald(slope)),
    *textbook(ends, "wald", "wald"),
    observed_expected,
    *bounds(observed_expected, "linearised", "log",
        "On the logarithm, from the linearised variance and Student's t.", GENERAL,
        oracle=SIMULATION, cases=linearised("design-based log", r_function=CONTRAST)),
    calibration("calibration_smooth", "Smooth calibration curve",
        "Mean probability and observed share in a moving tricube window over the ranks, with "
        "Wilson's interval on the window's effective size.", "base::rank",
        derived=True, drawn=True, oracle=BY_HAND, valid=STORED_ONLY),
    calibration("calibration_curve", "Calibration plot",
        "Mean probability, observed share and its interval in each tenth of the rows, by "
        "probability. Tied rows stay together.", "stats::prop.test",
        derived=True, drawn=True, oracle=BY_HAND, valid=GENERAL),
    calibration("net_benefit", "Net benefit",
        "TP/n − FP/n × t/(1 − t) at thresholds t = 0.01, …, 0.99, for the model and for treating "
        "all (Vickers and Elkin).", "base::sum", needs=Need.BINARY | Need.DECISION_CURVE,
        derived=True, drawn=True, oracle=BY_HAND, valid=ONE_OUTCOME),
    benefit,
    *(benefit_ends := interval(benefit, ALWAYS)),
    *textbook(benefit_ends, "wald", "linearised"),
))

GRADES = Family("grades", "Rating grades", (
    per_grade("grade_rows", "Rows", "Rows of the grade.", measure="rows", kind="exact",
        range=POSITIVE, valid=ONE_OUTCOME),
    per_grade("grade_events", "Events", "Positives of the grade.", measure="positives",
        kind="exact", range=POSITIVE, cases=SUMS_OF_WEIGHTS, valid=ONE_OUTCOME),
    per_grade("grade_predicted_rate", "Predicted rate", "Mean probability in the grade.",
        measure="mean_probability", at_prevalence=True, valid=ONE_OUTCOME),
    observed := per_grade("grade_observed_rate", "Observed rate",
        "Share of the grade's rows that are positive.", measure="event_rate", at_prevalence=True,
        valid=ONE_OUTCOME),
    *proportion(observed),
    grade_test("grade_p_value", "p, more events than predicted",
        "One-sided exact binomial test of the events against the predicted rate; under a design, "
        "on the rows over a design effect (Rao and Scott).", part="more", valid=ONE_OUTCOME),
    grade_test("grade_fewer_p_value", "p, fewer events than predicted",
        "The same test, for the other side.", part="fewer", valid=ONE_OUTCOME),
))
# fmt: on

FAMILIES = (PROBABILITIES, GRADES)
