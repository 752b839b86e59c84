"""What can be done to a measure: intervals, resampling and comparisons, each written once."""

from parity.engine.inference import (
    bootstrap,
    comparisons,
    delong,
    intervals,
    linearised,
    stability,
    venkatraman,
)
from parity.engine.study import Modify
from parity.model.task import Modifier

MODIFIERS: dict[Modifier, Modify] = {
    "value": lambda study, work: {"value": study.value(work)},
    "proportion": intervals.proportion,
    "exact_proportion": intervals.exact_proportion,
    "ratio_interval": intervals.ratio_interval,
    "posterior_interval": intervals.posterior_interval,
    "kappa_interval": intervals.kappa_interval,
    "wald": linearised.wald,
    "linearised": linearised.interval,
    "linearised_log": linearised.log_interval,
    "delong": delong.interval,
    "concordance": linearised.concordance,
    "bootstrap": bootstrap.bootstrap,
    "stratified_bootstrap": bootstrap.bootstrap,
    "folds": comparisons.folds,
    "roc_bootstrap": bootstrap.roc_bootstrap,
    "difference": comparisons.difference,
    "paired_delong": delong.paired_test,
    "unpaired_delong": delong.unpaired_test,
    "bootstrap_test": bootstrap.bootstrap_test,
    "venkatraman": venkatraman.venkatraman,
    "mcnemar": comparisons.errors,
    "quotient": comparisons.quotient,
    "quotient_interval": comparisons.quotient_interval,
    "concordance_test": linearised.concordance_test,
    "tango": comparisons.tango,
    "newcombe": comparisons.newcombe,
    "psi": stability.psi,
}
