"""Right claims never fail, and wrong ones never pass."""

from math import inf, nan

import msgspec
import numpy as np
import pytest
from claim_support import (
    BINARY,
    MULTICLASS,
    NEVER_PREDICTED,
    Audited,
    audited,
    proba_of,
    two_classes,
)
from sklearn import metrics as sk
from support import labels

from parity import InputError
from parity.catalogue.names import BY_LETTERS, NAMES, words


def right_values(d):
    t, p = d.truth, d.pred
    scorers = {"precision": sk.precision_score, "recall": sk.recall_score, "f1": sk.f1_score}
    values = {
        "test_accuracy": sk.accuracy_score(t, p),
        "cohen_kappa_score": sk.cohen_kappa_score(t, p),
        "matthews_corrcoef": sk.matthews_corrcoef(t, p),
        "zero_one_loss": sk.zero_one_loss(t, p),
    }
    for name, scorer in scorers.items():
        values |= {f"{name}_{a}": scorer(t, p, average=a) for a in ("macro", "micro", "weighted")}
        values |= {f"{name} (class {c})": v for c, v in enumerate(scorer(t, p, average=None))}
    if "score" not in d:
        proba = proba_of(d)
        return values | {
            "roc_auc_ovo": sk.roc_auc_score(t, proba, multi_class="ovo"),
            "roc_auc_ovr": sk.roc_auc_score(t, proba, multi_class="ovr"),
            "roc_auc_ovr_weighted": sk.roc_auc_score(
                t, proba, multi_class="ovr", average="weighted"
            ),
            "average_precision_macro": sk.average_precision_score(t, proba),
            "test_neg_log_loss": -sk.log_loss(t, proba),
        }
    tn, fp, fn, tp = sk.confusion_matrix(t, p).ravel()
    return values | {
        "TPR": sk.recall_score(t, p),
        "FPR": fp / (fp + tn),
        "Neg Pred Value": tn / (tn + fn),
        "Pos Pred Value": tp / (tp + fp),
        "LR+": sk.class_likelihood_ratios(t, p)[0],
        "LR-": sk.class_likelihood_ratios(t, p)[1],
        "Youden's J": sk.balanced_accuracy_score(t, p, adjusted=True),
        "val/balanced_accuracy": sk.balanced_accuracy_score(t, p),
        "c-statistic": sk.roc_auc_score(t, d.score),
        "AUROC": sk.roc_auc_score(t, d.score),
        "partial_auc_corrected": sk.roc_auc_score(t, d.score, max_fpr=0.2),
        "average_precision_score": sk.average_precision_score(t, d.score),
        "brier_score_loss": sk.brier_score_loss(t, d.score),
        "logLoss": sk.log_loss(t, d.score),
    }


@pytest.mark.parametrize("data", BINARY + MULTICLASS)
@pytest.mark.parametrize("form", ["{!r}", "{:.2f}", "{:.3f}", "{:.6f}", "{:.1%}", "{:.3e}"])
def test_scikit_learns_right_values_match_at_any_digits(data, form):
    values = right_values(audited(data).data)
    assert audited(data).failing({k: form.format(float(v)) for k, v in values.items()}) == {}


@pytest.mark.parametrize("data", BINARY + MULTICLASS)
@pytest.mark.parametrize("step", [-1e-4, 1e-4])
def test_one_off_in_the_last_digit_fails(data, step):
    values = right_values(audited(data).data)
    wrong = {name: f"{value + step * 1.02:.4f}" for name, value in values.items()}
    assert audited(data).failing(wrong) == dict.fromkeys(values, "mismatch")


@pytest.mark.parametrize("data", [BINARY[0], MULTICLASS[0], NEVER_PREDICTED[0]])
def test_every_check_can_be_claimed_by_its_id_with_rs_value(data):
    checks = [c for c in audited(data).results.checks if not c.curve and c.statistic != "count"]
    claims = {tuple(filter(None, (c.class_, c.at, c.statistic))): c.r for c in checks}
    judged = audited(data).judge(claims)
    assert [(c.statistic.replace("_delong", ""), c.class_, c.at, c.status) for c in judged] == [
        (c.statistic.replace("_delong", ""), c.class_, c.at, "match") for c in checks
    ]


@pytest.fixture(scope="module")
def screening():
    """Recall 0.96, precision 1, accuracy 0.9875, and an infinite likelihood ratio."""
    return Audited(labels(48, 2, 0, 110), truth="truth", pred="pred")


@pytest.mark.parametrize(
    ("name", "written", "status"),
    [
        ("accuracy", "0.99", "match"),
        ("accuracy", "0.990", "mismatch"),
        ("accuracy", "0.98", "mismatch"),
        ("accuracy", "0.987", "match"),  # halfway: either neighbour
        ("accuracy", "0.988", "match"),
        ("accuracy", "98.8 %", "match"),
        ("accuracy", "98,75%", "match"),
        ("accuracy", "98.6%", "mismatch"),
        ("accuracy", "98.75", "mismatch"),
        ("accuracy (%)", "98.75", "match"),
        ("accuracy", np.float32(0.9875), "match"),
        ("accuracy", float(np.float32(0.9875)), "match"),
        ("accuracy", 0.9875 + 1e-9, "mismatch"),
        ("recall", 1, "mismatch"),
        ("recall", 1.0, "mismatch"),
        ("recall", "100%", "mismatch"),
        ("recall", "0e1", "mismatch"),
        ("precision", 1, "match"),
        ("precision", "1,000", "match"),
        ("recall", None, "mismatch"),
        ("recall", inf, "mismatch"),
        ("recall", "1e300", "mismatch"),
        ("LR+", inf, "match"),
        ("LR+", "1e300", "mismatch"),
        ("lr_positive_lower", nan, "match"),
        ("TP", 48.0, "match"),
        ("TP", "5e1", "mismatch"),
        ("support", 160, "match"),
        ("accuracy_p_value", "< 0.001", "match"),
        ("mcnemar_p_value", "< 0.4", "mismatch"),
        ("mcnemar_p_value", "> 0.05", "match"),
        ("recall", "> 0.5", "unrecognised"),
        ("recall 95% CI lower", "0.87", "match"),
        ("recall 90% CI lower", "0.87", "unrecognised"),
        ("specificity of no", "0.96", "unrecognised"),
        ("specificity (no)", "0.96", "match"),
    ],
)
def test_a_claim_is_judged_to_its_digits(screening, name, written, status):
    assert screening.one(name, written).status == status


def test_a_bare_one_has_the_digits_of_its_neighbours():
    audit = Audited(labels(499, 1, 30, 70), truth="truth", pred="pred")
    assert audit.failing({"recall": 1, "specificity": "0.70"}) == {}
    assert audit.failing({"recall": 1, "specificity": "0.700"}) == {"recall": "mismatch"}


def test_a_match_to_one_decimal_is_marked_as_coarse():
    audit = Audited(labels(43, 7, 10, 40), truth="truth", pred="pred")
    claims = audit.judge({"recall": 0.9, "specificity": 0.8})
    assert [(claim.status, claim.coarse) for claim in claims] == [("match", True), ("match", False)]


def test_an_unknown_name_gets_the_nearest_known_ones(screening):
    claim = screening.one("test_sensitivty", 0.96)
    assert (claim.status, claim.nearest[0]) == ("unrecognised", "sensitivity")
    assert screening.one("zzz", 0.96).nearest


def test_a_statistic_that_the_audit_lacks_says_what_it_needs(screening):
    assert "scores" in str(screening.one("log_loss", 0.1).notes[0])
    assert "--bootstrap" in str(audited("seed 1").one("auc_boot_lower", 0.7).notes[0])


def test_no_name_stands_for_two_statistics():
    assert {name: BY_LETTERS["".join(words(name))] for name in NAMES} == NAMES


def test_no_claim_passes_on_a_value_that_python_and_r_dispute(screening):
    checks = [
        msgspec.structs.replace(c, r=0.961, status="mismatch")
        if c.statistic == "sensitivity"
        else c
        for c in screening.results.checks
    ]
    claims = screening.judge({"sensitivity": 0.96, "fnr": 0.04, "specificity": 1}, checks)
    assert [(claim.status, claim.basis) for claim in claims] == [
        ("mismatch", "disputed"),
        ("mismatch", "disputed"),
        ("match", "python_and_r"),
    ]


@pytest.fixture(scope="module")
def two_models():
    data = two_classes(3).assign(rival=two_classes(4).score, site=["North", "South"] * 60)
    return Audited(data, truth="truth", score=["score", "rival"], by="site", at_threshold=0.3)


def test_a_claim_names_its_model_in_any_usual_way(two_models):
    d = two_models.data
    auc = sk.roc_auc_score(d.truth, d.rival)
    for claims in (
        {"rival": {"auc": auc}},
        {"auc": {"rival": auc}},
        {"rival.auc": auc},
        {"rival": {"roc_auc_score": auc}},
        {"test_auc_rival": auc},
        {"model": "rival", "auc": auc},
        [{"model": "rival", "name": "auc", "value": auc}],
        f"model,metric,value\nrival,auc,{auc}",
        f"model,auc\nrival,{auc}",
        f"[rival]\nauc = {auc}",
        f"# score\n\n# rival\nAUC: {auc}",
        f",model,auc\n0,rival,{auc}",
        f"metric,rival\nauc,{auc}",
        f"Model: rival\nAUC: {auc}",
    ):
        assert [(c.model, c.status) for c in two_models.judge(claims)] == [("rival", "match")]
    assert two_models.one("score.auc", auc).status == "mismatch"
    assert two_models.one("forest.auc", auc).status == "unrecognised"
    with pytest.raises(InputError, match=r"which model it is for: 'score', 'rival'"):
        two_models.judge({"roc_auc_score": auc})


def test_subgroups_thresholds_and_comparisons_can_be_claimed(two_models):
    d = two_models.data
    north = d[d.site == "North"]
    p = next(
        c.r for c in two_models.results.checks if c.statistic == "delong_p_value" and not c.group
    )
    right = {
        "rival": {"delong_p_value vs score": p},
        "score": {
            "site=North": {"auc": sk.roc_auc_score(north.truth, north.score)},
            "recall at threshold=0.3": sk.recall_score(d.truth, d.score >= 0.3),
        },
    }
    assert two_models.failing(right) == {}
    swapped = {"score": {"site=North": {"recall": sk.recall_score(north.pred, north.truth)}}}
    assert two_models.judge(swapped)[0].causes == ("swapped_arguments",)


def test_claims_on_a_bare_matrix_are_explained_too():
    audit = Audited([[12, 3], [1, 15]], rows="truth", positive="1", assume="first-row")
    assert audit.one("recall", 12 / 13).causes == ("swapped_arguments",)


def test_procs_automatic_direction_is_recognised(rscript):
    data = {"truth": [0] * 5 + [1] * 5, "score": [1, 2, 6, 7, 8, 3, 4, 5, 10, 11]}
    printed = rscript("pROC::roc(rep(0:1, each = 5), c(1:2, 6:8, 3:5, 10:11), ci = TRUE)")
    claims = Audited(data, truth="truth", score="score").judge(printed)
    assert [claim.causes[:1] for claim in claims] == [()] * 2 + [("reversed_direction",)] * 4
    assert "Left to choose, pROC" in str(claims[-1].explanations[0].detail)


def test_a_subgroup_of_one_class_has_no_auc_to_claim():
    data = two_classes(1, 30).assign(site=["a"] * 29 + ["b"])
    audit = Audited(data, truth="truth", score="score", threshold="youden", by="site")
    assert audit.one("site=b auc", 0.5).status == "mismatch"
    assert audit.one("site=b auc", "NA").status == "match"
