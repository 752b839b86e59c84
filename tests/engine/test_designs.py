"""Clusters and weights: both sides agree, and so does R as a statistician would write it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from study_support import EVERYTHING, GRADED, anyway, graded
from support import study

import parity
from parity.catalogue import STATISTICS

FILES = Path(__file__).with_name("files")
BOTH = {"cluster": "patient", "weight": "w"}
PLAIN_MODIFIERS = ("value", "difference", "quotient", "folds", "concordance_test", "tango")
ONE = {"truth": "y", "score": "new"}


def values(data, **options):
    checks = anyway.compute(data, **options)._results.checks
    return {
        (check.family, check.key): np.array(
            check.curve.python if check.curve and check.curve.python else check.python, dtype=float
        )
        for check in checks
    }


def differing(one, other):
    return {
        STATISTICS[family, key.statistic]
        for family, key in one.keys() & other.keys()
        if one[family, key].shape != other[family, key].shape
        or not np.allclose(one[family, key], other[family, key], 1e-9, 1e-12, equal_nan=True)
    }


def estimates(rows):
    """With the textbook and bootstrap bounds. A widened bound allows for one more row, and so
    depends on what a row is."""
    kept = (row for row in rows if row.textbook or row.resampled or row.modifier in PLAIN_MODIFIERS)
    return {row.stem for row in kept}


@pytest.fixture(scope="module")
def in_r(rscript, tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "study.csv"
    study().to_csv(path, index=False)

    def run(code):
        printed = rscript(
            f"d <- read.csv('{path}');cat(sprintf('%.17g ', suppressWarnings({{ {code} }})))"
        )
        return pytest.approx([float(word) for word in printed.split()], rel=1e-6)

    return run


@pytest.mark.parametrize(
    "design",
    [{"cluster": "patient"}, {"weight": "w", "threshold": "youden"}, {**BOTH, "interval": "exact"}],
    ids=["clusters", "weights", "both"],
)
def test_r_agrees_on_everything(design):
    options = EVERYTHING | {"score": ["new"], "prevalence": 0.2 if len(design) > 2 else None}
    audit = anyway.audit(study(), **options | design, bootstrap=3)
    assert audit.verdict == "pass"
    assert not audit._results.r_warnings
    data, weighted = study(), "weight" in design
    expected = metrics.roc_auc_score(data.y, data.new, sample_weight=data.w if weighted else None)
    assert audit.value("auc", model="new") == pytest.approx(expected)


def test_r_agrees_on_many_classes():
    data = graded()
    audit, called = anyway.audit(data, **GRADED, **BOTH, bootstrap=3), data.filter(regex=r"p\d")
    kappa = metrics.cohen_kappa_score(
        data.y, called.to_numpy().argmax(axis=1), weights="quadratic", sample_weight=data.w
    )
    assert (audit.verdict, audit.value("kappa_quadratic")) == ("pass", pytest.approx(kappa))


@pytest.mark.current_r
def test_six_readers_of_fifty_patients():
    options = {"truth": "y", "score": "p", "cluster": "patient_id"}
    audit = anyway.audit(FILES / "readers.csv", **options)
    ids = "sensitivity_lower", "sensitivity_wilson_upper", "auc"
    asked = anyway.compute(FILES / "readers.csv", **options, watch=f"{ids[1]}>0.9")
    found = [asked.value(id) for id in ids]
    assert audit.value("sensitivity_upper") > found[1]  # widened for a small sample
    assert found == pytest.approx([0.714067, 0.950285, 0.955163], abs=5e-7)
    assert audit.value("auc_variance") == pytest.approx(0.00045770215, rel=1e-8)
    checks = {check.statistic: check for check in audit._results.checks}
    assert checks["sensitivity_lower"].r_function == "survey::svyciprop"
    assert checks["auc_variance"].r_function == "survival::concordance"
    assert (audit.verdict, audit.value("clusters")) == ("pass", 50)


def test_doubled_rows_meet_a_criterion_only_while_taken_as_independent():
    options = {"truth": "y", "score": "p", "require": "auc_lower>=0.85"}
    assumed = parity.audit(FILES / "dups.csv", **options, assume="independent")
    assert assumed.criteria_verdict == "pass"
    assert parity.audit(FILES / "dups.csv", **options, cluster="id").criteria_verdict == "fail"


def test_calibration_at_the_stated_prevalence_stands_beside_the_samples():
    audit = anyway.audit(FILES / "case_control.csv", truth="y", score="p", prevalence=0.12)
    assert audit.verdict == "pass"
    assert audit.value("calibration_intercept") == pytest.approx(1.958, abs=5e-4)
    adjusted = audit.value("calibration_intercept", at="prevalence=0.12")
    assert adjusted == pytest.approx(-0.0077, abs=5e-5)


@pytest.mark.current_r
def test_proportions_fits_and_ratios_are_those_of_survey(in_r):
    audit = anyway.compute(study(), **ONE, **BOTH, by="reader")
    t = np.array([2.000995378088267])  # on 59 degrees of freedom
    ends = [audit.value(f"specificity_{end}", group="reader=b") for end in ("lower", "upper")]
    slope, ratio, kappa = (
        np.array([audit.value(id), audit.value(f"{id}_upper")])
        for id in ("calibration_slope", "observed_expected", "kappa")
    )
    errors = np.r_[np.diff(slope), ratio[0] * np.diff(np.log(ratio)), np.diff(kappa)] / t
    assert [*ends, slope[0], ratio[0], kappa[0], *errors] == in_r("""
        suppressMessages(library(survey))
        design <- svydesign(~patient, weights = ~w, data = d)
        ci <- confint(svyciprop(~I(new < 0.5), subset(design, y == 0 & reader == 'b'), 'wilson'))
        fit <- svyglm(y ~ qlogis(new), design, family = quasibinomial(), epsilon = 1e-14)
        ratio <- svyratio(~y, ~new, design)
        kappa <- svykappa(~a + b, update(design, a = factor(y), b = factor(+(new >= 0.5))))
        c(ci, coef(fit)[2], coef(ratio), coef(kappa), SE(fit)[2], SE(ratio), SE(kappa))
    """)


def test_readers_of_the_same_cases_are_compared_as_dependent():
    one = study().assign(case=range(240), reader="a")
    other = one.assign(reader="b", new=(one.new + 0.1 * (one.old - 0.5)).clip(0, 1))
    options = ONE | {"by": "reader", "baseline": "reader=a"}
    place = {"group": "reader=b", "versus": "reader=a"}

    def width(id, **design):
        audit = anyway.compute(pd.concat([one, other]), **options, **design)
        return audit.value(f"{id}_upper", **place) - audit.value(f"{id}_lower", **place)

    for id in ("auc_difference", "sensitivity_difference", "selection_rate_ratio"):
        assert width(id, cluster="case") < 0.5 * width(id)
    as_models = anyway.compute(one.assign(b=other.new), truth="y", score=["b", "new"])
    paired = as_models.value("auc_difference_upper", versus="new") - as_models.value(
        "auc_difference_lower", versus="new"
    )
    assert width("auc_difference", cluster="case") == pytest.approx(paired, rel=0.02)


def test_a_sensitivity_of_one_gets_a_labelled_and_cautious_interval():
    data = study().assign(new=lambda d: np.where(d.y == 1, 0.9, d.new))
    audit = anyway.audit(data, **ONE, cluster="patient", prevalence=0.1)
    checks = {c.statistic: c for c in audit._results.checks if not c.at}
    sizes = data[data.y == 1].groupby("patient").size()
    cases = sizes.sum() ** 2 / (sizes**2).sum()
    assert audit.verdict == "pass"
    assert checks["sensitivity_lower"].python == pytest.approx(0.025 ** (1 / cases))
    assert "each cluster" in str(checks["sensitivity_lower"].method)
    assert checks["specificity_lower"].method is None
    assert 0.9 < checks["npv_lower"].python < checks["npv_upper"].python == 1
    assert "Bayes" in str(checks["npv_lower"].method)


def test_positives_in_one_cluster_give_no_interval():
    data = study().assign(patient=lambda d: np.where(d.y == 1, -1, d.patient))
    audit = anyway.audit(data, **ONE, cluster="patient")
    assert audit.verdict == "pass"
    lacking = ("sensitivity_lower", "auc_lower", "auc_variance", "lr_positive_lower")
    assert [audit.value(id) for id in lacking] == [None] * 4


def test_what_takes_rows_as_independent_is_left_out_and_cannot_be_required():
    options = {"truth": "y", "score": ["new", "old"], "power": 0.8, "venkatraman": 5, **BOTH}
    results = anyway.compute(study(), **options, smooth=True, bootstrap=3)._results
    named = {id for each in results.left_out for _, id in each.statistics}
    assert named >= {"accuracy_p_value", "power", "venkatraman_e", "bootstrap_z", "smooth_auc"}
    assert not named & {check.statistic for check in results.checks}
    with pytest.raises(parity.InputError, match="independent"):
        anyway.compute(study(), **options, require="accuracy_p_value<0.05")


CASES = pytest.mark.parametrize(("data", "options"), [(study(), EVERYTHING), (graded(), GRADED)])
# These are made from the rows themselves, whatever their weights.
OF_ROWS = {"rows", "grade_rows", "effective_size", "calibration_curve", "psi"}
OF_ROWS |= {"calibration_lowess", "ici", "e50", "e90", "emax"}


@CASES
def test_frequency_weights_give_what_the_repeated_rows_give(data, options):
    data = data.assign(w=1 + np.arange(len(data)) % 3)
    repeated = values(data.loc[data.index.repeat(data.w)], **options, bootstrap=5)
    weighted = values(data, **options, bootstrap=5, weight="w", weight_type="frequency")
    assert weighted.keys() == repeated.keys()
    assert not differing(weighted, repeated)


@CASES
def test_a_sampling_weight_of_two_is_a_row_repeated_within_its_cluster(data, options):
    data = data.assign(w=1 + np.arange(len(data)) % 2)
    repeated = values(
        data.loc[data.index.repeat(data.w)], **options, cluster="patient", bootstrap=5
    )
    weighted = values(data, **options, **BOTH, weight_type="sampling", bootstrap=5)
    assert len(weighted.keys() & repeated.keys()) == len(repeated) > 1000
    assert estimates(differing(weighted, repeated)) <= OF_ROWS | {"score_distribution"}


@CASES
def test_scaling_the_weights_changes_only_their_sums(data, options):
    before, after = (
        values(data.assign(w=data.w * scale), **options, weight="w", bootstrap=5)
        for scale in (1, 1e-5 / 3)
    )
    changed = differing(before, after)
    assert changed
    assert all(row.kind == "exact" or row.id == "total_weight" for row in changed)
    assert not any("threshold" in row.id or row.id in OF_ROWS for row in changed)


@CASES
def test_doubling_every_row_within_its_cluster_changes_no_rate_and_no_textbook_interval(
    data, options
):
    once, twice = (
        values(each, **options, cluster="patient", bootstrap=5)
        for each in (data, pd.concat([data, data]))
    )
    changed = {row for row in differing(once, twice) if row.kind != "exact"}
    assert estimates(changed) <= OF_ROWS


def test_scikit_learn_agrees_on_weighted_estimates():
    data = study()
    audit, y, p, w = anyway.compute(data, **ONE, weight="w"), data.y, data.new, data.w
    expected = {
        "auc": metrics.roc_auc_score(y, p, sample_weight=w),
        "average_precision": metrics.average_precision_score(y, p, sample_weight=w),
        "pr_auc_trapezoid": metrics.auc(
            *metrics.precision_recall_curve(y, p, sample_weight=w)[1::-1]
        ),
        "brier": metrics.brier_score_loss(y, p, sample_weight=w),
        "log_loss": metrics.log_loss(y, p, sample_weight=w),
        "mcc": metrics.matthews_corrcoef(y, p >= 0.5, sample_weight=w),
        "macro_f1": metrics.f1_score(y, p >= 0.5, average="macro", sample_weight=w),
    }
    assert {id: audit.value(id) for id in expected} == pytest.approx(expected, abs=1e-12)


def test_bootstrap_bounds_are_those_of_boot(in_r):
    def ends(id, **options):
        audit = anyway.compute(study(), **ONE, bootstrap=60, seed=5, **options)
        return [audit.value(f"{id}_boot_{end}") for end in ("lower", "upper")]

    found = [*ends("brier"), *ends("youden_index"), *ends("calibration_slope", **BOTH)]
    assert found == in_r("""
        ends <- function(units, statistic, ...) {
          set.seed(5)
          quantile(boot::boot(units, statistic, 60, simple = TRUE, ...)$t, c(0.025, 0.975))
        }
        rows <- split(seq_len(nrow(d)), d$patient)
        c(ends(d, function(d, i) mean((d$new - d$y)[i]^2)),
          ends(d, function(d, i) diff(tapply(d$new[i] >= 0.5, d$y[i], mean)), strata = d$y),
          ends(seq_along(rows), function(all, i) {
            coef(glm(y ~ qlogis(new), quasibinomial, d[unlist(rows[i]), ], w, epsilon = 1e-14))[2]
          }))
    """)


def test_every_measure_that_is_one_number_gets_a_bootstrap_interval():
    for data, options in ((study(), EVERYTHING), (graded(), GRADED)):
        checks = anyway.compute(data, **options, bootstrap=3)._results.checks
        keys = {check.key for check in checks}
        lacking = {
            key.statistic
            for check in checks
            if (row := STATISTICS[check.family, (key := check.key).statistic]).modifier == "value"
            and row.kind in ("real", "fit")
            and not (check.curve or key.at or (key.group or "").startswith(("split", "band")))
            and key._replace(statistic=f"{key.statistic}_boot_lower") not in keys
        }
        assert lacking <= {"ici", "e50", "e90", "emax", "ece", "scaled_brier"}


def test_a_measure_that_is_often_undefined_in_resamples_gets_no_interval():
    data = {"y": [1, 1, 1] + [0] * 30, "p": [1, 0, 0] + [0] * 29 + [1]}
    audit = anyway.audit(data, truth="y", pred="p", bootstrap=40)
    check = next(c for c in audit._results.checks if c.statistic == "f1_boot_lower")
    assert (audit.verdict, check.python, check.evidence) == ("pass", None, "withheld")
    assert audit.value("accuracy_boot_lower") < audit.value("accuracy")


def test_folds_stand_beside_the_pooled_value():
    data = study()
    audit = anyway.compute(data, **ONE, fold="split")
    each = [metrics.roc_auc_score(rows.y, rows.new) for _, rows in data.groupby("split")]
    assert [audit.value("auc", group=f"split={k}") for k in range(3)] == pytest.approx(each)
    assert audit.value("auc_fold_mean") == pytest.approx(np.mean(each))
    assert audit.value("auc_fold_sd") == pytest.approx(np.std(each, ddof=1))
    assert audit.value("auc") == pytest.approx(metrics.roc_auc_score(data.y, data.new))
