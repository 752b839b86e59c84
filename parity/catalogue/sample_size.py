"""Power, and the rows that a further study needs if the observed values are the true ones."""

from functools import partial

from parity.catalogue.oracles import SIMULATION
from parity.catalogue.row import POSITIVE, Family, Need, Statistic

ONE_CURVE = Need.SCORES | Need.BINARY
CALLS = Need.DECISION | Need.BINARY
PREDICTIVE = CALLS | Need.REFERENCE_STANDARD | Need.SAMPLE_PREVALENCE

against_chance = partial(
    Statistic,
    r_function="pROC::power.roc.test",
    kind="test_statistic",
    scope="curve",
    needs=ONE_CURVE | Need.POWER,
)
whole_rows = partial(Statistic, kind="exact", range=POSITIVE, derived=True, oracle=SIMULATION)

OF_A_SHARE = (
    "The fewest rows, in this mix of classes, at which Wilson's interval is no wider than stated."
)
OF_THE_AUC = "DeLong's variance falls in proportion to the rows; this is where it gives that width."
PAIRED_SHARES = (
    "For the two-sided score test of two paired proportions (Connor), at the observed shares of "
    "discordant rows and this mix of classes."
)
PAIRED_AUCS = "For DeLong's two-sided test, from the observed variance of the difference."
INFERIOR_SHARES = (
    "For the lower end of Tango's interval of the model less the other to clear the margin (Nam)."
)
INFERIOR_AUCS = (
    "For the lower end of DeLong's interval of the model less the other to clear the margin."
)
REVERSED = "The same, for the other model less this one."


def for_width(measure: str, label: str, needs: Need, definition: str = OF_A_SHARE) -> Statistic:
    return whole_rows(
        f"{measure}_rows_for_width",
        label,
        definition,
        "pROC::var" if measure == "auc" else "stats::prop.test",
        scope="curve" if measure == "auc" else "model" if measure == "accuracy" else "class",
        needs=needs | Need.WIDTH,
        measure=measure,
        modifier="rows_for_width",
    )


def for_tests(measure: str, needs: Need, labels: tuple[str, str, str]) -> list[Statistic]:
    of_auc = measure == "auc"
    row = partial(
        whole_rows,
        r_function="pROC::cov" if of_auc else "base::table",
        scope="curve" if of_auc else "model" if measure == "accuracy" else "class",
        between="models",
        needs=needs | Need.POWER | Need.MARGIN,
        measure=measure,
        modifier="rows_for_test",
        contrast="symmetric",
    )
    start = f"{measure}_rows_for"
    differs = PAIRED_AUCS if of_auc else PAIRED_SHARES
    clears = INFERIOR_AUCS if of_auc else INFERIOR_SHARES
    return [
        row(f"{start}_gap", labels[0], differs, needs=needs | Need.POWER),
        row(f"{start}_margin", labels[1], clears, part="first", belongs_to=f"{start}_margin"),
        row(
            f"{start}_margin_reversed",
            labels[2],
            REVERSED,
            part="second",
            belongs_to=f"{start}_margin",
        ),
    ]


# fmt: off
POWER = Family("power", "Power", (
    against_chance("power", "Power against an AUC of 0.5",
        "Of a two-sided test against an AUC of 0.5 with these rows, if the observed AUC is the "
        "true one (Obuchowski, Lieber and Wians)."),
    against_chance("power_cases", "Positives needed against an AUC of 0.5",
        "For the stated power, at this class ratio. The report rounds it up.", range=POSITIVE),
    against_chance("power_controls", "Negatives needed against an AUC of 0.5",
        "For the stated power, at this class ratio. The report rounds it up.", range=POSITIVE),
))

SAMPLE_SIZE = Family("sample_size", "Rows needed", (
    for_width("auc", "Rows for the width of the AUC", ONE_CURVE, OF_THE_AUC),
    for_width("sensitivity", "Rows for the width of the sensitivity", CALLS),
    for_width("specificity", "Rows for the width of the specificity", CALLS),
    for_width("ppv", "Rows for the width of the PPV", PREDICTIVE),
    for_width("npv", "Rows for the width of the NPV", PREDICTIVE),
    for_width("accuracy", "Rows for the width of the accuracy", Need.DECISION),
    *for_tests("auc", ONE_CURVE, ("Rows to show the AUC difference",
        "Rows to show a non-inferior AUC", "Rows to show the other's AUC non-inferior")),
    *for_tests("sensitivity", CALLS, ("Rows to show the sensitivity difference",
        "Rows to show a non-inferior sensitivity",
        "Rows to show the other's sensitivity non-inferior")),
    *for_tests("specificity", CALLS, ("Rows to show the specificity difference",
        "Rows to show a non-inferior specificity",
        "Rows to show the other's specificity non-inferior")),
    *for_tests("accuracy", Need.DECISION, ("Rows to show the accuracy difference",
        "Rows to show a non-inferior accuracy", "Rows to show the other's accuracy non-inferior")),
))
# fmt: on

FAMILIES = (POWER, SAMPLE_SIZE)
