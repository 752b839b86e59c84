"""Each mistake is made with real scikit-learn, SciPy, caret or pROC calls, and must be found."""

from collections import Counter
from pathlib import Path

import chance_rates
import numpy as np
import pytest
from claim_support import BINARY, MULTICLASS, NEVER_PREDICTED, Audited, audited, proba_of, r_vectors
from scipy.stats import binomtest, hmean
from sklearn import metrics as sk

from parity.catalogue.causes import CAUSES
from parity.claims.causes.explain import MISTAKES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def f1_of_means(d):
    return hmean(sk.precision_recall_fscore_support(d.truth, d.pred, average="macro")[:2])


def trapezoid(d):
    precision, recall, _ = sk.precision_recall_curve(d.truth, d.score)
    return sk.auc(recall, precision)


def accuracy_interval(d, method):
    return binomtest(int((d.truth == d.pred).sum()), len(d)).proportion_ci(method=method)


def multi_auc(d, **how):
    return sk.roc_auc_score(d.truth, proba_of(d), **how)


def batch_mean(d, size, metric):
    return np.mean([metric(b.truth, b.pred) for _, b in d.groupby(np.arange(len(d)) // size)])


# fmt: off
IN_PYTHON = [
    ("swapped_arguments", BINARY, "recall", lambda d: sk.recall_score(d.pred, d.truth)),
    ("swapped_arguments", MULTICLASS, "recall_macro",
        lambda d: sk.recall_score(d.pred, d.truth, average="macro")),
    ("other_positive_class", BINARY, "f1", lambda d: sk.f1_score(d.truth, d.pred, pos_label=0)),
    ("other_positive_class", BINARY, "average_precision",
        lambda d: sk.average_precision_score(d.truth, 1 - d.score, pos_label=0)),
    ("reversed_direction", BINARY, "roc_auc", lambda d: sk.roc_auc_score(d.truth, 1 - d.score)),
    ("reversed_direction", BINARY, "log_loss", lambda d: sk.log_loss(d.truth, 1 - d.score)),
    ("auc_from_labels", BINARY, "roc_auc", lambda d: sk.roc_auc_score(d.truth, d.pred)),
    ("auc_from_labels", BINARY, "AP", lambda d: sk.average_precision_score(d.truth, d.pred)),
    ("auc_from_labels", MULTICLASS, "roc_auc_ovr",
        lambda d: sk.roc_auc_score(d.truth, np.eye(d.truth.max() + 1)[d.pred], multi_class="ovr")),
    ("strict_threshold", BINARY, "f1", lambda d: sk.f1_score(d.truth, d.score > 0.5)),
    ("other_averaging", BINARY, "f1", lambda d: sk.f1_score(d.truth, d.pred, average="weighted")),
    ("other_averaging", MULTICLASS, "f1", lambda d: sk.f1_score(d.truth, d.pred, average="micro")),
    ("other_averaging", MULTICLASS, "macro_precision",
        lambda d: sk.precision_score(d.truth, d.pred, average="weighted")),
    ("other_averaging", MULTICLASS, "roc_auc_ovr",
        lambda d: multi_auc(d, multi_class="ovr", average="micro")),
    ("macro_f1_definition", MULTICLASS + BINARY, "macro_f1", f1_of_means),
    ("undefined_as_zero", NEVER_PREDICTED, "f1_macro",
        lambda d: sk.f1_score(d.truth, d.pred, average="macro")),
    ("undefined_as_zero", NEVER_PREDICTED, "precision_weighted",
        lambda d: sk.precision_score(d.truth, d.pred, average="weighted")),
    ("undefined_left_out", NEVER_PREDICTED, "precision_macro",
        lambda d: sk.precision_score(d.truth, d.pred, average="macro", zero_division=np.nan)),
    ("balanced_accuracy_definition", MULTICLASS, "balanced_accuracy",
        lambda d: sk.balanced_accuracy_score(d.truth, d.pred)),
    ("balanced_accuracy_definition", BINARY, "balanced_accuracy",
        lambda d: sk.balanced_accuracy_score(d.truth, d.pred, adjusted=True)),
    ("ovr_not_ovo", MULTICLASS, "roc_auc", lambda d: multi_auc(d, multi_class="ovr")),
    ("ovr_not_ovo", MULTICLASS, "roc_auc_ovr", lambda d: multi_auc(d, multi_class="ovo")),
    ("brier_scaling", MULTICLASS, "brier", lambda d: sk.brier_score_loss(d.truth, proba_of(d))),
    ("partial_auc_scaling", BINARY, "pAUC",
        lambda d: sk.roc_auc_score(d.truth, d.score, max_fpr=0.2)),
    ("pr_trapezoid", BINARY, "pr_auc", trapezoid),
    ("interval_method", MULTICLASS, "accuracy_upper",
        lambda d: accuracy_interval(d, "wilsoncc").high),
    ("percent_scale", BINARY, "accuracy", lambda d: 100 * sk.accuracy_score(d.truth, d.pred)),
    ("macro_accuracy", MULTICLASS + BINARY, "accuracy",
        lambda d: sk.balanced_accuracy_score(d.truth, d.pred)),
    ("absent_labels", MULTICLASS, "recall_macro",
        lambda d: sk.recall_score(d.truth, d.pred, labels=range(6), average="macro")),
    ("kappa_weights", MULTICLASS, "kappa",
        lambda d: sk.cohen_kappa_score(d.truth, d.pred, weights="linear")),
    ("column_order", ("three classes", "digits"), "roc_auc_ovo",
        lambda d: sk.roc_auc_score(d.truth, proba_of(d)[:, ::-1], multi_class="ovo")),
    ("name_order", ("three classes",), "f1 class 0",
        lambda d: sk.f1_score(d.truth, d.pred, average=None)[2]),
    ("batch_mean", BINARY[:2], "f1", lambda d: batch_mean(d, 32, sk.f1_score)),
    ("other_threshold", BINARY[:2], "mcc", lambda d: sk.matthews_corrcoef(d.truth, d.score >= 0.3)),
]

CURVE = 'roc(truth, score, levels = 0:1, direction = "<"'
IN_R = [
    ("swapped_arguments", BINARY, "Sensitivity",
        'confusionMatrix(truth, pred, positive = "1")$byClass[["Sensitivity"]]'),
    ("other_positive_class", BINARY, "Pos Pred Value",
        'confusionMatrix(pred, truth)$byClass[["Pos Pred Value"]]'),
    ("reversed_direction", BINARY, "AUC", 'auc(truth, score, direction = ">")'),
    ("auc_from_labels", BINARY, "AUC", "auc(truth, as.numeric(pred))"),
    ("auc_from_labels", MULTICLASS, "AUC", "multiclass.roc(truth, as.numeric(pred))$auc"),
    ("undefined_left_out", NEVER_PREDICTED, "macro F1", "yardstick::f_meas_vec(truth, pred)"),
    ("undefined_left_out", NEVER_PREDICTED, "Mean_Pos_Pred_Value",
        'mean(confusionMatrix(pred, truth)$byClass[, "Pos Pred Value"], na.rm = TRUE)'),
    ("partial_auc_scaling", BINARY, "partial_auc_corrected",
        f"{CURVE}, partial.auc = c(1, 0.8))$auc"),
    ("partial_auc_scaling", BINARY, "partial_auc", f"{CURVE}, partial.auc = c(0, 0.2))$auc"),
    ("pr_trapezoid", BINARY, "AUPRC",
        'yardstick::pr_auc_vec(truth, score, event_level = "second")'),
    ("interval_method", BINARY, "sensitivity_lower",
        "prop.test(sum(truth == 1 & pred == 1), sum(truth == 1))$conf.int[1]"),
    ("percent_scale", BINARY, "AUC", f"{CURVE}, percent = TRUE)$auc"),
]
# fmt: on


def each_data_set(planted):
    return [
        pytest.param(cause, data, name, how, id=f"{cause}, {name}, {data}")
        for cause, data_sets, name, how in planted
        for data in data_sets
    ]


def assert_found(cause, data, name, value):
    for written in (value, f"{value:.4f}"):
        claim = audited(data).one(name, written)
        assert claim.status == "mismatch"
        assert cause in claim.causes
    assert audited(data).one(name, f"{value:.10f}").causes[0] == cause


@pytest.mark.parametrize(("cause", "data", "name", "mistake"), each_data_set(IN_PYTHON))
def test_a_mistake_made_in_python_is_named_first(cause, data, name, mistake):
    assert_found(cause, data, name, mistake(audited(data).data))


@pytest.fixture(scope="module")
def made_in_r(rscript, tmp_path_factory):
    lines, keys = ["library(caret); library(pROC)"], []
    for data in BINARY + MULTICLASS + NEVER_PREDICTED:
        lines.append(r_vectors(audited(data).data))
        for call in (call for _, data_sets, _, call in IN_R if data in data_sets):
            lines.append(f'cat(sprintf("%.17g\\n", as.numeric({call})))')
            keys.append((data, call))
    script = tmp_path_factory.mktemp("planted") / "mistakes.R"
    script.write_text("\n".join(lines))
    return dict(zip(keys, map(float, rscript(f"source('{script}')").split()), strict=True))


@pytest.mark.parametrize(("cause", "data", "name", "call"), each_data_set(IN_R))
def test_a_mistake_made_in_r_is_named_first(made_in_r, cause, data, name, call):
    assert_found(cause, data, name, made_in_r[data, call])


def test_every_cause_is_planted_and_has_words():
    recomputed = {cause for causes in MISTAKES for cause in causes}
    planted = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    assert {cause for cause in CAUSES if f'"{cause}"' in planted} == recomputed == set(CAUSES)


@pytest.mark.parametrize("cut", [0.25, 0.7])
def test_a_threshold_is_found_where_all_the_claims_hold(cut):
    audit = audited("seed 1")
    d = audit.data
    claims = audit.judge(sk.classification_report(d.truth, d.score >= cut, digits=3))
    failed = [claim.explanations[0] for claim in claims if claim.status != "match"]
    assert {(each.causes, each.strength) for each in failed} == {
        (("other_threshold",), "near_certain")
    }
    [named] = {float(each.detail.values["cut"]) for each in failed}
    assert ((d.score >= named) == (d.score >= cut)).all()


def test_a_search_over_thresholds_does_not_explain_everything():
    audit = audited("seed 1")
    d = audit.data
    low, high = (d.score >= cut for cut in (0.25, 0.7))
    recall = sk.recall_score(d.truth, low)
    assert audit.one("recall", recall).causes == ()
    mixed = {"recall": recall, "precision": sk.precision_score(d.truth, high)}
    assert [claim.causes for claim in audit.judge(mixed)] == [(), ()]


def test_bounds_from_another_seed_have_that_cause_and_others_do_not():
    data = audited("seed 1").data
    ours, theirs = (
        Audited(data, with_r=False, truth="truth", score="score", bootstrap=1000, seed=seed)
        for seed in (1, 2)
    )
    bound = theirs.one("auc_boot_lower", 0).python
    assert ours.one("auc_boot_lower", f"{bound:.4f}").causes[0] == "other_seed"
    assert ours.one("auc_boot_lower", f"{bound - 0.05:.4f}").causes == ()


@pytest.mark.parametrize("data", BINARY)
def test_two_mistakes_at_once_are_named_together(data):
    d = audited(data).data
    claims = audited(data).judge(
        {
            "recall": sk.recall_score(d.pred, d.truth, pos_label=0),
            "precision": sk.precision_score(d.pred, d.truth, pos_label=0),
            "f1": sk.f1_score(d.pred, d.truth, pos_label=0),
        }
    )
    assert {claim.explanations[0].causes for claim in claims} == {
        ("swapped_arguments", "other_positive_class")
    }
    assert claims[0].explanations[0].strength == "near_certain"


def test_the_cause_that_explains_most_claims_comes_first():
    audit = audited("seed 1")
    d = audit.data
    auc = sk.roc_auc_score(d.truth == 0, d.score)
    assert audit.one("auc", auc).causes == ("reversed_direction", "other_positive_class")
    together, _ = audit.judge({"auc": auc, "f1": sk.f1_score(d.truth, d.pred, pos_label=0)})
    assert together.causes == ("other_positive_class", "reversed_direction")
    assert [each.explains for each in together.explanations] == [2, 1]


def test_a_value_that_no_mistake_gives_is_unexplained():
    claim = audited("seed 1").one("auc", 0.912345)
    assert (claim.status, claim.causes, claim.explanations) == ("mismatch", (), ())


def test_zero_is_not_taken_for_a_hundredth_of_the_value():
    assert "percent_scale" not in audited("seed 1").one("kappa", "0.00").causes


def test_fewer_digits_make_a_weaker_finding():
    audit = audited("breast cancer")
    value = sk.roc_auc_score(audit.data.truth, -audit.data.score)
    found = [audit.one("auc", f"{value:.{digits}f}").explanations[0] for digits in (2, 3, 6)]
    assert [each.strength for each in found] == ["possible", "likely", "likely"]


def test_random_wrong_values_get_a_strong_finding_no_more_often_than_it_says():
    counts = sum(chance_rates.measure(data_sets=3).values(), Counter())
    assert counts["possible"] > 0
    assert chance_rates.share(counts, "likely", "near_certain") <= 0.1
    assert counts["near_certain"] == 0
