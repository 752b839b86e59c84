"""The one tolerance policy. It goes by the kind of a statistic, never by its name."""

from parity.model.results import Tolerance

TOLERANCES: dict[str, Tolerance] = {
    "exact": Tolerance(0.0, 0.0, "Counts and thresholds"),
    "real": Tolerance(1e-12, 1e-12, "Proportions, areas, ratios, scores and their intervals"),
    "variance": Tolerance(1e-9, 1e-300, "Variances"),
    "test_statistic": Tolerance(1e-9, 1e-9, "Test statistics, power and sample sizes"),
    "p_value": Tolerance(1e-9, 1e-300, "p-values"),
    "fit": Tolerance(1e-7, 1e-7, "Fitted coefficients and curves"),
}
