"""Calibration in numbers, and the ratios of two tests' predictive values."""

from dataclasses import replace
from functools import partial
from math import inf

from parity.catalogue.inference import BETWEEN, compared, gap, interval
from parity.catalogue.oracles import BY_HAND, SIMULATION
from parity.catalogue.probabilities import CURVES, ENRICHED
from parity.catalogue.row import (
    ANY,
    GENERAL,
    ON_REQUEST,
    POSITIVE,
    TWO_OR_MORE_CLASSES,
    Cases,
    Family,
    Need,
    Statistic,
    bounds,
)

VAL_PROB = "rms::val.prob"
ONE_CURVE = Need.BINARY | Need.ONE_OUTCOME
LOESS: Cases = {Need.WEIGHTS: {"r_function": "stats::loess"}}
FROM_THE_BAND = (
    "The same summary of the nearest curve within a simultaneous band, and of the farthest within "
    "the pointwise band. It holds its level at 0 too, and is wider than needed elsewhere."
)
WORST_SIGNS = (
    "A normal margin for the least favourable signs of the bins' gaps. The lower bound also gives "
    "up what noise alone adds to the estimate."
)

on_the_curve = partial(
    Statistic,
    r_function="stats::lowess",
    kind="fit",
    scope="curve",
    needs=CURVES,
    valid=GENERAL,
    derived=True,
    at_prevalence=True,
    oracle=VAL_PROB,
    cases=LOESS,
)
error = partial(on_the_curve, grouped=True, shown=(ONE_CURVE,))
binned = partial(
    Statistic,
    r_function="base::rowsum",
    needs=Need.PROBABILITIES,
    valid=GENERAL,
    derived=True,
    at_prevalence=True,
    oracle=BY_HAND,
)
test = partial(
    Statistic,
    scope="curve",
    needs=CURVES,
    valid=TWO_OR_MORE_CLASSES,
    shown=(ONE_CURVE,),
    unsound=ENRICHED,
    grouped=True,
    derived=True,
    oracle=VAL_PROB,
)
cautious = partial(
    bounds, modifier="calibration_bounds", method="conservative", valid=GENERAL, oracle=SIMULATION
)


def with_band(row: Statistic) -> tuple[Statistic, ...]:
    return row, *cautious(row, definition=FROM_THE_BAND, cases=LOESS)


def ratio_of(measure: str, label: str) -> tuple[Statistic, ...]:
    ratio = Statistic(
        f"{measure}_ratio",
        label,
        "The model's value over that of the other, on the same rows.",
        "base::table",
        scope="class",
        between="models",
        needs=Need.BINARY | Need.DECISION | Need.REFERENCE_STANDARD,
        valid=GENERAL,
        measure=measure,
        modifier="paired_ratio",
        range=POSITIVE,
        grouped=True,
        derived=True,
        oracle=BY_HAND,
        contrast="ratio",
        shown=(Need.ONE_OUTCOME,),
    )
    definition = (
        "On the logarithm, with the paired variance of Moskowitz and Pepe; widened for a small "
        "sample."
    )
    return ratio, *bounds(ratio, "paired_ratio", "log", definition, GENERAL, oracle=SIMULATION)


# fmt: off
ECE = binned("ece", "Expected calibration error",
    "Gap between the mean probability and the observed share in 10 bins of equal width, each "
    "with its upper edge, weighted by their rows. With more than two classes, of the top "
    "label: the largest probability against the accuracy.", grouped=True)

CALIBRATION = Family("calibration", "Calibration in numbers", (
    on_the_curve("calibration_lowess", "Smooth calibration curve",
        "Cleveland's locally weighted line through the outcomes, over the nearest two thirds of "
        "the rows and without robustness steps, with a pointwise band.", drawn=True),
    *with_band(error("ici", "Integrated calibration index",
        "Mean distance between the rows' probabilities and the lowess curve (Austin and "
        "Steyerberg). rms::val.prob calls it Eavg. Ideal: 0.")),
    *with_band(error("e50", "E50", "Median of those distances.")),
    *with_band(error("e90", "E90", "90th percentile of those distances.")),
    *with_band(error("emax", "Emax", "Largest of those distances.", range=POSITIVE)),
    ECE,
    *cautious(ECE, definition=WORST_SIGNS),
    binned("reliability_curve", "Reliability plot",
        "The top label's mean probability, its accuracy and the share of the rows in each of "
        "those bins.", needs=Need.PROBABILITIES | Need.MULTICLASS, drawn=True),
    z := test("spiegelhalter_z", "Spiegelhalter's z",
        "The Brier score less the one that the probabilities promise, over its standard error if "
        "they are true.", "base::sum", "test_statistic", range=ANY),
    replace(z, id="spiegelhalter_p_value", measure="", label="p, Spiegelhalter", kind="p_value",
        definition="Two-sided, against the normal distribution.", r_function="stats::pnorm",
        range=(0, 1)),
    test("hosmer_lemeshow", "Hosmer–Lemeshow χ²",
        "Pearson's χ² of observed against expected in 10 groups that end at the deciles of the "
        "probability. Tied rows stay together.", "stats::chisq.test", "test_statistic",
        range=POSITIVE, derived=False),
    test("hosmer_lemeshow_p_value", "p, Hosmer–Lemeshow",
        "On as many degrees of freedom as groups, since the model was not fitted to these rows.",
        "stats::pchisq", "p_value", oracle=SIMULATION),
))

SCALED = Family("scaled_brier", "Scaled Brier score", (
    scaled := Statistic("scaled_brier", "Scaled Brier score",
        "1 less the Brier score over that of predicting the prevalence for every row. Ideal: 1.",
        "yardstick::brier_class", needs=Need.PROBABILITIES, valid=GENERAL, range=(-inf, 1),
        grouped=True, derived=True, at_prevalence=True, oracle=BY_HAND),
    *interval(scaled),
))

RATIOS = Family("predictive_ratios", "Ratios of predictive values", (
    *ratio_of("ppv", "PPV ratio"),
    *ratio_of("npv", "NPV ratio"),
))
# fmt: on

# The five errors are biased upwards, each side by its own amount. So their differences get no
# interval and no test.
ERRORS = [row for row in CALIBRATION.statistics if row.is_measure]
GAPS = (
    Family(
        f"calibration_{between}",
        f"{CALIBRATION.title}, between {between}",
        tuple(gap(row, between, ON_REQUEST) for row in ERRORS),
    )
    for between in BETWEEN
)

FAMILIES = (CALIBRATION, SCALED, RATIOS, *GAPS, *compared(SCALED, [scaled]))
