"""How far the rows have moved since an earlier audit."""

from functools import partial

from parity.catalogue.design import SUMS_OF_WEIGHTS
from parity.catalogue.oracles import BY_HAND, SIMULATION
from parity.catalogue.row import DESIGNS, POSITIVE, Family, Need, Statistic, Valid, bounds

NONCENTRAL = "The values that a noncentral chi-square test of the index does not reject."
index = partial(
    Statistic,
    r_function="base::findInterval",
    scope="curve",
    derived=True,
    range=POSITIVE,
    oracle=BY_HAND,
)
interval = partial(
    bounds,
    method="noncentral χ²",
    definition=NONCENTRAL,
    r_function="stats::pchisq",
    kind="root",
    oracle=SIMULATION,
)

# fmt: off
DRIFT = Family("drift", "Stability over time", (
    index("score_distribution", "Distribution of the scores",
        "The rows in each tenth of the scores, and at each common score. A later audit takes its "
        "stability index from this.", kind="exact", needs=Need.SCORES | Need.BINARY, drawn=True,
        valid=Valid.CLASSES | DESIGNS, cases=SUMS_OF_WEIGHTS),
    scores := index("psi_scores", "PSI over the scores",
        "Population stability index, Σ (a − b) log(a / b), of this audit's and the earlier one's "
        "shares in each tenth of the earlier scores. An empty bin counts as half a row.",
        needs=Need.EARLIER_SCORES, modifier="psi_scores", valid=Valid.CLASSES | DESIGNS),
    *interval(scores, "psi_scores"),
    grades := index("psi_grades", "PSI over the grades",
        "The same index, of the two audits' shares in each grade.", r_function="base::sum",
        needs=Need.EARLIER_GRADES, modifier="psi_grades", valid=Valid.CLASSES | Valid.CLUSTERS),
    *interval(grades, "psi_grades"),
))
# fmt: on

FAMILIES = (DRIFT,)
