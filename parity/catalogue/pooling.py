"""Sites pooled by random effects, and readers who are taken as random."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from parity.catalogue.inference import HOLM, textbook
from parity.catalogue.oracles import BY_HAND, SIMULATION
from parity.catalogue.probabilities import ENRICHED
from parity.catalogue.row import (
    ANY,
    ANYWHERE,
    DESIGNS,
    POSITIVE,
    SHARE,
    SIGNED,
    Family,
    Need,
    Statistic,
    Valid,
    bounds,
)
from parity.catalogue.survival import NO_PSEUDO_OBSERVATIONS
from parity.model.check import Check

POOLED = {
    "auc": ("AUC", Need.CURVES, SHARE),
    "calibration_slope": ("Calibration slope", Need.PROBABILITIES, ANY),
    "observed_expected": ("Observed / expected", Need.PROBABILITIES, POSITIVE),
}
READ = {
    "auc": "AUC",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "accuracy": "Accuracy",
}
COMPONENTS = {
    "var_reader": ("Var(R)", "variance between the readers' true values."),
    "var_interaction": ("Var(TR)", "variance of a reader's own response to the modality."),
    "var_error": ("Var(error)", "variance of one reader's result over samples of cases."),
    "cov1": ("Cov1", "covariance over samples of cases: the same reader, the other modality."),
    "cov2": ("Cov2", "covariance over samples of cases: another reader, the same modality."),
    "cov3": ("Cov3", "covariance over samples of cases: another reader, the other modality."),
}
VAN_DYKE = "the published analysis of Van Dyke's study"
UNSOUND = {"observed_expected": ENRICHED, "timed_calibration_slope": NO_PSEUDO_OBSERVATIONS}
RMA = "metafor::rma"


# fmt: off
def _pooled(measure: str, valid: Valid, prefix: str = "") -> Iterator[Statistic]:
    label, needs, range = POOLED[measure]
    pooled = Statistic(
        f"{measure}_pooled",
        f"{label}, pooled",
        "Random-effects mean of the sites' values, by REML: the AUC on the logit scale, observed "
        "over expected on the log scale.",
        RMA,
        "fit",
        "curve",
        needs | Need.SITES | Need.DETAILED,
        valid | DESIGNS,
        measure=prefix + measure,
        modifier="pooled",
        range=range,
        generic=True,
        unsound=UNSOUND.get(prefix + measure),
    )
    yield pooled
    ends = bounds(pooled, "pooled", "Knapp–Hartung",
        "Knapp and Hartung's variance, and Student's t on one less than the sites. Over many small "
        "sites a bound is widened to allow for the bias of the weights.", ANYWHERE)
    yield from (*ends, *textbook(ends, "hartung", "knapp_hartung"))
    for stem, name, definition in (
        ("new_site", "at a new site", "Prediction interval for the true value at one more site, "
            "from τ² and the variance of the mean. It takes τ² as known."),
        ("new_site_cautious", "at a new site, cautious", "The same with τ² at its upper 80% "
            "confidence bound by the Q-profile, if that is larger."),
    ):
        named = replace(pooled, id=f"{measure}_{stem}", label=f"{label}, {name}")
        yield from bounds(named, stem, "prediction", definition, ANYWHERE, estimate=pooled.id,
            derived=stem != "new_site", oracle=SIMULATION)
    other = partial(replace, pooled, range=SHARE, belongs_to=pooled.id)
    yield other(id=f"{measure}_tau2", label=f"{label}, τ²", part="tau2", range=POSITIVE,
        definition="Variance of the true values between the sites, on the scale of pooling.")
    yield other(id=f"{measure}_i2", label=f"{label}, I²", part="i2",
        definition="τ² as a share of τ² plus a typical site's sampling variance.")
    yield other(id=f"{measure}_site_weight", label=f"{label}, weight", modifier="site_weight",
        definition="The site's share of the pooled value; undefined if it cannot be pooled.",
        by_site=True)


def unpooled_sites(check: Check, checks: Iterable[Check]) -> list[str]:
    """The sites that a pooled number leaves out. No criterion on it is then met."""
    if check.family not in (SITES.id, TIMED_SITES.id):
        return []
    measure = next(each for each in POOLED if check.statistic.startswith(each))
    weight = f"{measure}_site_weight", check.model, check.class_
    return [
        each.group
        for each in checks
        if (each.statistic, each.model, each.class_) == weight and each.group
        and each.python is None
    ]


BY_READERS = Valid.CLASSES | Valid.CLUSTERS | Valid.READERS


def _mean(measure: str) -> Statistic:
    of_curve = measure == "auc"
    return Statistic(
        measure,
        READ[measure],
        "Mean of the readers' values. Over several modalities, the mean of those too.",
        "pROC::auc" if of_curve else "base::mean",
        scope="curve" if of_curve else "model" if measure == "accuracy" else "class",
        needs=Need.READERS | Need.DETAILED | (Need.CURVES if of_curve else Need.DECISION),
        valid=BY_READERS,
        modifier="readers",
        grouped=True,
        derived=True,
        oracle=VAN_DYKE,
        by_reader=True,
    )


def _parts(of: Statistic, components: Iterable[str]) -> Iterator[Statistic]:
    part = partial(replace, of, by_reader=False, range=POSITIVE, generic=True,
        belongs_to=of.id, contrast="symmetric" if of.between else None)
    yield part(id=f"{of.id}_standard_error", label=f"{of.label}, standard error", part="error",
        definition="Standard error: with readers and cases both random; covariances by the "
        "jackknife over cases.")
    yield part(id=f"{of.id}_df", label=f"{of.label}, degrees of freedom", part="freedom",
        definition="Degrees of freedom: Hillis', but at most one less than the cases.",
        kind="test_statistic")
    for name in components:
        label, definition = COMPONENTS[name]
        yield part(id=f"{of.id}_{name}",
            label=f"{of.label}, {label}", part=name, range=ANY,
            definition=f"{label}: {definition}")


def _over_readers(measure: str) -> Iterator[Statistic]:
    yield (mean := _mean(measure))
    ends = bounds(mean, "readers", "Obuchowski–Rockette",
        "Readers and cases both random, with Hillis' degrees of freedom. Never narrower than "
        "Wilson's interval on the effective number of cases, which a single reader gets.", ANYWHERE)
    yield from (*ends, *textbook(ends, "hillis", "hillis"))
    yield from _parts(mean, ("var_reader", "var_error", "cov2"))


def _compared(measure: str, between: Any) -> Iterator[Statistic]:
    gap = replace(
        _mean(measure),
        id=f"{measure}_difference",
        label=f"{READ[measure]}, difference",
        generic=True,
        definition="The readers' mean less that of the other modality or model.",
        between=between,
        modifier="readers_difference",
        range=SIGNED,
        contrast="difference",
        grouped=between == "models",
        by_reader=False,
    )
    yield gap
    yield from bounds(gap, gap.modifier, "Obuchowski–Rockette",
        "Readers and cases both random, with Hillis' degrees of freedom.", ANYWHERE)
    test = partial(replace, gap, kind="p_value", range=SHARE, contrast="symmetric",
        belongs_to=gap.id)
    yield test(id=f"{gap.id}_p_value", label=f"{gap.label}, p", part="p_value",
        definition="Obuchowski and Rockette's F test of the two, with Hillis' degrees of freedom.")
    yield test(id=f"{gap.id}_p_holm", label=f"{gap.label}, p, Holm", part="adjusted",
        definition=HOLM,
        estimate=f"{gap.id}_p_value", r_function="stats::p.adjust", derived=False)
    yield from _parts(gap, COMPONENTS)


count = partial(
    Statistic,
    r_function="base::unique",
    kind="exact",
    needs=Need.READERS,
    valid=BY_READERS,
    measure="rows",
    modifier="reader_counts",
    range=POSITIVE,
    grouped=True,
    derived=True,
    oracle=BY_HAND,
)

SITES = Family("sites", "Over the sites",
    tuple(row for measure in POOLED for row in _pooled(measure, Valid.CLASSES)))
TIMED_SITES = Family("sites_follow_up", "Over the sites",
    tuple(row for measure in POOLED for row in _pooled(measure, Valid.FOLLOW_UP, "timed_")))
READERS = Family("readers", "Over the readers", (
    count("readers", "Readers", "Distinct values of the reader column.", part="readers"),
    count("cases_read", "Cases", "Cases that were read.", part="cases", by_reader=True),
    count("readings_missing", "Missing readings",
        "How many more it would take for each reader to read each case under each modality.",
        part="unread"),
    *(row for measure in READ for row in _over_readers(measure)),
))
MODALITIES = Family("readers_groups", "Between modalities, over the readers",
    tuple(row for measure in READ for row in _compared(measure, "groups")))
MODELS = Family("readers_models", "Between models, over the readers",
    tuple(row for measure in READ for row in _compared(measure, "models")))
# fmt: on

FAMILIES = (SITES, TIMED_SITES, READERS, MODALITIES, MODELS)
